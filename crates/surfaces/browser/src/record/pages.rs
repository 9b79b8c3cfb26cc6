//! Keeps what each frame last reported, and stitches a tab's frames into one observation.

use super::listen::Origin;
use crate::driver::Driver;
use crate::observe::{DEEPEST_FRAME, Survey, stitch};
use crate::state::target_of;
use std::collections::HashMap;
use std::time::Duration;
use steadyhand_core::page::{Observation, Target};

/// A page that shows a dialog does not answer, and is asked again after its next report.
const ANSWER_WITHIN: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Pages {
    /// Each frame's document and its survey.
    views: HashMap<String, (u64, Survey)>,
    /// The frame that each element holds.
    owners: HashMap<Target, String>,
}

impl Pages {
    /// The whole tab, with this survey in the place of its frame's last.
    pub fn update(&mut self, origin: &Origin, survey: Survey) -> Observation {
        self.views.insert(origin.frame.clone(), (origin.serial, survey));
        let top = if self.is_placed(origin) { &origin.tab } else { &origin.frame };
        let Survey { nodes, omitted, busy, title, language, viewport, .. } =
            self.stitched(top, 0).unwrap_or_default();
        Observation { nodes, omitted, busy, title, language, viewport, ..origin.outline.clone() }
    }

    /// Whether its reports show the whole tab.
    pub fn is_placed(&self, origin: &Origin) -> bool {
        origin.frame == origin.tab || self.owners.values().any(|frame| *frame == origin.frame)
    }

    fn stitched(&self, frame: &str, depth: usize) -> Option<Survey> {
        let (serial, survey) = self.views.get(frame).filter(|_| depth <= DEEPEST_FRAME)?;
        let inner = survey.frames.keys().filter_map(|&element| {
            Some((element, self.stitched(self.owners.get(&target_of(*serial, element))?, depth + 1)?))
        });
        Some(stitch(*serial, survey.clone(), inner.collect()))
    }

    pub async fn find_owners(&mut self, driver: &Driver) {
        for (id, (serial, survey)) in &self.views {
            let frame = driver.read(|state| {
                driver.frame(id, state.frames.get(id).filter(|frame| frame.serial == *serial)?)
            });
            let Some(frame) = frame else { continue };
            for &element in survey.frames.keys() {
                let owner = target_of(*serial, element);
                if !self.owners.contains_key(&owner)
                    && let Ok(Ok(inner)) =
                        tokio::time::timeout(ANSWER_WITHIN, frame.inner_frame(element)).await
                {
                    self.owners.insert(owner, inner.id);
                }
            }
        }
    }
}
