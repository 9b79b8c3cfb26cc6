//! The HTTP API: a table of routes over the runtime's service.
//!
//! Invariant: a route's role and scope are checked before its body is read.
//! Invariant: the OpenAPI document comes from the same table as the router.

mod call;
mod door;
mod guard;
mod published;
mod replies;
mod routes;
mod table;

use axum::Router;
use axum::routing::get;
use std::sync::Arc;
use steadyhand_core::journal::digest;
use steadyhand_runtime::service::Service;

pub use call::Call;
pub use table::{Api, Nothing, Route};

pub struct Server {
    pub service: Arc<Service>,
    /// Digests are compared, so that the time that takes tells nothing of the token.
    admin_token_digest: Option<String>,
}

/// `more` adds another front's routes to the API, and `pages` answers what is not the API's.
pub fn router(
    service: Arc<Service>,
    admin_token: Option<&str>,
    more: impl FnOnce(&mut Api),
    pages: Router,
) -> Router {
    let published = published::routes(service.clone());
    let mut api = Api::new(Arc::new(Server { service, admin_token_digest: admin_token.map(digest) }));
    door::add(&mut api);
    routes::add(&mut api);
    more(&mut api);
    let (api, document) = api.finish();
    let document = axum::body::Bytes::from(document.to_string());
    api.route("/api/v1/openapi.json", get(async move || ([("content-type", "application/json")], document)))
        .route("/api/{*rest}", axum::routing::any(replies::no_such_route))
        .method_not_allowed_fallback(replies::no_such_method)
        .merge(published)
        .fallback_service(pages)
        .layer(axum::middleware::from_fn(guard::guard))
}
