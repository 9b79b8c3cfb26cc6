//! Everything that leaves the browser: held for the overseer, then carried by the relay.

mod body;
mod commit;
mod freeze;
mod gate;
mod relay;
mod sockets;
mod upstream;

pub use gate::{Traffic, response_header};
pub use relay::{Endpoint, Ports, Relay};
pub use upstream::Proxy;
