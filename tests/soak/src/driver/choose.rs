//! Choosing what to do next.

use std::time::Duration;

use corekit_game::ticking::{Phase, Wait};

use super::{Driver, Module, Variety};
use crate::op::*;

/// The most blocks, and the most holds, kept at once.
const FEW: usize = 12;
const NAMES: [&str; 4] = ["", "menu", "cutscene", "a name longer than sixteen bytes"];
const PLAIN: Plan =
    Plan { phase: Phase::Update, interval: None, is_batched: false, priority: 0, locker: None };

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

    pub(super) fn new_id(&self) -> Id {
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

    pub(super) fn target(&self) -> Target {
        self.one_in(2).then(|| self.first_target.get() + self.below(3) as u64)
    }

    pub(super) fn message(&self) -> Message {
        Message { topic: self.below(2), value: self.new_id(), target: self.target() }
    }

    pub(super) fn wait(&self) -> Wait {
        let (time, frames) = (self.millis(&[0, 10, 25, 40, 300]), self.below(4) as u32);
        let (game, real) = (Wait::Time(time), Wait::RealTime(time));
        self.pick(&[
            game,
            game,
            real,
            real,
            Wait::Frames(frames),
            Wait::FixedTime(time),
            Wait::FixedFrames(frames),
        ])
    }

    /// Performs one operation, or a burst of like ones.
    pub(super) fn make_move(&self) {
        let (module, at) = (self.pick(&self.modules), self.below(2));
        let object = match module {
            Module::Bus => Object::Bus,
            Module::Signal => Object::Signal(at),
            Module::Property => Object::Property,
            Module::Locker => Object::Locker(at),
            Module::Loop => Object::Loop,
            Module::Provider => return self.perform(Op::Provider(self.provider_op())),
        };
        self.perform(match (self.below(200), object) {
            (0, _) => self.clear_op(object, None),
            (1, _) => self.misuse_op(),
            (2..50, _) => return self.add_callbacks(module),
            (50..110, _) => return self.use_guards(),
            (110..120, _) => return self.unblock(),
            (120..128, Object::Bus) => self.removal(object, self.target()),
            (120..126, Object::Signal(_)) => self.removal(object, None),
            (120..128, Object::Loop) => return self.ring_bells(),
            (_, Object::Bus) => Op::Bus(self.bus_op()),
            (_, Object::Signal(_)) => Op::Dispatch(at, self.new_id()),
            (_, Object::Property) => Op::SetProperty(self.below(4) as u64),
            (_, Object::Locker(_)) => self.lock_op(at),
            _ => Op::Loop(self.loop_op()),
        });
    }

    /// Long bursts take a list past the length at which it needs an index.
    fn burst(&self) -> usize {
        match self.below(24) {
            0 if self.variety == Variety::Wide => 60 + self.below(90),
            0..4 => 2 + self.below(8),
            _ => 1,
        }
    }

    pub(super) fn add_callbacks(&self, module: Module) {
        // In a crowd, adding gives way to removing.
        let crowd = if self.variety == Variety::Wide { 500 } else { 40 };
        if self.population.get().max(self.guards.borrow().len()) > crowd {
            return self.use_guards();
        }
        let is_varied = !self.is_uniform.get();
        let (at, target) = (self.below(2), self.target());
        let home = match (module, if is_varied { self.below(8) } else { 7 }) {
            (Module::Bus, 0) => Home::Modifiers(at, target),
            (Module::Bus, _) => Home::Handlers(at, target),
            (Module::Signal, _) => Home::Signal(at),
            (Module::Property, _) => Home::Property,
            (Module::Locker, _) => Home::Locker(at),
            (_, 0 | 1) => Home::Timers(Phase::Update),
            (_, 2 | 3) => Home::Sleepers(Phase::Update),
            _ => Home::Services(Phase::Update),
        };
        let (kind, plan, shape) = match is_varied {
            true => (self.kind(home), self.plan(), self.shape()),
            false => (Kind::Every, PLAIN, 0),
        };
        let is_shuffled = is_varied && self.one_in(4);
        let priority = (is_varied && self.one_in(4)).then(|| self.priority());
        for _ in 0..self.burst() * if is_varied { 1 } else { 2 } {
            let (id, shape) = (self.new_id(), if is_shuffled { self.shape() } else { shape });
            self.perform(match home {
                Home::Services(_) => Op::Register { id, shape, plan },
                Home::Timers(_) => Op::After(id, self.wait()),
                Home::Sleepers(_) => Op::Spawn(id, plan.phase),
                _ => Op::Subscribe { id, shape, home, kind },
            });
            if let Some(priority) = priority.filter(|_| self.guards.borrow().contains_key(&id)) {
                self.perform(Op::Guard(id, GuardOp::SetPriority(priority)));
            }
        }
    }

    fn kind(&self, home: Home) -> Kind {
        // Adding a bound handler may sweep, at a time that the rules leave open. So one is added
        // only when a sweep would find nothing to remove.
        let may_bind = self.swept.borrow().contains(&home.object());
        match (home, self.below(8)) {
            (Home::Locker(_) | Home::Property, _) => Kind::Every,
            (Home::Modifiers(..), _) | (Home::Handlers(..), 3) => Kind::Intercept,
            (_, 0) => Kind::Once,
            (_, 4) => Kind::Silent,
            (_, 1 | 2) if may_bind => Kind::Bound(self.below(OWNERS)),
            _ => Kind::Every,
        }
    }

    fn plan(&self) -> Plan {
        Plan {
            phase: self.pick(&[Phase::Fixed, Phase::Update, Phase::Update, Phase::Late]),
            interval: self.one_in(3).then(|| self.wait()),
            is_batched: self.one_in(3),
            priority: self.priority(),
            locker: self.one_in(6).then(|| self.below(LOCKERS)),
        }
    }

    /// Does one thing to a stretch of guards. From user code, that is often its own or a neighbour's.
    pub(super) fn use_guards(&self) {
        let near = self.running.borrow().last().map(|(id, _)| *id).filter(|_| self.one_in(2));
        let anywhere = || {
            let guards = self.guards.borrow();
            guards.keys().nth(self.below(guards.len().max(1))).copied()
        };
        let Some(first) =
            near.map(|id| (id + self.below(5) as Id).saturating_sub(1)).or_else(anywhere)
        else {
            return;
        };
        let op = match self.below(25) {
            0..8 => GuardOp::Drop,
            24 => GuardOp::Keep(self.first_target.get() + self.below(3) as u64),
            8 => GuardOp::Detach,
            9 => GuardOp::GateBy(self.below(LOCKERS)),
            10..13 => GuardOp::SetPriority(self.priority()),
            13 | 14 => GuardOp::Block,
            15..19 => GuardOp::SetPaused(self.one_in(2)),
            19 => GuardOp::Remaining,
            20 | 21 => GuardOp::SetRemaining(self.wait()),
            _ => GuardOp::Lend,
        };
        let (mut next, stride) = (first, self.pick(&[1, 1, 2, 3]));
        for _ in 0..self.burst() {
            let found = self.guards.borrow().range(next..).next().map(|(id, guard)| {
                let has_room = op != GuardOp::Block || self.blocks.borrow().len() < FEW;
                (*id, if guard.suits(op) && has_room { op } else { GuardOp::IsActive })
            });
            let Some((id, op)) = found else { return };
            self.perform(Op::Guard(id, op));
            next = id + stride;
        }
    }

    fn unblock(&self) {
        let at = self.below(self.blocks.borrow().len().max(1));
        let id = self.blocks.borrow().get(at).map(|(id, _)| *id);
        id.into_iter().for_each(|id| self.perform(Op::Unblock(id)));
    }

    /// Some of their scripts may be gone.
    fn ring_bells(&self) {
        let ids = Vec::from_iter(self.bells.borrow().keys().copied().filter(|_| self.one_in(2)));
        ids.into_iter().for_each(|id| self.perform(Op::Ring(id)));
    }

    fn misuse_op(&self) -> Op {
        let op = self.pick(&[GuardOp::Block, GuardOp::SetPriority(1), GuardOp::GateBy(0)]);
        Op::Misuse(self.holds.borrow().first().map(|(_, id, _)| *id), op)
    }

    /// A cleared inbox wakes its script as its handler is dropped, which an enclosing dispatch may
    /// put off. So nothing is cleared in a frame that is inside another call.
    fn clear_op(&self, object: Object, target: Target) -> Op {
        let is_in_inner_frame =
            self.performing.borrow().iter().skip(1).any(|op| matches!(op, Op::Loop(_)));
        if is_in_inner_frame && object != Object::Loop {
            return Op::Loop(LoopOp::Save);
        }
        Op::Remove(object, target, Which::All)
    }

    fn removal(&self, object: Object, target: Target) -> Op {
        match self.below(6) {
            0 => Op::ReplaceOwner(self.below(OWNERS)),
            1 => Op::Remove(object, target, Which::BoundTo(self.below(OWNERS))),
            2..5 if target.is_some() => self.clear_op(object, target),
            _ => Op::Remove(object, target, Which::Orphans),
        }
    }

    fn bus_op(&self) -> BusOp {
        let message = self.message();
        let delivery = match self.below(52) {
            40 => return BusOp::Reload,
            41..45 => return BusOp::Advance(self.millis(&[0, 10, 25, 100])),
            45..52 => Delivery::Delay(self.millis(&[0, 10, 10, 25, 300])),
            0 => return BusOp::SetCapacity(self.pick(&[0, 2, 50, 50, 50])),
            1 => return BusOp::ClearQueue,
            2 => return BusOp::Count(message.topic, self.first_target.get()),
            3 | 4 => return BusOp::FlushAll,
            5..9 => return BusOp::Flush,
            9..12 => Delivery::Send,
            12..22 => Delivery::Enqueue,
            22..32 => Delivery::Propose,
            _ => Delivery::Fire,
        };
        BusOp::Post { message, delivery, by_channel: self.one_in(3) }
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
        let delta = self.millis(if self.one_in(30) { &[700] } else { &[0, 4, 16, 16, 20, 50] });
        // As in `clear_op`: once something is cleared, no frame begins until the move is over.
        let may_tick = !self.has_removed.get() || self.game.ticker().is_busy();
        match self.below(32) {
            0 | 1 => LoopOp::SetScale(self.pick(&[0.0, 0.5, 1.0, 1.0, 1.0, 2.0])),
            2 | 3 => LoopOp::SetPaused(self.one_in(5)),
            4 => LoopOp::SetStep(self.millis(&[10, 20, 50])),
            5 => LoopOp::SetMaxFrame(self.millis(&[30, 250, 250])),
            6 => LoopOp::Restore(self.saved_clock.get()),
            7..12 if may_tick => LoopOp::Advance(delta),
            12..30 if may_tick => LoopOp::Tick(delta),
            _ => LoopOp::Save,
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
