//! From English to a [`Plan`]: tokens, list items, sentences, clauses, phrases.
//!
//! Invariant: parsing is total. Words that fit nowhere make their step `Unparsed`.

mod app;
mod asides;
mod clause;
mod condition;
mod construct;
mod contrary;
mod controls;
mod defaults;
mod describing;
mod doubt;
mod ending;
mod entry;
mod filling;
mod gist;
mod harmless;
mod joining;
mod layout;
mod lexicon;
mod motion;
mod names;
mod opening;
mod phrase;
mod pieces;
mod pointing;
mod reads;
mod restate;
mod sentence;
mod settings;
mod signposts;
mod smoothing;
mod stakes;
mod switch;
mod talk;
mod tidy;
mod tokens;
mod voice;

use crate::plan::{Command, Phrase, Plan, Step, Template};
pub(crate) use describing::description;
use layout::Item;
use names::Names;
pub(crate) use signposts::signposts;
use steadyhand_core::tool::Tool;
use tokens::{Class, Token, Tokens};

/// In words. A longer sentence is not understood.
const LONGEST_SENTENCE: usize = 600;
/// Of conditions and loops within one sentence.
const DEEPEST_NESTING: usize = 6;

pub fn parse(instructions: &str, tool: &Tool) -> Plan {
    let names = Names { tool, read: Vec::new(), is_in_app: tool.start_app().is_some(), is_unopened: true };
    let tokens = app::marked(tokens::tokenize(instructions, &names), instructions, tool);
    let mut parser = Parser {
        source: instructions,
        names,
        so_far: Vec::new(),
        last_verb: Vec::new(),
        last_sentence: Vec::new(),
        is_under_verb: false,
        wants_otherwise: false,
        depth: 0,
        mention: None,
        paraphrases: Vec::new(),
        is_signed_off: false,
        opens_later: tokens.iter().any(|token| token.class == Class::Address),
    };
    let mut steps = Vec::new();
    parser.items(&layout::items(instructions, &tokens), &mut steps);
    let mut steps = tidy::tidy(steps);
    tidy::drop_title(&mut steps, &parser.names);
    pointing::resolve(&mut steps, &parser.names);
    app::resolve(&mut steps, &parser.names);
    ending::resolve(&mut steps, &parser.names);
    tidy::pair_last_output(&mut steps, tool);
    // Steps that begin in the one listed app need not open it. A line that is tried out alone opens nothing.
    let is_whole = instructions == tool.instructions || Some(instructions) == tool.verify.as_deref();
    let is_unopened = is_whole && !steps.iter().any(|step| matches!(step.command, Command::Open(_)));
    if let Some(app) = tool.start_app().filter(|_| is_unopened && !steps.is_empty()) {
        let command = Command::Open(Template::text(steadyhand_core::app::address(&app)));
        steps.insert(0, Step { text: format!("Open {app}"), line: 1, command });
    }
    let mut plan = Plan { steps };
    filling::refuse_spare_paraphrases(&mut plan, tool, &parser.paraphrases);
    filling::complete_form(&mut plan, &parser.names);
    plan
}

struct Parser<'a> {
    source: &'a str,
    names: Names<'a>,
    /// Every plain step so far, however deeply nested.
    so_far: Vec<Step>,
    /// The verb that the last sentence ended on, for one that opens with "Then".
    last_verb: Vec<Token>,
    /// The last sentence about an app, for "do the same for…".
    last_sentence: Vec<Token>,
    /// These items are a list beneath a verb: "Enter:".
    is_under_verb: bool,
    /// The last sentence was an "otherwise".
    wants_otherwise: bool,
    depth: usize,
    /// What the last aside pointed out.
    mention: Option<Vec<Token>>,
    /// The steps that fill in the form without naming an input.
    paraphrases: Vec<Step>,
    /// The last sentence was thanks, which a name may follow.
    is_signed_off: bool,
    /// Some step opens an address, so what comes before the first deed only introduces the job.
    opens_later: bool,
}

impl Parser<'_> {
    fn items(&mut self, items: &[Item], steps: &mut Vec<Step>) {
        let verb = if self.is_under_verb { self.last_verb.clone() } else { Vec::new() };
        for item in items {
            self.wants_otherwise = false;
            if self.is_under_verb {
                self.last_verb.clone_from(&verb);
            }
            let (mut lists_objects, first) = (false, steps.len());
            let sentences = self.with_questions_answered(&item.sentences);
            for (at, sentence) in sentences.iter().enumerate() {
                if let Some(task) = sentence.after("ask the model to").filter(|task| !task.is_empty()) {
                    let names = self.names.mentioned(task).into_iter().map(str::to_owned).collect();
                    let task = self.written(task.without_tail("."));
                    self.push(sentence, Command::Ask { task, names }, steps);
                    continue;
                }
                let heads_list = at + 1 == sentences.len() && sentence.before(":").is_some();
                let is_caption =
                    item.sentences.len() == 1 && !item.beneath.is_empty() && talk::is_caption(sentence);
                match self.heading(sentence, heads_list).or(is_caption.then_some(&[])) {
                    Some(verb) => {
                        steps.push(self.step(sentence, Command::Remark));
                        lists_objects = !verb.is_empty();
                        self.last_verb = verb.to_vec();
                    }
                    None if self.app_sentence(sentence, steps) => {}
                    None => {
                        let is_title = self.opens_later
                            && self.so_far.iter().take(9).all(|step| step.command == Command::Remark)
                            && self.so_far.len() < 3
                            && item.sentences.len() == 1
                            && sentence
                                .last()
                                .is_some_and(|last| !self.source[last.span.end..].starts_with('.'));
                        let is_preamble = self.opens_later && self.last_deed().is_none();
                        let is_on_the_way = self.last_deed().is_some() && !self.has_entered();
                        let (words, from) = (self.names.smoothed(sentence, is_on_the_way), steps.len());
                        self.read_sentence(&words, is_title, steps);
                        self.refuse_contrary(
                            sentence,
                            is_preamble,
                            steps.get_mut(from..).unwrap_or_default(),
                        );
                    }
                }
            }
            let was_under_verb = std::mem::replace(&mut self.is_under_verb, lists_objects);
            let is_otherwise = self.wants_otherwise;
            let is_own = steps.len() > first || is_otherwise;
            let mut inner = Vec::new();
            self.items(&item.beneath, &mut inner);
            match steps.last_mut().filter(|_| is_own).and_then(|step| branch(&mut step.command, is_otherwise))
            {
                Some(branch) => branch.append(&mut inner),
                None => steps.append(&mut inner),
            }
            self.is_under_verb = was_under_verb;
        }
    }

    /// "Not in stock? Untick it" is one sentence with an "if".
    fn with_questions_answered(&self, sentences: &[&[Token]]) -> Vec<Vec<Token>> {
        let mut joined: Vec<Vec<Token>> = Vec::new();
        for sentence in sentences {
            let is_question = |words: &mut Vec<Token>| {
                words.last().is_some_and(|last| self.source[last.span.end..].starts_with('?'))
                    && self.names.mentioned(words).len() == 1
                    && sentence
                        .without_lead("then|just")
                        .after("tick|untick|check|uncheck|clear|leave")
                        .is_some()
                    && !sentence.has(stakes::CONDITIONS)
            };
            let question = joined.pop_if(is_question);
            joined.push(match question {
                Some(question) => {
                    let test = question.after("is it|is this|is the").map_or(question.clone(), |quality| {
                        [&[Token::implied("it's", &question[0])], quality].concat()
                    });
                    let (opener, comma) =
                        (Token::implied("if", &question[0]), smoothing::mark(",", &sentence[0]));
                    [&[opener], &test[..], &[comma], sentence].concat()
                }
                None => sentence.to_vec(),
            });
        }
        joined
    }

    /// A title or a lead-in, which is no step. Gives the verb that the list beneath it shares, if any.
    fn heading<'t>(&self, sentence: &'t [Token], heads_list: bool) -> Option<&'t [Token]> {
        let is_rule = sentence
            .iter()
            .all(|word| !word.is_solid() && word.text.chars().all(|letter| "-=_*|:~".contains(letter)));
        if is_rule || sentence[0].key.chars().all(|letter| letter == '#') && !sentence[0].key.is_empty() {
            return Some(&[]);
        }
        let words = sentence::unpadded(sentence.before(":").filter(|_| heads_list)?);
        let leads_in = words.before("as follows|as below|as shown|like this|like so|this way");
        if let Some(verb) =
            leads_in.filter(|verb| lexicon::verb(verb).is_some_and(|(_, rest)| rest.is_empty()))
        {
            return Some(verb);
        }
        let is_form = |words: &[Token]| self.names.clause(words) == Some(vec![Command::FillForm]);
        if leads_in.is_some_and(|title| lexicon::harmless(title) && !is_form(title) && !is_form(words)) {
            return Some(&[]);
        }
        match lexicon::verb(words) {
            Some((_, rest)) => rest
                .without_lead("these|the following|in order|in turn")
                .is_empty()
                .then(|| &words[..words.len() - rest.len()]),
            None => {
                let is_plain = lexicon::harmless(words)
                    && !stakes::are_high(words)
                    && words.after(sentence::OPENERS).is_none_or(|_| words.are(lexicon::LEAD_FILLER))
                    && (words.after("what|how|where").is_some()
                        || !words.has("click|select|enter|open|press|sign|log"));
                is_plain.then_some(&[])
            }
        }
    }

    fn nested(&mut self, tokens: &[Token], steps: &mut Vec<Step>) {
        if self.depth >= DEEPEST_NESTING || tokens.len() > LONGEST_SENTENCE {
            return steps.push(self.unparsed(tokens, tokens));
        }
        self.depth += 1;
        match tokens
            .after("(")
            .and_then(|rest| rest.before(")"))
            .filter(|inner| !inner.is_empty() && !inner.has("("))
        {
            Some(inner) => self.sentence(inner.without_tail("."), steps),
            None => self.with_lead_in(tokens, steps),
        }
        self.depth -= 1;
    }

    /// "Fill in the form: {a} in A, …" and "Note: …" are two parts each.
    fn with_lead_in(&mut self, tokens: &[Token], steps: &mut Vec<Step>) {
        if let Some((lead, rest)) =
            tokens.splits(":").into_iter().next().filter(|(lead, rest)| !lead.is_empty() && !rest.is_empty())
        {
            let last = sentence::chunks(lead).last().map_or(lead, |chunk| &lead[chunk.start..]);
            if self.names.clause(sentence::unpadded(last)) == Some(vec![Command::FillForm]) {
                self.sentence(lead, steps);
                self.last_verb = vec![Token::implied("enter", &lead[0])];
                let was_under_verb = std::mem::replace(&mut self.is_under_verb, true);
                self.sentence(rest, steps);
                self.is_under_verb = was_under_verb;
                return;
            }
            if (lead.are("note|tip|important|nb|hint|warning|ps|how|steps|method|navigation|path|route|where|action|reminder")
                || lexicon::is_purpose(lead)
                || lead.are(lexicon::LEAD_FILLER))
                && self.names.pair(tokens).is_none()
            {
                steps.push(self.step(lead, Command::Remark));
                return self.sentence(rest, steps);
            }
        }
        if let Some((lead, rest)) = tokens.splits(":|-|–|—").into_iter().next()
            && talk::is_caption(lead)
            && self.names.mentioned(lead).is_empty()
            && lexicon::verb(sentence::unpadded(rest)).is_some_and(|(verb, object)| {
                !object.is_empty() && !rest[0].is_capital()
                    || rest[0].is("submit|save")
                        && object.first().is_none_or(|next| next.is(",|and|then|the"))
                    || matches!(verb, lexicon::Verb::SignIn | lexicon::Verb::Click | lexicon::Verb::Visit)
            })
        {
            steps.push(self.step(lead, Command::Remark));
            return self.sentence(rest, steps);
        }
        self.sentence(tokens, steps);
    }

    fn push(&mut self, tokens: &[Token], mut command: Command, steps: &mut Vec<Step>) {
        if let Command::Read { what, name } = &mut command
            && what.readings.is_empty()
            && let Some(last) = self
                .so_far
                .last()
                .filter(|last| matches!(last.command, Command::Remark | Command::WaitUntil(_)))
        {
            // "The page shows a claim number. Write it down."
            let said = crate::words::terms(&last.text);
            let mut outputs = self.names.tool.outputs.keys().filter(|output| {
                *output == name
                    || name.is_empty() && crate::words::coverage(&crate::words::terms(output), &said) > 0.75
            });
            if let Some(output) = outputs.next().filter(|_| outputs.next().is_none()) {
                *what = Phrase::labelled(Template::text(output.replace('_', " ")));
                name.clone_from(output);
            }
        }
        if let Command::Open(address) = &command {
            self.names.is_unopened = false;
            self.names.is_in_app = steadyhand_core::app::name_in(&address.to_string()).is_some();
        }
        self.mention =
            lexicon::mention(tokens).or(self.mention.take().filter(|_| command == Command::Remark));
        if let Command::Read { name, .. } = &command
            && !name.is_empty()
        {
            self.names.read.push(name.clone());
        }
        let step = self.step(tokens, command);
        self.so_far.push(step.clone());
        steps.push(step);
    }

    fn written(&self, tokens: &[Token]) -> String {
        let start = tokens.iter().map(|token| token.span.start).min().unwrap_or(0);
        let end = tokens.iter().map(|token| token.span.end).max().unwrap_or(0);
        self.source[start..end].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn step(&self, tokens: &[Token], command: Command) -> Step {
        Step {
            text: self.written(tokens),
            line: tokens.iter().map(|token| token.line).min().unwrap_or(1),
            command,
        }
    }

    fn unparsed(&self, tokens: &[Token], left_over: &[Token]) -> Step {
        // Where a known clause goes astray, its first hedge is the likeliest cause.
        let from = (1..left_over.len()).find(|&at| lexicon::hedged(&left_over[at..=at])).unwrap_or(0);
        self.step(tokens, Command::Unparsed { left_over: self.written(&left_over[from..]) })
    }
}

/// Where the items beneath a condition or loop go.
fn branch(command: &mut Command, is_otherwise: bool) -> Option<&mut Vec<Step>> {
    match command {
        Command::If { otherwise, .. } if is_otherwise => Some(otherwise),
        Command::If { then, .. } => Some(then),
        Command::ForEach { body, .. } | Command::Repeat { body, .. } => Some(body),
        _ => None,
    }
}
