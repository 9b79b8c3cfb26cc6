//! Published agents' MCP servers, which are outside the API and take none of its tokens or cookies.

use crate::call::bearer_in;
use crate::replies;
use axum::extract::{Path, Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Json, Router};
use std::sync::Arc;
use steadyhand_core::Code;
use steadyhand_runtime::service::{Failure, Service};

pub fn routes(service: Arc<Service>) -> Router {
    // Clients try several addresses here, and must not be given the console's page for any.
    let unknown =
        async || replies::failure(Failure::new(Code::NotFound, "Nothing is here. Check the address."));
    Router::new()
        .route("/mcp/{agent}", any(answer))
        .route("/.well-known/oauth-protected-resource/mcp/{agent}", get(metadata))
        .route("/.well-known/{*rest}", any(unknown))
        .with_state(service)
}

async fn answer(
    State(service): State<Arc<Service>>,
    Path(agent): Path<String>,
    request: Request,
) -> Response {
    let secret = {
        let text = |name: &str| request.headers().get(name)?.to_str().ok();
        let bearer = text("authorization").and_then(bearer_in);
        text("x-api-key").or(bearer).map(|secret| secret.trim().to_owned())
    };
    let answering = async {
        let guest = service.admit_guest(&agent, secret.as_deref()).await?;
        steadyhand_mcp_server::answer_guest(service, guest, request).await
    };
    answering.await.unwrap_or_else(replies::failure)
}

async fn metadata(State(service): State<Arc<Service>>, Path(agent): Path<String>) -> Response {
    service.resource_metadata(&agent).await.map_or_else(replies::failure, |own| Json(own).into_response())
}
