//! The picture of one signal's wiring: emitters, the signal, listeners and actions, left to right.

use carrot_signals_assets::Kind;
use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use super::Panels;
use super::widgets::{GLOW, shortened, small_size};
use crate::command::Command;
use crate::index::AssetId;
use crate::recorder::Lamp;
use crate::wiring::{WiredAction, WiredListener, Wiring};

const COLUMNS: [(&str, Color32); 4] = [
    ("emitter", Color32::from_rgb(110, 185, 120)),
    ("signal", Color32::from_rgb(225, 150, 70)),
    ("listener", Color32::from_rgb(95, 160, 225)),
    ("action", Color32::from_rgb(170, 135, 220)),
];
/// Of the width. Listeners are the most, and have the longest names.
const SHARES: [f32; 4] = [4.0, 4.0, 6.0, 5.0];
const EMITTERS: usize = 0;
const SIGNAL: usize = 1;
const LISTENERS: usize = 2;
const ACTIONS: usize = 3;

/// Beyond this a fan is cut short, until the picture is expanded.
const WIDEST_FAN: usize = 6;
/// In a tall picture the signal stays near the top, where it is seen.
const CENTRED_ROWS: f32 = 14.0;
const ROW_HEIGHT: f32 = 28.0;
const CAPTION_HEIGHT: f32 = 18.0;
const WIRE_LENGTH: f32 = 34.0;

#[derive(Default)]
struct Node {
    column: usize,
    row: f32,
    text: String,
    asset: Option<AssetId>,
    glow: f32,
    is_dim: bool,
    /// Whether a click expands the picture, or cuts it short again.
    is_toggle: bool,
    /// The node nearer the signal that it is wired to.
    wired_to: Option<usize>,
}

impl Panels<'_> {
    pub(super) fn picture(&mut self, ui: &mut Ui, wiring: &Wiring, has_subscribers: bool) {
        let (nodes, rows) = self.lay_out(wiring, has_subscribers);
        let size = vec2(ui.available_width(), CAPTION_HEIGHT + rows * ROW_HEIGHT);
        let (_, area) = ui.allocate_space(size);
        let unit = ((area.width() - 3.0 * WIRE_LENGTH) / SHARES.iter().sum::<f32>()).max(1.0);
        let left = |column: usize| {
            area.left() + SHARES[..column].iter().map(|it| it * unit + WIRE_LENGTH).sum::<f32>()
        };
        let place = |node: &Node| {
            let corner =
                pos2(left(node.column), area.top() + CAPTION_HEIGHT + node.row * ROW_HEIGHT);
            Rect::from_min_size(corner, vec2(SHARES[node.column] * unit, ROW_HEIGHT - 6.0))
        };

        for (column, (caption, color)) in COLUMNS.into_iter().enumerate() {
            let at = pos2(left(column) + SHARES[column] * unit / 2.0, area.top());
            let font = FontId::proportional(small_size(ui));
            ui.painter().text(at, Align2::CENTER_TOP, caption, font, color);
        }
        for node in &nodes {
            if let Some(other) = node.wired_to.map(|position| &nodes[position]) {
                let (left, right) =
                    if node.column < SIGNAL { (node, other) } else { (other, node) };
                wire(ui, place(left), place(right), node);
            }
        }
        // With a margin, so that a screen reader can scroll on to the next.
        for (position, node) in
            nodes.iter().enumerate().filter(|(_, it)| ui.is_rect_visible(place(it).expand(1000.0)))
        {
            self.node(ui, place(node), position, node);
        }
    }

    /// The nodes, of which the signal is the first, and the number of rows that they take.
    fn lay_out(&self, wiring: &Wiring, has_subscribers: bool) -> (Vec<Node>, f32) {
        let node =
            |column, text: String| Node { column, text, wired_to: Some(0), ..Node::default() };
        let asset = |column, id: &AssetId| Node {
            asset: Some(id.clone()),
            glow: self.recording.glow(&Lamp::of(id)),
            ..node(column, id.name.to_string())
        };
        let is_expanded = self.state.expanded.as_ref() == Some(&wiring.signal);
        let widest = if is_expanded { usize::MAX } else { WIDEST_FAN };
        let toggle = |column, text| Node { is_toggle: true, ..node(column, text) };
        let rest = |column, count: usize| {
            (count > widest).then(|| toggle(column, format!("show {} more", count - widest)))
        };

        let signal = asset(SIGNAL, &AssetId::new(Kind::Signal, wiring.signal.clone()));
        let signal_glow = signal.glow;
        let mut nodes = vec![Node { wired_to: None, ..signal }];
        let mut row = 0.0;
        for (listener, is_dim) in self.live_first(wiring).into_iter().take(widest) {
            let shown =
                listener.actions.iter().take(widest).map(|WiredAction { name, target, delay }| {
                    let lamp =
                        Lamp::Action { listener: listener.id.name.clone(), action: name.clone() };
                    let text = match target {
                        Some(target) => {
                            format!("{} {}", name.trim_start_matches("carrot."), target.name)
                        }
                        None => name.to_string(),
                    };
                    let wait =
                        delay.map(|it| format!("+{} s ", it.as_secs_f32())).unwrap_or_default();
                    let text = wait + &text;
                    Node {
                        asset: target.clone(),
                        glow: self.recording.glow(&lamp),
                        is_dim,
                        ..node(ACTIONS, text)
                    }
                });
            let actions: Vec<_> = shown.chain(rest(ACTIONS, listener.actions.len())).collect();
            let (wired_to, height) = (Some(nodes.len()), actions.len().max(1) as f32);
            nodes.push(Node {
                row: row + (height - 1.0) / 2.0,
                is_dim,
                ..asset(LISTENERS, &listener.id)
            });
            nodes.extend(stack(actions, row).map(|action| Node { wired_to, ..action }));
            row += height;
        }
        let code =
            has_subscribers.then(|| Node { glow: signal_glow, ..node(LISTENERS, "code".into()) });
        let fewer = is_expanded.then(|| toggle(LISTENERS, "show fewer".into()));
        let others: Vec<_> =
            rest(LISTENERS, wiring.listeners.len()).into_iter().chain(code).chain(fewer).collect();
        let right_rows = row + others.len() as f32;
        nodes.extend(stack(others, row));

        let emitters = wiring.emitters.iter().take(widest).map(|id| asset(EMITTERS, id));
        let glow = self.recording.glow(&Lamp::Code(wiring.signal.clone()));
        let code = Node { glow, is_dim: glow == 0.0, ..node(EMITTERS, "code".into()) };
        let senders: Vec<_> =
            emitters.chain(rest(EMITTERS, wiring.emitters.len())).chain([code]).collect();

        let left_rows = senders.len() as f32;
        let rows = right_rows.max(left_rows);
        let top = |height: f32| (rows.min(CENTRED_ROWS) - height).max(0.0) / 2.0;
        nodes.iter_mut().for_each(|node| node.row += top(right_rows));
        nodes[0].row = top(1.0);
        nodes.extend(stack(senders, top(left_rows)));
        (nodes, rows)
    }

    /// Each with whether it is switched off. The selected one is never among those cut off.
    fn live_first<'w>(&self, wiring: &'w Wiring) -> Vec<(&'w WiredListener, bool)> {
        let is_off = |it| self.silence(it, &wiring.signal).is_some();
        let mut listeners: Vec<_> = wiring.listeners.iter().map(|it| (it, is_off(it))).collect();
        listeners.sort_by_key(|(_, is_off)| *is_off);
        let selected =
            listeners.iter().position(|(it, _)| Some(&it.id) == self.state.selection.as_ref());
        if let Some(at) = selected
            .filter(|at| *at >= WIDEST_FAN && self.state.expanded.as_ref() != Some(&wiring.signal))
        {
            listeners[WIDEST_FAN - 1..=at].rotate_right(1);
        }
        listeners
    }

    fn node(&mut self, ui: &Ui, rect: Rect, position: usize, node: &Node) {
        let (noun, color) = COLUMNS[node.column];
        let is_button = node.asset.is_some() || node.is_toggle;
        let sense = if is_button { Sense::click() } else { Sense::hover() };
        let response = ui.interact(rect, ui.scope_id().with(("node", position)), sense);
        response.widget_info(|| {
            let state = if node.glow > 0.0 { "firing" } else { "idle" };
            WidgetInfo::labeled(Role::Button, true, format!("{state} {noun} {}", node.text))
        });

        let visuals = ui.visuals();
        let is_selected = node.asset.is_some() && node.asset == self.state.selection;
        let is_hovered = is_button && response.hovered();
        let color = color.gamma_multiply(if node.is_dim { 0.4 } else { 1.0 });
        let fill = color.gamma_multiply(0.14).lerp_to_gamma(GLOW.gamma_multiply(0.6), node.glow);
        let thickness = if is_selected || is_hovered { 2.0 } else { 1.0 };
        let outline = Stroke::new(thickness, color.lerp_to_gamma(GLOW, node.glow));
        ui.painter().rect(rect, 5.0, fill, outline, StrokeKind::Inside);

        let ink = if node.is_toggle {
            visuals.hyperlink_color
        } else if node.is_dim {
            visuals.weak_text_color()
        } else {
            visuals.strong_text_color()
        };
        let text = shortened(ui, &node.text, rect.width() - 10.0);
        let is_cut = text.text() != node.text;
        let response = if is_cut { response.on_hover_text(&node.text) } else { response };
        ui.painter().galley(rect.center() - text.size() / 2.0, text, ink);
        if response.clicked() && node.is_toggle {
            let signal = self.index.wiring.as_ref().map(|it| it.signal.clone());
            self.state.expanded = signal.filter(|it| self.state.expanded.as_ref() != Some(it));
            ui.ctx().request_repaint();
        } else if response.clicked() {
            self.commands.extend(node.asset.clone().map(Command::Select));
        }
    }
}

fn stack(nodes: Vec<Node>, top: f32) -> impl Iterator<Item = Node> {
    nodes.into_iter().enumerate().map(move |(below, node)| Node { row: top + below as f32, ..node })
}

fn wire(ui: &Ui, left: Rect, right: Rect, node: &Node) {
    let (from, to) = (left.right_center(), right.left_center());
    let bend = vec2(WIRE_LENGTH * 0.6, 0.0);
    let idle = ui.visuals().weak_text_color().gamma_multiply(if node.is_dim { 0.4 } else { 1.0 });
    let stroke = Stroke::new(1.2 + 1.3 * node.glow, idle.lerp_to_gamma(GLOW, node.glow));
    let points = [from, from + bend, to - bend, to];
    ui.painter().add(CubicBezierShape::from_points_stroke(
        points,
        false,
        Color32::TRANSPARENT,
        stroke,
    ));
}
