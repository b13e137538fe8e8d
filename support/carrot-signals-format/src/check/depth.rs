//! Finding a chain of relays that nests more deeply than dispatches may.

use super::relays::{Relay, Relays, route};
use crate::{Code, Diagnostic, Severity};

pub(super) fn find(relays: &Relays, limit: usize) -> Option<Diagnostic> {
    // The game dispatches from inside its own handlers, which takes up some of the limit.
    let comfortable = limit / 2;
    let longest =
        Some(longest_chain(relays, |_| true)).filter(|it| it.len() >= comfortable.max(1))?;
    let sure = longest_chain(relays, |it| !it.may_not_run);
    let (chain, severity) = if sure.len() >= limit.max(1) {
        (sure, Severity::Error)
    } else {
        (longest, Severity::Warning)
    };
    let (depth, route) = (chain.len() + 1, route(&chain));
    let message = format!(
        "this starts a chain {depth} signals deep, and dispatches can nest only {limit} deep, with the game's own: {route}"
    );
    let help = "shorten it, or give a response on the way a `delay`";
    Some(chain[0].error(Code::TooDeep, message).severity(severity).help(help))
}

/// Depth first, without recursion. A relay that would close a loop is passed over.
fn longest_chain<'r>(Relays(relays): &'r Relays, admits: fn(&Relay) -> bool) -> Vec<&'r Relay<'r>> {
    // For each finished signal, the length of the longest chain from it, and its first relay.
    let mut finished: Vec<Option<(usize, Option<&Relay>)>> = vec![None; relays.len()];
    let mut is_seen = vec![false; relays.len()];
    let mut stack: Vec<_> = (0..relays.len()).rev().map(|signal| (signal, false)).collect();
    while let Some((signal, is_leaving)) = stack.pop() {
        let onward = relays[signal].iter().filter(|it| admits(it));
        if is_leaving {
            let chains = onward.filter_map(|it| Some((finished[it.to]?.0 + 1, Some(it))));
            finished[signal] = Some(chains.max_by_key(|(len, _)| *len).unwrap_or_default());
        } else if !std::mem::replace(&mut is_seen[signal], true) {
            stack.push((signal, true));
            stack.extend(onward.map(|it| (it.to, false)));
        }
    }
    let first = finished.iter().flatten().max_by_key(|(len, _)| *len).and_then(|(_, it)| *it);
    std::iter::successors(first, |relay| finished[relay.to]?.1).collect()
}
