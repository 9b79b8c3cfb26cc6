//! Native dialogs. Alerts and leave-page prompts are accepted; a question is shown as nodes, and
//! answered only by an action on them.

use crate::cdp::text;
use crate::driver::Driver;
use crate::state::{ElementId, parts_of, target_of};
use serde_json::{Value, json};
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Node, Role};
use steadyhand_core::surface::{Event, Outcome};
use steadyhand_core::{Code, Problem, Result};

const ANSWER: ElementId = 2;
const OK: ElementId = 3;
const CANCEL: ElementId = 4;
const MOST_ALERTS: usize = 20;

pub struct Prompt {
    serial: u64,
    pub message: String,
    /// What its text box holds, if it has one.
    answer: Option<String>,
    concealed: bool,
}

impl Prompt {
    pub fn new(serial: u64, message: &str, answer: Option<String>) -> Self {
        Self { serial, message: message.into(), answer, concealed: false }
    }

    pub fn nodes(&self) -> Vec<Node> {
        let node = |element, role, name: &str| Node {
            target: target_of(self.serial, element),
            parent: (role != Role::Dialog).then_some(0),
            role,
            name: name.into(),
            ..Node::default()
        };
        let answer = self.answer.as_ref().map(|answer| Node {
            value: crate::hands::shown(answer, self.concealed),
            ..node(ANSWER, Role::Textbox, &self.message)
        });
        [node(0, Role::Dialog, &self.message), node(1, Role::Text, &self.message)]
            .into_iter()
            .chain(answer)
            .chain([node(OK, Role::Button, "OK"), node(CANCEL, Role::Button, "Cancel")])
            .collect()
    }
}

pub fn in_the_way() -> Problem {
    Problem::new(
        Code::UnexpectedDialog,
        "The page is asking a question in a dialog. Select OK or Cancel first.",
    )
}

impl Driver {
    pub(crate) fn on_dialog(&self, session: &str, dialog: &Value) {
        let (kind, message) = (text(&dialog["type"]), text(&dialog["message"]));
        self.overseer.event(Event::Dialog { kind: kind.into(), message: message.into() });
        if self.by_hand {
            return;
        }
        let asks = matches!(kind, "confirm" | "prompt");
        let kept = self.update(|state| {
            let serial = state.next_serial();
            let tab = state.tab_of_session(session).filter(|tab| tab.followed)?;
            if asks {
                let answer = (kind == "prompt").then(|| text(&dialog["defaultPrompt"]).into());
                tab.prompt = Some(Prompt::new(serial, message, answer));
                let id = tab.id.clone();
                if state.front != id {
                    state.bring_to_front(&id);
                }
            } else if kind == "alert" {
                let alert = Node {
                    target: target_of(serial, 0),
                    role: Role::Message,
                    name: message.into(),
                    ..Node::default()
                };
                let alerts = &mut state.alerts;
                alerts.drain(..alerts.len().saturating_sub(MOST_ALERTS));
                alerts.push(alert);
            }
            state.stirs += 1;
            asks.then_some(())
        });
        if kept.is_none() {
            self.cdp.post(session, "Page.handleJavaScriptDialog", json!({ "accept": !asks }));
        }
    }

    /// Closes the front tab's question, if it has one.
    pub(crate) async fn answer_prompt(&self, accept: bool) -> Result<()> {
        let open = self.update(|state| {
            let tab = state.front_tab_mut()?;
            Some((tab.session.clone(), tab.prompt.take()?))
        });
        let Some((session, prompt)) = open else { return Ok(()) };
        let answer = json!({ "accept": accept, "promptText": prompt.answer.unwrap_or_default() });
        self.ask(&session, "Page.handleJavaScriptDialog", answer).await.map(drop)
    }

    pub(crate) async fn act_on_prompt(&self, action: &Action<Entry>) -> Result<Outcome> {
        let serial = self.read(|state| Some(state.front_tab()?.prompt.as_ref()?.serial));
        let element =
            action.target().map(parts_of).map(|(of, element)| (Some(of) == serial).then_some(element));
        match (action, element) {
            (Action::Click { .. }, Some(Some(button @ (OK | CANCEL)))) => {
                self.answer_prompt(button == OK).await?
            }
            (Action::Key { keys, .. }, None | Some(Some(_))) if keys == "Enter" || keys == "Escape" => {
                self.answer_prompt(keys == "Enter").await?;
            }
            (Action::Set { value, .. } | Action::Type { value, .. }, None | Some(Some(ANSWER))) => {
                let shown = self.update(|state| {
                    let prompt = state.front_tab_mut()?.prompt.as_mut()?;
                    *prompt.answer.as_mut()? = value.value.to_string();
                    prompt.concealed = value.concealed;
                    Some(crate::hands::shown(&value.value.to_string(), value.concealed))
                });
                return Ok(Outcome { shown: Some(shown.ok_or_else(in_the_way)?), ..Outcome::default() });
            }
            _ => return Err(in_the_way()),
        }
        Ok(Outcome::default())
    }

    /// What the open question's text box holds, if this is its target.
    pub(crate) fn prompt_answer(&self, target: steadyhand_core::page::Target) -> Option<String> {
        self.read(|state| {
            let prompt = state.front_tab()?.prompt.as_ref()?;
            prompt.answer.clone().filter(|_| target == target_of(prompt.serial, ANSWER))
        })
    }
}
