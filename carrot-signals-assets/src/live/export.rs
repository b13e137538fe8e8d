//! Keeping a folder's catalogue current over many runs of a game.

use std::{collections::BTreeSet, path::Path};

use callback_core::Context;

use crate::{Catalogue, Documents, Error, Kind, SignalLibrary, Uses};

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Writes the [catalogue](Self::catalogue) into `folder`, unless it is current there.
    ///
    /// A game may look a name up only when it sends it, so a short run would forget what longer ones
    /// have shown. Lookups in the earlier catalogue stay for as long as the files have those names.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn update_catalogue(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let (earlier, mut catalogue) =
            (Catalogue::in_folder(&folder).ok().flatten(), self.catalogue());
        if let Some(mut old) = earlier.as_ref().and_then(|it| it.uses.clone()) {
            let documents = self.documents();
            // Files that have not loaded say nothing of what is gone.
            if self.is_current() && documents.files().len() > 0 {
                keep_declared(&mut old, &documents);
            }
            let uses = catalogue.uses.get_or_insert_default();
            old.signals.append(&mut uses.signals);
            uses.signals = old.signals;
            uses.remembered.append(&mut old.remembered);
            uses.listeners.append(&mut old.listeners);
            uses.emitters.append(&mut old.emitters);
            uses.groups.append(&mut old.groups);
        }
        match earlier.is_some_and(|earlier| earlier.to_ron() == catalogue.to_ron()) {
            true => Ok(()),
            false => catalogue.save(folder.as_ref().join(Catalogue::FILE_NAME)),
        }
    }
}

fn keep_declared(uses: &mut Uses, documents: &Documents) {
    let signals = BTreeSet::from_iter(documents.signals().map(|it| (&*it.name, &*it.payload)));
    uses.signals.retain(|name, payload| signals.contains(&(name, payload)));
    let remembering = documents.signals().filter(|it| it.initial.is_some());
    keep(&mut uses.remembered, remembering.map(|it| &*it.name));
    keep(&mut uses.listeners, documents.names(Kind::Listener));
    keep(&mut uses.emitters, documents.names(Kind::Emitter));
    keep(&mut uses.groups, documents.listeners().filter_map(|it| it.group.as_deref()));
}

fn keep<'a>(used: &mut BTreeSet<String>, declared: impl Iterator<Item = &'a str>) {
    *used = declared.filter_map(|name| used.take(name)).collect();
}
