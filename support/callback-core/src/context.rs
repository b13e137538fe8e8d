//! What a caller lends to its callbacks.

use core::marker::PhantomData;

/// Says what callbacks are lent. Any `'static` type stands for itself, and [`Borrowed`] for a type
/// that borrows. There is never a need to implement it.
pub trait Context: 'static {
    /// The type that is lent.
    type Of<'a>;
}

impl<C: 'static> Context for C {
    type Of<'a> = C;
}

/// Lets a struct of borrowed parts be a context, by naming it under any lifetime.
///
/// ```
/// # use callback_core::{Borrowed, Borrowing};
/// struct Frame<'a> { score: &'a mut u32, sounds: &'a mut Vec<String> }
///
/// impl Borrowing for Frame<'static> {
///     type Of<'a> = Frame<'a>;
/// }
///
/// // As in `EventBus::<Lent>::default()`.
/// type Lent = Borrowed<Frame<'static>>;
/// ```
///
/// If the compiler says that "borrowed data escapes", the context was named as `Frame` and not as
/// `Borrowed<Frame<'static>>`. A service names both: it takes a `Tick<Lent, Frame>`.
pub trait Borrowing: 'static {
    /// `Self`, with the lifetime `'a`.
    type Of<'a>;
}

/// The context of callbacks that are lent a [`Borrowing`] type. It is only ever a type argument.
// Unsized, so that the blanket impl of `Context` leaves it out.
#[derive(Debug)]
pub struct Borrowed<F> {
    _unsized: [PhantomData<F>],
}

impl<F: Borrowing> Context for Borrowed<F> {
    type Of<'a> = F::Of<'a>;
}

/// Holds when `C` is `()`. Methods that lend nothing ask for it, so that the compiler's error can
/// point to the form that does.
///
/// ```compile_fail,E0277
/// fn fire<C: callback_core::Context>() where (): callback_core::NoContext<C> {}
/// fire::<u32>();
/// ```
#[diagnostic::on_unimplemented(
    message = "this lends its callbacks a `{C}`",
    label = "only for those with no context",
    note = "make it with `default()` in place of `new()`, or a property with `from(value)`",
    note = "pass the context to the `_with` form: `fire_with(&event, &mut context)`, \
            `dispatch_with`, `set_with`, `observe_with`, `advance_with` and so on"
)]
pub trait NoContext<C: Context + ?Sized> {
    /// The `()` to lend.
    fn nothing() -> C::Of<'static>;
}

impl NoContext<()> for () {
    #[inline(always)]
    fn nothing() {}
}
