//! Reads what is said only of desktop apps: menus, files, the caret and the clipboard.

use super::Parser;
use super::clause::{press, trimmed};
use super::lexicon::{self, DETERMINERS, LEAD_FILLER, NEGATIONS, Verb, harmless, hedged, is_purpose};
use super::menus::{ARROW, is_app};
use super::names::Names;
use super::sentence::{OPENERS, chunks};
use super::tokens::{Class, Token, Tokens};
use crate::plan::{Caret, Command, Condition, Kind, Manner, Phrase, Piece, Reading, Step, Template, Way};

const OPENING: &str = "open|open up|launch|start|start up|run|fire up|bring up|load|use|attach to|switch to|switch back to|\
    switch over to|go to|go back to|return to|back in|in";
const DOCUMENT: &str = "the|this|its|whole|entire|main|open|current|existing|document|file|text|note|editor|page|area|window|contents|content|log|list";
const END: &str = "the end|the very end|the bottom|the very bottom|end|the last line";
const START: &str =
    "the start|the very start|the beginning|the very beginning|the top|the very top|the first line";
const NEW_LINE: &str = "on a new line|as a new line|on a line of its own|on its own line|on the next line|on the second line|on the third line|on the line below|in a new line|as the last line|as a new last line";
const OWN_FOLDERS: &str = "documents|desktop|downloads|pictures|music|videos";

fn key(keys: &str) -> Command {
    Command::Key(keys.to_owned())
}

fn labelled(labels: &[&str]) -> Phrase {
    let reading = |label: &&str| Reading { label: Template::text(*label), ..Reading::default() };
    Phrase {
        written: labels.last().copied().unwrap_or_default().to_owned(),
        readings: labels.iter().map(reading).collect(),
    }
}

fn without_purpose(words: &[Token]) -> &[Token] {
    (1..words.len()).find(|&at| is_purpose(&words[at..])).map_or(words, |at| &words[..at])
}

fn is_path(token: &Token) -> bool {
    token.class == Class::Quoted && token.text.contains(ARROW)
}

/// "The end of the document".
fn caret(words: &[Token]) -> Option<Caret> {
    let is_all = |rest: &[Token]| rest.without_lead("of|in").without_lead(DOCUMENT).is_empty();
    let places = [(END, Caret::End), (START, Caret::Start)];
    places.into_iter().find(|(list, _)| words.after(list).is_some_and(is_all)).map(|(_, place)| place)
}

impl Parser<'_> {
    /// Takes an app's own clauses out of a sentence, and leaves the rest to the grammar. False if it has none.
    pub fn desktop_sentence(&mut self, tokens: &[Token], steps: &mut Vec<Step>) -> bool {
        if !self.names.is_in_app && !tokens.iter().any(is_app) {
            return false;
        }
        // "In Ledger choose New".
        if let Some([app, rest @ ..]) = tokens.without_lead(LEAD_FILLER).after("in|back in|using|with")
            && is_app(app)
            && !rest.is_empty()
        {
            self.push(&tokens[..tokens.len() - rest.len()], Command::Open(Template::text(&app.text)), steps);
            self.ordinary(rest.without_lead(",|:"), true, steps);
            return true;
        }
        if self.in_a_place(tokens, steps) || self.if_it_asks(tokens, steps) {
            return true;
        }
        for chunk in chunks(tokens) {
            let own = &tokens[chunk.start..chunk.end];
            if own.without_lead(LEAD_FILLER).after(OPENERS).is_some() || own.has(NEGATIONS) {
                break;
            }
            let Some(commands) = self.names.desktop_clause(own) else { continue };
            self.ordinary(tokens[..chunk.start].without_tail(",|;|and|then|-|–|—"), false, steps);
            commands.into_iter().for_each(|command| self.push(own, command, steps));
            let rest = tokens[chunk.end..].without_lead(",|;|and|then|-|–|—");
            // "Type {a} on the first line and {b} on the next".
            let verb = own
                .without_lead(LEAD_FILLER)
                .first()
                .filter(|verb| verb.is("type|enter") && rest.first().is_some_and(Token::has_hole));
            let rest: Vec<Token> = verb
                .map(|verb| Token::implied(&verb.key, &rest[0]))
                .into_iter()
                .chain(rest.iter().cloned())
                .collect();
            self.ordinary(&rest, true, steps);
            return true;
        }
        self.literally(tokens, steps)
    }

    /// An order that names its values is taken at its word, and not as talk about a form.
    fn literally(&mut self, tokens: &[Token], steps: &mut Vec<Step>) -> bool {
        let words = tokens.without_lead(LEAD_FILLER);
        let is_order = lexicon::verb(words).is_some() || words.after("in|on|under|from").is_some();
        let names_all = self.names.tool.inputs.keys().all(|name| self.names.is_written_as_hole(name));
        self.names.is_in_app
            && is_order
            && (names_all || tokens.iter().any(Token::has_hole))
            && self.by_grammar(tokens, false, steps)
    }

    /// "On the Editor tab, …" and "in the Invoices folder, …" go there first.
    fn in_a_place(&mut self, tokens: &[Token], steps: &mut Vec<Step>) -> bool {
        let Some((front, rest)) = tokens.splits(",").into_iter().next() else { return false };
        let place = front
            .without_lead(LEAD_FILLER)
            .after("in|on|under")
            .filter(|place| place.len() <= 5 && !rest.is_empty());
        let is_named = |place: &&[Token]| place.iter().any(|word| word.is_capital() || word.is_solid());
        let Some(place) = place.filter(is_named) else { return false };
        let command = match (place.before("tab"), place.before("folder")) {
            (Some(_), _) => self.names.click(place),
            (_, Some(name)) => Some(Command::File {
                path: self.names.template(&name.without_lead("the").text()),
                saves: false,
            }),
            _ => None,
        };
        let Some(command) = command else { return false };
        self.push(front, command, steps);
        self.ordinary(rest, true, steps);
        true
    }

    /// "If it asks whether to replace the file, click Yes".
    fn if_it_asks(&mut self, tokens: &[Token], steps: &mut Vec<Step>) -> bool {
        let Some((test, deed)) = tokens.splits(",").into_iter().next() else { return false };
        let is_test = test.after("if|when").is_some()
            && test.has("asks|asked|prompts|prompted|warns|warned|dialog|window|pops up|warning")
            && !test.has("not|doesn't|isn't|no")
            && !test.iter().any(Token::is_solid);
        if !is_test || deed.is_empty() {
            return false;
        }
        let mut then = Vec::new();
        self.ordinary(deed, true, &mut then);
        if test[0].is("when") {
            steps.push(self.step(test, Command::Remark));
            steps.append(&mut then);
            return true;
        }
        let dialog = Reading { kind: Some(Kind::Dialog), ..Reading::default() };
        let condition = Condition::Shows(Phrase { written: "a dialog".into(), readings: vec![dialog] });
        steps.push(self.step(tokens, Command::If { condition, then, otherwise: Vec::new() }));
        true
    }

    fn ordinary(&mut self, tokens: &[Token], may_be_an_apps: bool, steps: &mut Vec<Step>) {
        // "From the menu bar, choose File > New".
        let is_front = !may_be_an_apps
            && tokens.after("from|in|on").is_some()
            && tokens.before("menu|menus|menu bar").is_some();
        if tokens.without_lead(LEAD_FILLER).is_empty() && !tokens.are("next") || is_front {
            steps.extend((!tokens.is_empty()).then(|| self.step(tokens, Command::Remark)));
        } else if !(may_be_an_apps && self.desktop_sentence(tokens, steps) || self.literally(tokens, steps)) {
            let from = steps.len();
            self.read_sentence(&self.names.smoothed(tokens, false), false, steps);
            self.refuse_contrary(tokens, false, steps.get_mut(from..).unwrap_or_default());
        }
    }
}

impl Names<'_> {
    pub fn desktop_clause(&self, clause: &[Token]) -> Option<Vec<Command>> {
        let words = trimmed(clause).without_lead(LEAD_FILLER);
        let words = if words.is_empty() { clause } else { words };
        if let Some(at) = words.iter().position(is_app) {
            return self.app_opening(clause, words, at);
        }
        if !self.is_in_app {
            return None;
        }
        let one = |command: Option<Command>| command.map(|command| vec![command]);
        // "Use Ctrl+O to open {file}".
        let is_means = |means: &[Token]| means.iter().any(|word| is_path(word) || word.text.contains('+'));
        let goal = words
            .splits("to")
            .into_iter()
            .find_map(|(means, goal)| self.file_deed(goal).filter(|_| is_means(means)));
        one(goal)
            .or_else(|| self.means_to_a_file(words))
            .or_else(|| self.menu_path(words))
            .or_else(|| one(self.file_deed(words)))
            .or_else(|| one(self.writing(words)))
            .or_else(|| self.renaming(words))
            .or_else(|| self.naming(words))
            .or_else(|| self.unlocking(words))
            .or_else(|| one(self.shortcut(without_purpose(words))))
            .or_else(|| one(self.typing_what_was_read(words)))
            .or_else(|| {
                // "Click {name} once to select it".
                let deed = without_purpose(words);
                Some(trimmed(deed))
                    .filter(|shorter| shorter.len() < deed.len())
                    .and_then(|shorter| self.clause(shorter))
            })
    }

    /// "Use the Import button to open {file}".
    fn means_to_a_file(&self, words: &[Token]) -> Option<Vec<Command>> {
        let (means, goal) = words
            .splits("to")
            .into_iter()
            .find(|(_, goal)| goal.after("open|load").is_some() && goal.iter().any(Token::has_hole))?;
        let pressing = self.click(means.after("use|click|press|choose|select")?)?;
        Some(vec![pressing, self.file_deed(goal)?])
    }

    /// "Type the username that you just read".
    fn typing_what_was_read(&self, words: &[Token]) -> Option<Command> {
        let object = words.after("type|type in|enter|write|put")?;
        let (thing, rest) = object.splits("that you|which you|you").into_iter().next()?;
        let place = rest
            .without_lead("have|just")
            .after("read|noted|found|looked up")?
            .without_lead("earlier|before|just now");
        let called = self.value_called(thing).filter(|name| self.read.contains(name));
        let name = called.or_else(|| self.read.first().filter(|_| self.read.len() == 1).cloned())?;
        let field = if place.is_empty() { None } else { Some(self.phrase(place.after("in|into")?)?) };
        Some(Command::Set { value: Template::name(name), field, way: Way::Type })
    }

    fn app_opening(&self, clause: &[Token], words: &[Token], at: usize) -> Option<Vec<Command>> {
        let (open, before, after) =
            (Command::Open(Template::text(&words[at].text)), &words[..at], &words[at + 1..]);
        if let Some(rest) = before.after("sign in to|log in to|sign into|log into") {
            return Some(vec![open, self.sign_in(after).filter(|_| rest.is_empty())?]);
        }
        let is_over = after.is_empty()
            || is_purpose(after)
            || after.after("if it isn't|if it is not|if it's not|if not already|from the|on the").is_some();
        let is_opening = before.are(OPENING)
            || before.are("opening|launching|starting")
            || clause[..clause.len().min(2)].are("start by");
        if is_opening && is_over {
            return Some(vec![open]);
        }
        let file = match after.after("with") {
            Some(file) if is_opening => self.file_named(file)?,
            _ => self.file_named(
                before.before("in|with|using")?.after("open|open up|load").filter(|_| is_over)?,
            )?,
        };
        Some(vec![open, Command::File { path: file, saves: false }])
    }

    fn menu_path(&self, words: &[Token]) -> Option<Vec<Command>> {
        const AROUND: &str = "the|menu|menus|main|bar|item|command|option|entry|from|in|on|(|)|:";
        let at = words.iter().position(is_path)?;
        let (before, after) = (&words[..at], &words[at + 1..]);
        let after = if is_purpose(after) { &[] } else { without_purpose(after) };
        // In "save it with File > Save", the means is the step.
        let goal = before
            .without_tail("the|menu")
            .before("with|via|using|through|by choosing|by clicking|by selecting|under|from|(");
        let verb = lexicon::verb(before.without_lead(AROUND)).filter(|(verb, rest)| {
            matches!(
                verb,
                Verb::Click
                    | Verb::Choose
                    | Verb::Visit
                    | Verb::Use
                    | Verb::Tick
                    | Verb::Untick
                    | Verb::Check
            ) && rest.without_lead(AROUND).is_empty()
        });
        if let Some(deed) = goal.and_then(|goal| self.file_deed(goal)) {
            return Some(vec![deed]);
        }
        let is_order = verb.is_some() || before.without_lead(AROUND).is_empty() || goal.is_some_and(harmless);
        if !is_order || !after.without_lead(AROUND).is_empty() {
            return None;
        }
        let labels: Vec<&str> =
            words[at].text.split(ARROW).map(|label| label.trim().trim_end_matches(['.', '…'])).collect();
        let (last, menus) = labels.split_last()?;
        let opening = |label: &&str| {
            let reading =
                Reading { label: self.template(label), kind: Some(Kind::Menu), ..Reading::default() };
            press(Phrase { written: (*label).to_owned(), readings: vec![reading] }, Manner::Click)
        };
        let target = Phrase::labelled(self.template(last));
        let item = match verb {
            Some((verb @ (Verb::Tick | Verb::Untick | Verb::Check), _)) => {
                Command::Tick { target, on: verb != Verb::Untick }
            }
            _ => press(target, Manner::Click),
        };
        Some(menus.iter().map(opening).chain([item]).collect())
    }

    /// "The file {name} in Documents".
    fn file_named(&self, words: &[Token]) -> Option<Template> {
        let is_file = |word: &Token| {
            let has_marks = word.text.contains(['/', '\\', '.']) && word.text.len() > 2;
            word.class != Class::Address && (word.is_solid() && !is_path(word) || has_marks)
        };
        let Some(at) = words.iter().position(is_file) else {
            return self
                .value_called(words)
                .filter(|_| words[0].is("the") && !words.iter().any(Token::is_capital))
                .map(Template::name);
        };
        let (noun, place) = (&words[..at], &words[at + 1..]);
        let is_noun = noun
            .iter()
            .all(|word| word.class == Class::Word && !word.is("in|from|for|of|row|tab|menu|on|under"));
        if !is_noun || noun.len() > 4 || hedged(words) {
            return None;
        }
        let name = self.template(&words[at].text);
        let folder = place
            .without_lead("in|into|from|inside|under|the|my|your|folder|directory")
            .without_tail("folder|directory");
        let folder = match folder {
            _ if place.is_empty()
                || place.before("menu").is_some() && place[0].is("from|via|using")
                || place.are("file|folder|database|archive") =>
            {
                return Some(name);
            }
            [own] if own.is("home") => Template::text("~"),
            [own] if crate::words::listed(OWN_FOLDERS, &own.text.to_lowercase()) => {
                Template::text(format!("~/{}{}", own.text[..1].to_uppercase(), &own.text[1..]))
            }
            [own] if own.has_hole() || own.text.contains(['/', '\\']) => {
                self.template(own.text.trim_end_matches('/'))
            }
            _ => return None,
        };
        Some(Template([folder.0, vec![Piece::Text("/".into())], name.0].concat()))
    }

    fn file_deed(&self, words: &[Token]) -> Option<Command> {
        if let Some(file) = words.after("open|open up|load|reopen|go to|go into|navigate to|browse to") {
            let path = self.file_named(file)?;
            // "Go to {name}" may be anything that is listed, which the window decides.
            let is_a_file = path.names().next().is_some() || path.to_string().contains(['/', '\\', '.']);
            return (is_a_file && file.before("tab|dialog").is_none())
                .then_some(Command::File { path, saves: false });
        }
        let (thing, name) = words
            .after("save")?
            .splits("as|to|under|at|with the name|with the file name|under the name")
            .into_iter()
            .next()?;
        let path = self.file_named(name.without_lead(":|a new file|called|named"))?;
        (harmless(thing)
            && thing.len() <= 4
            && !self.tool.outputs.contains_key(&self.canonical(&name.text())))
        .then_some(Command::File { path, saves: true })
    }

    /// "Add {note} on a new line at the end".
    fn writing(&self, words: &[Token]) -> Option<Command> {
        const LINE: &str = "a new line|a line|the line|a last line|a final line|one more line|another line";
        let (fronted, words) =
            match words.after("at").and_then(|rest| rest.splits("type|add|write|enter").into_iter().next()) {
                Some((place, _)) => (Some(caret(place)?), &words[place.len() + 1..]),
                None => (None, words),
            };
        let object = words.after("type|type in|add|append|write|enter|insert|put")?;
        let at = object
            .iter()
            .position(Token::is_solid)
            .filter(|&at| !object[at + 1..].iter().any(Token::is_solid))?;
        let (lead, tail) = (&object[..at], &object[at + 1..]);
        let mut new_line =
            lead.after(LINE).is_some() || tail.has(NEW_LINE) || words[0].is("append") && lead.has("line");
        // "Type this line: {text}" is no new line.
        if let ([], Some(lead)) =
            (tail, lead.before(":").filter(|lead| lead.after("this|the following").is_some()))
            && lead.len() <= 3
        {
            return Some(Command::Set {
                value: self.template(&object[at].text),
                field: None,
                way: Way::Type,
            });
        }
        let lead = lead
            .without_lead(LINE)
            .without_tail(":|with|saying|reading|containing|that says|the text|the words");
        let tail =
            tail.splits(NEW_LINE).pop().map_or(tail.to_vec(), |(before, after)| [before, after].concat());
        let place = [lead, &tail[..]].concat();
        let place = place.without_lead("at|to|in|on");
        let caret = match caret(place).or(fronted) {
            Some(caret) => caret,
            None if !place.without_lead(DOCUMENT).is_empty() => return None,
            None if words[0].is("append") || new_line && words[0].is("add") => Caret::End,
            None if new_line => Caret::Here,
            None => return None,
        };
        new_line &= !object.has("same line");
        Some(Command::Write { value: self.template(&object[at].text), caret, new_line })
    }

    fn renaming(&self, words: &[Token]) -> Option<Vec<Command>> {
        let (old, new) = words.after("rename")?.splits("to|as").pop()?;
        let rename = [
            key("F2"),
            Command::Set { value: self.value(new)?.0, field: None, way: Way::Type },
            key("Enter"),
        ];
        let is_selected = old.are("it|that|this");
        let old = self.file_named(old).map(Phrase::labelled).or_else(|| self.phrase(old))?;
        Some((!is_selected).then(|| press(old, Manner::Click)).into_iter().chain(rename).collect())
    }

    /// "Name it {name}", "create a folder called {name}".
    fn naming(&self, words: &[Token]) -> Option<Vec<Command>> {
        let (name, lead) = words.split_last().filter(|(name, _)| name.is_solid())?;
        let typing = Command::Set { value: self.template(&name.text), field: None, way: Way::Type };
        let made = lead
            .after("create|make|add")
            .map(|thing| thing.without_lead("a|new").without_tail("called|named|with the name"));
        if made.is_some_and(|thing| thing.are("folder|subfolder|directory")) {
            return Some(vec![key("Control+Shift+n"), typing, key("Enter")]);
        }
        let is_naming = lead
            .after("name|call")
            .is_some_and(|thing| thing.are("it") || thing.after("the").is_some() && harmless(thing));
        (is_naming && name.has_hole() && !self.tool.outputs.contains_key(name.text.trim_matches(['{', '}'])))
            .then(|| vec![typing])
    }

    fn unlocking(&self, words: &[Token]) -> Option<Vec<Command>> {
        let object = words.after("unlock")?;
        let given = object
            .splits("with|using")
            .pop()
            .and_then(|(_, means)| means.iter().find(|word| word.has_hole()));
        Some(match given {
            Some(password) => {
                let field = Some(labelled(&["Password"]));
                vec![
                    Command::Set { value: self.template(&password.text), field, way: Way::Type },
                    key("Enter"),
                ]
            }
            None if harmless(object) => vec![Command::SignIn(Default::default())],
            None => return None,
        })
    }

    fn shortcut(&self, words: &[Token]) -> Option<Command> {
        let is_all = |rest: &[Token]| rest.without_lead("of|in").without_lead(DOCUMENT).is_empty();
        let moving = "go|move|jump|click|put|place|move the cursor|put the cursor|place the cursor|move the caret|position the cursor";
        if let Some(place) = words.after(moving).and_then(|rest| caret(rest.after("to|at")?)) {
            return Some(key(if place == Caret::End { "Control+End" } else { "Control+Home" }));
        }
        // "Save it with Ctrl+S", "use Ctrl+O".
        let means = words
            .splits("with|using|by pressing|(")
            .pop()
            .filter(|(goal, _)| harmless(goal))
            .map(|(_, means)| means);
        if let Some(means) = means.or(words.after("use")).filter(|means| means.text().contains('+')) {
            return self
                .key_press(&[], means.without_lead("the|keyboard|shortcut").without_tail(")|shortcut"));
        }
        // A key needs no verb: "Ctrl+O, then Enter".
        let is_bare_key = words.len() <= 3 && words.text().contains('+')
            || words.are("enter|escape") && words[0].is_capital();
        if let Some(key) = self.key_press(&[], words).filter(|_| is_bare_key) {
            return Some(key);
        }
        let (verb, object) = words.split_first()?;
        let thing = object.without_lead(DETERMINERS);
        let is_it = object.are("it|that|this|the text|the selection|the selected text");
        Some(match verb.key.as_str() {
            "select" | "choose" if object.are("all") && object[0].is_capital() => {
                press(labelled(&["Select All"]), Manner::Click)
            }
            "select" | "highlight"
                if object.after("all|everything|the whole|the entire").is_some_and(is_all) =>
            {
                key("Control+a")
            }
            "copy" if is_it && self.tool.outputs.is_empty() => key("Control+c"),
            "answer" | "say" | "reply"
                if object
                    .after("yes|no|ok")
                    .is_some_and(|rest| rest.is_empty() || rest[0].is("to|when|in"))
                    && object[0].is_capital() =>
            {
                press(labelled(&[&object[0].text]), Manner::Click)
            }
            "delete" if is_it => key("Delete"),
            "write" | "commit" if thing.are("changes") && !thing[0].is_capital() => {
                Command::Submit("save".into())
            }
            "close" if thing.are("file|document") => Command::CloseTab,
            "close"
                if thing.len() > 1
                    && thing.before("window|dialog").is_some()
                    && harmless(thing)
                    && !steadyhand_core::app::is_called(&self.tool.apps(), &thing[0].text) =>
            {
                Command::Answer { accept: false }
            }
            "wait"
                if harmless(object)
                    && object
                        .before("open|opens|load|loads|loaded|start|starts|finish|finishes|finished")
                        .is_some() =>
            {
                Command::WaitUntil(Condition::Settled)
            }
            "cut" if is_it => key("Control+x"),
            "paste" if is_it && self.read.is_empty() || object.is_empty() && !verb.is_capital() => {
                key("Control+v")
            }
            "start" | "add" | "insert" | "begin" | "make" if object.are("a new line|a line break") => {
                key("Enter")
            }
            "start" | "create" | "open" | "make" | "begin"
                if thing
                    .after("new|blank|fresh")
                    .is_some_and(|sort| sort.without_lead("blank|empty|text").are("document|file")) =>
            {
                press(labelled(&["New"]), Manner::Click)
            }
            "quit" | "exit" | "close"
                if thing.are("app|application|program|editor")
                    || object.is_empty() && !verb.is("close")
                    || steadyhand_core::app::is_called(&self.tool.apps(), &thing.text()) =>
            {
                press(labelled(&["Exit", "Quit"]), Manner::Click)
            }
            _ => return None,
        })
    }
}
