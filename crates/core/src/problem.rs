//! Error codes, and the one error type that crosses crates.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::error::Error;
use std::fmt;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    // The command, tool or sheet is wrong.
    InvalidTool,
    InvalidInput,
    InvalidSheet,
    KeyRequired,
    HistoryChanged,
    ModelNotSupported,
    FeatureDisabled,
    NotFound,
    // A call to the server is wrong.
    InvalidSandboxUrl,
    Unauthenticated,
    Forbidden,
    /// It clashes with how things stand now.
    Conflict,
    ConsentRequired,
    TooLarge,
    TooManyRequests,
    // The gate or a reviewer said no.
    ActionBlocked,
    StepBudgetExhausted,
    DomainNotAllowed,
    AppNotAllowed,
    WebsiteNotSecure,
    CredentialOnInsecureWebsite,
    CredentialNoMatch,
    SecretLeakBlocked,
    FileNotAllowed,
    ResendBlocked,
    NoReviewers,
    OwnerNotReviewer,
    ReviewTimeout,
    ReviewDeclined,
    CostLimitReached,
    /// An MCP server or tool that is off, blocked, or outside the organisation's patterns.
    McpNotAllowed,
    /// An MCP tool no longer matches what its reviewer pinned.
    ToolChanged,
    RecipientNotAllowed,
    // The steps could not be done on this page.
    StepNotUnderstood,
    TargetNotFound,
    TargetAmbiguous,
    /// The target went away or became something else after it was observed. Nothing was sent to it.
    TargetStale,
    /// Covered, disabled or moving until the deadline. Nothing was sent to it.
    TargetNotReady,
    ValueNotAccepted,
    OutputNotFound,
    UnexpectedDialog,
    NoProgress,
    DownloadFailed,
    // The site said no, or said nothing.
    SignInRejected,
    AuthRequired,
    SiteRejected,
    SiteUnreachable,
    SiteError,
    RateLimited,
    OutcomeUnknown,
    KeyConflict,
    // The model.
    /// Its provider could not be reached, or would not serve the request.
    ModelFailed,
    ModelRefused,
    /// Empty, cut short, not JSON, or about things that are not there.
    ModelAnswerUnusable,
    /// It says that the job cannot be done.
    ModelGaveUp,
    // Our own parts.
    BrowserNotFound,
    /// The browser or its tab crashed or stopped answering. The surface must be replaced.
    BrowserFailed,
    /// The remote executor could not be reached, or did not answer as its protocol says.
    ExecutorFailed,
    /// The remote executor cannot enforce one of the tool's guardrails.
    GuardrailNotEnforceable,
    /// No machine took the run in time.
    NoMachine,
    AppNotFound,
    /// The app or its accessibility calls stopped answering. The surface must be replaced.
    AppFailed,
    /// There is no desktop, or it is locked or out of reach.
    DesktopUnavailable,
    McpFailed,
    MailFailed,
    NoToolFits,
    /// The exposure review found an error.
    ReviewFailed,
    StoreFailed,
    VaultFailed,
    Cancelled,
    BatchStopped,
}

impl Code {
    /// The surface must be replaced.
    pub fn is_lost_surface(self) -> bool {
        matches!(self, Self::BrowserFailed | Self::ExecutorFailed | Self::AppFailed)
    }

    /// The gate or a reviewer said no, so the run is `blocked`.
    pub fn is_block(self) -> bool {
        use Code::*;
        matches!(
            self,
            ActionBlocked
                | StepBudgetExhausted
                | DomainNotAllowed
                | AppNotAllowed
                | WebsiteNotSecure
                | CredentialOnInsecureWebsite
                | CredentialNoMatch
                | SecretLeakBlocked
                | FileNotAllowed
                | ResendBlocked
                | NoReviewers
                | OwnerNotReviewer
                | ReviewTimeout
                | ReviewDeclined
                | CostLimitReached
                | McpNotAllowed
                | ToolChanged
                | RecipientNotAllowed
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The message says what happened, where, and what to do next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub code: Code,
    pub message: String,
}

impl Problem {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.code, self.message)
    }
}

impl Error for Problem {}

/// The innermost error. The outer ones of a network client seldom say what went wrong.
pub fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}
