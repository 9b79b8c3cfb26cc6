//! A person's tokens for one server, and the exchanges that give them.

use crate::{Credential, Network};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use steadyhand_core::{Code, Problem, Result};
use url::{Url, form_urlencoded};

/// A token is renewed this many seconds before it ends, or half-way if that is later.
const MARGIN: i64 = 30;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Client {
    pub id: String,
    pub secret: Option<String>,
    pub posts_secret: bool,
    pub token_url: Url,
    pub resource: Option<String>,
}

/// It holds secrets.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tokens {
    client: Client,
    access: String,
    refresh: Option<String>,
    renew_at: Option<i64>,
    pub scopes: Vec<String>,
}

/// An OAuth error's code, if it looks like one. Its description is the server's own words.
pub(crate) fn refusal(code: Option<&str>) -> &str {
    let is_code = |code: &&str| code.len() <= 32 && code.bytes().all(|c| c.is_ascii_lowercase() || c == b'_');
    code.filter(is_code).unwrap_or("no reason given")
}

impl Client {
    /// `Code::AuthRequired` says that the grant is no good, and any other code that it may still be.
    pub async fn redeem(
        self,
        network: &Network,
        grant: &[(&str, &str)],
        scopes: Vec<String>,
    ) -> Result<Tokens> {
        let site = self.token_url.origin().ascii_serialization();
        let failed = |why: &str| {
            let why = why.trim_end_matches('.');
            Problem::new(Code::McpFailed, format!("{site} gave no token: {why}. Try again later."))
        };
        let mut form = grant.to_vec();
        form.extend(self.resource.as_deref().map(|resource| ("resource", resource)));
        let mut request = network.client.post(self.token_url.clone()).header("accept", "application/json");
        let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        match self.secret.as_deref() {
            Some(secret) if !self.posts_secret => {
                request = request.basic_auth(encoded(&self.id), Some(encoded(secret)))
            }
            secret => {
                form.push(("client_id", &self.id));
                form.extend(secret.map(|secret| ("client_secret", secret)));
            }
        }
        let request = request.form(&form).build().map_err(|_| failed("its address is wrong"))?;
        let answer = network.fetch(request).await.map_err(|why| failed(&why))?;
        let given: Value = serde_json::from_slice(answer.body()).unwrap_or_default();
        let text = |name: &str| given[name].as_str().filter(|text| !text.is_empty());
        let Some(access) = text("access_token").filter(|_| answer.status().is_success()) else {
            if text("error").is_none() || !matches!(answer.status().as_u16(), 200 | 400 | 401) {
                return Err(failed(&format!("it answered with HTTP {}", answer.status().as_u16())));
            }
            let message = format!(
                "{site} refused a token ({}). Connect to the MCP server again.",
                refusal(text("error"))
            );
            return Err(Problem::new(Code::AuthRequired, message));
        };
        let lasts = given["expires_in"].as_i64().or_else(|| text("expires_in")?.parse().ok());
        let now = Timestamp::now().as_second();
        Ok(Tokens {
            access: access.to_owned(),
            refresh: text("refresh_token").map(str::to_owned),
            renew_at: lasts.map(|lasts| now.saturating_add(lasts - MARGIN.min(lasts / 2))),
            scopes: text("scope")
                .map_or(scopes, |given| given.split_whitespace().map(str::to_owned).collect()),
            client: self,
        })
    }
}

impl Tokens {
    pub fn credential(&self) -> Credential {
        Credential::Bearer(self.access.clone().into())
    }

    pub fn is_due(&self) -> bool {
        self.refresh.is_some() && self.renew_at.is_some_and(|time| time <= Timestamp::now().as_second())
    }

    /// A refresh token may be good only once: renew one at a time, and keep the result before using it.
    pub async fn renewed(self, network: &Network) -> Result<Self> {
        let Some(refresh) = self.refresh else {
            return Err(Problem::new(
                Code::AuthRequired,
                "Your sign-in to the MCP server has ended. Connect again.",
            ));
        };
        let grant = [("grant_type", "refresh_token"), ("refresh_token", refresh.as_str())];
        let tokens = self.client.redeem(network, &grant, self.scopes).await?;
        Ok(Self { refresh: tokens.refresh.or(Some(refresh)), ..tokens })
    }
}
