//! Claims on rows. They have a database of their own, so that none waits for evidence to be written.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use sqlx::{AnyPool, AssertSqlSafe};
use steadyhand_core::evidence::Outputs;
use steadyhand_core::journal::{Claim, History, Identity, Mismatch, Record, Scope, Settlement, State};
use steadyhand_core::{Code, Problem};

use crate::database::{self, Schema, Survives};
use crate::lookups::{Lookups, Top};
use crate::owners::Owners;
use crate::place::Place;
use crate::shared::Lease;
use crate::{Fallible, identity};

pub struct Claims {
    place: Place,
    pool: AnyPool,
    durable: AnyPool,
    lookups: Lookups,
    owners: Arc<Owners>,
    /// The key that this process registered, by tool and site.
    keys: Mutex<HashMap<(String, String), String>>,
    /// By run, the settlements that could not be written. Until they are, their rows seem to be in flight.
    unsettled: Mutex<HashMap<String, Settlement>>,
    /// By run, the time of a claim that was not granted, but may have been written all the same.
    ungranted: Mutex<HashMap<String, i64>>,
}

/// A claim on its way to the database. Dropped before the answer, it is noted as ungranted.
struct Asked<'a> {
    ungranted: &'a Mutex<HashMap<String, i64>>,
    run: Option<&'a str>,
    at: i64,
}

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        self.ungranted.lock().extend(self.run.map(|run| (run.to_owned(), self.at)));
    }
}

/// A claim, as seen from the run that made it.
pub struct Held {
    pub run: String,
    pub tool_id: String,
    pub state: State,
    pub claimed_at: Timestamp,
}

impl Claims {
    pub async fn open(place: Place, owners: Arc<Owners>) -> Fallible<Self> {
        let pool = Schema::JOURNAL.open(&place, 2).await?;
        let durable = match place.shared {
            Some(_) => pool.clone(),
            None => database::pool(&Schema::JOURNAL.file(&place.home), Survives::PowerCut, 1)?,
        };
        Ok(Self {
            lookups: Lookups::start(place.clone(), pool.clone()),
            place,
            pool,
            durable,
            ungranted: Mutex::default(),
            owners,
            keys: Mutex::default(),
            unsettled: Mutex::default(),
        })
    }

    pub async fn register(&self, identity: &Identity, choice: Option<History>) -> Fallible<Option<Mismatch>> {
        let mut transaction = self.pool.begin().await?;
        let mismatch = identity::register(&mut transaction, identity, choice).await?;
        if mismatch.is_some() {
            transaction.rollback().await?;
        } else {
            transaction.commit().await?;
            let Scope { tool_id, site } = identity.scope.clone();
            self.keys.lock().insert((tool_id, site), serde_json::to_string(&identity.key)?);
        }
        Ok(mismatch)
    }

    pub async fn lookup(&self, scope: &Scope, key: &str) -> Fallible<Option<Record>> {
        let Some(top) = self.lookups.top(scope, key).await? else { return Ok(None) };
        let Top { run, owner, state, digests, outputs, claimed_at } = top;
        let seen = self.state(&state, &owner, &outputs).await?;
        // The owner may have settled its claim and left since the row was read.
        if state == "open" && seen == State::Unknown && !self.is_open(&run).await? {
            return Box::pin(self.lookup(scope, key)).await;
        }
        let values = serde_json::from_str(&digests)?;
        Ok(Some(Record { state: seen, run, values, claimed_at: Timestamp::from_microsecond(claimed_at)? }))
    }

    async fn is_open(&self, run: &str) -> Fallible<bool> {
        let query = sqlx::query("SELECT 1 FROM claims WHERE run = $1 AND state = 'open'").bind(run);
        Ok(query.fetch_optional(&self.pool).await?.is_some())
    }

    async fn state(&self, state: &str, owner: &str, outputs: &str) -> Fallible<State> {
        Ok(match state {
            "filed" => State::Filed(serde_json::from_str(outputs)?),
            "open" if self.owners.is_alive(owner).await? => State::InFlight,
            _ => State::Unknown,
        })
    }

    pub async fn claim(&self, claim: &Claim) -> Fallible<Option<Record>> {
        let Scope { tool_id, site } = claim.scope.clone();
        let key_names = self.keys.lock().get(&(tool_id, site)).cloned().unwrap_or_default();
        let mut beneath = String::new();
        self.withdraw(&claim.run).await?;
        while !self.put_on_top(claim, &beneath, &key_names).await? {
            if self.place.shared.is_some() && !self.owners.is_alive(&self.owners.me).await? {
                return Err(Lease::lost().into());
            }
            if !key_names.is_empty()
                && identity::key_names(&self.pool, &claim.scope).await?.as_ref() != Some(&key_names)
            {
                let message = format!(
                    "The key or id of \"{}\" was changed by another run while this one was going, so \
                     nothing was sent. Start it again with the current tool file",
                    claim.scope.tool_id
                );
                return Err(Problem::new(Code::HistoryChanged, message).into());
            }
            beneath = match self.lookup(&claim.scope, &claim.key).await? {
                None => String::new(),
                Some(record) if record.run == claim.run => break,
                Some(record)
                    if record.state != State::InFlight && claim.replaces.as_ref() == Some(&record.run) =>
                {
                    record.run
                }
                in_the_way => return Ok(in_the_way),
            };
        }
        Ok(None)
    }

    /// Adds the claim only if the top one is still that of the run `beneath` (none, if empty) and
    /// the tool's key is still `key_names` (any, if empty), and this process is not dead.
    async fn put_on_top(&self, claim: &Claim, beneath: &str, key_names: &str) -> Fallible<bool> {
        let (held, while_alive) = (self.place.holding("FOR SHARE"), self.owners.while_alive());
        let at = Timestamp::now().as_microsecond();
        let mut asked = Asked { ungranted: &self.ungranted, run: Some(&claim.run), at };
        let done = sqlx::query(AssertSqlSafe(format!(
            "WITH top AS (
                 SELECT run, layer FROM claims
                 WHERE tool_id = $1 AND site = $2 AND shelf = 0 AND row_key = $3 ORDER BY layer DESC LIMIT 1 {held})
             INSERT INTO claims
                 (tool_id, site, shelf, row_key, layer, run, owner, state, digests, outputs, claimed_at)
             SELECT $1, $2, 0, $3, COALESCE((SELECT layer + 1 FROM top), 0), $4, $5, 'open', $6, '{{}}', $7
             WHERE COALESCE((SELECT run FROM top), '') = $8
                 AND ($9 = '' OR $9 = (SELECT key_names FROM identities WHERE tool_id = $1 AND site = $2 {held}))
                 {while_alive}
             ON CONFLICT DO NOTHING"
        )))
        .bind(&claim.scope.tool_id)
        .bind(&claim.scope.site)
        .bind(&claim.key)
        .bind(&claim.run)
        .bind(&self.owners.me)
        .bind(serde_json::to_string(&claim.values)?)
        .bind(at)
        .bind(beneath)
        .bind(key_names)
        .execute(&self.durable)
        .await?;
        asked.run.take();
        Ok(done.rows_affected() > 0)
    }

    /// Nothing was sent under an ungranted claim. Its time tells it from any that the run is granted.
    async fn withdraw(&self, run: &str) -> Fallible<()> {
        let Some(at) = self.ungranted.lock().get(run).copied() else { return Ok(()) };
        let delete = sqlx::query("DELETE FROM claims WHERE run = $1 AND claimed_at = $2 AND state = 'open'");
        delete.bind(run).bind(at).execute(&self.pool).await?;
        self.ungranted.lock().retain(|own, own_at| (own.as_str(), *own_at) != (run, at));
        Ok(())
    }

    pub async fn settle(&self, run: &str, settlement: &Settlement) -> Fallible<bool> {
        let update = |state: &'static str, outputs: &Outputs| -> Fallible<_> {
            Ok(sqlx::query("UPDATE claims SET state = $1, outputs = $2 WHERE run = $3 AND state <> 'filed'")
                .bind(state)
                .bind(serde_json::to_string(outputs)?))
        };
        let query = match settlement {
            Settlement::Filed(outputs) => update("filed", outputs)?,
            Settlement::Unknown => update("unknown", &Outputs::new())?,
            Settlement::NotFiled => sqlx::query("DELETE FROM claims WHERE run = $1 AND state <> 'filed'"),
        };
        let query = query.bind(self.place.text(run));
        let done = self.place.in_time(async { Ok(query.execute(&self.pool).await?) }).await;
        match (&done, settlement) {
            (Ok(_), _) => self.unsettled.lock().remove(run),
            // A claim is never given back behind its run's back: the run may be using it again by then.
            (Err(_), Settlement::NotFiled) => self.unsettled.lock().insert(run.into(), Settlement::Unknown),
            (Err(_), _) => self.unsettled.lock().insert(run.into(), settlement.clone()),
        };
        Ok(done?.rows_affected() > 0)
    }

    pub async fn retry(&self) -> Fallible<()> {
        let ungranted = self.ungranted.lock().clone();
        for run in ungranted.keys() {
            self.place.in_time(self.withdraw(run)).await?;
        }
        let unsettled = self.unsettled.lock().clone();
        for (run, settlement) in unsettled {
            self.settle(&run, &settlement).await?;
        }
        Ok(())
    }

    pub async fn of_run(&self, run: &str) -> Fallible<Option<Held>> {
        let sql = "SELECT run, tool_id, owner, state, outputs, claimed_at FROM claims WHERE run = $1";
        Ok(self.held(sql, run).await?.pop())
    }

    pub async fn of_owner(&self, owner: &str) -> Fallible<Vec<Held>> {
        self.held(
            "SELECT run, tool_id, owner, state, outputs, claimed_at FROM claims WHERE owner = $1",
            owner,
        )
        .await
    }

    async fn held(&self, sql: &'static str, value: &str) -> Fallible<Vec<Held>> {
        let rows: Vec<(String, String, String, String, String, i64)> =
            sqlx::query_as(sql).bind(self.place.text(value)).fetch_all(&self.pool).await?;
        let mut held = Vec::new();
        for (run, tool_id, owner, state, outputs, claimed_at) in rows {
            let state = self.state(&state, &owner, &outputs).await?;
            held.push(Held { run, tool_id, state, claimed_at: Timestamp::from_microsecond(claimed_at)? });
        }
        Ok(held)
    }

    /// The run and the owner of every claim.
    pub async fn claimants(&self) -> Fallible<Vec<(String, String)>> {
        Ok(sqlx::query_as("SELECT run, owner FROM claims").fetch_all(&self.pool).await?)
    }
}
