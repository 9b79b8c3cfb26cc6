//! Clients of the language models' APIs, and the catalogue that opens them by name.
//!
//! Invariant: a key goes only to its own provider's address, and into no message.

mod apis;
mod catalogue;
mod client;
mod endpoint;
mod environment;
mod fault;
mod form;
mod gestures;
mod provider;
mod transport;

pub use catalogue::{Catalogue, Listing, Status};
pub use environment::Environment;
pub use provider::Key;
