//! What every request passes: no change from another site, and no reply that a browser could misuse.

use crate::replies;
use axum::extract::Request;
use axum::http::header::{self, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use steadyhand_core::Code;
use steadyhand_runtime::service::{Failure, MCP_CALLBACK};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; font-src 'self'; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'";

/// Programs send neither header. Browsers send `Sec-Fetch-Site` to secure hosts, and `Origin` to all.
fn is_cross_site(request: &Request) -> bool {
    let text = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text("host").or(request.uri().authority().map(|authority| authority.as_str()));
    match (text("sec-fetch-site"), text("origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin.split_once("://").is_none_or(|(_, theirs)| Some(theirs) != host),
        (None, None) => false,
    }
}

pub async fn guard(request: Request, next: Next) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    // A link in a mail, and the way back from an OpenID or OAuth provider, open pages from elsewhere.
    let is_return =
        request.uri().path().starts_with("/api/v1/sign-in/openid") || request.uri().path() == MCP_CALLBACK;
    let is_visit = request.method().is_safe() && (!is_api || is_return);
    let mut response = if is_visit || !is_cross_site(&request) {
        next.run(request).await
    } else {
        replies::failure(Failure::new(
            Code::Forbidden,
            "Requests from other sites are refused. Use a token from a program.",
        ))
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
