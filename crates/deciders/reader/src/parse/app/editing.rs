//! Reads the clauses about a document's text: typing, the caret, the selection and the clipboard.

use super::super::clause::trimmed;
use super::super::lexicon::harmless;
use super::super::motion::count;
use super::super::names::Names;
use super::super::tokens::{Token, Tokens};
use super::files::folder;
use super::marks::{is_cell, is_path};
use super::{click, key, labelled, typing};
use crate::plan::{Caret, Command, Phrase, Template, Way};
use crate::words::{coverage, mentions, terms};

const DOCUMENT: &str = "of|in|the|this|its|it|whole|entire|main|open|current|existing|document|doc|file|\
    text|note|editor|page|area|window|contents|content|log|list|letter|body|what's there|what is there|\
    what's already there|everything";
const END: &str = "the end|the very end|the bottom|the very bottom|end|bottom|the last line|\
    the end of the last line";
const START: &str = "the start|the very start|the beginning|the very beginning|the top|the very top|top|\
    the first line|the top line|the start of the first line|the beginning of the first line";
const NEW_LINE: &str = "on a new line|as a new line|a line of its own|on the line under it|on the line below it|\
    on the line underneath|on the line beneath|on a line of its own|on its own line|on the next line|\
    on the second line|on a second line|on the third line|on the fourth line|on the line below|in a new line|as a line|\
    as a separate line|on a separate line|on a fresh line|on the next|on the second|on the third|\
    as a new paragraph|in a new paragraph|a new line|a line|one more line|another line|a new paragraph|\
    underneath|below it|below that|under it|under that|beneath it";
const LAST_LINE: &str = "as the last line|as a new last line|a new last line|a new final line|\
    as the final line|a last line|a final line|\
    after the last line|below the last line|under the last line|below the existing text|\
    under the existing text|below the text";
const FIRST_LINE: &str = "as the first line|as a new first line|as the top line|a first line|\
    a new first line|before the first line|above the first line|above the existing text|above the text|\
    above everything else";
const HERE: &str = "on the empty last line|on the blank last line|on the blank line|on the empty line|\
    there|here|in|in there|into it|in it|at the cursor|at the caret|where the cursor is|\
    at that point|over it|over them|over that|over the top|over the top of it|on top of it|in its place|\
    in place of it|straight in|straight over it|on that line|on the new line|on this line|on the same line|\
    in the cell|in that cell|into the cell|into that cell|straight away";
const TEXTS: &str = "the|this|following|text|word|words|line|sentence|formula|paragraph|phrase|with|saying|\
    reading|containing|that says|that reads|:|,";
const IT: &str = "it|that|this|them|the text|the selection|the selected text|the highlighted text|the file|\
    the files|the lot|the copied text|what you copied|the contents|the line|that line";

/// "The end of the document", and the words after it.
fn caret(words: &[Token]) -> Option<(Caret, &[Token])> {
    let places = [(END, Caret::End), (START, Caret::Start)];
    places.into_iter().find_map(|(list, place)| Some((place, words.after(list)?.without_lead(DOCUMENT))))
}

fn is_everything(words: &[Token]) -> bool {
    let all = words.after(
        "all|everything|the whole|the entire|it all|\
                the lot|the contents|the existing|the old|whatever is|what's there|what is there",
    );
    all.is_some_and(|rest| {
        rest.without_lead(DOCUMENT)
            .without_lead("files|lines|items|thing|there|that's there")
            .without_lead(DOCUMENT)
            .is_empty()
    })
}

/// "The whole old name", which is about to be typed over.
fn is_whole_name(words: &[Token]) -> bool {
    let own = words.after("all of the|the whole of the|the whole|the entire|the full");
    own.is_some_and(|own| own.without_lead("old|file").are("name"))
}

/// "The big white area on the right".
fn is_main_area(words: &[Token]) -> bool {
    const LOOKS: &str = "the|top|upper|right|right-hand|hand|main|big|large|white|editing|edit|editor|text|\
        note|writing|typing|empty|blank";
    if words.are("the right|the right-hand side") {
        return true;
    }
    let words = words.without_tail("on the right|on the right-hand side|in the middle|below");
    let looks = words
        .before("pane|area|panel|side|space")
        .filter(|looks| looks.len() > 1 && looks.iter().all(|word| word.is_lower(LOOKS)));
    looks.is_some_and(|looks| !looks.has("empty|blank|white") || looks.has("text|editing|editor"))
}

fn keys(list: &[&str]) -> Vec<Command> {
    list.iter().map(|keys| key(keys)).collect()
}

impl Names<'_> {
    pub(super) fn editing(&self, clause: &[Token]) -> Option<Vec<Command>> {
        let words = trimmed(clause);
        let whole = if clause.before("at the end").is_some() { clause } else { words };
        if let Some(commands) = self.typing_in_turn(words) {
            return Some(commands);
        }
        let typed = self
            .writing(whole)
            .or_else(|| self.typing_what_was_read(words))
            .or_else(|| self.overtyping(words));
        typed
            .map(|command| vec![command])
            .or_else(|| moving(whole))
            .or_else(|| self.selection(whole))
            .or_else(|| self.selection(words))
    }

    /// What makes it so in "with the cursor on the top line" and "with {name} selected".
    pub(super) fn state(&self, words: &[Token], is_known: impl Fn(&Token) -> bool) -> Option<Vec<Command>> {
        if let Some(place) = words.after("the cursor|your cursor|the caret") {
            let is_left = place.after("still|there|where it is").is_some();
            return if is_left {
                Some(Vec::new())
            } else {
                moving(&[&[Token::implied("put", &words[0])], words].concat())
            };
        }
        let thing = words.before("selected|highlighted|open|showing|done|active")?;
        match thing.iter().find(|word| word.is_solid() || is_cell(word)).filter(|word| !is_known(word)) {
            Some(_) if words.before("open").is_some() => {
                Some(vec![Command::File { path: self.file_named(thing)?, saves: false }])
            }
            Some(label) if !label.has_hole() && !is_cell(label) => Some(vec![self.tick(thing, true)?]),
            Some(_) => Some(vec![self.click(thing)?]),
            None if is_everything(thing) => Some(keys(&["Control+a"])),
            None => Some(Vec::new()),
        }
    }

    /// "Add {note} on a new line at the end".
    fn writing(&self, words: &[Token]) -> Option<Command> {
        let is_jotted = words.after("jot down|jot|write down|note down|take down").filter(|own| {
            own.iter()
                .any(|word| self.template(&word.text).sole_name().is_some_and(|name| self.is_input(name)))
        });
        let object = is_jotted.or(words.after(
            "type|type in|type out|add|append|prepend|write|write in|enter|insert|put|put in|key in",
        ))?;
        let object = match object {
            [own @ .., over, old] if over.is("over|replacing") && old.is_solid() => {
                [own, &[Token::implied("there", over)]].concat()
            }
            _ => object.to_vec(),
        };
        let at = object
            .iter()
            .position(Token::is_solid)
            .filter(|&at| !object[at + 1..].iter().any(Token::is_solid) && !is_path(&object[at]))?;
        let (value, lead) = (self.template(&object[at].text), &object[..at]);
        // "Type the heading {heading}" only says what the value is.
        let is_its_noun = words[0].is("type|write|add|append|insert")
            && lead.after("the|a|your").is_some_and(|noun| {
                !noun.iter().any(Token::is_capital)
                    && (coverage(&terms(&noun.text()), &terms(&object[at].text)) > 0.7
                        && !noun.has("password")
                        || noun.are("heading|note|message|greeting|entry"))
            });
        if lead.is_empty() && object[at + 1..].after("in|into|on").is_some_and(is_main_area) {
            return Some(Command::Set { value, field: Some(labelled(&["document"])), way: Way::Type });
        }
        let is_its_noun = is_its_noun
            || lead.len() <= 4 && lead.after("this|the following").is_some() && lead.before(":").is_some();
        let lead = if is_its_noun { &[] } else { lead };
        let around = [lead, &object[at + 1..]].concat();
        let (mut rest, mut place, mut new_line) = (&around[..], None, false);
        while !rest.is_empty() {
            let lines = [(LAST_LINE, Some(Caret::End)), (FIRST_LINE, Some(Caret::Start)), (NEW_LINE, None)];
            rest = if let Some((after, own)) =
                lines.iter().find_map(|(list, own)| Some((rest.after(list)?, *own)))
            {
                (place, new_line) = (own.or(place), true);
                after.without_lead(DOCUMENT)
            } else if let Some((own, after)) =
                rest.without_lead("right").after("at|to|in|on|onto").and_then(caret)
            {
                (place, new_line) =
                    (Some(own), new_line || rest[..rest.len() - after.len()].has("bottom|top"));
                after
            } else if let Some(after) = rest
                .after("to|in|into")
                .filter(|_| place.is_some() || new_line || words[0].is("append|prepend"))
            {
                after.after(DOCUMENT)?.without_lead(DOCUMENT)
            } else if let Some(after) =
                rest.after("in the editor :|into the editor :|in the document :|into the document :")
            {
                after
            } else if let Some(old) = rest.after("over the|in place of the|on top of the|replacing the") {
                old.after("old|existing|current|selected|highlighted|suggested|default")
                    .filter(|_| old.len() <= 3)
                    .map(|_| &old[..0])?
            } else {
                rest.after(HERE).or(rest.after(TEXTS))?
            };
        }
        let caret = match place {
            Some(caret) => caret,
            None if words[0].is("prepend") => Caret::Start,
            None if words[0].is("append") || new_line && words[0].is("add") => Caret::End,
            None if new_line => Caret::Here,
            None => {
                return (is_its_noun && !words[0].is("add") || !around.is_empty() || is_jotted.is_some())
                    .then(|| typing(value));
            }
        };
        Some(Command::Write { value, caret, new_line: new_line && !object.has("same line") })
    }

    /// "Type {a}, {b} and {c}, pressing Tab between them", "type {a} at the end of that line".
    fn typing_in_turn(&self, words: &[Token]) -> Option<Vec<Command>> {
        let object = words.after("type|type in|enter|write|add")?;
        let last = object.iter().rposition(Token::is_solid)?;
        let (values, how) = (
            object[..=last].split(|word| word.is(",|and")).filter(|value| !value.is_empty()),
            &object[last + 1..],
        );
        let values: Vec<Command> = values
            .map(|value| {
                matches!(value, [one] if one.is_solid()).then(|| typing(self.template(&value[0].text)))
            })
            .collect::<Option<_>>()?;
        if values.len() == 1 {
            let place = moving(&[&[Token::implied("go", &words[0])], how].concat())
                .filter(|_| how.before("that line|the line|this line|the end of the first line").is_some())?;
            return Some([place, values].concat());
        }
        let between = match how.splits("pressing|hitting|with").pop() {
            Some((_, own)) => {
                self.keys(own.without_lead("a|an").get(..1)?).filter(|_| own.has("between|after"))?
            }
            None => {
                Some(keys(&["Enter"])).filter(|_| how.has("own line|per line|separate lines|a line each"))?
            }
        };
        let mut commands: Vec<Command> =
            values.into_iter().flat_map(|value| [vec![value], between.clone()].concat()).collect();
        commands.truncate(commands.len() - usize::from(!how.has("after")));
        Some(commands)
    }

    /// "Type the username that you just read".
    fn typing_what_was_read(&self, words: &[Token]) -> Option<Command> {
        let object = words.after("type|type in|enter|write|put")?;
        let (thing, rest) = object.splits("that you|which you|you").into_iter().next()?;
        let place = rest
            .without_lead("have|just")
            .after("read|noted|found|looked up|wrote down|noted down")?
            .without_lead("earlier|before|just now");
        let called = self.value_called(thing).filter(|name| self.read.contains(name));
        let name = called.or_else(|| self.read.first().filter(|_| self.read.len() == 1).cloned())?;
        let field = if place.is_empty() { None } else { Some(self.phrase(place.after("in|into")?)?) };
        Some(Command::Set { value: Template::name(name), field, way: Way::Type })
    }

    /// "Replace what's there with {name} in the Name box", "change the old Title to {title}".
    fn overtyping(&self, words: &[Token]) -> Option<Command> {
        const WHATEVER: &str = "it|that|what's there|what is there|whatever is there|whatever's there|\
            what's in it|its contents|the contents|everything|the value|the existing value|the old value|\
            the current value|the suggested text|the default text|the existing text|the wording|what's already there|what's|what is|whatever is|whatever's";
        let (old, new) = words
            .after("replace|change|overwrite|set")?
            .splits("with|to")
            .into_iter()
            .find(|(_, new)| new.first().is_some_and(Token::is_solid))?;
        // "The Value" and "the Contents" are labels.
        if matches!(old, [_, label] if label.is_capital()) {
            return None;
        }
        if is_everything(old) && new.len() == 1 {
            return Some(typing(self.template(&new[0].text)));
        }
        let field = match old.after(WHATEVER).or(old.is_empty().then_some(old)) {
            Some(place) => [place, &new[1..]].concat(),
            None => old.after("the old|the existing|the current|the suggested|the default")?.to_vec(),
        };
        let field = if field.is_empty() {
            None
        } else {
            Some(
                self.phrase(field.without_lead("in|of"))
                    .filter(|_| old.after(WHATEVER).is_none() && new.len() == 1 || field[0].is("in|of"))?,
            )
        };
        Some(Command::Set { value: self.template(&new[0].text), field, way: Way::Type })
    }

    fn selection(&self, words: &[Token]) -> Option<Vec<Command>> {
        let (verb, object) = words.split_first()?;
        let selecting = |thing: &[Token]| match thing {
            _ if thing.is_empty() || thing.are(IT) => Some(Vec::new()),
            _ if is_everything(thing) => Some(keys(&["Control+a"])),
            _ if thing
                .without_tail("of the file|of the document|of text")
                .are("the first line|the top line|the whole first line|that first line") =>
            {
                Some(keys(&["Control+Home", "Shift+End"]))
            }
            _ => match thing.without_lead("the|file|cell") {
                [one] if one.has_hole() || is_cell(one) || one.text.contains('.') => {
                    Some(vec![click(Phrase::labelled(self.template(&one.text)))])
                }
                _ => None,
            },
        };
        let then = |thing: &[Token], last: &str| Some([selecting(thing)?, vec![key(last)]].concat());
        let pastes =
            mentions(&self.tool.instructions, "paste|pasting|ctrl v") || self.tool.outputs.is_empty();
        match verb.key.as_str() {
            "select" | "choose" if object.are("all") && object[0].is_capital() => {
                Some(vec![click(labelled(&["Select All"]))])
            }
            "select" if object.are("the line|that line|the whole line|the current line|this line") => {
                Some(keys(&["Home", "Shift+End"]))
            }
            "select"
                if let Some((all, field)) =
                    object.splits("in").pop().filter(|(_, field)| field.before("box|field").is_some())
                    && (is_everything(all) || all.are("the text")) =>
            {
                Some(vec![self.click(field)?, key("Control+a")])
            }
            // A calculator's one line has the caret already.
            "click"
                if object.are("in the entry line|in the input line|on the entry line|on the input line") =>
            {
                Some(vec![Command::Remark])
            }
            "click" if is_main_area(object.without_lead("in|into|on|inside")) => {
                Some(vec![click(labelled(&["document"]))])
            }
            "type" | "add" | "insert" if object.are("a space|a tab") => {
                Some(keys(&[if object.has("tab") { "Tab" } else { "Space" }]))
            }
            "a" if object.are("tab") => Some(keys(&["Tab"])),
            "a" if object.are("space") => Some(keys(&["Space"])),
            "a" if object.are("new line|line break|carriage return") => Some(keys(&["Enter"])),
            "a" | "an" if object.are("blank line|empty line") => Some(keys(&["Enter", "Enter"])),
            // "All files" is a choice.
            "select" if object.len() > 1 && object[0].is_capital() => None,
            "select" if is_whole_name(object) => Some(keys(&["Control+a"])),
            "select" if is_everything(object) || object.has("line") => selecting(object),
            "copy"
                if let Some((file, place)) = object.splits("to|into").pop()
                    && let Some(name) = folder(place).filter(|_| !file.is_empty()) =>
            {
                Some([then(file, "Control+c")?, vec![self.go_to_folder(name), key("Control+v")]].concat())
            }
            "delete" | "clear" | "erase" | "wipe" | "remove"
                if let Some((old, field)) = object.splits("in|from").pop()
                    && (is_everything(old) || old.are("the text|the value"))
                    && field.before("box|field").is_some() =>
            {
                Some(vec![Command::Set {
                    value: Template::text(""),
                    field: Some(self.phrase(field)?),
                    way: Way::Type,
                }])
            }
            "copy" if pastes => then(object.without_tail("to the clipboard"), "Control+c"),
            "cut" => then(object.without_tail("to the clipboard"), "Control+x"),
            "delete" | "clear" | "erase" | "wipe" | "remove" | "empty" if is_everything(object) => {
                then(object, "Delete")
            }
            "delete" | "clear" | "remove" | "erase" | "get"
                if is_whole_name(object.without_lead("rid of")) =>
            {
                Some(keys(&["Control+a"]))
            }
            "clear" | "empty" if object.are("the document|the file|the editor|the note|the page") => {
                Some(keys(&["Control+a", "Delete"]))
            }
            "delete" | "remove" if object.are("the first line|the top line") => {
                Some(keys(&["Control+Home", "Shift+ArrowDown", "Delete"]))
            }
            "delete"
                if object
                    .are("it|that|this|the text|the selection|the selected text|the highlighted text") =>
            {
                Some(keys(&["Delete"]))
            }
            "paste" if self.read.is_empty() || object.is_empty() => self.pasting(object),
            "undo" if object.is_empty() || object.are("it|that") => Some(keys(&["Control+z"])),
            "bold" | "embolden" => then(object, "Control+b"),
            "underline" => then(object, "Control+u"),
            "italicise" | "italicize" => then(object, "Control+i"),
            "make" if !object.has("line|paragraph") => {
                [("bold", "Control+b"), ("italic|italics", "Control+i"), ("underlined", "Control+u")]
                    .iter()
                    .find_map(|(style, keys)| then(object.before(style)?, keys))
            }
            "start" | "add" | "insert" | "begin" | "make" | "open"
                if object.are("a new line|one new line|a line break|a new paragraph|a fresh line") =>
            {
                Some(keys(&["Enter"]))
            }
            "new" if object.are("line") => Some(keys(&["Enter"])),
            "leave" | "skip" | "add" | "insert"
                if object.are("a blank line|an empty line|one blank line")
                    || words.are("leave a line|skip a line") =>
            {
                Some(keys(&["Enter", "Enter"]))
            }
            _ => None,
        }
    }

    fn pasting(&self, object: &[Token]) -> Option<Vec<Command>> {
        let place = object.after(IT).unwrap_or(object);
        let first = match place.after("in|into|at|to") {
            _ if place.is_empty() || place.are(HERE) => Vec::new(),
            Some(own)
                if own.after("a new").is_some_and(|sort| sort.are("document|file|tab|blank document")) =>
            {
                vec![click(labelled(&["New"]))]
            }
            Some(own) if caret(own).is_some() => {
                moving(&[&[Token::implied("go", &place[0])], place].concat())?
            }
            Some(own)
                if harmless(own)
                    && own
                        .without_lead("the|this|that|new|empty|blank")
                        .are("document|file|note|editor|page|window|folder|tab") =>
            {
                Vec::new()
            }
            Some(own) => match own.without_lead("cell") {
                [cell] if is_cell(cell) => vec![self.click(own)?],
                _ => return None,
            },
            None => return None,
        };
        Some([first, keys(&["Control+v"])].concat())
    }
}

/// "Put the cursor at the end of the text", "move down two lines".
fn moving(words: &[Token]) -> Option<Vec<Command>> {
    const CARET: &str = "the cursor|your cursor|the caret|the insertion point|right|back|all the way|\
        straight";
    let way = words
        .after("go|move|jump|skip|click|put|place|position|get|head|navigate|arrow|drop|set")?
        .without_lead(CARET);
    let focus = words[0].is("click").then(|| click(labelled(&["document"])));
    if let Some(place) = way.without_lead("down|up").after("to|at|after|on|in") {
        let line = place.before("of the line|of that line|of this line|of the current line");
        let first = place.before("of the first line").filter(|end| end.are(END));
        let (own, rest) = caret(line.or(first).unwrap_or(place))?;
        let is_aside = rest.is_empty() || rest.after("on the right|on the right-hand side").is_some();
        let list: &[&str] = match own {
            _ if first.is_some() => &["Control+Home", "End"],
            Caret::End => &[if line.is_some() { "End" } else { "Control+End" }],
            _ => &[if line.is_some() { "Home" } else { "Control+Home" }],
        };
        return is_aside.then(|| focus.filter(|_| line.is_none()).into_iter().chain(keys(list)).collect());
    }
    let arrows =
        [("down", "ArrowDown"), ("up", "ArrowUp"), ("left", "ArrowLeft"), ("right|across", "ArrowRight")];
    let way = words.after("go|move|arrow|drop")?.without_lead("the cursor");
    let (arrow, distance) = arrows.iter().find_map(|(list, arrow)| {
        Some((arrow, way.after(list).or(way.before(list))?.without_tail("to the")))
    })?;
    let [figure] = distance.before("line|lines|row|rows|cell|cells|column|columns")? else { return None };
    let times = if figure.is("a") { 1.0 } else { count(figure).filter(|times| *times <= 100.0)? };
    Some(vec![key(arrow); times as usize])
}
