//! The responses of listeners that are made in code.

use std::{any::Any, rc::Rc};

use callback_core::Context;

use super::{
    library::Core,
    step::{Argument, Step},
    stored::PayloadType,
};
use crate::{Error, Payload, files::BuiltIn, payload::Value};

/// One response of a listener that is made in code.
#[derive(Clone, Debug)]
pub struct Response(Intent);

#[derive(Clone, Debug)]
enum Intent {
    Call(Rc<str>, Option<Rc<dyn Value>>),
    BuiltIn(BuiltIn, Rc<str>),
}

impl Response {
    /// Calls an action with the payload, or with nothing if it takes `&()`.
    pub fn action(name: &str) -> Self {
        Self(Intent::Call(name.into(), None))
    }

    /// Calls an action with a fixed value.
    pub fn fixed<T: Payload>(action: &str, value: T) -> Self {
        Self(Intent::Call(action.into(), Some(Rc::new(value))))
    }

    /// Fires an emitter from the files.
    pub fn emit(emitter: &str) -> Self {
        Self(Intent::BuiltIn(BuiltIn::Emit, emitter.into()))
    }

    /// Enables a listener from the files.
    pub fn enable(listener: &str) -> Self {
        Self(Intent::BuiltIn(BuiltIn::Enable, listener.into()))
    }

    /// Disables a listener from the files.
    pub fn disable(listener: &str) -> Self {
        Self(Intent::BuiltIn(BuiltIn::Disable, listener.into()))
    }

    pub(super) fn into_step<C: Context + ?Sized>(
        self,
        library: &Rc<Core<C>>,
        payload: &PayloadType<C>,
    ) -> Result<Step<C>, Error> {
        let (name, fixed) = match self.0 {
            Intent::Call(name, fixed) => (name, fixed),
            Intent::BuiltIn(built_in, target) => {
                match built_in {
                    BuiltIn::Emit => drop(library.use_emitter(&target)?),
                    _ => drop(library.use_listener(&target)?),
                }
                return Ok(Step::built_in(built_in, target, &library.signals.borrow()));
            }
        };
        let action = library.action(&name);
        if let Some(takes) = action.takes() {
            let (fits, wanted) = match &fixed {
                Some(value) => ((&**value as &dyn Any).type_id() == takes.id, format!("{value:?}")),
                None => (
                    takes.is::<()>() || takes.id == payload.value_type.id,
                    payload.name.to_string(),
                ),
            };
            if !fits {
                let (name, has) = (name.to_string(), library.name_of(takes).to_string());
                return Err(Error::WrongPayload { name, has, wanted });
            }
        }
        Ok(Step::call(action, fixed.map_or(Argument::Payload, Argument::Fixed)))
    }
}
