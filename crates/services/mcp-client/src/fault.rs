//! Why an exchange with a server failed.

use crate::connection::LONGEST_REPLY;
use crate::network::cause;
use rmcp::ServiceError;
use rmcp::service::ClientInitializeError;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use steadyhand_core::{Code, Problem};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// It wants a sign-in, or a better one. Holds its `WWW-Authenticate` header, if it sent one.
    Unauthorized(Option<String>),
    /// The token lacks these scopes.
    LacksScopes(Vec<String>),
    Busy,
    /// The request was not carried out.
    Unsent(String),
    /// The request may have been carried out.
    Broken(String),
}

impl Fault {
    /// `server` is our own name for it.
    pub fn problem(&self, server: &str) -> Problem {
        let (code, what) = match self {
            Self::Unauthorized(_) => {
                (Code::AuthRequired, "refused the sign-in. Check its key, or connect to it again".into())
            }
            Self::LacksScopes(_) => (
                Code::AuthRequired,
                "needs more access than it was given. Connect to it again to allow that".into(),
            ),
            Self::Busy => (Code::RateLimited, "is getting too many requests. Try again later".into()),
            Self::Unsent(why) | Self::Broken(why) => {
                let why = why.trim_end_matches('.');
                (Code::McpFailed, format!("failed: {why}. Check its address, and that it is running"))
            }
        };
        Problem::new(code, format!("The MCP server \"{server}\" {what}."))
    }

    pub(crate) fn unreadable() -> Self {
        Self::Broken("its answer is not MCP over Streamable HTTP, or was cut off".into())
    }

    fn of_status(status: u16) -> Self {
        match status {
            401 | 403 => Self::Unauthorized(None),
            429 => Self::Busy,
            300..=399 => Self::Broken("it answered with a redirect, and none is followed".into()),
            _ => Self::Broken(format!("it answered with HTTP {status}")),
        }
    }
}

impl From<DynamicTransportError> for Fault {
    fn from(error: DynamicTransportError) -> Self {
        use StreamableHttpError::*;
        match error.error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
            Some(AuthRequired(wanted)) => Self::Unauthorized(Some(wanted.www_authenticate_header.clone())),
            Some(InsufficientScope(wanted)) => {
                let scopes = wanted.get_required_scope().unwrap_or_default().split_whitespace();
                Self::LacksScopes(scopes.take(50).map(str::to_owned).collect())
            }
            Some(Client(error)) if error.is_connect() => Self::Unsent(cause(error)),
            Some(Client(error)) => Self::Broken(cause(error)),
            Some(SessionExpired) => Self::Unsent("it has ended the session".into()),
            Some(HttpStatus(error)) => Self::of_status(error.status),
            Some(ResponseBodyTooLarge { .. }) => {
                Self::Broken(format!("its answer is over {} MiB", LONGEST_REPLY >> 20))
            }
            Some(UnexpectedServerResponse(text)) => {
                let status = text.strip_prefix("HTTP ").and_then(|rest| rest.get(..3)?.parse().ok());
                status.map_or_else(Self::unreadable, Self::of_status)
            }
            _ => Self::unreadable(),
        }
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::TransportSend(error) => error.into(),
            ServiceError::McpError(error) => Self::Broken(format!("it answered with error {}", error.code.0)),
            ServiceError::ListPaginationExceeded { max_pages } => {
                Self::Broken(format!("its list of tools has over {max_pages} pages"))
            }
            _ => Self::unreadable(),
        }
    }
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::TransportError { error, .. } => error.into(),
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (*fallback).into(),
            ClientInitializeError::JsonRpcError(error) => ServiceError::McpError(error).into(),
            ClientInitializeError::NoCompatibleProtocolVersion { .. } => {
                Self::Unsent("it speaks no revision of MCP that Steadyhand knows".into())
            }
            _ => Self::unreadable(),
        }
    }
}
