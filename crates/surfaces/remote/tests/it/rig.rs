//! An executor on loopback, and a wire to it that a test can watch, cut or cross.

use crate::fakes::{Fakes, Judge, Log};
use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::Result;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::courier::{Courier, Parcel, Receipt};
use steadyhand_core::reach::Reach;
use steadyhand_core::signature::sign;
use steadyhand_core::surface::{Surface, Surfaces};
use steadyhand_outbound::Http;
use steadyhand_remote::{Executor, LARGEST_BODY, Limits, Listener, Remote};
use tokio_util::sync::CancellationToken;
use url::Url;

pub const SECRET: &str = "a secret of some length";

pub struct Wire {
    http: Http,
    pub cut: CancellationToken,
    pub carried: Mutex<Vec<(Parcel, Receipt)>>,
    /// Given in place of every answer.
    pub stand_in: Mutex<Option<Receipt>>,
}

#[async_trait]
impl Courier for Wire {
    async fn vet(&self, url: &Url) -> Result<(), String> {
        self.http.vet(url).await
    }

    async fn post(&self, parcel: Parcel) -> Result<Receipt, String> {
        let posted = self.cut.run_until_cancelled(self.http.post(parcel.clone())).await;
        let receipt = posted.ok_or("The wire is cut.")??;
        self.carried.lock().push((parcel, receipt.clone()));
        Ok(self.stand_in.lock().clone().unwrap_or(receipt))
    }
}

pub struct Rig {
    pub url: Url,
    pub wire: Arc<Wire>,
    pub executor: Arc<Executor>,
    pub fakes: Fakes,
    /// What the server's overseer heard.
    pub heard: Log,
}

impl Rig {
    pub async fn start() -> Self {
        Self::with(Fakes::new(true), Limits::default()).await
    }

    pub async fn with(fakes: Fakes, limits: Limits) -> Self {
        let executor = Executor::new(Arc::new(fakes.clone()), fakes.abilities, SECRET.into(), limits, || {
            Ok(Box::new(tempfile::tempdir()?))
        });
        let listener = Listener::bind(([127, 0, 0, 1], 0).into(), None).await.unwrap();
        let url = format!("{}some/path?token=hidden", listener.url()).parse().unwrap();
        tokio::spawn(listener.serve(executor.clone(), std::future::pending()));
        let http = Http::new(Reach { loopback: true, ..Reach::default() }).unwrap();
        let (cut, carried, stand_in) = Default::default();
        Self {
            url,
            wire: Arc::new(Wire { http, cut, carried, stand_in }),
            executor,
            fakes,
            heard: Log::default(),
        }
    }

    pub fn remote(&self, secret: &str) -> Remote {
        Remote::new(self.wire.clone(), self.url.clone(), secret.into())
    }

    pub async fn open(&self) -> Result<Arc<dyn Surface>> {
        self.remote(SECRET).open(Arc::new(Judge(self.heard.clone())), Some("cookies".into())).await
    }

    /// A call made by hand, signed this many seconds ago.
    pub fn parcel(&self, body: impl ToString, age: i64) -> Parcel {
        let body = body.to_string().into_bytes();
        let time = jiff::Timestamp::now() - jiff::SignedDuration::from_secs(age);
        let headers = sign(&[SECRET.into()], &uuid::Uuid::now_v7().to_string(), time, &body);
        let timeout = Duration::from_secs(120);
        Parcel { url: self.url.clone(), headers, body, timeout, longest_answer: LARGEST_BODY }
    }

    pub async fn call(&self, body: impl ToString) -> Value {
        serde_json::from_slice(&self.wire.post(self.parcel(body, 0)).await.unwrap().body).unwrap()
    }
}

pub fn visit(path: &str) -> [Action<Entry>; 1] {
    [Action::Navigate { url: format!("https://portal.example.com{path}") }]
}
