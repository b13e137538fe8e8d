//! Graphviz's language.

use carrot_signals_assets::Kind;

use super::wiring::{Edge, Graph};

pub(super) fn render(graph: &Graph) -> String {
    let mut out = String::from("digraph signals {\n    rankdir=LR;\n");
    for (number, node) in graph.nodes.iter().enumerate() {
        let shape = match node.kind {
            Some(Kind::Signal) => "ellipse",
            Some(Kind::Listener) => "box",
            Some(Kind::Emitter) => "cds",
            None => "component",
        };
        let label = node.lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\\n");
        out += &format!("    n{number} [shape={shape}, label=\"{label}\"];\n");
    }
    for Edge { from, to, label, is_dashed } in &graph.edges {
        let label =
            label.as_ref().map(|it| format!(" [label=\"{}\"]", escape(it))).unwrap_or_default();
        let style = if *is_dashed { " [style=dashed]" } else { "" };
        out += &format!("    n{from} -> n{to}{label}{style};\n");
    }
    out + "}\n"
}

/// Graphviz expands HTML entities even in a quoted label.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
