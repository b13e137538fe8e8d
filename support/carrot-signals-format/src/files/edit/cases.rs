//! Edits to a listener's cases.

use super::{
    listeners::{CASES, CONDITIONS, RESPONSES, condition_text, response_text},
    moving::has_long_string,
    splice::{Layout, deeper},
};
use crate::{Condition, Documents, Error, Field, Kind, syntax::unix_newlines};

/// # Editing cases
///
/// Cases count from 0.
impl Documents {
    /// Gives a listener one more case. Its first takes over the responses that it has, and a later
    /// one starts empty.
    pub fn add_case(&mut self, listener: &str) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let tree = splice.tree;
            match tree.field(entry, "responses").filter(|_| tree.field(entry, "cases").is_none()) {
                Some(field) => {
                    let outer = splice.indent_at(field.span().range().start);
                    let (inner, mut text) = (deeper(outer), tree.slice(field.span()).to_owned());
                    if !has_long_string(tree, &field) {
                        text = text.replace(&format!("\n{outer}"), &format!("\n{inner}"));
                    }
                    splice.replace(field.span(), &format!("cases: [\n{inner}({text}),\n{outer}]"));
                }
                None => splice.push(entry, "cases", "(responses: [])", Layout::Lines),
            }
            Ok(())
        })
    }

    /// Gives a case one more condition.
    pub fn add_case_condition(
        &mut self,
        listener: &str,
        case: usize,
        condition: Condition<'_>,
    ) -> Result<(), Error> {
        self.push_to(listener, Some(case), CONDITIONS, &condition_text(condition)?)
    }

    /// Gives a case one more response.
    pub fn add_case_response(
        &mut self,
        listener: &str,
        case: usize,
        action: &str,
        with: Option<&str>,
    ) -> Result<(), Error> {
        self.push_to(listener, Some(case), RESPONSES, &response_text(action, with)?)
    }

    /// Adds a copy of a case beside it.
    pub fn duplicate_case(&mut self, listener: &str, case: usize) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let case = CASES.find(splice.tree, entry, case)?.item.value;
            let (start, text) = (case.range().start, unix_newlines(splice.tree.slice(case)));
            splice.insert(start, format!("{text},\n{}", splice.indent_at(start)));
            Ok(())
        })
    }

    /// Exchanges two cases.
    pub fn swap_cases(&mut self, listener: &str, a: usize, b: usize) -> Result<(), Error> {
        self.swap(listener, CASES, [a, b])
    }

    /// Removes a case with its conditions and responses. With the last one, `random` goes too.
    pub fn remove_case(&mut self, listener: &str, case: usize) -> Result<(), Error> {
        self.remove_item(listener, CASES, case)?;
        match self.listener(listener).is_some_and(|it| it.cases.is_empty()) {
            true => self.set(Kind::Listener, listener, Field::Random(false)),
            false => Ok(()),
        }
    }
}
