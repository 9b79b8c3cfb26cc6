//! One yes for a whole rehearsed batch.

use super::batches::{Batch, BatchRow, ShownBatch};
use super::callers::{Caller, Role, Scope};
use super::deeds::{Deed, Topic};
use super::orders::Order;
use super::outbox::Delivery;
use super::reply::{Outcome, Time, refuse};
use super::{Service, new_id};
use serde_json::json;
use steadyhand_core::action::ActionKind;
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Result};

impl Service {
    /// `None` if the tool confirms no write, so that whoever started the batch may send it.
    async fn approvers(&self, order: &Order) -> Result<Option<Vec<String>>> {
        let tool = self.version_for(order).await?.tool;
        let policy = self.bounds(&self.settings().await?).policy_for(&tool);
        policy.confirmed.contains(&ActionKind::Submit).then(|| self.whom_to_ask(order, &tool)).transpose()
    }

    /// Tells the reviewers of a rehearsal that has ended, if it waits for them.
    pub(super) async fn ask_for_approval<'a>(&self, deed: Deed<'a>, batch: &Batch) -> Result<Deed<'a>> {
        let approvers = self.approvers(&batch.order).await.ok().flatten().unwrap_or_default();
        let others: Vec<String> =
            approvers.into_iter().filter(|email| *email != batch.order.requester).collect();
        let (Some(rows), false) = (self.row_counts(&batch.id).await?.remove("rehearsed"), others.is_empty())
        else {
            return Ok(deed);
        };
        let page = format!("batches/{}", batch.id);
        let notice = self
            .notice(new_id(), &batch.order, "approval of a batch", ("Rows", rows.to_string()), &page)
            .await?;
        let mails = Delivery::mails(&others, &notice, false);
        Ok(deed.put_all(&mails).announce(Topic::ApprovalRequested, others, batch, Some(notice)))
    }

    /// Sends a rehearsal's rows for real. A write that differs from the rehearsed one is held for a review.
    pub async fn approve_batch(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<ShownBatch> {
        let _changing = self.changing().await?;
        let mut rehearsal: Batch = self.managed(caller, agent, id).await?;
        let rows = self.row_counts(id).await?.get("rehearsed").copied().unwrap_or_default();
        if rehearsal.status.is_active() || rehearsal.approved_as.is_some() || rows == 0 {
            return refuse(
                Code::Conflict,
                "Only a rehearsal that has ended with rows to send can be approved, and only once.",
            );
        }
        let (order, settings) = (&rehearsal.order, self.settings().await?);
        let version = self.version(&order.tool_id, order.tool_version).await?;
        let record = self.found(&order.tool_id, |_: &super::tools::ToolRecord| true).await?;
        if settings.is_production() && record.published_version != Some(version.number) {
            return refuse(
                Code::Conflict,
                "In production only the published version may submit. Rehearse that one.",
            );
        }
        let approvers = self.approvers(order).await?;
        if approvers.is_some() || caller.email() != order.requester {
            caller.require(Role::User, Scope::Review)?;
            let asked = approvers.map_or_else(|| self.whom_to_ask(order, &version.tool), Ok)?;
            if !caller.is_administrator() && !super::reviews::may_answer(caller, &asked, order) {
                return refuse(
                    Code::Forbidden,
                    format!("Only {} may approve this batch.", asked.join(" or ")),
                );
            }
        }
        let batch = Batch {
            id: new_id(),
            status: Status::Queued,
            order: Order { rehearsal: false, ..order.clone() },
            approved_from: Some(id.to_owned()),
            error: None,
            created_at: Time::now(),
            ended_at: None,
            ..rehearsal.clone()
        };
        rehearsal.approved_as = Some(batch.id.clone());
        let deed = self
            .deed()
            .put(&rehearsal)
            .put(&self.seal(&batch.id, json!(self.source_of(id).await?).to_string())?);
        // The other rows keep the ending that they had, so that none drops out of sight.
        let carried = |row: BatchRow| BatchRow {
            id: BatchRow::id_for(&batch.id, row.row),
            batch_id: batch.id.clone(),
            would_send: Vec::new(),
            entered: Vec::new(),
            ..row
        };
        let mut others = Vec::new();
        self.each_row(id, |row| others.extend((row.status != Status::Rehearsed).then(|| carried(row))))
            .await?;
        let deed = deed.put_all(&others);
        self.queue_batch(deed, caller, &batch, "batch.approved", None).await?;
        self.show_batch(batch).await
    }
}
