//! The server's side: surfaces that are on an executor.

mod caller;
mod link;
mod surface;

use crate::protocol::{Call, Greeting, Opened, VERSION, off_protocol};
use async_trait::async_trait;
pub use caller::Carrier;
use caller::{Caller, Signed};
use link::Link;
use secrecy::{ExposeSecret, SecretString};
use std::sync::Arc;
use steadyhand_core::action::ActionKind;
use steadyhand_core::courier::Courier;
use steadyhand_core::gate::Policy;
use steadyhand_core::surface::{Overseer, Surface, Surfaces};
use steadyhand_core::{Code, Problem, Result};
use surface::RemoteSurface;
use url::Url;

/// Every tool has these, and each is decided on a held request.
const ALWAYS_HELD: &str = "access.websites and filing no row twice";

/// Opens surfaces on one executor.
#[derive(Clone)]
pub struct Remote {
    caller: Arc<Caller>,
}

impl Remote {
    pub fn new(courier: Arc<dyn Courier>, url: Url, secret: SecretString) -> Self {
        Self::through(Arc::new(Signed { courier, url, secret }))
    }

    pub fn through(carrier: Arc<dyn Carrier>) -> Self {
        Self { caller: Arc::new(Caller(carrier)) }
    }

    /// Asks the executor what it can do, and refuses a policy that needs more.
    pub async fn ensure_enforceable(&self, policy: &Policy) -> Result<()> {
        let greeting: Greeting = self.caller.call(&Call::Hello).await?;
        if greeting.protocol != VERSION {
            return Err(off_protocol(format!("it speaks protocol {}", greeting.protocol)));
        }
        if greeting.abilities.holds_requests {
            return Ok(());
        }
        let chosen = [
            (policy.blocked.contains(&ActionKind::Submit), "`submit` in guardrails.blocked_actions"),
            (policy.confirmed.contains(&ActionKind::Submit), "`submit` in guardrails.require_confirmation"),
            (policy.strict, "access.strict"),
            (policy.enforce_https, "access.enforce_https"),
            (true, ALWAYS_HELD),
        ];
        let needed: Vec<&str> =
            chosen.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)).collect();
        Err(not_enforceable(&needed.join(", ")))
    }
}

fn not_enforceable(guardrails: &str) -> Problem {
    let message = format!(
        "The executor cannot hold a page's requests, so it cannot enforce {guardrails}. \
         Use one that can, such as `steadyhand sandbox`, or take sandbox_url off the tool."
    );
    Problem::new(Code::GuardrailNotEnforceable, message)
}

#[async_trait]
impl Surfaces for Remote {
    async fn open(
        &self,
        overseer: Arc<dyn Overseer>,
        session: Option<SecretString>,
    ) -> Result<Arc<dyn Surface>> {
        let session = session.map(|session| session.expose_secret().to_owned());
        let Opened { surface, abilities } =
            self.caller.call(&Call::Open { protocol: VERSION, session }).await?;
        let surface = RemoteSurface::new(Link::start(self.caller.clone(), surface, overseer), abilities);
        // The executor may have been replaced since it was asked.
        if !abilities.holds_requests {
            surface.close().await;
            return Err(not_enforceable(ALWAYS_HELD));
        }
        Ok(Arc::new(surface))
    }
}
