//! Two accounts can share a journal, so that neither files what the other has. Neither learns of the other's runs.

use super::Service;
use super::orders::Order;
use super::sessions::Session;
use super::tools::ToolRecord;
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::Report;

impl Service {
    pub(super) async fn is_a_strangers(&self, order: &Order, run: &str) -> Result<bool> {
        if let Some(earlier) = self.team.get::<Session>(run).await? {
            return Ok(earlier.order.account != order.account);
        }
        // Retention has removed it, or the command line made it.
        let namesakes = match self.team.get::<ToolRecord>(&order.tool_id).await? {
            Some(own) => self.team.list(ToolRecord::of_journal(&own.journal_id)).await?,
            None => Vec::<ToolRecord>::new(),
        };
        Ok(namesakes.iter().any(|tool| tool.maker != order.account))
    }

    /// Takes out of a report what it tells of a stranger's run.
    pub(super) async fn screen_report(&self, order: &Order, report: &mut Report) {
        let is_about_an_earlier_run =
            matches!(report.status, Status::Skipped | Status::Unknown) && report.steps == 0;
        let Some(run) = report.run.as_ref().filter(|_| is_about_an_earlier_run) else { return };
        if !self.is_a_strangers(order, run).await.unwrap_or(true) {
            return;
        }
        report.outputs.clear();
        report.note = Some("The earlier run of this row used another person's account.".to_owned());
        if report.status == Status::Unknown {
            let message = "Another person's run sent this row and got no proof. She or an administrator must resolve that run.";
            report.error = Some(Problem::new(Code::OutcomeUnknown, message));
        }
    }
}
