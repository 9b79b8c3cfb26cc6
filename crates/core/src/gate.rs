//! Decides whether an action, request or MCP call may happen, must wait for a person, or is refused.
//!
//! Invariant: `decide` is pure and total, and is the same whoever proposed the effect.
//! Invariant: an address that cannot be parsed is refused.
//!
//! Telling reads from writes belongs to `writes`; holding a request belongs to the engine.

use crate::action::{ActionKind, SecretPart};
use crate::app;
use crate::host::{HostPattern, host_of, is_secure};
use crate::mcp::{Access, McpUse};
use crate::page::{Node, Role};
use crate::request::Request;
use crate::rules::Bounds;
use crate::shape::Shape;
use crate::tool::Tool;
use crate::writes::Class;
use crate::{Code, Problem, Result};
use url::Url;

#[derive(Debug, Clone, PartialEq)]
pub struct Policy {
    pub websites: Vec<HostPattern>,
    pub assets: Vec<HostPattern>,
    pub strict: bool,
    pub enforce_https: bool,
    pub blocked: Vec<ActionKind>,
    pub confirmed: Vec<ActionKind>,
    pub step_budget: u32,
    pub reads: Vec<Shape>,
    pub apps: Vec<String>,
    pub bounds: Bounds,
}

#[derive(Debug, Clone, Copy)]
pub enum Effect<'a> {
    Action {
        kind: ActionKind,
        /// How many actions this run has already taken.
        taken: u32,
        /// Where it navigates, or the app that it launches.
        address: Option<&'a str>,
        secret: Option<SecretUse<'a>>,
    },
    Request {
        request: &'a Request,
        class: Class,
        /// The sites of the credentials whose secret it visibly carries.
        secrets_of: &'a [HostPattern],
    },
    /// Any action in the app that has these product and process names.
    InApp(&'a [String]),
    /// A part of the credential that is stored for the app `owner`, about to be typed in `app`.
    AppSecret { part: SecretPart, owner: Option<&'a str>, app: &'a [String], field: Option<&'a Node> },
    /// Input that could copy a stored password out of the field that holds it.
    PasswordHandling,
    /// An HTTP authentication challenge, to be answered with the credential for `site`.
    Challenge { url: &'a Url, site: Option<&'a HostPattern> },
    /// A tab shows this address.
    Landing(&'a str),
    /// A connection to this host, of which nothing else is known.
    Connection(&'a str),
    /// Any contact with the MCP server at this address.
    McpServer(&'a Url),
    /// A call of one of its tools. A write always waits for a person.
    McpCall(McpUse<'a>),
}

/// A part of a credential about to be typed.
#[derive(Debug, Clone, Copy)]
pub struct SecretUse<'a> {
    pub part: SecretPart,
    /// The site of the credential. `None` if no credential was found.
    pub site: Option<&'a HostPattern>,
    pub field: Option<&'a Node>,
    pub frame: &'a str,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Allow,
    RequireConfirmation,
    Deny(Problem),
}

impl Policy {
    pub fn of(tool: &Tool) -> Self {
        Self {
            websites: tool.websites(),
            assets: tool.access.assets.clone(),
            strict: tool.access.strict,
            enforce_https: tool.access.enforce_https,
            blocked: tool.guardrails.blocked_actions.clone(),
            confirmed: tool.guardrails.require_confirmation.clone(),
            step_budget: tool.guardrails.step_budget,
            reads: tool.guardrails.reads.clone(),
            apps: tool.apps(),
            bounds: Bounds::default(),
        }
    }

    pub fn lists(&self, url: &Url) -> bool {
        self.websites.iter().any(|pattern| pattern.covers(url))
    }

    pub fn decide(&self, effect: &Effect) -> Verdict {
        match self.governing_kind(effect) {
            Err(problem) => Verdict::Deny(problem),
            Ok(Some(kind)) if self.bounds.rules.blocked_actions.contains(&kind) => {
                Verdict::Deny(Problem::new(
                    Code::ActionBlocked,
                    format!("Your organisation's policy lets no tool {kind}. Ask an administrator."),
                ))
            }
            Ok(Some(kind)) if self.blocked.contains(&kind) => Verdict::Deny(Problem::new(
                Code::ActionBlocked,
                format!(
                    "This tool may not {kind}. To allow it, take `{kind}` out of guardrails.blocked_actions."
                ),
            )),
            Ok(Some(kind)) if self.confirmed.contains(&kind) => Verdict::RequireConfirmation,
            Ok(Some(_)) if matches!(effect, Effect::McpCall(_)) => Verdict::RequireConfirmation,
            Ok(_) => Verdict::Allow,
        }
    }

    /// Checks the limits that no person can waive, and gives the kind that guardrails know the effect by.
    fn governing_kind(&self, effect: &Effect) -> Result<Option<ActionKind>> {
        match *effect {
            Effect::Action { kind, taken, address, secret } => {
                if taken >= self.step_budget && kind != ActionKind::Finish {
                    let is_capped = self.bounds.rules.step_budget == Some(self.step_budget);
                    let way_out =
                        if is_capped { "ask an administrator" } else { "raise guardrails.step_budget" };
                    return Err(Problem::new(
                        Code::StepBudgetExhausted,
                        format!(
                            "All {} steps of the budget are used, and the job is not done. \
                             If it needs more, {way_out}.",
                            self.step_budget
                        ),
                    ));
                }
                match address {
                    Some(app) if kind == ActionKind::Launch => self.check_app(&[app.to_owned()])?,
                    Some(address) => self.check_page(&parse(address)?)?,
                    None => {}
                }
                secret.map(check_secret).transpose()?;
                Ok(Some(kind))
            }
            Effect::Request { request, class, secrets_of } => {
                if request.resource.is_document() {
                    self.check_page(&request.url)?;
                } else {
                    self.check_connection(host_of(&request.url).unwrap_or_default())?;
                    self.check_https(&request.url)?;
                }
                check_carried_secret(&request.url, secrets_of)?;
                Ok(class.is_write().then_some(ActionKind::Submit))
            }
            Effect::InApp(names) => self.check_app(names).map(|()| None),
            Effect::AppSecret { part, owner, app, field } => {
                if !owner.is_some_and(|owner| app::is_called(app, owner)) {
                    return Err(no_credential_for_app(app));
                }
                sign_in_field(part, field).map(|_| None)
            }
            Effect::PasswordHandling => Err(Problem::new(
                Code::SecretLeakBlocked,
                "While a field holds a stored password, only Enter, Tab and Escape may be pressed, and nothing dragged.",
            )),
            Effect::Challenge { url, site } => {
                credential_site(site, url)?;
                check_secure_for_secret(url).map(|()| None)
            }
            Effect::Landing(address) => {
                let url = parse(address.strip_prefix("blob:").unwrap_or(address))?;
                let is_empty_page = matches!(url.scheme(), "about" | "chrome-error");
                if is_empty_page { Ok(None) } else { self.check_page(&url).map(|()| None) }
            }
            Effect::Connection(host) => self.check_connection(host).map(|()| None),
            Effect::McpServer(url) => self.bounds.rules.mcp.check_server(url).map(|()| None),
            Effect::McpCall(call) => {
                Ok((self.bounds.rules.mcp.check_use(call)? == Access::Write).then_some(ActionKind::Submit))
            }
        }
    }

    fn check_page(&self, url: &Url) -> Result<()> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Problem::new(
                Code::DomainNotAllowed,
                format!(
                    "A {}: address is not a website. Only http and https pages can be opened.",
                    url.scheme()
                ),
            ));
        }
        let host = host_of(url).unwrap_or_default();
        if !self.bounds.rules.allow_host(host) {
            let message = format!(
                "{host} is not among the websites that your organisation allows. Ask an administrator."
            );
            return Err(Problem::new(Code::DomainNotAllowed, message));
        }
        if let Some(Err(why)) = self.bounds.reach.as_ref().map(|reach| reach.check_written(url)) {
            return Err(Problem::new(Code::DomainNotAllowed, format!("{why}.")));
        }
        if !self.lists(url) {
            return Err(Problem::new(
                Code::DomainNotAllowed,
                format!(
                    "{host} is not on this tool's list of websites. If the job needs it, add it to access.websites."
                ),
            ));
        }
        self.check_https(url)
    }

    fn check_app(&self, names: &[String]) -> Result<()> {
        let lists = |apps: &Vec<String>| apps.iter().any(|listed| app::is_called(names, listed));
        let app = names.first().map_or("", String::as_str);
        let why = match (self.bounds.rules.apps.as_ref().is_none_or(lists), lists(&self.apps)) {
            (true, true) => return Ok(()),
            (false, _) => "among the apps that your organisation allows. Ask an administrator",
            (_, false) => "on this tool's list of apps. If the job needs it, add it to access.apps",
        };
        Err(Problem::new(Code::AppNotAllowed, format!("\"{app}\" is not {why}.")))
    }

    fn check_connection(&self, host: &str) -> Result<()> {
        if !self.strict || self.websites.iter().chain(&self.assets).any(|pattern| pattern.covers_host(host)) {
            return Ok(());
        }
        Err(Problem::new(
            Code::DomainNotAllowed,
            format!(
                "The page tried to reach {host}, and access.strict is on. If it needs to, add it to access.assets."
            ),
        ))
    }

    fn check_https(&self, url: &Url) -> Result<()> {
        if !self.enforce_https || is_secure(url) {
            return Ok(());
        }
        Err(Problem::new(
            Code::WebsiteNotSecure,
            format!(
                "{} is plain HTTP, which others on the network can read. Use its https:// address, \
                 or set access.enforce_https to false.",
                url.origin().ascii_serialization()
            ),
        ))
    }
}

fn parse(address: &str) -> Result<Url> {
    Url::parse(address).map_err(|error| {
        Problem::new(
            Code::DomainNotAllowed,
            format!("\"{address}\" is not a full address ({error}). Write it as https://host/path."),
        )
    })
}

fn credential_site<'a>(site: Option<&'a HostPattern>, asker: &Url) -> Result<&'a HostPattern> {
    let host = host_of(asker).unwrap_or_default();
    site.filter(|site| site.covers(asker)).ok_or_else(|| {
        Problem::new(
            Code::CredentialNoMatch,
            format!(
                "{host} asks for a sign-in, and no credential is stored for it. \
                 Store one with: steadyhand credentials add --site {host} --username NAME"
            ),
        )
    })
}

pub fn no_credential_for_app(names: &[String]) -> Problem {
    let app = names.first().map_or("", String::as_str);
    let message = format!(
        "{app} asks for a sign-in, and no credential is stored for it. \
         Store one with: steadyhand credentials add --app \"{app}\" --username NAME"
    );
    Problem::new(Code::CredentialNoMatch, message)
}

fn sign_in_field(part: SecretPart, field: Option<&Node>) -> Result<&Node> {
    let fits = |field: &&Node| match part {
        SecretPart::Password => field.is_password(),
        _ => matches!(field.role, Role::Textbox | Role::Combobox) && field.kind != "multiline",
    };
    field.filter(fits).ok_or_else(|| {
        let place = field.map_or_else(|| "whatever has the focus".to_owned(), Node::describe);
        Problem::new(
            Code::SecretLeakBlocked,
            format!("A credential is typed only into a sign-in field, and {place} is not one."),
        )
    })
}

fn check_secret(secret: SecretUse) -> Result<()> {
    let frame = parse(secret.frame)?;
    let host = host_of(&frame).unwrap_or_default();
    let site = credential_site(secret.site, &frame)?;
    let field = sign_in_field(secret.part, secret.field)?;
    check_secure_for_secret(&frame)?;
    // A form whose action is a script has no destination yet; its request is checked when it comes.
    match Url::parse(&field.posts_to) {
        Ok(destination) if destination.has_host() && !site.covers(&destination) => Err(Problem::new(
            Code::CredentialNoMatch,
            format!(
                "The sign-in form on {host} would send the credential for {site} to {}. If that is right, \
                 store it for a site that covers both, such as *.example.com.",
                host_of(&destination).unwrap_or_default()
            ),
        )),
        Ok(destination) if destination.has_host() => check_secure_for_secret(&destination),
        _ => Ok(()),
    }
}

fn check_carried_secret(url: &Url, owners: &[HostPattern]) -> Result<()> {
    let Some(owner) = owners.first() else { return Ok(()) };
    if owners.iter().any(|site| site.covers(url)) {
        return check_secure_for_secret(url);
    }
    let host = host_of(url).unwrap_or_default();
    Err(Problem::new(
        Code::SecretLeakBlocked,
        format!(
            "The page tried to send the password for {owner} to {host}, and was stopped. If {host} is its \
             sign-in service, store the credential for it too: steadyhand credentials add --site {host} --username NAME"
        ),
    ))
}

fn check_secure_for_secret(url: &Url) -> Result<()> {
    if is_secure(url) {
        return Ok(());
    }
    Err(Problem::new(
        Code::CredentialOnInsecureWebsite,
        format!(
            "{} is plain HTTP, so a credential given there could be read on the network. Use its https:// address.",
            url.origin().ascii_serialization()
        ),
    ))
}
