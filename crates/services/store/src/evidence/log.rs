//! The audit log: events that belong to no run, on the same chain as the runs.

use serde_json::Value;
use steadyhand_core::Result;

use super::entry::{Entry, NO_RUN};
use crate::{Fallible, Store};

impl Store {
    /// Only queues the write. The event is never purged, so it must hold no secret.
    pub fn log(&self, event: Value) {
        self.0.queue.push(NO_RUN, [Entry::Event(event)]);
    }

    /// Events with their positions. `after` is the last position of the page before, in either order.
    pub async fn events(
        &self,
        after: Option<i64>,
        newest_first: bool,
        limit: usize,
    ) -> Result<Vec<(i64, Value)>> {
        self.attempt(self.page_of_events(after, newest_first, limit)).await
    }

    async fn page_of_events(
        &self,
        after: Option<i64>,
        newest_first: bool,
        limit: usize,
    ) -> Fallible<Vec<(i64, Value)>> {
        let (beyond, order, edge) =
            if newest_first { ("<", "DESC", i64::MAX) } else { (">", "ASC", i64::MIN) };
        let rows: Vec<(i64, String)> = sqlx::query_as(sqlx::AssertSqlSafe(format!(
            "SELECT seq, body FROM entries WHERE run = $1 AND seq {beyond} $2 AND body LIKE '{{\"event\":%'
             ORDER BY seq {order} LIMIT $3"
        )))
        .bind(NO_RUN)
        .bind(after.unwrap_or(edge))
        .bind(i64::try_from(limit).unwrap_or(i64::MAX))
        .fetch_all(&self.0.chain.pool)
        .await?;
        // A damaged event keeps its place, or a short page would pass for the last.
        let event = |body: &str| match serde_json::from_str(body) {
            Ok(Entry::Event(event)) => event,
            _ => Value::Null,
        };
        Ok(rows.into_iter().map(|(seq, body)| (seq, event(&body))).collect())
    }
}
