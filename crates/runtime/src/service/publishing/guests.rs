//! Who is calling a published agent's MCP server.
//!
//! Invariant: a token is taken only if it was issued for this very server, and is never passed on.

use super::keys::{AgentKey, KEY_PREFIX};
use super::{Publication, PublicationSettings};
use crate::service::callers::{Caller, Scope};
use crate::service::digests::Digest;
use crate::service::people::Person;
use crate::service::reply::{Failure, Outcome, Time, not_found, refuse};
use crate::service::{Agent, Service};
use serde_json::{Value, json};
use std::time::Duration;
use steadyhand_core::{Code, Result};
use steadyhand_store::Query;
use url::Url;

pub(super) const SCOPES: [Scope; 2] = [Scope::Read, Scope::Run];

/// Someone who has been let in, for one request.
pub struct Guest {
    pub agent: Agent,
    pub(super) caller: Caller,
    pub(super) patience: Duration,
}

impl Service {
    /// A refusal for want of a token or a scope has the `WWW-Authenticate` header's value as its `challenge`.
    pub async fn admit_guest(&self, agent: &str, secret: Option<&str>) -> Outcome<Guest> {
        let (agent, settings) = self.served_agent(agent).await?;
        let key = secret.filter(|secret| secret.starts_with(KEY_PREFIX));
        let known = match (key, secret) {
            (Some(key), _) if settings.api_keys => self.holder_of_key(&agent, key).await,
            (None, Some(token)) if settings.oauth => self.bearer_of(&agent, &settings, token).await,
            _ => refuse(
                Code::Unauthenticated,
                "Send one of this agent's API keys, or an access token if it takes those.",
            ),
        };
        let (person, counted_as) = match known {
            Err(failure) if failure.problem.code == Code::Unauthenticated => {
                let error = secret.map(|_| "invalid_token");
                return Err(failure.with(self.challenge(&agent, &settings, error).await?));
            }
            known => known?,
        };
        let caller = Caller { person, scopes: SCOPES.into(), pass: None };
        if caller.person.disabled || !(settings.is_for(&caller) || caller.is_or_administers(&agent.owner)) {
            return refuse(
                Code::Forbidden,
                "This agent is not published for you, or your account is disabled. Ask its owner.",
            );
        }
        self.rates.admit(&counted_as, settings.calls_per_minute)?;
        let patience = Duration::from_secs(settings.wait_seconds.into());
        Ok(Guest { agent, caller, patience })
    }

    /// As RFC 9728 has it.
    pub async fn resource_metadata(&self, agent: &str) -> Outcome<Value> {
        let (agent, settings) = self.served_agent(agent).await?;
        let provider = self.settings().await?.openid.filter(|_| settings.oauth);
        let issuer = provider.ok_or_else(|| not_found("server that takes OAuth"))?.issuer;
        let mut metadata = json!({
            "resource": self.mcp_url(&agent.id).await?,
            "authorization_servers": [self.access_tokens.issuer_name(&issuer).await?],
            "bearer_methods_supported": ["header"],
        });
        if let Some(scope) = settings.scope {
            metadata["scopes_supported"] = json!([scope]);
        }
        Ok(metadata)
    }

    /// The addresses that a request may be meant for.
    pub async fn own_addresses(&self) -> Result<Vec<Url>> {
        Ok(vec![self.link("/").await?, self.address.url.clone()])
    }

    async fn served_agent(&self, id: &str) -> Outcome<(Agent, PublicationSettings)> {
        let publication = self.team.get::<Publication>(id).await?.filter(|own| own.settings.mcp);
        let found = self.team.get(id).await?.zip(publication.map(|own| own.settings));
        found.ok_or_else(|| not_found("published agent"))
    }

    async fn challenge(
        &self,
        agent: &Agent,
        settings: &PublicationSettings,
        error: Option<&str>,
    ) -> Result<Value> {
        let metadata = self.link(&format!("/.well-known/oauth-protected-resource/mcp/{}", agent.id)).await?;
        let of_oauth = [("resource_metadata", Some(metadata.as_str())), ("scope", settings.scope.as_deref())];
        let parts = [("realm", Some("steadyhand")), ("error", error)].into_iter();
        let parts = parts.chain(of_oauth.into_iter().filter(|_| settings.oauth));
        let parts: Vec<String> =
            parts.filter_map(|(name, value)| Some(format!("{name}=\"{}\"", value?))).collect();
        Ok(json!({"challenge": format!("Bearer {}", parts.join(", "))}))
    }

    /// With the name that her calls are counted under.
    async fn holder_of_key(&self, agent: &Agent, key: &str) -> Outcome<(Person, String)> {
        let key = self.opened_by::<AgentKey>(&Digest::of(key)).await?;
        if let Some(key) = key.filter(|key| key.agent_id == agent.id && key.expires_at > Time::now())
            && let Some(person) = self.person(&key.owner).await?
        {
            return Ok((person, key.id));
        }
        refuse(Code::Unauthenticated, "That key is unknown, expired or for another agent. Make a new one.")
    }

    async fn bearer_of(
        &self,
        agent: &Agent,
        settings: &PublicationSettings,
        token: &str,
    ) -> Outcome<(Person, String)> {
        let off =
            || Failure::new(Code::Unauthenticated, "Single sign-on is no longer set up. Use an API key.");
        let provider = self.settings().await?.openid.ok_or_else(off)?;
        let audience = settings.audience.clone().unwrap_or(self.mcp_url(&agent.id).await?.into());
        let (claims, scopes) = self.access_tokens.verify(&provider.issuer, &audience, token).await?;
        // Entra ID is asked for `api://app/name`, and writes only the name.
        let is_granted = |scope: &String| {
            scopes
                .iter()
                .any(|own| scope == own || scope.starts_with("api://") && scope.ends_with(&format!("/{own}")))
        };
        if let Some(scope) = settings.scope.as_ref().filter(|scope| !is_granted(scope)) {
            let failure =
                Failure::new(Code::Forbidden, format!("The token lacks the scope {scope}. Ask for it."));
            return Err(failure.with(self.challenge(agent, settings, Some("insufficient_scope")).await?));
        }
        let mut person: Option<Person> =
            self.team.list(Query::tagged(format!("subject:{}", claims.subject))).await?.pop();
        let email = claims
            .email
            .filter(|email| email.contains('@') && (claims.email_verified || provider.trust_email));
        if let (None, Some(email)) = (&person, email) {
            person = self.person(&email).await?.filter(|namesake| namesake.subject.is_none());
        }
        let Some(person) = person else {
            return refuse(
                Code::Forbidden,
                "You have no account here yet. Sign in to Steadyhand once, then try again.",
            );
        };
        let counted_as = format!("{} {}", agent.id, person.id);
        Ok((person, counted_as))
    }
}
