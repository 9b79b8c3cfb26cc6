//! The agent file, and the planner, which picks tools and joins them. It decides one step, and does none.
//!
//! Invariant: what a tool returns is data. It fills inputs, and is never taken for a request.
//! Invariant: a tool that writes is called with a guessed input only after a person's yes.
//! Invariant: a model is told nothing of a tool that is withheld.

mod ability;
mod english;
mod file;
mod free;
mod inputs;
mod mail;
mod plain;
mod route;
mod step;
mod transcript;

pub use ability::{Ability, Kind, Withheld, title_of};
pub use file::{AgentFile, ApiKey, ServerEntry};
pub use free::{Thinker, plan_freely};
pub use mail::{Mail, Recipient};
pub use plain::{plan_plainly, tools_for};
pub use step::{Act, Agenda, Briefing, Step};
pub use transcript::{Call, Entry, PassedOver, status_for};
