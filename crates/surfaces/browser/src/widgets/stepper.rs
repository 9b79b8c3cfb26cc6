//! Sliders and spin buttons, moved with the keyboard.

use super::set::{State, Widget};
use crate::driver::stale;
use crate::hands::{Approach, Intent};
use crate::settle::Settle;
use serde_json::json;
use steadyhand_core::Result;
use steadyhand_core::value::{FieldHints, spell};

const MOST_PRESSES: usize = 2000;
/// Figures this close are the same but for rounding.
const TOLERANCE: f64 = 1e-9;
/// The keys that raise and lower it, largest stride first. Not every widget knows them all.
const STRIDES: [(&str, &str); 3] =
    [("PageUp", "PageDown"), ("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")];

impl Widget<'_> {
    pub async fn step(&self, state: &State) -> Result<String> {
        let as_number = FieldHints { kind: "number".into(), ..self.hints.clone() };
        let wanted: f64 =
            spell(self.value, &as_number)?.parse().map_err(|_| self.refusal("takes a number"))?;
        let mut figure = state.figure.ok_or_else(|| self.refusal("does not show what it is set to"))?;
        let is_there = |figure: f64| (wanted - figure).abs() < TOLERANCE;
        self.frame.reach(self.element, Approach::new(Intent::Fill)).await?;
        if !self.frame.call("takeFocus", json!([self.element])).await? {
            return Err(self.refusal("does not take the keyboard"));
        }
        if !is_there(figure)
            && let Some(key) =
                self.frame.call::<Option<String>>("approachFigure", json!([self.element, wanted])).await?
        {
            figure = self.nudge(&key).await?;
        }
        for (up, down) in STRIDES {
            let rising = wanted > figure;
            for _ in 0..MOST_PRESSES {
                if is_there(figure) || (wanted > figure) != rising {
                    break;
                }
                let moved_to = self.nudge(if rising { up } else { down }).await?;
                if std::mem::replace(&mut figure, moved_to) == moved_to {
                    break;
                }
            }
        }
        self.leave().await?;
        let state = self.state().await?.ok_or_else(stale)?;
        if state.figure.is_some_and(is_there) { Ok(state.shown) } else { Err(self.mismatch(&state.shown)) }
    }

    async fn nudge(&self, key: &str) -> Result<f64> {
        self.frame.press(key).await?;
        self.frame.driver.settle(Settle::Instantly).await?;
        self.state().await?.and_then(|state| state.figure).ok_or_else(stale)
    }
}
