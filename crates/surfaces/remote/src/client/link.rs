//! Carries one surface's messages both ways, and puts the executor's questions to the overseer.
//!
//! Invariant: no call is repeated. The first that fails ends the surface.
//! Invariant: the overseer hears of each commit's fate once, and before any command fails for a lost surface.

use super::caller::Caller;
use crate::line::Line;
use crate::protocol::{Call, Command, Login, Message, Question, failure, json};
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::request::Reply;
use steadyhand_core::surface::{Event, Overseer, Release};
use steadyhand_core::{Problem, Result};
use tokio_util::sync::CancellationToken;

/// How long one command may take, not counting while the executor waits for the overseer.
const COMMAND_SECONDS: u32 = 600;

pub struct Link {
    caller: Arc<Caller>,
    surface: String,
    overseer: Arc<dyn Overseer>,
    line: Arc<Line>,
    /// Released as commits, and not heard of since.
    commits: Mutex<BTreeSet<u64>>,
    closed: CancellationToken,
}

impl Link {
    pub fn start(caller: Arc<Caller>, surface: String, overseer: Arc<dyn Overseer>) -> Arc<Self> {
        let (line, commits, closed) = Default::default();
        let link = Arc::new(Self { caller, surface, overseer, line, commits, closed });
        tokio::spawn(link.clone().run());
        link
    }

    /// Sends at once.
    pub fn command<T: DeserializeOwned>(
        self: &Arc<Self>,
        command: Command,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let (link, answer) = (self.clone(), self.line.ask(command));
        async move {
            let answer = tokio::select! {
                answer = answer => answer,
                problem = link.overdue() => Err(problem),
            };
            answer.map_err(|problem| link.take_in(problem))
        }
    }

    /// Vets a problem that came from the executor, and ends the surface if that is what it means.
    pub fn take_in(&self, problem: Problem) -> Problem {
        let problem = self.caller.vet(problem);
        if problem.code.is_lost_surface() {
            self.end(problem.clone());
        }
        problem
    }

    pub fn hang_up(&self) {
        self.end(failure("The surface on the executor was closed."));
    }

    /// An executor that has failed is not waited for.
    pub async fn close(&self) {
        if self.line.why_ended().is_none() {
            self.hang_up();
            self.closed.cancelled().await;
        }
    }

    fn end(&self, why: Problem) {
        self.line.end(why);
        let mut commits = self.commits.lock();
        for request in std::mem::take(&mut *commits) {
            let reply = Reply::Lost { reason: "the executor was lost".to_owned() };
            self.overseer.event(Event::Replied { request, reply });
        }
    }

    async fn run(self: Arc<Self>) {
        self.end(tokio::select! {
            why = self.line.ended() => why,
            Err(why) = self.keep_sending() => why,
            Err(why) = self.keep_polling() => why,
        });
        // If this does not arrive, the silence closes it.
        let _ = self.caller.call::<IgnoredAny>(&Call::Close { surface: self.surface.clone() }).await;
        self.closed.cancel();
    }

    async fn keep_sending(&self) -> Result<Infallible> {
        loop {
            let messages = self.line.take().await;
            self.caller.call::<IgnoredAny>(&Call::Send { surface: self.surface.clone(), messages }).await?;
        }
    }

    async fn keep_polling(self: &Arc<Self>) -> Result<Infallible> {
        loop {
            let poll = Call::Poll { surface: self.surface.clone() };
            for message in self.caller.call::<Vec<Message<Question>>>(&poll).await? {
                if let Some(event) = self.line.receive(message, |question| self.clone().consult(question)) {
                    self.pass_on(event);
                }
            }
        }
    }

    fn pass_on(&self, event: Event) {
        let mut commits = self.commits.lock();
        if !matches!(event, Event::Replied { request, .. } if !commits.remove(&request)) {
            self.overseer.event(event);
        }
    }

    async fn consult(self: Arc<Self>, question: Question) -> Result<Value> {
        match question {
            Question::Request { request } => {
                let id = request.id;
                let release = self.overseer.request(request).await;
                if release == Release::Commit {
                    self.commits.lock().insert(id);
                    // It may have ended while the claim was being written.
                    if let Some(why) = self.line.why_ended() {
                        self.end(why.clone());
                    }
                }
                json(release)
            }
            Question::Challenge { url, refused } => {
                json(self.overseer.challenge(&url, refused).await.map(|sign_in| Login {
                    username: sign_in.username,
                    password: sign_in.password.expose_secret().to_owned(),
                }))
            }
        }
    }

    async fn overdue(&self) -> Problem {
        let mut seconds = 0;
        while seconds < COMMAND_SECONDS {
            tokio::time::sleep(Duration::from_secs(1)).await;
            seconds += u32::from(!self.line.is_working());
        }
        failure(format!("The executor did not finish a step in {COMMAND_SECONDS} seconds. Restart it."))
    }
}
