//! The typed plan: what the steps ask for, with no page in sight.
//!
//! Invariant: every word of the instructions belongs to the `text` of some step.

use crate::intent::{self, Intent};
use steadyhand_core::action::Scroll;
use steadyhand_core::tool::Tool;

/// Stands for the values of a row that has none yet. Only a spreadsheet can find it.
pub(crate) const EMPTY_ROW: &str = "the first empty row";
pub(crate) const VACANT: &str = "empty|blank|free|unused|spare|vacant";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
}

/// Its `Display` says in one line how it was read.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// The author's own words.
    pub text: String,
    /// Within the instructions, from 1.
    pub line: usize,
    pub command: Command,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    /// A web address, or an app's.
    Open(Template),
    /// In an app: opens a file, or saves under that name.
    File {
        path: Template,
        saves: bool,
    },
    /// In an app: adds to the text that is there.
    Write {
        value: Template,
        caret: Caret,
        new_line: bool,
    },
    SignIn(Account),
    Press {
        target: Phrase,
        manner: Manner,
        /// Labels that run on into the next steps, longest first: "Save and add another". If the page
        /// has one, it is pressed and those steps are dropped.
        longer: Vec<Longer>,
    },
    /// Presses whatever sends the form that was filled. The verb tells "save" from "submit".
    Submit(String),
    /// With no `field`, the value is one input and goes where its name says.
    Set {
        value: Template,
        field: Option<Phrase>,
        way: Way,
    },
    /// A checkbox or switch.
    Tick {
        target: Phrase,
        on: bool,
    },
    /// Every input that no other step places.
    FillForm,
    Search {
        value: Template,
        field: Option<Phrase>,
    },
    /// As in `Enter` or `Control+s`.
    Key(String),
    Download {
        target: Phrase,
        output: Option<String>,
    },
    Drag {
        from: Phrase,
        to: Phrase,
    },
    Scroll {
        way: Scroll,
        pane: Option<Phrase>,
    },
    Back,
    SwitchTab(Tab),
    CloseTab,
    Screenshot,
    Pause {
        milliseconds: u64,
    },
    WaitUntil(Condition),
    /// The run fails unless it holds.
    Check(Condition),
    /// Accepts or dismisses a dialog or banner, if one is there.
    Answer {
        accept: bool,
    },
    /// `name` is a declared output, or else a value that only later steps use.
    Read {
        what: Phrase,
        name: String,
    },
    If {
        condition: Condition,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    ForEach {
        items: Phrase,
        all_pages: bool,
        body: Vec<Step>,
    },
    Repeat {
        times: u32,
        body: Vec<Step>,
    },
    /// A judgement that is left to the model in every run.
    Ask {
        task: String,
        names: Vec<String>,
    },
    /// Ends the run here, with nothing more done.
    Stop,
    /// A prohibition: what has these words is neither pressed nor filled.
    Avoid(String),
    /// Courtesy or scenery, which asks for nothing.
    Remark,
    Unparsed {
        left_over: String,
    },
}

/// Text with `{name}` holes, for inputs and for values read earlier.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Template(pub Vec<Piece>);

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Text(String),
    /// Spelled as the tool declares it, if it does.
    Name(String),
}

/// Which stored sign-in to use. Both are empty when any that fits the site will do.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Account {
    /// A credential's name or username, which must exist.
    pub name: Option<String>,
    /// Looser words, which may point to a credential or to a "Sign in with…" button.
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Click,
    /// "Go to", "open": nothing is to be done if the page is already there.
    Visit,
    Double,
    Right,
    Hover,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caret {
    Here,
    Start,
    End,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Longer {
    pub target: Phrase,
    /// How many of the following steps it takes in.
    pub absorbs: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Type,
    Choose,
    Attach,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Tab {
    Newest,
    First,
    Titled(Template),
}

/// Words that point at something on a page. "Orders in progress" may be a label, or a label and a
/// place: each way to take the words is kept, most literal first, and the page decides.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    pub written: String,
    /// Never empty.
    pub readings: Vec<Reading>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    /// Empty when only the kind or place is given: "the icon in the top right corner".
    pub label: Template,
    pub kind: Option<Kind>,
    /// From 1, or from -1 for the last.
    pub ordinal: Option<i32>,
    pub scopes: Vec<Scope>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Button,
    Link,
    Icon,
    Tab,
    Menu,
    /// An entry of a list or menu, or a search result.
    Item,
    Row,
    Field,
    Dropdown,
    Checkbox,
    Radio,
    List,
    Table,
    Column,
    Section,
    Page,
    Form,
    Dialog,
    Heading,
    Message,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Scope {
    /// Towards these edges: -1 is left or top, 1 is right or bottom, 0 is neither.
    Place {
        x: i8,
        y: i8,
    },
    /// In an unnamed part of the page: "in the dialog", "from the menu".
    Within(Kind),
    /// In the section, menu or list of this name.
    Under(Template),
    Beside(Template),
    /// In the row that shows all these values. With none, the row in hand: "in that row".
    Row(Vec<Template>),
    /// As `Reading::ordinal`.
    NthRow(i32),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    /// The page has finished loading.
    Settled,
    /// The page says that all went well.
    Success,
    /// The page says that something went wrong.
    Failure,
    Shows(Phrase),
    Enabled(Phrase),
    Ticked(Phrase),
    Compare {
        subject: Subject,
        test: Test,
        value: Template,
    },
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    /// An input, or a value read earlier.
    Name(String),
    /// A labelled value on the page.
    Shown(Phrase),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Equals,
    Contains,
    Above,
    Below,
    /// Neither blank nor "no". Has no value to compare with.
    Given,
}

impl Plan {
    /// Every step in the order written, those inside an "if" or a loop too.
    pub fn all_steps(&self) -> Vec<&Step> {
        self.steps.iter().flat_map(Step::with_inner).collect()
    }

    pub fn unparsed(&self) -> Vec<&Step> {
        let mut steps = self.all_steps();
        steps.retain(|step| matches!(step.command, Command::Unparsed { .. }));
        steps
    }

    /// Some step is not understood or asks the model, or the job is only talked about.
    pub fn needs_model(&self, tool: &Tool) -> bool {
        let is_the_models =
            |step: &&Step| matches!(step.command, Command::Unparsed { .. } | Command::Ask { .. });
        self.all_steps().iter().any(is_the_models) || self.only_talks(tool)
    }

    /// The tool has inputs, and its steps do no more than open the site.
    pub(crate) fn only_talks(&self, tool: &Tool) -> bool {
        let is_idle = |step: &Step| match &step.command {
            Command::Open(address) => address.names().next().is_none(),
            command => matches!(command, Command::SignIn(_) | Command::Remark | Command::Avoid(_)),
        };
        !tool.inputs.is_empty()
            && self.steps.iter().all(is_idle)
            && self.steps.iter().any(|step| step.text.split(' ').count() > 6)
    }

    /// Some step certainly files something, judged from its words alone.
    pub fn submits(&self) -> bool {
        let mut entered = false;
        self.all_steps().iter().any(|step| {
            entered |= step.command.enters_data();
            match step.command.intent() {
                Some(Intent::Decide) => true,
                Some(Intent::File) => entered,
                _ => false,
            }
        })
    }
}

impl Step {
    /// It only leaves the site as it was found: back to the start, or signed out.
    pub(crate) fn is_tidying(&self) -> bool {
        const PLACES: &str =
            "back|return|home|homepage|dashboard|close|quit|exit|sign out|log out|logout|log off|sign off";
        matches!(self.command, Command::Press { .. })
            && matches!(self.command.intent(), Some(Intent::Look | Intent::Unknown))
            && self.command.names().is_empty()
            && crate::words::mentions(&self.text, PLACES)
    }

    /// The key that a click's own words hold down.
    pub(crate) fn held_key(&self) -> Option<&'static str> {
        let Command::Press { .. } = self.command else { return None };
        let is_held = |key: &str| {
            let ways = format!(
                "{key} click|{key} key|{key} held|{key} down|{key} pressed|hold {key}|holding {key}|down {key}"
            );
            crate::words::mentions(&self.text, &ways)
        };
        let keys = [("shift", "Shift"), ("ctrl", "Control"), ("control", "Control")];
        keys.into_iter().find(|(word, _)| is_held(word)).map(|(_, key)| key)
    }

    /// This step, then the steps inside it.
    pub fn with_inner(&self) -> Vec<&Step> {
        let (first, second): (&[Step], &[Step]) = match &self.command {
            Command::If { then, otherwise, .. } => (then, otherwise),
            Command::ForEach { body, .. } | Command::Repeat { body, .. } => (body, &[]),
            _ => (&[], &[]),
        };
        std::iter::once(self).chain(first.iter().chain(second).flat_map(Step::with_inner)).collect()
    }
}

impl Command {
    /// It puts values into a form, other than a search.
    pub fn enters_data(&self) -> bool {
        match self {
            Self::Set { field: Some(field), .. } => intent::of(&field.label()) != Intent::Look,
            Self::Set { .. } | Self::Tick { .. } | Self::FillForm | Self::Write { .. } | Self::Ask { .. } => {
                true
            }
            _ => false,
        }
    }

    /// What its words say that a press does. `None` if it presses nothing.
    pub(crate) fn intent(&self) -> Option<Intent> {
        match self {
            Self::Press { manner: Manner::Hover, .. } => None,
            Self::Press { target, .. } => Some(intent::of(&target.label())),
            Self::Submit(_) | Self::File { saves: true, .. } => Some(Intent::Decide),
            Self::Key(keys) if keys.ends_with("Enter") || keys == "Control+s" => Some(Intent::Unknown),
            _ => None,
        }
    }

    /// The `{names}` that it uses, not counting the steps inside it.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::File { path: text, .. }
            | Self::Write { value: text, .. }
            | Self::Open(text)
            | Self::SwitchTab(Tab::Titled(text)) => text.names().collect(),
            Self::Set { value, field, .. } | Self::Search { value, field } => {
                value.names().chain(field.iter().flat_map(Phrase::names)).collect()
            }
            Self::Press { target, .. }
            | Self::Tick { target, .. }
            | Self::Download { target, .. }
            | Self::Scroll { pane: Some(target), .. }
            | Self::Read { what: target, .. }
            | Self::ForEach { items: target, .. } => target.names(),
            Self::Ask { names, .. } => names.iter().map(String::as_str).collect(),
            Self::Drag { from, to } => [from.names(), to.names()].concat(),
            Self::WaitUntil(condition) | Self::Check(condition) | Self::If { condition, .. } => {
                condition.names()
            }
            _ => Vec::new(),
        }
    }
}

impl Condition {
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Settled | Self::Success | Self::Failure => Vec::new(),
            Self::Shows(phrase) | Self::Enabled(phrase) | Self::Ticked(phrase) => phrase.names(),
            Self::Compare { subject: Subject::Name(name), value, .. } => {
                value.names().chain([name.as_str()]).collect()
            }
            Self::Compare { subject: Subject::Shown(phrase), value, .. } => {
                value.names().chain(phrase.names()).collect()
            }
            Self::Not(inner) => inner.names(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}

impl Phrase {
    pub fn labelled(label: Template) -> Self {
        Self { written: label.to_string(), readings: vec![Reading { label, ..Reading::default() }] }
    }

    /// The reading that takes the words furthest apart, which is the likeliest.
    pub fn plainest(&self) -> Option<&Reading> {
        self.readings.last()
    }

    /// The label of the plainest reading.
    pub fn label(&self) -> String {
        self.plainest().map(|reading| reading.label.to_string()).unwrap_or_default()
    }

    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.readings.iter().flat_map(Reading::templates).flat_map(Template::names).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

impl Reading {
    /// Its label, and the words of its scopes.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        std::iter::once(&self.label).chain(self.scopes.iter().flat_map(|scope| match scope {
            Scope::Under(text) | Scope::Beside(text) => std::slice::from_ref(text),
            Scope::Row(values) => values,
            _ => &[],
        }))
    }
}

impl Template {
    pub fn text(text: impl Into<String>) -> Self {
        Self(vec![Piece::Text(text.into())])
    }

    pub fn name(name: impl Into<String>) -> Self {
        Self(vec![Piece::Name(name.into())])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Name(name) => Some(name.as_str()),
            Piece::Text(_) => None,
        })
    }

    /// The name, if the template is that and nothing else.
    pub fn sole_name(&self) -> Option<&str> {
        match self.0.as_slice() {
            [Piece::Name(name)] => Some(name),
            _ => None,
        }
    }

    pub fn fill(&self, mut value_of: impl FnMut(&str) -> String) -> String {
        let text_of = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Name(name) => value_of(name),
        };
        self.0.iter().map(text_of).collect()
    }
}
