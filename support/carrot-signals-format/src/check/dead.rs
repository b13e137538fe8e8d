//! Wiring that can never do anything. Only a catalogue can say that the game's code has no part in it.

use foldhash::HashSet;

use super::{Checker, Site};
use crate::{Code, Kind, files::BuiltIn, text::shown};

impl Checker<'_> {
    pub(super) fn dead_wiring(&mut self) {
        if self.game.uses.is_none() {
            return;
        }
        let documents = self.documents;
        let mut in_code: HashSet<_> = self.asked_for().into_keys().collect();
        in_code.extend(self.game.signals.keys().map(|name| (Kind::Signal, &**name)));
        let mut sent: HashSet<_> = documents.emitters().map(|it| &*it.signal).collect();
        let [mut heard, mut tested, mut enabled] = [(); 3].map(|()| HashSet::default());
        for listener in documents.listeners() {
            heard.insert(&*listener.signal);
            tested.extend(listener.when.iter().filter_map(|it| it.signal.as_deref()));
            for response in &listener.responses {
                sent.extend(response.target_of(BuiltIn::Forward));
                enabled.extend(
                    response.target_of(BuiltIn::Enable).filter(|it| *it != &*listener.name),
                );
            }
        }

        for file in documents.files() {
            let mut warn = |kind, name, span, what: &str, help: &str| {
                if !in_code.contains(&(kind, name)) {
                    let message = format!("nothing {what} {kind} {}", shown(name));
                    self.out.push(
                        Site::new(file, kind, name)
                            .warning(span, Code::DeadWiring, message)
                            .help(help),
                    );
                }
            };
            for signal in file.signals() {
                let name = &*signal.name;
                let (what, help) =
                    match (sent.contains(name), heard.contains(name), tested.contains(name)) {
                        (false, true, _) => {
                            ("sends the", "add an emitter, or have the game look it up")
                        }
                        (true, false, false) => {
                            ("hears the", "add a listener, or have the game look it up")
                        }
                        (false, false, false) => ("sends or hears the", "use it or remove it"),
                        // One that is only tested is a setting.
                        _ => continue,
                    };
                warn(Kind::Signal, name, signal.name_at, what, help);
            }
            for listener in
                file.listeners().iter().filter(|it| !it.enabled && !enabled.contains(&*it.name))
            {
                let help = "add a `carrot.enable` response, or have the game look it up";
                warn(
                    Kind::Listener,
                    &listener.name,
                    listener.name_at,
                    "enables the disabled",
                    help,
                );
            }
        }
    }
}
