//! The types that the modules re-export. The list itself is tested through the bus and the signal.

mod fault;
mod subscription;
