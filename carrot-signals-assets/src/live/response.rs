//! What a listener does when its signal is dispatched.

use std::{
    any::{Any, TypeId},
    cell::{Cell, RefCell},
    fmt::Debug,
    io::Write,
    rc::{Rc, Weak},
};

use super::{
    action::Action, library::Core, listener::SignalListener, slot::PayloadType, trace::Tracer,
};
use crate::{
    Error, Kind, Literal, Payload, ResponseDef,
    files::BuiltIn,
    payload::{Value, ValueType},
    text::shown,
};

/// One response of a listener that is made in code.
#[derive(Clone, Debug)]
pub struct Response(Plan);

#[derive(Clone, Debug)]
enum Plan {
    Call(Rc<str>, Option<Rc<dyn Value>>),
    BuiltIn(BuiltIn, Rc<str>),
}

impl Response {
    /// Calls an action with the payload, or with nothing if it takes `&()`.
    pub fn action(name: &str) -> Self {
        Self(Plan::Call(name.into(), None))
    }

    /// Calls an action with a fixed value.
    pub fn fixed<T: Payload>(action: &str, value: T) -> Self {
        Self(Plan::Call(action.into(), Some(Rc::new(value))))
    }

    /// Fires an emitter from the files.
    pub fn emit(emitter: &str) -> Self {
        Self(Plan::BuiltIn(BuiltIn::Emit, emitter.into()))
    }

    /// Enables a listener from the files.
    pub fn enable(listener: &str) -> Self {
        Self(Plan::BuiltIn(BuiltIn::Enable, listener.into()))
    }

    /// Disables a listener from the files.
    pub fn disable(listener: &str) -> Self {
        Self(Plan::BuiltIn(BuiltIn::Disable, listener.into()))
    }
}

pub(super) enum Step<C: 'static> {
    Call {
        action: Rc<Action<C>>,
        argument: Argument,
        has_complained: Cell<bool>,
    },
    /// The target is looked up by name each time, and so follows reloads.
    BuiltIn {
        built_in: BuiltIn,
        name: Rc<str>,
        target: Rc<str>,
    },
}

pub(super) enum Argument {
    Payload,
    Fixed(Rc<dyn Value>),
    Written(Literal, RefCell<Option<Decoded>>),
}

/// A literal as the type that its action last took, if it is one.
type Decoded = (TypeId, Option<Rc<dyn Value>>);

impl Argument {
    /// Calls `body` with what an action of this type receives, unless nothing here fits it.
    #[inline]
    fn lend(&self, takes: ValueType, payload: &dyn Value, body: impl FnOnce(&dyn Value)) -> bool {
        let decoded;
        let value = match self {
            Self::Payload if takes.is::<()>() => Some(&() as &dyn Value),
            Self::Payload => Some(payload),
            Self::Fixed(value) => Some(&**value),
            Self::Written(literal, cache) => {
                if cache.borrow().as_ref().is_none_or(|(id, _)| *id != takes.id) {
                    cache.replace(Some((takes.id, (takes.decode)(literal).ok())));
                }
                decoded = cache.borrow().as_ref().and_then(|(_, value)| value.clone());
                decoded.as_deref()
            }
        };
        value.filter(|value| (*value as &dyn Any).type_id() == takes.id).map(body).is_some()
    }

    fn unconverted<'a>(&'a self, payload: &'a dyn Value) -> &'a dyn Debug {
        match self {
            Self::Payload => payload,
            Self::Fixed(value) => value,
            Self::Written(literal, _) => literal,
        }
    }
}

impl<C> Step<C> {
    pub fn authored(library: &Core<C>, def: &ResponseDef) -> Self {
        if let Some((built_in, target)) = def.built_in.clone() {
            return Self::BuiltIn { built_in, name: def.action.clone(), target };
        }
        let action = library.action(&def.action);
        let argument =
            def.with.clone().map_or(Argument::Payload, |it| Argument::Written(it, None.into()));
        if let Some(takes) = action.takes() {
            // Decodes it now, so that the first dispatch need not allocate.
            argument.lend(takes, &(), |_| {});
        }
        Self::Call { action, argument, has_complained: Cell::new(false) }
    }

    pub fn coded(
        library: &Core<C>,
        response: Response,
        payload: &PayloadType<C>,
    ) -> Result<Self, Error> {
        let (name, fixed) = match response.0 {
            Plan::Call(name, fixed) => (name, fixed),
            Plan::BuiltIn(built_in, target) => {
                match built_in {
                    BuiltIn::Emit => drop(library.emitters.borrow().find(Kind::Emitter, &target)?),
                    _ => drop(library.listeners.borrow().find(Kind::Listener, &target)?),
                }
                return Ok(Self::BuiltIn { built_in, name: built_in.name().into(), target });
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
        let argument = fixed.map_or(Argument::Payload, Argument::Fixed);
        Ok(Self::Call { action, argument, has_complained: Cell::new(false) })
    }

    pub fn action_name(&self) -> &Rc<str> {
        match self {
            Self::Call { action, .. } => &action.name,
            Self::BuiltIn { name, .. } => name,
        }
    }
}

/// The part of a listener that its handler holds, which must not keep the listener alive.
pub(super) struct Script<C: 'static> {
    pub name: Rc<str>,
    pub steps: RefCell<Rc<[Step<C>]>>,
    /// The number of the handler that may respond, or 0. A signal still calls a removed handler in
    /// the dispatches under way, and a listener must not respond to those.
    pub connection: Cell<u64>,
    pub library: Weak<Core<C>>,
    pub tracer: Rc<Tracer>,
}

impl<C> Script<C> {
    pub fn run(&self, connection: u64, payload: &dyn Value, context: &mut C) {
        let steps = self.steps.borrow().clone();
        for step in steps.iter().take_while(|_| self.connection.get() == connection) {
            match step {
                Step::Call { action, argument, has_complained } => {
                    let takes = action.takes();
                    let was_called = takes.is_some_and(|takes| {
                        argument.lend(takes, payload, |value| {
                            self.trace(&action.name, value, true);
                            action.functions.dispatch_with(value, context);
                        })
                    });
                    if !was_called {
                        let value = argument.unconverted(payload);
                        self.trace(&action.name, value, false);
                        if let Some(takes) = takes.filter(|_| !has_complained.replace(true)) {
                            self.complain(&action.name, takes, value);
                        }
                    }
                }
                Step::BuiltIn { built_in, name, target } => {
                    self.trace(name, target, true);
                    self.run_built_in(*built_in, target, context);
                }
            }
        }
        if self.tracer.is_on() {
            self.tracer.end_listener();
        }
    }

    fn run_built_in(&self, built_in: BuiltIn, target: &str, context: &mut C) {
        let Some(library) = self.library.upgrade() else { return };
        if built_in == BuiltIn::Emit {
            let emitter = library.emitters.borrow().get(target);
            emitter.iter().for_each(|emitter| emitter.dispatch(context));
        } else {
            let listener = library.listeners.borrow().get(target).map(SignalListener);
            listener.iter().for_each(|listener| listener.set_enabled(built_in == BuiltIn::Enable));
        }
    }

    #[inline]
    fn trace(&self, action: &Rc<str>, value: &dyn Debug, called: bool) {
        if self.tracer.is_on() {
            self.tracer.action(&self.name, action, value, called);
        }
    }

    /// A load refuses this mistake, unless the action is registered only afterwards.
    #[cold]
    fn complain(&self, action: &str, takes: ValueType, value: &dyn Debug) {
        let (listener, action, value) =
            (shown(&self.name), shown(action), shown(&format!("{value:?}")));
        let reason = format_args!("it takes `{}`, and was given {value}", takes.rust_name);
        _ = writeln!(std::io::stderr(), "the listener {listener} skips {action}: {reason}");
    }
}
