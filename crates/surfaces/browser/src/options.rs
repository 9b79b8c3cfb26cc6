//! How browsers are started.

use crate::net::Proxy;
use std::collections::HashMap;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;
use steadyhand_core::reach::Reach;

/// The browser's own sandbox, which keeps a page that has broken into it from the rest of the computer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sandbox {
    /// Not for root, or in a container that forbids user namespaces.
    WhereAllowed,
    Required,
    Off,
}

#[derive(Debug, Clone)]
pub struct Options {
    /// By default, whatever [`crate::find_browser`] finds.
    pub executable: Option<PathBuf>,
    /// Shows the window.
    pub headed: bool,
    pub sandbox: Sandbox,
    pub proxy: Proxy,
    /// A PEM file of certificate authorities to trust besides the system's.
    pub extra_ca: Option<PathBuf>,
    /// Hosts to reach at these addresses, without asking a name server or the proxy.
    pub resolve: HashMap<String, IpAddr>,
    /// The addresses that it may connect to, besides those under `resolve`. By default, any.
    pub reach: Option<Reach>,
    /// The browser's language, such as `de-DE`. By default, the system's.
    pub language: Option<String>,
    /// How long a page may take to arrive, and the browser to answer any one call.
    pub timeout: Duration,
    /// How long the site may take to answer a commit.
    pub commit_timeout: Duration,
    /// How long a covered or disabled target is waited for while the page is busy.
    pub busy_timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            executable: None,
            headed: false,
            sandbox: Sandbox::WhereAllowed,
            proxy: Proxy::default(),
            extra_ca: None,
            resolve: HashMap::new(),
            reach: None,
            language: None,
            timeout: Duration::from_secs(30),
            commit_timeout: Duration::from_secs(60),
            busy_timeout: Duration::from_secs(15),
        }
    }
}
