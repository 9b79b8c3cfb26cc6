//! Carries out one piece of work from the queue, through the same engine as the command line.

use super::Service;
use super::asking::Asker;
use super::batches::{Batch, BatchRow};
use super::orders::Order;
use super::queue::{Taken, Task};
use super::recorder::{News, Recorder};
use super::settings::Verbosity;
use super::sheet_check::without_folder;
use super::versions::Version;
use crate::{Cast, Runner};
use secrecy::ExposeSecret;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use steadyhand_core::evidence::Status;
use steadyhand_core::surface::Surfaces;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::Inputs;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::{Controls, Deciders, HeldWrite, Job, Lane, Parts, Report, Row, Settings, run_batch};
use steadyhand_outbound::Http;
use steadyhand_remote::Remote;

pub(super) const NO_SANDBOX_SECRET: &str =
    "The tool has a `sandbox_url` and no `sandbox_secret` to sign its requests with. Give it one.";

const LONGEST_LABEL: usize = 80;

fn label_of(tool: &Tool, inputs: &Inputs) -> String {
    let is_shown = |name: &String| tool.inputs.get(name).is_some_and(|input| !input.sensitive);
    let values = inputs.iter().filter(|(name, _)| is_shown(name)).map(|(_, value)| value.canonical());
    values
        .filter(|text| !text.is_empty())
        .collect::<Vec<_>>()
        .join(" · ")
        .chars()
        .take(LONGEST_LABEL)
        .collect()
}

impl Service {
    pub(super) async fn carry_out(self: &Arc<Self>, taken: &Arc<Taken>) {
        let (recorder, keeping) = Recorder::start(self.clone(), taken.clone());
        let working = async move {
            let mut ending = self.work_on(taken, &recorder).await;
            // Such a failure comes before any run has begun, so an outage can be waited out.
            while ending.as_ref().is_err_and(|problem| problem.code == Code::StoreFailed)
                && self.readiness().await.is_err()
                && self.persist(|| self.readiness()).await.is_some()
            {
                ending = self.work_on(taken, &recorder).await;
            }
            recorder.tell(News::Over(ending.err()));
        };
        tokio::join!(working, keeping);
        self.tasks.spawn_blocking(crate::memory::release);
    }

    pub(super) async fn version_for(&self, order: &Order) -> Result<Version> {
        let deleted = |problem: Problem| match problem.code {
            Code::NotFound => Problem::new(Code::NotFound, "The tool was deleted before this had ended."),
            _ => problem,
        };
        self.version(&order.tool_id, order.tool_version).await.map_err(|failure| deleted(failure.problem))
    }

    async fn work_on(self: &Arc<Self>, taken: &Arc<Taken>, recorder: &Arc<Recorder>) -> Result<()> {
        taken.why_stopped.get().cloned().map_or(Ok(()), Err)?;
        let task = self.sealed_json(&taken.work.id).await?;
        let task: Task = task.ok_or_else(|| {
            Problem::new(Code::StoreFailed, "What was queued cannot be read. Start it again.")
        })?;
        let version = self.version_for(&taken.work.order).await?;
        let id = taken.work.subject.clone();
        recorder.begin().await?;
        let (row, tool, probe) = match task {
            Task::Single { inputs, again } => {
                let inputs = self.with_files_here(inputs).await?;
                (Row { inputs, again, ..Row::default() }, version.tool.clone(), None)
            }
            Task::Probe(probe) => (Row::default(), probe.tool(&version.tool), Some(probe)),
            Task::Batch => return self.work_on_batch(taken, recorder, &version).await,
        };
        let (job, tool) = self
            .job(taken, recorder, version.with(tool), Settings { run: Some(id), ..Settings::default() })
            .await?;
        let mut deciders = match probe {
            Some(probe) => Deciders { job: Box::new(probe.decider()), verify: None },
            None => self.cast_for(tool).await?.deciders(),
        };
        let mut lane = Lane::new(job);
        recorder.tell(News::Reported(Box::new(lane.do_row(&row, &mut deciders).await)));
        lane.close().await;
        Ok(())
    }

    async fn work_on_batch(
        self: &Arc<Self>,
        taken: &Arc<Taken>,
        recorder: &Arc<Recorder>,
        version: &Version,
    ) -> Result<()> {
        let batch = self.found(&taken.work.subject, |_: &Batch| true).await?;
        let settings = Settings {
            batch: Some(batch.id.clone()),
            confirm_writes: batch.approved_from.is_some(),
            ..Settings::default()
        };
        let (job, tool) = self.job(taken, recorder, version.clone(), settings).await?;
        let cast = self.cast_for(tool).await?;
        let rows = self.rows_to_do(&batch, &version.tool, recorder).await?;
        let on_report = |report| recorder.tell(News::Reported(Box::new(report)));
        let stopped = run_batch(&job, rows, taken.work.lanes.into(), &|| cast.deciders(), &on_report).await;
        stopped.map_or(Ok(()), Err)
    }

    /// Those with no ending yet, and those that `verify` may settle. Invalid ones get theirs here.
    async fn rows_to_do(&self, batch: &Batch, tool: &Tool, recorder: &Recorder) -> Result<Vec<Row>> {
        let mut ended = HashSet::new();
        self.each_row(&batch.id, |row| ended.extend((row.status != Status::Unknown).then_some(row.row)))
            .await?;
        let mut approved = match &batch.approved_from {
            Some(rehearsal) => self.approved_writes(rehearsal).await?,
            None => HashMap::new(),
        };
        let (mut rows, folder) = (Vec::new(), self.upload_folder(&batch.upload_id));
        let mut left = self.rows_of(tool, &self.source_of(&batch.id).await?).await?;
        left.retain(|row| !ended.contains(&row.number));
        if batch.order.verbosity != Verbosity::Minimal {
            recorder.tell(News::Labels(
                left.iter().map(|row| (row.number, label_of(tool, &row.inputs))).collect(),
            ));
        }
        for row in left {
            let (approved, number) = (approved.remove(&row.number).unwrap_or_default(), Some(row.number));
            if row.faults.is_empty() {
                rows.push(Row { number, inputs: row.inputs, again: batch.again, approved });
            } else {
                let faults: Vec<String> = row.faults.iter().map(ToString::to_string).collect();
                let problem = Problem::new(Code::InvalidInput, without_folder(&faults.join(" "), &folder));
                recorder.tell(News::Reported(Box::new(Report::idle(number, Status::Failed, Some(problem)))));
            }
        }
        Ok(rows)
    }

    async fn approved_writes(&self, rehearsal: &str) -> Result<HashMap<usize, Vec<HeldWrite>>> {
        let (mut approved, mut rehearsed) = (HashMap::new(), Vec::new());
        let writes_of =
            |row: BatchRow| (row.status == Status::Rehearsed).then_some((row.id, row.row, row.would_send));
        self.each_row(rehearsal, |row| rehearsed.extend(writes_of(row))).await?;
        for (id, number, writes) in rehearsed {
            let marks = self.secret_of(&id).await?;
            let marks = marks.iter().flat_map(|marks| marks.expose_secret().lines());
            let writes = writes
                .into_iter()
                .zip(marks)
                .map(|(write, mark)| HeldWrite { fingerprint: mark.to_owned(), ..write });
            approved.insert(number, writes.collect());
        }
        Ok(approved)
    }

    async fn cast_for(&self, tool: Arc<Tool>) -> Result<Cast> {
        let cast = self.home.cast(tool.clone(), self.meanings.clone()).await?;
        crate::tool_file::fault_of(tool, cast.can_do_the_job()).map_or(Ok(cast), Err)
    }

    /// Also gives the tool as the organisation's rules leave it.
    async fn job(
        self: &Arc<Self>,
        taken: &Arc<Taken>,
        recorder: &Arc<Recorder>,
        version: Version,
        engine: Settings,
    ) -> Result<(Arc<Job>, Arc<Tool>)> {
        let (order, settings) = (&taken.work.order, self.settings().await?);
        let account = self.ensure_allowed(order, &version, &settings).await?;
        let (mut tool, mut bounds) = (version.tool, self.bounds(&settings));
        // A machine is there to reach its own network.
        bounds.reach.take_if(|_| taken.machines.is_some());
        bounds.rules.cap_spending(&mut tool);
        tool.credentials.get_or_insert_default();
        // Its author may try a tool that is turned off.
        tool.enabled |= order.test;
        if self.queue.was_rejected(&order.account, &Job::scope_of(&tool).site)
            && tool.credentials != Some(Vec::new())
        {
            let message = "The site rejected this sign-in a moment ago, so it was not tried again. Store the right password.";
            return Err(Problem::new(Code::SignInRejected, message));
        }
        recorder.watch_for_rejections(Job::scope_of(&tool).site);
        let surfaces: Arc<dyn Surfaces> = match version.sandbox_url {
            None => Arc::new(crate::browsers::browsers_within(bounds.reach.clone())?),
            Some(url) => {
                let secret = self
                    .secret_of(&order.tool_id)
                    .await?
                    .ok_or(Problem::new(Code::ExecutorFailed, NO_SANDBOX_SECRET))?;
                let remote = Remote::new(Arc::new(Http::new(self.reach(&settings))?), url, secret);
                let mut policy = bounds.policy_for(&tool);
                // A rehearsal and its approval both rest on holding requests.
                policy.confirmed.extend(
                    (order.rehearsal || engine.confirm_writes)
                        .then_some(steadyhand_core::action::ActionKind::Submit),
                );
                let asking = taken.stop.run_until_cancelled(remote.ensure_enforceable(&policy));
                asking.await.unwrap_or(Ok(()))?;
                Arc::new(remote)
            }
        };
        let (tool, credentials, screens) =
            (Arc::new(tool), self.credentials_of(&account)?, taken.screens.clone());
        let asker = Asker {
            service: self.clone(),
            taken: taken.clone(),
            recorder: recorder.clone(),
            tool: tool.clone(),
            credentials: credentials.clone(),
        };
        let parts = Parts {
            surfaces,
            journal: Arc::new(self.home.store.clone()),
            evidence: recorder.clone(),
            secrets: Arc::new(credentials),
            reviews: Arc::new(asker),
        };
        let told = recorder.clone();
        let engine = Settings {
            rehearse: order.rehearsal,
            stop: taken.stop.clone(),
            stop_at_once: true,
            bounds,
            pace: self.queue.pace_of(&order.tool_id),
            seats: taken.machines.clone().map(|machines| machines as _),
            waits_for_store: true,
            watcher: Some(Arc::new(move |controls: Controls| {
                if let Some(place) = controls.place.clone() {
                    told.tell(News::Placed(controls.run().to_owned(), place));
                }
                screens.add(controls);
            })),
            ..engine
        };
        Ok((Runner::with(parts).job(tool.clone(), engine).await?, tool))
    }
}
