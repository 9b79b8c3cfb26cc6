//! Makes jobs out of tools, with the real browser and store.

use crate::Home;
use crate::browsers::browsers;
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
            surfaces: Arc::new(browsers(headed)?),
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
        if let Some(machine) = tool.machine.as_deref().filter(|machine| *machine != "builtin") {
            let message = format!(
                "There is no machine called {machine}. Use `machine: builtin`, this computer's browser."
            );
            return Err(Problem::new(Code::InvalidTool, message));
        }
        Job::new(tool, self.parts.clone(), settings).await
    }
}
