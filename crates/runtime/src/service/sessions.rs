//! Runs, which the API spells `sessions`. Their steps are in the evidence.

use super::callers::Caller;
use super::orders::{Manner, Order, Repeat};
use super::queue::{Task, Work};
use super::reply::{Download, Outcome, Page, Paging, Time, not_found, refuse, short_text};
use super::reviews::Review;
use super::settings::{Settings, Verbosity};
use super::{Service, new_id};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::path::Path;
use steadyhand_core::cost::Usage;
use steadyhand_core::evidence::{Outputs, RunEnd, Status, Step};
use steadyhand_core::host::site_of;
use steadyhand_core::journal::History;
use steadyhand_core::tool::CONCEALED;
use steadyhand_core::{Code, Problem};
use steadyhand_engine::HeldWrite;
use steadyhand_store::{Kept, Query, RunDetail};

const MOST_WORDS: usize = 300;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Session {
    pub id: String,
    pub goal: String,
    pub status: Status,
    #[serde(flatten)]
    pub order: Order,
    pub batch_id: Option<String>,
    pub row: Option<usize>,
    /// Sensitive ones are hidden.
    pub inputs: IndexMap<String, String>,
    pub outputs: Outputs,
    pub error: Option<Problem>,
    pub note: Option<String>,
    /// The run that had filed this row, or may have.
    pub earlier_run: Option<String>,
    /// What a rehearsal held back.
    pub would_send: Vec<HeldWrite>,
    pub step_count: u32,
    pub failed_steps: u32,
    /// How many questions it put to people, and to whom.
    pub escalations: u32,
    pub reviewers: BTreeSet<String>,
    /// The names of those that it signed in with.
    pub credentials: BTreeSet<String>,
    pub cost: Usage,
    /// The machine that it ran on, and the account there.
    pub ran_on: Option<steadyhand_engine::Place>,
    pub resolved_by: Option<String>,
    pub created_at: Time,
    pub started_at: Option<Time>,
    pub ended_at: Option<Time>,
}

/// `active` has those that have not ended, and `expiring` those that retention may remove.
pub(super) fn status_tags(status: Status) -> Vec<String> {
    let group = match status {
        Status::Unknown => None,
        _ if status.is_active() => Some("status:active"),
        _ => Some("expiring"),
    };
    group.map(String::from).into_iter().chain([format!("status:{status}")]).collect()
}

impl Kept for Session {
    const KIND: &'static str = "run";

    fn id(&self) -> &str {
        &self.id
    }

    fn tags(&self) -> Vec<String> {
        let batch = self.batch_id.iter().map(|batch| format!("batch:{batch}"));
        let doubt = (self.status == Status::Unknown).then(|| format!("unknown:{}", self.doubtful_run()));
        self.order
            .tags(self.parties())
            .into_iter()
            .chain(status_tags(self.status))
            .chain(batch)
            .chain(doubt)
            .collect()
    }

    fn words(&self) -> Option<String> {
        let outputs = self.outputs.values().filter_map(Value::as_str);
        let words = outputs.chain([self.goal.as_str()]).chain(self.inputs.values().map(String::as_str));
        Some(
            words.flat_map(|text| text.chars().take(MOST_WORDS / 3).chain(['\n'])).take(MOST_WORDS).collect(),
        )
    }
}

impl Session {
    pub(super) fn new(id: String, order: Order, goal: String) -> Self {
        Self {
            id,
            goal,
            status: Status::Queued,
            order,
            batch_id: None,
            row: None,
            inputs: IndexMap::new(),
            outputs: Outputs::new(),
            error: None,
            note: None,
            earlier_run: None,
            would_send: Vec::new(),
            step_count: 0,
            failed_steps: 0,
            escalations: 0,
            reviewers: BTreeSet::new(),
            credentials: BTreeSet::new(),
            cost: Usage::default(),
            ran_on: None,
            resolved_by: None,
            created_at: Time::now(),
            started_at: None,
            ended_at: None,
        }
    }

    pub(super) fn parties(&self) -> Vec<String> {
        self.order.parties().into_iter().chain(self.reviewers.iter().cloned()).collect()
    }

    /// The run whose claim is to be settled, if this one is `unknown`.
    pub(super) fn doubtful_run(&self) -> &str {
        self.earlier_run.as_deref().unwrap_or(&self.id)
    }

    pub(super) fn end(&mut self, end: RunEnd) {
        (self.status, self.outputs, self.cost) = (end.status, end.outputs, end.cost);
        (self.error, self.ended_at) = (end.error.map(super::advice::reworded), Some(Time(end.ended_at)));
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ShownSession {
    #[serde(flatten)]
    pub session: Session,
    /// 0 or -1 is for ever.
    retention_minutes: i64,
    expires_at: Option<Time>,
}

impl ShownSession {
    fn new(session: Session, settings: &Settings) -> Self {
        let ended = session.ended_at.filter(|_| session.status != Status::Unknown);
        Self {
            expires_at: ended.and_then(|ended| settings.expiry(ended)),
            retention_minutes: settings.retention_minutes,
            session,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct SessionDetail {
    #[serde(flatten)]
    pub shown: ShownSession,
    instructions: Option<String>,
    /// The sites that its steps were on.
    websites: BTreeSet<String>,
    reviews: Vec<Review>,
    /// Where it stands, while it waits for a machine.
    queue: Option<super::fleet::Standing>,
    pub steps: Vec<ShownStep>,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownStep {
    #[serde(flatten)]
    pub step: Step,
    has_screenshot: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSession {
    tool_id: String,
    /// A `file` input takes the id of an upload.
    #[serde(default)]
    inputs: Map<String, Value>,
    /// What lists call it. By default, the tool's name.
    goal: Option<String>,
    /// By default, the published one.
    version: Option<u32>,
    /// Tries the latest version, and rehearses unless `rehearse` is false.
    #[serde(default)]
    test: bool,
    rehearse: Option<bool>,
    /// No person started it, so only the tool's own reviewers can be asked.
    #[serde(default)]
    unattended: bool,
    /// Files the row even though its key is filed.
    #[serde(default)]
    again: bool,
    history: Option<History>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SessionFilter {
    /// Any status, or `active`.
    status: Option<String>,
    tool_id: Option<String>,
    batch_id: Option<String>,
    /// Looks in goals, and in the start of inputs and outputs.
    search: Option<String>,
}

pub(super) fn status_tag(status: Option<&str>) -> Outcome<Option<String>> {
    let Some(status) = status.map(str::to_lowercase).filter(|status| !status.is_empty()) else {
        return Ok(None);
    };
    match serde_json::from_value::<Status>(status.as_str().into()) {
        Err(error) if status != "active" => {
            refuse(Code::InvalidInput, format!("`status` is wrong: {error}, or `active`."))
        }
        _ => Ok(Some(format!("status:{status}"))),
    }
}

impl Service {
    pub async fn start_session(
        &self,
        caller: &Caller,
        agent: &str,
        new: NewSession,
        key: Option<&str>,
    ) -> Outcome<SessionDetail> {
        let id = new_id();
        let repeat = Repeat::of(&id, caller, key, &(agent, &new))?;
        if let Some(first) = self.made_before(repeat.as_ref()).await? {
            return self.session(caller, agent, &first).await;
        }
        let manner = Manner {
            version: new.version,
            test: new.test,
            rehearse: new.rehearse,
            unattended: new.unattended,
        };
        let (order, version) = self.order(caller, agent, &new.tool_id, manner).await?;
        let tool = &version.tool;
        let given = self.given_inputs(caller, tool, &new.inputs).await?;
        let inputs = steadyhand_sheets::single_inputs(tool, &given, Path::new("."))?;
        self.register(caller, &order, tool, new.history).await?;
        let goal = new
            .goal
            .filter(|goal| !goal.trim().is_empty())
            .map(|goal| short_text("goal", &goal, 2000))
            .transpose()?;
        let mut session = Session::new(id, order, goal.unwrap_or_else(|| tool.name.clone()));
        for (name, value) in inputs.iter().filter(|_| session.order.verbosity != Verbosity::Minimal) {
            let shown = if tool.inputs[name].sensitive { CONCEALED.to_owned() } else { value.to_string() };
            session.inputs.insert(name.clone(), shown);
        }
        let work = Work::new(&session.id, &session.order, 1);
        let deed =
            self.deed().put(&session).audit(caller.email(), "run.queued", &session.id, json!(session.order));
        let id = self.enqueue(deed, work, &Task::Single { inputs, again: new.again }, repeat).await?;
        self.session(caller, agent, &id).await
    }

    /// Newest first. With no agent, those of all agents.
    pub async fn sessions(
        &self,
        caller: &Caller,
        agent: Option<&str>,
        filter: SessionFilter,
        paging: &Paging,
    ) -> Outcome<Page<ShownSession>> {
        let (query, settings) = (self.activity_query(caller, agent, filter).await?, self.settings().await?);
        Ok(self.page(query, paging).await?.map(|session| ShownSession::new(session, &settings)))
    }

    /// For runs and conversations alike.
    pub(super) async fn activity_query(
        &self,
        caller: &Caller,
        agent: Option<&str>,
        filter: SessionFilter,
    ) -> Outcome<Query> {
        if let Some(agent) = agent {
            self.found(agent, |_: &super::Agent| true).await?;
        }
        let named =
            [("agent", agent), ("tool", filter.tool_id.as_deref()), ("batch", filter.batch_id.as_deref())];
        let named = named.into_iter().filter_map(|(kind, id)| Some(format!("{kind}:{}", id?)));
        let tags = status_tag(filter.status.as_deref())?
            .into_iter()
            .chain(self.sight_of(caller).await?)
            .chain(named);
        let search =
            filter.search.filter(|text| !text.trim().is_empty()).map(|text| short_text("search", &text, 100));
        Ok(Query {
            tags: tags.collect(),
            search: search.transpose()?,
            newest_first: true,
            ..Query::default()
        })
    }

    pub async fn session(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<SessionDetail> {
        let mut session: Session = self.seen(caller, agent, id).await?;
        if session.status == Status::Unknown && self.catch_up_with_evidence(session.doubtful_run()).await? {
            session = self.seen(caller, agent, id).await?;
        }
        let reviews: Vec<Review> = self.team.list(Review::of_run(id)).await?;
        // The answer is stored a moment before the run hears it.
        if session.status == Status::NeedsInput && !reviews.iter().any(Review::is_pending) {
            session.status = Status::Running;
        }
        let (instructions, recorded) =
            self.home.store.find(id).await?.map(|run| (run.instructions, run.steps)).unwrap_or_default();
        let steps = recorded
            .into_iter()
            .map(|own| ShownStep { has_screenshot: own.screenshot.is_some(), step: own.step });
        let steps: Vec<ShownStep> = steps.collect();
        let allowed =
            steps.iter().filter(|own| own.step.error.is_none()).filter_map(|own| own.step.url.parse().ok());
        let websites = allowed.map(|url| site_of(&url)).filter(|site| !site.is_empty()).collect();
        Ok(SessionDetail {
            queue: self.standing(id, session.status, &session.order).await?,
            shown: ShownSession::new(session, &self.settings().await?),
            instructions,
            websites,
            reviews,
            steps,
        })
    }

    /// A row of a batch is cancelled with its batch.
    pub async fn cancel_session(
        self: &std::sync::Arc<Self>,
        caller: &Caller,
        agent: &str,
        id: &str,
    ) -> Outcome<SessionDetail> {
        let session: Session = self.managed(caller, agent, id).await?;
        if !session.status.is_active() {
            return refuse(Code::Conflict, format!("This run has ended already, as {}.", session.status));
        }
        self.cancel(caller, session.batch_id.as_deref().unwrap_or(id)).await?;
        self.await_end::<Session>(id, 3 * super::SECOND).await?;
        self.session(caller, agent, id).await
    }

    pub async fn screenshot(&self, caller: &Caller, agent: &str, id: &str, step: &str) -> Outcome<Download> {
        self.seen::<Session>(caller, agent, id).await?;
        let jpeg = self.home.store.screenshot(id, step.parse().unwrap_or_default()).await?;
        jpeg.map(Download::picture).ok_or_else(|| not_found("screenshot"))
    }

    /// One HTML file with its screenshots.
    pub async fn replay(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<Download> {
        self.seen::<Session>(caller, agent, id).await?;
        let run: RunDetail = self.home.store.find(id).await?.ok_or_else(|| not_found("replay"))?;
        self.note(caller, "run.exported", id).await?;
        Ok(Download::file(format!("run-{id}.html"), self.home.store.replay(&run).await?.into_bytes()))
    }

    /// The file that an output of type `file` names.
    pub async fn download(&self, caller: &Caller, agent: &str, id: &str, output: &str) -> Outcome<Download> {
        let session: Session = self.seen(caller, agent, id).await?;
        // A page can make an output say anything, so only the run's own folder is looked in.
        let name = session.outputs.get(output).and_then(|path| Path::new(path.as_str()?).file_name());
        let name = name.ok_or_else(|| not_found("file"))?;
        let bytes = self.home.store.download(session.doubtful_run(), name).await?;
        Ok(Download::file(name.to_string_lossy().into_owned(), bytes.ok_or_else(|| not_found("file"))?))
    }
}
