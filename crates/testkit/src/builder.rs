//! Describes a site's routes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::tls::Tls;
use crate::{Request, Response, Site};

pub(crate) type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;
pub(crate) type FrameHandler = Arc<dyn Fn(&str) -> Vec<String> + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Route {
    Http(Handler),
    WebSocket(FrameHandler),
}

#[derive(Clone, Default)]
pub(crate) struct Routes(Vec<(String, Route)>);

impl Routes {
    pub(crate) fn find(&self, path: &str) -> Option<Route> {
        let (_, route) = self.0.iter().find(|(pattern, _)| path_matches(pattern, path))?;
        Some(route.clone())
    }
}

pub(crate) fn path_matches(pattern: &str, path: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == path, |prefix| path.starts_with(prefix))
}

#[derive(Default)]
#[must_use]
pub struct Builder {
    routes: Routes,
    tls: Option<Tls>,
}

impl Builder {
    pub fn page(self, path: &str, html: impl Into<String>) -> Self {
        let page = Response::html(html);
        self.route(path, move |_| page.clone())
    }

    pub fn route(
        mut self,
        path: &str,
        handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Self {
        self.routes.0.push((path.to_owned(), Route::Http(Arc::new(handler))));
        self
    }

    /// Serves a folder's files under `prefix`, with `index.html` standing for a folder.
    pub fn folder(self, prefix: &str, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        let prefix = format!("{}/", prefix.trim_end_matches('/'));
        self.route(&format!("{prefix}*"), move |request| {
            file(&folder, &request.path[prefix.len()..]).unwrap_or_else(|| Response::empty(404))
        })
    }

    /// Records each frame as text, and sends back the frames that `reply` returns.
    pub fn websocket(
        mut self,
        path: &str,
        reply: impl Fn(&str) -> Vec<String> + Send + Sync + 'static,
    ) -> Self {
        self.routes.0.push((path.to_owned(), Route::WebSocket(Arc::new(reply))));
        self
    }

    /// HTTP/1.1 over TLS, with a certificate from a private authority. It covers `127.0.0.1`,
    /// `localhost`, `other.localhost` and `*.site.localhost`.
    pub fn https(self) -> Self {
        Self { tls: Some(Tls::new(&["http/1.1"])), ..self }
    }

    /// As [`Self::https`], preferring HTTP/2.
    pub fn http2(self) -> Self {
        Self { tls: Some(Tls::new(&["h2", "http/1.1"])), ..self }
    }

    pub fn start(self) -> Site {
        Site::start(self.routes, self.tls)
    }
}

fn file(folder: &Path, relative: &str) -> Option<Response> {
    let relative = percent_decode_str(relative).decode_utf8().ok()?;
    let mut path = folder.join(&*relative).canonicalize().ok()?;
    if !path.starts_with(folder.canonicalize().ok()?) {
        return None;
    }
    if path.is_dir() {
        path.push("index.html");
    }
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    Some(Response::bytes(&format!("{kind}{charset}"), std::fs::read(path).ok()?))
}
