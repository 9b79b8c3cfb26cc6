//! Where a model's requests go, and what they show there.

use crate::Environment;
use crate::provider::Provider::{self, *};
use reqwest::header::{HeaderMap, HeaderValue};
use steadyhand_core::host::is_secure;
use steadyhand_core::redact::Redactor;
use url::{Host, Url};

const ANTHROPIC_VERSION: &str = "2026-10-21";
const OLLAMA_PORT: u16 = 11434;

pub(crate) struct Endpoint {
    pub provider: Provider,
    pub url: Url,
    pub headers: HeaderMap,
    /// Where the key came from, if one is sent.
    pub key_variable: Option<&'static str>,
    pub redactor: Redactor,
}

impl Endpoint {
    pub fn new(provider: Provider, id: &str, environment: &Environment) -> Result<Self, String> {
        // Ollama's key is for its cloud, and means nothing to a server of one's own.
        let wanted = |url: &Url| provider != Ollama || url.scheme() == "https";
        let key = environment.first(provider.key_variables());
        if key.is_none() && provider.is_cloud() {
            return Err(format!("it needs a key. Set {}.", provider.key_variables().join(" or ")));
        }
        let url = complete(provider, base(provider, environment)?, id, environment);
        let key = key.filter(|_| wanted(&url));
        if key.is_some() && !is_secure(&url) && (provider.is_cloud() || !is_private(&url)) {
            let variable = provider.address_variable();
            return Err(format!("its key would travel unencrypted. Start {variable} with https://."));
        }

        let mut headers = HeaderMap::new();
        let mut add = |header: &'static str, variable: &str, value: &str| {
            let mut value = HeaderValue::from_str(value).map_err(|_| {
                format!("{variable} has a line break or another stray character in it. Set it again.")
            })?;
            value.set_sensitive(true);
            headers.insert(header, value);
            Ok::<_, String>(())
        };
        match key {
            Some((variable, key)) if provider == Gemini => add("x-goog-api-key", variable, key)?,
            Some((variable @ "AZURE_OPENAI_API_KEY", key)) if url.query().is_some() => {
                add("api-key", variable, key)?;
            }
            Some((variable, key)) => add("authorization", variable, &format!("Bearer {key}"))?,
            None => {}
        }
        for (header, variable) in
            [("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")]
        {
            if let (OpenAi, Some(value)) = (provider, environment.get(variable)) {
                add(header, variable, value)?;
            }
        }
        if provider == Anthropic {
            headers.insert("anthropic-version", HeaderValue::from_static(ANTHROPIC_VERSION));
        }
        let (key_variable, key) = key.unzip();
        let redactor = Redactor::new(key.into_iter().chain(url.password()));
        Ok(Self { provider, url, headers, key_variable, redactor })
    }
}

fn base(provider: Provider, environment: &Environment) -> Result<Url, String> {
    let variable = provider.address_variable();
    let given = environment.get(variable).or(provider.usual_address());
    let given = given.ok_or_else(|| format!("it needs the server's address. Set {variable}."))?;
    let url =
        if provider == Ollama && !given.contains("://") { bare_host(given) } else { given.parse().ok() };
    let mut url = url
        .filter(|url: &Url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| format!("{variable} is not an address. Start it with https:// or http://."))?;
    // A server told to listen everywhere is reached on loopback.
    if matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        url.set_host(Some("127.0.0.1")).ok();
    }
    Ok(url)
}

/// Ollama's own notation: `host`, `host:port` or `:port`.
fn bare_host(given: &str) -> Option<Url> {
    let host = if given.starts_with(':') { "127.0.0.1" } else { "" };
    // A scheme with no default port, so that a written `:80` is told from none.
    let url: Url = format!("ollama://{host}{given}").parse().ok()?;
    format!("http://{}:{}{}", url.host_str()?, url.port().unwrap_or(OLLAMA_PORT), url.path()).parse().ok()
}

fn complete(provider: Provider, mut url: Url, id: &str, environment: &Environment) -> Url {
    let given = url.path().trim_end_matches('/').to_owned();
    let root = given.strip_suffix("/v1").unwrap_or(&given);
    let path = match provider {
        Anthropic => format!("{root}/v1/messages"),
        Ollama => format!("{root}/api/chat"),
        Gemini => {
            format!("{root}/{}/models", environment.get("GOOGLE_GENAI_API_VERSION").unwrap_or("v1beta"))
        }
        Azure => {
            let dated =
                |version: &&str| root == given && version.starts_with(|first: char| first.is_numeric());
            let version = environment.get("OPENAI_API_VERSION").filter(dated);
            url.set_query(version.map(|version| format!("api-version={version}")).as_deref());
            let root = root.strip_suffix("/openai").unwrap_or(root);
            format!("{root}/openai{}/responses", if version.is_some() { "" } else { "/v1" })
        }
        OpenAi | LlamaCpp | Vllm | Compatible => {
            let base = if given.is_empty() { "/v1" } else { &given };
            format!("{base}/{}", if provider == OpenAi { "responses" } else { "chat/completions" })
        }
    };
    url.set_path(&path);
    if let (Gemini, Ok(mut segments)) = (provider, url.path_segments_mut()) {
        segments.push(&format!("{id}:generateContent"));
    }
    url
}

/// On the user's own network, going by the address alone.
fn is_private(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_private(),
        Some(Host::Ipv6(address)) => address.is_unique_local(),
        Some(Host::Domain(name)) => {
            !name.contains('.') || name.ends_with(".local") || name.ends_with(".internal")
        }
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_each_vendor_reads_them() {
        let gemini = "https://generativelanguage.googleapis.com/v1beta/models/a%2Fb%3F:generateContent";
        for (provider, given, expected) in [
            (Anthropic, "", "https://api.anthropic.com/v1/messages"),
            (Anthropic, "https://gate.test/claude/v1/", "https://gate.test/claude/v1/messages"),
            (OpenAi, "", "https://api.openai.com/v1/responses"),
            (Azure, "https://a.test/", "https://a.test/openai/v1/responses"),
            (Azure, "https://a.test/openai/v1", "https://a.test/openai/v1/responses"),
            (Gemini, "", gemini),
            (Ollama, "", "http://localhost:11434/api/chat"),
            (Ollama, "0.0.0.0", "http://127.0.0.1:11434/api/chat"),
            (Ollama, ":9", "http://127.0.0.1:9/api/chat"),
            (Ollama, "box:80", "http://box/api/chat"),
            (Ollama, "https://box/v1", "https://box/api/chat"),
            (Vllm, "http://box:8000", "http://box:8000/v1/chat/completions"),
            (Compatible, "https://a.test/api/v4", "https://a.test/api/v4/chat/completions"),
        ] {
            let variables = [(provider.address_variable(), given), (provider.key_variables()[0], "key")];
            let endpoint = Endpoint::new(provider, "a/b?", &variables.into_iter().collect()).unwrap();
            assert_eq!(endpoint.url.as_str(), expected);
        }
    }
}
