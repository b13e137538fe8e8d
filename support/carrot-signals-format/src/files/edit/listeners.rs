//! Edits to a listener's responses and conditions.

use std::time::Duration;

use super::{
    rewrite::{name_text, seconds_text, value_text},
    splice::{Layout, Splice},
};
use crate::{
    Comparison, Documents, Error, Kind, Literal,
    syntax::{Item, Tree},
};

/// A condition to write, for [`Documents::add_condition`] and [`Documents::set_condition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition<'a> {
    /// The remembering signal whose value it tests. With none, it tests the payload.
    pub signal: Option<&'a str>,
    /// How it compares.
    pub comparison: Comparison,
    /// What it compares with, as RON.
    pub value: &'a str,
}

/// One of the two lists in a listener.
#[derive(Clone, Copy)]
struct List {
    field: &'static str,
    missing: fn(usize) -> Error,
}

const RESPONSES: List = List { field: "responses", missing: Error::NoSuchResponse };
const CONDITIONS: List = List { field: "when", missing: Error::NoSuchCondition };

impl List {
    /// The list, and its item at `position`.
    fn item(self, tree: &Tree, listener: &Item, position: usize) -> Result<(Item, Item), Error> {
        let list = tree.field(listener, self.field).map(|field| tree.without_some(field));
        list.and_then(|list| Some((list, tree.inside(&list).flatten().nth(position)?)))
            .ok_or((self.missing)(position))
    }
}

/// # Editing a listener
///
/// Positions count from 0, and a `with` is RON.
impl Documents {
    /// Gives a listener one more response.
    pub fn add_response(
        &mut self,
        listener: &str,
        action: &str,
        with: Option<&str>,
    ) -> Result<(), Error> {
        let with = value_text(with)?.map(|it| format!(", with: {it}")).unwrap_or_default();
        let response = format!("(action: {}{with})", name_text(action)?);
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            splice.push(entry, RESPONSES.field, &response, Layout::Lines);
            Ok(())
        })
    }

    /// Changes what a response calls. Its delay stays.
    pub fn set_response(
        &mut self,
        listener: &str,
        position: usize,
        action: &str,
        with: Option<&str>,
    ) -> Result<(), Error> {
        let fields = [("action", Some(name_text(action)?)), ("with", value_text(with)?)];
        self.set_fields(listener, RESPONSES, position, &fields)
    }

    /// Changes how long a response waits.
    pub fn set_delay(
        &mut self,
        listener: &str,
        position: usize,
        delay: Option<Duration>,
    ) -> Result<(), Error> {
        self.set_fields(listener, RESPONSES, position, &[("delay", seconds_text(delay))])
    }

    /// Removes a response.
    pub fn remove_response(&mut self, listener: &str, position: usize) -> Result<(), Error> {
        self.edit_item(listener, RESPONSES, position, |splice, list, it| splice.remove(list, it))
    }

    /// Exchanges two responses.
    pub fn swap_responses(&mut self, listener: &str, a: usize, b: usize) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let [first, second] = [a, b].map(|at| RESPONSES.item(splice.tree, entry, at));
            let (first, second) = (first?.1, second?.1);
            if a != b {
                splice.swap(&first, &second);
            }
            Ok(())
        })
    }

    /// Gives a listener one more condition.
    pub fn add_condition(&mut self, listener: &str, condition: Condition<'_>) -> Result<(), Error> {
        let Condition { signal, comparison, value } = condition;
        let signal = signal.map(name_text).transpose()?.map(|it| format!("signal: {it}, "));
        let (signal, value) = (signal.unwrap_or_default(), Literal::new(value)?);
        let text = format!("({signal}{}: {})", comparison.field(), value.text());
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            splice.push(entry, CONDITIONS.field, &text, Layout::Inline);
            Ok(())
        })
    }

    /// Changes a condition.
    pub fn set_condition(
        &mut self,
        listener: &str,
        position: usize,
        condition: Condition<'_>,
    ) -> Result<(), Error> {
        let Condition { signal, comparison, value } = condition;
        let test = (comparison.field(), value_text(Some(value))?);
        let signal = ("signal", signal.map(name_text).transpose()?);
        let others = Comparison::ALL.into_iter().filter(|it| *it != comparison);
        let fields = [test, signal].into_iter().chain(others.map(|it| (it.field(), None)));
        self.set_fields(listener, CONDITIONS, position, &Vec::from_iter(fields))
    }

    /// Removes a condition, and with the last one the `when` field.
    pub fn remove_condition(&mut self, listener: &str, position: usize) -> Result<(), Error> {
        self.edit_item(listener, CONDITIONS, position, |splice, list, it| splice.remove(list, it))?;
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let list =
                splice.tree.field(entry, CONDITIONS.field).map(|it| splice.tree.slice(it.value));
            // Not if there are comments in it.
            if list.is_some_and(|it| it.trim_matches(['[', ']']).trim().is_empty()) {
                splice.set_field(entry, CONDITIONS.field, None);
            }
            Ok(())
        })
    }

    fn set_fields(
        &mut self,
        listener: &str,
        list: List,
        position: usize,
        fields: &[(&str, Option<String>)],
    ) -> Result<(), Error> {
        self.at_once(|files| {
            fields.iter().try_for_each(|(key, value)| {
                files.edit_item(listener, list, position, |splice, _, item| {
                    splice.set_field(item, key, value.as_deref());
                })
            })
        })
    }

    fn edit_item(
        &mut self,
        listener: &str,
        list: List,
        position: usize,
        edit: impl FnOnce(&mut Splice, &Item, &Item),
    ) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let (list, item) = list.item(splice.tree, entry, position)?;
            edit(splice, &list, &item);
            Ok(())
        })
    }
}
