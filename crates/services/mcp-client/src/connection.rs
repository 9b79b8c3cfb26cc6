//! One connection to a server: listing its tools, and calling one.

use crate::result::words_of;
use crate::schema::misfit;
use crate::{Definition, Fault, McpResult, Network};
use http::{HeaderName, HeaderValue};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientConfig, Implementation, ProtocolVersion,
    ReadResourceRequestParams,
};
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{ClientCacheConfig, ClientLifecycleMode, ClientServiceExt, RoleClient, ServiceError};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use std::time::Duration;
use steadyhand_core::redact::Redactor;
use url::Url;

pub(crate) const LONGEST_REPLY: usize = 4 << 20;
const MOST_TOOLS: usize = 500;
const MOST_LINKS_READ: usize = 5;
/// For all but the call itself.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub enum Credential {
    None,
    Header(String, SecretString),
    Query(String, SecretString),
    Bearer(SecretString),
}

impl Credential {
    pub fn secret(&self) -> &str {
        match self {
            Self::None => "",
            Self::Header(_, secret) | Self::Query(_, secret) | Self::Bearer(secret) => secret.expose_secret(),
        }
    }

    /// Whether HTTP can carry it.
    pub fn is_sendable(&self, url: &Url) -> bool {
        self.transport(url).is_some()
    }

    fn transport(&self, url: &Url) -> Option<StreamableHttpClientTransportConfig> {
        let mut url = url.clone();
        if let Self::Query(name, _) = self {
            url.query_pairs_mut().append_pair(name, self.secret());
        }
        let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
            .max_json_response_size(LONGEST_REPLY)
            .max_sse_event_size(LONGEST_REPLY)
            // It would send a call again.
            .reinit_on_expired_session(false);
        Some(match self {
            Self::Header(name, _) => {
                let mut value = HeaderValue::try_from(self.secret()).ok()?;
                value.set_sensitive(true);
                config.custom_headers([(HeaderName::try_from(name).ok()?, value)].into())
            }
            Self::Bearer(_) => config.auth_header(self.secret()),
            Self::None | Self::Query(..) => config,
        })
    }
}

/// It ends its session on drop.
pub struct Connection {
    peer: RunningService<RoleClient, ClientConfig>,
    secrets: Redactor,
}

async fn within<T, E: Into<Fault>>(
    patience: Duration,
    exchange: impl Future<Output = Result<T, E>>,
) -> Result<T, Fault> {
    let late = |_| Fault::Broken(format!("it did not answer within {patience:?}"));
    tokio::time::timeout(patience, exchange).await.map_err(late)?.map_err(Into::into)
}

impl Connection {
    pub async fn open(network: &Network, url: &Url, credential: &Credential) -> Result<Self, Fault> {
        (network.check)(url).map_err(Fault::Unsent)?;
        let unsendable =
            || Fault::Unsent("its key, or the header's name, has a character that HTTP forbids".into());
        let config = credential.transport(url).ok_or_else(unsendable)?;
        let start = |lifecycle| {
            let transport =
                StreamableHttpClientTransport::with_client(network.client.clone(), config.clone());
            let us = Implementation::new("steadyhand", env!("CARGO_PKG_VERSION"));
            let us = ClientConfig::new(Default::default(), us)
                .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
            within(PATIENCE, Box::pin(us.serve_with_lifecycle(transport, lifecycle)))
        };
        let either = ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::LATEST],
            legacy_version: None,
        };
        let peer = match start(either).await {
            // Some older servers answer a method that they do not know with nothing, and not with an error.
            Err(fault) if fault == Fault::unreadable() => start(ClientLifecycleMode::Initialize).await?,
            started => started?,
        };
        peer.set_response_cache_config(ClientCacheConfig::disabled()).await;
        // A key for the header `Authorization` is given with its scheme.
        let secrets = Redactor::new(credential.secret().rsplit(' ').next());
        Ok(Self { peer, secrets })
    }

    pub async fn tools(&self) -> Result<Vec<Definition>, Fault> {
        match within(PATIENCE, self.peer.list_all_tools()).await? {
            tools if tools.len() > MOST_TOOLS => {
                Err(Fault::Broken(format!("it has over {MOST_TOOLS} tools")))
            }
            tools => Ok(tools.into_iter().map(Definition::from).collect()),
        }
    }

    /// Dropping it cancels the call.
    pub async fn call(
        &self,
        tool: &Definition,
        arguments: Value,
        patience: Duration,
    ) -> Result<McpResult, Fault> {
        let mut request = CallToolRequestParams::new(tool.name.clone());
        request.arguments = if let Value::Object(arguments) = arguments { Some(arguments) } else { None };
        let result = within(patience, async {
            match self.peer.call_tool_once(request).await {
                Ok(CallToolResponse::Complete(result)) => Ok(Ok(result)),
                Ok(_) => Err(Fault::Broken(
                    "it asked for more input or began a task, and Steadyhand offers neither".into(),
                )),
                Err(ServiceError::McpError(refusal)) => Ok(Err(refusal)),
                Err(error) => Err(Fault::from(error)),
            }
        });
        let result = match result.await? {
            Ok(result) => McpResult {
                text: self.text_of(result.content.iter().map(|block| json!(block)).collect()).await,
                structured: result.structured_content,
                is_error: result.is_error.unwrap_or_default(),
            },
            Err(refusal) => McpResult { text: refusal.message.into(), structured: None, is_error: true },
        };
        if let Some(schema) = tool.output_schema.clone().filter(|_| !result.is_error) {
            let data = result.structured.clone().unwrap_or_default();
            let checking = tokio::task::spawn_blocking(move || misfit(&schema, &data));
            if !matches!(tokio::time::timeout(PATIENCE, checking).await, Ok(Ok(None))) {
                return Err(Fault::Broken("the result does not fit the tool's own output schema".into()));
            }
        }
        Ok(result.bounded(&self.secrets))
    }

    /// A link is read from the same server, through MCP. Its address is never fetched.
    async fn text_of(&self, blocks: Vec<Value>) -> String {
        let (mut parts, mut links) = (Vec::new(), 0);
        let deadline = tokio::time::Instant::now() + PATIENCE;
        for block in blocks {
            let link = block["uri"].as_str().filter(|_| block["type"] == "resource_link");
            if let Some(uri) = link.filter(|_| links < MOST_LINKS_READ) {
                links += 1;
                let reading = self.peer.peer().read_resource(ReadResourceRequestParams::new(uri));
                if let Ok(Ok(read)) = tokio::time::timeout_at(deadline, reading).await {
                    parts.extend(read.contents.iter().map(|resource| words_of(&json!(resource))));
                    continue;
                }
            }
            parts.push(words_of(&block));
        }
        parts.join("\n")
    }
}
