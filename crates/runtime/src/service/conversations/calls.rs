//! Makes the call that a turn has stored: a run, an MCP call or a mail.

use super::record::{Conversation, Held};
use crate::service::advice::for_a_caller;
use crate::service::callers::Caller;
use crate::service::deeds::Topic;
use crate::service::reviews::{Review, ReviewStatus};
use crate::service::sessions::{NewSession, Session};
use crate::service::settings::MAIL_PASSWORD;
use crate::service::{Agent, SECOND, Service};
use serde_json::{Value, json};
use std::sync::Arc;
use steadyhand_agent::{Call, Kind, Mail};
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Problem, Result};

fn cut_short(call: &Call) -> Problem {
    if call.writes {
        let message =
            format!("{} was cut short, and may have been done. Check before you ask again.", call.tool);
        Problem::new(Code::OutcomeUnknown, message)
    } else {
        Problem::new(Code::Cancelled, format!("{} was cut short. Ask again.", call.tool))
    }
}

fn take_ending(call: &mut Call, session: Session) {
    (call.status, call.error) = (session.status, session.error.map(for_a_caller));
    call.outputs = json!(session.outputs);
}

impl Service {
    /// A run is found again by its key, and a read is made again. Any other write is not tried again.
    pub(super) async fn resume_call(
        self: &Arc<Self>,
        caller: &Caller,
        agent: &Agent,
        held: &mut Held,
    ) -> Result<()> {
        if held.thread.open_call().is_none_or(|call| !call.writes || call.tool_kind == Kind::ComputerUse) {
            return self.make_call(caller, agent, held).await;
        }
        let why =
            Problem::new(Code::Cancelled, "The server stopped before it was approved, so it was not called.");
        self.abandon_call(held, &why).await?;
        self.save(held).await
    }

    /// Gives the open call the ending that is known of it.
    pub(super) async fn abandon_call(self: &Arc<Self>, held: &mut Held, why: &Problem) -> Result<()> {
        let reviews: Vec<Review> = self.team.list(Review::of_run(&held.conversation.id)).await?;
        let since = held.thread.times.last().copied();
        let is_approved = reviews
            .iter()
            .any(|review| review.status == ReviewStatus::Approved && Some(review.created_at) >= since);
        let canceller = Caller::built_in_administrator();
        let canceller = Caller {
            person: self.person(&held.conversation.requester).await?.unwrap_or(canceller.person),
            ..canceller
        };
        let Some(call) = held.thread.open_call() else { return Ok(()) };
        match (call.session_id.clone(), call.tool_kind) {
            (Some(run), _) => self.stop_run(&canceller, run, call).await?,
            (None, Kind::Mail) => call.fail(cut_short(call)),
            (None, Kind::Mcp) if is_approved => call.fail(cut_short(call)),
            (None, _) => call.fail(why.clone()),
        }
        let expired: Vec<Review> = reviews
            .into_iter()
            .filter(Review::is_pending)
            .map(|own| own.closed(ReviewStatus::Expired))
            .collect();
        let deed = self.deed().put_all(&expired);
        expired
            .iter()
            .fold(deed, |deed, review| deed.announce(Topic::ReviewClosed, review.parties(), review, None))
            .commit()
            .await
    }

    pub(super) async fn make_call(
        self: &Arc<Self>,
        caller: &Caller,
        agent: &Agent,
        held: &mut Held,
    ) -> Result<()> {
        let Some(mut call) = held.thread.open_call().cloned() else { return Ok(()) };
        let conversation = held.conversation.clone();
        let key = format!("conversation:{}:{}", conversation.id, held.thread.entries.len());
        let made = match call.tool_kind {
            Kind::ComputerUse => self.run_tool(caller, held, &mut call, &key).await?,
            Kind::Mcp => self.watching(held, self.ask_server(caller, &conversation, &mut call)).await?,
            Kind::Mail => self.watching(held, self.mail(caller, agent, &mut call, key)).await?,
        };
        made.unwrap_or_else(|problem| call.fail(problem));
        held.thread.open_call().into_iter().for_each(|open| *open = call.clone());
        held.conversation.status = Status::Running;
        self.save(held).await
    }

    /// The inner error is the call's, and the outer one the turn's.
    async fn run_tool(
        self: &Arc<Self>,
        caller: &Caller,
        held: &mut Held,
        call: &mut Call,
        key: &str,
    ) -> Result<Result<()>> {
        let run = match call.session_id.clone() {
            Some(run) => run,
            None => match self.start_run(caller, &held.conversation, call, key).await {
                Ok(run) => run,
                Err(problem) => return Ok(Err(for_a_caller(problem))),
            },
        };
        call.session_id = Some(run.clone());
        held.thread.open_call().into_iter().for_each(|open| open.session_id = Some(run.clone()));
        if let Err(problem) = self.save(held).await {
            // Whoever cancelled the turn just now could not know of this run.
            let stored: Option<Conversation> = self.team.get(&held.conversation.id).await?;
            if stored.is_none_or(|stored| !stored.is_working) {
                self.cancel(caller, &run).await?;
            }
            return Err(problem);
        }
        let ended = self.watching(held, self.end_of_run(&run)).await??;
        Ok(ended.map(|session| take_ending(call, session)).ok_or_else(|| cut_short(call)))
    }

    async fn start_run(
        &self,
        caller: &Caller,
        conversation: &Conversation,
        call: &Call,
        key: &str,
    ) -> Result<String> {
        let new = json!({
            "tool_id": call.tool_id,
            "inputs": call.inputs,
            "test": conversation.test,
            "rehearse": false,
            "unattended": conversation.unattended,
        });
        let new: NewSession = serde_json::from_value(new).map_err(|error| {
            Problem::new(Code::InvalidInput, format!("The run cannot be asked for: {error}."))
        })?;
        Ok(self.start_session(caller, &conversation.agent_id, new, Some(key)).await?.shown.session.id)
    }

    /// `None` if retention has removed it.
    async fn end_of_run(&self, run: &str) -> Result<Option<Session>> {
        loop {
            match self.team.get::<Session>(run).await? {
                Some(session) if session.status.is_active() => self.await_end::<Session>(run, SECOND).await?,
                ended => return Ok(ended),
            }
        }
    }

    async fn stop_run(self: &Arc<Self>, caller: &Caller, run: String, call: &mut Call) -> Result<()> {
        self.cancel(caller, &run).await?;
        match tokio::time::timeout(5 * SECOND, self.end_of_run(&run)).await.unwrap_or(Ok(None))? {
            Some(session) => take_ending(call, session),
            None => call.fail(cut_short(call)),
        }
        Ok(())
    }

    async fn ask_server(&self, caller: &Caller, conversation: &Conversation, call: &mut Call) -> Result<()> {
        let arguments = Value::Object(call.inputs.clone());
        let result =
            self.call_mcp(caller, &conversation.agent_id, &conversation.id, &call.tool_id, arguments).await?;
        call.answer(&result.text, result.structured);
        if result.is_error {
            let said: String = result.text.chars().take(300).collect();
            return Err(Problem::new(Code::McpFailed, format!("Its server says: {said}")));
        }
        Ok(())
    }

    /// It is tried once, since a second try might deliver it twice.
    async fn mail(&self, caller: &Caller, agent: &Agent, call: &mut Call, id: String) -> Result<()> {
        let mail = Mail::of(&call.inputs)?;
        let sending = async {
            mail.ensure_allowed(&agent.recipients)?;
            let server = self.settings().await?.mail.ok_or_else(|| {
                Problem::new(
                    Code::MailFailed,
                    "There is no mail server. An administrator can set one, as `mail`.",
                )
            })?;
            let password = self.secret_of(MAIL_PASSWORD).await?;
            server.send_text(password.as_ref(), &id, &mail.to, &mail.subject, &mail.body).await
        };
        let sent = sending.await;
        let action = if sent.is_ok() { "mail.sent" } else { "mail.unsent" };
        let details =
            json!({"to": mail.to, "call": id, "code": sent.as_ref().err().map(|problem| problem.code)});
        let noted = self.deed().audit(caller.email(), action, &agent.id, details).commit().await;
        noted.unwrap_or_else(|problem| tracing::error!(%problem));
        sent.map(|()| call.answer(&format!("Sent to {}.", mail.to.join(", ")), None))
    }
}
