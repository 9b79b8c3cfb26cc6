//! Sees that a click selected its row and that a paste arrived, since the next step builds on it.

use crate::desk::Element;
use crate::hands::PATIENCE;
use crate::scene::{Scene, front};
use crate::surface::Desktop;
use steadyhand_core::page::{Node, Role};
use steadyhand_core::{Code, Problem, Result};
use tokio::time::Instant;

fn has_changed(before: &Element, now: &Element) -> bool {
    let state = |own: &Element| (own.selected, own.checked, own.expanded, own.hidden);
    state(before) != state(now) || before.name != now.name || before.value != now.value
}

impl Scene {
    fn element_of(&self, node: &Node) -> Option<&Element> {
        self.places.get(&node.target)?.element.as_ref()
    }
}

impl Desktop {
    /// Whether one of them changes or goes in time, or another window comes to the front.
    async fn has_effect(&self, scene: &Scene, watched: &[&Element]) -> Result<bool> {
        let (deadline, seen) = (Instant::now() + PATIENCE, front(&scene.windows).map(|window| window.id));
        loop {
            let changes = self.desk.changes();
            if front(&self.windows_of(self.app()?.process).await?).map(|window| window.id) != seen {
                return Ok(true);
            }
            for before in watched {
                if self.timed(self.desk.element(before.id)).await?.is_none_or(|now| has_changed(before, &now))
                {
                    return Ok(true);
                }
            }
            if Instant::now() > deadline {
                return Ok(false);
            }
            self.desk.wait_for_change(changes, PATIENCE / 30).await;
        }
    }

    /// Fails if another row of its list has stayed selected in its place.
    pub async fn confirm_selection(&self, scene: &Scene, clicked: &Node) -> Result<()> {
        let list_of = |node: &Node| {
            let list =
                scene.page.ancestors(node).find(|above| matches!(above.role, Role::Table | Role::List));
            list.map(|list| list.target)
        };
        let is_row = matches!(clicked.role, Role::Cell | Role::ListItem) && !clicked.selected;
        let Some(list) = list_of(clicked).filter(|_| is_row) else { return Ok(()) };
        let is_rival =
            |node: &&Node| node.selected && node.role == clicked.role && list_of(node) == Some(list);
        let Some(rival) = scene.page.nodes.iter().find(is_rival) else { return Ok(()) };
        let watched: Vec<&Element> =
            [clicked, rival].into_iter().filter_map(|node| scene.element_of(node)).collect();
        if self.has_effect(scene, &watched).await? {
            return Ok(());
        }
        let message = format!(
            "{} was clicked, but {} stayed selected. Check that it can be selected by hand.",
            clicked.describe(),
            rival.describe()
        );
        Err(Problem::new(Code::NoProgress, message))
    }

    /// The text box that a paste would go to, as it is now.
    pub async fn paste_box(&self, scene: &Scene) -> Result<Option<Element>> {
        let takes_text = |node: &&Node| node.focused && node.role == Role::Textbox && !node.is_password();
        let Some(seen) = scene.page.nodes.iter().rfind(takes_text).and_then(|node| scene.element_of(node))
        else {
            return Ok(None);
        };
        Ok(self.timed(self.desk.element(seen.id)).await?.filter(|now| now.focused))
    }

    pub async fn confirm_paste(&self, scene: &Scene, before: Option<Element>) -> Result<()> {
        match before {
            Some(before) if !self.has_effect(scene, &[&before]).await? => Err(Problem::new(
                Code::NoProgress,
                "The paste changed nothing. Check that an earlier step selects the text and copies it.",
            )),
            _ => Ok(()),
        }
    }
}
