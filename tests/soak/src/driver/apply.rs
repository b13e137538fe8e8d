//! Each operation, as calls to the real libraries. Nothing here is borrowed while user code runs.

use std::rc::Rc;
use std::task::Waker;

use corekit_game::callbacks::set_max_depth;

use super::actors::{Actor, Owner, Ping};
use super::guards::Guard;
use super::{Driver, script};
use crate::op::*;
use crate::trace::Answer;

impl Driver {
    pub(super) fn apply(&self, op: Op) -> Answer {
        let ticker = self.game.ticker();
        match op {
            Op::Subscribe { id, shape, home, kind } => {
                let shapes = [Self::subscribe::<0>, Self::subscribe::<1>, Self::subscribe::<2>];
                self.keep(id, shapes[shape](self, id, home, kind));
            }
            Op::Register { id, shape, plan } => {
                let shapes = [Self::register::<0>, Self::register::<1>, Self::register_closure];
                self.keep(id, shapes[shape](self, id, plan));
            }
            Op::After(id, wait) => {
                let actor = self.actor(id);
                self.keep(id, Guard::Loop(ticker.after(wait, move |it| actor.tick(it)), None));
            }
            Op::Spawn(id, phase) => {
                let actor = self.actor(id);
                self.keep(
                    id,
                    Guard::Loop(ticker.spawn_in(phase, move |it| script::act(actor, it)), None),
                );
            }
            Op::Await(..) => unreachable!("a script makes its own futures"),
            Op::Ring(id) => self.bells.borrow_mut().remove(&id).into_iter().for_each(Waker::wake),
            Op::Guard(id, op) => return self.use_guard(id, op),
            Op::Misuse(hold, op) => self.misuse(hold, op),
            Op::Unblock(id) => {
                let at = self.blocks.borrow().iter().position(|(blocked, _)| *blocked == id);
                drop(self.blocks.borrow_mut().remove(at.expect("chosen from the blocks")));
            }
            Op::Remove(object, target, which) => self.remove(object, target, which),
            Op::ReplaceOwner(slot) => {
                self.owners[slot].replace(Rc::new(Owner(self.swept.clone())));
            }
            Op::Dispatch(at, value) => self.signals[at].dispatch(&value),
            Op::SetProperty(value) => self.property.set(value),
            Op::Bus(op) => return self.use_bus(op),
            Op::Locker(at, op) => return self.use_locker(at, op),
            Op::Loop(op) => return self.use_loop(op),
            Op::Provider(op) => return self.use_provider(op),
            Op::SetHook(object) => self.set_hook(object),
            Op::SetMaxDepth(max) => set_max_depth(max),
        }
        Answer::Nothing
    }

    fn set_hook(&self, object: Object) {
        let hook = self.hook(object);
        match object {
            Object::Bus => self.game.events().set_fault_hook(hook),
            Object::Locker(at) => self.lockers[at].set_fault_hook(hook),
            Object::Loop => self.game.ticker().set_fault_hook(hook),
            Object::Game => {
                self.game.set_fault_hook(hook);
                // That gave these the same hook, and the trace must tell them apart.
                [Object::Bus, Object::Loop].into_iter().for_each(|it| self.set_hook(it));
            }
            Object::Signal(_) | Object::Property => unreachable!("{object:?} takes no hook"),
        }
    }

    fn remove(&self, object: Object, target: Target, which: Which) {
        self.has_removed.set(true);
        if target.is_none() && which == Which::Orphans {
            self.swept.borrow_mut().insert(object);
        }
        let handlers = self.handlers(target);
        match (object, which) {
            (Object::Bus, Which::All) if target.is_none() => self.game.events().clear(),
            (Object::Bus, Which::All) => handlers.clear(),
            (Object::Bus, Which::Orphans) => handlers.sweep(),
            (Object::Bus, Which::BoundTo(slot)) => handlers.remove_bound(&self.owner(slot)),
            (Object::Signal(at), Which::All) => self.signals[at].clear(),
            (Object::Signal(at), Which::Orphans) => self.signals[at].sweep(),
            (Object::Signal(at), Which::BoundTo(slot)) => {
                self.signals[at].remove_bound(&self.owner(slot));
            }
            (Object::Property, _) => self.property.clear_observers(),
            (Object::Locker(at), _) => self.lockers[at].clear_observers(),
            (Object::Loop | Object::Game, _) => self.game.ticker().clear(),
        }
    }

    fn use_bus(&self, op: BusOp) -> Answer {
        let bus = self.game.events();
        match op {
            BusOp::Post { message, delivery, by_channel } => {
                let topics = [Self::post::<0>, Self::post::<1>];
                return topics[message.topic](self, message, delivery, by_channel);
            }
            BusOp::Flush => bus.flush(),
            BusOp::FlushAll => bus.flush_all(),
            BusOp::Advance(delta) => bus.advance(delta),
            BusOp::Reload => {
                bus.save_as::<Ping<0>>("first");
                bus.save_as::<Ping<1>>("second");
                return Answer::Flag(bus.state().map(|state| bus.restore(&state).unwrap()).is_ok());
            }
            BusOp::ClearQueue => bus.clear_queue(),
            BusOp::SetCapacity(capacity) => bus.set_queue_capacity(capacity),
            BusOp::Count(0, at) => return Answer::Count(bus.at(at).subscriber_count::<Ping<0>>()),
            BusOp::Count(_, at) => return Answer::Count(bus.at(at).subscriber_count::<Ping<1>>()),
        }
        Answer::Nothing
    }

    fn post<const TOPIC: usize>(
        &self,
        Message { value, target, .. }: Message,
        delivery: Delivery,
        by_channel: bool,
    ) -> Answer {
        let (bus, mut ping) = (self.game.events(), Ping::<TOPIC> { value, target });
        Answer::Flag(match delivery {
            Delivery::Fire if by_channel => bus.channel().offer(&ping).is_consumed(),
            Delivery::Fire => bus.offer(&ping).is_consumed(),
            Delivery::Enqueue if by_channel => bus.channel().enqueue(ping).is_ok(),
            Delivery::Enqueue => bus.enqueue(ping).is_ok(),
            Delivery::Delay(delay) => bus.enqueue_after(delay, ping).is_ok(),
            Delivery::Send => self.sender.send(ping).is_ok(),
            Delivery::Propose => {
                let flow = match by_channel {
                    true => bus.channel().propose(&mut ping),
                    false => bus.propose(&mut ping),
                };
                return Answer::Proposed(flow.is_consumed(), ping.value, ping.target);
            }
        })
    }

    fn use_loop(&self, op: LoopOp) -> Answer {
        let ticker = self.game.ticker();
        match op {
            LoopOp::Tick(delta) => ticker.tick(delta),
            LoopOp::Advance(delta) => self.game.advance(delta),
            LoopOp::SetScale(scale) => ticker.set_time_scale(scale).unwrap(),
            LoopOp::SetPaused(is_paused) => ticker.set_paused(is_paused),
            LoopOp::SetStep(step) => ticker.set_fixed_step(step).unwrap(),
            LoopOp::SetMaxFrame(max_frame) => ticker.set_max_frame(max_frame).unwrap(),
            LoopOp::Save => {
                self.saved_clock.set(ticker.clock());
                return Answer::Clock(ticker.clock());
            }
            LoopOp::Restore(clock) => ticker.set_clock(clock).unwrap(),
        }
        Answer::Nothing
    }

    fn use_locker(&self, at: usize, op: LockOp) -> Answer {
        let locker = &self.lockers[at];
        match op {
            LockOp::Lock(reason) => return Answer::Flag(locker.lock(reason)),
            LockOp::Unlock(reason) => return Answer::Flag(locker.unlock(reason)),
            LockOp::Hold(reason, id) => {
                let hold = locker.hold(reason);
                self.holds.borrow_mut().push((at, id, hold.into()));
            }
            LockOp::Release(id) => {
                let index = self.holds.borrow().iter().position(|(_, held, _)| *held == id);
                let (.., hold) =
                    self.holds.borrow_mut().remove(index.expect("chosen from the holds"));
                drop(hold);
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
            ProviderOp::DisposeAll => Answer::Count(services.dispose_all().len()),
        }
    }
}
