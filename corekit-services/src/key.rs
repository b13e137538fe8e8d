//! What identifies a service: a type and an optional tag.

use alloc::rc::Rc;
use alloc::string::String;
use core::any::{TypeId, type_name};
use core::fmt;
use core::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

/// With a fixed seed, so that the hash of a type is a constant. No order depends on it.
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, FixedState>;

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

/// A key as the registry stores it.
#[derive(Clone)]
pub(crate) struct Key {
    pub type_id: TypeId,
    pub type_name: &'static str,
    pub tag: Option<Rc<str>>,
    ends: Ends,
}

impl Key {
    pub fn of<T: ?Sized + 'static>(tag: Option<&str>) -> Self {
        let (type_id, type_name) = (TypeId::of::<T>(), type_name::<T>());
        Self { type_id, type_name, tag: tag.map(Rc::from), ends: Ends::of(tag) }
    }

    pub fn query(&self) -> Query<'_> {
        Query::new(self.type_id, self.tag.as_deref())
    }

    pub fn name(&self) -> ServiceKey {
        ServiceKey::new(self.type_name, self.tag.as_deref())
    }
}

/// A borrowed key. With no tag or a short literal one, it and its hash are constants.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    type_id: TypeId,
    pub tag: Option<&'a str>,
    ends: Ends,
    pub hash: u64,
}

impl<'a> Query<'a> {
    #[inline(always)]
    pub fn of<T: ?Sized + 'static>(tag: Option<&'a str>) -> Self {
        Self::new(TypeId::of::<T>(), tag)
    }

    #[inline(always)]
    fn new(type_id: TypeId, tag: Option<&'a str>) -> Self {
        let ends = Ends::of(tag);
        let mut hasher = FixedState::default().build_hasher();
        match tag {
            Some(tag) if !is_short(tag) => hasher.write(tag.as_bytes()),
            _ => ends.hash(&mut hasher),
        }
        let hash = hasher.finish() ^ FixedState::default().hash_one(type_id);
        Self { type_id, tag, ends, hash }
    }

    pub fn matches(self, key: &Key) -> bool {
        self.type_id == key.type_id && self.tag == key.tag.as_deref()
    }

    /// For a short tag, this is whether `key` has the same one.
    #[inline(always)]
    pub fn has_ends_of(self, key: &Key) -> bool {
        self.ends == key.ends && self.tag.map(str::len) == key.tag.as_deref().map(str::len)
    }
}

#[inline(always)]
pub(crate) fn is_short(tag: &str) -> bool {
    tag.len() <= size_of::<Ends>()
}

/// The first and last bytes of a tag. They are all of a short one, which can then be compared
/// without a call to `memcmp`.
#[derive(Clone, Copy, Hash, PartialEq)]
struct Ends(u64, u64);

impl Ends {
    #[inline(always)]
    fn of(tag: Option<&str>) -> Self {
        let tag = tag.unwrap_or("").as_bytes();
        if let (Some(&head), Some(&tail)) = (tag.first_chunk(), tag.last_chunk()) {
            Self(u64::from_le_bytes(head), u64::from_le_bytes(tail))
        } else if let (Some(&head), Some(&tail)) = (tag.first_chunk(), tag.last_chunk()) {
            Self(u32::from_le_bytes(head).into(), u32::from_le_bytes(tail).into())
        } else if let (Some(&first), Some(&last)) = (tag.first(), tag.last()) {
            Self(u16::from_le_bytes([first, tag[tag.len() / 2]]).into(), last.into())
        } else {
            Self(0, 0)
        }
    }
}
