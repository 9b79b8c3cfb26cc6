//! The credentials that one job may use, and the secrets that it has handled.

use parking_lot::RwLock;
use secrecy::{ExposeSecret, SecretString};
use std::sync::Arc;
use steadyhand_core::action::SecretPart;
use steadyhand_core::host::HostPattern;
use steadyhand_core::redact::Redactor;
use steadyhand_core::request::Request;
use steadyhand_core::secrets::{CredentialInfo, Secrets, SignIn};
use steadyhand_core::{Code, Problem, Result};
use url::Url;

pub(crate) struct Keyring {
    secrets: Arc<dyn Secrets>,
    pub credentials: Vec<CredentialInfo>,
    handled: RwLock<Vec<Handled>>,
}

struct Handled {
    /// `None` for an app's.
    site: Option<HostPattern>,
    password: SecretString,
    finder: Redactor,
}

impl Keyring {
    /// `granted` are the names that the tool lists. With none, any of the user's own will do.
    pub async fn open(secrets: Arc<dyn Secrets>, granted: Option<&[String]>) -> Result<Self> {
        let mut credentials = secrets.list().await?;
        if let Some(granted) = granted {
            let is_stored =
                |name: &&String| credentials.iter().any(|stored| stored.name.eq_ignore_ascii_case(name));
            if let Some(missing) = granted.iter().find(|name| !is_stored(name)) {
                return Err(Problem::new(
                    Code::CredentialNoMatch,
                    format!(
                        "The tool uses the credential \"{missing}\", which is not stored. Store it with: \
                         steadyhand credentials add --name \"{missing}\" --site HOST --username NAME"
                    ),
                ));
            }
            credentials.retain(|stored| granted.iter().any(|name| stored.name.eq_ignore_ascii_case(name)));
        }
        Ok(Self { secrets, credentials, handled: RwLock::default() })
    }

    /// The one credential for this address. An exact host wins over a `*.` one.
    pub fn find(&self, url: &Url, name: Option<&str>) -> Result<Option<&CredentialInfo>> {
        let mut fitting = self.covering(url);
        fitting.retain(|credential| name.is_none_or(|name| credential.name.eq_ignore_ascii_case(name)));
        nearest(fitting, url)
    }

    /// A challenge comes while the page loads, before any decider can say whose sign-in it wants.
    pub fn find_for_challenge(&self, url: &Url, instructions: &str) -> Result<Option<&CredentialInfo>> {
        let mut fitting = self.covering(url);
        prefer(&mut fitting, |own| says_as(instructions, &own.name) || says_as(instructions, &own.username));
        nearest(fitting, url)
    }

    fn covering(&self, url: &Url) -> Vec<&CredentialInfo> {
        self.credentials.iter().filter(|own| own.site.as_ref().is_some_and(|site| site.covers(url))).collect()
    }

    /// The one credential for the app that has these names.
    pub fn find_for_app(&self, app: &[String], name: Option<&str>) -> Result<Option<&CredentialInfo>> {
        let fits = |credential: &&CredentialInfo| {
            credential.is_for_app(app) && name.is_none_or(|name| credential.name.eq_ignore_ascii_case(name))
        };
        only_one(self.credentials.iter().filter(fits).collect(), app.first().map_or("", String::as_str))
    }

    /// From here on, the password is hidden in all text and watched for in all requests.
    pub async fn sign_in(&self, credential: &CredentialInfo) -> Result<SignIn> {
        let sign_in = self.secrets.sign_in(&credential.name).await?;
        let password = sign_in.password.expose_secret();
        let mut handled = self.handled.write();
        let site = &credential.site;
        if !handled.iter().any(|known| known.site == *site && known.password.expose_secret() == password) {
            let finder = Redactor::new([password]);
            handled.push(Handled { site: site.clone(), password: sign_in.password.clone(), finder });
        }
        Ok(sign_in)
    }

    pub async fn reveal(&self, credential: &CredentialInfo, part: SecretPart) -> Result<SecretString> {
        match part {
            SecretPart::Username => Ok(credential.username.clone().into()),
            SecretPart::Password => Ok(self.sign_in(credential).await?.password),
            SecretPart::Code => self.secrets.code(&credential.name).await,
        }
    }

    pub fn passwords(&self) -> Vec<SecretString> {
        self.handled.read().iter().map(|known| known.password.clone()).collect()
    }

    pub fn redact(&self, text: &str) -> String {
        self.handled
            .read()
            .iter()
            .fold(text.to_owned(), |text, known| known.finder.redact(&text).into_owned())
    }

    /// The sites whose password the request visibly carries.
    pub fn carried_by(&self, request: &Request) -> Vec<HostPattern> {
        // What the browser adds by itself holds no secret, and would match a password such as "chrome".
        let is_chosen = |name: &str| {
            !["user-agent", "accept", "origin", "sec-", "content-", "cookie"]
                .iter()
                .any(|own| name.starts_with(own))
        };
        let headers =
            request.headers.iter().filter(|(name, _)| is_chosen(name)).map(|(_, value)| value.as_str());
        let texts: Vec<&str> = [request.url.as_str(), &request.body].into_iter().chain(headers).collect();
        let handled = self.handled.read();
        let carried = handled.iter().filter(|known| texts.iter().any(|text| known.finder.appears_in(text)));
        carried.filter_map(|known| known.site.clone()).collect()
    }
}

/// As in `Sign in as "pat"`.
fn says_as(instructions: &str, account: &str) -> bool {
    let plain = |text: &str| text.to_lowercase().replace(['“', '”', '‘', '’', '\''], "\"");
    plain(instructions).contains(&format!(" as \"{}\"", plain(account)))
}

fn prefer(fitting: &mut Vec<&CredentialInfo>, is_better: impl Fn(&CredentialInfo) -> bool) {
    if fitting.iter().any(|credential| is_better(credential)) {
        fitting.retain(|credential| is_better(credential));
    }
}

fn nearest<'a>(mut fitting: Vec<&'a CredentialInfo>, url: &Url) -> Result<Option<&'a CredentialInfo>> {
    let exact = HostPattern::of(url);
    prefer(&mut fitting, |credential| credential.site == exact);
    only_one(fitting, url.host_str().unwrap_or_default())
}

fn only_one<'a>(mut fitting: Vec<&'a CredentialInfo>, place: &str) -> Result<Option<&'a CredentialInfo>> {
    if let [first, second, ..] = fitting[..] {
        return Err(Problem::new(
            Code::CredentialNoMatch,
            format!(
                "Both \"{}\" ({}) and \"{}\" ({}) are stored for {place}. Name one in the tool, as in: credentials: [\"{0}\"]",
                first.name, first.username, second.name, second.username,
            ),
        ));
    }
    Ok(fitting.pop())
}

#[cfg(test)]
mod tests {
    use super::says_as;

    #[test]
    fn an_account_is_named_whole_and_in_quotes() {
        for steps in ["Log in as \"pat\".", "Sign in as “Pat”", "Sign in as 'pat', then go on."] {
            assert!(says_as(steps, "pat"), "{steps}");
        }
        for steps in ["Log in as \"patricia\".", "Check that it has \"pat\".", "Read the name as pat."] {
            assert!(!says_as(steps, "pat"), "{steps}");
        }
    }
}
