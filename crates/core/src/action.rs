//! What a decider proposes and a surface does.

use crate::following::Grounding;
use crate::page::{Node, Point, Role, Target};
use crate::value::Value;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The kinds that guardrails name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    Navigate,
    Click,
    Type,
    Key,
    Scroll,
    Screenshot,
    Extract,
    Wait,
    Finish,
    Select,
    Upload,
    Download,
    Launch,
    /// Any write, however it was set off.
    Submit,
}

impl fmt::Display for ActionKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Where the pointer goes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// A spot that the element itself would receive.
    Element(Target),
    /// This far from the element's top left corner.
    Within(Target, Point),
    /// In the viewport, with no check of what is there.
    At(Point),
}

impl Aim {
    pub fn target(self) -> Option<Target> {
        match self {
            Self::Element(target) | Self::Within(target, _) => Some(target),
            Self::At(_) => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Press {
    #[default]
    Single,
    Double,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scroll {
    /// Most of a pane's height, so that no row is skipped.
    Down,
    Up,
    Left,
    Right,
    Top,
    Bottom,
}

/// `V` is a [`Source`] when proposed, and an [`Entry`] once the engine has resolved it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action<V> {
    /// To a web address, or to an app's.
    Navigate {
        url: String,
    },
    Back,
    /// `modifiers` are held meanwhile, as in `Control+Shift`.
    Click {
        aim: Aim,
        press: Press,
        modifiers: String,
    },
    Hover {
        aim: Aim,
    },
    /// `via` are points of the viewport to pass on the way.
    Drag {
        from: Aim,
        via: Vec<Point>,
        to: Aim,
    },
    /// Makes a field hold the value, whatever the widget, and reads it back. A checkbox takes a
    /// boolean, a radio `true`, a file input a file, and a grid cell is edited in place.
    Set {
        target: Target,
        value: V,
    },
    /// Types at the caret, after focusing the target if there is one. Nothing is cleared or read back.
    Type {
        target: Option<Target>,
        value: V,
    },
    /// One key or chord, as in `Enter` or `Control+a`, after focusing the target if there is one.
    Key {
        target: Option<Target>,
        keys: String,
    },
    /// The pane that holds the target, or else the page.
    Scroll {
        target: Option<Target>,
        way: Scroll,
    },
    /// Clicks and saves the file that results, even one that would be shown inline.
    Download {
        target: Target,
        output: Option<String>,
    },
    /// An index into the observation's tabs.
    SwitchTab {
        index: usize,
    },
    CloseTab,
    Wait {
        milliseconds: u64,
    },
    Screenshot,
    /// Records an output that was read from the nodes `from`; none means the address or title.
    Extract {
        output: String,
        value: serde_json::Value,
        from: Vec<Target>,
    },
}

impl<V> Action<V> {
    pub fn click(target: Target) -> Self {
        Self::Click { aim: Aim::Element(target), press: Press::Single, modifiers: String::new() }
    }

    pub fn target(&self) -> Option<Target> {
        match self {
            Self::Click { aim, .. } | Self::Hover { aim } | Self::Drag { from: aim, .. } => aim.target(),
            Self::Set { target, .. } | Self::Download { target, .. } => Some(*target),
            Self::Type { target, .. } | Self::Key { target, .. } | Self::Scroll { target, .. } => *target,
            Self::Extract { from, .. } => from.first().copied(),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<&V> {
        match self {
            Self::Set { value, .. } | Self::Type { value, .. } => Some(value),
            _ => None,
        }
    }

    /// `node` is the target as observed: it tells typing from choosing and uploading.
    pub fn kind(&self, node: Option<&Node>) -> ActionKind {
        match self {
            Self::Navigate { url } if crate::app::name_in(url).is_some() => ActionKind::Launch,
            Self::Navigate { .. } | Self::Back | Self::SwitchTab { .. } | Self::CloseTab => {
                ActionKind::Navigate
            }
            Self::Click { .. } | Self::Hover { .. } | Self::Drag { .. } => ActionKind::Click,
            Self::Set { .. } => match node.map(|node| node.role) {
                Some(Role::File) => ActionKind::Upload,
                Some(Role::Select | Role::Checkbox | Role::Radio | Role::Slider) => ActionKind::Select,
                _ => ActionKind::Type,
            },
            Self::Type { .. } => ActionKind::Type,
            Self::Key { .. } => ActionKind::Key,
            Self::Scroll { .. } => ActionKind::Scroll,
            Self::Download { .. } => ActionKind::Download,
            Self::Wait { .. } => ActionKind::Wait,
            Self::Screenshot => ActionKind::Screenshot,
            Self::Extract { .. } => ActionKind::Extract,
        }
    }

    /// The same action with `value` in place of its own. `value` is called only if it has one.
    pub fn with_value<W, E>(&self, value: impl FnOnce(&V) -> Result<W, E>) -> Result<Action<W>, E> {
        Ok(match self {
            Self::Set { target, value: old } => Action::Set { target: *target, value: value(old)? },
            Self::Type { target, value: old } => Action::Type { target: *target, value: value(old)? },
            Self::Navigate { url } => Action::Navigate { url: url.clone() },
            Self::Back => Action::Back,
            Self::Click { aim, press, modifiers } => {
                Action::Click { aim: *aim, press: *press, modifiers: modifiers.clone() }
            }
            Self::Hover { aim } => Action::Hover { aim: *aim },
            Self::Drag { from, via, to } => Action::Drag { from: *from, via: via.clone(), to: *to },
            Self::Key { target, keys } => Action::Key { target: *target, keys: keys.clone() },
            Self::Scroll { target, way } => Action::Scroll { target: *target, way: *way },
            Self::Download { target, output } => Action::Download { target: *target, output: output.clone() },
            Self::SwitchTab { index } => Action::SwitchTab { index: *index },
            Self::CloseTab => Action::CloseTab,
            Self::Wait { milliseconds } => Action::Wait { milliseconds: *milliseconds },
            Self::Screenshot => Action::Screenshot,
            Self::Extract { output, value, from } => {
                Action::Extract { output: output.clone(), value: value.clone(), from: from.clone() }
            }
        })
    }
}

/// Where a value comes from. A decider never holds a secret or a file's path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The input's whole value. If it is empty, the engine leaves the field alone, unless the field
    /// still shows an earlier row's value.
    Input(String),
    /// Something worked out from this input: one part of a date, or the choice that a yes stands for.
    Derived { input: String, value: Value },
    /// Written in the steps, or read from a page. Never a file.
    Literal(Value),
    /// From the stored credential that matches the field's frame; `credential` narrows that by name.
    Secret { part: SecretPart, credential: Option<String> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretPart {
    Username,
    Password,
    /// A fresh one-time code. Propose it with `Type` on the first box: the rest follow by themselves.
    Code,
}

/// A value ready for the surface.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub value: Value,
    /// Kept out of screenshots and messages.
    pub concealed: bool,
}

impl fmt::Debug for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.concealed { formatter.write_str("<concealed>") } else { self.value.fmt(formatter) }
    }
}

/// What a step is for, which decides whether the requests that it sets off are commits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Moves about, searches or fills in. What it posts is a write, but no commit.
    #[default]
    Browse,
    /// Part of signing in.
    SignIn,
    /// May file something ("Next", "OK", an unknown word after a form was filled): what it posts is a commit.
    MaySubmit,
    /// Files something: whatever it sends is a commit, a GET form or link too.
    Submit,
}

impl Purpose {
    pub fn submits(self) -> bool {
        matches!(self, Self::MaySubmit | Self::Submit)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub action: Action<Source>,
    /// Why, for the trace: usually the instruction's own words.
    pub reason: String,
    pub purpose: Purpose,
    /// No submitting step is expected after this one.
    pub last_submit: bool,
    /// Set where a written step chose the target.
    pub grounding: Option<Grounding>,
    /// The inputs whose values led its decider to this target or value.
    pub depends_on: Vec<String>,
}

impl Proposal {
    pub fn new(action: Action<Source>, reason: impl Into<String>) -> Self {
        Self {
            action,
            reason: reason.into(),
            purpose: Purpose::Browse,
            last_submit: false,
            grounding: None,
            depends_on: Vec::new(),
        }
    }
}
