//! Compares each target with the recipe's, and stops at those that need a person.

use crate::chain::{Chain, Doubt, Stage};
use crate::drift::{differ_in_counts, differ_in_routing, fixed_words, rival};
use crate::landmarks::{Mask, describe};
use steadyhand_core::action::{Proposal, Purpose};
use steadyhand_core::decider::Decision;
use steadyhand_core::following::{Grounding, MissKind, Need, Shift};
use steadyhand_core::page::{Node, Observation, Target};
use steadyhand_core::press::presumed_purpose;
use steadyhand_core::recipe::Landmark;
use steadyhand_core::review::Question;
use steadyhand_core::value::quoted;

/// From here up, a field that kept its posted name has only been reworded.
const RELATED_IN_MEANING: f32 = 0.6;

impl Chain {
    /// Proposes as far as the first target that needs a person, and asks if that comes first.
    pub(crate) async fn vet(
        &mut self,
        proposals: Vec<Proposal>,
        page: &Observation,
        mask: &Mask,
    ) -> Decision {
        let mut vetted = Vec::new();
        let targets: Vec<Target> = proposals.iter().filter_map(|own| own.action.target()).collect();
        for mut proposal in proposals {
            let commits = proposal.purpose == Purpose::Submit;
            let described =
                proposal.grounding.clone().and_then(|own| Some((describe(&own, commits, page, mask)?, own)));
            let Some((mut landmark, grounding)) = described else {
                vetted.push((proposal, None));
                continue;
            };
            let recipe = self.run.recipe.clone();
            let kept: Vec<&Landmark> =
                recipe.landmarks.iter().filter(|own| own.spot == landmark.spot).collect();
            let names_no_control = !grounding.spot.contains(['"', '{']);
            let same = kept.iter().find(|own| {
                own.label == landmark.label
                    || mask.is_same(&own.label, &grounding.place.label)
                    || commits && differ_in_counts(&own.label, &landmark.label)
                    || commits && names_no_control && differ_in_routing(own, &landmark)
            });
            let repair = self
                .run
                .repairs
                .iter()
                .find(|own| own.spot == grounding.spot && own.target == grounding.place.target);
            let (spot, label) = (&grounding.spot, quoted(&grounding.place.label));
            let decides_filing = grounding.need == Need::Field || proposal.purpose.submits();
            let change = match same {
                Some(same) => (landmark.commits_among > same.commits_among.or(landmark.commits_among))
                    .then(|| format!("The page has gained another {label}, and the step `{spot}` would press one of them.")),
                None => {
                    let is_taken = |node: &Node| {
                        let is_it = |own: &Landmark| {
                            mask.is_same(&own.label, node.label())
                                || own.spot != *spot && !own.field.is_empty() && own.field == node.field
                        };
                        targets.contains(&node.target) || recipe.landmarks.iter().any(is_it)
                    };
                    let rival = rival(page, grounding.place.target, is_taken);
                    self.objection_to_change(&grounding, &landmark, &kept, rival).await
                }
            };
            let guess = repair.filter(|repair| {
                repair.doubt == Doubt::Always || repair.doubt == Doubt::IfFiled && decides_filing
            });
            let objection = change
                .or(guess.map(|guess| format!("The step `{spot}` seems to mean {label} ({}).", guess.how)));
            let asked = (spot.clone(), landmark.label.clone());
            if let Some(description) = objection.filter(|_| !self.book.approved.lock().contains(&asked)) {
                if !vetted.is_empty() {
                    break;
                }
                self.run.asked = Some(asked);
                return Decision::Ask(Question::Guess { description });
            }
            let was = kept
                .first()
                .filter(|_| same.is_none() && !landmark.per_row)
                .map(|was| format!("was {}", quoted(&was.label)));
            let remarks: Vec<&str> =
                repair.map(|repair| repair.how).into_iter().chain(was.as_deref()).collect();
            if !remarks.is_empty() {
                proposal.reason += &format!(" [Repair: {}]", remarks.join("; "));
            }
            landmark.picked = !landmark.per_row && (repair.is_some() || same.is_some_and(|same| same.picked));
            vetted.push((proposal, Some(landmark)));
        }
        self.propose(vetted, Some(page).filter(|_| self.run.is_untried))
    }

    /// Why a person must see that a spot has a label that it never had before.
    async fn objection_to_change(
        &self,
        grounding: &Grounding,
        now: &Landmark,
        kept: &[&Landmark],
        rival: Option<&Node>,
    ) -> Option<String> {
        let (spot, label) = (&grounding.spot, &grounding.place.label);
        let was = kept.iter().find(|own| !own.label.is_empty())?;
        let change = format!("{} is now {}", quoted(&was.label), quoted(label));
        let is_as_written = spot.to_lowercase().contains(&format!("\"{}\"", label.to_lowercase()));
        if grounding.need == Need::Control {
            let commits = now.commits_among.is_some() || kept.iter().any(|own| own.commits_among.is_some());
            let advice = format!(
                "If its name depends on the row, say so in the steps: `If you see {}, click it, otherwise click {}`.",
                quoted(label),
                quoted(&was.label)
            );
            return (commits && !is_as_written)
                .then(|| format!("The control that files the row has changed: {change}. {advice}"));
        }
        let language = &self.book.language;
        let own_words = spot.split_once(' ').map_or(spot.as_str(), |(_, words)| words);
        if now.per_row {
            return None;
        }
        let shift_from =
            |old: &&Landmark| language.shift(&fixed_words(&old.label), &fixed_words(&now.label), own_words);
        let is_posted_otherwise = kept.iter().all(|old| {
            old.field != now.field
                && language.shift(&old.field, &now.field, &format!("{} {own_words}", old.label)) > Shift::None
        });
        let doubt = match kept.iter().map(shift_from).min()? {
            Shift::Changed => Some(String::new()),
            Shift::Narrowed if is_posted_otherwise => {
                Some(format!(", and is posted as {}", quoted(&now.field)))
            }
            Shift::Narrowed => rival.map(|rival| format!(", and {} would stay empty", quoted(rival.label()))),
            Shift::None => None,
        };
        let mut old_words = kept.iter().map(|own| own.label.as_str()).chain([own_words]);
        if old_words.any(|old| language.are_related(old, label)) {
            return doubt.map(|doubt| {
                format!("The field for the step `{spot}` may now mean something else: {change}{doubt}.")
            });
        }
        if doubt.is_none()
            && self.book.meanings.is_at_hand()
            && !was.field.is_empty()
            && was.field == now.field
        {
            let nearness = self.book.meanings.nearness(&was.label, std::slice::from_ref(label)).await;
            if nearness.is_some_and(|nearness| nearness.iter().any(|own| *own >= RELATED_IN_MEANING)) {
                return None;
            }
        }
        Some(format!("The field for the step `{spot}` has an unrelated label: {change}."))
    }

    /// A model that was called in for one missed step does not file the row on its own say.
    pub(crate) fn question_about(&mut self, proposals: &[Proposal], page: &Observation) -> Option<Decision> {
        let Stage::Thinking(Some((miss, _))) = &self.run.stage else { return None };
        let mut commits =
            proposals.iter().filter(|own| presumed_purpose(own, page, false) == Purpose::Submit);
        let commit = commits.next().filter(|_| miss.kind != MissKind::Judgement)?;
        let control = commit
            .action
            .target()
            .and_then(|target| page.node(target))
            .map_or("a control".into(), |node| node.describe());
        let asked = (miss.spot.clone(), control.clone());
        let description = format!(
            "To get past \"{}\", the model would press {control}, which may file the row.",
            miss.task
        );
        self.run.asked = Some(asked).filter(|asked| !self.book.approved.lock().contains(asked));
        self.run.asked.is_some().then_some(Decision::Ask(Question::Guess { description }))
    }
}
