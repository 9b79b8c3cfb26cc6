//! What every client of an outside server trusts. Errors are sentences that name the way out.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::{env, fs};

use reqwest::{Certificate, Client, ClientBuilder};
use steadyhand_core::host::is_loopback;
use steadyhand_core::problem::root_cause;
use url::Url;

/// Names a PEM file of private certificate authorities, which are trusted beside the system's.
pub const CA_FILE: &str = "STEADYHAND_CA_FILE";

pub fn ca_file() -> Option<PathBuf> {
    env::var_os(CA_FILE).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// Each library has its own type for a certificate, so the caller parses the file.
pub fn authorities<T, E>(
    ca_file: Option<impl AsRef<Path>>,
    parse: impl Fn(&[u8]) -> Result<Vec<T>, E>,
) -> Result<Vec<T>, String> {
    let Some(path) = ca_file else { return Ok(Vec::new()) };
    let found = fs::read(&path).ok().and_then(|pem| parse(&pem).ok());
    found.filter(|found| !found.is_empty()).ok_or_else(|| {
        format!("No certificate can be read from {}. Set {CA_FILE} to a PEM file.", path.as_ref().display())
    })
}

pub fn client(builder: ClientBuilder, ca_file: Option<impl AsRef<Path>>) -> Result<Client, String> {
    builder
        .user_agent(concat!("steadyhand/", env!("CARGO_PKG_VERSION")))
        .tls_certs_merge(authorities(ca_file, Certificate::from_pem_bundle)?)
        .build()
        .map_err(|error| format!("HTTPS could not be set up ({}). Check {CA_FILE}.", root_cause(&error)))
}

/// Plain HTTP is allowed on loopback, so neither a proxy nor a name server may lead such an address away.
pub fn builder_for(url: &Url) -> ClientBuilder {
    if !is_loopback(url) {
        return Client::builder();
    }
    let here = [(Ipv4Addr::LOCALHOST, 0).into(), SocketAddr::from((Ipv6Addr::LOCALHOST, 0))];
    Client::builder().no_proxy().resolve_to_addrs(url.host_str().unwrap_or_default(), &here)
}
