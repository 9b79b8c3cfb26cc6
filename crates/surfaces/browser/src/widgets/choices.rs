//! Custom lists, suggesting boxes and tag inputs.
//!
//! Invariant: a choice is made by clicking the one option that means the value, never by taking
//! whichever is first or highlighted.

use super::set::{Kind, State, Widget};
use crate::driver::{stale, unless_stale};
use crate::settle::{READ_AGAIN, Settle};
use crate::state::ElementId;
use serde::Deserialize;
use serde_json::json;
use std::collections::HashSet;
use steadyhand_core::value::{Value, fold, pick_option, quoted, spell};
use steadyhand_core::{Code, Problem, Result};

const MOST_SCROLLS: usize = 1000;

#[derive(Clone, Deserialize)]
struct Choice {
    id: ElementId,
    label: String,
    /// Its first line.
    title: String,
}

#[derive(Default, Deserialize)]
pub(super) struct Offer {
    options: Vec<Choice>,
    search: Option<ElementId>,
    scrolls: bool,
    pub open: bool,
}

fn find(value: &Value, options: &[Choice]) -> Result<Choice> {
    let by = |words: fn(&Choice) -> &String| {
        pick_option(value, &Vec::from_iter(options.iter().map(words).cloned())).map(|at| options[at].clone())
    };
    by(|choice| &choice.label).or_else(|problem| match by(|choice| &choice.title) {
        Err(other) if other.code != Code::TargetAmbiguous => Err(problem),
        by_title => by_title,
    })
}

fn is_missing(found: &Result<Choice>) -> bool {
    found.as_ref().is_err_and(|problem| problem.code == Code::ValueNotAccepted)
}

/// A closer match cannot be hiding in the part of the list that is not drawn.
fn is_exact(found: &Result<Choice>, value: &Value) -> bool {
    found.as_ref().is_ok_and(|choice| fold(&choice.label) == fold(&value.to_string()))
}

impl Widget<'_> {
    pub async fn choose(&self, state: &State) -> Result<String> {
        let chosen = if state.multiple || matches!(self.value, Value::Many(_) | Value::Empty) {
            self.choose_several(state).await
        } else {
            self.choose_one(state).await
        };
        if self.offer().await?.open {
            self.dismiss().await?;
        }
        chosen
    }

    async fn choose_one(&self, state: &State) -> Result<String> {
        if state.kind == Kind::List && state.shown == self.value.to_string() {
            return Ok(state.shown.clone());
        }
        let Some(label) = self.pick(self.value, state).await? else {
            return self.confirm(self.shown().await?);
        };
        let Some(shown) = self.shown().await? else { return Ok(label) };
        // A field may show a shorter or a longer form of the option: its first line, or a code.
        let (whole, part) = (fold(&label), fold(&shown));
        let is_new = shown != state.shown && !part.is_empty();
        if whole == part || self.holds(&shown) || is_new && (whole.contains(&part) || part.contains(&whole)) {
            return Ok(shown);
        }
        Err(self.mismatch(&shown))
    }

    async fn choose_several(&self, state: &State) -> Result<String> {
        let wanted: Vec<Value> = match self.value {
            Value::Empty => Vec::new(),
            Value::Many(choices) => choices.iter().cloned().map(Value::Text).collect(),
            Value::Text(text) if pick_option(self.value, &state.choices).is_err() => {
                let parts = text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty());
                parts.map(|part| Value::Text(part.into())).collect()
            }
            other => vec![other.clone()],
        };
        if state.kind == Kind::Suggesting {
            self.clear(self.element).await?;
        }
        let is_extra = |label: &&String| {
            wanted.iter().all(|value| pick_option(value, std::slice::from_ref(*label)).is_err())
        };
        let mut now = self.state().await?.ok_or_else(stale)?;
        while let Some(extra) = now.chosen.iter().find(is_extra).cloned() {
            let before = now.chosen.len();
            self.unchoose(&extra, &now).await?;
            now = self.state().await?.ok_or_else(stale)?;
            if now.chosen.len() >= before {
                return Err(self.refusal(&format!("does not let go of {}", quoted(&extra))));
            }
        }
        for value in &wanted {
            if pick_option(value, &now.chosen).is_err() {
                self.pick(value, &State { multiple: true, ..now }).await?;
                now = self.state().await?.ok_or_else(stale)?;
            }
        }
        self.leave().await?;
        let is_complete = wanted.iter().all(|value| pick_option(value, &now.chosen).is_ok());
        if is_complete && !now.chosen.iter().any(|label| is_extra(&label)) {
            return Ok(now.shown);
        }
        Err(self.mismatch(&now.shown))
    }

    async fn unchoose(&self, label: &str, state: &State) -> Result<()> {
        if let Some(cross) = self.frame.call("chipRemover", json!([self.element, label])).await? {
            return self.click(cross).await;
        }
        let offer = self.open().await?;
        // In a native list of one choice, the first option is the one that means none.
        let undoing = state.choices.first().filter(|_| !state.multiple).map_or(label, String::as_str);
        match (offer.options.iter().find(|choice| choice.label == undoing), offer.search) {
            (Some(choice), _) => self.click(choice.id).await,
            (None, Some(search)) => {
                self.clear(search).await?;
                self.press("Backspace").await
            }
            (None, None) => Ok(()),
        }
    }

    pub async fn offer(&self) -> Result<Offer> {
        Ok(unless_stale(self.frame.call("offeredChoices", json!([self.element])).await)?.unwrap_or_default())
    }

    async fn open(&self) -> Result<Offer> {
        let mut offer = self.offer().await?;
        if offer.options.is_empty() {
            let opener: Option<ElementId> = self.frame.call("listOpener", json!([self.element])).await?;
            self.click(opener.ok_or_else(stale)?).await?;
            offer = self.offer().await?;
        }
        if offer.options.is_empty() && offer.search.is_none() && !self.frame.is_busy().await? {
            self.press("Alt+ArrowDown").await?;
            offer = self.offer().await?;
        }
        Ok(offer)
    }

    /// Returns the label of the option that it clicked, or `None` if the box took the text as it is.
    pub async fn pick(&self, value: &Value, state: &State) -> Result<Option<String>> {
        let listed = pick_option(value, &state.choices).ok().map(|at| Value::Text(state.choices[at].clone()));
        let value = listed.as_ref().unwrap_or(value);
        let mut offer = match state.kind {
            Kind::Suggesting => Offer { search: Some(self.element), ..Offer::default() },
            _ => self.open().await?,
        };
        let mut known = offer.options.clone();
        let mut found = find(value, &offer.options);
        if !is_exact(&found, value) {
            if let Some(search) = offer.search.filter(|_| is_missing(&found) || offer.scrolls) {
                self.enter(search, &spell(value, self.hints)?).await?;
            }
            offer = self.await_option(value).await?;
            found = self.look_through(value, &offer).await?;
        }
        if is_missing(&found) && state.multiple && self.add_tag(value, &offer).await? {
            return Ok(None);
        }
        let takes_text = state.kind == Kind::Suggesting && !state.multiple;
        if is_missing(&found) && takes_text && self.keeps_text(&offer).await? {
            return Ok(None);
        }
        if is_missing(&found)
            && let Some(search) = offer.search
        {
            // The search may have hidden a choice that is spelled otherwise, and all that could be named.
            let start: String = value.to_string().chars().take(2).collect();
            self.enter(search, if state.kind == Kind::Suggesting { &start } else { "" }).await?;
            let wider = self.await_option(value).await?;
            known.extend(offer.options);
            if !wider.options.is_empty() {
                found = self.look_through(value, &wider).await?;
            } else if known.is_empty()
                && takes_text
                && self.state().await?.is_some_and(|now| !now.awaits_pick)
            {
                // It never suggested anything: what looked like a look-up is a mask.
                return self.type_through_mask().await.map(|_| None);
            } else {
                found = find(value, &known);
            }
            if found.is_err() && state.kind == Kind::Suggesting {
                self.clear(search).await?;
            }
        }
        let choice = found.map_err(|problem| {
            Problem::new(problem.code, format!("{}: {}", self.frame.describe(self.element), problem.message))
        })?;
        self.click(choice.id).await?;
        Ok(Some(choice.label))
    }

    /// Leaves the box, and says whether it is content with what was typed.
    async fn keeps_text(&self, offer: &Offer) -> Result<bool> {
        self.leave().await?;
        if offer.open && self.offer().await?.open {
            self.dismiss().await?;
        }
        Ok(self.state().await?.is_none_or(|now| self.holds(&now.shown) && !now.awaits_pick))
    }

    /// Suggestions may be a long debounce or a slow request away.
    async fn await_option(&self, value: &Value) -> Result<Offer> {
        let driver = self.frame.driver;
        let deadline = driver.clock.now() + driver.options.busy_timeout;
        loop {
            let busy = self.frame.is_busy().await?;
            let offer = self.offer().await?;
            if !busy || is_exact(&find(value, &offer.options), value) || driver.clock.now() >= deadline {
                return Ok(offer);
            }
            self.frame.wait_for_change(READ_AGAIN).await?;
        }
    }

    /// Searches a list to its end, since it may draw only what is in view.
    async fn look_through(&self, value: &Value, offer: &Offer) -> Result<Result<Choice>> {
        let found = find(value, &offer.options);
        if !offer.scrolls || is_exact(&found, value) {
            return Ok(found);
        }
        let found = self.scroll_to(value).await?;
        Ok(match found {
            // It has been scrolled past, and its element may show another by now.
            Ok(choice) if !is_exact(&found, value) => self.scroll_to(&Value::Text(choice.label)).await?,
            other => other,
        })
    }

    async fn scroll_to(&self, value: &Value) -> Result<Result<Choice>> {
        let (mut all, mut labels) = (Vec::new(), HashSet::new());
        for scrolls in 0..MOST_SCROLLS {
            let moved: bool = self.frame.call("scrollChoices", json!([self.element, scrolls == 0])).await?;
            if !moved && scrolls > 0 {
                break;
            }
            self.frame.driver.settle(Settle::OnceDrawn).await?;
            let options = self.offer().await?.options;
            let found = find(value, &options);
            if is_exact(&found, value)
                || found.as_ref().is_err_and(|problem| problem.code == Code::TargetAmbiguous)
            {
                return Ok(found);
            }
            all.extend(options.into_iter().filter(|choice| labels.insert(choice.label.clone())));
        }
        Ok(find(value, &all))
    }

    /// Returns whether the typed text became a choice of its own.
    async fn add_tag(&self, value: &Value, offer: &Offer) -> Result<bool> {
        let text = value.to_string();
        let says = |choice: &Choice, words: &[&str]| {
            let rest = fold(&choice.label.replacen(&text, "", 1));
            choice.label.contains(&text) && words.iter().any(|word| rest.starts_with(word))
        };
        let takes_enter = offer.options.iter().all(|choice| says(choice, &["press enter"]));
        match offer.options.iter().find(|choice| says(choice, &["add", "create", "new"])) {
            Some(choice) => self.click(choice.id).await?,
            None if takes_enter && offer.search.is_some() => self.press("Enter").await?,
            None => return Ok(false),
        }
        Ok(self.state().await?.is_some_and(|state| pick_option(value, &state.chosen).is_ok()))
    }
}
