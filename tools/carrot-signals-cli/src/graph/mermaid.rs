//! Mermaid's flowcharts.

use carrot_signals_assets::Kind;

use super::wiring::{Edge, Graph};

/// What Mermaid draws at most, unless the page that shows it is set up for more.
const MOST_EDGES: usize = 500;
const MOST_CHARACTERS: usize = 50_000;

/// Why Mermaid would not draw `text`, which is `graph` rendered.
pub(super) fn excess(graph: &Graph, text: &str) -> Option<String> {
    let sizes = [
        (graph.edges.len(), MOST_EDGES, "edges"),
        (text.encode_utf16().count(), MOST_CHARACTERS, "characters"),
    ];
    let (size, most, unit) = sizes.into_iter().find(|(size, most, _)| size > most)?;
    Some(format!("this graph has {size} {unit}, and Mermaid draws {most} at most"))
}

pub(super) fn render(graph: &Graph) -> String {
    let mut out = String::from("flowchart LR\n");
    for (number, node) in graph.nodes.iter().enumerate() {
        let (open, close) = match node.kind {
            Some(Kind::Signal) => ("([", "])"),
            Some(Kind::Listener) => ("[", "]"),
            Some(Kind::Emitter) => (">", "]"),
            None => ("[[", "]]"),
        };
        let label = node.lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("<br>");
        out += &format!("    n{number}{open}\"{label}\"{close}\n");
    }
    for Edge { from, to, label, is_dashed } in &graph.edges {
        let label = label.as_ref().map(|it| format!("|\"{}\"|", escape(it))).unwrap_or_default();
        let arrow = if *is_dashed { "-.->" } else { "-->" };
        out += &format!("    n{from} {arrow}{label} n{to}\n");
    }
    out
}

/// A label may be read as HTML, Markdown, maths, an icon or a directive, so all becomes an entity
/// but letters, digits and a lone separator between two of them.
fn escape(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_plain = |at: usize| characters.get(at).is_some_and(|it| it.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &character) in characters.iter().enumerate() {
        let is_between = is_plain(at.wrapping_sub(1)) && is_plain(at + 1);
        let is_separator = match character {
            '_' | '.' => is_between,
            // Mermaid takes any line with "direction LR" in it for that statement.
            ' ' => is_between && !escaped.ends_with("direction"),
            _ => false,
        };
        match is_plain(at) || is_separator {
            true => escaped.push(character),
            false => escaped += &format!("#{};", u32::from(character)),
        }
    }
    // An empty label is a syntax error.
    if escaped.is_empty() { "#32;".into() } else { escaped }
}
