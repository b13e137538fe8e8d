//! Choosing what to do next.

use std::time::Duration;

use corekit_game::ticking::{Phase, Wait};

use super::actors::Guard;
use super::{Driver, Module, Variety};
use crate::trace::*;

/// The most blocks, and the most holds, kept at once.
const FEW: usize = 12;
const NAMES: [&str; 4] = ["", "menu", "cutscene", "a name longer than sixteen bytes"];
const PLAIN: Plan =
    Plan { phase: Some(Phase::Update), wait: None, is_batched: false, priority: 0, locker: None };

impl Driver {
    pub(super) fn below(&self, limit: usize) -> usize {
        // Not `usize`, so that a seed means the same on every target.
        self.rng.borrow_mut().u32(..limit as u32) as usize
    }

    pub(super) fn one_in(&self, times: u32) -> bool {
        self.below(times as usize) == 0
    }

    pub(super) fn pick<T: Copy>(&self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn new_id(&self) -> Id {
        self.last_id.update(|id| id + 1);
        self.last_id.get()
    }

    fn millis(&self, options: &[u64]) -> Duration {
        Duration::from_millis(self.pick(options))
    }

    fn shape(&self) -> usize {
        if self.variety == Variety::Wide { self.below(3) } else { 0 }
    }

    /// Mostly a few that collide; now and then one that is extreme or never seen before.
    fn priority(&self) -> i32 {
        if self.variety == Variety::Narrow {
            return self.pick(&[0, 1]);
        }
        let rare = [i32::MIN, i32::MAX, self.rng.borrow_mut().i32(..)];
        if self.one_in(8) { self.pick(&rare) } else { self.pick(&[-1, 0, 0, 1]) }
    }

    /// Performs one operation, or a burst of like ones.
    pub(super) fn make_move(&self) {
        let (module, at) = (self.pick(&self.modules), self.below(2));
        let home = match module {
            Module::Bus => Home::Topic(at),
            Module::Signal => Home::Signal(at),
            Module::Locker => Home::Locker(at),
            Module::Loop => Home::Loop,
            Module::Provider => return self.perform(Op::Provider(self.provider_op())),
        };
        match self.below(200) {
            0 => self.perform(Op::Clear(home)),
            1..50 => self.add_callbacks(home),
            50..110 => self.use_guards(),
            110..120 => self.unblock(),
            120..126 if matches!(module, Module::Bus | Module::Signal) => self.touch_owner(home),
            _ => self.perform(match home {
                Home::Topic(topic) => Op::Bus(self.bus_op(topic)),
                Home::Signal(signal) => Op::Dispatch { signal, value: self.new_id() },
                Home::Locker(at) => self.lock_op(at),
                Home::Loop => Op::Loop(self.loop_op()),
            }),
        }
    }

    /// Long bursts make runs of one type that cross the loop's 64-wide masks.
    fn burst(&self) -> usize {
        match self.below(24) {
            0 if self.variety == Variety::Wide => 60 + self.below(90),
            0..4 => 2 + self.below(8),
            _ => 1,
        }
    }

    fn add_callbacks(&self, home: Home) {
        // In a crowd, adding gives way to removing.
        let crowd = if self.variety == Variety::Wide { 500 } else { 40 };
        if self.population.get().max(self.guards.borrow().len()) > crowd {
            return self.use_guards();
        }
        let is_varied = !self.is_uniform.get();
        let (kind, plan, shape) = match is_varied {
            true => (self.kind(home), self.plan(), self.shape()),
            false => (Kind::Every, PLAIN, 0),
        };
        let is_shuffled = is_varied && self.one_in(4);
        let priority = (is_varied && self.one_in(4)).then(|| self.priority());
        for _ in 0..self.burst() * if is_varied { 1 } else { 2 } {
            let (id, shape) = (self.new_id(), if is_shuffled { self.shape() } else { shape });
            self.perform(match home {
                Home::Loop => Op::Register { id, shape, plan },
                _ => Op::Subscribe { id, shape, home, kind },
            });
            if let Some(priority) = priority {
                self.perform(Op::Guard(id, GuardOp::SetPriority(priority)));
            }
        }
    }

    fn kind(&self, home: Home) -> Kind {
        // Adding a bound handler may sweep, at a time that the rules leave open. So one is added
        // only when a sweep would find nothing to remove, and no drops are pending.
        let is_dropping = self.running.borrow().iter().any(|(_, cue)| *cue == Cue::Drop);
        let may_bind = !is_dropping && !self.has_orphans.get()[home.index()];
        match (home, self.below(8)) {
            (Home::Locker(_), _) => Kind::Every,
            (_, 0) => Kind::Once,
            (_, 1 | 2) if may_bind => Kind::Bound(self.below(OWNERS)),
            (Home::Topic(_), 3) => Kind::Intercept,
            _ => Kind::Every,
        }
    }

    fn plan(&self) -> Plan {
        let (update, is_timer) = (Phase::Update, self.one_in(5));
        let time = self.millis(if is_timer { &[0, 10, 40, 300] } else { &[10, 25, 40, 300] });
        let frames = self.below(4) as u32 + u32::from(!is_timer);
        let wait = self.pick(&[Wait::Time(time), Wait::RealTime(time), Wait::Frames(frames)]);
        Plan {
            phase: (!is_timer).then(|| self.pick(&[Phase::Fixed, update, update, Phase::Late])),
            wait: (is_timer || self.one_in(4)).then_some(wait),
            is_batched: !is_timer && self.one_in(3),
            priority: self.priority(),
            locker: (!is_timer && self.one_in(6)).then(|| self.below(LOCKERS)),
        }
    }

    /// Does one thing to a stretch of guards. From user code, that is often its own or a neighbour's.
    fn use_guards(&self) {
        let near = self.running.borrow().last().map(|(id, _)| *id).filter(|_| self.one_in(2));
        let anywhere = || {
            let guards = self.guards.borrow();
            guards.keys().nth(self.below(guards.len().max(1))).copied()
        };
        let Some(first) = near.map(|id| id + self.below(5) as Id - 1).or_else(anywhere) else {
            return;
        };
        let op = match self.below(20) {
            0..8 => GuardOp::Drop,
            8 => GuardOp::Detach,
            9 => GuardOp::GateBy(self.below(LOCKERS)),
            10..13 => GuardOp::SetPriority(self.priority()),
            13 | 14 => GuardOp::Block,
            15..19 => GuardOp::SetPaused(self.one_in(2)),
            _ => GuardOp::Lend,
        };
        let (mut next, stride) = (first, self.pick(&[1, 1, 2, 3]));
        for _ in 0..self.burst() {
            let found = self.guards.borrow().range(next..).next().map(|(id, guard)| {
                (*id, if self.suits(op, guard) { op } else { GuardOp::IsActive })
            });
            let Some((id, op)) = found else { return };
            self.perform(Op::Guard(id, op));
            next = id + stride;
        }
    }

    fn suits(&self, op: GuardOp, guard: &Guard) -> bool {
        match op {
            GuardOp::Block => self.blocks.borrow().len() < FEW,
            GuardOp::SetPaused(_) => !matches!(guard, Guard::Handler(_)),
            GuardOp::Lend => {
                matches!(guard, Guard::Service(..)) && self.running.borrow().is_empty()
            }
            _ => true,
        }
    }

    fn unblock(&self) {
        let at = self.below(self.blocks.borrow().len().max(1));
        let id = self.blocks.borrow().get(at).map(|(id, _)| *id);
        id.into_iter().for_each(|id| self.perform(Op::Unblock(id)));
    }

    fn touch_owner(&self, home: Home) {
        match self.below(6) {
            0 => self.perform(Op::RemoveBound(home, self.below(OWNERS))),
            1 => self.perform(Op::ReplaceOwner(self.below(OWNERS))),
            _ => {
                let mut has_orphans = self.has_orphans.get();
                has_orphans[home.index()] = false;
                self.has_orphans.set(has_orphans);
                self.perform(Op::Sweep(home));
            }
        }
    }

    fn bus_op(&self, topic: usize) -> BusOp {
        let (value, by_channel) = (self.new_id(), self.one_in(3));
        match self.below(30) {
            0 => BusOp::SetCapacity(self.pick(&[0, 2, 50, 50, 50])),
            1..4 => BusOp::Send { topic, value },
            4..9 => BusOp::Flush,
            9..18 => BusOp::Enqueue { topic, value, by_channel },
            _ => BusOp::Fire { topic, value, by_channel },
        }
    }

    /// Leans towards unlocking, or the lockers would hardly ever change.
    fn lock_op(&self, at: usize) -> Op {
        let (reason, holds) = (self.pick(&NAMES[1..3]), self.holds.borrow());
        let op = match self.below(16) {
            0 => LockOp::Holders,
            1 | 2 => LockOp::Clear,
            3..6 => LockOp::Lock(reason),
            6 | 7 if holds.len() < FEW => LockOp::Hold(reason, self.new_id()),
            8..12 if !holds.is_empty() => {
                let (at, id, _) = holds[self.below(holds.len())];
                return Op::Locker(at, LockOp::Release(id));
            }
            _ => LockOp::Unlock(reason),
        };
        Op::Locker(at, op)
    }

    fn loop_op(&self) -> LoopOp {
        let delta = if self.one_in(30) { &[3_600_000][..] } else { &[0, 4, 16, 16, 20, 50] };
        match self.below(20) {
            0 | 1 => LoopOp::SetScale(self.pick(&[0.0, 0.5, 1.0, 1.0, 2.0])),
            2 => LoopOp::SetStep(self.millis(&[10, 20, 50])),
            3..6 => LoopOp::Advance(self.millis(delta)),
            _ => LoopOp::Tick(self.millis(delta)),
        }
    }

    fn provider_op(&self) -> ProviderOp {
        let tag = self.pick(&NAMES);
        match self.below(10) {
            0 => ProviderOp::DisposeAll,
            1 => ProviderOp::Unregister(tag),
            2..6 => ProviderOp::Register(tag, self.new_id()),
            _ => ProviderOp::Get(tag),
        }
    }
}
