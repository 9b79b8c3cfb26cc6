//! A real browser under an overseer that records what it is asked.

use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_browser::{Browser, Browsers, Options};
use steadyhand_core::Result;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Node, Observation, Target};
use steadyhand_core::request::{Reply, Request};
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{Event, Outcome, Overseer, Release, Surface};
use steadyhand_core::value::Value;
use steadyhand_testkit::Site;
use url::Url;

pub const OFF_LIST: &str = "other.localhost";

type Policy = Arc<dyn Fn(&Request) -> BoxFuture<'static, Release> + Send + Sync>;

/// By default it refuses [`OFF_LIST`] and sends the rest.
#[derive(Default)]
pub struct Recorder {
    pub requests: Mutex<Vec<Request>>,
    pub events: Mutex<Vec<Event>>,
    pub connections: Mutex<Vec<String>>,
    pub challenges: Mutex<Vec<bool>>,
    pub sign_in: Mutex<Option<SignIn>>,
    policy: Mutex<Option<Policy>>,
}

impl Recorder {
    pub fn decide(&self, policy: impl Fn(&Request) -> Release + Send + Sync + 'static) {
        self.decide_later(move |request| std::future::ready(policy(request)).boxed());
    }

    pub fn decide_later(
        &self,
        policy: impl Fn(&Request) -> BoxFuture<'static, Release> + Send + Sync + 'static,
    ) {
        *self.policy.lock() = Some(Arc::new(policy));
    }

    pub fn commit_writes(&self) {
        self.decide(|request| if request.has_write_method() { Release::Commit } else { Release::Send });
    }

    pub fn asked(&self, path: &str) -> Vec<Request> {
        self.requests.lock().iter().filter(|request| request.url.path() == path).cloned().collect()
    }

    pub fn replies(&self) -> Vec<Reply> {
        let reply =
            |event: &Event| if let Event::Replied { reply, .. } = event { Some(reply.clone()) } else { None };
        self.events.lock().iter().filter_map(reply).collect()
    }
}

#[async_trait]
impl Overseer for Recorder {
    async fn request(&self, request: Request) -> Release {
        self.requests.lock().push(request.clone());
        let policy = self.policy.lock().clone();
        match policy {
            Some(policy) => policy(&request).await,
            None if request.url.host_str() == Some(OFF_LIST) => Release::Refuse,
            None => Release::Send,
        }
    }

    /// Always yes, so that a test of the gate passes only through `request`.
    fn connection(&self, host: &str, _: u16) -> bool {
        self.connections.lock().push(host.into());
        host != "unconnectable.localhost"
    }

    async fn challenge(&self, _: &Url, refused: bool) -> Option<SignIn> {
        self.challenges.lock().push(refused);
        self.sign_in.lock().clone().filter(|_| !refused)
    }

    fn event(&self, event: Event) {
        self.events.lock().push(event);
    }
}

pub struct Rig {
    pub browser: Browser,
    pub overseer: Arc<Recorder>,
    pub folder: tempfile::TempDir,
}

impl Deref for Rig {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

/// `STEADYHAND_BROWSER` runs the tests against another build.
pub fn options() -> Options {
    Options { executable: std::env::var_os("STEADYHAND_BROWSER").map(Into::into), ..Options::default() }
}

pub fn entry(value: Value) -> Entry {
    Entry { value, concealed: false }
}

pub fn text(text: &str) -> Entry {
    entry(Value::Text(text.into()))
}

/// Polls, for what has no event to wait on.
pub async fn eventually(what: &str, done: impl Fn() -> bool) {
    let waited = tokio::time::timeout(Site::PATIENCE, async {
        while !done() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    });
    waited.await.unwrap_or_else(|_| panic!("never happened: {what}"));
}

impl Rig {
    pub async fn with(options: Options) -> Self {
        // `RUST_LOG=steadyhand_browser=trace` shows the conversation with the browser.
        let _ = tracing_subscriber::fmt::try_init();
        let overseer = Arc::<Recorder>::default();
        let browser = Browsers::new(options).launch(overseer.clone(), None).await.unwrap();
        let folder = tempfile::tempdir().unwrap();
        browser.prepare(&folder.path().join("downloads")).await.unwrap();
        Self { browser, overseer, folder }
    }

    pub async fn at(url: String) -> Self {
        let rig = Self::with(options()).await;
        rig.go(url).await.unwrap();
        rig
    }

    pub async fn one(&self, action: Action<Entry>) -> Result<Outcome> {
        self.act(&[action]).await.remove(0)
    }

    pub async fn go(&self, url: String) -> Result<Outcome> {
        self.one(Action::Navigate { url }).await
    }

    pub async fn look(&self) -> Observation {
        self.observe(&Look { everything: true, ..Look::default() }).await.unwrap()
    }

    /// The control with this name, or failing that whatever has it.
    pub async fn node(&self, name: &str) -> Node {
        let nodes = self.look().await.nodes;
        let named = nodes.iter().filter(|node| node.name == name);
        let best = named.min_by_key(|node| !node.role.is_field() && !node.role.is_pressable());
        best.cloned().unwrap_or_else(|| {
            panic!("no {name:?} among {:?}", Vec::from_iter(nodes.iter().map(Node::describe)))
        })
    }

    pub async fn target(&self, name: &str) -> Target {
        self.node(name).await.target
    }

    pub async fn click(&self, name: &str) -> Result<Outcome> {
        self.one(Action::click(self.target(name).await)).await
    }

    pub async fn set(&self, name: &str, value: Entry) -> Result<Outcome> {
        self.one(Action::Set { target: self.target(name).await, value }).await
    }

    pub async fn shows(&self, words: &str) -> bool {
        self.look().await.nodes.iter().any(|node| node.name.contains(words))
    }

    pub async fn wait_for(&self, words: &str) {
        let waited = tokio::time::timeout(Site::PATIENCE, async {
            while !self.shows(words).await {
                self.wait_for_change(Site::PATIENCE).await.unwrap();
            }
        });
        waited.await.unwrap_or_else(|_| panic!("the page never showed {words:?}"));
    }
}
