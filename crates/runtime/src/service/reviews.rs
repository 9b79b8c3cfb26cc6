//! Questions that runs have put to people, and their answers. The first answer wins.

use super::Service;
use super::callers::{Caller, Role};
use super::deeds::Topic;
use super::fleet::Request;
use super::orders::Order;
use super::people::plain_email;
use super::reply::{Outcome, Page, Paging, Time, refuse, short_text};
use super::sessions::{Session, SessionDetail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::request::Field;
use steadyhand_core::review::{Answer, Question};
use steadyhand_core::tool::{RunAs, Tool};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::{Kept, Query};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReviewStatus {
    Pending,
    Approved,
    Declined,
    /// Its deadline passed, or its run ended.
    Expired,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub id: String,
    pub status: ReviewStatus,
    pub session_id: String,
    /// An agent asked, and not a run. `session_id` is then its conversation's, or empty for a trial call.
    #[serde(default)]
    pub is_in_conversation: bool,
    pub agent_name: String,
    #[serde(flatten)]
    pub order: Order,
    pub question: Question,
    pub row: Option<usize>,
    pub inputs: Vec<Field>,
    pub reviewers: Vec<String>,
    pub created_at: Time,
    pub deadline: Time,
    pub answered_by: Option<String>,
    pub answered_at: Option<Time>,
    /// The words of the answer, if it had any.
    pub text: Option<String>,
}

impl Review {
    pub(super) fn of_run(run: &str) -> Query {
        Query::tagged(format!("run:{run}"))
    }

    pub(super) fn is_pending(&self) -> bool {
        self.status == ReviewStatus::Pending
    }

    pub(super) fn parties(&self) -> Vec<String> {
        self.order.parties().into_iter().chain(self.reviewers.iter().cloned()).collect()
    }

    /// At the lowest verbosity, a review that is over keeps nothing of the row.
    pub(super) fn closed(mut self, status: ReviewStatus) -> Self {
        if self.order.verbosity == super::settings::Verbosity::Minimal {
            (self.question, self.inputs, self.text) =
                (Question::Action { description: String::new() }, Vec::new(), None);
        }
        Self { status, ..self }
    }
}

impl Kept for Review {
    const KIND: &'static str = "review";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        let own = [
            format!("run:{}", self.session_id),
            format!("status:{}", json!(self.status).as_str().unwrap_or_default()),
        ];
        // A run's reviews go with the run.
        let expiring = (self.is_in_conversation && !self.is_pending()).then(|| "expiring".to_owned());
        self.reviewers.iter().map(|email| format!("reviewer:{email}")).chain(own).chain(expiring).collect()
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ReviewFilter {
    status: Option<ReviewStatus>,
}

/// Answers are stored, so they must hold no secret.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    confirmed: bool,
    /// For a question that wants words.
    text: Option<String>,
    /// The held request only reads: send it, and save that in the tool. For those who may edit it.
    #[serde(default)]
    is_read: bool,
}

/// Her own run and her own account are hers to answer for, whatever her role.
pub(super) fn may_answer(caller: &Caller, reviewers: &[String], order: &Order) -> bool {
    let email = caller.email().to_owned();
    reviewers.contains(&email) && (caller.person.role >= Role::Reviewer || order.parties().contains(&email))
}

impl Service {
    pub(super) fn whom_to_ask(&self, order: &Order, tool: &Tool) -> Result<Vec<String>> {
        let named: Vec<String> = tool.supervision.reviewers.iter().map(|email| plain_email(email)).collect();
        match named.is_empty() {
            true if order.unattended => Err(Problem::new(
                Code::NoReviewers,
                "A person must answer, and nobody started this run. Name someone under supervision.reviewers.",
            )),
            true => Ok(vec![order.requester.clone()]),
            false if tool.run_as == RunAs::User && !named.contains(&order.account) => Err(Problem::new(
                Code::OwnerNotReviewer,
                format!(
                    "A person must answer, and this run uses the account of {}, who is not among supervision.reviewers. Add her.",
                    order.account
                ),
            )),
            false => Ok(named),
        }
    }

    /// Says who must answer the first of these that is open, and where.
    pub(super) async fn who_is_awaited(&self, reviews: &[Review]) -> Result<Option<String>> {
        let Some(review) = reviews.iter().find(|review| review.is_pending()) else { return Ok(None) };
        let wanted = if matches!(review.question, Question::Information { .. }) {
            "an answer from"
        } else {
            "approval by"
        };
        let (tool, whom, link) =
            (&review.order.tool_name, review.reviewers.join(" or "), self.link("/reviews").await?);
        Ok(Some(format!(
            "{tool} is waiting for {wanted} {whom}, at {link}. A message to the agent does not give it."
        )))
    }

    /// Those of the tool's reviewers whose role lets them answer, or who have no account yet.
    pub(super) async fn able_reviewers(&self, tool: &Tool) -> Result<Vec<String>> {
        let mut able = Vec::new();
        for email in tool.supervision.reviewers.iter().map(|email| plain_email(email)) {
            able.extend(
                self.person(&email)
                    .await?
                    .is_none_or(|person| person.role >= Role::Reviewer)
                    .then_some(email),
            );
        }
        Ok(able)
    }

    /// Those that were put to her, newest first. An administrator gets all.
    pub async fn reviews(
        &self,
        caller: &Caller,
        filter: ReviewFilter,
        paging: &Paging,
    ) -> Outcome<Page<Review>> {
        let status =
            filter.status.map(|status| format!("status:{}", json!(status).as_str().unwrap_or_default()));
        let hers = (!caller.is_administrator()).then(|| format!("reviewer:{}", caller.email()));
        let query =
            Query { tags: status.into_iter().chain(hers).collect(), newest_first: true, ..Query::default() };
        Ok(self.page(query, paging).await?)
    }

    pub async fn review(&self, caller: &Caller, id: &str) -> Outcome<Review> {
        self.found(id, |review: &Review| {
            caller.is_administrator() || review.parties().iter().any(|party| party == caller.email())
        })
        .await
    }

    pub async fn confirm_session(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        reply: Reply,
    ) -> Outcome<SessionDetail> {
        self.seen::<Session>(caller, agent, id).await?;
        let reviews: Vec<Review> = self.team.list(Review::of_run(id)).await?;
        let Some(review) = reviews.into_iter().find(Review::is_pending) else {
            return refuse(Code::Conflict, "This run is not waiting for an answer.");
        };
        self.answer(caller, &review.id, reply).await?;
        self.session(caller, agent, id).await
    }

    pub async fn answer(&self, caller: &Caller, id: &str, reply: Reply) -> Outcome<Review> {
        let review = self.review(caller, id).await?;
        if !caller.is_administrator() && !may_answer(caller, &review.reviewers, &review.order) {
            return refuse(
                Code::Forbidden,
                format!("Only {} may answer this, with the role reviewer.", review.reviewers.join(" or ")),
            );
        }
        let (answer, read) = match (&review.question, reply) {
            (_, Reply { confirmed: false, .. }) => (Answer::No, None),
            (Question::Information { .. }, Reply { text, .. }) => {
                (Answer::Text(short_text("text", &text.unwrap_or_default(), 4000)?), None)
            }
            (Question::IsRead { shape, .. }, _)
            | (Question::Write { shape: Some(shape), .. }, Reply { is_read: true, .. }) => {
                self.own_tool(caller, &review.order.agent_id, &review.order.tool_id).await?;
                (Answer::ItIsARead, shape.parse().ok())
            }
            (_, Reply { is_read: true, .. }) => {
                return refuse(Code::InvalidInput, "This one cannot be marked as a read. Answer yes or no.");
            }
            _ => (Answer::Yes, None),
        };
        let status = if answer == Answer::No { ReviewStatus::Declined } else { ReviewStatus::Approved };
        let text = if let Answer::Text(text) = &answer { Some(text.clone()) } else { None };
        let question = review.question.clone();
        let review = Review {
            text,
            answered_by: Some(caller.email().to_owned()),
            answered_at: Some(Time::now()),
            ..review
        }
        .closed(status);
        if self.ask_any(Request::Answer { review: Box::new(review.clone()), answer }).await?.is_none() {
            return refuse(Code::Conflict, "It has been answered already, or its time has passed.");
        }
        match question {
            Question::NewHost { host } if status == ReviewStatus::Approved => {
                let add = |tool: &mut Tool| {
                    tool.access.websites = Some(tool.websites().into_iter().chain(host.parse()).collect())
                };
                self.amend(caller, &review.order.tool_id, add).await?;
            }
            _ if read.is_some() => {
                self.amend(caller, &review.order.tool_id, |tool| tool.guardrails.reads.extend(read)).await?
            }
            _ => {}
        }
        Ok(review)
    }

    /// `None` unless the question is open in this process.
    pub(super) async fn close_own_review(&self, review: &Review, answer: Answer) -> Result<Option<String>> {
        let Some(waiter) = self.waiting.lock().remove(&review.id) else { return Ok(None) };
        let details = json!({"status": review.status, "session_id": review.session_id});
        let by = review.answered_by.as_deref().unwrap_or_default();
        let deed = self.deed().put(review).audit(by, "review.answered", &review.id, details);
        // A yes that cannot be recorded is never given.
        deed.announce(Topic::ReviewClosed, review.parties(), review, None).commit().await?;
        let _ = waiter.send(answer);
        Ok(Some(String::new()))
    }
}
