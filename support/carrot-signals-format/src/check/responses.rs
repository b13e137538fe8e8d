//! Checking that each response calls something that exists, with a value that it takes.

use std::ops::Range;

use super::{Checker, Knowledge, Site};
use crate::{
    BuiltIn, Code, Kind, ListenerDef, NO_PAYLOAD, ResponseDef, Severity, syntax::Span, text::shown,
};

impl<'a> Checker<'a> {
    /// Checks responses that run one after another. `given` is the listener's payload.
    pub(super) fn responses(
        &mut self,
        site: Site<'a>,
        listener: &'a ListenerDef,
        positions: Range<usize>,
        given: Option<&'a str>,
    ) {
        for position in positions.clone() {
            let (site, response) =
                (Site { response: Some(position), ..site }, &listener.responses[position]);
            let passes_payload = match BuiltIn::named(&response.action) {
                Some(built_in) => self.built_in(site, built_in, response, given),
                None => self.action(site, response, given),
            };
            if response.delay.is_some() {
                self.needs_clock(site, response.delay_at, "delay");
                if let Some(payload) = given.filter(|_| passes_payload) {
                    self.needs_storing(site, response.delay_at, payload, "delayed");
                }
            } else if response.target_of(BuiltIn::Disable) == Some(&listener.name)
                && position + 1 < positions.end
            {
                let message = "this disables its own listener, so the later responses never run";
                let problem = site.warning(response.action_at, Code::Unreachable, message);
                self.out.push(problem.help("make it the last response"));
            }
        }
    }

    /// Returns whether the response passes the payload on, as the next two do.
    fn built_in(
        &mut self,
        site: Site<'a>,
        built_in: BuiltIn,
        response: &'a ResponseDef,
        given: Option<&str>,
    ) -> bool {
        let (kind, span, action) = (built_in.target_kind(), response.target_at, built_in.name());
        let Some((_, name)) = response.target().filter(|(_, name)| !name.is_empty()) else {
            let message = format!("`{action}` needs the name of the {kind} to work on");
            let code =
                if span == response.action_at { Code::MissingField } else { Code::WrongType };
            let help = format!("write `{}: \"my_{kind}\"`", built_in.target_field());
            self.out.push(site.error(span, code, message).help(help));
            return false;
        };
        if kind != Kind::Signal {
            if self.declared(kind, name).is_none() {
                self.dangling(site, kind, name, span);
            }
            return false;
        }
        let taken = self.payload_of(site, name, span);
        match (built_in, taken) {
            (BuiltIn::Send, _) => self.argument(site, response, name, taken, given),
            (_, None) => false,
            (BuiltIn::Add, Some(taken)) => {
                self.can_add(site, span, name, taken, "`carrot.add`")
                    && self.argument(site, response, name, Some(taken), given)
            }
            (BuiltIn::Toggle, Some(taken)) => {
                if taken == "bool" {
                    self.needs_memory(site, span, name, "`carrot.toggle`");
                } else {
                    let (name, taken) = (shown(name), shown(taken));
                    let message =
                        format!("`{action}` needs a `bool`, but the payload of {name} is {taken}");
                    self.out.push(site.error(span, Code::WrongType, message));
                }
                self.argument(site, response, action, Some(NO_PAYLOAD), given)
            }
            (_, Some(taken)) => {
                let help = "to send another value, use `carrot.send`";
                self.takes_payload(site, span, name, taken, given, help)
            }
        }
    }

    fn action(&mut self, site: Site<'a>, response: &'a ResponseDef, given: Option<&str>) -> bool {
        let taken = self.game.actions.get(&response.action).map(|it| &**it);
        if taken.is_none() {
            self.unknown_action(site, &response.action, response.action_at);
        }
        self.argument(site, response, &response.action, taken, given)
    }

    /// Checks what `receiver` is handed against the type that it takes, if that is known.
    fn argument(
        &mut self,
        site: Site<'a>,
        response: &'a ResponseDef,
        receiver: &str,
        taken: Option<&'a str>,
        given: Option<&str>,
    ) -> bool {
        let (span, is_added) = (response.with_at, response.target_of(BuiltIn::Add).is_some());
        match (&response.with, &response.from, taken) {
            (Some(with), _, Some(taken)) if is_added => self.amount(site, with, span, taken),
            (Some(with), _, Some(taken)) => _ = self.value(site, with, span, taken),
            (Some(with), _, None) => self.syntax(site, with, span),
            (None, Some(from), _) => {
                let span = response.from_at;
                let Some(read) = self.payload_of(site, from, span) else { return false };
                self.needs_memory(site, span, from, "`from`");
                if let Some(taken) = taken.filter(|taken| *taken != read) {
                    let [receiver, taken, from, read] = [receiver, taken, from, read].map(shown);
                    let message =
                        format!("{receiver} takes {taken}, but the value of {from} is {read}");
                    self.out.push(site.error(span, Code::WrongType, message));
                }
            }
            (None, None, Some(taken)) => {
                let help =
                    "give it a fixed value, using `with:`, or a remembered one, using `from:`";
                return self.takes_payload(site, response.action_at, receiver, taken, given, help);
            }
            (None, None, None) => {}
        }
        false
    }

    /// What takes nothing can be given any payload, and is not passed it.
    fn takes_payload(
        &mut self,
        site: Site,
        span: Span,
        receiver: &str,
        taken: &str,
        given: Option<&str>,
        help: &str,
    ) -> bool {
        let Some(given) = given.filter(|_| taken != NO_PAYLOAD) else { return false };
        if taken != given {
            let [receiver, taken, given] = [receiver, taken, given].map(shown);
            let message = format!("{receiver} takes {taken}, but the signal's payload is {given}");
            self.out.push(site.error(span, Code::WrongType, message).help(help));
        }
        taken == given
    }

    fn unknown_action(&mut self, site: Site, action: &'a str, span: Span) {
        let severity = match self.game.knowledge {
            _ if action.is_empty() => return,
            Knowledge::Nothing if !action.starts_with("carrot.") => {
                self.unchecked.actions.insert(action);
                return;
            }
            Knowledge::Running if !action.starts_with("carrot.") => Severity::Warning,
            _ => Severity::Error,
        };
        let problem =
            site.error(span, Code::UnknownAction, format!("unknown action {}", shown(action)));
        let problem = problem.severity(severity).suggest_for(action, self.actions.closest(action));
        self.out.push(problem.help("the game adds actions with `register_action`"));
    }
}
