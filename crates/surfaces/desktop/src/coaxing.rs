//! What a person would try when a button cannot simply be clicked.

use crate::desk::{Ask, Element, Key, Kind};
use crate::geometry::{bottom, contains};
use crate::hands::PATIENCE;
use crate::page::Place;
use crate::surface::Desktop;
use steadyhand_core::Result;
use steadyhand_core::action::Press;
use steadyhand_core::page::Point;
use tokio::time::Instant;

/// A panel may lie along the foot of the screen, over a window that is too tall.
const PANEL: i32 = 40;

impl Desktop {
    async fn stays_grey(&self, button: &Element) -> Result<bool> {
        let deadline = Instant::now() + PATIENCE / 3;
        loop {
            let seen = self.desk.changes();
            let is_grey = self.current(button.id).await?.disabled;
            if !is_grey || Instant::now() > deadline {
                return Ok(is_grey);
            }
            self.desk.wait_for_change(seen, PATIENCE / 30).await;
        }
    }

    /// Some buttons wake only to real keys, so what was put in boxes is typed again. Says whether it is awake.
    pub async fn wake(&self, button: &Element, window: u64) -> Result<bool> {
        let mut untyped = std::mem::take(&mut self.state.lock().untyped);
        untyped.retain(|place| place.window == window);
        if untyped.is_empty() || !self.stays_grey(button).await? {
            return Ok(true);
        }
        for place in &untyped {
            let Some(seen) = &place.element else { continue };
            let Some(now) = self.timed(self.desk.element(seen.id)).await?.filter(|now| !now.hidden) else {
                continue;
            };
            self.focus_on(place, &now).await?;
            self.ask(now.id, Ask::SetText(String::new())).await?;
            self.type_text(window, Some(now.id), &now.value, false).await?;
            self.settle().await?;
            if self.current(now.id).await?.value != now.value {
                self.ask(now.id, Ask::SetText(now.value)).await?;
            }
        }
        // No press has been made yet.
        self.state.lock().has_sent = false;
        Ok(!self.stays_grey(button).await?)
    }

    /// One click. What is off the screen is pressed with the space bar.
    pub async fn push(&self, place: &Place, point: Point) -> Result<()> {
        let is_off = !contains(self.screen, point) || point.y > bottom(self.screen) - PANEL;
        let takes_space = |own: &&Element| matches!(own.kind, Kind::Button | Kind::Checkbox | Kind::Radio);
        if let Some(element) = place.element.as_ref().filter(takes_space).filter(|_| is_off)
            && self.ensure_own(place.window, point).await.is_err()
            && self.ask(element.id, Ask::Focus).await?
        {
            self.catch_up().await?;
            if self.current(element.id).await?.focused {
                self.press(place.window, &[Key::Character(' ')]).await?;
                // A toolkit shows the button pressed for a moment before it acts.
                return self.settle_for(PATIENCE / 10).await;
            }
        }
        self.click(place.window, point, Press::Single, &[]).await
    }
}
