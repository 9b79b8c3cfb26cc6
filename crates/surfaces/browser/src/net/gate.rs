//! Holds every request until the overseer has answered.
//!
//! Invariant: a request that cannot be described is refused.

use super::Endpoint;
use super::body::Body;
use super::commit::Progress;
use super::freeze::Frost;
use crate::cdp::{BROWSER, text};
use crate::driver::Driver;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use steadyhand_core::request::{Request, Resource, is_write_method};
use steadyhand_core::surface::{Event, Release};
use tokio::sync::mpsc;
use url::Url;

/// How long a frozen page is kept so for the answer to a request that is no commit.
const LONGEST_FROZEN_WAIT: Duration = Duration::from_secs(2);
/// Requests that a page drops are never heard of again, so only the newest are remembered.
const REMEMBERED: usize = 2048;

/// A request that was released and has no answer yet.
pub struct Sent {
    pub id: u64,
    pub endpoint: Endpoint,
    pub resource: Resource,
    pub since: Instant,
    /// It has a connection, and no longer waits in the browser's queue for one.
    pub written: bool,
    pub answered: bool,
    /// The page's own id for it.
    network_id: String,
}

#[derive(Default)]
pub struct Traffic {
    last_id: u64,
    /// Requests not yet released or refused, by id.
    pub held: BTreeMap<u64, Held>,
    /// By the browser's id for the pause.
    pub(super) sent: HashMap<String, Sent>,
    /// Commits without a reply, by the browser's id for the pause.
    pub(super) commits: HashMap<String, mpsc::UnboundedSender<Progress>>,
    pub(super) fenced: HashSet<Endpoint>,
    challenged: HashSet<String>,
    pub(super) frost: Frost,
    /// The newest writes by the page's id for them, whose own word of them may come later.
    writes_met: VecDeque<String>,
}

pub struct Held {
    /// The browser's id for the pause. A socket frame has none.
    pub pause: Option<String>,
    pub resource: Resource,
    pub writes: bool,
}

impl Traffic {
    pub(super) fn hold(&mut self, held: Held) -> u64 {
        self.last_id += 1;
        self.held.insert(self.last_id, held);
        self.last_id
    }

    /// Whether something that an action may have set off is still to be decided or answered.
    pub fn is_undecided(&self) -> bool {
        self.frost.lies() || self.held.values().any(|held| held.resource != Resource::Asset)
    }

    pub fn has_commits(&self) -> bool {
        !self.commits.is_empty() || self.held.values().any(|held| held.writes)
    }

    pub fn has_met(&self, write: &str) -> bool {
        self.writes_met.iter().any(|met| met == write)
    }

    /// Whether a request that may turn out to be a download is unanswered, and not older than this.
    pub fn awaits_file(&self, age: Duration) -> bool {
        self.sent
            .values()
            .any(|sent| !sent.answered && sent.resource != Resource::Data && sent.since.elapsed() < age)
    }

    pub fn note_written(&mut self, network_id: &str) {
        for sent in self.sent.values_mut().filter(|sent| sent.network_id == network_id) {
            (sent.written, sent.since) = (true, Instant::now());
        }
    }

    pub fn note_dropped(&mut self, network_id: &str) {
        self.sent.retain(|_, sent| sent.network_id != network_id);
    }

    /// A new page has landed, so the browser has dropped any that it was still waiting for.
    pub fn forget_pages(&mut self) {
        self.sent.retain(|_, sent| sent.resource != Resource::Page);
    }

    /// Where the newest unanswered top document is to come from.
    pub fn awaited_page(&self) -> Option<Endpoint> {
        let pages = self.sent.values().filter(|sent| sent.resource == Resource::Page && !sent.answered);
        pages.max_by_key(|sent| sent.id).map(|sent| sent.endpoint.clone())
    }

    pub(super) fn note_sent(&mut self, pause: &str, request: &Passing) {
        if self.sent.len() >= 2 * REMEMBERED {
            let oldest = self.last_id.saturating_sub(REMEMBERED as u64);
            self.sent.retain(|_, sent| sent.id > oldest);
        }
        let Passing { id, resource, endpoint, network_id, .. } = request;
        let sent = Sent {
            id: *id,
            endpoint: endpoint.clone(),
            resource: *resource,
            since: Instant::now(),
            written: false,
            answered: false,
            network_id: network_id.clone(),
        };
        self.sent.insert(pause.into(), sent);
    }
}

/// What is kept of a request once the overseer has it.
pub(super) struct Passing {
    pub id: u64,
    pub resource: Resource,
    pub endpoint: Endpoint,
    pub secure: bool,
    network_id: String,
}

impl Driver {
    pub(crate) fn on_pause(self: &Arc<Self>, pause: Value) {
        if pause.get("responseStatusCode").or(pause.get("responseErrorReason")).is_some() {
            return self.on_response(pause);
        }
        let key = text(&pause["requestId"]).to_owned();
        if self.read(|state| state.restoring) {
            return self.answer_with_blank_page(&key);
        }
        let (id, resource, redirected_from) = self.update(|state| {
            let resource = match text(&pause["resourceType"]) {
                "Document" if state.tab(text(&pause["frameId"])).is_some_and(|tab| tab.followed) => {
                    Resource::Page
                }
                "Document" => Resource::Frame,
                "XHR" | "Fetch" | "EventSource" | "Preflight" => Resource::Data,
                "Ping" | "CSPViolationReport" => Resource::Beacon,
                _ => Resource::Asset,
            };
            let writes = is_write_method(text(&pause["request"]["method"]));
            if writes {
                state.awaited.remove(text(&pause["networkId"]));
                state.traffic.writes_met.truncate(64);
                state.traffic.writes_met.push_front(text(&pause["networkId"]).into());
            }
            if let Some(tab) = state.tab_mut(text(&pause["frameId"])).filter(|_| resource.is_document()) {
                tab.has_asked = true;
            }
            let earlier = state.traffic.sent.remove(text(&pause["redirectedRequestId"]));
            let id = state.traffic.hold(Held { pause: Some(key.clone()), resource, writes });
            (id, resource, earlier.map(|sent| sent.id))
        });
        let driver = self.clone();
        self.spawn(async move {
            match describe(id, resource, redirected_from, &pause) {
                Some((request, passing)) => driver.pass(&key, request, passing).await,
                None => driver.refuse(&key),
            }
            driver.update(|state| state.traffic.held.remove(&id));
        });
    }

    async fn pass(&self, key: &str, request: Request, passing: Passing) {
        if passing.resource == Resource::Page {
            // Leaving the page would end a write that it made first.
            self.until(|state| !state.traffic.held.range(..passing.id).any(|(_, held)| held.writes)).await;
        }
        let (release, frozen) = self.consult(self.overseer.request(request)).await;
        match release {
            None | Some(Release::Refuse) => self.refuse(key),
            Some(Release::Commit) => self.commit(key, &passing).await,
            Some(Release::Send) => {
                self.until(|state| {
                    let open = !state.traffic.fenced.contains(&passing.endpoint);
                    if open {
                        state.traffic.note_sent(key, &passing);
                    }
                    open
                })
                .await;
                self.relay.admit(&passing.endpoint, passing.secure);
                self.cdp.post(BROWSER, "Fetch.continueRequest", continuing(key));
                if frozen.is_some() {
                    // The browser's own time-outs cannot be put off, so the answer must be there first.
                    let answered =
                        self.until(|state| state.traffic.sent.get(key).is_none_or(|sent| sent.answered));
                    let _ = tokio::time::timeout(LONGEST_FROZEN_WAIT, answered).await;
                }
            }
        }
    }

    /// Any other reason would replace the page with an error page.
    pub(crate) fn refuse(&self, key: &str) {
        self.cdp.post(BROWSER, "Fetch.failRequest", json!({ "requestId": key, "errorReason": "Aborted" }));
    }

    fn on_response(&self, pause: Value) {
        let key = text(&pause["requestId"]);
        let status = pause["responseStatusCode"].as_u64().unwrap_or_default();
        let (resource, commit) = self.update(|state| {
            let traffic = &mut state.traffic;
            traffic.challenged.remove(key);
            let sent = traffic.sent.remove(key);
            let resource = sent.as_ref().map(|sent| sent.resource);
            if let Some(sent) = sent.filter(|_| (300..400).contains(&status)) {
                traffic.sent.insert(key.into(), Sent { answered: true, ..sent });
            }
            let commit = traffic.commits.get(key).cloned();
            if let Some(tab) =
                state.tab_mut(text(&pause["frameId"])).filter(|_| pause["resourceType"] == "Document")
            {
                tab.coming_status = u16::try_from(status).ok().filter(|status| *status > 0);
            }
            (resource, commit)
        });
        if let Some(commit) = commit {
            let _ = commit.send(Progress::Answered(pause));
            return;
        }
        if matches!(status, 429 | 503)
            && resource.is_some_and(|resource| resource.is_document() || resource == Resource::Data)
            && let Ok(url) = Url::parse(text(&pause["request"]["url"]))
        {
            self.overseer.event(Event::Throttled { url, retry_after: retry_after(&pause) });
        }
        self.hand_to_page(&pause);
    }

    pub(super) fn hand_to_page(&self, pause: &Value) {
        match self.as_attachment(pause) {
            Some(changed) => self.cdp.post(BROWSER, "Fetch.continueResponse", changed),
            None => {
                self.cdp.post(BROWSER, "Fetch.continueRequest", json!({ "requestId": pause["requestId"] }))
            }
        }
    }

    pub(crate) fn on_challenge(self: &Arc<Self>, challenge: Value) {
        let driver = self.clone();
        self.spawn(async move {
            let key = text(&challenge["requestId"]);
            let refused = !driver.update(|state| state.traffic.challenged.insert(key.into()));
            let sign_in = match Url::parse(text(&challenge["request"]["url"])) {
                Ok(url) => driver.consult(driver.overseer.challenge(&url, refused)).await.0.flatten(),
                Err(_) => None,
            };
            let response = match sign_in {
                Some(sign_in) => json!({
                    "response": "ProvideCredentials",
                    "username": sign_in.username,
                    "password": sign_in.password.expose_secret(),
                }),
                None if driver.by_hand => json!({ "response": "Default" }),
                None => json!({ "response": "CancelAuth" }),
            };
            let answer = json!({ "requestId": key, "authChallengeResponse": response });
            match driver.read(|state| state.traffic.commits.get(key).cloned()) {
                Some(commit) => drop(commit.send(Progress::Challenged(answer))),
                None => driver.cdp.post(BROWSER, "Fetch.continueWithAuth", answer),
            }
        });
    }
}

/// Every response is paused too: the fence must know what is still under way.
pub(super) fn continuing(key: &str) -> Value {
    json!({ "requestId": key, "interceptResponse": true })
}

fn describe(
    id: u64,
    resource: Resource,
    redirected_from: Option<u64>,
    pause: &Value,
) -> Option<(Request, Passing)> {
    let (sent, network_id) = (&pause["request"], text(&pause["networkId"]).into());
    let url = Url::parse(text(&sent["url"])).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let passing =
        Passing { id, resource, endpoint: Endpoint::of(&url)?, secure: url.scheme() == "https", network_id };
    let headers: Vec<(String, String)> = sent["headers"]
        .as_object()?
        .iter()
        .map(|(name, value)| (name.to_lowercase(), text(value).into()))
        .collect();
    let content_type = headers.iter().find(|(name, _)| name == "content-type").map_or("", |(_, value)| value);
    let Body { text: body, fields, unreadable } = Body::of(sent, content_type);
    let method = text(&sent["method"]).into();
    Some((Request { id, method, url, resource, headers, body, fields, unreadable, redirected_from }, passing))
}

pub fn response_header<'a>(pause: &'a Value, name: &str) -> Option<&'a str> {
    let mut headers = pause["responseHeaders"].as_array()?.iter();
    headers.find(|header| text(&header["name"]).eq_ignore_ascii_case(name))?["value"].as_str()
}

pub(super) fn retry_after(pause: &Value) -> Option<Duration> {
    let value = response_header(pause, "retry-after")?.trim();
    value.parse().map(Duration::from_secs).ok().or_else(|| {
        Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default())
    })
}
