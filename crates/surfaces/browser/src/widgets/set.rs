//! Sets a value where the plain path cannot: finds what sort of widget it is, and works it.

use crate::driver::{stale, unless_stale};
use crate::frame::Frame;
use crate::hands::{Approach, Intent};
use crate::state::ElementId;
use serde::Deserialize;
use serde_json::json;
use steadyhand_core::action::{Entry, Press};
use steadyhand_core::page::Point;
use steadyhand_core::value::{FieldHints, Value, pick_option, quoted, shows};
use steadyhand_core::{Code, Problem, Result};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Text,
    Editor,
    Suggesting,
    List,
    NativeList,
    Tick,
    Stepper,
    Cell,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct State {
    pub kind: Kind,
    pub shown: String,
    pub figure: Option<f64>,
    pub chosen: Vec<String>,
    /// The labels of a native list, drawn or hidden. A disabled one is blank.
    pub choices: Vec<String>,
    pub multiple: bool,
    pub read_only: bool,
    pub invalid: bool,
    /// A hidden input beside it is still without the id of a suggestion.
    pub awaits_pick: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Widget<'a> {
    pub frame: &'a Frame<'a>,
    pub element: ElementId,
    pub value: &'a Value,
    pub hints: &'a FieldHints,
}

/// Returns what the field then shows. The caller has checked that the element is as observed, and
/// keeps a concealed value out of any refusal.
pub async fn set(frame: &Frame<'_>, element: ElementId, entry: &Entry, hints: &FieldHints) -> Result<String> {
    let widget = Widget { frame, element, value: &entry.value, hints };
    let state: State = frame.call::<Option<_>>("beginWidget", json!([element])).await?.ok_or_else(stale)?;
    let shown = match state.kind {
        Kind::Cell => widget.edit_cell(&state).await,
        _ => widget.fill(&state).await,
    };
    let ended = unless_stale(frame.call::<()>("endWidget", json!([])).await);
    shown.and_then(|shown| ended.map(|_| shown))
}

impl Widget<'_> {
    pub async fn fill(&self, state: &State) -> Result<String> {
        match (state.kind, self.value) {
            (Kind::Text | Kind::Suggesting, Value::Date(date)) => self.set_date(*date, state).await,
            (Kind::List, Value::Date(date)) if state.choices.is_empty() => self.set_date(*date, state).await,
            (Kind::List, _) => self.choose(state).await,
            (Kind::NativeList, _) => self.choose_native(pick_option(self.value, &state.choices)?).await,
            (Kind::Tick, _) => self.tick(state).await,
            _ if state.read_only => Err(self.refusal("is read-only")),
            (Kind::Suggesting, _) => self.choose(state).await,
            (Kind::Stepper, _) => self.step(state).await,
            (Kind::Editor, _) => self.write().await,
            (Kind::Text | Kind::Cell, _) => self.type_through_mask().await,
        }
    }

    pub async fn choose_native(&self, index: usize) -> Result<String> {
        self.frame.call::<()>("assignChoices", json!([self.element, [index], false])).await?;
        self.frame.settle().await?;
        Ok(self.shown().await?.unwrap_or_default())
    }

    async fn tick(&self, state: &State) -> Result<String> {
        if !self.holds(&state.shown) && ["yes", "no"].iter().any(|answer| self.holds(answer)) {
            self.click(self.element).await?;
        }
        self.confirm(self.shown().await?)
    }

    /// `None` if the page replaced it, as a postback does.
    pub async fn state(&self) -> Result<Option<State>> {
        Ok(unless_stale(self.frame.call("widgetState", json!([self.element])).await)?.flatten())
    }

    pub async fn shown(&self) -> Result<Option<String>> {
        Ok(self.state().await?.map(|state| state.shown))
    }

    pub async fn click(&self, element: ElementId) -> Result<()> {
        self.frame.click(element).await?;
        self.frame.settle().await
    }

    pub async fn press(&self, keys: &str) -> Result<()> {
        self.frame.press(keys).await?;
        self.frame.settle().await
    }

    /// Takes the focus away, which is when many widgets take a value in.
    pub async fn leave(&self) -> Result<()> {
        unless_stale(self.frame.call::<()>("leaveField", json!([self.element])).await)?;
        self.frame.settle().await
    }

    /// Closes its popup. Escape is the second choice, since it may close a dialog around it too.
    pub async fn dismiss(&self) -> Result<()> {
        let spot: Option<(ElementId, Point)> =
            self.frame.call("blankSpotNear", json!([self.element])).await?;
        let Some((background, offset)) = spot else { return self.press("Escape").await };
        let approach = Approach { offset: Some(offset), ..Approach::new(Intent::Press) };
        self.frame.click_as(background, approach, Press::Single, 0).await?;
        self.frame.settle().await
    }

    pub fn holds(&self, shown: &str) -> bool {
        // A password that was trimmed or had its case changed is another password.
        if self.hints.kind == "password" {
            return shown == self.value.to_string();
        }
        shows(self.value, shown, self.hints)
    }

    /// Passes on what it shows, if that is the value.
    pub fn confirm(&self, shown: Option<String>) -> Result<String> {
        match shown {
            None => Ok(self.value.to_string()),
            Some(shown) if self.holds(&shown) => Ok(shown),
            Some(_) if self.hints.kind == "password" => Err(self.refusal("did not take the password")),
            Some(shown) => Err(self.mismatch(&shown)),
        }
    }

    pub fn mismatch(&self, shown: &str) -> Problem {
        self.refusal(&format!(
            "shows {} after {} was entered",
            quoted(shown),
            quoted(&self.value.to_string())
        ))
    }

    pub fn refusal(&self, why: &str) -> Problem {
        let field = self.frame.describe(self.element);
        let message = format!("{field} {why}. Check that the row's value is one that the field takes.");
        Problem::new(Code::ValueNotAccepted, message)
    }
}
