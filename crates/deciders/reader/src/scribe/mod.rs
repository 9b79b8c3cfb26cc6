//! Writes down what was done once as plain steps, which the reader replays for other rows.
//!
//! Invariant: a wording is kept only if the real reader, on the recorded pages, does the same with it.
//! Invariant: the steps hold no value of the row, and page text in them is only ever text.

mod asking;
mod beats;
mod choosing;
mod look_ups;
mod pointing;
mod quoting;
mod reads;
mod replay;
mod row;
mod same;
mod understudy;
mod wording;

use crate::ground::{entrance, view::View};
use crate::plan::Command;
use beats::Beat;
use replay::{Recording, Script};
use row::Row;
use steadyhand_core::action::Action;
use steadyhand_core::moves::Move;
use steadyhand_core::page::Observation;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::Inputs;
use wording::Wording;

const SIGN_IN: &str = "Sign in.";
const FILL_THE_REST: &str = "Fill in the rest of the form.";
/// Each costs a replay, and one further down than this would be no pleasure to read.
const MOST_WORDINGS: usize = 120;

/// The steps, one a line, that do for any row what `moves` did for this one.
///
/// Moves that open an address first and submit something are a whole job, which must use every input.
/// Any others are a part of one.
pub fn write_steps(
    tool: &Tool,
    inputs: &Inputs,
    moves: &[Move],
    last_page: &Observation,
) -> Result<Vec<String>, String> {
    let mut row = Row::new(tool, inputs, moves);
    let beats = beats::of(moves, last_page, &row)?;
    let recording = Recording { tool, inputs, beats: &beats, last_page };
    let mut draft = Draft { script: Script::default(), done: vec![false; beats.len()], submits: Vec::new() };
    while let Some(next) = draft.done.iter().position(|done| !done) {
        draft.write(next, &recording, &row);
        if let Action::Extract { output, value, .. } = &beats[next].action {
            row.note_read(output, value);
        }
    }
    if draft.script.lines.is_empty() {
        return Err("Nothing was done that needs a step. Do the job once more, from its start.".into());
    }
    let script = draft.finished(&recording)?;
    for (number, line) in (1..).zip(&script.lines) {
        if let Some(name) = row.leak_in(line) {
            return Err(format!(
                "Step {number} would hold this row's {name}. Do the job once more with another row."
            ));
        }
    }
    Ok(script.lines)
}

/// Whether the reader, given these steps and the recorded pages, does what `moves` did.
/// An "Ask the model to…" line stands for whichever moves come at its place.
pub fn retraces(
    tool: &Tool,
    inputs: &Inputs,
    steps: &[String],
    moves: &[Move],
    last_page: &Observation,
) -> Result<(), String> {
    let beats = beats::of(moves, last_page, &Row::new(tool, inputs, moves))?;
    Recording { tool, inputs, beats: &beats, last_page }.retrace_somehow(steps)
}

/// Its value or target is something that an earlier step read, and nothing more.
fn quotes_a_reading(command: &Command, tool: &Tool) -> bool {
    let is_output = |name: &str| tool.outputs.contains_key(name);
    match command {
        Command::Set { value, .. } | Command::Search { value, .. } => {
            value.sole_name().is_some_and(is_output)
        }
        _ => command.names().into_iter().any(is_output),
    }
}

struct Draft {
    script: Script,
    /// For each beat, whether a line accounts for it.
    done: Vec<bool>,
    /// The lines that may send a form that earlier lines filled.
    submits: Vec<usize>,
}

impl Draft {
    fn write(&mut self, next: usize, recording: &Recording, row: &Row) {
        let beat = &recording.beats[next];
        if beat.signs_in {
            self.script.lines.push(SIGN_IN.into());
            self.done[next] = true;
            return;
        }
        if beat.purpose.submits() && recording.beats[..next].iter().any(Beat::is_entry) {
            self.submits.push(self.script.lines.len() + usize::from(beat.is_entry()));
        }
        let mut wordings = wording::all(recording, next, row).into_iter().take(MOST_WORDINGS);
        match wordings.find_map(|wording| Some((self.attempt(&wording, next, recording, row)?, wording))) {
            Some((done, wording)) => {
                self.script.lines.push(wording.line);
                self.done = done;
            }
            None => {
                self.script.ask(asking::line(beat, row));
                self.done[next] = true;
            }
        }
    }

    /// The beats that are done with this line added, if it does the next one and nothing else amiss.
    fn attempt(&self, wording: &Wording, next: usize, recording: &Recording, row: &Row) -> Option<Vec<bool>> {
        let (beats, line) = (recording.beats, &wording.line);
        let goal = next + wording.further;
        let [step] = &crate::parse(line, recording.tool).steps[..] else { return None };
        let names: Vec<&str> = step.with_inner().iter().flat_map(|step| step.command.names()).collect();
        let mut needed = beats[next..=goal].iter().flat_map(|beat| &beat.depends_on);
        if matches!(step.command, Command::Unparsed { .. } | Command::Remark)
            || !needed.all(|name| names.contains(&name.as_str()))
            || row.leak_in(line).is_some()
            || beats[next..=goal].iter().any(|beat| beat.is_one_off)
                && !quotes_a_reading(&step.command, recording.tool)
        {
            return None;
        }
        if matches!(step.command, Command::If { .. }) && !recording.is_idle_after(line, goal) {
            return None;
        }
        let mut script = self.script.clone();
        script.lines.push(line.clone());
        // Without it, the reader would take the sign-in page for an obstacle.
        let is_at_entrance = entrance::form(&View::new(&beats[next].page)).is_some();
        if is_at_entrance && beats[next..].iter().any(|beat| beat.signs_in) {
            script.lines.push(SIGN_IN.into());
        }
        recording.reach(&script, goal)
    }

    /// With a step for the inputs that this row gave no cause to enter, where that changes nothing else.
    fn finished(self, recording: &Recording) -> Result<Script, String> {
        let is_named = |name: &str| self.script.lines.iter().any(|line| quoting::names(line, name));
        let has_rest = recording
            .tool
            .inputs
            .keys()
            .any(|name| !is_named(name) && (recording.is_whole_job() || recording.is_blank(name)));
        let with_rest = self.submits.iter().filter(|_| has_rest).map(|&at| {
            let mut script = self.script.clone();
            script.lines.insert(at, FILL_THE_REST.into());
            script
        });
        match with_rest.into_iter().find(|script| recording.retrace(script).is_ok()) {
            Some(script) => Ok(script),
            None => recording.retrace(&self.script).map(|()| self.script),
        }
    }
}
