//! Puts the questions of runs and conversations to their reviewers, and waits.

use super::deeds::Topic;
use super::orders::Order;
use super::outbox::Delivery;
use super::queue::Taken;
use super::recorder::{News, Recorder};
use super::reply::Time;
use super::reviews::{Review, ReviewStatus};
use super::tools::ToolRecord;
use super::{Agent, Service, new_id};
use async_trait::async_trait;
use serde_json::json;
use std::sync::Arc;
use steadyhand_core::review::{Answer, Question, Reviews, Subject};
use steadyhand_core::secrets::Secrets;
use steadyhand_core::tool::Tool;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::Job;
use steadyhand_outbound::Notice;
use steadyhand_secrets::Credentials;
use tokio::sync::oneshot;

pub(super) type Waiter = oneshot::Sender<Answer>;

pub(super) struct Asker {
    pub service: Arc<Service>,
    pub taken: Arc<Taken>,
    pub recorder: Arc<Recorder>,
    pub tool: Arc<Tool>,
    pub credentials: Credentials,
}

/// A question whose time has passed is dropped, and this then closes its review.
struct Open {
    service: Arc<Service>,
    review: Review,
}

impl Drop for Open {
    fn drop(&mut self) {
        let (service, review) = (self.service.clone(), self.review.clone().closed(ReviewStatus::Expired));
        if service.waiting.lock().remove(&review.id).is_some() {
            self.service.tasks.spawn(async move {
                let deed = service.deed().put(&review).audit(
                    "",
                    "review.expired",
                    &review.id,
                    json!({"session_id": review.session_id}),
                );
                let closed =
                    deed.announce(Topic::ReviewClosed, review.parties(), &review, None).commit().await;
                closed.unwrap_or_else(|problem| tracing::error!(%problem));
            });
        }
    }
}

/// Tells the run's record when it waits no longer, however that comes about.
struct Waiting<'a>(&'a Recorder, &'a str);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.tell(News::Answered(self.1.to_owned()));
    }
}

#[async_trait]
impl Reviews for Asker {
    async fn ask(&self, subject: &Subject, question: &Question) -> Answer {
        self.put(subject, question).await.unwrap_or_else(Answer::Unasked)
    }
}

impl Asker {
    async fn put(&self, subject: &Subject, question: &Question) -> Result<Answer> {
        let (service, order) = (&self.service, &self.taken.work.order);
        let Some(reviewers) = self.reviewers(question).await? else { return Ok(Answer::Nobody) };
        let created_at = Time::now();
        let review = Review {
            id: new_id(),
            status: ReviewStatus::Pending,
            session_id: subject.run.clone(),
            is_in_conversation: false,
            agent_name: service.agent_name(order).await?,
            order: order.clone(),
            question: question.clone(),
            row: subject.row,
            inputs: subject.inputs.clone(),
            reviewers,
            created_at,
            deadline: created_at
                .plus_seconds(self.tool.supervision.timeout.as_secs().try_into().unwrap_or(i64::MAX)),
            answered_by: None,
            answered_at: None,
            text: None,
        };
        let wants = match question {
            Question::Information { .. } => "information",
            Question::SignInByHand { .. } => "you to sign in",
            _ => "confirmation",
        };
        let asked = News::Asked { run: subject.run.clone(), reviewers: review.reviewers.clone() };
        let _waiting = Waiting(&self.recorder, &subject.run);
        let answer = service.put_to_reviewers(review, wants, || self.recorder.tell(asked)).await?;
        if let (Question::SignInByHand { .. }, Answer::Yes, Some(controls)) =
            (question, &answer, self.taken.screens.hand_back(&subject.run))
        {
            self.credentials
                .keep_session(&Job::scope_of(&self.tool).site, controls.export_session().await?)
                .await?;
        }
        Ok(answer)
    }

    /// `None` for a question that only an author or an owner who is there could answer.
    async fn reviewers(&self, question: &Question) -> Result<Option<Vec<String>>> {
        let (service, order) = (&self.service, &self.taken.work.order);
        let record: Option<ToolRecord> = service.team.get(&order.tool_id).await?;
        let is_author = !order.unattended && record.is_some_and(|record| record.maker == order.requester);
        Ok(match question {
            Question::NewHost { .. } => (is_author && order.test).then(|| vec![order.requester.clone()]),
            Question::IsRead { .. } => is_author.then(|| vec![order.requester.clone()]),
            Question::SignInByHand { .. } => (!order.unattended).then(|| vec![order.account.clone()]),
            _ => Some(service.whom_to_ask(order, &self.tool)?),
        })
    }
}

impl Service {
    /// Waits for the answer, and may be dropped. `asked` is called once the review is on record.
    pub(super) async fn put_to_reviewers(
        &self,
        review: Review,
        wants: &str,
        asked: impl FnOnce(),
    ) -> Result<Answer> {
        let order = &review.order;
        let deadline = ("Answer by", review.deadline.0.strftime("%Y-%m-%d %H:%M UTC").to_string());
        let page = format!("runs/{}", review.session_id);
        let mut notice = self.notice(review.id.clone(), order, wants, deadline, &page).await?;
        if review.is_in_conversation {
            notice.link = self.link("/reviews").await?;
        }
        let is_at_the_test_view = order.test && review.reviewers == [order.requester.clone()];
        let mails = Delivery::mails(if is_at_the_test_view { &[] } else { &review.reviewers }, &notice, true);
        let (waiter, answer) = oneshot::channel();
        let open = Open { service: self.shared()?, review };
        let review = &open.review;
        self.waiting.lock().insert(review.id.clone(), waiter);
        let details = json!({"session_id": review.session_id, "reviewers": review.reviewers});
        let deed = self.deed().put(review).put_all(&mails).audit("", "review.requested", &review.id, details);
        deed.announce(Topic::ReviewRequested, review.parties(), review, Some(notice)).commit().await?;
        asked();
        answer
            .await
            .map_err(|_| Problem::new(Code::StoreFailed, "The answer could not be recorded. Run it again."))
    }

    /// It holds nothing of the row, since mail and chats are kept elsewhere. `page` is under the agent's.
    pub(super) async fn notice(
        &self,
        id: String,
        order: &Order,
        wants: &str,
        last: (&str, String),
        page: &str,
    ) -> Result<Notice> {
        let lines = [
            ("Agent", self.agent_name(order).await?),
            ("Tool", order.tool_name.clone()),
            ("Requested by", order.requester.clone()),
            last,
        ];
        Ok(Notice {
            id,
            title: format!("{} needs {wants}", order.tool_name),
            lines: lines.map(|(label, text)| (label.to_owned(), text)).into(),
            link: self.link(&format!("/agents/{}/{page}", order.agent_id)).await?,
        })
    }

    async fn agent_name(&self, order: &Order) -> Result<String> {
        Ok(self.team.get::<Agent>(&order.agent_id).await?.map(|agent| agent.name).unwrap_or_default())
    }
}
