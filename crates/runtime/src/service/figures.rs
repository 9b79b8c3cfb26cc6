//! Totals of runs by the hour, which outlive retention, and metrics for Prometheus.

use super::Service;
use super::callers::Caller;
use super::reply::{Outcome, Time};
use super::sessions::Session;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use steadyhand_core::Result;
use steadyhand_core::cost::Usage;
use steadyhand_core::evidence::Status;
use steadyhand_store::{Kept, Query};

const HOUR: i64 = 60 * 60;

/// The runs of one agent, requester and account that ended in one hour.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    id: String,
    hour: Option<Time>,
    agent_id: String,
    parties: Vec<String>,
    runs: BTreeMap<Status, u64>,
    duration_ms: u64,
    cost: Usage,
}

impl Kept for Tally {
    const KIND: &'static str = "tally";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        self.parties
            .iter()
            .map(|party| format!("party:{party}"))
            .chain([format!("agent:{}", self.agent_id)])
            .collect()
    }
}

impl Tally {
    fn add(&mut self, session: &Session) {
        *self.runs.entry(session.status).or_default() += 1;
        let span = session.started_at.zip(session.ended_at).map(|(start, end)| end.0.duration_since(start.0));
        self.duration_ms += span.unwrap_or_default().as_millis().unsigned_abs() as u64;
        self.cost += session.cost;
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct TallyFilter {
    agent_id: Option<String>,
    /// How far back. 14 by default, and 255 at most.
    days: Option<u8>,
}

/// The id of the tally of all runs ever, which sorts before every hour.
const TOTAL: &str = "";

impl Service {
    /// The tallies with these runs added. The caller holds `tallying` until they are written.
    pub(super) async fn tallied(&self, ended: &[&Session]) -> Result<Vec<Tally>> {
        let hour = Time::now().0.as_second() / HOUR * HOUR;
        let mut tallies: BTreeMap<String, Tally> = BTreeMap::new();
        for session in ended {
            let (agent_id, parties) = (session.order.agent_id.clone(), session.order.parties());
            let own = Tally {
                id: format!("{hour:012}.{agent_id}.{}", parties.join(".")),
                hour: Timestamp::from_second(hour).ok().map(Time),
                agent_id,
                parties,
                ..Tally::default()
            };
            for blank in [own, Tally { id: TOTAL.to_owned(), ..Tally::default() }] {
                let known = match tallies.remove(&blank.id) {
                    None => self.team.get(&blank.id).await?,
                    known => known,
                };
                let mut tally = known.unwrap_or(blank);
                tally.add(session);
                tallies.insert(tally.id.clone(), tally);
            }
        }
        Ok(tallies.into_values().collect())
    }

    pub async fn tallies(&self, caller: &Caller, filter: TallyFilter) -> Outcome<Vec<Tally>> {
        let since = Time::now().0.as_second() - i64::from(filter.days.unwrap_or(14)) * 24 * HOUR;
        let tags = self
            .sight_of(caller)
            .await?
            .into_iter()
            .chain(filter.agent_id.map(|id| format!("agent:{id}")))
            .collect();
        Ok(self.team.list(Query { tags, after: Some(format!("{since:012}")), ..Query::default() }).await?)
    }

    /// In Prometheus's text format.
    pub async fn metrics(&self) -> Outcome<String> {
        let total: Tally = self.team.get(TOTAL).await?.unwrap_or_default();
        let going = self.team.list::<super::queue::Hold>(Query::default()).await?.len() as u64;
        let queued = self.unended_work().await?.saturating_sub(going);
        let (browsers, reviews) = (self.queue.browsers_in_use(), self.waiting.lock().len());
        let deliveries = self.team.count::<super::outbox::Delivery>("").await?;
        let plain = |value: f64| vec![(String::new(), value)];
        let runs =
            total.runs.iter().map(|(status, count)| (format!("{{status=\"{status}\"}}"), *count as f64));
        let deliveries =
            deliveries.into_iter().map(|(lane, count)| (format!("{{kind=\"{lane}\"}}"), count as f64));
        let families = [
            ("runs_total", "Runs that have ended.", runs.collect()),
            ("run_seconds_total", "The time that they took.", plain(total.duration_ms as f64 / 1000.0)),
            ("model_calls_total", "Their calls to models.", plain(total.cost.calls.into())),
            ("model_tokens_total", "Their tokens, in and out.", plain(total.cost.tokens() as f64)),
            ("queued", "Runs and batches in line.", plain(queued as f64)),
            ("browsers", "Browsers and executors in use.", plain(browsers as f64)),
            ("reviews_pending", "Questions that wait for a person.", plain(reviews as f64)),
            ("deliveries_pending", "Mails and posts that wait to be sent.", deliveries.collect()),
        ];
        let family = |(name, help, samples): (&str, &str, Vec<(String, f64)>)| {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            let samples: String = samples
                .iter()
                .map(|(labels, value)| format!("steadyhand_{name}{labels} {value}\n"))
                .collect();
            format!("# HELP steadyhand_{name} {help}\n# TYPE steadyhand_{name} {kind}\n{samples}")
        };
        Ok(families.into_iter().map(family).collect())
    }
}
