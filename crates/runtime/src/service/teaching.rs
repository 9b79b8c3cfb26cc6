//! Makes a tool of one demonstration, in a window on the server's own screen.

use super::advice::reworded_text;
use super::callers::Caller;
use super::reply::{Outcome, refuse, short_text};
use super::tools::{ShownTool, ToolBody};
use super::{SECOND, Service, off_the_loop};
use crate::Home;
use crate::teach::Lesson;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use steadyhand_core::host::HostPattern;
use steadyhand_core::tool::Tool;
use steadyhand_core::{Code, Result};
use url::Url;

const LONGEST_LESSON: std::time::Duration = SECOND.saturating_mul(60 * 60);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewLesson {
    name: String,
    /// Where the job begins.
    url: Url,
    /// A sheet, one of whose rows she enters.
    upload_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Learned {
    /// A draft.
    tool: ShownTool,
    /// What she should check, and what became of each row that she sent.
    notes: Vec<String>,
}

impl Service {
    /// Its browsers may reach sites on this computer.
    pub fn is_on_loopback(&self) -> bool {
        self.address.is_loopback
    }

    /// Whoever calls is at this computer. A `public_url` says that a proxy brings others.
    pub async fn shares_its_screen(&self) -> Result<bool> {
        Ok(self.is_on_loopback() && self.settings().await?.public_url.is_none())
    }

    /// Answers once she has closed the window, or after an hour.
    pub async fn teach(&self, caller: &Caller, agent: &str, new: NewLesson) -> Outcome<Learned> {
        self.own_agent(caller, agent).await?;
        self.ensure_teachable(&new.url).await?;
        let Ok(_window) = self.teaching.try_lock() else {
            return refuse(Code::Conflict, "A teaching window is open already. Close it first.");
        };
        let rows = match &new.upload_id {
            Some(id) => Some(self.path_of(&self.own_upload(caller, id).await?).await?),
            None => None,
        };
        let scratch = tempfile::tempdir().map_err(|error| self.unwritable(error))?;
        let lesson = Lesson {
            url: new.url,
            rows,
            worksheet: None,
            out: Some(scratch.path().join("tool.yaml")),
            name: Some(short_text("name", &new.name, 200)?),
            outputs: Vec::new(),
        };
        let lesson = off_the_loop(move || lesson.prepare()).await?;
        self.note(caller, "lesson.begun", agent).await?;
        let home = Home { credentials: self.credentials_of(&caller.person)?, ..self.home.clone() };
        let done = async { drop(tokio::time::timeout(LONGEST_LESSON, self.closing.cancelled()).await) };
        let taught = home.teach(lesson, done).await?;

        let told = taught.notes.iter().chain(&taught.filings);
        let mut notes: Vec<String> = told.map(|note| reworded_text(note, Code::OutcomeUnknown)).collect();
        notes.extend(taught.missing_sign_in.map(|missing| {
            format!("Your password was not recorded. Store one for {} under Credentials.", missing.host)
        }));
        let file = match taught.file {
            Ok(file) => file,
            Err(problem) => return refuse(problem.code, format!("{} {}", problem.message, notes.join(" "))),
        };
        let body = Map::from_iter([("yaml".into(), file.source.into()), ("draft".into(), true.into())]);
        Ok(Learned { tool: self.add_tool(caller, agent, ToolBody(body)).await?, notes })
    }

    async fn ensure_teachable(&self, url: &Url) -> Outcome<()> {
        if !self.shares_its_screen().await? {
            let message = "Teaching opens a window on the server's own screen, and this server is for other \
                           computers. Teach on your own computer, and import the tool file here.";
            return refuse(Code::FeatureDisabled, message);
        }
        let settings = self.settings().await?;
        settings.permit(&Tool::default(), false)?;
        let is_plain =
            url.scheme().starts_with("http") && url.username().is_empty() && url.password().is_none();
        match HostPattern::of(url).filter(|_| is_plain).map(String::from) {
            None => refuse(
                Code::InvalidInput,
                "Give an address such as https://portal.example.com, with no sign-in in it.",
            ),
            Some(site) if !settings.policy.allow_host(&site) => refuse(
                Code::DomainNotAllowed,
                format!(
                    "{site} is not among the websites that your organisation allows. Ask an administrator."
                ),
            ),
            Some(_) => Ok(()),
        }
    }
}
