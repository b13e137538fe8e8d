//! The locker. Gates need no code here, since the model polls them.

use super::{Model, Outcome};
use crate::op::{Home, Id, LockOp, Object};
use crate::trace::{Answer, Cue};

/// A reason, and for a hold its id.
type Holder = (&'static str, Option<Id>);

#[derive(Default)]
pub struct Locker {
    holders: Vec<Holder>,
    pub announced: bool,
    is_announcing: bool,
}

impl Locker {
    pub fn is_locked(&self) -> bool {
        !self.holders.is_empty()
    }
}

impl Model {
    pub(super) fn use_locker(&mut self, at: usize, op: LockOp) -> Outcome<Answer> {
        let holders = &self.lockers[at].holders;
        match op {
            LockOp::Lock(reason) => {
                let is_new = !holders.contains(&(reason, None));
                self.change(at, |all| all.extend(is_new.then_some((reason, None))))?;
                return Ok(Answer::Flag(is_new));
            }
            LockOp::Unlock(reason) => {
                let was_locked = holders.contains(&(reason, None));
                self.change(at, |all| all.retain(|holder| *holder != (reason, None)))?;
                return Ok(Answer::Flag(was_locked));
            }
            LockOp::Hold(reason, id) => {
                let outcome = self.change(at, |all| all.push((reason, Some(id))));
                // A caller that is unwound never gets the guard.
                if outcome.is_err() {
                    _ = self.use_locker(at, LockOp::Release(id));
                }
                outcome?;
            }
            LockOp::Release(id) => self.change(at, |all| all.retain(|it| it.1 != Some(id)))?,
            LockOp::Clear => self.change(at, Vec::clear)?,
            LockOp::Holders => {
                return Ok(Answer::Reasons(holders.iter().map(|it| it.0.into()).collect()));
            }
        }
        Ok(Answer::Nothing)
    }

    fn change(&mut self, at: usize, edit: impl FnOnce(&mut Vec<Holder>)) -> Outcome {
        let locker = &mut self.lockers[at];
        let was_locked = locker.is_locked();
        edit(&mut locker.holders);
        if locker.is_locked() == was_locked || locker.is_announcing {
            return Ok(());
        }
        locker.is_announcing = true;
        self.within(Some(Object::Locker(at)), |model| {
            while model.lockers[at].announced != model.lockers[at].is_locked() {
                model.lockers[at].announced ^= true;
                let mut cue = Cue::Locked(model.lockers[at].announced);
                model.dispatch(&[Home::Locker(at)], &mut cue)?;
            }
            model.lockers[at].is_announcing = false;
            Ok(())
        })
    }
}
