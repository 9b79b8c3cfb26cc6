//! The only way out, for a server and for every address that its metadata names.

use rmcp::transport::{OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRequest};
use std::sync::Arc;
use std::time::Duration;
use steadyhand_core::problem::root_cause;
use url::Url;

const OAUTH_PATIENCE: Duration = Duration::from_secs(15);
const LONGEST_OAUTH_ANSWER: usize = 256 << 10;

type Check = dyn Fn(&Url) -> Result<(), String> + Send + Sync;

#[derive(Clone)]
pub struct Network {
    pub(crate) client: reqwest::Client,
    pub(crate) check: Arc<Check>,
}

impl Network {
    /// `client` vets the names that it resolves, follows no redirect and resends nothing.
    /// `check` vets an address as it is written, and says why not.
    pub fn new(
        client: reqwest::Client,
        check: impl Fn(&Url) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self { client, check: Arc::new(check) }
    }

    pub(crate) async fn fetch(
        &self,
        mut request: reqwest::Request,
    ) -> Result<http::Response<Vec<u8>>, String> {
        (self.check)(request.url())?;
        *request.timeout_mut() = Some(OAUTH_PATIENCE);
        let mut response = self.client.execute(request).await.map_err(|error| cause(&error))?;
        let mut whole = http::Response::new(Vec::new());
        (*whole.status_mut(), *whole.headers_mut()) = (response.status(), response.headers().clone());
        while let Some(chunk) = response.chunk().await.map_err(|error| cause(&error))? {
            whole.body_mut().extend(chunk);
            if whole.body().len() > LONGEST_OAUTH_ANSWER {
                return Err(format!("its answer is over {} KiB", LONGEST_OAUTH_ANSWER >> 10));
            }
        }
        Ok(whole)
    }
}

impl OAuthHttpClient for Network {
    fn execute(&self, request: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async move { Ok(self.fetch(request.request.try_into()?).await?) })
    }
}

/// The error's own words would hold the address, and so perhaps a key.
pub(crate) fn cause(error: &reqwest::Error) -> String {
    let cause = std::error::Error::source(error).map(|source| root_cause(source).to_string());
    cause.as_deref().unwrap_or("the request failed").trim_end_matches('.').to_owned()
}
