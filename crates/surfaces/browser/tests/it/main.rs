#![allow(clippy::unwrap_used)]

mod filling;
mod rig;
