//! Doing what one tool asks, and telling it what has changed.

use std::{
    fmt,
    panic::{self, AssertUnwindSafe},
    rc::Rc,
};

use callback_core::{Context, Fault};

use super::{
    AssetId, CodedAsset, ListenerStatus, Request, SignalStatus, Status, Update, Watch, survey,
};
use crate::{
    AnySignal, Error, Kind, SignalEmitter, SignalLibrary, WiringState, live::Sender,
    suggestion::Names,
};

/// One tool's hold on a library. It keeps no asset alive, and when dropped ends its own suspension.
///
/// ```
/// use carrot_signals_assets::{SignalLibrary, probe::{Probe, Request}};
///
/// let library = SignalLibrary::new();
/// let damage = library.create_signal::<i32>("damage", "")?;
/// let _bar = damage.add(|amount| assert_eq!(*amount, 25));
/// let request = Request::Dispatch { signal: "damage".into(), value: "25".into() };
/// Probe::new(&library).handle(request, &mut ())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Probe<C: Context + ?Sized + 'static = ()> {
    library: SignalLibrary<C>,
    /// Tells its suspension from another tool's.
    number: u64,
    watch: Option<Watch>,
    /// The payload that the test value was tried as, and why it was refused. It is kept because
    /// trying runs the game's own `Deserialize`.
    verdict: Option<(Rc<str>, Option<String>)>,
    told: Told,
}

/// What the tool knows already.
#[derive(Default)]
struct Told {
    revision: Option<u64>,
    coded: Option<Vec<CodedAsset>>,
    status: Option<Status>,
    values: Option<Vec<(Rc<str>, String)>>,
    listeners: Option<Vec<ListenerStatus>>,
}

impl<C: Context + ?Sized> Probe<C> {
    /// A probe that has told nothing yet.
    pub fn new(library: &SignalLibrary<C>) -> Self {
        let (library, number) = (library.clone(), library.0.next_number());
        Self { library, number, watch: None, verdict: None, told: Told::default() }
    }

    /// Carries out `request`, lending `context` to whatever it dispatches.
    ///
    /// # Errors
    /// Words for the tool's user: why it was refused, or what a handler panicked with.
    pub fn handle(&mut self, request: Request, context: &mut C::Of<'_>) -> Result<(), String> {
        let run = AssertUnwindSafe(|| self.run(request, context));
        match panic::catch_unwind(run) {
            Ok(result) => result.map_err(|error| error.to_string()),
            Err(panic) => {
                let fault = Fault::panicked("handler", panic);
                Err(format!("A handler panicked: {}", fault.message().unwrap_or("no message")))
            }
        }
    }

    /// [`Request::Watch`], which needs no context.
    pub fn watch(&mut self, watch: Option<Watch>) {
        (self.watch, self.verdict) = (watch, None);
    }

    /// Has the next [`updates`](Self::updates) tell everything again.
    pub fn forget(&mut self) {
        self.told = Told::default();
    }

    /// What has changed since the last call: at first, everything.
    pub fn updates(&mut self) -> Vec<Update> {
        let signal = self.watched_signal();
        let (Self { library, watch, told, .. }, mut updates) = (self, Vec::new());
        if told.revision.replace(library.revision()) != Some(library.revision()) {
            updates.extend(news(&mut told.coded, survey::coded(library)).map(Update::Coded));
        }
        updates.extend(news(&mut told.values, survey::values(library)).map(Update::Values));
        let status = Status {
            is_playing: library.0.is_running(),
            has_refused_files: !library.is_current(),
            groups: library.groups(),
            signal,
        };
        updates.extend(news(&mut told.status, status).map(Update::Status));
        let listeners = watch.as_ref().map(|watch| survey::listeners(library, &watch.signal));
        let listeners = news(&mut told.listeners, listeners.unwrap_or_default());
        updates.extend(listeners.map(Update::Listeners));
        updates
    }

    fn watched_signal(&mut self) -> Option<SignalStatus> {
        let watch = self.watch.as_ref()?;
        let signal = self.library.any_signal(&watch.signal)?;
        self.verdict.take_if(|(payload, _)| **payload != *signal.payload());
        let (_, refusal) = self.verdict.get_or_insert_with(|| {
            let refusal = signal.check_text(&watch.test_value).err();
            (signal.payload().into(), refusal.map(|error| error.to_string()))
        });
        Some(survey::signal(&signal, refusal.clone()))
    }

    fn run(&mut self, request: Request, context: &mut C::Of<'_>) -> Result<(), Error> {
        // These avoid the game's own lookups, which the catalogue records as its needs.
        let library = &self.library;
        match request {
            Request::Watch(watch) => self.watch(watch),
            Request::Dispatch { signal, value } => {
                AnySignal::of(library.0.find_signal(&signal)?).dispatch_text(&value, context)?;
            }
            Request::Emit(id) => self.emitter(&id)?.0.dispatch(Sender::TOOL, context),
            Request::SetEnabled(name, is_enabled) => {
                let listener = library.0.listeners.borrow().find(Kind::Listener, &name)?;
                listener.set_enabled(&library.0, is_enabled);
            }
            Request::SetGroupEnabled(group, is_on) => library.set_group_enabled(&group, is_on),
            Request::SetPlaying(false) => library.0.suspended_by_tool.set(Some(self.number)),
            Request::SetPlaying(true) => {
                // Play after a tool's Stop leaves the game's own suspension as it was.
                if library.0.suspended_by_tool.take().is_none() {
                    library.set_suspended(false);
                }
                library.set_playing(true);
            }
            Request::Reset => drop(library.restore_with(&WiringState::default(), context)),
        }
        Ok(())
    }

    fn emitter(&self, id: &AssetId) -> Result<SignalEmitter<C>, Error> {
        let is_meant = |it: &SignalEmitter<C>| {
            *id.name == *it.name()
                && id.coded_on.as_deref() == Some(it.signal().name()).filter(|_| !it.is_authored())
        };
        let found = self.library.emitters().into_iter().find(is_meant);
        found.ok_or_else(|| Names::new([]).not_found(Kind::Emitter, &id.name))
    }
}

fn news<T: Clone + PartialEq>(told: &mut Option<T>, now: T) -> Option<T> {
    (told.as_ref() != Some(&now)).then(|| told.insert(now).clone())
}

impl<C: Context + ?Sized> Drop for Probe<C> {
    fn drop(&mut self) {
        self.library.0.suspended_by_tool.update(|tool| tool.filter(|it| *it != self.number));
    }
}

impl<C: Context + ?Sized> fmt::Debug for Probe<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Probe").field("watch", &self.watch).finish_non_exhaustive()
    }
}
