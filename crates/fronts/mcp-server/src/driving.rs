//! The step-by-step tools: begin, observe, act, screenshot and finish.

use crate::pilot::{Answer, Errand, Pilot};
use crate::{object, parsed, reported};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;
use steadyhand_core::order::Order;
use steadyhand_core::outline::Detail;
use steadyhand_core::page::Look;
use steadyhand_core::tool::{Concealer, Tool};
use steadyhand_core::value::Inputs;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::engine::{Deciders, Job, Lane, Report, Row, Settings};
use steadyhand_runtime::{Cast, Runner};
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::JoinHandle;

const MOST_ACTIONS: usize = 200;
const ACT: &str = "Does actions in order, stops at the first failure, and returns what changed once the page has settled. \
    Send several at once. set: makes any field hold `value` (text, YYYY-MM-DD date, a choice's label, true/false, or a list), \
    whatever the widget, and reads it back. type: keys at the caret. key: `value` such as Enter or Control+a. \
    click: `value` may hold modifiers such as Shift. scroll: `value` down, up, left, right, top or bottom, in the target's pane. \
    navigate: `value` is the address. wait: for the text `value`, or that many milliseconds. switch_tab: `value` is its number. \
    extract, download: keep the target as the output named `output`. upload: `value` names an offered file. \
    To sign in, set the fields with `secret`; you never see it.";

const LESSON: &str = "This job has not been learned yet. Do it for these inputs with act, then call finish: later calls will need no help. \
    Write each input as {name}, never as its text. Name an input in depends_on wherever its value led you to a target or choice. \
    To keep an output, extract the line that shows it, with `output` as its name and `value` as its exact characters.";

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
    actions: Vec<Order>,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

/// The hosts that a client may drive for ends of its own.
pub struct Hosts {
    job: Arc<Job>,
    begin_description: String,
    /// The files that may be uploaded.
    files: Inputs,
}

pub(crate) struct Driving {
    hosts: Option<Hosts>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The browser between runs, still signed in.
    idle: Option<Lane>,
    flight: Option<Flight>,
}

struct Flight {
    orders: mpsc::Sender<(Errand, Answer)>,
    landing: JoinHandle<(Lane, Report)>,
    /// It does a tool's job, under that tool's guardrails, in a browser of its own.
    is_lesson: bool,
}

impl Hosts {
    /// `tool` has no steps: it carries the allowed hosts and the guardrails.
    pub async fn new(tool: Tool, files: Inputs, runner: &Runner, settings: Settings) -> Result<Self> {
        let hosts: Vec<String> = tool.websites().iter().map(ToString::to_string).collect();
        let mut begin_description = format!(
            "Starts a run: opens an address in a browser, and returns the page as numbered lines. Allowed hosts: {}.",
            hosts.join(", ")
        );
        let apps: Vec<String> = tool.apps().iter().map(|name| steadyhand_core::app::address(name)).collect();
        if !apps.is_empty() {
            begin_description += &format!(" Desktop apps, by their addresses: {}.", apps.join(", "));
        }
        if !files.is_empty() {
            begin_description +=
                &format!(" Files to upload: {}.", files.keys().cloned().collect::<Vec<_>>().join(", "));
        }
        Ok(Self { job: runner.job(Arc::new(tool), settings).await?, begin_description, files })
    }
}

impl Driving {
    pub(crate) const NAMES: [&str; 5] = ["begin", "observe", "act", "screenshot", "finish"];

    pub(crate) fn new(hosts: Option<Hosts>) -> Self {
        Self { hosts, state: Mutex::default() }
    }

    pub(crate) fn listings(&self) -> Vec<rmcp::model::Tool> {
        let looking = || ToolAnnotations::new().read_only(true);
        let [begin, observe, act, screenshot, finish] = Self::NAMES;
        let begin = self.hosts.iter().map(|hosts| listing::<Begin>(begin, &hosts.begin_description));
        begin
            .chain([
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
            ])
            .collect()
    }

    pub(crate) async fn call(&self, name: &str, arguments: JsonObject) -> Result<CallToolResult> {
        let order = match name {
            "begin" => {
                let Begin { url, goal } = parsed(arguments)?;
                Errand::Open { url, goal: goal.unwrap_or_else(|| "The client began here.".to_owned()) }
            }
            "observe" => {
                let Observe { find, all, boxes } = parsed(arguments)?;
                Errand::Observe {
                    look: Look { words: find.into_iter().collect(), everything: all },
                    detail: Detail { boxes, everything: all },
                }
            }
            "act" => match parsed::<Act>(arguments)?.actions {
                actions if actions.len() <= MOST_ACTIONS => Errand::Act(actions),
                _ => {
                    return Err(Problem::new(
                        Code::InvalidInput,
                        format!("Send at most {MOST_ACTIONS} actions at once."),
                    ));
                }
            },
            "screenshot" => Errand::Screenshot,
            _ => Errand::Finish,
        };
        let state = &mut *self.state.lock().await;
        if let (Errand::Open { .. }, Some(hosts)) = (&order, &self.hosts) {
            state.land().await;
            let lane = state.idle.take().unwrap_or_else(|| Lane::new(hosts.job.clone()));
            let (orders, received) = mpsc::channel(1);
            let deciders = Deciders { job: Box::new(Pilot::new(received, None)), verify: None };
            let row = Row { inputs: hosts.files.clone(), ..Row::default() };
            state.flight = Some(Flight { orders, landing: take_off(lane, row, deciders), is_lesson: false });
        }
        state.send(order).await
    }

    /// Starts a tool's run for the client to carry on. If it completes, it leaves the tool's recipe.
    pub(crate) async fn teach(
        &self,
        tool: &Arc<Tool>,
        job: &Arc<Job>,
        cast: &Cast,
        row: Row,
    ) -> Result<CallToolResult> {
        let state = &mut *self.state.lock().await;
        state.land().await;
        let (orders, received) = mpsc::channel(1);
        let deciders = cast.led_by(Box::new(Pilot::new(received, Some(tool.clone()))));
        state.flight = Some(Flight {
            orders,
            landing: take_off(Lane::new(job.clone()), row, deciders),
            is_lesson: true,
        });
        let mut result =
            state.send(Errand::Observe { look: Look::default(), detail: Detail::default() }).await?;
        if state.flight.is_some() {
            let instructions = Concealer::of([tool.instructions.as_str()]).conceal(&tool.instructions);
            let page: String =
                result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect();
            let next = format!("{LESSON}\n\nThe job:\n{instructions}\n\n{page}");
            result.content = vec![ContentBlock::text(next.clone())];
            result.structured_content =
                Some(serde_json::json!({"status": "needs_input", "outputs": {}, "next": next}));
        }
        Ok(result)
    }

    pub(crate) async fn close(&self) {
        let state = &mut *self.state.lock().await;
        state.land().await;
        if let Some(lane) = &mut state.idle {
            lane.close().await;
        }
    }
}

fn take_off(mut lane: Lane, row: Row, mut deciders: Deciders) -> JoinHandle<(Lane, Report)> {
    tokio::spawn(async move {
        let report = lane.do_row(&row, &mut deciders).await;
        (lane, report)
    })
}

impl State {
    /// Gives the run's report if it ends without answering.
    async fn send(&mut self, errand: Errand) -> Result<CallToolResult> {
        let no_run = || Problem::new(Code::InvalidInput, "No run is under way. Call begin first.");
        let (answer, answered) = oneshot::channel();
        let _ = self.flight.as_ref().ok_or_else(no_run)?.orders.send((errand, answer)).await;
        match answered.await {
            Ok(result) => Ok(result),
            Err(_) => self.land().await.as_ref().map(reported).ok_or_else(no_run),
        }
    }

    /// Ends the run under way, if there is one.
    async fn land(&mut self) -> Option<Report> {
        let Flight { orders, landing, is_lesson } = self.flight.take()?;
        drop(orders);
        let (mut lane, report) = landing.await.ok()?;
        if is_lesson {
            lane.close().await;
        } else {
            self.idle = Some(lane);
        }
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
