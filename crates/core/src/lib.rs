//! The vocabulary that every part shares: the tool format, the gate, error codes and the seams.
//!
//! Invariant: nothing here reads a clock, file or socket.

pub mod action;
pub mod app;
pub mod cost;
pub mod courier;
pub mod decider;
pub mod evidence;
pub mod following;
pub mod gate;
pub mod host;
pub mod journal;
pub mod mcp;
pub mod model;
pub mod moves;
pub mod order;
pub mod outline;
pub mod page;
pub mod press;
pub mod problem;
pub mod provenance;
pub mod reach;
pub mod recipe;
pub mod redact;
pub mod request;
pub mod review;
pub mod rules;
pub mod secrets;
pub mod shape;
pub mod signature;
pub mod signs;
pub mod surface;
pub mod tool;
pub mod value;
pub mod writes;

pub use problem::{Code, Problem, Result};
