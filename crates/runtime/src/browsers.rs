//! The browser's and the desktop's settings, as the environment gives them.

use crate::computer::Computer;
use std::env;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_browser::{Browsers, Options, Proxy, Sandbox};
use steadyhand_core::reach::Reach;
use steadyhand_core::surface::Surfaces;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_desktop::Desktops;

pub(crate) fn browsers(headed: bool) -> Result<Browsers> {
    Ok(Browsers::new(options(headed)?))
}

/// This computer: these browsers, and its desktop.
pub(crate) fn computer(browsers: Arc<dyn Surfaces>) -> Result<Computer> {
    Ok(Computer { browsers, desktops: Some(desktops()?) })
}

/// A server's, which connect only where they have leave to, and have no desktop beside them.
pub(crate) fn browsers_within(reach: Option<Reach>) -> Result<Computer> {
    Ok(Computer { browsers: Arc::new(Browsers::new(Options { reach, ..options(false)? })), desktops: None })
}

fn desktops() -> Result<Desktops> {
    let display = crate::variable("STEADYHAND_DISPLAY").or_else(|| crate::variable("DISPLAY"));
    let display = display.filter(|name| name != "private");
    Ok(Desktops { display, timeout: options(false)?.timeout })
}

/// With an app, it also opens that and types in it.
pub async fn desktop_self_test(app: Option<&str>) -> Result<String> {
    desktops()?.self_test(app).await
}

fn options(headed: bool) -> Result<Options> {
    let path = |name: &str| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    let mut options = Options {
        executable: path("STEADYHAND_BROWSER"),
        extra_ca: path("STEADYHAND_CA_FILE"),
        proxy: Proxy::from_env(),
        headed,
        ..Options::default()
    };
    for pair in env::var("STEADYHAND_RESOLVE").unwrap_or_default().split(',').filter(|pair| !pair.is_empty())
    {
        let parsed = pair
            .split_once('=')
            .and_then(|(host, address)| Some((host.trim().to_lowercase(), address.trim().parse().ok()?)));
        options.resolve.extend([parsed
            .ok_or_else(|| wrong("STEADYHAND_RESOLVE", "pairs such as portal.example.com=192.0.2.7"))?]);
    }
    options.sandbox = match env::var("STEADYHAND_BROWSER_SANDBOX").unwrap_or_default().as_str() {
        "" => Sandbox::WhereAllowed,
        "required" => Sandbox::Required,
        "off" => Sandbox::Off,
        _ => return Err(wrong("STEADYHAND_BROWSER_SANDBOX", "`required` or `off`")),
    };
    if let Ok(seconds) = env::var("STEADYHAND_TIMEOUT") {
        let seconds: u16 = seconds
            .parse()
            .ok()
            .filter(|seconds| *seconds > 0)
            .ok_or_else(|| wrong("STEADYHAND_TIMEOUT", "a number of seconds"))?;
        options.timeout = Duration::from_secs(seconds.into());
        options.commit_timeout = options.timeout;
    }
    Ok(options)
}

fn wrong(variable: &str, expected: &str) -> Problem {
    Problem::new(Code::InvalidInput, format!("{variable} cannot be read. Set it to {expected}."))
}

/// Starts the browser, which shows that it works.
pub async fn browser_version() -> Result<String> {
    browsers(false)?.version().await
}
