//! What a surface sees: a tree of what a person could read or operate.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The kinds of an app's dialogs: file pickers, and a message with one button.
pub const OPENING: &str = "open";
pub const SAVING: &str = "save";
pub const NOTICE: &str = "notice";
/// The kind of the box in which a file picker takes a file's name.
pub const PATH: &str = "path";
/// The `field` of an app's main text area, which has no label.
pub const DOCUMENT: &str = "(document)";

/// Names one element. Opaque to all but the surface that issued it. An element keeps its target
/// from one observation to the next, and a target is never reused for another element.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Target(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    // Things to press.
    Button,
    Link,
    Tab,
    MenuItem,
    Option,
    TreeItem,
    /// Has no role, but reacts to the pointer.
    Clickable,
    // Things that hold a value.
    /// Inputs, text areas and rich-text editors.
    Textbox,
    /// A text box that suggests as one types.
    Combobox,
    /// A native or custom list to choose from, closed or open.
    Select,
    /// Switches too.
    Checkbox,
    Radio,
    Slider,
    /// A file input, even a hidden one, named by the label or button that opens it.
    File,
    // Things to read.
    Heading,
    /// A block of text. It includes the words of inline links, which are its children.
    #[default]
    Text,
    /// An alert, status, toast, banner, field error or the text of a native `alert()`.
    Message,
    Image,
    Canvas,
    // Things that hold others.
    Dialog,
    Form,
    /// A fieldset, radio group, section, card or other named region.
    Group,
    /// Navigation, header, footer, side bar, tab list or toolbar.
    Navigation,
    Menu,
    List,
    ListItem,
    Table,
    Row,
    /// Its name is its whole text; the controls in it are its children.
    Cell,
    /// A `th`, a column header or a `dt`.
    HeaderCell,
    Frame,
}

impl Role {
    pub fn is_pressable(self) -> bool {
        use Role::*;
        matches!(self, Button | Link | Tab | MenuItem | Option | TreeItem | Clickable)
    }

    pub fn is_field(self) -> bool {
        use Role::*;
        matches!(self, Textbox | Combobox | Select | Checkbox | Radio | Slider | File)
    }

    /// Its name is text that a person reads on the page.
    pub fn is_text(self) -> bool {
        use Role::*;
        matches!(self, Heading | Text | Message | ListItem | Cell | HeaderCell)
    }
}

/// How a message looks, from its role, markup and colour. Its words are not considered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Error,
    Warning,
    Success,
}

/// CSS pixels from the top left of the tab's viewport, through any frames.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    pub target: Target,
    /// The index of the nearest listed ancestor, which always comes earlier.
    pub parent: Option<usize>,
    pub role: Role,
    /// The accessible name or, failing that, the text that a person would take for it.
    pub name: String,
    /// Other words for it, best first: visible text that differs from the name, placeholder,
    /// title, an icon's name, words of its `name` and `id`.
    pub aliases: Vec<String>,
    /// Help text and placeholder, which often spell a format.
    pub help: String,
    /// What a field shows. A password shows bullets. Several choices are joined by ", ".
    pub value: String,
    /// An input's type (`password`, `date`, `search`, `submit`…), or `multiline`, `multiple`, `icon`, `alert`.
    pub kind: String,
    /// The `name` under which a form posts it.
    pub field: String,
    pub autocomplete: String,
    pub max_length: Option<u32>,
    /// The labels of a list's choices, where they are known without opening it. Long lists are cut.
    pub options: Vec<String>,
    /// Where a link leads, a form posts or a frame is, as a full address.
    pub url: String,
    /// For a field or button in a form, and for the form: `get` or `post`.
    pub method: String,
    /// For a field in a form: where that form posts.
    pub posts_to: String,
    /// For a cell: the text of its column's header.
    pub column: String,
    pub tone: Option<Tone>,
    pub checked: Option<bool>,
    /// Set on whatever opens a menu, list or section.
    pub expanded: Option<bool>,
    pub selected: bool,
    pub disabled: bool,
    pub read_only: bool,
    pub required: bool,
    pub invalid: bool,
    pub focused: bool,
    /// Behind a modal dialog or under an overlay.
    pub covered: bool,
    /// A pane with its own scroll bar and more content below.
    pub scrolls: bool,
    /// Not shown now, but inside a closed menu, tab or section. Listed only when asked for by word.
    pub concealed: bool,
    pub rect: Rect,
    /// Set by the engine: this text was not there before the last press or navigation.
    pub fresh: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observation {
    pub url: String,
    pub title: String,
    /// The page's declared language, such as `de-DE`.
    pub language: String,
    /// The HTTP status of the top document.
    pub status: Option<u16>,
    /// Changes whenever the top document is replaced or another tab comes to the front.
    pub document: u64,
    pub viewport: Rect,
    /// In document order.
    pub nodes: Vec<Node>,
    /// How many visible things were left out to stay within the size limit.
    pub omitted: usize,
    /// A request or timer that the last action set off is still pending, or the page says it is busy.
    pub busy: bool,
    /// The text of an open native `confirm()` or `prompt()`. The nodes are then that dialog alone:
    /// its message, a text box for a prompt, and the buttons OK and Cancel.
    pub prompt: Option<String>,
    pub tabs: Vec<Tab>,
    /// On a desktop: the product and process names of the process that owns the windows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub app: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tab {
    pub url: String,
    pub title: String,
    pub active: bool,
}

/// What to include beyond the default: every field, message, heading and dialog, and what is on or
/// near the screen, within a fixed size.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// Also whatever contains one of these phrases in any letter case, with its whole row or list item.
    pub words: Vec<String>,
    /// Everything, up to a hard limit. For reading whole tables and lists.
    pub everything: bool,
}

impl Look {
    /// An observation made for this look shows all that the other asks for.
    pub fn covers(&self, other: &Self) -> bool {
        (self.everything || !other.everything) && other.words.iter().all(|word| self.words.contains(word))
    }
}

impl Observation {
    pub fn is_app(&self) -> bool {
        !self.app.is_empty()
    }

    pub fn front_dialog(&self) -> Option<&Node> {
        self.nodes.iter().rfind(|node| node.role == Role::Dialog && !node.covered && !node.concealed)
    }

    pub fn position(&self, target: Target) -> Option<usize> {
        self.nodes.iter().position(|node| node.target == target)
    }

    pub fn node(&self, target: Target) -> Option<&Node> {
        self.nodes.iter().find(|node| node.target == target)
    }

    /// Nearest first.
    pub fn ancestors<'a>(&'a self, node: &Node) -> impl Iterator<Item = &'a Node> + use<'a> {
        let parent_of = |node: &Node| node.parent.and_then(|index| self.nodes.get(index));
        std::iter::successors(parent_of(node), move |node| parent_of(node))
    }

    /// What tells the node from its namesakes: its row's first words, its group's name or the heading above.
    pub fn section_of(&self, node: &Node) -> &str {
        let holds = |above: &&Node| {
            matches!(above.role, Role::Row | Role::ListItem)
                || !above.name.is_empty()
                    && matches!(above.role, Role::Group | Role::Dialog | Role::Navigation | Role::Menu)
        };
        let first_words = |holder: &Node| {
            let onwards = self.nodes.iter().skip_while(|other| other.target != holder.target);
            onwards.map(|inner| inner.name.as_str()).find(|name| !name.is_empty())
        };
        let before = self.nodes.iter().take_while(|other| other.target != node.target);
        let heading =
            || before.filter(|other| other.role == Role::Heading).last().map(|heading| heading.name.as_str());
        self.ancestors(node).find(holds).and_then(first_words).or_else(heading).unwrap_or_default()
    }

    /// The address of the document that holds the node.
    pub fn frame_url<'a>(&'a self, node: &Node) -> &'a str {
        self.ancestors(node).find(|above| above.role == Role::Frame).map_or(&self.url, |frame| &frame.url)
    }
}

impl Node {
    pub fn is_password(&self) -> bool {
        self.kind == "password"
    }

    /// The best words there are for it.
    pub fn label(&self) -> &str {
        if self.name.is_empty() { self.aliases.first().map_or("", String::as_str) } else { &self.name }
    }

    /// For messages and the trace: `button "Save"`.
    pub fn describe(&self) -> String {
        let role = format!("{:?}", self.role).to_lowercase();
        match self.label().char_indices().nth(80) {
            _ if self.label().is_empty() => format!("an unnamed {role}"),
            Some((cut, _)) => format!("{role} \"{}…\"", &self.label()[..cut]),
            None => format!("{role} \"{}\"", self.label()),
        }
    }
}
