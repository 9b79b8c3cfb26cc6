//! The review of what an agent exposes.

mod fingerprint;

pub use fingerprint::fingerprint;
