//! What the browser has told us about its tabs and frames.

use crate::dialogs::Prompt;
use crate::downloads::Downloads;
use crate::net::Traffic;
use crate::screenshots::Camera;
use crate::session::Storage;
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};
use steadyhand_core::Problem;
use steadyhand_core::page::{Node, Target};

/// An element's number within its document.
pub type ElementId = u32;

#[derive(Default)]
pub struct State {
    pub failure: Option<Problem>,
    /// Oldest first.
    pub tabs: Vec<Tab>,
    /// The id of the tab being worked.
    pub front: String,
    /// By the browser's frame id. A tab's top frame has the tab's id.
    pub frames: HashMap<String, FrameState>,
    /// The sessions of tabs and of frames in other processes.
    pub sessions: HashMap<String, Session>,
    pub traffic: Traffic,
    /// Scripts, documents and writes that the page has begun, with the time until which they hold up settling.
    pub awaited: HashMap<String, Instant>,
    /// How many milliseconds requests made at page load have been seen to take, by signature.
    pub slow_requests: BTreeMap<String, u64>,
    pub downloads: Downloads,
    pub camera: Camera,
    pub concealed: Vec<String>,
    pub storage: Storage,
    /// A kept session's storage is being put back, and no request leaves.
    pub restoring: bool,
    pub acting: bool,
    /// The alerts since the last press. They outlive a popup that closes itself after one.
    pub alerts: Vec<Node>,
    pub stray_window: bool,
    /// A page is opening a window, which has not appeared yet.
    pub coming_window: Option<ComingWindow>,
    /// The file input that asked for a file last, as a session and a node.
    pub file_chooser: Option<(String, u64)>,
    /// What the page put into the drag that it began last.
    pub drag: Option<serde_json::Value>,
    /// Counts events after which settling must start again.
    pub stirs: u64,
    pub stirs_when_observed: u64,
    /// Set while a person's work is being recorded.
    pub listener: Option<crate::record::Listener>,
    last_serial: u64,
}

pub struct ComingWindow {
    pub loads: bool,
    pub until: Instant,
}

pub struct Session {
    pub tab: String,
    /// The browser's id for the script that conceals texts in new documents.
    pub concealer: Option<String>,
}

#[derive(Default)]
pub struct Tab {
    pub id: String,
    pub session: String,
    pub opener: Option<String>,
    /// It is the first tab, an action opened it, or it was switched to.
    pub followed: bool,
    pub url: String,
    pub status: Option<u16>,
    pub coming_status: Option<u16>,
    /// The browser's name for why the last document did not load.
    pub load_error: String,
    /// It shows the browser's own error page.
    pub shows_error: bool,
    pub has_asked: bool,
    pub has_landed: bool,
    /// Changes with its top document, and whenever it comes to the front.
    pub document: u64,
    pub prompt: Option<Prompt>,
}

#[derive(Default)]
pub struct FrameState {
    pub tab: String,
    /// The session in which its contexts live.
    pub session: String,
    /// Names its present document.
    pub serial: u64,
    pub page_context: Option<String>,
    pub isolated_context: Option<String>,
    pub loading: Option<Loading>,
    /// Its new document is there, and cannot be called yet. It holds up settling until then.
    pub arriving: Option<Instant>,
    /// The element that holds it, once observed.
    pub owner: Option<Target>,
    pub fields: HashMap<ElementId, Node>,
    /// What each field showed once it was set, and the value's digest.
    pub filled: HashMap<ElementId, (u64, String)>,
}

#[derive(Clone, Copy)]
pub struct Loading {
    /// The browser has begun it. Until then the page may still call it off, unannounced.
    pub started: bool,
    /// It holds up settling until then, and makes the page busy after.
    pub until: Instant,
}

impl Loading {
    pub fn requested() -> Self {
        Self { started: false, until: Instant::now() + Duration::from_secs(2) }
    }

    pub fn started() -> Self {
        Self { started: true, until: Instant::now() + Duration::from_secs(5) }
    }
}

const ELEMENT_BITS: u32 = 26;

pub fn target_of(serial: u64, element: ElementId) -> Target {
    Target(serial << ELEMENT_BITS | u64::from(element))
}

/// The document's serial and the element's id.
pub fn parts_of(target: Target) -> (u64, ElementId) {
    (target.0 >> ELEMENT_BITS, (target.0 & ((1 << ELEMENT_BITS) - 1)) as ElementId)
}

impl State {
    pub fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }

    pub fn tab(&self, id: &str) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    pub fn tab_mut(&mut self, id: &str) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    pub fn front_tab(&self) -> Option<&Tab> {
        self.tab(&self.front)
    }

    pub fn front_tab_mut(&mut self) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == self.front)
    }

    pub fn tab_of_session(&mut self, session: &str) -> Option<&mut Tab> {
        let id = &self.sessions.get(session)?.tab;
        self.tabs.iter_mut().find(|tab| tab.id == *id)
    }

    pub fn page_sessions(&self) -> impl Iterator<Item = &str> {
        self.sessions.keys().map(String::as_str)
    }

    pub fn front_frames(&self) -> impl Iterator<Item = (&String, &FrameState)> {
        self.frames.iter().filter(|(_, frame)| frame.tab == self.front)
    }

    pub fn has_prompt(&self) -> bool {
        self.front_tab().is_some_and(|tab| tab.prompt.is_some())
    }

    pub fn bring_to_front(&mut self, id: &str) {
        let document = self.next_serial();
        if let Some(tab) = self.tab_mut(id) {
            (tab.followed, tab.document) = (true, document);
            self.front = id.into();
            self.stirs += 1;
        }
    }

    /// The frame's record, made if `session` belongs to a tab.
    pub fn frame_mut(&mut self, session: &str, id: &str) -> Option<&mut FrameState> {
        let tab = self.sessions.get(session)?.tab.clone();
        Some(self.frames.entry(id.into()).or_insert_with(|| FrameState { tab, ..FrameState::default() }))
    }
}

impl FrameState {
    pub fn begin_document(&mut self, serial: u64) {
        self.serial = serial;
        self.fields.clear();
        self.filled.clear();
    }
}
