//! The smoke programs with `std` but no unwinding, natively or as wasm.

use corekit_events::{Event, EventBus};

struct Doom;
impl Event for Doom {}

fn main() {
    smoke::run();
    if std::env::args().nth(1).is_some_and(|argument| argument == "panic") {
        let bus = EventBus::new();
        bus.subscribe(|_: &Doom| println!("first")).detach();
        bus.subscribe(|_: &Doom| panic!("second fails")).detach();
        bus.subscribe(|_: &Doom| println!("third")).detach();
        bus.fire(&Doom);
    }
}
