//! Posting to addresses that users chose.
//!
//! Invariant: the resolver that feeds a connection is the one that checks its addresses, so a name
//! cannot change between the two. That rules out a proxy, which would resolve names itself.

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, redirect, retry};
use steadyhand_core::courier::{Courier, Parcel, Receipt};
use steadyhand_core::host::{is_loopback, is_secure};
use steadyhand_core::problem::root_cause;
use steadyhand_core::reach::Reach;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_https as https;
use url::Url;

use crate::causes::advice;

const LOOKING_UP: Duration = Duration::from_secs(10);
/// Servers commonly close an idle connection after five seconds, and a post is never sent again.
pub(crate) const IDLE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Http {
    client: Client,
    resolver: Resolver,
}

impl Http {
    pub fn new(reach: Reach) -> Result<Self> {
        let resolver = Resolver(Arc::new(reach));
        let builder = Client::builder()
            .dns_resolver(resolver.clone())
            .no_proxy()
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .pool_idle_timeout(IDLE);
        Ok(Self { client: trusting(builder)?, resolver })
    }

    /// For more than a post. Its user must put every address to [`Self::check_written`] first.
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    /// All that can be told without a name server. An address written as a number never meets the resolver.
    pub fn check_written(&self, url: &Url) -> Result<(), String> {
        if !matches!(url.scheme(), "http" | "https") || !is_secure(url) {
            return Err("The address must start with https://. Plain http:// is for loopback only.".into());
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("The address has a user name or password in it. Leave that out.".into());
        }
        self.resolver.0.check_written(url).map_err(|why| format!("{why}."))
    }
}

#[async_trait]
impl Courier for Http {
    async fn vet(&self, url: &Url) -> Result<(), String> {
        self.check_written(url)?;
        match url.domain() {
            Some(name) => self.resolver.addresses(name).await.map(drop),
            None => Ok(()),
        }
    }

    async fn post(&self, parcel: Parcel) -> Result<Receipt, String> {
        let Parcel { url, headers, body, timeout, longest_answer } = parcel;
        self.check_written(&url)?;
        let site = url.origin().ascii_serialization();
        let broken = |error: reqwest::Error| explain(&site, timeout, &error.without_url());
        let request = self.client.post(url).headers(header_map(&headers)?).body(body).timeout(timeout);
        let mut response = request.send().await.map_err(broken)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            if body.len() + chunk.len() > longest_answer {
                return Err(format!("{site} answered with more than the {longest_answer} bytes allowed."));
            }
            body.extend(chunk);
        }
        let headers = response.headers().iter();
        let headers =
            headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
        Ok(Receipt { status: response.status().as_u16(), headers: headers.collect(), body })
    }
}

/// A client that also trusts the private authorities.
pub(crate) fn trusting(builder: reqwest::ClientBuilder) -> Result<Client> {
    https::client(builder, https::ca_file()).map_err(|why| Problem::new(Code::InvalidInput, why))
}

fn header_map(headers: &[(String, String)]) -> Result<HeaderMap, String> {
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
            return Err("A header has a character that HTTP forbids, such as a line break. Remove it.".into());
        };
        map.append(name, value);
    }
    map.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    Ok(map)
}

fn explain(site: &str, timeout: Duration, error: &reqwest::Error) -> String {
    let cause = root_cause(error);
    if cause.is::<Refusal>() {
        cause.to_string()
    } else if error.is_timeout() {
        format!("{site} did not answer within {timeout:?}. Check that it is running.")
    } else {
        format!("{site} gave no answer ({cause}). {}", advice(&cause.to_string()))
    }
}

/// The resolver's own words, on their way through the client's errors.
#[derive(Debug)]
struct Refusal(String);

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Error for Refusal {}

#[derive(Clone)]
struct Resolver(Arc<Reach>);

impl Resolver {
    async fn addresses(&self, name: &str) -> Result<Vec<IpAddr>, String> {
        // Plain HTTP is allowed to these names, so no name server may lead them away.
        if Url::parse(&format!("http://{name}")).is_ok_and(|url| is_loopback(&url)) {
            let here = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
            return self.admit(name, here.into_iter().filter(|here| self.0.check(*here).is_ok()).collect());
        }
        let found = tokio::time::timeout(LOOKING_UP, tokio::net::lookup_host((name, 0))).await;
        self.admit(name, found.into_iter().flatten().flatten().map(|place| place.ip()).collect())
    }

    /// One address out of reach refuses the name.
    fn admit(&self, name: &str, addresses: Vec<IpAddr>) -> Result<Vec<IpAddr>, String> {
        if addresses.is_empty() {
            return Err(format!("No address was found for {name}. Check its spelling and the network."));
        }
        for address in &addresses {
            self.0.check(*address).map_err(|why| format!("{name} is out of reach: {why}."))?;
        }
        Ok(addresses)
    }
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let resolver = self.clone();
        Box::pin(async move {
            let addresses = resolver.addresses(name.as_str()).await.map_err(Refusal)?;
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_address_is_refused_for_its_scheme_sign_in_or_range() {
        let http = Http::new(Reach::default()).unwrap();
        let check = |url: &str| http.check_written(&url.parse().unwrap());
        assert_eq!(check("https://hooks.example.com/secret?secret"), Ok(()));
        for (url, why) in [
            ("http://hooks.example.com", "https://"),
            ("wss://hooks.example.com", "https://"),
            ("ftp://localhost", "https://"),
            ("https://secret@hooks.example.com", "user name"),
            ("https://:secret@hooks.example.com", "user name"),
            ("https://10.0.0.1", "private"),
            ("https://[::ffff:169.254.0.1]", "link-local"),
            ("http://0x7f.1", "loopback"),
            ("http://app.localhost", "loopback"),
        ] {
            let refusal = check(&format!("{url}/secret?secret")).unwrap_err();
            assert!(refusal.contains(why) && !refusal.contains("secret"), "{url}: {refusal}");
        }
    }

    #[test]
    fn every_address_of_a_name_must_be_in_reach() {
        let resolver =
            Resolver(Arc::new(Reach { loopback: false, allowed: vec!["10.1.0.0/16".parse().unwrap()] }));
        let admit = |addresses: &[&str]| {
            resolver.admit("hooks.example.com", addresses.iter().map(|text| text.parse().unwrap()).collect())
        };
        assert_eq!(admit(&["203.0.113.7", "10.1.2.3"]).unwrap().len(), 2);
        assert!(admit(&["203.0.113.7", "10.2.0.1"]).unwrap_err().contains("10.2.0.1 is a private"));
        assert!(admit(&["::1", "203.0.113.7"]).unwrap_err().contains("loopback"));
        assert!(admit(&[]).unwrap_err().contains("No address"));
    }

    #[tokio::test]
    async fn the_client_connects_only_where_the_resolver_admits() {
        let site = steadyhand_testkit::Site::builder().start();
        let client = Http::new(Reach::default()).unwrap().client;
        let error = client.post(site.url_on("localhost", "/")).send().await.unwrap_err();
        assert!(root_cause(&error).is::<Refusal>(), "{error:?}");
        assert_eq!(site.connections(), 0);
    }
}
