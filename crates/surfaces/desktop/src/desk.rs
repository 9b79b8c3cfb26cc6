//! The seam for a platform. A desk reports and delivers, and checks nothing.
//!
//! Its caller times every call out, so a call may block on a hung app, but must not hold up later
//! calls about other apps. All places are physical pixels of the whole desktop, and may be negative.

use async_trait::async_trait;
use std::time::Duration;
use steadyhand_core::Result;
use steadyhand_core::page::{Point, Rect};

/// The `automation_id` that marks a file picker whose box for the name may be hidden or unlabelled.
pub const FILE_PICKER: &str = "file picker";
/// The `value` of a password whose length cannot be told.
pub const UNCOUNTED: &str = "…";
/// A desk need read no more of one grid.
pub const MOST_CELLS: usize = 2000;

/// A program that can be started.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    /// Its file's name without folder or extension, then its product names.
    pub names: Vec<String>,
    /// The file and its arguments. No shell sees them.
    pub command: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum WindowKind {
    #[default]
    Main,
    Dialog,
    /// An open menu or drop-down list, which never has the focus itself.
    Popup,
}

/// A top-level window.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Window {
    pub id: u64,
    /// The process that owns it. 0 if that cannot be told.
    pub process: u32,
    pub title: String,
    pub kind: WindowKind,
    /// The app's other windows take no input meanwhile.
    pub modal: bool,
    pub minimised: bool,
    pub rect: Rect,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// Only holds others. With a name, it is a group.
    #[default]
    Pane,
    Label,
    Heading,
    /// An alert, information bar or status bar.
    Notice,
    Image,
    /// Drawn by the app, with nothing to read.
    Canvas,
    /// One that stays down has `checked`.
    Button,
    Link,
    /// Switches too.
    Checkbox,
    Radio,
    Edit,
    /// An edit with arrows, for a number or date.
    Spinner,
    Slider,
    /// A drop-down. If it can be typed in, it is `editable` or has an `Edit` inside.
    Combo,
    MenuBar,
    Menu,
    /// One that opens a submenu has `expanded`.
    MenuItem,
    Toolbar,
    TabList,
    Tab,
    List,
    ListItem,
    Tree,
    TreeItem,
    /// Holds headers, then rows of cells or the bare cells, which are put in rows by where they are.
    Table,
    Row,
    Header,
    Cell,
}

/// One control, as the platform describes it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Element {
    /// The same for as long as the control lives, and never another's on this desk.
    pub id: u64,
    /// The index of its parent, which comes earlier.
    pub parent: Option<usize>,
    pub kind: Kind,
    pub name: String,
    /// The id of the label that the app ties to it.
    pub labelled_by: Option<u64>,
    /// A tooltip, placeholder or description.
    pub help: String,
    /// The programmer's name for it.
    pub automation_id: String,
    /// Its text, number or present choice. For a password, one bullet for each character.
    pub value: String,
    /// A drop-down's choices, where they are known without opening it.
    pub options: Vec<String>,
    /// `None` if it is scrolled out of sight, or its place is not known.
    pub rect: Option<Rect>,
    pub checked: Option<bool>,
    pub expanded: Option<bool>,
    pub selected: bool,
    pub disabled: bool,
    pub editable: bool,
    pub multiline: bool,
    /// Its text has changed since the app last saved it.
    pub unsaved: bool,
    pub password: bool,
    pub focused: bool,
    /// Enter presses it.
    pub is_default: bool,
    /// It is a dialog, and its app takes no other input meanwhile.
    pub modal: bool,
    /// In a closed menu or on another tab.
    pub hidden: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// The key that gives this character, in a chord.
    Character(char),
    /// F1 to F24.
    Function(u8),
    Control,
    Shift,
    Alt,
    Meta,
    Enter,
    Tab,
    Escape,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    PageUp,
    PageDown,
    Up,
    Down,
    Left,
    Right,
    Menu,
}

/// Real input, as from the mouse and keyboard.
#[derive(Clone, PartialEq, Eq)]
pub enum Input {
    Move(Point),
    Press(Button),
    Release(Button),
    /// Notches of the wheel: right and down are positive.
    Wheel(Point),
    Down(Key),
    Up(Key),
    /// Any characters but control characters. They arrive literally, whatever the keyboard's layout.
    Text(String),
}

/// What may be asked of a control without input. None of it presses anything.
#[derive(Clone, PartialEq)]
pub enum Ask {
    Focus,
    ScrollIntoView,
    /// Selects a list's item or a grid's cell.
    Select,
    SetText(String),
    SetNumber(f64),
}

/// The whole desktop: four bytes a pixel, blue first, in rows from the top with no padding.
pub struct Picture {
    pub rect: Rect,
    pub pixels: Vec<u8>,
}

#[async_trait]
pub trait Desk: Send + Sync {
    /// `DESKTOP_UNAVAILABLE`, with the reason, if input would not arrive: the screen is locked or
    /// disconnected, or `window` belongs to a process with more rights.
    async fn check_input(&self, window: Option<&Window>) -> Result<()>;

    /// The installed programs that a person could start from a menu.
    async fn programs(&self) -> Vec<Program>;

    /// Starts it on this desktop, and gives its process.
    async fn launch(&self, program: &Program) -> Result<u32>;

    /// Ends a process that `launch` started, within moments. Any other is left alone.
    async fn end(&self, process: u32);

    /// Whether a process that `launch` started has ended well. `None` while it runs, and for any other.
    async fn exit_of(&self, _process: u32) -> Option<bool> {
        None
    }

    /// Whether any of its threads is computing or waiting for the disk.
    async fn is_working(&self, _process: u32) -> bool {
        false
    }

    /// How much it has written to disk so far. `None` if that cannot be told.
    async fn bytes_written(&self, _process: u32) -> Option<u64> {
        None
    }

    /// Asks for its top left corner to be there.
    async fn move_window(&self, _window: &Window, _to: Point) -> Result<()> {
        Ok(())
    }

    /// As by the cross in its frame. False if that takes Alt+F4.
    async fn ask_to_close(&self, _window: &Window) -> Result<bool> {
        Ok(false)
    }

    /// What a running process is called, like [`Program::names`]. Never from a window's title.
    async fn names_of(&self, process: u32) -> Vec<String>;

    /// Every app's windows that are shown or minimised, the topmost first. It asks no app.
    async fn windows(&self) -> Result<Vec<Window>>;

    /// The window that gets the keys.
    async fn focus(&self) -> Result<Option<u64>>;

    /// Restores and raises it, and asks for the focus.
    async fn activate(&self, window: &Window) -> Result<()>;

    /// The controls in a window, in reading order; none if it has no tree. Hidden ones are wanted
    /// only with `hidden`. A popup gives none if its items are in its owner's tree.
    async fn tree(&self, window: &Window, hidden: bool) -> Result<Vec<Element>>;

    /// One control as it is now, with no parent. `None` if it is gone.
    async fn element(&self, id: u64) -> Result<Option<Element>>;

    /// False if the control cannot do that.
    async fn ask(&self, id: u64, ask: &Ask) -> Result<bool>;

    /// Returns once the platform has queued all of it. Nothing stays held down after an error.
    async fn send(&self, inputs: &[Input]) -> Result<()>;

    /// Returns when the window's app has dealt with the input that was sent so far.
    async fn catch_up(&self, window: &Window) -> Result<()>;

    /// A count that grows whenever a window or control may have changed.
    fn changes(&self) -> u64;

    /// Returns when `changes` is no longer `seen`, or after `limit`.
    async fn wait_for_change(&self, seen: u64, limit: Duration);

    async fn picture(&self) -> Result<Picture>;

    /// Leaves nothing of its own behind. Apps on a person's desktop stay.
    async fn close(&self);
}
