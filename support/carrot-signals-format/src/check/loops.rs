//! Finding listeners and emitters that trigger each other without end.

use foldhash::HashSet;

use super::{
    conditions::can_pass,
    relays::{Relay, Relays, Sent, immediate, route},
};
use crate::{Code, Diagnostic, Severity, files::BuiltIn, text::shown};

struct Graph<'a> {
    edges: Vec<Vec<&'a Relay<'a>>>,
    /// How many of each signal's edges lead to a loop.
    ways_on: Vec<usize>,
}

pub(super) fn find(relays: &Relays) -> Vec<Diagnostic> {
    let graph = Graph::new(relays);
    // The surest loops go first, so that a doubtful one through the same signal cannot hide them.
    let passes: [fn(&Relay) -> bool; 5] = [
        |it| !may_stop(it) && it.listener.enabled && it.listener.group.is_none(),
        |it| !may_stop(it) && it.listener.enabled,
        |it| !may_stop(it),
        |it| !it.is_braked && !it.listener.once && tests_only_payload(it),
        |_| true,
    ];
    let mut is_reported = vec![false; graph.edges.len()];
    passes.into_iter().flat_map(|admits| graph.loops(admits, &mut is_reported)).collect()
}

fn may_stop(relay: &Relay) -> bool {
    relay.is_braked || relay.listener.once || !relay.listener.when.is_empty()
}

fn tests_only_payload(relay: &Relay) -> bool {
    relay.listener.when.iter().all(|it| it.signal.is_none())
}

/// No time passes within a dispatch, so a cooldown lets only one lap through.
fn can_repeat(relay: &&Relay) -> bool {
    relay.listener.cooldown.is_none() && (!relay.listener.once || relay.is_revived)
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
    fn new(Relays(relays): &'a Relays) -> Self {
        let edges: Vec<Vec<_>> =
            relays.iter().map(|it| it.iter().filter(can_repeat).collect()).collect();
        let mut sources = vec![Vec::new(); edges.len()];
        for (from, edges) in edges.iter().enumerate() {
            edges.iter().for_each(|edge| sources[edge.to].push(from));
        }
        // Peels off the dead ends.
        let mut ways_on: Vec<_> = edges.iter().map(Vec::len).collect();
        let mut ends: Vec<_> = (0..sources.len()).filter(|it| ways_on[*it] == 0).collect();
        while let Some(end) = ends.pop() {
            for &source in &sources[end] {
                ways_on[source] -= 1;
                ends.extend((ways_on[source] == 0).then_some(source));
            }
        }
        Self { edges, ways_on }
    }

    /// Depth first, without recursion. No signal is in two reported loops, which keeps this linear.
    fn loops(&self, admits: fn(&Relay) -> bool, is_reported: &mut [bool]) -> Vec<Diagnostic> {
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
                        let edge = |it: &Frame| self.edges[it.signal][it.edges_taken - 1];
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

/// Whether each lap disables one of the loop's listeners for good, or sends one a value that it refuses.
fn stops_itself(edges: &[&Relay]) -> bool {
    let stoppable: HashSet<_> =
        edges.iter().filter(|it| !it.is_revived).map(|it| &*it.listener.name).collect();
    let mut on_the_way =
        edges.iter().flat_map(|it| immediate(it.listener).take_while(|(at, _)| *at < it.response));
    on_the_way
        .any(|(_, it)| it.target_of(BuiltIn::Disable).is_some_and(|name| stoppable.contains(name)))
        || passes_every_lap(edges) == Some(false)
}

/// Whether the loop's conditions, having let one lap through, let all through. `None` if that depends
/// on a value that can change.
fn passes_every_lap(edges: &[&Relay]) -> Option<bool> {
    let is_forward = |relay: &Relay| matches!(relay.sends, Sent::Same);
    // Each relay with the listener that hears it, in stretches along which the value stays the same.
    let mut handovers = Vec::from_iter(edges.iter().zip(edges.iter().cycle().skip(1)));
    handovers.rotate_left(edges.iter().position(|it| !is_forward(it)).unwrap_or(0));
    let mut is_sure = edges.iter().all(|it| tests_only_payload(it));
    for stretch in handovers.chunk_by(|_, (next, _)| is_forward(next)) {
        let (first, _) = stretch[0];
        let tests = stretch.iter().flat_map(|(_, to)| &to.listener.when);
        let mut tests = tests.filter(|it| it.signal.is_none()).peekable();
        if tests.peek().is_none() {
            continue;
        }
        let value = if let Sent::Fixed(value) = first.sends { Some(value) } else { None };
        match can_pass(first.payload, value, tests) {
            Some(false) => return Some(false),
            passes => is_sure &= passes.is_some() && !matches!(first.sends, Sent::Other),
        }
    }
    is_sure.then_some(true)
}

fn describe(edges: &[&Relay]) -> Diagnostic {
    let groups: HashSet<_> = edges.iter().filter_map(|edge| edge.listener.group.as_ref()).collect();
    let mut help = "remove one of the responses on the way, or give it a `delay` to make a timer";
    let when = if edges.iter().any(|it| it.is_braked) {
        help = "leave one way round, on which a listener disables another before it emits";
        " unless a `carrot.disable` comes in time"
    } else if passes_every_lap(edges) != Some(true) {
        " unless a condition ends it"
    } else if edges.iter().any(|it| it.listener.once) {
        " if a `carrot.enable` keeps making its `once` ready"
    } else if groups.len() > 1 || edges.iter().any(|it| !it.listener.enabled) {
        " if all its listeners are on at once"
    } else {
        if edges.iter().any(|it| !it.listener.when.is_empty()) {
            help = "the value is the same on every lap, so no condition can end it; \
                send it to another signal, or add a `delay` to make a timer";
        }
        ""
    };
    let (route, start) = (route(edges), shown(&edges[0].listener.signal));
    let message = format!("this wiring loops for ever{when}: {route} -> {start}");
    let severity = if when.is_empty() { Severity::Error } else { Severity::Warning };
    edges[edges.len() - 1].error(Code::Loop, message).severity(severity).help(help)
}
