//! `steadyhand chat`: talks to an agent, at a terminal or through a pipe.

mod enabling;
mod telling;

use crate::output::{json_lines, plain_lines, print};
use crate::run::wording;
use crate::signals::{self, Stops};
use crate::terminal::{self, is_yes, tell};
use crate::{models, serve};
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::evidence::Status;
use steadyhand_core::review::{Question, Subject};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::service::{
    Caller, ConversationDetail, LoadedAgent, NewMessage, Review, Service, TERMINAL,
};
use telling::Teller;

const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(
    after_help = "Each line of standard input is one message. Answers go to standard output, and reasoning and \
                        steps to standard error."
)]
pub struct Args {
    /// The agent file
    agent: PathBuf,
    /// Plan with this model, as PROVIDER/MODEL, or with builtin
    #[arg(long)]
    model: Option<String>,
    /// Print the conversation as one JSON line after each answer
    #[arg(long)]
    json: bool,
}

struct Chat {
    service: Arc<Service>,
    me: Caller,
    agent: String,
    teller: Teller,
    conversation: Option<String>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let mut loaded = LoadedAgent::load(&args.agent)?;
    loaded.file.model = args.model.or(loaded.file.model);
    let (home, me) = (Home::open().await?, Caller::built_in_administrator());
    let address = serve::address(&format!("http://{}", serve::USUAL_ADDRESS), true)?;
    let meanings = models::meanings();
    let service = Service::open(home.clone(), meanings.clone(), address).await?;
    let talking = async {
        let (agent, servers) = service.adopt(&me, &loaded).await?;
        for (server, entry) in servers.iter().zip(&loaded.file.mcp_servers) {
            enabling::enable(&service, &me, &agent, server, entry).await?;
        }
        if agent.model.is_none() {
            // Any question about the download comes now, and not in the middle of an answer.
            meanings.nearness(&agent.name, std::slice::from_ref(&agent.name)).await;
        }
        service.serve_itself();
        if terminal::is_attended() {
            tell(&format!("Talking to {}. Ctrl-D ends the chat.", plain_lines(&agent.name)));
        }
        let chat = Chat {
            service: service.clone(),
            me,
            agent: agent.id,
            teller: Teller::new(home),
            conversation: None,
        };
        chat.talk(args.json).await
    };
    let ended = talking.await;
    service.close().await?;
    ended
}

impl Chat {
    /// It fails if any turn did, or if the last question was left open.
    async fn talk(mut self, as_json: bool) -> Result<ExitCode> {
        let mut stops = signals::listen()?;
        let (mut has_failed, mut is_open) = (false, false);
        while let Some(text) =
            tokio::select! { line = terminal::next_line("\n>") => line, () = stops.next() => None }
        {
            if text.trim().is_empty() {
                continue;
            }
            let (shown, was_stopped) = match self.turn(text, &mut stops).await {
                Err(problem) if terminal::is_attended() && problem.code == Code::InvalidInput => {
                    tell(&problem.message);
                    continue;
                }
                ended => ended?,
            };
            let reply = plain_lines(shown.reply.as_deref().unwrap_or_default()) + "\n";
            print(&if as_json { json_lines(std::slice::from_ref(&shown)) } else { reply })?;
            is_open = shown.conversation.status == Status::NeedsInput;
            has_failed |= !is_open && !shown.conversation.status.is_success();
            if was_stopped {
                break;
            }
        }
        Ok(ExitCode::from(u8::from(has_failed || is_open)))
    }

    /// Also says whether a signal stopped it.
    async fn turn(&mut self, text: String, stops: &mut Stops) -> Result<(ConversationDetail, bool)> {
        let (conversation, channel) = (self.conversation.clone(), Some(TERMINAL.to_owned()));
        let new = NewMessage { conversation, text, channel, ..NewMessage::default() };
        let id = self.service.say(&self.me, &self.agent, new).await?.conversation.id;
        self.conversation = Some(id.clone());
        tokio::select! {
            shown = self.follow(&id) => return Ok((shown?, false)),
            () = stops.next() => {}
        }
        match self.service.cancel_conversation(&self.me, &self.agent, &id).await {
            Err(failure) if failure.problem.code != Code::Conflict => Err(failure.into()),
            _ => Ok((self.follow(&id).await?, true)),
        }
    }

    async fn follow(&mut self, id: &str) -> Result<ConversationDetail> {
        loop {
            let shown = self.service.conversation(&self.me, &self.agent, id).await?;
            self.teller.catch_up(&shown.transcript).await?;
            if !shown.conversation.is_working {
                return Ok(shown);
            }
            for review in shown.reviews {
                self.put(review).await?;
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    async fn put(&self, review: Review) -> Result<()> {
        let subject = Subject { run: review.session_id.clone(), row: None, inputs: review.inputs.clone() };
        let typed = match review.question {
            Question::SignInByHand { .. } => None,
            _ => terminal::ask(&wording(&subject, &review.question)).await,
        };
        let Some(typed) = typed else { return self.service.leave_unanswered(review).await };
        let reply = match review.question {
            Question::Information { .. } => json!({"confirmed": !typed.is_empty(), "text": typed}),
            Question::Write { shape: Some(_), .. } if typed.eq_ignore_ascii_case("r") => {
                json!({"confirmed": true, "is_read": true})
            }
            _ => json!({"confirmed": is_yes(&typed)}),
        };
        let reply = serde_json::from_value(reply)
            .map_err(|error| Problem::new(Code::InvalidInput, error.to_string()))?;
        // Its time may have passed meanwhile, which the turn then tells of.
        if let Err(failure) = self.service.answer(&self.me, &review.id, reply).await {
            tell(&failure.problem.message);
        }
        Ok(())
    }
}
