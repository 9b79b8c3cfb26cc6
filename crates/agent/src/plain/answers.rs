//! Takes a message as the answer to the planner's question, or as a new request.

use super::compose::{Composed, compose};
use super::{Errand, Waiting};
use crate::ability::{Ability, Shape, Slot};
use crate::english::{Clause, assent, clauses, content, opening, stems, tokens, words};
use crate::inputs::{Given, Givens, read, spans};
use crate::step::{Act, Briefing, Step};
use steadyhand_core::model::Meanings;
use steadyhand_core::{Code, Problem};

pub(super) async fn hear(
    briefing: &Briefing<'_>,
    errand: Option<Errand>,
    text: &str,
    meanings: &dyn Meanings,
) -> Composed {
    let Some((waiting, mut errand)) = errand.and_then(|mut errand| Some((errand.waiting.take()?, errand)))
    else {
        return compose(briefing, text, None, meanings).await;
    };
    if let Waiting::Choice(ids) = &waiting {
        let tools: Vec<&Ability> = ids.iter().filter_map(|id| briefing.tool(id)).collect();
        return match chosen(text, &tools, ids) {
            Some(tool) => match compose(briefing, &errand.request, Some(tool), meanings).await {
                Composed::Errand(own) => Composed::Errand(Errand { since: errand.since, ..own }),
                other => other,
            },
            None if assent(text) == Some(false) => errand.drop_all(briefing),
            None => compose(briefing, text, None, meanings).await,
        };
    }
    let Some(tool) = errand.tasks.front().and_then(|task| briefing.tool(&task.tool_id)) else {
        return Composed::Errand(errand);
    };
    let open: Vec<&Slot> = match &waiting {
        Waiting::Inputs(names) => tool.slots.iter().filter(|slot| names.contains(&slot.name)).collect(),
        _ => Vec::new(),
    };
    let is_a_flag = open.first().is_some_and(|slot| {
        slot.shape == Shape::Boolean && slot.accept(&text.trim_end_matches('.').into(), tool.kind).is_ok()
    });
    match (assent(text).filter(|_| !is_a_flag), waiting) {
        (Some(false), _) if errand.tasks[0].is_conditional => {
            errand.left_out.extend(errand.tasks.pop_front().map(|task| format!("I left out {}.", task.tool)));
        }
        (Some(false), _) => return errand.drop_all(briefing),
        (Some(true), Waiting::Yes(call)) => errand.tasks[0].agreed = Some(*call),
        (Some(true), _) => {}
        (None, _) => {
            let said =
                clauses(text, &tool.slots.iter().flat_map(|slot| stems(&slot.name)).collect::<Vec<_>>());
            let mut answers = read(text, tool, briefing.today, &[]);
            let is_correction =
                !answers.is_empty() && opening(&words(text), "change|set|make|use|correct").is_some();
            if said.iter().any(Clause::asks) && words(text).len() > 2 && !is_correction {
                match compose(briefing, text, None, meanings).await {
                    // What is dictated for a note may well sound like a request.
                    new @ Composed::Errand(_) if !open.first().is_some_and(|slot| slot.is_free_text()) => {
                        return new;
                    }
                    _ => {}
                }
            }
            if said.iter().any(|clause| clause.mood == crate::english::Mood::Negated)
                && answers.is_empty()
                && !open.first().is_some_and(|slot| slot.is_free_text())
            {
                return errand.drop_all(briefing);
            }
            if answers.is_empty() && !text.trim_end().ends_with('?') {
                answers = unlabelled(briefing, text, tool, &open);
            }
            errand.tasks[0].answers.extend(answers);
        }
    }
    Composed::Errand(errand)
}

fn chosen<'a>(text: &str, tools: &[&'a Ability], ids: &[String]) -> Option<&'a Ability> {
    let said = content(text);
    let numbered = text
        .trim_matches(|c: char| !c.is_alphanumeric())
        .parse::<usize>()
        .ok()
        .and_then(|number| ids.get(number.checked_sub(1)?));
    let is_meant = |tool: &&&Ability| {
        let is_named = !said.is_empty() && said.iter().all(|word| words(&tool.name).contains(word));
        numbered == Some(&tool.id) || is_named || assent(text) == Some(true)
    };
    if let [only] = tools.iter().filter(is_meant).collect::<Vec<_>>()[..] { Some(only) } else { None }
}

/// A list with one value for each open input, values known by their look, or else the first input's value.
fn unlabelled(briefing: &Briefing<'_>, text: &str, tool: &Ability, open: &[&Slot]) -> Givens {
    let Some(first) = open.first() else { return Givens::new() };
    let parts: Vec<&str> = text
        .lines()
        .flat_map(|line| line.split(", "))
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect();
    if open.len() > 1 && parts.len() == open.len() {
        return open
            .iter()
            .zip(parts)
            .map(|(slot, part)| (slot.name.clone(), Given::said(part, true)))
            .collect();
    }
    let lead = ["it is ", "it's ", "its ", "that's ", "it was "]
        .into_iter()
        .find(|lead| text.to_lowercase().starts_with(lead));
    let bare = text.get(lead.filter(|_| !first.is_free_text()).map_or(0, str::len)..).unwrap_or(text).trim();
    let tokens = tokens(bare);
    let whole =
        spans(bare, &tokens, briefing.today).into_iter().find(|span| span.tokens == (0..tokens.len()));
    let by_look = read(text, tool, briefing.today, open);
    let value = match whole {
        _ if first.is_free_text() && open.len() == 1 && !tokens.iter().all(|token| token.is_quoted) => {
            Given::said(bare, false)
        }
        // A date or an address is for the input that takes one, whichever was asked for first.
        Some(span)
            if by_look.len() == 1
                && !by_look.contains_key(&first.name)
                && matches!(
                    span.form,
                    crate::inputs::Form::Date | crate::inputs::Form::Address | crate::inputs::Form::Money
                ) =>
        {
            return by_look;
        }
        Some(span) => Given::said(span.text, span.is_guess),
        None if !by_look.is_empty() && tokens.len() > 2 => return by_look,
        None => Given::said(bare.trim_end_matches('.'), tokens.len() > 3),
    };
    Givens::from([(first.name.clone(), value)])
}

impl Errand {
    fn drop_all(mut self, briefing: &Briefing<'_>) -> Composed {
        self.left_out = vec!["As you said no, I have stopped.".to_owned()];
        Composed::Nothing(Step::of(Act::Stop(Problem::new(Code::Cancelled, self.report(briefing)))))
    }
}
