//! A list under a bus's rules or a signal's, behind one set of methods.

use std::rc::Rc;

use callback_core::Subscription;
use callback_list::{AnyRef, Handler, List, Rules, Site, Which, handler, trace};

pub struct Ping(pub u32);

pub struct Like<const SIGNAL: bool>;

impl<const SIGNAL: bool> Rules for Like<SIGNAL> {
    type Item = Handler<Scene>;

    const CATCHES_PANICS: bool = !SIGNAL;
    const CALLS_REMOVED: bool = SIGNAL;

    fn span(site: Site) -> trace::Span {
        trace::handler(false, site)
    }

    fn type_name(&self) -> &'static str {
        "Ping"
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
    let (bus, signal) = (List::new(Like), List::new(Like));
    [("bus", Hub::Bus(bus)), ("signal", Hub::Signal(signal))].into_iter().map(|(name, hub)| {
        println!("like a {name}");
        Scene { hub, log: Vec::new(), guards: Vec::new() }
    })
}

pub fn note(name: &'static str) -> impl Fn(&Ping, &mut Scene) + Copy {
    move |ping, scene| scene.log.push(format!("{name}{}", ping.0))
}

impl Scene {
    pub fn fire(&mut self, value: u32) {
        on_list!(self.hub.clone(), |list| list.dispatch(AnyRef::new(&&Ping(value)), self));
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
    pub fn subscribe(&self, handler: Handler<Scene>) -> Subscription {
        on_list!(self, |list| list.add(handler, Site::default()))
    }

    pub fn add(&self, handler: impl Fn(&Ping, &mut Scene) + 'static) -> Subscription {
        self.subscribe(handler::every::<Ping, Scene, _>(handler))
    }

    pub fn once(&self, handler: impl FnOnce(&Ping, &mut Scene) + 'static) -> Subscription {
        on_list!(self, |list| list
            .add_once(handler::once::<Ping, Scene, _>(handler), Site::default()))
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

pub fn logging_owner(owner: &Rc<str>) -> Handler<Scene> {
    handler::bound::<Ping, Scene, _, _>(owner, |name, _, scene| scene.log.push(name.into()))
}
