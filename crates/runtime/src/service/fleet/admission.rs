//! Who may connect as a machine's worker.
//!
//! A worker makes its own key and shows it beside the one-time token, so a lost reply wastes no token.

use super::machines::{Machine, MachineKind, NewMachine};
use crate::service::Service;
use crate::service::callers::Caller;
use crate::service::digests::Digest;
use crate::service::reply::{Failure, Outcome, Time, refuse, short_text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::Code;
use steadyhand_store::Kept;

/// The first release whose workers speak this server's protocol.
const OLDEST_WORKER: &str = "0.1.0";
pub(crate) const POOL_TOKEN_START: &str = "shp_";
const TOKEN_SECONDS: i64 = 24 * 60 * 60;
const SHORTEST_KEY: usize = 32;

/// What a machine's workers prove themselves with. Its id is the machine's.
#[derive(Serialize, Deserialize)]
pub(super) struct Key {
    id: String,
    pub digest: Digest,
    /// Set while it is still the one-time token.
    expires_at: Option<Time>,
    /// It took the place of one that was revoked.
    #[serde(default)]
    pub is_renewal: bool,
}

impl Key {
    pub fn is_unused(&self) -> bool {
        self.expires_at.is_some()
    }
}

impl Kept for Key {
    const KIND: &'static str = "machine key";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        self.digest.alias()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct MadeMachine {
    #[serde(flatten)]
    pub machine: Machine,
    /// Shown this once. A machine's is good for one worker's first start, within a day. A pool's is
    /// good for any number.
    pub token: String,
}

/// What a worker says of itself.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Introduction {
    pub version: String,
    pub host: String,
    /// The account that it runs as.
    pub account: String,
    pub platform: String,
}

pub struct Admitted {
    pub(super) machine: Machine,
    pub(super) key: Digest,
    pub(super) worker: Introduction,
}

/// `None` unless it is numbers with dots between.
pub(in crate::service) fn version_numbers(version: &str) -> Option<Vec<u32>> {
    version.split(['-', '+']).next()?.split('.').map(|number| number.parse().ok()).collect()
}

fn unknown() -> Failure {
    let message = "The server does not know this worker: its token is wrong, used, expired or revoked. \
                   Get a new one on the machine's page, and set STEADYHAND_WORKER_TOKEN.";
    Failure::new(Code::Unauthenticated, message)
}

impl Service {
    pub async fn add_machine(
        &self,
        caller: &Caller,
        kind: MachineKind,
        new: NewMachine,
    ) -> Outcome<MadeMachine> {
        let machine = Machine::new(caller, kind, new)?;
        if let Some(Machine { name, kind, .. }) = self.team.by_alias(&machine.name.to_lowercase()).await? {
            let kind = if kind == MachineKind::Pool { "pool" } else { "machine" };
            let message = format!(
                "The {kind} {name} has that name. Machines and pools share their names, whatever the capitals. Choose another."
            );
            return refuse(Code::Conflict, message);
        }
        self.issue_token(caller, machine, false).await
    }

    /// Whatever its workers had is revoked.
    pub async fn renew_machine_token(&self, caller: &Caller, id: &str) -> Outcome<MadeMachine> {
        let _changing = self.team.lock("machines").await?;
        let made = self.issue_token(caller, self.own_machine(caller, id).await?, true).await?;
        self.check_links().await?;
        Ok(made)
    }

    async fn issue_token(&self, caller: &Caller, machine: Machine, is_renewal: bool) -> Outcome<MadeMachine> {
        let action = if is_renewal { "machine.revoked" } else { "machine.registered" };
        let (start, expires_at) = match machine.kind {
            MachineKind::Machine => ("shw_", Some(Time::now().plus_seconds(TOKEN_SECONDS))),
            MachineKind::Pool => (POOL_TOKEN_START, None),
        };
        let (token, digest) = Digest::issue(start)?;
        let deed =
            self.deed().put(&machine).put(&Key { id: machine.id.clone(), digest, expires_at, is_renewal });
        deed.audit(caller.email(), action, &machine.id, json!({"name": machine.name})).commit().await?;
        Ok(MadeMachine { machine, token })
    }

    /// The pool whose token this is.
    pub(super) async fn pool_of(&self, token: &str) -> Outcome<Machine> {
        let key = self.opened_by::<Key>(&Digest::of(token)).await?.ok_or_else(unknown)?;
        let machine = self.team.get::<Machine>(&key.id).await?.filter(|own| own.kind == MachineKind::Pool);
        machine.ok_or_else(|| Failure::new(Code::Forbidden, "That is one machine's token. Use a pool's."))
    }

    pub async fn admit_worker(
        &self,
        key: &str,
        token: Option<&str>,
        worker: Introduction,
    ) -> Outcome<Admitted> {
        let Introduction { version, host, account, platform } = &worker;
        for text in [version, host, account, platform] {
            short_text("a worker's description", text, 200)?;
        }
        let given = match token {
            Some(token) => self.opened_by::<Key>(&Digest::of(token)).await?,
            None => None,
        };
        let own = self.opened_by::<Key>(&Digest::of(key)).await?.filter(|key| !key.is_unused());
        let mut known = given.or(own).ok_or_else(unknown)?;
        let oldest = self.oldest_worker().await?;
        if version_numbers(version) < version_numbers(&oldest) {
            let message = format!(
                "This worker is version {version}, and the server takes {oldest} or later. Update it."
            );
            return refuse(Code::Forbidden, message);
        }
        if known.is_unused() {
            known = self.spend_token(known, key, &worker).await?;
        }
        let machine = self.team.get(&known.id).await?.ok_or_else(unknown)?;
        Ok(Admitted { machine, key: known.digest, worker })
    }

    pub(super) async fn oldest_worker(&self) -> steadyhand_core::Result<String> {
        let oldest = self.settings().await?.oldest_worker.into_iter().chain([OLDEST_WORKER.to_owned()]);
        Ok(oldest.max_by_key(|oldest| version_numbers(oldest)).unwrap_or_default())
    }

    async fn spend_token(&self, token: Key, key: &str, worker: &Introduction) -> Outcome<Key> {
        let _changing = self.team.lock("machines").await?;
        let is_still_there = self.opened_by::<Key>(&token.digest).await?.is_some();
        if !is_still_there || token.expires_at < Some(Time::now()) || key.len() < SHORTEST_KEY {
            return Err(unknown());
        }
        let key = Key { digest: Digest::of(key), expires_at: None, ..token };
        // A computer that is registered anew stops being the machine that it was.
        let former = self.opened_by::<Key>(&key.digest).await?;
        let deed = self.deed().remove_all(former.as_slice()).put(&key);
        deed.audit("", "machine.joined", &key.id, json!(worker)).commit().await?;
        Ok(key)
    }
}
