//! Lets a person watch a run's surface, and take it over for a while.
//!
//! Invariant: what she sets off passes the same warden. A write with the row's values is a commit.

use crate::admission::plain_action;
use crate::ledger::{Cause, Halt};
use crate::run::Run;
use crate::seat::Place;
use crate::trace::step;
use secrecy::SecretString;
use std::sync::Arc;
use steadyhand_core::action::{Action, ActionKind, Entry};
use steadyhand_core::evidence::Step;
use steadyhand_core::gate::Verdict;
use steadyhand_core::surface::{Screenshot, Surface};
use steadyhand_core::{Code, Problem, Result};
use tokio::sync::OwnedMutexGuard;

const REASON: &str = "A person had the controls.";

#[derive(Clone)]
pub struct Controls {
    pub(crate) run: Arc<Run>,
    pub(crate) surface: Arc<dyn Surface>,
    /// Set for a run on a machine.
    pub place: Option<Place>,
}

/// The run takes no step until this is dropped.
pub struct TakenOver {
    controls: Controls,
    gestures: u32,
    step: Step,
    _hands: OwnedMutexGuard<()>,
}

impl Controls {
    pub fn run(&self) -> &str {
        &self.run.trace.run
    }

    /// `None` if the tool may take no screenshots.
    pub fn screenshot(&self) -> Option<Screenshot> {
        let verdict = self.run.job.decide(&plain_action(ActionKind::Screenshot, 0));
        (!matches!(verdict, Verdict::Deny(_))).then(|| self.surface.screenshot())
    }

    pub async fn export_session(&self) -> Result<SecretString> {
        self.surface.export_session().await
    }

    /// Waits for the step in hand to end. She could make a page show a password, so this is for its owner alone.
    pub async fn take_over(&self) -> TakenOver {
        self.run.hands_wanted.notify_one();
        let hands = self.run.hands.clone().lock_owned().await;
        let mut ledger = self.run.ledger.lock();
        ledger.halt.take_if(|halt| matches!(halt, Halt::Failed(why) if why.code == Code::AuthRequired));
        let serial = ledger.cause.serial + 1;
        ledger.cause = Cause { serial, by_hand: true, reason: REASON.to_owned(), ..Cause::default() };
        let step = step(ActionKind::Wait, "a person", REASON, "");
        TakenOver { controls: self.clone(), gestures: 0, step, _hands: hands }
    }
}

impl TakenOver {
    /// What she types is in no record.
    pub async fn act(&mut self, action: Action<Entry>) -> Result<()> {
        let Controls { run, surface, .. } = &self.controls;
        if run.ended.is_cancelled() {
            return Err(Problem::new(Code::Conflict, "The run has ended."));
        }
        self.gestures += 1;
        surface.act(&[action]).await.into_iter().try_for_each(|outcome| outcome.map(drop))
    }
}

impl Drop for TakenOver {
    fn drop(&mut self) {
        let result = format!("handed back after {} clicks and keys", self.gestures);
        let duration = jiff::Timestamp::now().duration_since(self.step.started_at);
        let duration_ms = duration.as_millis().unsigned_abs() as u64;
        self.controls.run.trace.note(Step { result, duration_ms, ..self.step.clone() });
    }
}
