//! The types that the modules re-export. The list's rules are tested through the bus and the
//! signal, and only its costs here.

mod fault;
mod subscription;
