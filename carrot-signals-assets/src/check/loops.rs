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
    /// Whether wiring that a loop could set off disables its listener.
    is_braked: bool,
}

#[derive(Default)]
struct Graph<'a> {
    signals: HashMap<&'a str, usize>,
    edges: Vec<Vec<Edge<'a>>>,
    /// How many of each signal's edges lead to a loop.
    ways_on: Vec<usize>,
}

/// `signal_of` gives the signal of a listener or an emitter.
pub(super) fn find<'a>(
    documents: &'a Documents,
    signal_of: impl Fn(Kind, &str) -> Option<&'a str>,
) -> Vec<Diagnostic> {
    let graph = Graph::new(documents, signal_of);
    // The surest loops go first, so that a doubtful one through the same signal cannot hide them.
    let passes: [fn(&Edge) -> bool; 4] = [
        |it| !it.is_braked && it.listener.enabled && it.listener.group.is_none(),
        |it| !it.is_braked && it.listener.enabled,
        |it| !it.is_braked,
        |_| true,
    ];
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
                for (response, signal) in emitted(listener) {
                    let is_braked = braked.contains(&*listener.name);
                    let (from, to) = (graph.node(&listener.signal), graph.node(signal));
                    graph.edges[from].push(Edge { file, listener, response, to, is_braked });
                }
            }
        }
        graph.count_ways_on();
        graph
    }

    /// Peels off the dead ends.
    fn count_ways_on(&mut self) {
        let mut sources = vec![Vec::new(); self.edges.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            edges.iter().for_each(|edge| sources[edge.to].push(from));
        }
        self.ways_on = self.edges.iter().map(Vec::len).collect();
        let mut ends: Vec<_> = (0..sources.len()).filter(|it| self.ways_on[*it] == 0).collect();
        while let Some(end) = ends.pop() {
            for &source in &sources[end] {
                self.ways_on[source] -= 1;
                ends.extend((self.ways_on[source] == 0).then_some(source));
            }
        }
    }

    fn node(&mut self, signal: &'a str) -> usize {
        *self.signals.entry(signal).or_insert_with(|| {
            self.edges.push(Vec::new());
            self.edges.len() - 1
        })
    }

    /// Depth first, without recursion. No signal is in two reported loops, which keeps this linear.
    fn loops(&self, admits: fn(&Edge) -> bool, is_reported: &mut [bool]) -> Vec<Diagnostic> {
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
                        let edges: Vec<_> = path[position..].iter().map(edge).collect();
                        // With a second way round, there may be a loop that the brake misses.
                        let is_lone = edges.iter().all(|it| self.ways_on[it.to] == 1);
                        let is_safe = is_lone && stops_itself(&edges);
                        found.extend((!is_safe).then(|| describe(&edges)));
                        for (at, frame) in path.iter_mut().enumerate().skip(position) {
                            (is_reported[frame.signal], frame.fresh_from) = (true, at + 1);
                        }
                    }
                    _ => {}
                }
                let Some(frame) = path.last_mut() else { break };
                if let Some(edge) = self.edges[frame.signal].get(frame.edges_taken) {
                    frame.edges_taken += 1;
                    next = admits(edge).then_some(edge.to);
                } else {
                    visits[frame.signal] = Visit::Done;
                    path.pop();
                }
            }
        }
        found
    }
}

/// Whether each lap disables one of the loop's listeners. Enabling that again is no use, since it
/// could only rejoin its signal once the loop has ended.
fn stops_itself(edges: &[&Edge]) -> bool {
    let members: HashSet<_> = edges.iter().map(|it| &*it.listener.name).collect();
    let mut on_the_way = edges.iter().flat_map(|it| &it.listener.responses[..it.response]);
    on_the_way.any(|it| it.target_of(BuiltIn::Disable).is_some_and(|name| members.contains(name)))
}

fn describe(edges: &[&Edge]) -> Diagnostic {
    const SHOWN: usize = 8;
    let (first, last) = (edges[0], edges[edges.len() - 1]);
    let mut route: Vec<_> = edges.iter().take(SHOWN).map(|it| shown(&it.listener.signal)).collect();
    route.extend((edges.len() > SHOWN).then(|| format!("{} more", edges.len() - SHOWN)));
    route.push(shown(&first.listener.signal));

    let groups: HashSet<_> = edges.iter().filter_map(|edge| edge.listener.group.as_ref()).collect();
    let mut help = "remove one of the `carrot.emit` responses on the way";
    let (severity, when) = if edges.iter().any(|it| it.is_braked) {
        help = "leave one way round, on which a listener disables another before it emits";
        (Severity::Warning, " unless a `carrot.disable` comes in time")
    } else if groups.len() > 1 || edges.iter().any(|it| !it.listener.enabled) {
        (Severity::Warning, " if all its listeners are on at once")
    } else {
        (Severity::Error, "")
    };
    let Edge { file, listener, response, .. } = *last;
    let site = Site { file, kind: Kind::Listener, name: &listener.name, response: Some(response) };
    let message = format!("this wiring loops for ever{when}: {}", route.join(" -> "));
    let problem = site.error(listener.responses[response].with_at, Code::Loop, message);
    problem.severity(severity).help(help)
}
