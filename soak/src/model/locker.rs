//! The locker. Gates need no code here, since the model polls them.

use super::{Model, Outcome};
use crate::trace::{Answer, Cue, Home, Id, LockOp};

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
                    self.use_locker(at, LockOp::Release(id))?;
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
        let mut outcome = Ok(());
        while outcome.is_ok() && self.lockers[at].announced != self.lockers[at].is_locked() {
            self.lockers[at].announced ^= true;
            let cue = Cue::Locked(self.lockers[at].announced);
            outcome = self.dispatch(Home::Locker(at), cue).map(drop);
        }
        self.lockers[at].is_announcing = false;
        outcome
    }
}
