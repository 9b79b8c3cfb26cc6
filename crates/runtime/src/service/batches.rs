//! Batches: one run for each row of an uploaded sheet.

use super::callers::Caller;
use super::deeds::Deed;
use super::orders::{Manner, Order, Repeat};
use super::queue::{Task, Work};
use super::reply::{Download, Outcome, Page, Paging, Time, not_found, refuse};
use super::sealed::Sealed;
use super::sessions::{status_tag, status_tags};
use super::sheet_check::{SheetChoice, Source};
use super::{Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;
use steadyhand_core::evidence::{Outputs, Status};
use steadyhand_core::journal::History;
use steadyhand_core::request::Field;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::HeldWrite;
use steadyhand_sheets::RowResult;
use steadyhand_store::{Kept, Query};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    pub id: String,
    /// Once it has ended: `completed` or `rehearsed` if every row went well, or else `failed` or `cancelled`.
    pub status: Status,
    #[serde(flatten)]
    pub order: Order,
    pub upload_id: String,
    pub sheet: String,
    pub rows: usize,
    pub parallel: u16,
    pub again: bool,
    /// The tool's, who may see it and approve its rehearsal.
    pub reviewers: Vec<String>,
    /// The rehearsal whose writes were approved for it.
    pub approved_from: Option<String>,
    /// The batch that this rehearsal's approval started.
    pub approved_as: Option<String>,
    /// Why it stopped early.
    pub error: Option<Problem>,
    pub created_at: Time,
    pub ended_at: Option<Time>,
}

impl Batch {
    pub(super) fn parties(&self) -> Vec<String> {
        self.order.parties().into_iter().chain(self.reviewers.iter().cloned()).collect()
    }
}

impl Kept for Batch {
    const KIND: &'static str = "batch";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        let uses = [Some(&self.upload_id), self.approved_from.as_ref()]
            .into_iter()
            .flatten()
            .map(|id| format!("uses:{id}"));
        self.order.tags(self.parties()).into_iter().chain(status_tags(self.status)).chain(uses).collect()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ShownBatch {
    #[serde(flatten)]
    pub(super) batch: Batch,
    /// The rows that have ended, by status.
    counts: BTreeMap<String, u64>,
    /// Where it stands, while it waits for a machine.
    queue: Option<super::fleet::Standing>,
}

/// How one row ended.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct BatchRow {
    pub id: String,
    pub batch_id: String,
    pub row: usize,
    /// The start of its values, less the sensitive ones.
    pub label: String,
    pub status: Status,
    /// For a row that was filed or left unknown earlier, the run that did so.
    pub run: Option<String>,
    pub outputs: Outputs,
    pub error: Option<Problem>,
    pub note: Option<String>,
    pub would_send: Vec<HeldWrite>,
    /// In a rehearsal, each field as the page labels it, and what was put in it.
    #[serde(default)]
    pub entered: Vec<Field>,
}

impl BatchRow {
    pub(super) fn id_for(batch: &str, row: usize) -> String {
        format!("{batch}.{row:07}")
    }

    fn of_batch(batch: &str) -> Query {
        Query::tagged(format!("batch:{batch}"))
    }
}

impl Kept for BatchRow {
    const KIND: &'static str = "row";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        let doubt =
            self.run.iter().filter(|_| self.status == Status::Unknown).map(|run| format!("unknown:{run}"));
        doubt
            .chain([format!("batch:{}", self.batch_id), format!("{}:status:{}", self.batch_id, self.status)])
            .collect()
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewBatch {
    tool_id: String,
    sheet: SheetChoice,
    version: Option<u32>,
    #[serde(default)]
    rehearse: bool,
    #[serde(default)]
    unattended: bool,
    /// Rows at once, within the limit on one person's browsers. By default 1, or 16 on a pool.
    parallel: Option<u16>,
    #[serde(default)]
    again: bool,
    #[serde(default)]
    skip_invalid: bool,
    history: Option<History>,
}

#[derive(Deserialize, JsonSchema)]
pub struct RowFilter {
    status: Option<String>,
}

impl Service {
    pub async fn start_batch(
        &self,
        caller: &Caller,
        agent: &str,
        new: NewBatch,
        key: Option<&str>,
    ) -> Outcome<ShownBatch> {
        let id = new_id();
        let repeat = Repeat::of(&id, caller, key, &(agent, &new))?;
        if let Some(first) = self.made_before(repeat.as_ref()).await? {
            return self.batch(caller, agent, &first).await;
        }
        let manner = Manner {
            version: new.version,
            test: false,
            rehearse: Some(new.rehearse),
            unattended: new.unattended,
        };
        let (order, version) = self.order(caller, agent, &new.tool_id, manner).await?;
        let (source, check) = self.checked_source(caller, &version.tool, new.sheet).await?;
        let rows = check.into_verdict(new.skip_invalid)?;
        self.register(caller, &order, &version.tool, new.history).await?;
        let usual_lanes = self.machine_of(&version.tool).await?.map_or(1, |machine| machine.usual_lanes());
        let batch = Batch {
            id,
            status: Status::Queued,
            order,
            upload_id: source.upload.id.clone(),
            sheet: source.upload.name.clone(),
            rows,
            parallel: new.parallel.unwrap_or(usual_lanes).max(1),
            again: new.again,
            reviewers: self.able_reviewers(&version.tool).await?,
            approved_from: None,
            approved_as: None,
            error: None,
            created_at: Time::now(),
            ended_at: None,
        };
        let deed = self.deed().put(&self.seal(&batch.id, json!(source).to_string())?);
        let id = self.queue_batch(deed, caller, &batch, "batch.queued", repeat).await?;
        self.batch(caller, agent, &id).await
    }

    pub(super) async fn queue_batch(
        &self,
        deed: Deed<'_>,
        caller: &Caller,
        batch: &Batch,
        action: &str,
        repeat: Option<Repeat>,
    ) -> Outcome<String> {
        let deed = deed.put(batch).audit(caller.email(), action, &batch.id, json!(batch));
        let lanes = batch.parallel.min(batch.rows.try_into().unwrap_or(u16::MAX)).max(1);
        self.enqueue(deed, Work::new(&batch.id, &batch.order, lanes), &Task::Batch, repeat).await
    }

    pub(super) async fn source_of(&self, batch: &str) -> Result<Source> {
        let source = self.sealed_json(batch).await?;
        Ok(source.ok_or_else(|| not_found("sheet"))?)
    }

    /// Newest first. With no agent, those of all agents.
    pub async fn batches(
        &self,
        caller: &Caller,
        agent: Option<&str>,
        filter: RowFilter,
        paging: &Paging,
    ) -> Outcome<Page<ShownBatch>> {
        let tags = [
            status_tag(filter.status.as_deref())?,
            self.sight_of(caller).await?,
            agent.map(|id| format!("agent:{id}")),
        ];
        let query =
            Query { tags: tags.into_iter().flatten().collect(), newest_first: true, ..Query::default() };
        self.page(query, paging).await?.then(|batch| self.show_batch(batch)).await
    }

    pub async fn batch(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ShownBatch> {
        self.show_batch(self.seen(caller, agent, id).await?).await
    }

    pub(super) async fn show_batch(&self, batch: Batch) -> Outcome<ShownBatch> {
        let queue = self.standing(&batch.id, batch.status, &batch.order).await?;
        Ok(ShownBatch { counts: self.row_counts(&batch.id).await?, queue, batch })
    }

    /// In the sheet's order, and a page at a time, since there may be a million.
    pub(super) async fn each_row(&self, batch: &str, mut take: impl FnMut(BatchRow)) -> Result<()> {
        let mut paging = Paging { cursor: None, limit: Some(usize::MAX) };
        loop {
            let Page { items, cursor } = self.page(BatchRow::of_batch(batch), &paging).await?;
            items.into_iter().for_each(&mut take);
            if cursor.is_none() {
                return Ok(());
            }
            paging.cursor = cursor;
        }
    }

    /// Adds to `deed` the removal of the batch's rows that are `unwanted`.
    pub(super) async fn without_rows<'a>(
        &self,
        deed: Deed<'a>,
        batch: &str,
        unwanted: impl Fn(&BatchRow) -> bool,
    ) -> Result<Deed<'a>> {
        let mut gone = Vec::new();
        self.each_row(batch, |row| {
            gone.extend(unwanted(&row).then_some((row.id, !row.would_send.is_empty())))
        })
        .await?;
        Ok(gone.iter().fold(deed, |deed, (id, has_fingerprints)| {
            if *has_fingerprints { deed.remove::<Sealed>(id) } else { deed }.remove::<BatchRow>(id)
        }))
    }

    pub(super) async fn row_counts(&self, batch: &str) -> Result<BTreeMap<String, u64>> {
        Ok(self.team.count::<BatchRow>(&format!("{batch}:status:")).await?.into_iter().collect())
    }

    pub async fn batch_rows(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        filter: RowFilter,
        paging: &Paging,
    ) -> Outcome<Page<BatchRow>> {
        self.seen::<Batch>(caller, agent, id).await?;
        let by_status = status_tag(filter.status.as_deref())?.map(|tag| Query::tagged(format!("{id}:{tag}")));
        Ok(self.page(by_status.unwrap_or_else(|| BatchRow::of_batch(id)), paging).await?)
    }

    pub async fn cancel_batch(
        self: &std::sync::Arc<Self>,
        caller: &Caller,
        agent: &str,
        id: &str,
    ) -> Outcome<ShownBatch> {
        let batch: Batch = self.managed(caller, agent, id).await?;
        if !batch.status.is_active() {
            return refuse(Code::Conflict, format!("This batch has ended already, as {}.", batch.status));
        }
        self.cancel(caller, id).await?;
        self.await_end::<Batch>(id, 3 * super::SECOND).await?;
        self.batch(caller, agent, id).await
    }

    /// Tries again the rows that did not go well, with the same version of the tool.
    pub async fn resume_batch(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ShownBatch> {
        let _changing = self.changing().await?;
        let batch: Batch = self.managed(caller, agent, id).await?;
        if !caller.is_or_administers(&batch.order.requester) {
            return refuse(Code::Forbidden, "Only the person who started a batch may resume it.");
        }
        if batch.status.is_active() || batch.approved_as.is_some() {
            return refuse(
                Code::Conflict,
                "This batch is still going, or is a rehearsal that has been approved.",
            );
        }
        let deed = self.without_rows(self.deed(), id, |row| !row.status.is_success()).await?;
        let batch = Batch { status: Status::Queued, error: None, ended_at: None, ..batch };
        self.queue_batch(deed, caller, &batch, "batch.resumed", None).await?;
        self.show_batch(batch).await
    }

    /// A copy of her sheet with each row's outputs and status. It has the sensitive columns, so only she gets it.
    pub async fn batch_results(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<Download> {
        let batch: Batch = self.seen(caller, agent, id).await?;
        let tool = self.version(&batch.order.tool_id, batch.order.tool_version).await?.tool;
        let is_open_to_her = caller.is_administrator() && !tool.inputs.values().any(|input| input.sensitive);
        if caller.email() != batch.order.requester && !is_open_to_her {
            return refuse(
                Code::Forbidden,
                "Only the person who uploaded the sheet may download it. List its rows instead.",
            );
        }
        let mut results = Vec::new();
        self.each_row(id, |row| results.push(result_of(row))).await?;
        let (stem, ending) = batch.sheet.rsplit_once('.').unwrap_or((&batch.sheet, ""));
        let ending =
            Some(ending.to_lowercase()).filter(|ending| ["csv", "tsv", "jsonl"].contains(&ending.as_str()));
        let name = format!("{stem}-results.{}", ending.as_deref().unwrap_or("xlsx"));
        let scratch = tempfile::tempdir_in(self.upload_folder("")).map_err(|error| self.unwritable(error))?;
        let out = scratch.path().join(&name);
        let source = self.source_of(id).await?;
        let written = self
            .with_sheet(&tool, &source, move |tool, sheet| sheet.write_results(&out, &tool, &results))
            .await?;
        self.note(caller, "batch.exported", id).await?;
        Ok(Download::file(name, tokio::fs::read(written).await.map_err(|error| self.unwritable(error))?))
    }
}

fn result_of(BatchRow { row, outputs, status, error, run, .. }: BatchRow) -> RowResult {
    let error = error.map(|error| error.to_string()).unwrap_or_default();
    RowResult { number: row, outputs, status, error, run: run.unwrap_or_default() }
}
