//! One tool's recipe, as all the lanes of a batch share it.

use crate::shortcut::Shortcut;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::following::Language;
use steadyhand_core::journal::Scope;
use steadyhand_core::model::Meanings;
use steadyhand_core::recipe::{Recipe, Recipes, version_of};
use steadyhand_core::tool::Tool;

pub struct Book {
    pub(crate) tool: Arc<Tool>,
    pub(crate) language: Arc<dyn Language>,
    pub(crate) meanings: Arc<dyn Meanings>,
    /// The spots and labels that a person has said yes to, so that she is asked once.
    pub(crate) approved: Mutex<HashSet<(String, String)>>,
    /// It is proved anew by each command, and never stored.
    pub(crate) shortcut: Mutex<Shortcut>,
    shelf: Arc<dyn Recipes>,
    scope: Scope,
    recipe: Mutex<Arc<Recipe>>,
    is_outdated: bool,
}

impl Book {
    pub async fn open(
        tool: Arc<Tool>,
        scope: Scope,
        shelf: Arc<dyn Recipes>,
        language: Arc<dyn Language>,
        meanings: Arc<dyn Meanings>,
    ) -> Result<Arc<Self>> {
        let version = version_of(&tool);
        let kept = shelf.recipe(&scope).await?;
        let has_steps = |recipe: &Recipe| !recipe.steps.is_empty() || !recipe.detours.is_empty();
        let is_outdated = kept.as_ref().is_some_and(|recipe| recipe.version != version && has_steps(recipe));
        let recipe = kept
            .filter(|recipe| recipe.version == version)
            .unwrap_or(Recipe { version, ..Recipe::default() });
        let (recipe, approved) = (Mutex::new(Arc::new(recipe)), Mutex::default());
        Ok(Arc::new(Self {
            tool,
            language,
            meanings,
            approved,
            shortcut: Mutex::default(),
            shelf,
            scope,
            recipe,
            is_outdated,
        }))
    }

    /// Steps were learned, but for other instructions, inputs or outputs. Nobody misses mere landmarks.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated
    }

    pub fn recipe(&self) -> Arc<Recipe> {
        self.recipe.lock().clone()
    }

    /// The change holds for this batch even if it cannot be stored.
    pub(crate) async fn amend(&self, change: impl FnOnce(&mut Recipe)) -> Result<()> {
        let changed = {
            let mut current = self.recipe.lock();
            let mut recipe = Recipe::clone(&current);
            change(&mut recipe);
            if recipe == **current {
                return Ok(());
            }
            *current = Arc::new(recipe);
            current.clone()
        };
        self.shelf.keep_recipe(&self.scope, Some(&changed)).await
    }
}
