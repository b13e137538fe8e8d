//! What a signal's page shows of the running game.

use carrot_signals_assets::Severity;
use carrot_signals_assets::probe::{Request, SignalStatus, Subscribers};
use egui::Ui;

use super::Panels;
use super::asset::NOT_LIVE;
use super::widgets::{counted, lines, remark, row, section, short_area};
use crate::index::{Asset, AssetId};
use crate::wiring::{WiredListener, Wiring};

impl Panels<'_> {
    pub(super) fn signal_status(&mut self, ui: &mut Ui, asset: &Asset) {
        let live = self.game.signal(&asset.id.name);
        let count = live.map_or(0, |live| live.listener_count);
        row(ui, "Live", |ui| ui.label(counted(count, "listener")));
        self.test_dispatch(ui, asset, live.filter(|live| live.payload == asset.target));
    }

    fn test_dispatch(&mut self, ui: &mut Ui, asset: &Asset, live: Option<&SignalStatus>) {
        let value = self.test_value(ui, asset);
        let obstacle = match live.map(|live| &live.refusal) {
            None => Some(NOT_LIVE),
            Some(None) => None,
            Some(Some(refusal)) => {
                remark(ui, Severity::Error, refusal);
                Some("Mend the test value first.")
            }
        };
        if self.dispatch_button(ui, obstacle) {
            self.request(Request::Dispatch { signal: asset.id.name.clone(), value });
        }
    }

    pub(super) fn connections(
        &mut self,
        ui: &mut Ui,
        wiring: &Wiring,
        subscribers: &[Subscribers],
    ) {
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

    fn who_listens(&mut self, ui: &mut Ui, wiring: &Wiring, subscribers: &[Subscribers]) {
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
                let Subscribers { place, count, blocked } =
                    &subscribers[position - listeners.len()];
                ui.monospace(place);
                ui.weak(match blocked {
                    0 => counted(*count, "handler"),
                    _ => format!("{}, {blocked} blocked", counted(*count, "handler")),
                });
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
        let Some(live) = self.game.listener(&listener.id) else {
            return Some("not wired".into());
        };
        if *live.signal != *signal {
            Some(format!("now on {}", live.signal))
        } else if !live.is_enabled {
            Some("disabled".into())
        } else {
            let is_off = self.game.is_playing() && live.connected == 0;
            live.group.as_ref().filter(|_| is_off).map(|group| format!("group {group} is off"))
        }
    }
}
