//! Turns an app's windows into the page that deciders read.

mod fields;
mod grids;
mod spreadsheets;
mod tree;

use crate::desk::{Element, FILE_PICKER, Kind, Window, WindowKind};
use crate::geometry::within;
pub use spreadsheets::FORMULA_BAR;
use std::collections::{HashMap, HashSet};
use steadyhand_core::page::{NOTICE, Node, OPENING, Rect, Role, SAVING, Target, Tone};
pub use tree::tidy;
use tree::{Tree, takes_a_value, without_shortcut};

/// Apart from a browser's targets, and small enough for any reader of JSON.
pub const FIRST_TARGET: u64 = 1 << 48;
const MOST_TARGETS: usize = 100_000;

/// What a node stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Element(u64),
    /// What an element holds, or the row that it begins.
    Around(u64),
    Tick(u64),
    /// A pane with fields out of sight.
    More(u64),
    Window(u64),
    Canvas(u64),
    /// A file picker's box for the name, which shows only when it is asked for.
    Location(u64),
}

#[derive(Default)]
pub struct Targets {
    known: HashMap<Origin, Target>,
    issued: u64,
    /// A field keeps its label when it is scrolled out of sight.
    labels: HashMap<u64, String>,
}

impl Targets {
    fn of(&mut self, origin: Origin) -> Target {
        let Self { known, issued, .. } = self;
        *known.entry(origin).or_insert_with(|| {
            *issued += 1;
            Target(FIRST_TARGET + *issued)
        })
    }

    pub fn forget_if_many(&mut self) {
        if self.known.len() > MOST_TARGETS {
            self.known.clear();
            self.labels.clear();
        }
    }
}

/// Where a node is, for the hands.
#[derive(Clone)]
pub struct Place {
    pub window: u64,
    /// As it was seen. A drop-down that can be typed in is its text box.
    pub element: Option<Element>,
    /// The nearest thing around it that is in sight, where the wheel can bring it into view.
    pub pane: Rect,
}

pub struct Builder<'a> {
    targets: &'a mut Targets,
    screen: Rect,
    pub nodes: Vec<Node>,
    pub places: HashMap<Target, Place>,
    /// A menu may be in its own window's tree and in its owner's.
    met: HashSet<u64>,
    /// An item may be in a closed menu and in an open one.
    in_sight: HashSet<u64>,
}

#[derive(Clone, Copy)]
struct Setting<'a> {
    tree: &'a Tree<'a>,
    window: &'a Window,
    parent: Option<usize>,
    covered: bool,
    /// In a dialog that only says something.
    tone: Option<Option<Tone>>,
    is_picker: bool,
}

impl<'a> Setting<'a> {
    fn under(self, parent: usize) -> Self {
        Self { parent: Some(parent), ..self }
    }
}

fn says(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// The kind of a dialog, and how it looks if it only says something.
fn sort_of(tree: &Tree, window: &Window) -> (&'static str, Option<Option<Tone>>) {
    let shown = || tree.elements.iter().filter(|element| !element.hidden);
    let has =
        |kind, words: &[&str]| shown().any(|element| element.kind == kind && says(&element.name, words));
    let is_picker = shown().any(|element| element.automation_id == FILE_PICKER)
        || has(Kind::Label, &["file name:", "directory:"])
            && has(Kind::Label, &["look in", "save in", "type:"]);
    let has_name_box = has(Kind::Label, &["name:"]) && !has(Kind::Label, &["file name:"]);
    let holds_data =
        |element: &Element| takes_a_value(element) || matches!(element.kind, Kind::Table | Kind::List);
    match () {
        () if is_picker && (has(Kind::Button, &["save"]) || has_name_box) => (SAVING, None),
        () if is_picker => (OPENING, None),
        () if tree.elements.is_empty() || shown().any(holds_data) => ("", None),
        () => {
            let is_error = says(&window.title, &["error"]) || has(Kind::Image, &["error"]);
            let has_one_way_out = shown().filter(|element| element.kind == Kind::Button).count() == 1;
            let is_done = has(Kind::Label, &["replaced", "exported", "extracted", "finished", "written"])
                && !has(Kind::Label, &["no ", "not ", "nothing", "n't", "?", "fail", "error", "unable"])
                && shown().all(|element| !element.name.split(' ').any(|word| word == "0"));
            let tone = is_error.then_some(Tone::Error).or(is_done.then_some(Tone::Success));
            (if has_one_way_out { NOTICE } else { "" }, Some(tone))
        }
    }
}

impl<'a> Builder<'a> {
    pub fn new(targets: &'a mut Targets, screen: Rect, trees: &[Vec<Element>]) -> Self {
        let is_open = |own: &&Element| own.kind == Kind::MenuItem && !own.hidden;
        let in_sight = trees.iter().flatten().filter(is_open).map(|item| item.id).collect();
        Self { targets, screen, nodes: Vec::new(), places: HashMap::new(), met: HashSet::new(), in_sight }
    }

    /// `look` tells one picture of a window that has no tree from another.
    pub fn add_window(&mut self, window: &Window, elements: &[Element], covered: bool, look: Option<String>) {
        let tree = &Tree::new(elements);
        let mut setting = Setting { tree, window, parent: None, covered, tone: None, is_picker: false };
        let whole = Node { rect: within(window.rect, self.screen), ..Node::default() };
        let (kind, tone) = sort_of(tree, window);
        let is_picker = [OPENING, SAVING].contains(&kind);
        if window.kind == WindowKind::Dialog || is_picker {
            let dialog =
                Node { role: Role::Dialog, name: tidy(&window.title), kind: kind.into(), ..whole.clone() };
            setting = Setting {
                tone,
                is_picker,
                ..setting.under(self.push(Origin::Window(window.id), None, dialog, setting))
            };
        }
        if let Some(value) = look {
            let canvas =
                Node { role: Role::Canvas, name: tidy(&window.title), read_only: true, value, ..whole };
            self.push(Origin::Canvas(window.id), None, canvas, setting);
        }
        let first = self.nodes.len();
        for &root in &tree.roots {
            match elements[root].kind {
                Kind::Pane => self.add_children(root, setting),
                _ => self.add(root, setting),
            }
        }
        if is_picker {
            self.finish_picker(first, setting);
        }
        self.name_sheet_boxes(first);
        let is_out_of_sight =
            |&at: &usize| takes_a_value(&elements[at]) && elements[at].rect.is_none() && !elements[at].hidden;
        let is_pane = |&above: &usize| elements[above].rect.is_some_and(|rect| rect.height > 60);
        if let Some(pane) =
            (0..elements.len()).filter(is_out_of_sight).find_map(|at| tree.ancestors(at).find(is_pane))
        {
            let more = Node { role: Role::Group, scrolls: true, ..Node::default() };
            self.push(Origin::More(elements[pane].id), Some(pane), more, setting);
        }
    }

    fn push(&mut self, origin: Origin, at: Option<usize>, node: Node, setting: Setting) -> usize {
        let Setting { tree, window, .. } = setting;
        let element = at.map(|at| &tree.elements[at]);
        let around = at.into_iter().flat_map(|at| tree.ancestors(at));
        let pane = around.filter_map(|above| tree.elements[above].rect).find(|rect| rect.height > 40);
        let target = self.targets.of(origin);
        self.places.insert(
            target,
            Place { window: window.id, element: element.cloned(), pane: pane.unwrap_or(window.rect) },
        );
        self.nodes.push(Node {
            target,
            parent: setting.parent,
            covered: setting.covered,
            concealed: element.is_some_and(|element| element.hidden),
            rect: element
                .and_then(|element| element.rect)
                .map_or(node.rect, |rect| within(rect, self.screen)),
            ..node
        });
        self.nodes.len() - 1
    }

    fn push_element(&mut self, at: usize, role: Role, name: String, setting: Setting) -> usize {
        let element = &setting.tree.elements[at];
        let others = match role {
            Role::Cell | Role::ListItem => vec![setting.tree.headline(at)],
            _ if role.is_text() => Vec::new(),
            _ => vec![without_shortcut(&element.help), element.automation_id.clone(), setting.tree.icon(at)],
        };
        let node = Node {
            kind: match role {
                Role::Button if element.is_default => "submit".into(),
                Role::Button if name.is_empty() => "icon".into(),
                _ => String::new(),
            },
            aliases: others.into_iter().filter(|other| !other.is_empty() && *other != name).collect(),
            checked: element.checked.filter(|_| !role.is_text()),
            expanded: element.expanded,
            selected: element.selected,
            disabled: element.disabled && !role.is_text(),
            focused: element.focused,
            role,
            name,
            ..Node::default()
        };
        self.push(Origin::Element(element.id), Some(at), node, setting)
    }

    fn push_around(&mut self, at: usize, role: Role, name: String, setting: Setting) -> usize {
        let origin = Origin::Around(setting.tree.elements[at].id);
        self.push(origin, Some(at), Node { role, name, ..Node::default() }, setting)
    }

    fn add_children(&mut self, at: usize, setting: Setting) {
        let tree = setting.tree;
        let children = &tree.children[at];
        // In Qt, the tabs stand beside a stack of their pages.
        let tabs = children.iter().find(|&&child| tree.elements[child].kind == Kind::TabList).map(|&list| {
            tree.children[list]
                .iter()
                .copied()
                .filter(|&tab| tree.elements[tab].kind == Kind::Tab)
                .collect::<Vec<_>>()
        });
        for &child in children {
            let mut pages = tree.children[child].clone();
            pages.sort_unstable();
            let is_stack = tree.elements[child].kind == Kind::Pane && tree.elements[child].name.is_empty();
            match tabs.as_ref().filter(|tabs| is_stack && tabs.len() == pages.len()) {
                Some(tabs) => {
                    tabs.iter().zip(pages).for_each(|(&tab, page)| self.add_page(tab, &[page], setting))
                }
                None => self.add(child, setting),
            }
        }
    }

    fn add_page(&mut self, tab: usize, content: &[usize], setting: Setting) {
        if let Some(&first) = content.first() {
            let page = self.push_around(first, Role::Group, tidy(&setting.tree.elements[tab].name), setting);
            content.iter().for_each(|&inner| self.add(inner, setting.under(page)));
        }
    }

    fn add(&mut self, at: usize, setting: Setting) {
        let tree = setting.tree;
        let element = &tree.elements[at];
        if element.hidden && self.in_sight.contains(&element.id) || !self.met.insert(element.id) {
            return;
        }
        let name = tidy(&element.name);
        match element.kind {
            Kind::Label if tree.labels.values().any(|label| *label == at) => {}
            Kind::Label | Kind::Heading | Kind::Cell | Kind::Header => self.add_text(at, setting),
            Kind::Notice => self.add_notice(at, setting),
            Kind::Image => {}
            Kind::Canvas if element.rect.is_none_or(|rect| rect.width < 80 || rect.height < 60) => {}
            Kind::Canvas => _ = self.push_element(at, Role::Canvas, name, setting),
            Kind::Button => {
                self.push_element(at, Role::Button, tree.text(at), setting);
                // In GTK, what unfolds a section also holds it.
                if element.expanded == Some(true) {
                    self.add_children(at, setting);
                }
            }
            Kind::Link => _ = self.push_element(at, Role::Link, tree.text(at), setting),
            Kind::Checkbox | Kind::Radio | Kind::Edit | Kind::Spinner | Kind::Slider | Kind::Combo => {
                self.add_field(at, setting);
                // A frame may have a tick box for its title.
                let is_control = |inner: &usize| {
                    let inner = &tree.elements[*inner];
                    takes_a_value(inner) || matches!(inner.kind, Kind::Button | Kind::Checkbox | Kind::Radio)
                };
                if element.kind == Kind::Checkbox && tree.subtree(at).iter().skip(1).any(is_control) {
                    self.add_page(at, &tree.children[at], setting);
                }
            }
            Kind::MenuItem => self.add_menu_item(at, setting),
            Kind::TabList => self.add_tabs(at, setting),
            Kind::Tab => _ = self.push_element(at, Role::Tab, name, setting),
            Kind::Table => self.add_grid(at, setting),
            Kind::ListItem | Kind::TreeItem => self.add_item(at, setting),
            Kind::Pane | Kind::Row if name.is_empty() => self.add_children(at, setting),
            Kind::Pane | Kind::Row | Kind::MenuBar | Kind::Toolbar | Kind::Menu | Kind::List | Kind::Tree => {
                let role = match element.kind {
                    Kind::MenuBar | Kind::Toolbar => Role::Navigation,
                    Kind::Menu => Role::Menu,
                    Kind::List | Kind::Tree => Role::List,
                    _ => Role::Group,
                };
                let holder = self.push_around(at, role, name, setting);
                let covered = setting.covered
                    && !(matches!(element.kind, Kind::Menu | Kind::MenuBar)
                        && !setting.window.modal
                        && self.is_open(at, setting));
                self.add_children(at, Setting { covered, ..setting.under(holder) });
            }
        }
    }

    /// Whether this is a menu that shows, or a bar with one.
    fn is_open(&self, at: usize, setting: Setting) -> bool {
        let Tree { elements, children, .. } = setting.tree;
        elements[at].kind == Kind::Menu && !elements[at].hidden
            || children[at].iter().any(|&item| elements[item].expanded == Some(true))
    }

    fn add_text(&mut self, at: usize, setting: Setting) {
        let text = setting.tree.text(at);
        let role = match setting.tone {
            Some(_) => Role::Message,
            None if setting.tree.elements[at].kind == Kind::Heading => Role::Heading,
            None => Role::Text,
        };
        if !text.is_empty() {
            let own = self.push_element(at, role, text, setting);
            self.nodes[own].tone = setting.tone.flatten();
        }
    }

    fn add_notice(&mut self, at: usize, setting: Setting) {
        let (tree, first) = (setting.tree, self.nodes.len());
        let name = &tree.elements[at].name;
        let inner =
            Setting { tone: Some(name.eq_ignore_ascii_case("error").then_some(Tone::Error)), ..setting };
        self.add_children(at, inner);
        let is_said = self.nodes[first..].iter().any(|node| node.name == tidy(name));
        if !is_said && (name.trim().contains(' ') || self.nodes.len() == first) && !name.trim().is_empty() {
            self.add_text(at, inner);
        }
    }

    fn add_menu_item(&mut self, at: usize, setting: Setting) {
        let tree = setting.tree;
        let name = tidy(tree.elements[at].name.split('\t').next().unwrap_or_default());
        let name = if name.is_empty() { tree.text(at) } else { name };
        if name.is_empty() {
            return;
        }
        let item = self.push_element(at, Role::MenuItem, name.clone(), setting);
        self.nodes[item].aliases.clear();
        let is_inner = |child: &&usize| matches!(tree.elements[**child].kind, Kind::Menu | Kind::MenuItem);
        for &child in tree.children[at].iter().filter(is_inner) {
            match tree.elements[child].kind {
                Kind::Menu => self.add_children(child, setting.under(item)),
                _ => self.add(child, setting.under(item)),
            }
        }
    }

    /// In GTK, a tab holds its page.
    fn add_tabs(&mut self, at: usize, setting: Setting) {
        let tree = setting.tree;
        let (tabs, others): (Vec<usize>, Vec<usize>) =
            tree.children[at].iter().partition(|&&child| tree.elements[child].kind == Kind::Tab);
        let list = self.push_around(at, Role::Navigation, String::new(), setting);
        let is_named = |tab: &&usize| !tree.elements[**tab].name.trim().is_empty();
        tabs.iter().filter(is_named).chain(&others).for_each(|&child| self.add(child, setting.under(list)));
        tabs.into_iter().for_each(|tab| self.add_page(tab, &tree.children[tab], setting));
    }
}
