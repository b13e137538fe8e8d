//! A shape must give the verdict of the type that it was traced from.

#![expect(dead_code, reason = "the types are only read into")]

use std::{
    collections::{BTreeMap, BTreeSet},
    net::Ipv4Addr,
    num::NonZeroU8,
    ops::Range,
};

use carrot_signals_assets::{
    BUILT_IN_PAYLOADS, Catalogue, EntityId, Literal, Payload, ValueShape, Vec2, Vec3,
};
use serde::Deserialize;

use crate::support::assert_says;

#[derive(Debug, Deserialize)]
struct Blow {
    amount: f32,
    #[serde(alias = "kind")]
    element: Option<Element>,
    #[serde(default)]
    tags: BTreeSet<String>,
    #[serde(rename = "at-point", default)]
    at: Vec2,
    #[serde(default)]
    grid: BTreeMap<(i8, i8), Gold>,
    #[serde(skip)]
    cached: u8,
}

#[derive(Debug, Deserialize)]
enum Element {
    Plain,
    Fire(u8),
    Mixed(char, Marker, f64),
    Status {
        kind: Status,
        #[serde(default)]
        turns: Option<[u16; 2]>,
    },
}

#[derive(Debug, Deserialize)]
enum Status {
    Slow,
    Stun,
}

#[derive(Debug, Deserialize)]
struct Gold(u32);

#[derive(Debug, Deserialize)]
struct Marker;

#[derive(Debug, Deserialize)]
enum Effect {
    Both(Box<Effect>, Box<Effect>),
    Repeat { what: Box<Effect>, times: u8 },
    All(Vec<Effect>),
    Heal { amount: i16 },
}

/// Through a catalogue file, as the tools get it.
fn exported<T: Payload>() -> ValueShape {
    let shapes = [("it".into(), ValueShape::of::<T>())].into();
    let text = Catalogue { shapes, ..Catalogue::default() }.to_ron();
    Catalogue::from_ron(&text).unwrap().shape("it").unwrap()
}

/// Damages `samples` a word at a time, and compares the two verdicts on each result.
fn agrees<T: Payload>(samples: &[&str]) {
    let shape = exported::<T>();
    assert!(shape.is_complete(), "{shape:?}");
    Literal::new(&shape.starting_value().unwrap()).unwrap().parse::<T>().unwrap();
    let split = |text: &str| Vec::from_iter(text.split(' ').map(String::from));
    let mut pool = split("1e39 -1 300 70000 inf 0.5 \"x\" None Some () [] 5u8 nope cached:");
    pool.extend(samples.iter().flat_map(|it| split(it)));
    let (mut random, mut verdicts) = (fastrand::Rng::with_seed(1), [0, 0]);
    for round in 0..4000 {
        let mut words = split(samples[round % samples.len()]);
        for _ in 0..round / samples.len() % 3 {
            let at = random.usize(..words.len());
            match random.u8(..3) {
                0 => drop(words.drain(at..words.len().min(at + random.usize(1..4)))),
                _ => words[at] = random.choice(&pool).unwrap().clone(),
            }
            words.push(String::new());
        }
        let Ok(value) = Literal::new(&words.join(" ")) else { continue };
        let (checked, read) = (shape.check(&value), value.parse::<T>());
        assert_eq!(checked.is_ok(), read.is_ok(), "{value:?}: {checked:?}, {read:?}");
        assert!(read.is_ok() || round >= samples.len(), "{value:?}: {read:?}");
        verdicts[usize::from(read.is_ok())] += 1;
    }
    assert!(verdicts.iter().all(|count| *count > 300), "{verdicts:?}");
}

#[test]
fn a_shape_accepts_just_what_its_type_does() {
    agrees::<Blow>(&[
        "( amount: 5 , element: Fire ( 3 ) , tags: [ \"a\" , \"b\" ] )",
        "Blow ( amount: 0.5 , kind: Some ( Mixed ( 'c' , Marker , 1e39 ) ) , r#at-point: ( 1 , 2 ) )",
        "Some ( ( amount: -inf , grid: { ( 1 , 2 ) : Gold ( 7 ) } ) )",
        "( element: Status ( kind: Stun , turns: ( 1 , 3 ) ) , amount: 1 )",
    ]);
}

#[test]
fn a_recursive_type_is_checked_all_the_way_down() {
    agrees::<Effect>(&[
        "Both ( Heal ( amount: 1 ) , All ( [ Heal ( amount: 2 ) ] ) )",
        "Repeat ( what: Repeat ( what: All ( [ ] ) , times: 1 ) , times: 3 )",
    ]);
}

#[test]
fn the_built_in_shapes_are_those_of_their_types() {
    let traced = [
        ValueShape::of::<()>(),
        ValueShape::of::<i32>(),
        ValueShape::of::<f32>(),
        ValueShape::of::<String>(),
        ValueShape::of::<bool>(),
        ValueShape::of::<EntityId>(),
        ValueShape::of::<Vec2>(),
        ValueShape::of::<Vec3>(),
    ];
    assert_eq!(BUILT_IN_PAYLOADS.map(|it| ValueShape::built_in(it).unwrap()), traced);
}

#[test]
fn a_type_with_rules_of_its_own_is_incomplete_and_refuses_nothing_valid() {
    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    enum Loose {
        Number(f32),
        Text(String),
    }
    #[derive(Debug, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        blow: Blow,
    }
    #[derive(Debug, Deserialize)]
    enum Open {
        Known,
        #[serde(other)]
        Other,
    }
    #[derive(Debug, Deserialize)]
    #[serde(try_from = "Range<u8>")]
    struct Ordered;
    impl TryFrom<Range<u8>> for Ordered {
        type Error = &'static str;
        fn try_from(range: Range<u8>) -> Result<Self, Self::Error> {
            (range.start <= range.end).then_some(Self).ok_or("backwards")
        }
    }
    #[derive(Debug, Deserialize)]
    #[serde(from = "String")]
    struct Touchy;
    impl From<String> for Touchy {
        fn from(name: String) -> Self {
            assert_eq!(name, "boom");
            Self
        }
    }
    fn incomplete<T: Payload>(valid: &str) -> ValueShape {
        let (shape, valid) = (exported::<T>(), Literal::new(valid).unwrap());
        assert!(!shape.is_complete(), "{shape:?}");
        valid.parse::<T>().unwrap();
        shape.check(&valid).unwrap();
        shape.starting_value().inspect(|it| drop(Literal::new(it).unwrap().parse::<T>().unwrap()));
        shape
    }
    incomplete::<Loose>("\"a\"");
    incomplete::<Flat>("{\"amount\": 1.0}");
    incomplete::<Open>("Whatever");
    incomplete::<Ordered>("(start: 1, end: 2)");
    incomplete::<Range<u8>>("1..3");
    incomplete::<Touchy>("\"boom\"");
    incomplete::<Option<Ipv4Addr>>("\"10.0.0.1\"");
    let partly = incomplete::<(NonZeroU8, Status)>("(2, Slow)");
    assert_eq!(partly.starting_value().unwrap(), "(1, Slow)");
    assert_says(partly.check(&Literal::new("(2, Slo)").unwrap()).unwrap_err(), "`Slow`?");
    assert_says(Literal::new("1e39").unwrap().parse::<Loose>().unwrap_err(), "too large");
}

#[test]
fn tracing_hands_a_conversion_no_large_number() {
    static LARGEST: std::sync::Mutex<u32> = std::sync::Mutex::new(0);
    #[derive(Debug, Deserialize)]
    #[serde(from = "u32")]
    struct Slots;
    impl From<u32> for Slots {
        fn from(count: u32) -> Self {
            let mut largest = LARGEST.lock().unwrap();
            *largest = count.max(*largest);
            Self
        }
    }
    let shape = exported::<(Slots, Vec<Slots>)>();
    assert_eq!((*LARGEST.lock().unwrap(), shape.is_complete()), (0, false));
    assert!(shape.check(&Literal::new("(-1, [])").unwrap()).is_err());
}

#[test]
fn what_the_game_reads_is_never_refused() {
    #[derive(Debug, Deserialize)]
    #[serde(tag = "kind", content = "amount")]
    enum Tagged {
        Burn(f64),
        Stun,
    }
    #[derive(Debug, Deserialize)]
    struct Pair(u8, #[serde(default)] u8);
    #[derive(Debug, Deserialize)]
    enum Holder {
        Pair(u8, #[serde(default)] u8),
    }
    #[derive(Debug, Deserialize)]
    struct Server {
        #[serde(alias = "address")]
        ip: Ipv4Addr,
        #[serde(alias = "gate")]
        port: u16,
    }
    fn verdicts<T: Payload>(valid: &[&str], invalid: &str) {
        for text in valid.iter().chain([&invalid]) {
            let value = Literal::new(text).unwrap();
            let found = (value.parse::<T>().is_ok(), exported::<T>().check(&value).is_ok());
            assert_eq!(found, (*text != invalid, *text != invalid), "{text}");
        }
    }
    verdicts::<Tagged>(&["(kind: Stun)", "(kind: Burn, amount: 1e39)"], "(kind: Stan)");
    verdicts::<Pair>(&["(1)", "(1, 2)"], "()");
    verdicts::<Holder>(&["Pair(1)", "Pair(1, 2)"], "Pair(1, 2, 3)");
    let servers = [r#"(ip: "1.2.3.4", gate: 1)"#, r#"(address: "1.2.3.4", port: 1)"#];
    verdicts::<Server>(&servers, "(port: 1)");
}

#[test]
fn an_alias_is_accepted_but_not_listed() {
    #[derive(Debug, Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Spell {
        #[serde(alias = "chill", alias = "snow")]
        IceBolt,
        #[serde(alias = "zap")]
        Shock(u8),
    }
    #[derive(Debug, Deserialize)]
    struct Cast {
        #[serde(alias = "amount", default)]
        power: u8,
        spells: Vec<(u8, Spell)>,
    }
    let check = |text| exported::<Cast>().check(&Literal::new(text).unwrap());
    check("(amount: 1, spells: [(1, chill), (1, snow), (1, ice_bolt), (1, zap(1))])").unwrap();
    let refusal = check("(spells: [(1, whatever)])").unwrap_err();
    assert_eq!(refusal.to_string(), "it has no variant `whatever`; it has `ice_bolt`, `shock`");
    assert_says(check("(whatever: 1)").unwrap_err(), "it has `power`, `spells`");
}

#[test]
fn a_value_loses_nothing_in_silence() {
    for (value, reason) in [
        ("(amount: 5, elemnt: Plain)", "no field `elemnt`; did you mean `element`?"),
        ("(amount: 5, element: Status(kind: Slow, turn: None))", "did you mean `turns`?"),
        ("(amount: 1e39)", "too large"),
        ("(amount: 1_000_000_000_000_000_000_000_000_000_000_000_000_000)", "too large"),
        ("(amount: 0, r#at-point: (1e39, 0 /* info */))", "too large"),
        ("(amount: 0, element: Mixed('c', (), 1e999))", "too large"),
    ] {
        let value = Literal::new(value).unwrap();
        assert_says(value.parse::<Blow>().unwrap_err(), reason);
        assert_says(exported::<Blow>().check(&value).unwrap_err(), reason);
    }
}
