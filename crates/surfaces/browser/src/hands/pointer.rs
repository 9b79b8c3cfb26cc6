//! Real pointer input, sent only once the target is visible, at rest, enabled and on top.

use super::keyboard::modifier_bits;
use crate::driver::{Driver, stale, unless_stale};
use crate::frame::Frame;
use crate::state::ElementId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;
use steadyhand_core::action::{Aim, Press};
use steadyhand_core::page::Point;
use steadyhand_core::{Code, Problem, Result};

/// How long an obstacle is waited for on a page that has nothing under way.
pub const IDLE_PATIENCE: Duration = Duration::from_secs(2);
/// Long enough for anything that moves to have moved.
const ONE_FRAME: Duration = Duration::from_millis(25);
/// A frame that is out of sight is never drawn.
const DRAW_LIMIT: Duration = Duration::from_millis(500);
const DRAG_STEPS: u8 = 8;
const PAST_THE_MIDDLE: f64 = 2.0;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    Press,
    Point,
    Fill,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    x: f64,
    y: f64,
}

impl From<Point> for Spot {
    fn from(point: Point) -> Self {
        Self { x: point.x.into(), y: point.y.into() }
    }
}

impl From<Spot> for Point {
    fn from(spot: Spot) -> Self {
        Self { x: spot.x.round() as i32, y: spot.y.round() as i32 }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Aimed {
    Ready { spot: Spot, restless: bool, scrolled: bool },
    Blocked { obstacle: String },
    Stale(serde::de::IgnoredAny),
}

#[derive(Clone, Copy, Serialize)]
pub struct Approach {
    pub intent: Intent,
    /// From the element's top left corner.
    pub offset: Option<Point>,
    /// It must still be what it was when observed.
    pub observed: bool,
    /// Scroll it to the middle even if its own frame shows it.
    pub centre: bool,
}

impl Approach {
    pub fn new(intent: Intent) -> Self {
        Self { intent, offset: None, observed: false, centre: false }
    }
}

/// Waits longer while the page has work under way.
pub struct Patience<'a> {
    driver: &'a Driver,
    start: Duration,
    last_busy: Duration,
}

impl<'a> Patience<'a> {
    pub fn new(driver: &'a Driver) -> Self {
        Self { driver, start: driver.clock.now(), last_busy: driver.clock.now() }
    }

    /// False once it has run out.
    pub async fn lasts(&mut self, idle_limit: Duration) -> Result<bool> {
        let busy = self.driver.is_busy().await?;
        let now = self.driver.clock.now();
        if busy {
            self.last_busy = now;
        }
        Ok((busy || now - self.last_busy < idle_limit) && now - self.start < self.driver.options.busy_timeout)
    }

    fn account(&self) -> String {
        let waited = self.driver.clock.now() - self.start;
        let why = if self.last_busy > self.start { " for the page to finish what it was doing" } else { "" };
        format!("after waiting {} seconds{why}", waited.as_secs())
    }
}

impl<'a> Frame<'a> {
    /// Clicks once the element can take it. It does not settle.
    pub async fn click(&self, element: ElementId) -> Result<Point> {
        self.click_as(element, Approach::new(Intent::Press), Press::Single, 0).await
    }

    pub async fn click_as(
        &self,
        element: ElementId,
        approach: Approach,
        press: Press,
        modifiers: u8,
    ) -> Result<Point> {
        let mut patience = Patience::new(self.driver);
        loop {
            let spot = self.reach(element, approach).await?;
            let sent = self.driver.inputs(click_events(spot, press, modifiers)).await;
            let stopped = self.lower_guards().await;
            sent?;
            if !stopped? {
                return Ok(spot.into());
            }
            if !patience.lasts(IDLE_PATIENCE).await? {
                return Err(self.not_ready(element, "covered as soon as the pointer came near", &patience));
            }
            self.await_drawing().await;
        }
    }

    /// Where in the tab's viewport the element can be reached, once it can.
    pub async fn reach(&self, element: ElementId, mut approach: Approach) -> Result<Spot> {
        let mut patience = Patience::new(self.driver);
        let mut last_seen = None;
        loop {
            let obstacle = match self.aim(element, approach).await? {
                Aimed::Ready { spot, restless, scrolled } => {
                    let elsewhere = scrolled && approach.intent != Intent::Fill && self.is_in_other_process();
                    if !restless && !elsewhere || last_seen.replace(spot) == Some(spot) {
                        return Ok(spot);
                    }
                    approach.centre = false;
                    if elsewhere {
                        self.await_drawing().await;
                    }
                    "still moving".into()
                }
                Aimed::Blocked { obstacle } => {
                    approach.centre = self.owner.is_some();
                    obstacle
                }
                Aimed::Stale(_) => {
                    self.lower_guards().await?;
                    return Err(stale());
                }
            };
            self.lower_guards().await?;
            if !patience.lasts(IDLE_PATIENCE).await? {
                return Err(self.not_ready(element, &obstacle, &patience));
            }
            // Styles, hover and animations change what is on top with no event to wait for.
            tokio::time::sleep(ONE_FRAME).await;
        }
    }

    async fn aim(&self, element: ElementId, approach: Approach) -> Result<Aimed> {
        let mut aimed: Aimed = self.call("aim", json!([element, approach])).await?;
        for (above, holder) in self.ancestors()? {
            let Aimed::Ready { spot, restless, scrolled } = aimed else { break };
            aimed = match above
                .call("aimThrough", json!([holder, spot, approach.intent == Intent::Press]))
                .await?
            {
                Aimed::Ready { spot, restless: shaken, .. } => {
                    Aimed::Ready { spot, restless: restless || shaken, scrolled }
                }
                other => other,
            };
        }
        Ok(aimed)
    }

    /// Each frame above, nearest first, with its element that leads here.
    fn ancestors(&self) -> Result<Vec<(Frame<'a>, ElementId)>> {
        let mut line: Vec<(Frame, ElementId)> = Vec::new();
        while let Some(owner) = line.last().map_or(self.owner, |(frame, _)| frame.owner) {
            line.push(self.driver.locate(owner)?);
        }
        Ok(line)
    }

    fn is_in_other_process(&self) -> bool {
        self.ancestors().is_ok_and(|line| line.iter().any(|(above, _)| above.session != self.session))
    }

    async fn await_drawing(&self) {
        let drawings =
            self.driver.front_frames().into_iter().map(|frame| frame.call::<()>("drawn", json!([])));
        self.driver.clock.within(DRAW_LIMIT, futures_util::future::join_all(drawings)).await;
    }

    /// Whether a frame kept the press from the page, because it would have hit something else.
    pub async fn lower_guards(&self) -> Result<bool> {
        let above = self.ancestors().unwrap_or_default().into_iter().map(|(frame, _)| frame);
        let answers: Vec<_> = above
            .chain([self.clone()])
            .map(|frame| frame.call::<bool>("pressWasStopped", json!([])))
            .collect();
        let mut stopped = false;
        for answer in answers {
            stopped |= unless_stale(answer.await)? == Some(true);
        }
        Ok(stopped)
    }

    fn not_ready(&self, element: ElementId, obstacle: &str, patience: &Patience) -> Problem {
        let message = format!(
            "{} was {obstacle} {}, so nothing was sent to it. Add a step that deals with this first.",
            self.describe(element),
            patience.account(),
        );
        Problem::new(Code::TargetNotReady, self.driver.without_secrets(message))
    }

    /// For the start of a sentence.
    pub fn describe(&self, element: ElementId) -> String {
        let node = self.record(|record| record.fields.get(&element).map(|node| node.describe())).flatten();
        match node {
            Some(words) => format!("The {}", words.trim_start_matches("an ")),
            None => "The target".into(),
        }
    }
}

impl Driver {
    pub(super) async fn click(&self, aim: Aim, press: Press, modifiers: &str) -> Result<Point> {
        let modifiers = modifier_bits(modifiers)?;
        match self.resolve(aim, Intent::Press)? {
            Ok((frame, element, approach)) => frame.click_as(element, approach, press, modifiers).await,
            Err(point) => self.inputs(click_events(point.into(), press, modifiers)).await.map(|()| point),
        }
    }

    pub(super) async fn hover(&self, aim: Aim) -> Result<Point> {
        let spot = self.spot_of(aim).await?;
        self.inputs(vec![mouse("mouseMoved", spot, json!({}))]).await?;
        Ok(spot.into())
    }

    /// One gesture serves both kinds: if the page begins an HTML drag, the browser hands it to us.
    pub(super) async fn drag(&self, from: Aim, via: &[Point], to: Aim) -> Result<Point> {
        // Nothing is picked up unless it can be put down.
        self.spot_of(to).await?;
        let start = self.spot_of(from).await?;
        self.update(|state| state.drag = None);
        self.input("Input.setInterceptDrags", json!({ "enabled": true })).await?;
        // With the target in view the same spot is kept, as what is dragged will soon cover it.
        let in_view = self.spot_of(to).await?;
        let unscrolled = self.spot_of(from).await? == start && self.spot_of(to).await? == in_view;
        let start = self.spot_of(from).await?;
        let left = json!({ "button": "left", "buttons": 1, "clickCount": 1 });
        self.inputs(vec![mouse("mouseMoved", start, json!({})), mouse("mousePressed", start, left.clone())])
            .await?;
        let turns = via.iter().map(|point| Spot::from(*point));
        let last_turn = turns.clone().next_back().unwrap_or(start);
        for turn in turns {
            self.inputs(vec![held(turn)]).await?;
        }
        // Sortable lists swap two items only once the pointer is past the middle.
        let past = |from: f64, to: f64| to + (to - from).clamp(-PAST_THE_MIDDLE, PAST_THE_MIDDLE);
        let goal = match to {
            Aim::Element(_) => Spot { x: past(last_turn.x, in_view.x), y: past(last_turn.y, in_view.y) },
            _ => in_view,
        };
        let carried = self.carry(last_turn, if unscrolled { Ok(goal) } else { Err(to) }).await;
        let end = *carried.as_ref().unwrap_or(&start);
        let drop = match self.read(|state| state.drag.take()) {
            Some(data) => drag_event(if carried.is_ok() { "drop" } else { "dragCancel" }, end, &data),
            None => mouse("mouseReleased", end, json!({ "button": "left", "clickCount": 1 })),
        };
        self.inputs(vec![drop]).await?;
        self.input("Input.setInterceptDrags", json!({ "enabled": false })).await?;
        carried.map(Point::from)
    }

    /// `to` is the spot, or what must first be scrolled to.
    async fn carry(&self, start: Spot, to: Result<Spot, Aim>) -> Result<Spot> {
        let end = match to {
            Ok(spot) => spot,
            Err(aim) => {
                self.inputs(vec![held(Spot { y: start.y + 6.0, ..start })]).await?;
                self.spot_of(aim).await?
            }
        };
        let mut entered = false;
        // The last spot comes twice: many pages act on a move only after the one that entered.
        for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]) {
            let along = |from: f64, to: f64| from + (to - from) * f64::from(step) / f64::from(DRAG_STEPS);
            let spot = Spot { x: along(start.x, end.x), y: along(start.y, end.y) };
            let event = match self.read(|state| state.drag.clone()) {
                Some(data) if std::mem::replace(&mut entered, true) => drag_event("dragOver", spot, &data),
                Some(data) => drag_event("dragEnter", spot, &data),
                None => held(spot),
            };
            self.inputs(vec![event]).await?;
            self.settle(crate::settle::Settle::Instantly).await?;
        }
        Ok(end)
    }

    async fn spot_of(&self, aim: Aim) -> Result<Spot> {
        match self.resolve(aim, Intent::Point)? {
            Ok((frame, element, approach)) => frame.reach(element, approach).await,
            Err(point) => Ok(point.into()),
        }
    }

    /// An element and how to approach it, or else a bare point.
    fn resolve(&self, aim: Aim, intent: Intent) -> Result<Result<(Frame<'_>, ElementId, Approach), Point>> {
        let (target, offset) = match aim {
            Aim::Element(target) => (target, None),
            Aim::Within(target, offset) => (target, Some(offset)),
            Aim::At(point) => return Ok(Err(point)),
        };
        let (frame, element) = self.locate(target)?;
        Ok(Ok((frame, element, Approach { offset, observed: true, ..Approach::new(intent) })))
    }
}

fn mouse(kind: &str, spot: Spot, mut details: Value) -> (&'static str, Value) {
    (details["type"], details["x"], details["y"]) = (kind.into(), spot.x.into(), spot.y.into());
    ("Input.dispatchMouseEvent", details)
}

fn held(spot: Spot) -> (&'static str, Value) {
    mouse("mouseMoved", spot, json!({ "button": "left", "buttons": 1 }))
}

fn drag_event(kind: &str, spot: Spot, data: &Value) -> (&'static str, Value) {
    ("Input.dispatchDragEvent", json!({ "type": kind, "x": spot.x, "y": spot.y, "data": data }))
}

/// Sent together, the move does not wait for the next drawing.
fn click_events(spot: Spot, press: Press, modifiers: u8) -> Vec<(&'static str, Value)> {
    let (button, buttons) = if press == Press::Right { ("right", 2) } else { ("left", 1) };
    let mut events = vec![mouse("mouseMoved", spot, json!({ "modifiers": modifiers }))];
    for count in 1..=if press == Press::Double { 2 } else { 1 } {
        for (kind, buttons) in [("mousePressed", buttons), ("mouseReleased", 0)] {
            let details =
                json!({ "button": button, "buttons": buttons, "clickCount": count, "modifiers": modifiers });
            events.push(mouse(kind, spot, details));
        }
    }
    events
}
