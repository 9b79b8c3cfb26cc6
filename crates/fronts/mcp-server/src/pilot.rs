//! The decider that a client feeds: it proposes what it is sent, and answers with the settled page.

use async_trait::async_trait;
use base64::Engine;
use rmcp::model::{CallToolResult, ContentBlock};
use std::collections::VecDeque;
use std::sync::Arc;
use steadyhand_core::action::{Action, Proposal};
use steadyhand_core::decider::{Decider, Decision, Turn};
use steadyhand_core::following::{Miss, Thinker};
use steadyhand_core::order::Order;
use steadyhand_core::outline::{Detail, Outline};
use steadyhand_core::page::{Look, Observation, Target};
use steadyhand_core::provenance::Provenance;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::{Inputs, fold, holds};
use steadyhand_core::{Code, Problem};
use tokio::sync::{mpsc, oneshot};

/// Words by which a job asks for different steps for different rows.
const RULE_WORDS: [&str; 12] = [
    "if",
    "unless",
    "otherwise",
    "when",
    "whenever",
    "depending",
    "except",
    "only",
    "else",
    "either",
    "over",
    "above",
];

pub enum Errand {
    Open { url: String, goal: String },
    Observe { look: Look, detail: Detail },
    Act(Vec<Order>),
    Screenshot,
    Finish,
}

/// Dropped unanswered if the run ends first.
pub type Answer = oneshot::Sender<CallToolResult>;

pub struct Pilot {
    orders: mpsc::Receiver<(Errand, Answer)>,
    task: Option<Task>,
    outline: Outline,
    /// What the client last asked to see. It stays in view until the page is replaced.
    look: (Look, u64),
    detail: Detail,
    picture: Option<String>,
    /// The tool whose job it is doing, if any, and what that run has been given and shown.
    lesson: Option<(Arc<Tool>, Provenance)>,
}

struct Task {
    answer: Answer,
    steps: VecDeque<Order>,
    done: usize,
    /// How many of `steps` the engine was last given.
    proposed: usize,
    shows_whole: bool,
}

impl Pilot {
    pub fn new(orders: mpsc::Receiver<(Errand, Answer)>, tool: Option<Arc<Tool>>) -> Self {
        Self {
            orders,
            task: None,
            outline: Outline::default(),
            look: Default::default(),
            detail: Detail::default(),
            picture: None,
            lesson: tool.map(|tool| (tool, Provenance::default())),
        }
    }

    /// The next decision for the task in hand, or how it ended.
    fn advance(&self, task: &mut Task, turn: &Turn) -> Result<Option<Decision>, Problem> {
        let done = turn.done.min(std::mem::take(&mut task.proposed));
        task.steps.drain(..done);
        task.done += done;
        turn.failure.map_or(Ok(()), |problem| Err(problem.clone()))?;
        while let Some(awaited) = task.steps.front().and_then(Order::awaited) {
            let wanted = fold(awaited);
            if turn.page.nodes.iter().any(|node| !node.concealed && fold(&node.name).contains(&wanted)) {
                task.steps.pop_front();
                task.done += 1;
            } else if turn.waited_out {
                return Err(Problem::new(Code::TargetNotFound, format!("\"{awaited}\" did not appear.")));
            } else {
                return Ok(Some(Decision::Wait { patient: true }));
            }
        }
        let propose = |step: &Order| match &self.lesson {
            Some((tool, provenance)) => provenance.propose(step, tool, &self.outline, turn.page),
            None => Ok(Proposal::new(step.action(&self.outline, turn.page)?, step.reason())),
        };
        let Some(first) = task.steps.front().map(propose) else { return Ok(None) };
        let first = match first {
            Err(Problem { code: Code::TargetNotFound, .. }) if turn.page.busy && !turn.waited_out => {
                return Ok(Some(Decision::Wait { patient: false }));
            }
            first => first?,
        };
        let rest = task.steps.iter().skip(1).map(propose).map_while(Result::ok);
        let proposals: Vec<Proposal> = std::iter::once(first).chain(rest).collect();
        task.proposed = proposals.len();
        Ok(Some(Decision::Act(proposals)))
    }

    fn answer(&mut self, task: Task, failure: Option<Problem>, turn: &Turn) {
        let mut text = match &failure {
            Some(problem) if task.done + task.steps.len() > 1 => format!(
                "Stopped after {} of {} actions. {problem}\n",
                task.done,
                task.done + task.steps.len()
            ),
            Some(problem) => format!("{problem}\n"),
            None => String::new(),
        };
        let content = match self.picture.take() {
            Some(picture) => ContentBlock::image(picture, "image/jpeg"),
            None => {
                let show = if task.shows_whole { Outline::whole } else { Outline::changes };
                text += &show(&mut self.outline, turn.page, self.detail);
                ContentBlock::text(text)
            }
        };
        let result = if failure.is_some() { CallToolResult::error } else { CallToolResult::success };
        // A client that has stopped waiting loses nothing: the steps are in the evidence.
        let _ = task.answer.send(result(vec![content]));
    }
}

#[async_trait]
impl Decider for Pilot {
    fn begin(&mut self, inputs: &Inputs) {
        self.lesson.iter_mut().for_each(|(tool, provenance)| *provenance = Provenance::new(tool, inputs));
    }

    fn look(&self) -> Option<Look> {
        let mut look = self.look.0.clone();
        // Only the next action's words: those of later ones would unveil things, and change the lines shown.
        look.words.extend(
            self.task.iter().flat_map(|task| task.steps.front()).flat_map(Order::words).map(str::to_owned),
        );
        Some(look)
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Decision {
        self.lesson.iter_mut().for_each(|(_, provenance)| provenance.see(turn.page));
        if self.look.1 != turn.page.document {
            self.look = (Look::default(), turn.page.document);
        }
        if let Some(mut task) = self.task.take() {
            match self.advance(&mut task, turn) {
                Ok(Some(decision)) => {
                    self.task = Some(task);
                    return decision;
                }
                ending => self.answer(task, ending.err(), turn),
            }
        }
        let Some((order, answer)) = self.orders.recv().await else { return Decision::Finish };
        let mut task = Task { answer, steps: VecDeque::new(), done: 0, proposed: 0, shows_whole: false };
        let decision = match order {
            Errand::Finish => return Decision::Finish,
            Errand::Open { url, goal } => {
                task.shows_whole = true;
                Decision::Act(vec![Proposal::new(Action::Navigate { url }, goal)])
            }
            Errand::Observe { look, detail } => {
                (self.look.0, self.detail, task.shows_whole) = (look, detail, true);
                Decision::LookAgain
            }
            Errand::Screenshot => {
                Decision::Act(vec![Proposal::new(Action::Screenshot, "The client asked to see the screen.")])
            }
            Errand::Act(steps) => {
                task.steps = steps.into();
                Decision::Resume
            }
        };
        self.task = Some(task);
        decision
    }

    fn see(&mut self, picture: &[u8]) {
        self.picture = Some(base64::engine::general_purpose::STANDARD.encode(picture));
    }
}

#[async_trait]
impl Thinker for Pilot {
    fn drives(&self) -> bool {
        true
    }

    fn take_on(&mut self, _: Option<&Miss>, _: Vec<String>) {}

    fn did_the_step(&self) -> bool {
        true
    }

    async fn pick(&mut self, _: &Miss, _: &Observation) -> Result<Option<Target>, Problem> {
        Ok(None)
    }

    /// The client has finished and cannot be asked, so one row stands for all only where the job has no rules.
    async fn generalise(&mut self, steps: &[String], _: Option<&str>) -> Result<Vec<String>, String> {
        let is_used = |word: &&&str| self.lesson.iter().any(|(tool, _)| holds(&tool.instructions, word));
        match RULE_WORDS.iter().find(is_used) {
            Some(word) => Err(format!(
                "The job says \"{word}\", so other rows may need other steps. These did this row, and can start a tool file's instructions: {}",
                steps.join(" ")
            )),
            None => Ok(steps.to_vec()),
        }
    }
}
