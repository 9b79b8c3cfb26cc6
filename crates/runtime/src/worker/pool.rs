//! Grows and shrinks a pool's workers on this computer with its queue.

use super::{Worker, is_final};
use crate::service::Demand;
use serde::Deserialize;
use std::ops::RangeInclusive;
use std::process::Stdio;
use std::time::{Duration, Instant};
use steadyhand_core::{Code, Problem, Result};
use tokio::process::{Child, Command};
use tokio_util::sync::CancellationToken;

const ASKED_EVERY: Duration = Duration::from_secs(1);

impl Worker {
    /// `worker` makes the command for one, which drains when its input is closed. One is let go only
    /// after `linger` with too many.
    pub async fn supervise(
        &self,
        size: RangeInclusive<u32>,
        linger: Duration,
        worker: impl Fn() -> Command,
        leaving: &CancellationToken,
        tell: impl Fn(&str),
    ) -> Result<()> {
        if !self.is_in_pool() {
            return Err(Problem::new(
                Code::InvalidInput,
                "--most needs a pool's token, and this is one machine's.",
            ));
        }
        let (mut children, mut needed_at, mut ending) = (Vec::<Child>::new(), Instant::now(), Ok(()));
        while !leaving.is_cancelled() {
            children.retain_mut(|child| {
                let id = child.id().unwrap_or_default();
                let ended = child.try_wait();
                if let Ok(Some(status)) = &ended {
                    tell(&format!("Worker {id} has ended ({status})."));
                }
                matches!(ended, Ok(None))
            });
            let staying = children.iter().filter(|child| child.stdin.is_some()).count() as u32;
            let wanted = match self.demand().await {
                Ok(Demand { wanted, present }) => wanted.saturating_sub(present.saturating_sub(staying)),
                Err(problem) if is_final(&problem) => {
                    ending = Err(problem);
                    break;
                }
                Err(_) => staying,
            };
            let wanted = wanted.clamp(*size.start(), *size.end());
            if wanted >= staying {
                needed_at = Instant::now();
            } else if needed_at.elapsed() >= linger
                && let Some(id) =
                    children.iter_mut().rev().find_map(|child| child.stdin.take().and(child.id()))
            {
                tell(&format!("Letting worker {id} go, with {wanted} wanted here."));
            }
            for _ in staying..wanted {
                let child = worker().stdin(Stdio::piped()).spawn().map_err(|error| {
                    Problem::new(Code::ExecutorFailed, format!("A worker could not be started: {error}."))
                })?;
                tell(&format!(
                    "Started worker {}, with {wanted} wanted here.",
                    child.id().unwrap_or_default()
                ));
                children.push(child);
            }
            leaving.run_until_cancelled(tokio::time::sleep(ASKED_EVERY)).await;
        }
        // Waiting closes a child's input.
        futures_util::future::join_all(children.iter_mut().map(Child::wait)).await;
        ending
    }

    async fn demand(&self) -> Result<Demand> {
        let unread = || Problem::new(Code::SiteUnreachable, "No server said what the pool needs.");
        for server in &self.servers {
            match server.get("/api/v1/worker/demand").await {
                Ok(reply) => return Demand::deserialize(&reply["data"]).map_err(|_| unread()),
                Err(problem) if is_final(&problem) => return Err(problem),
                Err(_) => {}
            }
        }
        Err(unread())
    }
}
