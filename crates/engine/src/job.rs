//! One tool made ready to run, with all that its lanes share.

use crate::controls::Controls;
use crate::keyring::Keyring;
use crate::pace::Pace;
use crate::seat::Seats;
use parking_lot::{Mutex, RwLock};
use std::collections::HashSet;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::action::ActionKind;
use steadyhand_core::app;
use steadyhand_core::decider::Decider;
use steadyhand_core::evidence::Evidence;
use steadyhand_core::gate::{Effect, Policy, Verdict};
use steadyhand_core::host::site_of;
use steadyhand_core::journal::{Journal, Scope};
use steadyhand_core::review::Reviews;
use steadyhand_core::rules::Bounds;
use steadyhand_core::secrets::Secrets;
use steadyhand_core::shape::Shape;
use steadyhand_core::surface::Surfaces;
use steadyhand_core::tool::Tool;
use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub struct Parts {
    pub surfaces: Arc<dyn Surfaces>,
    pub journal: Arc<dyn Journal>,
    pub evidence: Arc<dyn Evidence>,
    pub secrets: Arc<dyn Secrets>,
    pub reviews: Arc<dyn Reviews>,
}

/// What proposes a lane's actions.
pub struct Deciders {
    pub job: Box<dyn Decider>,
    /// Runs the tool's `verify`, if it has one.
    pub verify: Option<Box<dyn Decider>>,
}

/// Told of each run once its surface is ready.
pub type Watcher = Arc<dyn Fn(Controls) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Settings {
    /// The id for the first run that does the job, where that was promised beforehand.
    pub run: Option<String>,
    /// The id of the batch. Rows of a batch may commit only under a key.
    pub batch: Option<String>,
    /// Hold every write back.
    pub rehearse: bool,
    /// Hold writes for a person even if the tool does not ask for that.
    pub confirm_writes: bool,
    /// Starts no more rows, and abandons those that have sent nothing.
    pub stop: CancellationToken,
    /// After a stop, even a row that has been sent may only read its answer, and not for long.
    pub stop_at_once: bool,
    pub bounds: Bounds,
    pub pace: Arc<Pace>,
    /// Where lanes get their surfaces, in place of the job's own.
    pub seats: Option<Arc<dyn Seats>>,
    /// A batch pauses while the store is out of order, and does not stop.
    pub waits_for_store: bool,
    pub watcher: Option<Watcher>,
}

pub struct Job {
    pub(crate) tool: Arc<Tool>,
    pub(crate) parts: Parts,
    pub(crate) settings: Settings,
    pub(crate) scope: Scope,
    /// Grows when a person adds a host or marks a read.
    pub(crate) policy: RwLock<Policy>,
    pub(crate) keyring: Keyring,
    /// Shapes that a person has said are no reads, so that a rehearsal asks once.
    pub(crate) known_writes: Mutex<HashSet<Shape>>,
    pub(crate) promised_run: Mutex<Option<String>>,
}

impl Job {
    /// Fails if the tool names a credential that is not stored.
    pub async fn new(tool: Arc<Tool>, parts: Parts, settings: Settings) -> Result<Arc<Self>> {
        let mut policy = settings.bounds.policy_for(&tool);
        if settings.confirm_writes {
            policy.confirmed.push(ActionKind::Submit);
        }
        Ok(Arc::new(Self {
            keyring: Keyring::open(parts.secrets.clone(), tool.credentials.as_deref()).await?,
            scope: Self::scope_of(&tool),
            policy: RwLock::new(policy),
            known_writes: Mutex::default(),
            promised_run: Mutex::new(settings.run.clone()),
            tool,
            parts,
            settings,
        }))
    }

    pub fn scope_of(tool: &Tool) -> Scope {
        let app = || tool.start_app().map(|name| app::address(&app::key(&name)));
        let listed = || tool.websites().first().map(ToString::to_string).or_else(app).unwrap_or_default();
        Scope {
            tool_id: tool.id().to_owned(),
            site: tool.start_address().map_or_else(listed, |url| site_of(&url)),
        }
    }

    pub(crate) fn decide(&self, effect: &Effect) -> Verdict {
        self.policy.read().decide(effect)
    }

    pub(crate) fn is_stopped_at_once(&self) -> bool {
        self.settings.stop_at_once && self.settings.stop.is_cancelled()
    }
}
