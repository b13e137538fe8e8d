//! How tools see and steer a running library, as plain data.
//!
//! A tool makes [`Request`]s, and is told [`Update`]s and the [`Line`]s of a log. A [`Probe`] serves
//! these from a library in the same process, and the link carries the same to another process, so a
//! tool is written once for both.

mod message;
mod serve;
mod survey;

pub use message::{
    AssetId, CodedAsset, ListenerStatus, Request, SignalStatus, Status, Subscribers, Update, Watch,
};
pub use serve::Probe;

pub use crate::log::{Cause, Event, Filter, Line, Place};
