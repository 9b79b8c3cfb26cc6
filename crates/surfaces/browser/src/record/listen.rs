//! Picks out of the browser's events those that tell what she did. It runs on the pipe's thread, so
//! each is placed by the tabs and frames as they were at that instant.

use crate::cdp::{Notice, text};
use crate::dialogs::Prompt;
use crate::observe::Survey;
use crate::scripts::RECORDER_BINDING;
use crate::state::{ElementId, State};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::time::Instant;
use steadyhand_core::page::{Observation, Tab};
use steadyhand_core::request::is_write_method;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    /// Nothing but how the page looks now.
    Look,
    Focus,
    Press,
    Double,
    Enter,
    /// That Enter pressed its form's button.
    Send,
    /// She selected text.
    Mark,
}

/// From `script/record/watch.js`.
#[derive(Deserialize)]
pub struct Report {
    pub deed: Deed,
    pub element: Option<ElementId>,
    pub worked: Vec<ElementId>,
    pub text: String,
    pub survey: Survey,
}

pub struct Origin {
    pub tab: String,
    pub frame: String,
    pub serial: u64,
    /// All that is known without asking the page.
    pub outline: Observation,
}

pub enum News {
    Page(Box<(Origin, Report)>),
    /// She typed an address, or took it from the browser's own menus.
    Typed(String),
    Back,
    /// A tab asked for a document from this address.
    Passed(String),
    Wrote,
    Alert(String),
    Answered {
        prompt: Prompt,
        accepted: bool,
        answer: String,
    },
    Closed(String),
}

pub struct Heard {
    pub at: Instant,
    pub news: News,
}

pub struct Listener {
    sender: UnboundedSender<Heard>,
    /// The frame of each script context, by session and number.
    frames: HashMap<(String, i64), String>,
    /// Where each tab has begun to go, and the browser's word for how.
    journeys: HashMap<String, (String, String)>,
    /// Tabs whose page asked for their next document.
    led: HashSet<String>,
    /// A page has asked for a new tab.
    tab_coming: bool,
    /// The open dialog of each session.
    dialogs: HashMap<String, Prompt>,
}

impl Listener {
    pub fn new() -> (Self, UnboundedReceiver<Heard>) {
        let (sender, receiver) = unbounded_channel();
        let (frames, journeys, led, dialogs) = Default::default();
        (Self { sender, frames, journeys, led, tab_coming: false, dialogs }, receiver)
    }

    /// Before the state takes the notice in.
    pub fn overhear(state: &mut State, notice: &Notice) {
        let Some(mut listener) = state.listener.take() else { return };
        let params = serde_json::from_str(notice.params.get()).unwrap_or_default();
        if let Some(news) = listener.news(state, notice.method, notice.session, &params) {
            // It fails only once the recording has been given up.
            let _ = listener.sender.send(Heard { at: Instant::now(), news });
        }
        state.listener = Some(listener);
    }

    fn news(&mut self, state: &mut State, method: &str, session: &str, params: &Value) -> Option<News> {
        let frame = text(&params["frameId"]);
        match method {
            "Runtime.executionContextCreated" => {
                let context = &params["context"];
                let frame = text(&context["auxData"]["frameId"]);
                self.frames.insert((session.into(), context["id"].as_i64()?), frame.into());
            }
            "Runtime.bindingCalled" if params["name"] == RECORDER_BINDING => {
                let frame = self.frames.get(&(session.into(), params["executionContextId"].as_i64()?))?;
                let report = serde_json::from_str(text(&params["payload"])).ok()?;
                return Some(News::Page(Box::new((origin(state, frame)?, report))));
            }
            "Page.windowOpen" => self.tab_coming = true,
            "Page.frameRequestedNavigation" => match text(&params["disposition"]) {
                "currentTab" => drop(self.led.insert(frame.into())),
                disposition => self.tab_coming = disposition != "download",
            },
            "Target.attachedToTarget" if params["targetInfo"]["type"] == "page" => {
                let tab = &params["targetInfo"];
                if std::mem::take(&mut self.tab_coming) || tab["openerId"].is_string() {
                    self.led.insert(text(&tab["targetId"]).into());
                }
            }
            "Page.frameStartedNavigating" if state.tab(frame).is_some() => {
                let journey = (text(&params["url"]).into(), text(&params["navigationType"]).into());
                self.journeys.insert(frame.into(), journey);
            }
            "Page.frameNavigated" => return self.arrival(text(&params["frame"]["id"])),
            "Page.navigatedWithinDocument" => {
                return self.arrival(frame).filter(|news| matches!(news, News::Back));
            }
            "Fetch.requestPaused" if params["responseStatusCode"].is_null() => {
                let (request, kind) = (&params["request"], text(&params["resourceType"]));
                let writes = is_write_method(text(&request["method"]));
                if kind == "Document" && state.tab(frame).is_some() {
                    let news = News::Passed(text(&request["url"]).into());
                    self.sender.send(Heard { at: Instant::now(), news }).ok()?;
                }
                return (writes && matches!(kind, "Document" | "XHR" | "Fetch")).then_some(News::Wrote);
            }
            "Page.javascriptDialogOpening" => {
                let (kind, message) = (text(&params["type"]), text(&params["message"]));
                if matches!(kind, "confirm" | "prompt") {
                    let answer = (kind == "prompt").then(|| text(&params["defaultPrompt"]).into());
                    self.dialogs.insert(session.into(), Prompt::new(state.next_serial(), message, answer));
                }
                return (kind == "alert").then(|| News::Alert(message.into()));
            }
            "Page.javascriptDialogClosed" => {
                let (accepted, answer) = (params["result"] == true, text(&params["userInput"]).into());
                return Some(News::Answered { prompt: self.dialogs.remove(session)?, accepted, answer });
            }
            "Target.detachedFromTarget" => {
                return Some(News::Closed(state.tab(text(&params["targetId"]))?.id.clone()));
            }
            _ => {}
        }
        None
    }

    fn arrival(&mut self, tab: &str) -> Option<News> {
        let was_led = self.led.remove(tab);
        let (url, how) = self.journeys.remove(tab).filter(|(url, _)| !was_led && url.starts_with("http"))?;
        match how.as_str() {
            "differentDocument" => Some(News::Typed(url)),
            how => how.starts_with("history").then_some(News::Back),
        }
    }
}

fn origin(state: &State, frame: &str) -> Option<Origin> {
    let record = state.frames.get(frame)?;
    let tab = state.tab(&record.tab)?;
    let describe = |other: &crate::state::Tab| Tab {
        url: other.url.clone(),
        title: String::new(),
        active: other.id == tab.id,
    };
    let outline = Observation {
        url: tab.url.clone(),
        status: tab.status,
        document: tab.document,
        tabs: state.tabs.iter().map(describe).collect(),
        ..Observation::default()
    };
    Some(Origin { tab: tab.id.clone(), frame: frame.into(), serial: record.serial, outline })
}
