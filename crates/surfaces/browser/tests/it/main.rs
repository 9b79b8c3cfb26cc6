#![allow(clippy::unwrap_used)]

mod commits;
mod filling;
mod gate;
#[cfg(unix)]
mod lifetime;
mod network;
mod pointing;
mod rig;
mod screenshots;
mod seeing;
mod settling;
mod widgets;
mod widgets_libraries;
mod windows;
