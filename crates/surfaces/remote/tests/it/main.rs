//! The protocol over real HTTP, between a fake surface and a fake overseer.
#![allow(clippy::unwrap_used)]

mod calls;
mod conversation;
mod fakes;
mod rig;
