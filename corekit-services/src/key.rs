//! What identifies a service: a type and an optional tag.

use alloc::string::String;
use core::any::TypeId;
use core::fmt;
use core::hash::BuildHasher;

use foldhash::fast::FixedState;

/// Names a registration in errors and listings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServiceKey {
    /// The type it is registered as, such as `dyn game::Audio`.
    pub type_name: &'static str,
    /// Its tag, if it has one.
    pub tag: Option<String>,
}

impl ServiceKey {
    pub(crate) fn new(type_name: &'static str, tag: Option<&str>) -> Self {
        Self { type_name, tag: tag.map(String::from) }
    }
}

impl fmt::Display for ServiceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.type_name)?;
        self.tag.as_ref().map_or(Ok(()), |tag| write!(f, " tagged {tag:?}"))
    }
}

/// What an entry is found by.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub type_id: TypeId,
    pub tag: Option<&'a str>,
    pub hash: u64,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn of<T: ?Sized + 'static>(tag: Option<&'a str>) -> Self {
        Self::new(TypeId::of::<T>(), tag)
    }

    /// The seed is fixed, so that the hash of an untagged key is a constant.
    #[inline(always)]
    pub fn new(type_id: TypeId, tag: Option<&'a str>) -> Self {
        let hasher = FixedState::default();
        let hash = hasher.hash_one(type_id) ^ tag.map_or(0, |tag| hasher.hash_one(tag));
        Self { type_id, tag, hash }
    }
}
