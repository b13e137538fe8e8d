//! The guards that the driver keeps, and the operations on them.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use corekit_game::prelude::*;
use corekit_game::ticking::AccessError;

use super::Driver;
use crate::op::{GuardOp, Id, Kind};
use crate::trace::Answer;

/// Borrows a service of one type.
type Lend = fn(&Registration) -> Result<(), AccessError>;

pub enum Guard {
    Handler(Subscription, Kind),
    /// A closure, a timer or a script cannot be lent.
    Loop(Registration, Option<Lend>),
}

use Guard::{Handler, Loop};

impl Guard {
    pub fn suits(&self, op: GuardOp) -> bool {
        match op {
            GuardOp::Lend => matches!(self, Loop(_, Some(_))),
            GuardOp::SetPaused(_) | GuardOp::Remaining | GuardOp::SetRemaining(_) => {
                matches!(self, Loop(..))
            }
            // A gate or a target forgets an orphan at a time that the rules leave open.
            GuardOp::GateBy(_) | GuardOp::Keep(_) => !matches!(self, Handler(_, Kind::Bound(_))),
            _ => true,
        }
    }
}

impl Driver {
    pub(super) fn keep(&self, id: Id, guard: Guard) {
        self.guards.borrow_mut().insert(id, guard);
    }

    /// The guard is out of the table meanwhile, so that user code cannot choose it again.
    pub(super) fn use_guard(&self, id: Id, op: GuardOp) -> Answer {
        let guard = self.guards.borrow_mut().remove(&id).expect("chosen from the guards");
        match (op, guard) {
            (GuardOp::Drop, guard) => drop(guard),
            (GuardOp::Detach, Handler(it, _)) => it.detach(),
            (GuardOp::Detach, Loop(it, _)) => it.detach(),
            (GuardOp::Keep(at), Handler(it, _)) => self.game.events().at(at).keep(it),
            (GuardOp::Keep(at), Loop(it, _)) => self.game.events().at(at).keep(it),
            (GuardOp::GateBy(at), Handler(it, kind)) => {
                self.keep(id, Handler(it.gated_by(&self.lockers[at]), kind));
            }
            (GuardOp::GateBy(at), Loop(it, lend)) => {
                self.keep(id, Loop(it.gated_by(&self.lockers[at]), lend));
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
        match (op, guard) {
            (GuardOp::IsActive, Handler(it, _)) => return Answer::Flag(it.is_active()),
            (GuardOp::IsActive, Loop(it, _)) => return Answer::Flag(it.is_active()),
            (GuardOp::Lend, Loop(it, Some(lend))) => return Answer::Access(lend(it)),
            (GuardOp::Remaining, Loop(it, _)) => return Answer::Remaining(it.remaining()),
            (GuardOp::SetRemaining(to), Loop(it, _)) => {
                return Answer::Access(it.set_remaining(to));
            }
            (GuardOp::SetPriority(to), Handler(it, _)) => it.set_priority(to),
            (GuardOp::SetPriority(to), Loop(it, _)) => it.set_priority(to),
            (GuardOp::Block, Handler(it, _)) => self.blocks.borrow_mut().push((id, it.block())),
            (GuardOp::Block, Loop(it, _)) => self.blocks.borrow_mut().push((id, it.block())),
            (GuardOp::SetPaused(true), Loop(it, _)) => it.pause(),
            (GuardOp::SetPaused(false), Loop(it, _)) => it.resume(),
            _ => unreachable!("{op:?} was chosen for the wrong kind of guard"),
        }
        Answer::Nothing
    }

    /// No user code runs meanwhile, since the fault goes to an enclosing call or is a panic.
    pub(super) fn misuse(&self, hold: Option<Id>, op: GuardOp) {
        let (holds, cleanup) = (self.holds.borrow(), Subscription::on_drop(|| {}));
        let guard = holds.iter().find(|(_, id, _)| Some(*id) == hold).map_or(&cleanup, |it| &it.2);
        match op {
            GuardOp::GateBy(at) => drop(cleanup.gated_by(&self.lockers[at])),
            GuardOp::SetPriority(to) => guard.set_priority(to),
            _ => drop(guard.block()),
        }
    }
}
