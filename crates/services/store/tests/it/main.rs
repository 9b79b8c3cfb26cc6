#![allow(clippy::unwrap_used)]

mod audit;
mod evidence;
mod journal;
mod log;
mod processes;
mod purge;
mod retry;
mod support;
