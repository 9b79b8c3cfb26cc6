//! Takes a message as the answer to the planner's question, or as a new request.

use super::compose::{Composed, Composer, compose};
use super::corrections::follow_up;
use super::{Errand, Waiting, small_talk};
use crate::ability::{Ability, Shape, Slot};
use crate::english::{Clause, Mood, Token, among, assent, clauses, content, stems, tokens, words};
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
        return match (small_talk::answer(briefing, text), follow_up(briefing, text)) {
            (Some(answer), _) => Composed::Nothing(Step::of(Act::Reply(answer))),
            (_, Some(errand)) => Composed::Errand(errand),
            _ => compose(briefing, text, None, meanings).await,
        };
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
        (None, waiting) => {
            if !errand.correct(briefing, text, matches!(waiting, Waiting::Yes(_))) {
                return errand.take_answer(briefing, text, tool, &open, meanings).await;
            }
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
        None => Given::said(bare_value(bare), tokens.len() > 3 || bare_value(bare).len() + 1 < bare.len()),
    };
    Givens::from([(first.name.clone(), value)])
}

/// What follows the verb in "yes, but make the amount 20" or "actually, make it a repair".
fn change_in(text: &str) -> Option<&str> {
    let tokens = tokens(text);
    let is_lead = |word| among("yes no ok okay but and actually sorry please wait oh can could you", word);
    let mut rest = tokens.iter().skip_while(|token| is_lead(token.word()));
    let verb = rest.next().filter(|verb| among("change set make use correct", verb.word()))?;
    Some(text[verb.end..].trim())
}

/// "A repair, please" as "repair".
fn bare_value(text: &str) -> &str {
    let tokens = tokens(text);
    let is_padding = |token: &&Token<'_>| among("a an please thanks then", token.word()) && token.text != "A";
    let mut kept = tokens.iter().filter(|token| !is_padding(token));
    let ends = kept.clone().next().zip(kept.next_back());
    ends.map_or(text, |(first, last)| &text[first.start..last.end]).trim_end_matches(['.', ','])
}

impl Errand {
    /// It gives or changes values, forbids a step, or is a new request.
    async fn take_answer(
        mut self,
        briefing: &Briefing<'_>,
        text: &str,
        tool: &Ability,
        open: &[&Slot],
        meanings: &dyn Meanings,
    ) -> Composed {
        let said = clauses(text, &tool.slots.iter().flat_map(|slot| stems(&slot.name)).collect::<Vec<_>>());
        let mut answers = read(text, tool, briefing.today, &[]);
        // What is dictated for a note may well sound like a request.
        let is_dictated = open.first().is_some_and(|slot| slot.is_free_text());
        let change = change_in(text).filter(|_| !is_dictated);
        let of_the_last = change.and_then(|rest| rest.strip_prefix("it ").or(rest.strip_prefix("that ")));
        if let Some((value, (name, _))) =
            of_the_last.zip(self.tasks[0].answers.last()).filter(|_| answers.is_empty())
        {
            let value = bare_value(value.strip_prefix("to ").unwrap_or(value));
            answers.insert(name.clone(), Given::said(value, true));
        }
        let is_a_change = change.is_some() && !answers.is_empty();
        if said.iter().any(Clause::asks)
            && words(text).len() > 2
            && !is_a_change
            && !is_dictated
            && let Composed::Errand(mut new) = compose(briefing, text, None, meanings).await
            && (answers.is_empty() || new.tasks.iter().all(|task| task.doubts.is_empty()))
        {
            let is_dropped = new.tasks.iter().all(|task| task.tool_id != tool.id);
            new.left_out.extend(is_dropped.then(|| format!("I did not go on with {}.", tool.title)));
            return Composed::Errand(new);
        }
        if let Some(clause) = said.iter().find(|clause| clause.mood == Mood::Negated).filter(|_| !is_dictated)
        {
            match Composer::new(briefing, meanings).forbidden_by(clause).await {
                Some(later) if later.id != tool.id => {
                    self.tasks.retain(|task| task.tool_id != later.id);
                    self.preface = format!("I will leave out {}. ", later.title);
                    self.tasks[0].answers.extend(answers);
                    return Composed::Errand(self);
                }
                _ if answers.is_empty() => return self.drop_all(briefing),
                _ => {}
            }
        }
        if answers.is_empty() && !text.trim_end().ends_with('?') {
            answers = unlabelled(briefing, text, tool, open);
        }
        if answers.is_empty() {
            self.preface = "I found no answer in that, so nothing has changed. ".to_owned();
        }
        self.tasks[0].answers.extend(answers);
        Composed::Errand(self)
    }

    fn drop_all(mut self, briefing: &Briefing<'_>) -> Composed {
        self.left_out = vec!["As you said no, I have stopped.".to_owned()];
        Composed::Nothing(Step::of(Act::Stop(Problem::new(Code::Cancelled, self.report(briefing)))))
    }
}
