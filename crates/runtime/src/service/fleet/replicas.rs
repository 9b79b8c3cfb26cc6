//! What one replica asks of another: all that is in a process's memory, and not in the store.
//!
//! Invariant: a request is encrypted with the master key, for one replica, and is obeyed once.

use super::loans::Offer;
use super::presence::Presence;
use crate::service::deeds::{Event, Topic};
use crate::service::live::Gesture;
use crate::service::reply::{Failure, Outcome, Time};
use crate::service::reviews::Review;
use crate::service::{SECOND, Service, new_id};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::review::Answer;
use steadyhand_core::signature::TOLERANCE;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_outbound::Replicas;
use steadyhand_store::{Kept, Query};
use tokio::sync::broadcast::error::RecvError;
use url::Url;

/// Taking a run over waits ten seconds for its step.
const USUAL_PATIENCE: Duration = Duration::from_secs(12);
const EVENTS_AT_ONCE: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::service) struct Replica {
    /// Its process, as the store knows it.
    id: String,
    url: Url,
}

impl Kept for Replica {
    const KIND: &'static str = "replica";

    fn id(&self) -> &str {
        &self.id
    }
}

/// The answer to each is a text, or `None` from a replica that does not have what it is about.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::service) enum Request {
    Offer(Offer),
    Call { lease: String, call: String },
    Halt { subject: String, why: Problem },
    Screen { subject: String, run: String },
    Operate { subject: String, run: String, gesture: Gesture },
    Answer { review: Box<Review>, answer: Answer },
    Events(Vec<(String, Topic, Time, Value, Vec<String>)>),
}

fn unreachable(why: impl std::fmt::Display) -> Problem {
    Problem::new(
        Code::ExecutorFailed,
        format!("Another replica did not answer ({why}). Check STEADYHAND_PEER_URL."),
    )
}

impl Service {
    pub(super) async fn join_replicas(self: &Arc<Self>) -> Result<()> {
        let url = match crate::variable("STEADYHAND_PEER_URL") {
            None if self.address.is_loopback => Some(self.address.url.clone()),
            written => written.and_then(|url| url.parse().ok()),
        };
        let url = url.ok_or_else(|| {
            let message = "Set STEADYHAND_PEER_URL to where the other replicas reach this one, such as http://10.0.0.7:8730.";
            Problem::new(Code::InvalidInput, message)
        })?;
        let client = Replicas::new()?;
        self.fleet.client.get_or_init(|| client);
        self.deed().put(&Replica { id: self.home.store.owner().to_owned(), url }).commit().await?;
        self.keep_up(SECOND, async |service: Arc<Self>| service.count_replicas().await);
        self.keep_up(2 * SECOND, Self::recover_others);
        self.keep_up(Duration::ZERO, Self::relay_events);
        Ok(())
    }

    /// Forgets the dead, and their workers.
    async fn count_replicas(&self) -> Result<()> {
        let mut others = Vec::new();
        for replica in self.team.list::<Replica>(Query::default()).await? {
            if !self.home.store.is_alive(&replica.id).await? {
                self.forget_workers(|presence| presence == replica.id).await?;
                self.deed().remove::<Replica>(&replica.id).commit().await?;
            } else if replica.id != self.home.store.owner() {
                others.push(replica);
            }
        }
        *self.fleet.others.lock() = others;
        Ok(())
    }

    pub(in crate::service) async fn forget_workers(&self, is_gone: impl Fn(&str) -> bool) -> Result<()> {
        let all: Vec<Presence> = self.team.list(Query::default()).await?;
        let (workers, staying): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|worker| is_gone(&worker.replica));
        // The last word on one that has moved to another replica is that it connected.
        let has_moved = |gone: &Presence| {
            staying.iter().any(|own| own.machine_id == gone.machine_id && own.worker.host == gone.worker.host)
        };
        let lost = workers.iter().filter(|worker| !has_moved(worker));
        let events: Vec<_> = lost.map(|worker| worker.event("disconnected").with("server lost")).collect();
        self.deed().remove_all(&workers).put_all(&events).commit().await
    }

    async fn relay_events(self: Arc<Self>) -> Result<()> {
        let mut own = self.fleet.unrelayed.subscribe();
        while let Some(first) = self.closing.run_until_cancelled(own.recv()).await {
            let first = match first {
                Err(RecvError::Closed) => break,
                first => first.ok(),
            };
            let events =
                first.into_iter().chain(std::iter::from_fn(|| own.try_recv().ok())).take(EVENTS_AT_ONCE);
            let events = events
                .map(|own| (own.id.clone(), own.topic, own.timestamp, own.data.clone(), own.parties.clone()));
            let request = Request::Events(events.collect());
            self.ask_others(&request, 2 * SECOND).await.unwrap_or_default();
        }
        Ok(())
    }

    pub(super) async fn ask(
        &self,
        replica: &str,
        request: Request,
        patience: Duration,
    ) -> Result<Option<String>> {
        if replica == self.home.store.owner() {
            return self.obey(request).await;
        }
        let known = self.fleet.others.lock().iter().find(|other| other.id == replica).cloned();
        let replica = match known {
            Some(known) => Some(known),
            None => self.team.get(replica).await?,
        };
        self.post_to(&replica.ok_or_else(|| unreachable("it has stopped"))?, &request, patience).await?
    }

    /// Whichever replica has what it is about answers.
    pub(in crate::service) async fn ask_any(&self, request: Request) -> Result<Option<String>> {
        match self.obey(request.clone()).await? {
            None if self.home.store.is_shared() => {
                self.count_replicas().await?;
                self.ask_others(&request, USUAL_PATIENCE).await
            }
            answer => Ok(answer),
        }
    }

    async fn ask_others(&self, request: &Request, patience: Duration) -> Result<Option<String>> {
        let others = self.fleet.others.lock().clone();
        let mut answers: FuturesUnordered<_> =
            others.iter().map(|other| self.post_to(other, request, patience)).collect();
        while let Some(answer) = answers.next().await {
            match answer {
                Ok(Ok(None)) => {}
                Ok(answer) => return answer,
                Err(problem) => tracing::debug!(%problem),
            }
        }
        Ok(None)
    }

    /// The outer error is the post's, and the inner one the other replica's.
    async fn post_to(
        &self,
        replica: &Replica,
        request: &Request,
        patience: Duration,
    ) -> Result<Result<Option<String>>> {
        let (id, mut url, secrets) = (new_id(), replica.url.clone(), &self.home.credentials);
        let pass =
            secrets.seal(&format!("replica:{}", replica.id), &json!([id, Time::now()]).to_string().into())?;
        url.set_path("/replica");
        url.query_pairs_mut().append_pair("pass", &pass);
        let body = secrets.seal(&format!("request:{id}"), &json!(request).to_string().into())?;
        let client = self.fleet.client.get().ok_or_else(|| unreachable("this process is no replica"))?;
        let answer = client.post(url, body, patience).await.map_err(unreachable)?;
        let answer =
            secrets.unseal_text(&format!("answer:{id}"), &answer).map_err(|_| unreachable("a wrong key"))?;
        serde_json::from_str(answer.expose_secret()).map_err(unreachable)
    }

    /// The body is read only once the pass is found good.
    pub async fn answer_replica(
        &self,
        pass: &str,
        body: impl Future<Output = Outcome<String>>,
    ) -> Outcome<String> {
        let secrets = &self.home.credentials;
        let refused =
            || Failure::new(Code::Unauthenticated, "Only this service's own replicas may call here.");
        let pass = secrets
            .unseal_text(&format!("replica:{}", self.home.store.owner()), pass)
            .map_err(|_| refused())?;
        let (id, at): (String, Time) = serde_json::from_str(pass.expose_secret()).map_err(|_| refused())?;
        let now = Time::now().0.as_second();
        if at.0.as_second().abs_diff(now) > TOLERANCE || !self.fleet.replays.lock().is_new(&id, now) {
            return Err(refused());
        }
        let request = secrets.unseal_text(&format!("request:{id}"), &body.await?).map_err(|_| refused())?;
        let answer = self.obey(serde_json::from_str(request.expose_secret()).map_err(|_| refused())?).await;
        Ok(secrets.seal(&format!("answer:{id}"), &json!(answer).to_string().into())?)
    }

    async fn obey(&self, request: Request) -> Result<Option<String>> {
        match request {
            Request::Offer(offer) => Ok(self.consider(offer).await),
            Request::Call { lease, call } => self.call_lent(&lease, &call).await,
            Request::Halt { subject, why } => {
                self.queue.taken(&subject).iter().for_each(|taken| taken.halt(why.clone()));
                Ok(None)
            }
            Request::Screen { subject, run } => self.picture_own(&subject, &run).await,
            Request::Operate { subject, run, gesture } => self.operate_own(&subject, &run, gesture).await,
            Request::Answer { review, answer } => self.close_own_review(&review, answer).await,
            Request::Events(events) => {
                for (id, topic, timestamp, data, parties) in events {
                    // It fails only while nobody listens.
                    let _ = self.events.send(Arc::new(Event {
                        id,
                        topic,
                        timestamp,
                        data,
                        parties,
                        notice: None,
                    }));
                }
                Ok(None)
            }
        }
    }
}
