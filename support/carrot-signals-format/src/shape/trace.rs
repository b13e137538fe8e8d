//! Working out a type's shape from its `Deserialize`.
//!
//! The type is asked what it wants at each place, and then given the plainest of values: that is the
//! only way to learn which fields are optional.

use std::{
    any::TypeId, cell::RefCell, collections::BTreeMap, fmt::Debug, marker::PhantomData, panic,
};

use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::{
    FieldShape, ShapeContents, ValueShape, aliases, field, identifier,
    probe::{Answer, Probe, Request, Step},
};
use crate::{Literal, literal::Names};

/// What lies deeper, or after this many parts, is left to the game.
const MOST_STEPS: usize = 20;
const MOST_PARTS: usize = 20_000;

/// Tried in turn on a type that gives no better hint.
const GUESSES: [&str; 10] = ["0", "1", "0.5", "\"\"", "\"a\"", "false", "()", "[]", "{}", "None"];

/// These hold what is read as it is.
const WRAPPERS: [&str; 4] =
    ["core::option::Option", "alloc::boxed::Box", "alloc::rc::Rc", "alloc::sync::Arc"];

impl ValueShape {
    /// The shape of `T`. This runs its `Deserialize` on plain values such as `0` and `""`, once for each thread.
    ///
    /// ```
    /// # use carrot_signals_format::ValueShape;
    /// #[derive(Debug, serde::Deserialize)]
    /// struct Hit { amount: i32, element: Option<String> }
    /// assert_eq!(ValueShape::of::<Hit>().starting_value().unwrap(), "(amount: 0)");
    /// ```
    pub fn of<T: Debug + DeserializeOwned + 'static>() -> Self {
        let root = |probe: Probe| probe.enter(PhantomData::<T>).err().unwrap_or(Answer::Lost);
        let debug = |ron: &str| Some(format!("{:?}", Literal::new(ron).ok()?.parse::<T>().ok()?));
        trace(TypeId::of::<T>(), root, debug)
    }
}

fn trace(id: TypeId, root: fn(Probe) -> Answer, debug: fn(&str) -> Option<String>) -> ValueShape {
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
        aliases::choose_own_names(&mut shape, &|ron| panic::catch_unwind(|| debug(&ron)).ok()?);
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
        let is_sure = has_no_rules(&request, rust_name, read_as);
        match self.form(request, read_as) {
            Some(form) if is_sure && form.starting_value().is_none_or(|it| self.accepts(&it)) => {
                form
            }
            form => self.custom(form),
        }
    }

    fn custom(&self, form: Option<ValueShape>) -> ValueShape {
        let plain =
            form.as_ref().and_then(ValueShape::starting_value).filter(|it| self.accepts(it));
        ValueShape::Custom { example: plain.or_else(|| self.guess()), form: form.map(Box::new) }
    }

    fn form(&mut self, request: Request, read_as: &'static str) -> Option<ValueShape> {
        let name = match request {
            Request::Plain(shape) => return Some(shape),
            Request::Option => return Some(ValueShape::Option(self.first_part())),
            Request::List => return Some(ValueShape::List(self.first_part())),
            Request::Tuple(len) => {
                return self.tuple(len).map(|(parts, _)| ValueShape::Tuple(parts));
            }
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
            Request::Enum(_, variants) => self.enumeration(name, variants),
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

    /// The parts, and a value for each but perhaps the last.
    fn tuple(&mut self, len: usize) -> Option<(Vec<ValueShape>, Vec<String>)> {
        let (mut parts, mut examples) = (Vec::new(), Vec::new());
        while parts.len() < len && parts.len() == examples.len() {
            let (shape, example) = self.part(Step::Past(examples.clone()));
            parts.push(shape);
            examples.extend(example);
        }
        (parts.len() == len).then_some((parts, examples))
    }

    /// The names that the type takes for the same field or variant, in groups.
    fn with_aliases(&mut self, names: Names) -> Vec<Vec<&'static str>> {
        let identify = |name: &&'static str| match self.at(Step::NameOnly(name), |it| it.ask(None))
        {
            Answer::Identity(identity) => (identity, *name),
            _ => (name.to_string(), *name),
        };
        let names = Vec::from_iter(names.iter().map(identify));
        names
            .chunk_by(|a, b| a.0 == b.0)
            .map(|group| group.iter().map(|it| it.1).collect())
            .collect()
    }

    fn enumeration(&mut self, name: &str, names: Names) -> Option<ValueShape> {
        // With `#[serde(other)]`, any name will do.
        if self.accepts("__NoSuchVariant") {
            return None;
        }
        let (mut variants, mut aliases) = (Vec::new(), BTreeMap::new());
        for group in self.with_aliases(names) {
            aliases.extend(group[1..].iter().map(|it| (it.to_string(), group[0].to_owned())));
            let contents = self.at(Step::Named(group[0]), |tracer| match tracer.ask(None) {
                Answer::Asks { request, .. } => tracer.contents(request, Some(group[0])),
                _ => None,
            });
            variants.push(contents.map(|it| (group[0].to_owned(), it)));
        }
        self.remember(variants.iter().flatten().find_map(|(name, it)| it.starting_value(name)));
        Some(ValueShape::Enum(name.into(), variants.into_iter().collect::<Option<_>>()?, aliases))
    }

    fn contents(&mut self, request: Request, variant: Option<&str>) -> Option<ShapeContents> {
        match request {
            Request::Newtype(_) => Some(ShapeContents::Newtype(self.first_part())),
            Request::TupleStruct(_, len) => {
                let (parts, examples) = self.tuple(len)?;
                let part = |(at, shape)| match self.refusal(variant, &examples[..at]) {
                    Some(ron::Error::ExpectedDifferentLength { .. }) => shape,
                    _ => ValueShape::Omittable(Box::new(shape)),
                };
                Some(ShapeContents::Tuple(parts.into_iter().enumerate().map(part).collect()))
            }
            Request::Struct(_, names) => self.fields(names, variant).map(ShapeContents::Fields),
            _ => Some(ShapeContents::Unit),
        }
    }

    fn fields(&mut self, names: Names, variant: Option<&str>) -> Option<Vec<FieldShape>> {
        let (mut fields, mut examples) = (Vec::new(), Vec::new());
        for group in self.with_aliases(names) {
            let (shape, example) = self.part(Step::Named(group[0]));
            let aliases = group[1..].iter().map(|it| it.to_string()).collect();
            fields.push(FieldShape { name: group[0].into(), shape, is_optional: true, aliases });
            examples.push(example);
        }
        let mut given = Vec::new();
        while let Some(ron::Error::MissingStructField { field: name, .. }) =
            self.refusal(variant, &given)
        {
            let at = fields.iter().position(|it| it.answers_to(name))?;
            fields[at].is_optional = false;
            aliases::set_own_name(&mut fields[at], name);
            match examples[at].take() {
                Some(example) => given.push(field(name, &example)),
                // The rest stay unknown, which only a shape that is incomplete anyway can leave unsaid.
                None => return (!fields[at].shape.is_complete()).then_some(fields),
            }
        }
        Some(fields)
    }

    /// Why the struct or variant here does not take just these parts.
    fn refusal(&self, variant: Option<&str>, parts: &[String]) -> Option<ron::Error> {
        // A variant's contents can only be tried as a value of its enum.
        let whole = &self.path[..self.path.len() - usize::from(variant.is_some())];
        let value = format!("{}({})", identifier(variant.unwrap_or("")), parts.join(", "));
        match ask(self.root, whole, Some(&value)) {
            Answer::Tried(outcome) => outcome.err(),
            _ => None,
        }
    }
}

/// A conversion in the game may unwrap what it is given.
fn ask(root: fn(Probe) -> Answer, path: &[Step], attempt: Option<&str>) -> Answer {
    panic::catch_unwind(|| root(Probe::new(path, attempt))).unwrap_or(Answer::Lost)
}

/// Whether a type takes all that it asks for. One that is converted may not, nor one such as
/// `NonZero` or `Ipv4Addr`, which reads a plain value in its own way.
fn has_no_rules(request: &Request, rust_name: &str, read_as: &str) -> bool {
    let mut inside = rust_name;
    while let Some((_, rest)) =
        inside.split_once('<').filter(|(outer, _)| inside != read_as && WRAPPERS.contains(outer))
    {
        inside = rest.strip_suffix('>').unwrap_or(rest);
    }
    // The built-in payloads are converted too, but from any value.
    let is_kept = inside == read_as || inside.starts_with("carrot_signals_assets::");
    let is_standard = ["alloc::", "std::collections::"].iter().any(|it| read_as.starts_with(it));
    let reads_plainly = match request {
        Request::Plain(_) => !read_as.contains("::") || read_as == "alloc::string::String",
        Request::List | Request::Map => is_standard,
        _ => true,
    };
    reads_plainly && is_kept
}
