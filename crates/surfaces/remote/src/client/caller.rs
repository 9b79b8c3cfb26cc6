//! Makes one call to an executor, and vets its answer.

use crate::protocol::{
    Call, Fallible, LARGEST_BODY, answer_id, failure, genuine_id, off_protocol, unwritable,
};
use async_trait::async_trait;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::courier::{Courier, Parcel};
use steadyhand_core::redact::Redactor;
use steadyhand_core::signature::sign;
use steadyhand_core::{Code, Problem, Result};
use url::Url;

const CALL_LIMIT: Duration = Duration::from_secs(45);
/// For a call that carries next to nothing.
const SHORT_CALL_LIMIT: Duration = Duration::from_secs(15);
/// In bytes.
const LONGEST_MESSAGE: usize = 4000;

#[async_trait]
pub trait Carrier: Send + Sync {
    /// Sends the call once, and gives its answer. Both are JSON.
    async fn carry(&self, call: String, patience: Duration) -> Result<String>;

    /// Takes what the carrier keeps secret out of an executor's words.
    fn redact(&self, text: String) -> String {
        text
    }
}

/// Posts to an executor's own address, and believes only a signed answer.
pub struct Signed {
    pub courier: Arc<dyn Courier>,
    pub url: Url,
    pub secret: SecretString,
}

#[async_trait]
impl Carrier for Signed {
    async fn carry(&self, call: String, timeout: Duration) -> Result<String> {
        let (id, body) = (format!("call_{}", uuid::Uuid::now_v7().simple()), call.into_bytes());
        let headers = sign(std::slice::from_ref(&self.secret), &id, jiff::Timestamp::now(), &body);
        let parcel = Parcel { url: self.url.clone(), headers, body, timeout, longest_answer: LARGEST_BODY };
        let place = self.url.origin().ascii_serialization();
        let failed = |what: &str, advice: &str| failure(format!("The executor at {place} {what}. {advice}."));
        let check_secret = "Check that sandbox_secret is its secret, and that both clocks are right";
        let receipt =
            self.courier.post(parcel).await.map_err(|why| failure(format!("The executor failed. {why}")))?;
        match receipt.status {
            200 if genuine_id(&self.secret, &receipt.headers, &receipt.body) == Some(&answer_id(&id)) => {
                String::from_utf8(receipt.body).map_err(off_protocol)
            }
            200 => Err(failed("gave an answer that was not signed for this call", check_secret)),
            401 => Err(failed("refused the call's signature", check_secret)),
            status => Err(failed(&format!("answered with status {status}"), "Check sandbox_url")),
        }
    }

    fn redact(&self, text: String) -> String {
        Redactor::new([self.secret.expose_secret()]).redact(&text).into_owned()
    }
}

pub struct Caller(pub Arc<dyn Carrier>);

impl Caller {
    pub async fn call<T: DeserializeOwned>(&self, call: &Call<Box<RawValue>>) -> Result<T> {
        let answer = self.exchange(call).await.map_err(|problem| self.vet(problem))?;
        answer
            .into_result()
            .map_err(|problem| self.vet(failure(format!("The executor said: {}", problem.message))))
    }

    async fn exchange<T: DeserializeOwned>(&self, call: &Call<Box<RawValue>>) -> Result<Fallible<T>> {
        let patience =
            if matches!(call, Call::Hello | Call::Close { .. }) { SHORT_CALL_LIMIT } else { CALL_LIMIT };
        let answer = self.0.carry(serde_json::to_string(call).map_err(unwritable)?, patience).await?;
        serde_json::from_str(&answer).map_err(off_protocol)
    }

    /// An executor may report what a page did. It may not pose as the gate, a reviewer or the store.
    pub fn vet(&self, Problem { code, message }: Problem) -> Problem {
        use Code::*;
        let mut message = self.0.redact(message);
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        match code {
            TargetNotFound | TargetAmbiguous | TargetStale | TargetNotReady | ValueNotAccepted
            | StepNotUnderstood | UnexpectedDialog | DownloadFailed | SiteUnreachable | SiteError
            | WebsiteNotSecure | InvalidInput | TooLarge | ExecutorFailed => Problem::new(code, message),
            _ => failure(format!("The executor said: {message}")),
        }
    }
}
