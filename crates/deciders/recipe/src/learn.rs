//! Adds what a completed run has shown to the recipe.

use crate::chain::{Chain, Stage};
use steadyhand_core::recipe::{Landmark, Recipe};
use steadyhand_core::value::{Value, holds};

/// A step may meet several labels, one for each kind of row or page of a wizard.
const MOST_LABELS: usize = 6;
const MOST_DETOURS: usize = 50;

impl Chain {
    pub(crate) async fn learn(&mut self) {
        let kept = if matches!(self.run.stage, Stage::Thinking(None)) {
            match self.learned_steps().await {
                Ok(steps) => self.keep_steps(steps).await,
                Err(why) => {
                    return self
                        .run
                        .notes
                        .push(format!("No recipe was kept, so the next row needs the model too. {why}"));
                }
            }
        } else {
            let (met, detours) = (std::mem::take(&mut self.run.met), std::mem::take(&mut self.run.detours));
            if !self.run.took_shortcut {
                self.book.shortcut.lock().add(std::mem::take(&mut self.run.walk));
            }
            let refreshes = !std::mem::replace(&mut self.has_refreshed, true);
            let add = |recipe: &mut Recipe| {
                met.into_iter().for_each(|landmark| add_landmark(recipe, landmark, refreshes));
                for detour in detours {
                    if !recipe.detours.contains(&detour) && recipe.detours.len() < MOST_DETOURS {
                        recipe.detours.push(detour);
                    }
                }
            };
            self.book.amend(add).await
        };
        self.run.notes.extend(kept.err().map(|problem| problem.message));
    }

    async fn learned_steps(&mut self) -> Result<Vec<String>, String> {
        let (language, run) = (&self.book.language, &self.run);
        let (Some(thinker), Some(last)) = (&mut self.thinker, &run.last_page) else {
            return Err(String::new());
        };
        let written = language.write(&run.inputs, &run.moves, last)?;
        let check = |general: Vec<String>| {
            let steps: Vec<String> = general.iter().map(|step| language.plain_or_asking(step)).collect();
            if steps != written {
                language.retraces(&run.inputs, &steps, &run.moves, last)?;
            }
            let (added, known) =
                (steps.join("\n"), format!("{}\n{}", written.join("\n"), self.book.tool.instructions));
            let is_leaked = |value: &Value| matches!(value, Value::Text(text) if holds(&added, text) && !holds(&known, text));
            if run.inputs.values().any(is_leaked) {
                return Err("The steps hold a value of this row.".to_owned());
            }
            language
                .follower(Some(&steps))
                .map(|_| steps)
                .ok_or_else(|| "The steps are not plain.".to_owned())
        };
        match check(thinker.generalise(&written, None).await?) {
            // An objection may quote the page as it is, and a model sees pages only once they are cleared.
            Err(objection) => {
                let is_safe = !self.book.tool.inputs.values().any(|input| input.sensitive);
                check(
                    thinker
                        .generalise(
                            &written,
                            Some(if is_safe { &objection } else { "They would not redo this row." }),
                        )
                        .await?,
                )
            }
            steps => steps,
        }
    }

    async fn keep_steps(&mut self, steps: Vec<String>) -> steadyhand_core::Result<()> {
        let all = steps.join("\n");
        let is_unused = |(name, value): &(&String, &Value)| {
            !matches!(value, Value::Empty | Value::Boolean(_)) && !all.contains(&format!("{{{name}}}"))
        };
        let unused = self.run.inputs.iter().filter(is_unused).map(|(name, _)| name.clone()).collect();
        self.run
            .notes
            .push(format!("It was learned as {} plain steps: see `steadyhand recipes show`.", steps.len()));
        self.book
            .amend(|recipe| {
                *recipe = Recipe { version: recipe.version.clone(), steps, unused, ..Recipe::default() }
            })
            .await
    }
}

/// Signals such as generated ids change with every page, so they are taken anew only when told.
fn add_landmark(recipe: &mut Recipe, landmark: Landmark, refreshes: bool) {
    let is_own = |kept: &Landmark| kept.spot == landmark.spot;
    match recipe.landmarks.iter_mut().find(|kept| is_own(kept) && kept.label == landmark.label) {
        Some(kept)
            if refreshes
                || landmark.picked && !kept.picked
                || landmark.commits_among > kept.commits_among =>
        {
            *kept = landmark
        }
        Some(_) => {}
        None => {
            let first = recipe.landmarks.iter().position(is_own).unwrap_or(recipe.landmarks.len());
            if recipe.landmarks.iter().filter(|kept| is_own(kept)).count() >= MOST_LABELS {
                recipe.landmarks.remove(first + MOST_LABELS - 1);
            }
            recipe.landmarks.insert(first, landmark);
        }
    }
}
