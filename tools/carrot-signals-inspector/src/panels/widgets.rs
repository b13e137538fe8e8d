//! Small pieces that several panels share.

use std::path::PathBuf;
use std::sync::Arc;

use carrot_signals_assets::{Diagnostic, Severity};
use egui::text::{CCursor, CCursorRange};
use egui::{
    Align, Button, Color32, Context, Galley, Id, InnerResponse, Key, Label, Layout, Response,
    RichText, ScrollArea, TextEdit, TextStyle, TextWrapMode, Ui, Visuals, WidgetText, vec2,
};

/// The colour of whatever has just fired.
pub const HIGHLIGHT: Color32 = Color32::from_rgb(255, 150, 40);

const LABEL_WIDTH: f32 = 84.0;

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn list_paths(paths: &[PathBuf]) -> String {
    list_some(paths.iter().map(|it| it.display().to_string()))
}

/// The first few, and a count of the rest.
pub fn list_some(mut names: impl ExactSizeIterator<Item = String>) -> String {
    let mut shown: Vec<_> = names.by_ref().take(5).collect();
    shown.extend((names.len() > 0).then(|| format!("{} more", names.len())));
    shown.join(", ")
}

/// Weak text carries facts here, and errors are whole sentences, which are hard to read in pure red.
pub fn raise_contrast(visuals: &mut Visuals) {
    visuals.weak_text_alpha = 0.85;
    if visuals.dark_mode {
        visuals.error_fg_color = Color32::from_rgb(255, 135, 125);
    }
}

pub fn severity_color(ui: &Ui, severity: Severity) -> Color32 {
    match severity {
        Severity::Error => ui.visuals().error_fg_color,
        Severity::Warning => ui.visuals().warn_fg_color,
        Severity::Note => ui.visuals().text_color(),
    }
}

pub fn describe(problem: &Diagnostic) -> String {
    match &problem.help {
        Some(help) => format!("{} ({help})", problem.message),
        None => problem.message.clone(),
    }
}

pub fn place(problem: &Diagnostic) -> Option<String> {
    problem.location.as_ref().map(ToString::to_string)
}

/// Tightens what follows, for lines of plain text.
pub fn compact(ui: &mut Ui) {
    ui.spacing_mut().interact_size.y = ui.text_style_height(&TextStyle::Body).ceil() + 1.0;
    ui.spacing_mut().item_spacing.y = 2.0;
}

/// A line of a form.
pub fn row<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal(|ui| {
        cell(ui, LABEL_WIDTH, label);
        contents(ui)
    })
    .inner
}

/// Text in a column of fixed width.
pub fn cell(ui: &mut Ui, width: f32, text: impl Into<RichText>) {
    let size = vec2(width, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(text.into()).truncate());
    });
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(10.0);
    ui.strong(title);
}

pub fn right_aligned<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    ui.with_layout(Layout::right_to_left(Align::Center), contents)
}

pub fn left_aligned<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    ui.with_layout(Layout::left_to_right(Align::Center), contents)
}

/// Up and Down, for a right-aligned line. Returns the position that `at` is to swap with.
pub fn order_buttons(
    ui: &mut Ui,
    name: &str,
    at: usize,
    can_swap_with: impl Fn(usize) -> bool,
) -> Option<usize> {
    let [down, up] = [("Down", Some(at + 1)), ("Up", at.checked_sub(1))].map(|(label, other)| {
        let other = other.filter(|it| can_swap_with(*it));
        let button = ui.add_enabled(other.is_some(), Button::new(label).small());
        let is_clicked = button.accessible_name(format!("{label}: {name}")).clicked();
        other.filter(|_| is_clicked)
    });
    down.or(up)
}

/// Lines of one height, of which only those in view are laid out.
pub fn lines(ui: &mut Ui, area: ScrollArea, count: usize, mut line: impl FnMut(&mut Ui, usize)) {
    area.show_rows(ui, ui.spacing().interact_size.y, count, |ui, visible| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        for position in visible {
            ui.horizontal(|ui| line(ui, position));
        }
    });
}

/// From the top of one of the [`lines`] to the top of the next.
pub fn line_pitch(ui: &Ui) -> f32 {
    ui.spacing().interact_size.y + ui.spacing().item_spacing.y
}

/// A line of a list to choose from. The detail has only the room that the name leaves, and both show
/// whole under the pointer.
pub fn list_button(
    ui: &mut Ui,
    is_selected: bool,
    name: &str,
    detail: &str,
    style: impl FnOnce(RichText) -> RichText,
) -> Response {
    const GAP: f32 = 12.0;
    let (width, padding) = (ui.available_width(), ui.spacing().button_padding.x);
    let room = width - 2.0 * padding - GAP;
    let shown_name = shortened(ui, name, room);
    let room = room - shown_name.size().x;
    let shown_detail = (room > 3.0 * GAP).then(|| {
        let text = WidgetText::from(RichText::new(detail).size(small_size(ui)));
        text.into_galley(ui, Some(TextWrapMode::Truncate), room, TextStyle::Body)
    });
    let is_cut = shown_name.text() != name
        || shown_detail.as_ref().map_or(!detail.is_empty(), |it| it.elided);

    let whole = is_cut.then(|| format!("{name}\n{detail}"));
    let button = Button::selectable(is_selected, style(shown_name.text().into()));
    let response = ui.add(button.truncate().right_text("").min_size(vec2(width, 0.0)));
    if let Some(detail) = shown_detail {
        let visuals = ui.visuals();
        let ink =
            if is_selected { visuals.selection.stroke.color } else { visuals.weak_text_color() };
        let corner =
            response.rect.right_center() - vec2(padding + detail.size().x, detail.size().y / 2.0);
        ui.painter().galley(corner, detail, ink);
    }
    match whole {
        Some(whole) => response.on_hover_text(whole),
        None => response,
    }
}

/// Fits a name into `room` by leaving out its middle, since related names differ at their ends.
pub fn shortened(ui: &Ui, name: &str, room: f32) -> Arc<Galley> {
    let lay_out = |text: String| {
        WidgetText::from(text).into_galley(
            ui,
            Some(TextWrapMode::Truncate),
            f32::INFINITY,
            TextStyle::Body,
        )
    };
    let (mut shown, mut kept) = (lay_out(name.into()), name.len());
    while shown.size().x > room && kept > 0 {
        kept = ((kept as f32 * room / shown.size().x) as usize).min(kept - 1);
        let (head, tail) = (
            name.floor_char_boundary(kept / 2),
            name.ceil_char_boundary(name.len() - kept.div_ceil(2)),
        );
        shown = lay_out(format!("{}…{}", &name[..head], &name[tail..]));
    }
    shown
}

/// Gives a text field the focus, with all its text selected.
pub fn focus_text(egui: &Context, field: Id, text: &str) {
    egui.memory_mut(|memory| memory.request_focus(field));
    let mut state = TextEdit::load_state(egui, field).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(egui, field);
    egui.request_repaint();
}

/// For captions, where egui's own small text is hard to read.
pub fn small_size(ui: &Ui) -> f32 {
    0.85 * TextStyle::Body.resolve(ui.style()).size
}

/// Whether a text field was just left by Enter.
pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// For [`lines`] in the midst of other things.
pub fn short_area(name: &str) -> ScrollArea {
    ScrollArea::vertical().id_salt(name).max_height(126.0).auto_shrink([false, true])
}
