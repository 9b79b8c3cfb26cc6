//! Signs and checks messages as Standard Webhooks does, for webhooks and the remote executor alike.

use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use sha2::Sha256;

pub const HEADERS: [&str; 3] = ["webhook-id", "webhook-timestamp", "webhook-signature"];
/// How far a message's time may be from the receiver's, in seconds.
pub const TOLERANCE: u64 = 5 * 60;
const PREFIX: &str = "whsec_";

pub fn new_secret(random: [u8; 32]) -> SecretString {
    format!("{PREFIX}{}", BASE64_STANDARD.encode(random)).into()
}

/// The three [`HEADERS`], with one signature for each secret.
pub fn sign(secrets: &[SecretString], id: &str, now: Timestamp, body: &[u8]) -> Vec<(String, String)> {
    let time = now.as_second().to_string();
    let signatures: Vec<String> = (secrets.iter().filter_map(|secret| mac(secret, id, &time, body)))
        .map(|mac| format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes())))
        .collect();
    HEADERS.map(String::from).into_iter().zip([id.to_owned(), time, signatures.join(" ")]).collect()
}

/// Takes the values of the three [`HEADERS`]. Refusing an id seen before is the caller's job.
pub fn is_genuine(
    secret: &SecretString,
    [id, time, signatures]: [&str; 3],
    now: Timestamp,
    body: &[u8],
) -> bool {
    let is_recent = time.parse::<i64>().is_ok_and(|time| time.abs_diff(now.as_second()) <= TOLERANCE);
    let mut offered = signatures
        .split(' ')
        .filter_map(|signature| BASE64_STANDARD.decode(signature.strip_prefix("v1,")?).ok());
    is_recent
        && mac(secret, id, time, body)
            .is_some_and(|mac| offered.any(|bytes| mac.clone().verify_slice(&bytes).is_ok()))
}

/// A secret without the prefix is used as it is written.
fn mac(secret: &SecretString, id: &str, time: &str, body: &[u8]) -> Option<Hmac<Sha256>> {
    let text = secret.expose_secret();
    let decoded = text.strip_prefix(PREFIX).and_then(|rest| BASE64_STANDARD.decode(rest).ok());
    let mac = Hmac::new_from_slice(decoded.as_deref().unwrap_or(text.as_bytes())).ok()?;
    Some(mac.chain_update(format!("{id}.{time}.")).chain_update(body))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_an_independent_hmac_and_refuses_what_is_changed_or_old() {
        let secret = new_secret(std::array::from_fn(|index| index as u8));
        let at = |second| Timestamp::from_second(second).unwrap();
        let headers = sign(std::slice::from_ref(&secret), "msg_1", at(1_700_000_000), br#"{"a":1}"#);
        assert_eq!(headers[2].1, "v1,AMaOha7DUT/0J0JMycRuYOBSvbx3WtwLd2khXXbaVj4=");
        let values = [0, 1, 2].map(|index| headers[index].1.as_str());
        assert!(is_genuine(&secret, values, at(1_700_000_300), br#"{"a":1}"#));
        assert!(!is_genuine(&secret, values, at(1_700_000_301), br#"{"a":1}"#));
        assert!(!is_genuine(&secret, values, at(1_700_000_000), br#"{"a":2}"#));
        assert!(!is_genuine(&"another".into(), values, at(1_700_000_000), br#"{"a":1}"#));
    }
}
