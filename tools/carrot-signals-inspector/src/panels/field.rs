//! Form fields whose text goes into the files when they are left.

use std::rc::Rc;
use std::time::Duration;

use carrot_signals_assets::{Documents, Error, Literal};
use egui::{Id, Key, Stroke, StrokeKind, Ui};

use super::Panels;
use super::widgets::row;
use crate::index::AssetId;
use crate::state::Typing;
use crate::value::Value;

impl Panels<'_> {
    /// A whole line of a form. Returns its first text field.
    pub(super) fn field(
        &mut self,
        ui: &mut Ui,
        label: &str,
        saved: Value,
        commit: impl Fn(&mut Documents, &mut AssetId, &Value) -> Result<(), Error> + 'static,
    ) -> Option<Id> {
        self.line(ui, label, |this, ui| this.input(ui, label, saved, commit))
    }

    /// A line for a value of the type `payload`. A blank one is committed as `None`.
    pub(super) fn value_field(
        &mut self,
        ui: &mut Ui,
        label: &str,
        payload: &str,
        written: Option<&Literal>,
        commit: impl Fn(&mut Documents, &AssetId, Option<&str>) -> Result<(), Error> + 'static,
    ) {
        self.field(ui, label, self.written(payload, written), move |files, id, it| {
            commit(files, id, it.to_ron().as_deref())
        });
    }

    /// The form for a value of the type `payload`, or a blank one.
    pub(super) fn written(&self, payload: &str, written: Option<&Literal>) -> Value {
        let blank = Value::Ron(String::new());
        written.map_or(blank, |it| Value::of(&self.draft.catalogue, payload, Some(it)))
    }

    /// A line for a time, which is blank for none.
    pub(super) fn seconds_field(
        &mut self,
        ui: &mut Ui,
        [label, meaning]: [&str; 2],
        saved: Option<Duration>,
        commit: impl Fn(&mut Documents, &AssetId, Option<Duration>) -> Result<(), Error> + 'static,
    ) {
        let saved = saved.map(|it| (it.as_nanos() as f64 / 1e9).to_string()).unwrap_or_default();
        self.line(ui, label, |this, ui| {
            this.input(ui, label, Value::Number(saved), move |files, id, value| {
                commit(files, id, value.to_ron().as_deref().map(seconds).transpose()?)
            });
            ui.weak(meaning);
        });
    }

    /// A line with an [`input`](Self::input) in it, outlined if that was refused.
    pub(super) fn line<R>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        contents: impl FnOnce(&mut Self, &mut Ui) -> R,
    ) -> R {
        row(ui, label, |ui| {
            let (field, result) = (field_id(ui, label), contents(self, ui));
            if self
                .state
                .typing
                .as_ref()
                .is_some_and(|it| it.field == field && it.refusal.is_some())
            {
                let stroke = Stroke::new(1.0, ui.visuals().error_fg_color);
                ui.painter().rect_stroke(
                    ui.min_rect().expand(1.0),
                    2.0,
                    stroke,
                    StrokeKind::Outside,
                );
            }
            result
        })
    }

    /// `label` is that of its [`line`](Self::line).
    pub(super) fn input(
        &mut self,
        ui: &mut Ui,
        label: &str,
        saved: Value,
        commit: impl Fn(&mut Documents, &mut AssetId, &Value) -> Result<(), Error> + 'static,
    ) -> Option<Id> {
        let field = field_id(ui, label);
        let ours = self.state.typing.as_ref().filter(|typing| typing.field == field);
        let mut value = ours.map_or(saved, |typing| typing.value.clone());
        let interaction = value.ui(ui, label);

        match &mut self.state.typing {
            Some(typing) if typing.field == field => {
                typing.has_focus = interaction.has_focus;
                if self.state.question.is_none() && ui.input(|input| input.key_pressed(Key::Escape))
                {
                    self.state.typing = None;
                } else if interaction.changed {
                    (typing.value, typing.refusal) = (value, None);
                }
            }
            // Another field was left in this very frame, and its text has yet to go in.
            Some(Typing { refusal: None, .. }) if interaction.changed => {
                self.edit(move |files, id| commit(files, id, &value));
            }
            _ if interaction.changed => {
                self.state.abandon_typing();
                self.state.has_keyboard = true;
                let (commit, has_focus) = (Rc::new(commit), interaction.has_focus);
                self.state.typing = Some(Typing { field, value, commit, has_focus, refusal: None });
            }
            _ => {}
        }
        interaction.first_field
    }
}

fn field_id(ui: &Ui, label: &str) -> Id {
    ui.scope_id().with(label)
}

fn seconds(text: &str) -> Result<Duration, Error> {
    let time = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    time.ok_or_else(|| Error::BadValue("expected seconds, such as 2 or 0.25, or nothing".into()))
}
