//! Wiring that can never do anything.

use foldhash::HashSet;

use super::{Checker, Site};
use crate::{BuiltIn, Code, Kind, files::Head, text::shown};

impl Checker<'_> {
    pub(super) fn idle_listeners(&mut self) {
        for (file, listener) in self.documents.listeners_by_file() {
            let site = Site::new(file, listener.head());
            if listener.responses.is_empty() {
                let problem = site.warning(
                    listener.name_at,
                    Code::DeadWiring,
                    "this listener has no responses",
                );
                self.out.push(problem.help("add `responses: [(action: \"…\")]`, or remove it"));
            }
            let always =
                listener.cases.iter().position(|it| it.when.is_empty() && !listener.random);
            if let Some([always, next, ..]) = always.map(|at| &listener.cases[at..]) {
                let message = "this case is never reached, since an earlier one has no condition";
                let problem = site.warning(next.at, Code::Unreachable, message);
                let problem = problem.related("this one always holds", site.file.locate(always.at));
                self.out.push(
                    problem.help("put that one last, give it a `when`, or add `random: true`"),
                );
            }
        }
    }

    /// Only a catalogue can say that the game's code has no part in an asset.
    pub(super) fn dead_wiring(&mut self) {
        if self.game.uses.is_none() {
            return;
        }
        let documents = self.documents;
        let mut in_code: HashSet<_> = self.asked_for().into_keys().collect();
        in_code.extend(self.game.signals.keys().map(|name| (Kind::Signal, &**name)));
        let mut sent: HashSet<_> = documents.emitters().map(|it| &*it.signal).collect();
        let [mut heard, mut read, mut enabled, mut fired] = [(); 4].map(|()| HashSet::default());
        for listener in documents.listeners() {
            heard.insert(&*listener.signal);
            read.extend(listener.conditions().filter_map(|it| it.signal.as_deref()));
            for response in &listener.responses {
                read.extend(response.from.as_deref());
                sent.extend(self.dispatched(response));
                fired.extend(response.target_of(BuiltIn::Emit));
                enabled.extend(
                    response.target_of(BuiltIn::Enable).filter(|it| *it != &*listener.name),
                );
            }
        }

        for file in documents.files() {
            let mut warn = |head: Head, what: &str, help: &str| {
                if !in_code.contains(&(head.kind, head.name)) {
                    let message = format!("nothing {what} {} {}", head.kind, shown(head.name));
                    let problem =
                        Site::new(file, head).warning(head.name_at, Code::DeadWiring, message);
                    self.out.push(problem.help(format!("{help}, or have the game look it up")));
                }
            };
            for signal in file.heads(Kind::Signal) {
                match [&sent, &heard, &read].map(|it| it.contains(signal.name)) {
                    [false, true, _] => warn(signal, "sends the", "add a `carrot.send` response"),
                    [true, false, false] => warn(signal, "hears the", "add a listener"),
                    [false, false, false] => {
                        warn(signal, "sends or hears the", "use it, remove it")
                    }
                    // One that is only read is a setting.
                    _ => {}
                }
            }
            for off in
                file.listeners().iter().filter(|it| !it.enabled && !enabled.contains(&*it.name))
            {
                warn(off.head(), "enables the disabled", "add a `carrot.enable` response");
            }
            for emitter in file.heads(Kind::Emitter).filter(|it| !fired.contains(it.name)) {
                warn(emitter, "fires the", "add a `carrot.emit` response");
            }
        }
    }
}
