//! One-time codes (RFC 6238). A site refuses a code that it has seen, so none is given out twice.

use std::time::{Duration, SystemTime};

use secrecy::SecretString;
use steadyhand_core::{Code, Problem, Result};
use totp_rs::{Builder, Secret, Totp};
use url::Url;

use crate::cipher::Cipher;
use crate::folder::Folder;

/// The time that a code needs to be typed and sent.
const LEAST_LEFT: Duration = Duration::from_secs(5);
/// Used periods are remembered by number, so that a clock set wrong once blocks nothing for long.
const REMEMBERED: usize = 16;

/// Takes the base32 key that a site shows, in any case and grouping, or its `otpauth://` address.
pub fn parse(text: &str) -> Result<Totp> {
    read(text.trim()).ok_or_else(|| {
        // The library's own errors quote the secret.
        let message = "That is not a secret for one-time codes. Give the key that the site shows beside its \
                       QR code (16 or more letters and digits), or its otpauth://totp/ address, not a code";
        Problem::new(Code::InvalidInput, message)
    })
}

fn read(text: &str) -> Option<Totp> {
    let (mut builder, mut key) = (Builder::new(), text.to_owned());
    if let Ok(url) = Url::parse(text) {
        (url.scheme() == "otpauth" && url.host_str()?.eq_ignore_ascii_case("totp")).then_some(())?;
        // `Totp::from_url` refuses what sites hand out: a lower-case key, or an issuer spelled two ways.
        for (name, value) in url.query_pairs() {
            match &*name {
                "secret" => key = value.into_owned(),
                "algorithm" => builder = builder.with_algorithm(value.to_uppercase().try_into().ok()?),
                "digits" => {
                    builder = builder.with_digits(value.parse().ok().filter(|n| (6..=8).contains(n))?)
                }
                "period" => {
                    builder =
                        builder.with_step_duration(value.parse().ok().filter(|n| (1..=600).contains(n))?);
                }
                _ => {}
            }
        }
    }
    key.retain(|c| !c.is_whitespace() && c != '-' && c != '=');
    let secret = Secret::try_from_base32(key.to_uppercase()).ok().filter(|key| key.as_bytes().len() >= 10)?;
    Some(builder.with_secret(secret).build_noncompliant())
}

pub async fn next_code(totp: &Totp, folder: &Folder, cipher: &Cipher) -> Result<SecretString> {
    // Named for the secret, which two credentials may share.
    let name = cipher.derive(&[b"codes ", totp.secret().as_bytes()].concat());
    let file = format!("codes-{}", hex::encode(&name[..16]));
    loop {
        let turn = folder.alone(|| {
            let stored = folder.read(&file)?.unwrap_or_default();
            let mut used: Vec<u64> = serde_json::from_slice(&stored).unwrap_or_default();
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let turn = turn(now, totp.step(), &used);
            if let Turn::Now(start) = turn {
                used.insert(0, start);
                used.truncate(REMEMBERED);
                folder.write(&file, format!("{used:?}").as_bytes())?;
            }
            Ok(turn)
        })?;
        match turn {
            Turn::Now(start) => return Ok(totp.generate(start).to_string().into()),
            Turn::After(wait) => tokio::time::sleep(wait).await,
        }
    }
}

#[derive(Debug, PartialEq)]
enum Turn {
    /// The period that starts at this second.
    Now(u64),
    After(Duration),
}

fn turn(now: Duration, period: u64, used: &[u64]) -> Turn {
    let start = now.as_secs() / period * period;
    let left = Duration::from_secs(start + period) - now;
    let too_late = left < LEAST_LEFT.min(Duration::from_secs(period) / 2);
    if too_late || used.contains(&start) { Turn::After(left) } else { Turn::Now(start) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn every_spelling_gives_the_codes_of_the_standard() {
        for (text, code) in [
            ("GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ", "081804"),
            (" gezd gnbv gy3t qojq-gezd gnbv gy3t qojq== ", "081804"),
            ("otpauth://totp/A:me?secret=gezdgnbvgy3tqojqgezdgnbvgy3tqojq&issuer=B&digits=8", "07081804"),
            (
                "otpauth://totp/me?algorithm=sha256&digits=8&secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQGEZA",
                "68084774",
            ),
        ] {
            assert_eq!(parse(text).unwrap().generate(1_111_111_109).to_string(), code, "{text}");
        }
    }

    #[test]
    fn what_is_no_secret_is_refused() {
        let key = "secret=JBSWY3DPEHPK3PXP";
        let addresses = [format!("otpauth://hotp/a?{key}"), format!("otpauth://totp/a?{key}&period=0")];
        for text in
            ["", "234567", "not base32 at all, 0189!", "otpauth://totp/a", &addresses[0], &addresses[1]]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_code_that_is_used_or_nearly_over_is_waited_out() {
        let at = Duration::from_secs;
        assert_eq!(turn(at(85), 30, &[30]), Turn::Now(60));
        assert_eq!(turn(at(88), 30, &[]), Turn::After(at(2)));
        assert_eq!(turn(at(61), 30, &[60]), Turn::After(at(29)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn whatever_is_accepted_makes_codes(
            text in "(otpauth://totp/a\\?secret=)?[A-Z2-7é ]{0,24}(&(digits|period|algorithm)=[0-9]{0,3}){0,2}"
        ) {
            if let Ok(totp) = parse(&text) {
                prop_assert!((6..=8).contains(&totp.generate(59).to_string().len()));
            }
        }
    }
}
