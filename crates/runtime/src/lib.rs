//! The only place where the parts are wired together. Fronts reach them through here.

mod browsers;
mod by_hand;
mod cast;
mod computer;
mod executor;
mod home;
mod memory;
mod runner;
pub mod service;
pub mod teach;
mod templates;
mod tool_file;
mod upkeep;
pub mod worker;

pub use browsers::{browser_version, desktop_self_test};
pub use cast::Cast;
pub use executor::browser_executor;
pub use home::Home;
pub use runner::Runner;
pub use templates::TEMPLATES;
pub use tool_file::{ToolFile, lacks_key, what_changed};

pub use steadyhand_agent as agent;
pub use steadyhand_engine as engine;
pub use steadyhand_exposure as exposure;
pub use steadyhand_meanings as meanings;
pub use steadyhand_providers as providers;
pub use steadyhand_reader as reader;
pub use steadyhand_remote as remote;
pub use steadyhand_secrets as secrets;
pub use steadyhand_servers as servers;
pub use steadyhand_sheets as sheets;
pub use steadyhand_store as store;

/// An environment variable that is set to something.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}
