#![doc = include_str!("../README.md")]
#![no_std]
#![deny(unsafe_code)]

extern crate alloc;

mod any_ref;
mod callback;
mod dispatch;
mod entry;
pub mod handler;
mod hold;
mod index;
mod list;
mod multimap;
mod pass;
mod remove;
mod room;
mod rules;
mod settle;
mod site;
pub mod trace;

pub use any_ref::AnyRef;
pub use callback::{About, Boxed, Callback, Item, Outcome, Owner, Signature};
pub use entry::{Entry, Rank};
pub use handler::Handler;
pub use list::List;
pub use multimap::MultiMap;
pub use pass::Pass;
pub use remove::Which;
pub use rules::Rules;
pub use site::Site;
