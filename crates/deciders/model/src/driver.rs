//! The decider: asks the model, and turns its answers into proposals one at a time.

use crate::answer::{self, Answer, Ordered, Then};
use crate::meter::Meter;
use crate::{generalise, pick, prompt};
use async_trait::async_trait;
use std::sync::Arc;
use steadyhand_core::action::{Action, ActionKind, Proposal, Purpose, SecretPart, Source};
use steadyhand_core::cost::Usage;
use steadyhand_core::decider::{Account, Decider, Decision, Turn};
use steadyhand_core::following::{Miss, Thinker};
use steadyhand_core::model::{Picture, Prompt};
use steadyhand_core::outline::{Detail, Outline};
use steadyhand_core::page::{Look, Node, Observation, Role, Target};
use steadyhand_core::provenance::{Provenance, unusable};
use steadyhand_core::review::Question;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::{Inputs, quoted};
use steadyhand_core::{Code, Problem, Result};

/// Answers that led to nothing, in a row or in the same way.
const MOST_SETBACKS: usize = 3;

pub struct Driver {
    tool: Arc<Tool>,
    meter: Arc<Meter>,
    system: String,
    run: Run,
    task: Task,
}

#[derive(Default)]
struct Run {
    inputs: Inputs,
    provenance: Provenance,
    outline: Outline,
    usage: Usage,
    notes: Vec<String>,
    read: Vec<String>,
    has_given_password: bool,
    was_told_of_inputs: bool,
    /// What the site said when it last refused the row.
    rejection: Option<Problem>,
    /// The outline of the last page that a field was set on.
    form: String,
}

#[derive(Default)]
struct Task {
    miss: Option<Miss>,
    history: Vec<String>,
    /// What is left of the last answer.
    answer: Answer,
    /// The first of its actions, as the engine was last given them, each with its line for the history.
    proposed: Vec<(Proposal, String)>,
    look: Look,
    wants_picture: bool,
    picture: Option<Arc<[u8]>>,
    setbacks: usize,
    /// The outline that the last answer was given to.
    shown: String,
    did_the_step: bool,
}

impl Driver {
    pub fn new(tool: Arc<Tool>, meter: Arc<Meter>) -> Self {
        let system = format!("{}\n{}", include_str!("drive.txt"), prompt::job(&tool));
        Self { tool, meter, system, run: Run::default(), task: Task::default() }
    }

    async fn next(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        self.run.provenance.see(turn.page);
        self.take_stock(turn)?;
        loop {
            match self.advance(turn) {
                Ok(Some(decision)) => return Ok(decision),
                Ok(None) => {}
                Err(problem) if is_final(problem.code) => return Err(problem),
                Err(problem) => self.set_back(problem)?,
            }
            if turn.page.busy && !turn.waited_out {
                return Ok(Decision::Wait { patient: false });
            }
            if self.needs_picture(turn.page) {
                self.task.wants_picture = false;
                return Ok(Decision::Act(vec![Proposal::new(
                    Action::Screenshot,
                    "The model needs to see the screen.",
                )]));
            }
            match self.consult(turn.page).await {
                Err(problem) if problem.code == Code::ModelAnswerUnusable => self.set_back(problem)?,
                answer => self.task.answer = answer?,
            }
        }
    }

    /// Moves what the engine has done from the answer to the history.
    fn take_stock(&mut self, turn: &Turn) -> Result<()> {
        let done = turn.done.min(self.task.proposed.len());
        self.task.answer.actions.drain(..done);
        self.meter.charge(done, &mut self.run.usage);
        for (proposal, line) in std::mem::take(&mut self.task.proposed).into_iter().take(done) {
            let field = proposal.action.target().and_then(|target| turn.page.node(target));
            self.run.provenance.note(&proposal, field.map_or("", Node::label));
            match proposal.action {
                Action::Extract { output, .. } | Action::Download { output: Some(output), .. } => {
                    self.run.read.push(output)
                }
                Action::Set { value: Source::Secret { part, .. }, .. }
                | Action::Type { value: Source::Secret { part, .. }, .. } => {
                    self.run.has_given_password |= part == SecretPart::Password
                }
                Action::Set { .. } | Action::Type { .. } => self.run.form.clone_from(&self.task.shown),
                _ => {}
            }
            self.task.history.push(line);
            self.task.setbacks = 0;
        }
        if turn.no_effect {
            self.task.history.push("That had no effect.".to_owned());
        }
        match turn.failure.cloned() {
            Some(problem) if is_final(problem.code) => Err(problem),
            // One more try, in case it was the model that left something out.
            Some(problem)
                if problem.code == Code::SiteRejected
                    && self.run.rejection.replace(problem.clone()).is_some() =>
            {
                Err(problem)
            }
            Some(problem) => self.set_back(problem),
            None => Ok(()),
        }
    }

    fn set_back(&mut self, problem: Problem) -> Result<()> {
        self.task.answer = Answer::default();
        self.task.setbacks += 1;
        let line = format!("FAILED, and the rest of that answer was dropped: {}", problem.message);
        let repeats = self.task.history.iter().filter(|earlier| **earlier == line).count() + 1;
        self.task.history.push(line);
        if self.task.setbacks.max(repeats) < MOST_SETBACKS {
            return Ok(());
        }
        let message = format!(
            "{MOST_SETBACKS} answers from {} led to nothing. The last: {}",
            self.meter.card().name,
            problem.message
        );
        Err(self.run.rejection.take().unwrap_or(Problem::new(problem.code, message)))
    }

    /// The next decision from the answer in hand. `None` once it is used up.
    fn advance(&mut self, turn: &Turn) -> Result<Option<Decision>> {
        if let Some(check) = self.task.answer.safety_checks.pop() {
            let description = format!("go on, although the model's provider warns: {check}");
            return Ok(Some(Decision::Ask(Question::Action { description })));
        }
        if !self.task.answer.actions.is_empty() {
            return self.propose(turn).map(Some);
        }
        let Answer { then, message, .. } = std::mem::take(&mut self.task.answer);
        if !message.is_empty() {
            self.task.history.push(format!("You said ({then:?}): {message}"));
        }
        self.task.did_the_step = then == Then::Done;
        Ok(match then {
            Then::Look => None,
            Then::Find => {
                self.task.look = Look { everything: message.is_empty(), words: vec![message] };
                Some(Decision::LookAgain)
            }
            Then::Screenshot if !self.may_see() => {
                return Err(unusable("There are no screenshots in this run.".into()));
            }
            Then::Screenshot => {
                self.task.wants_picture = true;
                None
            }
            Then::Done | Then::RetryStep if self.task.miss.is_some() => Some(Decision::Finish),
            Then::Done => Some(self.finish(turn)?),
            Then::RetryStep => {
                return Err(unusable("The whole job is yours, so there is no step to retry.".into()));
            }
            Then::Ask => Some(Decision::Ask(Question::Information { question: message })),
            Then::Confirm => Some(Decision::Ask(Question::Action {
                description: format!("go on, and the model asks first: {message}"),
            })),
            Then::GiveUp => {
                let gave_up = Problem::new(Code::ModelGaveUp, format!("The model gave up: {message}"));
                Some(Decision::Fail(self.run.rejection.take().unwrap_or(gave_up)))
            }
        })
    }

    fn propose(&mut self, turn: &Turn) -> Result<Decision> {
        let mut proposed = Vec::new();
        for (index, ordered) in self.task.answer.actions.iter().enumerate() {
            // The press that files waits until the actions before it are known to be done.
            if index > 0 && ordered.files {
                break;
            }
            match self.proposal(ordered, turn.page) {
                Ok(proposal) => proposed.push((proposal.clone(), line(ordered, &proposal, turn.page))),
                Err(Problem { code, message }) if index == 0 => {
                    return Err(Problem::new(code, format!("\"{}\": {message}", ordered.order.reason())));
                }
                Err(_) => break,
            }
        }
        if proposed.first().is_some_and(|(first, _)| first.last_submit) {
            self.account_for_inputs()?;
        }
        self.task.proposed = proposed;
        Ok(Decision::Act(self.task.proposed.iter().map(|(proposal, _)| proposal.clone()).collect()))
    }

    fn proposal(&self, ordered: &Ordered, page: &Observation) -> Result<Proposal> {
        let Run { provenance, outline, .. } = &self.run;
        let mut proposal = provenance.propose(&ordered.order, &self.tool, outline, page)?;
        if self.run.has_given_password
            && matches!(proposal.action.value(), Some(Source::Secret { part: SecretPart::Password, .. }))
        {
            let message = "The site asked for the password again, so it is not tried again. Check it with `steadyhand credentials add`.";
            return Err(Problem::new(Code::SignInRejected, message));
        }
        if ordered.files {
            (proposal.purpose, proposal.last_submit) = (Purpose::Submit, true);
        }
        Ok(proposal)
    }

    /// An input may be left out, but not silently, and never cut short.
    fn account_for_inputs(&mut self) -> Result<()> {
        let left_out = self.run.provenance.left_out();
        if let Some((name, _)) = left_out.iter().find(|(_, is_begun)| *is_begun) {
            return Err(unusable(format!("Only a part of {{{name}}} was entered. Enter all of it.")));
        }
        if left_out.is_empty() || self.task.miss.is_some() {
            return Ok(());
        }
        let names = left_out.iter().map(|(name, _)| format!("{{{name}}}")).collect::<Vec<_>>().join(", ");
        if !std::mem::replace(&mut self.run.was_told_of_inputs, true) {
            return Err(unusable(format!(
                "Nothing was filed, since {names} went nowhere. Enter that, or file again if the job has no use for it."
            )));
        }
        self.run.notes.push(format!("The model entered {names} nowhere."));
        Ok(())
    }

    /// The engine goes on to look for proof of whatever was sent.
    fn finish(&mut self, turn: &Turn) -> Result<Decision> {
        if let Some(rejection) = self.run.rejection.take().filter(|_| !turn.committed) {
            return Ok(Decision::Fail(rejection));
        }
        let mut required = self.tool.outputs.iter().filter(|(_, output)| output.required);
        if let Some((name, _)) = required.find(|(name, _)| !self.run.read.contains(name)) {
            return Err(unusable(format!("The job is not done: the output {name} was not extracted.")));
        }
        if !self.tool.key.is_empty() && self.tool.outputs.is_empty() && !turn.committed {
            return Err(unusable("The job is not done: the site was sent nothing for this row.".into()));
        }
        Ok(Decision::Finish)
    }

    fn may_see(&self) -> bool {
        self.meter.card().sees && !self.tool.guardrails.blocked_actions.contains(&ActionKind::Screenshot)
    }

    fn needs_picture(&mut self, page: &Observation) -> bool {
        let needs_eyes = |node: &Node| {
            let is_on_screen = node.rect.y < page.viewport.height && node.rect.y + node.rect.height > 0;
            is_on_screen
                && !node.concealed
                && (node.role == Role::Canvas || node.role.is_pressable() && node.label().is_empty())
        };
        let is_wanted = self.task.wants_picture || self.tool.vision || page.nodes.iter().any(needs_eyes);
        let is_due = is_wanted && self.may_see() && page.prompt.is_none() && self.task.picture.is_none();
        // Empty until it comes, so that one that cannot be taken is not asked for again.
        is_due && self.task.picture.replace(Arc::new([])).is_none()
    }

    async fn consult(&mut self, page: &Observation) -> Result<Answer> {
        let (width, height) = (page.viewport.width.unsigned_abs(), page.viewport.height.unsigned_abs());
        let picture = self.task.picture.take().filter(|jpeg| !jpeg.is_empty()).map(|jpeg| Picture {
            jpeg,
            width,
            height,
        });
        let detail = Detail { boxes: picture.is_some(), everything: self.task.look.everything };
        self.task.shown = self.run.outline.whole(page, detail);
        let Task { miss, history, shown, .. } = &self.task;
        let text = prompt::turn(&self.tool, &self.run.inputs, miss.as_ref(), history, shown);
        let prompt = Prompt {
            system: self.system.clone(),
            text,
            picture,
            form: "act",
            schema: answer::schema(),
            most_tokens: 8000,
        };
        let mut answer = Answer::read(self.meter.ask(&prompt, &mut self.run.usage).await?)?;
        if let Some(words) = answer.planted.take() {
            let flag = format!("The model found instructions planted in {}: {}", page.url, quoted(&words));
            if let Some(first) = answer.actions.first_mut() {
                first.order.why = Some(format!("{} [{flag}]", first.order.why.take().unwrap_or_default()));
            }
            if !self.run.notes.contains(&flag) {
                self.run.notes.push(flag);
            }
        }
        Ok(answer)
    }
}

/// The model is not asked to find a way round these.
fn is_final(code: Code) -> bool {
    code.is_block() || matches!(code, Code::SignInRejected | Code::AuthRequired)
}

fn line(ordered: &Ordered, proposal: &Proposal, page: &Observation) -> String {
    let target = proposal.action.target().and_then(|target| page.node(target)).map(Node::describe);
    let value = ordered.order.text().ok().map(|text| format!("= {}", quoted(&text)));
    let parts = [
        Some(format!("{:?}", ordered.order.verb).to_lowercase()),
        ordered.order.output.clone(),
        target,
        value,
    ];
    let what = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
    format!("On {}: {what} ({})", quoted(&page.title), proposal.reason)
}

#[async_trait]
impl Decider for Driver {
    fn begin(&mut self, inputs: &Inputs) {
        // What an earlier attempt at this run spent still counts.
        let usage = self.run.usage;
        self.run = Run {
            inputs: inputs.clone(),
            provenance: Provenance::new(&self.tool, inputs),
            usage,
            ..Run::default()
        };
        self.task = Task::default();
    }

    fn look(&self) -> Option<Look> {
        Some(self.task.look.clone())
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Decision {
        self.next(turn).await.unwrap_or_else(Decision::Fail)
    }

    fn see(&mut self, picture: &[u8]) {
        self.task.picture = Some(picture.into());
    }

    fn hear(&mut self, words: &str) {
        self.run.provenance.hear(words);
        self.task
            .history
            .push(format!("A person answered: {}", if words.is_empty() { "yes" } else { words }));
    }

    async fn end(&mut self, _: bool) -> Account {
        let Run { usage, notes, .. } = std::mem::take(&mut self.run);
        Account { usage, notes }
    }
}

#[async_trait]
impl Thinker for Driver {
    fn drives(&self) -> bool {
        self.meter.card().drives
    }

    fn take_on(&mut self, miss: Option<&Miss>, done: Vec<String>) {
        let history = [std::mem::take(&mut self.task.history), done].concat();
        self.task = Task { miss: miss.cloned(), history, ..Task::default() };
    }

    fn did_the_step(&self) -> bool {
        self.task.did_the_step
    }

    async fn pick(&mut self, miss: &Miss, page: &Observation) -> Result<Option<Target>> {
        pick::pick(&self.meter, &mut self.run.usage, &self.tool, miss, page).await
    }

    async fn generalise(&mut self, steps: &[String], objection: Option<&str>) -> Result<Vec<String>, String> {
        generalise::generalise(&self.meter, &mut self.run.usage, &self.tool, steps, objection, &self.run.form)
            .await
    }
}
