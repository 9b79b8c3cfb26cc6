//! The seam for whatever proposes the next actions.

use crate::Problem;
use crate::action::Proposal;
use crate::cost::Usage;
use crate::page::{Look, Observation};
use crate::review::Question;
use crate::secrets::CredentialInfo;
use crate::value::Inputs;
use async_trait::async_trait;

/// What a decider is shown each time round the loop.
pub struct Turn<'a> {
    pub page: &'a Observation,
    /// How many of the last proposals were done. Fewer than proposed, with no `failure`, means that
    /// the page changed under them: propose the rest again.
    pub done: usize,
    /// Why the next proposal after those was not done. Other than for `TargetStale` and
    /// `TargetNotReady`, input may have reached the page.
    pub failure: Option<&'a Problem>,
    /// The last proposal done had no effect: a scroll at the end of its pane.
    pub no_effect: bool,
    /// The engine has waited as long as it will for the page to change. Decide now, or fail.
    pub waited_out: bool,
    /// A commit has left in this run.
    pub committed: bool,
    /// The credentials that this run may use.
    pub credentials: &'a [CredentialInfo],
}

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    /// Done in order, until one fails. Put a press last: the engine observes again after it.
    Act(Vec<Proposal>),
    /// Observe again at once, because `look` has changed.
    LookAgain,
    /// Time has passed, so observe again unless the page is as it was.
    Resume,
    /// What is needed is not there yet. The engine waits for a change and asks again, and sets
    /// `waited_out` in the end: soon on an idle page, later on a busy one or when `patient`.
    Wait {
        patient: bool,
    },
    /// Puts a question to a person. Any answer but a yes or some words ends the run.
    Ask(Question),
    /// The sign-in lapsed mid-run. The engine begins the run again, if it is certain that nothing was filed.
    Restart,
    /// Every step is done. The engine judges whether the run succeeded.
    Finish,
    Fail(Problem),
}

/// What a decider has to tell of a run that has ended.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Account {
    pub usage: Usage,
    pub notes: Vec<String>,
}

/// One decider serves one surface for a whole batch, so it may remember that it has signed in.
#[async_trait]
pub trait Decider: Send {
    /// Starts a run, or starts it again.
    fn begin(&mut self, inputs: &Inputs);

    /// What the next observation must include. `None` when the next decision needs no page, as
    /// before opening an address: the turn then has an empty one.
    fn look(&self) -> Option<Look>;

    async fn decide(&mut self, turn: &Turn<'_>) -> Decision;

    /// Gets the JPEG that its `Screenshot` action asked for, before its next turn.
    fn see(&mut self, _picture: &[u8]) {}

    /// Gets the words that answered its question, before its next turn. A yes has none.
    fn hear(&mut self, _words: &str) {}

    /// The run is over, and its row is settled.
    async fn end(&mut self, _completed: bool) -> Account {
        Account::default()
    }

    /// Whether the next observation leaves this process, and so must be cleared of secrets first.
    fn is_external(&self) -> bool {
        true
    }
}
