//! Tells live processes from dead ones by leases on the database's clock. Locks hang on the lease.
//!
//! Invariant: a lease is taken away only by a process that has itself been in contact for a whole
//! lease, so an outage of the database kills nobody and frees no lock.
//! Invariant: a lease is never taken out twice, so the dead stay dead.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::Mutex;
use sqlx::AnyPool;
use steadyhand_core::{Code, Problem};
use tokio::sync::oneshot;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use super::{PATIENCE, keeper, postgres, within};
use crate::Fallible;
use crate::locks::Guard;

const BEAT: Duration = Duration::from_secs(1);
/// In microseconds, as is the next.
pub const LEASE: i64 = 10_000_000;
/// Renewals further apart than this do not count as contact.
const LONGEST_GAP: i64 = 4_000_000;
const TIME_TO_RENEW: Duration = Duration::from_secs(3);
/// Between tries at a lock that another process has.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

macro_rules! now {
    () => {
        "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000 AS BIGINT)"
    };
}
pub(super) use now;

static LEAVING: LazyLock<CancellationToken> = LazyLock::new(CancellationToken::new);
static BEATING: LazyLock<TaskTracker> = LazyLock::new(TaskTracker::new);

/// For the end of a process: gives up its leases, so that nobody has to wait for them to lapse.
pub fn leave() {
    LEAVING.cancel();
    BEATING.close();
    if !BEATING.is_empty() {
        let _ = keeper::wait(within(TIME_TO_RENEW, async {
            BEATING.wait().await;
            Ok(())
        }));
    }
}

pub struct Lease {
    pub owner: String,
    pub deposed: CancellationToken,
    /// Used on the keeper's thread only.
    pub(super) pool: AnyPool,
    /// The tokens of the locks that this process holds or is asking for.
    tokens: Mutex<HashSet<String>>,
}

impl Lease {
    /// It is renewed until the guard is dropped.
    pub(super) async fn take(url: &str) -> Fallible<(Arc<Self>, DropGuard)> {
        let lease = Arc::new(Self {
            owner: uuid::Uuid::now_v7().to_string(),
            deposed: CancellationToken::new(),
            pool: postgres::pool(url, 4)?,
            tokens: Mutex::default(),
        });
        // A renewal never waits for a connection that other work has.
        let (own_pool, own, leaving) = (postgres::pool(url, 2)?, lease.clone(), LEAVING.child_token());
        let alive = leaving.clone().drop_guard();
        keeper::run(async move {
            let sql = concat!(
                "WITH known AS (INSERT INTO owners (id) VALUES ($1))
                 INSERT INTO leases (owner, renewed_at) VALUES ($1, ",
                now!(),
                ")"
            );
            sqlx::query(sql).bind(&own.owner).execute(&own_pool).await?;
            BEATING.spawn(own.beat(own_pool, leaving));
            Ok(())
        })
        .await?;
        Ok((lease, alive))
    }

    pub fn lost() -> Problem {
        let message = "This process was out of contact with the database for so long that the others took it \
                       for dead, so it may do no more. Start it again";
        Problem::new(Code::StoreFailed, message)
    }

    async fn beat(self: Arc<Self>, pool: AnyPool, leaving: CancellationToken) {
        // The first and the last renewal of an unbroken series.
        let mut contact: Option<(i64, i64)> = None;
        while leaving.run_until_cancelled(tokio::time::sleep(BEAT)).await.is_some() {
            match within(TIME_TO_RENEW, self.renew(&pool)).await {
                Err(_) => contact = None,
                Ok(None) => return self.deposed.cancel(),
                Ok(Some(now)) => {
                    let unbroken = contact.filter(|(_, last)| (0..=LONGEST_GAP).contains(&(now - last)));
                    let since = unbroken.map_or(now, |(since, _)| since);
                    contact = Some((since, now));
                    let lapsed_before = if now - since >= LEASE { now - LEASE } else { i64::MIN };
                    // What fails here is tried again at the next beat.
                    let _ = within(TIME_TO_RENEW, self.sweep(&pool, lapsed_before)).await;
                }
            }
        }
        let giving_up = sqlx::query("DELETE FROM leases WHERE owner = $1").bind(&self.owner).execute(&pool);
        let _ = tokio::time::timeout(TIME_TO_RENEW, giving_up).await;
    }

    /// Gives the database's time, or `None` to the dead.
    async fn renew(&self, pool: &AnyPool) -> Fallible<Option<i64>> {
        let sql =
            concat!("UPDATE leases SET renewed_at = ", now!(), " WHERE owner = $1 RETURNING renewed_at");
        Ok(sqlx::query_scalar(sql).bind(&self.owner).fetch_optional(pool).await?)
    }

    /// Marks the lapsed as dead, and frees the locks that this process failed to free.
    async fn sweep(&self, pool: &AnyPool, lapsed_before: i64) -> Fallible<()> {
        sqlx::query("DELETE FROM leases WHERE renewed_at < $1").bind(lapsed_before).execute(pool).await?;
        let held = sqlx::query_scalar("SELECT token FROM locks WHERE owner = $1").bind(&self.owner);
        let mut left: Vec<String> = held.fetch_all(pool).await?;
        left.retain(|token| !self.tokens.lock().contains(token));
        for token in left {
            free(pool, &token).await?;
        }
        Ok(())
    }

    /// `turn` is kept until the lock is free again.
    pub(super) async fn lock(self: Arc<Self>, name: String, turn: Guard) -> Fallible<Guard> {
        let (grant, granted) = oneshot::channel();
        // A task of its own sees it through, even if the caller is cancelled.
        keeper::runtime()?.spawn(async move {
            let token = uuid::Uuid::now_v7().to_string();
            self.tokens.lock().insert(token.clone());
            let (mut taken, mut pause) = (Ok(false), Duration::ZERO);
            while matches!(taken, Ok(false)) && !grant.is_closed() {
                if !pause.is_zero() {
                    tokio::time::sleep(pause).await;
                }
                pause = LONGEST_PAUSE.min(pause * 5 / 4 + Duration::from_millis(1));
                taken = within(PATIENCE, self.try_lock(&name, &token)).await;
            }
            let is_taken = matches!(taken, Ok(true));
            let (guard, dropped) = oneshot::channel::<()>();
            drop(grant.send(taken.map(|_| Guard::of(guard))));
            let _ = dropped.await;
            self.tokens.lock().remove(&token);
            if is_taken {
                let _ = within(TIME_TO_RENEW, free(&self.pool, &token)).await;
            }
            drop(turn);
        });
        granted.await?
    }

    async fn try_lock(&self, name: &str, token: &str) -> Fallible<bool> {
        let insert =
            sqlx::query("INSERT INTO locks (name, owner, token) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        match insert.bind(name).bind(&self.owner).bind(token).execute(&self.pool).await {
            Err(sqlx::Error::Database(error)) if error.is_foreign_key_violation() => Err(Self::lost().into()),
            done => Ok(done?.rows_affected() > 0),
        }
    }
}

async fn free(pool: &AnyPool, token: &str) -> Fallible<()> {
    Ok(sqlx::query("DELETE FROM locks WHERE token = $1").bind(token).execute(pool).await.map(drop)?)
}
