//! What a listener's file says, ready to run. A load makes a new one, and never changes one.

use std::{rc::Rc, time::Duration};

use callback_core::Context;

use super::{
    condition::LiveCondition, group::Group, library::Core, listener::Dispatch, observe::Silence,
    response::LiveResponse, signal::LiveSignal, stored::PayloadType,
};
use crate::ListenerDef;

pub(crate) struct Definition<C: Context + ?Sized> {
    pub signal: Rc<LiveSignal<C>>,
    pub group: Option<Rc<Group<C>>>,
    pub is_enabled: bool,
    pub is_once: bool,
    pub cooldown: Option<Duration>,
    pub responses: Box<[Rc<LiveResponse<C>>]>,
    conditions: Box<[LiveCondition<C>]>,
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
        }
    }

    /// `def` must have passed the check, and its signals be in the library.
    pub fn new(library: &Rc<Core<C>>, def: &ListenerDef) -> Self {
        let signal = library.declared_signal(&def.signal);
        Self {
            group: def.group.as_ref().map(|name| library.group(name)),
            is_enabled: def.enabled,
            is_once: def.once,
            cooldown: def.cooldown,
            responses: def.responses.iter().map(|it| LiveResponse::of(library, it)).collect(),
            conditions: def
                .when
                .iter()
                .map(|it| LiveCondition::new(library, it, &signal))
                .collect(),
            signal,
        }
    }

    pub fn is_group_on(&self) -> bool {
        self.group.as_ref().is_none_or(|group| group.is_on.get())
    }

    /// The responses that its conditions lead to.
    #[inline]
    pub(super) fn choose(
        &self,
        dispatch: &Dispatch<'_, C>,
    ) -> Result<&[Rc<LiveResponse<C>>], Silence<'_, C>> {
        match self.conditions.iter().find(|it| !it.holds(dispatch)) {
            Some(failed) => Err(Silence::Condition(failed)),
            None => Ok(&self.responses),
        }
    }

    /// Whether it would work on a signal with this payload.
    pub fn accepts(&self, library: &Core<C>, payload: &PayloadType<C>) -> bool {
        payload.name == self.signal.payload.name
            || !self.conditions.iter().any(LiveCondition::tests_payload)
                && self.responses.iter().all(|it| it.accepts(library, payload))
    }
}
