#![allow(clippy::unwrap_used)]

mod portal;
