//! What a signal's page shows of the running game.

use carrot_signals_assets::Kind;
use carrot_signals_assets::probe::{ListenerStatus, Request, SignalStatus, Subscribers};
use egui::{Label, RichText, Ui};

use super::Panels;
use super::widgets::{
    counted, left_aligned, lines, order_buttons, right_aligned, row, section, short_area,
};
use crate::command::Command;
use crate::index::{Asset, AssetId};
use crate::wiring::Wiring;

impl Panels<'_> {
    pub(super) fn signal_status(&mut self, ui: &mut Ui, asset: &Asset) {
        let live = self.game.signal(&asset.id.name);
        let count = live.map_or(0, |live| live.listener_count);
        row(ui, "Live", |ui| ui.label(counted(count, "listener")));
        let value = self.game.value(&asset.id.name);
        if value.is_some() || asset.remembers() {
            let value = RichText::new(value.unwrap_or_default()).monospace();
            row(ui, "Now", |ui| ui.add(Label::new(value).truncate()));
        }
        self.test_dispatch(ui, asset, live.filter(|live| live.payload == asset.target));
    }

    fn test_dispatch(&mut self, ui: &mut Ui, asset: &Asset, live: Option<&SignalStatus>) {
        let value = self.test_value(ui, asset);
        let obstacle = live.map_or(Some(self.not_live()), |live| live.refusal.as_deref());
        if self.dispatch_button(ui, obstacle) {
            self.request(Request::Dispatch { signal: asset.id.name.clone(), value });
        }
    }

    /// Whether the game may be running other wiring than the files as edited describe.
    pub(super) fn is_game_behind(&self) -> bool {
        match self.game.is_attached() {
            true => self.draft.documents.is_modified() || self.game.status.has_refused_files,
            false => self.draft.differs_from_live,
        }
    }

    pub(super) fn not_live(&self) -> &'static str {
        match self.game.is_attached() {
            true if self.draft.documents.is_modified() => "The game gets this when you save.",
            true if !self.game.status.has_refused_files => "Waiting for the game.",
            _ => "This is not wired until the errors are mended.",
        }
    }

    pub(super) fn connections(
        &mut self,
        ui: &mut Ui,
        wiring: &Wiring,
        subscribers: &[Subscribers],
    ) {
        let width = ui.available_width() / 2.0;
        // Too narrow for a path and its line number.
        if width < 320.0 {
            self.who_listens(ui, wiring, subscribers);
            return self.who_emits(ui, wiring);
        }
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(width);
                self.who_emits(ui, wiring);
            });
            ui.vertical(|ui| self.who_listens(ui, wiring, subscribers));
        });
    }

    fn who_listens(&mut self, ui: &mut Ui, wiring: &Wiring, subscribers: &[Subscribers]) {
        let Wiring { signal, listeners, .. } = wiring;
        section(ui, "Who listens");
        let count = listeners.len() + subscribers.len();
        let add = Command::StartCreating(self.blank_form(Kind::Listener));
        self.button(ui, "Add listener", true, add);
        lines(ui, short_area("listeners"), count, |ui, position| match listeners.get(position) {
            Some(listener) => {
                right_aligned(ui, |ui| {
                    self.listener_order(ui, wiring, position);
                    left_aligned(ui, |ui| {
                        self.link(ui, &listener.id);
                        ui.weak(self.silence(&listener.id, signal).unwrap_or_default());
                        ui.weak(self.game.listener(&listener.id).map(timers).unwrap_or_default());
                    });
                });
            }
            None => {
                let Subscribers { place, count, blocked } =
                    &subscribers[position - listeners.len()];
                ui.monospace(place.to_string());
                ui.weak(match blocked {
                    0 => counted(*count, "handler"),
                    _ => format!("{}, {blocked} blocked", counted(*count, "handler")),
                });
            }
        });
    }

    /// Files respond in the order of their paths, and a table in that of its rows, so a listener
    /// moves only past another with an entry of its own in the same file.
    fn listener_order(&mut self, ui: &mut Ui, Wiring { listeners, .. }: &Wiring, at: usize) {
        let index = self.index;
        let file =
            |at: usize| index.get(&listeners.get(at)?.id).filter(|it| it.is_editable())?.file();
        let name = listeners[at].id.name.clone();
        if file(at).is_some()
            && let Some(other) = order_buttons(ui, &name, at, |other| file(other) == file(at))
        {
            let other = listeners[other].id.name.clone();
            self.edit(move |files, _| files.swap_listeners(&name, &other));
        }
    }

    fn who_emits(&mut self, ui: &mut Ui, Wiring { signal, emitters, .. }: &Wiring) {
        section(ui, "Who emits");
        let history = self.recording.histories.get(signal);
        let senders: Vec<_> = history.iter().flat_map(|history| &history.senders).collect();
        let count = senders.len() + emitters.len();
        if count == 0 {
            ui.weak("Code shows here once it has sent this.");
        }
        lines(ui, short_area("emitters"), count, |ui, position| match senders.get(position) {
            Some((place, count)) => {
                ui.monospace(place.to_string());
                ui.weak(counted(**count, "time"));
            }
            None => self.link(ui, &emitters[position - senders.len()]),
        });
    }

    /// Why a listener would not respond to `signal` now, if that is known.
    pub(super) fn silence(&self, listener: &AssetId, signal: &str) -> Option<String> {
        if listener.coded_on.is_some() {
            return None;
        }
        let Some(live) = self.game.listener(listener) else {
            return Some("not wired".into());
        };
        if *live.signal != *signal {
            Some(format!("now on {}", live.signal))
        } else if !live.is_enabled {
            Some("disabled".into())
        } else if let Some(group) = live.group.as_ref().filter(|it| !self.game.is_group_on(it)) {
            Some(format!("group {group} is off"))
        } else if live.is_spent {
            Some("has responded once already".into())
        } else {
            (live.is_blocked && self.game.is_playing()).then(|| "blocked".into())
        }
    }
}

/// What a listener is waiting for, if anything.
pub(super) fn timers(live: &ListenerStatus) -> String {
    let cooldown = format!("cooling down for {:.1} s", live.cooldown_left.as_secs_f32());
    let delays = format!("{} waiting", counted(live.pending_delays, "response"));
    let parts = [(!live.cooldown_left.is_zero(), cooldown), (live.pending_delays > 0, delays)];
    parts
        .into_iter()
        .filter_map(|(applies, text)| applies.then_some(text))
        .collect::<Vec<_>>()
        .join(", ")
}
