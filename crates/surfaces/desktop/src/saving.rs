//! Many apps save without a word. That their process wrote to disk is then the proof.

use crate::scene::Scene;
use crate::surface::Desktop;
use steadyhand_core::page::{Node, Role, Target, Tone};

/// Below every target that stands for a control.
const TARGET: Target = Target(crate::page::FIRST_TARGET);

impl Desktop {
    /// To be called just before a press that saves the document.
    pub async fn expect_writing(&self, process: u32) {
        let written = self.desk.bytes_written(process).await;
        self.state.lock().written_before = written;
    }

    pub async fn note_writing(&self, process: u32, scene: &mut Scene) {
        let Some(before) = self.state.lock().written_before else { return };
        let page = &mut scene.page;
        if page.front_dialog().is_none()
            && !page.title.contains(['*', '•'])
            && page.nodes.iter().all(|node| node.tone != Some(Tone::Error))
            && self.desk.bytes_written(process).await > Some(before)
        {
            page.nodes.push(Node {
                target: TARGET,
                role: Role::Message,
                name: "Saved to disk".into(),
                tone: Some(Tone::Success),
                ..Node::default()
            });
        }
    }
}
