//! Recipes, one JSON file for each tool and site.

use crate::{Fallible, Store, files};
use async_trait::async_trait;
use steadyhand_core::journal::{Scope, digest};
use steadyhand_core::recipe::{Recipe, Recipes};
use steadyhand_core::{Code, Problem, Result};

fn name_of(scope: &Scope) -> String {
    format!("recipes/{}.json", digest(&format!("{}\n{}", scope.site, scope.tool_id)))
}

impl Store {
    async fn read_recipe(&self, scope: &Scope) -> Fallible<Option<Recipe>> {
        let name = name_of(scope);
        let bytes = match &self.0.place.shared {
            Some(shared) => shared.read_text(&name).await?.map(String::into_bytes),
            None => files::if_there(std::fs::read(self.0.place.home.join(&name)))?,
        };
        let Some(bytes) = bytes else { return Ok(None) };
        Ok(serde_json::from_slice(&bytes).map_err(|error| {
            let message = format!(
                "The recipe {name} in {} cannot be read: {error}. `steadyhand recipes reset TOOL` starts a new one.",
                self.whereabouts()
            );
            Problem::new(Code::StoreFailed, message)
        })?)
    }

    async fn write_recipe(&self, scope: &Scope, recipe: Option<&Recipe>) -> Fallible<()> {
        let (name, text) = (name_of(scope), recipe.map(serde_json::to_string_pretty).transpose()?);
        if let Some(shared) = &self.0.place.shared {
            return shared.write_text(&name, text.as_deref()).await;
        }
        let (folder, path) = (self.0.place.home.join("recipes"), self.0.place.home.join(name));
        let Some(text) = text else { return Ok(files::if_there(std::fs::remove_file(path)).map(drop)?) };
        files::create_folder(&folder)?;
        let file = tempfile::NamedTempFile::new_in(folder)?;
        std::fs::write(file.path(), text)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

#[async_trait]
impl Recipes for Store {
    async fn recipe(&self, scope: &Scope) -> Result<Option<Recipe>> {
        self.report(self.read_recipe(scope).await)
    }

    async fn keep_recipe(&self, scope: &Scope, recipe: Option<&Recipe>) -> Result<()> {
        self.report(self.write_recipe(scope, recipe).await)
    }
}
