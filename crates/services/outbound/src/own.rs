//! Calls to the deployment's own servers, at addresses that its operator gave.

use std::time::Duration;

use reqwest::{Client, RequestBuilder, StatusCode, Upgraded, redirect, retry};
use serde::Deserialize;
use steadyhand_core::host::{is_loopback, is_secure};
use steadyhand_core::problem::root_cause;
use steadyhand_core::{Code, Problem, Result};
use url::Url;

use crate::causes::{advice, is_wrong_scheme};
use crate::http::{IDLE, trusting};

const PATIENCE: Duration = Duration::from_secs(10);
const CONNECTING: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Refusal {
    error: Problem,
}

/// A worker's server. A proxy that the environment names is used, unless the server is on loopback.
pub struct OwnServer {
    client: Client,
    url: Url,
    key: String,
}

impl OwnServer {
    pub fn new(url: Url, key: String) -> Result<Self> {
        if !matches!(url.scheme(), "http" | "https") || !is_secure(&url) {
            let message = "Runs carry passwords, so the server's address must start with https://. Plain http:// is for loopback only.";
            return Err(Problem::new(Code::InvalidInput, message));
        }
        let builder = steadyhand_https::builder_for(&url).http1_only().redirect(redirect::Policy::none());
        Ok(Self { client: trusting(builder)?, url, key })
    }

    /// A refusal keeps the server's own code. No answer is `SiteUnreachable`.
    pub async fn get(&self, path: &str) -> Result<serde_json::Value> {
        self.send(self.request(path, Vec::new())).await?.json().await.map_err(|error| self.unreachable(error))
    }

    pub async fn upgrade(
        &self,
        path: &str,
        query: &impl serde::Serialize,
        headers: Vec<(&str, String)>,
    ) -> Result<Upgraded> {
        let response = self.send(self.request(path, headers).query(query)).await?;
        response.upgrade().await.map_err(|error| self.unreachable(error))
    }

    fn request(&self, path: &str, headers: Vec<(&str, String)>) -> RequestBuilder {
        let mut url = self.url.clone();
        url.set_path(path);
        let request = self.client.get(url).bearer_auth(&self.key).timeout(PATIENCE);
        headers.into_iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    async fn send(&self, request: RequestBuilder) -> Result<reqwest::Response> {
        let response = request.send().await.map_err(|error| self.unreachable(error))?;
        let status = response.status();
        if status.is_success() || status == StatusCode::SWITCHING_PROTOCOLS {
            return Ok(response);
        }
        let stranger = format!("{} answered {status}. Check that it is a Steadyhand server.", self.url);
        let refusal = response.json::<Refusal>().await;
        Err(refusal.map_or_else(|_| Problem::new(Code::SiteUnreachable, stranger), |refusal| refusal.error))
    }

    fn unreachable(&self, error: reqwest::Error) -> Problem {
        let cause = root_cause(&error).to_string();
        // Further off, something in between may answer for a while, so it is worth trying again.
        let is_mistaken = is_wrong_scheme(&cause) && is_loopback(&self.url);
        Problem::new(
            if is_mistaken { Code::InvalidInput } else { Code::SiteUnreachable },
            format!("{} gave no answer ({cause}). {}", self.url, advice(&cause)),
        )
    }
}

/// The other replicas. What they send each other is encrypted already, so plain HTTP will do.
pub struct Replicas(Client);

impl Replicas {
    pub fn new() -> Result<Self> {
        let builder = Client::builder().no_proxy().redirect(redirect::Policy::none()).retry(retry::never());
        trusting(builder.connect_timeout(CONNECTING).pool_idle_timeout(IDLE)).map(Self)
    }

    /// It is sent once. The error is in words.
    pub async fn post(&self, url: Url, body: String, patience: Duration) -> Result<String, String> {
        let posting = async {
            self.0.post(url).body(body).timeout(patience).send().await?.error_for_status()?.text().await
        };
        posting.await.map_err(|error| root_cause(&error).to_string())
    }
}
