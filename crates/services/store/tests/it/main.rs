#![allow(clippy::unwrap_used)]

mod audit;
mod evidence;
mod journal;
mod log;
#[cfg(feature = "full")]
mod outages;
mod processes;
mod purge;
mod retry;
#[cfg(feature = "full")]
mod servers;
mod settings;
mod support;
mod team;
mod versions;
