//! The listeners, or the emitters, of one library.

use std::{cell::OnceCell, collections::BTreeMap, mem, rc::Rc};

use foldhash::HashMap;

use super::handle::Asset;
use crate::{Error, Kind, suggestion::Names};

pub(crate) struct Registry<T> {
    /// Those in the files, in their order there.
    pub authored: Vec<Rc<T>>,
    positions: HashMap<Rc<str>, usize>,
    /// Those that have left the files while the game holds them, so that its handles work on return.
    pub missing: BTreeMap<Rc<str>, Rc<T>>,
    /// Those made in code, by age, each until its last handle goes.
    pub coded: BTreeMap<u64, Rc<T>>,
    /// Made by the first lookup that fails.
    names: OnceCell<Names>,
}

impl<T: Asset> Registry<T> {
    pub fn get(&self, name: &str) -> Option<Rc<T>> {
        self.positions.get(name).map(|position| self.authored[*position].clone())
    }

    pub fn find(&self, kind: Kind, name: &str) -> Result<Rc<T>, Error> {
        let names = || Names::new(self.positions.keys().map(|name| &**name));
        self.get(name).ok_or_else(|| self.names.get_or_init(names).not_found(kind, name))
    }

    pub fn get_or_missing(&self, name: &str) -> Option<Rc<T>> {
        self.get(name).or_else(|| self.missing.get(name).cloned())
    }

    /// Those in the files, then those made in code.
    pub fn all(&self) -> impl Iterator<Item = &Rc<T>> {
        self.authored.iter().chain(self.coded.values())
    }

    /// The ones that are or were in the files.
    pub fn known(&self) -> impl Iterator<Item = &Rc<T>> {
        self.authored.iter().chain(self.missing.values())
    }

    /// Takes these as the ones in the files, and returns those that no longer are.
    pub fn replace(&mut self, authored: Vec<Rc<T>>, name_of: fn(&T) -> &Rc<str>) -> Vec<Rc<T>> {
        self.positions = authored.iter().map(|it| name_of(it).clone()).zip(0..).collect();
        self.names.take();
        let mut gone = mem::replace(&mut self.authored, authored);
        gone.extend(mem::take(&mut self.missing).into_values());
        gone.retain(|it| !self.positions.contains_key(name_of(it)));
        let kept = gone.iter().filter(|it| it.is_held());
        self.missing = kept.map(|it| (name_of(it).clone(), it.clone())).collect();
        gone
    }
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self {
            authored: Vec::new(),
            positions: HashMap::default(),
            missing: BTreeMap::new(),
            coded: BTreeMap::new(),
            names: OnceCell::new(),
        }
    }
}
