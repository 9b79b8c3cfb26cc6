//! Looks at the app that is being worked.

use crate::desk::{Element, Kind, MOST_CELLS, Window, WindowKind};
use crate::geometry::{overlap, within};
use crate::page::{Builder, Place};
use crate::surface::{App, Desktop};
use futures_util::future::try_join_all;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::page::{DOCUMENT, Look, Observation, Rect, Role, Tab, Target};
use steadyhand_core::{Code, Problem, Result, app};
use tokio::time::Instant;

/// How long a new window gets to show what is in it.
const TIME_TO_FILL: Duration = Duration::from_millis(800);

#[derive(Default)]
pub struct Scene {
    pub page: Observation,
    pub places: HashMap<Target, Place>,
    /// All of the app's, the topmost first.
    pub windows: Vec<Window>,
    /// The desk's count of changes when it was read.
    pub changes: u64,
    pub has_tree: bool,
    has_hidden: bool,
}

/// The window that keys are for.
pub fn front(windows: &[Window]) -> Option<&Window> {
    let real = || windows.iter().filter(|window| window.kind != WindowKind::Popup);
    real().find(|window| window.modal).or_else(|| real().next())
}

pub fn has_popup(windows: &[Window]) -> bool {
    windows.iter().any(|window| window.kind == WindowKind::Popup)
}

/// The main window in front and what lies over it, from the bottom up.
fn in_view(windows: &[Window]) -> Vec<&Window> {
    let main = windows.iter().find(|window| window.kind == WindowKind::Main);
    let mut shown: Vec<&Window> =
        windows.iter().rev().filter(|window| window.kind != WindowKind::Main && !window.minimised).collect();
    shown.sort_by_key(|window| (window.kind == WindowKind::Popup, Some(*window) == front(windows)));
    main.into_iter().chain(shown).collect()
}

/// In the order in which they were opened.
pub fn main_windows(windows: &[Window]) -> Vec<&Window> {
    let mut mains: Vec<&Window> = windows.iter().filter(|window| window.kind == WindowKind::Main).collect();
    mains.sort_by_key(|window| window.id);
    mains
}

/// With the star of an unsaved document, which some editors do not show. Its going proves a save.
fn title(window: &Window, tree: &[Element]) -> String {
    let mut fields = tree.iter().filter(|element| element.kind == Kind::Edit);
    let is_unsaved = fields.next().is_some_and(|only| only.unsaved && fields.next().is_none());
    format!("{}{}", if is_unsaved && !window.title.contains('*') { "*" } else { "" }, window.title)
}

fn is_bare(elements: &[Element]) -> bool {
    elements.iter().all(|element| element.kind == Kind::Pane)
}

impl Scene {
    /// What tells an app that is as it started from one that has moved on. Counts and lists' rows do not.
    pub fn outline(&self) -> Vec<String> {
        let shown = self.page.nodes.iter().filter(|node| !node.concealed);
        let parts = shown.filter_map(|node| match node.role {
            _ if node.field == DOCUMENT => Some(node.value.clone()),
            Role::Dialog | Role::Textbox | Role::Tab => Some(node.label().to_owned()),
            _ => None,
        });
        parts.chain([self.page.title.replace(char::is_numeric, "")]).collect()
    }

    pub fn has_document(&self) -> bool {
        self.page.nodes.iter().any(|node| node.field == DOCUMENT && !node.value.is_empty())
    }

    fn asks_for_time(&self) -> bool {
        self.page.nodes.iter().any(|node| {
            let words = node.name.to_lowercase();
            matches!(node.role, Role::Text | Role::Message)
                && !node.concealed
                && !node.covered
                && words.trim_end_matches(['.', '…', ' ']).ends_with("please wait")
        })
    }

    fn shows(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        self.page.nodes.iter().any(|node| node.label().to_lowercase().contains(&word))
    }
}

impl Desktop {
    pub async fn windows_of(&self, process: u32) -> Result<Vec<Window>> {
        let mut windows = self.timed(self.desk.windows()).await?;
        windows.retain(|window| window.process == process);
        // What a modal dialog asks in turn may not say that it is modal.
        let above = windows.iter().position(|window| window.modal).unwrap_or(0);
        windows[..above].iter_mut().for_each(|window| window.modal = window.kind == WindowKind::Dialog);
        Ok(windows)
    }

    /// Closed menus and rows out of sight take long to read, so they are read only when words are missing.
    pub async fn look(&self, look: &Look) -> Result<Arc<Scene>> {
        let last = {
            let state = self.state.lock();
            Some(state.scene.clone()).filter(|last| state.is_current && last.changes == self.desk.changes())
        };
        let mut scene = match last {
            Some(last) => last,
            None => Arc::new(self.read_when_ready(look.everything).await?),
        };
        let app = self.app()?;
        if !scene.has_hidden && (look.everything || !look.words.iter().all(|word| scene.shows(word))) {
            scene = Arc::new(self.read(&app, true).await?);
        }
        let state = &mut *self.state.lock();
        (state.scene, state.is_current) = (scene.clone(), true);
        Ok(scene)
    }

    /// An app that says "please wait", or is between two windows, is given the time.
    async fn read_when_ready(&self, hidden: bool) -> Result<Scene> {
        let app = self.follow_app().await?;
        let deadline = Instant::now() + self.limit / 2;
        loop {
            let scene = self.read(&app, hidden).await?;
            if !scene.asks_for_time() {
                return Ok(scene);
            }
            if Instant::now() > deadline {
                let message = format!(
                    "{} keeps saying to wait. If it is only slow, raise STEADYHAND_TIMEOUT.",
                    app.name
                );
                return Err(Problem::new(Code::AppFailed, message));
            }
            self.desk.wait_for_change(scene.changes, TIME_TO_FILL / 4).await;
        }
    }

    pub async fn read(&self, app: &App, hidden: bool) -> Result<Scene> {
        let deadline = Instant::now() + TIME_TO_FILL;
        loop {
            let windows = self.windows_of(app.process).await?;
            self.give_focus_back(&windows).await?;
            let changes = self.desk.changes();
            let shown = in_view(&windows);
            let trees =
                self.timed(try_join_all(shown.iter().map(|window| self.desk.tree(window, hidden)))).await?;
            let lacks_tree = |(window, tree): (&&Window, &Vec<Element>)| {
                window.kind != WindowKind::Popup && tree.is_empty()
            };
            let is_unready = shown.is_empty() || app.has_tree && shown.iter().zip(&trees).any(lacks_tree);
            let has_ended = shown.is_empty() && self.desk.exit_of(app.process).await.is_some();
            if is_unready && !has_ended && Instant::now() < deadline {
                self.desk.wait_for_change(changes, TIME_TO_FILL / 16).await;
                continue;
            }
            if shown.is_empty()
                && !self.state.lock().is_quitting
                && self.desk.exit_of(app.process).await != Some(true)
            {
                let message =
                    format!("{} has closed or crashed. Check what it saved, and run it again.", app.name);
                return Err(Problem::new(Code::AppFailed, message));
            }
            let mut scene = self.compose(app, &windows, &trees, hidden).await?;
            self.note_writing(app.process, &mut scene).await;
            return Ok(Scene { windows, changes, has_hidden: hidden, ..scene });
        }
    }

    /// With no window manager, nothing else gives a new dialog the keys.
    async fn give_focus_back(&self, windows: &[Window]) -> Result<()> {
        let Some(front) = front(windows).filter(|_| !has_popup(windows)) else { return Ok(()) };
        let focus = self.timed(self.desk.focus()).await?;
        if focus.is_none_or(|focus| focus != front.id && windows.iter().any(|own| own.id == focus))
            && self.timed(self.desk.check_input(Some(front))).await.is_ok()
        {
            self.timed(self.desk.activate(front)).await?;
            self.timed(self.desk.catch_up(front)).await?;
        }
        Ok(())
    }

    async fn compose(
        &self,
        app: &App,
        windows: &[Window],
        trees: &[Vec<Element>],
        hidden: bool,
    ) -> Result<Scene> {
        let shown = in_view(windows);
        let mut looks = Vec::new();
        for (window, tree) in shown.iter().zip(trees) {
            let is_drawn = is_bare(tree) && (window.kind != WindowKind::Popup || !app.has_tree);
            looks.push(if is_drawn { Some(self.digest(window.rect).await?) } else { None });
        }
        let is_menu = |element: &Element| {
            !element.hidden
                && (element.kind == Kind::Menu
                    || element.kind == Kind::MenuItem && element.expanded == Some(true))
        };
        let has_menu = has_popup(windows) && trees.iter().flatten().any(is_menu);
        let front = front(windows);
        let says_so = |(window, tree): (&&Window, &Vec<Element>)| {
            Some(*window) == front && tree.first().is_some_and(|top| top.modal)
        };
        let has_modal = front.is_some_and(|front| front.modal) || shown.iter().zip(trees).any(says_so);
        let state = &mut *self.state.lock();
        let is_awaited = |(until, known): &(Instant, Vec<u64>)| {
            Instant::now() < *until && windows.iter().all(|window| known.contains(&window.id))
        };
        let busy = state.awaited.as_ref().is_some_and(is_awaited);
        let mut builder = Builder::new(&mut state.targets, self.screen, trees);
        for ((window, tree), look) in shown.iter().zip(trees).zip(looks) {
            let is_behind = has_modal && front != Some(*window);
            builder.add_window(
                window,
                tree,
                window.kind != WindowKind::Popup && (is_behind || has_menu),
                look,
            );
        }
        let Builder { nodes, places, .. } = builder;
        let is_cut = trees
            .iter()
            .any(|tree| tree.iter().filter(|own| own.kind == Kind::Cell).count() * 10 > MOST_CELLS * 9);
        let url = app::address(&app.name);
        let tab = |window: &Window| Tab {
            url: url.clone(),
            title: window.title.clone(),
            active: shown.first() == Some(&window),
        };
        let page = Observation {
            tabs: main_windows(windows).into_iter().map(tab).collect(),
            title: shown
                .first()
                .zip(trees.first())
                .map(|(window, tree)| title(window, tree))
                .unwrap_or_default(),
            document: u64::from(app.process) << 16,
            viewport: within(self.screen, self.screen),
            omitted: usize::from(!hidden || is_cut),
            app: app.names.clone(),
            language: crate::language(),
            busy,
            nodes,
            url,
            ..Observation::default()
        };
        Ok(Scene { page, places, has_tree: !trees.iter().all(|tree| is_bare(tree)), ..Scene::default() })
    }

    /// Of how a part of the screen looks.
    async fn digest(&self, rect: Rect) -> Result<String> {
        let picture = self.timed(self.desk.picture()).await?;
        let mut hasher = DefaultHasher::new();
        for line in
            overlap(rect, picture.rect).into_iter().flat_map(|part| crate::picture::lines(part, picture.rect))
        {
            picture.pixels.get(line).hash(&mut hasher);
        }
        Ok(format!("drawn, with nothing to read ({:04x})", hasher.finish() & 0xffff))
    }
}
