//! A handle on one document, through which its scripts are called.

use crate::cdp::text;
use crate::driver::{Driver, stale};
use crate::scripts::PAGE_CALLS;
use crate::state::{ElementId, FrameState, State, parts_of};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use steadyhand_core::page::Target;
use steadyhand_core::{Code, Problem, Result};

/// Once the document is replaced, every call is `TargetStale`. Input is in `hands`, waiting in `settle`.
#[derive(Clone)]
pub struct Frame<'a> {
    pub(crate) driver: &'a Driver,
    pub(crate) id: String,
    pub(crate) serial: u64,
    pub(crate) session: String,
    /// The element that holds it. The top frame has none.
    pub(crate) owner: Option<Target>,
    isolated_context: String,
    page_context: String,
}

impl Driver {
    /// `None` until its document can run scripts.
    pub(crate) fn frame(&self, id: &str, frame: &FrameState) -> Option<Frame<'_>> {
        Some(Frame {
            driver: self,
            id: id.into(),
            serial: frame.serial,
            session: frame.session.clone(),
            owner: frame.owner,
            isolated_context: frame.isolated_context.clone()?,
            page_context: frame.page_context.clone()?,
        })
    }

    pub(crate) async fn top_frame(&self) -> Result<Frame<'_>> {
        let mut top = None;
        let found = self.until(|state| {
            top = state.frames.get(&state.front).and_then(|frame| self.frame(&state.front, frame));
            top.is_some()
        });
        self.clock.within(self.options.timeout, found).await;
        self.check()?;
        top.ok_or_else(|| self.give_up())
    }

    pub(crate) fn front_frames(&self) -> Vec<Frame<'_>> {
        self.read(|state| state.front_frames().filter_map(|(id, frame)| self.frame(id, frame)).collect())
    }

    pub(crate) fn locate(&self, target: Target) -> Result<(Frame<'_>, ElementId)> {
        let (serial, element) = parts_of(target);
        let find = |state: &mut State| {
            state
                .front_frames()
                .find(|(_, frame)| frame.serial == serial)
                .and_then(|(id, frame)| self.frame(id, frame))
        };
        Ok((self.read(find).ok_or_else(stale)?, element))
    }
}

impl<'a> Frame<'a> {
    /// Calls a top-level function of the isolated world's scripts, which may be async. `arguments`
    /// is an array. It is sent at once, and calls run in the order sent.
    pub fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: Value,
    ) -> impl Future<Output = Result<T>> + use<'a, T> {
        let answer = self.run(
            &self.isolated_context,
            "(name, args) => steadyhand.call(name, args)",
            [function.into(), arguments],
            true,
        );
        async { serde_json::from_str(text(&answer.await?["value"])).map_err(script_fault) }
    }

    /// Calls one of the `driverCalls` in the page's own world, whose answer is not to be trusted.
    pub(crate) fn call_page<T: DeserializeOwned + Default>(
        &self,
        function: &str,
        argument: Value,
    ) -> impl Future<Output = Result<T>> + use<'a, T> {
        let source = format!("(name, argument) => globalThis.{PAGE_CALLS}?.[name](argument)");
        let answer = self.run(&self.page_context, &source, [function.into(), argument], true);
        async {
            match answer.await {
                Ok(mut result) => Ok(serde_json::from_value(result["value"].take()).unwrap_or_default()),
                Err(problem) if problem.code == Code::TargetNotReady => Ok(T::default()),
                Err(problem) => Err(problem),
            }
        }
    }

    /// Runs a protocol command that takes the element as its `objectId`.
    pub(crate) async fn command_on(
        &self,
        element: ElementId,
        method: &str,
        mut params: Value,
    ) -> Result<Value> {
        let source = "(name, id) => steadyhand[name](id)";
        let handle =
            self.run(&self.isolated_context, source, ["elementOf".into(), element.into()], false).await?;
        let object = handle.get("objectId").ok_or_else(stale)?;
        params["objectId"] = object.clone();
        let answer = self.driver.ask(&self.session, method, params).await;
        self.driver.cdp.post(&self.session, "Runtime.releaseObject", json!({ "objectId": object }));
        answer
    }

    /// Its record, while its document lasts.
    pub(crate) fn record<T>(&self, with: impl FnOnce(&mut FrameState) -> T) -> Option<T> {
        self.driver.read(|state| {
            state.frames.get_mut(&self.id).filter(|frame| frame.serial == self.serial).map(with)
        })
    }

    fn run(
        &self,
        context: &str,
        source: &str,
        arguments: [Value; 2],
        by_value: bool,
    ) -> impl Future<Output = Result<Value>> + use<'a> {
        let call = json!({
            "functionDeclaration": source,
            "uniqueContextId": context,
            "arguments": arguments.map(|value| json!({ "value": value })),
            "returnByValue": by_value,
            "awaitPromise": by_value,
        });
        let answer = self.driver.ask(&self.session, "Runtime.callFunctionOn", call);
        async {
            let mut answer = answer.await?;
            match answer.get("exceptionDetails") {
                Some(details) => Err(script_fault(text(&details["exception"]["description"]))),
                None => Ok(answer["result"].take()),
            }
        }
    }
}

fn script_fault(cause: impl std::fmt::Display) -> Problem {
    let message = format!("Steadyhand could not work this part of the page. Please report this: {cause}");
    Problem::new(Code::TargetNotReady, message)
}
