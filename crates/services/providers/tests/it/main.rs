#![allow(clippy::unwrap_used)]

mod answers;
mod catalogue;
mod errors;
mod gestures;
mod keys;
#[cfg(feature = "full")]
mod llama;
mod mock;
mod replies;
mod sdks;
