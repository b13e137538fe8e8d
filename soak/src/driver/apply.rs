//! Each operation, as calls to the real libraries. Nothing here is borrowed while user code runs.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use super::Driver;
use super::actors::{Actor, Guard, Owner, Ping};
use crate::trace::{Answer, BusOp, GuardOp, Home, Id, LockOp, LoopOp, Op, ProviderOp};

impl Driver {
    pub(super) fn apply(&self, op: Op) -> Answer {
        let bus = self.game.events();
        match op {
            Op::Subscribe { id, shape, home, kind } => {
                let shapes = [Self::subscribe::<0>, Self::subscribe::<1>, Self::subscribe::<2>];
                self.keep(id, shapes[shape](self, id, home, kind));
            }
            Op::Register { id, shape, plan } => {
                let shapes = [Self::register::<0>, Self::register::<1>, Self::register::<2>];
                self.keep(id, shapes[shape](self, id, plan));
            }
            Op::Guard(id, op) => return self.use_guard(id, op),
            Op::Unblock(id) => {
                let at = self.blocks.borrow().iter().position(|(blocked, _)| *blocked == id);
                drop(self.blocks.borrow_mut().remove(at.expect("chosen from the blocks")));
            }
            Op::Clear(Home::Topic(_)) => bus.clear(),
            Op::Clear(Home::Signal(at)) => self.signals[at].clear(),
            Op::Clear(Home::Locker(at)) => self.lockers[at].clear_observers(),
            Op::Clear(Home::Loop) => self.game.ticker().clear(),
            Op::Sweep(Home::Signal(at)) => self.signals[at].sweep(),
            Op::Sweep(_) => bus.sweep(),
            Op::RemoveBound(Home::Signal(at), slot) => {
                self.signals[at].remove_bound(&self.owner(slot))
            }
            Op::RemoveBound(_, slot) => bus.remove_bound(&self.owner(slot)),
            Op::ReplaceOwner(slot) => {
                self.owners[slot].replace(Rc::new(Owner(self.has_orphans.clone())));
            }
            Op::Dispatch { signal, value } => self.signals[signal].dispatch(&value),
            Op::Bus(op) => return self.use_bus(op),
            Op::Locker(at, op) => return self.use_locker(at, op),
            Op::Loop(LoopOp::Tick(delta)) => self.game.ticker().tick(delta),
            Op::Loop(LoopOp::Advance(delta)) => self.game.advance(delta),
            Op::Loop(LoopOp::SetScale(scale)) => self.game.ticker().set_time_scale(scale).unwrap(),
            Op::Loop(LoopOp::SetStep(step)) => self.game.ticker().set_fixed_step(step).unwrap(),
            Op::Provider(op) => return self.use_provider(op),
        }
        Answer::Nothing
    }

    fn keep(&self, id: Id, guard: Guard) {
        self.guards.borrow_mut().insert(id, guard);
    }

    /// The guard is out of the table meanwhile, so that user code cannot choose it again.
    fn use_guard(&self, id: Id, op: GuardOp) -> Answer {
        use Guard::{Handler, Service, Timer};
        let guard = self.guards.borrow_mut().remove(&id).expect("chosen from the guards");
        match (op, guard) {
            (GuardOp::Drop, guard) => drop(guard),
            (GuardOp::Detach, Handler(it)) => it.detach(),
            (GuardOp::Detach, Service(it, _) | Timer(it)) => it.detach(),
            (GuardOp::GateBy(at), guard) => {
                let locker = &self.lockers[at];
                let gated = match guard {
                    Handler(it) => Handler(it.gated_by(locker)),
                    Service(it, lend) => Service(it.gated_by(locker), lend),
                    Timer(it) => Timer(it.gated_by(locker)),
                };
                self.keep(id, gated);
            }
            (_, guard) => {
                let answer = catch_unwind(AssertUnwindSafe(|| self.borrow_guard(id, op, &guard)));
                self.keep(id, guard);
                return answer.unwrap_or_else(|panic| resume_unwind(panic));
            }
        }
        Answer::Nothing
    }

    fn borrow_guard(&self, id: Id, op: GuardOp, guard: &Guard) -> Answer {
        use Guard::{Handler, Service, Timer};
        match (op, guard) {
            (GuardOp::IsActive, Handler(it)) => return Answer::Flag(it.is_active()),
            (GuardOp::IsActive, Service(it, _) | Timer(it)) => return Answer::Flag(it.is_active()),
            (GuardOp::Lend, Service(it, lend)) => return Answer::Flag(lend(it)),
            (GuardOp::SetPriority(to), Handler(it)) => it.set_priority(to),
            (GuardOp::SetPriority(to), Service(it, _) | Timer(it)) => it.set_priority(to),
            (GuardOp::Block, Handler(it)) => self.blocks.borrow_mut().push((id, it.block())),
            (GuardOp::Block, Service(it, _) | Timer(it)) => {
                self.blocks.borrow_mut().push((id, it.block()));
            }
            (GuardOp::SetPaused(true), Service(it, _) | Timer(it)) => it.pause(),
            (GuardOp::SetPaused(false), Service(it, _) | Timer(it)) => it.resume(),
            _ => unreachable!("{op:?} was chosen for the wrong kind of guard"),
        }
        Answer::Nothing
    }

    fn use_bus(&self, op: BusOp) -> Answer {
        match op {
            BusOp::Fire { topic: 1, .. }
            | BusOp::Enqueue { topic: 1, .. }
            | BusOp::Send { topic: 1, .. } => self.use_topic::<1>(op),
            _ => self.use_topic::<0>(op),
        }
    }

    fn use_topic<const TOPIC: usize>(&self, op: BusOp) -> Answer {
        let (bus, ping) = (self.game.events(), Ping::<TOPIC>);
        Answer::Flag(match op {
            BusOp::Fire { value, by_channel: false, .. } => bus.offer(&ping(value)).is_consumed(),
            BusOp::Fire { value, .. } => bus.channel().offer(&ping(value)).is_consumed(),
            BusOp::Enqueue { value, by_channel: false, .. } => bus.enqueue(ping(value)).is_ok(),
            BusOp::Enqueue { value, .. } => bus.channel().enqueue(ping(value)).is_ok(),
            BusOp::Send { value, .. } => self.sender.try_send(ping(value)).is_ok(),
            BusOp::Flush => {
                bus.flush();
                return Answer::Nothing;
            }
            BusOp::SetCapacity(capacity) => {
                bus.set_queue_capacity(capacity);
                return Answer::Nothing;
            }
        })
    }

    fn use_locker(&self, at: usize, op: LockOp) -> Answer {
        let locker = &self.lockers[at];
        match op {
            LockOp::Lock(reason) => return Answer::Flag(locker.lock(reason)),
            LockOp::Unlock(reason) => return Answer::Flag(locker.unlock(reason)),
            LockOp::Hold(reason, id) => {
                let hold = locker.hold(reason);
                self.holds.borrow_mut().push((at, id, hold));
            }
            LockOp::Release(id) => {
                let index = self.holds.borrow().iter().position(|(_, held, _)| *held == id);
                let (.., hold) =
                    self.holds.borrow_mut().remove(index.expect("chosen from the holds"));
                hold.release();
            }
            LockOp::Clear => locker.clear(),
            LockOp::Holders => {
                return Answer::Reasons(
                    locker.holders().iter().map(|it| it.reason().into()).collect(),
                );
            }
        }
        Answer::Nothing
    }

    fn use_provider(&self, op: ProviderOp) -> Answer {
        let services = self.game.services();
        let found = |actor: Option<Rc<Actor>>| Answer::Found(actor.map(|actor| actor.id));
        match op {
            ProviderOp::Register(tag, id) => {
                let actor = Rc::new(self.actor(id));
                Answer::Flag(services.register_tagged(tag, actor.clone()).is_ok())
            }
            ProviderOp::Unregister(tag) => found(services.unregister_tagged(tag)),
            ProviderOp::Get(tag) => found(services.try_get_tagged(tag)),
            ProviderOp::DisposeAll => Answer::Failures(services.dispose_all().len()),
        }
    }
}
