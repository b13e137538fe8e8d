//! The listeners, or the emitters, of one library.

use std::{
    collections::BTreeMap,
    rc::{Rc, Weak},
};

use foldhash::HashMap;

use crate::{Error, Kind, suggestion::Names};

pub(super) struct Registry<T> {
    /// Those in the files, in their order there.
    pub authored: Vec<Rc<T>>,
    pub positions: HashMap<Rc<str>, usize>,
    /// Those that left the files while the game held them, and wake if they return.
    pub missing: BTreeMap<Rc<str>, Weak<T>>,
    /// Those made in code, by age. They belong to their handles.
    pub coded: BTreeMap<u64, Weak<T>>,
}

impl<T> Registry<T> {
    pub fn get(&self, name: &str) -> Option<Rc<T>> {
        self.positions.get(name).map(|position| self.authored[*position].clone())
    }

    pub fn find(&self, kind: Kind, name: &str) -> Result<Rc<T>, Error> {
        let names = self.positions.keys().map(|name| &**name);
        self.get(name).ok_or_else(|| Names::new(names).not_found(kind, name))
    }

    pub fn all(&self) -> Vec<Rc<T>> {
        self.authored.iter().cloned().chain(self.coded.values().filter_map(Weak::upgrade)).collect()
    }

    /// The ones that are or were in the files.
    pub fn known(&self) -> impl Iterator<Item = (&Rc<str>, Rc<T>)> {
        let present = self.positions.iter().map(|(name, at)| (name, self.authored[*at].clone()));
        present.chain(self.missing.iter().filter_map(|(name, it)| Some((name, it.upgrade()?))))
    }

    pub fn get_or_missing(&self, name: &str) -> Option<Rc<T>> {
        self.get(name).or_else(|| self.missing.get(name)?.upgrade())
    }

    /// Takes these as the ones in the files, and returns those that no longer are.
    pub fn replace(&mut self, authored: Vec<Rc<T>>, name_of: fn(&T) -> &Rc<str>) -> Vec<Rc<T>> {
        let positions: HashMap<_, _> =
            authored.iter().map(|it| name_of(it).clone()).zip(0..).collect();
        let gone = self.known().filter(|(name, _)| !positions.contains_key(*name));
        let gone: Vec<_> = gone.map(|(_, it)| it).collect();
        self.missing = gone.iter().map(|it| (name_of(it).clone(), Rc::downgrade(it))).collect();
        (self.authored, self.positions) = (authored, positions);
        gone
    }
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        let (missing, coded) = (BTreeMap::new(), BTreeMap::new());
        Self { authored: Vec::new(), positions: HashMap::default(), missing, coded }
    }
}
