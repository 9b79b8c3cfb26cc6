#![allow(clippy::unwrap_used)]

mod audit;
mod evidence;
mod journal;
mod processes;
mod support;
