//! The responses of listeners that are made in code.

use std::{
    any::{Any, type_name},
    rc::Rc,
};

use callback_core::Context;

use super::{
    library::Core,
    response::{Argument, LiveResponse, Work},
    stored::PayloadType,
};
use crate::{Error, Payload, files::BuiltIn};

/// One response of a listener that is made in code.
#[derive(Clone, Debug)]
pub struct Response(Intent);

#[derive(Clone, Debug)]
enum Intent {
    /// With any fixed value, and the name of its type.
    Call(Rc<str>, Option<(Rc<dyn Any>, &'static str)>),
    BuiltIn(BuiltIn, Rc<str>),
}

impl Response {
    /// Calls an action with the payload, or with nothing if it takes `&()`.
    pub fn action(name: &str) -> Self {
        Self(Intent::Call(name.into(), None))
    }

    /// Calls an action with a fixed value.
    pub fn fixed<T: Payload>(action: &str, value: T) -> Self {
        Self(Intent::Call(action.into(), Some((Rc::new(value), type_name::<T>()))))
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

    /// Readies it for a listener to a signal with this payload.
    pub(super) fn into_live<C: Context + ?Sized>(
        self,
        library: &Rc<Core<C>>,
        payload: &PayloadType<C>,
    ) -> Result<Rc<LiveResponse<C>>, Error> {
        let (name, fixed) = match self.0 {
            Intent::Call(name, fixed) => (name, fixed),
            Intent::BuiltIn(built_in, target) => {
                match built_in {
                    BuiltIn::Emit => drop(library.use_emitter(&target)?),
                    _ => drop(library.use_listener(&target)?),
                }
                return Ok(LiveResponse::new(Work::BuiltIn(built_in, target), None).into());
            }
        };
        let action = library.action(&name);
        if let Some(takes) = action.takes.get() {
            let (fits, wanted) = match &fixed {
                Some((value, rust_name)) => (takes.accepts(&**value), *rust_name),
                None => (takes.is::<()>() || takes.id == payload.value_type.id, &*payload.name),
            };
            if !fits {
                let (name, has) = (name.to_string(), library.name_of(takes).to_string());
                return Err(Error::WrongPayload { name, has, wanted: wanted.into() });
            }
        }
        let with = fixed.map(|(value, _)| Argument::fixed(value));
        Ok(LiveResponse::new(Work::Call(action), with).into())
    }
}
