//! Reads the clauses that take several steps: rename, create, find, replace, delete.
//!
//! The last key of each is left out later, if the author's next step does its work.

use super::super::harmless::FUNCTION_WORDS;
use super::super::lexicon::harmless;
use super::super::names::Names;
use super::super::smoothing::quoted;
use super::super::tokens::{Class, Token, Tokens};
use super::{click, key, labelled, target_of, typing};
use crate::plan::{Command, Condition, Kind, Phrase, Step, Way};
use crate::words::mentions;

pub(super) const SOUGHT: &[&str] = &["Search for", "Find what", "Find"];
const IT: &str = "it|that|this|the file|the folder|the item|the copy|the new one";

impl Names<'_> {
    /// `means` are the author's own way to start it.
    pub(super) fn task(&self, words: &[Token], means: Option<&[Command]>) -> Option<Vec<Command>> {
        let or = |usual: Command| means.map_or(vec![usual], <[Command]>::to_vec);
        let (value, lead) = words.without_tail("instead|there|here").split_last()?;
        let typed =
            || Some(typing(self.template(&value.text))).filter(|_| value.is_solid() || value.is_capital());
        if let Some((old, new)) = words.after("rename").and_then(|rest| rest.splits("to|as").pop()) {
            let is_selected = old.is_empty()
                || old.are(IT)
                || harmless(old)
                    && old.after("the").is_some()
                    && !old.iter().any(|word| word.is_capital() || word.text.contains('.'));
            let selecting = if is_selected { Vec::new() } else { vec![self.selecting(old)?] };
            return Some([selecting, or(key("F2")), vec![typing(self.value(new)?.0), key("Enter")]].concat());
        }
        if let Some(thing) =
            lead.after("create|make|add|start|set up").filter(|thing| !thing.iter().any(Token::is_solid))
        {
            let sort = thing.without_lead("a|an|new|another");
            let named = sort.before("called|named|with the name|titled|and call it|and name it");
            let sort = named.unwrap_or(sort).without_tail("there|here|in it|in there");
            let is_folder = sort.are("folder|subfolder|directory|sub-folder");
            if !harmless(sort)
                || sort.is_empty()
                || sort.len() > 2
                || !is_folder && named.is_none() && means.is_none()
            {
                return None;
            }
            let usual = if is_folder {
                key("Control+Shift+n")
            } else {
                click(labelled(&["New", "Add", &format!("New {}", sort.text())]))
            };
            return Some([or(usual), vec![typed()?, key("Enter")]].concat());
        }
        if let Some(old) = lead.after("replace|change|swap").and_then(|old| old.before("with|to|by|for")) {
            let (sought, which) =
                old.without_tail("everywhere|throughout|in the file|in the document").split_last()?;
            let is_search = (sought.is_solid() || which.before("word|text").is_some())
                && harmless(which)
                && (means.is_some() || which.has("every|all|each") || old.len() > which.len() + 1);
            let entry = |word: &Token, labels: &[&str]| Command::Set {
                value: self.template(&word.text),
                field: Some(labelled(labels)),
                way: Way::Type,
            };
            let entries = vec![
                entry(sought, SOUGHT),
                entry(value, &["Replace with"]),
                click(labelled(&["Replace All"])),
            ];
            return (is_search && value.is_solid())
                .then(|| [or(click(labelled(&["Replace", "Find and Replace"]))), entries].concat());
        }
        if lead
            .after("go to|jump to|move to")
            .is_some_and(|noun| noun.are("line|line number") && !noun[0].is_capital())
        {
            let number = self.value(std::slice::from_ref(value))?.0;
            return Some(
                [
                    or(click(labelled(&["Go to", "Jump to", "Go to Line"]))),
                    vec![typing(number), key("Enter")],
                ]
                .concat(),
            );
        }
        if let Some(means) = means.filter(|_| {
            lead.after("find|search for|look for|look up|locate").is_some()
                && words.iter().filter(|word| word.is_solid()).count() == 1
        }) {
            let sought = words.iter().find(|word| word.is_solid())?;
            return Some([means, &[typing(self.template(&sought.text)), key("Enter")]].concat());
        }
        if let Some(means) = means {
            // What they open asks for a file.
            let mut files = words.iter().filter(|word| word.has_hole());
            let path = self.template(&files.next().filter(|_| files.next().is_none())?.text);
            let browses = |own: &Command| target_of(own).is_some_and(|own| mentions(&own.label(), "browse"));
            let saves = words.after("export|write|store").is_some();
            return (saves
                || words.after("add|import|attach|load|pick|choose|put").is_some()
                    && !words.has("a|an")
                    && means.last().is_some_and(|last| matches!(last, Command::Press { .. }))
                    && (words.has("it|file|archive|import|attach") || means.iter().any(browses)))
            .then(|| [means, &[Command::File { path, saves }]].concat());
        }
        self.naming(words).or_else(|| self.unlocking(words)).or_else(|| self.acting_on(words))
    }

    fn selecting(&self, thing: &[Token]) -> Option<Command> {
        self.file_named(thing).map(Phrase::labelled).or_else(|| self.phrase(thing)).map(click)
    }

    /// "Name it {name}", "give the file the name {name}".
    fn naming(&self, words: &[Token]) -> Option<Vec<Command>> {
        let start = (1..words.len()).find(|&at| words[at].is_capital());
        let literal = start.map(|at| words.split_at(at)).filter(|(lead, name)| {
            (lead.before("it|one").is_some() || lead[1..].after("the").is_some() && lead.len() > 2)
                && name.len() <= 4
                && name.iter().all(|word| word.class == Class::Word && !word.is_lower(FUNCTION_WORDS))
        });
        let (name, lead) = match words.split_last().filter(|(name, _)| name.is_solid()) {
            Some((name, lead)) => (name.clone(), lead),
            None => literal.map(|(lead, name)| (quoted(name), lead))?,
        };
        if let Some(field) = lead
            .after("give it|give them")
            .filter(|field| field.after("the|a|an").is_some() && !field.has("name|filename"))
        {
            return Some(vec![Command::Set {
                value: self.template(&name.text),
                field: Some(self.phrase(field.without_tail("of|:"))?),
                way: Way::Type,
            }]);
        }
        let given = lead.after("give").and_then(|rest| {
            rest.without_tail(":|of").before("the name|a name|the file name|the filename|the new name")
        });
        let thing = lead.after("name|call|title").or(given)?.without_tail("as|:");
        let is_naming = thing.are("it") || thing.after("the|your|this|that").is_some() && harmless(thing);
        let bare = name.text.trim_matches(['{', '}']);
        (is_naming && (!self.tool.outputs.contains_key(bare) || self.read.iter().any(|read| read == bare)))
            .then(|| vec![typing(self.template(&name.text))])
    }

    fn unlocking(&self, words: &[Token]) -> Option<Vec<Command>> {
        let object = words.after("unlock")?;
        let given = object
            .splits("with|using")
            .pop()
            .or(object.splits("the password is").pop())
            .and_then(|(_, means)| means.iter().find(|word| word.has_hole()));
        Some(match given {
            Some(password) => {
                let field = Some(labelled(&["Password"]));
                let file = object.first().filter(|file| file.has_hole() && file.span != password.span);
                let opening = file
                    .filter(|file| self.tool.instructions.matches(&file.text).count() == 1)
                    .map(|file| Command::File { path: self.template(&file.text), saves: false });
                opening
                    .into_iter()
                    .chain([
                        Command::Set { value: self.template(&password.text), field, way: Way::Type },
                        key("Enter"),
                    ])
                    .collect()
            }
            None if object.is_empty() && words[0].is_capital() => vec![click(labelled(&["Unlock"]))],
            None if harmless(object) => vec![Command::SignIn(Default::default())],
            None => return None,
        })
    }

    /// "Delete {file}", "edit the contact {name}", "move it to the trash".
    fn acting_on(&self, words: &[Token]) -> Option<Vec<Command>> {
        const BINS: &str = "to the trash|to trash|to the wastebasket|to the bin|to the recycle bin|\
            to the rubbish bin|in the trash|in the bin";
        let binned = words.after("move|send|put|throw").and_then(|rest| rest.before(BINS));
        let thing =
            binned.or(words.after("delete|remove|edit|duplicate|trash"))?.without_tail("from the list");
        let is_named = thing.iter().filter(|word| word.is_solid()).count() == 1
            && !thing.has("row|to|in|from|with|for|of");
        let selecting =
            if thing.are(IT) { Vec::new() } else { vec![self.selecting(thing).filter(|_| is_named)?] };
        let deed = match words[0].key.as_str() {
            "delete" | "remove" => deleting(&words[0]),
            "edit" => click(labelled(&["Edit"])),
            "duplicate" => click(labelled(&["Duplicate"])),
            _ => key("Delete"),
        };
        Some([selecting, vec![deed]].concat())
    }
}

pub(super) fn deleting(word: &Token) -> Command {
    button_or_key(word, &["Delete"], "Delete")
}

/// The button if there is one, and otherwise the key.
pub(super) fn button_or_key(word: &Token, labels: &[&str], keys: &str) -> Command {
    let mut button = labelled(labels);
    button.readings.iter_mut().for_each(|reading| reading.kind = Some(Kind::Button));
    let step = |command| vec![Step { text: word.text.clone(), line: word.line, command }];
    Command::If {
        condition: Condition::Shows(button.clone()),
        then: step(click(button)),
        otherwise: step(key(keys)),
    }
}
