//! Shows a turn's reasoning, calls and steps on standard error, as they happen.

use crate::output::plain;
use crate::terminal::tell;
use serde_json::json;
use std::path::PathBuf;
use steadyhand_core::Result;
use steadyhand_core::evidence::Evidence;
use steadyhand_runtime::Home;
use steadyhand_runtime::agent::{Call, Entry};
use steadyhand_runtime::service::Line;

pub struct Teller {
    home: Home,
    /// How many lines are told in full.
    told: usize,
    /// Of the call that is under way: how many of its steps are told, once its start is.
    steps: Option<usize>,
    screenshot: Option<PathBuf>,
}

impl Teller {
    pub fn new(home: Home) -> Self {
        Self { home, told: 0, steps: None, screenshot: None }
    }

    pub async fn catch_up(&mut self, transcript: &[Line]) -> Result<()> {
        while let Some(Line { entry, .. }) = transcript.get(self.told) {
            match entry {
                Entry::Reasoning { text, passed_over } => {
                    tell(&format!("· {}", plain(text)));
                    for passed in passed_over {
                        tell(&plain(&format!("    not {}: {}", passed.tool, passed.why)));
                    }
                }
                Entry::Call(call) if !self.follow(call).await? => break,
                _ => {}
            }
            self.told += 1;
        }
        Ok(())
    }

    /// Says whether the call has ended.
    async fn follow(&mut self, call: &Call) -> Result<bool> {
        let has_ended = !call.status.is_active();
        if self.steps.is_none() {
            tell(&plain(&format!("→ {} {}", call.tool, json!(call.inputs))));
        }
        let told = *self.steps.get_or_insert(0);
        if let Some(run) = &call.session_id {
            self.home.store.flush().await?;
            for recorded in self.home.store.find(run).await?.into_iter().flat_map(|run| run.steps).skip(told)
            {
                let step = &recorded.step;
                tell(&plain(&format!(
                    "  {:>3}. {} {}  ({})",
                    step.number, step.kind, step.target, step.reason
                )));
                if let Some(path) = recorded.screenshot.filter(|path| self.screenshot.as_ref() != Some(path))
                {
                    tell(&format!("       screenshot: {}", self.screenshot.insert(path).display()));
                }
                self.steps = self.steps.map(|told| told + 1);
            }
        }
        if has_ended {
            let run = call.session_id.as_ref().map(|run| format!(" (run {run})")).unwrap_or_default();
            tell(&plain(&format!("← {}: {}{run}", call.tool, call.status)));
            self.steps = None;
        }
        Ok(has_ended)
    }
}
