#![allow(clippy::unwrap_used)]

mod contract;
#[cfg(feature = "full")]
mod faults;
mod support;
