//! Random operations on every module, checked against plain models.
//!
//! The `driver` uses the real libraries, from inside their callbacks and `Drop`s too, injects panics,
//! and records a `trace` of all that happens. The `model` replays that trace on plain vectors and
//! panics at the first step that the rules do not allow. It takes from the trace only what user code
//! chose to do, and what the rules leave open: the order of drops that are due together, whether a
//! service beside a ticking one can be lent, and whether a script that stopped itself is polled early.

mod driver;
mod model;
mod op;
mod trace;

use std::{panic, rc::Rc, sync::Once};

pub use driver::{Module, Runs, Tally, Variety};

use driver::Driver;
use model::Model;
use op::{Object, Op};

/// The real libraries beside their models.
struct Session {
    driver: Rc<Driver>,
    model: Model,
    /// The objects that have no fault hook yet. The last gets one first.
    hookless: Vec<Object>,
}

impl Session {
    fn new(modules: &[Module], variety: Variety, seed: u64) -> Self {
        let mut hookless = vec![Object::Bus, Object::Loop, Object::Locker(0), Object::Locker(1)];
        fastrand::Rng::with_seed(seed).shuffle(&mut hookless);
        hookless.insert(0, Object::Game);
        Self { driver: Driver::new(modules, variety), model: Model::default(), hookless }
    }

    /// A hook cannot be taken away, so a run begins with none and gains them one by one.
    fn add_hook(&mut self) {
        self.hookless.pop().into_iter().for_each(|it| self.driver.perform(Op::SetHook(it)));
    }

    fn play(&mut self, seed: u64) {
        self.driver.play(seed);
        self.model.check(self.driver.take_trace());
    }

    fn empty(&mut self) {
        self.driver.empty();
        self.model.check(self.driver.take_trace());
        self.model.assert_all_dropped();
    }
}

/// Faults are printed to stderr by the thousand, so this closes it, and prints other panics to stdout.
fn hush_faults() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        std::mem::forget(gag::Gag::stderr());
        panic::set_hook(Box::new(|info| {
            if !info.location().is_some_and(|it| it.file().ends_with("fault.rs")) {
                println!("{info}");
            }
        }));
    });
}

/// Makes one move for each seed, on modules drawn from `modules`, then clears everything.
///
/// # Panics
/// If the libraries and the models disagree, or a callback is never dropped.
pub fn check(modules: &[Module], seeds: &[u64]) -> Tally {
    hush_faults();
    let mut session = Session::new(modules, Variety::Wide, seeds.first().copied().unwrap_or(0));
    for seed in seeds {
        if seed % 32 == 0 {
            session.add_hook();
        }
        session.play(*seed);
    }
    session.empty();
    session.driver.tally()
}

/// What a [`soak`] did.
#[derive(Debug)]
pub struct Report {
    /// The work that was checked.
    pub tally: Tally,
    /// The heap bytes in use after each tenth of the run, with every callback removed.
    pub bytes_held: [i64; 10],
}

/// Makes at least `operations` random operations on all modules together.
///
/// # Panics
/// As [`check`] does, and if memory is not flat or is not all given back.
pub fn soak(seed: u64, operations: u64, variety: Variety) -> Report {
    hush_faults();
    // The first saved event that is read makes ron allocate a static, which is no leak.
    check(&[Module::Bus], &Vec::from_iter(0..300));
    let mut report = Report { tally: Tally::default(), bytes_held: [0; _] };
    let whole_run = allocation_counter::measure(|| {
        let (mut session, mut seeds) =
            (Session::new(&Module::ALL, variety, seed), fastrand::Rng::with_seed(seed));
        let mut bytes = 0;
        for (tenth, held) in (1..).zip(&mut report.bytes_held) {
            let stretch = allocation_counter::measure(|| {
                while session.driver.tally().operations < operations.div_ceil(10) * tenth {
                    session.play(seeds.u64(..));
                }
                if tenth % 2 == 1 {
                    session.add_hook();
                }
                session.empty();
            });
            bytes += stretch.bytes_current;
            *held = bytes;
        }
        report.tally = session.driver.tally();
    });
    assert_eq!(whole_run.bytes_current, 0, "memory outlived the game");
    // Capacities creep up to their high-water marks, but a leak would double in the second half.
    let [.., halfway, _, _, _, _, end] = report.bytes_held;
    assert!(end <= halfway + halfway / 4, "memory is not flat: {:?}", report.bytes_held);
    report
}
