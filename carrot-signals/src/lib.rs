//! Typed signals that handlers can safely change while they dispatch
