//! One surface, kept warm, and the runs that take turns on it.

use crate::advice::without_rerun;
use crate::attempt::Attempt;
use crate::controls::Controls;
use crate::entries::Leftovers;
use crate::job::Job;
use crate::ledger::{Fate, Halt};
use crate::proof::rate_limited;
use crate::report::{Report, Row};
use crate::run::{Errand, Run, cancelled};
use crate::seat::Seat;
use crate::trace::step;
use crate::warden::Warden;
use std::sync::Arc;
use steadyhand_core::action::ActionKind;
use steadyhand_core::decider::{Account, Decider};
use steadyhand_core::evidence::{Outputs, RunEnd, Status, Step};
use steadyhand_core::journal::Settlement;
use steadyhand_core::review::{Answer, Question};
use steadyhand_core::surface::Surface;
use steadyhand_core::{Code, Problem, Result};

const MOST_ATTEMPTS: u32 = 4;

pub struct Lane {
    pub(crate) job: Arc<Job>,
    warden: Arc<Warden>,
    surface: Option<Arc<dyn Surface>>,
    seat: Option<Seat>,
    /// The surface began from a kept sign-in, which is renewed when it closes.
    has_kept_session: bool,
    leftovers: Leftovers,
    /// A sign-in that was rejected during `verify`, of which the row's own report has no code.
    pub(crate) rejected_look_up: Option<Report>,
}

impl Lane {
    /// The surface opens with the first run.
    pub fn new(job: Arc<Job>) -> Self {
        Self {
            warden: Arc::new(Warden::new(job.clone())),
            job,
            surface: None,
            seat: None,
            has_kept_session: false,
            leftovers: Leftovers::default(),
            rejected_look_up: None,
        }
    }

    pub async fn close(&mut self) {
        self.close_surface().await;
        self.seat = None;
    }

    /// The job runs on machines, and this lane has none that will stay.
    pub(crate) fn lacks_seat(&self) -> bool {
        self.job.settings.seats.is_some()
            && self.seat.as_ref().is_none_or(|seat| seat.withdrawn.is_cancelled())
    }

    pub(crate) async fn take_seat(&mut self) -> Result<()> {
        let settings = &self.job.settings;
        if let Some(seats) = settings.seats.as_ref().filter(|_| self.seat.is_none()) {
            self.seat = Some(settings.stop.run_until_cancelled(seats.next()).await.ok_or_else(cancelled)??);
        }
        Ok(())
    }

    async fn close_surface(&mut self) {
        let Some(surface) = self.surface.take() else { return };
        // The last screenshot is the proof, and needs the page. A failed write is reported by the next flush.
        let _ = self.job.parts.evidence.flush().await;
        if self.has_kept_session
            && let Ok(session) = surface.export_session().await
            && let Err(problem) = self.job.parts.secrets.keep_session(&self.job.scope.site, session).await
        {
            tracing::warn!(%problem, "the sign-in was not kept");
        }
        surface.close().await;
    }

    async fn discard_surface(&mut self) {
        self.has_kept_session = false;
        self.close_surface().await;
    }

    async fn open_surface(&mut self) -> Result<Arc<dyn Surface>> {
        if let Some(surface) = &self.surface {
            return Ok(surface.clone());
        }
        let session = self.job.parts.secrets.session(&self.job.scope.site).await?;
        self.has_kept_session = session.is_some();
        self.take_seat().await?;
        let surfaces = self.seat.as_ref().map_or(&self.job.parts.surfaces, |seat| &seat.surfaces);
        let surface = surfaces.open(self.warden.clone(), session).await?;
        Ok(self.surface.insert(surface).clone())
    }

    /// One run from start to end. `None` means that another run claimed the row first.
    pub(crate) async fn run(
        &mut self,
        row: &Row,
        errand: Errand,
        decider: &mut dyn Decider,
    ) -> Option<Report> {
        let run = Run::begin(&self.job, row, errand);
        let mut outputs = Outputs::new();
        let mut attempts = 0;
        let ending = loop {
            attempts += 1;
            let mut ending = self.attempt(&run, decider, &mut outputs).await;
            let may_redo =
                attempts < MOST_ATTEMPTS && !decider.is_external() && !run.ledger.lock().may_have_filed();
            if let Err(halt) = &ending
                && may_redo
                && self.prepare_redo(&run, halt).await
            {
                ending = run.start_over().await.map_err(Halt::from);
                if ending.is_ok() {
                    continue;
                }
            }
            break ending;
        };
        run.ended.cancel();
        let _passage = run.turnstile.lock().await;
        let is_raced = ending == Err(Halt::Raced);
        let mut report = conclude(&run, row, ending, outputs);
        let settlement = match report.status {
            Status::Completed => Settlement::Filed(report.outputs.clone()),
            Status::Unknown => Settlement::Unknown,
            _ => Settlement::NotFiled,
        };
        if let Err(problem) = run.settle(&settlement).await {
            // The claim stands, so the row is safe; it will show as unknown until it is settled.
            report.note = Some(problem.message);
        }
        let Account { usage, notes } = decider.end(report.status == Status::Completed).await;
        (report.model_calls, report.cost) = (usage.calls, usage);
        let notes = report.note.take().into_iter().chain(notes.iter().map(|note| run.trace.clean(note)));
        report.note = notes.reduce(|all, note| format!("{all} {note}"));
        self.record_end(&report);
        (!is_raced).then_some(report)
    }

    pub(crate) fn record_end(&self, report: &Report) {
        if let Some(run) = &report.run {
            self.job.parts.evidence.end(run, run_end(report));
        }
    }

    async fn attempt(
        &mut self,
        run: &Arc<Run>,
        decider: &mut dyn Decider,
        outputs: &mut Outputs,
    ) -> Result<(), Halt> {
        let job = self.job.clone();
        let turn = job.settings.pace.await_turn(&job.tool.guardrails);
        let _running = job.settings.stop.run_until_cancelled(turn).await.ok_or_else(cancelled)?;
        job.parts.evidence.check().await?;
        self.warden.serve(run);
        let surface = self.ready_surface(run).await?;
        let place = self.seat.as_ref().map(|seat| seat.place.clone());
        if let Some(place) = &place {
            let reason = format!("Runs on {} as {}.", place.machine, place.account);
            let taken = step(ActionKind::Wait, "for the machine", &reason, "");
            run.trace.note(Step { result: format!("runs as the account {}", place.account), ..taken });
            run.trace.defer(Vec::new());
        }
        if let Some(watcher) = &job.settings.watcher {
            watcher(Controls { run: run.clone(), surface: surface.clone(), place });
        }
        let mut attempt = Attempt::new(run, &self.warden, surface.as_ref(), &mut self.leftovers);
        let ending = tokio::select! {
            biased;
            () = run.abandoned() => Err(cancelled().into()),
            ending = attempt.drive(decider) => ending,
        };
        let is_broken = matches!(&ending, Err(Halt::Failed(problem)) if problem.code.is_lost_surface());
        // A refused request is the cause of whatever the page then failed to show.
        let ending = ending.map_err(|halt| run.ledger.lock().halt.get_or_insert(halt).clone());
        if let Err(Halt::Failed(problem) | Halt::Redo(problem)) = &ending {
            let stop = step(ActionKind::Finish, "the job", "It cannot go on.", "");
            let stop = Step { result: "stopped".to_owned(), error: Some(problem.clone()), ..stop };
            run.trace.defer(Vec::new());
            run.trace.defer(vec![stop]);
        }
        if run.trace.has_unrecorded() {
            run.trace.record(Vec::new(), if is_broken { None } else { attempt.screenshot() });
        }
        if attempt.has_launched {
            surface.rest().await;
        }
        *outputs = attempt.outputs;
        if is_broken {
            self.discard_surface().await;
        }
        ending
    }

    /// A browser that died between rows is replaced at no cost to the row.
    async fn ready_surface(&mut self, run: &Run) -> Result<Arc<dyn Surface>> {
        let downloads = self.job.parts.evidence.downloads(&run.trace.run);
        if let Some(surface) = self.surface.clone() {
            if surface.prepare(&downloads).await.is_ok() {
                return Ok(surface);
            }
            self.discard_surface().await;
        }
        let surface = self.open_surface().await?;
        surface.prepare(&downloads).await?;
        Ok(surface)
    }

    /// Says whether the steps are worth doing again, after whatever that takes.
    async fn prepare_redo(&mut self, run: &Run, halt: &Halt) -> bool {
        let (fate, throttled) = {
            let ledger = run.ledger.lock();
            (ledger.fate(ledger.cause.serial), ledger.throttled)
        };
        if let Some(Fate::Throttled(retry_after)) = fate {
            self.job.settings.pace.back_off(retry_after);
        }
        match halt {
            Halt::Redo(_) => true,
            // A batch gives the row to whichever lane is free.
            Halt::Failed(problem) if problem.code.is_lost_surface() && self.lacks_seat() => {
                self.close().await;
                self.job.settings.batch.is_none()
            }
            Halt::Failed(problem) if problem.code == Code::AuthRequired => {
                let url = self.job.tool.start_address().map(String::from).unwrap_or_default();
                let question = Question::SignInByHand { url, why: run.trace.clean(&problem.message) };
                let signed_in = run.ask(&question).await == Ok(Answer::Yes);
                if signed_in {
                    self.discard_surface().await;
                }
                signed_in
            }
            Halt::Failed(problem) => {
                throttled && !problem.code.is_block() && problem.code != Code::SignInRejected
            }
            Halt::Raced | Halt::Rehearsed { .. } => false,
        }
    }
}

pub(crate) fn run_end(report: &Report) -> RunEnd {
    RunEnd {
        status: report.status,
        outputs: report.outputs.clone(),
        error: report.error.clone(),
        cost: report.cost,
        ended_at: jiff::Timestamp::now(),
    }
}

/// Derives the status from what was sent, and from how the last attempt ended.
fn conclude(run: &Run, row: &Row, ending: Result<(), Halt>, mut outputs: Outputs) -> Report {
    let mut ledger = run.ledger.lock();
    let is_rehearsal = run.job.settings.rehearse && run.files();
    let mut note = None;
    let stopped_early = ledger.missed_write.as_ref().map(|shape| {
        format!("The rehearsal stopped at {shape}, which the job cannot go on without. If that only reads, add \"{shape}\" to guardrails.reads.")
    });
    let (status, error) = match ending {
        Ok(()) if is_rehearsal => (Status::Rehearsed, None),
        Ok(()) => (Status::Completed, None),
        Err(Halt::Rehearsed { last }) => {
            note = stopped_early.filter(|_| !last);
            (Status::Rehearsed, None)
        }
        Err(Halt::Raced) => {
            (Status::Cancelled, Some(Problem::new(Code::Cancelled, "Another run claimed this row first.")))
        }
        Err(Halt::Failed(problem) | Halt::Redo(problem)) if ledger.may_have_filed() => {
            let code = if problem.code.is_block() { problem.code } else { Code::OutcomeUnknown };
            let earlier = if problem.code == Code::SiteRejected {
                " An earlier step had already sent some of the row."
            } else {
                ""
            };
            let cause = without_rerun(&ledger.explain(problem).message);
            let message = format!("{cause}{earlier} {}", how_to_settle(&run.job, &run.trace.run));
            (Status::Unknown, Some(Problem::new(code, message)))
        }
        Err(Halt::Failed(problem))
            if stopped_early.is_some() && !problem.code.is_block() && problem.code != Code::Cancelled =>
        {
            note = stopped_early;
            (Status::Rehearsed, None)
        }
        Err(Halt::Failed(problem) | Halt::Redo(problem)) => match problem.code {
            Code::Cancelled => (Status::Cancelled, Some(problem)),
            code if code.is_block() => (Status::Blocked, Some(problem)),
            Code::SiteError if ledger.throttled => (Status::Failed, Some(rate_limited())),
            _ => (Status::Failed, Some(ledger.explain(problem))),
        },
    };
    if !status.is_success() {
        outputs.clear();
    }
    run.trace.clean_outputs(&mut outputs);
    Report {
        run: Some(run.trace.run.clone()),
        outputs,
        steps: run.trace.recorded(),
        note: note.map(|note| run.trace.clean(&note)),
        not_offered: ledger.not_offered.take().filter(|_| status == Status::Failed),
        would_send: std::mem::take(&mut ledger.held_back),
        ..Report::idle(row.number, status, error.map(|problem| run.trace.clean_problem(problem)))
    }
}

pub(crate) fn how_to_settle(job: &Job, run: &str) -> String {
    let by_hand = format!("look in the site, then: steadyhand runs resolve {run} --filed (or --not-filed)");
    if job.tool.verify.is_some() {
        format!("It may have been filed. Run it again so that `verify` finds out, or {by_hand}")
    } else {
        format!("It may have been filed, so it will not be tried again until you {by_hand}")
    }
}
