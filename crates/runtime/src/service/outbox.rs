//! Delivers mail and webhooks, at least once, and across restarts.

use super::deeds::Event;
use super::reply::Time;
use super::reviews::{Review, ReviewStatus};
use super::settings::MAIL_PASSWORD;
use super::webhooks::{Destination, Format, Webhook};
use super::{SECOND, Service, new_id};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use steadyhand_core::courier::{Courier, Parcel};
use steadyhand_core::evidence::{RunStart, Step};
use steadyhand_core::{Result, signature};
use steadyhand_outbound::{Http, Notice, Undelivered};
use steadyhand_store::{Changes, Kept, Query};

/// Seconds before each further try.
const PAUSES: [i64; 8] = [2, 15, 60, 300, 1800, 3600, 6 * 3600, 18 * 3600];
const AT_ONCE: usize = 16;
/// Each has a loop of its own, so that a dead webhook with a backlog delays no reviewer.
const LANES: [&str; 3] = ["mail", "chat", "webhook"];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Delivery {
    /// Starts with the time that it is due, so the first in the list is the next.
    id: String,
    due: Time,
    tries: usize,
    message: Message,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    /// A review's is dropped once that review has closed.
    Mail {
        to: String,
        notice: Notice,
        is_review: bool,
    },
    Post {
        webhook: String,
        format: Format,
        event: String,
        body: Value,
    },
}

impl Kept for Delivery {
    const KIND: &'static str = "delivery";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        let lane = match self.message {
            Message::Mail { .. } => LANES[0],
            Message::Post { format: Format::Slack | Format::Teams, .. } => LANES[1],
            Message::Post { .. } => LANES[2],
        };
        vec![lane.to_owned()]
    }
}

impl Delivery {
    pub fn mails(to: &[String], notice: &Notice, is_review: bool) -> Vec<Self> {
        let mail = |to: &String| {
            Self::new(Message::Mail { to: to.clone(), notice: notice.clone(), is_review }, Time::now(), 0)
        };
        to.iter().filter(|to| steadyhand_outbound::is_mail_address(to)).map(mail).collect()
    }

    fn new(message: Message, due: Time, tries: usize) -> Self {
        Self { id: format!("{:012}.{}", due.0.as_second(), new_id()), due, tries, message }
    }
}

struct Setback {
    why: String,
    is_final: bool,
    /// Seconds that the receiver asked for.
    pause: i64,
}

impl From<String> for Setback {
    fn from(why: String) -> Self {
        Self { why, is_final: false, pause: 0 }
    }
}

impl Service {
    pub(super) async fn add_deliveries(&self, mut changes: Changes, events: &[Event]) -> Result<Changes> {
        for webhook in self.team.list::<Webhook>(Query::default()).await? {
            let wanted: Vec<&Event> = events.iter().filter(|event| webhook.wants(event)).collect();
            if wanted.is_empty() {
                continue;
            }
            let Some(owner) = self.person(&webhook.owner).await?.filter(|owner| !owner.disabled) else {
                continue;
            };
            let is_shared = self.settings().await?.share_activity;
            for event in wanted.into_iter().filter(|event| event.is_for(&owner, is_shared)) {
                let body = match (webhook.format, &event.notice) {
                    (Format::Slack, Some(notice)) => notice.slack(),
                    (Format::Teams, Some(notice)) => notice.teams(),
                    (Format::Otlp, _) => event.data["id"].clone(),
                    _ => json!(event),
                };
                let (format, event) = (webhook.format, event.id.clone());
                let post = Message::Post { webhook: webhook.id.clone(), format, event, body };
                changes = changes.put(&Delivery::new(post, Time::now(), 0));
            }
        }
        Ok(changes)
    }

    pub(super) fn deliver_for_ever(self: &Arc<Self>) {
        for lane in LANES {
            self.keep_up(SECOND / 20, move |service| async move {
                let more = service.deliveries_due.notified();
                let delivered = service.closing.run_until_cancelled(service.deliver_due(lane)).await;
                service.closing.run_until_cancelled(tokio::time::timeout(SECOND, more)).await;
                delivered.unwrap_or(Ok(()))
            });
        }
    }

    async fn deliver_due(&self, lane: &str) -> Result<()> {
        while !self.due(lane).await?.is_empty() {
            let _alone = self.team.lock(&format!("outbox:{lane}")).await?;
            // Another replica may have delivered them meanwhile.
            join_all(self.due(lane).await?.into_iter().map(|delivery| self.deliver(delivery)))
                .await
                .into_iter()
                .collect::<Result<()>>()?;
        }
        Ok(())
    }

    async fn due(&self, lane: &str) -> Result<Vec<Delivery>> {
        let mut due: Vec<Delivery> =
            self.team.list(Query { limit: Some(AT_ONCE), ..Query::tagged(lane) }).await?;
        due.retain(|delivery| delivery.due <= Time::now());
        Ok(due)
    }

    async fn is_pending(&self, review: &str) -> Result<bool> {
        Ok(self
            .team
            .get::<Review>(review)
            .await?
            .is_some_and(|review| review.status == ReviewStatus::Pending))
    }

    async fn deliver(&self, Delivery { id, tries, message, .. }: Delivery) -> Result<()> {
        let setback = match &message {
            Message::Mail { notice, is_review: true, .. } if !self.is_pending(&notice.id).await? => None,
            Message::Mail { to, notice, .. } => self.send_mail(to, notice).await?,
            Message::Post { webhook, event, body, .. } => self.post(webhook, event, body).await?,
        };
        let mut deed = self.deed().remove::<Delivery>(&id);
        if let Some(Setback { why, is_final, pause }) = setback {
            tracing::warn!(why, "a delivery failed");
            deed = match (PAUSES.get(tries).filter(|_| !is_final), message) {
                (Some(usual), message) => {
                    deed.put(&Delivery::new(message, Time::now().plus_seconds(pause.max(*usual)), tries + 1))
                }
                (None, Message::Mail { to, .. }) => {
                    deed.audit("", "mail.undelivered", &to, json!({"why": why}))
                }
                (None, Message::Post { .. }) => deed,
            };
        }
        deed.commit().await
    }

    async fn send_mail(&self, to: &str, notice: &Notice) -> Result<Option<Setback>> {
        let Some(server) = self.settings().await?.mail else { return Ok(None) };
        let sent = server.send(self.secret_of(MAIL_PASSWORD).await?.as_ref(), to, notice).await;
        Ok(sent
            .err()
            .map(|Undelivered { reason, is_permanent }| Setback { is_final: is_permanent, ..reason.into() }))
    }

    async fn post(&self, id: &str, event: &str, body: &Value) -> Result<Option<Setback>> {
        let webhook = self.team.get::<Webhook>(id).await?.filter(|webhook| webhook.enabled);
        let destination = self.sealed_json(id).await?;
        let (Some(webhook), Some(Destination { url, secret, authorization })) = (webhook, destination) else {
            return Ok(None);
        };
        let body =
            if webhook.format == Format::Otlp { self.trace_of(body).await? } else { Some(body.clone()) };
        let Some(body) = body.map(|body| body.to_string().into_bytes()) else { return Ok(None) };
        let mut headers = signature::sign(&[secret.into()], event, Time::now().0, &body);
        headers.extend(authorization.map(|value| ("authorization".to_owned(), value)));
        let parcel = Parcel { url, headers, body, timeout: 15 * SECOND, longest_answer: 1 << 20 };
        let setback = match Http::new(self.reach(&self.settings().await?))?.post(parcel).await {
            Ok(receipt) if (200..300).contains(&receipt.status) => None,
            Ok(receipt) => {
                let asked = receipt.headers.iter().find(|(name, _)| name == "retry-after");
                let pause =
                    asked.and_then(|(_, seconds)| seconds.parse::<u16>().ok()).unwrap_or_default().into();
                Some(Setback {
                    why: format!("it answered {}", receipt.status),
                    is_final: receipt.status == 410,
                    pause,
                })
            }
            Err(why) => Some(why.into()),
        };
        let last_error = setback.as_ref().map(|setback| setback.why.clone());
        let _changing = self.changing().await?;
        if let Some(webhook) =
            self.team.get::<Webhook>(id).await?.filter(|webhook| webhook.last_error != last_error)
        {
            let enabled = webhook.enabled && !setback.as_ref().is_some_and(|setback| setback.is_final);
            self.deed().put(&Webhook { last_error, enabled, ..webhook }).commit().await?;
        }
        Ok(setback)
    }

    /// `None` for a run that took no steps of its own.
    async fn trace_of(&self, run: &Value) -> Result<Option<Value>> {
        let Some(run) = self.home.store.find(run.as_str().unwrap_or_default()).await? else {
            return Ok(None);
        };
        let end = super::unknowns::end_of(run.clone());
        let steps: Vec<Step> = run.steps.into_iter().map(|recorded| recorded.step).collect();
        let start = RunStart {
            id: run.run,
            tool: run.tool,
            tool_id: run.tool_id,
            instructions: String::new(),
            batch: run.batch,
            row: run.row,
            inputs: run.inputs,
            started_at: run.started_at,
        };
        Ok(Some(steadyhand_outbound::otlp_trace(&start, &steps, &end)))
    }
}
