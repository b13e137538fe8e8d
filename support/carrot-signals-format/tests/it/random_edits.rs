//! Random edits against a plain model, through a save and a fresh read.

use std::collections::{BTreeMap, BTreeSet};

use carrot_signals_format::{Comparison, Condition, Documents, Error, Field, Kind, Literal, quote};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::support::{MAIN, folder};

const NAMES: &[&str] = &["a", "b", "c", "\"),//\\", "линия\r\n\u{1b}"];
const VALUES: &[&str] =
    &["1", "Fire(x: [1, ')'], y: {\"]\": 2})", "r#\"a\"b\"#", "(1, // one\n 2)"];
const FILES: &[&str] = &[MAIN, "level/b.signals.ron"];

/// Put between the tokens of the starting file. `#` becomes a number, so that each comment is unique.
const GAPS: &[&str] = &["", " ", "\n    ", "\r\n\t", " /* <#> ), */ ", " // <#> \"\n"];

#[derive(Clone, Debug, Default, PartialEq)]
struct Asset {
    /// A signal's description, or the signal of a listener or emitter.
    text: String,
    is_disabled: bool,
    value: Option<String>,
    /// The signals that its conditions test.
    tested: Vec<String>,
    responses: Vec<(String, Option<String>)>,
}

type Model = BTreeMap<(Kind, String), Asset>;

#[derive(Clone, Copy, Debug)]
enum Edit {
    Add(&'static str),
    Remove,
    MoveTo(&'static str),
    AddCondition(&'static str),
    SetCondition(usize, &'static str),
    RemoveCondition(usize),
    Rename(&'static str),
    SetText(&'static str),
    SetEnabled(bool),
    SetValue(Option<&'static str>),
    AddResponse(&'static str),
    SetResponse(usize, Option<&'static str>),
    RemoveResponse(usize),
    SwapResponses(usize, usize),
}

fn edits() -> impl Strategy<Value = (Kind, &'static str, Edit)> {
    let value = || prop::option::of(select(VALUES));
    let any_kind = prop_oneof![
        3 => select(FILES).prop_map(Edit::Add),
        1 => Just(Edit::Remove),
        2 => select(FILES).prop_map(Edit::MoveTo),
        2 => select(NAMES).prop_map(Edit::Rename),
        2 => select(NAMES).prop_map(Edit::SetText),
    ];
    let of_listener = prop_oneof![
        any::<bool>().prop_map(Edit::SetEnabled),
        select(NAMES).prop_map(Edit::AddResponse),
        select(NAMES).prop_map(Edit::AddCondition),
        (0..2usize, select(NAMES)).prop_map(|(at, signal)| Edit::SetCondition(at, signal)),
        (0..2usize).prop_map(Edit::RemoveCondition),
        (0..3usize, value()).prop_map(|(at, with)| Edit::SetResponse(at, with)),
        (0..3usize).prop_map(Edit::RemoveResponse),
        (0..3usize, 0..3usize).prop_map(|(a, b)| Edit::SwapResponses(a, b)),
    ];
    prop_oneof![
        3 => (select(&Kind::ALL[..]), select(NAMES), any_kind),
        3 => (Just(Kind::Listener), select(&NAMES[..2]), of_listener),
        1 => (Just(Kind::Emitter), select(&NAMES[..2]), value().prop_map(Edit::SetValue)),
    ]
}

fn apply(documents: &mut Documents, kind: Kind, name: &str, edit: Edit) -> Result<(), Error> {
    let test = |signal, comparison| Condition { signal: Some(signal), comparison, value: "1" };
    match (edit, kind) {
        (Edit::Add(file), Kind::Signal) => documents.add_signal(file, name, "int"),
        (Edit::Add(file), Kind::Listener) => documents.add_listener(file, name, "a"),
        (Edit::Add(file), Kind::Emitter) => documents.add_emitter(file, name, "a"),
        (Edit::Remove, _) => documents.remove(kind, name),
        (Edit::MoveTo(file), _) => documents.move_to(kind, name, file),
        (Edit::AddCondition(it), _) => documents.add_condition(name, test(it, Comparison::Is)),
        (Edit::SetCondition(at, it), _) => {
            documents.set_condition(name, at, test(it, Comparison::Below))
        }
        (Edit::RemoveCondition(at), _) => documents.remove_condition(name, at),
        (Edit::Rename(new), _) => documents.rename(kind, name, new).map(drop),
        (Edit::SetText(text), Kind::Signal) => documents.set(kind, name, Field::Description(text)),
        (Edit::SetText(signal), _) => documents.set(kind, name, Field::Signal(signal)),
        (Edit::SetEnabled(is_on), _) => documents.set(kind, name, Field::Enabled(is_on)),
        (Edit::SetValue(value), _) => documents.set(kind, name, Field::Value(value)),
        (Edit::AddResponse(to), _) => documents.add_response(name, "carrot.emit", Some(&quote(to))),
        (Edit::SetResponse(at, with), _) => documents.set_response(name, at, "set", with),
        (Edit::RemoveResponse(at), _) => documents.remove_response(name, at),
        (Edit::SwapResponses(a, b), _) => documents.swap_responses(name, a, b),
    }
}

/// `None` if the edit should be refused.
fn predict(mut model: Model, kind: Kind, name: &str, edit: Edit) -> Option<Model> {
    let key = (kind, name.to_owned());
    if let Edit::Add(_) = edit {
        let text = if kind == Kind::Signal { "" } else { "a" }.into();
        return model.insert(key, Asset { text, ..Asset::default() }).is_none().then_some(model);
    }
    let asset = model.get_mut(&key)?;
    let count = asset.responses.len();
    match edit {
        Edit::Add(_) | Edit::Remove => drop(model.remove(&key)),
        Edit::MoveTo(_) => {}
        Edit::AddCondition(signal) => asset.tested.push(signal.into()),
        Edit::SetCondition(at, signal) => *asset.tested.get_mut(at)? = signal.into(),
        Edit::RemoveCondition(at) => {
            drop((at < asset.tested.len()).then(|| asset.tested.remove(at))?)
        }
        Edit::SetText(text) => asset.text = text.into(),
        Edit::SetEnabled(is_on) => asset.is_disabled = !is_on,
        Edit::SetValue(value) => asset.value = value.map(Into::into),
        Edit::AddResponse(to) => asset.responses.push(("carrot.emit".into(), Some(quote(to)))),
        Edit::SetResponse(at, with) => {
            *asset.responses.get_mut(at)? = ("set".into(), with.map(Into::into))
        }
        Edit::RemoveResponse(at) => drop((at < count).then(|| asset.responses.remove(at))?),
        Edit::SwapResponses(a, b) => (a.max(b) < count).then(|| asset.responses.swap(a, b))?,
        Edit::Rename(new) => {
            let asset = asset.clone();
            model.insert((kind, new.into()), asset).is_none().then(|| model.remove(&key))?;
            for ((user, _), asset) in &mut model {
                if kind == Kind::Signal && *user != kind && asset.text == name {
                    asset.text = new.into();
                }
                for tested in
                    asset.tested.iter_mut().filter(|it| kind == Kind::Signal && *it == name)
                {
                    *tested = new.into();
                }
                for (action, with) in &mut asset.responses {
                    if kind == Kind::Emitter
                        && action == "carrot.emit"
                        && *with == Some(quote(name))
                    {
                        *with = Some(quote(new));
                    }
                }
            }
        }
    }
    Some(model)
}

fn model_of(documents: &Documents) -> Model {
    let asset = |text: &str| Asset { text: text.into(), ..Asset::default() };
    // A move indents a value's later lines anew.
    let unindented = |it: &Literal| Vec::from_iter(it.text().lines().map(str::trim)).join("\n ");
    let ron = |literal: &Option<Literal>| literal.as_ref().map(unindented);
    let signals = documents.signals().map(|it| (Kind::Signal, &it.name, asset(&it.description)));
    let emitters = documents
        .emitters()
        .map(|it| (Kind::Emitter, &it.name, Asset { value: ron(&it.value), ..asset(&it.signal) }));
    let listeners = documents.listeners().map(|it| {
        let tested = it.when.iter().map(|it| it.signal.as_deref().unwrap().into()).collect();
        let responses =
            it.responses.iter().map(|it| (it.action.to_string(), ron(&it.with))).collect();
        (
            Kind::Listener,
            &it.name,
            Asset { is_disabled: !it.enabled, tested, responses, ..asset(&it.signal) },
        )
    });
    signals
        .chain(emitters)
        .chain(listeners)
        .map(|(kind, name, it)| ((kind, name.to_string()), it))
        .collect()
}

/// Gaps go at each `~`, between entries, and so must outlive every edit. Those at `^` are inside one.
fn starting_text(gaps: &[&str], trailing_comma: &str) -> String {
    let template = r#"~(~signals~:~[~(^name:"a"^)~,~(name:"b",^description:"d"^;^)~;~]~,~listeners:[~(name:"a",signal:"a",^responses:[^(action:"x")^,^(action:"y",^with:2^;)^;^]^;)~,~(name:"b",signal:"b",responses:[^])~;~],emitters:[~(name:"a",^value:1^,signal:"b")~]~;~)~"#;
    let mut gaps = gaps.iter().cycle().enumerate();
    let fill = |character| match (character, gaps.next().unwrap()) {
        ('~', (n, gap)) => gap.replace('#', &n.to_string()),
        ('^', (_, gap)) => gap.replace("<#>", ""),
        (';', _) => trailing_comma.into(),
        _ => character.to_string(),
    };
    template.chars().map(fill).collect()
}

fn comments(text: &str) -> BTreeSet<&str> {
    text.split('<').skip(1).filter_map(|it| it.split('>').next()).collect()
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_match_the_model_keep_comments_and_survive_a_save(
        gaps in prop::collection::vec(select(GAPS), 1..24),
        trailing_comma in select(&["", ","][..]),
        edits in prop::collection::vec(edits(), 1..40),
    ) {
        let start = starting_text(&gaps, trailing_comma);
        let folder = folder(&[(MAIN, &start)]);
        let mut documents = Documents::open(folder.path()).unwrap();
        let mut model = model_of(&documents);
        prop_assert_eq!(model.len(), 5);
        for (kind, name, edit) in edits {
            if matches!(edit, Edit::Rename(_)) && !model.contains_key(&(kind, name.into())) {
                continue;
            }
            let (outcome, predicted) = (apply(&mut documents, kind, name, edit), predict(model.clone(), kind, name, edit));
            prop_assert_eq!(outcome.is_ok(), predicted.is_some(), "{:?}", outcome);
            model = predicted.unwrap_or(model);
            prop_assert_eq!(&model_of(&documents), &model);
        }
        documents.save().unwrap();

        let reopened = Documents::open(folder.path()).unwrap();
        prop_assert_eq!(model_of(&reopened), model);
        for file in reopened.files() {
            prop_assert!(ron::from_str::<ron::Value>(file.text()).is_ok(), "{}", file.text());
        }
        let all = String::from_iter(reopened.files().map(|it| it.text()));
        prop_assert_eq!(comments(&all), comments(&start));
    }
}
