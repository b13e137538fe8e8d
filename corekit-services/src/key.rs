//! What identifies a service: a type and an optional tag.

use alloc::rc::Rc;
use alloc::string::String;
use core::any::{TypeId, type_name};
use core::fmt;
use core::hash::{Hash, Hasher};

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
    digest: Digest,
}

impl Key {
    pub fn of<T: ?Sized + 'static>(tag: Option<&str>) -> Self {
        let Query { type_id, digest, .. } = Query::of::<T>(tag);
        Self { type_id, type_name: type_name::<T>(), tag: tag.map(Rc::from), digest }
    }

    pub fn query(&self) -> Query<'_> {
        Query { type_id: self.type_id, tag: self.tag.as_deref(), digest: self.digest }
    }

    pub fn name(&self) -> ServiceKey {
        ServiceKey::new(self.type_name, self.tag.as_deref())
    }
}

/// A borrowed key. With a literal tag, it and its hash are constants.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    type_id: TypeId,
    tag: Option<&'a str>,
    digest: Digest,
}

impl<'a> Query<'a> {
    #[inline(always)]
    pub fn of<T: ?Sized + 'static>(tag: Option<&'a str>) -> Self {
        let type_id = TypeId::of::<T>();
        let (head, tail) = ends(tag.unwrap_or("").as_bytes());
        let len = tag.map_or(u64::MAX, |tag| tag.len() as u64);
        let hash = type_bits(type_id) ^ mix(head, tail) ^ len;
        Self { type_id, tag, digest: Digest { hash, head, tail } }
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        self.digest.hash
    }

    pub fn matches(self, key: &Key) -> bool {
        self.type_id == key.type_id && self.matches_if_same_type(key)
    }

    /// For one type and the same ends, equal hashes mean equal lengths. So a tag that fits in
    /// its ends needs no call to `memcmp`.
    #[inline(always)]
    pub fn matches_if_same_type(self, key: &Key) -> bool {
        self.digest == key.digest
            && self.tag.is_none_or(|tag| tag.len() <= 16 || key.tag.as_deref() == Some(tag))
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Digest {
    hash: u64,
    head: u64,
    tail: u64,
}

/// Two words that hold every byte of a tag of up to 16, and depend on every byte of a longer one.
#[inline(always)]
fn ends(tag: &[u8]) -> (u64, u64) {
    let len = tag.len();
    if let (Some(head), Some(tail)) = (tag.first_chunk(), tag.last_chunk()) {
        let mut head = u64::from_le_bytes(*head);
        if len > 16 {
            for word in tag[8..len - 1].as_chunks().0 {
                head = mix(head, u64::from_le_bytes(*word));
            }
        }
        (head, u64::from_le_bytes(*tail))
    } else if let (Some(head), Some(tail)) = (tag.first_chunk(), tag.last_chunk()) {
        (u32::from_le_bytes(*head).into(), u32::from_le_bytes(*tail).into())
    } else if len > 0 {
        (u16::from_le_bytes([tag[0], tag[len / 2]]).into(), tag[len - 1].into())
    } else {
        (0, 0)
    }
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    // Neither constant is valid UTF-8, so no tag can cancel one and zero the product.
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7cff) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
    product as u64 ^ (product >> 64) as u64
}

/// A `TypeId` is already a hash; `Hash` is the only safe way to read its bits.
#[inline(always)]
pub(crate) fn type_bits(type_id: TypeId) -> u64 {
    struct Bits(u64);
    impl Hasher for Bits {
        #[inline(always)]
        fn write_u64(&mut self, bits: u64) {
            self.0 ^= bits;
        }
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().fold(self.0, |bits, &byte| bits.rotate_left(8) ^ u64::from(byte));
        }
        #[inline(always)]
        fn finish(&self) -> u64 {
            self.0
        }
    }
    let mut bits = Bits(0);
    type_id.hash(&mut bits);
    bits.finish()
}
