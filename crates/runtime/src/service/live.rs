//! The screen of a run that is going: watching it, and taking it over.

use super::callers::Caller;
use super::fleet::Request;
use super::queue::Taken;
use super::reply::{Download, Outcome, refuse};
use super::reviews::Review;
use super::sessions::Session;
use super::{SECOND, Service};
use base64::prelude::*;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::HashMap;
use std::sync::Arc;
use steadyhand_core::action::{Action, Aim, Entry, Press, Scroll};
use steadyhand_core::page::Point;
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::{Controls, TakenOver};

type Hands = Arc<tokio::sync::Mutex<Option<TakenOver>>>;

/// The answer to a gesture after which she does not have the controls.
const NOT_HERS: &str = "not hers";
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(10);

/// By run.
#[derive(Clone, Default)]
pub(super) struct Screens(Arc<Mutex<HashMap<String, (Controls, Hands)>>>);

impl Screens {
    pub fn add(&self, controls: Controls) {
        self.0.lock().insert(controls.run().to_owned(), (controls, Hands::default()));
    }

    pub fn remove(&self, run: &str) {
        self.0.lock().remove(run);
    }

    pub fn hand_back(&self, run: &str) -> Option<Controls> {
        let controls = self.0.lock().get(run)?.0.clone();
        self.add(controls.clone());
        Some(controls)
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Gesture {
    /// The run begins no step from now until it is handed back. The answer is false while the step in hand
    /// still goes on: ask again.
    TakeOver,
    /// In the screenshot's pixels.
    Click {
        x: u16,
        y: u16,
    },
    /// It is in no record.
    Type {
        text: String,
    },
    /// Such as Enter or Control+a.
    Key {
        keys: String,
    },
    Scroll {
        way: Scroll,
    },
    HandBack,
}

fn conflict<T>(message: &str) -> Result<T> {
    Err(Problem::new(Code::Conflict, message))
}

impl Service {
    /// Asks whichever replica has the run.
    async fn ask_about(
        &self,
        session: Session,
        request: impl FnOnce(String, String) -> Request,
    ) -> Result<String> {
        let subject = session.batch_id.unwrap_or_else(|| session.id.clone());
        let answer = self.ask_any(request(subject, session.id)).await?;
        answer.map_or_else(|| conflict("This run has no screen now: it has not started, or has ended."), Ok)
    }

    pub async fn screen(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<Download> {
        let session = self.seen(caller, agent, id).await?;
        let jpeg = self.ask_about(session, |subject, run| Request::Screen { subject, run }).await?;
        Ok(Download::picture(BASE64_STANDARD.decode(jpeg).unwrap_or_default()))
    }

    /// Only for the owner of the account, who could make the page show its password. Says whether she has the controls.
    pub async fn operate(&self, caller: &Caller, agent: &str, id: &str, gesture: Gesture) -> Outcome<bool> {
        let session: Session = self.seen(caller, agent, id).await?;
        if caller.email() != session.order.account {
            return refuse(
                Code::Forbidden,
                format!("Only {}, whose account this run uses, may take it over.", session.order.account),
            );
        }
        let answer =
            self.ask_about(session, |subject, run| Request::Operate { subject, run, gesture }).await?;
        Ok(answer != NOT_HERS)
    }

    fn own_screen(&self, subject: &str, run: &str) -> Option<(Arc<Taken>, Controls, Hands)> {
        let taken = self.queue.taken(subject)?;
        let (controls, hands) = taken.screens.0.lock().get(run).cloned()?;
        Some((taken, controls, hands))
    }

    /// In base64. `None` unless the run is in this process.
    pub(super) async fn picture_own(&self, subject: &str, run: &str) -> Result<Option<String>> {
        let Some((_, controls, _)) = self.own_screen(subject, run) else { return Ok(None) };
        let Some(screenshot) = controls.screenshot() else {
            return Err(Problem::new(Code::ActionBlocked, "This tool may take no screenshots."));
        };
        match tokio::time::timeout(2 * SECOND, screenshot).await {
            Ok(Some(jpeg)) => Ok(Some(BASE64_STANDARD.encode(jpeg))),
            _ => conflict("The page cannot be pictured just now. Try again."),
        }
    }

    pub(super) async fn operate_own(
        &self,
        subject: &str,
        run: &str,
        gesture: Gesture,
    ) -> Result<Option<String>> {
        let Some((taken, controls, hands)) = self.own_screen(subject, run) else { return Ok(None) };
        let action = match gesture {
            Gesture::TakeOver => return self.take_over(&taken, controls, hands).await.map(Some),
            Gesture::HandBack => return Ok(taken.screens.hand_back(run).map(|_| NOT_HERS.to_owned())),
            Gesture::Click { x, y } => Action::Click {
                aim: Aim::At(Point { x: x.into(), y: y.into() }),
                press: Press::Single,
                modifiers: String::new(),
            },
            Gesture::Type { text } => {
                Action::Type { target: None, value: Entry { value: Value::Text(text), concealed: false } }
            }
            Gesture::Key { keys } => Action::Key { target: None, keys },
            Gesture::Scroll { way } => Action::Scroll { target: None, way },
        };
        let mut hands = tokio::time::timeout(PATIENCE, hands.lock()).await.ok();
        match hands.as_mut().and_then(|hands| hands.as_mut()) {
            Some(hands) => hands.act(action).await.map(|()| Some(String::new())),
            None => conflict("Take the run over first."),
        }
    }

    /// Her place in line outlasts the call, so that a long step does not let the next one begin.
    async fn take_over(&self, taken: &Taken, controls: Controls, hands: Hands) -> Result<String> {
        let (service, account, run) =
            (self.shared()?, taken.work.order.account.clone(), controls.run().to_owned());
        let mut taking = tokio::spawn(async move {
            let mut hands = hands.lock().await;
            if hands.is_some() {
                return Ok(());
            }
            *hands = Some(controls.take_over().await);
            service.deed().audit(&account, "run.taken_over", controls.run(), json!({})).commit().await
        });
        if let Ok(Ok(noted)) = tokio::time::timeout(PATIENCE, &mut taking).await {
            return noted.map(|()| String::new());
        }
        if self.team.list(Review::of_run(&run)).await?.iter().any(Review::is_pending) {
            taking.abort();
            taken.screens.hand_back(&run);
            return conflict(
                "The run is waiting for an answer in the middle of a step. Answer its question first.",
            );
        }
        Ok(NOT_HERS.to_owned())
    }
}
