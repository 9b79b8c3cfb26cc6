//! Answers for everything that would leave a surface, by the gate, a person and the journal.

use crate::admission::{SIGN_IN_PROMPT, plain_action};
use crate::job::Job;
use crate::ledger::{Commit, Halt, Likeness};
use crate::report::HeldWrite;
use crate::run::{Errand, Run, cancelled};
use crate::trace::{denied, step};
use async_trait::async_trait;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use steadyhand_core::action::ActionKind;
use steadyhand_core::evidence::{Ruling, Step};
use steadyhand_core::gate::{Effect, Verdict};
use steadyhand_core::host::HostPattern;
use steadyhand_core::request::{Field, Reply, Request, Resource};
use steadyhand_core::review::{Answer, Question};
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{Event, Overseer, Release};
use steadyhand_core::writes::{Class, RowValues, classify};
use steadyhand_core::{Code, Problem};
use url::Url;

pub(crate) struct Warden {
    job: Arc<Job>,
    /// Stays after its run has ended, when it lets no write through.
    run: Mutex<Option<Arc<Run>>>,
    /// Of the row before, whose page may still be trying to send them.
    old_values: Mutex<RowValues>,
    /// The steps of commits that await their reply.
    sent: Mutex<HashMap<u64, Step>>,
}

/// A request with what is known of it.
struct Case<'a> {
    request: &'a Request,
    likeness: Likeness,
    class: Class,
    fields: Vec<Field>,
    step: Step,
}

impl Warden {
    pub fn new(job: Arc<Job>) -> Self {
        Self { job, run: Mutex::default(), old_values: Mutex::default(), sent: Mutex::default() }
    }

    pub fn serve(&self, run: &Arc<Run>) {
        if let Some(old) = self.run.lock().replace(run.clone()) {
            *self.old_values.lock() = old.ledger.lock().values.clone();
        }
    }

    fn run(&self) -> Option<Arc<Run>> {
        self.run.lock().clone()
    }

    fn study<'a>(&self, run: &Run, request: &'a Request) -> Case<'a> {
        let mut ledger = run.ledger.lock();
        let likeness = Likeness::of(request, &ledger.values);
        let moment = ledger.moment(request, &likeness, !self.job.tool.key.is_empty());
        let class = classify(request, moment, &self.job.policy.read());
        if request.has_write_method() && class != Class::Incidental {
            ledger.cause.unanswered = false;
        }
        let kind = if class.is_write() { ActionKind::Submit } else { ActionKind::Navigate };
        let step = step(
            kind,
            format!("{} {}", request.method, address(&request.url)),
            &ledger.cause.reason,
            request.url.as_str(),
        );
        let fields = if class.is_write() { ledger.values.visible_fields(request) } else { Vec::new() };
        Case { request, likeness, class, step: Step { fields: fields.clone(), ..step }, fields }
    }

    async fn verdict(&self, run: &Run, case: &Case<'_>) -> Verdict {
        let secrets_of = self.job.keyring.carried_by(case.request);
        let effect = Effect::Request { request: case.request, class: case.class, secrets_of: &secrets_of };
        match self.job.decide(&effect) {
            Verdict::Deny(_)
                if case.request.resource == Resource::Page && run.offer_host(&case.request.url).await =>
            {
                self.job.decide(&effect)
            }
            verdict => verdict,
        }
    }

    /// Records the refusal, and ends the run if a step led to the request.
    fn refuse(&self, run: &Run, case: &Case, problem: Problem) -> Release {
        let mut ledger = run.ledger.lock();
        let is_led_to = match case.request.resource {
            // The page's own retry ends nothing; a step that can only repeat an earlier one does.
            _ if problem.code == Code::ResendBlocked => {
                ledger.cause.purpose.submits() && ledger.fate(ledger.cause.serial).is_none()
            }
            Resource::Page => true,
            // What the last row's page sends as it goes is not this run's doing.
            _ if ledger.on_old_page => false,
            _ if matches!(case.class, Class::Write | Class::Commit) => {
                case.likeness.carries_row() || self.job.policy.read().lists(&case.request.url)
            }
            Resource::Frame => ledger.cause.in_frame,
            Resource::Data | Resource::SocketFrame => problem.code == Code::SecretLeakBlocked,
            Resource::Beacon | Resource::Asset => false,
        };
        if is_led_to || ledger.add_stray(case.request.url.host_str().unwrap_or_default(), &problem) {
            run.trace.note(denied(case.step.clone(), &problem));
        }
        if is_led_to {
            ledger.halt(problem);
        }
        Release::Refuse
    }

    /// A 307 or 308 sends a commit's body again, under the same intent.
    fn follow_commit(&self, run: &Run, case: &Case) -> bool {
        let mut ledger = run.ledger.lock();
        let from = case.request.redirected_from.filter(|_| case.request.has_write_method());
        let Some(commit) = ledger.commits.iter_mut().find(|commit| Some(commit.request) == from) else {
            return false;
        };
        (commit.request, commit.reply) = (case.request.id, None);
        self.sent.lock().insert(case.request.id, case.step.clone());
        true
    }

    async fn pass_write(&self, run: &Run, mut case: Case<'_>, verdict: Verdict) -> Release {
        let unanswered: Vec<u64> = self.sent.lock().keys().copied().collect();
        let _passage = run.turnstile.lock().await;
        let (cause, is_resend) = {
            let ledger = run.ledger.lock();
            let is_left_over =
                ledger.on_old_page && !self.old_values.lock().carried_by(case.request).is_empty();
            if run.ended.is_cancelled() || ledger.halt.is_some() {
                return Release::Refuse;
            }
            (ledger.cause.clone(), is_left_over || ledger.repeats(&case.likeness, &unanswered).is_some())
        };
        if is_resend {
            let message = "The page tried to send the same write again, and was stopped.";
            return self.refuse(run, &case, Problem::new(Code::ResendBlocked, message));
        }
        if self.job.settings.rehearse {
            return self.rehearse(run, case, cause.last_submit).await;
        }
        if let Err(problem) = self.may_commit(run, &case) {
            return self.refuse(run, &case, problem);
        }
        if verdict == Verdict::RequireConfirmation {
            match self.confirm(run, &case, cause.last_submit).await {
                Ok(Answer::ItIsARead) => return self.mark_as_read(&case),
                Ok(_) => case.step.verdict = Ruling::Confirmed,
                Err(problem) => return self.refuse(run, &case, problem),
            }
        }
        let confirmed = case.step.verdict == Ruling::Confirmed;
        if case.class != Class::Commit {
            if confirmed {
                run.trace.note(Step { result: "sent".to_owned(), ..case.step });
            }
            return Release::Send;
        }
        if let Err(halt) = run.claim().await {
            run.ledger.lock().halt(halt);
            return Release::Refuse;
        }
        run.ledger.lock().commits.push(Commit {
            request: case.request.id,
            cause: cause.serial,
            likeness: case.likeness,
            path: case.request.url.path().to_owned(),
            is_post: case.request.has_write_method(),
            is_listed: self.job.policy.read().lists(&case.request.url),
            is_page: case.request.resource == Resource::Page,
            confirmed,
            reply: None,
            void: false,
        });
        self.sent.lock().insert(case.request.id, case.step);
        Release::Commit
    }

    /// Answers for a submitting press in an app, as for the request that it stands for.
    pub async fn press(&self, run: &Run, request: &Request) -> Release {
        let case = self.study(run, request);
        if !case.class.is_write() {
            return Release::Send;
        }
        let case = Case { class: Class::Commit, ..case };
        match self.job.decide(&plain_action(ActionKind::Submit, 0)) {
            Verdict::Deny(problem) => self.refuse(run, &case, problem),
            verdict => self.pass_write(run, case, verdict).await,
        }
    }

    fn may_commit(&self, run: &Run, case: &Case) -> Result<(), Problem> {
        match run.errand {
            _ if case.class != Class::Commit => Ok(()),
            Errand::Verify => {
                Err(Problem::new(Code::ActionBlocked, "`verify` may only look, and it tried to submit."))
            }
            Errand::File(None) if self.job.settings.batch.is_some() => Err(Problem::new(
                Code::KeyRequired,
                format!(
                    "This step sends something to the site, so the tool needs a `key`: the inputs that identify a row. \
                     If the request only reads, add \"{}\" to guardrails.reads.",
                    case.likeness.shape()
                ),
            )),
            _ if self.job.is_stopped_at_once() => Err(cancelled()),
            _ if self.job.settings.stop.is_cancelled() && !run.ledger.lock().may_have_filed() => {
                Err(cancelled())
            }
            _ => Ok(()),
        }
    }

    async fn confirm(&self, run: &Run, case: &Case<'_>, is_last_submit: bool) -> Result<Answer, Problem> {
        {
            let mut approved = run.approved.lock();
            if let Some(index) = approved.iter().position(|known| known == case.likeness.content()) {
                approved.swap_remove(index);
                return Ok(Answer::Yes);
            }
        }
        let shape = case.likeness.shape().to_string();
        if case.class == Class::Incidental {
            let message = format!(
                "A background request was dropped, not put to a person. To let it go, add \"{shape}\" to guardrails.reads."
            );
            return Err(Problem::new(Code::ActionBlocked, message));
        }
        let may_be_read = !(is_last_submit && case.class == Class::Commit
            || self.job.settings.bounds.rules.govern_writes());
        let question = Question::Write {
            method: case.request.method.clone(),
            url: run.trace.clean(&address(&case.request.url)),
            fields: run.trace.clean_fields(&case.fields),
            shape: may_be_read.then(|| run.trace.clean(&shape)),
        };
        run.confirm(&question, &case.step.target).await.map_err(|mut problem| {
            if problem.code == Code::NoReviewers && may_be_read {
                problem.message += &format!(" If it only reads, add \"{shape}\" to guardrails.reads.");
            }
            problem
        })
    }

    fn mark_as_read(&self, case: &Case) -> Release {
        self.job.policy.write().reads.push(case.likeness.shape().clone());
        Release::Send
    }

    async fn rehearse(&self, run: &Run, case: Case<'_>, is_last_submit: bool) -> Release {
        if case.class == Class::Incidental {
            return Release::Refuse;
        }
        let shape = case.likeness.shape();
        let write = HeldWrite {
            method: case.request.method.clone(),
            url: run.trace.clean(&address(&case.request.url)),
            fields: run.trace.clean_fields(&case.fields),
            fingerprint: case.likeness.content().to_owned(),
        };
        let is_last = is_last_submit && case.class == Class::Commit;
        let may_be_read = !is_last && !self.job.settings.bounds.rules.govern_writes();
        if may_be_read && self.job.known_writes.lock().insert(shape.clone()) {
            let HeldWrite { method, url, fields, .. } = write.clone();
            let question =
                Question::IsRead { method, url, fields, shape: run.trace.clean(&shape.to_string()) };
            if matches!(run.ask(&question).await, Ok(Answer::Yes | Answer::ItIsARead)) {
                return self.mark_as_read(&case);
            }
        }
        let mut ledger = run.ledger.lock();
        if !ledger.held_back.contains(&write) {
            ledger.held_back.push(write);
            run.trace.note(Step { result: "held back: this is a rehearsal".to_owned(), ..case.step });
        }
        if !is_last {
            ledger.missed_write.get_or_insert_with(|| shape.clone());
        }
        if case.class == Class::Commit {
            ledger.halt(Halt::Rehearsed { last: is_last });
        }
        Release::Refuse
    }

    fn replied(&self, run: &Run, request: u64, reply: Reply) {
        if let Some(mut step) = self.sent.lock().remove(&request) {
            step.duration_ms =
                jiff::Timestamp::now().duration_since(step.started_at).as_millis().unsigned_abs() as u64;
            step.result = match &reply {
                Reply::Answered { status, .. } => format!("answered {status}"),
                Reply::Sent => "sent".to_owned(),
                Reply::Lost { reason } => format!("no answer: {reason}"),
                Reply::NeverSent { reason } => format!("not sent: {reason}"),
            };
            run.trace.note(step);
        }
        if let Some(commit) = run.ledger.lock().commits.iter_mut().find(|commit| commit.request == request) {
            if commit.confirmed && matches!(reply, Reply::NeverSent { .. }) {
                run.approved.lock().push(commit.likeness.content().to_owned());
            }
            commit.reply = Some(reply);
        }
    }

    async fn credential_for(&self, url: &Url, refused: bool) -> Result<SignIn, Problem> {
        let credential = self.job.keyring.find_for_challenge(url, &self.job.tool.instructions)?;
        let site = credential.and_then(|credential| credential.site.as_ref());
        if let Verdict::Deny(problem) = self.job.decide(&Effect::Challenge { url, site }) {
            return Err(problem);
        }
        match credential {
            Some(credential) if !refused => self.job.keyring.sign_in(credential).await,
            _ => Err(Problem::new(
                Code::SignInRejected,
                format!(
                    "{0} refused the stored password. Store the right one with: steadyhand credentials add --site {0} --username NAME",
                    url.host_str().unwrap_or_default()
                ),
            )),
        }
    }
}

/// Without its query, whose fields are shown by themselves.
fn address(url: &Url) -> String {
    url[..url::Position::AfterPath].to_owned()
}

#[async_trait]
impl Overseer for Warden {
    async fn request(&self, request: Request) -> Release {
        let Some(run) = self.run() else { return Release::Refuse };
        let case = self.study(&run, &request);
        match self.verdict(&run, &case).await {
            Verdict::Deny(problem) => self.refuse(&run, &case, problem),
            _ if self.follow_commit(&run, &case) => Release::Commit,
            verdict if case.class.is_write() => self.pass_write(&run, case, verdict).await,
            // A reload or a back would send a commit again, in the guise of a read.
            _ if (request.has_write_method() || request.url.query().is_some())
                && run.ledger.lock().repeats(&case.likeness, &[]).is_some() =>
            {
                self.pass_write(&run, case, Verdict::Allow).await
            }
            _ => Release::Send,
        }
    }

    fn connection(&self, host: &str, _port: u16) -> bool {
        let bracketed =
            if host.contains(':') && !host.starts_with('[') { format!("[{host}]") } else { host.to_owned() };
        let host = bracketed.parse::<HostPattern>().map_or(bracketed, |pattern| pattern.to_string());
        let Verdict::Deny(problem) = self.job.decide(&Effect::Connection(&host)) else { return true };
        if let Some(run) = self.run() {
            let mut ledger = run.ledger.lock();
            let refusal =
                step(ActionKind::Navigate, format!("connection to {host}"), &ledger.cause.reason, "");
            if ledger.add_stray(&host, &problem) {
                run.trace.note(denied(refusal, &problem));
            }
        }
        false
    }

    async fn challenge(&self, url: &Url, refused: bool) -> Option<SignIn> {
        let run =
            self.run().filter(|run| run.ledger.lock().halt.is_none() && self.job.policy.read().lists(url))?;
        let answer = step(ActionKind::Type, SIGN_IN_PROMPT, "The site asked who is there.", url.as_str());
        match self.credential_for(url, refused).await {
            Ok(sign_in) => {
                run.trace.note(Step {
                    value: Some(sign_in.username.clone()),
                    result: "answered".to_owned(),
                    ..answer
                });
                Some(sign_in)
            }
            Err(problem) => {
                run.trace.note(denied(answer, &problem));
                run.ledger.lock().halt(problem);
                None
            }
        }
    }

    fn event(&self, event: Event) {
        let Some(run) = self.run() else { return };
        match event {
            Event::Replied { request, reply } => self.replied(&run, request, reply),
            Event::Throttled { url, retry_after } if self.job.policy.read().lists(&url) => {
                self.job.settings.pace.back_off(retry_after);
                run.ledger.lock().throttled = true;
            }
            Event::Throttled { .. } => {}
            Event::Dialog { kind, message } => {
                let shown = step(ActionKind::Wait, format!("{kind} dialog"), "The page opened it.", "");
                run.trace.note(Step { result: message, ..shown });
            }
            Event::Landed { url } => {
                let mut ledger = run.ledger.lock();
                ledger.on_old_page = false;
                if let Verdict::Deny(problem) = self.job.decide(&Effect::Landing(&url)) {
                    run.trace
                        .note(denied(step(ActionKind::Navigate, &url, &ledger.cause.reason, &url), &problem));
                    ledger.halt(problem);
                }
            }
        }
    }
}
