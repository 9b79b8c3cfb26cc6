//! Reads one app's windows, and gives their controls lasting ids.

use super::sys::com::{Automation, Node};
use super::sys::window::Hwnd;
use super::{automation, collections, controls, menus};
use crate::desk::{Ask, Element, Kind, WindowKind};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use steadyhand_core::Result;

/// Of a list, grid or tree.
pub const MOST_ITEMS: usize = 500;
pub const DEEPEST: usize = 64;
const MOST_ELEMENTS: usize = 5000;
/// Past this, ids are forgotten, and their controls count as gone.
const MOST_REMEMBERED: usize = 50_000;

/// Where to ask about an element again.
#[derive(Clone)]
pub enum Source {
    Automated(Node, Kind),
    Control(Hwnd),
    /// In a control, with its index or handle there.
    Item(Hwnd, isize),
    /// In a window's menus, with its position in its own menu.
    Menu(Hwnd, isize),
}

pub struct Branch {
    pub element: Element,
    pub source: Source,
    pub children: Vec<Branch>,
}

impl Branch {
    pub fn leaf(element: Element, source: Source) -> Self {
        Self { element, source, children: Vec::new() }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Automated(Vec<i32>),
    Control(Hwnd),
    /// Positions pass from one item to another, so the name counts too.
    Part {
        window: Hwnd,
        parent: Option<u64>,
        kind: u8,
        position: isize,
        name: String,
    },
}

pub fn process_of(id: u64) -> u32 {
    (id >> 32) as u32
}

pub struct Reader {
    process: u32,
    automation: Option<Automation>,
    ids: HashMap<Identity, u64>,
    sources: HashMap<u64, Source>,
}

impl Reader {
    pub fn new(process: u32) -> Self {
        Self { process, automation: automation::start(), ids: HashMap::new(), sources: HashMap::new() }
    }

    pub fn tree(&mut self, window: Hwnd, kind: WindowKind, hidden: bool) -> Result<Vec<Element>> {
        if self.sources.len() > MOST_REMEMBERED {
            self.ids.clear();
            self.sources.clear();
        }
        let mut elements = self.automated(window, hidden)?;
        if elements.is_empty() {
            let mut branches = Vec::from_iter(menus::of(window, hidden)?);
            branches.extend(controls::all_in(window, hidden)?);
            return Ok(self.listed(branches));
        }
        // Some toolkits show a popup's items under the control that opened it as well.
        if let Some(owner) = window.owner().filter(|_| kind == WindowKind::Popup) {
            let owners = self.automated(owner, false)?;
            if elements.iter().any(|element| owners.iter().any(|other| other.id == element.id)) {
                elements.clear();
            }
        }
        Ok(elements)
    }

    fn automated(&mut self, window: Hwnd, hidden: bool) -> Result<Vec<Element>> {
        let Some(client) = &self.automation else { return Ok(Vec::new()) };
        let mut branches = automation::all_in(client, window)?;
        if hidden && let Some(bar) = menus::of(window, true)? {
            menus::graft_closed(bar, &mut branches);
        }
        Ok(self.listed(branches))
    }

    pub fn element(&mut self, id: u64) -> Result<Option<Element>> {
        let branch = match (self.sources.get(&id), &self.automation) {
            (Some(Source::Automated(node, kind)), Some(client)) => automation::one(client, node, *kind)?,
            (Some(Source::Control(control) | Source::Item(control, _)), _) => controls::one(*control)?,
            (Some(Source::Menu(window, _)), _) => menus::of(*window, true)?,
            _ => None,
        };
        let found = self.listed(Vec::from_iter(branch)).into_iter().find(|element| element.id == id);
        Ok(found.map(|element| Element { parent: None, ..element }))
    }

    pub fn ask(&self, id: u64, ask: &Ask) -> Result<bool> {
        match (self.sources.get(&id), ask) {
            (Some(Source::Automated(node, Kind::Combo)), Ask::SetText(_))
                if let Some(combo) = node.window() =>
            {
                Ok(controls::ask(combo, ask)? || automation::ask(node, ask)?)
            }
            (Some(Source::Automated(node, _)), _) => automation::ask(node, ask),
            (Some(Source::Control(control)), _) => controls::ask(*control, ask),
            (Some(Source::Item(control, item)), Ask::ScrollIntoView) => {
                collections::scroll_to(*control, *item)
            }
            _ => Ok(false),
        }
    }

    fn listed(&mut self, branches: Vec<Branch>) -> Vec<Element> {
        let mut elements: Vec<Element> = Vec::new();
        let mut waiting: Vec<_> = branches.into_iter().rev().map(|branch| (None::<usize>, branch)).collect();
        while let Some((parent, branch)) = waiting.pop().filter(|_| elements.len() < MOST_ELEMENTS) {
            let id = self.id_of(&branch, parent.map(|index| elements[index].id));
            waiting.extend(branch.children.into_iter().rev().map(|child| (Some(elements.len()), child)));
            elements.push(Element { id, parent, ..branch.element });
        }
        elements
    }

    fn id_of(&mut self, branch: &Branch, parent: Option<u64>) -> u64 {
        static SERIAL: AtomicU32 = AtomicU32::new(1);
        let fresh = || u64::from(self.process) << 32 | u64::from(SERIAL.fetch_add(1, Ordering::Relaxed));
        let identity = match &branch.source {
            Source::Automated(node, _) => node.identity().map(Identity::Automated),
            Source::Control(control) => Some(Identity::Control(*control)),
            &(Source::Item(window, position) | Source::Menu(window, position)) => {
                let kind = branch.element.kind;
                let named = branch.children.first().filter(|_| kind == Kind::Row).unwrap_or(branch);
                Some(Identity::Part {
                    window,
                    parent,
                    kind: kind as u8,
                    position,
                    name: named.element.name.clone(),
                })
            }
        };
        let id = identity.map_or_else(fresh, |identity| *self.ids.entry(identity).or_insert_with(fresh));
        self.sources.insert(id, branch.source.clone());
        id
    }
}
