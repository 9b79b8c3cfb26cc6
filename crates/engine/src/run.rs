//! One run, as shared between the loop that acts and the warden that answers for requests.

use crate::job::Job;
use crate::ledger::{Halt, Ledger};
use crate::report::Row;
use crate::trace::Trace;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use steadyhand_core::evidence::RunStart;
use steadyhand_core::host::{HostPattern, host_of};
use steadyhand_core::journal::{Claim, Digests, Scope, Settlement};
use steadyhand_core::request::Field;
use steadyhand_core::review::{Answer, Question, Subject};
use steadyhand_core::value::{Inputs, Value};
use steadyhand_core::writes::RowValues;
use steadyhand_core::{Code, Problem, Result};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

const TIME_TO_READ_THE_ANSWER: std::time::Duration = std::time::Duration::from_secs(1);

#[derive(Debug, Clone)]
pub(crate) enum Errand {
    /// The job itself, under this claim if the tool has a key.
    File(Option<Claim>),
    /// The tool's `verify`, which may commit nothing.
    Verify,
}

pub(crate) struct Run {
    pub job: Arc<Job>,
    pub trace: Trace,
    pub inputs: Inputs,
    pub errand: Errand,
    pub ledger: Mutex<Ledger>,
    /// Fingerprints of writes that have a person's yes, each good once.
    pub approved: Mutex<Vec<String>>,
    /// Writes pass one at a time, and the run cannot end while one is passing.
    pub turnstile: tokio::sync::Mutex<()>,
    pub ended: CancellationToken,
    /// Waiting for the page starts afresh after each answer.
    pub last_answer: Mutex<Instant>,
    /// Held for each turn of the loop, or by a person who has taken over.
    pub hands: Arc<tokio::sync::Mutex<()>>,
    pub hands_wanted: tokio::sync::Notify,
    subject: Subject,
    claimed: AtomicBool,
    may_hold_claim: AtomicBool,
}

impl Run {
    pub fn begin(job: &Arc<Job>, row: &Row, mut errand: Errand) -> Arc<Self> {
        let promised = matches!(errand, Errand::File(_)).then(|| job.promised_run.lock().take());
        let trace = Trace::new(job.clone(), promised.flatten());
        let tool = &job.tool;
        let is_sensitive = |name: &str| tool.inputs.get(name).is_some_and(|input| input.sensitive);
        for (_, value) in row.inputs.iter().filter(|(name, _)| is_sensitive(name)) {
            trace.hide(&value.to_string());
        }
        let shown = |(name, value): (&String, &Value)| Field {
            name: name.clone(),
            value: trace.clean(&value.to_string()),
        };
        let subject = Subject {
            run: trace.run.clone(),
            row: row.number,
            inputs: row.inputs.iter().map(shown).collect(),
        };
        let (name, instructions) = match &mut errand {
            Errand::Verify => (format!("{} (verify)", tool.name), tool.verify.as_deref().unwrap_or_default()),
            Errand::File(claim) => {
                claim.iter_mut().for_each(|claim| claim.run.clone_from(&trace.run));
                (tool.name.clone(), tool.instructions.as_str())
            }
        };
        job.parts.evidence.begin(RunStart {
            id: trace.run.clone(),
            tool: name,
            tool_id: tool.id().to_owned(),
            instructions: trace.clean(instructions),
            batch: job.settings.batch.clone(),
            row: row.number,
            inputs: subject.inputs.iter().map(|field| (field.name.clone(), field.value.clone())).collect(),
            started_at: Timestamp::now(),
        });
        Arc::new(Self {
            job: job.clone(),
            ledger: Mutex::new(Ledger::new(row_values(&row.inputs))),
            inputs: row.inputs.clone(),
            approved: Mutex::new(row.approved.iter().map(|write| write.fingerprint.clone()).collect()),
            turnstile: tokio::sync::Mutex::default(),
            ended: CancellationToken::new(),
            last_answer: Mutex::new(Instant::now()),
            hands: Arc::default(),
            hands_wanted: tokio::sync::Notify::new(),
            claimed: AtomicBool::new(false),
            may_hold_claim: AtomicBool::new(false),
            trace,
            errand,
            subject,
        })
    }

    /// It does the job itself, and not a look-up.
    pub fn files(&self) -> bool {
        matches!(self.errand, Errand::File(_))
    }

    /// Resolves after a stop, unless a commit has left: such a row is better finished.
    pub async fn abandoned(&self) {
        self.job.settings.stop.cancelled().await;
        let passage = self.turnstile.lock().await;
        let may_have_filed = self.ledger.lock().may_have_filed();
        drop(passage);
        match (may_have_filed, self.job.settings.stop_at_once) {
            (false, _) => {}
            (true, true) => tokio::time::sleep(TIME_TO_READ_THE_ANSWER).await,
            (true, false) => std::future::pending().await,
        }
    }

    /// Forgets an attempt that filed nothing, and gives its claim back.
    pub async fn start_over(&self) -> Result<()> {
        let _passage = self.turnstile.lock().await;
        *self.ledger.lock() = Ledger::new(row_values(&self.inputs));
        self.settle(&Settlement::NotFiled).await
    }

    /// Makes the intent to commit durable. Until this succeeds, nothing may be sent.
    pub async fn claim(&self) -> Result<(), Halt> {
        self.job.parts.evidence.check().await?;
        if let Errand::File(claim) = &self.errand
            && !self.claimed.load(Ordering::SeqCst)
        {
            let claim = claim.clone().unwrap_or_else(|| self.claim_without_key());
            let in_the_way = self.job.parts.journal.claim(&claim).await;
            // A claim whose answer was lost may stand, and must then be given back.
            self.may_hold_claim.store(!matches!(in_the_way, Ok(Some(_))), Ordering::SeqCst);
            if in_the_way?.is_some() {
                return Err(Halt::Raced);
            }
            self.claimed.store(true, Ordering::SeqCst);
        }
        Ok(())
    }

    /// It keeps no other run out. It tells, after a crash, that this one may have filed something.
    fn claim_without_key(&self) -> Claim {
        let (scope, run) = (Scope { site: String::new(), ..self.job.scope.clone() }, self.trace.run.clone());
        Claim { scope, key: run.clone(), values: Digests::new(), run, replaces: None }
    }

    pub async fn settle(&self, settlement: &Settlement) -> Result<()> {
        self.claimed.store(false, Ordering::SeqCst);
        if self.may_hold_claim.swap(false, Ordering::SeqCst) {
            self.job.parts.journal.settle(&self.trace.run, settlement).await?;
        }
        Ok(())
    }

    /// Silence is no: a time-out, a stop and the end of the run all give an error.
    pub async fn ask(&self, question: &Question) -> Result<Answer> {
        // Whoever watches the run sees the steps that led up to the question.
        if self.job.settings.watcher.is_some()
            && matches!(question, Question::Write { .. } | Question::Action { .. })
        {
            self.trace.record(Vec::new(), None);
        }
        let timeout = self.job.tool.supervision.timeout;
        let answer = tokio::select! {
            answer = tokio::time::timeout(timeout, self.job.parts.reviews.ask(&self.subject, question)) => answer,
            () = self.job.settings.stop.cancelled() => return Err(cancelled()),
            () = self.ended.cancelled() => return Err(cancelled()),
        };
        *self.last_answer.lock() = Instant::now();
        match answer {
            Ok(Answer::Unasked(problem)) => Err(problem),
            Ok(answer) => Ok(answer),
            Err(_) => Err(Problem::new(
                Code::ReviewTimeout,
                "Nobody answered in time, so the answer is no. Run it again, or raise supervision.timeout.",
            )),
        }
    }

    /// Passes on a yes or a mark as a read; `what` names the thing asked about.
    pub async fn confirm(&self, question: &Question, what: &str) -> Result<Answer> {
        match self.ask(question).await? {
            Answer::No => Err(Problem::new(Code::ReviewDeclined, format!("The reviewer said no to {what}."))),
            Answer::Nobody => Err(Problem::new(
                Code::NoReviewers,
                format!(
                    "This tool needs a person's yes for {what}, and there is nobody to ask. Run it in a terminal."
                ),
            )),
            answer => Ok(answer),
        }
    }

    /// Offers an author the chance to add the host, and says whether she did.
    pub async fn offer_host(&self, url: &url::Url) -> bool {
        let is_unlisted = matches!(url.scheme(), "http" | "https")
            && !self.job.policy.read().lists(url)
            && self.job.settings.bounds.rules.allow_host(host_of(url).unwrap_or_default());
        let Some(pattern) = HostPattern::of(url).filter(|_| is_unlisted) else {
            return false;
        };
        let added = self.ask(&Question::NewHost { host: pattern.to_string() }).await == Ok(Answer::Yes);
        if added {
            self.job.policy.write().websites.push(pattern);
        }
        added
    }
}

pub(crate) fn cancelled() -> Problem {
    Problem::new(Code::Cancelled, "It was stopped. Run the same command again to go on.")
}

fn row_values(inputs: &Inputs) -> RowValues {
    let mut values = RowValues::default();
    for value in inputs.values().filter(|value| !matches!(value, Value::Boolean(_))) {
        values.add(&value.to_string());
    }
    values
}
