#![allow(clippy::unwrap_used)]

mod chat;
mod http;
mod mail;
mod otlp;
mod support;
