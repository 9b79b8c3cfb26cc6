#![allow(clippy::unwrap_used)]

mod desk;
mod files;
mod free;
mod plain;
#[cfg(feature = "full")]
mod routing;
mod second_thoughts;
