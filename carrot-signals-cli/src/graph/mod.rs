//! `carrot graph`: emitter to signal to listener to action.

mod dot;
mod mermaid;

use std::{collections::HashMap, process::ExitCode};

use anyhow::Result;
use carrot_signals_assets::{Documents, Kind, Literal, NO_PAYLOAD, printable};

use crate::folder::Folder;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// The graph's language
    #[arg(long, value_enum, default_value = "mermaid", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Mermaid,
    Dot,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let render = match arguments.format {
        Format::Mermaid => mermaid::render,
        Format::Dot => dot::render,
    };
    arguments.folder.show(|documents| render(&Graph::of(documents)))
}

/// Nodes go by number, so a name is only ever a label. Labels hold no control characters.
#[derive(Default)]
struct Graph<'a> {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    numbers: HashMap<(Option<Kind>, &'a str), usize>,
}

struct Node {
    /// `None` for an action.
    kind: Option<Kind>,
    lines: Vec<String>,
}

struct Edge {
    from: usize,
    to: usize,
    label: Option<String>,
    is_dashed: bool,
}

impl<'a> Graph<'a> {
    fn of(documents: &'a Documents) -> Self {
        let mut graph = Self::default();
        for signal in documents.signals() {
            let node = graph.node(Some(Kind::Signal), &signal.name);
            graph.annotate(node, Some(&*signal.payload).filter(|it| *it != NO_PAYLOAD));
            graph.annotate(node, signal.description.lines());
        }
        for emitter in documents.emitters() {
            let from = graph.node(Some(Kind::Emitter), &emitter.name);
            let to = graph.node(Some(Kind::Signal), &emitter.signal);
            graph.edge(from, to, emitter.value.as_ref().map(Literal::text), false);
        }
        for listener in documents.listeners() {
            let signal = graph.node(Some(Kind::Signal), &listener.signal);
            let node = graph.node(Some(Kind::Listener), &listener.name);
            graph.annotate(node, listener.group.iter().map(|group| format!("group {group}")));
            graph.edge(signal, node, (!listener.enabled).then_some("disabled"), !listener.enabled);
            for response in &listener.responses {
                let (to, label) = match response.target() {
                    Some((kind, name)) => (graph.node(Some(kind), name), Some(&*response.action)),
                    None => (
                        graph.node(None, &response.action),
                        response.with.as_ref().map(Literal::text),
                    ),
                };
                graph.edge(node, to, label, matches!(response.target(), Some((Kind::Listener, _))));
            }
        }
        graph
    }

    fn node(&mut self, kind: Option<Kind>, name: &'a str) -> usize {
        *self.numbers.entry((kind, name)).or_insert_with(|| {
            self.nodes.push(Node { kind, lines: vec![printable(name).into()] });
            self.nodes.len() - 1
        })
    }

    fn annotate(&mut self, node: usize, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        self.nodes[node].lines.extend(lines.into_iter().map(|it| printable(it.as_ref()).into()));
    }

    fn edge(&mut self, from: usize, to: usize, label: Option<&str>, is_dashed: bool) {
        self.edges.push(Edge { from, to, label: label.map(|it| printable(it).into()), is_dashed });
    }
}
