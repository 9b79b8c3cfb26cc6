//! Settles rows that may or may not have been filed.

use super::Service;
use super::batches::{Batch, BatchRow};
use super::callers::Caller;
use super::orders::Order;
use super::reply::{Outcome, not_found, refuse};
use super::sessions::{Session, SessionDetail};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use steadyhand_core::evidence::{Outputs, RunEnd, Status};
use steadyhand_core::{Code, Result};
use steadyhand_store::{Query, RunDetail};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolution {
    /// Whether the site has the row. If not, the next run tries it again.
    filed: bool,
    #[serde(default)]
    outputs: Outputs,
}

pub(super) fn end_of(run: RunDetail) -> RunEnd {
    let ended_at = run.ended_at.unwrap_or(run.started_at);
    RunEnd { status: run.status, outputs: run.outputs, error: run.error, cost: run.cost, ended_at }
}

impl Service {
    pub async fn resolve_session(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        answer: Resolution,
    ) -> Outcome<SessionDetail> {
        let session: Session = self.managed(caller, agent, id).await?;
        self.resolve(caller, &session.order, session.status, session.doubtful_run(), answer).await?;
        self.session(caller, agent, id).await
    }

    pub async fn resolve_row(
        &self,
        caller: &Caller,
        (agent, batch, row): (&str, &str, &str),
        answer: Resolution,
    ) -> Outcome<BatchRow> {
        let order = self.managed::<Batch>(caller, agent, batch).await?.order;
        let id = BatchRow::id_for(batch, row.parse().map_err(|_| not_found("row"))?);
        let row = self.found(&id, |_: &BatchRow| true).await?;
        self.resolve(caller, &order, row.status, &row.run.unwrap_or_default(), answer).await?;
        self.found(&id, |_| true).await
    }

    async fn resolve(
        &self,
        caller: &Caller,
        order: &Order,
        status: Status,
        run: &str,
        Resolution { filed, outputs }: Resolution,
    ) -> Outcome<()> {
        if status != Status::Unknown || self.catch_up_with_evidence(run).await? {
            return refuse(
                Code::Conflict,
                "Only an unknown run can be resolved, and this one is not unknown.",
            );
        }
        if !caller.is_administrator() && self.is_a_strangers(order, run).await? {
            return refuse(
                Code::Forbidden,
                "It was another person's run that sent this row. She or an administrator must resolve it.",
            );
        }
        self.home.store.settle_unknown(run, filed.then_some(outputs), caller.email()).await?;
        self.deed().audit(caller.email(), "run.resolved", run, json!({"filed": filed})).commit().await?;
        Ok(self.catch_up_with_evidence(run).await.map(drop)?)
    }

    /// Says whether the run has been settled, as the command line may have done.
    pub(super) async fn catch_up_with_evidence(&self, id: &str) -> Result<bool> {
        let Some(mut run) = self.home.store.find(id).await? else { return Ok(false) };
        let Some(by) = run.resolved_by.take() else { return Ok(false) };
        self.spread_resolution(id, &end_of(run), &by).await.map(|()| true)
    }

    /// Reaches every run and row that was left unknown on account of this run.
    pub(super) async fn spread_resolution(&self, run: &str, end: &RunEnd, by: &str) -> Result<()> {
        let _changing = self.changing().await?;
        let (doubting, mut deed) = (Query::tagged(format!("unknown:{run}")), self.deed());
        for mut session in self.team.list::<Session>(doubting.clone()).await? {
            session.end(RunEnd { cost: session.cost, ..self.as_seen_by(&session.order, run, end).await? });
            deed = deed.session(&Session { resolved_by: Some(by.to_owned()), ..session });
        }
        let rows: Vec<BatchRow> = self.team.list(doubting).await?;
        for row in &rows {
            let Some(batch) = self.team.get::<Batch>(&row.batch_id).await? else { continue };
            let RunEnd { status, outputs, error, .. } = self.as_seen_by(&batch.order, run, end).await?;
            deed = deed.put(&BatchRow { status, outputs, error, ..row.clone() });
        }
        deed.commit().await?;
        for row in rows {
            if let Some(batch) =
                self.team.get::<Batch>(&row.batch_id).await?.filter(|batch| !batch.status.is_active())
            {
                self.deed().put(&self.concluded(batch).await?).commit().await?;
            }
        }
        Ok(())
    }

    async fn as_seen_by(&self, order: &Order, run: &str, end: &RunEnd) -> Result<RunEnd> {
        let outputs =
            if self.is_a_strangers(order, run).await? { Outputs::new() } else { end.outputs.clone() };
        Ok(RunEnd { outputs, ..end.clone() })
    }
}
