#![allow(clippy::unwrap_used)]

mod site;
