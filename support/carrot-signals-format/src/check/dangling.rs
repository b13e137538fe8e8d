//! Names that nothing declares, and whether the slip is in their uses or in a declaration.

use std::{cell::LazyCell, collections::BTreeMap};

use foldhash::HashMap;

use super::{Checker, Site};
use crate::{Code, Diagnostic, Kind, Severity, Subject, syntax::Span, text::shown};

#[derive(Default)]
pub(super) struct Dangling<'a>(BTreeMap<(Kind, &'a str), Wanted<'a>>);

#[derive(Default)]
struct Wanted<'a> {
    places: Vec<(Site<'a>, Span)>,
    /// How bad it is for the game's code, if that asks for it.
    by_game: Option<Severity>,
}

impl<'a> Dangling<'a> {
    pub fn add(&mut self, kind: Kind, name: &'a str, site: Site<'a>, span: Span) {
        self.0.entry((kind, name)).or_default().places.push((site, span));
    }
}

impl<'a> Checker<'a> {
    pub(super) fn report_dangling(&mut self) {
        let Dangling(mut wanted) = std::mem::take(&mut self.dangling);
        for (asset @ (kind, name), severity) in self.asked_for() {
            // Only a file can give a signal its `initial`.
            let code_suffices = kind == Kind::Signal
                && self.game.signals.contains_key(name)
                && self.game.uses.is_none_or(|it| !it.remembered.contains(name));
            if self.declared(kind, name).is_none() && !code_suffices {
                wanted.entry(asset).or_default().by_game = Some(severity);
            }
        }
        // So that one slip in a file does not make all its names dangle.
        let half_read = self.documents.files().filter(|file| file.contents.is_partial);
        for name in half_read.flat_map(|file| possible_names(file.text())) {
            Kind::ALL.iter().for_each(|kind| drop(wanted.remove(&(*kind, name))));
        }
        let use_counts = LazyCell::new(|| self.use_counts());
        let mut out = Vec::new();
        for ((kind, name), wanted) in wanted {
            let near = self.assets[kind as usize].closest(name);
            // The game's spelling is the right one. A lone slip is more likely than one in a declaration.
            let votes = if wanted.by_game.is_some() { usize::MAX } else { wanted.places.len() };
            let is_outvoted = |near: &&str| {
                votes > 1 && use_counts.get(&(kind, *near)).is_none_or(|it| *it < votes)
            };
            match near.filter(is_outvoted) {
                Some(near) => out.extend(self.misspelt_declaration(kind, near, name, &wanted)),
                None => out.extend(self.undeclared(kind, name, near, &wanted)),
            }
        }
        self.out.extend(out);
    }

    /// What the game's code looks up. It can start without a signal that it only reserves.
    pub(super) fn asked_for(&self) -> Vec<((Kind, &'a str), Severity)> {
        let Some(uses) = self.game.uses else { return Vec::new() };
        let reserved = uses.reserved.keys().map(|it| ((Kind::Signal, &**it), Severity::Warning));
        let signals =
            uses.signals.keys().chain(&uses.remembered).filter(|it| !uses.made_late.contains(*it));
        let needed = signals
            .map(|it| (Kind::Signal, &**it))
            .chain(uses.listeners.iter().map(|it| (Kind::Listener, &**it)))
            .chain(uses.emitters.iter().map(|it| (Kind::Emitter, &**it)));
        reserved.chain(needed.map(|it| (it, Severity::Error))).collect()
    }

    fn use_counts(&self) -> HashMap<(Kind, &'a str), usize> {
        let mut counts = HashMap::default();
        for reference in self.documents.files().flat_map(|file| file.references()) {
            *counts.entry(reference.to).or_default() += 1;
        }
        counts.extend(self.asked_for().into_iter().map(|(asset, _)| (asset, usize::MAX)));
        counts
    }

    fn misspelt_declaration(
        &self,
        kind: Kind,
        written: &str,
        meant: &str,
        wanted: &Wanted,
    ) -> Option<Diagnostic> {
        let declaration = self.declared(kind, written)?;
        let (users, code, severity) = match (wanted.by_game, wanted.places.len()) {
            (Some(severity), 0) => ("the game asks".into(), Code::Missing, severity),
            (Some(_), 1) => ("the game and 1 place ask".into(), Code::Dangling, Severity::Error),
            (Some(_), count) => {
                (format!("the game and {count} places ask"), Code::Dangling, Severity::Error)
            }
            (None, count) => (format!("{count} places ask"), Code::Dangling, Severity::Error),
        };
        let message =
            format!("this {kind} is named {}, but {users} for {}", shown(written), shown(meant));
        let site = Site::new(declaration.file, kind, written);
        let problem = site.error(declaration.name_at, code, message).severity(severity);
        let related = wanted
            .places
            .first()
            .map(|(site, span)| ("the first is here", site.file.locate(*span)));
        Some(Diagnostic { related, ..problem.suggest_for(written, Some(meant)) })
    }

    fn undeclared(
        &self,
        kind: Kind,
        name: &str,
        near: Option<&str>,
        wanted: &Wanted,
    ) -> Vec<Diagnostic> {
        let near =
            near.or_else(|| self.code_signals.closest(name).filter(|_| kind == Kind::Signal));
        let declare = format!("declare it under `{}`", kind.list());
        let is_late =
            kind == Kind::Signal && self.game.uses.is_some_and(|it| it.made_late.contains(name));
        let in_files = wanted.places.iter().map(|(site, span)| {
            let problem = site.error(
                *span,
                Code::Dangling,
                format!("there is no {kind} named {}", shown(name)),
            );
            match is_late {
                true => {
                    problem.help("the game makes it only after it loads, and must do so before")
                }
                false => problem.suggest_for(name, near).help(&declare),
            }
        });
        let in_game = wanted.by_game.map(|severity| {
            let message =
                format!("the game asks for the {kind} {}, which no file declares", shown(name));
            let problem = Diagnostic::error(Code::Missing, message).severity(severity);
            let help =
                format!("{declare}, or change the game's code and export its catalogue again");
            problem.help(help).about(Subject::new(kind, name))
        });
        in_files.chain(in_game).collect()
    }
}

/// What stands between two quotes and is not plainly a reference.
fn possible_names(text: &str) -> impl Iterator<Item = &str> {
    let is_reference =
        |before: &str| ["signal:", "with:"].iter().any(|it| before.trim_end().ends_with(it));
    let pieces = text.split('"');
    pieces
        .clone()
        .zip(pieces.skip(1))
        .filter(move |(before, _)| !is_reference(before))
        .map(|(_, it)| it)
}
