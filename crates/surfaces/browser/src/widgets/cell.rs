//! Grid cells, which are edited in place through a field that appears on demand.

use super::set::{Kind, State, Widget};
use crate::driver::stale;
use crate::hands::{Approach, Intent};
use crate::state::ElementId;
use serde_json::json;
use steadyhand_core::Result;
use steadyhand_core::action::Press;
use steadyhand_core::value::{FieldHints, Value, spell};

impl Widget<'_> {
    pub async fn edit_cell(&self, cell: &State) -> Result<String> {
        if let Some(standing) = self.editor().await? {
            let editor = Widget { element: standing, ..*self };
            return editor.fill(&editor.state().await?.ok_or_else(stale)?).await;
        }
        if cell.shown == self.value.to_string() {
            return Ok(cell.shown.clone());
        }
        let element = self.open_editor().await?;
        let middle: [f64; 2] = self.frame.call("cellMiddle", json!([self.element])).await?;
        let edited = self.edit_with(element).await;
        if self.editor().await?.is_some() {
            self.press(if edited.is_ok() { "Enter" } else { "Escape" }).await?;
        }
        let picked = edited?;
        let shown: String = self.frame.call("cellText", json!([self.element, middle])).await?;
        if picked.as_ref() == Some(&shown) { Ok(shown) } else { self.confirm(Some(shown)) }
    }

    /// Returns the label that was picked, if the editor is a list.
    async fn edit_with(&self, element: ElementId) -> Result<Option<String>> {
        let editor = Widget { element, ..*self };
        let state = editor.state().await?.ok_or_else(stale)?;
        if state.kind == Kind::Text && editor.offer().await?.open {
            return editor.pick(self.value, &state).await;
        }
        if state.kind != Kind::Text {
            return editor.fill(&state).await.map(Some);
        }
        let kind: String = self.frame.call("inputType", json!([element])).await?;
        let is_date_box = kind == "date";
        let text = spell(self.value, &FieldHints { kind, ..self.hints.clone() })?;
        match self.value {
            _ if is_date_box => self.frame.call::<()>("assignValue", json!([element, text])).await?,
            Value::Date(_) => drop(editor.fill(&state).await?),
            _ => editor.enter(element, &text).await?,
        }
        Ok(None)
    }

    async fn editor(&self) -> Result<Option<ElementId>> {
        self.frame.call("cellEditor", json!([self.element])).await
    }

    async fn open_editor(&self) -> Result<ElementId> {
        for press in [Some(Press::Single), Some(Press::Double), None] {
            match press {
                Some(press) => {
                    self.frame.click_as(self.element, Approach::new(Intent::Press), press, 0).await?;
                }
                None => self.frame.press("F2").await?,
            }
            self.frame.settle().await?;
            if let Some(editor) = self.editor().await? {
                return Ok(editor);
            }
        }
        Err(self.refusal("is a cell that cannot be edited"))
    }
}
