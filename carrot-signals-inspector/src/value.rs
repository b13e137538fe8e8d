//! A payload as it is being typed, and the widgets that fit its type.

use carrot_signals_assets::{Literal, NO_PAYLOAD, Vec2, Vec3, quote};
use egui::{Response, TextEdit, Ui};

/// Numbers stay text, so that a slip gets a message, and a 64-bit id is not rounded.
#[derive(Clone)]
pub(crate) enum Value {
    Nothing,
    Bool(bool),
    Number(String),
    Text(String),
    Vector(Vec<String>),
    Ron(String),
}

impl Value {
    pub fn initial(payload: &str) -> Self {
        match payload {
            NO_PAYLOAD => Self::Nothing,
            "bool" => Self::Bool(false),
            "int" | "entity" => Self::Number("0".into()),
            "float" => Self::Number("0.0".into()),
            "string" => Self::Text(String::new()),
            "vec2" => Self::vector(&[0.0; 2]),
            "vec3" => Self::vector(&[0.0; 3]),
            _ => Self::Ron("()".into()),
        }
    }

    /// What to write for a new `value:` or `with:`, if the payload needs one.
    pub fn initial_ron(payload: &str) -> Option<String> {
        Self::initial(payload).to_ron()
    }

    /// A value that is not of the payload's type is shown as it was written.
    pub fn authored(payload: &str, literal: &Literal) -> Self {
        let typed = match Self::initial(payload) {
            Self::Bool(_) => literal.parse().ok().map(Self::Bool),
            Self::Number(_) => Some(Self::Number(literal.text().into())),
            Self::Text(_) => literal.parse().ok().map(Self::Text),
            Self::Vector(axes) if axes.len() == 2 => {
                literal.parse().ok().map(|Vec2 { x, y }| Self::vector(&[x, y]))
            }
            Self::Vector(_) => {
                literal.parse().ok().map(|Vec3 { x, y, z }| Self::vector(&[x, y, z]))
            }
            Self::Nothing | Self::Ron(_) => None,
        };
        typed.unwrap_or_else(|| Self::Ron(literal.text().into()))
    }

    fn vector(axes: &[f32]) -> Self {
        Self::Vector(axes.iter().map(|axis| format!("{axis:?}")).collect())
    }

    pub fn to_ron(&self) -> Option<String> {
        match self {
            Self::Nothing => None,
            Self::Bool(value) => Some(value.to_string()),
            Self::Number(text) | Self::Ron(text) => Some(text.trim().to_owned()),
            Self::Text(text) => Some(quote(text)),
            Self::Vector(axes) => Some(format!("({})", axes.join(", "))),
        }
    }

    pub fn as_text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn ui(&mut self, ui: &mut Ui, name: &str) -> Interaction {
        let mut interaction = Interaction::default();
        let mut field = |ui: &mut Ui, field: TextEdit<'_>, name: &str| {
            interaction.note(&ui.add(field.id_salt(name)).accessible_name(name));
        };
        match self {
            Self::Nothing => {}
            Self::Bool(value) => {
                let label = value.to_string();
                interaction.changed = ui.checkbox(value, label).accessible_name(name).changed();
            }
            Self::Number(text) => field(ui, TextEdit::singleline(text).desired_width(110.0), name),
            // A single-line field would turn a text's line breaks into spaces.
            Self::Text(text) if text.contains('\n') => field(ui, TextEdit::multiline(text), name),
            Self::Text(text) => field(ui, TextEdit::singleline(text), name),
            Self::Ron(text) => {
                let editor = TextEdit::multiline(text).font(egui::TextStyle::Monospace);
                field(ui, editor.desired_rows(1), name);
            }
            Self::Vector(axes) => {
                for (text, axis) in axes.iter_mut().zip(["x", "y", "z"]) {
                    ui.weak(axis);
                    let editor = TextEdit::singleline(text).desired_width(56.0);
                    field(ui, editor, &format!("{name} {axis}"));
                }
            }
        }
        interaction
    }
}

#[derive(Default)]
pub(crate) struct Interaction {
    pub changed: bool,
    pub has_focus: bool,
    pub first_field: Option<egui::Id>,
}

impl Interaction {
    fn note(&mut self, response: &Response) {
        self.changed |= response.changed();
        self.has_focus |= response.has_focus();
        self.first_field.get_or_insert(response.id);
    }
}
