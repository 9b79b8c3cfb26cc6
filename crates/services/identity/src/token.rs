//! Checking a provider's token, and reading who it is about.

use jsonwebtoken::errors::{Error, ErrorKind};
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation, decode, decode_header};
use serde_json::Value;
use url::Url;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claims {
    /// Stable, and never the same for two providers: the issuer and `sub`, or Entra's `tid` and `oid`.
    pub subject: String,
    pub email: Option<String>,
    /// Unless this is so, anyone may have typed the address.
    pub email_verified: bool,
    pub name: Option<String>,
    /// The `roles` claim, where Entra puts app roles. Groups are not read, so an overage is none.
    pub roles: Vec<String>,
}

pub(crate) struct Expected<'a> {
    pub(crate) issuer: &'a str,
    pub(crate) client_id: &'a str,
    pub(crate) nonce: &'a str,
}

impl Expected<'_> {
    pub(crate) fn verify(&self, token: &str, keys: &[Jwk]) -> Result<Claims, String> {
        let signer = Signer { issuer: self.issuer, keys };
        let claims = signer.signed_claims(token, self.client_id);
        let claims = claims.and_then(|claims| self.check(&claims).and_then(|()| signer.read(&claims)));
        claims.map_err(|fault| {
            format!(
                "the provider's token {fault}. Sign in again, or ask an administrator to check the set-up."
            )
        })
    }

    fn check(&self, claims: &Value) -> Result<(), String> {
        let text = |name: &str| claims[name].as_str();
        let has_other_audiences = claims["aud"].as_array().is_some_and(|audiences| audiences.len() > 1);
        if (has_other_audiences || !claims["azp"].is_null()) && text("azp") != Some(self.client_id) {
            return Err("was given to another application".into());
        }
        if text("nonce") != Some(self.nonce) {
            return Err("belongs to another sign-in".into());
        }
        Ok(())
    }
}

pub(crate) struct Signer<'a> {
    pub(crate) issuer: &'a str,
    pub(crate) keys: &'a [Jwk],
}

impl Signer<'_> {
    pub(crate) fn signed_claims(&self, token: &str, audience: &str) -> Result<Value, String> {
        let header = decode_header(token).map_err(|_| "is unsigned or cannot be read")?;
        let family = header.alg.family();
        if !matches!(family, AlgorithmFamily::Rsa | AlgorithmFamily::Ec | AlgorithmFamily::Ed) {
            return Err("is not signed with a public key".into());
        }
        let mut validation = Validation::new(header.alg);
        validation.set_required_spec_claims(&["iss", "aud", "exp", "sub"]);
        validation.set_issuer(&[self.issuer]);
        validation.set_audience(&[audience]);
        validation.validate_nbf = true;
        self.keys
            .iter()
            .filter(|key| header.kid.is_none() || key.common.key_id == header.kid)
            .filter(|key| matches!(key.common.public_key_use, None | Some(PublicKeyUse::Signature)))
            .filter_map(|key| DecodingKey::from_jwk(key).ok())
            .filter(|key| key.family() == family)
            .map(|key| decode(token, &key, &validation))
            .find(|outcome| {
                !outcome.as_ref().is_err_and(|error| *error.kind() == ErrorKind::InvalidSignature)
            })
            .ok_or("is not signed by any of its keys")?
            .map(|token| token.claims)
            .map_err(fault)
    }

    pub(crate) fn read(&self, claims: &Value) -> Result<Claims, String> {
        let text = |name: &str| claims[name].as_str().filter(|text| !text.is_empty());
        let sub = text("sub").ok_or("lacks `sub`")?;
        // Entra's `sub` differs from one application to the next.
        let subject = match text("tid").and_then(|tid| self.tenant(tid)).zip(text("oid")) {
            Some((tenant, oid)) => format!("{tenant} {oid}"),
            None => format!("{} {sub}", self.issuer),
        };
        let email = text("email").map(String::from);
        // Entra has `xms_edov` in place of `email_verified`, and some providers write a string.
        let is_true = |name: &str| claims[name] == true || claims[name] == "true";
        let roles = claims["roles"].as_array().into_iter().flatten();
        Ok(Claims {
            subject,
            email_verified: email.is_some() && (is_true("email_verified") || is_true("xms_edov")),
            email,
            name: text("name").map(String::from),
            roles: roles.filter_map(Value::as_str).map(String::from).collect(),
        })
    }

    /// The issuer as far as its tenant's id, which is believed only from that tenant's own issuer.
    fn tenant(&self, tid: &str) -> Option<String> {
        let issuer = Url::parse(self.issuer).ok()?;
        (issuer.path_segments()?.next()? == tid)
            .then(|| format!("{}/{tid}", issuer.origin().ascii_serialization()))
    }
}

fn fault(error: Error) -> String {
    match error.kind() {
        ErrorKind::ExpiredSignature => "has expired by this server's clock".into(),
        ErrorKind::ImmatureSignature => "is not valid yet by this server's clock".into(),
        ErrorKind::InvalidIssuer => "names another issuer".into(),
        ErrorKind::InvalidAudience => "is meant for another application".into(),
        ErrorKind::MissingRequiredClaim(name) => format!("lacks `{name}`"),
        _ => "cannot be read".into(),
    }
}
