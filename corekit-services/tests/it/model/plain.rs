//! The rules, written as scans of one list.

use std::mem::take;

use super::{Action, Failure, Key, Op, SCOPES, Script, Seen};

#[derive(Clone, Copy)]
struct Row {
    scope: usize,
    key: Key,
    object: usize,
    needs: Option<Key>,
    /// The object's place, and whether this scope owns it. `None` until it is built.
    claim: Option<(usize, bool)>,
}

#[derive(Default)]
struct Model {
    rows: Vec<Row>,
    places: usize,
    disposing: [bool; SCOPES],
    scripts: Vec<Script>,
    seen: Vec<Seen>,
}

pub fn run(scripts: Vec<Script>, ops: &[Op]) -> Vec<Seen> {
    let mut model = Model { scripts, ..Model::default() };
    ops.iter().for_each(|&op| model.apply(op));
    model.seen
}

impl Model {
    fn apply(&mut self, (action, scope, key): Op) {
        let own = self.rows.iter().position(|row| (row.scope, row.key) == (scope, key));
        let seen = match action {
            Action::Register { .. } | Action::RegisterLazy { .. } if own.is_some() => {
                Seen::Registered(false)
            }
            Action::Register { object } => {
                self.push_built(scope, key, object);
                Seen::Registered(true)
            }
            Action::RegisterLazy { object, needs } => {
                self.rows.push(Row { scope, key, object, needs, claim: None });
                Seen::Registered(true)
            }
            Action::Replace { object } => {
                self.push_built(scope, key, object);
                self.hand_back(own)
            }
            Action::Unregister => self.hand_back(own),
            Action::Get => Seen::Got(self.get(scope, key, Vec::new())),
            Action::AllTagged => {
                for (index, row) in self.rows.clone().into_iter().enumerate() {
                    let is_listed = row.key.is_trait == key.is_trait && row.key.tag.is_some();
                    if is_listed && self.nearest(scope, row.key) == Some(index) {
                        self.apply((Action::Get, scope, row.key));
                    }
                }
                return;
            }
            Action::DisposeAll => Seen::Panicked(self.dispose_all(scope)),
        };
        self.seen.push(seen);
    }

    fn push_built(&mut self, scope: usize, key: Key, object: usize) {
        let claim = Some(self.claim(scope, object));
        self.rows.push(Row { scope, key, object, needs: None, claim });
    }

    fn hand_back(&mut self, index: Option<usize>) -> Seen {
        let row = index.map(|index| self.rows.remove(index));
        Seen::HandedBack(row.filter(|row| row.claim.is_some()).map(|row| row.object))
    }

    fn held(&self, scope: usize, object: usize) -> Option<(usize, bool)> {
        let mut rows = self.rows.iter().filter(|row| (row.scope, row.object) == (scope, object));
        rows.find_map(|row| row.claim)
    }

    fn is_held_outside(&self, scope: usize, object: usize) -> bool {
        (0..scope).any(|outer| self.held(outer, object).is_some())
    }

    fn claim(&mut self, scope: usize, object: usize) -> (usize, bool) {
        self.places += 1;
        self.held(scope, object).unwrap_or((self.places, !self.is_held_outside(scope, object)))
    }

    fn nearest(&self, scope: usize, key: Key) -> Option<usize> {
        let position = |scope| self.rows.iter().position(|r| (r.scope, r.key) == (scope, key));
        (0..=scope).rev().find_map(position)
    }

    fn get(&mut self, scope: usize, key: Key, mut path: Vec<usize>) -> Result<usize, Failure> {
        let index = self.nearest(scope, key).ok_or(Failure::Missing)?;
        let row = self.rows[index];
        if row.claim.is_none() {
            let start = path.iter().position(|&step| step == index);
            path.push(index);
            if let Some(start) = start {
                let keys = path[start..].iter().map(|&step| self.rows[step].key);
                return Err(Failure::Cycle(keys.collect()));
            }
            match row.needs.map(|needs| self.get(row.scope, needs, path)) {
                Some(Err(Failure::Cycle(keys))) => return Err(Failure::Cycle(keys)),
                Some(Err(_)) => return Err(Failure::Factory),
                _ => self.rows[index].claim = Some(self.claim(row.scope, row.object)),
            }
        }
        Ok(row.object)
    }

    fn dispose_all(&mut self, scope: usize) -> Vec<Key> {
        let (mut panicked, mut finished) = (Vec::new(), Vec::new());
        if self.disposing[scope] {
            return panicked;
        }
        self.disposing[scope] = true;
        while let Some(&Row { key, object, claim: Some(claim), .. }) =
            self.rows.iter().rev().filter(|row| row.scope == scope).max_by_key(|row| row.claim)
        {
            self.rows.retain(|row| row.claim != Some(claim));
            if claim.1 && !self.is_held_outside(scope, object) && !finished.contains(&object) {
                self.seen.push(Seen::Disposed(object));
                let script = take(&mut self.scripts[object]);
                script.ops.iter().for_each(|&op| self.apply(op));
                panicked.extend(script.panics.then_some(key));
            }
            finished.push(object);
        }
        self.rows.retain(|row| row.scope != scope);
        self.disposing[scope] = false;
        panicked
    }
}
