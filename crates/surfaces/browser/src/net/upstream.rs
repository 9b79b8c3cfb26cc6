//! Reaching a host from this computer: directly, or through the company's proxy.

use super::Endpoint;
use base64::prelude::*;
use futures_util::FutureExt;
use futures_util::future::select_ok;
use ipnet::IpNet;
use percent_encoding::percent_decode_str;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;
use std::{fmt, io};
use steadyhand_core::reach::Reach;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, lookup_host};
use url::Url;

/// The head start of each address over the next.
const STAGGER: Duration = Duration::from_millis(250);
const LONGEST_PROXY_REPLY: usize = 64 * 1024;

/// A company's proxy, in the words of the usual variables. An empty address means none.
#[derive(Clone, Default)]
pub struct Proxy {
    /// As `HTTPS_PROXY`: `http://name:password@proxy.example.com:3128`.
    pub https: String,
    /// As `HTTP_PROXY`.
    pub http: String,
    /// As `NO_PROXY`: hosts, domains and address ranges, with commas between them.
    pub bypass: String,
}

impl fmt::Debug for Proxy {
    /// The addresses may hold a password.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Proxy").field("bypass", &self.bypass).finish_non_exhaustive()
    }
}

impl Proxy {
    pub fn from_env() -> Self {
        let read =
            |name: &str| std::env::var(name.to_lowercase()).or(std::env::var(name)).unwrap_or_default();
        Self { https: read("HTTPS_PROXY"), http: read("HTTP_PROXY"), bypass: read("NO_PROXY") }
    }

    fn address_for(&self, endpoint: &Endpoint, secure: bool) -> Option<&str> {
        let address = if secure { self.https.trim() } else { self.http.trim() };
        let bypassed = self.bypass.split([',', ' ', ';']).any(|entry| covers(entry, endpoint));
        (!address.is_empty() && !bypassed).then_some(address)
    }
}

fn covers(entry: &str, endpoint: &Endpoint) -> bool {
    if let Ok(range) = entry.parse::<IpNet>() {
        return endpoint.address().is_some_and(|address| range.contains(&address));
    }
    if let Ok(address) = entry.parse::<IpAddr>() {
        return endpoint.address() == Some(address);
    }
    let name = entry.strip_suffix(&format!(":{}", endpoint.port)).unwrap_or(entry);
    let name = name.trim_start_matches(['*', '.']).to_lowercase();
    entry == "*"
        || !name.is_empty() && (endpoint.host == name || endpoint.host.ends_with(&format!(".{name}")))
}

pub struct Upstream {
    pub proxy: Proxy,
    pub resolve: HashMap<String, IpAddr>,
    pub reach: Option<Reach>,
}

impl Upstream {
    pub async fn connect(&self, endpoint: &Endpoint, secure: bool) -> io::Result<TcpStream> {
        let name = endpoint.host.trim_end_matches('.');
        let at = |address: IpAddr| SocketAddr::new(address, endpoint.port);
        let known = match (self.resolve.get(name), endpoint.address()) {
            (Some(address), _) => vec![at(*address)],
            (_, Some(address)) if address.is_loopback() => self.within_reach(vec![at(address)])?,
            _ if name == "localhost" || name.ends_with(".localhost") => {
                self.within_reach(vec![at(Ipv4Addr::LOCALHOST.into()), at(Ipv6Addr::LOCALHOST.into())])?
            }
            _ => return self.connect_abroad(endpoint, secure).await,
        };
        TcpStream::connect(known.as_slice()).await
    }

    async fn connect_abroad(&self, endpoint: &Endpoint, secure: bool) -> io::Result<TcpStream> {
        let look_up = lookup_host(endpoint.to_string());
        let Some(proxy) = self.proxy.address_for(endpoint, secure) else {
            return first_to_answer(self.within_reach(look_up.await?.collect())?).await;
        };
        if self.reach.is_some() {
            // The proxy may pick any of them, and may know names that this computer does not.
            look_up.await.into_iter().flatten().try_for_each(|address| self.check(address))?;
        }
        tunnel(proxy, endpoint).await
    }

    /// Those that pass. If none does, the error says why.
    fn within_reach(&self, addresses: Vec<SocketAddr>) -> io::Result<Vec<SocketAddr>> {
        let (passed, refused): (Vec<_>, Vec<_>) =
            addresses.into_iter().partition(|address| self.check(*address).is_ok());
        if let ([], [first, ..]) = (passed.as_slice(), refused.as_slice()) {
            self.check(*first)?;
        }
        Ok(passed)
    }

    fn check(&self, address: SocketAddr) -> io::Result<()> {
        self.reach.as_ref().map_or(Ok(()), |reach| reach.check(address.ip()).map_err(io::Error::other))
    }
}

async fn first_to_answer(addresses: Vec<SocketAddr>) -> io::Result<TcpStream> {
    if addresses.is_empty() {
        return Err(io::Error::other("its name has no address"));
    }
    let attempts = addresses.into_iter().zip(0..).map(|(address, place)| {
        tokio::time::sleep(STAGGER * place).then(move |()| TcpStream::connect(address)).boxed()
    });
    Ok(select_ok(attempts).await?.0)
}

async fn tunnel(proxy: &str, endpoint: &Endpoint) -> io::Result<TcpStream> {
    let spelled = if proxy.contains("://") { proxy.into() } else { format!("http://{proxy}") };
    let proxy = Url::parse(&spelled).ok().filter(|url| url.scheme() == "http");
    let Some((address, proxy)) = proxy.and_then(|url| Some((Endpoint::of(&url)?, url))) else {
        return Err(io::Error::other("the proxy's address is not of the form http://HOST:PORT"));
    };
    let mut head = format!("CONNECT {endpoint} HTTP/1.1\r\nHost: {endpoint}\r\n");
    if !proxy.username().is_empty() {
        let pair = format!("{}:{}", proxy.username(), proxy.password().unwrap_or_default());
        let pair: Vec<u8> = percent_decode_str(&pair).collect();
        head += &format!("Proxy-Authorization: Basic {}\r\n", BASE64_STANDARD.encode(pair));
    }
    let reached = async { first_to_answer(lookup_host(address.to_string()).await?.collect()).await };
    let mut stream = reached
        .await
        .map_err(|error| io::Error::other(format!("the proxy {address} does not answer: {error}")))?;
    stream.write_all(format!("{head}\r\n").as_bytes()).await?;

    // Byte by byte, since what follows the head belongs to the browser.
    let mut reply = Vec::new();
    while !reply.ends_with(b"\r\n\r\n") && reply.len() < LONGEST_PROXY_REPLY {
        reply.push(stream.read_u8().await?);
    }
    match String::from_utf8_lossy(&reply).split_whitespace().nth(1).unwrap_or_default() {
        status if status.starts_with('2') => Ok(stream),
        "407" => Err(io::Error::other(format!("the proxy {address} wants a valid name and password"))),
        status => Err(io::Error::other(format!("the proxy {address} refused it with status {status}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_a_names_addresses_only_those_within_reach_are_kept() {
        let kept = |reach: Option<Reach>, addresses: &[&str]| {
            let upstream = Upstream { proxy: Proxy::default(), resolve: HashMap::new(), reach };
            let kept = upstream.within_reach(addresses.iter().map(|text| text.parse().unwrap()).collect());
            kept.map(|kept| format!("{kept:?}")).unwrap_or_else(|error| error.to_string())
        };
        let public = || Some(Reach::default());
        assert_eq!(
            kept(public(), &["10.0.0.1:443", "203.0.113.7:443", "[fe80::1]:443"]),
            "[203.0.113.7:443]"
        );
        assert!(kept(public(), &["10.0.0.1:443"]).starts_with("10.0.0.1 is a private address"));
        assert!(kept(public(), &["169.254.0.9:80"]).contains("link-local"));
        assert_eq!(kept(None, &["10.0.0.1:443"]), "[10.0.0.1:443]");
        let with_leave = Reach { allowed: vec!["10.0.0.0/8".parse().unwrap()], ..Reach::default() };
        assert_eq!(kept(Some(with_leave), &["10.0.0.1:443", "192.168.0.1:443"]), "[10.0.0.1:443]");
    }

    #[test]
    fn the_bypass_list_matches_whole_labels_ports_and_ranges() {
        for (entry, host, expected) in [
            ("example.com", "example.com", true),
            (".example.com", "portal.example.com", true),
            ("*.Example.com", "portal.example.com", true),
            ("example.com", "myexample.com", false),
            ("example.com:443", "example.com", true),
            ("example.com:8443", "example.com", false),
            ("10.0.0.0/8", "10.2.3.4", true),
            ("10.0.0.0/8", "11.2.3.4", false),
            ("fd00::1", "[fd00::1]", true),
            ("*", "example.com", true),
            ("", "example.com", false),
        ] {
            assert_eq!(covers(entry, &Endpoint { host: host.into(), port: 443 }), expected, "{entry} {host}");
        }
    }
}
