//! Finding wiring that comes back to its own signal within one dispatch.

use super::relays::{Relay, Relays, route};
use crate::{Code, Diagnostic, Severity, text::shown};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Pending,
    /// At this position.
    OnPath(usize),
    Done,
    /// No signal is in two reported loops, which keeps the search linear.
    Reported,
}

pub(super) fn find(relays: &Relays) -> Vec<Diagnostic> {
    // The surest loops go first, so that a doubtful one through the same signal cannot hide them.
    let passes: [fn(&Relay) -> bool; 2] = [is_sure, |it| it.can_repeat];
    let mut visits = vec![Visit::Pending; relays.0.len()];
    passes.into_iter().flat_map(|admits| loops(relays, admits, &mut visits)).collect()
}

fn is_sure(relay: &Relay) -> bool {
    relay.can_repeat && !relay.may_not_run && !relay.listener.once && relay.listener.group.is_none()
}

/// Depth first, without recursion.
fn loops(
    Relays(relays): &Relays,
    admits: fn(&Relay) -> bool,
    visits: &mut [Visit],
) -> Vec<Diagnostic> {
    visits.iter_mut().filter(|it| **it == Visit::Done).for_each(|it| *it = Visit::Pending);
    // Each signal on the path, with how many of its relays have been taken.
    let (mut path, mut found) = (Vec::new(), Vec::new());
    for start in 0..relays.len() {
        if visits[start] == Visit::Pending {
            visits[start] = Visit::OnPath(0);
            path.push((start, 0));
        }
        while let Some((signal, taken)) = path.last_mut() {
            let Some(relay) = relays[*signal].get(*taken) else {
                visits[*signal] = Visit::Done;
                path.pop();
                continue;
            };
            *taken += 1;
            match visits[relay.to] {
                Visit::Pending if admits(relay) => {
                    visits[relay.to] = Visit::OnPath(path.len());
                    path.push((relay.to, 0));
                }
                Visit::OnPath(position) if admits(relay) => {
                    let lap = path.drain(position..).map(|(signal, taken)| {
                        visits[signal] = Visit::Reported;
                        &relays[signal][taken - 1]
                    });
                    found.push(describe(&Vec::from_iter(lap)));
                }
                _ => {}
            }
        }
    }
    found
}

fn describe(lap: &[&Relay]) -> Diagnostic {
    let (severity, unless) = match lap.iter().all(|it| is_sure(it)) {
        true => (Severity::Error, ""),
        false => (Severity::Warning, " unless a condition, a switch or a group ends it"),
    };
    let (route, start) = (route(lap), shown(&lap[0].listener.signal));
    let message = format!("this wiring loops for ever{unless}: {route} -> {start}");
    let help = "remove one of the responses on the way, or give it a `delay` to make a timer";
    lap[lap.len() - 1].error(Code::Loop, message).severity(severity).help(help)
}
