//! Passes a missed step on: to the recipe, then to a pick by a model or by meaning, then to the model itself.

use crate::chain::{Chain, Doubt, Repair, Stage};
use crate::landmarks::{By, Mask, locate};
use steadyhand_core::action::{Action, Source};
use steadyhand_core::decider::{Decision, Turn};
use steadyhand_core::following::{Miss, MissKind, Need, Place};
use steadyhand_core::moves::Move;
use steadyhand_core::page::{Observation, Role, Target};
use steadyhand_core::recipe::Detour;

/// Below these, the nearest label in meaning is not worth a person's time.
const LEAST_NEARNESS: f32 = 0.45;
const LEAST_MARGIN: f32 = 0.08;

impl Chain {
    pub(crate) async fn escalate(&mut self, miss: Miss, turn: &Turn<'_>) -> Decision {
        if miss.kind == MissKind::Judgement {
            return if self.can_hand_over() {
                self.hand_over(Some(miss), turn)
            } else {
                Decision::Fail(miss.problem)
            };
        }
        if self.take_detour(turn.page) {
            return Decision::LookAgain;
        }
        loop {
            let level = self.run.escalations.entry(miss.spot.clone()).or_default();
            *level += 1;
            match (*level, &miss.kind) {
                (1, MissKind::Target { candidates, need, .. }) => {
                    // A field is judged by its new label, but a press that may file is never taken on trust.
                    let doubt = if *need == Need::Control { Doubt::IfFiled } else { Doubt::None };
                    if let Some(target) = self.recall(&miss.spot, candidates, turn.page) {
                        return self.repair(
                            &miss,
                            target,
                            "found again by the recipe's other signals",
                            doubt,
                        );
                    }
                }
                (2, MissKind::Target { .. }) if self.thinker.is_some() => {
                    self.run.stage = Stage::Picking(miss);
                    return Decision::LookAgain;
                }
                (2, MissKind::Target { .. }) => {
                    if let Some(target) = self.nearest_in_meaning(&miss).await {
                        return self.repair(&miss, target, "guessed by meaning", Doubt::Always);
                    }
                }
                (..=2, _) => {}
                // Where the author's own steps look a record up, no model may settle for another.
                (3, kind)
                    if self.can_hand_over()
                        && (*kind != MissKind::Record || !self.run.recipe.steps.is_empty()) =>
                {
                    return self.hand_over(Some(miss).filter(|_| !self.run.is_untried), turn);
                }
                _ => return Decision::Fail(miss.problem),
            }
        }
    }

    pub(crate) fn can_hand_over(&self) -> bool {
        self.thinker.as_ref().is_some_and(|thinker| thinker.drives())
    }

    fn recall(&self, spot: &str, candidates: &[Place], page: &Observation) -> Option<Target> {
        let mask = Mask::of(&self.run.inputs);
        let mut kept = self.run.recipe.landmarks.iter().filter(|own| own.spot == spot && !own.per_row);
        kept.find_map(|landmark| Some(locate(landmark, By::Signals, candidates, page, &mask)?.target))
    }

    fn repair(&mut self, miss: &Miss, target: Target, how: &'static str, doubt: Doubt) -> Decision {
        self.run.repairs.retain(|repair| repair.spot != miss.spot);
        self.run.repairs.push(Repair { spot: miss.spot.clone(), target, how, doubt });
        self.follower().into_iter().for_each(|follower| follower.resume(&[], false, &[]));
        Decision::LookAgain
    }

    async fn nearest_in_meaning(&self, miss: &Miss) -> Option<Target> {
        let MissKind::Target { words, candidates, .. } = &miss.kind else { return None };
        let labels: Vec<String> = candidates.iter().map(|place| place.label.clone()).collect();
        if words.is_empty() || labels.is_empty() {
            return None;
        }
        let mut ranked: Vec<_> =
            self.book.meanings.nearness(words, &labels).await?.into_iter().zip(candidates).collect();
        ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        let ((best, place), runner_up) =
            (ranked.first()?, ranked.get(1).map_or(0.0, |(nearness, _)| *nearness));
        (*best >= LEAST_NEARNESS && best - runner_up >= LEAST_MARGIN).then_some(place.target)
    }

    pub(crate) async fn pick(&mut self, miss: Miss, turn: &Turn<'_>) -> Decision {
        let Some(thinker) = &mut self.thinker else { return Decision::Fail(miss.problem) };
        match thinker.pick(&miss, turn.page).await {
            Ok(Some(target)) if thinker.drives() => {
                self.repair(&miss, target, "picked by the model", Doubt::None)
            }
            Ok(Some(target)) => self.repair(&miss, target, "picked by a small model", Doubt::IfFiled),
            Ok(None) => self.escalate(miss, turn).await,
            Err(problem) => Decision::Fail(problem),
        }
    }

    /// Says whether the recipe knows a way round the step in hand, and has put the follower on it.
    pub(crate) fn take_detour(&mut self, page: &Observation) -> bool {
        let (recipe, mask) = (self.run.recipe.clone(), Mask::of(&self.run.inputs));
        let Some(spot) =
            self.follower().filter(|_| !recipe.detours.is_empty()).and_then(|own| own.spot_in_hand())
        else {
            return false;
        };
        let is_shown = |sign: &String| {
            page.nodes.iter().any(|node| !node.concealed && !node.covered && mask.is_same(sign, node.label()))
        };
        let is_due = |detour: &&Detour| {
            detour.spot == spot
                && detour.sign.as_ref().is_none_or(is_shown)
                && !self.run.detours.contains(detour)
        };
        let Some(detour) = recipe.detours.iter().find(is_due) else { return false };
        self.run.detours.push(detour.clone());
        self.follower().into_iter().for_each(|follower| follower.resume(&detour.steps, detour.replaces, &[]));
        true
    }

    /// The thinker is done with its one step.
    pub(crate) fn hand_back(&mut self, turn: &Turn) -> Decision {
        let Stage::Thinking(Some((miss, had_committed))) = std::mem::take(&mut self.run.stage) else {
            return Decision::Finish;
        };
        let moves = std::mem::take(&mut self.run.moves);
        let is_judgement = miss.kind == MissKind::Judgement;
        let is_whole_step = !matches!(miss.kind, MissKind::Target { is_whole_step: false, .. });
        let did_it = self.thinker.as_ref().is_some_and(|thinker| thinker.did_the_step());
        // A step that the author wrote is never dropped on a model's word alone.
        let replaces = is_judgement || is_whole_step && did_it && !moves.is_empty();
        let used: Vec<String> = moves.iter().flat_map(names_dealt_with).collect();
        self.follower().into_iter().for_each(|follower| follower.resume(&[], replaces, &used));
        if !is_judgement && !moves.is_empty() {
            self.run.notes.push(format!("The model got past \"{}\".", miss.task));
            let is_repeatable = moves.iter().all(suits_every_row)
                && is_whole_step
                && had_committed == turn.committed
                && miss.kind != MissKind::Record;
            let steps =
                self.book.language.write(&self.run.inputs, &moves, turn.page).ok().filter(|_| is_repeatable);
            let first = moves
                .iter()
                .find_map(|own| own.page.node(own.action.target()?))
                .filter(|node| !node.role.is_text());
            let sign = first.map(|node| Mask::of(&self.run.inputs).apply(node.label()));
            self.run.detours.extend(steps.map(|steps| Detour { spot: miss.spot, sign, steps, replaces }));
        }
        Decision::LookAgain
    }
}

fn names_dealt_with(own: &Move) -> impl Iterator<Item = String> {
    let entered = match (own.action.value(), &own.action) {
        (Some(Source::Input(input) | Source::Derived { input, .. }), _) => Some(input),
        (_, Action::Extract { output, .. }) => Some(output),
        _ => None,
    };
    own.depends_on.iter().chain(entered).cloned()
}

/// No model checks a detour for other rows, so it may touch no record.
fn suits_every_row(own: &Move) -> bool {
    let node = own.action.target().and_then(|target| own.page.node(target));
    let is_in_a_record =
        node.is_some_and(|node| own.page.ancestors(node).any(|above| above.role == Role::Row));
    own.depends_on.is_empty() && (!is_in_a_record || matches!(own.action, Action::Extract { .. }))
}
