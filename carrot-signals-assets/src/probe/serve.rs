//! Doing what one tool asks, and telling it what has changed.

use std::{
    fmt,
    panic::{self, AssertUnwindSafe},
    rc::Rc,
};

use callback_core::{Context, Fault};

use super::{
    AssetId, CodedAsset, ListenerStatus, Request, Status, Update, Watch,
    narrator::as_requested,
    survey::{self, Audience, Verdict},
};
use crate::{
    AnySignal, Error, Kind, SignalEmitter, SignalLibrary, SignalListener, WiringState,
    suggestion::Names,
};

/// One tool's hold on a library. It keeps no asset alive, and when dropped resumes what it suspended.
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
    has_suspended: bool,
    watch: Option<Watch>,
    verdict: Option<Verdict>,
    audience: Audience,
    /// The signals that remember a value.
    remembering: Vec<Rc<str>>,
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
        Self {
            library: library.clone(),
            has_suspended: false,
            watch: None,
            verdict: None,
            audience: Audience::default(),
            remembering: Vec::new(),
            told: Told::default(),
        }
    }

    /// Carries out `request`, lending `context` to whatever it dispatches.
    ///
    /// # Errors
    /// Words for the tool's user: why it was refused, or what a handler panicked with.
    pub fn handle(&mut self, request: Request, context: &mut C::Of<'_>) -> Result<(), String> {
        let run = AssertUnwindSafe(|| self.run(request, context));
        match as_requested(|| panic::catch_unwind(run)) {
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
        (self.verdict, self.audience, self.told) = Default::default();
    }

    /// Serves `library` from now on, and switches on the same groups there.
    pub fn move_to(&mut self, library: &SignalLibrary<C>) {
        for (group, _) in self.library.groups().iter().filter(|(_, is_on)| *is_on) {
            library.set_group_enabled(group, true);
        }
        library.set_suspended(self.has_suspended || library.is_suspended());
        self.library = library.clone();
        self.forget();
    }

    /// What has changed since the last call: at first, everything.
    pub fn updates(&mut self) -> Vec<Update> {
        // Once somebody else has resumed the wiring, the next suspension is not this tool's to end.
        self.has_suspended &= self.library.is_suspended();
        let Self { library, watch, verdict, audience, remembering, told, .. } = self;
        let mut updates = Vec::new();
        if told.revision.replace(library.revision()) != Some(library.revision()) {
            let signals = library.signals();
            let coded = survey::coded(library, &signals);
            updates.extend(news(&mut told.coded, coded).map(Update::Coded));
            let with_values = signals.iter().filter(|it| it.value_text().is_some());
            *remembering = with_values.map(|it| it.name().into()).collect();
        }
        let values = survey::values(library, remembering);
        updates.extend(news(&mut told.values, values).map(Update::Values));
        let status = Status {
            is_playing: library.is_playing() && !library.is_suspended(),
            has_refused_files: !library.is_current(),
            groups: library.groups(),
            signal: watch.as_ref().and_then(|watch| survey::signal(library, watch, verdict)),
        };
        updates.extend(news(&mut told.status, status).map(Update::Status));
        let listeners = watch.as_ref().map(|watch| audience.survey(library, &watch.signal));
        let listeners = news(&mut told.listeners, listeners.unwrap_or_default());
        updates.extend(listeners.map(Update::Listeners));
        updates
    }

    fn run(&mut self, request: Request, context: &mut C::Of<'_>) -> Result<(), Error> {
        match request {
            Request::Watch(watch) => self.watch(watch),
            Request::Dispatch { signal, value } => {
                self.signal(&signal)?.dispatch_text(&value, context)?;
            }
            Request::Emit(id) => self.emitter(&id)?.dispatch_with(context),
            Request::SetEnabled(id, is_enabled) => {
                self.listeners(&id)?.iter().for_each(|listener| listener.set_enabled(is_enabled));
            }
            Request::Retarget(id, signal) => {
                let signal = self.signal(&signal)?;
                self.listeners(&id)?.iter().try_for_each(|it| it.set_signal(&signal))?;
            }
            Request::SetGroupEnabled(group, is_on) => self.library.set_group_enabled(&group, is_on),
            Request::SetPlaying(is_playing) => {
                self.has_suspended = !is_playing;
                self.library.set_suspended(!is_playing);
                if is_playing {
                    self.library.set_playing(true);
                }
            }
            Request::Reset => drop(self.library.restore_with(&WiringState::default(), context)),
        }
        Ok(())
    }

    // These avoid the game's own lookups, which the catalogue records as its needs.
    fn signal(&self, name: &str) -> Result<AnySignal<C>, Error> {
        self.library.any_signal(name).ok_or_else(|| {
            let all = self.library.signals();
            Names::new(all.iter().map(AnySignal::name)).not_found(Kind::Signal, name)
        })
    }

    fn listeners(&self, id: &AssetId) -> Result<Vec<SignalListener<C>>, Error> {
        let mut all = self.library.listeners();
        all.retain(|it| is_meant(id, it.name(), it.is_authored(), &it.signal()));
        if all.is_empty() { Err(gone(id)) } else { Ok(all) }
    }

    fn emitter(&self, id: &AssetId) -> Result<SignalEmitter<C>, Error> {
        let mut all = self.library.emitters().into_iter();
        all.find(|it| is_meant(id, it.name(), it.is_authored(), &it.signal()))
            .ok_or_else(|| gone(id))
    }
}

fn is_meant<C: Context + ?Sized>(
    id: &AssetId,
    name: &str,
    is_authored: bool,
    signal: &AnySignal<C>,
) -> bool {
    *id.name == *name && id.coded_on.as_deref() == (!is_authored).then(|| signal.name())
}

fn gone(id: &AssetId) -> Error {
    Names::new([]).not_found(id.kind, &id.name)
}

fn news<T: Clone + PartialEq>(told: &mut Option<T>, now: T) -> Option<T> {
    (told.as_ref() != Some(&now)).then(|| told.insert(now).clone())
}

impl<C: Context + ?Sized> Drop for Probe<C> {
    fn drop(&mut self) {
        if self.has_suspended {
            self.library.set_suspended(false);
        }
    }
}

impl<C: Context + ?Sized> fmt::Debug for Probe<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Probe").field("watch", &self.watch).finish_non_exhaustive()
    }
}
