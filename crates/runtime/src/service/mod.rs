//! What a team runs all day: people, tools, a queue of runs, reviews and administration, apart from HTTP.
//!
//! Invariant: a method that takes a [`Caller`] shows and changes only what is hers to see and change.
//! Which roles may call it at all is the front's table.
//! Invariant: every record is safe to show. Secrets are apart, in `sealed`.

mod advice;
mod agents;
mod approvals;
mod asking;
mod batches;
mod bookkeeper;
mod callers;
mod conversations;
mod credentials;
mod deeds;
mod digests;
mod dry_run;
mod figures;
mod fleet;
mod live;
mod mcp;
mod orders;
mod outbox;
mod people;
mod probe;
mod publishing;
mod queue;
mod rates;
mod recorder;
mod recovery;
mod reply;
mod retention;
mod reviews;
mod sealed;
mod sessions;
mod settings;
mod sheet_check;
mod sign_in;
mod single_sign_on;
mod strangers;
mod teaching;
mod throttle;
mod tools;
mod triggers;
mod unknowns;
mod uploads;
mod versions;
mod vetting;
mod webhooks;
mod work;

pub use advice::for_a_caller;
pub use agents::{Agent, AgentChange};
pub use batches::{Batch, BatchRow, NewBatch, RowFilter, ShownBatch};
pub use callers::{Caller, Issued, NewToken, Pass, Role, Scope};
pub use conversations::{Conversation, ConversationDetail, Line, LoadedAgent, NewMessage, TERMINAL};
pub use credentials::NewSignIn;
pub use deeds::{AuditEntry, Event};
pub use dry_run::{DryRun, DryRunResult};
pub use figures::{Tally, TallyFilter};
pub use fleet::{
    Admitted, Demand, Introduction, Machine, MachineChange, MachineKind, MadeMachine, NewMachine, QueueEvent,
    ShownMachine,
};
pub(crate) use fleet::{POOL_TOKEN_START, machine_named_by};
pub use live::Gesture;
pub use mcp::{
    Definition, Departure, MCP_CALLBACK, McpAuth, McpCredential, McpResult, McpReturn, McpServer,
    McpServerChange, Offer, Offers, Pin, PinChange, ShownMcpServer, ShownMcpTool, TrialCall, mcp_tools_at,
};
pub use people::{NewPassword, NewPerson, Person, PersonChange};
pub use publishing::{
    AgentKey, Exposure, Guest, MadeKey, NewKey, Progress, PublicationSettings, PublishedTool,
    ShownPublication, served_tool,
};
pub use reply::{Download, Failure, Outcome, Page, Paging, Time};
pub use reviews::{Reply, Review, ReviewFilter};
pub use sessions::{NewSession, Session, SessionDetail, SessionFilter, ShownSession};
pub use settings::{Settings, SettingsChange, ShownSettings};
pub use sheet_check::{SheetCheck, SheetChoice};
pub use sign_in::{SignInOptions, SignInRequest};
pub use teaching::{Learned, NewLesson};
pub use tools::{Sharing, ShownTool, ToolBody};
pub use triggers::{Firing, MOST_HOOK_BYTES, ShownTrigger, TriggerChange, TriggerSettings};
pub use unknowns::Resolution;
pub use uploads::{MOST_UPLOAD_BYTES, NewUpload, Upload};
pub use versions::{Version, VersionChoice};
pub use vetting::Checked;
pub use webhooks::{MadeWebhook, NewWebhook, Webhook};

use crate::Home;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::File;
use std::sync::{Arc, Weak};
use steadyhand_core::evidence::Evidence;
use steadyhand_core::model::Meanings;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_store::{Changes, Guard, Kept, Team};
use tokio::sync::{Notify, broadcast};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use url::Url;

const EVENTS_BUFFERED: usize = 1024;
const SECOND: std::time::Duration = std::time::Duration::from_secs(1);

pub struct Service {
    home: Home,
    team: Team,
    meanings: Arc<dyn Meanings>,
    address: Address,
    reading_a_sheet: tokio::sync::Mutex<()>,
    teaching: tokio::sync::Mutex<()>,
    events: broadcast::Sender<Arc<Event>>,
    queue: queue::Queue,
    /// The last work that the dispatcher was reminded of.
    reminded_up_to: Mutex<Option<String>>,
    fleet: fleet::Fleet,
    /// The open reviews, by id.
    waiting: Mutex<HashMap<String, asking::Waiter>>,
    throttle: throttle::Throttle,
    mcp: mcp::Links,
    own: Weak<Self>,
    rates: rates::Rates,
    access_tokens: steadyhand_identity::AccessTokens,
    deliveries_due: Notify,
    closing: CancellationToken,
    tasks: TaskTracker,
}

/// Where the server listens, or last did.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pub url: Url,
    pub is_loopback: bool,
}

impl Kept for Address {
    const KIND: &'static str = "address";

    fn id(&self) -> &str {
        Self::KIND
    }
}

impl Service {
    /// Enough to administer a home. Nothing runs until [`Service::serve`].
    pub async fn open(home: Home, meanings: Arc<dyn Meanings>, address: Address) -> Result<Arc<Self>> {
        let team = home.store.team().await?;
        Ok(Arc::new_cyclic(|own| Self {
            team,
            home,
            meanings,
            address,
            reading_a_sheet: Default::default(),
            teaching: Default::default(),
            events: broadcast::Sender::new(EVENTS_BUFFERED),
            queue: Default::default(),
            reminded_up_to: Default::default(),
            fleet: Default::default(),
            waiting: Default::default(),
            throttle: Default::default(),
            mcp: Default::default(),
            own: own.clone(),
            rates: Default::default(),
            access_tokens: Default::default(),
            deliveries_due: Notify::new(),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }))
    }

    /// Settles what the last server left, and starts on the queue. The home is this process's until the
    /// file is dropped.
    pub async fn serve(self: &Arc<Self>) -> Result<File> {
        let lock =
            File::create(self.home.path.join("server.lock")).map_err(|error| self.unwritable(error))?;
        lock.try_lock().map_err(|_| {
            let message = "Another server uses this home. Stop it, or set STEADYHAND_HOME to another folder.";
            Problem::new(Code::Conflict, message)
        })?;
        self.team.write(Changes::default().put(&self.address)).await?;
        self.queue.connect().await?;
        if !self.home.store.is_shared() {
            self.recover_all().await?;
        }
        self.start_fleet().await?;
        self.take_turns_for_ever();
        self.keep_up(10 * SECOND, Self::apply_retention);
        self.keep_up(2 * SECOND, Self::resume_turns);
        self.deliver_for_ever();
        self.watch_triggers();
        Ok(lock)
    }

    /// Stops what is running. Batches and queued runs go on at the next start.
    pub async fn close(&self) -> Result<()> {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.home.store.flush().await
    }

    /// Resolves if the other replicas have given this one up for dead. It must then exit.
    pub async fn deposed(&self) -> Problem {
        self.home.store.deposed().await;
        let message = "This server was out of touch with the database for so long that the others took over its work. Start it again.";
        Problem::new(Code::StoreFailed, message)
    }

    /// Fails while the records cannot be read or written.
    pub async fn readiness(&self) -> Result<()> {
        self.settings().await?;
        self.home.store.check().await
    }

    /// Held between reading a record and writing it back.
    async fn changing(&self) -> Result<Guard> {
        self.team.lock("changing").await
    }

    fn keep_up<F: Future<Output = Result<()>> + Send>(
        self: &Arc<Self>,
        pause: std::time::Duration,
        chore: impl Fn(Arc<Self>) -> F + Send + 'static,
    ) {
        let service = self.clone();
        self.tasks.spawn(async move {
            while !service.closing.is_cancelled() {
                if let Err(problem) = chore(service.clone()).await {
                    tracing::error!(%problem);
                }
                service.closing.run_until_cancelled(tokio::time::sleep(pause)).await;
            }
        });
    }

    /// For work that must outlive a call which is dropped.
    fn shared(&self) -> Result<Arc<Self>> {
        self.own.upgrade().ok_or_else(|| Problem::new(Code::Cancelled, "The server has stopped."))
    }

    fn unwritable(&self, error: std::io::Error) -> Problem {
        let message =
            format!("The server's folder cannot be written: {error}. Check that its disk has room.");
        Problem::new(Code::StoreFailed, message)
    }
}

impl Home {
    pub async fn last_address(&self) -> Result<Option<Address>> {
        self.store.team().await?.get(Address::KIND).await
    }
}

/// They sort by age.
fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}

/// For work that would hold up other calls.
async fn off_the_loop<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let failed = |error| Problem::new(Code::StoreFailed, format!("The server failed: {error}."));
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}
