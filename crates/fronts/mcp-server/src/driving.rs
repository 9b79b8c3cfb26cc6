//! The step-by-step tools: begin, observe, act, screenshot and finish.

use crate::pilot::{Answer, Order, Pilot};
use crate::steps::Step;
use crate::{object, reported};
use rmcp::model::{CallToolResult, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use steadyhand_core::outline::Detail;
use steadyhand_core::page::Look;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::Inputs;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Runner;
use steadyhand_runtime::engine::{Deciders, Job, Lane, Report, Row, Settings};
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::JoinHandle;

const MOST_ACTIONS: usize = 200;
const ACT: &str = "Does actions in order, stops at the first failure, and returns what changed once the page has settled. \
    Send several at once. set: makes any field hold `value` (text, YYYY-MM-DD date, a choice's label, true/false, or a list), \
    whatever the widget, and reads it back. type: keys at the caret. key: `value` such as Enter or Control+a. \
    click: `value` may hold modifiers such as Shift. scroll: `value` down, up, left, right, top or bottom, in the target's pane. \
    navigate: `value` is the address. wait: for the text `value`, or that many milliseconds. switch_tab: `value` is its number. \
    extract, download: keep the target as the output named `value`. upload: `value` names an offered file. \
    To sign in, set the fields with `secret`; you never see it.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Begin {
    url: String,
    /// What you are about to do, for the record
    goal: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Observe {
    /// Also show whatever contains this text, anywhere in a large page or a closed menu
    find: Option<String>,
    /// Show everything uncut, with links' addresses
    #[serde(default)]
    all: bool,
    /// Give each thing's @x,y and size, from now on
    #[serde(default)]
    boxes: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Act {
    actions: Vec<Step>,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

pub struct Driving {
    job: Arc<Job>,
    begin_description: String,
    /// The files that may be uploaded.
    files: Inputs,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The browser between runs, still signed in.
    idle: Option<Lane>,
    flight: Option<Flight>,
}

struct Flight {
    orders: mpsc::Sender<(Order, Answer)>,
    landing: JoinHandle<(Lane, Report)>,
}

impl Driving {
    pub(crate) const NAMES: [&str; 5] = ["begin", "observe", "act", "screenshot", "finish"];

    /// `tool` has no steps: it carries the allowed hosts and the guardrails.
    pub async fn new(tool: Tool, files: Inputs, runner: &Runner, settings: Settings) -> Result<Self> {
        let hosts: Vec<String> = tool.websites().iter().map(ToString::to_string).collect();
        let mut begin_description = format!(
            "Starts a run: opens an address in a browser, and returns the page as numbered lines. Allowed hosts: {}.",
            hosts.join(", ")
        );
        if !files.is_empty() {
            begin_description +=
                &format!(" Files to upload: {}.", files.keys().cloned().collect::<Vec<_>>().join(", "));
        }
        Ok(Self {
            job: runner.job(Arc::new(tool), settings).await?,
            begin_description,
            files,
            state: Mutex::default(),
        })
    }

    pub(crate) fn listings(&self) -> Vec<rmcp::model::Tool> {
        let looking = || ToolAnnotations::new().read_only(true);
        let [begin, observe, act, screenshot, finish] = Self::NAMES;
        vec![
            listing::<Begin>(begin, &self.begin_description),
            listing::<Observe>(
                observe,
                "Returns the whole page again. Seldom needed: act returns what changed.",
            )
            .annotate(looking()),
            listing::<Act>(act, ACT),
            listing::<Nothing>(
                screenshot,
                "A picture of the screen, for what has no text: drawings, colours, layout.",
            )
            .annotate(looking()),
            listing::<Nothing>(
                finish,
                "Ends the run, and returns its status and outputs as the site's own answers show them.",
            ),
        ]
    }

    pub(crate) async fn call(&self, name: &str, arguments: JsonObject) -> Result<CallToolResult> {
        let order = match name {
            "begin" => {
                let Begin { url, goal } = parsed(arguments)?;
                Order::Open { url, goal: goal.unwrap_or_else(|| "The client began here.".to_owned()) }
            }
            "observe" => {
                let Observe { find, all, boxes } = parsed(arguments)?;
                Order::Observe {
                    look: Look { words: find.into_iter().collect(), everything: all },
                    detail: Detail { boxes, everything: all },
                }
            }
            "act" => match parsed::<Act>(arguments)?.actions {
                actions if actions.len() <= MOST_ACTIONS => Order::Act(actions),
                _ => {
                    return Err(Problem::new(
                        Code::InvalidInput,
                        format!("Send at most {MOST_ACTIONS} actions at once."),
                    ));
                }
            },
            "screenshot" => Order::Screenshot,
            _ => Order::Finish,
        };
        let state = &mut *self.state.lock().await;
        if matches!(order, Order::Open { .. }) {
            state.land().await;
            state.flight = Some(self.take_off(state.idle.take()));
        }
        let no_run = || Problem::new(Code::InvalidInput, "No run is under way. Call begin first.");
        let (answer, answered) = oneshot::channel();
        let _ = state.flight.as_ref().ok_or_else(no_run)?.orders.send((order, answer)).await;
        match answered.await {
            Ok(result) => Ok(result),
            Err(_) => state.land().await.as_ref().map(reported).ok_or_else(no_run),
        }
    }

    fn take_off(&self, lane: Option<Lane>) -> Flight {
        let mut lane = lane.unwrap_or_else(|| Lane::new(self.job.clone()));
        let (orders, received) = mpsc::channel(1);
        let row = Row { inputs: self.files.clone(), ..Row::default() };
        let landing = tokio::spawn(async move {
            let report =
                lane.do_row(&row, &mut Deciders { job: Box::new(Pilot::new(received)), verify: None }).await;
            (lane, report)
        });
        Flight { orders, landing }
    }

    pub(crate) async fn close(&self) {
        let state = &mut *self.state.lock().await;
        state.land().await;
        if let Some(lane) = &mut state.idle {
            lane.close().await;
        }
    }
}

impl State {
    /// Ends the run under way, if there is one.
    async fn land(&mut self) -> Option<Report> {
        let Flight { orders, landing } = self.flight.take()?;
        drop(orders);
        let (lane, report) = landing.await.ok()?;
        self.idle = Some(lane);
        Some(report)
    }
}

/// Schemas are inlined, since some clients follow no `$ref`.
fn listing<T: JsonSchema>(name: &'static str, description: &str) -> rmcp::model::Tool {
    let settings = schemars::generate::SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = object(settings.into_generator().into_root_schema_for::<T>().to_value());
    schema.remove("title");
    schema.entry("properties").or_insert_with(|| serde_json::json!({}));
    rmcp::model::Tool::new(name, description.to_owned(), schema)
}

fn parsed<T: DeserializeOwned>(arguments: JsonObject) -> Result<T> {
    serde_json::from_value(arguments.into())
        .map_err(|error| Problem::new(Code::InvalidInput, format!("The arguments do not fit: {error}.")))
}
