//! Against the real `oidc-provider`.

use serde_json::{from_value, json};
use steadyhand_core::{Code, Result};
use steadyhand_identity::{Claims, OpenId, Pending};
use steadyhand_testkit::OpenIdProvider;
use url::Url;

/// Nothing is ever sent to it.
pub const REDIRECT: &str = "https://steadyhand.example.com/callback";

pub fn parameter(url: &Url, name: &str) -> String {
    url.query_pairs().find(|(key, _)| key == name).unwrap_or_else(|| panic!("no {name} in {url}")).1.into()
}

struct Visit {
    settings: OpenId,
    /// As it would be kept in a cookie.
    pending: serde_json::Value,
    callback: Url,
}

impl Visit {
    async fn to(provider: &OpenIdProvider, login: &str) -> Self {
        let settings =
            OpenId { issuer: provider.issuer.parse().unwrap(), client_id: provider.client_id.clone() };
        let (url, pending) = settings.begin(&REDIRECT.parse().unwrap()).await.unwrap();
        Self {
            settings,
            pending: json!(pending),
            callback: provider.sign_in(url.as_str(), login).parse().unwrap(),
        }
    }

    async fn finish(&self, secret: &str) -> Result<Claims> {
        let pending: Pending = from_value(self.pending.clone()).unwrap();
        let [state, code] = ["state", "code"].map(|name| parameter(&self.callback, name));
        self.settings.finish(Some(&secret.into()), &REDIRECT.parse().unwrap(), &pending, &state, &code).await
    }
}

#[tokio::test]
async fn a_person_signs_in_and_stays_the_same_subject() {
    let provider = OpenIdProvider::start(REDIRECT);
    let sign_in =
        async |login| Visit::to(&provider, login).await.finish(&provider.client_secret).await.unwrap();
    let ana = Claims {
        subject: format!("{} ana", provider.issuer),
        email: Some("ana@example.com".into()),
        email_verified: true,
        name: Some("ana".into()),
        roles: vec!["Maker".into(), "Reviewer".into()],
    };
    assert_eq!(sign_in("ana+Maker+Reviewer").await, ana);
    assert_eq!(sign_in("ana").await, Claims { roles: vec![], ..ana });
}

#[tokio::test]
async fn a_code_works_once_for_its_own_browser_and_client() {
    let provider = OpenIdProvider::start(REDIRECT);
    let refused = async |visit: &Visit, secret: &str, why: &str| {
        let problem = visit.finish(secret).await.unwrap_err();
        assert_eq!(problem.code, Code::Unauthenticated);
        assert!(problem.message.contains(why) && !problem.message.contains(secret), "{problem}");
    };
    for (part, why) in
        [("state", "this browser"), ("verifier", "invalid_grant"), ("nonce", "another sign-in")]
    {
        let mut visit = Visit::to(&provider, "ana").await;
        visit.pending[part] = json!("a".repeat(43));
        refused(&visit, &provider.client_secret, why).await;
    }
    let visit = Visit::to(&provider, "ana").await;
    refused(&visit, "mistyped", "invalid_client").await;
    visit.finish(&provider.client_secret).await.unwrap();
    refused(&visit, &provider.client_secret, "invalid_grant").await;
}
