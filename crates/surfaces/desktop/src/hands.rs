//! Real input, and waiting for what it sets off.
//!
//! Invariant: before each input, the window that would get it is found to be the app's own.

use crate::desk::{Ask, Button, Element, Input, Key, Kind, Window, WindowKind};
use crate::geometry::{contains, middle};
use crate::keys::holding;
use crate::page::{Place, tidy};
use crate::scene::{front, has_popup};
use crate::surface::Desktop;
use std::time::Duration;
use steadyhand_core::action::{Press, Scroll};
use steadyhand_core::page::{Point, Rect};
use steadyhand_core::{Code, Problem, Result};
use tokio::time::{Instant, sleep};

const QUIET: Duration = Duration::from_millis(8);
/// A ticking clock or a progress bar holds nothing up for longer.
const LONGEST_SETTLING: Duration = Duration::from_millis(400);
/// An app that is still computing is waited for this long.
const LONGEST_WORK: Duration = Duration::from_secs(5);
pub const PATIENCE: Duration = Duration::from_secs(3);
/// The focus is checked again after so many characters.
const BURST: usize = 8;
const SLOW_KEY: Duration = Duration::from_millis(60);
const MOST_TURNS_OF_THE_WHEEL: usize = 400;
/// Roughly how far one notch of the wheel scrolls.
const NOTCH: i32 = 70;
const CLEARANCE: i32 = 40;

pub fn stale() -> Problem {
    Problem::new(Code::TargetStale, "The window changed before the step was done, so nothing was sent to it.")
}

pub fn not_ready(why: impl std::fmt::Display) -> Problem {
    Problem::new(Code::TargetNotReady, format!("{why}, so nothing was sent to it."))
}

/// A tick box reacts only at its start, and a wide cell may end in empty space.
fn spot_in(element: &Element, rect: Rect) -> Point {
    let most = match element.kind {
        Kind::Checkbox | Kind::Radio => 10,
        Kind::Button if element.expanded.is_some() => 10,
        Kind::ListItem if element.checked.is_some() => 120,
        Kind::Cell | Kind::TreeItem => 120,
        _ => i32::MAX,
    };
    // The box in a frame's title is as large as the frame.
    let y = if most == 10 && rect.height > 60 { rect.y + most } else { middle(rect).y };
    Point { x: rect.x + (rect.width / 2).min(most), y }
}

impl Desktop {
    pub async fn settle(&self) -> Result<()> {
        self.settle_for(QUIET).await
    }

    /// Returns once the app has taken in all input, and has then done nothing for a moment.
    pub async fn settle_for(&self, quiet: Duration) -> Result<()> {
        self.catch_up().await?;
        let (process, started) = (self.app()?.process, Instant::now());
        let heeds_work = self.state.lock().restless != Some(process);
        loop {
            let seen = self.desk.changes();
            self.desk.wait_for_change(seen, quiet).await;
            let is_working = heeds_work && self.desk.is_working(process).await;
            self.catch_up().await?;
            if is_working && started.elapsed() > LONGEST_WORK + quiet * 10 {
                self.state.lock().restless = Some(process);
                return Ok(());
            }
            if !is_working
                && (self.desk.changes() == seen || started.elapsed() > LONGEST_SETTLING + quiet * 10)
            {
                return Ok(());
            }
        }
    }

    pub async fn catch_up(&self) -> Result<()> {
        let windows = self.windows_of(self.app()?.process).await?;
        match front(&windows) {
            Some(window) => self.timed(self.desk.catch_up(window)).await,
            None => Ok(()),
        }
    }

    /// Says whether the app's windows came to be as wanted in time.
    pub async fn await_windows(
        &self,
        limit: Duration,
        are_wanted: impl Fn(&[Window]) -> bool,
    ) -> Result<bool> {
        let (process, deadline) = (self.app()?.process, Instant::now() + limit);
        loop {
            let seen = self.desk.changes();
            let is_so = are_wanted(&self.windows_of(process).await?);
            if is_so || Instant::now() > deadline {
                return Ok(is_so);
            }
            self.desk.wait_for_change(seen, 4 * QUIET).await;
        }
    }

    async fn owner_of(&self, window: Option<&Window>) -> String {
        let names = match window {
            Some(window) => self.desk.names_of(window.process).await,
            None => Vec::new(),
        };
        names.into_iter().next().unwrap_or_else(|| "another program".to_owned())
    }

    /// Gives it the keys, and says whether a popup of the app's has them on its behalf.
    pub async fn bring_forward(&self, window: &Window) -> Result<bool> {
        let deadline = Instant::now() + PATIENCE;
        let mut has_asked = false;
        loop {
            self.timed(self.desk.check_input(Some(window))).await?;
            let own = self.windows_of(window.process).await?;
            let is_blocked = front(&own).is_some_and(|front| front.modal && front.id != window.id);
            if own.iter().all(|other| other.id != window.id) || is_blocked && window.kind != WindowKind::Popup
            {
                return Err(stale());
            }
            let focus = self.timed(self.desk.focus()).await?;
            let is_in_popup = has_popup(&own) && own.iter().any(|other| Some(other.id) == focus);
            if focus == Some(window.id) || is_in_popup {
                if has_asked {
                    self.timed(self.desk.catch_up(window)).await?;
                    has_asked = false;
                    continue;
                }
                return Ok(is_in_popup);
            }
            if Instant::now() > deadline {
                let all = self.timed(self.desk.windows()).await?;
                let thief = self.owner_of(all.iter().find(|other| Some(other.id) == focus)).await;
                return Err(not_ready(format!(
                    "A window of {thief} keeps the focus from \"{}\"",
                    window.title
                )));
            }
            self.timed(
                self.desk
                    .activate(front(&own).filter(|_| window.kind == WindowKind::Popup).unwrap_or(window)),
            )
            .await?;
            has_asked = true;
            sleep(QUIET).await;
        }
    }

    pub async fn window(&self, id: u64) -> Result<Window> {
        let own = self.windows_of(self.app()?.process).await?;
        own.into_iter().find(|window| window.id == id).ok_or_else(stale)
    }

    /// It counts as sent from the moment that it may have been.
    async fn send(&self, inputs: &[Input]) -> Result<()> {
        let had_sent = std::mem::replace(&mut self.state.lock().has_sent, true);
        let sent = self.timed(self.desk.send(inputs)).await;
        if sent.as_ref().is_err_and(|problem| problem.code == Code::TargetStale) {
            self.state.lock().has_sent = had_sent;
        }
        sent
    }

    async fn send_keys(&self, window: u64, inputs: &[Input]) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.bring_forward(&self.window(window).await?).await?;
            match self.send(inputs).await {
                Err(problem) if problem.code == Code::TargetStale && Instant::now() < deadline => {}
                sent => return sent,
            }
        }
    }

    pub async fn press(&self, window: u64, keys: &[Key]) -> Result<()> {
        self.send_keys(window, &holding(keys, Vec::new())).await
    }

    /// `control` must keep the focus. Some apps drop keys unless they come `slowly`.
    pub async fn type_text(&self, window: u64, control: Option<u64>, text: &str, slowly: bool) -> Result<()> {
        let characters: Vec<char> = text.replace("\r\n", "\n").chars().collect();
        let runs = characters.chunk_by(|one, next| !one.is_control() && !next.is_control());
        for burst in runs.flat_map(|run| run.chunks(if slowly { 1 } else { BURST })) {
            if let Some(control) = control {
                self.bring_forward(&self.window(window).await?).await?;
                if !self.current(control).await?.focused {
                    return Err(stale());
                }
            }
            // A list of completions would take the key for itself.
            if control.is_some() && matches!(burst, ['\n' | '\r' | '\t']) {
                self.close_popups(window).await?;
            }
            let inputs = match burst {
                ['\n' | '\r'] => holding(&[Key::Enter], Vec::new()),
                ['\t'] => holding(&[Key::Tab], Vec::new()),
                [other] if other.is_control() => continue,
                _ => vec![Input::Text(burst.iter().collect())],
            };
            self.send_keys(window, &inputs).await?;
            self.catch_up().await?;
            if slowly {
                sleep(SLOW_KEY).await;
            }
        }
        Ok(())
    }

    pub async fn current(&self, id: u64) -> Result<Element> {
        self.timed(self.desk.element(id)).await?.ok_or_else(stale)
    }

    pub async fn ask(&self, id: u64, ask: Ask) -> Result<bool> {
        self.timed(self.desk.ask(id, &ask)).await
    }

    /// The element, once it is enabled, if it is still what was seen.
    pub async fn ready(&self, seen: &Element) -> Result<Element> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let changes = self.desk.changes();
            let now = self.current(seen.id).await?;
            let is_a_field = matches!(now.kind, Kind::Edit | Kind::Spinner | Kind::Combo | Kind::Slider);
            if now.hidden || !is_a_field && now.name != seen.name {
                return Err(stale());
            }
            if !now.disabled {
                return Ok(now);
            }
            if Instant::now() > deadline {
                return Err(not_ready(format!("\"{}\" stays greyed out", tidy(&now.name))));
            }
            self.desk.wait_for_change(changes, 10 * QUIET).await;
        }
    }

    /// Puts away a list of suggestions or a menu, which would swallow the next click or key.
    pub async fn close_popups(&self, window: u64) -> Result<()> {
        for _ in 0..3 {
            if !has_popup(&self.windows_of(self.app()?.process).await?) {
                break;
            }
            self.press(window, &[Key::Escape]).await?;
            self.settle().await?;
        }
        Ok(())
    }

    /// Where to point at it, after scrolling it into view.
    pub async fn reach(&self, place: &Place, offset: Option<Point>) -> Result<Point> {
        let window = self.window(place.window).await?;
        self.bring_forward(&window).await?;
        let Some(seen) = &place.element else {
            let corner = |offset: Point| Point { x: window.rect.x + offset.x, y: window.rect.y + offset.y };
            return Ok(offset.map_or(middle(window.rect), corner));
        };
        let mut now = self.ready(seen).await?;
        let own = self.windows_of(window.process).await?;
        let is_in_popup = |rect| {
            own.iter().any(|popup| popup.kind == WindowKind::Popup && contains(popup.rect, middle(rect)))
        };
        let may_be_in_popup =
            matches!(now.kind, Kind::MenuItem | Kind::ListItem) && now.rect.is_some_and(is_in_popup);
        if window.kind != WindowKind::Popup && now.kind != Kind::MenuItem && !may_be_in_popup {
            self.close_popups(window.id).await?;
        }
        for ask in [Ask::ScrollIntoView, Ask::Focus] {
            if now.rect.is_none() && self.ask(now.id, ask).await? {
                self.settle().await?;
                now = self.ready(seen).await?;
            }
        }
        for way in [Scroll::Down, Scroll::Up, Scroll::Right] {
            for _ in 0..MOST_TURNS_OF_THE_WHEEL {
                if now.rect.is_some() || !self.scroll(place.window, place.pane, way).await? {
                    break;
                }
                now = self.ready(seen).await?;
            }
        }
        let rect = now
            .rect
            .ok_or_else(|| not_ready(format!("\"{}\" cannot be brought into view", tidy(&now.name))))?;
        Ok(offset.map_or(spot_in(&now, rect), |offset| Point { x: rect.x + offset.x, y: rect.y + offset.y }))
    }

    /// Fails unless the point is on that window or on a popup of its app, after raising it if need be.
    pub async fn ensure_own(&self, window: u64, point: Point) -> Result<()> {
        let window = self.window(window).await?;
        self.timed(self.desk.check_input(Some(&window))).await?;
        let deadline = Instant::now() + PATIENCE / 3;
        loop {
            let all = self.timed(self.desk.windows()).await?;
            let top = all.iter().find(|other| !other.minimised && contains(other.rect, point));
            let is_own = |top: &Window| {
                top.id == window.id || top.process == window.process && top.kind == WindowKind::Popup
            };
            if top.is_some_and(is_own) && contains(self.screen, point) {
                return Ok(());
            }
            if Instant::now() > deadline {
                return Err(match top.filter(|_| contains(self.screen, point)) {
                    None => not_ready("That spot is outside the app's windows or off the screen"),
                    Some(top) if top.process == window.process => {
                        not_ready(format!("\"{}\" covers that spot", top.title))
                    }
                    top => {
                        let other = self.owner_of(top).await;
                        let message = format!(
                            "That spot is on a window of {other}, which got no input. Move or close it."
                        );
                        Problem::new(Code::AppNotAllowed, message)
                    }
                });
            }
            // The app's own panel stays on top however its window is raised, so it is dragged aside.
            let is_panel =
                |top: &&Window| top.process == window.process && top.kind == WindowKind::Dialog && !top.modal;
            if let Some(panel) = top.filter(is_panel).filter(|_| window.kind == WindowKind::Main) {
                let is_left = point.x < middle(self.screen).x;
                let x = if is_left { point.x + CLEARANCE } else { point.x - CLEARANCE - panel.rect.width };
                self.timed(self.desk.move_window(panel, Point { x, y: panel.rect.y })).await?;
            }
            self.timed(self.desk.activate(&window)).await?;
            sleep(2 * QUIET).await;
        }
    }

    /// Menus take a press only once they have seen the pointer arrive.
    pub async fn point_at(&self, window: u64, point: Point) -> Result<()> {
        self.ensure_own(window, point).await?;
        self.timed(self.desk.send(&[Input::Move(Point { x: point.x - 1, ..point }), Input::Move(point)]))
            .await?;
        self.catch_up().await
    }

    pub async fn click(&self, window: u64, point: Point, press: Press, held: &[Key]) -> Result<()> {
        self.point_at(window, point).await?;
        self.ensure_own(window, point).await?;
        let button = if press == Press::Right { Button::Right } else { Button::Left };
        let clicks = (0..if press == Press::Double { 2 } else { 1 })
            .flat_map(|_| [Input::Press(button), Input::Release(button)]);
        self.keep_clicks_apart(point).await;
        self.timed(self.desk.focus()).await?;
        self.send(&holding(held, [Input::Move(point)].into_iter().chain(clicks).collect())).await
    }

    /// Two quick clicks on one spot would be taken for a double click.
    async fn keep_clicks_apart(&self, point: Point) {
        const DOUBLE_CLICK: Duration = Duration::from_millis(if cfg!(windows) { 550 } else { 450 });
        let is_near =
            |(last, _): &(Point, Instant)| last.x.abs_diff(point.x) < 6 && last.y.abs_diff(point.y) < 6;
        let last = self.state.lock().last_click.filter(is_near);
        if let Some((_, when)) = last {
            tokio::time::sleep_until(when + DOUBLE_CLICK).await;
        }
        self.state.lock().last_click = Some((point, Instant::now()));
    }

    pub async fn drag(&self, window: u64, way: &[Point]) -> Result<()> {
        let Some((&first, rest)) = way.split_first() else { return Ok(()) };
        for &point in rest {
            self.ensure_own(window, point).await?;
        }
        self.point_at(window, first).await?;
        self.send(&[Input::Press(Button::Left)]).await?;
        let carrying = async {
            for pair in way.windows(2) {
                for part in 1..=4 {
                    let between = |from: i32, to: i32| from + (to - from) * part / 4;
                    let point = Point { x: between(pair[0].x, pair[1].x), y: between(pair[0].y, pair[1].y) };
                    self.send(&[Input::Move(point)]).await?;
                    self.settle().await?;
                }
            }
            Ok(())
        };
        let carried = carrying.await;
        self.send(&[Input::Release(Button::Left)]).await.and(carried)
    }

    /// Says whether anything moved. It points at the pane's edge, since the wheel changes a list's choice.
    pub async fn scroll(&self, window: u64, pane: Rect, way: Scroll) -> Result<bool> {
        let notches = (pane.height * 3 / 4 / NOTCH).max(1);
        let by = match way {
            Scroll::Down => Point { x: 0, y: notches },
            Scroll::Up => Point { x: 0, y: -notches },
            Scroll::Right => Point { x: 3, y: 0 },
            Scroll::Left => Point { x: -3, y: 0 },
            Scroll::Bottom => Point { x: 0, y: 300 },
            Scroll::Top => Point { x: 0, y: -300 },
        };
        self.point_at(window, Point { x: pane.x + 3, y: middle(pane).y }).await?;
        let app = self.app()?;
        let places = async || {
            let nodes = self.read(&app, false).await?.page.nodes;
            Ok::<_, Problem>(
                nodes.into_iter().map(|node| (node.name, node.value, node.rect)).collect::<Vec<_>>(),
            )
        };
        let before = places().await?;
        self.timed(self.desk.send(&[Input::Wheel(by)])).await?;
        self.settle_for(5 * QUIET).await?;
        Ok(places().await? != before)
    }
}
