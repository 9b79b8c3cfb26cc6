//! People. Other records name one by her mail address, so that never changes, and nobody is ever deleted.

use super::callers::{Caller, Pass, PassKind, Role};
use super::reply::{Outcome, Page, Paging, Time, refuse, short_text};
use super::sealed::Sealed;
use super::{Service, new_id, off_the_loop};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::{Code, Result};
use steadyhand_store::{Kept, Query};

/// The id and the address of the built-in administrator.
pub(super) const BUILT_IN: &str = "admin";

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Person {
    pub id: String,
    pub email: String,
    pub name: String,
    pub role: Role,
    pub disabled: bool,
    /// Who she is to the OpenID provider.
    pub subject: Option<String>,
    pub created_at: Time,
}

impl Kept for Person {
    const KIND: &'static str = "person";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        Some(self.email.clone())
    }

    fn tags(&self) -> Vec<String> {
        self.subject.iter().map(|subject| format!("subject:{subject}")).collect()
    }
}

impl Person {
    pub(super) fn new(email: String, name: String, role: Role) -> Self {
        Self { id: new_id(), email, name, role, disabled: false, subject: None, created_at: Time::now() }
    }

    pub(super) fn built_in() -> Self {
        let person = Self::new(BUILT_IN.to_owned(), "Administrator".to_owned(), Role::Administrator);
        Self { id: BUILT_IN.to_owned(), created_at: Time(jiff::Timestamp::UNIX_EPOCH), ..person }
    }

    pub(super) fn is_administrator(&self) -> bool {
        self.role == Role::Administrator
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewPerson {
    pub email: String,
    pub name: Option<String>,
    pub role: Role,
    /// With none, she signs in by a link or through OpenID Connect.
    pub password: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PersonChange {
    pub name: Option<String>,
    pub role: Option<Role>,
    /// Disabling her ends her sign-ins, tokens and runs.
    pub disabled: Option<bool>,
    /// A new password ends her sign-ins.
    pub password: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewPassword {
    /// Needed if she has one.
    pub current: Option<String>,
    pub password: String,
}

pub(super) fn plain_email(email: &str) -> String {
    email.trim().to_lowercase()
}

impl Service {
    pub async fn person(&self, email: &str) -> Result<Option<Person>> {
        if email == BUILT_IN {
            Ok(Some(Person::built_in()))
        } else {
            self.team.by_alias(&plain_email(email)).await
        }
    }

    pub async fn people(&self, paging: &Paging) -> Outcome<Page<Person>> {
        Ok(self.page(Query::default(), paging).await?)
    }

    pub async fn add_person(&self, caller: &Caller, new: NewPerson) -> Outcome<Person> {
        let email = plain_email(&short_text("email", &new.email, 254)?);
        if !steadyhand_outbound::is_mail_address(&email) {
            return refuse(Code::InvalidInput, "`email` is no mail address. Write it as name@example.com.");
        }
        let name = short_text("name", new.name.as_ref().unwrap_or(&email), 254)?;
        let person = Person::new(email, name, new.role);
        let deed = self.deed().put(&person).put_all(&self.hashed(&person, new.password).await?);
        deed.audit(caller.email(), "person.added", &person.email, json!({"role": person.role}))
            .commit()
            .await?;
        Ok(person)
    }

    pub async fn change_person(&self, caller: &Caller, id: &str, change: PersonChange) -> Outcome<Person> {
        let _changing = self.changing().await?;
        let mut person = self.found(id, |_: &Person| true).await?;
        if let Some(name) = &change.name {
            person.name = short_text("name", name, 254)?;
        }
        person.role = change.role.unwrap_or(person.role);
        person.disabled = change.disabled.unwrap_or(person.disabled);
        let password = self.hashed(&person, change.password).await?;
        let mut ended = self.passes_of(&person.email).await?;
        ended.retain(|pass| person.disabled || !password.is_empty() && pass.kind != PassKind::Token);
        let details =
            json!({"role": person.role, "disabled": person.disabled, "new_password": !password.is_empty()});
        let deed = self.deed().put(&person).put_all(&password).remove_all(&ended);
        deed.audit(caller.email(), "person.changed", &person.email, details).commit().await?;
        Ok(person)
    }

    /// Her other sign-ins end.
    pub async fn set_own_password(&self, caller: &Caller, new: NewPassword) -> Outcome<Person> {
        let person = &caller.person;
        let by_token = caller.pass.as_ref().is_none_or(|pass| pass.kind == PassKind::Token);
        if person.id == BUILT_IN || person.subject.is_some() || by_token {
            let message = "Only someone with a local account sets her password, after signing in by a password or link.";
            return refuse(Code::Conflict, message);
        }
        if self.secret_of(&person.id).await?.is_some() {
            self.check_password(&person.email, &person.email, new.current.unwrap_or_default()).await?;
        }
        let is_this_one = |pass: &Pass| caller.pass.as_ref().is_some_and(|own| own.id == pass.id);
        let mut ended = self.passes_of(&person.email).await?;
        ended.retain(|pass| pass.kind != PassKind::Token && !is_this_one(pass));
        let deed = self.deed().put_all(&self.hashed(person, Some(new.password)).await?).remove_all(&ended);
        deed.audit(caller.email(), "person.password_set", &person.email, json!({})).commit().await?;
        Ok(person.clone())
    }

    async fn hashed(&self, person: &Person, password: Option<String>) -> Result<Vec<Sealed>> {
        let Some(password) = password else { return Ok(Vec::new()) };
        let _turn = self.throttle.turn_to_hash().await;
        let hash = off_the_loop(move || steadyhand_identity::hash_password(&password.into())).await?;
        Ok(vec![self.seal(&person.id, hash)?])
    }
}
