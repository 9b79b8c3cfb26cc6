//! `Set` on native controls. Whatever is not one, or does not read back, goes to `widgets`.

use super::pointer::{Approach, IDLE_PATIENCE, Intent, Patience, Spot};
use crate::driver::{Driver, stale, unless_stale};
use crate::frame::Frame;
use crate::process::platform::ARROWS_CHOOSE;
use crate::settle::{READ_AGAIN, Settle};
use crate::state::ElementId;
use serde::Deserialize;
use serde_json::json;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;
use steadyhand_core::action::Entry;
use steadyhand_core::page::{Node, Point, Role, Target};
use steadyhand_core::surface::{Outcome, ReadBack};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{FieldHints, Notation, Value, parse_value, pick_option, quoted, shows, spell};
use steadyhand_core::{Code, Problem, Result};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Family {
    Typed,
    Picked,
    List,
    Checkbox,
    Radio,
    File,
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Control {
    family: Family,
    kind: String,
    content: String,
    language: String,
    read_only: bool,
    /// It takes several lines, or several choices.
    multiple: bool,
    /// It has the browser's own list of suggestions, which need no picking.
    suggests: bool,
    /// The labels that a list offers, each with its index.
    choices: Vec<(String, usize)>,
    /// The place among them of the one that means nothing is chosen, or -1.
    blank: isize,
    /// Where it is, if it already has the focus with its old text selected.
    ready: Option<Spot>,
}

struct Filling<'a> {
    frame: &'a Frame<'a>,
    element: ElementId,
    entry: &'a Entry,
    hints: FieldHints,
    point: Option<Point>,
}

/// What may be said of a field's content.
pub fn shown(content: &str, concealed: bool) -> String {
    if concealed && !content.is_empty() { "•••".into() } else { content.into() }
}

fn digest(entry: &Entry) -> u64 {
    let mut hasher = DefaultHasher::new();
    entry.value.to_string().hash(&mut hasher);
    hasher.finish()
}

impl Frame<'_> {
    pub(super) async fn set(&self, element: ElementId, entry: &Entry) -> Result<Outcome> {
        let node = self.observed(element);
        let is_plain = matches!(entry.value, Value::Text(_) | Value::Number(_)) && node.role == Role::Textbox;
        // A frame's field must also be checked from each document above it.
        let opening = json!([element, is_plain && self.owner.is_none()]);
        let control = self.call::<Option<Control>>("openField", opening).await?.ok_or_else(stale)?;
        if entry.concealed {
            self.call::<()>("concealField", json!([element])).await?;
        }
        let mut filling = Filling { frame: self, element, entry, hints: hints(&node, &control), point: None };
        let content = filling.fill(&control, node.role).await.map_err(|problem| match problem.code {
            Code::ValueNotAccepted | Code::TargetAmbiguous if entry.concealed => {
                filling.refusal("did not take its value, which is not shown here as it is secret")
            }
            _ => problem,
        })?;
        // Noted as `read_back` will see it, so that a widget's own spelling holds until it changes.
        let held = if filling.point.is_some() { Some(content.clone()) } else { filling.content().await? };
        self.record(|record| record.filled.extend(held.map(|held| (element, (digest(entry), held)))));
        let point = filling
            .point
            .or(Some(Point { x: node.rect.x + node.rect.width / 2, y: node.rect.y + node.rect.height / 2 }));
        let shown = shown(&content, entry.concealed || control.kind == "password");
        Ok(Outcome { point, shown: Some(shown), ..Outcome::default() })
    }

    fn observed(&self, element: ElementId) -> Node {
        self.record(|record| record.fields.get(&element).cloned()).flatten().unwrap_or_default()
    }
}

fn hints(node: &Node, control: &Control) -> FieldHints {
    FieldHints {
        kind: if control.kind.is_empty() { node.kind.clone() } else { control.kind.clone() },
        label: node.label().into(),
        help: node.help.clone(),
        current: control.content.clone(),
        language: control.language.clone(),
    }
}

impl Filling<'_> {
    /// Returns what the field shows.
    async fn fill(&mut self, control: &Control, role: Role) -> Result<String> {
        let value = &self.entry.value;
        let is_widget = matches!(value, Value::Date(_))
            || role == Role::Select
            || role == Role::Combobox && !control.suggests;
        match control.family {
            _ if matches!(value, Value::File(_)) => self.attach(control).await,
            Family::File if *value == Value::Empty => self.attach(control).await,
            Family::File => Err(self.refusal("takes a file, which only an input of type file can give")),
            Family::Checkbox | Family::Radio => self.tick(control).await,
            Family::List => self.choose().await,
            Family::Other => self.hand_to_widgets().await,
            Family::Typed if is_widget => self.hand_to_widgets().await,
            _ if control.read_only && shows(value, &control.content, &self.hints) => {
                Ok(control.content.clone())
            }
            _ if control.read_only => Err(self.refusal("is read-only")),
            Family::Picked => self.assign().await,
            Family::Typed => self.type_over(control).await,
        }
    }

    async fn hand_to_widgets(&mut self) -> Result<String> {
        self.point = None;
        crate::widgets::set(self.frame, self.element, self.entry, &self.hints).await
    }

    async fn reach(&mut self) -> Result<()> {
        self.point = Some(self.frame.reach(self.element, Approach::new(Intent::Fill)).await?.into());
        Ok(())
    }

    async fn type_over(&mut self, control: &Control) -> Result<String> {
        let mut text = spell(&self.entry.value, &self.hints)?.replace("\r\n", "\n");
        if !control.multiple {
            text = text.replace(['\r', '\n'], " ");
        }
        self.point = control.ready.map(Point::from);
        if self.point.is_none() {
            self.reach().await?;
            if !self.frame.call("beginTyping", json!([self.element])).await? {
                return self.hand_to_widgets().await;
            }
        }
        // Some pages read a field only when a key comes up.
        let mut events = super::keyboard::key_events(if text.is_empty() { "Delete" } else { "End" })?;
        if !text.is_empty() {
            events.insert(0, ("Input.insertText", json!({ "text": text })));
        }
        self.frame.driver.inputs(events).await?;
        match self.leave(Settle::Briefly).await? {
            None => Ok(text),
            Some(content) if content == text => Ok(content),
            // A password that was trimmed or had its case changed is another password.
            Some(content)
                if control.kind != "password" && shows(&self.entry.value, &content, &self.hints) =>
            {
                Ok(content)
            }
            Some(_) => self.hand_to_widgets().await,
        }
    }

    async fn assign(&mut self) -> Result<String> {
        let text = spell(&self.entry.value, &self.hints)?;
        self.reach().await?;
        self.frame.call::<()>("assignValue", json!([self.element, text])).await?;
        match self.leave(Settle::Briefly).await? {
            None => Ok(text),
            Some(content) if shows(&self.entry.value, &content, &self.hints) => Ok(content),
            Some(_) => {
                Err(self.refusal(&format!("does not take {} as a {}", quoted(&text), self.hints.kind)))
            }
        }
    }

    async fn choose(&mut self) -> Result<String> {
        self.reach().await?;
        let mut patience = Patience::new(self.frame.driver);
        let mut last_look = false;
        let (control, picked) = loop {
            let control: Option<Control> =
                self.frame.call("inspectField", json!([self.element, false])).await?;
            let control = control.ok_or_else(stale)?;
            match self.pick(&control) {
                Ok(picked) => break (control, picked),
                Err(problem) if last_look => {
                    let message = format!("{}: {}", self.frame.describe(self.element), problem.message);
                    return Err(Problem::new(problem.code, message));
                }
                Err(_) if patience.lasts(Duration::ZERO).await? => {
                    self.frame.wait_for_change(READ_AGAIN).await?;
                }
                Err(_) => last_look = true,
            }
        };
        let (labels, indexes): (Vec<String>, Vec<usize>) = picked.into_iter().unzip();
        let wanted = labels.join(", ");
        if control.content == wanted {
            return Ok(wanted);
        }
        let key: Option<String> = match indexes[..] {
            [index] if ARROWS_CHOOSE => {
                self.frame.call("approachChoice", json!([self.element, index])).await?
            }
            _ => None,
        };
        if let Some(key) = &key {
            self.frame.press(key).await?;
        }
        unless_stale(
            self.frame.call::<()>("assignChoices", json!([self.element, indexes, key.is_some()])).await,
        )?;
        match self.leave(Settle::Fully).await? {
            Some(content) if content != wanted => Err(self.refusal(&format!(
                "went back to {} when {} was chosen",
                quoted(&content),
                quoted(&wanted)
            ))),
            _ => Ok(wanted),
        }
    }

    /// In the list's own order.
    fn pick(&self, control: &Control) -> Result<Vec<(String, usize)>> {
        let labels: Vec<String> = control.choices.iter().map(|(label, _)| label.clone()).collect();
        let each = |choices: &mut dyn Iterator<Item = &str>| -> Result<Vec<usize>> {
            choices.map(|choice| pick_option(&Value::Text(choice.trim().into()), &labels)).collect()
        };
        let mut places = match &self.entry.value {
            Value::Empty if control.multiple => Vec::new(),
            Value::Empty => {
                vec![usize::try_from(control.blank).map_err(|_| self.refusal("cannot be left empty"))?]
            }
            Value::Many(choices) if control.multiple || choices.len() == 1 => {
                each(&mut choices.iter().map(String::as_str))?
            }
            value => match (pick_option(value, &labels), value) {
                (Err(_), Value::Text(text)) if control.multiple => each(&mut text.split([',', ';', '\n']))?,
                (place, _) => vec![place?],
            },
        };
        places.sort_unstable();
        places.dedup();
        Ok(places.into_iter().map(|place| control.choices[place].clone()).collect())
    }

    async fn tick(&mut self, control: &Control) -> Result<String> {
        let wanted =
            match parse_value(&self.entry.value.to_string(), InputType::Boolean, &Notation::default()) {
                Ok(Value::Boolean(true)) => "yes",
                Ok(Value::Boolean(false) | Value::Empty) => "no",
                _ => {
                    return Err(self.refusal(&format!(
                        "takes yes or no, not {}",
                        quoted(&self.entry.value.to_string())
                    )));
                }
            };
        if control.content == wanted {
            return Ok(wanted.into());
        }
        if control.family == Family::Radio && wanted == "no" {
            return Err(self.refusal("can be cleared only by choosing another"));
        }
        self.point = Some(self.frame.click(self.element).await?);
        let mut content = self.leave(Settle::Fully).await?;
        // A component may show its new state late, and a second click would undo the first.
        let mut patience = Patience::new(self.frame.driver);
        while content.as_deref().is_some_and(|content| content != wanted) {
            if !patience.lasts(IDLE_PATIENCE).await? {
                return Err(self.refusal("did not change when it was clicked"));
            }
            unless_stale(self.frame.wait_for_change(READ_AGAIN).await)?;
            content = self.content().await?;
        }
        Ok(wanted.into())
    }

    /// A page may empty its input once it has taken the file, so nothing is read back.
    async fn attach(&mut self, control: &Control) -> Result<String> {
        let (driver, method) = (self.frame.driver, "DOM.setFileInputFiles");
        let path = match &self.entry.value {
            Value::File(path) if path.is_file() => Some(path),
            Value::File(_) => return Err(self.refusal("was to get a file that is not there")),
            _ => None,
        };
        let files = json!({ "files": Vec::from_iter(path.map(|path| path.to_string_lossy())) });
        if control.family == Family::File {
            self.frame.command_on(self.element, method, files).await?;
        } else {
            // Some buttons make their input only when pressed.
            driver.read(|state| state.file_chooser = None);
            self.frame.click(self.element).await?;
            self.frame.settle().await?;
            driver.clock.within(IDLE_PATIENCE, driver.until(|state| state.file_chooser.is_some())).await;
            let chooser = driver.read(|state| state.file_chooser.take());
            let (session, input) = chooser.ok_or_else(|| self.refusal("does not ask for a file"))?;
            driver.ask(&session, method, json!({ "files": files["files"], "backendNodeId": input })).await?;
        }
        self.frame.settle().await?;
        Ok(path.and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy().into())
    }

    /// What it holds once it has lost the focus and the page has reacted. `None` if the page
    /// replaced it, as a postback does.
    async fn leave(&self, how: Settle) -> Result<Option<String>> {
        let left = self.frame.call::<()>("leaveField", json!([self.element]));
        let (left, settled) = tokio::join!(left, self.frame.driver.settle(how));
        unless_stale(left.and(settled))?;
        self.content().await
    }

    async fn content(&self) -> Result<Option<String>> {
        Ok(unless_stale(self.frame.call("contentOf", json!([self.element])).await)?.flatten())
    }

    fn refusal(&self, why: &str) -> Problem {
        let field = self.frame.describe(self.element);
        Problem::new(Code::ValueNotAccepted, format!("{field} {why}. Check the row's value and the step."))
    }
}

impl Driver {
    pub(crate) async fn read_back(&self, target: Target, entry: &Entry) -> Result<ReadBack> {
        let differs =
            |content: &str, secret: bool| ReadBack::Differs(shown(content, secret || entry.concealed));
        if let Some(answer) = self.prompt_answer(target) {
            return Ok(if answer == entry.value.to_string() {
                ReadBack::Holds
            } else {
                differs(&answer, false)
            });
        }
        let Ok((frame, element)) = self.locate(target) else { return Ok(ReadBack::Gone) };
        let control =
            unless_stale(frame.call::<Option<Control>>("inspectField", json!([element, false])).await)?;
        let Some(control) = control.flatten() else { return Ok(ReadBack::Gone) };
        let as_set = frame
            .record(|record| record.filled.get(&element) == Some(&(digest(entry), control.content.clone())));
        let password = control.kind == "password";
        let holds = as_set == Some(true)
            || control.content == entry.value.to_string()
            || !password && shows(&entry.value, &control.content, &hints(&frame.observed(element), &control));
        Ok(if holds { ReadBack::Holds } else { differs(&control.content, password) })
    }
}
