//! Text that has to arrive key by key: masked boxes and rich-text editors.

use super::set::Widget;
use crate::hands::{Approach, Intent};
use crate::settle::Settle;
use crate::state::ElementId;
use serde_json::json;
use steadyhand_core::Result;
use steadyhand_core::value::spell;

impl Widget<'_> {
    /// Leaves a box focused and empty.
    pub async fn clear(&self, text_box: ElementId) -> Result<()> {
        self.frame.reach(text_box, Approach::new(Intent::Fill)).await?;
        if !self.frame.call("takeFocus", json!([text_box])).await? {
            self.frame.click(text_box).await?;
        }
        // Masks place the caret a moment after they get the focus.
        self.frame.driver.settle(Settle::Briefly).await?;
        let content: Option<String> = self.frame.call("typedText", json!([text_box])).await?;
        // In an empty box, these keys would select and delete the chips beside it.
        if content.is_some_and(|content| !content.is_empty()) {
            self.frame.press("Control+a").await?;
            self.frame.driver.settle(Settle::Instantly).await?;
            self.frame.press("Backspace").await?;
            self.frame.driver.settle(Settle::Briefly).await?;
        }
        Ok(())
    }

    /// Replaces a box's text. The last character is a real key, for pages that listen only to those.
    pub async fn enter(&self, text_box: ElementId, text: &str) -> Result<()> {
        self.clear(text_box).await?;
        let text = text.replace(char::is_control, " ");
        let (head, last) = text.split_at(text.char_indices().last().map_or(0, |(at, _)| at));
        if !head.is_empty() {
            self.frame.insert_text(head).await?;
        }
        self.frame.type_keys(last).await?;
        self.frame.settle().await
    }

    /// Types every key and leaves. Returns what it then shows.
    pub async fn retype(&self, text: &str) -> Result<Option<String>> {
        self.clear(self.element).await?;
        self.frame.press("Home").await?;
        self.frame.type_keys(text).await?;
        self.leave().await?;
        self.shown().await
    }

    pub async fn type_through_mask(&self) -> Result<String> {
        let text = spell(self.value, self.hints)?;
        let mut shown = self.retype(&text).await?;
        // Some masks add their own punctuation, and stumble over any that is typed.
        let bare = text.replace(|character: char| !character.is_alphanumeric(), "");
        let refused = shown.as_ref().is_some_and(|shown| !self.holds(shown));
        if refused && bare != text && self.hints.kind != "password" {
            shown = self.retype(&bare).await?;
        }
        self.confirm(shown)
    }

    pub async fn write(&self) -> Result<String> {
        let text = spell(self.value, self.hints)?;
        let count_lines = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
        let has_lost_lines = |shown: &String| count_lines(shown) != count_lines(&text);
        let mut shown = self.write_lines(&text, false).await?;
        // Enter is the second choice, since in some editors it sends.
        if shown.as_ref().is_some_and(has_lost_lines) {
            shown = self.write_lines(&text, true).await?;
        }
        match shown {
            Some(shown) if has_lost_lines(&shown) => Err(self.mismatch(&shown)),
            shown => self.confirm(shown),
        }
    }

    async fn write_lines(&self, text: &str, with_enter: bool) -> Result<Option<String>> {
        self.frame.click(self.element).await?;
        self.clear(self.element).await?;
        for (index, line) in text.lines().enumerate() {
            if index > 0 && with_enter {
                self.frame.press("Enter").await?;
            } else if index > 0 {
                self.frame.insert_text("\n").await?;
            }
            if !line.is_empty() {
                self.frame.insert_text(line).await?;
            }
            self.frame.driver.settle(Settle::Instantly).await?;
        }
        self.leave().await?;
        self.shown().await
    }
}
