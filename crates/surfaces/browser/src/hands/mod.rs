//! Does each kind of action.

mod fill;
mod keyboard;
mod navigation;
pub mod pointer;

pub use fill::shown;
pub use navigation::may_show;

use crate::driver::{Driver, stale, unless_stale};
use crate::frame::Frame;
use crate::settle::Settle;
pub use pointer::{Approach, Intent};
use pointer::{IDLE_PATIENCE, Patience};
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use steadyhand_core::action::{Action, Aim, Entry, Press};
use steadyhand_core::page::Target;
use steadyhand_core::surface::Outcome;
use steadyhand_core::{Code, Problem, Result};

impl Driver {
    pub(crate) async fn act(&self, actions: &[Action<Entry>]) -> Vec<Result<Outcome>> {
        let document =
            || self.read(|state| state.front_tab().map(|tab| (tab.document, tab.prompt.is_some())));
        let mut results = Vec::new();
        self.read(|state| state.acting = true);
        for (index, action) in actions.iter().enumerate() {
            let (start, before) = (Instant::now(), document());
            let more_to_fill = matches!(actions.get(index + 1), Some(Action::Set { .. }));
            let result = self.act_and_settle(action, more_to_fill).await;
            let microseconds = start.elapsed().as_micros() as u64;
            let ends = result.is_err() || document() != before;
            results.push(result.map(|outcome| Outcome { microseconds, ..outcome }));
            if ends {
                break;
            }
        }
        self.await_commits().await;
        self.read(|state| (state.acting, state.downloads.wanted) = (false, false));
        results
    }

    async fn act_and_settle(&self, action: &Action<Entry>, more_to_fill: bool) -> Result<Outcome> {
        self.check()?;
        if matches!(action, Action::Screenshot | Action::Extract { .. }) {
            return Ok(Outcome::default());
        }
        let (document, asked, downloads) = self.read(|state| {
            if !matches!(
                action,
                Action::Wait { .. } | Action::Scroll { .. } | Action::Hover { .. } | Action::Set { .. }
            ) {
                state.alerts.clear();
            }
            (state.front_tab().map(|tab| tab.document), state.has_prompt(), state.downloads.begun.len())
        });
        let mut outcome = match self.perform(action, asked).await {
            // The action's own doing: the next observation shows the question.
            Err(problem) if problem.code == Code::UnexpectedDialog && !asked => Outcome::default(),
            other => other?,
        };
        match action {
            // It has settled that far already.
            Action::Set { .. } if more_to_fill => {}
            Action::Scroll { .. } => self.settle(Settle::OnceDrawn).await?,
            _ => self.settle(Settle::Fully).await?,
        }
        if matches!(action, Action::Download { .. }) {
            self.await_download(downloads).await?;
        }
        outcome.download = self.finish_download(downloads).await.transpose()?;
        self.read(|state| match state.front_tab() {
            Some(tab) if tab.shows_error && tab.status.is_none() && Some(tab.document) != document => {
                Err(self.load_failure(tab))
            }
            _ => Ok(outcome),
        })
    }

    async fn perform(&self, action: &Action<Entry>, asked: bool) -> Result<Outcome> {
        let at = |point| Outcome { point: Some(point), ..Outcome::default() };
        let error_page = self
            .read(|state| state.front_tab().filter(|tab| tab.shows_error).map(|tab| self.load_failure(tab)));
        match action {
            Action::Navigate { url } => self.navigate(url).await?,
            Action::Back => return Ok(Outcome { no_effect: !self.go_back().await?, ..Outcome::default() }),
            Action::SwitchTab { index } => self.switch_tab(*index)?,
            Action::CloseTab => self.close_front_tab().await?,
            Action::Wait { milliseconds } => {
                self.ended
                    .run_until_cancelled(tokio::time::sleep(Duration::from_millis(*milliseconds)))
                    .await;
            }
            Action::Screenshot | Action::Extract { .. } => {}
            _ if asked => return self.act_on_prompt(action).await,
            // Input there could get past a bad certificate, or send the request again.
            _ if let Some(problem) = error_page => return Err(problem),
            Action::Click { aim, press, modifiers } => {
                return self.click(*aim, *press, modifiers).await.map(at);
            }
            Action::Hover { aim } => return self.hover(*aim).await.map(at),
            Action::Drag { from, via, to } => return self.drag(*from, via, *to).await.map(at),
            Action::Download { target, .. } => {
                self.read(|state| state.downloads.wanted = true);
                return self.click(Aim::Element(*target), Press::Single, "").await.map(at);
            }
            Action::Set { target, value } => {
                let (frame, element) = self.locate(*target)?;
                return frame.set(element, value).await;
            }
            Action::Type { target, value } => self.type_into(*target, value).await?,
            Action::Key { target, keys } => {
                if let Some(target) = target {
                    self.focus(*target).await?;
                }
                self.press(keys).await?;
            }
            Action::Scroll { target, way } => {
                let (frame, element) = match target {
                    Some(target) => self.locate(*target).map(|(frame, element)| (frame, Some(element)))?,
                    None => (self.top_frame().await?, None),
                };
                let moved: Option<bool> = frame.call("scrollPane", json!([element, way])).await?;
                return Ok(Outcome { no_effect: !moved.ok_or_else(stale)?, ..Outcome::default() });
            }
        }
        Ok(Outcome::default())
    }

    async fn focus(&self, target: Target) -> Result<Frame<'_>> {
        let (frame, element) = self.locate(target)?;
        frame.reach(element, Approach { observed: true, ..Approach::new(Intent::Fill) }).await?;
        if frame.call("takeFocus", json!([element])).await? {
            return Ok(frame);
        }
        // Editors and grids take the focus from a click, and pass it to a box of their own.
        if frame.record(|record| record.fields.get(&element).is_some_and(|node| node.role.is_pressable()))
            == Some(true)
        {
            let message =
                format!("{} does not take the keyboard. Select it instead.", frame.describe(element));
            return Err(Problem::new(Code::TargetNotReady, message));
        }
        frame.click(element).await?;
        self.settle(Settle::Instantly).await?;
        Ok(frame)
    }

    async fn type_into(&self, target: Option<Target>, entry: &Entry) -> Result<()> {
        let frame = match target {
            Some(target) => self.focus(target).await?,
            None => self.focused_frame().await?,
        };
        frame.call::<()>("concealTyping", json!([entry.concealed])).await?;
        // The last box of a code often sends the form by itself.
        unless_stale(frame.type_keys(&entry.value.to_string()).await)?;
        unless_stale(frame.call::<()>("concealTyping", json!([false])).await).map(drop)
    }

    async fn focused_frame(&self) -> Result<Frame<'_>> {
        for frame in self.front_frames() {
            if unless_stale(frame.call("holdsCaret", json!([])).await)? == Some(true) {
                return Ok(frame);
            }
        }
        self.top_frame().await
    }

    /// Waits for the run's download with this index to begin.
    async fn await_download(&self, index: usize) -> Result<()> {
        let begun =
            |state: &mut crate::state::State| state.downloads.begun.len() > index || state.has_prompt();
        let made_by_script =
            self.read(|state| state.front_tab().is_some_and(|tab| tab.url.starts_with("blob:")));
        if made_by_script
            && !self.read(begun)
            && self.top_frame().await?.call("saveShownFile", json!([])).await?
        {
            self.clock.within(self.options.timeout, self.until(begun)).await;
            self.finish_download(index).await;
            return self.leave_shown_file().await;
        }
        let mut patience = Patience::new(self);
        while self.clock.within(IDLE_PATIENCE / 8, self.until(begun)).await.is_none() {
            // The page knows nothing of a link's download until the site answers.
            let asked_for = self.read(|state| state.traffic.awaits_file(self.options.timeout));
            if !asked_for && !patience.lasts(IDLE_PATIENCE).await? {
                return Err(crate::downloads::failed("The click started no download."));
            }
        }
        self.settle(Settle::Fully).await
    }

    /// Sends them together to the front tab, and waits until it has handled them all.
    pub(crate) async fn inputs(&self, events: Vec<(&str, Value)>) -> Result<()> {
        let session = self.front_session()?;
        let answers: Vec<_> =
            events.into_iter().map(|(method, event)| self.ask(&session, method, event)).collect();
        for answer in answers {
            // A tab that the input closed does not answer.
            unless_stale(answer.await)?;
        }
        Ok(())
    }

    pub(crate) async fn input(&self, method: &str, event: Value) -> Result<()> {
        self.inputs(vec![(method, event)]).await
    }

    /// For a message that quotes the page.
    pub(crate) fn without_secrets(&self, message: String) -> String {
        self.read(|state| {
            let mut secrets: Vec<_> = state.concealed.iter().filter(|secret| !secret.is_empty()).collect();
            // One secret may be part of another, which must go whole.
            secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
            secrets.into_iter().fold(message, |message, secret| message.replace(secret, "•••"))
        })
    }
}
