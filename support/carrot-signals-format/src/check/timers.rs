//! Finding timers that start themselves more than once each time round.

use foldhash::{HashMap, HashSet};

use super::{Checker, Site};
use crate::{Code, Kind, ListenerDef, files::BuiltIn, text::shown};

/// A response that dispatches a signal, now or later. Signals go by number.
struct Edge<'a> {
    from: usize,
    to: usize,
    site: Site<'a>,
    listener: &'a ListenerDef,
    response: usize,
}

/// Responses that are sure to run together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Together<'a> {
    Always,
    Group(&'a str),
    Listener(&'a str),
}

impl<'a> Checker<'a> {
    pub(super) fn doubling_timers(&mut self) {
        let responses = || self.documents.listeners().flat_map(|it| &it.responses);
        if !responses().any(|it| it.delay.is_some() && self.dispatched(it).is_some()) {
            return;
        }
        let switched: HashSet<_> =
            responses().filter_map(|it| it.target_of(BuiltIn::Disable)).collect();
        let (count, mut edges) = self.unlimited_edges();
        let ring = rings(count, &edges);
        edges.retain(|it| ring[it.from] == ring[it.to]);
        let is_delayed = |it: &&Edge| it.listener.responses[it.response].delay.is_some();
        let mut timers: HashSet<_> =
            edges.iter().filter(is_delayed).map(|it| ring[it.to]).collect();

        let (mut seen, mut has_any) = (HashSet::default(), vec![false; count]);
        for Edge { from, site, listener, response, .. } in edges {
            let is_steady =
                listener.when.is_empty() && listener.enabled && !switched.contains(site.name);
            let together = match &listener.group {
                _ if !is_steady => Together::Listener(site.name),
                Some(group) => Together::Group(group),
                None => Together::Always,
            };
            let is_second = seen.contains(&(from, Together::Always))
                || !seen.insert((from, together))
                || together == Together::Always && has_any[from];
            has_any[from] = true;
            if is_second && timers.remove(&ring[from]) {
                let message = format!(
                    "this is a second way back to {}, so its timer doubles each time round",
                    shown(&listener.signal)
                );
                let problem =
                    site.warning(listener.responses[response].with_at, Code::Loop, message);
                self.out
                    .push(problem.help("leave one way back, or give the listener a `cooldown`"));
            }
        }
    }

    /// Those of the listeners that can respond any number of times, and how many signals they join.
    fn unlimited_edges(&self) -> (usize, Vec<Edge<'a>>) {
        let (mut numbers, mut edges) = (HashMap::default(), Vec::new());
        for file in self.documents.files() {
            for listener in file.listeners().iter().filter(|it| !it.once && it.cooldown.is_none()) {
                let site = Site::new(file, Kind::Listener, &listener.name);
                for (response, def) in listener.responses.iter().enumerate() {
                    let Some((signal, _)) = self.dispatched(def) else { continue };
                    let [from, to] = [&*listener.signal, signal].map(|name| {
                        let next = numbers.len();
                        *numbers.entry(name).or_insert(next)
                    });
                    let site = Site { response: Some(response), ..site };
                    edges.push(Edge { from, to, site, listener, response });
                }
            }
        }
        (numbers.len(), edges)
    }
}

/// A number for each signal, which two share just if each leads to the other (Kosaraju's method).
fn rings(count: usize, edges: &[Edge]) -> Vec<Option<usize>> {
    let (mut onward, mut back) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for edge in edges {
        onward[edge.from].push(edge.to);
        back[edge.to].push(edge.from);
    }
    let (mut is_seen, mut finished, mut path) = (vec![false; count], Vec::new(), Vec::new());
    for start in 0..count {
        let mut visit =
            |signal: usize| (!std::mem::replace(&mut is_seen[signal], true)).then_some(signal);
        path.extend(visit(start));
        while let Some(&signal) = path.last() {
            match onward[signal].pop() {
                Some(next) => path.extend(visit(next)),
                None => finished.extend(path.pop()),
            }
        }
    }
    let mut ring = vec![None; count];
    for start in finished.into_iter().rev() {
        path.push(start);
        while let Some(signal) = path.pop() {
            ring[signal].get_or_insert(start);
            path.extend(back[signal].drain(..).filter(|it| ring[*it].is_none()));
        }
    }
    ring
}
