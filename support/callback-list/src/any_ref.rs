//! The workspace's only `unsafe`.
#![allow(unsafe_code)]

use core::{any::TypeId, marker::PhantomData, ptr};

/// A borrow of any type. Unlike a `&dyn Any` it carries the type, so a downcast makes no indirect
/// call, and the type may be unsized.
#[derive(Debug)]
pub struct AnyRef<'a> {
    /// That of `&'static T` if `pointer` is a `&'a &'a T`, or of `&'static mut T` for a `&'a mut T`.
    id: &'static TypeId,
    pointer: *mut (),
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> AnyRef<'a> {
    /// A shared borrow. It takes a reference to the reference, which is one word whatever `T` is.
    #[inline(always)]
    pub fn new<T: ?Sized + 'static>(value: &'a &'a T) -> Self {
        let pointer = ptr::from_ref(value).cast_mut().cast();
        Self { id: const { &TypeId::of::<&T>() }, pointer, borrow: PhantomData }
    }

    /// An exclusive borrow.
    #[inline(always)]
    pub fn new_mut<T: 'static>(value: &'a mut T) -> Self {
        let pointer = ptr::from_mut(value).cast();
        Self { id: const { &TypeId::of::<&mut T>() }, pointer, borrow: PhantomData }
    }

    /// Lends the borrow on.
    #[inline(always)]
    pub fn reborrow(&mut self) -> AnyRef<'_> {
        AnyRef { id: self.id, pointer: self.pointer, borrow: PhantomData }
    }

    /// The value, if [`new`](Self::new) was given a `T`.
    #[inline(always)]
    pub fn get<T: ?Sized + 'static>(self) -> Option<&'a T> {
        if *self.id != const { TypeId::of::<&T>() } {
            return None;
        }
        // SAFETY: only `new::<T>` gives this id, and it made the pointer from a `&'a &'a T`.
        Some(unsafe { *self.pointer.cast::<&'a T>() })
    }

    /// The value, if [`new_mut`](Self::new_mut) was given a `T`.
    #[inline(always)]
    pub fn get_mut<T: 'static>(self) -> Option<&'a mut T> {
        if *self.id != const { TypeId::of::<&mut T>() } {
            return None;
        }
        // SAFETY: only `new_mut::<T>` gives this id, and it made the pointer from a `&'a mut T`. That
        // borrow is still exclusive: this consumes `self`, and `reborrow` borrows it exclusively.
        Some(unsafe { &mut *self.pointer.cast::<T>() })
    }
}

#[cfg(test)]
mod tests {
    use super::AnyRef;

    #[test]
    fn a_value_comes_out_only_as_the_type_and_the_kind_of_borrow_that_went_in() {
        let (mut number, text) = (7_u32, "text");
        assert_eq!(AnyRef::new(&text).get::<str>(), Some("text"));
        assert_eq!(AnyRef::new(&text).get::<&str>(), None);
        assert_eq!(AnyRef::new(&&number).get::<i32>(), None);
        assert_eq!(AnyRef::new(&&number).get_mut::<u32>(), None);
        let mut exclusive = AnyRef::new_mut(&mut number);
        *exclusive.reborrow().get_mut::<u32>().unwrap() += 1;
        assert_eq!(exclusive.reborrow().get_mut::<i32>(), None);
        assert_eq!((exclusive.get::<u32>().is_none(), number), (true, 8));
    }
}
