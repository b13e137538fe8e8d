//! Working out a type's shape from its `Deserialize`.
//!
//! The type is asked what it wants at each place, and then tried with values: that is the only way to
//! learn which fields are optional or aliases, and whether it takes all that it asks for.

use std::{any::TypeId, cell::RefCell, marker::PhantomData, panic};

use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::{
    FieldShape, ShapeContents, ValueShape, field, identifier,
    probe::{Answer, Probe, Request, Step},
};
use crate::literal::Names;

/// What lies deeper, or after this many parts, is left to the game.
const MOST_STEPS: usize = 20;
const MOST_PARTS: usize = 20_000;

/// Tried in turn on a type that gives no better hint.
const GUESSES: [&str; 10] = ["0", "1", "0.5", "\"\"", "\"a\"", "false", "()", "[]", "{}", "None"];

impl ValueShape {
    /// The shape of `T`. This runs its `Deserialize` on made-up values, once for each thread.
    ///
    /// ```
    /// # use carrot_signals_format::ValueShape;
    /// #[derive(Debug, serde::Deserialize)]
    /// struct Hit { amount: i32, element: Option<String> }
    /// assert_eq!(ValueShape::of::<Hit>().starting_value().unwrap(), "(amount: 0)");
    /// ```
    pub fn of<T: DeserializeOwned + 'static>() -> Self {
        trace(TypeId::of::<T>(), |probe| {
            probe.enter(PhantomData::<T>).err().unwrap_or(Answer::Lost)
        })
    }
}

fn trace(id: TypeId, root: fn(Probe) -> Answer) -> ValueShape {
    thread_local!(static KNOWN: RefCell<HashMap<TypeId, ValueShape>> = RefCell::default());
    KNOWN.with_borrow(|known| known.get(&id).cloned()).unwrap_or_else(|| {
        let mut tracer = Tracer {
            root,
            path: vec![],
            outer: vec![],
            parts: 0,
            examples: vec![],
            is_recursive: false,
        };
        let mut shape = tracer.shape();
        // Getting past a recursive part takes an example of the whole, which there now is.
        if tracer.is_recursive {
            tracer.parts = 0;
            shape = tracer.shape();
        }
        KNOWN.with_borrow_mut(|known| known.insert(id, shape.clone()));
        shape
    })
}

struct Tracer {
    root: fn(Probe) -> Answer,
    path: Vec<Step>,
    /// The structs and enums along the path: each one's name in RON, and in Rust.
    outer: Vec<(&'static str, &'static str)>,
    parts: usize,
    /// A value of each struct and enum that was finished after recursion was first met.
    examples: Vec<String>,
    is_recursive: bool,
}

impl Tracer {
    fn ask(&self, attempt: Option<&str>) -> Answer {
        ask(self.root, &self.path, attempt)
    }

    fn accepts(&self, value: &str) -> bool {
        matches!(self.ask(Some(value)), Answer::Tried(Ok(())))
    }

    fn at<R>(&mut self, step: Step, then: impl FnOnce(&mut Self) -> R) -> R {
        self.path.push(step);
        let result = then(self);
        self.path.pop();
        result
    }

    /// The shape one step further on, and a value that is accepted there.
    fn part(&mut self, step: Step) -> (ValueShape, Option<String>) {
        self.at(step, |tracer| {
            let shape = tracer.shape();
            let example = shape.starting_value().or_else(|| tracer.guess());
            (shape, example)
        })
    }

    fn first_part(&mut self) -> Box<ValueShape> {
        self.at(Step::Past(vec![]), Self::shape).into()
    }

    fn guess(&self) -> Option<String> {
        let mut guesses = GUESSES.into_iter().chain(self.examples.iter().map(String::as_str));
        guesses.find(|it| self.accepts(it)).map(Into::into)
    }

    fn shape(&mut self) -> ValueShape {
        self.parts += 1;
        let is_within_limits = self.path.len() <= MOST_STEPS && self.parts <= MOST_PARTS;
        let Some(Answer::Asks { request, rust_name, read_as }) =
            is_within_limits.then(|| self.ask(None))
        else {
            return self.custom(None);
        };
        // No few values would find a rule that ties one field to another.
        let may_have_rules = matches!(request, Request::Struct(..) | Request::Enum(..))
            && rust_name != read_as
            && !rust_name.contains(&format!("<{read_as}>"));
        match self.form(request, read_as) {
            Some(form) if !may_have_rules && extremes(&form).iter().all(|it| self.accepts(it)) => {
                form
            }
            form => self.custom(form),
        }
    }

    fn custom(&self, form: Option<ValueShape>) -> ValueShape {
        let plain = form.iter().flat_map(extremes).find(|it| self.accepts(it));
        ValueShape::Custom { example: plain.or_else(|| self.guess()), form: form.map(Box::new) }
    }

    fn form(&mut self, request: Request, read_as: &'static str) -> Option<ValueShape> {
        let name = match request {
            Request::Plain(shape) => return Some(shape),
            Request::Option => return Some(ValueShape::Option(self.first_part())),
            Request::List => return Some(ValueShape::List(self.first_part())),
            Request::Tuple(len) => return self.tuple(len).map(ValueShape::Tuple),
            Request::Map => return self.map(),
            // ron's own raw values.
            Request::Newtype(name) if name.starts_with('$') => return None,
            Request::UnitStruct(name)
            | Request::Newtype(name)
            | Request::TupleStruct(name, _)
            | Request::Struct(name, _)
            | Request::Enum(name, _) => name,
        };
        if self.outer.iter().rfind(|it| it.0 == name).is_some_and(|it| it.1 == read_as) {
            self.is_recursive = true;
            return Some(ValueShape::Outer(name.into()));
        }
        self.outer.push((name, read_as));
        let form = match request {
            Request::Enum(_, variants) => {
                self.variants(variants).map(|it| ValueShape::Enum(name.into(), it))
            }
            _ => self.contents(request, None).map(|it| ValueShape::Struct(name.into(), it)),
        };
        self.outer.pop();
        self.remember(form.as_ref().and_then(ValueShape::starting_value));
        form
    }

    fn remember(&mut self, example: Option<String>) {
        self.examples.extend(example.filter(|it| self.is_recursive && !self.examples.contains(it)));
    }

    fn map(&mut self) -> Option<ValueShape> {
        let (key, example) = self.part(Step::Past(vec![]));
        // Such as the names of a struct with flattened fields.
        if matches!(key, ValueShape::Custom { form: None, .. }) {
            return None;
        }
        let value = self.at(Step::Past(vec![example?]), Self::shape);
        Some(ValueShape::Map(key.into(), value.into()))
    }

    fn tuple(&mut self, len: usize) -> Option<Vec<ValueShape>> {
        let (mut parts, mut examples) = (Vec::new(), Vec::new());
        for _ in 0..len {
            let (shape, example) =
                self.part(Step::Past(examples.iter().cloned().collect::<Option<_>>()?));
            parts.push(shape);
            examples.push(example);
        }
        Some(parts)
    }

    fn variants(&mut self, names: Names) -> Option<Vec<(String, ShapeContents)>> {
        // With `#[serde(other)]`, any name will do.
        if self.accepts("__NoSuchVariant") {
            return None;
        }
        let variant = |name: &&'static str| {
            self.at(Step::Named(name), |tracer| match tracer.ask(None) {
                Answer::Asks { request, .. } => {
                    Some((name.to_string(), tracer.contents(request, Some(name))?))
                }
                _ => None,
            })
        };
        let variants: Vec<_> = names.iter().map(variant).collect();
        self.remember(variants.iter().flatten().find_map(|(name, it)| it.starting_value(name)));
        variants.into_iter().collect()
    }

    fn contents(&mut self, request: Request, variant: Option<&str>) -> Option<ShapeContents> {
        match request {
            Request::Newtype(_) => Some(ShapeContents::Newtype(self.first_part())),
            Request::TupleStruct(_, len) => self.tuple(len).map(ShapeContents::Tuple),
            Request::Struct(_, names) => self.fields(names, variant).map(ShapeContents::Fields),
            _ => Some(ShapeContents::Unit),
        }
    }

    /// `names` has the aliases too. An error about a field always gives its own name.
    fn fields(&mut self, names: Names, variant: Option<&str>) -> Option<Vec<FieldShape>> {
        let parts: Vec<_> = names.iter().map(|name| self.part(Step::Named(name))).collect();
        // A variant's contents can only be tried as a value of its enum.
        let whole = &self.path[..self.path.len() - usize::from(variant.is_some())];
        let refusal = |given: &[String]| {
            let value = format!("{}({})", identifier(variant.unwrap_or("")), given.join(", "));
            match ask(self.root, whole, Some(&value)) {
                Answer::Tried(outcome) => outcome.err(),
                _ => None,
            }
        };
        let (mut fields, mut written, mut aliases) = (Vec::new(), Vec::new(), Vec::new());
        for (name, (shape, example)) in names.iter().zip(parts) {
            let text = example.map(|example| field(name, &example));
            match text.as_ref().and_then(|text| refusal(&[text.clone(), text.clone()])) {
                Some(ron::Error::DuplicateStructField { field, .. }) if field != *name => {
                    aliases.push((field, name))
                }
                _ => {
                    fields.push(FieldShape {
                        name: name.to_string(),
                        shape,
                        is_optional: true,
                        aliases: vec![],
                    });
                    written.push(text);
                }
            }
        }
        for (own_name, alias) in aliases {
            fields.iter_mut().find(|it| it.name == own_name)?.aliases.push(alias.to_string());
        }
        let mut given = Vec::new();
        while let Some(ron::Error::MissingStructField { field, .. }) = refusal(&given) {
            let at = fields.iter().position(|it| it.name == field)?;
            fields[at].is_optional = false;
            match written[at].take() {
                Some(text) => given.push(text),
                // The rest stay unknown, which only a shape that is incomplete anyway can leave unsaid.
                None => return (!fields[at].shape.is_complete()).then_some(fields),
            }
        }
        Some(fields)
    }
}

/// A conversion in the game may unwrap what it is given.
fn ask(root: fn(Probe) -> Answer, path: &[Step], attempt: Option<&str>) -> Answer {
    panic::catch_unwind(|| root(Probe::new(path, attempt))).unwrap_or(Answer::Lost)
}

/// Values of this shape that a type with rules of its own is likely to refuse one of.
fn extremes(shape: &ValueShape) -> Vec<String> {
    let others = match shape {
        ValueShape::Bool => vec!["true".into()],
        ValueShape::Int(integer) => {
            [1, *integer.range().start(), *integer.range().end()].map(|it| it.to_string()).into()
        }
        ValueShape::F32 | ValueShape::F64 => {
            ["1.0", "-3e38", "3e38", "inf", "NaN"].map(Into::into).into()
        }
        ValueShape::Char => vec!["'é'".into()],
        ValueShape::String => vec![format!("\"{}\"", "é? ".repeat(100))],
        ValueShape::List(element) => Vec::from_iter(
            element
                .starting_value()
                .into_iter()
                .flat_map(|it| [1, 300].map(|len| format!("[{}]", vec![&*it; len].join(",")))),
        ),
        _ => vec![],
    };
    shape.starting_value().into_iter().chain(others).collect()
}
