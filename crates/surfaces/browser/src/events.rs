//! Keeps the state in step with the browser's events, and readies each new tab, frame and worker
//! before it runs.

use crate::cdp::{BROWSER, Notice, text};
use crate::driver::Driver;
use crate::process::VIEWPORT;
use crate::scripts::{BINDING, ISOLATED, ISOLATED_WITH_RECORDER, RECORDER_BINDING, WORLD};
use crate::state::{ComingWindow, Loading, Session, State, Tab};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};
use steadyhand_core::request::is_write_method;
use steadyhand_core::surface::Event;

/// How long a script, a frame's document or a coming window holds up settling.
const AWAITED_FOR: Duration = Duration::from_secs(2);
const IMAGE_AWAITED_FOR: Duration = Duration::from_millis(300);

pub fn auto_attach(from_browser: bool) -> Value {
    // A page would attach its service worker a second time.
    let kinds: &[&str] =
        if from_browser { &["page", "shared_worker", "service_worker"] } else { &["iframe", "worker"] };
    let filter: Vec<Value> = kinds.iter().map(|kind| json!({ "type": kind })).collect();
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter })
}

impl Driver {
    pub(crate) fn hear(self: &Arc<Self>, notice: &Notice) {
        let session = notice.session;
        let params = || serde_json::from_str::<Value>(notice.params.get()).unwrap_or_default();
        let note = |change: fn(&mut State, &str, &Value) -> Option<()>| {
            let params = params();
            self.update(|state| change(state, session, &params));
        };
        if self.is_recorded {
            self.read(|state| crate::record::Listener::overhear(state, notice));
        }
        match notice.method {
            "Fetch.requestPaused" => self.on_pause(params()),
            "Fetch.authRequired" => self.on_challenge(params()),
            "Target.attachedToTarget" => self.on_attached(session, &params()),
            "Target.detachedFromTarget" => self.on_detached(text(&params()["sessionId"])),
            "Inspector.targetCrashed" => self.on_crash(session),
            "Runtime.bindingCalled" => {
                let call = params();
                self.on_report(
                    session,
                    call["executionContextId"].as_i64().unwrap_or_default(),
                    text(&call["payload"]),
                );
            }
            "Runtime.executionContextCreated" => note(context_created),
            "Runtime.executionContextDestroyed" => note(context_destroyed),
            "Runtime.executionContextsCleared" => note(contexts_cleared),
            "Page.frameRequestedNavigation" | "Page.frameScheduledNavigation" => note(navigation_requested),
            "Page.frameStartedNavigating" | "Page.frameStartedLoading" => note(navigation_started),
            "Page.frameStoppedLoading" => note(loading_stopped),
            "Page.navigatedWithinDocument" => note(moved_within_document),
            "Page.frameNavigated" => self.on_landed(session, &params()["frame"]),
            "Page.frameDetached" => note(frame_detached),
            "Page.windowOpen" => note(window_opening),
            "Page.fileChooserOpened" => note(|state, session, chooser| {
                state.file_chooser = Some((session.into(), chooser["backendNodeId"].as_u64()?));
                None
            }),
            "Input.dragIntercepted" => {
                note(|state, _, drag| state.drag.replace(drag["data"].clone()).map(drop))
            }
            "Page.javascriptDialogOpening" => self.on_dialog(session, &params()),
            "Page.javascriptDialogClosed" => {
                note(|state, session, _| state.tab_of_session(session)?.prompt.take().map(drop))
            }
            "Network.requestWillBeSent" => note(request_begun),
            "Network.requestWillBeSentExtraInfo" => note(|state, _, sent| {
                state.traffic.note_written(text(&sent["requestId"]));
                None
            }),
            "Network.loadingFinished" | "Network.loadingFailed" => note(request_ended),
            "Browser.downloadWillBegin" => self.on_download_begun(&params()),
            "Browser.downloadProgress" => self.on_download_progress(&params()),
            _ => {}
        }
    }

    fn on_attached(self: &Arc<Self>, parent: &str, attached: &Value) {
        let (session, target) = (text(&attached["sessionId"]), &attached["targetInfo"]);
        let post = |method, params| self.cdp.post(session, method, params);
        post("Target.setAutoAttach", auto_attach(false));
        post("Runtime.addBinding", json!({ "name": BINDING }));
        match text(&target["type"]) {
            kind @ ("page" | "iframe") => {
                self.ready_page(session, kind == "page");
                self.update(|state| {
                    let tab = state
                        .sessions
                        .get(parent)
                        .map_or(text(&target["targetId"]), |above| &above.tab)
                        .to_owned();
                    state.sessions.insert(session.into(), Session { tab, concealer: None });
                    if kind == "page" {
                        tab_opened(state, session, target, self.by_hand);
                    }
                });
                self.conceal_in_new_session(session);
            }
            _ => {
                post("Runtime.enable", json!({}));
                post("Runtime.evaluate", json!({ "expression": self.scripts.worker }));
            }
        }
        post("Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn ready_page(&self, session: &str, is_tab: bool) {
        let post = |method, params| self.cdp.post(session, method, params);
        post("Page.enable", json!({}));
        post("Runtime.enable", json!({}));
        post("Runtime.setMaxCallStackSizeToCapture", json!({ "size": 0 }));
        post(
            "Network.enable",
            json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1 }),
        );
        // A request that a service worker relays dies during a long hold.
        post("Network.setBypassServiceWorker", json!({ "bypass": true }));
        let add = "Page.addScriptToEvaluateOnNewDocument";
        post(add, json!({ "source": self.scripts.page, "runImmediately": true }));
        if self.is_recorded {
            post("Runtime.addBinding", json!({ "name": RECORDER_BINDING, "executionContextName": WORLD }));
        }
        let isolated = if self.is_recorded { &*ISOLATED_WITH_RECORDER } else { &*ISOLATED };
        post(add, json!({ "source": isolated, "worldName": WORLD, "runImmediately": true }));
        if self.by_hand {
            return;
        }
        post("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
        post("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        if is_tab {
            // Zero leaves a window its own size.
            let (width, height) = if self.options.headed { (0, 0) } else { VIEWPORT };
            let metrics =
                json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
            post("Emulation.setDeviceMetricsOverride", metrics);
        }
    }

    fn on_detached(&self, session: &str) {
        self.update(|state| {
            contexts_cleared(state, session, &Value::Null);
            state.sessions.remove(session);
            let closed = state.tabs.iter().position(|tab| tab.session == session)?;
            let closed = state.tabs.remove(closed);
            state.frames.retain(|_, frame| frame.tab != closed.id);
            if state.front == closed.id {
                let opener = closed.opener.and_then(|opener| state.tab(&opener));
                let next = opener.or(state.tabs.iter().rfind(|tab| tab.followed))?.id.clone();
                state.bring_to_front(&next);
            }
            Some(())
        });
        if self.read(|state| !state.front.is_empty() && state.front_tab().is_none()) {
            self.fail("The browser's window was closed.");
        }
        self.cdp.abandon(session);
    }

    fn on_crash(&self, session: &str) {
        let tab = self.update(|state| {
            contexts_cleared(state, session, &Value::Null);
            state.tabs.iter().find(|tab| tab.session == session).map(|tab| (tab.id.clone(), tab.followed))
        });
        match tab {
            Some((_, true)) => self.fail("The page crashed the browser's tab."),
            Some((id, false)) => self.cdp.post(BROWSER, "Target.closeTarget", json!({ "targetId": id })),
            None => {}
        }
        self.cdp.abandon(session);
    }

    fn on_landed(&self, session: &str, frame: &Value) {
        let id = text(&frame["id"]);
        let landed = self.update(|state| {
            let serial = state.next_serial();
            let record = state.frame_mut(session, id)?;
            record.begin_document(serial);
            record.loading = None;
            record.arriving = record.isolated_context.is_none().then(|| Instant::now() + AWAITED_FOR);
            stir(state, id);
            state.awaited.remove(text(&frame["loaderId"]));
            let restoring = state.restoring;
            let tab = state.tab_mut(id)?;
            let unreachable = frame["unreachableUrl"].as_str();
            tab.url =
                format!("{}{}", unreachable.unwrap_or(text(&frame["url"])), text(&frame["urlFragment"]));
            (tab.status, tab.shows_error) = (tab.coming_status.take(), unreachable.is_some());
            (tab.document, tab.has_landed) = (serial, true);
            let url = tab.url.clone();
            state.frames.retain(|other, frame| frame.tab != id || other == id);
            if state.front == id {
                state.awaited.clear();
                state.traffic.forget_pages();
            }
            (!restoring).then_some(url)
        });
        if let Some(url) = landed {
            if !crate::hands::may_show(&url) {
                self.cdp.post(session, "Page.navigate", json!({ "url": "about:blank" }));
            }
            self.overseer.event(Event::Landed { url });
        }
    }
}

fn tab_opened(state: &mut State, session: &str, target: &Value, by_hand: bool) {
    let id = text(&target["targetId"]);
    let opener = target["openerId"].as_str().map(String::from);
    let stray = std::mem::take(&mut state.stray_window);
    let caused = match &opener {
        Some(opener) => !stray && state.tab(opener).is_some_and(|tab| tab.followed),
        None => state.acting,
    };
    let loads = state.coming_window.take().map_or(!state.tabs.is_empty(), |window| window.loads);
    let followed = by_hand || caused || state.tabs.is_empty();
    let opener = opener.or(state.front_tab().map(|tab| tab.id.clone()));
    state.tabs.push(Tab {
        id: id.into(),
        session: session.into(),
        opener,
        url: "about:blank".into(),
        ..Tab::default()
    });
    if let Some(frame) = state.frame_mut(session, id) {
        frame.loading = loads.then(Loading::requested);
    }
    if followed {
        state.bring_to_front(id);
    }
}

fn window_opening(state: &mut State, _: &str, window: &Value) -> Option<()> {
    let loads = text(&window["url"]).starts_with("http") || text(&window["url"]).starts_with("blob:");
    state.coming_window = Some(ComingWindow { loads, until: Instant::now() + AWAITED_FOR });
    None
}

fn stir(state: &mut State, frame: &str) {
    state.stirs += u64::from(state.frames.get(frame).is_some_and(|frame| frame.tab == state.front));
}

fn context_created(state: &mut State, session: &str, created: &Value) -> Option<()> {
    let context = &created["context"];
    let serial = state.next_serial();
    let frame = state.frame_mut(session, context["auxData"]["frameId"].as_str()?)?;
    let id = Some(text(&context["uniqueId"]).to_owned());
    if context["auxData"]["isDefault"] == true {
        (frame.page_context, frame.isolated_context) = (id, None);
    } else if context["name"] == WORLD {
        (frame.isolated_context, frame.arriving) = (id, None);
        frame.begin_document(serial);
    }
    frame.session = session.into();
    None
}

fn context_destroyed(state: &mut State, _: &str, destroyed: &Value) -> Option<()> {
    let id = destroyed["executionContextUniqueId"].as_str()?;
    for frame in state.frames.values_mut() {
        frame.page_context.take_if(|context| context == id);
        frame.isolated_context.take_if(|context| context == id);
    }
    None
}

fn contexts_cleared(state: &mut State, session: &str, _: &Value) -> Option<()> {
    for frame in state.frames.values_mut().filter(|frame| frame.session == session) {
        (frame.page_context, frame.isolated_context) = (None, None);
    }
    None
}

fn navigation_requested(state: &mut State, session: &str, request: &Value) -> Option<()> {
    let (id, url) = (text(&request["frameId"]), text(&request["url"]));
    let loads = url.starts_with("http") || url.starts_with("blob:");
    if !loads || request["delay"].as_f64().is_some_and(|seconds| seconds > 0.0) {
        return None;
    }
    match request["disposition"].as_str() {
        Some("newTab" | "newWindow") => return window_opening(state, session, request),
        Some("download") => return None,
        _ => state.frame_mut(session, id)?.loading.get_or_insert_with(Loading::requested),
    };
    stir(state, id);
    None
}

fn navigation_started(state: &mut State, session: &str, started: &Value) -> Option<()> {
    let id = text(&started["frameId"]);
    state.frame_mut(session, id)?.loading = Some(Loading::started());
    stir(state, id);
    None
}

/// It may be the end of the last page's loading, just after the next was asked for.
fn loading_stopped(state: &mut State, _: &str, stopped: &Value) -> Option<()> {
    state.frames.get_mut(text(&stopped["frameId"]))?.loading.take_if(|loading| loading.started).map(drop)
}

fn moved_within_document(state: &mut State, _: &str, moved: &Value) -> Option<()> {
    let id = text(&moved["frameId"]);
    state.frames.get_mut(id)?.loading = None;
    stir(state, id);
    state.tab_mut(id)?.url = text(&moved["url"]).into();
    None
}

fn frame_detached(state: &mut State, _: &str, detached: &Value) -> Option<()> {
    (detached["reason"] == "remove").then(|| state.frames.remove(text(&detached["frameId"]))).map(drop)
}

/// The page's own script sees neither scripts, images nor beacons, and a write must reach the gate before
/// its action is called done.
fn request_begun(state: &mut State, session: &str, begun: &Value) -> Option<()> {
    let request = &begun["request"];
    let awaited = match text(&begun["type"]) {
        "Script" | "Stylesheet" => {
            begun["initiator"]["type"] != "parser" && !text(&begun["loaderId"]).is_empty()
        }
        "Document" => false,
        // An icon has no size, and so is not seen, until it has come.
        "Image" => true,
        _ => is_write_method(text(&request["method"])) && !state.traffic.has_met(text(&begun["requestId"])),
    };
    if awaited && state.sessions.get(session)?.tab == state.front && text(&request["url"]).starts_with("http")
    {
        let now = Instant::now();
        state.awaited.retain(|_, until| *until + 4 * AWAITED_FOR > now);
        state.awaited.insert(
            text(&begun["requestId"]).into(),
            now + if begun["type"] == "Image" { IMAGE_AWAITED_FOR } else { AWAITED_FOR },
        );
    }
    None
}

fn request_ended(state: &mut State, session: &str, ended: &Value) -> Option<()> {
    state.stirs += u64::from(state.awaited.remove(text(&ended["requestId"])).is_some());
    if ended["canceled"] == true {
        state.traffic.note_dropped(text(&ended["requestId"]));
    }
    if ended["type"] == "Document" && ended["canceled"] != true {
        state.tab_of_session(session)?.load_error = text(&ended["errorText"]).into();
    }
    None
}
