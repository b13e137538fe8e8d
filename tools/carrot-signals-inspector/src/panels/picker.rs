//! Drop-down lists with a search field, which offer what fits by type.

use std::borrow::Cow;
use std::rc::Rc;

use carrot_signals_assets::{BUILT_IN_ACTIONS, BUILT_IN_PAYLOADS, Documents, Kind, NO_PAYLOAD};
use egui::{ComboBox, PopupCloseBehavior, ScrollArea, TextEdit, Ui};

use super::Panels;
use super::responses::describe_action;
use super::widgets::{entered, line_pitch, lines, list_button};
use crate::index::Asset;

const LINES_IN_VIEW: usize = 11;

// The choices that are not the name of anything.
pub(super) const PAYLOAD: &str = "(the payload)";
pub(super) const CHANCE: &str = "(a chance)";
pub(super) const FIXED: &str = "(a fixed value)";
pub(super) const NO_GROUP: &str = "(none)";

struct Choice<'a> {
    name: &'a str,
    detail: Cow<'a, str>,
    fits: bool,
}

impl<'a> Choice<'a> {
    fn plain(name: &'a str) -> Self {
        Self { name, detail: "".into(), fits: true }
    }
}

/// Whether a name that is not listed may be typed in.
#[derive(PartialEq)]
enum Names {
    Listed,
    Any,
    /// Any, and it is given the suffix.
    Files,
}

impl<'a> Panels<'a> {
    pub(super) fn pick_payload(&mut self, ui: &mut Ui, current: &str) -> Option<Rc<str>> {
        let own = self.draft.catalogue.payloads.iter().map(String::as_str);
        let choices = BUILT_IN_PAYLOADS.into_iter().chain(own).map(Choice::plain);
        self.pick(ui, "Payload", current, Names::Any, choices)
    }

    pub(super) fn pick_signal(
        &mut self,
        ui: &mut Ui,
        name: &str,
        current: &str,
        fits: impl Fn(&Asset) -> bool,
    ) -> Option<Rc<str>> {
        let choices = self.index.all(Kind::Signal).map(|signal| Choice {
            name: &signal.id.name,
            detail: (*signal.target).into(),
            fits: fits(signal),
        });
        self.pick(ui, name, current, Names::Listed, choices)
    }

    /// Those that can take the signal's value come first, and the rest get a fixed one.
    pub(super) fn pick_action(
        &mut self,
        ui: &mut Ui,
        name: &str,
        current: &str,
        fits: impl Fn(&str) -> bool,
    ) -> Option<Rc<str>> {
        let (draft, fits) = (self.draft, &fits);
        let own = [true, false].into_iter().flat_map(|is_fit| {
            let actions =
                draft.catalogue.actions.iter().filter(move |it| fits(&it.payload) == is_fit);
            actions.map(move |it| {
                (&*it.name, format!("{}{}", if is_fit { "" } else { "fixed " }, it.payload))
            })
        });
        let built_in = BUILT_IN_ACTIONS.into_iter().map(|(name, kind)| (name, kind.to_string()));
        let choices = own.chain(built_in).map(|(name, takes)| {
            let described =
                describe_action(&draft.catalogue, name).map(|it| format!("{takes}: {it}"));
            Choice { name, detail: described.unwrap_or(takes).into(), fits: true }
        });
        self.pick(ui, name, current, Names::Any, choices)
    }

    pub(super) fn pick_tested(
        &mut self,
        ui: &mut Ui,
        name: &str,
        listener: &Asset,
        current: &str,
    ) -> Option<Rc<str>> {
        let payload = self.payload_tested(listener, PAYLOAD);
        let own = self.is_storable(payload).then_some((PAYLOAD, payload));
        let choices = own.into_iter().chain(self.remembering()).chain([(CHANCE, "")]);
        let choices =
            choices.map(|(name, payload)| Choice { name, detail: payload.into(), fits: true });
        self.pick(ui, name, current, Names::Listed, choices)
    }

    /// What a response passes to an action that takes `taken`, which is empty if it is not known.
    pub(super) fn pick_passed(
        &mut self,
        ui: &mut Ui,
        listener: &Asset,
        current: &str,
        taken: &str,
        can_be_fixed: bool,
    ) -> Option<Rc<str>> {
        let own = [(PAYLOAD, self.payload_tested(listener, PAYLOAD))].into_iter();
        let choices = own.chain(can_be_fixed.then_some((FIXED, taken))).chain(self.remembering());
        let choices = choices.map(|(name, payload)| Choice {
            name,
            detail: payload.into(),
            fits: [payload, ""].contains(&taken) || (name, taken) == (PAYLOAD, NO_PAYLOAD),
        });
        self.pick(ui, "Passed", current, Names::Listed, choices)
    }

    /// Each signal that remembers, with its payload.
    fn remembering(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let signals = self.index.all(Kind::Signal).filter(|it| it.remembers());
        signals.map(|it| (&*it.id.name, &*it.target))
    }

    pub(super) fn pick_group(&mut self, ui: &mut Ui, current: &str) -> Option<Rc<str>> {
        let in_files = &self.index.groups;
        let in_game = self.draft.catalogue.uses.iter().flat_map(|it| &it.groups).map(|it| &**it);
        let unused = in_game.filter(|it| !in_files.contains(*it));
        let choices = [NO_GROUP].into_iter().chain(in_files.iter().map(|it| &**it)).chain(unused);
        self.pick(ui, "Group", current, Names::Any, choices.map(Choice::plain))
    }

    pub(super) fn pick_target(
        &mut self,
        ui: &mut Ui,
        kind: Kind,
        current: &str,
    ) -> Option<Rc<str>> {
        let assets = self.index.all(kind).filter(|asset| asset.is_authored());
        let choices =
            assets.map(|it| Choice { name: &it.id.name, detail: (*it.target).into(), fits: true });
        self.pick(ui, "Target", current, Names::Listed, choices)
    }

    pub(super) fn pick_file(&mut self, ui: &mut Ui, current: &str) -> Option<Rc<str>> {
        let paths = self.draft.documents.files().filter_map(|file| file.path().to_str());
        self.pick(ui, "File", current, Names::Files, paths.map(Choice::plain))
    }

    /// `choices` is walked only while the list is open.
    fn pick<'c>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        current: &str,
        names: Names,
        choices: impl Iterator<Item = Choice<'c>>,
    ) -> Option<Rc<str>> {
        let list = ComboBox::from_id_salt(name)
            .selected_text(current)
            .width(ui.available_width().min(180.0))
            .truncate()
            .height(f32::INFINITY)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show_ui(ui, |ui| self.choices(ui, current, names, choices));
        if list.response.accessible_name(name).clicked() {
            self.state.picker_search.clear();
            self.state.picker_shows_all = false;
        }
        list.inner.flatten()
    }

    fn choices<'c>(
        &mut self,
        ui: &mut Ui,
        current: &str,
        names: Names,
        choices: impl Iterator<Item = Choice<'c>>,
    ) -> Option<Rc<str>> {
        let mut found: Vec<_> = choices.collect();
        let longest = found.iter().map(|it| it.name.len() + it.detail.len()).max().unwrap_or(0);
        ui.set_width((6.5 * longest as f32).clamp(240.0, 480.0));
        let hint = if names != Names::Listed { "Find, or type a new name" } else { "Find" };
        let search = TextEdit::singleline(&mut self.state.picker_search).hint_text(hint);
        let search = ui.add(search.desired_width(f32::INFINITY)).accessible_name("Find");
        let was_entered = entered(&search);
        if ui.memory(|memory| memory.focused().is_none()) {
            search.request_focus();
        }
        if found.iter().any(|choice| !choice.fits) {
            ui.checkbox(&mut self.state.picker_shows_all, "Show other types");
        }
        // egui sizes a popup when it opens, so leave room for all that it may come to list.
        let most = found.len() + usize::from(names != Names::Listed);
        let height = most.clamp(1, LINES_IN_VIEW) as f32 * line_pitch(ui);

        let typed = self.state.picker_search.trim();
        let wanted = typed.to_lowercase();
        found.retain(|choice| wanted.is_empty() || choice.name.to_lowercase().contains(&wanted));
        let typed = &*if names == Names::Files { with_suffix(typed) } else { typed.into() };
        let is_new = !typed.is_empty() && found.iter().all(|choice| choice.name != typed);
        // Whoever types a whole name means it, whatever its type.
        found.retain(|choice| choice.fits || self.state.picker_shows_all || choice.name == typed);
        if names != Names::Listed && is_new {
            found.push(Choice { name: typed, detail: "new".into(), fits: true });
        }

        if found.is_empty() {
            ui.weak("Nothing to choose from.");
        }
        let best = found.iter().find(|choice| choice.name == typed && !is_new).or(found.first());
        let mut chosen = best.filter(|_| was_entered && !typed.is_empty()).map(|it| it.name);
        let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        lines(ui, area.auto_shrink(false), found.len(), |ui, position| {
            let Choice { name, ref detail, .. } = found[position];
            let button = list_button(ui, name == current, name, detail, |it| it);
            if button.accessible_name(format!("choose {name}")).clicked() {
                chosen = Some(name);
            }
        });
        if chosen.is_some() {
            ui.close();
        }
        chosen.map(Rc::from)
    }
}

/// Completes the suffix, however much of it was typed.
fn with_suffix(typed: &str) -> String {
    let stem = [".ron", ".signals", ".signal", "."]
        .iter()
        .fold(typed, |it, end| it.strip_suffix(end).unwrap_or(it));
    if stem.is_empty() { String::new() } else { format!("{stem}{}", Documents::SUFFIX) }
}
