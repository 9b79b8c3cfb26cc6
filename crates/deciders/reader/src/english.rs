//! The reader and the scribe, as a recipe uses them.

use crate::plan::{Command, Plan, Step};
use crate::words::{is_generic, likeness, similarity, terms};
use crate::{Reader, parse};
use std::sync::Arc;
use steadyhand_core::following::{Follower, Language, Shift};
use steadyhand_core::moves::Move;
use steadyhand_core::page::Observation;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::Inputs;

pub struct English(pub Arc<Tool>);

impl Language for English {
    fn follower(&self, steps: Option<&[String]>) -> Option<Box<dyn Follower>> {
        let reader = Reader::new(match steps {
            Some(steps) => Arc::new(Tool { instructions: steps.join("\n"), ..Tool::clone(&self.0) }),
            None => self.0.clone(),
        });
        reader.fault().is_none().then(|| Box::new(reader) as _)
    }

    fn is_loose(&self) -> bool {
        let plan = parse(&self.0.instructions, &self.0);
        let any = |is_it: &dyn Fn(&Command) -> bool| plan.all_steps().iter().any(|step| is_it(&step.command));
        let is_placed = |name: &String| {
            any(&|command| *command == Command::FillForm || command.names().contains(&name.as_str()))
        };
        let presses = any(&|command| command.intent().is_some());
        let first =
            plan.steps.iter().find(|step| !matches!(step.command, Command::Remark | Command::Avoid(_)));
        !plan.unparsed().is_empty()
            || !first.is_some_and(|step| matches!(step.command, Command::Open(_)))
            || !self.0.inputs.keys().all(is_placed)
            || !self.0.key.is_empty() && !presses
    }

    fn opener(&self, signs_in: bool) -> Option<Box<dyn Follower>> {
        let tool = Tool { outputs: Default::default(), ..Tool::clone(&self.0) };
        let opening = match tool.start_app() {
            Some(app) => format!("Open the {app} desktop app"),
            None => format!("Open {}", tool.opened_address()?),
        };
        let mut steps = parse(&opening, &tool).steps;
        let own = parse(&tool.instructions, &tool).steps.into_iter();
        let mut sign_ins = own.filter(|step| matches!(step.command, Command::SignIn(_)));
        let unasked =
            || Step { text: "Sign in".into(), line: 1, command: Command::SignIn(Default::default()) };
        steps.extend(sign_ins.next().or_else(|| signs_in.then(unasked)));
        let reader = Reader::of(Plan { steps }, Arc::new(tool), false);
        reader.fault().is_none().then(|| Box::new(reader) as _)
    }

    fn plain_or_asking(&self, step: &str) -> String {
        let plan = parse(step, &self.0);
        let says_nothing = plan.steps.iter().all(|step| step.command == Command::Remark);
        if plan.unparsed().is_empty() && !says_nothing {
            return step.to_owned();
        }
        // One sentence, so that all of it is the model's.
        let task = step.trim_end_matches('.').replace(['.', '!', '?', ';', '\n'], ",");
        format!("Ask the model to see to this, {task}.")
    }

    fn write(&self, inputs: &Inputs, moves: &[Move], last: &Observation) -> Result<Vec<String>, String> {
        crate::write_steps(&self.0, inputs, moves, last)
    }

    fn retraces(
        &self,
        inputs: &Inputs,
        steps: &[String],
        moves: &[Move],
        last: &Observation,
    ) -> Result<(), String> {
        crate::retraces(&self.0, inputs, steps, moves, last)
    }

    fn are_related(&self, one: &str, other: &str) -> bool {
        let (one, other) = (terms(one), terms(other));
        let is_shared =
            |term: &String| !is_generic(term) && other.iter().any(|word| likeness(term, word) > 0.0);
        one.iter().any(is_shared) || similarity(&one, &other) >= 0.6
    }

    fn shift(&self, was: &str, now: &str, step: &str) -> Shift {
        crate::rewording::shift(was, now, step, &self.0.name)
    }
}
