use std::cell::RefCell;
use std::rc::Rc;

use corekit_services::{Service, ServiceProvider};

pub trait Named: Service {
    fn name(&self) -> &str;
}

/// A service that logs its name when it is disposed, then runs a closure.
pub struct Probe {
    name: &'static str,
    log: Log,
    on_dispose: Box<dyn Fn()>,
}

impl Named for Probe {
    fn name(&self) -> &str {
        self.name
    }
}

impl Service for Probe {
    fn dispose(&self) {
        self.log.push(self.name);
        (self.on_dispose)();
    }
}

#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    pub fn push(&self, line: impl Into<String>) {
        self.0.borrow_mut().push(line.into());
    }

    pub fn take(&self) -> Vec<String> {
        self.0.take()
    }

    pub fn probe(&self, name: &'static str) -> Rc<Probe> {
        self.probe_with(name, || {})
    }

    pub fn probe_with(&self, name: &'static str, on_dispose: impl Fn() + 'static) -> Rc<Probe> {
        Rc::new(Probe { name, log: self.clone(), on_dispose: Box::new(on_dispose) })
    }

    /// Registers a probe under its own name.
    pub fn register(&self, services: &ServiceProvider, name: &'static str) {
        services.register_tagged(name, self.probe(name)).unwrap();
    }
}

pub fn setup() -> (ServiceProvider, Log) {
    Default::default()
}

/// `tag=name` for every tagged probe.
pub fn tagged(services: &ServiceProvider) -> Vec<String> {
    let found = services.all_tagged::<Probe>().map(Result::unwrap);
    found.map(|(tag, probe)| format!("{tag}={}", probe.name())).collect()
}
