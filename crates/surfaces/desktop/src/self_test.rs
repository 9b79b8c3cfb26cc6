//! Tries each part of the driver for real.

use crate::surface::Desktop;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Node, Role};
use steadyhand_core::surface::Surface;
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem, Result};

const SAMPLE: &str = "Grüße €5 日本 30% {A}";

impl Desktop {
    pub async fn self_test(&self, app: Option<&str>) -> Result<String> {
        self.timed(self.desk.check_input(None)).await?;
        let (windows, programs) =
            (self.timed(self.desk.windows()).await?.len(), self.desk.programs().await.len());
        let screen = format!(
            "{} × {}, with {windows} windows and {programs} programs",
            self.screen.width, self.screen.height
        );
        let Some(app) = app else { return Ok(screen) };
        let typing = self.try_typing(app).await;
        let launched: Vec<u32> =
            self.state.lock().opened.iter().filter_map(|opened| opened.launched).collect();
        for process in launched {
            self.desk.end(process).await;
        }
        Ok(format!("{screen}; {}", typing?))
    }

    /// It types only in an empty box of an app that it has started itself, and empties the box again.
    async fn try_typing(&self, app: &str) -> Result<String> {
        self.open_app(app).await?;
        let page = self.observe(&Look::default()).await?;
        let failed = |why: &str| Problem::new(Code::AppFailed, format!("{app} opened, but {why}."));
        self.screenshot()
            .await
            .ok_or_else(|| failed("no screenshot could be taken. Use a display of 24 or 32 bits"))?;
        if !self.app()?.has_tree {
            return Err(failed("it shows no controls. Only a model with vision can work it"));
        }
        let is_ours = self.state.lock().opened.iter().all(|opened| opened.launched.is_some());
        let is_free = |node: &&Node| {
            node.role == Role::Textbox && node.value.is_empty() && !node.read_only && !node.covered
        };
        let seen = format!("{app} shows {} controls", page.nodes.len());
        let Some(field) =
            page.nodes.iter().filter(is_free).max_by_key(|node| node.rect.height).filter(|_| is_ours)
        else {
            return Ok(format!(
                "{seen}; typing was not tried, since it was open already or has no empty box"
            ));
        };
        let entry = |value| Entry { value, concealed: false };
        let actions = [
            Action::click(field.target),
            Action::Type { target: Some(field.target), value: entry(Value::Text(SAMPLE.to_owned())) },
            Action::Set { target: field.target, value: entry(Value::Empty) },
        ];
        self.act(&actions).await.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(format!("{seen}, and took a click and Unicode text"))
    }
}
