//! Which addresses a server may connect to on behalf of its users.
//!
//! Invariant: the decision is made on an address, after any name is resolved.

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use url::{Host, Url};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reach {
    /// The server itself listens on loopback only, so its users are on this computer already.
    pub loopback: bool,
    /// The ranges that an administrator has allowed.
    pub allowed: Vec<IpNet>,
}

impl Reach {
    /// The error says why not, and the way out.
    pub fn check(&self, address: IpAddr) -> Result<(), String> {
        let address = unwrapped(address);
        match special_use(address) {
            None => Ok(()),
            Some(_) if self.loopback && address.is_loopback() => Ok(()),
            Some(_) if self.allowed.iter().any(|range| range.contains(&address)) => Ok(()),
            Some(kind) => Err(format!(
                "{address} is a {kind} address. An administrator can allow it under the setting `private_addresses`"
            )),
        }
    }

    /// For a host whose address is known without asking a name server. Any other passes.
    pub fn check_written(&self, url: &Url) -> Result<(), String> {
        written_address(url).map_or(Ok(()), |address| self.check(address))
    }
}

pub fn written_address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => crate::host::is_loopback(url).then_some(Ipv4Addr::LOCALHOST.into()),
    }
}

/// The IPv4 address that an IPv6 one only carries: mapped, NAT64 or 6to4.
fn unwrapped(address: IpAddr) -> IpAddr {
    let IpAddr::V6(six) = address else { return address };
    let four = |high: u16, low: u16| Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into();
    match six.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] => four(high, low),
        [0x2002, high, low, ..] => four(high, low),
        _ => address,
    }
}

fn special_use(address: IpAddr) -> Option<&'static str> {
    match address {
        _ if address.is_loopback() => Some("loopback"),
        IpAddr::V4(four) => special_four(four),
        IpAddr::V6(six) => special_six(six),
    }
}

fn special_four(address: Ipv4Addr) -> Option<&'static str> {
    match address.octets() {
        _ if address.is_private() => Some("private"),
        _ if address.is_link_local() => Some("link-local"),
        // Carriers' shared range, and Azure's host services.
        [100, 64..=127, ..] | [168, 63, 129, 16] => Some("private"),
        [0, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [224..=255, ..] => Some("reserved"),
        _ => None,
    }
}

fn special_six(address: Ipv6Addr) -> Option<&'static str> {
    match address.segments() {
        _ if address.is_unique_local() => Some("private"),
        _ if address.is_unicast_link_local() => Some("link-local"),
        // Teredo hides an IPv4 address.
        [0x2001, 0, ..] => Some("reserved"),
        [0x2000..=0x3fff, ..] => None,
        _ => Some("reserved"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(reach: &Reach, host: &str) -> bool {
        reach.check_written(&format!("https://{host}/").parse().unwrap()).is_ok()
    }

    #[test]
    fn only_public_addresses_pass_without_leave() {
        let inward = "10.0.0.1 172.31.255.1 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16 0.0.0.0 \
                      224.0.0.1 127.0.0.1 127.9.9.9 0x7f.1 2130706433 localhost a.localhost [::1] [::] [fd00:ec2::254] \
                      [fe80::1] [::ffff:10.0.0.1] [64:ff9b::a9fe:a9fe] [2002:c0a8:101::] [::10.0.0.1] [ff02::1]";
        for host in inward.split(' ') {
            assert!(!passes(&Reach::default(), host), "{host}");
        }
        for host in ["203.0.113.7", "172.32.0.1", "[2001:db8::1]", "[::ffff:203.0.113.7]", "example.com"] {
            assert!(passes(&Reach::default(), host), "{host}");
        }
    }

    #[test]
    fn leave_covers_its_range_and_no_more() {
        let reach = Reach { loopback: true, allowed: vec!["10.1.0.0/16".parse().unwrap()] };
        for host in ["127.0.0.1", "[::1]", "localhost", "10.1.2.3", "[::ffff:10.1.2.3]"] {
            assert!(passes(&reach, host), "{host}");
        }
        for host in ["10.2.0.1", "169.254.169.254", "0.0.0.0"] {
            assert!(!passes(&reach, host), "{host}");
        }
    }
}
