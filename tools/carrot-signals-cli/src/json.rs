//! `carrot check --format json`. Every field is always there, and is `null` if it does not apply.

use std::path::Path;

use carrot_signals_assets::{Diagnostic, Location, Report};
use serde_json::{Value, json};

/// A check that could not start is one more error, so that a reader always gets the same form.
pub fn render(folder: &Path, outcome: Result<&Report, &anyhow::Error>) -> String {
    let problems: Vec<_> = match outcome.or_else(|error| error.downcast_ref().ok_or(error)) {
        Ok(report) => report.diagnostics().iter().map(|it| problem(folder, it)).collect(),
        Err(error) => vec![json!({
            "severity": "error", "code": "BadCatalogue", "message": format!("{error:#}"),
            "help": null, "location": null, "related": null, "template": null, "subject": null,
        })],
    };
    let count = |severity: &str| problems.iter().filter(|it| it["severity"] == severity).count();
    format!(
        "{}\n",
        json!({ "errors": count("error"), "warnings": count("warning"), "problems": problems })
    )
}

fn problem(folder: &Path, problem: &Diagnostic) -> Value {
    let [related, template] = [&problem.related, &problem.template].map(|place| {
        place
            .as_ref()
            .map(|(caption, at)| json!({ "message": caption, "location": location(folder, at) }))
    });
    let subject = problem
        .subject
        .as_ref()
        .map(|it| json!({ "kind": it.kind.to_string(), "name": it.name, "response": it.response }));
    json!({
        "severity": format!("{:?}", problem.severity).to_lowercase(),
        "code": format!("{:?}", problem.code),
        "message": problem.message,
        "help": problem.help,
        "location": problem.location.as_ref().map(|at| location(folder, at)),
        "related": related,
        "template": template,
        "subject": subject,
    })
}

fn location(folder: &Path, at: &Location) -> Value {
    json!({
        "file": folder.join(&at.path).to_string_lossy(),
        "line": at.line,
        "column": at.column,
        "end_column": at.column + at.excerpt[at.highlight.clone()].chars().count(),
    })
}
