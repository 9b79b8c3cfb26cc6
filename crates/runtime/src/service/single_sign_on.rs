//! Signing in through an OpenID provider, whose roles decide ours at each sign-in.

use super::Service;
use super::callers::{Issued, Role};
use super::people::{Person, plain_email};
use super::reply::{Failure, Outcome, refuse};
use super::settings::OPENID_SECRET;
use schemars::JsonSchema;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;
use steadyhand_core::Code;
use steadyhand_core::journal::digest;
use steadyhand_identity::{Claims, OpenId, Pending};
use steadyhand_store::Query;
use url::Url;

const CALLBACK: &str = "/api/v1/sign-in/openid/callback";
const PENDING: &str = "pending sign-in";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SingleSignOn {
    pub issuer: Url,
    pub client_id: String,
    /// The provider's roles, and ours for each. With none, a role with the same name as one of ours is that one.
    #[serde(default)]
    pub roles: BTreeMap<String, Role>,
    /// For a person with none of those. By default she is refused.
    pub default_role: Option<Role>,
    /// Believe addresses that the provider does not mark as verified, as Entra ID does not.
    #[serde(default)]
    pub trust_email: bool,
}

impl SingleSignOn {
    fn client(&self) -> OpenId {
        OpenId { issuer: self.issuer.clone(), client_id: self.client_id.clone() }
    }

    fn role_of(&self, claims: &Claims) -> Option<Role> {
        let ours = |theirs: &String| match self.roles.is_empty() {
            true => serde_json::from_value(theirs.to_lowercase().into()).ok(),
            false => self.roles.get(theirs).copied(),
        };
        claims.roles.iter().filter_map(ours).max().or(self.default_role)
    }
}

impl Service {
    /// Where to send her, and what her browser must bring back. `next` is the page that she wanted.
    pub async fn begin_single_sign_on(&self, source: &str, next: &str) -> Outcome<(Url, String)> {
        let provider = self.provider().await?;
        // Each one makes a call to the provider.
        self.throttle.admit(source, &super::new_id())?;
        let (url, pending) = provider.client().begin(&self.link(CALLBACK).await?).await?;
        Ok((url, self.home.credentials.seal(PENDING, &json!((pending, next)).to_string().into())?))
    }

    /// Her sign-in, and the page that she wanted.
    pub async fn finish_single_sign_on(
        &self,
        source: &str,
        kept: &str,
        state: &str,
        code: &str,
    ) -> Outcome<(Issued, Url)> {
        let provider = self.provider().await?;
        let kept = self.home.credentials.unseal_text(PENDING, kept).ok();
        let Some((pending, next)) =
            kept.and_then(|kept| serde_json::from_str::<(Pending, String)>(kept.expose_secret()).ok())
        else {
            return refuse(
                Code::Unauthenticated,
                "This sign-in did not start in this browser, or took too long. Start again.",
            );
        };
        let (secret, callback) = (self.secret_of(OPENID_SECRET).await?, self.link(CALLBACK).await?);
        let claims = provider.client().finish(secret.as_ref(), &callback, &pending, state, code).await?;
        self.throttle.forgive(source, "");
        let person = self.person_behind(&provider, claims).await?;
        Ok((self.admit(&person, "openid").await?, self.link(&next).await?))
    }

    async fn provider(&self) -> Outcome<SingleSignOn> {
        let off =
            || Failure::new(Code::FeatureDisabled, "Single sign-on is not set up. Sign in with a password.");
        self.settings().await?.openid.ok_or_else(off)
    }

    async fn person_behind(&self, provider: &SingleSignOn, claims: Claims) -> Outcome<Person> {
        let _changing = self.changing().await?;
        let is_believed = claims.email_verified || provider.trust_email;
        let email = claims
            .email
            .as_deref()
            .filter(|email| is_believed && steadyhand_outbound::is_mail_address(email));
        let email = email.map_or_else(|| format!("openid-{}", digest(&claims.subject)), plain_email);
        let known: Option<Person> =
            self.team.list(Query::tagged(format!("subject:{}", claims.subject))).await?.pop();
        let person = match (known, self.person(&email).await?) {
            (Some(known), _) => Some(known),
            (None, Some(namesake)) if namesake.subject.is_some() => {
                return refuse(
                    Code::Forbidden,
                    "Another account of the provider has this address here. Ask an administrator.",
                );
            }
            (None, local) => local,
        };
        let Some(role) = provider.role_of(&claims) else {
            // Her role was taken away, so what she still holds must end too.
            if let Some(person) = person.filter(|person| person.subject.is_some()) {
                let deed = self.deed().remove_all(&self.passes_of(&person.email).await?);
                deed.audit("", "person.sign_in_refused", &person.email, json!({"why": "no role"}))
                    .commit()
                    .await?;
            }
            return refuse(
                Code::Forbidden,
                "Your account has no role in Steadyhand. Ask an administrator for one.",
            );
        };
        let name = claims.name.unwrap_or_else(|| email.clone());
        let is_changed = person.as_ref().is_none_or(|person| person.role != role || person.subject.is_none());
        let person = Person {
            role,
            subject: Some(claims.subject),
            ..person.unwrap_or_else(|| Person::new(email, name, role))
        };
        if person.disabled {
            return refuse(Code::Forbidden, "Your account is disabled. Ask an administrator.");
        }
        if is_changed {
            let deed = self.deed().put(&person).remove::<super::sealed::Sealed>(&person.id);
            deed.audit("openid", "person.changed", &person.email, json!({"role": role})).commit().await?;
        }
        Ok(person)
    }
}
