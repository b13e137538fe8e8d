//! One response, ready to run.

use std::{
    any::{Any, TypeId},
    cell::{Cell, RefCell},
    io::Write,
    rc::{Rc, Weak},
};

use callback_core::Context;

use super::{
    action::Action,
    delay::Delay,
    emitter::Emitter,
    function::BoundCall,
    library::{Core, Slots},
    listener::Listener,
    registry::Registry,
    slot::Slot,
    stored::PayloadType,
};
use crate::{Literal, ResponseDef, files::BuiltIn, payload::Value, text::shown};

pub(super) struct Step<C: Context + ?Sized> {
    /// The name of its action, built in or not.
    pub action: Rc<str>,
    pub delay: Option<Box<Delay<C>>>,
    work: Work<C>,
}

enum Work<C: Context + ?Sized> {
    Call(Call<C>),
    Emit(Target<Emitter<C>>),
    Switch(Target<Listener<C>>, bool),
    Forward(Rc<Slot<C>>),
}

pub(super) struct Call<C: Context + ?Sized> {
    pub action: Rc<Action<C>>,
    argument: Argument,
    has_complained: Cell<bool>,
}

pub(super) enum Argument {
    Payload,
    Fixed(Rc<dyn Value>),
    Written(Box<Written>),
}

/// A literal, and what it is as the type that its action last took.
pub(super) struct Written {
    literal: Literal,
    decoded_as: Cell<Option<TypeId>>,
    /// The literal itself if it is no such value, which no action accepts.
    value: RefCell<Rc<dyn Value>>,
}

impl Written {
    #[inline]
    fn value_for<C: Context + ?Sized>(&self, action: &Action<C>) -> Rc<dyn Value> {
        if self.decoded_as.get() != action.takes().map(|takes| takes.id) {
            self.decode(action);
        }
        self.value.borrow().clone()
    }

    #[cold]
    fn decode<C: Context + ?Sized>(&self, action: &Action<C>) {
        self.decoded_as.set(action.takes().map(|takes| takes.id));
        let value = action.takes().and_then(|takes| (takes.decode)(&self.literal).ok());
        self.value.replace(value.unwrap_or_else(|| Rc::new(self.literal.clone())));
    }
}

/// An asset that is looked up when it is first needed, and again if a load has dropped it.
struct Target<T> {
    name: Rc<str>,
    found: RefCell<Weak<T>>,
}

impl<T> Target<T> {
    fn get<C: Context + ?Sized>(
        &self,
        listener: &Listener<C>,
        registry: fn(&Core<C>) -> &RefCell<Registry<T>>,
    ) -> Option<Rc<T>> {
        let found = self.found.borrow().upgrade();
        found.or_else(|| {
            let found = registry(&*listener.library.upgrade()?).borrow().get(&self.name)?;
            self.found.replace(Rc::downgrade(&found));
            Some(found)
        })
    }
}

impl<C: Context + ?Sized> Step<C> {
    pub fn call(action: Rc<Action<C>>, argument: Argument) -> Self {
        let (name, has_complained) = (action.name.clone(), false.into());
        Self {
            action: name,
            delay: None,
            work: Work::Call(Call { action, argument, has_complained }),
        }
    }

    /// `slots` must have the target of a `carrot.forward`.
    pub fn built_in(built_in: BuiltIn, name: Rc<str>, slots: &Slots<C>) -> Self {
        let work = match built_in {
            BuiltIn::Emit => Work::Emit(Target { name, found: RefCell::default() }),
            BuiltIn::Enable | BuiltIn::Disable => Work::Switch(
                Target { name, found: RefCell::default() },
                built_in == BuiltIn::Enable,
            ),
            BuiltIn::Forward => Work::Forward(slots[&name].clone()),
        };
        Self { action: built_in.name().into(), delay: None, work }
    }

    pub fn authored(library: &Rc<Core<C>>, def: &ResponseDef, slots: &Slots<C>) -> Self {
        let step = match (def.built_in(), &def.with) {
            (Some((built_in, target)), _) => Self::built_in(built_in, target.clone(), slots),
            (None, None) => Self::call(library.action(&def.action), Argument::Payload),
            (None, Some(literal)) => {
                let (action, literal) = (library.action(&def.action), literal.clone());
                let value = RefCell::new(Rc::new(()) as Rc<dyn Value>);
                let written = Written { literal, decoded_as: None.into(), value };
                // Now, so that the first dispatch need not allocate.
                written.decode(&action);
                Self::call(action, Argument::Written(written.into()))
            }
        };
        let delay = def.delay.map(|time| Delay::new(time, def.action.clone(), def.with.clone()));
        Self { delay: delay.map(Box::new), ..step }
    }

    /// Whether it needs the payload. An action that is not registered yet may.
    pub fn passes_payload(&self) -> bool {
        match &self.work {
            Work::Call(Call { action, argument: Argument::Payload, .. }) => {
                !action.takes_nothing.get()
            }
            Work::Forward(target) => !target.payload.value_type.is::<()>(),
            _ => false,
        }
    }

    /// Whether it is known to need the payload, which it is not while its action is unregistered.
    pub fn surely_passes_payload(&self) -> bool {
        self.passes_payload() && !self.is_unregistered()
    }

    pub fn is_unregistered(&self) -> bool {
        matches!(&self.work, Work::Call(call) if call.action.takes().is_none())
    }

    /// Whether a file could give it this payload.
    pub fn accepts(&self, payload: &PayloadType<C>) -> bool {
        let takes = match &self.work {
            Work::Call(call) => call.action.takes(),
            Work::Forward(target) => Some(target.payload.value_type),
            _ => None,
        };
        !self.passes_payload()
            || takes.is_none_or(|takes| takes.id == payload.value_type.id)
                && (self.delay.is_none() || payload.is_stored())
    }

    /// Whether it can run with what was kept for it, now that its signal has this payload.
    pub fn can_resume(&self, kept: &dyn Any, payload: &PayloadType<C>) -> bool {
        !self.surely_passes_payload() || kept.type_id() == payload.value_type.id
    }

    /// What it does, if that is only to call an action at once.
    pub fn plain_call(&self) -> Option<&Call<C>> {
        if let (Work::Call(call), None) = (&self.work, &self.delay) { Some(call) } else { None }
    }

    #[inline]
    pub fn run(&self, listener: &Listener<C>, payload: &dyn Value, context: &mut C::Of<'_>) {
        match &self.work {
            Work::Call(call) => call.run(listener, payload, context),
            _ => self.run_built_in(listener, payload, context),
        }
        listener.tracer.end_response();
    }

    #[inline(never)]
    fn run_built_in(&self, listener: &Listener<C>, payload: &dyn Value, context: &mut C::Of<'_>) {
        let trace =
            |target: &Rc<str>| listener.tracer.action(&listener.name, &self.action, target, true);
        match &self.work {
            Work::Emit(target) => {
                trace(&target.name);
                if let Some(emitter) = target.get(listener, |library| &library.emitters) {
                    emitter.dispatch(None, context);
                }
            }
            Work::Switch(target, is_enabled) => {
                trace(&target.name);
                if let Some(other) = target.get(listener, |library| &library.listeners) {
                    other.set_enabled(*is_enabled);
                }
            }
            Work::Forward(target) => {
                trace(&target.name);
                target.signal.dispatch(if self.passes_payload() { payload } else { &() }, context);
            }
            Work::Call(_) => {}
        }
    }
}

impl<C: Context + ?Sized> Call<C> {
    /// Its action's only function if that gets the payload, or else the call with a fixed value.
    pub fn bind(&self) -> (Option<Rc<dyn Any>>, Option<BoundCall<C>>) {
        let Some(function) = self.action.only_function() else { return (None, None) };
        match self.fixed() {
            Some(value) => (None, function.bind(value)),
            None if self.action.takes_nothing.get() => (None, function.bind(Rc::new(()))),
            None => (Some(function), None),
        }
    }

    #[inline]
    fn fixed(&self) -> Option<Rc<dyn Value>> {
        match &self.argument {
            Argument::Payload => None,
            Argument::Fixed(value) => Some(value.clone()),
            Argument::Written(written) => Some(written.value_for(&self.action)),
        }
    }

    #[inline]
    fn run(&self, listener: &Listener<C>, payload: &dyn Value, context: &mut C::Of<'_>) {
        let fixed = self.fixed();
        let value =
            fixed.as_deref().unwrap_or(if self.action.takes_nothing.get() { &() } else { payload });
        // Those that `value` was chosen for: an observer may register another.
        let functions = self.action.functions.snapshot();
        if listener.tracer.is_on() {
            self.trace(listener, value);
        }
        for callback in &*functions {
            if !callback.is_blocked.get() && !callback.function.call(value, context) {
                self.complain(listener, value);
            }
        }
    }

    #[cold]
    fn trace(&self, listener: &Listener<C>, value: &dyn Value) {
        let fits = self.action.takes().is_some_and(|it| it.id == (value as &dyn Any).type_id());
        let is_open = self.action.functions.snapshot().iter().any(|it| !it.is_blocked.get());
        listener.tracer.action(&listener.name, &self.action.name, value, fits && is_open);
    }

    /// A load refuses this mistake, unless the action is registered only afterwards.
    #[cold]
    fn complain(&self, listener: &Listener<C>, value: &dyn Value) {
        let Some(takes) = self.action.takes().filter(|_| !self.has_complained.replace(true)) else {
            return;
        };
        let payload = listener.signal().payload.clone();
        let reason = if (value as &dyn Any).is::<()>() && takes.id == payload.value_type.id {
            format!("a delayed {} needs `register_stored_payload`", shown(&payload.name))
        } else {
            format!(
                "it takes `{}`, and was given {}",
                takes.rust_name,
                shown(&format!("{value:?}"))
            )
        };
        let (listener, action) = (shown(&listener.name), shown(&self.action.name));
        _ = writeln!(std::io::stderr(), "the listener {listener} skips {action}: {reason}");
    }
}
