//! The rules, written as scans of one list.

use std::iter::successors;
use std::mem::take;

use super::{Action, Failure, Key, Op, PARENTS, SCOPES, Script, Seen};

#[derive(Clone, Copy)]
struct Row {
    scope: usize,
    key: Key,
    object: usize,
    needs: Option<Key>,
    /// The object's place in this scope. `None` until it is built.
    place: Option<usize>,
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
                self.rows.push(Row { scope, key, object, needs, place: None });
                Seen::Registered(true)
            }
            Action::Replace { object } => {
                let old = self.hand_back(own);
                self.push_built(scope, key, object);
                old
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
            Action::DisposeAll => {
                let mut teardown = Teardown::default();
                self.dispose_all(scope, &mut teardown);
                Seen::Panicked(teardown.panicked)
            }
        };
        self.seen.push(seen);
    }

    fn push_built(&mut self, scope: usize, key: Key, object: usize) {
        let place = Some(self.place(scope, object));
        self.rows.push(Row { scope, key, object, needs: None, place });
    }

    fn hand_back(&mut self, index: Option<usize>) -> Seen {
        let row = index.map(|index| self.rows.remove(index));
        Seen::HandedBack(row.filter(|row| row.place.is_some()).map(|row| row.object))
    }

    fn place(&mut self, scope: usize, object: usize) -> usize {
        self.places += 1;
        let mut rows = self.rows.iter().filter(|row| (row.scope, row.object) == (scope, object));
        rows.find_map(|row| row.place).unwrap_or(self.places)
    }

    fn nearest(&self, scope: usize, key: Key) -> Option<usize> {
        let position = |scope| self.rows.iter().position(|r| (r.scope, r.key) == (scope, key));
        successors(Some(scope), |&scope| PARENTS[scope]).find_map(position)
    }

    fn get(&mut self, scope: usize, key: Key, mut path: Vec<usize>) -> Result<usize, Failure> {
        let index = self.nearest(scope, key).ok_or(Failure::Missing)?;
        let row = self.rows[index];
        if row.place.is_none() {
            let start = path.iter().position(|&step| step == index);
            path.push(index);
            if let Some(start) = start {
                let keys = path[start..].iter().map(|&step| self.rows[step].key);
                return Err(Failure::Cycle(keys.collect()));
            }
            match row.needs.map(|needs| self.get(row.scope, needs, path)) {
                Some(Err(Failure::Cycle(keys))) => return Err(Failure::Cycle(keys)),
                Some(Err(_)) => return Err(Failure::Factory),
                _ => self.rows[index].place = Some(self.place(row.scope, row.object)),
            }
        }
        Ok(row.object)
    }

    fn dispose_all(&mut self, scope: usize, teardown: &mut Teardown) {
        if std::mem::replace(&mut self.disposing[scope], true) {
            return;
        }
        loop {
            // Until a whole pass over the children has disposed nothing.
            let mut seen = None;
            while seen.replace(self.seen.len()) != Some(self.seen.len()) {
                for child in (0..SCOPES).rev().filter(|&child| PARENTS[child] == Some(scope)) {
                    self.dispose_all(child, teardown);
                }
            }
            let own = self.rows.iter().rev().filter(|row| row.scope == scope);
            let Some(&Row { key, object, place: Some(place), .. }) =
                own.max_by_key(|row| row.place)
            else {
                break;
            };
            self.rows.retain(|row| row.place != Some(place));
            let is_held = self.rows.iter().any(|row| row.object == object && row.place.is_some());
            if !is_held && !teardown.disposed.contains(&object) {
                teardown.disposed.push(object);
                self.seen.push(Seen::Disposed(object));
                let script = take(&mut self.scripts[object]);
                script.ops.iter().for_each(|&op| self.apply(op));
                teardown.panicked.extend(script.panics.then_some(key));
            }
        }
        self.rows.retain(|row| row.scope != scope);
        self.disposing[scope] = false;
    }
}

#[derive(Default)]
struct Teardown {
    disposed: Vec<usize>,
    panicked: Vec<Key>,
}
