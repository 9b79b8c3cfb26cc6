//! Makes jobs out of tools, with the real browser and store.

use crate::Home;
use crate::browsers::{browsers, computer};
use std::sync::Arc;
use steadyhand_core::review::Reviews;
use steadyhand_core::tool::Tool;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::{Job, Parts, Settings};

#[derive(Clone)]
pub struct Runner {
    parts: Parts,
}

impl Runner {
    pub fn new(home: &Home, reviews: Arc<dyn Reviews>, headed: bool) -> Result<Self> {
        let store = Arc::new(home.store.clone());
        let parts = Parts {
            surfaces: Arc::new(computer(Arc::new(browsers(headed)?))?),
            journal: store.clone(),
            evidence: store,
            secrets: Arc::new(home.credentials.clone()),
            reviews,
        };
        Ok(Self { parts })
    }

    pub(crate) fn with(parts: Parts) -> Self {
        Self { parts }
    }

    /// Refuses a tool that asks for what cannot be given here.
    pub async fn job(&self, tool: Arc<Tool>, settings: Settings) -> Result<Arc<Job>> {
        if !tool.enabled {
            return Err(Problem::new(
                Code::FeatureDisabled,
                "This tool is turned off. To run it, set `enabled: true`.",
            ));
        }
        if let Some(machine) = crate::service::machine_named_by(&tool).filter(|_| settings.seats.is_none()) {
            let message = format!(
                "Only a server can reach the machine {machine}. Run the tool there, or use `machine: builtin`, which is this computer."
            );
            return Err(Problem::new(Code::InvalidTool, message));
        }
        Job::new(tool, self.parts.clone(), settings).await
    }
}
