#![allow(clippy::unwrap_used)]

mod chat;
mod http;
#[cfg(feature = "full")]
mod mail;
mod otlp;
mod support;
