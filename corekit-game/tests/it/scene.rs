//! A bus or a signal behind one set of methods, so that a test covers both.

use corekit_game::prelude::*;

pub struct Ping(pub u32);
impl Event for Ping {}

#[derive(Clone)]
pub enum Hub {
    Bus(EventBus<Scene>),
    Signal(Signal<Ping, Scene>),
}

/// The lent context, through which a handler reaches its own list.
pub struct Scene {
    pub hub: Hub,
    pub log: Vec<String>,
    pub guards: Vec<Subscription>,
}

/// A scene around a bus, then one around a signal. A failure's output says which.
pub fn scenes() -> impl Iterator<Item = Scene> {
    [("bus", Hub::Bus(EventBus::default())), ("signal", Hub::Signal(Signal::default()))]
        .into_iter()
        .map(|(name, hub)| {
            println!("on a {name}");
            Scene { hub, log: Vec::new(), guards: Vec::new() }
        })
}

pub fn note(name: &'static str) -> impl Fn(&Ping, &mut Scene) + Copy {
    move |ping, scene| scene.log.push(format!("{name}{}", ping.0))
}

impl Scene {
    pub fn fire(&mut self, value: u32) {
        match self.hub.clone() {
            Hub::Bus(bus) => bus.fire_with(&Ping(value), self),
            Hub::Signal(signal) => signal.dispatch_with(&Ping(value), self),
        }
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
    #[track_caller]
    pub fn add(&self, handler: impl Fn(&Ping, &mut Scene) + 'static) -> Subscription {
        match self {
            Self::Bus(bus) => bus.subscribe_with(handler),
            Self::Signal(signal) => signal.add_with(handler),
        }
    }

    #[cfg(feature = "call-sites")]
    #[track_caller]
    pub fn once(&self, handler: impl FnOnce(&Ping, &mut Scene) + 'static) -> Subscription {
        match self {
            Self::Bus(bus) => bus.once_with(handler),
            Self::Signal(signal) => signal.once_with(handler),
        }
    }

    /// Adds a handler that logs its owner.
    #[cfg(feature = "call-sites")]
    #[track_caller]
    pub fn bind(&self, owner: &std::rc::Rc<str>) -> Subscription {
        let handler = |name: &str, _: &Ping, scene: &mut Scene| scene.log.push(name.into());
        match self {
            Self::Bus(bus) => bus.subscribe_bound_with(owner, handler),
            Self::Signal(signal) => signal.add_bound_with(owner, handler),
        }
    }
}
