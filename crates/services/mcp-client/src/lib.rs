//! A client for MCP servers over Streamable HTTP, in both eras of the protocol.
//!
//! Invariant: a call is sent once, and a list always comes from the server and never from a cache.
//! Invariant: a [`Fault`] holds no secret, and none of the server's words.
//!
//! Which tools may be called, and keeping tokens, belong to the service.

mod connection;
mod definition;
mod fault;
mod network;
mod oauth;
mod result;
mod schema;
mod tokens;

pub use connection::{Connection, Credential};
pub use definition::Definition;
pub use fault::Fault;
pub use network::Network;
pub use oauth::{Endpoints, OAuth, Pending, Return};
pub use result::McpResult;
pub use tokens::Tokens;
