//! Keeps one unused surface open, so that a run need not wait for a browser to start.
//!
//! Invariant: a spare refuses every request until it is handed out, and is handed out once.

use async_trait::async_trait;
use secrecy::SecretString;
use std::sync::{Arc, OnceLock};
use steadyhand_core::Result;
use steadyhand_core::request::Request;
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{Event, Overseer, Release, Surface, Surfaces};
use tokio::sync::Mutex;
use url::Url;

type Ready = (Arc<dyn Surface>, Arc<Vacancy>);

pub struct Spare {
    surfaces: Arc<dyn Surfaces>,
    ready: Mutex<Option<Ready>>,
}

impl Spare {
    pub fn of(surfaces: Arc<dyn Surfaces>) -> Arc<Self> {
        Arc::new(Self { surfaces, ready: Mutex::default() })
    }

    pub async fn refill(&self) -> Result<()> {
        let mut ready = self.ready.lock().await;
        if ready.is_none() {
            let vacancy = Arc::new(Vacancy::default());
            *ready = Some((self.surfaces.open(vacancy.clone(), None).await?, vacancy));
        }
        Ok(())
    }

    pub async fn close(&self) {
        if let Some((surface, _)) = self.ready.lock().await.take() {
            surface.close().await;
        }
    }
}

#[async_trait]
impl Surfaces for Spare {
    async fn open(
        &self,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
    ) -> Result<Arc<dyn Surface>> {
        // A kept sign-in can be given to a surface only as it starts.
        let ready = self.ready.lock().await.take_if(|_| session.is_none());
        if let Some((surface, vacancy)) = ready {
            if surface.has_changed().await.is_ok() {
                vacancy.0.get_or_init(|| overseer);
                return Ok(surface);
            }
            surface.close().await;
        }
        self.surfaces.open(overseer, session).await
    }
}

#[derive(Default)]
struct Vacancy(OnceLock<Arc<dyn Overseer>>);

#[async_trait]
impl Overseer for Vacancy {
    async fn request(&self, request: Request) -> Release {
        match self.0.get() {
            Some(overseer) => overseer.request(request).await,
            None => Release::Refuse,
        }
    }

    fn connection(&self, host: &str, port: u16) -> bool {
        self.0.get().is_some_and(|overseer| overseer.connection(host, port))
    }

    async fn challenge(&self, url: &Url, refused: bool) -> Option<SignIn> {
        self.0.get()?.challenge(url, refused).await
    }

    fn event(&self, event: Event) {
        self.0.get().into_iter().for_each(|overseer| overseer.event(event.clone()));
    }
}
