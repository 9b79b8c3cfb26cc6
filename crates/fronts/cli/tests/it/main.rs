//! The real binary and a real browser, judged by what each site recorded.
#![allow(clippy::unwrap_used)]

mod authoring;
mod credentials;
mod evidence;
mod harness;
mod layout;
