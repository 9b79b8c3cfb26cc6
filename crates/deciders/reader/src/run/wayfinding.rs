//! Gets to the form where the steps describe the way to it, or speak of its fields too early.

use super::pass::{Flow, Pass};
use crate::ground::find::{EXACT, Found, Use, find};
use crate::ground::wanted::Wanted;
use crate::intent::{self, Intent};
use crate::plan::{Command, Step};
use crate::words::mentions;
use steadyhand_core::page::Role;

impl Pass<'_> {
    fn is_ahead_of_form(&self) -> bool {
        !self.job.verifying
            && !self.progress.has_submitted
            && self.progress.filled.is_empty()
            && self.progress.queue.iter().any(|step| step.command.enters_data())
    }

    /// Follows a link or menu that talk has named, once each, when the step in hand finds nothing.
    pub fn follow_signpost(&mut self, step: &Step) -> Option<Flow> {
        if self.job.signposts.is_empty() || !self.is_ahead_of_form() {
            return None;
        }
        let job = self.job;
        let untried = job.signposts.iter().filter(|label| !self.progress.followed.contains(label));
        let untried: Vec<Wanted> = untried.map(|label| Wanted::labelled(label)).collect();
        self.progress.attempt.sought = untried.iter().flat_map(Wanted::words).collect();
        if let Some(flow) = self.widen() {
            return Some(flow);
        }
        let (wanted, at) = untried.into_iter().find_map(|wanted| {
            let at = match find(self.view, std::slice::from_ref(&wanted), Use::Press, &self.context()) {
                Found::One { at, score } if score >= 0.8 * EXACT => at,
                _ => match self.add_link(&wanted)? {
                    Found::One { at, .. } => at,
                    _ => return None,
                },
            };
            self.only_leads_on(at).then_some((wanted, at))
        })?;
        if let Some(flow) = self.reach(step, at) {
            return Some(flow);
        }
        self.progress.followed.push(wanted.label);
        Some(self.press_aside(at, format!("Go where the steps describe, for: {}", step.text)))
    }

    /// No step orders this press, so it must neither file anything nor open a record that exists.
    fn only_leads_on(&self, at: usize) -> bool {
        let node = &self.view[at];
        let is_way = node.role == Role::Link && node.url.starts_with("http") && !node.url.ends_with('#')
            || node.expanded == Some(false) && node.role.is_pressable();
        is_way
            && self.forbidding_press(node.label()).is_none()
            && !mentions(node.label(), "edit|change|modify|out|logout")
            && (intent::opens_new(node.label())
                || matches!(intent::of(node.label()), Intent::Look | Intent::Unknown))
    }

    /// A fill that was only inferred from talk lets the next click on the way go first.
    pub fn put_off_fill(&mut self, step: &Step) -> Option<Flow> {
        let is_ordered = mentions(&step.text, "fill|enter|type|complete|put|copy|key|input|set");
        let queue = &self.progress.queue;
        let next = (1..queue.len()).find(|&at| queue[at].command != Command::Remark)?;
        let Command::Press { target, longer, .. } = &queue[next].command else { return None };
        let decides = |step: &Step| step.command.intent() == Some(Intent::Decide);
        let may_wait = !is_ordered
            && self.is_ahead_of_form()
            && !decides(&queue[next])
            && queue.iter().skip(next + 1).any(|step| decides(step))
            && find(self.view, &self.wanted(target), Use::Press, &self.context()) != Found::Nothing;
        if !may_wait {
            return None;
        }
        let last = next + longer.first().map_or(0, |label| label.absorbs);
        self.progress.queue.make_contiguous().get_mut(..=last)?.rotate_left(1);
        self.progress.attempt = Default::default();
        Some(Flow::Next)
    }
}
