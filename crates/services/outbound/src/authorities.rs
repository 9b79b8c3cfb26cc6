//! The private certificate authorities that STEADYHAND_CA_FILE adds to the system's.

use std::{env, fs};

/// `None` when the variable is not set. `parse` gives `None` for a file that holds no certificate.
pub(crate) fn authorities<T>(parse: impl Fn(&[u8]) -> Option<T>) -> Result<Option<T>, String> {
    let Some(path) = env::var_os("STEADYHAND_CA_FILE").filter(|path| !path.is_empty()) else {
        return Ok(None);
    };
    fs::read(&path).ok().and_then(|pem| parse(&pem)).map(Some).ok_or_else(|| {
        format!("No certificate can be read from {}. Set STEADYHAND_CA_FILE to a PEM file.", path.display())
    })
}

/// What to do about a connection that failed for this cause.
pub(crate) fn advice(cause: &str) -> &'static str {
    if cause.contains("certificate") {
        "If a private authority signed its certificate, set STEADYHAND_CA_FILE."
    } else {
        "Check its address and the network."
    }
}
