//! Makes jobs out of tools, with the real browser, store and deciders.

use crate::Home;
use crate::browsers::browsers;
use std::sync::Arc;
use steadyhand_core::decider::Decider;
use steadyhand_core::review::Reviews;
use steadyhand_core::tool::Tool;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::{Deciders, Job, Parts, Settings};
use steadyhand_reader::Reader;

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

    /// Refuses a tool that asks for what cannot be given here.
    pub async fn job(&self, tool: Arc<Tool>, settings: Settings) -> Result<Arc<Job>> {
        if !tool.enabled {
            return Err(Problem::new(
                Code::FeatureDisabled,
                "This tool is turned off. To run it, set `enabled: true`.",
            ));
        }
        if let Some(model) = tool.model.as_deref().filter(|model| *model != "builtin") {
            let message =
                format!("The model {model} is not available. Use `model: builtin`, which reads plain steps.");
            return Err(Problem::new(Code::ModelNotSupported, message));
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

pub fn deciders_for(tool: &Arc<Tool>) -> Deciders {
    Deciders {
        job: Box::new(Reader::new(tool.clone())),
        verify: tool.verify.as_ref().map(|_| Box::new(Reader::verifying(tool.clone())) as Box<dyn Decider>),
    }
}
