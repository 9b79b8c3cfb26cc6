//! Observes and operates Chromium over the DevTools pipe. `docs/browser.md` says how.
//!
//! Invariant: nothing leaves the browser but through the relay in this process, so nothing leaves
//! once this process has gone.

mod cdp;
mod clock;
mod dialogs;
mod downloads;
mod driver;
mod events;
mod frame;
mod hands;
mod net;
mod observe;
mod options;
mod process;
mod record;
mod screenshots;
mod scripts;
mod session;
mod settle;
mod state;
mod surface;
mod widgets;

pub use net::Proxy;
pub use options::{Options, Sandbox};
pub use process::{Throwaway, find_browser};
pub use record::{Recorded, Recording};
pub use surface::{Browser, Browsers};
