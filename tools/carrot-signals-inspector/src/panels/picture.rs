//! The picture of one signal's wiring: emitters, the signal, listeners and actions, left to right.

use std::sync::Arc;

use carrot_signals_assets::Kind;
use egui::epaint::CubicBezierShape;
use egui::text::LayoutJob;
use egui::{
    Align2, Color32, FontId, Galley, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2,
    vec2,
};

use super::Panels;
use super::widgets::{HIGHLIGHT, shortened, small_size};
use crate::command::Command;
use crate::index::AssetId;
use crate::recorder::Fired;
use crate::wiring::{ActionLine, WiredListener, Wiring};

const COLUMNS: [(&str, Color32); 4] = [
    ("emitter", Color32::from_rgb(110, 185, 120)),
    ("signal", Color32::from_rgb(225, 150, 70)),
    ("listener", Color32::from_rgb(95, 160, 225)),
    ("action", Color32::from_rgb(170, 135, 220)),
];
/// Of the width. Actions have the longest text.
const SHARES: [f32; 4] = [3.5, 4.0, 5.0, 6.5];
const EMITTERS: usize = 0;
const SIGNAL: usize = 1;
const LISTENERS: usize = 2;
const ACTIONS: usize = 3;

/// Beyond this a fan is cut short, until the picture is expanded.
const WIDEST_FAN: usize = 6;
/// The same for one listener's actions and their captions.
const MOST_LINES: usize = 12;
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
    highlight: f32,
    is_dim: bool,
    /// Whether it is bare text, with no box or wire.
    is_caption: bool,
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
        for node in nodes.iter().filter(|it| !it.is_caption) {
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
            highlight: self.recording.highlight(&Fired::of(id)),
            ..node(column, id.name.to_string())
        };
        let is_expanded = self.state.expanded.as_ref() == Some(&wiring.signal);
        let [widest, most_lines] =
            if is_expanded { [usize::MAX; 2] } else { [WIDEST_FAN, MOST_LINES] };
        let toggle = |column, text| Node { is_toggle: true, ..node(column, text) };
        let rest = |column, count: usize, shown| {
            (count > shown).then(|| toggle(column, format!("show {} more", count - shown)))
        };

        let signal = asset(SIGNAL, &AssetId::new(Kind::Signal, wiring.signal.clone()));
        let signal_highlight = signal.highlight;
        let mut nodes = vec![Node { wired_to: None, ..signal }];
        let mut row = 0.0;
        for listener in self.shown_listeners(wiring, widest) {
            let is_dim = self.silence(&listener.id, &wiring.signal).is_some();
            let shown = listener.lines.iter().take(most_lines).map(|line| match line {
                ActionLine::Caption(text) => {
                    Node { is_caption: true, ..node(ACTIONS, text.clone()) }
                }
                ActionLine::Action { response, text, target } => {
                    let fired = Fired::Action {
                        listener: listener.id.name.clone(),
                        response: Some(*response),
                    };
                    let highlight = self.recording.highlight(&fired);
                    Node { asset: target.clone(), highlight, is_dim, ..node(ACTIONS, text.clone()) }
                }
            });
            let actions: Vec<_> =
                shown.chain(rest(ACTIONS, listener.lines.len(), most_lines)).collect();
            let (wired_to, height) = (Some(nodes.len()), actions.len().max(1) as f32);
            nodes.push(Node {
                row: row + (height - 1.0) / 2.0,
                is_dim,
                ..asset(LISTENERS, &listener.id)
            });
            nodes.extend(stack(actions, row).map(|action| Node { wired_to, ..action }));
            row += height;
        }
        let code = has_subscribers
            .then(|| Node { highlight: signal_highlight, ..node(LISTENERS, "code".into()) });
        let fewer = is_expanded.then(|| toggle(LISTENERS, "show fewer".into()));
        let others: Vec<_> = rest(LISTENERS, wiring.listeners.len(), widest)
            .into_iter()
            .chain(code)
            .chain(fewer)
            .collect();
        let right_rows = row + others.len() as f32;
        nodes.extend(stack(others, row));

        let emitters = wiring.emitters.iter().take(widest).map(|id| asset(EMITTERS, id));
        let highlight = self.recording.highlight(&Fired::Code(wiring.signal.clone()));
        let code = Node { highlight, is_dim: highlight == 0.0, ..node(EMITTERS, "code".into()) };
        let senders: Vec<_> =
            emitters.chain(rest(EMITTERS, wiring.emitters.len(), widest)).chain([code]).collect();

        let left_rows = senders.len() as f32;
        let rows = right_rows.max(left_rows);
        let top = |height: f32| (rows.min(CENTRED_ROWS) - height).max(0.0) / 2.0;
        nodes.iter_mut().for_each(|node| node.row += top(right_rows));
        nodes[0].row = top(1.0);
        nodes.extend(stack(senders, top(left_rows)));
        (nodes, rows)
    }

    /// The selected one is never among those cut off.
    fn shown_listeners<'w>(&self, wiring: &'w Wiring, most: usize) -> Vec<&'w WiredListener> {
        let mut rest = wiring.listeners.iter();
        let mut shown = Vec::from_iter(rest.by_ref().take(most));
        if let Some(selected) = rest.find(|it| Some(&it.id) == self.state.selection.as_ref()) {
            shown[most - 1] = selected;
        }
        shown
    }

    fn node(&mut self, ui: &Ui, rect: Rect, position: usize, node: &Node) {
        let (noun, color) = COLUMNS[node.column];
        let is_button = node.asset.is_some() || node.is_toggle;
        let sense = if is_button { Sense::click() } else { Sense::hover() };
        let response = ui.interact(rect, ui.scope_id().with(("node", position)), sense);
        response.widget_info(|| {
            let state = if node.highlight > 0.0 { "firing" } else { "idle" };
            let role = if node.is_caption { Role::Label } else { Role::Button };
            WidgetInfo::labeled(role, true, format!("{state} {noun} {}", node.text))
        });

        let visuals = ui.visuals();
        let is_selected = node.asset.is_some() && node.asset == self.state.selection;
        let is_hovered = is_button && response.hovered();
        let color = color.gamma_multiply(if node.is_dim { 0.4 } else { 1.0 });
        let fill =
            color.gamma_multiply(0.14).lerp_to_gamma(HIGHLIGHT.gamma_multiply(0.6), node.highlight);
        let thickness = if is_selected || is_hovered { 2.0 } else { 1.0 };
        let outline = Stroke::new(thickness, color.lerp_to_gamma(HIGHLIGHT, node.highlight));
        if !node.is_caption {
            ui.painter().rect(rect, 5.0, fill, outline, StrokeKind::Inside);
        }

        let ink = if node.is_toggle {
            visuals.hyperlink_color
        } else if node.is_dim || node.is_caption {
            visuals.weak_text_color()
        } else {
            visuals.strong_text_color()
        };
        let text = match node.is_caption {
            true => caption(ui, &node.text, rect.width()),
            false => shortened(ui, &node.text, rect.width() - 10.0),
        };
        let description =
            node.asset.as_ref().and_then(|id| self.index.get(id)?.description.as_deref());
        let response = match description.unwrap_or_default() {
            "" if text.text() == node.text && !text.elided => response,
            description => {
                response.on_hover_text(format!("{}\n{description}", node.text).trim_end())
            }
        };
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

/// On up to two lines, since leaving out its middle would hide the numbers that it compares.
fn caption(ui: &Ui, text: &str, width: f32) -> Arc<Galley> {
    let font = FontId::proportional(small_size(ui));
    let mut job = LayoutJob::simple(text.into(), font, Color32::PLACEHOLDER, width);
    job.wrap.max_rows = 2;
    ui.painter().layout_job(job)
}

fn stack(nodes: Vec<Node>, top: f32) -> impl Iterator<Item = Node> {
    nodes.into_iter().enumerate().map(move |(below, node)| Node { row: top + below as f32, ..node })
}

fn wire(ui: &Ui, left: Rect, right: Rect, node: &Node) {
    let (from, to) = (left.right_center(), right.left_center());
    let bend = vec2(WIRE_LENGTH * 0.6, 0.0);
    let idle = ui.visuals().weak_text_color().gamma_multiply(if node.is_dim { 0.4 } else { 1.0 });
    let stroke =
        Stroke::new(1.2 + 1.3 * node.highlight, idle.lerp_to_gamma(HIGHLIGHT, node.highlight));
    let points = [from, from + bend, to - bend, to];
    ui.painter().add(CubicBezierShape::from_points_stroke(
        points,
        false,
        Color32::TRANSPARENT,
        stroke,
    ));
}
