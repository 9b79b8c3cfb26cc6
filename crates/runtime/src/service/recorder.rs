//! Passes the engine's evidence on at the chosen verbosity, and tells the bookkeeper of it.

use super::Service;
use super::advice::reworded;
use super::bookkeeper::Bookkeeper;
use super::queue::Taken;
use super::settings::Verbosity;
use async_trait::async_trait;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use steadyhand_core::action::ActionKind;
use steadyhand_core::evidence::{Evidence, RunEnd, RunStart, Step};
use steadyhand_core::request::Field;
use steadyhand_core::surface::Screenshot;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_engine::{Place, Report};
use tokio::sync::{mpsc, oneshot};

/// After this much news, runs wait for the bookkeeper to catch up.
const MOST_UNHEARD: usize = 2000;

pub(super) enum News {
    /// Answered once it is on disk that the work has begun.
    Starting(oneshot::Sender<()>),
    /// Answered once all news before it is on disk.
    Backlog(oneshot::Sender<()>),
    Placed(String, Place),
    /// For the rows of a batch, by number.
    Labels(HashMap<usize, String>),
    Began(Box<RunStart>),
    Stepped {
        run: String,
        steps: u32,
        failed: u32,
        credentials: BTreeSet<String>,
        /// Only in a rehearsal.
        entered: Vec<Field>,
    },
    Asked {
        run: String,
        reviewers: Vec<String>,
    },
    Answered(String),
    Ended(String, RunEnd),
    Resolved(String, RunEnd, String),
    Reported(Box<Report>),
    /// The last news, with what stopped the work early.
    Over(Option<Problem>),
}

pub(super) struct Recorder {
    service: Arc<Service>,
    taken: Arc<Taken>,
    news: mpsc::UnboundedSender<News>,
    told: AtomicUsize,
    site: OnceLock<String>,
}

impl Recorder {
    /// The future keeps the records, and ends after [`News::Over`].
    pub fn start(service: Arc<Service>, taken: Arc<Taken>) -> (Arc<Self>, impl Future<Output = ()>) {
        let (news, heard) = mpsc::unbounded_channel();
        let keeping = Bookkeeper::keep(service.clone(), taken.clone(), heard);
        (Arc::new(Self { service, taken, news, told: AtomicUsize::new(0), site: OnceLock::new() }), keeping)
    }

    pub fn tell(&self, news: News) {
        self.told.fetch_add(1, Ordering::Relaxed);
        // Nothing is left to record once the work is over.
        let _ = self.news.send(news);
    }

    /// No action is taken for a run that a restart would find queued.
    pub async fn begin(&self) -> Result<()> {
        let (done, stored) = oneshot::channel();
        self.tell(News::Starting(done));
        stored
            .await
            .map_err(|_| Problem::new(Code::StoreFailed, "Its start could not be recorded. Start it again."))
    }

    pub fn watch_for_rejections(&self, site: String) {
        self.site.get_or_init(|| site);
    }

    fn verbosity(&self) -> Verbosity {
        self.taken.work.order.verbosity
    }

    fn reworded(&self, end: RunEnd) -> RunEnd {
        RunEnd { error: end.error.map(|problem| self.taken.explain(problem)), ..end }
    }
}

impl Taken {
    /// The engine knows that it was stopped, and not by whom.
    pub fn explain(&self, problem: Problem) -> Problem {
        match self.why_stopped.get() {
            _ if problem.code != Code::Cancelled || !self.stop.is_cancelled() => reworded(problem),
            Some(why) => why.clone(),
            None => {
                Problem::new(Code::Cancelled, "The server was stopped before this had ended. Run it again.")
            }
        }
    }
}

/// A sign-in is no part of the row.
fn entry_in(step: &Step) -> Option<Field> {
    let fills = matches!(step.kind, ActionKind::Type | ActionKind::Select)
        && step.error.is_none()
        && !steadyhand_engine::types_part_of_a_credential(step);
    Some(Field { value: step.value.as_ref().filter(|_| fills)?.clone(), name: step.target.clone() })
}

fn minimal(step: Step) -> Step {
    let error = step.error.map(|problem| Problem::new(problem.code, ""));
    let [target, reason, result, url] = Default::default();
    Step { target, value: None, fields: Vec::new(), reason, result, error, point: None, url, ..step }
}

#[async_trait]
impl Evidence for Recorder {
    fn begin(&self, mut run: RunStart) {
        if self.verbosity() == Verbosity::Minimal {
            run.inputs.clear();
        }
        self.service.home.store.begin(run.clone());
        self.tell(News::Began(Box::new(run)));
    }

    fn steps(&self, run: &str, steps: Vec<Step>, screenshot: Option<Screenshot>) {
        let is_shown = self.taken.work.order.rehearsal && self.verbosity() != Verbosity::Minimal;
        let news = News::Stepped {
            run: run.to_owned(),
            steps: steps.len() as u32,
            failed: steps.iter().filter(|step| step.error.is_some()).count() as u32,
            credentials: steps
                .iter()
                .filter_map(steadyhand_engine::credential_typed_in)
                .map(String::from)
                .collect(),
            entered: steps.iter().filter(|_| is_shown).filter_map(entry_in).collect(),
        };
        let kept = |step: Step| match self.verbosity() {
            Verbosity::Minimal => minimal(step),
            _ => Step { error: step.error.map(|problem| self.taken.explain(problem)), ..step },
        };
        let screenshot = screenshot.filter(|_| self.verbosity() == Verbosity::All);
        self.service.home.store.steps(run, steps.into_iter().map(kept).collect(), screenshot);
        self.tell(news);
    }

    fn end(&self, run: &str, end: RunEnd) {
        let end = self.reworded(end);
        if let Some(site) =
            self.site.get().filter(|_| end.error.as_ref().is_some_and(|why| why.code == Code::SignInRejected))
        {
            self.service.queue.note_rejection(&self.taken.work.order.account, site);
        }
        self.taken.screens.remove(run);
        self.service.home.store.end(run, end.clone());
        self.tell(News::Ended(run.to_owned(), end));
    }

    fn resolve(&self, run: &str, end: RunEnd, by: &str) {
        self.service.home.store.resolve(run, end.clone(), by);
        self.tell(News::Resolved(run.to_owned(), end, by.to_owned()));
    }

    async fn check(&self) -> Result<()> {
        if self.told.load(Ordering::Relaxed) > MOST_UNHEARD {
            let (done, stored) = oneshot::channel();
            self.tell(News::Backlog(done));
            // It is dropped only as the server stops.
            let _ = stored.await;
            self.told.store(0, Ordering::Relaxed);
        }
        self.service.home.store.check().await
    }

    async fn flush(&self) -> Result<()> {
        self.service.home.store.flush().await
    }

    fn downloads(&self, run: &str) -> PathBuf {
        self.service.home.store.downloads(run)
    }
}
