//! What user code does when the libraries run it.

use std::thread::panicking;
use std::time::Duration;

use corekit_game::callbacks::{depth, max_depth};

use super::Driver;
use crate::op::{BusOp, Delivery, Id, LockOp, LoopOp, Object, Op};
use crate::trace::{Cue, Ending, Step};

impl Driver {
    /// The body of all user code. The caller acts on the ending.
    pub(super) fn improvise(&self, id: Id, cue: Cue) -> Ending {
        let is_in_hook = self.running.borrow().iter().any(|(_, it)| matches!(it, Cue::Fault(..)));
        self.running.borrow_mut().push((id, cue));
        self.record(Step::Enter(id, cue));
        let mut ending = Ending::default();
        let calm = if is_in_hook || matches!(cue, Cue::Fault(..)) { 3 } else { self.calm.get() };
        if self.fuel.get() > 0 && !self.is_early_drop(cue) && self.one_in(calm) {
            for _ in 0..if is_in_hook { 0 } else { self.below(4) } {
                self.fuel.update(|fuel| fuel.saturating_sub(1));
                match cue {
                    Cue::Fault(object, _) => self.move_in_hook(object),
                    _ if depth() == max_depth() && self.one_in(100) => self.run_away(),
                    _ => self.make_move(),
                }
            }
            // A panic out of a `Drop` that is part of an unwinding aborts any Rust program.
            let may_panic = cue != Cue::Drop || !(panicking() || is_in_hook);
            ending = Ending {
                stops: self.one_in(4),
                panics: may_panic && self.one_in(6),
                redirect: self.one_in(2).then(|| self.target()),
            };
        }
        self.record(Step::Leave(ending));
        self.running.borrow_mut().pop();
        ending
    }

    /// A call from inside a bulk removal may drop what that has not come to yet. The rules do not say
    /// where in the call, so such a `Drop` does nothing.
    fn is_early_drop(&self, cue: Cue) -> bool {
        let is_bulk = |op: &Op| matches!(op, Op::Remove(Object::Bus | Object::Loop, ..));
        cue == Cue::Drop && self.performing.borrow().iter().rev().skip(1).any(is_bulk)
    }

    /// Has somewhat fewer or more dispatches refused than it takes for all to be.
    fn run_away(&self) {
        (0..self.pick(&[200, 260])).for_each(|_| self.perform(Op::Dispatch(0, 0)));
    }

    /// Changes any list, or makes a call that can cause a fault on the hook's own object.
    fn move_in_hook(&self, object: Object) {
        self.perform(match (self.below(8), object) {
            (0, Object::Bus) => {
                let (message, delivery) = (self.message(), Delivery::Propose);
                Op::Bus(BusOp::Post { message, delivery, by_channel: false })
            }
            (0, Object::Locker(at)) => {
                Op::Locker(at, self.pick(&[LockOp::Lock("hook"), LockOp::Clear]))
            }
            (0, Object::Loop) if self.game.ticker().is_busy() => {
                Op::Loop(LoopOp::Tick(Duration::ZERO))
            }
            (0..4, _) => return self.add_callbacks(self.pick(&self.modules)),
            _ => return self.use_guards(),
        });
    }
}
