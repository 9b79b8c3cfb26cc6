//! Sending a notice or a text by SMTP.

use std::net::Ipv6Addr;
use std::time::Duration;

use lettre::message::{Mailbox, SinglePart};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::transport::smtp::{self, SMTP_PORT, SUBMISSION_PORT, SUBMISSIONS_PORT};
use lettre::{Address, AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use schemars::JsonSchema;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use steadyhand_core::host::is_loopback;
use steadyhand_core::{Code, Problem, Result};
use url::{Host, Url};

use crate::causes::advice;
use crate::letter::{heading, letter};
use crate::notice::{Notice, clipped};

const SENDING: Duration = Duration::from_secs(30);
const REPLY_BYTES: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MailServer {
    pub host: String,
    /// By default 587 for `starttls`, 465 for `tls` and 25 for `none`.
    pub port: Option<u16>,
    #[serde(default)]
    pub security: Security,
    pub username: Option<String>,
    /// An address, or a name and an address: `Steadyhand <steadyhand@example.com>`.
    pub from: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    /// Nothing is sent to a server that does not offer it.
    #[default]
    Starttls,
    Tls,
    /// Only on loopback, or with no sign-in.
    None,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Undelivered {
    pub reason: String,
    /// Trying again with the same settings will not help.
    pub is_permanent: bool,
}

impl Undelivered {
    fn permanent(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), is_permanent: true }
    }
}

/// A bare address, with no name beside it.
pub fn is_mail_address(text: &str) -> bool {
    text.parse::<Address>().is_ok()
}

impl MailServer {
    /// Judges the settings, and connects to nothing.
    pub fn check(&self) -> Result<()> {
        self.checked_sender().map(drop).map_err(|why| Problem::new(Code::InvalidInput, why))
    }

    pub async fn send(
        &self,
        password: Option<&SecretString>,
        to: &str,
        notice: &Notice,
    ) -> Result<(), Undelivered> {
        let from = self.checked_sender().map_err(Undelivered::permanent)?;
        let to = to
            .parse()
            .map_err(|_| Undelivered::permanent(format!("{to:?} is not a mail address. Correct it.")))?;
        let letter = letter(from, to, notice).map_err(|error| {
            Undelivered::permanent(format!("The mail could not be written ({error}). Check both addresses."))
        })?;
        let transport = self.transport(password).map_err(Undelivered::permanent)?;
        // The transport's own timeout covers only the connecting.
        let sent = tokio::time::timeout(SENDING, transport.send(letter)).await.map_err(|_| Undelivered {
            reason: format!(
                "{} did not answer within {SENDING:?}. Check its `port` and `security`.",
                self.host
            ),
            is_permanent: false,
        })?;
        sent.map(drop).map_err(|error| self.explain(&error, password))
    }

    /// One try. `Code::OutcomeUnknown` says that the server fell silent, and may have taken it.
    pub async fn send_text(
        &self,
        password: Option<&SecretString>,
        id: &str,
        to: &[String],
        subject: &str,
        body: &str,
    ) -> Result<()> {
        let failed = |why: String| Problem::new(Code::MailFailed, why);
        let mut letter = heading(self.checked_sender().map_err(|why| failed(why.into()))?, id, subject);
        for to in to {
            let to: Address =
                to.parse().map_err(|_| failed(format!("{to:?} is not a mail address. Correct it.")))?;
            letter = letter.to(to.into());
        }
        let letter = letter.singlepart(SinglePart::plain(body.to_owned())).map_err(|error| {
            failed(format!("The mail could not be written ({error}). Check the addresses."))
        })?;
        let transport = self.transport(password).map_err(failed)?;
        // What fails before there is a letter on the line is certain.
        match tokio::time::timeout(SENDING, transport.test_connection()).await {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => return Err(failed(self.explain(&error, password).reason)),
            Err(_) => {
                return Err(failed(format!(
                    "{} did not answer. Check its `port` and `security`.",
                    self.host
                )));
            }
        }
        match tokio::time::timeout(SENDING, transport.send(letter)).await {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) if error.status().is_some() || error.is_client() => {
                Err(failed(self.explain(&error, password).reason))
            }
            _ => Err(Problem::new(
                Code::OutcomeUnknown,
                format!(
                    "{} fell silent, and may have taken the mail. Ask its recipient before you send it again.",
                    self.host
                ),
            )),
        }
    }

    fn checked_sender(&self) -> Result<Mailbox, &'static str> {
        if self.place().is_none() {
            return Err("The mail server's `host` must be a bare name or address, such as smtp.example.com.");
        }
        if self.port == Some(0) {
            return Err("The mail server's `port` must be from 1 to 65535.");
        }
        if self.security == Security::None && self.username.is_some() && !self.is_here() {
            return Err(
                "The mail server's password would travel unencrypted. Set `security` to starttls or tls.",
            );
        }
        self.from
            .parse()
            .map_err(|_| "The mail server's `from` must be an address, such as steadyhand@example.com.")
    }

    fn place(&self) -> Option<Host> {
        self.host.parse::<Ipv6Addr>().map(Host::Ipv6).or_else(|_| Host::parse(&self.host)).ok()
    }

    fn is_here(&self) -> bool {
        self.place()
            .and_then(|host| Url::parse(&format!("http://{host}")).ok())
            .is_some_and(|url| is_loopback(&url))
    }

    fn transport(
        &self,
        password: Option<&SecretString>,
    ) -> Result<AsyncSmtpTransport<Tokio1Executor>, String> {
        let name = self.place().map(|host| host.to_string().replace(['[', ']'], "")).unwrap_or_default();
        let (tls, usual_port) = match self.security {
            Security::Starttls => (Tls::Required(encryption(&name)?), SUBMISSION_PORT),
            Security::Tls => (Tls::Wrapper(encryption(&name)?), SUBMISSIONS_PORT),
            Security::None => (Tls::None, SMTP_PORT),
        };
        // A name under `localhost` counts as loopback, so no name server may lead it away.
        let server = if self.is_here() && name.contains("localhost") { "localhost" } else { &name };
        let builder = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(server)
            .port(self.port.unwrap_or(usual_port))
            .tls(tls);
        let Some(username) = self.username.clone() else { return Ok(builder.build()) };
        let password = password.ok_or("The mail server has a `username` but no password. Set one.")?;
        Ok(builder.credentials(Credentials::new(username, password.expose_secret().into())).build())
    }

    fn explain(&self, error: &smtp::Error, password: Option<&SecretString>) -> Undelivered {
        let mut cause = error.to_string();
        if let Some(password) =
            password.map(ExposeSecret::expose_secret).filter(|password| !password.is_empty())
        {
            cause = cause.replace(password, "…");
        }
        let advice = match error.status().map(u16::from) {
            Some(530 | 534 | 535 | 538) => "Check its `security`, `username` and password.",
            Some(500..) => "Check the recipient and `from`.",
            Some(_) => "It may take the mail later.",
            None if error.is_client() => "Check its `port`, `security` and `username`.",
            None => advice(&cause),
        };
        Undelivered {
            reason: format!(
                "{} did not take the mail ({}). {advice}",
                self.host,
                clipped(&cause, REPLY_BYTES)
            ),
            // A client's error is a server without STARTTLS, or without a way of signing in that we have.
            is_permanent: error.is_permanent() || error.is_client(),
        }
    }
}

fn encryption(name: &str) -> Result<TlsParameters, String> {
    let parse = |pem: &[u8]| Certificate::from_pem(pem).map(|bundle| vec![bundle]);
    let builder = steadyhand_https::authorities(steadyhand_https::ca_file(), parse)?
        .into_iter()
        .fold(TlsParameters::builder(name.into()), |builder, bundle| builder.add_root_certificate(bundle));
    builder.build().map_err(|error| format!("TLS could not be set up ({error}). Check STEADYHAND_CA_FILE."))
}
