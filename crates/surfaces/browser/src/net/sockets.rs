//! WebSockets, which the browser does not pause: `script/main/sockets.js` holds their frames, and
//! the relay their handshakes.

use super::Endpoint;
use super::body::Body;
use super::gate::Held;
use crate::driver::Driver;
use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use steadyhand_core::request::{Reply, Request, Resource};
use steadyhand_core::surface::{Event, Release};
use url::Url;

/// What the script in a page or worker reports.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Report {
    Socket {
        url: Url,
    },
    Frame {
        url: Url,
        serial: u64,
        text: Option<String>,
        base64: Option<String>,
    },
    /// A window is about to open. A stray one is not the doing of any action.
    Window {
        stray: bool,
    },
}

impl Driver {
    pub(crate) fn on_report(self: &Arc<Self>, session: &str, context: i64, payload: &str) {
        let driver = self.clone();
        match serde_json::from_str(payload) {
            Ok(Report::Socket { url }) => {
                let Some(endpoint) = Endpoint::of(&url) else { return };
                let verdict = self.relay.announce_socket(endpoint, url.scheme() == "wss");
                let request = self.hold_socket_request("GET", url, Resource::Data, Body::default());
                self.spawn(
                    async move { driver.decide(request, async |send| verdict.send(send).is_ok()).await },
                );
            }
            Ok(Report::Frame { url, serial, text, base64 }) => {
                let bytes = text.map(String::into_bytes).or_else(|| BASE64_STANDARD.decode(base64?).ok());
                let body =
                    Body { unreadable: bytes.is_none(), ..Body::from_bytes(&bytes.unwrap_or_default()) };
                let request = self.hold_socket_request("SEND", url, Resource::SocketFrame, body);
                let session = session.to_owned();
                self.spawn(async move {
                    driver
                        .decide(request, async |send| {
                            driver.answer_frame(&session, context, serial, send).await
                        })
                        .await;
                });
            }
            Ok(Report::Window { stray }) => self.update(|state| state.stray_window = stray),
            Err(error) => tracing::debug!(%error, "unreadable report from a page"),
        }
    }

    fn hold_socket_request(&self, method: &str, url: Url, resource: Resource, body: Body) -> Request {
        let writes = resource == Resource::SocketFrame;
        let id = self.update(|state| state.traffic.hold(Held { pause: None, resource, writes }));
        let Body { text: body, fields, unreadable } = body;
        let method = method.into();
        Request {
            id,
            method,
            url,
            resource,
            headers: Vec::new(),
            body,
            fields,
            unreadable,
            redirected_from: None,
        }
    }

    /// `carry_out` returns false only if it is certain that nothing was sent.
    async fn decide(&self, request: Request, carry_out: impl AsyncFnOnce(bool) -> bool) {
        let id = request.id;
        let release = self.consult(self.overseer.request(request)).await.0.unwrap_or(Release::Refuse);
        let sent = carry_out(release != Release::Refuse).await;
        if release == Release::Commit {
            let reply =
                if sent { Reply::Sent } else { Reply::NeverSent { reason: "the socket had closed".into() } };
            self.overseer.event(Event::Replied { request: id, reply });
        }
        self.update(|state| state.traffic.held.remove(&id));
    }

    async fn answer_frame(&self, session: &str, context: i64, serial: u64, send: bool) -> bool {
        let expression = self.scripts.frame_verdict(serial, send);
        let call = json!({ "expression": expression, "contextId": context });
        let answer = self.cdp.send(session, "Runtime.evaluate", call);
        !matches!(self.clock.within(self.options.timeout, answer).await, Some(Ok(answer)) if answer["result"]["value"] == false)
    }
}
