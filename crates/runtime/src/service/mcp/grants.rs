//! Keys and each person's tokens: getting them, renewing them and forgetting them.
//!
//! Invariant: each is sealed under an id that names its server and person, together with the server's address.

use super::links::network;
use super::servers::{McpAuth, McpServer, ShownMcpServer};
use crate::service::deeds::Deed;
use crate::service::reply::{Outcome, Time, refuse};
use crate::service::sealed::Sealed;
use crate::service::{Caller, Service};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::gate::Effect;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_mcp_client::{Credential, Pending, Return, Tokens};
use steadyhand_store::{Kept, Query};
use url::Url;

pub const MCP_CALLBACK: &str = "/api/v1/mcp/callback";
const PENDING_SECONDS: i64 = 600;

/// One person's dealings with one server. Her tokens are sealed under the same id.
#[derive(Serialize, Deserialize)]
pub(super) struct Grant {
    id: String,
    server_id: String,
    /// The scopes that the server has said she lacks.
    pub wanted: Vec<String>,
}

impl Kept for Grant {
    const KIND: &'static str = "MCP grant";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        vec![format!("server:{}", self.server_id)]
    }
}

impl Grant {
    pub fn id_for(server: &McpServer, caller: &Caller) -> String {
        format!("{}/{}", server.id, caller.person.id)
    }

    fn of(server: &McpServer, caller: &Caller, wanted: Vec<String>) -> Self {
        Self { id: Self::id_for(server, caller), server_id: server.id.clone(), wanted }
    }
}

/// What a sign-in that she has begun is sealed under.
fn pending_id(grant: &str) -> String {
    format!("{grant}/pending")
}

#[derive(Serialize, JsonSchema)]
pub struct Departure {
    /// Open it in the browser where you are signed in to Steadyhand.
    pub authorization_url: Url,
}

fn unconnected(server: &McpServer) -> Problem {
    let message = format!(
        "You are not connected to the MCP server \"{}\". Connect under the agent's MCP servers.",
        server.name
    );
    Problem::new(Code::AuthRequired, message)
}

impl Service {
    /// `None` also if it was sealed for another address.
    async fn bound_secret<T: DeserializeOwned>(&self, server: &McpServer, id: &str) -> Result<Option<T>> {
        let kept: Option<(Url, T)> = self.sealed_json(id).await?;
        Ok(kept.filter(|(url, _)| *url == server.url).map(|(_, secret)| secret))
    }

    pub(super) fn bind_secret(&self, server: &McpServer, id: &str, secret: impl Serialize) -> Result<Sealed> {
        self.seal(id, json!((&server.url, secret)).to_string())
    }

    pub(super) async fn mcp_tokens(&self, server: &McpServer, grant: &str) -> Result<Option<Tokens>> {
        self.bound_secret(server, grant).await
    }

    pub(super) async fn without_mcp_secrets<'a>(
        &self,
        deed: Deed<'a>,
        server: &McpServer,
    ) -> Result<Deed<'a>> {
        let grants: Vec<Grant> = self.team.list(Query::tagged(format!("server:{}", server.id))).await?;
        Ok(grants.iter().fold(deed.remove::<Sealed>(&server.id), |deed, grant| deed.without_grant(&grant.id)))
    }

    /// `refused` is one that the server has just turned away.
    pub(super) async fn mcp_credential(
        &self,
        caller: &Caller,
        server: &McpServer,
        refused: Option<&Credential>,
    ) -> Result<Credential> {
        match &server.auth {
            McpAuth::None => Ok(Credential::None),
            McpAuth::Oauth(_) => {
                let grant = Grant::id_for(server, caller);
                let tokens = self.mcp_tokens(server, &grant).await?.ok_or_else(|| unconnected(server))?;
                let old = tokens.credential();
                if !tokens.is_due() && refused.is_none_or(|refused| refused.secret() != old.secret()) {
                    return Ok(old);
                }
                // A task of its own, since a new refresh token that is dropped unsaved ends the grant.
                let (service, own) = (self.shared()?, server.clone());
                let renewing = self.tasks.spawn(async move { service.renew(&own, &grant, &old).await });
                renewing.await.map_err(|_| unconnected(server))?
            }
            keyed => {
                let key: Option<String> = self.bound_secret(server, &server.id).await?;
                let message = || format!("The MCP server \"{}\" has no key. Give it one.", server.name);
                key.and_then(|key| keyed.with_key(&key))
                    .ok_or_else(|| Problem::new(Code::AuthRequired, message()))
            }
        }
    }

    async fn renew(&self, server: &McpServer, grant: &str, old: &Credential) -> Result<Credential> {
        let _turn = self.team.lock(&format!("renewing {grant}")).await?;
        let stored = || async { self.mcp_tokens(server, grant).await?.ok_or_else(|| unconnected(server)) };
        let tokens = stored().await?;
        if tokens.credential().secret() != old.secret() {
            return Ok(tokens.credential());
        }
        let renewed = tokens.renewed(&network(self.reach(&self.settings().await?))?).await;
        // She may have disconnected, or connected anew, meanwhile.
        let now = stored().await?.credential();
        match renewed {
            _ if now.secret() != old.secret() => Ok(now),
            Ok(tokens) => {
                self.deed().put(&self.bind_secret(server, grant, &tokens)?).commit().await?;
                Ok(tokens.credential())
            }
            Err(problem) if problem.code == Code::AuthRequired => {
                self.deed().remove::<Sealed>(grant).commit().await?;
                Err(unconnected(server))
            }
            Err(problem) => Err(problem),
        }
    }

    /// Her next sign-in will ask for these too.
    pub(super) async fn want_scopes(
        &self,
        caller: &Caller,
        server: &McpServer,
        scopes: Vec<String>,
    ) -> Result<()> {
        self.deed().put(&Grant::of(server, caller, scopes)).commit().await
    }

    pub async fn connect_mcp_server(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<Departure> {
        let server = self.seen_mcp_server(caller, agent, id).await?;
        let McpAuth::Oauth(oauth) = &server.auth else {
            return refuse(Code::Conflict, "This server does not use OAuth, so there is nothing to connect.");
        };
        let settings = self.settings().await?;
        self.mcp_gate(&settings).pass(&Effect::McpServer(&server.url))?;
        self.count_call_to(&server)?;
        let ShownMcpServer { granted, wanted, callback_url, .. } =
            self.shown_mcp_server(caller, server.clone()).await?;
        let earlier = [granted.unwrap_or_default(), wanted.clone()].concat();
        let secret: Option<String> = self.bound_secret(&server, id).await?;
        let (network, label) = (network(self.reach(&settings))?, format!("{id}."));
        let (authorization_url, pending) =
            oauth.begin(&network, &server.url, secret.as_deref(), &callback_url, &earlier, &label).await?;

        let _changing = self.changing().await?;
        let mut now =
            self.found(id, |now: &McpServer| (&now.url, &now.auth) == (&server.url, &server.auth)).await?;
        let grant = Grant::of(&server, caller, wanted);
        let until = Time::now().plus_seconds(PENDING_SECONDS);
        let mut deed = self.deed().put(&grant).put(&self.bind_secret(
            &server,
            &pending_id(&grant.id),
            (&pending, until),
        )?);
        match &now.token_url {
            Some(first) if first != pending.token_url() => {
                return refuse(
                    Code::McpNotAllowed,
                    "This server now names another authorization server than the one that its client was \
                     registered with. If that is right, the agent's owner must give the client again.",
                );
            }
            None if oauth.client_id.is_some() => {
                now.token_url = Some(pending.token_url().clone());
                deed = deed.put(&now);
            }
            _ => {}
        }
        deed.commit().await?;
        Ok(Departure { authorization_url })
    }

    /// Only she who began it can finish it. Gives the page to go on to.
    pub async fn finish_mcp_connection(&self, caller: &Caller, back: Return) -> Outcome<Url> {
        let id = back.state.split('.').next().unwrap_or_default();
        let server = self.found(id, |_: &McpServer| true).await?;
        let grant = Grant::of(&server, caller, Vec::new());
        let pending: Option<(Pending, Time)> = self.bound_secret(&server, &pending_id(&grant.id)).await?;
        let Some((pending, _)) =
            pending.filter(|(pending, until)| pending.awaits(&back) && *until > Time::now())
        else {
            return refuse(
                Code::AuthRequired,
                "You did not begin this connection, or it took too long. Connect again.",
            );
        };
        self.deed().remove::<Sealed>(&pending_id(&grant.id)).commit().await?;
        let tokens = pending.finish(&network(self.reach(&self.settings().await?))?, &back).await?;
        let deed = self.deed().put(&grant).put(&self.bind_secret(&server, &grant.id, &tokens)?);
        deed.audit(caller.email(), "mcp.connected", id, json!({"scopes": tokens.scopes})).commit().await?;
        Ok(self.link(&format!("/agents/{}/mcp-servers", server.agent_id)).await?)
    }

    pub async fn disconnect_mcp_server(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
    ) -> Outcome<ShownMcpServer> {
        let server = self.seen_mcp_server(caller, agent, id).await?;
        let deed = self.deed().without_grant(&Grant::id_for(&server, caller));
        deed.audit(caller.email(), "mcp.disconnected", id, json!({})).commit().await?;
        self.shown_mcp_server(caller, server).await
    }
}

impl Deed<'_> {
    fn without_grant(self, id: &str) -> Self {
        self.remove::<Grant>(id).remove::<Sealed>(id).remove::<Sealed>(&pending_id(id))
    }
}
