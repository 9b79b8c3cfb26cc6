//! What one attempt at a row has sent, and what came back.

use crate::report::{HeldWrite, NotOffered};
use std::collections::HashSet;
use std::time::Duration;
use steadyhand_core::action::Purpose;
use steadyhand_core::journal::digest;
use steadyhand_core::redact::Redactor;
use steadyhand_core::request::{Reply, Request};
use steadyhand_core::shape::Shape;
use steadyhand_core::writes::{Moment, RowValues};
use steadyhand_core::{Code, Problem};

/// Why an attempt ends before its decider is done.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Halt {
    Failed(Problem),
    /// Nothing was filed, and doing the steps again may well work.
    Redo(Problem),
    /// Another run claimed the row first.
    Raced,
    /// A rehearsal reached a commit. `last` says that it was the job's last.
    Rehearsed {
        last: bool,
    },
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

/// The action that requests are put down to, until the next one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cause {
    pub serial: u32,
    pub purpose: Purpose,
    pub last_submit: bool,
    pub has_entries: bool,
    /// Its target was inside a frame, so a frame that goes astray is no stray frame.
    pub in_frame: bool,
    /// No write has followed it yet.
    pub unanswered: bool,
    /// A person has the controls: what she sends either has the row's values, or is part of signing in.
    pub by_hand: bool,
    pub reason: String,
}

/// What makes two requests the same write.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Likeness {
    shape: Shape,
    values: Vec<usize>,
    content: String,
}

impl Likeness {
    pub fn of(request: &Request, values: &RowValues) -> Self {
        Self {
            shape: Shape::of(request, |text| values.contains(text)),
            values: values.carried_by(request),
            content: fingerprint(request, values),
        }
    }

    pub fn carries_row(&self) -> bool {
        !self.values.is_empty()
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }
}

/// Covers the method, the address and the visible fields.
fn fingerprint(request: &Request, values: &RowValues) -> String {
    let mut fields = values.visible_fields(request);
    fields.sort();
    let origin = request.url.origin().ascii_serialization();
    digest(&serde_json::json!([request.method, origin, request.url.path(), fields]).to_string())
}

#[derive(Debug, Clone)]
pub(crate) struct Commit {
    /// Of the request, or of its latest redirect hop.
    pub request: u64,
    pub cause: u32,
    pub likeness: Likeness,
    pub path: String,
    pub is_post: bool,
    pub is_listed: bool,
    /// Its answer replaces the page.
    pub is_page: bool,
    /// A person's yes released it.
    pub confirmed: bool,
    pub reply: Option<Reply>,
    /// It is certain that it filed nothing.
    pub void: bool,
}

/// What the replies to one step's commits add up to.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Fate {
    Pending,
    Taken,
    /// A 4xx: the site did not act on it.
    Refused(u16),
    SignedOut,
    Throttled(Option<Duration>),
    NeverSent {
        reason: String,
        confirmed: bool,
    },
    /// It may or may not have been acted on.
    Doubtful(String),
}

impl Commit {
    fn fate(&self) -> Fate {
        match &self.reply {
            None => Fate::Pending,
            Some(Reply::Sent) => Fate::Taken,
            Some(Reply::Lost { reason }) => Fate::Doubtful(format!("no answer came ({reason})")),
            Some(Reply::NeverSent { reason }) => {
                Fate::NeverSent { reason: reason.clone(), confirmed: self.confirmed }
            }
            Some(Reply::Answered { status, location, retry_after }) => match status {
                401 => Fate::SignedOut,
                429 => Fate::Throttled(*retry_after),
                408 | 499.. => Fate::Doubtful(format!("the site answered with error {status}")),
                400.. => Fate::Refused(*status),
                _ if location.as_deref().is_some_and(|location| self.is_sent_to_sign_in(location)) => {
                    Fate::SignedOut
                }
                _ => Fate::Taken,
            },
        }
    }

    /// A redirect to a sign-in that would come back to this very request has not acted on it.
    fn is_sent_to_sign_in(&self, location: &str) -> bool {
        let Some((page, query)) = location.split_once('?') else { return false };
        let page = page.to_lowercase().replace(['-', '_'], "");
        let comes_back = |(_, back): (_, std::borrow::Cow<str>)| back.split('?').next() == Some(&self.path);
        ["login", "signin", "logon"].iter().any(|word| page.contains(word))
            && url::form_urlencoded::parse(query.as_bytes()).any(comes_back)
    }

    fn filed_nothing(&self) -> bool {
        self.void || matches!(self.fate(), Fate::NeverSent { .. } | Fate::SignedOut | Fate::Throttled(_))
    }

    /// A script's request, such as "drop the draft", that was cut off when a fuller form left the page.
    fn was_left_behind_by(&self, form: &Self) -> bool {
        let (own, all) = (&self.likeness.values, &form.likeness.values);
        matches!(self.reply, Some(Reply::NeverSent { .. } | Reply::Lost { .. }))
            && !self.is_page
            && form.is_page
            && form.fate() == Fate::Taken
            && own.len() < all.len()
            && own.iter().all(|value| all.contains(value))
    }

    /// Higher for the request most likely to be the filing itself, and not its telemetry.
    fn weight(&self) -> (bool, bool, bool) {
        (self.likeness.carries_row(), self.is_post, self.is_listed)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    pub cause: Cause,
    pub values: RowValues,
    /// What was typed to sign in since the last other step.
    pub credential_parts: Vec<Redactor>,
    pub commits: Vec<Commit>,
    pub halt: Option<Halt>,
    pub not_offered: Option<NotOffered>,
    pub held_back: Vec<HeldWrite>,
    /// The shape of the first write that a rehearsal held back although no submitting step sent it.
    pub missed_write: Option<Shape>,
    /// The site has answered some request with "too many requests".
    pub throttled: bool,
    /// Requests that were stopped without ending the run, one for each host and code.
    strays: Vec<(String, Problem)>,
    /// The page of an earlier row or attempt may still be showing.
    pub on_old_page: bool,
    routine: HashSet<String>,
}

impl Ledger {
    const MOST_ROUTINE: usize = 2000;
    const MOST_STRAYS: usize = 50;

    pub fn new(values: RowValues) -> Self {
        Self { values, on_old_page: true, ..Self::default() }
    }

    pub fn halt(&mut self, halt: impl Into<Halt>) {
        self.halt.get_or_insert(halt.into());
    }

    /// Says whether it is the first of its kind.
    pub fn add_stray(&mut self, host: &str, problem: &Problem) -> bool {
        let is_known =
            self.strays.iter().any(|(known, earlier)| known == host && earlier.code == problem.code);
        let is_added = !is_known && self.strays.len() < Self::MOST_STRAYS;
        if is_added {
            self.strays.push((host.to_owned(), problem.clone()));
        }
        is_added
    }

    pub fn may_have_filed(&self) -> bool {
        self.commits.iter().any(|commit| !commit.filed_nothing())
    }

    fn commits_of(&self, cause: u32) -> impl Iterator<Item = &Commit> {
        self.commits.iter().filter(move |commit| commit.cause == cause)
    }

    pub fn moment(&mut self, request: &Request, likeness: &Likeness, has_key: bool) -> Moment {
        // A poll by GET often differs only in its query.
        let mark = if request.has_write_method() { likeness.content() } else { request.url.path() };
        let routine = !request.resource.is_document() && self.routine.contains(mark);
        if !self.cause.purpose.submits() && self.routine.len() < Self::MOST_ROUTINE {
            self.routine.insert(mark.to_owned());
        }
        let carries = |part: &Redactor| part.appears_in(&request.body);
        Moment {
            purpose: match (self.cause.by_hand, likeness.carries_row()) {
                (false, _) => self.cause.purpose,
                (true, true) => Purpose::MaySubmit,
                (true, false) => Purpose::SignIn,
            },
            files_the_row: has_key && self.cause.last_submit,
            has_entries: self.cause.has_entries,
            committed: self.commits_of(self.cause.serial).next().is_some(),
            posted: self.commits_of(self.cause.serial).any(|commit| commit.is_post),
            carries_row: likeness.carries_row(),
            signs_in: self.cause.by_hand
                || self.cause.unanswered
                || self.credential_parts.iter().any(carries),
            routine,
        }
    }

    /// The earlier commit that this request would repeat. `unanswered` are those that had no reply
    /// when the page made it.
    pub fn repeats(&self, likeness: &Likeness, unanswered: &[u64]) -> Option<&Commit> {
        self.commits.iter().filter(|commit| !commit.filed_nothing()).find(|commit| {
            let is_same = commit.likeness.content == likeness.content;
            let is_alike =
                commit.likeness.shape == likeness.shape && commit.likeness.values == likeness.values;
            let is_first_of_step =
                self.commits_of(commit.cause).next().is_some_and(|first| first.request == commit.request);
            let is_new_step = self.cause.purpose.submits() && self.cause.serial != commit.cause;
            match commit.fate() {
                Fate::Refused(_) => false,
                Fate::Taken if unanswered.contains(&commit.request) => is_same || is_alike,
                // "Add line" may be pressed again, and a status may be polled.
                Fate::Taken => is_same && (likeness.carries_row() || is_first_of_step && !is_new_step),
                _ => is_same || is_alike,
            }
        })
    }

    /// The step's commits that matter, each by its last try.
    fn principal(&self, cause: u32) -> Vec<&Commit> {
        let heaviest = self.commits_of(cause).map(Commit::weight).max();
        let mut principal: Vec<&Commit> = Vec::new();
        for commit in self.commits_of(cause).filter(|commit| Some(commit.weight()) == heaviest) {
            principal.retain(|earlier| {
                earlier.likeness.shape != commit.likeness.shape
                    || matches!(earlier.fate(), Fate::Taken | Fate::Doubtful(_))
            });
            principal.push(commit);
        }
        principal.retain(|commit| !self.commits_of(cause).any(|form| commit.was_left_behind_by(form)));
        principal
    }

    /// `None` if the step sent no commit.
    pub fn fate(&self, cause: u32) -> Option<Fate> {
        let fates: Vec<Fate> = self.principal(cause).into_iter().map(Commit::fate).collect();
        let worst = fates.iter().max_by_key(|fate| match fate {
            Fate::Taken => 0,
            Fate::Doubtful(_) => 2,
            Fate::Pending => 3,
            _ => 1,
        })?;
        let is_partial = *worst != Fate::Taken && *worst != Fate::Pending && fates.contains(&Fate::Taken);
        Some(if is_partial {
            Fate::Doubtful("the site took only part of it".to_owned())
        } else {
            worst.clone()
        })
    }

    /// Notes that the site refused the step. If it took several commits, one may still stand.
    pub fn void(&mut self, cause: u32) {
        let taken = self.principal(cause).iter().filter(|commit| commit.fate() == Fate::Taken).count();
        if taken <= 1 {
            self.commits
                .iter_mut()
                .filter(|commit| commit.cause == cause)
                .for_each(|commit| commit.void = true);
        }
    }

    /// Adds what was stopped on the way, which is often the real cause.
    pub fn explain(&self, mut problem: Problem) -> Problem {
        let is_about_the_page = matches!(
            problem.code,
            Code::TargetNotFound | Code::OutputNotFound | Code::NoProgress | Code::TargetNotReady
        );
        if let Some((_, stray)) = self.strays.last().filter(|_| is_about_the_page) {
            problem.message =
                format!("{} A request was stopped on the way: {}", problem.message, stray.message);
        }
        problem
    }
}
