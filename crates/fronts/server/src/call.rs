//! One request: who makes it, and what it holds.

use crate::Server;
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{ConnectInfo, FromRequestParts, Path, Query};
use axum::http::header::{AUTHORIZATION, COOKIE};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::Code;
use steadyhand_core::journal::digest;
use steadyhand_runtime::service::{Caller, Failure, Outcome, Paging, Service};

pub(crate) const SIGN_IN_COOKIE: &str = "steadyhand";
const MOST_JSON_BYTES: usize = 1 << 20;
const SLOWEST_BODY: Duration = Duration::from_secs(300);

/// `Who` is `()` on a route that needs no sign-in.
pub struct Call<Who = Caller> {
    pub service: Arc<Service>,
    pub caller: Who,
    parts: Parts,
    path: HashMap<String, String>,
}

fn invalid(message: String) -> Failure {
    Failure::new(Code::InvalidInput, message)
}

/// The token in an Authorization header's value.
pub(crate) fn bearer_in(value: &str) -> Option<&str> {
    let (scheme, token) = value.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl Call<()> {
    pub(crate) async fn open(server: &Server, mut parts: Parts) -> Outcome<Self> {
        let path =
            Path::from_request_parts(&mut parts, &()).await.map_err(|error| invalid(format!("{error}.")))?.0;
        Ok(Self { service: server.service.clone(), caller: (), parts, path })
    }

    pub(crate) async fn identify(self, server: &Server) -> Outcome<Call> {
        let bearer = self.bearer();
        let caller = match bearer.or(self.cookie(SIGN_IN_COOKIE)) {
            Some(token) if bearer.is_some() && server.admin_token_digest == Some(digest(token)) => {
                Caller::built_in_administrator()
            }
            Some(token) => self.service.authenticate(token).await?,
            None => {
                return Err(Failure::new(
                    Code::Unauthenticated,
                    "Sign in, or send a token as `Authorization: Bearer TOKEN`.",
                ));
            }
        };
        Ok(Call { service: self.service, caller, parts: self.parts, path: self.path })
    }
}

impl<Who> Call<Who> {
    /// The part of the path that the route calls `{name}`.
    pub fn at(&self, name: &str) -> &str {
        self.path.get(name).map_or("", String::as_str)
    }

    pub fn agent(&self) -> &str {
        self.at("agentId")
    }

    /// `None` on a route that spans all agents.
    pub fn any_agent(&self) -> Option<&str> {
        self.path.get("agentId").map(String::as_str)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.parts.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    /// Empty if the call is authorised in some other way.
    pub(crate) fn bearer(&self) -> Option<&str> {
        self.header(AUTHORIZATION.as_str()).map(|value| bearer_in(value).unwrap_or_default())
    }

    pub(crate) async fn extract<T: FromRequestParts<(), Rejection: std::fmt::Display>>(
        &mut self,
    ) -> Outcome<T> {
        T::from_request_parts(&mut self.parts, &()).await.map_err(|error| invalid(format!("{error}.")))
    }

    pub(crate) fn cookie(&self, name: &str) -> Option<&str> {
        let cookies = self.parts.headers.get_all(COOKIE).into_iter().filter_map(|value| value.to_str().ok());
        cookies
            .flat_map(|all| all.split(';'))
            .find_map(|cookie| cookie.trim().strip_prefix(name)?.strip_prefix('='))
    }

    /// Where it comes from. A proxy on this computer is believed about that, and an IPv6 network counts as one.
    pub(crate) fn source(&self) -> String {
        let peer =
            self.parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip().to_canonical());
        let forwarded =
            self.header("x-forwarded-for").and_then(|hops| hops.rsplit(',').next()?.trim().parse().ok());
        match forwarded.filter(|_| peer.is_some_and(|peer| peer.is_loopback())).or(peer) {
            Some(IpAddr::V6(address)) => {
                std::net::Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).to_string()
            }
            address => address.map(|address| address.to_string()).unwrap_or_default(),
        }
    }

    pub(crate) fn query<T: DeserializeOwned>(&self) -> Outcome<T> {
        Query::try_from_uri(&self.parts.uri)
            .map(|query| query.0)
            .map_err(|error| invalid(format!("{error}.")))
    }

    pub(crate) fn paging(&self) -> Outcome<Paging> {
        self.query()
    }

    /// The query of a GET or DELETE, and otherwise the JSON body.
    pub(crate) async fn input<T: DeserializeOwned>(&self, body: Body) -> Outcome<T> {
        if matches!(self.parts.method.as_str(), "GET" | "HEAD" | "DELETE") {
            return self.query();
        }
        let bytes = read(body, MOST_JSON_BYTES).await?;
        let bytes = if bytes.trim_ascii().is_empty() { b"{}" } else { &bytes[..] };
        serde_json::from_slice(bytes).map_err(|error| invalid(format!("The body cannot be read: {error}.")))
    }
}

pub(crate) async fn read(body: Body, most: usize) -> Outcome<Bytes> {
    let too_large = || {
        Failure::new(
            Code::TooLarge,
            format!("The body is over {} MiB, or was cut off. Send less.", most >> 20),
        )
    };
    if body.size_hint().lower() > most as u64 {
        return Err(too_large());
    }
    tokio::time::timeout(SLOWEST_BODY, to_bytes(body, most))
        .await
        .ok()
        .and_then(Result::ok)
        .ok_or_else(too_large)
}
