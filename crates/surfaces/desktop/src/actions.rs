//! Does one action on the scene that was last observed.

use crate::desk::{Key, Window};
use crate::geometry::{contains, middle};
use crate::hands::stale;
use crate::keys::{chord, leaves_the_app};
use crate::page::{FORMULA_BAR, Place};
use crate::scene::{Scene, front, has_popup, main_windows};
use crate::surface::Desktop;
use crate::widgets::Widget;
use std::time::Duration;
use steadyhand_core::action::{Action, Aim, Entry, Press};
use steadyhand_core::page::{Node, OPENING, Point, Role, SAVING, Target};
use steadyhand_core::surface::Outcome;
use steadyhand_core::{Code, Problem, Result, app};

/// How long a control that promises a window gets to open it.
const TIME_TO_OPEN: Duration = Duration::from_millis(600);

impl Scene {
    pub fn find(&self, target: Target) -> Result<(&Node, &Place)> {
        self.page.node(target).zip(self.places.get(&target)).ok_or_else(stale)
    }
}

fn ids(windows: &[Window]) -> Vec<u64> {
    windows.iter().map(|window| window.id).collect()
}

fn keys_of(keys: &str) -> Result<Vec<Key>> {
    let chord = chord(keys)?;
    let message =
        format!("{keys} is the desktop's own shortcut, and could reach any app. Use the app's menus.");
    if leaves_the_app(&chord) { Err(Problem::new(Code::AppNotAllowed, message)) } else { Ok(chord) }
}

impl Desktop {
    pub async fn perform(&self, action: &Action<Entry>) -> Result<Outcome> {
        let scene = &*self.state.lock().scene.clone();
        let mut outcome = Outcome::default();
        match action {
            Action::Navigate { url } => self.open_app(app::name_in(url).unwrap_or(url)).await?,
            Action::Set { target, value: entry } => {
                let (node, place) = scene.find(*target)?;
                self.state.lock().secret_fields.extend(entry.concealed.then_some(*target));
                outcome.shown = Some(Widget { desktop: self, node, place, entry }.set().await?);
                outcome.point = Some(middle(node.rect));
            }
            Action::Type { target, value: entry } => self.type_in(scene, *target, entry).await?,
            Action::Click { aim, press, modifiers } => {
                outcome.point = Some(self.click_on(scene, *aim, *press, &keys_of(modifiers)?).await?);
            }
            Action::Key { target, keys } => self.press_in(scene, *target, &keys_of(keys)?).await?,
            Action::CloseTab => self.press_in(scene, None, &[Key::Control, Key::Character('w')]).await?,
            Action::Hover { aim } => {
                let (window, point) = self.locate(scene, *aim).await?;
                self.point_at(window, point).await?;
                self.settle_for(TIME_TO_OPEN / 2).await?;
            }
            Action::Drag { from, via, to } => {
                let ((window, start), (_, end)) =
                    (self.locate(scene, *from).await?, self.locate(scene, *to).await?);
                let via = via.iter().map(|point| self.on_screen(*point));
                self.drag(window, &[start].into_iter().chain(via).chain([end]).collect::<Vec<_>>()).await?;
                self.settle().await?;
            }
            Action::Scroll { target, way } => {
                let window = self.unchanged_front(scene).await?;
                let place = target.map(|target| scene.find(target)).transpose()?.map(|(node, place)| {
                    let own = place
                        .element
                        .as_ref()
                        .and_then(|element| element.rect)
                        .filter(|_| node.rect.height > 60);
                    (place.window, own.unwrap_or(place.pane))
                });
                let inner = steadyhand_core::page::Rect { width: window.rect.width * 3 / 4, ..window.rect };
                let (window, pane) = place.unwrap_or((window.id, inner));
                outcome.no_effect = !self.scroll(window, pane, *way).await?;
            }
            Action::SwitchTab { index } => {
                self.bring_forward(main_windows(&scene.windows).get(*index).ok_or_else(stale)?).await?;
                self.settle().await?;
            }
            Action::Wait { milliseconds } => tokio::time::sleep(Duration::from_millis(*milliseconds)).await,
            Action::Screenshot | Action::Extract { .. } => {}
            Action::Back | Action::Download { .. } => {
                let message =
                    "That step is for a website. In an app, name the button or the menu item to click.";
                return Err(Problem::new(Code::StepNotUnderstood, message));
            }
        }
        Ok(outcome)
    }

    /// Some apps take a moment over a dialog. Until then the page is busy, which holds up only a step in doubt.
    fn may_open_a_window(&self, windows: &[Window]) {
        self.state.lock().awaited = Some((tokio::time::Instant::now() + 3 * TIME_TO_OPEN, ids(windows)));
    }

    /// An app that was asked to close may first ask a question.
    fn note_quitting(&self, scene: &Scene, quits: bool) {
        let state = &mut *self.state.lock();
        state.is_quitting = quits || state.is_quitting && scene.page.front_dialog().is_some();
    }

    fn on_screen(&self, point: Point) -> Point {
        Point { x: point.x.saturating_add(self.screen.x), y: point.y.saturating_add(self.screen.y) }
    }

    /// Input with no target is for the window that was seen in front, and for no dialog that has come since.
    async fn unchanged_front(&self, scene: &Scene) -> Result<Window> {
        let now = self.windows_of(self.app()?.process).await?;
        front(&now)
            .filter(|now| front(&scene.windows).is_some_and(|seen| seen.id == now.id))
            .cloned()
            .ok_or_else(stale)
    }

    async fn locate(&self, scene: &Scene, aim: Aim) -> Result<(u64, Point)> {
        let (target, offset) = match aim {
            Aim::Element(target) => (target, None),
            Aim::Within(target, offset) => (target, Some(offset)),
            Aim::At(point) => {
                let (point, front) = (self.on_screen(point), self.unchanged_front(scene).await?);
                let seen = scene.windows.iter().find(|window| contains(window.rect, point)).unwrap_or(&front);
                // A point means nothing once its window has moved.
                let is_in_place = self.window(seen.id).await?.rect == seen.rect;
                return if is_in_place { Ok((seen.id, point)) } else { Err(stale()) };
            }
        };
        let (_, place) = scene.find(target)?;
        Ok((place.window, self.reach(place, offset).await?))
    }

    async fn click_on(&self, scene: &Scene, aim: Aim, press: Press, held: &[Key]) -> Result<Point> {
        let node = aim.target().and_then(|target| scene.page.node(target));
        // A picker's suggestions would swallow the click, and Escape may take the name away with them.
        let is_picker =
            scene.page.front_dialog().is_some_and(|dialog| [OPENING, SAVING].contains(&dialog.kind.as_str()));
        let place = aim.target().and_then(|target| scene.places.get(&target));
        let is_awake = match place.filter(|_| node.is_some_and(|node| node.role == Role::Button)) {
            Some(Place { element: Some(button), window, .. }) => self.wake(button, *window).await?,
            _ => true,
        };
        if let Some(button) = node.filter(|node| is_picker && node.kind == "submit")
            && (!is_awake || has_popup(&self.windows_of(self.app()?.process).await?))
        {
            return self.press_in(scene, None, &[Key::Enter]).await.map(|()| middle(button.rect));
        }
        let (window, point) = self.locate(scene, aim).await?;
        let label = node.map(|node| node.label().to_lowercase()).unwrap_or_default();
        self.note_quitting(scene, ["quit", "exit", "close"].iter().any(|word| label.starts_with(word)));
        let is_in_bar = |node: &Node| scene.page.ancestors(node).any(|above| above.role == Role::Navigation);
        if label.split(' ').next() == Some("save") && node.is_some_and(is_in_bar) {
            self.expect_writing(self.app()?.process).await;
        }
        let before = self.windows_of(self.app()?.process).await?;
        let pasted_in = if label == "paste" { self.paste_box(scene).await? } else { None };
        match place.filter(|_| press == Press::Single && held.is_empty()) {
            Some(place) => self.push(place, point).await?,
            None => self.click(window, point, press, held).await?,
        }
        // A picker that has not gone yet would look like a form that was refused.
        if is_picker && node.is_some_and(|node| node.kind == "submit") {
            self.await_windows(2 * TIME_TO_OPEN, |now| ids(now) != ids(&before)).await?;
        }
        self.settle().await?;
        self.confirm_paste(scene, pasted_in).await?;
        if let Some(node) = node.filter(|_| press == Press::Single && held.is_empty()) {
            self.confirm_selection(scene, node).await?;
        }
        if node.is_some_and(|node| {
            node.role == Role::MenuItem && node.expanded.is_none() && node.checked.is_none()
        }) && label != "save"
        {
            self.may_open_a_window(&before);
        }
        let is_in_menu = node.is_some_and(|node| node.role == Role::MenuItem);
        if press == Press::Right
            || is_in_menu && node.is_some_and(|node| node.expanded == Some(false))
            || label.ends_with(['…', '.'])
        {
            let known = ids(&before);
            let was_open = !self
                .await_windows(Duration::ZERO, |now| ids(now).iter().all(|id| known.contains(id)))
                .await?;
            if !was_open
                && self
                    .await_windows(TIME_TO_OPEN, |now| ids(now).iter().any(|id| !known.contains(id)))
                    .await?
            {
                self.settle().await?;
            }
        }
        Ok(Point { x: point.x - self.screen.x, y: point.y - self.screen.y })
    }

    async fn press_in(&self, scene: &Scene, target: Option<Target>, keys: &[Key]) -> Result<()> {
        let front = self.unchanged_front(scene).await?;
        let place = target.map(|target| scene.find(target)).transpose()?.map(|(_, place)| place);
        if let Some((place, element)) = place.and_then(|place| Some((place, place.element.as_ref()?))) {
            self.focus_on(place, element).await?;
        }
        let quits = matches!(keys, [Key::Control, Key::Character('q' | 'w')] | [Key::Alt, Key::Function(4)]);
        self.note_quitting(scene, quits);
        if keys == [Key::Alt, Key::Function(4)] && self.timed(self.desk.ask_to_close(&front)).await? {
            self.state.lock().has_sent = true;
            self.await_windows(TIME_TO_OPEN, |now| ids(now) != ids(&scene.windows)).await?;
            return self.settle().await;
        }
        if keys == [Key::Control, Key::Character('s')] {
            self.expect_writing(front.process).await;
        }
        let pastes = matches!(keys, [Key::Control, Key::Character('v')] | [Key::Shift, Key::Insert]);
        let pasted_in = if pastes { self.paste_box(scene).await? } else { None };
        self.press(place.map_or(front.id, |place| place.window), keys).await?;
        self.confirm_paste(scene, pasted_in).await?;
        let only_edits = matches!(
            keys,
            [Key::Control, Key::Character('a' | 'c' | 's' | 'v' | 'x') | Key::End | Key::Home]
        );
        if keys.len() > 1 && !only_edits || matches!(keys, [Key::Function(2)]) {
            self.may_open_a_window(&scene.windows);
        }
        self.settle().await
    }

    async fn type_in(&self, scene: &Scene, target: Option<Target>, entry: &Entry) -> Result<()> {
        let front = self.unchanged_front(scene).await?;
        let focused = scene.page.nodes.iter().rfind(|node| {
            node.focused
                && matches!(node.role, Role::Textbox | Role::Combobox)
                && !node.covered
                && !node.read_only
        });
        let blind = (
            Node { role: Role::Canvas, ..Node::default() },
            Place { window: front.id, element: None, pane: front.rect },
        );
        let found =
            target.or(focused.map(|node| node.target)).map(|target| scene.find(target)).transpose()?;
        let (node, place) = found.unwrap_or((&blind.0, &blind.1));
        let widget = Widget { desktop: self, node, place, entry };
        widget.insert().await?;
        self.settle().await?;
        let bar = scene.page.nodes.iter().find(|bar| bar.name == FORMULA_BAR && !bar.covered);
        match bar.filter(|_| found.is_none()).and_then(|bar| scene.places.get(&bar.target)?.element.as_ref())
        {
            Some(bar) => widget.confirm_echo(bar).await,
            None => Ok(()),
        }
    }
}
