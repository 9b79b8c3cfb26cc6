//! Keeps the records of one piece of work in step with its news, many at a time and off the critical path.
//!
//! Invariant: work leaves the queue in the same write that records its end.

use super::batches::{Batch, BatchRow};
use super::deeds::{Deed, Topic};
use super::queue::Taken;
use super::recorder::News;
use super::reply::Time;
use super::sessions::Session;
use super::{SECOND, Service};
use indexmap::{IndexMap, IndexSet};
use serde_json::json;
use std::collections::HashMap;
use std::sync::Arc;
use steadyhand_core::evidence::{RunEnd, RunStart, Status};
use steadyhand_core::request::Field;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::Report;
use tokio::sync::{mpsc, oneshot};

const MOST_AT_ONCE: usize = 1000;

pub(super) struct Bookkeeper {
    service: Arc<Service>,
    taken: Arc<Taken>,
    batch: Option<Batch>,
    /// Those that have not ended, or whose end is not yet written.
    sessions: IndexMap<String, Session>,
    labels: HashMap<usize, String>,
    /// By run, until its row is reported. A second attempt enters the same again.
    entered: HashMap<String, IndexSet<(String, String)>>,
    unwritten: Unwritten,
}

#[derive(Default)]
struct Unwritten {
    sessions: Vec<String>,
    rows: Vec<BatchRow>,
    resolutions: Vec<(String, RunEnd, String)>,
    waiting: Vec<oneshot::Sender<()>>,
    is_done: bool,
}

pub(super) fn ended_by(problem: Problem) -> RunEnd {
    let status = match problem.code {
        Code::Cancelled => Status::Cancelled,
        code if code.is_block() => Status::Blocked,
        _ => Status::Failed,
    };
    RunEnd {
        status,
        outputs: Default::default(),
        error: Some(problem),
        cost: Default::default(),
        ended_at: Time::now().0,
    }
}

impl Bookkeeper {
    pub async fn keep(service: Arc<Service>, taken: Arc<Taken>, mut heard: mpsc::UnboundedReceiver<News>) {
        let id = &taken.work.subject;
        let loading =
            || async { Ok((service.team.get::<Batch>(id).await?, service.team.get::<Session>(id).await?)) };
        let Some((batch, session)) = service.persist(loading).await else { return };
        let sessions = session.into_iter().map(|session| (session.id.clone(), session)).collect();
        let mut keeper = Self {
            service: service.clone(),
            taken: taken.clone(),
            batch,
            sessions,
            labels: HashMap::new(),
            entered: HashMap::new(),
            unwritten: Unwritten::default(),
        };
        let mut news = Vec::new();
        while heard.recv_many(&mut news, MOST_AT_ONCE).await > 0 {
            let over = news.pop_if(|last| matches!(last, News::Over(_)));
            for mut one in news.drain(..) {
                if let News::Reported(report) = &mut one {
                    keeper.own_up(report).await;
                    service.screen_report(&taken.work.order, report).await;
                }
                keeper.hear(one);
            }
            let is_written = keeper.write().await;
            if let Some(over) = over.filter(|_| is_written) {
                keeper.hear(over);
                keeper.write().await;
                return;
            } else if !is_written {
                return;
            }
        }
    }

    /// A row that comes round again, after a lost machine or server, may have been filed by its own run.
    async fn own_up(&self, report: &mut Report) {
        let (Status::Skipped, Some(run), Some(batch)) = (report.status, &report.run, &self.batch) else {
            return;
        };
        let session = match self.sessions.get(run) {
            Some(session) => Some(session.clone()),
            None => self.service.persist(|| self.service.team.get::<Session>(run)).await.flatten(),
        };
        let place = match session {
            Some(session) => session.batch_id.zip(session.row),
            // A kill can come before the run's record is written. Ids sort by age.
            None if *run > batch.id => {
                let evidence = self.service.persist(|| self.service.home.store.find(run)).await.flatten();
                evidence.and_then(|run| run.batch.zip(run.row))
            }
            None => None,
        };
        if place.is_some_and(|(filer, row)| filer == batch.id && Some(row) == report.row) {
            report.status = Status::Completed;
        }
    }

    fn change(&mut self, run: &str, change: impl FnOnce(&mut Session)) {
        if let Some(session) = self.sessions.get_mut(run) {
            change(session);
            self.unwritten
                .sessions
                .extend((!self.unwritten.sessions.iter().any(|own| own == run)).then(|| run.to_owned()));
        }
    }

    fn hear(&mut self, news: News) {
        let own = self.taken.work.subject.clone();
        match news {
            News::Starting(done) => {
                self.batch.iter_mut().for_each(|batch| batch.status = Status::Running);
                self.change(&own, |session| {
                    (session.status, session.started_at) = (Status::Running, Some(Time::now()))
                });
                self.unwritten.waiting.push(done);
            }
            News::Backlog(done) => self.unwritten.waiting.push(done),
            News::Placed(run, place) => self.change(&run, |session| session.ran_on = Some(place)),
            News::Labels(labels) => self.labels = labels,
            News::Began(start) => self.began(*start),
            News::Stepped { run, steps, failed, credentials, entered } => {
                if !entered.is_empty() {
                    let fields = entered.into_iter().map(|field| (field.name, field.value));
                    self.entered.entry(run.clone()).or_default().extend(fields);
                }
                self.change(&run, |session| {
                    session.step_count += steps;
                    session.failed_steps += failed;
                    session.credentials.extend(credentials);
                });
            }
            News::Asked { run, reviewers } => self.change(&run, |session| {
                (session.status, session.escalations) = (Status::NeedsInput, session.escalations + 1);
                session.reviewers.extend(reviewers);
            }),
            News::Answered(run) => self.change(&run, |session| {
                if session.status == Status::NeedsInput {
                    session.status = Status::Running;
                }
            }),
            // A single run ends with its report, since `verify` may yet settle it.
            News::Ended(run, _) if run == own => {}
            News::Ended(run, end) => self.change(&run, |session| session.end(end)),
            News::Resolved(run, end, by) => self.unwritten.resolutions.push((run, end, by)),
            News::Reported(report) => self.reported(*report),
            News::Over(problem) => self.over(problem),
        }
    }

    fn began(&mut self, start: RunStart) {
        let new = || Session {
            status: Status::Running,
            batch_id: start.batch.clone(),
            row: start.row,
            started_at: Some(Time(start.started_at)),
            ..Session::new(start.id.clone(), self.taken.work.order.clone(), start.tool.clone())
        };
        self.sessions.entry(start.id.clone()).or_insert_with(new);
        self.change(&start.id, |session| session.inputs = start.inputs);
    }

    /// A batch that the server's own stop cut short goes on at the next start.
    fn is_interrupted(&self) -> bool {
        self.service.closing.is_cancelled() && self.taken.why_stopped.get().is_none()
    }

    fn reported(&mut self, report: Report) {
        let Report { run, row, status, outputs, error, cost, note, would_send, .. } = report;
        let error = error.map(|problem| self.taken.explain(problem));
        let note = note
            .map(|note| super::advice::reworded_text(&note, Code::NotFound))
            .filter(|note| !note.is_empty());
        let note = note.or((status == Status::Skipped).then(|| "An earlier run filed it.".to_owned()));
        let own = self.taken.work.subject.clone();
        match row {
            Some(_) if status == Status::Cancelled && self.is_interrupted() => {}
            Some(row) => {
                let id = BatchRow::id_for(&own, row);
                let entered = run.as_ref().and_then(|run| self.entered.remove(run)).into_iter().flatten();
                self.unwritten.rows.push(BatchRow {
                    id,
                    batch_id: own,
                    row,
                    label: self.labels.remove(&row).unwrap_or_default(),
                    status,
                    run,
                    outputs,
                    error,
                    note,
                    would_send,
                    entered: entered.map(|(name, value)| Field { name, value }).collect(),
                });
            }
            None => {
                self.change(&own, |session| {
                    session.end(RunEnd { status, outputs, error, cost, ended_at: Time::now().0 });
                    (session.earlier_run, session.note, session.would_send) =
                        (run.filter(|run| *run != own), note, would_send);
                });
                self.unwritten.is_done = true;
            }
        }
    }

    fn over(&mut self, problem: Option<Problem>) {
        let problem =
            self.taken.why_stopped.get().cloned().or(problem).map(|problem| self.taken.explain(problem));
        let is_interrupted = self.is_interrupted();
        match (&mut self.batch, problem) {
            (Some(batch), _) if is_interrupted => batch.status = Status::Queued,
            (Some(batch), problem) => {
                (batch.error, batch.ended_at, self.unwritten.is_done) = (problem, Some(Time::now()), true)
            }
            (None, Some(problem)) => {
                self.change(&self.taken.work.subject.clone(), |session| session.end(ended_by(problem)));
                self.unwritten.is_done = true;
            }
            (None, None) => {}
        }
    }

    /// False if the server stopped while the disk refused it.
    async fn write(&mut self) -> bool {
        let is_written = self.service.persist(|| self.try_writing()).await.is_some();
        let Unwritten { waiting, .. } = std::mem::take(&mut self.unwritten);
        for done in waiting.into_iter().filter(|_| is_written) {
            let _ = done.send(());
        }
        self.sessions.retain(|_, session| session.status.is_active());
        is_written
    }

    async fn try_writing(&self) -> Result<()> {
        let (service, unwritten) = (&self.service, &self.unwritten);
        let sessions: Vec<&Session> =
            unwritten.sessions.iter().filter_map(|id| self.sessions.get(id)).collect();
        let ended: Vec<&Session> =
            sessions.iter().copied().filter(|session| !session.status.is_active()).collect();
        if !ended.is_empty() {
            // Whoever sees that it has ended finds all of its steps.
            service.await_evidence().await;
        }
        let tallying = service.team.lock("tallying").await?;
        let mut deed = service.deed().put_all(&service.tallied(&ended).await?).put_all(&unwritten.rows);
        let mut outcome = ended.last().map_or(Status::Failed, |session| session.status);
        deed = sessions.into_iter().fold(deed, Deed::session);
        for row in unwritten.rows.iter().filter(|row| !row.would_send.is_empty()) {
            let marks: Vec<&str> = row.would_send.iter().map(|write| write.fingerprint.as_str()).collect();
            deed = deed.put(&service.seal(&row.id, marks.join("\n"))?);
        }
        if let Some(batch) = &self.batch {
            let batch = service.concluded(batch.clone()).await?;
            if unwritten.is_done && batch.status != Status::Cancelled {
                deed = service.ask_for_approval(deed, &batch).await?;
            }
            (deed, outcome) = (deed.batch(&batch), batch.status);
        }
        if unwritten.is_done {
            deed = deed.dequeue(&self.taken.work, outcome);
        }
        deed.commit().await?;
        drop(tallying);
        for (run, end, by) in &unwritten.resolutions {
            service.spread_resolution(run, end, by).await.unwrap_or_else(|problem| tracing::error!(%problem));
        }
        Ok(())
    }
}

impl Deed<'_> {
    pub fn session(self, session: &Session) -> Self {
        if session.status.is_active() {
            return self.put(session).announce(Topic::RunChanged, session.parties(), session, None);
        }
        let code = session.error.as_ref().map(|problem| problem.code);
        let details = json!({"status": session.status, "code": code, "batch_id": session.batch_id, "order": session.order});
        let deed = self.put(session).audit(&session.order.requester, "run.ended", &session.id, details);
        deed.announce(Topic::RunEnded, session.parties(), session, None)
    }

    pub fn batch(self, batch: &Batch) -> Self {
        if batch.status.is_active() {
            return self.put(batch).announce(Topic::BatchChanged, batch.parties(), batch, None);
        }
        let deed = self.put(batch).audit(
            &batch.order.requester,
            "batch.ended",
            &batch.id,
            json!({"status": batch.status}),
        );
        deed.announce(Topic::BatchEnded, batch.parties(), batch, None)
    }
}

impl Service {
    /// Tries until it works, as it may once a full disk has room, or until the server stops.
    pub(super) async fn persist<T, F: Future<Output = Result<T>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Option<T> {
        loop {
            match attempt().await {
                Ok(done) => return Some(done),
                Err(problem) => tracing::error!(%problem),
            }
            self.closing.run_until_cancelled(tokio::time::sleep(SECOND)).await?;
        }
    }

    /// Gives a batch that has ended the status that its rows add up to.
    pub(super) async fn concluded(&self, batch: Batch) -> Result<Batch> {
        if batch.ended_at.is_none() {
            return Ok(batch);
        }
        let went_well =
            |status: &String| serde_json::from_value(status.as_str().into()).is_ok_and(Status::is_success);
        let status = match &batch.error {
            Some(problem) if problem.code == Code::Cancelled => Status::Cancelled,
            None if self.row_counts(&batch.id).await?.keys().all(went_well) => {
                if batch.order.rehearsal {
                    Status::Rehearsed
                } else {
                    Status::Completed
                }
            }
            _ => Status::Failed,
        };
        Ok(Batch { status, ..batch })
    }
}
