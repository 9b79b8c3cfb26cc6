//! Enters a row that she filed by hand in the journal, so that no run files it again.

use super::rounds::{Fate, Round};
use crate::Home;
use jiff::Timestamp;
use steadyhand_core::evidence::{Evidence, Outputs, Ruling, RunEnd, RunStart, Status, Step};
use steadyhand_core::journal::{Claim, Journal, Settlement, row_key};
use steadyhand_core::page::Node;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::Inputs;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::{Job, digests};

pub struct ByHand<'a> {
    pub round: &'a Round,
    pub fate: Fate,
    /// Counts data rows from 1.
    pub row: Option<usize>,
    pub values: Option<&'a Inputs>,
    pub outputs: Outputs,
}

impl Home {
    /// Gives what to tell her.
    pub(super) async fn note_by_hand(&self, tool: &Tool, work: ByHand<'_>) -> Result<Option<String>> {
        let which = work.row.map_or("The row that you entered".to_owned(), |row| format!("Row {row}"));
        let (settlement, status) = match &work.fate {
            Fate::NothingSent => return Ok(None),
            Fate::Rejected(words) => {
                return Ok(Some(format!(
                    "{which} is not filed, and a run will try it. The site said: \"{words}\""
                )));
            }
            Fate::Doubtful => (Settlement::Unknown, Status::Unknown),
            Fate::Filed => (Settlement::Filed(work.outputs.clone()), Status::Completed),
        };
        let values = work.values.map(digests).unwrap_or_default();
        let Some(key) = row_key(&tool.key, &values).filter(|_| !tool.key.is_empty()) else {
            return Ok(Some(format!(
                "{which} cannot be told from others, so it is NOT recorded as filed. Leave it out when you run the tool."
            )));
        };
        let run = uuid::Uuid::now_v7().to_string();
        let claim = Claim { scope: Job::scope_of(tool), key, values, run: run.clone(), replaces: None };
        if let Some(earlier) = self.store.claim(&claim).await? {
            return Ok(Some(format!(
                "{which} was sent before, by run {}, so the site may now have it twice. No run will send it again.",
                earlier.run
            )));
        }
        self.keep_evidence(tool, &run, &work, status);
        self.store.settle(&run, &settlement).await?;
        self.store.flush().await?;
        let read: Vec<String> =
            work.outputs.iter().map(|(name, value)| format!(", with {name} {value}")).collect();
        Ok(Some(match status {
            Status::Completed => format!("{which} is recorded as filed{}. Runs will skip it.", read.concat()),
            _ => format!(
                "{which} was sent, but the site showed no confirmation, so runs will leave it alone. Look in the site, then: steadyhand runs resolve {run} --filed (or --not-filed)"
            ),
        }))
    }

    fn keep_evidence(&self, tool: &Tool, run: &str, work: &ByHand, status: Status) {
        let now = Timestamp::now();
        let inputs = work.values.into_iter().flatten().map(|(name, value)| (name.clone(), value.to_string()));
        self.store.begin(RunStart {
            id: run.to_owned(),
            tool: format!("{} (by hand)", tool.name),
            tool_id: tool.id().to_owned(),
            instructions: tool.instructions.clone(),
            batch: None,
            row: work.row,
            inputs: inputs.collect(),
            started_at: now,
        });
        let steps = (1..).zip(&work.round.moves).map(|(number, recorded)| Step {
            number,
            kind: recorded.made.action.kind(recorded.node()),
            target: recorded.node().map(Node::describe).unwrap_or_default(),
            value: None,
            fields: Vec::new(),
            reason: "Done by hand, while teaching".to_owned(),
            verdict: Ruling::Allow,
            result: "done".to_owned(),
            error: None,
            point: None,
            // A sign-on's tokens travel in the query.
            url: recorded.made.page.url.split(['?', '#']).next().unwrap_or_default().to_owned(),
            started_at: now,
            duration_ms: 0,
        });
        self.store.steps(run, steps.collect(), None);
        let error = (status == Status::Unknown).then(|| {
            Problem::new(Code::OutcomeUnknown, "It was sent by hand, and the site showed no confirmation.")
        });
        self.store.end(
            run,
            RunEnd { status, outputs: work.outputs.clone(), error, cost: Default::default(), ended_at: now },
        );
    }
}
