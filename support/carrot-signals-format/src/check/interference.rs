//! Listeners that were meant as alternatives, of which the first changes what the second tests.

use foldhash::{HashMap, HashSet};

use super::{Checker, Site};
use crate::{Code, Comparison, ListenerDef, text::shown};

/// The payloads that a listener responds to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Payloads<'a> {
    Only(&'a str),
    Several,
    /// Stands for both of the others, in a search.
    Whichever,
}

impl<'a> Checker<'a> {
    pub(super) fn interference(&mut self) {
        // By the signal heard and the signal changed, the first listener to test and change it.
        let mut changers = HashMap::<_, (Site, &ListenerDef)>::default();
        for (file, listener) in self.documents.listeners_by_file() {
            let (site, heard) = (Site::new(file, listener.head()), &*listener.signal);
            // A new value of the signal that is heard ends this dispatch for the later listeners.
            let tested = || {
                let named =
                    listener.conditions().filter_map(|it| Some((it.signal.as_deref()?, it)));
                named.filter(|(signal, _)| *signal != heard)
            };
            let only = listener
                .when
                .iter()
                .find(|it| it.signal.is_none() && it.comparison == Comparison::Is);
            let own = only.map_or(Payloads::Several, |it| Payloads::Only(it.value.text()));
            let shared =
                if only.is_some() { [own, Payloads::Several] } else { [Payloads::Whichever; 2] };
            let found = tested().find_map(|(signal, condition)| {
                let mut earlier =
                    shared.iter().filter_map(|it| changers.get(&(heard, signal, *it)));
                Some((signal, condition, earlier.find(|(_, it)| are_on_together(it, listener))?))
            });
            if let Some((signal, condition, (first, _))) = found {
                let (first_name, signal) = (shown(first.head.name), shown(signal));
                let message = format!(
                    "{first_name} tests and changes {signal} just before this tests it, so they may undo each other"
                );
                let problem = site.warning(condition.signal_at, Code::Interference, message);
                let help =
                    "make them one listener with `cases`, which runs only the first that holds";
                self.out.push(problem.related("the first is here", first.location()).help(help));
            }

            let tested = HashSet::from_iter(tested().map(|(signal, _)| signal));
            let at_once =
                listener.responses.iter().filter(|it| it.delay.is_none() && !tested.is_empty());
            for changed in
                at_once.filter_map(|it| self.dispatched(it)).filter(|it| tested.contains(it))
            {
                for payloads in [own, Payloads::Whichever] {
                    changers.entry((heard, changed, payloads)).or_insert((site, listener));
                }
            }
        }
    }
}

/// Two groups need never be.
fn are_on_together(a: &ListenerDef, b: &ListenerDef) -> bool {
    a.group.is_none() || b.group.is_none() || a.group == b.group
}
