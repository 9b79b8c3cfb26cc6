#![allow(clippy::unwrap_used)]

mod at_rest;
#[cfg(feature = "full")]
mod hashicorp;
mod key_vault;
mod people;
mod rotation;
mod support;
