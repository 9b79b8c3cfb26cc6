//! A request as the site received it.

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart};
use axum::http::{HeaderMap, Version, header, request::Parts, uri::Authority};
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// Without the port.
    pub host: String,
    /// As sent: still percent-encoded, and without the query.
    pub path: String,
    /// As sent, without the `?`.
    pub raw_query: String,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// The decoded fields of a form (URL-encoded or multipart), or the members of a JSON object.
    pub fields: Vec<(String, String)>,
    pub uploads: Vec<Upload>,
    /// The connection that carried it, counted from 1.
    pub connection: usize,
    pub http2: bool,
    parameters: Vec<(String, String)>,
}

/// A file sent in a multipart form.
#[derive(Clone, Debug)]
pub struct Upload {
    pub field: String,
    pub file_name: String,
    pub bytes: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn cookie(&self, name: &str) -> Option<&str> {
        let lines = self.headers.get_all(header::COOKIE).into_iter();
        lines
            .filter_map(|line| line.to_str().ok())
            .flat_map(|line| line.split(';'))
            .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
    }

    /// A decoded parameter of the query string.
    pub fn query(&self, name: &str) -> Option<&str> {
        first(&self.parameters, name)
    }

    /// The first of [`Self::fields`] with this name.
    pub fn field(&self, name: &str) -> Option<&str> {
        first(&self.fields, name)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body as JSON, or null if it is something else.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub(crate) async fn new(head: &Parts, body: Bytes, connection: usize) -> Self {
        let host_header = head.headers.get(header::HOST);
        let authority =
            (head.uri.authority().cloned()).or_else(|| Authority::try_from(host_header?.as_bytes()).ok());
        let raw_query = head.uri.query().unwrap_or_default();
        let mut request = Self {
            method: head.method.to_string(),
            host: authority.map(|it| it.host().to_owned()).unwrap_or_default(),
            path: head.uri.path().to_owned(),
            raw_query: raw_query.to_owned(),
            headers: head.headers.clone(),
            body: body.to_vec(),
            fields: Vec::new(),
            uploads: Vec::new(),
            connection,
            http2: head.version == Version::HTTP_2,
            parameters: decode_pairs(raw_query.as_bytes()),
        };
        let content_type = request.header("content-type").unwrap_or_default();
        if content_type.starts_with("multipart/form-data") {
            request.read_multipart(body).await;
        } else if content_type.starts_with("application/x-www-form-urlencoded") {
            request.fields = decode_pairs(&body);
        } else if let Value::Object(members) = request.json() {
            let members = members.into_iter().map(|(name, value)| match value {
                Value::String(text) => (name, text),
                other => (name, other.to_string()),
            });
            request.fields = members.collect();
        }
        request
    }

    /// Keeps the parts that come before any malformed one.
    async fn read_multipart(&mut self, body: Bytes) -> Option<()> {
        let mut request = axum::extract::Request::new(Body::from(body));
        *request.headers_mut() = self.headers.clone();
        DefaultBodyLimit::disable().apply(&mut request);
        let mut parts = Multipart::from_request(request, &()).await.ok()?;
        while let Some(part) = parts.next_field().await.ok()? {
            let field = part.name()?.to_owned();
            match part.file_name().map(str::to_owned) {
                Some(file_name) => {
                    let bytes = part.bytes().await.ok()?.to_vec();
                    self.uploads.push(Upload { field, file_name, bytes });
                }
                None => self.fields.push((field, part.text().await.ok()?)),
            }
        }
        Some(())
    }
}

fn decode_pairs(encoded: &[u8]) -> Vec<(String, String)> {
    url::form_urlencoded::parse(encoded).into_owned().collect()
}

fn first<'a>(pairs: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let (_, value) = pairs.iter().find(|(key, _)| key == name)?;
    Some(value)
}
