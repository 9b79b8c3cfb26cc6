//! Reaches Temporal, with the TLS settings and the API key that the environment gives.

use std::time::Duration;

use steadyhand_core::host::is_loopback;
use steadyhand_core::problem::root_cause;
use steadyhand_core::{Code, Problem, Result};
use temporalio_client::errors::ClientConnectError;
use temporalio_client::{Client, ClientOptions, ClientTlsOptions, ConnectionOptions, TlsOptions};
use url::{Position, Url};

use super::failed;

const API_KEY: &str = "STEADYHAND_TEMPORAL_API_KEY";
const CA_FILE: &str = "STEADYHAND_TEMPORAL_CA_FILE";
const CERT_FILE: &str = "STEADYHAND_TEMPORAL_CERT_FILE";
const KEY_FILE: &str = "STEADYHAND_TEMPORAL_KEY_FILE";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub async fn connect(
    url: &Url,
    namespace: &str,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Client> {
    let options = options(url, |name| variable(name).filter(|value| !value.is_empty()))?;
    Client::connect(options, ClientOptions::new(namespace).build()).await.map_err(|error| {
        let reason = match &error {
            ClientConnectError::SystemInfoCallError(status) => status.message().to_owned(),
            other => root_cause(other).to_string(),
        };
        failed(&format!("connect to {}", &url[Position::BeforeHost..Position::AfterPort]), &reason)
    })
}

fn options(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<ConnectionOptions> {
    if !matches!(url.scheme(), "http" | "https") || !url.username().is_empty() || url.password().is_some() {
        return Err(invalid(format!(
            "Temporal's address must look like https://HOST:7233, or http://HOST:7233 without TLS. A key goes in {API_KEY}."
        )));
    }
    let is_secure = url.scheme() == "https";
    let needs_tls = |name: &&str| variable(name).is_some() && !(*name == API_KEY && is_loopback(url));
    if !is_secure && let Some(name) = [API_KEY, CA_FILE, CERT_FILE, KEY_FILE].into_iter().find(needs_tls) {
        return Err(invalid(format!("{name} is set, so Temporal's address must start with https://.")));
    }
    Ok(ConnectionOptions::new(url.clone())
        .identity("steadyhand")
        .maybe_tls_options(is_secure.then(|| tls(&variable)).transpose()?)
        .maybe_api_key(variable(API_KEY).map(|key| key.trim().to_owned()))
        .connect_timeout(CONNECT_TIMEOUT)
        // It would spread calls over all of a name's addresses, also those that do not answer.
        .dns_load_balancing(None)
        .build())
}

fn tls(variable: impl Fn(&str) -> Option<String>) -> Result<TlsOptions> {
    let file = |name: &str| {
        let read = |path: String| {
            std::fs::read(path).map_err(|error| {
                invalid(format!(
                    "The file that {name} names cannot be read: {error}. Give the path of a PEM file."
                ))
            })
        };
        variable(name).map(read).transpose()
    };
    let own = match (file(CERT_FILE)?, file(KEY_FILE)?) {
        (Some(cert), Some(key)) => {
            Some(ClientTlsOptions::builder().client_cert(cert).client_private_key(key).build())
        }
        (None, None) => None,
        _ => return Err(invalid(format!("Set both {CERT_FILE} and {KEY_FILE}, or neither."))),
    };
    Ok(TlsOptions::builder().maybe_server_root_ca_cert(file(CA_FILE)?).maybe_client_tls_options(own).build())
}

fn invalid(message: String) -> Problem {
    Problem::new(Code::InvalidInput, message)
}

#[cfg(test)]
mod tests {
    use steadyhand_testkit::Site;

    use super::*;

    fn only<'a>(set: &'a [(&str, &str)]) -> impl Fn(&str) -> Option<String> + 'a {
        |name| set.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string())
    }

    #[test]
    fn settings_that_are_unsafe_or_incomplete_are_refused_by_name() {
        let readable = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
        for (url, set, expected) in [
            ("temporal.example:7233", &[][..], "must look like"),
            ("https://me:hunter2@temporal.example", &[], "must look like"),
            ("http://temporal.example:7233", &[(API_KEY, "hunter2")], "API_KEY is set"),
            ("http://127.0.0.1:7233", &[(CA_FILE, readable)], "CA_FILE is set"),
            ("https://temporal.example", &[(CERT_FILE, readable)], "Set both"),
            ("https://temporal.example", &[(KEY_FILE, "hunter2")], "KEY_FILE names cannot be read"),
        ] {
            let message = options(&url.parse().unwrap(), only(set)).unwrap_err().message;
            assert!(message.contains(expected) && !message.contains("hunter2"), "{url}: {message}");
        }
    }

    /// Temporal's development server has no TLS, so a site stands in for the first call.
    #[tokio::test]
    async fn the_api_key_goes_only_to_a_server_that_is_trusted() {
        let site = Site::builder().http2().start();
        let url = site.url("/").parse().unwrap();
        let ca = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&ca, site.ca_pem()).unwrap();

        let problem = connect(&url, "default", only(&[(API_KEY, "hunter2")])).await.unwrap_err();
        assert!(problem.message.contains("certificate"), "{problem}");
        assert!(site.requests().is_empty());

        let _ =
            connect(&url, "default", only(&[(API_KEY, "hunter2"), (CA_FILE, ca.path().to_str().unwrap())]))
                .await;
        assert_eq!(site.requests()[0].header("authorization"), Some("Bearer hunter2"));
    }
}
