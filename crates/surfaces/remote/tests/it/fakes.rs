//! A surface and an overseer that write down what happens to them.

use async_trait::async_trait;
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Node, Observation, Target};
use steadyhand_core::request::{Reply, Request, Resource};
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{
    Abilities, Event, Outcome, Overseer, ReadBack, Release, Screenshot, Surface, Surfaces,
};
use steadyhand_core::value::Value;
use steadyhand_core::{Problem, Result};
use tokio::sync::watch;
use url::Url;

pub const JPEG: &[u8] = b"\xff\xd8\xff picture";

#[derive(Clone, Default)]
pub struct Log(Arc<watch::Sender<Vec<String>>>);

impl Log {
    fn add(&self, line: impl Into<String>) {
        self.0.send_modify(|lines| lines.push(line.into()));
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.borrow().clone()
    }

    pub async fn until(&self, wanted: &str) {
        let mut lines = self.0.subscribe();
        let seen = lines.wait_for(|lines| lines.iter().any(|line| line == wanted));
        let is_seen = tokio::time::timeout(Duration::from_secs(120), seen).await.is_ok();
        assert!(is_seen, "no {wanted:?} in {:?}", self.lines());
    }
}

/// Decides by the path: it refuses `/refuse`, commits `/commit…`, and never answers `/hold`.
pub struct Judge(pub Log);

#[async_trait]
impl Overseer for Judge {
    async fn request(&self, request: Request) -> Release {
        self.0.add(format!("asked {}", request.url.path()));
        match request.url.path() {
            "/refuse" => Release::Refuse,
            "/hold" => std::future::pending().await,
            path if path.starts_with("/commit") => Release::Commit,
            _ => Release::Send,
        }
    }

    fn connection(&self, _: &str, _: u16) -> bool {
        true
    }

    async fn challenge(&self, _: &Url, refused: bool) -> Option<SignIn> {
        (!refused).then(|| SignIn { username: "ann".into(), password: "open sesame".into() })
    }

    fn event(&self, event: Event) {
        self.0.add(match event {
            Event::Replied { reply: Reply::Answered { status, .. }, .. } => format!("replied {status}"),
            Event::Replied { reply: Reply::Lost { .. }, .. } => "lost".to_owned(),
            other => format!("{other:?}"),
        });
    }
}

#[derive(Clone)]
pub struct Fakes {
    pub log: Log,
    pub abilities: Abilities,
    /// What every observation gives.
    pub page: Arc<Mutex<Result<Observation>>>,
}

impl Fakes {
    pub fn new(holds_requests: bool) -> Self {
        let page = Observation { nodes: vec![Node::default()], ..Observation::default() };
        let abilities = Abilities { holds_requests, gives_tree: true };
        Self { log: Log::default(), abilities, page: Arc::new(Mutex::new(Ok(page))) }
    }
}

#[async_trait]
impl Surfaces for Fakes {
    async fn open(
        &self,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
    ) -> Result<Arc<dyn Surface>> {
        self.log.add("opened");
        Ok(Arc::new(Fake { shared: self.clone(), overseer, session, downloads: Mutex::default() }))
    }
}

struct Fake {
    shared: Fakes,
    overseer: Arc<dyn Overseer>,
    session: Option<SecretString>,
    downloads: Mutex<PathBuf>,
}

impl Fake {
    /// As a browser would, the request has a task of its own. A commit is answered and redirected.
    async fn visit(&self, url: Url) {
        let (overseer, log) = (self.overseer.clone(), self.shared.log.clone());
        let request = |id, url: &Url| Request {
            id,
            method: "POST".into(),
            url: url.clone(),
            resource: Resource::Page,
            headers: Vec::new(),
            body: String::new(),
            fields: Vec::new(),
            unreadable: false,
            redirected_from: None,
        };
        let visit = async move {
            let release = overseer.request(request(1, &url)).await;
            let connects = overseer.connection(url.host_str().unwrap(), 443);
            log.add(format!("{release:?} {}, connects: {connects}", url.path()));
            match url.path() {
                "/commit" => {
                    let reply = Reply::Answered { status: 303, location: None, retry_after: None };
                    (0..2).for_each(|_| overseer.event(Event::Replied { request: 1, reply: reply.clone() }));
                    overseer.request(request(2, &url.join("/thanks").unwrap())).await;
                }
                "/commit-slowly" => std::future::pending().await,
                "/private" => {
                    let sign_in = overseer.challenge(&url, false).await.unwrap();
                    assert!(overseer.challenge(&url, true).await.is_none());
                    log.add(format!("{}:{}", sign_in.username, sign_in.password.expose_secret()));
                }
                _ => {}
            }
        };
        tokio::spawn(visit).await.unwrap();
    }

    async fn perform(&self, action: &Action<Entry>) -> Result<Outcome, Problem> {
        let mut outcome = Outcome::default();
        match action {
            Action::Navigate { url } => self.visit(url.parse().unwrap()).await,
            Action::Set { value: Entry { value: Value::File(path), .. }, .. } => {
                self.shared.log.add(path.to_str().unwrap());
                outcome.shown = Some(std::fs::read_to_string(path).unwrap());
            }
            // The target is the file's size.
            Action::Download { target, .. } => {
                let path = self.downloads.lock().join("receipt.pdf");
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(&path, vec![7; target.0 as usize]).unwrap();
                outcome.download = Some(path);
            }
            other => self.shared.log.add(format!("{other:?}")),
        }
        Ok(outcome)
    }
}

struct Withdrawn(Log);

impl Drop for Withdrawn {
    fn drop(&mut self) {
        self.0.add("withdrawn");
    }
}

#[async_trait]
impl Surface for Fake {
    fn abilities(&self) -> Abilities {
        self.shared.abilities
    }

    async fn prepare(&self, downloads: &Path) -> Result<()> {
        *self.downloads.lock() = downloads.into();
        Ok(())
    }

    async fn observe(&self, _: &Look) -> Result<Observation> {
        self.shared.page.lock().clone()
    }

    async fn act(&self, actions: &[Action<Entry>]) -> Vec<Result<Outcome>> {
        let mut results = Vec::new();
        for action in actions {
            results.push(self.perform(action).await);
        }
        results
    }

    async fn await_ready(&self, _: Target) -> Result<()> {
        Ok(())
    }

    async fn read_back(&self, fields: &[(Target, Entry)]) -> Result<Vec<ReadBack>> {
        Ok(fields.iter().map(|(_, entry)| ReadBack::Differs(entry.value.to_string())).collect())
    }

    async fn has_changed(&self) -> Result<bool> {
        Ok(true)
    }

    async fn wait_for_change(&self, _: Duration) -> Result<()> {
        let _withdrawn = Withdrawn(self.shared.log.clone());
        self.shared.log.add("waiting");
        std::future::pending().await
    }

    fn screenshot(&self) -> Screenshot {
        self.shared.log.add("pictured");
        Box::pin(async { Some(JPEG.into()) })
    }

    async fn conceal(&self, texts: &[SecretString]) -> Result<()> {
        texts.iter().for_each(|text| self.shared.log.add(format!("concealed {}", text.expose_secret())));
        Ok(())
    }

    async fn export_session(&self) -> Result<SecretString> {
        Ok(self.session.clone().unwrap_or_default())
    }

    async fn close(&self) {
        self.shared.log.add("closed");
    }
}
