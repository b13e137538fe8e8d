//! A signal's page.

use std::collections::BTreeMap;
use std::panic::Location;

use carrot_signals_assets::{AnySignal, Field, NO_PAYLOAD, Severity};
use egui::Ui;

use super::Panels;
use super::asset::NOT_LIVE;
use super::widgets::{counted, lines, remark, row, section, short_area};
use crate::command::Command;
use crate::index::{Asset, AssetId};
use crate::value::Value;
use crate::wiring::{WiredListener, Wiring};

pub(super) struct Subscriber {
    place: String,
    detail: String,
}

impl<C: 'static> Panels<'_, C> {
    pub(super) fn signal_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        let description = asset.description.as_deref().unwrap_or_default();
        if asset.is_authored() {
            if let Some(payload) = row(ui, "Payload", |ui| self.pick_payload(ui, &asset.target)) {
                self.edit(move |files, id| files.set(id.kind, &id.name, Field::Payload(&payload)));
            }
            self.field(ui, "Description", Value::Text(description.into()), |files, id, text| {
                files.set(id.kind, &id.name, Field::Description(text.as_text()))
            });
        } else {
            row(ui, "Payload", |ui| ui.label(&*asset.target));
            row(ui, "Description", |ui| ui.label(description));
        }
        let live = self.library.any_signal(&asset.id.name);
        let count = live.as_ref().map_or(0, AnySignal::listener_count);
        row(ui, "Live", |ui| ui.label(counted(count, "listener")));
        self.test_dispatch(ui, asset, live.filter(|live| *live.payload() == *asset.target));
    }

    fn test_dispatch(&mut self, ui: &mut Ui, asset: &Asset, live: Option<AnySignal<C>>) {
        let key = (asset.id.name.clone(), asset.target.clone());
        let value = self.state.test_values.entry(key);
        let value = value.or_insert_with(|| Value::initial(&asset.target));
        if &*asset.target != NO_PAYLOAD {
            row(ui, "Test value", |ui| value.ui(ui, "Test value"));
        }
        let ron = value.to_ron().unwrap_or_default();
        let obstacle = match live.as_ref().map(|live| live.check_text(&ron)) {
            None => Some(NOT_LIVE),
            Some(Ok(())) => None,
            Some(Err(error)) => {
                remark(ui, Severity::Error, &error.to_string());
                Some("Mend the test value first.")
            }
        };
        if self.dispatch_button(ui, obstacle) {
            self.commands.extend(live.map(|live| Command::Dispatch(live, ron)));
        }
    }

    pub(super) fn connections(&mut self, ui: &mut Ui, wiring: &Wiring, subscribers: &[Subscriber]) {
        // Call sites need more room than names.
        let width = ui.available_width() / 3.0;
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(width);
                self.who_emits(ui, &wiring.emitters);
            });
            ui.vertical(|ui| self.who_listens(ui, wiring, subscribers));
        });
    }

    fn who_listens(&mut self, ui: &mut Ui, wiring: &Wiring, subscribers: &[Subscriber]) {
        let Wiring { signal, listeners, .. } = wiring;
        section(ui, "Who listens");
        let count = listeners.len() + subscribers.len();
        if count == 0 {
            ui.weak("Nobody.");
        }
        lines(ui, short_area("listeners"), count, |ui, position| match listeners.get(position) {
            Some(listener) => {
                self.link(ui, &listener.id);
                ui.weak(self.silence(listener, signal).unwrap_or_default());
            }
            None => {
                let Subscriber { place, detail } = &subscribers[position - listeners.len()];
                ui.monospace(place);
                ui.weak(detail);
            }
        });
    }

    fn who_emits(&mut self, ui: &mut Ui, emitters: &[AssetId]) {
        section(ui, "Who emits");
        if emitters.is_empty() {
            ui.weak("Only code, if anything.");
        }
        lines(ui, short_area("emitters"), emitters.len(), |ui, at| self.link(ui, &emitters[at]));
    }

    /// Why a listener would not respond to `signal` now, if that is known.
    pub(super) fn silence(&self, listener: &WiredListener, signal: &str) -> Option<String> {
        if listener.id.coded_on.is_some() {
            return None;
        }
        let Ok(live) = self.library.listener(&listener.id.name) else {
            return Some("not wired".into());
        };
        if live.signal().name() != signal {
            Some(format!("now on {}", live.signal().name()))
        } else if !live.is_enabled() {
            Some("disabled".into())
        } else {
            let is_off = self.library.is_playing() && !live.is_connected();
            live.group().filter(|_| is_off).map(|group| format!("group {group} is off"))
        }
    }

    /// One line for each place in the code that subscribed, however many objects it did so for.
    pub(super) fn subscribers(&self, signal: &str) -> Vec<Subscriber> {
        let sites = self.library.any_signal(signal).map(|it| it.call_sites()).unwrap_or_default();
        let mut places = BTreeMap::<_, (usize, usize)>::new();
        for site in sites {
            let (count, blocked) = places.entry(site.location).or_default();
            *count += 1;
            *blocked += usize::from(site.is_blocked);
        }
        let describe = |(count, blocked)| match blocked {
            0 => counted(count, "handler"),
            _ => format!("{}, {blocked} blocked", counted(count, "handler")),
        };
        let line = |(at, tally): (&Location<'_>, _)| Subscriber {
            place: format!("{}:{}", at.file(), at.line()),
            detail: describe(tally),
        };
        places.into_iter().map(line).collect()
    }
}
