//! Who is calling: roles, scopes, and the passes that prove it.

use super::digests::Digest;
use super::people::Person;
use super::reply::{Outcome, Page, Paging, Time, refuse, short_text};
use super::{Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::{Code, Result};
use steadyhand_store::{Kept, Query};

const DAY: i64 = 24 * 60 * 60;
const USUAL_DAYS: u16 = 90;

/// Each may do all that those before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    User,
    Reviewer,
    Maker,
    Administrator,
}

/// What a token may be used for, within its owner's role.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Read,
    Run,
    Review,
    Author,
    /// Her credentials, tokens and webhooks.
    Account,
    Admin,
}

const EVERY_SCOPE: [Scope; 6] =
    [Scope::Read, Scope::Run, Scope::Review, Scope::Author, Scope::Account, Scope::Admin];

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Caller {
    #[serde(flatten)]
    pub person: Person,
    pub scopes: Vec<Scope>,
    #[serde(skip)]
    pub(super) pass: Option<Pass>,
}

impl Caller {
    /// Whoever can open the home, or has `STEADYHAND_ADMIN_TOKEN`.
    pub fn built_in_administrator() -> Self {
        Self { person: Person::built_in(), scopes: EVERY_SCOPE.into(), pass: None }
    }

    pub fn require(&self, role: Role, scope: Scope) -> Outcome<()> {
        if self.person.role < role {
            return refuse(
                Code::Forbidden,
                format!("This needs the role {}. Ask an administrator.", json!(role)),
            );
        }
        if !self.scopes.contains(&scope) {
            return refuse(Code::Forbidden, format!("This needs a token with the scope {}.", json!(scope)));
        }
        Ok(())
    }

    pub(super) fn email(&self) -> &str {
        &self.person.email
    }

    pub(super) fn is_administrator(&self) -> bool {
        self.person.is_administrator()
    }

    /// When a token or key that she makes now expires. None outlasts the token that made it.
    pub(super) fn expiry_in(&self, days: Option<u16>) -> Time {
        let wanted = Time::now().plus_seconds(i64::from(days.unwrap_or(USUAL_DAYS)) * DAY);
        let parent = self.pass.as_ref().filter(|parent| parent.kind == PassKind::Token);
        parent.map_or(wanted, |parent| parent.expires_at.min(wanted))
    }

    pub(super) fn is_or_administers(&self, email: &str) -> bool {
        self.email() == email || self.is_administrator()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PassKind {
    Token,
    SignIn,
    /// Good once, for a sign-in.
    Link,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Pass {
    pub id: String,
    pub kind: PassKind,
    pub name: String,
    pub owner: String,
    pub scopes: Vec<Scope>,
    pub created_at: Time,
    pub expires_at: Time,
    digest: Digest,
}

impl Kept for Pass {
    const KIND: &'static str = "token";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        self.digest.alias()
    }

    fn tags(&self) -> Vec<String> {
        vec![format!("owner:{}", self.owner)]
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Issued {
    #[serde(flatten)]
    pub pass: Pass,
    /// Shown this once.
    pub token: String,
}

impl Issued {
    pub(super) fn new(kind: PassKind, owner: &str, expires_at: Time) -> Result<Self> {
        let (token, digest) = Digest::issue("sh_")?;

        let pass = Pass {
            id: new_id(),
            kind,
            name: String::new(),
            owner: owner.to_owned(),
            scopes: EVERY_SCOPE.into(),
            created_at: Time::now(),
            expires_at,
            digest,
        };
        Ok(Self { pass, token })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    pub name: String,
    pub scopes: Vec<Scope>,
    /// 90 by default.
    pub days: Option<u16>,
}

impl Service {
    pub async fn authenticate(&self, token: &str) -> Outcome<Caller> {
        self.holder_of(token, |kind| kind != PassKind::Link).await
    }

    pub(super) async fn holder_of(&self, token: &str, fits: impl Fn(PassKind) -> bool) -> Outcome<Caller> {
        let pass: Option<Pass> = self.opened_by(&Digest::of(token)).await?;
        if let Some(pass) = pass.filter(|pass| fits(pass.kind) && pass.expires_at > Time::now())
            && let Some(person) = self.person(&pass.owner).await?.filter(|person| !person.disabled)
        {
            return Ok(Caller { person, scopes: pass.scopes.clone(), pass: Some(pass) });
        }
        refuse(
            Code::Unauthenticated,
            "That token, link or sign-in is unknown, used or expired. Get a new one.",
        )
    }

    pub(super) async fn passes_of(&self, email: &str) -> Result<Vec<Pass>> {
        self.team.list(Query::tagged(format!("owner:{email}"))).await
    }

    /// An administrator gets everybody's.
    pub async fn tokens(&self, caller: &Caller, paging: &Paging) -> Outcome<Page<Pass>> {
        let is_shown = |pass: &Pass| pass.kind == PassKind::Token && caller.is_or_administers(&pass.owner);
        Ok(self.page_of(Query::default(), paging, is_shown).await?)
    }

    /// A token makes none that could do more than itself, or last longer.
    pub async fn make_token(&self, caller: &Caller, new: NewToken) -> Outcome<Issued> {
        if new.scopes.is_empty() {
            return refuse(
                Code::InvalidInput,
                "A token with no scopes could do nothing. Give it one, such as read.",
            );
        }
        new.scopes.iter().try_for_each(|scope| caller.require(Role::User, *scope))?;
        let mut issued = Issued::new(PassKind::Token, caller.email(), caller.expiry_in(new.days))?;
        let pass = &mut issued.pass;
        (pass.name, pass.scopes) = (short_text("name", &new.name, 200)?, new.scopes);
        let details = json!({"name": pass.name, "scopes": pass.scopes});
        self.deed().put(pass).audit(caller.email(), "token.made", &pass.id, details).commit().await?;
        Ok(issued)
    }

    pub async fn revoke_token(&self, caller: &Caller, id: &str) -> Outcome<Pass> {
        let pass = self.found(id, |pass: &Pass| caller.is_or_administers(&pass.owner)).await?;
        let deed = self.deed().remove::<Pass>(id);
        deed.audit(caller.email(), "token.revoked", id, json!({"name": pass.name})).commit().await?;
        Ok(pass)
    }
}
