//! Walking the tagged services of a type.

use alloc::rc::Rc;
use core::any::{TypeId, type_name};
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::ops::Range;

use crate::entry::Entry;
use crate::family::Family;
use crate::registry::Tagged;
use crate::{Service, ServiceError, ServiceProvider};

impl ServiceProvider {
    /// Every tagged `T` that [`get_tagged`](Self::get_tagged) would find, with its tag, in
    /// registration order across scopes. Lazy services are built as they are reached.
    ///
    /// The provider may change during the walk: services removed meanwhile are skipped, and
    /// those added are left out.
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// let services = ServiceProvider::new();
    /// services.register_tagged("music", Rc::new(Volume(6)))?;
    /// services.register_tagged("voice", Rc::new(Volume(9)))?;
    /// for found in services.all_tagged::<Volume>() {
    ///     let (tag, volume) = found?;
    ///     println!("{tag}: {}", volume.0);
    /// }
    /// # Ok::<(), ServiceError>(())
    /// ```
    #[inline]
    pub fn all_tagged<T: Service + ?Sized>(&self) -> AllTagged<'_, T> {
        let family = &*self.scope.family;
        let serials = 0..family.last_serial() + 1;
        AllTagged { provider: self, family, serials, stretch: None, service: PhantomData }
    }

    /// Whether a scope nearer than `owner` has `entry`'s key.
    fn shadows(&self, owner: &Self, entry: &Entry) -> bool {
        let query = entry.key.query();
        self.scopes().take_while(|nearer| !nearer.ptr_eq(owner)).any(|it| it.scope.has(query))
    }
}

/// The iterator of [`ServiceProvider::all_tagged`]. Only a lazy service can yield an error.
#[must_use = "iterators are lazy"]
pub struct AllTagged<'a, T: ?Sized> {
    provider: &'a ServiceProvider,
    family: &'a Family,
    /// The registrations that are still to come.
    serials: Range<u64>,
    stretch: Option<Stretch<'a>>,
    service: PhantomData<Rc<T>>,
}

/// A part of the walk that stays in one scope.
struct Stretch<'a> {
    owner: &'a ServiceProvider,
    entries: Tagged,
    index: usize,
    /// The serial of the next entry in any other scope, or else the end of the walk.
    end: u64,
    /// Nothing can shadow an entry before the family reaches this serial. It is 0 if a nearer
    /// scope has had tags of this type, and otherwise the first that the walk leaves out.
    shadowed_from: u64,
}

impl<'a> Stretch<'a> {
    /// The one that starts at the oldest entry among `serials`.
    #[inline(always)]
    fn first(provider: &'a ServiceProvider, type_id: TypeId, serials: Range<u64>) -> Option<Self> {
        let (mut first, mut start, mut shadowed_from) = (None::<Self>, serials.end, serials.end);
        for owner in provider.scopes() {
            let registry = owner.scope.registry.borrow();
            let Some(entries) = registry.tagged(type_id) else { continue };
            if let Some((entry, _)) = entries.borrow().first_from(serials.start, 0) {
                if entry.serial < start {
                    let entries = entries.clone();
                    first = Some(Self { owner, entries, index: 0, end: start, shadowed_from });
                    start = entry.serial;
                } else if let Some(first) = &mut first {
                    first.end = first.end.min(entry.serial);
                }
            }
            shadowed_from = 0;
        }
        first
    }
}

impl<T: Service + ?Sized> Iterator for AllTagged<'_, T> {
    type Item = Result<(Rc<str>, Rc<T>), ServiceError>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let Self { provider, family, serials, stretch: current, .. } = self;
        loop {
            let Some(stretch) = current else {
                *current = Some(Stretch::first(provider, TypeId::of::<T>(), serials.clone())?);
                continue;
            };
            let entries = stretch.entries.borrow();
            let found = entries.first_from(serials.start, stretch.index);
            let Some((entry, index)) = found.filter(|(entry, _)| entry.serial < stretch.end) else {
                drop(entries);
                (serials.start, *current) = (stretch.end, None);
                if serials.is_empty() {
                    return None;
                }
                continue;
            };
            (serials.start, stretch.index) = (entry.serial + 1, index);
            if family.last_serial() >= stretch.shadowed_from
                && provider.shadows(stretch.owner, entry)
            {
                continue;
            }
            let tag = entry.key.tag.clone()?;
            if let Some(service) = entry.service() {
                return Some(Ok((tag, service)));
            }
            let entry = entry.clone();
            drop(entries);
            return Some(stretch.owner.build(&entry).map(|service| (tag, service)));
        }
    }
}

impl<T: Service + ?Sized> FusedIterator for AllTagged<'_, T> {}

impl<T: ?Sized> fmt::Debug for AllTagged<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AllTagged<{}>", type_name::<T>())
    }
}
