//! The actions that a model or an MCP client writes, and how each becomes a proposal.

use crate::action::{Action, Aim, Press, Scroll, SecretPart, Source};
use crate::outline::{Missing, Outline};
use crate::page::{Node, Observation, Point, Role};
use crate::tool::InputType;
use crate::value::{Notation, Value, fold, parse_value};
use crate::{Code, Problem, Result};
use schemars::JsonSchema;
use serde::Deserialize;

const MOST_TURNS: usize = 1000;
const LONGEST_WAIT: u64 = 30_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Drag,
    Set,
    Type,
    Key,
    Scroll,
    Upload,
    Download,
    Navigate,
    Back,
    SwitchTab,
    CloseTab,
    Wait,
    Extract,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Reference {
    Number(u32),
    Name(String),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Secret {
    Username,
    Password,
    Code,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Given {
    Text(String),
    Boolean(bool),
    Number(serde_json::Number),
    Several(Vec<String>),
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Order {
    #[serde(rename = "do")]
    pub verb: Verb,
    /// A number from the outline, or an exact name, which may be on a page still to come
    target: Option<Reference>,
    value: Option<Given>,
    /// For set and type, in place of value: that part of the stored credential
    pub secret: Option<Secret>,
    /// [x, y] in screenshot pixels; with a target, from its top left corner
    at: Option<[f64; 2]>,
    /// Where a drag ends
    to: Option<Reference>,
    /// As `at`, for the end of a drag
    to_at: Option<[f64; 2]>,
    /// Points in screenshot pixels for a drag to pass through
    #[serde(default)]
    via: Vec<[f64; 2]>,
    /// For extract and download: the name to keep it under
    pub output: Option<String>,
    /// Why, for the record
    pub why: Option<String>,
    /// In a job's run: the inputs whose values led you to this target or choice
    #[serde(default)]
    pub depends_on: Vec<String>,
}

impl Order {
    pub fn reason(&self) -> &str {
        self.why.as_deref().unwrap_or("The client asked for it.")
    }

    /// The text that a `wait` waits for.
    pub fn awaited(&self) -> Option<&str> {
        match &self.value {
            Some(Given::Text(text)) if self.verb == Verb::Wait && text.parse::<u64>().is_err() => Some(text),
            _ => None,
        }
    }

    /// The words that the page must be searched for, however large it is.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let names = [&self.target, &self.to].into_iter().flatten().filter_map(|reference| {
            if let Reference::Name(name) = reference { Some(name.as_str()) } else { None }
        });
        names.chain(self.awaited())
    }

    pub fn node<'a>(&self, outline: &Outline, page: &'a Observation) -> Result<Option<&'a Node>> {
        self.target.as_ref().map(|reference| self.find(reference, outline, page)).transpose()
    }

    pub fn action(&self, outline: &Outline, page: &Observation) -> Result<Action<Source>> {
        let find = |reference: &Option<Reference>| {
            reference.as_ref().map(|reference| self.find(reference, outline, page)).transpose()
        };
        let node = self.node(outline, page)?;
        let (maybe, needed) = (node.map(|node| node.target), || node.ok_or_else(|| lacks("a target")));
        let click = |press| {
            Ok(Action::Click { aim: aim(node, self.at)?, press, modifiers: self.text().unwrap_or_default() })
        };
        match self.verb {
            Verb::Click => click(Press::Single),
            Verb::DoubleClick => click(Press::Double),
            Verb::RightClick => click(Press::Right),
            Verb::Hover => Ok(Action::Hover { aim: aim(node, self.at)? }),
            Verb::Drag => {
                let to = match (find(&self.to)?, self.to_at) {
                    // A drag may end outside what it is measured from.
                    (Some(origin), Some([x, y])) => {
                        Aim::At(point([x + f64::from(origin.rect.x), y + f64::from(origin.rect.y)]))
                    }
                    (node, at) => aim(node, at)?,
                };
                if self.via.len() > MOST_TURNS {
                    return Err(lacks(&format!("at most {MOST_TURNS} points in `via`")));
                }
                let via = self.via.iter().copied().map(point).collect();
                Ok(Action::Drag { from: aim(node, self.at)?, via, to })
            }
            Verb::Set => Ok(Action::Set { target: needed()?.target, value: self.source(node)? }),
            Verb::Type => Ok(Action::Type { target: maybe, value: self.source(None)? }),
            Verb::Key => Ok(Action::Key { target: maybe, keys: self.text()? }),
            Verb::Scroll => {
                let way = self.text().map_or(Ok(Scroll::Down), |way| serde_json::from_value(way.into()));
                Ok(Action::Scroll {
                    target: maybe,
                    way: way.map_err(|_| lacks("a value of down, up, left, right, top or bottom"))?,
                })
            }
            Verb::Upload => Ok(Action::Set { target: needed()?.target, value: Source::Input(self.text()?) }),
            Verb::Download => Ok(Action::Download {
                target: needed()?.target,
                output: self.output.clone().or(self.text().ok()),
            }),
            Verb::Navigate => {
                let written = self.text()?;
                let origin = url::Url::parse(&page.url)
                    .ok()
                    .filter(|_| written.starts_with('/') && !written.starts_with("//"));
                let origin = origin.map(|here| here.origin().ascii_serialization()).unwrap_or_default();
                Ok(Action::Navigate { url: origin + &written })
            }
            Verb::Back => Ok(Action::Back),
            Verb::SwitchTab => Ok(Action::SwitchTab {
                index: self.text()?.parse().map_err(|_| lacks("a tab's number as its value"))?,
            }),
            Verb::CloseTab => Ok(Action::CloseTab),
            Verb::Wait => {
                let milliseconds: u64 =
                    self.text()?.parse().map_err(|_| lacks("a text or whole milliseconds as its value"))?;
                Ok(Action::Wait { milliseconds: milliseconds.min(LONGEST_WAIT) })
            }
            Verb::Extract => {
                let node = needed()?;
                Ok(Action::Extract {
                    output: self.output.clone().map_or_else(|| self.text(), Ok)?,
                    value: content(node, page),
                    from: vec![node.target],
                })
            }
        }
    }

    pub fn text(&self) -> Result<String> {
        match &self.value {
            Some(Given::Text(text)) => Ok(text.clone()),
            Some(Given::Number(number)) => Ok(number.to_string()),
            _ => Err(lacks("a text as its value")),
        }
    }

    fn source(&self, field: Option<&Node>) -> Result<Source> {
        let value = match (self.secret, &self.value, field) {
            (Some(secret), ..) => {
                let part = [SecretPart::Username, SecretPart::Password, SecretPart::Code][secret as usize];
                return Ok(Source::Secret { part, credential: self.text().ok() });
            }
            (None, Some(Given::Boolean(yes)), _) => Value::Boolean(*yes),
            (None, Some(Given::Several(choices)), _) => Value::Many(choices.clone()),
            (None, None, Some(field)) if field.checked.is_some() => Value::Boolean(true),
            (None, _, field) => typed(self.text()?, field),
        };
        Ok(Source::Literal(value))
    }

    fn find<'a>(&self, reference: &Reference, outline: &Outline, page: &'a Observation) -> Result<&'a Node> {
        let name = match reference {
            Reference::Name(name) => name,
            Reference::Number(number) => return numbered(*number, outline, page),
        };
        let wanted = fold(name);
        let named: Vec<&Node> =
            page.nodes.iter().filter(|node| !node.concealed && fold(node.label()) == wanted).collect();
        let fills = matches!(self.verb, Verb::Set | Verb::Type | Verb::Upload);
        let suits = |node: &Node| node.role.is_field() || !fills && node.role.is_pressable();
        let rank = |node: &Node| (suits(node), !node.covered);
        let best = named.iter().map(|node| rank(node)).max();
        match named.into_iter().filter(|node| Some(rank(node)) == best).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => match name.parse() {
                Ok(number) => numbered(number, outline, page),
                Err(_) => {
                    Err(Problem::new(Code::TargetNotFound, format!("Nothing here is called \"{name}\".")))
                }
            },
            ref several => Err(Problem::new(
                Code::TargetAmbiguous,
                format!("{} things are called \"{name}\". Use a number.", several.len()),
            )),
        }
    }
}

fn numbered<'a>(number: u32, outline: &Outline, page: &'a Observation) -> Result<&'a Node> {
    outline.find(number, page).map_err(|missing| match missing {
        Missing::Unknown => Problem::new(Code::TargetNotFound, format!("No outline has shown {number}.")),
        Missing::Changed => {
            Problem::new(Code::TargetStale, format!("{number} has gone or changed since it was shown."))
        }
    })
}

/// An ISO date is spelled as its field wants, and a yes or no sets a box. All else is entered as given.
fn typed(text: String, field: Option<&Node>) -> Value {
    let is_iso_date = text.len() == 10 && text.as_bytes()[4] == b'-';
    let kind = match field {
        Some(field) if field.checked.is_some() => InputType::Boolean,
        Some(_) if is_iso_date => InputType::Date,
        _ if text.is_empty() => return Value::Empty,
        _ => return Value::Text(text),
    };
    parse_value(&text, kind, &Notation::default()).unwrap_or(Value::Text(text))
}

fn point([x, y]: [f64; 2]) -> Point {
    Point { x: x.round() as i32, y: y.round() as i32 }
}

fn aim(node: Option<&Node>, at: Option<[f64; 2]>) -> Result<Aim> {
    match (node, at.map(point)) {
        (Some(node), None) => Ok(Aim::Element(node.target)),
        (Some(node), Some(point)) => Ok(Aim::Within(node.target, point)),
        (None, Some(point)) => Ok(Aim::At(point)),
        (None, None) => Err(lacks("a target or a point")),
    }
}

/// A table as rows of cells, a list as its items, and anything else as its text.
pub fn content(node: &Node, page: &Observation) -> serde_json::Value {
    let within = |holder: &Node, roles: &'static [Role]| {
        let target = holder.target;
        page.nodes.iter().filter(move |inner| {
            roles.contains(&inner.role) && page.ancestors(inner).any(|above| above.target == target)
        })
    };
    let texts =
        |holder, roles| within(holder, roles).map(|inner| inner.name.as_str()).collect::<serde_json::Value>();
    match node.role {
        Role::Table => {
            within(node, &[Role::Row]).map(|row| texts(row, &[Role::Cell, Role::HeaderCell])).collect()
        }
        Role::Row => texts(node, &[Role::Cell, Role::HeaderCell]),
        Role::List => texts(node, &[Role::ListItem]),
        role if role.is_field() => node.checked.map_or_else(|| node.value.as_str().into(), Into::into),
        _ => node.name.as_str().into(),
    }
}

fn lacks(what: &str) -> Problem {
    Problem::new(Code::InvalidInput, format!("This action needs {what}."))
}
