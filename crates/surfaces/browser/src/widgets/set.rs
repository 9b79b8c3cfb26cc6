//! Sets a value where the plain path cannot.

use crate::frame::Frame;
use crate::state::ElementId;
use serde_json::json;
use steadyhand_core::action::Entry;
use steadyhand_core::value::{FieldHints, quoted, shows, spell};
use steadyhand_core::{Code, Problem, Result};

/// Types the value key by key over the old one, and returns what the field then shows. The caller
/// has checked that the element is as observed, and keeps a concealed value out of any refusal.
pub async fn set(frame: &Frame<'_>, element: ElementId, entry: &Entry, hints: &FieldHints) -> Result<String> {
    frame.click(element).await?;
    frame.press("Control+a").await?;
    frame.press("Delete").await?;
    frame.type_keys(&spell(&entry.value, hints)?).await?;
    frame.call::<()>("leaveField", json!([element])).await?;
    frame.settle().await?;
    let shown = frame.call::<Option<String>>("contentOf", json!([element])).await?.unwrap_or_default();
    if shows(&entry.value, &shown, hints) {
        return Ok(shown);
    }
    let message = format!(
        "{} shows {} after {} was typed. Check that the row's value is one that the field takes.",
        frame.describe(element),
        quoted(&shown),
        quoted(&entry.value.to_string()),
    );
    Err(Problem::new(Code::ValueNotAccepted, message))
}
