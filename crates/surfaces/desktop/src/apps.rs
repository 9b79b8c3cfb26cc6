//! Finds, starts and switches to apps, and gives each row the app as the first row had it.

use crate::desk::{Key, Program, Window, WindowKind};
use crate::scene::{front, has_popup};
use crate::surface::{App, Desktop};
use std::fs::{File, TryLockError};
use std::time::Duration;
use steadyhand_core::app::{is_called, key};
use steadyhand_core::{Code, Problem, Result};
use tokio::time::{Instant, sleep};

const GLANCE: Duration = Duration::from_millis(50);
/// An app that shows no tree this long after its window has none.
const TIME_FOR_A_TREE: Duration = Duration::from_secs(2);
const TIME_BETWEEN_WINDOWS: Duration = Duration::from_secs(10);
const LONGEST_QUEUE: Duration = Duration::from_secs(600);
const MOST_DIALOGS: usize = 5;

/// An app that an earlier step has opened.
#[derive(Clone)]
pub struct Opened {
    pub app: App,
    /// The process that was started for it. `None` if it was running already.
    pub launched: Option<u32>,
    /// The windows that it began with, and how it looked. `None` if it began by asking for a password.
    windows: Vec<u64>,
    outline: Option<Vec<String>>,
    /// An earlier run has worked in it.
    pub is_used: bool,
}

/// "Stock Book" for "Stock Book for Shops".
fn is_short_for(name: &str, product: &str) -> bool {
    product.match_indices(' ').any(|(at, _)| key(&product[..at]) == key(name))
}

impl Desktop {
    /// From the menu of programs, or else on the path. An administrator's commands are no apps.
    async fn program(&self, name: &str) -> Option<Program> {
        let programs = self.desk.programs().await;
        let mut longer =
            programs.iter().filter(|program| program.names.iter().any(|own| is_short_for(name, own)));
        let on_path = || {
            let spellings =
                [name.to_owned(), name.to_lowercase(), name.to_lowercase().replace(' ', "-"), key(name)];
            let is_bare = |name: &&String| !name.is_empty() && !name.contains(['/', '\\', ':']);
            let file = spellings.iter().filter(is_bare).find_map(|name| which::which(name).ok())?;
            let names = vec![file.file_name()?.to_string_lossy().into_owned()];
            (!file.parent()?.ends_with("sbin"))
                .then(|| Program { names, command: vec![file.display().to_string()] })
        };
        let named = programs.iter().find(|program| is_called(&program.names, name)).cloned();
        named.or_else(on_path).or_else(|| longer.next().filter(|_| longer.next().is_none()).cloned())
    }

    /// The topmost window whose process has one of these names, with all that the process is called.
    async fn running(
        &self,
        names: &[String],
        launched: Option<u32>,
    ) -> Result<Option<(Window, Vec<String>)>> {
        let windows = self.timed(self.desk.windows()).await?;
        for window in
            windows.into_iter().filter(|window| window.kind != WindowKind::Popup && window.process != 0)
        {
            let own = self.desk.names_of(window.process).await;
            if Some(window.process) == launched || names.iter().any(|name| is_called(&own, name)) {
                return Ok(Some((window, own)));
            }
        }
        Ok(None)
    }

    pub async fn names_of(&self, name: &str) -> Result<Vec<String>> {
        if let Some((_, names)) = self.running(&[name.to_owned()], None).await? {
            return Ok(names);
        }
        Ok(self.program(name).await.map(|program| program.names).unwrap_or_default())
    }

    /// One run at a time has the mouse and keyboard, whichever process it is in.
    async fn take_turn(&self) -> Result<()> {
        let Some(path) = self.turnstile.as_ref().filter(|_| self.state.lock().turn.is_none()) else {
            return Ok(());
        };
        let unavailable = |why: String| Problem::new(Code::DesktopUnavailable, why);
        let unusable =
            |error| unavailable(format!("{} cannot be used ({error}). Remove it.", path.display()));
        let file = File::options().append(true).read(true).create(true).open(path).map_err(unusable)?;
        let deadline = Instant::now() + LONGEST_QUEUE;
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if Instant::now() < deadline => sleep(GLANCE).await,
                Err(TryLockError::WouldBlock) => {
                    return Err(unavailable(
                        "Another run is using this desktop. Run it again when that has ended.".into(),
                    ));
                }
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
            }
        }
        self.state.lock().turn = Some(file);
        Ok(())
    }

    pub async fn open_app(&self, name: &str) -> Result<()> {
        self.take_turn().await?;
        let known = {
            let opened = &mut self.state.lock().opened;
            opened.iter().position(|own| is_called(&own.app.names, name)).map(|at| opened.remove(at))
        };
        let kept = match known {
            Some(known) => self.take_up(known).await?,
            None => None,
        };
        let opened = match kept {
            Some(kept) => kept,
            None => self.attach_or_launch(name).await?,
        };
        let windows = self.windows_of(opened.app.process).await?;
        {
            let state = &mut *self.state.lock();
            (state.app, state.is_quitting) = (Some(opened.app.clone()), false);
            state.opened.push(opened);
        }
        match front(&windows) {
            Some(window) => self.bring_forward(window).await.map(drop),
            None => Ok(()),
        }
    }

    /// Closes what the last row left open. An app of our own that is still not as it started is ended.
    async fn take_up(&self, known: Opened) -> Result<Option<Opened>> {
        let process = known.app.process;
        self.state.lock().app = Some(known.app.clone());
        for _ in 0..MOST_DIALOGS * usize::from(known.is_used) {
            let windows = self.windows_of(process).await?;
            let is_new =
                |window: &&Window| window.kind == WindowKind::Dialog && !known.windows.contains(&window.id);
            let Some(window) = front(&windows).filter(|front| is_new(front) || has_popup(&windows)) else {
                break;
            };
            self.press(window.id, &[Key::Escape]).await?;
            self.settle().await?;
        }
        let is_running = !self.windows_of(process).await?.is_empty();
        let has_moved_on = is_running && known.is_used && known.launched.is_some() && {
            let scene = self.read(&known.app, false).await?;
            known
                .outline
                .as_ref()
                .map_or(scene.has_document(), |outline| *outline != scene.outline() || !scene.has_tree)
        };
        if let Some(launched) = known.launched.filter(|_| has_moved_on || !is_running) {
            self.desk.end(launched).await;
        }
        Ok((is_running && !has_moved_on).then_some(Opened { is_used: false, ..known }))
    }

    /// Ends those of our own apps that hang, or whose saved document the next run would find in its way.
    pub async fn put_away(&self) {
        let (opened, hung) = {
            let state = self.state.lock();
            (state.opened.clone(), state.hung)
        };
        for Opened { app, launched, .. } in opened {
            let is_done = async || {
                self.read(&app, false).await.is_ok_and(|scene| {
                    scene.has_document()
                        && !scene.page.title.contains(['*', '•'])
                        && scene.page.front_dialog().is_none()
                })
            };
            if let Some(launched) = launched
                && (hung == Some(app.process) || self.turnstile.is_some() && is_done().await)
            {
                self.desk.end(launched).await;
            }
        }
    }

    async fn attach_or_launch(&self, name: &str) -> Result<Opened> {
        self.timed(self.desk.check_input(None)).await?;
        let program = self.program(name).await;
        let mut names = vec![name.to_owned()];
        names.extend(program.iter().flat_map(|program| program.names.clone()));
        let (launched, (window, own)) = match (self.running(&names, None).await?, &program) {
            (Some(running), _) => (None, running),
            (None, Some(program)) => {
                let process = self.timed(self.desk.launch(program)).await?;
                (Some(process), self.first_window(&names, process).await?)
            }
            (None, None) => {
                let message = format!(
                    "No app called \"{name}\" is running or installed on this computer. Use the name that its \
                     menu entry or its process has."
                );
                return Err(Problem::new(Code::AppNotFound, message));
            }
        };
        names.extend(own);
        let mut app = App { name: name.to_owned(), names, process: window.process, has_tree: false };
        self.state.lock().app = Some(app.clone());
        self.timed(self.desk.activate(&window)).await?;
        let deadline = Instant::now() + TIME_FOR_A_TREE;
        let scene = loop {
            self.settle_for(if launched.is_some() { 2 * GLANCE } else { GLANCE / 4 }).await?;
            let scene = self.read(&app, false).await?;
            if scene.has_tree || Instant::now() > deadline {
                break scene;
            }
            sleep(GLANCE).await;
        };
        app.has_tree = scene.has_tree;
        let asks_who = scene.page.nodes.iter().any(|node| node.is_password());
        let windows = scene.windows.iter().map(|window| window.id).collect();
        Ok(Opened { app, launched, windows, outline: (!asks_who).then(|| scene.outline()), is_used: false })
    }

    /// The app in hand, once it has a window. One that we started may close its first, or hand over to a new process.
    pub async fn follow_app(&self) -> Result<App> {
        let mut app = self.app()?;
        let is_ours = self.state.lock().opened.iter().any(|own| own.launched == Some(app.process));
        let mut deadline = Instant::now() + TIME_BETWEEN_WINDOWS;
        while is_ours
            && !self.state.lock().is_quitting
            && Instant::now() < deadline
            && self.windows_of(app.process).await?.is_empty()
        {
            match self.desk.exit_of(app.process).await {
                Some(false) => break,
                Some(true) => deadline = deadline.min(Instant::now() + TIME_BETWEEN_WINDOWS / 3),
                None => {}
            }
            if let Some((window, _)) = self.running(&app.names, Some(app.process)).await? {
                let state = &mut *self.state.lock();
                let known = state.opened.iter_mut().filter(|own| own.app.process == app.process);
                known.for_each(|own| own.app.process = window.process);
                app.process = window.process;
                state.app = Some(app.clone());
            }
            self.settle_for(2 * GLANCE).await?;
        }
        Ok(app)
    }

    async fn first_window(&self, names: &[String], process: u32) -> Result<(Window, Vec<String>)> {
        let deadline = Instant::now() + self.limit.max(Duration::from_secs(20));
        loop {
            let seen = self.desk.changes();
            if let Some(found) = self.running(names, Some(process)).await? {
                return Ok(found);
            }
            if Instant::now() > deadline || self.desk.exit_of(process).await == Some(false) {
                self.desk.end(process).await;
                let message =
                    format!("{} was started, and showed no window. Check that it starts by hand.", names[0]);
                return Err(Problem::new(Code::AppFailed, message));
            }
            self.desk.wait_for_change(seen, GLANCE).await;
        }
    }
}
