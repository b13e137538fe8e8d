//! What is particular to signals. The rules that they share with the bus are tested in `callback-list`.

mod fields;
mod listen;
mod manual;
mod panics;
mod property;
mod removal;

/// Handlers are lent a log.
type Log = Vec<String>;
type Logged<T = u32> = carrot_signals::Signal<T, Log>;

fn note(name: &'static str) -> impl Fn(&u32, &mut Log) {
    move |value, log| log.push(format!("{name} {value}"))
}

fn heard<T: ?Sized>(signal: &Logged<T>, value: &T) -> Log {
    let mut log = Log::new();
    signal.dispatch_with(value, &mut log);
    log
}
