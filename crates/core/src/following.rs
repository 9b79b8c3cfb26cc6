//! The seams that let a recipe pass each step between the reader and a model.

use crate::decider::Decider;
use crate::moves::Move;
use crate::page::{Observation, Target};
use crate::value::Inputs;
use crate::{Problem, Result};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

/// What a step needs from the page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// Something to press.
    Control,
    /// Somewhere to put a value.
    Field,
}

/// A control, or all that takes one value: a field, a set of radios, a date in three parts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Its first element.
    pub target: Target,
    pub label: String,
}

/// Where a written step was taken to point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grounding {
    /// The step as it was read, the same in every run: `click "Save"`, `enter {amount}`.
    pub spot: String,
    pub need: Need,
    /// The row's own values or a position chose it, so the next row's may be another.
    pub per_row: bool,
    pub place: Place,
}

/// A step that its follower could not do.
#[derive(Debug, Clone, PartialEq)]
pub struct Miss {
    pub spot: String,
    /// What is to be done, in English that holds no row's values.
    pub task: String,
    pub kind: MissKind,
    pub problem: Problem,
}

#[derive(Debug, Clone, PartialEq)]
pub enum MissKind {
    /// Its words fit nothing, or several things. One of the candidates may be meant.
    Target { need: Need, words: String, candidates: Vec<Place>, is_whole_step: bool },
    /// The row's own record or choice is not there, or not alone.
    Record,
    /// The step itself says to ask the model.
    Judgement,
    /// Something is in the way, or what it reads is not where it looked.
    Other,
}

/// Walks written steps, and takes help with those that it misses.
pub trait Follower: Decider + Sync {
    /// Where these spots are on the page of the next turn.
    fn hint(&mut self, hints: Vec<(String, Target)>);

    fn places(&self, page: &Observation, need: Need) -> Vec<Place>;

    fn spot_in_hand(&self) -> Option<String>;

    /// After it has failed with `problem`. `None` if no help could be of use.
    fn miss(&self, page: &Observation, problem: &Problem) -> Option<Miss>;

    /// Opens `address` in place of its own first address and these clicks. False if its steps do not begin so.
    fn start_at(&mut self, address: &str, passed: &[String]) -> bool;

    /// Goes on with `steps` and then the step in hand, unless that is to be skipped. `used` are
    /// inputs and outputs that another decider has dealt with.
    fn resume(&mut self, steps: &[String], skip: bool, used: &[String]);
}

/// What a rewording does to the meaning of a label, the least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shift {
    None,
    /// It says more, which may be harmless: "Amount claimed".
    Narrowed,
    /// It asks for another unit or another value: "Amount in cents", "VAT amount".
    Changed,
}

/// Plain English for one tool, both ways.
pub trait Language: Send + Sync {
    /// Follows these steps, or else the tool's own. `None` if they are not plain.
    fn follower(&self, steps: Option<&[String]>) -> Option<Box<dyn Follower>>;

    /// The tool's own steps may parse, but do not say enough to be followed where a model could do better.
    fn is_loose(&self) -> bool;

    /// Opens the tool's first address, and signs in if told to.
    fn opener(&self, signs_in: bool) -> Option<Box<dyn Follower>>;

    /// The step as it stands if it is plain, and otherwise as one that asks the model.
    fn plain_or_asking(&self, step: &str) -> String;

    /// The error says why the moves cannot be worded.
    fn write(&self, inputs: &Inputs, moves: &[Move], last: &Observation) -> Result<Vec<String>, String>;

    /// Whether following the steps would make these very moves.
    fn retraces(
        &self,
        inputs: &Inputs,
        steps: &[String],
        moves: &[Move],
        last: &Observation,
    ) -> Result<(), String>;

    /// Whether two labels share a word that says what they are about.
    fn are_related(&self, one: &str, other: &str) -> bool;

    /// How far a field's new label has moved from its old one. The `step`'s own words are no news.
    fn shift(&self, was: &str, now: &str, step: &str) -> Shift;
}

/// A decider that can work from loose words. It finishes when its task is done.
#[async_trait]
pub trait Thinker: Decider + Sync {
    /// It can work a page, and not only pick.
    fn drives(&self) -> bool;

    /// Sets it one step to get past, or else the whole job. `done` is what others have done since its last turn.
    fn take_on(&mut self, miss: Option<&Miss>, done: Vec<String>);

    /// Once it has finished: it did the missed step itself, and did not only clear the way.
    fn did_the_step(&self) -> bool;

    /// Which candidate a missed step means, if any.
    async fn pick(&mut self, miss: &Miss, page: &Observation) -> Result<Option<Target>>;

    /// Makes steps that did one row right for every row. The error says why no steps would be.
    /// `objection` is what was wrong with its last try.
    async fn generalise(&mut self, steps: &[String], objection: Option<&str>) -> Result<Vec<String>, String>;
}
