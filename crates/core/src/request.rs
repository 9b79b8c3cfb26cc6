//! A request that a page wants to send, and what came back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    /// The top document of the tab being worked, or of a popup that an action opened.
    Page,
    /// The document of a frame or object, or of a tab that opened by itself.
    Frame,
    /// `fetch`, XHR or an event stream.
    Data,
    /// A beacon, ping or report: the page never sees the answer.
    Beacon,
    /// A frame sent on a WebSocket; `url` is the socket's and `method` is `SEND`.
    SocketFrame,
    /// A script, style, image, font, prefetch and the like.
    Asset,
}

impl Resource {
    pub fn is_document(self) -> bool {
        matches!(self, Self::Page | Self::Frame)
    }
}

/// One named value of a query, form or JSON body. Nested JSON is named by its dotted path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Field {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Unique within one surface.
    pub id: u64,
    pub method: String,
    pub url: Url,
    pub resource: Resource,
    /// Headers as the page set them, with names in lower case.
    pub headers: Vec<(String, String)>,
    /// The body as text. Bytes that are not UTF-8 are replaced.
    pub body: String,
    /// The body's fields, not the query's. A file shows as its name. A body of no known form is
    /// one field called `body`.
    pub fields: Vec<Field>,
    /// Part of the body could not be read: a stream, or a blob that the browser keeps on disk.
    pub unreadable: bool,
    /// The id of the request that was redirected here.
    pub redirected_from: Option<u64>,
}

pub fn is_write_method(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}

impl Request {
    pub fn has_write_method(&self) -> bool {
        is_write_method(&self.method)
    }

    /// The query's fields, then the body's.
    pub fn all_fields(&self) -> Vec<Field> {
        let query =
            self.url.query_pairs().map(|(name, value)| Field { name: name.into(), value: value.into() });
        query.chain(self.fields.iter().cloned()).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Answered {
        status: u16,
        location: Option<String>,
        retry_after: Option<Duration>,
    },
    /// A socket frame was handed over. Frames have no answer of their own.
    Sent,
    /// It may have arrived, and no answer came.
    Lost {
        reason: String,
    },
    /// It is certain that no byte of it left: it died while held, or no connection could be made.
    NeverSent {
        reason: String,
    },
}
