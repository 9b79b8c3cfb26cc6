//! Judges what came of a submitting step, from the site's replies and what the page shows after.

use crate::advice;
use crate::entries::FieldMark;
use crate::ledger::{Fate, Halt, Ledger};
use crate::sight::Seen;
use std::hash::{DefaultHasher, Hash, Hasher};
use steadyhand_core::action::Purpose;
use steadyhand_core::page::{DOCUMENT, Node, Observation, Role, SAVING, Target, Tone};
use steadyhand_core::signs::{self, Form, Signs};
use steadyhand_core::{Code, Problem};

/// A submitting step, and the page as it was just before.
#[derive(Debug, Clone)]
pub(crate) struct Submission {
    pub cause: u32,
    pub purpose: Purpose,
    /// The control, in words.
    pub pressed: String,
    pub control: Option<(Target, FieldMark)>,
    pub fields: Vec<FieldMark>,
    pub before: Seen,
    pub had_password_field: bool,
    pub looks: Looks,
}

/// An app seldom says that it has saved. Its title loses a star, or Save turns grey.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Looks {
    is_app: bool,
    title: String,
    grey_buttons: usize,
    content: u64,
}

impl Looks {
    pub fn of(page: &Observation) -> Self {
        let shown = || page.nodes.iter().filter(|node| !node.concealed);
        let mut content = DefaultHasher::new();
        shown().for_each(|node| (&node.name, &node.value, node.checked, node.disabled).hash(&mut content));
        let grey_buttons = shown().filter(|node| node.role == Role::Button && node.disabled).count();
        Self { is_app: page.is_app(), title: page.title.clone(), grey_buttons, content: content.finish() }
    }
}

pub(crate) enum Reaction {
    /// The site has not had its say yet.
    Pending,
    GoOn,
}

#[derive(Default)]
pub(crate) struct Proof {
    /// The last action, if that was a submitting one.
    open: Option<Submission>,
    /// The last step that filed something or was meant to.
    filing: Option<Submission>,
    confirmed: bool,
    form_gone: bool,
    /// The filing step before the last was proved.
    had_filed: bool,
    /// Whether any output read since was new. `None` if none was read since.
    fresh_output: Option<bool>,
    trouble: Option<String>,
    /// What the page said beside a form that stayed filled, in words too unclear to count as a refusal.
    remark: Option<String>,
}

impl Proof {
    pub fn submitting(&mut self, mut submission: Submission, page: &Observation, ledger: &Ledger) {
        // A press that only opened "Are you sure?" and the press that answers it are one submission.
        if let Some(first) =
            self.open.take().filter(|first| is_asking(page) && ledger.fate(first.cause).is_none())
        {
            submission = Submission { cause: submission.cause, purpose: submission.purpose, ..first };
            submission.before.add(page);
        }
        self.open = Some(submission);
    }

    pub fn moved_on(&mut self) {
        self.open = None;
    }

    /// `nodes` are what an output was read from; none means the address or a download.
    pub fn read_output<'a>(&mut self, nodes: impl Iterator<Item = &'a Node>) {
        if let Some(filing) = &self.filing {
            let nodes: Vec<&Node> = nodes.collect();
            let is_new = nodes.is_empty() || nodes.iter().any(|node| !filing.before.has(node));
            // A document reads the same once it is saved, so it speaks neither for that nor against it.
            if !is_new && filing.looks.is_app && nodes.iter().all(|node| node.field == DOCUMENT) {
                return;
            }
            self.fresh_output = Some(is_new || self.fresh_output == Some(true));
        }
    }

    /// Looks at the page that follows a submitting step. A refusal voids that step's commit.
    pub fn review(
        &mut self,
        page: &Observation,
        ledger: &mut Ledger,
        waited_out: bool,
    ) -> Result<Reaction, Halt> {
        let Some(open) = self.open.clone() else { return Ok(Reaction::GoOn) };
        let fate = ledger.fate(open.cause);
        let is_filing = fate.is_some() || open.purpose == Purpose::Submit;
        if is_filing && self.filing.as_ref().is_none_or(|filing| filing.cause != open.cause) {
            let had_filed = self.confirmed || self.form_gone;
            *self =
                Self { open: Some(open.clone()), filing: Some(open.clone()), had_filed, ..Self::default() };
        }
        let form_remains = open.form_remains(page);
        let signs = signs::read(page, open.form(page), &ledger.values.iter().collect::<Vec<_>>());
        let still_working = page.busy && !waited_out;
        let said = signs.refusal.as_ref().or(signs.trouble.as_ref());
        match fate {
            Some(Fate::Taken) if page.is_app() && asks_back(page) => {
                // It wants a name to save under, or leave to replace what is there.
                if page.front_dialog().is_some_and(|dialog| dialog.kind == SAVING)
                    || signs.refusal.as_ref().is_some_and(|words| words.contains("exists"))
                {
                    ledger.void(open.cause);
                }
                self.form_gone = false;
                Ok(Reaction::GoOn)
            }
            Some(Fate::Pending) if !waited_out => Ok(Reaction::Pending),
            Some(Fate::Pending) => Err(doubt(&open, "no answer came", said)),
            Some(Fate::Doubtful(why)) => Err(doubt(&open, &why, said)),
            Some(Fate::SignedOut | Fate::Refused(_)) if still_working && said.is_none() => {
                Ok(Reaction::Pending)
            }
            Some(Fate::SignedOut) => Err(Halt::Redo(Problem::new(
                Code::AuthRequired,
                "The site keeps signing us out before it takes the row. Try `steadyhand login TOOL`, then run it again.",
            ))),
            Some(Fate::Throttled(_)) => Err(Halt::Redo(rate_limited())),
            Some(Fate::NeverSent { reason, confirmed }) => {
                let message = format!(
                    "What {} sends never left ({reason}). Run it again when the site is back.",
                    open.pressed
                );
                let problem = Problem::new(Code::SiteUnreachable, message);
                Err(if confirmed { Halt::Redo(problem) } else { problem.into() })
            }
            Some(Fate::Refused(status)) => {
                ledger.void(open.cause);
                Err(rejected(
                    &said
                        .cloned()
                        .or_else(|| signs::fresh_words(page))
                        .unwrap_or_else(|| format!("error {status}")),
                    &open,
                    page,
                ))
            }
            Some(Fate::Taken) => self.review_taken(&open, page, ledger, signs, still_working),
            None if is_asking(page) && !looks_bad(page) => Ok(Reaction::GoOn),
            None => {
                let stands_out = |node: &Node| node.fresh && node.role == Role::Message || node.invalid;
                if let Some(said) = said
                    .filter(|_| form_remains && signs.success.is_none() && page.nodes.iter().any(stands_out))
                {
                    return Err(rejected(said, &open, page));
                }
                Ok(if is_filing { self.note(&open, page, signs, still_working) } else { Reaction::GoOn })
            }
        }
    }

    fn review_taken(
        &mut self,
        open: &Submission,
        page: &Observation,
        ledger: &mut Ledger,
        mut signs: Signs,
        still_working: bool,
    ) -> Result<Reaction, Halt> {
        let is_listed =
            |node: &Node| node.fresh && node.role == Role::Cell && ledger.values.contains(&node.name);
        if open.form_remains(page) && page.nodes.iter().any(is_listed) {
            // The row now stands in a table, so it may be filed whatever else the page says.
            signs.trouble = signs.trouble.or(signs.refusal.take());
            self.confirmed |= signs.trouble.is_none();
        }
        match &signs.refusal {
            Some(_) if still_working && !looks_bad(page) => Ok(Reaction::Pending),
            Some(refusal) if !self.confirmed => {
                ledger.void(open.cause);
                Err(rejected(refusal, open, page))
            }
            _ if !open.had_password_field
                && !page.is_app()
                && page.nodes.iter().any(Node::is_password)
                && signs.success.is_none() =>
            {
                Err(doubt(open, "the site then showed its sign-in page", None))
            }
            _ => Ok(self.note(open, page, signs, still_working)),
        }
    }

    fn note(&mut self, open: &Submission, page: &Observation, signs: Signs, still_working: bool) -> Reaction {
        let broken = page.status.filter(|status| *status >= 400).map(|status| format!("error {status}"));
        self.confirmed |= signs.success.is_some() && broken.is_none();
        self.trouble = signs.trouble.or(broken);
        let stays_filled = !self.confirmed && open.form(page) == Form::StillFilled;
        let is_remark = |node: &&Node| node.fresh && node.role == Role::Message && !node.name.is_empty();
        self.remark =
            page.nodes.iter().find(is_remark).filter(|_| stays_filled).map(|node| node.name.clone());
        self.form_gone = open.is_gone(page)
            && !is_asking(page)
            && !(still_working && page.nodes.iter().all(|node| !node.fresh));
        self.form_gone |= page.is_app() && !still_working && open.has_moved(page, self.had_filed);
        let has_spoken = self.confirmed || self.form_gone || self.trouble.is_some();
        if still_working && !has_spoken { Reaction::Pending } else { Reaction::GoOn }
    }

    /// Whether there is proof, newer than the last filing step, that it worked.
    pub fn verdict(&self, ledger: &Ledger) -> Result<(), Problem> {
        let Some(filing) = &self.filing else { return Ok(()) };
        let is_proved = match self.fresh_output {
            Some(is_new) => {
                is_new
                    || self.confirmed
                    || self.form_gone && filing.looks.is_app && filing.purpose == Purpose::MaySubmit
            }
            None => self.confirmed || self.form_gone && self.trouble.is_none(),
        };
        if is_proved {
            return Ok(());
        }
        let pressed = &filing.pressed;
        Err(self.explain(if ledger.fate(filing.cause).is_some() {
            Problem::new(Code::OutcomeUnknown, format!("The page showed no new confirmation after {pressed}."))
        } else {
            Problem::new(Code::NoProgress, format!("Pressing {pressed} sent nothing, and the page showed no confirmation. Check that it is the right control."))
        }))
    }

    /// Adds what the page said, which is often the real cause.
    pub fn explain(&self, mut problem: Problem) -> Problem {
        if let (Some(remark), Some(filing)) = (&self.remark, &self.filing)
            && matches!(problem.code, Code::OutputNotFound | Code::OutcomeUnknown)
        {
            problem.message = format!(
                "After {}, the form stayed filled and the page said: \"{remark}\" If that is a refusal, the row needs correcting.",
                filing.pressed
            );
        }
        if let Some(trouble) = self.trouble.as_ref().filter(|trouble| !problem.message.contains(*trouble)) {
            problem.message += &format!(" The page says: \"{trouble}\"");
        }
        problem
    }
}

impl Submission {
    fn form_remains(&self, page: &Observation) -> bool {
        let is_there = |mark: &&FieldMark| mark.all_in(page).next().is_some();
        if self.fields.is_empty() {
            return self.control.as_ref().is_some_and(|(_, mark)| is_there(&mark));
        }
        // The list that follows a form often has a search box for one of its fields.
        self.fields.iter().filter(is_there).count() * 2 > self.fields.len()
    }

    fn form(&self, page: &Observation) -> Form {
        let is_typed = |node: &Node| node.role == Role::Textbox && !node.value.is_empty();
        match self.form_remains(page) {
            false => Form::Gone,
            true if self.fields.iter().any(|mark| mark.all_in(page).any(is_typed)) => Form::StillFilled,
            true => Form::Blank,
        }
    }

    /// Whether an app looks as it would after taking the press.
    fn has_moved(&self, page: &Observation, had_filed: bool) -> bool {
        let (before, now) = (&self.looks, Looks::of(page));
        // These leave a form as it was, so no complaint is all that there is to see.
        let is_quiet = self.control.as_ref().is_some_and(|(_, mark)| {
            matches!(mark.role, Role::MenuItem | Role::Checkbox | Role::Radio | Role::Select)
                || mark.label == "Apply"
        });
        match self.form(page) {
            Form::Blank if !self.fields.is_empty() => true,
            _ if is_asking(page) => false,
            _ if is_quiet || now.title != before.title || now.grey_buttons > before.grey_buttons => true,
            Form::StillFilled => self.purpose == Purpose::MaySubmit && now != *before,
            _ => self.purpose == Purpose::MaySubmit || now != *before || had_filed,
        }
    }

    fn is_gone(&self, page: &Observation) -> bool {
        match &self.control {
            // A shortcut has no control that could go.
            None if self.fields.is_empty() && page.is_app() => false,
            Some((target, _)) if self.fields.is_empty() => page.node(*target).is_none(),
            _ => !self.form_remains(page),
        }
    }
}

fn is_asking(page: &Observation) -> bool {
    page.prompt.is_some() || page.nodes.iter().any(|node| node.fresh && node.role == Role::Dialog)
}

/// A new dialog wants an answer, and does not just tell something.
fn asks_back(page: &Observation) -> bool {
    let asks = |node: &Node| {
        !node.covered
            && (node.role.is_field() && node.checked.is_none() || node.fresh && node.name.contains('?'))
    };
    page.front_dialog().is_some_and(|dialog| {
        let is_in_it = |node: &&Node| page.ancestors(node).any(|above| above.target == dialog.target);
        dialog.fresh && page.nodes.iter().filter(is_in_it).any(asks)
    })
}

fn looks_bad(page: &Observation) -> bool {
    page.nodes.iter().any(|node| node.fresh && node.tone == Some(Tone::Error))
}

fn rejected(words: &str, submission: &Submission, page: &Observation) -> Halt {
    let advice = advice::after_rejection(words, &submission.fields, page);
    Problem::new(Code::SiteRejected, format!("The site rejected it: \"{words}\" {advice}")).into()
}

pub(crate) fn rate_limited() -> Problem {
    Problem::new(
        Code::RateLimited,
        "The site keeps saying that there are too many requests. Run it again later, with a lower --rate.",
    )
}

fn doubt(submission: &Submission, why: &str, said: Option<&String>) -> Halt {
    let said = said.map(|said| format!(" The page says: \"{said}\"")).unwrap_or_default();
    Problem::new(Code::OutcomeUnknown, format!("After {}, {why}.{said}", submission.pressed)).into()
}
