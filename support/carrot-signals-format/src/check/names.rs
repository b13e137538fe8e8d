//! Looking assets up by name.

use std::{cell::OnceCell, collections::hash_map::Entry};

use foldhash::{HashMap, HashMapExt};

use super::{Checker, Site};
use crate::{Code, Diagnostic, Document, Documents, Kind, diagnostic::Suggester, text::shown};

/// A set of names that can suggest one, and sorts itself for that only if it has to.
pub(super) struct Names<'a, V> {
    pub map: HashMap<&'a str, V>,
    suggester: OnceCell<Suggester<'a>>,
}

impl<'a, V> Names<'a, V> {
    pub fn closest(&self, slip: &str) -> Option<&'a str> {
        self.suggester.get_or_init(|| Suggester::new(self.map.keys().copied())).closest(slip)
    }
}

impl<'a, V> FromIterator<(&'a str, V)> for Names<'a, V> {
    fn from_iter<I: IntoIterator<Item = (&'a str, V)>>(pairs: I) -> Self {
        Self { map: pairs.into_iter().collect(), suggester: OnceCell::new() }
    }
}

/// Where an asset is first declared.
#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    pub file: &'a Document,
    /// Its place among the file's assets of its kind.
    pub index: u32,
}

impl<'a> Declaration<'a> {
    pub fn site(self, kind: Kind) -> Site<'a> {
        Site::new(self.file, self.file.head(kind, self.index as usize))
    }
}

impl<'a> Names<'a, Declaration<'a>> {
    pub fn declared(documents: &'a Documents, kind: Kind, out: &mut Vec<Diagnostic>) -> Self {
        let mut map = HashMap::<_, Declaration>::with_capacity(documents.count(kind));
        for file in documents.files() {
            for (index, head) in (0..).zip(file.heads(kind)) {
                match map.entry(head.name) {
                    Entry::Vacant(slot) => _ = slot.insert(Declaration { file, index }),
                    Entry::Occupied(first) => {
                        let message = format!("two {kind}s are named {}", shown(head.name));
                        let problem = Site::new(file, head)
                            .error(head.name_at, Code::Duplicate, message)
                            .related("the first is here", first.get().site(kind).location());
                        out.push(problem.help("rename or remove one of them"));
                    }
                }
            }
        }
        Self { map, suggester: OnceCell::new() }
    }
}

impl Checker<'_> {
    /// State that is saved under an earlier name can go to only one asset.
    pub(super) fn shared_earlier_names(&mut self) {
        for kind in Kind::ALL {
            let mut owners = HashMap::new();
            for (file, head) in self.documents.heads(kind) {
                for old in head.was {
                    let owner = *owners.entry(old).or_insert(head.name);
                    if owner != head.name {
                        let (owner, old) = (shown(owner), shown(old));
                        let message = format!("the {kind} {owner} also has {old} in its `was`");
                        let site = Site::new(file, head);
                        let problem = site.error(head.name_at, Code::Duplicate, message);
                        self.out.push(problem.help("leave it with the one that takes its state"));
                    }
                }
            }
        }
    }
}
