//! The kinds of handler that buses, signals and lockers have in common.

use alloc::rc::{Rc, Weak};
use core::cell::Cell;

use crate::{About, Callback, Outcome, Owner, Signature, Site, trace};

/// A handler for every dispatch.
#[inline(always)]
pub fn every<S: Signature, F>(site: Site, handler: F) -> impl Callback<S>
where
    F: Fn(&S::Value<'_>, &mut S::Context<'_>) + 'static,
{
    Every(site, handler)
}

/// A handler that consumes the value by returning true.
#[inline(always)]
pub fn intercept<S: Signature, F>(site: Site, handler: F) -> impl Callback<S>
where
    F: Fn(&S::Value<'_>, &mut S::Context<'_>) -> bool + 'static,
{
    Intercept(site, handler)
}

/// A handler for the next dispatch only.
#[inline(always)]
pub fn once<S: Signature, F>(site: Site, handler: F) -> impl Callback<S>
where
    F: FnOnce(&S::Value<'_>, &mut S::Context<'_>) + 'static,
{
    Once(site, Cell::new(Some(handler)))
}

/// A handler that is lent `owner`, without keeping it alive.
#[inline(always)]
pub fn bound<S, O, F>(site: Site, owner: &Rc<O>, handler: F) -> impl Callback<S> + use<S, O, F>
where
    S: Signature,
    O: ?Sized + 'static,
    F: Fn(&O, &S::Value<'_>, &mut S::Context<'_>) + 'static,
{
    Bound(site, Rc::downgrade(owner), handler)
}

#[inline(always)]
fn added_at(site: Option<Site>) -> About<'static> {
    About { site: site.unwrap_or_default(), ..About::default() }
}

struct Every<F>(Site, F);

impl<S: Signature, F> Callback<S> for Every<F>
where
    F: Fn(&S::Value<'_>, &mut S::Context<'_>) + 'static,
{
    #[inline(always)]
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        let _span = trace::handler::<S>(self.0);
        (self.1)(value, context);
        Outcome::Passed
    }

    fn about(this: Option<&Self>) -> About<'_> {
        added_at(this.map(|it| it.0))
    }
}

struct Intercept<F>(Site, F);

impl<S: Signature, F> Callback<S> for Intercept<F>
where
    F: Fn(&S::Value<'_>, &mut S::Context<'_>) -> bool + 'static,
{
    #[inline(always)]
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        let _span = trace::handler::<S>(self.0);
        if (self.1)(value, context) { Outcome::Consumed } else { Outcome::Passed }
    }

    fn about(this: Option<&Self>) -> About<'_> {
        added_at(this.map(|it| it.0))
    }
}

struct Once<F>(Site, Cell<Option<F>>);

impl<S: Signature, F> Callback<S> for Once<F>
where
    F: FnOnce(&S::Value<'_>, &mut S::Context<'_>) + 'static,
{
    const IS_ONCE: bool = true;

    #[inline(always)]
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        let _span = trace::handler::<S>(self.0);
        if let Some(handler) = self.1.take() {
            handler(value, context);
        }
        Outcome::Passed
    }

    fn about(this: Option<&Self>) -> About<'_> {
        added_at(this.map(|it| it.0))
    }
}

struct Bound<O: ?Sized, F>(Site, Weak<O>, F);

impl<S: Signature, O: ?Sized + 'static, F> Callback<S> for Bound<O, F>
where
    F: Fn(&O, &S::Value<'_>, &mut S::Context<'_>) + 'static,
{
    #[inline(always)]
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        let Some(owner) = self.1.upgrade() else { return Outcome::Finished };
        let _span = trace::handler::<S>(self.0);
        (self.2)(&owner, value, context);
        Outcome::Passed
    }

    fn about(this: Option<&Self>) -> About<'_> {
        let owner = this.map(|Self(_, owner, _)| Owner {
            address: owner.as_ptr().addr(),
            is_alive: owner.strong_count() > 0,
        });
        About { owner, ..added_at(this.map(|it| it.0)) }
    }
}
