//! `carrot graph`: emitter to signal to listener to action.

mod dot;
mod mermaid;
mod wiring;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, anyhow};
use carrot_signals_assets::{Document, Documents, Error, Kind, printable};
use wiring::Graph;

use crate::{folder::Folder, output::complain};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// The graph's language
    #[arg(long, value_enum, default_value = "mermaid", ignore_case = true)]
    format: Format,
    /// Draw only what is near this signal, listener, emitter or action
    #[arg(long, value_name = "NAME")]
    around: Option<String>,
    /// How many arrows away is near
    #[arg(long, value_name = "N", default_value_t = 2, requires = "around")]
    depth: usize,
    /// Draw only the wiring in this file, and what it names; may be repeated
    #[arg(long)]
    file: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Mermaid,
    Dot,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    arguments.folder.show(|documents| {
        let graph = select(documents, arguments)?;
        let Format::Mermaid = arguments.format else { return Ok(dot::render(&graph)) };
        let text = mermaid::render(&graph);
        if let Some(excess) = mermaid::excess(&graph, &text) {
            let help = "draw a part with `--around NAME` or `--file FILE`, or use `--format dot`";
            complain(format_args!("warning: {excess}\nhelp: {help}\n"));
        }
        Ok(text)
    })
}

fn select<'a>(documents: &'a Documents, arguments: &Arguments) -> Result<Graph<'a>> {
    let mut graph = Graph::of(
        documents,
        match &arguments.file[..] {
            [] => documents.files().collect(),
            paths => {
                let wanted =
                    paths.iter().map(|path| find_file(documents, &arguments.folder.dir, path));
                let wanted = wanted.collect::<Result<Vec<_>>>()?;
                documents.files().filter(|file| wanted.contains(&file.path())).collect()
            }
        },
    );
    if let Some(name) = &arguments.around {
        graph = graph.around(name, arguments.depth).ok_or_else(|| not_drawn(documents, name))?;
    }
    Ok(graph)
}

/// `path` may start from the asset folder, or from where the command is run.
fn find_file<'a>(documents: &'a Documents, folder: &Path, path: &Path) -> Result<&'a Path> {
    let find = |place: &Path| {
        let place = place.canonicalize().ok()?;
        documents
            .files()
            .map(Document::path)
            .find(|it| folder.join(it).canonicalize().is_ok_and(|it| it == place))
    };
    find(&folder.join(path)).or_else(|| find(path)).ok_or_else(|| {
        let [path, folder] = [path, folder].map(|it| printable(&it.to_string_lossy()).into_owned());
        anyhow!("{path} is not one of the signal files in {folder}")
    })
}

fn not_drawn(documents: &Documents, name: &str) -> anyhow::Error {
    let similar = Kind::ALL.into_iter().find_map(|kind| match documents.file_of(kind, name) {
        Err(Error::NotFound { suggestion, .. }) => {
            Some(format!("; did you mean `{}`?", printable(suggestion.get()?)))
        }
        _ => None,
    });
    anyhow!("nothing in this graph is named `{}`{}", printable(name), similar.unwrap_or_default())
}
