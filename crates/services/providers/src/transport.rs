//! One HTTP request, bounded in time and size.

use crate::Environment;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use reqwest::{Client, NoProxy, Proxy, redirect};
use serde_json::Value;
use std::time::Duration;
use steadyhand_core::host::is_loopback;
use steadyhand_core::problem::root_cause;
use steadyhand_https as https;
use url::Url;

const CLOUD_SECONDS: u16 = 180;
/// A processor may take minutes over one prompt.
const LOCAL_SECONDS: u16 = 900;
const CONNECTING: Duration = Duration::from_secs(15);
const MOST_MEGABYTES: usize = 4;

pub(crate) struct Transport {
    pub endpoint: Endpoint,
    client: Client,
    seconds: u16,
}

impl Transport {
    pub fn new(endpoint: Endpoint, environment: &Environment) -> Result<Self, String> {
        let seconds = match environment.get("STEADYHAND_MODEL_TIMEOUT") {
            Some(given) => (given.parse().ok().filter(|seconds| *seconds > 0))
                .ok_or("STEADYHAND_MODEL_TIMEOUT cannot be read. Set it to a number of seconds.")?,
            None if endpoint.provider.is_cloud() => CLOUD_SECONDS,
            None => LOCAL_SECONDS,
        };
        let mut builder = https::builder_for(&endpoint.url)
            .redirect(redirect::Policy::none())
            .retry(reqwest::retry::never())
            .connect_timeout(CONNECTING)
            .timeout(Duration::from_secs(seconds.into()))
            .no_proxy();
        if !is_loopback(&endpoint.url)
            && let Some(proxy) = proxy(&endpoint.url, environment)?
        {
            builder = builder.proxy(proxy);
        }
        let client = https::client(builder, environment.get(https::CA_FILE))?;
        Ok(Self { endpoint, client, seconds })
    }

    pub async fn post(&self, body: &Value, header: Option<(&str, &str)>) -> Result<Value, Fault> {
        let mut request = self.client.post(self.endpoint.url.clone()).headers(self.endpoint.headers.clone());
        if let Some((name, value)) = header {
            request = request.header(name, value);
        }
        let mut response = request.json(body).send().await.map_err(|error| self.broken(error))?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.broken(error))? {
            bytes.extend(chunk);
            if bytes.len() > MOST_MEGABYTES << 20 {
                return Err(self.no_api(&format!("sent more than {MOST_MEGABYTES} MB")));
            }
        }
        let reply: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        // Some gateways report an error under 200. A failed Responses reply is read with its usage.
        let is_error = !reply["error"].is_null() && reply["status"] != "failed";
        if !response.status().is_success() || is_error {
            let text = String::from_utf8_lossy(&bytes);
            return Err(Fault::of_reply(
                &self.endpoint,
                response.status(),
                response.headers(),
                &reply,
                &text,
            ));
        }
        if reply.is_object() { Ok(reply) } else { Err(self.no_api("sent something other than JSON")) }
    }

    fn no_api(&self, what: &str) -> Fault {
        let variable = self.endpoint.provider.address_variable();
        Fault::lasting(format!("{what}. Check that {variable} and any proxy lead to the model's API."))
    }

    fn broken(&self, error: reqwest::Error) -> Fault {
        let variable = self.endpoint.provider.address_variable();
        let error = error.without_url();
        let cause = root_cause(&error).to_string();
        if error.is_timeout() && !error.is_connect() {
            let advice = "Raise STEADYHAND_MODEL_TIMEOUT, or choose a faster model";
            Fault::lasting(format!("did not answer in {} s. {advice}.", self.seconds))
        } else if cause.contains("certificate") {
            let advice = "If a private authority signed it, set STEADYHAND_CA_FILE";
            Fault::lasting(format!("is not trusted ({cause}). {advice}."))
        } else if error.is_connect() && is_loopback(&self.endpoint.url) {
            Fault::lasting(format!("cannot be reached ({cause}). Start the server, or set {variable}."))
        } else {
            Fault::passing(format!("gave no reply ({cause}). Check the network, any proxy, and {variable}."))
        }
    }
}

fn proxy(url: &Url, environment: &Environment) -> Result<Option<Proxy>, String> {
    let own =
        if url.scheme() == "https" { ["https_proxy", "HTTPS_PROXY"] } else { ["http_proxy", "HTTP_PROXY"] };
    let Some((variable, address)) = environment.first(&own) else { return Ok(None) };
    let proxy = Proxy::all(address)
        .map_err(|_| format!("{variable} cannot be read. Write it as http://proxy.example.com:3128."))?;
    let bypass = environment.first(&["no_proxy", "NO_PROXY"]);
    Ok(Some(proxy.no_proxy(bypass.and_then(|(_, hosts)| NoProxy::from_string(hosts)))))
}
