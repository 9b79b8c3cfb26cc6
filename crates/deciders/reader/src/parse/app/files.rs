//! Reads the clauses that open an app, open or save a file, or go to a folder or a tab.

use super::super::clause::press;
use super::super::lexicon::{harmless, hedged};
use super::super::names::Names;
use super::super::tokens::{Class, Token, Tokens};
use super::marks::{is_app, is_chord, is_path};
use crate::plan::{Command, Manner, Phrase, Piece, Template};

const OPENING: &str = "open|open up|launch|start|start up|run|fire up|bring up|pull up|load|use|attach to|\
    switch to|switch back to|switch over to|go to|go into|go back to|go over to|head to|head over to|\
    return to|back in|back to|over in|in|opening|launching|starting|start by opening|start by launching|\
    begin by opening|need|you will need|you'll need|you need";
const OWN_FOLDERS: &str = "documents|desktop|downloads|pictures|music|videos";
const GOING: &str = "open|open up|load|reopen|bring up|pull up|go to|go into|navigate to|browse to|\
    browse for|head to|head into|show|get";

pub(super) fn is_own_folder(name: &str) -> bool {
    crate::words::listed(OWN_FOLDERS, &name.to_lowercase())
}

/// The name in "the Invoices folder", "the folder called {name}" or "Documents".
pub(super) fn folder(words: &[Token]) -> Option<&[Token]> {
    let words = words.without_lead("the|my|your|our");
    let name = words
        .before("folder|directory|subfolder")
        .or_else(|| Some(words.after("folder|directory|subfolder")?.without_lead("called|named")));
    let is_name = |name: &&[Token]| {
        (1..=3).contains(&name.len())
            && (name[0].is_capital()
                || name[0].is_solid()
                || name[0].is("home")
                || is_own_folder(&name[0].text))
    };
    name.filter(is_name).or(Some(words).filter(
        |own| matches!(own, [own] if is_own_folder(&own.text) && (own.is_capital() || own.is("desktop"))),
    ))
}

impl Names<'_> {
    pub(super) fn app_opening(&self, words: &[Token]) -> Option<Vec<Command>> {
        let at = words.iter().position(is_app)?;
        let (open, before, after) = (
            Command::Open(Template::text(&words[at].text)),
            words[..at].without_tail("the"),
            &words[at + 1..],
        );
        if let Some(rest) = before.after("sign in to|log in to|sign into|log into") {
            return Some(vec![open, self.sign_in(after).filter(|_| rest.is_empty())?]);
        }
        let is_over = after.is_empty()
            || super::means::purpose(after).is_some() && harmless(after)
            || after
                .after(
                    "if it isn't|if it is not|if it's not|\
                if not already|unless it|from the|from its|on the desktop|on the computer|\
                on the taskbar|on your|for this",
                )
                .is_some()
                && !after.iter().any(Token::has_hole);
        let is_opening = before.is_empty() || before.are(OPENING);
        if is_opening && is_over {
            return Some(vec![open]);
        }
        // "Get Quill going", "our list is in Quill": the job's first mention of its app.
        let is_other = |word: &Token| word.is_capital() && !word.is("i") || word.is_solid() || is_chord(word);
        if self.is_unopened
            && !words.iter().skip(1).any(|word| is_other(word) && !is_app(word))
            && (!hedged(words) || after.after("should be open|should be running|must be open").is_some())
            && !after.has("click|press|choose|select|type|enter|save")
        {
            return Some(vec![open]);
        }
        // "Open Quill's preferences".
        if is_opening
            && (after.first().is_some_and(Token::is_capital)
                || after.after("preferences|settings|options").is_some())
        {
            return Some(vec![open, press(self.phrase(after)?, Manner::Visit)]);
        }
        // "Open Ledger at the Arrivals list".
        if let Some(place) = after.after("at|on").filter(|_| is_opening)
            && place.iter().any(Token::is_capital)
            && !place.iter().any(Token::is_solid)
            && self.way_to(place).is_none()
        {
            return Some(vec![open, press(self.phrase(place)?, Manner::Visit)]);
        }
        let file = match after.after("with|at|on|in|to") {
            Some(file) if is_opening => file,
            _ => before.before("in|into|with|using")?.after(GOING).filter(|_| is_over)?,
        };
        let file = self
            .file_named(file)
            .map(|path| vec![Command::File { path, saves: false }])
            .or_else(|| self.way_to(file))?;
        Some([vec![open], file].concat())
    }

    /// The steps to a place that must be gone to: an app, a tab, a folder, a dialog's menu item.
    pub(super) fn way_to(&self, place: &[Token]) -> Option<Vec<Command>> {
        let is_named = place.len() <= 5 && place.iter().any(|word| word.is_capital() || word.is_solid());
        match place.without_lead("the") {
            [app] if is_app(app) => Some(vec![Command::Open(Template::text(&app.text))]),
            [path] if is_path(path) => self.menu_path(place),
            [_, .., kind]
                if kind.is("tab|sheet|worksheet") && (is_named || place.has("first|second|third|last")) =>
            {
                Some(vec![self.tab(place)?])
            }
            _ => Some(vec![self.go_to_folder(folder(place)?)]),
        }
    }

    pub(super) fn go_to_folder(&self, name: &[Token]) -> Command {
        let path = self.template(&name.text());
        match name.iter().any(Token::has_hole) || name.text().contains('/') {
            true => Command::File { path, saves: false },
            false => press(Phrase::labelled(path), Manner::Visit),
        }
    }

    /// "The file {name} in Documents".
    pub(super) fn file_named(&self, words: &[Token]) -> Option<Template> {
        let is_file = |word: &Token| {
            let has_marks = word.text.contains(['/', '\\', '.']) && word.text.len() > 2;
            word.class != Class::Address && !is_path(word) && (word.is_solid() || has_marks)
        };
        let Some(at) = words.iter().position(is_file) else {
            let is_described = words.after("the").is_some() && !words.iter().any(Token::is_capital);
            return self.value_called(words).filter(|_| is_described).map(Template::name);
        };
        let (noun, place) = (&words[..at], &words[at + 1..]);
        let is_noun = noun
            .iter()
            .all(|word| word.class == Class::Word && !word.is("in|from|for|of|row|tab|menu|on|under|and"))
            && noun.before("page|line|cell|column|sheet").is_none();
        if !is_noun || noun.len() > 5 || hedged(words) {
            return None;
        }
        let name = self.template(&words[at].text);
        let is_whole = place.is_empty()
            || place.before("menu|dialog|window|chooser|picker").is_some()
                && place[0].is("from|via|using|in|through")
            || place.are("file|folder|database|archive|workbook|spreadsheet|document|in it|there");
        if is_whole {
            return Some(name);
        }
        self.in_folder(name, place.after("in|into|from|inside|under|on|to|which is in|located in|found in")?)
    }

    fn in_folder(&self, name: Template, place: &[Token]) -> Option<Template> {
        let folder = match folder(place).unwrap_or(place) {
            [own] if own.is("home") => Template::text("~"),
            [own] if is_own_folder(&own.text) => {
                Template::text(format!("~/{}{}", own.text[..1].to_uppercase(), &own.text[1..]))
            }
            [own] if own.has_hole() || own.text.contains(['/', '\\']) => {
                self.template(own.text.trim_end_matches('/'))
            }
            _ => return None,
        };
        Some(Template([folder.0, vec![Piece::Text("/".into())], name.0].concat()))
    }

    pub(super) fn file_deed(&self, words: &[Token]) -> Option<Command> {
        if let Some(file) = words.after(GOING) {
            let path = self.file_named(file)?;
            // "Go to {name}" may be anything that is listed, which the window decides.
            let is_a_file = path.names().next().is_some() || path.to_string().contains(['/', '\\', '.']);
            return (is_a_file && file.before("tab|dialog").is_none())
                .then_some(Command::File { path, saves: false });
        }
        self.saving(words.after("save")?)
    }

    /// "…the letter to the Desktop under the name {name}".
    fn saving(&self, words: &[Token]) -> Option<Command> {
        const NAMING: &str = "as|to|under|at|with|using|called|named|calling it|naming it|giving it|the|a|\
            new|different|file|name|filename|path|copy|of|text|:|,";
        let start =
            words.iter().position(|word| word.is("as|to|under|at|with|using|in|into|on|called|named|,"))?;
        let (thing, rest) = words.split_at(start);
        if !harmless(thing) || thing.len() > 5 {
            return None;
        }
        let named = |words: &[Token]| {
            let name = words.after(NAMING)?.without_lead(NAMING);
            let path = self.file_named(name).or_else(|| self.file_named(&words[1..]))?;
            (!self.tool.outputs.contains_key(&self.canonical(name.text().trim_matches(['{', '}']))))
                .then_some(path)
        };
        let in_place = || {
            let (place, _) = rest[1..].splits("as|under|with|using|called|named|,").into_iter().next()?;
            self.in_folder(named(&rest[1 + place.len()..])?, place).filter(|_| rest[0].is("to|in|into|on"))
        };
        Some(Command::File { path: in_place().or_else(|| named(rest))?, saves: true })
    }
}
