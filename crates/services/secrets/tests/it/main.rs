#![allow(clippy::unwrap_used)]

mod at_rest;
mod authorities;
#[cfg(feature = "full")]
mod hashicorp;
mod key_vault;
mod people;
mod rotation;
mod support;
