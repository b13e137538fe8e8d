//! The wiring as nodes and edges, in no particular language.

use std::collections::{HashMap, VecDeque};

use carrot_signals_assets::{
    ConditionDef, Document, Documents, Kind, ListenerDef, NO_PAYLOAD, ResponseDef, printable,
};

use crate::wording::{self, joined};

/// A label must stay readable, and Graphviz refuses one of over 16 KB.
const LONGEST_LINE: usize = 80;
const MOST_LINES: usize = 6;

/// Nodes go by number, so a name is only ever a label. Labels hold no control characters.
#[derive(Default)]
pub(super) struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
}

pub(super) struct Node<'a> {
    /// `None` for an action.
    pub kind: Option<Kind>,
    name: &'a str,
    pub lines: Vec<String>,
}

pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<String>,
    pub is_dashed: bool,
}

impl<'a> Graph<'a> {
    /// What `files` declare, and what that names.
    pub fn of(documents: &'a Documents, files: Vec<&'a Document>) -> Self {
        let mut builder = Builder::default();
        for signal in files.iter().flat_map(|file| file.signals()) {
            builder.node(Some(Kind::Signal), &signal.name);
        }
        for emitter in files.iter().flat_map(|file| file.emitters()) {
            let from = builder.node(Some(Kind::Emitter), &emitter.name);
            let to = builder.node(Some(Kind::Signal), &emitter.signal);
            builder.edge(from, to, wording::sent(emitter), false);
        }
        files.iter().flat_map(|file| file.listeners()).for_each(|it| builder.listener(it));

        for signal in documents.signals() {
            let payload = (*signal.payload != *NO_PAYLOAD).then(|| signal.payload.to_string());
            let facts = joined([payload, wording::initial(signal)], ", ");
            builder.annotate(Kind::Signal, &signal.name, facts, &signal.description);
        }
        for listener in documents.listeners() {
            let group = listener.group.iter().map(|group| format!("group {group}"));
            let lines = group.chain(wording::limits(listener));
            builder.annotate(Kind::Listener, &listener.name, lines, &listener.description);
        }
        for emitter in documents.emitters() {
            builder.annotate(Kind::Emitter, &emitter.name, None, &emitter.description);
        }
        builder.graph
    }

    /// What lies within `depth` edges, either way, of whatever is called `name`. No way leads on through
    /// an action, since the listeners that share one have nothing else to do with each other.
    pub fn around(self, name: &str, depth: usize) -> Option<Self> {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for Edge { from, to, .. } in &self.edges {
            neighbours[*from].push(*to);
            neighbours[*to].push(*from);
        }
        let mut is_near: Vec<_> = self.nodes.iter().map(|node| node.name == name).collect();
        let mut queue: VecDeque<_> =
            (0..is_near.len()).filter(|it| is_near[*it]).map(|it| (it, 0)).collect();
        queue.front()?;
        while let Some((node, distance)) =
            queue.pop_front().filter(|(_, distance)| *distance < depth)
        {
            for &next in &neighbours[node] {
                if !std::mem::replace(&mut is_near[next], true) && self.nodes[next].kind.is_some() {
                    queue.push_back((next, distance + 1));
                }
            }
        }

        let mut nodes = Vec::new();
        let keep = |(node, is_near): (Node<'a>, bool)| {
            is_near.then(|| {
                nodes.push(node);
                nodes.len() - 1
            })
        };
        let numbers: Vec<_> = self.nodes.into_iter().zip(is_near).map(keep).collect();
        let renumber =
            |edge: Edge| Some(Edge { from: numbers[edge.from]?, to: numbers[edge.to]?, ..edge });
        Some(Self { nodes, edges: self.edges.into_iter().filter_map(renumber).collect() })
    }
}

#[derive(Default)]
struct Builder<'a> {
    graph: Graph<'a>,
    numbers: HashMap<(Option<Kind>, &'a str), usize>,
}

impl<'a> Builder<'a> {
    fn listener(&mut self, listener: &'a ListenerDef) {
        let signal = self.node(Some(Kind::Signal), &listener.signal);
        let node = self.node(Some(Kind::Listener), &listener.name);
        let state = (!listener.enabled).then(|| "disabled".into());
        let label = joined([state, on_payload(&listener.when)], ", ");
        self.edge(signal, node, label, !listener.enabled);
        self.tested_signals(node, &listener.when, None);
        if listener.cases.is_empty() {
            self.responses(node, &listener.responses, None);
        }
        for (number, case) in (1..).zip(&listener.cases) {
            let name = Some(format!("case {number}"));
            self.tested_signals(node, &case.when, name.clone());
            let terms = joined([name, on_payload(&case.when)], ", ");
            self.responses(node, &listener.responses[case.responses.clone()], terms);
        }
    }

    fn tested_signals(
        &mut self,
        node: usize,
        conditions: &'a [ConditionDef],
        case: Option<String>,
    ) {
        for condition in conditions {
            let Some(tested) = &condition.signal else { continue };
            let tested = self.node(Some(Kind::Signal), tested);
            let test = format!("{} {}", condition.comparison, condition.value.text());
            self.edge(tested, node, joined([case.clone(), Some(test)], ": "), true);
        }
    }

    fn responses(&mut self, node: usize, responses: &'a [ResponseDef], case: Option<String>) {
        for response in responses {
            if let Some(read) = &response.from {
                let read = self.node(Some(Kind::Signal), read);
                self.edge(read, node, joined([case.clone(), Some("is read".into())], ": "), true);
            }
            let value =
                wording::from(response).or(response.with.as_ref().map(|it| it.text().into()));
            let (to, call) = match response.built_in() {
                Some((action, name)) => {
                    let parts =
                        [Some(action.name().into()), value.filter(|_| action.takes_value())];
                    (self.node(Some(action.target_kind()), name), joined(parts, " "))
                }
                None => (self.node(None, &response.action), value),
            };
            let label =
                joined([case.clone(), joined([wording::delay(response), call], ", ")], ": ");
            self.edge(node, to, label, matches!(response.target(), Some((Kind::Listener, _))));
        }
    }

    fn node(&mut self, kind: Option<Kind>, name: &'a str) -> usize {
        *self.numbers.entry((kind, name)).or_insert_with(|| {
            self.graph.nodes.push(Node { kind, name, lines: vec![line(name)] });
            self.graph.nodes.len() - 1
        })
    }

    fn annotate(
        &mut self,
        kind: Kind,
        name: &'a str,
        facts: impl IntoIterator<Item = String>,
        description: &str,
    ) {
        let more = facts.into_iter().chain(description.lines().map(Into::into));
        let Some(node) = self.numbers.get(&(Some(kind), name)) else { return };
        let lines = &mut self.graph.nodes[*node].lines;
        lines.extend(more.take(MOST_LINES).map(|it| line(&it)));
        if lines.len() > MOST_LINES {
            lines.splice(MOST_LINES - 1.., ["…".into()]);
        }
    }

    fn edge(&mut self, from: usize, to: usize, label: Option<String>, is_dashed: bool) {
        self.graph.edges.push(Edge { from, to, label: label.as_deref().map(line), is_dashed });
    }
}

/// The conditions that need no arrow from another signal.
fn on_payload(conditions: &[ConditionDef]) -> Option<String> {
    joined(conditions.iter().filter(|it| it.signal.is_none()).map(|it| Some(it.to_string())), ", ")
}

fn line(text: &str) -> String {
    match text.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into(),
    }
}
