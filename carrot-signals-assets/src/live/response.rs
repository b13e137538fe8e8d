//! One response, ready to run.

use std::{
    any::{Any, TypeId},
    cell::{Cell, RefCell},
    io::Write,
    rc::Rc,
    time::Duration,
};

use callback_core::Context;

use super::{
    action::Action,
    delays::Carried,
    library::Core,
    listener::{Dispatch, Listener},
    observe::Sender,
    signal::LiveSignal,
    stored::PayloadType,
};
use crate::{Kind, Literal, ResponseDef, files::BuiltIn, payload::ValueType, text::shown};

pub(crate) struct LiveResponse<C: Context + ?Sized> {
    /// The name of its action, built in or not.
    pub action: Rc<str>,
    /// Among its listener's responses. One from a saved state has none.
    pub position: Option<usize>,
    pub work: Work<C>,
    /// What it passes in place of the payload.
    pub with: Option<Box<Argument>>,
    /// The signal whose remembered value it passes in place of the payload.
    from: Option<Rc<LiveSignal<C>>>,
    delay: Option<Duration>,
    has_complained: Cell<bool>,
}

pub(crate) enum Work<C: Context + ?Sized> {
    Call(Rc<Action<C>>),
    /// The target goes by name, so that a pending response finds it after a reload or a restore.
    BuiltIn(BuiltIn, Rc<str>),
}

/// A fixed value. One that was written is read as whatever type its action takes at the time.
pub(crate) struct Argument {
    pub literal: Option<Literal>,
    read_as: Cell<Option<TypeId>>,
    /// The literal itself if it is no such value, which no action accepts.
    value: RefCell<Rc<dyn Any>>,
}

impl Argument {
    pub fn fixed(value: Rc<dyn Any>) -> Box<Self> {
        Box::new(Self { literal: None, read_as: None.into(), value: value.into() })
    }

    pub fn written(literal: Literal) -> Box<Self> {
        let value = RefCell::new(Rc::new(()) as Rc<dyn Any>);
        Box::new(Self { literal: Some(literal), read_as: None.into(), value })
    }

    #[inline]
    pub fn value_as(&self, wanted: Option<ValueType>) -> Rc<dyn Any> {
        if let (Some(literal), Some(wanted)) = (&self.literal, wanted)
            && self.read_as.replace(Some(wanted.id)) != Some(wanted.id)
        {
            self.value
                .replace((wanted.decode)(literal).unwrap_or_else(|_| Rc::new(literal.clone())));
        }
        self.value.borrow().clone()
    }
}

impl<C: Context + ?Sized> LiveResponse<C> {
    /// One with no delay.
    pub fn new(work: Work<C>, with: Option<Box<Argument>>) -> Self {
        let action = match &work {
            Work::Call(action) => action.name.clone(),
            Work::BuiltIn(built_in, _) => built_in.name().into(),
        };
        Self {
            action,
            position: None,
            work,
            with,
            from: None,
            delay: None,
            has_complained: false.into(),
        }
    }

    /// `def` must have passed the check, and its signals be in the library.
    pub fn of(library: &Rc<Core<C>>, position: usize, def: &ResponseDef) -> Rc<Self> {
        let (work, with) = match def.built_in() {
            Some((built_in, target)) => (
                Work::BuiltIn(built_in, target.clone()),
                def.with.clone().filter(|_| built_in.takes_value()),
            ),
            None => (Work::Call(library.action(&def.action)), def.with.clone()),
        };
        let from = def.from.as_ref().map(|name| library.declared_signal(name));
        let response = Self {
            position: Some(position),
            from,
            delay: def.delay,
            ..Self::new(work, with.map(Argument::written))
        };
        // Now, so that the first dispatch need not allocate.
        response.with.iter().for_each(|with| drop(with.value_as(response.takes(library))));
        Rc::new(response)
    }

    /// The type of the value that it passes on. `None` while its action or its target is missing.
    #[inline]
    pub fn takes(&self, library: &Core<C>) -> Option<ValueType> {
        match &self.work {
            Work::Call(action) => action.takes.get(),
            Work::BuiltIn(BuiltIn::Forward | BuiltIn::Send | BuiltIn::Add, target) => {
                Some(library.signal_once_named(target)?.payload.value_type)
            }
            Work::BuiltIn(..) => Some(ValueType::of::<()>()),
        }
    }

    pub fn is_unregistered(&self) -> bool {
        matches!(&self.work, Work::Call(action) if action.takes.get().is_none())
    }

    /// Whether it needs the payload. An action that is not registered yet may.
    fn passes_payload(&self, library: &Core<C>) -> bool {
        self.with.is_none()
            && self.from.is_none()
            && self.takes(library).is_none_or(|takes| !takes.is::<()>())
    }

    /// Whether a file could give it this payload.
    pub fn accepts(&self, library: &Core<C>, payload: &PayloadType<C>) -> bool {
        !self.passes_payload(library)
            || self.takes(library).is_none_or(|takes| takes.id == payload.value_type.id)
                && (self.delay.is_none() || payload.is_stored())
    }

    /// Runs it, or begins its delay.
    #[inline(always)]
    pub(super) fn start(
        self: &Rc<Self>,
        dispatch: &Dispatch<'_, C>,
        listener: &Listener<C>,
        payload: &dyn Any,
        context: &mut C::Of<'_>,
    ) {
        if self.from.is_none() && self.delay.is_none() {
            self.run(dispatch.library, &listener.name, payload, context);
        } else {
            self.start_with_copy(dispatch, listener, payload, context);
        }
    }

    #[inline(never)]
    fn start_with_copy(
        self: &Rc<Self>,
        Dispatch { library, signal, .. }: &Dispatch<'_, C>,
        listener: &Listener<C>,
        payload: &dyn Any,
        context: &mut C::Of<'_>,
    ) {
        let remembered = self.from.as_ref().and_then(|it| it.payload.keep(&*it.memory()?.value()));
        let payload = remembered.as_ref().map_or(payload, |kept| kept.value());
        let Some(delay) = self.delay else {
            return self.run(library, &listener.name, payload, context);
        };
        let source = &self.from.as_deref().unwrap_or(signal).payload;
        let is_needed = self.from.is_some() || self.passes_payload(library);
        let kept = is_needed.then(|| source.keep(payload)).flatten();
        let carried = kept.map_or(Carried::Nothing, Carried::Value);
        if library.delays.start(listener.time(), delay, self.clone(), carried)
            && library.log.is_on()
        {
            library.log_delay(&listener.name, self, payload, delay);
        }
    }

    #[inline(always)]
    pub fn run(
        &self,
        library: &Core<C>,
        listener: &Rc<str>,
        payload: &dyn Any,
        context: &mut C::Of<'_>,
    ) {
        let fixed = self.with.as_ref().map(|with| with.value_as(self.takes(library)));
        let value = fixed.as_deref().unwrap_or(payload);
        let _response = library.log.is_on().then(|| library.log_response(listener, self, value));
        match &self.work {
            Work::Call(action) if action.call(value, context) => {}
            Work::Call(action) => self.complain(listener, action),
            Work::BuiltIn(built_in, target) => {
                run_built_in(library, *built_in, target, value, context);
            }
        }
    }

    /// A load refuses this mistake, unless the action is registered only afterwards.
    #[cold]
    fn complain(&self, listener: &str, action: &Action<C>) {
        let Some(takes) = action.takes.get().filter(|_| !self.has_complained.replace(true)) else {
            return;
        };
        let advice = match self.delay.is_some() && self.with.is_none() {
            true => ", or a payload that needs `register_stored_payload` to be delayed",
            false => "",
        };
        _ = writeln!(
            std::io::stderr(),
            "the listener {} skips {}: it takes `{}`, and was given another type{advice}",
            shown(listener),
            shown(&self.action),
            takes.rust_name,
        );
    }
}

/// Does nothing if the files have lost the target.
#[inline(never)]
fn run_built_in<C: Context + ?Sized>(
    library: &Core<C>,
    built_in: BuiltIn,
    target: &Rc<str>,
    value: &dyn Any,
    context: &mut C::Of<'_>,
) -> Option<()> {
    let (signal, sender) = (|| library.signal_once_named(target), Sender::default());
    let listener = || library.listeners.borrow().get(&library.present_name(Kind::Listener, target));
    let emitter = || library.emitters.borrow().get(&library.present_name(Kind::Emitter, target));
    match built_in {
        BuiltIn::Emit => emitter()?.dispatch(sender, context),
        BuiltIn::Enable => listener()?.set_enabled(library, true),
        BuiltIn::Disable => listener()?.set_enabled(library, false),
        BuiltIn::Cancel => library.delays.cancel(&listener()?.time()),
        BuiltIn::Forward | BuiltIn::Send => {
            let signal = signal()?;
            signal.send(
                if signal.payload.value_type.is::<()>() { &() } else { value },
                sender,
                context,
            );
        }
        BuiltIn::Add => signal()?.add(value, sender, context),
        BuiltIn::Toggle => signal()?.toggle(sender, context),
    }
    Some(())
}
