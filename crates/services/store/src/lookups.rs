//! Reads the top claim on a key. Look-ups that wait together share one query.
//!
//! Invariant: nothing is remembered, so every answer is read after it was asked for.

use std::collections::HashMap;

use sqlx::{AnyPool, AssertSqlSafe};
use steadyhand_core::journal::Scope;
use tokio::sync::{mpsc, oneshot};

use crate::Fallible;
use crate::place::Place;

const MOST_IN_A_QUERY: usize = 128;
const STOPPED: &str = "the journal's reader has stopped";

/// A row of `claims`.
#[derive(Clone)]
pub struct Top {
    pub run: String,
    pub owner: String,
    pub state: String,
    pub digests: String,
    pub outputs: String,
    pub claimed_at: i64,
}

struct Question {
    scope: Scope,
    key: String,
    answer: oneshot::Sender<Result<Option<Top>, String>>,
}

pub struct Lookups(mpsc::UnboundedSender<Question>);

impl Lookups {
    pub fn start(place: Place, pool: AnyPool) -> Self {
        let (sender, mut receiver) = mpsc::unbounded_channel::<Question>();
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while receiver.recv_many(&mut waiting, MOST_IN_A_QUERY).await > 0 {
                while let Some(scope) = waiting.first().map(|first| first.scope.clone()) {
                    let questions: Vec<_> = waiting.extract_if(.., |one| one.scope == scope).collect();
                    let tops = place.in_time(tops(&pool, &scope, &questions)).await;
                    for Question { key, answer, .. } in questions {
                        let top = tops.as_ref().map(|tops| tops.get(&key).cloned());
                        // Whoever asked may have been cancelled.
                        let _ = answer.send(top.map_err(ToString::to_string));
                    }
                }
            }
        });
        Self(sender)
    }

    pub async fn top(&self, scope: &Scope, key: &str) -> Fallible<Option<Top>> {
        let (answer, answered) = oneshot::channel();
        self.0.send(Question { scope: scope.clone(), key: key.to_owned(), answer }).map_err(|_| STOPPED)?;
        Ok(answered.await.map_err(|_| STOPPED)??)
    }
}

async fn tops(pool: &AnyPool, scope: &Scope, questions: &[Question]) -> Fallible<HashMap<String, Top>> {
    let keys: Vec<String> = (3..3 + questions.len()).map(|place| format!("${place}")).collect();
    let query = sqlx::query_as(AssertSqlSafe(format!(
        "SELECT row_key, run, owner, state, digests, outputs, claimed_at FROM claims
         WHERE tool_id = $1 AND site = $2 AND shelf = 0 AND row_key IN ({}) ORDER BY row_key, layer",
        keys.join(", ")
    )));
    let query = query.bind(&scope.tool_id).bind(&scope.site);
    let rows = questions.iter().fold(query, |query, one| query.bind(&one.key)).fetch_all(pool).await?;
    let by_key = |(key, run, owner, state, digests, outputs, claimed_at)| {
        (key, Top { run, owner, state, digests, outputs, claimed_at })
    };
    // A higher layer comes later, and takes the key's place in the map.
    Ok(rows.into_iter().map(by_key).collect())
}
