//! Recipes, one JSON file for each tool and site.

use crate::{Fallible, Store, files};
use async_trait::async_trait;
use std::io::ErrorKind;
use std::path::PathBuf;
use steadyhand_core::journal::{Scope, digest};
use steadyhand_core::recipe::{Recipe, Recipes};
use steadyhand_core::{Code, Problem, Result};

impl Store {
    fn recipe_path(&self, scope: &Scope) -> PathBuf {
        self.0.home.join("recipes").join(digest(&format!("{}\n{}", scope.site, scope.tool_id)) + ".json")
    }

    fn read_recipe(&self, scope: &Scope) -> Fallible<Option<Recipe>> {
        let path = self.recipe_path(scope);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        Ok(serde_json::from_slice(&bytes).map_err(|error| {
            let message = format!(
                "The recipe in {} cannot be read: {error}. `steadyhand recipes reset TOOL` starts a new one.",
                path.display()
            );
            Problem::new(Code::StoreFailed, message)
        })?)
    }

    fn write_recipe(&self, scope: &Scope, recipe: Option<&Recipe>) -> Fallible<()> {
        let (folder, path) = (self.0.home.join("recipes"), self.recipe_path(scope));
        let Some(recipe) = recipe else {
            return match std::fs::remove_file(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
                _ => Ok(()),
            };
        };
        files::create_folder(&folder)?;
        let file = tempfile::NamedTempFile::new_in(folder)?;
        std::fs::write(file.path(), serde_json::to_vec_pretty(recipe)?)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

#[async_trait]
impl Recipes for Store {
    async fn recipe(&self, scope: &Scope) -> Result<Option<Recipe>> {
        self.report(self.read_recipe(scope))
    }

    async fn keep_recipe(&self, scope: &Scope, recipe: Option<&Recipe>) -> Result<()> {
        self.report(self.write_recipe(scope, recipe))
    }
}
