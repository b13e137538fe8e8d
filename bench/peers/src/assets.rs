//! A file of signals, each with one listener.

use std::hint::black_box;

use serde::Deserialize;

use crate::{Case, Peer, report};

/// Only parses, into structs that borrow the text.
pub const RON: Peer<u64> = ("ron, parse only", parse);

/// A file of `count` signals named `signal_N`, each with a listener that calls the action `count`.
pub fn file(count: u64) -> String {
    let signal = |n| format!("(name: \"signal_{n}\", payload: \"int\"),\n");
    let listener = |n| {
        format!("(name: \"ear_{n}\", signal: \"signal_{n}\", responses: [(action: \"count\")]),\n")
    };
    let signals: String = (0..count).map(signal).collect();
    let listeners: String = (0..count).map(listener).collect();
    format!("(version: 1,\nsignals: [\n{signals}],\nlisteners: [\n{listeners}])\n")
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "parsing is the work")]
struct File<'a> {
    version: u32,
    #[serde(borrow)]
    signals: Vec<Signal<'a>>,
    listeners: Vec<Listener<'a>>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "parsing is the work")]
struct Signal<'a> {
    name: &'a str,
    payload: &'a str,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "parsing is the work")]
struct Listener<'a> {
    name: &'a str,
    signal: &'a str,
    responses: Vec<Response<'a>>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "parsing is the work")]
struct Response<'a> {
    action: &'a str,
}

fn parse(count: u64) -> Case {
    Case::new(count, file(count), |text| {
        let file: File = ron::from_str(text).unwrap();
        report(black_box(&file).listeners.len() as u64);
    })
}
