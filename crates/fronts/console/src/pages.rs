//! Serves the embedded files. Any other address gives the app's page, which reads the address itself.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

const ASSETS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// It names every file, so that the browser fetches them at once and not import by import.
static PAGE: LazyLock<String> = LazyLock::new(|| {
    let link = |(address, _): &(&str, _)| match address.rsplit('.').next() {
        Some("js") => Some(format!("<link rel=\"modulepreload\" href=\"{address}\">\n")),
        Some("css") => Some(format!("<link rel=\"stylesheet\" href=\"{address}\">\n")),
        _ => None,
    };
    include_str!("page.html")
        .replace("<!-- assets -->\n", &ASSETS.iter().filter_map(link).collect::<String>())
});

/// One tag for all, since they change together.
static TAG: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    (ASSETS, &*PAGE).hash(&mut hasher);
    format!("\"{:x}\"", hasher.finish())
});

pub fn pages() -> Router {
    Router::new().fallback_service(get(answer))
}

async fn answer(uri: Uri, headers: HeaderMap) -> Response {
    let (media_type, bytes) = match ASSETS.iter().find(|(address, _)| *address == uri.path()) {
        Some((address, bytes)) => (media_type(address), *bytes),
        None if uri.path().starts_with("/assets/") => return StatusCode::NOT_FOUND.into_response(),
        None => ("text/html; charset=utf-8", PAGE.as_bytes()),
    };
    let caching = [(ETAG, TAG.as_str()), (CACHE_CONTROL, "no-cache")];
    if headers.get(IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).is_some_and(|tags| tags.contains(&*TAG))
    {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    (caching, [(CONTENT_TYPE, media_type)], bytes).into_response()
}

fn media_type(address: &str) -> &'static str {
    match address.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}
