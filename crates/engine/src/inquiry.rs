//! Puts a decider's own question to a person, and records it as a step.

use crate::attempt::Attempt;
use crate::trace::{denied, step};
use steadyhand_core::action::ActionKind;
use steadyhand_core::evidence::{Ruling, Step};
use steadyhand_core::page::Observation;
use steadyhand_core::review::{Answer, Question};
use steadyhand_core::{Code, Problem, Result};

impl Attempt<'_> {
    /// Gives the answer's words. A yes has none.
    pub async fn inquire(&self, mut question: Question, page: &Observation) -> Result<String> {
        let trace = &self.run.trace;
        let words = match &mut question {
            Question::Action { description: words }
            | Question::Guess { description: words }
            | Question::Information { question: words } => {
                *words = trace.clean(words);
                words.clone()
            }
            _ => String::new(),
        };
        let asked = step(ActionKind::Wait, "a person", &words, &page.url);
        let answer = self.run.ask(&question).await.and_then(|answer| match answer {
            Answer::Text(words) => Ok(words),
            Answer::Yes => Ok(String::new()),
            Answer::Unasked(problem) => Err(problem),
            Answer::Nobody => {
                let message = format!(
                    "A person must answer this, and there is nobody to ask: {words} Run it in a terminal."
                );
                Err(Problem::new(Code::NoReviewers, message))
            }
            Answer::No | Answer::ItIsARead => {
                Err(Problem::new(Code::ReviewDeclined, format!("The reviewer said no to this: {words}")))
            }
        });
        let recorded = match &answer {
            Ok(words) => Step {
                verdict: Ruling::Confirmed,
                result: "answered".to_owned(),
                value: Some(words.clone()).filter(|words| !words.is_empty()),
                ..asked
            },
            Err(problem) => denied(asked, problem),
        };
        trace.record(vec![recorded], self.screenshot());
        answer
    }
}
