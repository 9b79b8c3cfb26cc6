//! The screen of a run that is going: watching it, and taking it over.

use super::callers::Caller;
use super::reply::{Download, Failure, Outcome, refuse};
use super::sessions::Session;
use super::{SECOND, Service};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::Arc;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Aim, Entry, Press, Scroll};
use steadyhand_core::page::Point;
use steadyhand_core::value::Value;
use steadyhand_engine::{Controls, TakenOver};

type Hands = Arc<tokio::sync::Mutex<Option<TakenOver>>>;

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

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Gesture {
    /// The run takes no step from now until it is handed back.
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

impl Service {
    fn screens_of(&self, session: &Session) -> Outcome<(Screens, Controls, Hands)> {
        let screens = self
            .queue
            .taken(session.batch_id.as_ref().unwrap_or(&session.id))
            .map(|taken| taken.screens.clone());
        let own = screens.as_ref().and_then(|screens| screens.0.lock().get(&session.id).cloned());
        let found = screens.zip(own).map(|(screens, (controls, hands))| (screens, controls, hands));
        found.ok_or_else(|| {
            Failure::new(Code::Conflict, "This run has no screen now: it has not started, or has ended.")
        })
    }

    pub async fn screen(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<Download> {
        let (_, controls, _) = self.screens_of(&self.seen(caller, agent, id).await?)?;
        let Some(screenshot) = controls.screenshot() else {
            return refuse(Code::ActionBlocked, "This tool may take no screenshots.");
        };
        match tokio::time::timeout(2 * SECOND, screenshot).await {
            Ok(Some(jpeg)) => Ok(Download::picture(jpeg.to_vec())),
            _ => refuse(Code::Conflict, "The page cannot be pictured just now. Try again."),
        }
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
        let (screens, controls, hands) = self.screens_of(&session)?;
        let mut hands = hands.lock().await;
        let action = match gesture {
            Gesture::TakeOver if hands.is_some() => return Ok(true),
            Gesture::TakeOver => {
                let Ok(taken) = tokio::time::timeout(10 * SECOND, controls.take_over()).await else {
                    return refuse(
                        Code::Conflict,
                        "The run is in the middle of a step. Answer its question, or try again.",
                    );
                };
                *hands = Some(taken);
                return self.note(caller, "run.taken_over", id).await.map(|()| true).map_err(Into::into);
            }
            Gesture::HandBack => return Ok(screens.hand_back(id).is_none()),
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
        match hands.as_mut() {
            Some(hands) => Ok(hands.act(action).await.map(|()| true)?),
            None => refuse(Code::Conflict, "Take the run over first."),
        }
    }
}
