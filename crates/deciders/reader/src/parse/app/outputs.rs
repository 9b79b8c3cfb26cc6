//! Works out what a step gives back, where it names an output and only points at the value.

use super::super::Parser;
use super::super::stakes::CONDITIONS;
use super::super::tokens::{Class, Token, Tokens};
use super::labelled;
use super::order::OPERATING;
use crate::plan::{Command, Kind, Phrase, Reading, Template};
use crate::words::{listed, mentions};

const LINES: [(&str, &str); 4] = [
    ("first line|top line|only one line|only line|one line in", "first line"),
    ("second line", "second line"),
    ("third line", "third line"),
    ("last line|bottom line|final line", "last line"),
];
const STARTING: &str = "line beginning|line starting|line that starts|line that begins|line which starts|\
    line which begins";

/// The last label in the words: `"Number of files"`, `Pages`.
fn label_in(words: &[Token]) -> Option<String> {
    let is_label = |at: usize| {
        let starts = at == 0 || words[at - 1].class == Class::Mark;
        !words[at].has_hole()
            && (words[at].class == Class::Quoted
                || words[at].is_capital() && !starts && !words[at].is("i|i'd|i'll"))
    };
    let end = (0..words.len()).rfind(|&at| is_label(at))?;
    let start = (0..=end).rev().take_while(|&at| is_label(at)).last()?;
    Some(words[start..=end].text())
}

impl Parser<'_> {
    /// "Pass the total back as postage", "what it shows is yearly_rent".
    pub(super) fn giving_back(&self, words: &[Token]) -> Option<Command> {
        let output = |at: usize| {
            let name = words[at].text.trim_matches(['{', '}']);
            let is_named = name.contains('_') || words[..at].before("as|into|(|>").is_some();
            self.names.tool.outputs.contains_key(name).then_some(name).filter(|_| is_named)
        };
        let (at, name) = (0..words.len()).rev().find_map(|at| Some((at, output(at)?)))?;
        let is_other_step = words.after(OPERATING).is_some() && !words[0].is("answer")
            || words.has(CONDITIONS)
            || words[..at].iter().any(Token::has_hole);
        let is_done = self.names.read.iter().any(|read| read == name);
        let what = || {
            let own = self.line_meant(words).or_else(|| Some(labelled(&[&label_in(&words[..at])?])));
            own.or_else(|| self.talked_of()).unwrap_or_else(|| labelled(&[&name.replace('_', " ")]))
        };
        (!is_other_step).then(|| match is_done && at == 1 {
            true => Command::Remark,
            false => Command::Read { what: what(), name: name.to_owned() },
        })
    }

    /// Puts the line or the label that is meant in the place of "it" or "that line".
    pub(super) fn sharpen(&self, words: &[Token], command: &mut Command) {
        let Command::Read { what, name } = command else { return };
        // "The Words figure" is what stands beside "Words".
        let bare = what.readings.iter().filter_map(|own| {
            let label = own.label.to_string();
            let (name, noun) = label.rsplit_once(' ')?;
            let is_bare = listed("figure|count|value", noun) && name.starts_with(char::is_uppercase);
            is_bare.then(|| Reading { label: self.names.template(name), ..own.clone() })
        });
        what.readings.extend(bare.collect::<Vec<_>>());
        let is_line = what
            .plainest()
            .is_some_and(|own| own.kind == Some(Kind::Row) || mentions(&own.label.to_string(), "line"));
        let is_vague = what.readings.is_empty() && !name.is_empty() && !self.names.read.contains(name);
        let meant =
            if is_line { self.line_meant(words) } else { is_vague.then(|| self.talked_of()).flatten() };
        *what = meant.unwrap_or_else(|| std::mem::take(what));
    }

    /// What the talk since the last deed has pointed at.
    fn talked_of(&self) -> Option<Phrase> {
        let talk = self.talk();
        let is_main_area = talk.has("appears on the right|shows on the right|text on the right");
        self.line_in(&talk).or_else(|| is_main_area.then(|| labelled(&["document"]))).or_else(|| {
            let last = talk.split(|word| word.is(",")).next_back()?;
            Some(labelled(&[&label_in(last)?]))
        })
    }

    fn line_meant(&self, words: &[Token]) -> Option<Phrase> {
        let is_known = words.has("that line|this line|the line the cursor|the line where the cursor");
        let known = || self.line_in(&self.talk()).or_else(|| self.line_gone_to());
        self.line_in(words).or_else(|| is_known.then(known).flatten())
    }

    /// A document's line, as `run::documents` knows them.
    fn line_in(&self, words: &[Token]) -> Option<Phrase> {
        if let Some((_, rest)) = words.splits(STARTING).pop() {
            let start = rest.without_lead("with").first().filter(|own| own.is_solid() || own.is_capital())?;
            return Some(Phrase::labelled(
                self.names.template(&format!("line starting with {}", start.text)),
            ));
        }
        let own = LINES.iter().find(|(list, _)| words.has(list)).map(|(_, label)| labelled(&[label]));
        own.or_else(|| words.has("on that line").then(|| self.line_gone_to()).flatten())
    }

    /// The number that was given to "Go to Line".
    fn line_gone_to(&self) -> Option<Phrase> {
        let from = self.so_far.iter().rposition(|step| mentions(&step.text, "go to line|jump to line"))?;
        self.so_far[from..].iter().find_map(|step| match &step.command {
            Command::Set { value, .. } => {
                Some(Phrase::labelled(Template([Template::text("line ").0, value.0.clone()].concat())))
            }
            _ => None,
        })
    }
}
