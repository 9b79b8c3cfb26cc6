#![allow(clippy::unwrap_used)]

mod bad_tokens;
mod passwords;
mod sign_in;
