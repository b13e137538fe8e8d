//! Putting the wiring in a saved state.

use std::rc::Rc;

use callback_core::{Context, NoContext};

use super::{
    delays::Carried,
    library::Core,
    listener::Listener,
    response::{Argument, LiveResponse, Work},
    signal::LiveSignal,
};
use crate::{
    Code, Diagnostic, Error, Kind, Literal, PendingDelay, Report, ResponseState, Severity,
    SignalLibrary, SignalListener, Subject, WiringState, files::BuiltIn, suggestion::Names,
    text::shown,
};

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Puts the wiring in a saved state. See [`restore_with`](Self::restore_with).
    pub fn restore(&self, state: &WiringState) -> Report
    where
        (): NoContext<C>,
    {
        self.restore_with(state, &mut <()>::nothing())
    }

    /// Puts the loaded wiring in a saved state, and all that `state` does not mention as the files
    /// have it. No listener responds to this; the observers of a value that changes hear of it.
    ///
    /// The report warns of each part that the files no longer have a place for, which is left out.
    pub fn restore_with(&self, state: &WiringState, context: &mut C::Of<'_>) -> Report {
        let (core, mut warnings) = (&self.0, Vec::new());
        let mut warn = |kind, name: &str, outcome: Result<(), Error>| {
            warnings.extend(outcome.err().map(|cause| left_out(kind, name, &cause)));
        };
        core.reset_state();
        core.chance.state.update(|fresh| state.generator.or(fresh));
        for (name, ron) in &state.values {
            // The game may have gone on reading an old name, which then is in the state as well.
            let present = core.present_name(Kind::Signal, &name.as_str().into());
            let name = if state.values.contains_key(&*present) { name.as_str() } else { &present };
            warn(Kind::Signal, name, core.restore_value(name, ron));
        }
        for (name, signal) in &state.moved {
            warn(Kind::Listener, name, core.restore_move(name, signal));
        }
        let mut runs = Vec::new();
        for saved in &state.listeners {
            let outcome = core.saved_listener(&saved.name).map(|listener| {
                saved.is_enabled.iter().for_each(|it| listener.set_enabled(core, *it));
                listener.set_limits(core, saved.is_spent, saved.cooldown_left);
                for response in &saved.delayed {
                    runs.extend(
                        response.pending.iter().map(|run| (listener.clone(), response, run)),
                    );
                }
            });
            warn(Kind::Listener, &saved.name, outcome);
        }
        runs.sort_by_key(|(.., run)| run.order);
        for (listener, response, run) in runs {
            warn(Kind::Listener, &listener.name, core.restore_run(&listener, response, run));
        }
        warnings.dedup();
        let observed = core.signals_where(|it| it.memory().is_some_and(|it| it.is_observed()));
        observed.iter().filter_map(|it| it.memory()).for_each(|it| it.tell_observers(context));
        Report::new(None, warnings)
    }
}

impl<C: Context + ?Sized> Core<C> {
    fn saved_listener(&self, name: &str) -> Result<Rc<Listener<C>>, Error> {
        let found = self.listeners.borrow().get(&self.present_name(Kind::Listener, &name.into()));
        found.ok_or_else(|| gone(Kind::Listener, name))
    }

    fn saved_signal(&self, name: &str) -> Result<Rc<LiveSignal<C>>, Error> {
        self.signal_once_named(&name.into()).ok_or_else(|| gone(Kind::Signal, name))
    }

    fn restore_value(&self, name: &str, ron: &str) -> Result<(), Error> {
        let signal = self.signals.borrow().get(name).cloned();
        let signal = signal.ok_or_else(|| gone(Kind::Signal, name))?;
        let memory = signal.memory().ok_or_else(|| Error::NoInitial(name.into()))?;
        memory.set(&*(signal.payload.value_type.decode)(&Literal::new(ron)?)?);
        Ok(())
    }

    fn restore_move(&self, listener: &str, signal: &str) -> Result<(), Error> {
        let signal = crate::AnySignal::of(self.saved_signal(signal)?);
        SignalListener::of(self.saved_listener(listener)?).set_signal(&signal)
    }

    fn restore_run(
        self: &Rc<Self>,
        listener: &Listener<C>,
        saved: &ResponseState,
        run: &PendingDelay,
    ) -> Result<(), Error> {
        // The listener's own literal, if it has this one, knows the RON extensions of its file.
        let literal = |ron: &str| {
            let definition = listener.definition();
            let mut own =
                definition.responses.iter().filter_map(|it| it.with.as_ref()?.literal.clone());
            own.find(|it| it.text() == ron).map_or_else(|| Literal::new(ron), Ok)
        };
        let with = saved.with.as_deref().map(literal).transpose()?;
        let payload = run.payload.as_deref().map(literal).transpose()?;
        let (work, with) = match (BuiltIn::named(&saved.action), with) {
            (Some(built_in), Some(target)) => (self.saved_built_in(built_in, &target)?, None),
            (_, with) => (Work::Call(self.action(&saved.action)), with),
        };
        let response = LiveResponse::new(work, with.clone().map(Argument::written));
        if let Some(takes) = response.takes(self).filter(|takes| !takes.is::<()>()) {
            (takes.decode)(&with.or(payload.clone()).map_or_else(|| Literal::new("()"), Ok)?)?;
        }
        let carried = payload.map_or(Carried::Nothing, |it| Carried::Text(Argument::written(it)));
        self.delays.start(listener.time(), run.remaining, response.into(), carried);
        Ok(())
    }

    fn saved_built_in(&self, built_in: BuiltIn, target: &Literal) -> Result<Work<C>, Error> {
        let kind = built_in.target_kind();
        let target = self.present_name(kind, &target.parse::<String>()?.into());
        let exists = match kind {
            Kind::Signal => self.signals.borrow().contains_key(&target),
            Kind::Listener => self.listeners.borrow().get(&target).is_some(),
            Kind::Emitter => self.emitters.borrow().get(&target).is_some(),
        };
        if exists { Ok(Work::BuiltIn(built_in, target)) } else { Err(gone(kind, &target)) }
    }
}

/// With no suggestion: one for each of many names would take long, and nobody has mistyped them.
fn gone(kind: Kind, name: &str) -> Error {
    Names::new([]).not_found(kind, name)
}

fn left_out(kind: Kind, name: &str, cause: &Error) -> Diagnostic {
    let code = if matches!(cause, Error::BadValue(_)) { Code::WrongType } else { Code::Missing };
    let message = format!("the saved {kind} {} is not fully restored: {cause}", shown(name));
    let warning = Diagnostic::error(code, message).severity(Severity::Warning);
    let warning = warning.about(Subject::new(kind, name));
    match cause {
        Error::NotFound { .. } => {
            warning.help("if it has been renamed, list the old name in its `was`")
        }
        _ => warning,
    }
}
