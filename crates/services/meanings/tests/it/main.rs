#![allow(clippy::unwrap_used)]

mod downloads;
#[cfg(feature = "full")]
mod real_model;
mod support;
