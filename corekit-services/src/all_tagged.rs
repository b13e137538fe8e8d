//! Walking the tagged services of a type.

use alloc::rc::Rc;
use core::any::{TypeId, type_name};
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::ops::Range;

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
    pub fn all_tagged<T: Service + ?Sized>(&self) -> AllTagged<'_, T> {
        let serials = 0..self.scope.family.last_serial() + 1;
        AllTagged { provider: self, serials, service: PhantomData }
    }
}

/// The iterator of [`ServiceProvider::all_tagged`]. Only a lazy service can yield an error.
#[must_use = "iterators are lazy"]
pub struct AllTagged<'a, T: ?Sized> {
    provider: &'a ServiceProvider,
    /// The registrations that are still to come.
    serials: Range<u64>,
    service: PhantomData<Rc<T>>,
}

impl<T: Service + ?Sized> Iterator for AllTagged<'_, T> {
    type Item = Result<(Rc<str>, Rc<T>), ServiceError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let firsts = self.provider.scopes().filter_map(|owner| {
                Some((owner, owner.scope.first_tagged(TypeId::of::<T>(), &self.serials)?))
            });
            let (owner, entry) = firsts.min_by_key(|(_, entry)| entry.serial)?;
            self.serials.start = entry.serial + 1;

            let mut nearer = self.provider.scopes().take_while(|it| !it.ptr_eq(owner));
            let is_shadowed = nearer.any(|it| it.scope.get(entry.key()).is_some());
            if !is_shadowed {
                let tag = entry.tag.clone()?;
                let service = entry.service().map_or_else(|| owner.build(&entry), Ok);
                return Some(service.map(|service| (tag, service)));
            }
        }
    }
}

impl<T: Service + ?Sized> FusedIterator for AllTagged<'_, T> {}

impl<T: ?Sized> fmt::Debug for AllTagged<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AllTagged<{}>", type_name::<T>())
    }
}
