//! What a listener's file says, ready to run. A load makes a new one, and never changes one.

use std::{ops::Range, rc::Rc, time::Duration};

use callback_core::Context;

use super::{
    condition::LiveCondition, group::Group, library::Core, listener::Dispatch,
    response::LiveResponse, signal::LiveSignal, silence::Silence, stored::PayloadType,
};
use crate::{CaseDef, ConditionDef, ListenerDef};

pub(crate) struct Definition<C: Context + ?Sized> {
    pub signal: Rc<LiveSignal<C>>,
    pub group: Option<Rc<Group<C>>>,
    pub is_enabled: bool,
    pub is_once: bool,
    pub cooldown: Option<Duration>,
    pub responses: Box<[Rc<LiveResponse<C>>]>,
    conditions: Box<[LiveCondition<C>]>,
    /// Empty for a listener that runs all its responses.
    cases: Box<[Case<C>]>,
    is_random: bool,
}

struct Case<C: Context + ?Sized> {
    conditions: Box<[LiveCondition<C>]>,
    responses: Range<usize>,
}

impl<C: Context + ?Sized> Definition<C> {
    /// That of a listener which always responds.
    pub fn plain(signal: Rc<LiveSignal<C>>, responses: Box<[Rc<LiveResponse<C>>]>) -> Self {
        Self {
            signal,
            group: None,
            is_enabled: true,
            is_once: false,
            cooldown: None,
            responses,
            conditions: Box::default(),
            cases: Box::default(),
            is_random: false,
        }
    }

    /// `def` must have passed the check, and its signals be in the library.
    pub fn new(library: &Rc<Core<C>>, def: &ListenerDef) -> Self {
        let signal = library.declared_signal(&def.signal);
        let conditions = |defs: &[ConditionDef]| {
            defs.iter().map(|it| LiveCondition::new(library, it, &signal)).collect()
        };
        let case = |it: &CaseDef| Case {
            conditions: conditions(&it.when),
            responses: it.responses.clone(),
        };
        let responses = def.responses.iter().enumerate();
        Self {
            group: def.group.as_ref().map(|name| library.group(name)),
            is_enabled: def.enabled,
            is_once: def.once,
            cooldown: def.cooldown,
            responses: responses
                .map(|(position, it)| LiveResponse::of(library, position, it))
                .collect(),
            conditions: conditions(&def.when),
            cases: def.cases.iter().map(case).collect(),
            is_random: def.random,
            signal,
        }
    }

    pub fn is_group_on(&self) -> bool {
        self.group.as_ref().is_none_or(|group| group.is_on.get())
    }

    /// The responses that its conditions lead to.
    #[inline(always)]
    pub(super) fn choose(
        &self,
        dispatch: &Dispatch<'_, C>,
    ) -> Result<&[Rc<LiveResponse<C>>], Silence<'_, C>> {
        match self.conditions.iter().find(|it| !it.holds(dispatch)) {
            Some(failed) => Err(Silence::Condition(failed)),
            None if self.cases.is_empty() => Ok(&self.responses),
            None => Ok(&self.responses
                [self.choose_case(dispatch).ok_or(Silence::NoCase)?.responses.clone()]),
        }
    }

    fn choose_case(&self, dispatch: &Dispatch<'_, C>) -> Option<&Case<C>> {
        let mut holding =
            self.cases.iter().filter(|case| case.conditions.iter().all(|it| it.holds(dispatch)));
        if !self.is_random {
            return holding.next();
        }
        // Letting the nth take over one time in n makes them all as likely, and tests each only once.
        let takes_over = |n| dispatch.library.chance.draw(|it| it.rand_range(0..n)) == 0;
        holding.zip(1..).filter(|(_, n)| takes_over(*n)).last().map(|(case, _)| case)
    }

    /// Whether it is for one payload, as each of many doors is for its own plate, and not for this.
    pub(super) fn is_for_another(&self, dispatch: &Dispatch<'_, C>) -> bool {
        self.conditions.iter().any(|it| it.picks_payload() && !it.holds(dispatch))
    }

    /// Whether it would work on a signal with this payload.
    pub fn accepts(&self, library: &Core<C>, payload: &PayloadType<C>) -> bool {
        let mut conditions =
            self.conditions.iter().chain(self.cases.iter().flat_map(|it| &it.conditions));
        payload.name == self.signal.payload.name
            || !conditions.any(LiveCondition::tests_payload)
                && self.responses.iter().all(|it| it.accepts(library, payload))
    }
}
