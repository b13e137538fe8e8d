//! Anything that a game can do to a library, done from inside its actions and observers.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use carrot_signals_assets::{Response, SignalLibrary, SignalListener, Subscription, WiringState};
use fastrand::Rng;

use crate::{level::wiring, support::MAIN};

const LISTENERS: [&str; 8] = [
    r#"(name: "a", signal: "hp", once: true, responses: [(action: "act"), (action: "int", delay: 0.1)])"#,
    r#"(name: "b", signal: "hp", group: "g", responses: [(action: "int"), (action: "carrot.emit", with: "up")])"#,
    r#"(name: "c", signal: "count", cooldown: 0.1, responses: [(action: "act", delay: 0), (action: "act")])"#,
    r#"(name: "d", signal: "go", group: "g", responses: [(action: "carrot.enable", with: "a", delay: 0.2)])"#,
    r#"(name: "e", signal: "hp", responses: [(action: "carrot.forward", with: "low", delay: 0.1)])"#,
    r#"(name: "f", signal: "low", when: [(signal: "count", above: 0)], responses: [(action: "int", with: 1)])"#,
    r#"(name: "h", signal: "go", random: true, cases: [
        (responses: [(action: "int", from: "count", delay: 0.2), (action: "int", from: "count")]),
        (responses: [(action: "carrot.cancel", with: "h"), (action: "carrot.add", signal: "count", with: 1)]),
    ])"#,
    r#"(name: "g", signal: "go", responses: [(action: "act"), (action: "act", delay: 0.3), (action: "act")])"#,
];

struct Meddler {
    library: SignalLibrary,
    random: RefCell<Rng>,
    steps_left: Cell<u32>,
    guards: RefCell<Vec<Subscription>>,
    checkpoint: RefCell<WiringState>,
    steps_inside: Cell<u32>,
}

impl Meddler {
    fn below(&self, end: usize) -> usize {
        self.random.borrow_mut().usize(..end)
    }

    fn callback<T>(self: &Rc<Self>) -> impl Fn(&T) + use<T> {
        let this = Rc::downgrade(self);
        move |_| {
            if let Some(this) = this.upgrade().filter(|it| it.below(3) > 0) {
                this.steps_inside.update(|count| count + u32::from(this.steps_left.get() > 0));
                this.step();
            }
        }
    }

    fn load(&self) {
        let mut listeners = Vec::from_iter(LISTENERS.into_iter().filter(|_| self.below(5) > 0));
        self.random.borrow_mut().shuffle(&mut listeners);
        let file = if self.below(8) == 0 { String::new() } else { wiring(&listeners.join(",")) };
        // It is refused if `d` is there without `a`.
        _ = self.library.load_strs([(MAIN, file)]);
    }

    fn new_guard(self: &Rc<Self>) -> Option<Subscription> {
        let library = &self.library;
        Some(match self.below(7) {
            0 => library.enable_group("g"),
            1 => library.register_action("act", self.callback::<()>()),
            2 => library.register_action("int", self.callback::<i32>()),
            3 => library.property::<i32>("count").ok()?.observe(self.callback()),
            4 => library.any_listener("a")?.into(),
            5 => {
                let callback = self.callback::<()>();
                library.observe(move |_| callback(&()))
            }
            _ => {
                let responses = [Response::action("act")];
                SignalListener::new("coded", &library.any_signal("hp")?, responses).ok()?.into()
            }
        })
    }

    fn take_guard(&self) -> Option<Subscription> {
        let mut guards = self.guards.borrow_mut();
        (!guards.is_empty()).then(|| self.below(guards.len())).map(|at| guards.swap_remove(at))
    }

    fn step(self: &Rc<Self>) -> Option<()> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        let library = &self.library;
        let listener = || library.any_listener(["a", "b", "c", "g"][self.below(4)]);
        match self.below(32) {
            0..6 => library.signal("hp").ok()?.dispatch(&1),
            6..9 => library.signal("go").ok()?.dispatch(&()),
            9..14 => library.clock().advance(Duration::from_millis(100)),
            14 => library.emitter("up").ok()?.dispatch(),
            15 | 16 => self.load(),
            17 => drop(self.checkpoint.replace(library.state().unwrap())),
            18 => drop(library.restore(&self.checkpoint.clone().into_inner())),
            19 => listener()?.set_enabled(self.below(3) > 0),
            20 => {
                listener()?.set_signal(&library.any_signal(["hp", "low"][self.below(2)])?).ok()?
            }
            21 if self.below(2) == 0 => library.reset_group("g"),
            21 => library.set_suspended(self.below(4) == 0),
            22 => library.set_playing(self.below(4) > 0),
            23 if self.below(4) == 0 => {
                library.unload();
                self.load();
            }
            23 => library.signal::<i32>("count").ok()?.signal().clear(),
            24 | 25 => drop(self.take_guard()),
            26 => {
                let guard = self.take_guard()?;
                guard.set_priority(self.below(3) as i32 - 1);
                let block = guard.block();
                self.step();
                drop(block);
                self.guards.borrow_mut().push(guard);
            }
            _ => {
                let guard = self.new_guard()?;
                self.guards.borrow_mut().push(guard);
            }
        }
        Some(())
    }
}

/// Returns how many of its steps were taken inside callbacks.
fn meddle(seed: u64) -> u32 {
    let meddler = Rc::new(Meddler {
        library: SignalLibrary::new(),
        random: Rng::with_seed(seed).into(),
        steps_left: 200.into(),
        guards: RefCell::default(),
        checkpoint: RefCell::default(),
        steps_inside: 0.into(),
    });
    let (library, clock) = (&meddler.library, meddler.library.clock());
    meddler.load();
    while meddler.steps_left.get() > 0 {
        meddler.step();
    }

    // No delay has been stranded or counted twice.
    library.load_strs([(MAIN, wiring(&LISTENERS.join(",")))]).unwrap();
    let pending = library.listeners().iter().map(SignalListener::pending_delays).sum::<usize>();
    assert_eq!(clock.pending_delays(), pending, "seed {seed}");
    library.set_playing(true);
    library.set_suspended(false);
    library.set_group_enabled("g", true);
    let _actions =
        [library.register_action("act", |()| {}), library.register_action("int", |_: &i32| {})];
    (0..2).for_each(|_| clock.advance(Duration::from_secs(1)));
    assert_eq!(clock.pending_delays(), 0, "seed {seed}");
    meddler.steps_inside.get()
}

#[test]
fn no_call_from_a_callback_panics_strands_a_delay_or_leaks() {
    // The first run also makes what the thread keeps.
    let mut steps_inside = meddle(0);
    for seed in 0..150 {
        let usage = allocation_counter::measure(|| steps_inside += meddle(seed));
        assert_eq!(usage.bytes_current, 0, "seed {seed}");
    }
    assert!(steps_inside > 1000, "only {steps_inside}");
}
