//! Reaching a server as one person. Connections are kept for a while, only to save the handshake.

use super::servers::{McpAuth, McpServer};
use crate::service::{Caller, Service, Settings};
use futures_util::future::OptionFuture;
use parking_lot::Mutex;
use serde_json::json;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use steadyhand_core::gate::Effect;
use steadyhand_core::journal::digest;
use steadyhand_core::reach::Reach;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_mcp_client::{Connection, Credential, Definition, Fault, Network};
use steadyhand_outbound::Http;
use url::Url;

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(in crate::service) struct Links {
    /// With when each was last used, by a digest of all that it was opened with.
    open: Mutex<HashMap<String, (Arc<Connection>, Instant)>>,
}

/// A connection, and the tools that the server has just listed on it.
pub(super) struct Listing {
    pub connection: Arc<Connection>,
    pub tools: Vec<Definition>,
}

pub(super) fn network(reach: Reach) -> Result<Network> {
    let http = Http::new(reach)?;
    Ok(Network::new(http.client(), move |url| http.check_written(url)))
}

/// A plain listing, with no agent, pin or pattern.
pub async fn mcp_tools_at(url: &Url, credential: &Credential, reach: Reach) -> Result<Vec<Definition>> {
    let listed = Listing::anew(&network(reach)?, url, credential).await;
    listed.map(|listing| listing.tools).map_err(|fault| fault.problem(&url.origin().ascii_serialization()))
}

impl Listing {
    async fn anew(network: &Network, url: &Url, credential: &Credential) -> Result<Self, Fault> {
        Self::on(Arc::new(Connection::open(network, url, credential).await?)).await
    }

    async fn on(connection: Arc<Connection>) -> Result<Self, Fault> {
        Ok(Self { tools: connection.tools().await?, connection })
    }
}

impl Links {
    pub fn forget_old(&self) {
        self.open.lock().retain(|_, (_, used)| used.elapsed() < MINUTE);
    }

    async fn list(
        &self,
        caller: &Caller,
        server: &McpServer,
        credential: &Credential,
        reach: Reach,
    ) -> Result<Listing, Fault> {
        let key = json!([caller.person.id, server.id, server.url, server.auth, credential.secret(), reach]);
        let key = digest(&key.to_string());
        let kept = self.open.lock().get(&key).map(|(connection, _)| connection.clone());
        let listing = match OptionFuture::from(kept.map(Listing::on)).await {
            Some(Ok(listing)) => listing,
            // Its session may have ended, and listing twice does no harm.
            _ => {
                self.open.lock().remove(&key);
                let network = network(reach).map_err(|problem| Fault::Unsent(problem.message))?;
                Listing::anew(&network, &server.url, credential).await?
            }
        };
        self.open.lock().insert(key, (listing.connection.clone(), Instant::now()));
        Ok(listing)
    }
}

impl Service {
    pub(super) fn count_call_to(&self, server: &McpServer) -> Result<()> {
        self.rates.admit(&server.id, server.calls_per_minute).map_err(|_| {
            let message = format!(
                "The MCP server \"{}\" has had its {} calls for this minute. Wait, or raise its `calls_per_minute`.",
                server.name, server.calls_per_minute
            );
            Problem::new(Code::TooManyRequests, message)
        })
    }

    /// What the server gives her now. Nothing of it has been checked against a pin.
    pub(in crate::service) async fn served_mcp_tools(
        &self,
        caller: &Caller,
        server: &McpServer,
    ) -> Result<Vec<Definition>> {
        Ok(self.list_mcp(caller, server, &self.settings().await?).await?.tools)
    }

    /// The same for a server that has not been saved.
    pub(in crate::service) async fn served_for_key(
        &self,
        server: &McpServer,
        key: Option<&str>,
    ) -> Result<Vec<Definition>> {
        let settings = self.settings().await?;
        self.mcp_gate(&settings).pass(&Effect::McpServer(&server.url))?;
        let credential = key.and_then(|key| server.auth.with_key(key)).unwrap_or(Credential::None);
        mcp_tools_at(&server.url, &credential, self.reach(&settings)).await
    }

    pub(super) async fn list_mcp(
        &self,
        caller: &Caller,
        server: &McpServer,
        settings: &Settings,
    ) -> Result<Listing> {
        self.mcp_gate(settings).pass(&Effect::McpServer(&server.url))?;
        let credential = self.mcp_credential(caller, server, None).await?;
        let mut listed = self.mcp.list(caller, server, &credential, self.reach(settings)).await;
        if let (Err(Fault::Unauthorized(_)), McpAuth::Oauth(_)) = (&listed, &server.auth) {
            let renewed = self.mcp_credential(caller, server, Some(&credential)).await?;
            listed = self.mcp.list(caller, server, &renewed, self.reach(settings)).await;
        }
        match listed {
            Ok(listing) => Ok(listing),
            Err(fault) => Err(self.mcp_problem(caller, server, fault).await),
        }
    }

    pub(super) async fn mcp_problem(&self, caller: &Caller, server: &McpServer, fault: Fault) -> Problem {
        let problem = fault.problem(&server.name);
        match (fault, &server.auth) {
            (Fault::LacksScopes(scopes), McpAuth::Oauth(oauth)) if oauth.scopes.is_empty() => {
                self.want_scopes(caller, server, scopes).await.err().unwrap_or(problem)
            }
            (Fault::LacksScopes(_), _) => Problem {
                message: format!(
                    "The MCP server \"{}\" needs more access than its key or its `scopes` give. Ask the agent's owner.",
                    server.name
                ),
                ..problem
            },
            _ => problem,
        }
    }
}
