use std::{fs, path::Path};

use carrot_signals_format::{Diagnostic, Documents, Severity};
use tempfile::TempDir;

pub const MAIN: &str = "main.signals.ron";

pub const WIRING: &str = include_str!("combat.signals.ron");

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let made = TempDir::new().unwrap();
    for (path, text) in files {
        write(made.path(), path, text);
    }
    made
}

pub fn write(folder: &Path, path: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), contents).unwrap();
}

pub fn read(folder: &Path, path: &str) -> String {
    fs::read_to_string(folder.join(path)).unwrap()
}

pub fn text(documents: &Documents, path: &str) -> String {
    documents.files().find(|it| it.path() == Path::new(path)).unwrap().text().into()
}

/// The errors and warnings of one file, without a catalogue.
pub fn problems(text: &str) -> Vec<Diagnostic> {
    let report = Documents::from_strs([(MAIN, text)]).check(None);
    report.diagnostics().iter().filter(|it| it.severity != Severity::Note).cloned().collect()
}

/// The message and the help of a file's one problem.
#[track_caller]
pub fn only_problem(text: &str) -> String {
    let [problem] = &problems(text)[..] else { panic!("{text}\n{:#?}", problems(text)) };
    format!(
        "{:?}: {} ({})",
        problem.severity,
        problem.message,
        problem.help.as_deref().unwrap_or("")
    )
}

/// A file with these listeners, and signals of several kinds for them to use.
pub fn level(listeners: &str) -> String {
    let signals = r#"(name: "used"), (name: "button", payload: "int"), (name: "flag", payload: "bool"),
        (name: "step", payload: "int", initial: 0), (name: "lit", payload: "bool", initial: false),
        (name: "heat", payload: "float", initial: 0), (name: "hit", payload: "int")"#;
    format!("(signals: [{signals}],\nlisteners: [{listeners}])")
}

/// The file `text` after `edit`.
#[track_caller]
pub fn edited<R, E: std::fmt::Debug>(
    text: &str,
    edit: impl FnOnce(&mut Documents) -> Result<R, E>,
) -> String {
    let mut documents = Documents::from_strs([(MAIN, text)]);
    edit(&mut documents).unwrap();
    self::text(&documents, MAIN)
}

#[track_caller]
pub fn assert_says(said: impl ToString, part: &str) {
    assert!(said.to_string().contains(part), "{part:?} is not in:\n{}", said.to_string());
}
