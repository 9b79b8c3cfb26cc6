//! Webhooks that come in, signed as Standard Webhooks says.

use super::Trigger;
use super::firing::{Errand, Firing};
use crate::service::Service;
use crate::service::reply::{Failure, Outcome, Time, refuse, short_text};
use serde_json::{Map, Value};
use std::sync::Arc;
use steadyhand_core::tool::plain_name;
use steadyhand_core::{Code, signature};

pub const MOST_HOOK_BYTES: usize = 1 << 20;
const MOST_IN_A_MINUTE: u32 = 600;

/// The body's own, or those under its `inputs` or `data`.
fn fields_of(body: &[u8]) -> Option<Map<String, Value>> {
    let whole = if body.trim_ascii().is_empty() { Map::new() } else { serde_json::from_slice(body).ok()? };
    let inner = ["inputs", "data"].iter().find_map(|name| whole.get(*name)?.as_object().cloned());
    Some(inner.unwrap_or(whole))
}

impl Service {
    /// `headers` are the values of [`signature::HEADERS`]. A message that comes again gets its first answer.
    pub async fn receive_hook(
        self: &Arc<Self>,
        id: &str,
        headers: [&str; 3],
        body: &[u8],
    ) -> Outcome<Firing> {
        let trigger = self.team.get::<Trigger>(id).await?.filter(Trigger::is_webhook);
        let secret = if trigger.is_some() { self.secret_of(id).await? } else { None };
        let is_genuine =
            secret.is_some_and(|secret| signature::is_genuine(&secret, headers, Time::now().0, body));
        let Some(trigger) = trigger.filter(|_| is_genuine) else {
            let message = "There is no such webhook, or the signature is wrong or over five minutes old. \
                           Check the address, the secret and the clock.";
            return refuse(Code::Unauthenticated, message);
        };
        trigger.ensure_enabled()?;
        self.rates.admit(id, MOST_IN_A_MINUTE)?;
        let Some(fields) = fields_of(body) else {
            return refuse(
                Code::InvalidInput,
                "The body is not a JSON object. Send one, with a field for each input.",
            );
        };
        let firing = Firing::new(&trigger, &short_text("webhook-id", headers[0], 255)?, "");
        let firing = self.fire(&trigger, firing, self.errand_for(&trigger, fields)).await?;
        match firing.error.clone() {
            Some(problem) => Err(Failure::from(problem).with(firing)),
            None => Ok(firing),
        }
    }

    /// A sender has its own idea of an event, so fields that are no inputs are passed over. So are those that the
    /// trigger fixes, however they are spelt.
    async fn errand_for(&self, trigger: &Trigger, mut fields: Map<String, Value>) -> Outcome<Errand> {
        if let Some(id) = &trigger.settings.tool_id {
            let tool = self.tool_to_fire(&self.owner_of(trigger).await?, trigger, id).await?;
            fields.retain(|name, _| {
                let is_it = |own: &String| plain_name(own) == plain_name(name);
                tool.inputs.keys().any(is_it) && !trigger.settings.inputs.keys().any(is_it)
            });
        }
        Ok(Errand::of(trigger, fields))
    }
}
