//! Signing in by a password or a link, and signing out.

use super::callers::{Caller, Issued, Pass, PassKind};
use super::people::{BUILT_IN, Person, plain_email};
use super::reply::{Outcome, Time, refuse};
use super::{Service, off_the_loop};
use schemars::JsonSchema;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::Code;
use url::Url;

const HOUR: i64 = 60 * 60;
const SIGN_IN_LASTS: i64 = 12 * HOUR;
const LINK_LASTS: i64 = 24 * HOUR;

/// Either `email` and `password`, or `link`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SignInRequest {
    email: String,
    password: String,
    /// What follows the `#` in a sign-in link.
    link: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SignInOptions {
    pub single_sign_on: bool,
}

impl Service {
    pub async fn sign_in_options(&self) -> Outcome<SignInOptions> {
        Ok(SignInOptions { single_sign_on: self.settings().await?.openid.is_some() })
    }

    /// `source` is where the attempt comes from.
    pub async fn sign_in(&self, source: &str, request: SignInRequest) -> Outcome<Issued> {
        let Some(link) = request.link else {
            let person = self.check_password(source, &plain_email(&request.email), request.password).await?;
            return self.admit(&person, "password").await;
        };
        let _changing = self.changing().await?;
        let Caller { person, pass, .. } = self.holder_of(&link, |kind| kind == PassKind::Link).await?;
        self.deed().remove_all(pass.as_slice()).commit().await?;
        self.admit(&person, "link").await
    }

    pub async fn sign_out(&self, caller: &Caller) -> Outcome<Person> {
        if let Some(pass) = caller.pass.as_ref().filter(|pass| pass.kind == PassKind::SignIn) {
            let deed = self.deed().remove::<Pass>(&pass.id);
            deed.audit(caller.email(), "person.signed_out", caller.email(), json!({})).commit().await?;
        }
        Ok(caller.person.clone())
    }

    /// Good once, and in place of any earlier one. The secret is in the fragment, which reaches no log.
    pub async fn sign_in_link(&self, caller: &Caller, id: &str) -> Outcome<Url> {
        let person =
            if id == BUILT_IN { Person::built_in() } else { self.found(id, |_: &Person| true).await? };
        if person.id == BUILT_IN && caller.person.id != BUILT_IN {
            return refuse(Code::Forbidden, "Its link comes from `steadyhand admin link`, on the server.");
        }
        let mut earlier = self.passes_of(&person.email).await?;
        earlier.retain(|pass| pass.kind == PassKind::Link);
        let Issued { pass, token } =
            Issued::new(PassKind::Link, &person.email, Time::now().plus_seconds(LINK_LASTS))?;
        let deed = self.deed().remove_all(&earlier).put(&pass);
        deed.audit(caller.email(), "person.link_made", &person.email, json!({})).commit().await?;
        let mut link = self.link("/sign-in").await?;
        link.set_fragment(Some(&token));
        Ok(link)
    }

    pub(super) async fn admit(&self, person: &Person, how: &str) -> Outcome<Issued> {
        let issued = Issued::new(PassKind::SignIn, &person.email, Time::now().plus_seconds(SIGN_IN_LASTS))?;
        let deed = self.deed().put(&issued.pass);
        deed.audit(&person.email, "person.signed_in", &person.email, json!({"by": how})).commit().await?;
        Ok(issued)
    }

    pub(super) async fn check_password(
        &self,
        source: &str,
        email: &str,
        password: String,
    ) -> Outcome<Person> {
        self.throttle.admit(source, email)?;
        let person = self.person(email).await?;
        let hash = self.secret_of(person.as_ref().map_or("", |person| &person.id)).await?;
        let turn = self.throttle.turn_to_hash().await;
        let matches = off_the_loop(move || {
            let hash = hash.as_ref().map(ExposeSecret::expose_secret);
            Ok(steadyhand_identity::password_matches(hash, &password.into()))
        });
        let matches = matches.await?;
        drop(turn);
        match person {
            Some(person) if matches && !person.disabled => {
                self.throttle.forgive(source, email);
                Ok(person)
            }
            // What was typed for an unknown address may be a password.
            person => {
                let subject = person.map(|person| person.email).unwrap_or_default();
                self.deed()
                    .audit("", "person.sign_in_refused", &subject, json!({"from": source}))
                    .commit()
                    .await?;
                refuse(Code::Unauthenticated, "That address and password do not match. Try again.")
            }
        }
    }
}
