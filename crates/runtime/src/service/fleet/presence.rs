//! A connected worker: it takes its queue's turns, one at a time, until it leaves.

use super::admission::{Admitted, Introduction, Key, version_numbers};
use super::events::QueueEvent;
use super::machines::{Machine, MachineKind};
use crate::service::digests::Digest;
use crate::service::reply::Time;
use crate::service::{Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_dispatch::Turn;
use steadyhand_engine::Place;
use steadyhand_remote::{Tunnel, Wire};
use steadyhand_store::{Kept, Query};
use tokio::sync::watch;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Presence {
    pub id: String,
    pub machine_id: String,
    #[serde(flatten)]
    pub worker: Introduction,
    /// The server that it is connected to.
    pub replica: String,
    pub since: Time,
    /// The run or batch that has it.
    pub busy_with: Option<String>,
    pub draining: bool,
}

impl Kept for Presence {
    const KIND: &'static str = "worker";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        vec![self.machine_id.clone()]
    }
}

impl Presence {
    pub(in crate::service) fn event(&self, what: &str) -> QueueEvent {
        QueueEvent::new(&self.machine_id, what, &self.worker.host)
    }
}

pub(super) struct Link {
    pub tunnel: Arc<Tunnel>,
    pub place: Place,
    pub presence: watch::Sender<Presence>,
    pub enabled: watch::Sender<bool>,
    /// What it was admitted with.
    key: Digest,
}

impl Service {
    /// Serves the worker until its connection ends.
    pub async fn attend(self: Arc<Self>, Admitted { machine, key, worker }: Admitted, wire: Wire) {
        let name = match machine.kind {
            MachineKind::Machine => machine.name,
            MachineKind::Pool => format!("{} ({})", machine.name, worker.host),
        };
        let (id, replica) = (new_id(), self.home.store.owner().to_owned());
        let place = Place { machine: name, account: worker.account.clone() };
        let (machine_id, since) = (machine.id, Time::now());
        let presence =
            Presence { id: id.clone(), machine_id, worker, replica, since, busy_with: None, draining: false };
        let link = Arc::new(Link {
            tunnel: Arc::new(Tunnel::start(wire)),
            place,
            presence: watch::Sender::new(presence.clone()),
            enabled: watch::Sender::new(machine.enabled),
            key,
        });
        self.fleet.links.lock().insert(id.clone(), link.clone());
        let attending = async {
            let gone = tokio_util::sync::CancellationToken::new();
            let working = async {
                while let Some(turn) = self.next_turn(&link, &presence.machine_id).await {
                    self.lend_for(turn, &link).await;
                }
                gone.cancel();
            };
            tokio::join!(working, self.keep_presence(&link, &gone));
        };
        self.tasks.track_future(attending).await;
        self.fleet.links.lock().remove(&id);
    }

    /// `None` once the worker or the server is leaving.
    async fn next_turn(&self, link: &Link, queue: &str) -> Option<Turn> {
        let taking = async {
            loop {
                let _ = link.enabled.subscribe().wait_for(|is_enabled| *is_enabled).await;
                let disabled =
                    async { drop(link.enabled.subscribe().wait_for(|is_enabled| !is_enabled).await) };
                tokio::select! {
                    biased;
                    () = disabled => {}
                    turn = self.queue.dispatcher().take(queue) => return turn,
                }
            }
        };
        tokio::select! {
            biased;
            () = link.tunnel.leaving.cancelled() => None,
            () = self.closing.cancelled() => None,
            turn = taking => Some(turn),
        }
    }

    /// Writes beside the work, so that no run waits for it.
    async fn keep_presence(&self, link: &Link, gone: &tokio_util::sync::CancellationToken) {
        let (mut changes, mut what) = (link.presence.subscribe(), Some("connected"));
        loop {
            let presence = changes.borrow_and_update().clone();
            let event = what.take().map(|what| presence.event(what));
            self.persist(|| self.deed().put(&presence).put_all(event.as_slice()).commit()).await;
            tokio::select! {
                biased;
                () = gone.cancelled() => {
                    let event = presence.event("disconnected").with(match link.tunnel.ending() {
                        Some(ending) => ending,
                        None if self.closing.is_cancelled() => "server stopped",
                        None => "stopped",
                    });
                    self.persist(|| self.deed().remove::<Presence>(&presence.id).put(&event).commit()).await;
                    return;
                }
                () = link.tunnel.leaving.cancelled(), if !presence.draining => {
                    what = link.tunnel.ending().is_none().then_some("draining");
                    link.presence.send_modify(|presence| presence.draining = true);
                }
                _ = changes.changed() => {}
            }
        }
    }

    /// Brings this replica's workers into line with the records.
    pub(super) async fn check_links(&self) -> Result<()> {
        let mut by_machine: HashMap<String, Vec<(String, Arc<Link>)>> = HashMap::new();
        for (id, link) in self.fleet.links.lock().iter() {
            let machine = link.presence.borrow().machine_id.clone();
            by_machine.entry(machine).or_default().push((id.clone(), link.clone()));
        }
        for (id, links) in by_machine {
            let oldest = version_numbers(&self.oldest_worker().await?);
            let (machine, key) = (self.team.get::<Machine>(&id).await?, self.team.get::<Key>(&id).await?);
            let newest = match &machine {
                Some(Machine { kind: MachineKind::Machine, .. }) => {
                    self.team.list::<Presence>(Query::tagged(&id)).await?.pop().map(|newest| newest.id)
                }
                _ => None,
            };
            for (id, link) in links {
                let dismiss =
                    |ending, why: &str| link.tunnel.dismiss(ending, Problem::new(Code::Unauthenticated, why));
                let presence = link.presence.borrow().clone();
                if key.as_ref().is_none_or(|key| key.digest != link.key) {
                    dismiss(
                        "revoked",
                        "This worker was revoked. To go on, get a new token on the machine's page.",
                    );
                } else if Some(&id) < newest.as_ref() {
                    dismiss(
                        "replaced",
                        "Another worker has connected as this machine. For several, use a pool.",
                    );
                } else if presence.draining
                    && !self.asking_on(std::slice::from_ref(&presence)).await?.is_empty()
                {
                    link.tunnel.say_that_an_answer_is_awaited();
                } else if version_numbers(&presence.worker.version) < oldest {
                    // It finishes its row, and is told why when it connects again.
                    link.tunnel.leaving.cancel();
                }
                let is_enabled = machine.as_ref().is_some_and(|machine| machine.enabled);
                link.enabled.send_if_modified(|was| std::mem::replace(was, is_enabled) != is_enabled);
            }
        }
        Ok(())
    }
}
