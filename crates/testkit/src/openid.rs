//! A real OpenID Connect provider, and a person who signs in at it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use url::{Url, form_urlencoded};

use crate::fetch::fetch;

/// npm's `oidc-provider` on loopback, with one client. It stops on drop.
pub struct OpenIdProvider {
    pub issuer: String,
    pub client_id: String,
    pub client_secret: String,
    server: Child,
}

impl OpenIdProvider {
    pub fn start(redirect: &str) -> Self {
        // The secret has characters that a client must encode.
        let (client_id, client_secret) = ("steadyhand".to_owned(), "secret+of:the%provider".to_owned());
        let server = Command::new("node")
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/sites/openid/provider.mjs"))
            .args([&client_id, &client_secret, redirect])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut provider =
            Self { issuer: String::new(), client_id, client_secret, server: server.expect("node") };
        let output = BufReader::new(provider.server.stdout.as_mut().expect("its output"));
        let issuer = output.lines().map_while(Result::ok).find(|line| line.starts_with("http://"));
        provider.issuer = issuer.expect("the provider: run this through `scripts/with packages --`");
        provider
    }

    /// Signs in and consents in a fresh session, and gives the address that the provider sends the browser to.
    ///
    /// The login `ana+Maker+Reviewer` is the subject `ana`, with the verified address `ana@example.com`
    /// and those two roles.
    pub fn sign_in(&self, authorize_url: &str, login: &str) -> String {
        sign_in_at(&self.issuer, authorize_url, login)
    }
}

pub(crate) fn sign_in_at(issuer: &str, authorize_url: &str, login: &str) -> String {
    let mut url = Url::parse(authorize_url).expect("an address");
    let is_here = |url: &Url| url.origin().ascii_serialization() == issuer;
    assert!(is_here(&url), "{url} is not at the provider");
    let (mut jar, mut form) = (BTreeMap::new(), None::<String>);
    for _ in 0..20 {
        let cookies: Vec<String> = jar.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let page = fetch(&url, &cookies.join("; "), form.take().as_deref()).expect("the provider's answer");
        let set = page.headers("set-cookie").filter_map(|cookie| cookie.split(';').next()?.split_once('='));
        jar.extend(set.map(|(name, value)| (name.to_owned(), value.to_owned())));
        if let Some(location) = page.headers("location").next() {
            url = url.join(location).expect("an address");
            if !is_here(&url) {
                return url.into();
            }
        } else {
            let after = page.body.split_once(r#"name="prompt" value=""#).map(|(_, after)| after);
            let prompt = after.and_then(|after| after.split('"').next());
            let prompt = prompt.unwrap_or_else(|| panic!("the provider shows no form: {}", page.body));
            let fields = [("prompt", prompt), ("login", login), ("password", "any")];
            form = Some(form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish());
        }
    }
    panic!("the provider never sent the browser back");
}

impl Drop for OpenIdProvider {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
