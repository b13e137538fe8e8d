//! A payload as it is being filled in: a form that follows its type's shape.

mod read;
mod ui;

use carrot_signals_assets::{
    Catalogue, Literal, NO_PAYLOAD, ShapeContents, ValueShape, identifier, quote,
};

/// Numbers stay text, so that a slip gets a message, and a 64-bit id is not rounded.
#[derive(Clone)]
pub(crate) enum Value {
    Nothing,
    Bool(bool),
    Number(String),
    Text(String),
    /// For what has no form: a map, a type of unknown shape, or text that does not fit its type.
    Ron(String),
    /// A struct or a tuple.
    Parts(Vec<Part>),
    Variant {
        all: Vec<(String, ShapeContents)>,
        chosen: usize,
        parts: Vec<Part>,
    },
    Optional {
        shape: ValueShape,
        value: Option<Box<Value>>,
        /// Whether it is left out when it is absent, rather than written as `None`.
        is_omitted: bool,
    },
    List(ValueShape, Vec<Value>),
}

#[derive(Clone)]
pub(crate) struct Part {
    field: Option<String>,
    value: Value,
}

impl Value {
    /// The form for a payload, filled in with `written`, or else with the plainest valid value.
    pub fn of(catalogue: &Catalogue, payload: &str, written: Option<&Literal>) -> Self {
        match (catalogue.shape(payload), written) {
            (_, None) if payload == NO_PAYLOAD => Self::Nothing,
            (Some(shape), Some(literal)) if payload != NO_PAYLOAD => Self::read(&shape, literal),
            (Some(shape), None) => Self::start(&shape),
            _ => Self::Ron(written.map_or("", Literal::text).into()),
        }
    }

    /// What to write for a new value, if the payload has one and a valid one is known.
    pub fn starting_ron(catalogue: &Catalogue, payload: &str) -> Option<String> {
        catalogue.shape(payload).filter(|_| payload != NO_PAYLOAD)?.starting_value()
    }

    /// `None` if there is nothing to write, as for a blank field.
    pub fn to_ron(&self) -> Option<String> {
        match self {
            Self::Nothing | Self::Optional { value: None, is_omitted: true, .. } => None,
            Self::Bool(value) => Some(value.to_string()),
            Self::Number(text) | Self::Ron(text) => {
                Some(text.trim().to_owned()).filter(|it| !it.is_empty())
            }
            Self::Text(text) => Some(quote(text)),
            Self::Parts(parts) => Some(format!("({})", written(parts))),
            Self::Variant { all, chosen, parts } => Some(match &all[*chosen] {
                (name, ShapeContents::Unit) => identifier(name),
                (name, _) => format!("{}({})", identifier(name), written(parts)),
            }),
            Self::Optional { value: None, .. } => Some("None".into()),
            Self::Optional { value: Some(value), is_omitted, .. } => {
                let ron = value.to_ron().unwrap_or_default();
                let is_ambiguous =
                    !is_omitted && (ron.starts_with("None") || ron.starts_with("Some"));
                Some(if is_ambiguous { format!("Some({ron})") } else { ron })
            }
            Self::List(_, items) => {
                let items: Vec<_> =
                    items.iter().map(|it| it.to_ron().unwrap_or_default()).collect();
                Some(format!("[{}]", items.join(", ")))
            }
        }
    }

    pub fn as_text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }
}

fn written(parts: &[Part]) -> String {
    let write = |Part { field, value }: &Part| match field {
        Some(field) => Some(format!("{}: {}", identifier(field), value.to_ron()?)),
        None => Some(value.to_ron().unwrap_or_default()),
    };
    Vec::from_iter(parts.iter().filter_map(write)).join(", ")
}
