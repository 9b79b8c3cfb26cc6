//! The reader on its own: wordings, properties of the parser, and runs on hand-built pages.
#![allow(clippy::unwrap_used)]

mod desktop;
mod filing;
mod in_apps;
mod looseness;
mod namesakes;
mod properties;
mod scribe;
mod signing_in;
mod stage;
mod wordings;
