//! The loop: observe, decide, and hand the proposals to `steps` to gate, act and record.

use crate::entries::{Entries, Leftovers};
use crate::ledger::Halt;
use crate::proof::{Proof, Reaction, rate_limited};
use crate::run::Run;
use crate::sight::{Patience, Sight};
use crate::warden::Warden;
use parking_lot::Mutex;
use std::time::Duration;
use steadyhand_core::action::Action;
use steadyhand_core::decider::{Decider, Decision, Turn};
use steadyhand_core::evidence::Outputs;
use steadyhand_core::page::{Look, Observation};
use steadyhand_core::request::Field;
use steadyhand_core::surface::{Screenshot, Surface};
use steadyhand_core::{Code, Problem};

/// Turns that take no step are outside the budget, so they have a bound of their own.
const MOST_TURNS_WITHOUT_A_STEP: u32 = 5000;
/// A decider that takes longer is thinking, and the surface has time to spare.
const THINKING: Duration = Duration::from_millis(20);

/// One pass through a job's steps.
pub(crate) struct Attempt<'a> {
    pub run: &'a Run,
    pub warden: &'a Warden,
    pub surface: &'a dyn Surface,
    pub leftovers: &'a mut Leftovers,
    /// This turn's decider is outside this process: it is told of setbacks, and may go on after them.
    pub external: bool,
    pub outputs: Outputs,
    pub taken: u32,
    /// The last action was a scroll.
    pub is_scrolling: bool,
    pub entries: Entries,
    /// What was entered in apps since the last submitting press.
    pub unsent: Vec<Field>,
    /// The id of the press that has been released as a commit, until it is delivered.
    pub pressing: Option<u64>,
    pub has_launched: bool,
    pub sight: Sight,
    pub proof: Proof,
    /// The texts that the surface keeps out of screenshots.
    pub concealed: usize,
    /// Taken of this very page while an external decider was thinking, for the step that comes of that.
    pub idle_picture: Mutex<Option<Screenshot>>,
    /// The last setback that an external decider went on after, and that no commit has made good.
    setback: Option<Problem>,
}

/// What the decider hears about its last proposals.
#[derive(Default)]
pub(crate) struct Feedback {
    pub done: usize,
    pub failure: Option<Problem>,
    pub no_effect: bool,
    pub picture: Option<std::sync::Arc<[u8]>>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        run: &'a Run,
        warden: &'a Warden,
        surface: &'a dyn Surface,
        leftovers: &'a mut Leftovers,
    ) -> Self {
        Self {
            run,
            warden,
            surface,
            leftovers,
            external: false,
            outputs: Outputs::new(),
            taken: 0,
            is_scrolling: false,
            entries: Entries::default(),
            unsent: Vec::new(),
            pressing: None,
            has_launched: false,
            sight: Sight::default(),
            proof: Proof::default(),
            concealed: 0,
            idle_picture: Mutex::default(),
            setback: None,
        }
    }

    pub async fn drive(&mut self, decider: &mut dyn Decider) -> Result<(), Halt> {
        decider.begin(&self.run.inputs);
        self.conceal().await?;
        let mut feedback = Feedback::default();
        let mut patience = Patience::new();
        let mut waited_out = false;
        let (mut idle_turns, mut taken) = (0, 0);
        let mut unchanged: Option<(Observation, Option<Look>)> = None;
        let run = self.run;
        loop {
            let hands = match run.hands.try_lock() {
                Ok(hands) => hands,
                Err(_) => {
                    let hands =
                        tokio::time::timeout(run.job.tool.supervision.timeout, run.hands.lock()).await;
                    (patience, waited_out, unchanged) = (Patience::new(), false, None);
                    let message = "A person took the controls, and did not hand them back in time.";
                    hands.map_err(|_| Problem::new(Code::ReviewTimeout, message))?
                }
            };
            self.external = decider.is_external();
            idle_turns = if taken == self.taken { idle_turns + 1 } else { 0 };
            taken = self.taken;
            if idle_turns > MOST_TURNS_WITHOUT_A_STEP && !self.external {
                return Err(Problem::new(
                    Code::NoProgress,
                    "The page never stopped changing long enough to go on.",
                )
                .into());
            }
            let look = decider.look();
            let page = match unchanged.take().filter(|(_, looked)| {
                look.as_ref().zip(looked.as_ref()).is_some_and(|(look, looked)| looked.covers(look))
            }) {
                Some((page, _)) => page,
                None => self.observe(look.clone()).await?,
            };
            match self.review(&page, waited_out) {
                Ok(Reaction::GoOn) => {}
                Ok(Reaction::Pending) => {
                    waited_out = self.wait(&mut patience, true).await?;
                    continue;
                }
                Err(halt) => feedback.failure = Some(self.survive(halt)?),
            }
            match self.consult(decider, &page, std::mem::take(&mut feedback), waited_out).await {
                Decision::Act(proposals) => {
                    // A person may take over during a pause, which is a turn of its own.
                    if proposals.first().is_some_and(|first| matches!(first.action, Action::Wait { .. })) {
                        drop(hands);
                    }
                    feedback = self.perform(&proposals, &page).await?;
                    (patience, waited_out) = (Patience::new(), false);
                    if proposals.iter().all(|own| matches!(own.action, Action::Extract { .. })) {
                        unchanged = self.unless_changed(page, look).await?;
                    }
                }
                // The time that such a decider took to think was no wait for the page.
                Decision::LookAgain if self.external => (patience, waited_out) = (Patience::new(), false),
                Decision::LookAgain => {}
                Decision::Resume => {
                    (patience, waited_out) = (Patience::new(), false);
                    unchanged = self.unless_changed(page, look).await?;
                }
                Decision::Wait { .. } if waited_out => {
                    return Err(Problem::new(
                        Code::NoProgress,
                        "The page never showed what the next step needs.",
                    )
                    .into());
                }
                Decision::Wait { patient } => {
                    waited_out = self.wait(&mut patience, patient || page.busy).await?
                }
                Decision::Ask(question) => {
                    drop(hands);
                    decider.hear(&self.inquire(question, &page).await?);
                    (patience, waited_out) = (Patience::new(), false);
                }
                Decision::Restart => {
                    let message = "The site keeps signing us out in the middle of the job. Try `steadyhand login TOOL`.";
                    return Err(Halt::Redo(Problem::new(Code::AuthRequired, message)));
                }
                Decision::Finish => return self.finish(page, patience).await,
                Decision::Fail(problem) => return Err(self.proof.explain(problem).into()),
            }
        }
    }

    async fn unless_changed(
        &self,
        page: Observation,
        look: Option<Look>,
    ) -> Result<Option<(Observation, Option<Look>)>, Halt> {
        Ok((!page.busy && !self.surface.has_changed().await?).then_some((page, look)))
    }

    async fn observe(&mut self, look: Option<Look>) -> Result<Observation, Halt> {
        // What follows a submitting step is always looked at, and so is anything after the first step.
        let Some(look) = look.or_else(|| (self.taken > 0).then(Look::default)) else {
            return Ok(Observation::default());
        };
        self.idle_picture.lock().take();
        let mut page = self.surface.observe(&look).await?;
        self.sight.mark_fresh(&mut page);
        tracing::trace!(page = %self.run.trace.clean(&format!("{page:#?}")));
        Ok(page)
    }

    fn review(&mut self, page: &Observation, waited_out: bool) -> Result<Reaction, Halt> {
        let mut ledger = self.run.ledger.lock();
        if let Some(halt) = ledger.halt.clone() {
            return Err(halt);
        }
        let reaction = self.proof.review(page, &mut ledger, waited_out)?;
        if ledger.fate(ledger.cause.serial).is_some() {
            self.entries.clear();
            self.setback.take_if(|setback| setback.code == Code::SiteRejected);
        }
        match page.status.filter(|_| !self.external && self.taken > 0 && !ledger.may_have_filed()) {
            Some(429) => Err(Halt::Redo(rate_limited())),
            Some(status @ 500..) => {
                let message =
                    format!("{} answered with error {status}. Run it again when the site is back.", page.url);
                Err(Problem::new(Code::SiteError, message).into())
            }
            _ => Ok(reaction),
        }
    }

    /// Lets an external decider go on after a refusal, which is in the trace and decides the status.
    pub fn survive(&mut self, halt: Halt) -> Result<Problem, Halt> {
        let is_final = |code| {
            use Code::*;
            matches!(
                code,
                StepBudgetExhausted
                    | Cancelled
                    | StoreFailed
                    | BrowserFailed
                    | BrowserNotFound
                    | AppFailed
                    | DesktopUnavailable
                    | ExecutorFailed
                    | OutcomeUnknown
                    | SignInRejected
            )
        };
        match halt {
            Halt::Failed(problem) if self.external && !is_final(problem.code) => {
                self.run.ledger.lock().halt = None;
                self.proof.moved_on();
                if self.setback.as_ref().is_none_or(|setback| !setback.code.is_block()) {
                    self.setback = Some(problem.clone());
                }
                Ok(problem)
            }
            halt => Err(halt),
        }
    }

    async fn consult(
        &self,
        decider: &mut dyn Decider,
        page: &Observation,
        feedback: Feedback,
        waited_out: bool,
    ) -> Decision {
        let trace = &self.run.trace;
        feedback.picture.inspect(|picture| decider.see(picture));
        let cleaned = self.external.then(|| trace.clean_page(page));
        let failure = feedback.failure.map(|problem| trace.clean_problem(problem));
        let committed = self.run.ledger.lock().may_have_filed();
        let turn = Turn {
            page: cleaned.as_ref().unwrap_or(page),
            done: feedback.done,
            failure: failure.as_ref(),
            no_effect: feedback.no_effect,
            waited_out,
            committed,
            credentials: &self.run.job.keyring.credentials,
        };
        let mut deciding = decider.decide(&turn);
        let decision = match tokio::time::timeout(THINKING, &mut deciding).await {
            Ok(decision) => decision,
            Err(_) => {
                *self.idle_picture.lock() = self.screenshot();
                deciding.await
            }
        };
        tracing::debug!(decision = %trace.clean(&format!("{decision:?}")));
        decision
    }

    /// Says whether patience has run out.
    async fn wait(&self, patience: &mut Patience, busy: bool) -> Result<bool, Halt> {
        let last_answer = *self.run.last_answer.lock();
        let left = patience.left(busy, self.run.ledger.lock().may_have_filed(), last_answer);
        if !left.is_zero() {
            tokio::select! {
                changed = self.surface.wait_for_change(left) => changed?,
                () = self.run.hands_wanted.notified() => {}
            }
        }
        Ok(left.is_zero())
    }

    async fn finish(&mut self, mut page: Observation, mut patience: Patience) -> Result<(), Halt> {
        if let Some(setback) = self.setback.take().filter(|_| !self.run.ledger.lock().may_have_filed()) {
            return Err(setback.into());
        }
        let mut declared = self.run.job.tool.outputs.iter();
        if let Some((name, _)) =
            declared.find(|(name, output)| output.required && !self.outputs.contains_key(*name))
            && self.run.files()
        {
            let message = format!(
                "The steps are done, but none read the output {name}. Add a step such as: Read the … as {name}."
            );
            return Err(Problem::new(Code::OutputNotFound, message).into());
        }
        loop {
            let verdict = self.proof.verdict(&self.run.ledger.lock());
            match verdict {
                Ok(()) => return self.record_finish(&page).await,
                Err(problem) if self.wait(&mut patience, page.busy).await? => return Err(problem.into()),
                Err(_) => {}
            }
            page = self.observe(None).await?;
            self.review(&page, false)?;
        }
    }
}
