//! Dates in text boxes and pop-up calendars.
//!
//! Invariant: day and month are typed as figures only in an order that the field has stated or
//! shown, or that a deliberately declared language gives. Otherwise the date is picked from the
//! calendar, or typed year first.

use super::set::{Kind, State, Widget};
use crate::driver::{stale, unless_stale};
use crate::state::ElementId;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;
use steadyhand_core::Result;
use steadyhand_core::value::{FieldHints, date_format_is_known, shows, spell};

/// Enough to turn back a lifetime by months.
const MOST_TURNS: usize = 1500;
/// No month has such a number, so these days show which figure is the day.
const TELLING_DAYS: std::ops::RangeInclusive<i8> = 13..=28;
/// One date, day first and month first. A mask that checks its figures keeps only one of them.
const PROBES: [&str; 2] = ["25122024", "12252024"];

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Click(ElementId),
    Choose(ElementId, usize),
    TypeYear(ElementId),
}

#[derive(Deserialize)]
struct Calendar {
    year: i16,
    month: i8,
    /// From the first of the month. A day that cannot be picked is `None`.
    days: Vec<Option<ElementId>>,
    step: Option<Step>,
    confirm: Option<ElementId>,
}

impl Calendar {
    fn day(&self, day: i8) -> Option<ElementId> {
        *self.days.get(usize::from(day.unsigned_abs()) - 1)?
    }
}

fn example(shown: &str) -> FieldHints {
    FieldHints { current: shown.into(), ..FieldHints::default() }
}

impl Widget<'_> {
    pub async fn set_date(&self, date: Date, state: &State) -> Result<String> {
        let shown = self.enter_date(date, state).await;
        if self.calendar(date).await?.is_some() {
            self.dismiss().await?;
            // Closing it is what makes some pickers take in, or throw out, what was typed.
            if let (Ok(before), Some(now)) = (&shown, self.shown().await?)
                && *before != now
            {
                return self.confirm_day(Some(now));
            }
        }
        shown
    }

    async fn enter_date(&self, date: Date, state: &State) -> Result<String> {
        let typable = !state.read_only && state.kind != Kind::List;
        // The page's language says little about how one of its fields reads 03/04.
        let stated = FieldHints { language: String::new(), ..self.hints.clone() };
        if typable && date_format_is_known(&stated) {
            return self.type_date(&stated).await;
        }
        if date_format_is_known(&stated) && shows(self.value, &state.shown, &stated) {
            return Ok(state.shown.clone());
        }
        self.click(self.element).await?;
        if self.calendar(date).await?.is_none() {
            if state.kind == Kind::List && self.offer().await?.open {
                return self.choose(state).await;
            }
            if typable {
                // Many templates declare US English wherever they are used.
                let is_default = self.hints.language.eq_ignore_ascii_case("en-US");
                let typed = self.type_date(if is_default { &stated } else { self.hints }).await;
                if typed.is_ok() {
                    return typed;
                }
                if let Some(format) = self.probe_format().await? {
                    return self.type_date(&format).await;
                }
            }
            if !self.open_by_button(date).await? {
                let why = if typable { "does not say how it wants a date" } else { "is read-only" };
                return Err(self.refusal(why));
            }
        }
        self.use_calendar(date, typable).await
    }

    async fn type_date(&self, format: &FieldHints) -> Result<String> {
        let typing = Widget { hints: format, ..*self };
        let text = spell(self.value, format)?;
        self.enter(self.element, &text).await?;
        self.leave().await?;
        match self.shown().await? {
            Some(shown) if !typing.holds(&shown) => typing.type_through_mask().await,
            shown => typing.confirm(shown),
        }
    }

    async fn probe_format(&self) -> Result<Option<FieldHints>> {
        let mut kept = Vec::new();
        for probe in PROBES {
            self.retype(probe).await?;
            let state = self.state().await?.ok_or_else(stale)?;
            if !state.invalid
                && state.shown.replace(|character: char| !character.is_ascii_digit(), "") == probe
            {
                kept.push(example(&state.shown));
            }
        }
        self.clear(self.element).await?;
        Ok(kept.pop().filter(|format| kept.is_empty() && date_format_is_known(format)))
    }

    async fn calendar(&self, towards: Date) -> Result<Option<Calendar>> {
        let calendar =
            self.frame.call("calendarState", json!([self.element, towards.year(), towards.month()]));
        Ok(unless_stale(calendar.await)?.flatten())
    }

    async fn open_by_button(&self, date: Date) -> Result<bool> {
        if let Some(button) = self.frame.call("calendarButton", json!([self.element])).await? {
            self.click(button).await?;
        }
        Ok(self.calendar(date).await?.is_some())
    }

    async fn use_calendar(&self, date: Date, typable: bool) -> Result<String> {
        let mut place = None;
        for turn in 0..MOST_TURNS {
            let Some(calendar) = self.calendar(date).await? else { break };
            if (calendar.year, calendar.month) == (date.year(), date.month()) {
                let Some(day) = calendar.day(date.day()) else { break };
                self.pick_day(day, date).await?;
                return self.confirm_day(self.shown().await?);
            }
            // One day picked shows the format, which is quicker than turning many pages.
            if turn == 0 && typable && matches!(calendar.step, Some(Step::Click(_)) | None) {
                if let Some(shown) = self.type_as_shown_by(&calendar, date).await? {
                    return Ok(shown);
                }
                continue;
            }
            if place.replace((calendar.year, calendar.month)) == place {
                break;
            }
            match calendar.step {
                Some(Step::Click(turner)) => self.click(turner).await?,
                Some(Step::Choose(element, index)) => {
                    drop(Widget { element, ..*self }.choose_native(index).await?)
                }
                Some(Step::TypeYear(year_box)) => {
                    self.enter(year_box, &date.year().to_string()).await?;
                    self.press("Enter").await?;
                }
                None => break,
            }
        }
        Err(self.refusal(&format!("does not offer {} in its calendar", date.strftime("%-d %B %Y"))))
    }

    /// With `None`, the calendar is open again.
    async fn type_as_shown_by(&self, calendar: &Calendar, date: Date) -> Result<Option<String>> {
        let Some(day) = TELLING_DAYS.rev().find_map(|day| calendar.day(day)) else { return Ok(None) };
        self.pick_day(day, date).await?;
        let format = example(&self.shown().await?.ok_or_else(stale)?);
        if date_format_is_known(&format)
            && let Ok(shown) = self.type_date(&format).await
        {
            return Ok(Some(shown));
        }
        self.leave().await?;
        self.click(self.element).await?;
        if self.calendar(date).await?.is_none() {
            self.open_by_button(date).await?;
        }
        Ok(None)
    }

    async fn pick_day(&self, day: ElementId, date: Date) -> Result<()> {
        self.click(day).await?;
        match self.calendar(date).await?.and_then(|calendar| calendar.confirm) {
            Some(button) => self.click(button).await,
            None => Ok(()),
        }
    }

    /// The calendar settled which is the day, so the field may write the two in either order.
    fn confirm_day(&self, shown: Option<String>) -> Result<String> {
        Widget { hints: &FieldHints::default(), ..*self }.confirm(shown)
    }
}
