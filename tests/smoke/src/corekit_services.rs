use alloc::rc::Rc;
use core::cell::Cell;

use corekit_services::{Service, ServiceProvider};

struct Mixer {
    is_open: Cell<bool>,
}

impl Service for Mixer {
    fn dispose(&self) {
        self.is_open.set(false);
    }
}

pub fn run() {
    let services = ServiceProvider::new();
    services.register_tagged("music", Rc::new(Mixer { is_open: Cell::new(true) })).unwrap();
    let mixer = services.child().get_tagged::<Mixer>("music").unwrap();
    assert!(mixer.is_open.get() && services.get::<Mixer>().is_err());
    assert!(services.dispose_all().is_empty());
    assert!(!mixer.is_open.get());
}
