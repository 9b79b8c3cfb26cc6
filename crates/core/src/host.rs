//! Hosts, compared as a browser parses them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use url::{Host, Url};

/// Exactly one host on any port, or with `*.` its subdomains.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct HostPattern {
    host: String,
    subdomains: bool,
}

impl HostPattern {
    pub fn of(url: &Url) -> Option<Self> {
        Some(Self { host: host_of(url)?.to_owned(), subdomains: false })
    }

    pub fn covers(&self, url: &Url) -> bool {
        host_of(url).is_some_and(|host| self.covers_host(host))
    }

    /// `host` is spelled as [`host_of`] gives it.
    pub fn covers_host(&self, host: &str) -> bool {
        if self.subdomains {
            host.strip_suffix(&self.host).is_some_and(|front| front.len() > 1 && front.ends_with('.'))
        } else {
            host == self.host
        }
    }
}

impl FromStr for HostPattern {
    type Err = String;

    /// Takes a pasted address too, and keeps its host.
    fn from_str(text: &str) -> Result<Self, String> {
        let wrong =
            |why: &str| format!("\"{text}\" {why}. Write a host such as portal.example.com or *.example.com");
        let trimmed = text.trim();
        let (scheme, rest) = trimmed.split_once("://").unwrap_or(("https", trimmed));
        if !scheme.eq_ignore_ascii_case("https") && !scheme.eq_ignore_ascii_case("http") {
            return Err(wrong("is not a website"));
        }
        let (subdomains, rest) = rest.strip_prefix("*.").map_or((false, rest), |rest| (true, rest));
        let url = Url::parse(&format!("https://{rest}")).map_err(|_| wrong("is not a host"))?;
        let host =
            host_of(&url).filter(|_| url.username().is_empty()).ok_or_else(|| wrong("is not a host"))?;
        let is_domain = matches!(url.host(), Some(Host::Domain(_)));
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        };
        if is_domain && !host.split('.').all(is_label) || subdomains && !is_domain {
            return Err(wrong("can match no host"));
        }
        Ok(Self { host: host.to_owned(), subdomains })
    }
}

impl TryFrom<String> for HostPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<HostPattern> for String {
    fn from(pattern: HostPattern) -> Self {
        pattern.to_string()
    }
}

impl fmt::Display for HostPattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.subdomains { "*." } else { "" }, self.host)
    }
}

/// The parsed host, without the trailing dot that names the same one.
pub fn host_of(url: &Url) -> Option<&str> {
    url.host_str().map(|host| host.strip_suffix('.').unwrap_or(host))
}

/// The host with any port that is not the default: what a journal and a kept sign-in belong to.
pub fn site_of(url: &Url) -> String {
    let host = host_of(url).unwrap_or_default();
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => host_of(url).is_some_and(|host| host == "localhost" || host.ends_with(".localhost")),
    }
}

/// Encrypted, or on loopback, which browsers count as secure too.
pub fn is_secure(url: &Url) -> bool {
    matches!(url.scheme(), "https" | "wss") || is_loopback(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(pattern: &str, url: &str) -> bool {
        pattern.parse::<HostPattern>().unwrap().covers(&url.parse().unwrap())
    }

    #[test]
    fn an_entry_covers_exactly_its_host() {
        for url in ["https://portal.test/a", "http://PORTAL.test:8443", "https://portal.test./"] {
            assert!(covers("portal.test", url), "{url}");
        }
        for url in [
            "https://portal.test.other.test",
            "https://myportal.test",
            "https://portal.test@other.test",
            "https://other.test\\@portal.test",
            "https://a.portal.test",
            "data:text/html,portal.test",
        ] {
            assert!(!covers("portal.test", url), "{url}");
        }
        assert!(covers("127.0.0.1", "http://0x7f.1:80"));
        assert!(covers("bücher.test", "https://xn--bcher-kva.test"));
        assert!(covers("https://portal.test:8443/login", "https://portal.test"));
    }

    #[test]
    fn a_star_covers_subdomains_only() {
        assert!(covers("*.portal.test", "https://a.b.portal.test"));
        assert!(!covers("*.portal.test", "https://portal.test"));
        assert!(!covers("*.portal.test", "https://myportal.test"));
    }

    #[test]
    fn an_entry_that_can_match_nothing_is_refused() {
        for text in
            ["", "*", "portal.*", "a b", "*.127.0.0.1", "file:///etc", "a..b", "me@portal.test", "a,b"]
        {
            assert!(text.parse::<HostPattern>().is_err(), "{text}");
        }
    }
}
