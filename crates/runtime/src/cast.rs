//! The deciders for one tool: its recipe, the reader, and the model that it names.

use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::decider::Decider;
use steadyhand_core::following::Thinker;
use steadyhand_core::model::{Meanings, Model};
use steadyhand_core::tool::Tool;
use steadyhand_engine::{Deciders, Job};
use steadyhand_model::{Driver, Meter};
use steadyhand_providers::{Catalogue, Environment};
use steadyhand_reader::{English, Reader};
use steadyhand_recipe::{Book, Chain};

/// Shared by all the lanes of a command, so that each uses what another has learned or spent.
pub struct Cast {
    tool: Arc<Tool>,
    book: Arc<Book>,
    meter: Option<Arc<Meter>>,
}

impl crate::Home {
    pub fn models(&self) -> Result<Catalogue> {
        Catalogue::load(&self.path, Environment::of_process())
    }

    /// Only a model that the tool names is opened, whatever keys the environment has.
    pub(crate) fn model_of(&self, tool: &Tool) -> Result<Option<Arc<dyn Model>>> {
        tool.model.as_deref().map(|name| self.models()?.open(name)).transpose()
    }

    pub async fn cast(&self, tool: Arc<Tool>, meanings: Arc<dyn Meanings>) -> Result<Cast> {
        let meter = self.model_of(&tool)?.map(|model| Meter::new(model, &tool.guardrails)).transpose()?;
        let (shelf, english) = (Arc::new(self.store.clone()), Arc::new(English(tool.clone())));
        let book = Book::open(tool.clone(), Job::scope_of(&tool), shelf, english, meanings).await?;
        Ok(Cast { tool, book, meter })
    }
}

impl Cast {
    /// The tool has changed since its recipe was learned, so that recipe is set aside.
    pub fn has_outdated_recipe(&self) -> bool {
        self.book.is_outdated()
    }

    /// The reader has plain steps to follow, the tool's own or learned ones, or a model can work without.
    pub fn can_do_the_job(&self) -> bool {
        if self.meter.as_ref().is_some_and(|meter| meter.card().drives) {
            return true;
        }
        let steps = &self.book.recipe().steps;
        let instructions = if steps.is_empty() { self.tool.instructions.clone() } else { steps.join("\n") };
        !steadyhand_reader::parse(&instructions, &self.tool).needs_model(&self.tool)
    }

    pub fn deciders(&self) -> Deciders {
        let driver = self.meter.clone().map(|meter| Box::new(Driver::new(self.tool.clone(), meter)) as _);
        self.with_verifier(Chain::new(self.book.clone(), driver))
    }

    /// For a thinker from outside, such as an MCP client, whose successful run leaves the recipe.
    pub fn led_by(&self, thinker: Box<dyn Thinker>) -> Deciders {
        self.with_verifier(Chain::led_by(self.book.clone(), thinker))
    }

    fn with_verifier(&self, chain: Chain) -> Deciders {
        let verifier = || Box::new(Reader::verifying(self.tool.clone())) as Box<dyn Decider>;
        Deciders { job: Box::new(chain), verify: self.tool.verify.as_ref().map(|_| verifier()) }
    }
}
