#![allow(clippy::unwrap_used)]

mod folder;
mod rules;
mod sample;
