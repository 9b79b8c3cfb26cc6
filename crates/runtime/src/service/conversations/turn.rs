//! One turn: plan, call, and plan again, until the agent has something to say.

use super::record::{Conversation, Held};
use crate::service::callers::{Caller, Scope};
use crate::service::deeds::Deed;
use crate::service::{Agent, SECOND, Service, new_id};
use std::sync::Arc;
use steadyhand_agent::{Act, Briefing, Entry, Step, plan_freely, plan_plainly};
use steadyhand_core::evidence::Status;
use steadyhand_core::{Code, Problem, Result};
use tokio_util::sync::CancellationToken;

const MOST_CALLS: usize = 20;

impl Service {
    pub(super) fn carry_on(self: &Arc<Self>, mut held: Held) {
        let service = self.clone();
        self.tasks.spawn(async move {
            let Err(why) = service.take_turn(&mut held).await else { return };
            // With a conflict it is someone else's to go on with: a canceller's, or the next server's.
            let mut last = why.clone();
            while last.code != Code::Conflict && !service.closing.is_cancelled() {
                let Err(problem) = service.halt(&mut held.clone(), why.clone(), service.deed()).await else {
                    return;
                };
                tracing::error!(%problem);
                service.closing.run_until_cancelled(tokio::time::sleep(2 * SECOND)).await;
                last = problem;
            }
        });
    }

    /// Ends the turn early, with whatever call it has open.
    pub(super) async fn halt(self: &Arc<Self>, held: &mut Held, why: Problem, deed: Deed<'_>) -> Result<()> {
        self.abandon_call(held, &why).await?;
        held.stop(why);
        self.save_as(held, new_id(), deed).await
    }

    async fn take_turn(self: &Arc<Self>, held: &mut Held) -> Result<()> {
        if held.thread.open_call().is_some() {
            let (caller, agent) = self.parties_to(&held.conversation).await?;
            self.resume_call(&caller, &agent, held).await?;
        }
        while held.conversation.is_working {
            let (caller, agent) = self.parties_to(&held.conversation).await?;
            let Step { reasoning, passed_over, act } = self.plan(&caller, &agent, held).await?;
            if !reasoning.is_empty() {
                held.thread.push(Entry::Reasoning { text: reasoning, passed_over });
            }
            Self::note_act(held, act);
            self.save(held).await?;
            if held.thread.open_call().is_some() {
                self.make_call(&caller, &agent, held).await?;
            }
        }
        Ok(())
    }

    fn note_act(held: &mut Held, act: Act) {
        let unattended = |code, text: String| {
            Problem::new(
                code,
                format!("Nobody is there to answer, so the agent stopped. It would ask: {text}"),
            )
        };
        match act {
            Act::Call(_) if held.thread.calls_of_this_turn().count() >= MOST_CALLS => held.stop(Problem::new(
                Code::StepBudgetExhausted,
                "The agent has called 20 tools for one message, which is the most. Ask for less at a time.",
            )),
            Act::Call(call) => held.thread.push(Entry::Call(call)),
            Act::Ask(text) if held.conversation.unattended => held.stop(unattended(Code::InvalidInput, text)),
            Act::Confirm(text) if held.conversation.unattended => held.stop(unattended(Code::NoReviewers, text)),
            Act::Ask(text) | Act::Confirm(text) => held.end_turn(text, Status::NeedsInput, None),
            Act::Reply(text) => {
                let failed = held.thread.calls_of_this_turn().next().filter(|call| !call.status.is_success());
                let (status, error) = failed.map_or((Status::Completed, None), |call| (call.status, call.error.clone()));
                held.end_turn(text, status, error);
            }
            Act::Stop(problem) => held.stop(problem),
        }
    }

    /// Read afresh for each step, so that a disabled account or a withdrawn agent stops the turn.
    async fn parties_to(&self, conversation: &Conversation) -> Result<(Caller, Agent)> {
        let person = self.person(&conversation.requester).await?.filter(|person| !person.disabled);
        let person = person.ok_or_else(|| {
            Problem::new(Code::Forbidden, "This account is disabled. Ask an administrator.")
        })?;
        let caller = Caller { person, scopes: vec![Scope::Read, Scope::Run], pass: None };
        let agent = self
            .agent_to_talk_to(&caller, &conversation.agent_id, conversation.test, Some(&conversation.channel))
            .await?;
        Ok((caller, agent))
    }

    async fn plan(&self, caller: &Caller, agent: &Agent, held: &mut Held) -> Result<Step> {
        let (test, mut agenda) = (held.conversation.test, held.thread.agenda.clone());
        let (entries, thinker) =
            (held.thread.entries.clone(), self.thinker(agent, &held.conversation).await?);
        let planning = async {
            let (tools, withheld) = self.abilities(caller, agent, test).await?;
            let briefing = Briefing {
                name: &agent.name,
                description: &agent.description,
                instructions: &agent.instructions,
                recipients: &agent.recipients,
                tools: &tools,
                withheld: &withheld,
                today: jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).date(),
                entries: &entries,
            };
            match &thinker {
                Some(model) => plan_freely(&briefing, &mut agenda, model).await,
                None => Ok(plan_plainly(&briefing, &mut agenda, &*self.meanings).await),
            }
        };
        let step = self.watching(held, planning).await;
        held.thread.agenda = agenda;
        thinker.into_iter().for_each(|thinker| held.conversation.cost = thinker.spent());
        step?
    }

    /// Does the work, and meanwhile shows whether the turn waits for a review.
    /// Gives `Code::Conflict`, and drops the work, once the turn is no longer this server's.
    pub(super) async fn watching<T>(&self, held: &mut Held, work: impl Future<Output = T>) -> Result<T> {
        let over = self.closing.child_token();
        let working = async {
            let done = over.run_until_cancelled(work).await;
            over.cancel();
            done
        };
        let watching = async {
            let watched = self.watch(held, &over).await;
            over.cancel();
            watched
        };
        let (done, watched) = tokio::join!(working, watching);
        watched?;
        done.ok_or_else(no_longer_ours)
    }

    async fn watch(&self, held: &mut Held, over: &CancellationToken) -> Result<()> {
        while over.run_until_cancelled(tokio::time::sleep(SECOND / 5)).await.is_some() {
            let stored: Option<Conversation> = self.team.get(&held.conversation.id).await?;
            if stored.is_none_or(|stored| stored.revision != held.conversation.revision) {
                return Err(no_longer_ours());
            }
            let status =
                if self.open_reviews(held).await?.is_empty() { Status::Running } else { Status::NeedsInput };
            if std::mem::replace(&mut held.conversation.status, status) != status {
                held.thread.open_call().into_iter().for_each(|call| call.status = status);
                self.save(held).await?;
            }
        }
        Ok(())
    }
}

fn no_longer_ours() -> Problem {
    Problem::new(Code::Conflict, "The turn was stopped, or another server has taken it over.")
}
