//! The smoke programs with `std` but no unwinding, natively or as wasm.

use corekit_game::prelude::*;

struct Doom;
impl Event for Doom {}

/// Wakers take a mutex, which must work where there are no threads.
fn run_a_script() {
    let (ticker, signal, mut heard) = (TickService::default(), Signal::new(), None);
    let mut values = signal.listen();
    let _script = ticker.spawn(async move |script: Script<Option<u32>>| {
        let value = values.next().await;
        script.with(move |heard| *heard = value).await;
    });
    ticker.tick_with(Default::default(), &mut heard);
    signal.dispatch(&7);
    ticker.tick_with(Default::default(), &mut heard);
    assert_eq!(heard, Some(7));
}

fn main() {
    smoke::run();
    run_a_script();
    if std::env::args().nth(1).is_some_and(|argument| argument == "panic") {
        let bus = EventBus::new();
        bus.subscribe(|_: &Doom| println!("first")).detach();
        bus.subscribe(|_: &Doom| panic!("second fails")).detach();
        bus.subscribe(|_: &Doom| println!("third")).detach();
        bus.fire(&Doom);
    }
}
