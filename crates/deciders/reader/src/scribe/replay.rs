//! Plays steps through the real reader, against the recorded pages.

use super::beats::Beat;
use super::same;
use super::understudy::{self, END, HANDOVER};
use crate::ground::view::View;
use std::task::{Context, Poll, Waker};
use steadyhand_core::action::{Action, Proposal, Purpose, Source};
use steadyhand_core::decider::{Decider, Decision, Turn};
use steadyhand_core::page::Observation;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::{Inputs, Value};

const MOST_TURNS_A_BEAT: usize = 20;
const MOST_WAYS_TO_SHARE_OUT: usize = 200;

pub(super) struct Recording<'a> {
    pub tool: &'a Tool,
    pub inputs: &'a Inputs,
    pub beats: &'a [Beat],
    pub last_page: &'a Observation,
}

#[derive(Clone, Default)]
pub(super) struct Script {
    pub lines: Vec<String>,
    /// How many beats each step for a model stands for. One, where it is not said.
    covers: Vec<usize>,
}

impl Script {
    /// Adds a step for a model, which covers one beat, unless the last line already asks the same.
    pub fn ask(&mut self, line: String) {
        match self.covers.last_mut().filter(|_| self.lines.last() == Some(&line)) {
            Some(covers) => *covers += 1,
            None => {
                self.lines.push(line);
                self.covers.push(1);
            }
        }
    }
}

/// How far one replay has come.
struct Tape<'a> {
    recording: &'a Recording<'a>,
    done: Vec<bool>,
    /// How many steps for a model it has passed.
    asked: usize,
}

impl Recording<'_> {
    pub fn is_whole_job(&self) -> bool {
        self.beats.first().is_some_and(|first| matches!(first.action, Action::Navigate { .. }))
            && self.beats.iter().any(|beat| beat.purpose == Purpose::Submit)
    }

    pub fn is_blank(&self, input: &str) -> bool {
        self.inputs.get(input).is_none_or(|value| *value == Value::Empty)
    }

    pub fn page_after(&self, beat: usize) -> &Observation {
        self.beats.get(beat + 1).map_or(self.last_page, |next| &next.page)
    }

    /// Which beats are done once the script has done `goal`, if it gets that far.
    pub fn reach(&self, script: &Script, goal: usize) -> Option<Vec<bool>> {
        let mut tape = Tape::new(self);
        tape.play(script, Some(goal)).ok()?;
        let is_written = |at: usize| tape.done[at] && (at < goal || !self.beats[at].signs_in);
        Some((0..self.beats.len()).map(is_written).collect())
    }

    /// Whether the line does nothing on the page that the beat left behind.
    pub fn is_idle_after(&self, line: &str, beat: usize) -> bool {
        let afterwards = Recording { beats: &[], last_page: self.page_after(beat), ..*self };
        afterwards.retrace(&Script { lines: vec![line.to_owned()], covers: Vec::new() }).is_ok()
    }

    pub fn retrace(&self, script: &Script) -> Result<(), String> {
        Tape::new(self).play(script, None)
    }

    /// Tries each way to share beats out among the steps for a model, and gives the fault of the best.
    pub fn retrace_somehow(&self, steps: &[String]) -> Result<(), String> {
        let lines = steps.iter().flat_map(|step| step.lines()).map(str::to_owned).collect();
        let mut script = Script { lines, covers: Vec::new() };
        let mut best = (None, String::new());
        for _ in 0..MOST_WAYS_TO_SHARE_OUT {
            let mut tape = Tape::new(self);
            let Err(fault) = tape.play(&script, None) else { return Ok(()) };
            script.covers.resize(tape.asked, 1);
            let retraced =
                tape.done.iter().filter(|done| **done).count().saturating_sub(script.covers.iter().sum());
            if best.0 < Some(retraced) {
                best = (Some(retraced), fault);
            }
            if tape.next().is_none() {
                script.covers.pop();
            }
            let Some(last) = script.covers.last_mut() else { break };
            *last += 1;
        }
        Err(best.1)
    }
}

impl<'a> Tape<'a> {
    fn new(recording: &'a Recording<'a>) -> Self {
        // The reader signs in when it must, so it is shown the pages of one who has.
        Self { recording, done: recording.beats.iter().map(|beat| beat.signs_in).collect(), asked: 0 }
    }

    fn next(&self) -> Option<usize> {
        self.done.iter().position(|done| !done)
    }

    fn page(&self) -> &'a Observation {
        self.next().map_or(self.recording.last_page, |next| &self.recording.beats[next].page)
    }

    fn has_committed(&self) -> bool {
        (0..self.next().unwrap_or(self.done.len())).any(|at| {
            let after = self.recording.page_after(at);
            let asks_first = after.prompt.is_some()
                || View::new(after).dialog().is_some()
                    && at + 1 < self.done.len()
                    && self.recording.beats[at + 1].purpose.submits();
            self.recording.beats[at].purpose == Purpose::Submit && !asks_first
        })
    }

    /// To the end of the script, or only until the beat `goal` is done.
    fn play(&mut self, script: &Script, goal: Option<usize>) -> Result<(), String> {
        let is_whole = goal.is_none() && self.recording.is_whole_job();
        let mut reader = understudy::reader(self.recording, &script.lines, is_whole);
        let (mut done, mut waited_out, mut no_effect) = (0, false, false);
        for _ in 0..MOST_TURNS_A_BEAT * (self.done.len() + script.lines.len() + 1) {
            let (page, committed) = (self.page(), self.has_committed());
            let ends_on_question = !is_whole && self.next().is_none() && page.prompt.is_some();
            if goal.map_or(ends_on_question, |goal| self.done[goal]) {
                return Ok(());
            }
            let turn = Turn { page, done, failure: None, no_effect, waited_out, committed, credentials: &[] };
            let Poll::Ready(decision) =
                reader.decide(&turn).as_mut().poll(&mut Context::from_waker(Waker::noop()))
            else {
                break;
            };
            done = 0;
            let proposals = match decision {
                Decision::Act(proposals) => proposals,
                Decision::LookAgain => continue,
                Decision::Wait { .. } => {
                    waited_out = true;
                    continue;
                }
                Decision::Finish => return self.end(goal),
                Decision::Fail(problem) => return Err(problem.message),
                _ => break,
            };
            for (place, proposal) in proposals.iter().enumerate() {
                if proposal.reason == END {
                    return self.end(goal);
                }
                let is_searching = place > 0 && proposals[place - 1].reason == proposal.reason;
                if !self.take(proposal, page, script, is_searching) {
                    if place > 0 && !std::ptr::eq(page, self.page()) && !is_searching {
                        break;
                    }
                    return Err(self.mismatch(proposal, page));
                }
                no_effect = matches!(proposal.action, Action::Scroll { .. });
                (done, waited_out) = (done + 1, false);
            }
        }
        Err("The steps come to a halt on the recorded pages. Check for a loop or a missing sign-in.".into())
    }

    /// Whether the proposal is in order, marking what it does as done.
    fn take(&mut self, proposal: &Proposal, page: &Observation, script: &Script, is_searching: bool) -> bool {
        let Recording { beats, inputs, .. } = self.recording;
        if proposal.reason == HANDOVER {
            let covers = script.covers.get(self.asked).copied().unwrap_or(1);
            self.asked += 1;
            self.done.iter_mut().filter(|done| !**done).take(covers).for_each(|done| *done = true);
            return true;
        }
        // Entries and reads may come in any order between two presses.
        let is_loose = |at: &usize| matches!(beats[*at].action, Action::Set { .. } | Action::Extract { .. });
        let next = self.next().unwrap_or(beats.len());
        let mut due = (next..beats.len()).take(1).chain((next..beats.len()).take_while(is_loose));
        let found = due.find(|&at| {
            !self.done[at]
                && (same::deed(&proposal.action, &beats[at], inputs)
                    || is_searching && at > 0 && same::search(&proposal.action, &beats[at - 1], &beats[at]))
        });
        if let Some(at) = found {
            self.done[at] = true;
            return true;
        }
        let is_repeat = |at: usize| {
            self.done[at]
                && beats[at].page.document == page.document
                && same::deed(&proposal.action, &beats[at], inputs)
        };
        matches!(proposal.action, Action::Scroll { .. } | Action::Wait { .. } | Action::Screenshot)
            || proposal.purpose == Purpose::SignIn
            || same::changes_nothing(&proposal.action, page, inputs)
            || (0..next).rev().take_while(|&at| beats[at].is_entry()).any(is_repeat)
    }

    fn end(&self, goal: Option<usize>) -> Result<(), String> {
        match self.next().filter(|_| goal.is_none_or(|goal| !self.done[goal])) {
            None => Ok(()),
            Some(next) => {
                let beat = &self.recording.beats[next];
                Err(format!("The steps end too soon. Add one to {}.", told(&beat.action, &beat.page)))
            }
        }
    }

    fn mismatch(&self, proposal: &Proposal, page: &Observation) -> String {
        let proposed = told(&proposal.action, page);
        let recorded = match self.next().map(|next| &self.recording.beats[next]) {
            Some(beat) if told(&beat.action, &beat.page) == proposed => "but not as it was done".to_owned(),
            Some(beat) => format!("where the next thing done was to {}", told(&beat.action, &beat.page)),
            None => "which was not done".to_owned(),
        };
        format!("The step \"{}\" would {proposed}, {recorded}. Reword it.", proposal.reason)
    }
}

fn told(action: &Action<Source>, page: &Observation) -> String {
    let node = action.target().and_then(|target| page.node(target));
    match (action, node) {
        (Action::Extract { output, .. }, _) => format!("read {output}"),
        (Action::Key { keys, .. }, _) => format!("press {keys}"),
        (Action::Set { .. }, Some(node)) => format!("set the {}", node.describe()),
        (_, Some(node)) => format!("{} the {}", action.kind(Some(node)), node.describe()),
        (_, None) => action.kind(None).to_string(),
    }
}
