//! Edits to a listener's responses and conditions.

use std::time::Duration;

use super::{
    rewrite::{name_text, seconds_text, value_text},
    splice::{Layout, Splice},
};
use crate::{
    BuiltIn, Comparison, Documents, Error, Kind, Literal,
    syntax::{Item, Tree},
};

/// A condition to write, for [`Documents::add_condition`] and [`Documents::set_condition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition<'a> {
    /// The remembering signal whose value it tests. With none, it tests the payload or is a chance.
    pub signal: Option<&'a str>,
    /// How it compares.
    pub comparison: Comparison,
    /// What it compares with, as RON.
    pub value: &'a str,
}

/// One of the lists in a listener. Its cases have their own responses and conditions.
#[derive(Clone, Copy)]
pub(super) struct List {
    field: &'static str,
    missing: fn(usize) -> Error,
}

pub(super) const RESPONSES: List = List { field: "responses", missing: Error::NoSuchResponse };
pub(super) const CONDITIONS: List = List { field: "when", missing: Error::NoSuchCondition };
pub(super) const CASES: List = List { field: "cases", missing: Error::NoSuchCase };

/// An item, the list that it is in, and the listener or case that has the list.
pub(super) struct Found {
    pub owner: Item,
    pub list: Item,
    pub item: Item,
}

impl List {
    fn items(self, tree: &Tree, owner: Item) -> impl Iterator<Item = Found> {
        let list = tree.field(&owner, self.field).map(|field| tree.without_some(field));
        let items =
            move |list| tree.inside(&list).flatten().map(move |item| Found { owner, list, item });
        list.into_iter().flat_map(items)
    }

    /// Counts through the listener's own list and then those of its cases.
    pub fn find(self, tree: &Tree, listener: &Item, position: usize) -> Result<Found, Error> {
        let owners = [*listener].into_iter().chain(CASES.items(tree, *listener).map(|it| it.item));
        owners
            .flat_map(|owner| self.items(tree, owner))
            .nth(position)
            .ok_or((self.missing)(position))
    }
}

/// # Editing a listener
///
/// A `with` is RON. Positions count from 0, and those of responses and conditions run on through the
/// cases, as in [`ListenerDef::responses`](crate::ListenerDef::responses) and
/// [`conditions`](crate::ListenerDef::conditions).
impl Documents {
    /// Gives a listener one more response, in its last case if it has cases.
    pub fn add_response(
        &mut self,
        listener: &str,
        action: &str,
        with: Option<&str>,
    ) -> Result<(), Error> {
        let last = self.listener(listener).and_then(|it| it.cases.len().checked_sub(1));
        self.push_to(listener, last, RESPONSES, &response_text(action, with)?)
    }

    /// Changes what a response calls. Its delay stays, and so do its `signal` and `from` if they
    /// still apply.
    pub fn set_response(
        &mut self,
        listener: &str,
        position: usize,
        action: &str,
        with: Option<&str>,
    ) -> Result<(), Error> {
        let built_in = BuiltIn::named(action);
        let mut fields = vec![("action", Some(name_text(action)?)), ("with", value_text(with)?)];
        if built_in.is_none_or(|it| it.target_field() != "signal") {
            fields.push(("signal", None));
        }
        if with.is_some() || built_in.is_some_and(|it| !it.takes_value()) {
            fields.push(("from", None));
        }
        self.set_fields(listener, RESPONSES, position, &fields)
    }

    /// Names the asset that a built-in response works on, in whichever field its action needs.
    pub fn set_target(&mut self, listener: &str, position: usize, name: &str) -> Result<(), Error> {
        let response = self.listener(listener).and_then(|it| it.responses.get(position));
        let built_in = response.and_then(|it| BuiltIn::named(&it.action));
        let field = built_in.map_or("with", BuiltIn::target_field);
        self.set_fields(listener, RESPONSES, position, &[(field, Some(name_text(name)?))])
    }

    /// Has a response pass a signal's remembered value, in the place of any `with`.
    pub fn set_from(
        &mut self,
        listener: &str,
        position: usize,
        signal: Option<&str>,
    ) -> Result<(), Error> {
        let from = ("from", signal.map(name_text).transpose()?);
        let fields = [from].into_iter().chain(signal.map(|_| ("with", None)));
        self.set_fields(listener, RESPONSES, position, &Vec::from_iter(fields))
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
        self.edit_item(listener, RESPONSES, position, |splice, it| {
            splice.remove(&it.list, &it.item)
        })
    }

    /// Exchanges two responses.
    pub fn swap_responses(&mut self, listener: &str, a: usize, b: usize) -> Result<(), Error> {
        self.swap(listener, RESPONSES, [a, b])
    }

    /// Gives a listener one more condition of its own.
    pub fn add_condition(&mut self, listener: &str, condition: Condition<'_>) -> Result<(), Error> {
        self.push_to(listener, None, CONDITIONS, &condition_text(condition)?)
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

    /// Removes a condition, and with the last one its `when` field.
    pub fn remove_condition(&mut self, listener: &str, position: usize) -> Result<(), Error> {
        self.remove_item(listener, CONDITIONS, position)
    }

    /// A list that this leaves with nothing in it, not even a comment, goes too.
    pub(super) fn remove_item(
        &mut self,
        listener: &str,
        list: List,
        position: usize,
    ) -> Result<(), Error> {
        self.edit_item(listener, list, position, |splice, found| {
            let rest = splice.tree.slice(found.list.body).replacen(
                splice.tree.slice(found.item.value),
                "",
                1,
            );
            match rest.chars().all(|it| it.is_whitespace() || "[,]".contains(it)) {
                true => splice.set_field(&found.owner, list.field, None),
                false => splice.remove(&found.list, &found.item),
            }
        })
    }

    /// Adds `text` to a list of the listener's, or of one of its cases.
    pub(super) fn push_to(
        &mut self,
        listener: &str,
        case: Option<usize>,
        list: List,
        text: &str,
    ) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let case = case.map(|at| CASES.find(splice.tree, entry, at)).transpose()?;
            let is_short = case.is_some() || list.field == CONDITIONS.field;
            let layout = if is_short { Layout::Inline } else { Layout::Lines };
            splice.push(&case.map_or(*entry, |it| it.item), list.field, text, layout);
            Ok(())
        })
    }

    pub(super) fn swap(
        &mut self,
        listener: &str,
        list: List,
        positions: [usize; 2],
    ) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let [a, b] = positions.map(|at| list.find(splice.tree, entry, at));
            splice.swap(&a?.item, &b?.item);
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
                files.edit_item(listener, list, position, |splice, found| {
                    splice.set_field(&found.item, key, value.as_deref());
                })
            })
        })
    }

    fn edit_item(
        &mut self,
        listener: &str,
        list: List,
        position: usize,
        edit: impl FnOnce(&mut Splice, Found),
    ) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            edit(splice, list.find(splice.tree, entry, position)?);
            Ok(())
        })
    }
}

pub(super) fn response_text(action: &str, with: Option<&str>) -> Result<String, Error> {
    let with = value_text(with)?.map(|it| format!(", with: {it}")).unwrap_or_default();
    Ok(format!("(action: {}{with})", name_text(action)?))
}

pub(super) fn condition_text(condition: Condition) -> Result<String, Error> {
    let Condition { signal, comparison, value } = condition;
    let signal = signal.map(name_text).transpose()?.map(|it| format!("signal: {it}, "));
    let (signal, value) = (signal.unwrap_or_default(), Literal::new(value)?);
    Ok(format!("({signal}{}: {})", comparison.field(), value.text()))
}
