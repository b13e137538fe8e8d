//! A list under a bus's rules or a signal's, behind one set of methods.

use std::rc::Rc;

use callback_core::Subscription;
use callback_list::{List, Rules, Serials, Signature, Site, Which, handler};

pub struct Ping(pub u32);

pub struct Pings;

impl Signature for Pings {
    type Value<'a> = Ping;
    type Context<'a> = Scene;

    fn type_name() -> &'static str {
        "Ping"
    }
}

#[derive(Default)]
pub struct Like<const SIGNAL: bool>(Serials);

impl<const SIGNAL: bool> Rules for Like<SIGNAL> {
    type Signature = Pings;
    type Data = ();
    type Extra = ();

    const CATCHES_PANICS: bool = !SIGNAL;
    const CALLS_REMOVED: bool = SIGNAL;

    fn serials(&self) -> &Serials {
        &self.0
    }
}

#[derive(Clone)]
pub enum Hub {
    Bus(Rc<List<Like<false>>>),
    Signal(Rc<List<Like<true>>>),
}

macro_rules! on_list {
    ($hub:expr, |$list:ident| $body:expr) => {
        match $hub {
            Hub::Bus($list) => $body,
            Hub::Signal($list) => $body,
        }
    };
}

/// The lent context, through which a handler reaches its own list.
pub struct Scene {
    pub hub: Hub,
    pub log: Vec<String>,
    pub guards: Vec<Subscription>,
}

/// A scene like a bus, then one like a signal. A failure's output says which.
pub fn scenes() -> impl Iterator<Item = Scene> {
    let (bus, signal) = (List::new(Like::default()), List::new(Like::default()));
    [("bus", Hub::Bus(bus.into())), ("signal", Hub::Signal(signal.into()))].into_iter().map(
        |(name, hub)| {
            println!("like a {name}");
            Scene { hub, log: Vec::new(), guards: Vec::new() }
        },
    )
}

pub fn note(name: &'static str) -> impl Fn(&Ping, &mut Scene) + Copy {
    move |ping, scene| scene.log.push(format!("{name}{}", ping.0))
}

impl Scene {
    pub fn fire(&mut self, value: u32) {
        on_list!(self.hub.clone(), |list| list.dispatch(&Ping(value), self));
    }

    /// Fires, and takes the log as one line.
    pub fn heard(&mut self, value: u32) -> String {
        self.fire(value);
        std::mem::take(&mut self.log).join(" ")
    }

    /// Adds a handler, with its guard where other handlers can reach it.
    pub fn keep(&mut self, handler: impl Fn(&Ping, &mut Scene) + 'static) {
        self.guards.push(self.hub.add(handler));
    }
}

impl Hub {
    pub fn subscribe(&self, callback: impl callback_list::Callback<Pings>) -> Subscription {
        on_list!(self, |list| list.subscribe(callback))
    }

    pub fn add(&self, handler: impl Fn(&Ping, &mut Scene) + 'static) -> Subscription {
        self.subscribe(handler::every::<Pings, _>(Site::default(), handler))
    }

    pub fn once(&self, handler: impl FnOnce(&Ping, &mut Scene) + 'static) -> Subscription {
        self.subscribe(handler::once::<Pings, _>(Site::default(), handler))
    }

    /// Adds a handler that logs its owner.
    pub fn bind(&self, owner: &Rc<str>) -> Subscription {
        self.subscribe(logging_owner(owner))
    }

    /// Adds a handler that does nothing but own `value`.
    pub fn own<T: 'static>(&self, value: T) -> Subscription {
        self.add(move |_, _| {
            std::hint::black_box(&value);
        })
    }

    pub fn len(&self) -> usize {
        on_list!(self, |list| list.len())
    }

    pub fn remove_all(&self, which: Which) {
        on_list!(self, |list| list.remove_all(which));
    }
}

pub fn logging_owner(owner: &Rc<str>) -> impl callback_list::Callback<Pings> + use<> {
    handler::bound::<Pings, _, _>(Site::default(), owner, |name, _, scene| {
        scene.log.push(name.into())
    })
}
