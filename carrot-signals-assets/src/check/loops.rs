//! Finding listeners and emitters that trigger each other without end.

use foldhash::{HashMap, HashSet};

use super::Site;
use crate::{
    Code, Diagnostic, Document, Documents, Kind, ListenerDef, ResponseDef, Severity,
    files::BuiltIn, text::shown,
};

/// A response that makes one signal dispatch another.
struct Edge<'a> {
    file: &'a Document,
    listener: &'a ListenerDef,
    response: usize,
    to: usize,
}

#[derive(Default)]
struct Graph<'a> {
    signals: HashMap<&'a str, usize>,
    edges: Vec<Vec<Edge<'a>>>,
}

/// `signal_of` gives the signal of a listener or an emitter.
pub(super) fn find<'a>(
    documents: &'a Documents,
    signal_of: impl Fn(Kind, &str) -> Option<&'a str>,
) -> Vec<Diagnostic> {
    let graph = Graph::new(documents, signal_of);
    // The surest loops go first, so that a doubtful one through the same signal cannot hide them.
    let passes: [fn(&ListenerDef) -> bool; 3] =
        [|it| it.enabled && it.group.is_none(), |it| it.enabled, |_| true];
    let mut is_reported = vec![false; graph.edges.len()];
    passes.into_iter().flat_map(|admits| graph.loops(admits, &mut is_reported)).collect()
}

#[derive(Clone, Copy)]
enum Visit {
    Pending,
    OnPath(usize),
    Done,
}

struct Frame {
    signal: usize,
    edges_taken: usize,
    /// A loop that starts on the path before this position has a signal that is already reported.
    fresh_from: usize,
}

impl<'a> Graph<'a> {
    fn new(documents: &'a Documents, signal_of: impl Fn(Kind, &str) -> Option<&'a str>) -> Self {
        let emitted = |listener: &'a ListenerDef| {
            let is_reached =
                move |it: &&ResponseDef| it.target_of(BuiltIn::Disable) != Some(&listener.name);
            let responses = listener.responses.iter().take_while(is_reached).enumerate();
            let emitters =
                responses.filter_map(|(at, it)| Some((at, it.target_of(BuiltIn::Emit)?)));
            emitters.filter_map(|(at, it)| Some((at, signal_of(Kind::Emitter, it)?)))
        };
        // Wiring that a loop sets off can end it by disabling one of its listeners. That comes too late
        // if it has already dispatched the listener's own signal.
        let chained: HashSet<_> =
            documents.listeners().flat_map(emitted).map(|(_, it)| it).collect();
        let mut braked = HashSet::default();
        for listener in documents.listeners().filter(|it| chained.contains(&*it.signal)) {
            let mut dispatched = HashSet::default();
            for response in &listener.responses {
                let signal = response.target().and_then(|(kind, name)| signal_of(kind, name));
                match response.target_of(BuiltIn::Disable) {
                    Some(name) if name == &*listener.name || dispatched.contains(&signal) => {}
                    Some(name) => _ = braked.insert(name),
                    None => dispatched.extend(response.target_of(BuiltIn::Emit).map(|_| signal)),
                }
            }
        }

        let mut graph = Self::default();
        for file in documents.files() {
            for listener in file.listeners() {
                for (response, signal) in
                    emitted(listener).filter(|_| !braked.contains(&*listener.name))
                {
                    let (from, to) = (graph.node(&listener.signal), graph.node(signal));
                    graph.edges[from].push(Edge { file, listener, response, to });
                }
            }
        }
        graph
    }

    fn node(&mut self, signal: &'a str) -> usize {
        *self.signals.entry(signal).or_insert_with(|| {
            self.edges.push(Vec::new());
            self.edges.len() - 1
        })
    }

    /// Depth first, without recursion. No signal is in two reported loops, which keeps this linear.
    fn loops(&self, admits: fn(&ListenerDef) -> bool, is_reported: &mut [bool]) -> Vec<Diagnostic> {
        let mut visits = vec![Visit::Pending; self.edges.len()];
        let (mut path, mut found) = (Vec::<Frame>::new(), Vec::new());
        for start in 0..self.edges.len() {
            let mut next = Some(start);
            loop {
                let fresh_from = path.last().map_or(0, |frame| frame.fresh_from);
                match next.take().map(|signal| (signal, visits[signal])) {
                    Some((signal, Visit::Pending)) if !is_reported[signal] => {
                        visits[signal] = Visit::OnPath(path.len());
                        path.push(Frame { signal, edges_taken: 0, fresh_from });
                    }
                    Some((_, Visit::OnPath(position))) if position >= fresh_from => {
                        let edge = |it: &Frame| &self.edges[it.signal][it.edges_taken - 1];
                        found
                            .push(describe(&path[position..].iter().map(edge).collect::<Vec<_>>()));
                        for (at, frame) in path.iter_mut().enumerate().skip(position) {
                            (is_reported[frame.signal], frame.fresh_from) = (true, at + 1);
                        }
                    }
                    _ => {}
                }
                let Some(frame) = path.last_mut() else { break };
                if let Some(edge) = self.edges[frame.signal].get(frame.edges_taken) {
                    frame.edges_taken += 1;
                    next = admits(edge.listener).then_some(edge.to);
                } else {
                    visits[frame.signal] = Visit::Done;
                    path.pop();
                }
            }
        }
        found
    }
}

fn describe(edges: &[&Edge]) -> Diagnostic {
    const SHOWN: usize = 8;
    let (first, last) = (edges[0], edges[edges.len() - 1]);
    let mut route: Vec<_> = edges.iter().take(SHOWN).map(|it| shown(&it.listener.signal)).collect();
    route.extend((edges.len() > SHOWN).then(|| format!("{} more", edges.len() - SHOWN)));
    route.push(shown(&first.listener.signal));

    let groups: HashSet<_> = edges.iter().filter_map(|edge| edge.listener.group.as_ref()).collect();
    let (severity, when) = match groups.len() <= 1 && edges.iter().all(|it| it.listener.enabled) {
        true => (Severity::Error, ""),
        false => (Severity::Warning, " if all its listeners are on at once"),
    };
    let Edge { file, listener, response, .. } = *last;
    let site = Site { file, kind: Kind::Listener, name: &listener.name, response: Some(response) };
    let message = format!("this wiring loops for ever{when}: {}", route.join(" -> "));
    let problem = site.error(listener.responses[response].with_at, Code::Loop, message);
    problem.severity(severity).help("remove one of the `carrot.emit` responses on the way")
}
