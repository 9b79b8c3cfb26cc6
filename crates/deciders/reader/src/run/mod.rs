//! Works through a plan, one observed page at a time.

mod address;
mod agreeing;
mod calculators;
mod cell_finding;
mod closing;
mod conditions;
mod describing;
mod desktop;
mod dialogs;
mod documents;
mod echoes;
mod entering;
mod files;
mod forms;
mod helped;
mod last_resorts;
mod loops;
mod moving;
mod pass;
mod pressing;
mod progress;
mod purpose;
mod putting;
mod reading;
mod searching;
mod seeking;
mod sign_in;
mod spreadsheets;
mod tables;
mod ticking;
mod typing;
mod verdict;
mod wayfinding;

use crate::ground::view::View;
use crate::ground::{banner, notice};
use crate::plan::{Command, Plan, Step};
use async_trait::async_trait;
use pass::{Flow, Pass};
use progress::Progress;
use sign_in::Session;
use std::sync::Arc;
use steadyhand_core::decider::{Decider, Decision, Turn};
use steadyhand_core::page::{Look, Target};
use steadyhand_core::tool::Tool;
use steadyhand_core::value::Inputs;
use steadyhand_core::{Code, Problem};

/// How often in a row a target may go stale before the page counts as never still.
const MOST_SETBACKS: u32 = 8;

/// The built-in decider for plain English steps.
pub struct Reader {
    job: Job,
    session: Session,
    inputs: Inputs,
    progress: Progress,
    /// Where to go on from, by how many of the last proposals were done.
    checkpoints: Vec<Progress>,
    setbacks: u32,
    /// Where another decider says that some spots are.
    hints: Vec<(String, Target)>,
}

/// What stays the same for a whole batch.
struct Job {
    tool: Arc<Tool>,
    steps: Vec<Arc<Step>>,
    /// It looks a row up, and files nothing.
    verifying: bool,
    /// Why the steps cannot be run at all.
    fault: Option<Problem>,
    /// What the steps say to leave alone.
    avoided: Vec<String>,
    /// The labels that talk names on the way to the form.
    signposts: Vec<String>,
    /// The steps sign in with values of their own.
    spells_own_sign_in: bool,
    /// Names in the steps that mean an app, unless the window in front has something of that name.
    other_apps: Vec<String>,
}

impl Job {
    /// `check` counts the lines of the file, which a run may not have.
    fn line_of(&self, step: &Step) -> String {
        format!("Line {} of {}", step.line, if self.verifying { "`verify`" } else { "the steps" })
    }
}

impl Reader {
    pub fn new(tool: Arc<Tool>) -> Self {
        Self::of(crate::parse(&tool.instructions, &tool), tool, false)
    }

    /// Runs the tool's `verify`. It finishes if the row is on the site, and fails with `NotFound` only
    /// if the page shows that it is not.
    pub fn verifying(tool: Arc<Tool>) -> Self {
        Self::of(crate::parse(tool.verify.as_deref().unwrap_or_default(), &tool), tool, true)
    }

    /// Why its steps could not run on any page.
    pub fn fault(&self) -> Option<&Problem> {
        self.job.fault.as_ref()
    }

    pub(crate) fn of(plan: Plan, tool: Arc<Tool>, verifying: bool) -> Self {
        let avoided = plan.all_steps().into_iter().filter_map(|step| match &step.command {
            Command::Avoid(words) => Some(words.clone()),
            _ => None,
        });
        let job = Job {
            fault: fault(&plan, &tool),
            avoided: avoided.collect(),
            signposts: crate::parse::signposts(&plan, &tool),
            spells_own_sign_in: sign_in::is_spelled_with_values(&plan),
            other_apps: tool
                .named_apps()
                .into_iter()
                .filter(|own| !own.is_sure)
                .map(|own| own.name)
                .collect(),
            steps: reading::with_unread_outputs(plan, &tool).into_iter().map(Arc::new).collect(),
            tool,
            verifying,
        };
        Self {
            job,
            session: Session::default(),
            inputs: Inputs::new(),
            progress: Progress::default(),
            checkpoints: Vec::new(),
            setbacks: 0,
            hints: Vec::new(),
        }
    }

    /// Goes back to just after the last proposal that was done.
    fn take_stock(&mut self, turn: &Turn) -> Result<(), Problem> {
        let checkpoints = std::mem::take(&mut self.checkpoints);
        if turn.done + 1 < checkpoints.len()
            && let Some(progress) = checkpoints.into_iter().nth(turn.done)
        {
            self.progress = progress;
        }
        let Some(failure) = turn.failure else {
            self.setbacks = if turn.done > 0 { 0 } else { self.setbacks };
            return Ok(());
        };
        self.setbacks += 1;
        let view = &View::new(turn.page);
        let may_be_a_banner = || banner::consent(view).is_some() || notice::in_the_way(view).is_some();
        match failure.code {
            Code::TargetStale if self.setbacks <= MOST_SETBACKS => {}
            Code::TargetNotReady if self.setbacks == 1 && may_be_a_banner() => {
                self.progress.attempt.is_obstructed = true
            }
            _ => return Err(failure.clone()),
        }
        Ok(())
    }
}

fn fault(plan: &Plan, tool: &Tool) -> Option<Problem> {
    let refuse = |step: &Step, why: String| {
        Some(Problem::new(
            Code::StepNotUnderstood,
            format!("Line {} of the steps, \"{}\": {why} Nothing was done.", step.line, step.text),
        ))
    };
    let mut read: Vec<&str> = Vec::new();
    for step in plan.all_steps() {
        if let Command::Unparsed { left_over } = &step.command {
            let advice = "Write it as a plain step, such as \"Click Save\" or \"Enter {amount} in Amount\", and put labels in quotes.";
            return refuse(step, format!("the words \"{left_over}\" were not understood. {advice}"));
        }
        if let Some(name) = step
            .command
            .names()
            .into_iter()
            .find(|name| !tool.inputs.contains_key(*name) && !read.contains(name))
        {
            return refuse(
                step,
                format!(
                    "{{{name}}} is not an input, and no earlier step reads it. Add it under inputs, or correct its spelling."
                ),
            );
        }
        if let Command::Read { name, .. } = &step.command {
            read.push(name);
        }
    }
    let is_idle = plan.steps.iter().all(|step| matches!(step.command, Command::Remark | Command::Avoid(_)));
    is_idle.then(|| {
        Problem::new(
            Code::StepNotUnderstood,
            "The steps ask for nothing. Begin with one such as \"Open https://…\".",
        )
    })
}

#[async_trait]
impl Decider for Reader {
    fn begin(&mut self, inputs: &Inputs) {
        self.inputs.clone_from(inputs);
        self.progress = Progress::new(&self.job.steps);
        self.checkpoints.clear();
        self.setbacks = 0;
    }

    fn look(&self) -> Option<Look> {
        if self.job.fault.is_some() {
            return None;
        }
        self.progress.look(&self.job, &self.inputs)
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Decision {
        if let Some(fault) = &self.job.fault {
            return Decision::Fail(fault.clone());
        }
        let looked = self.look();
        self.progress.attempt.unplaced = None;
        if let Err(problem) = self.take_stock(turn) {
            return Decision::Fail(problem);
        }
        let mut pass = Pass {
            job: &self.job,
            session: &mut self.session,
            inputs: &self.inputs,
            hints: &self.hints,
            turn,
            view: &View::new(turn.page),
            looked: looked.unwrap_or_default(),
            checkpoints: vec![self.progress.clone()],
            progress: &mut self.progress,
            proposals: Vec::new(),
            is_outdated: false,
        };
        let flow = pass.run();
        let Pass { proposals, checkpoints, .. } = pass;
        if let (false, Some(last)) = (proposals.is_empty(), checkpoints.last()) {
            // Whatever was concluded after the last proposal rested on a page that it will change.
            self.progress = last.clone();
            self.checkpoints = checkpoints;
            return Decision::Act(proposals);
        }
        match flow {
            Flow::Next | Flow::Observe => Decision::LookAgain,
            Flow::Decide(decision) => decision,
        }
    }

    fn is_external(&self) -> bool {
        false
    }
}
