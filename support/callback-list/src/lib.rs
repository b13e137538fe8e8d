#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod admit;
mod any;
mod bits;
mod body;
mod bulk;
mod callback;
mod dispatch;
mod find;
pub mod handler;
mod items;
mod join;
mod list;
mod mark;
mod next;
mod order;
mod owners;
mod pass;
mod rules;
mod run;
mod settle;
mod site;
mod spares;
mod store;
mod tidy;
pub mod trace;
mod waiting;

pub use any::AnyList;
pub use bits::Bits;
pub use body::Newcomer;
pub use bulk::Which;
pub use callback::{About, Callback, Outcome, Owner, Signature};
pub use list::List;
pub use next::{End, Mailboxes};
pub use order::{Serials, sort_value};
pub use owners::Owners;
pub use pass::{Hold, Positions};
pub use rules::Rules;
pub use site::Site;
pub use store::Place;
