//! The decider that the engine sees. It gives each turn to the reader or to the model.

use crate::book::Book;
use crate::landmarks::{By, Mask, locate};
use crate::shortcut::Walk;
use async_trait::async_trait;
use std::collections::HashMap;
use std::sync::Arc;
use steadyhand_core::action::Proposal;
use steadyhand_core::decider::{Account, Decider, Decision, Turn};
use steadyhand_core::following::{Follower, Miss, Thinker};
use steadyhand_core::moves::Move;
use steadyhand_core::page::{Look, Observation, Target};
use steadyhand_core::recipe::{Detour, Landmark, Recipe};
use steadyhand_core::value::Inputs;
use steadyhand_core::{Code, Problem};

pub struct Chain {
    pub(crate) book: Arc<Book>,
    pub(crate) thinker: Option<Box<dyn Thinker>>,
    /// The steps are left to the thinker even where they are plain or learned.
    always_thinks: bool,
    /// Kept from run to run, with the learned steps that it follows, so that it remembers its sign-in.
    follower: Option<(Vec<String>, Box<dyn Follower>)>,
    /// This lane has brought the recipe's signals up to date.
    pub(crate) has_refreshed: bool,
    pub(crate) run: Run,
}

#[derive(Default)]
pub(crate) struct Run {
    pub inputs: Inputs,
    pub recipe: Arc<Recipe>,
    pub stage: Stage,
    /// The steps have never worked, so a miss may mean that they were misread, and the model takes the rest.
    pub is_untried: bool,
    /// What the engine was last given, with the landmark of each, and the page if moves are being kept.
    proposed: Vec<(Proposal, Option<Landmark>)>,
    proposed_on: Option<Arc<Observation>>,
    /// The reasons of the steps done, for a thinker that takes over.
    pub done: Vec<String>,
    /// What was done since the thinker took over, or since the start if the whole job is its.
    pub moves: Vec<Move>,
    pub last_page: Option<Arc<Observation>>,
    pub met: Vec<Landmark>,
    pub detours: Vec<Detour>,
    /// Help that was found for this run's misses.
    pub repairs: Vec<Repair>,
    /// How far each missed spot has been passed on.
    pub escalations: HashMap<String, u8>,
    /// The spot and label that a person is being asked about.
    pub asked: Option<(String, String)>,
    pub notes: Vec<String>,
    pub walk: Walk,
    pub took_shortcut: bool,
}

#[derive(Default)]
pub(crate) enum Stage {
    #[default]
    Following,
    /// The reader opens the site and signs in, and then the thinker has the whole job.
    Opening(Option<Box<dyn Follower>>),
    Picking(Miss),
    /// With the step that it is to get past, and whether a commit had left before that.
    Thinking(Option<(Miss, bool)>),
}

pub(crate) struct Repair {
    pub spot: String,
    pub target: Target,
    /// For the trace: how it was found.
    pub how: &'static str,
    pub doubt: Doubt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubt {
    None,
    /// A person must agree if it decides what is filed.
    IfFiled,
    Always,
}

impl Chain {
    pub fn new(book: Arc<Book>, thinker: Option<Box<dyn Thinker>>) -> Self {
        Self {
            book,
            thinker,
            always_thinks: false,
            follower: None,
            has_refreshed: false,
            run: Run::default(),
        }
    }

    /// For a thinker that is to do the whole job however it is written.
    pub fn led_by(book: Arc<Book>, thinker: Box<dyn Thinker>) -> Self {
        Self { always_thinks: true, ..Self::new(book, Some(thinker)) }
    }

    pub(crate) fn follower(&mut self) -> Option<&mut Box<dyn Follower>> {
        self.follower.as_mut().map(|(_, follower)| follower)
    }

    /// Keeps what the engine has done of the last proposals.
    fn take_stock(&mut self, turn: &Turn) {
        let page = self.run.proposed_on.take();
        for (proposal, landmark) in std::mem::take(&mut self.run.proposed).into_iter().take(turn.done) {
            let Proposal { action, purpose, reason, depends_on, .. } = proposal;
            if self.thinker.is_some() && !self.is_external() && self.run.done.last() != Some(&reason) {
                self.run.done.push(reason.clone());
            }
            self.run.met.extend(landmark);
            self.run.moves.extend(page.clone().map(|page| Move {
                page,
                action,
                purpose,
                reason,
                depends_on,
            }));
        }
    }

    pub(crate) fn propose(
        &mut self,
        proposed: Vec<(Proposal, Option<Landmark>)>,
        page: Option<&Observation>,
    ) -> Decision {
        self.run.proposed_on = page.map(|page| Arc::new(page.clone()));
        self.run.proposed = proposed;
        Decision::Act(self.run.proposed.iter().map(|(proposal, _)| proposal.clone()).collect())
    }

    async fn follow(&mut self, turn: &Turn<'_>) -> Decision {
        let Some((_, follower)) = &mut self.follower else { return Decision::Fail(needs_model()) };
        let mask = Mask::of(&self.run.inputs);
        let repaired = self.run.repairs.iter().filter(|repair| turn.page.node(repair.target).is_some());
        let mut hints: Vec<_> = repaired.map(|repair| (repair.spot.clone(), repair.target)).collect();
        for landmark in self.run.recipe.landmarks.iter().filter(|landmark| landmark.picked) {
            let places = follower.places(turn.page, landmark.need);
            let by = if landmark.label.is_empty() { By::Signals } else { By::Label };
            hints.extend(
                locate(landmark, by, &places, turn.page, &mask)
                    .map(|place| (landmark.spot.clone(), place.target)),
            );
        }
        follower.hint(hints);
        match follower.decide(turn).await {
            Decision::Act(proposals) => {
                proposals.iter().take(1).for_each(|first| self.run.walk.follow(first, turn.page));
                self.vet(proposals, turn.page, &mask).await
            }
            Decision::Fail(Problem { code: Code::TargetNotFound, .. })
                if self.run.took_shortcut && !turn.committed =>
            {
                self.book.shortcut.lock().refute();
                Decision::Restart
            }
            Decision::Wait { .. } if !turn.page.busy && self.take_detour(turn.page) => Decision::LookAgain,
            Decision::Fail(problem) => match self.follower().and_then(|own| own.miss(turn.page, &problem)) {
                Some(miss) => self.escalate(miss, turn).await,
                None => Decision::Fail(problem),
            },
            decision => decision,
        }
    }

    async fn open(&mut self, turn: &Turn<'_>) -> Decision {
        let Stage::Opening(opener) = &mut self.run.stage else { return Decision::LookAgain };
        if opener.is_none() {
            let start = self.book.tool.start_address();
            let mut sites = turn.credentials.iter().filter_map(|credential| credential.site.as_ref());
            let signs_in = match self.book.tool.start_app() {
                Some(app) => turn.credentials.iter().any(|own| own.is_for_app(std::slice::from_ref(&app))),
                None => sites.any(|site| start.as_ref().is_some_and(|url| site.covers(url))),
            };
            *opener = self.book.language.opener(signs_in);
            opener.iter_mut().for_each(|opener| opener.begin(&self.run.inputs));
        }
        // A password is tried once, and a form that asks for more needs the job's words first.
        let fields = turn
            .page
            .nodes
            .iter()
            .filter(|node| node.role.is_field() && node.checked.is_none() && !node.posts_to.is_empty());
        let form = fields.clone().find(|node| node.is_password()).map(|node| &node.posts_to);
        let asks_for_more = fields.filter(|node| Some(&node.posts_to) == form).count() > 2;
        let decision = match opener.as_mut().filter(|_| !asks_for_more) {
            Some(opener) => opener.decide(turn).await,
            None => Decision::Finish,
        };
        match decision {
            Decision::Act(proposals) => {
                self.propose(proposals.into_iter().map(|own| (own, None)).collect(), Some(turn.page))
            }
            Decision::Finish
            | Decision::Fail(Problem { code: Code::TargetNotFound | Code::TargetAmbiguous, .. }) => {
                self.hand_over(None, turn)
            }
            decision => decision,
        }
    }

    /// The thinker's first turn is the next, when the page has been cleared of secrets.
    pub(crate) fn hand_over(&mut self, miss: Option<Miss>, turn: &Turn) -> Decision {
        let Some(thinker) = &mut self.thinker else { return Decision::Fail(needs_model()) };
        thinker.take_on(miss.as_ref(), std::mem::take(&mut self.run.done));
        if miss.is_some() {
            self.run.moves.clear();
            self.run.is_untried = false;
        }
        self.run.stage = Stage::Thinking(miss.map(|miss| (miss, turn.committed)));
        Decision::LookAgain
    }

    async fn think(&mut self, turn: &Turn<'_>) -> Decision {
        let Some(thinker) = &mut self.thinker else { return Decision::Fail(needs_model()) };
        match (thinker.decide(turn).await, &self.run.stage) {
            (Decision::Act(proposals), _) => match self.question_about(&proposals, turn.page) {
                Some(question) => question,
                None => self.propose(proposals.into_iter().map(|own| (own, None)).collect(), Some(turn.page)),
            },
            (Decision::Finish, Stage::Thinking(Some(_))) => self.hand_back(turn),
            (Decision::Finish, _) => {
                self.run.last_page = Some(Arc::new(turn.page.clone()));
                Decision::Finish
            }
            (decision, _) => decision,
        }
    }
}

fn needs_model() -> Problem {
    Problem::new(Code::StepNotUnderstood, "These steps need a model. Name one with `model:` or --model.")
}

#[async_trait]
impl Decider for Chain {
    fn begin(&mut self, inputs: &Inputs) {
        let recipe = self.book.recipe();
        if !self.always_thinks && self.follower.as_ref().is_none_or(|(steps, _)| *steps != recipe.steps) {
            let learned = Some(recipe.steps.as_slice()).filter(|steps| !steps.is_empty());
            self.follower =
                self.book.language.follower(learned).map(|follower| (recipe.steps.clone(), follower));
        }
        let mut needed = inputs.clone();
        needed.retain(|name, _| !recipe.unused.contains(name));
        self.follower().into_iter().for_each(|follower| follower.begin(&needed));
        self.thinker.iter_mut().for_each(|thinker| thinker.begin(inputs));
        let is_untried = self.can_hand_over() && recipe.steps.is_empty() && recipe.landmarks.is_empty();
        let thinks = self.always_thinks
            || self.can_hand_over() && self.follower.is_none()
            || is_untried && self.book.language.is_loose();
        let stage = if thinks { Stage::Opening(None) } else { Stage::Following };
        // A lane's first row goes the long way, and signs in on it.
        let way =
            self.book.shortcut.lock().proven().filter(|_| self.book.tool.shortcuts && self.has_refreshed);
        let took_shortcut =
            way.zip(self.follower()).is_some_and(|(way, own)| own.start_at(&way.address, &way.passed));
        self.run = Run { took_shortcut, inputs: inputs.clone(), recipe, stage, is_untried, ..Run::default() };
    }

    fn look(&self) -> Option<Look> {
        if let (Stage::Thinking(_), Some(thinker)) = (&self.run.stage, &self.thinker) {
            return thinker.look();
        }
        if let Stage::Opening(opener) = &self.run.stage {
            return opener.as_ref()?.look();
        }
        let (_, follower) = self.follower.as_ref()?;
        let (mut look, spot) = (follower.look()?, follower.spot_in_hand());
        let due =
            self.run.recipe.landmarks.iter().filter(|own| own.picked && Some(&own.spot) == spot.as_ref());
        look.words.extend(due.map(|landmark| landmark.label.clone()).filter(|label| !label.is_empty()));
        Some(look)
    }

    async fn decide(&mut self, turn: &Turn<'_>) -> Decision {
        self.take_stock(turn);
        match std::mem::take(&mut self.run.stage) {
            Stage::Following => self.follow(turn).await,
            Stage::Picking(miss) => self.pick(miss, turn).await,
            stage @ Stage::Opening(_) => {
                self.run.stage = stage;
                self.open(turn).await
            }
            stage @ Stage::Thinking(_) => {
                self.run.stage = stage;
                self.think(turn).await
            }
        }
    }

    fn see(&mut self, picture: &[u8]) {
        self.thinker
            .iter_mut()
            .filter(|_| matches!(self.run.stage, Stage::Thinking(_)))
            .for_each(|own| own.see(picture));
    }

    fn hear(&mut self, words: &str) {
        match self.run.asked.take() {
            Some(asked) => self.book.approved.lock().extend([asked]),
            None => self.thinker.iter_mut().for_each(|thinker| thinker.hear(words)),
        }
    }

    async fn end(&mut self, completed: bool) -> Account {
        if completed {
            self.learn().await;
        }
        let mut account = match &mut self.thinker {
            Some(thinker) => thinker.end(completed).await,
            None => Account::default(),
        };
        account.notes.append(&mut std::mem::take(&mut self.run).notes);
        account
    }

    fn is_external(&self) -> bool {
        matches!(self.run.stage, Stage::Picking(_) | Stage::Thinking(_))
    }
}
