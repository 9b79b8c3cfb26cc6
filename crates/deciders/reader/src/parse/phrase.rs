//! Takes apart the words that point at something: "the second Edit link under Orders".

use super::lexicon::{DETERMINERS, hedged, is_aside, is_purpose, is_scenery};
use super::names::Names;
use super::tokens::{Class, Token, Tokens};
use crate::plan::{EMPTY_ROW, Kind, Phrase, Reading, Scope, Template, VACANT};

const KINDS: &[(Kind, &str)] = &[
    (Kind::Button, "button|btn|buttons"),
    (Kind::Link, "link|hyperlink|links|shortcut"),
    (Kind::Icon, "icon|symbol|icon button|menu icon|logo|image|picture|icons"),
    (Kind::Tab, "tab|tabs"),
    (
        Kind::Menu,
        "menu|submenu|sub-menu|menu button|dropdown menu|drop-down menu|navigation|nav|navbar|nav bar|\
        navigation bar|navigation menu|menu bar|sidebar|side bar|side menu|main menu|toolbar|bar|header|footer",
    ),
    (
        Kind::Item,
        "item|entry|option|choice|result|search result|match|one|menu item|menu option|menu entry|tile|\
        card|suggestion|items|entries",
    ),
    (Kind::Row, "row|line|record|rows|lines|records"),
    (
        Kind::Field,
        "field|box|textbox|text box|text field|input|input field|input box|text area|textarea|editor|\
        cell|slider|picker|date picker|fields|boxes",
    ),
    (
        Kind::Dropdown,
        "dropdown|drop-down|drop down|dropdown list|drop-down list|drop down list|combo box|combobox|\
        select box|selector|picklist|pick list|list box|listbox|dropdown box",
    ),
    (Kind::Checkbox, "checkbox|check box|tick box|tickbox|toggle|switch|checkboxes"),
    (Kind::Radio, "radio|radio button|radio buttons|radio option"),
    (Kind::List, "list|results|search results|list of results|results list|options"),
    (Kind::Table, "table|grid|results table"),
    (Kind::Column, "column"),
    (Kind::Section, "section|panel|area|group|part|block|pane|frame|app|module"),
    (Kind::Page, "page|screen|site|website|portal|view|homepage|home page"),
    (Kind::Form, "form"),
    (
        Kind::Dialog,
        "dialog|dialogue|dialog box|popup|pop-up|pop up|modal|window|popup window|pop-up window|prompt|\
        confirmation box|alert",
    ),
    (Kind::Heading, "heading|headline"),
    (Kind::Message, "message|banner|notice|notification|toast|text"),
];
/// Nouns that are seldom part of a label, unlike the "line" of "Add line".
const CONTROLS: [Kind; 9] = [
    Kind::Button,
    Kind::Link,
    Kind::Icon,
    Kind::Tab,
    Kind::Menu,
    Kind::Field,
    Kind::Dropdown,
    Kind::Checkbox,
    Kind::Radio,
];
const ORDINALS: [&str; 10] = [
    "first|1st|top|topmost|leftmost|left-most",
    "second|2nd",
    "third|3rd",
    "fourth|4th",
    "fifth|5th",
    "sixth|6th",
    "seventh|7th",
    "eighth|8th",
    "ninth|9th",
    "tenth|10th",
];
const INSIDE: &str =
    "in|on|at|from|under|inside|within|of|below|beneath|underneath|near|via|through|up in|over on|down at";
const BESIDE: &str = "next to|beside|alongside|by|against|to the right of|to the left of|opposite";
const HAVING: &str = "for|with|containing|matching|showing|that has|that shows|that contains|that matches|\
    which has|which contains|where|whose|belonging to|corresponding to";
const NAMING: &str = "called|named|labelled|labeled|marked|titled|that says|that just says|that says just|that simply says|which just says|which says|saying|that reads|reading|\
    with the text|with the label|with the word|with the words|with text";
const PLACE_WORDS: &str = "the|very|far|top|upper|bottom|lower|left|right|hand|corner|side|edge|end|foot|of|page|\
    screen|window|form|top-right|top-left|bottom-right|bottom-left|upper-right|upper-left|lower-right|\
    lower-left|right-hand|left-hand";
const LOOKS: &str = "left-hand|right-hand|plain|regular|ordinary|normal|tiny|dark|white|little|small|big|\
    large|blue|green|red|orange|grey|gray|black|yellow|main|relevant|\
    corresponding|matching|right|correct|resulting|newly created";
const THINGS: &str =
    "folder|subfolder|directory|file|node|note|account|contact|task|database|archive|category|mode|payee";
const HOLDERS: &str = "box|panel|card|tile|pane|side|column|area|half|block|one";
/// More words than any label has. It also bounds the ways to take them apart.
const LONGEST: usize = 32;

impl Names<'_> {
    pub fn phrase(&self, tokens: &[Token]) -> Option<Phrase> {
        // "The menu is opened and Warranty selected".
        let tokens = match tokens {
            [.., label, verb]
                if label.is_capital() && verb.is_lower("chosen|clicked|pressed")
                    || label.is_capital()
                        && verb.is_lower("selected")
                        && !label.is("delete|remove|clear|export|approve") =>
            {
                &tokens[..tokens.len() - 1]
            }
            _ => tokens,
        };
        if tokens.is_empty()
            || tokens.len() > LONGEST
            || hedged(tokens)
            || tokens.iter().all(|token| token.is(",|.|:|;|(|)|-"))
        {
            return None;
        }
        let mut readings = Vec::new();
        for reading in self.readings(tokens, 3) {
            readings.retain(|earlier| *earlier != reading);
            readings.push(reading);
        }
        (!readings.is_empty()).then(|| Phrase { written: tokens.text(), readings })
    }

    fn readings(&self, tokens: &[Token], depth: u8) -> Vec<Reading> {
        let mut readings = self.heads(tokens);
        if depth == 0 {
            return readings;
        }
        let mut scoped = |head: &[Token], scopes: Vec<Scope>| {
            let with = |mut reading: Reading| {
                reading.scopes.extend(scopes.iter().cloned());
                reading
            };
            readings.extend(self.readings(head, depth - 1).into_iter().map(with));
        };
        if let Some((head, aside)) = bracketed(tokens) {
            if let Some(scopes) = self.scope(aside).or_else(|| place(aside).map(|place| vec![place])) {
                scoped(head, scopes);
            } else if is_scenery(aside) {
                scoped(head, Vec::new());
            } else {
                // Another name for the same thing: "More (the three dots)". After a place, it is that place's.
                if !self.is_in_app || !head.has(INSIDE) {
                    scoped(aside, Vec::new());
                }
                scoped(head, Vec::new());
            }
        }
        // From the right, so that the reading with the shortest label comes last.
        for at in (1..tokens.len()).rev() {
            let (head, tail) = (tokens[..at].without_tail(",|-"), &tokens[at..]);
            if head.is_empty()
                || head.are(DETERMINERS)
                || tail[0].is_capital()
                || head.has("(") && !head.has(")")
            {
                continue;
            }
            if let Some(scopes) = self.scope(tail).or_else(|| {
                place(tail).filter(|_| tail.len() > 1 && !head.has(INSIDE)).map(|place| vec![place])
            }) {
                scoped(head, scopes);
            } else if is_purpose(tail) || is_aside(tail) {
                scoped(head, Vec::new());
            }
        }
        // "Top right menu".
        if let Some((Kind::Menu | Kind::Icon, corner)) = kind_at_end(tokens)
            && let Some(corner @ Scope::Place { x: -1 | 1, y: -1 | 1 }) = place(corner)
        {
            let kind = &tokens[tokens.len() - 1];
            scoped(&[Token::implied(&kind.key, kind)], vec![corner]);
        }
        let looks = tokens
            .splits("with|that looks like|shaped like|showing|for")
            .into_iter()
            .map(|split| (split, false));
        for ((head, label), is_name) in
            looks.chain(tokens.splits(NAMING).into_iter().map(|split| (split, true)))
        {
            let heads = if is_name { self.readings(head, depth - 1) } else { self.heads(head) };
            let Some(kind) = heads.last().filter(|head| head.label.is_empty()) else { continue };
            // "The icon with three dots", "the form for a new claim".
            let is_described =
                matches!(kind.kind, Some(Kind::Icon | Kind::Button | Kind::Menu | Kind::Form | Kind::Page));
            if label.is_empty() || !is_name && (!is_described || label.iter().any(Token::has_hole)) {
                continue;
            }
            let named = self.readings(label, depth - 1).into_iter();
            readings.extend(named.map(|reading| Reading {
                kind: kind.kind,
                ordinal: kind.ordinal,
                scopes: [&kind.scopes[..], &reading.scopes].concat(),
                ..reading
            }));
        }
        readings
    }

    /// The words as a bare label, and then with a kind and an ordinal taken off.
    fn heads(&self, tokens: &[Token]) -> Vec<Reading> {
        let is_whole = |rest: &&[Token]| !rest.is_empty();
        let words = tokens.after(DETERMINERS).filter(is_whole).unwrap_or(tokens);
        let reading = |label: &[Token], kind, ordinal| Reading {
            label: self.template(&label.text()),
            kind,
            ordinal,
            scopes: Vec::new(),
        };
        let mut readings = vec![reading(words, None, None)];
        if words.first().is_none_or(|word| !word.is(DETERMINERS))
            && words.len() < tokens.len()
            && tokens[0].is_capital()
        {
            readings.insert(0, reading(tokens, None, None));
        }
        let plain = words.iter().position(|word| !word.is_lower(LOOKS)).map_or(words, |at| &words[at..]);
        let mut forms = vec![(plain, None)];
        let is_label = |rest: &[Token]| {
            words[0].is_capital()
                || words.len() == tokens.len()
                    && rest.last().is_none_or(|last| kind_at_end(std::slice::from_ref(last)).is_none())
        };
        forms.extend(ordinal(plain).filter(|(_, rest)| !is_label(rest)).map(|(nth, rest)| (rest, Some(nth))));
        for (rest, nth) in forms {
            readings.push(reading(rest, None, nth));
            if let Some((kind, label)) = kind_at_end(rest).or_else(|| kind_at_start(rest)) {
                // "Price List" is a name, and "Price list" may be one.
                let is_name = label.is_empty() && rest[0].is_capital()
                    || kind == Kind::Section && label.are("add|new|add a|add a new|add new|create|edit");
                if !is_name {
                    let may_be_label = !CONTROLS.contains(&kind)
                        && words.len() == tokens.len()
                        && label.first().is_some_and(|word| word.is_capital() && !word.is_solid());
                    let at = if kind_at_end(rest).is_some()
                        && (may_be_label || rest.last().is_some_and(Token::is_capital))
                    {
                        readings.len() - 1
                    } else {
                        readings.len()
                    };
                    readings.insert(at, reading(label, Some(kind), nth));
                }
            }
        }
        // In an app, "the Invoices folder" and "the file notes.txt" are listed by their names alone.
        if self.is_in_app
            && let [first, .., last] = plain
        {
            let is_described = words.len() < tokens.len() || first.is_solid();
            let name = plain.before(THINGS).filter(|_| !last.is_capital() && is_described);
            let name = name.or(plain
                .after(THINGS)
                .filter(|_| !first.is_capital())
                .map(|rest| rest.without_lead("called|named")));
            readings.extend(name.filter(|name| !name.is_empty()).map(|name| match ordinal(name) {
                Some((nth, [])) if !name[0].is_capital() => reading(&[], Some(Kind::Row), Some(nth)),
                _ if name[0].is_lower("new") && name.len() == 1 => reading(&[], Some(Kind::Row), None),
                _ => reading(name, None, None),
            }));
        }
        // "Claim {number}": the word before a value says what it is, and need not be on the page.
        if let [noun @ .., value] = plain
            && !noun.is_empty()
            && value.is_solid()
            && noun.iter().all(|word| {
                word.class == Class::Word
                    && !word.has_hole()
                    && !word.is(INSIDE)
                    && !word.is(HAVING)
                    && !word.is("to")
            })
            && kind_at_start(plain).is_none()
            && !noun[0].is_capital()
        {
            readings.push(reading(std::slice::from_ref(value), None, None));
        }
        readings
    }

    /// Reads a tail such as "in the dialog" or "for {invoice}".
    pub fn scope(&self, tail: &[Token]) -> Option<Vec<Scope>> {
        if let Some(words) = tail.after(BESIDE).filter(|words| !words.is_empty()) {
            if words
                .splits("under|in")
                .iter()
                .any(|(_, rest)| rest.first().is_some_and(|word| word.is_capital() || word.is("the")))
            {
                return None;
            }
            return Some(vec![match self.row_values(words) {
                Some(values) if values.iter().any(|value| value.names().next().is_some()) => {
                    Scope::Row(values)
                }
                _ => Scope::Beside(self.heads(words).pop()?.label),
            }]);
        }
        if let Some(words) = tail.after(HAVING).filter(|_| tail.after(NAMING).is_none()) {
            return Some(vec![Scope::Row(self.row_values(words)?)]);
        }
        let words = tail.after(INSIDE).filter(|words| !words.is_empty())?;
        if let Some(place) = place(words) {
            return Some(vec![place]);
        }
        // "In the left-hand box", "on the blue card": it only tells twins apart.
        if let Some(looks) = words.before(HOLDERS)
            && looks.iter().all(|word| {
                word.is_lower(LOOKS) || word.is_lower(PLACE_WORDS) || word.is_lower("first|second|middle")
            })
            && looks.len() > 1
            && !(looks.has("first|second|top|bottom") && words.before("card|column|one").is_some())
        {
            let sides: Vec<Token> = looks.iter().filter(|word| word.is(PLACE_WORDS)).cloned().collect();
            return Some(place(&sides).into_iter().collect());
        }
        if words.are("it|there|that|them|the corner|bold|big letters|large type")
            || words.without_lead("the").without_tail("of the page|of the screen").are("middle|centre|center")
        {
            return Some(Vec::new());
        }
        if words.without_lead("the|that|this|its|same|matching|each").are("row|line|record|result") {
            return Some(vec![Scope::Row(Vec::new())]);
        }
        if let Some((row, values)) = words.splits(HAVING).into_iter().next()
            && row
                .without_lead(DETERMINERS)
                .without_lead("table")
                .are("row|line|record|entry|item|card|result")
        {
            return Some(vec![Scope::Row(self.row_values(values)?)]);
        }
        let end = (1..words.len())
            .find(|&at| is_aside(&words[at..]) && !words[at].is_capital() && !words[at - 1].is("thank"));
        let words = &words[..end.unwrap_or(words.len())];
        if words.splits(HAVING).iter().any(|(_, values)| values.iter().any(Token::is_solid))
            || words.splits(INSIDE).iter().any(|(_, rest)| rest.after(DETERMINERS).is_some())
            || words.splits(BESIDE).iter().any(|(_, values)| values.iter().any(Token::has_hole))
            || words.has("(")
            || words.has("to") && !words.iter().any(Token::is_capital)
        {
            return None;
        }
        let Reading { label, kind, ordinal, .. } = self.heads(words).pop()?;
        let described = words.iter().all(|word| !word.is_capital() && !word.is_solid());
        Some(vec![match (kind, ordinal) {
            // The first empty row is not the first row.
            (Some(Kind::Row | Kind::Item), _) if described && words.has(VACANT) => {
                Scope::Row(vec![Template::text(EMPTY_ROW)])
            }
            (Some(Kind::Row | Kind::Item), Some(nth)) => Scope::NthRow(nth),
            (Some(Kind::Row), None) if !label.is_empty() => Scope::Row(vec![label]),
            (Some(kind @ (Kind::Page | Kind::Dialog | Kind::Message)), _) => Scope::Within(kind),
            (Some(kind), _) if label.is_empty() => Scope::Within(kind),
            (Some(kind @ (Kind::Menu | Kind::Form | Kind::Table | Kind::List)), _)
                if described
                    && (kind != Kind::Menu && kind != Kind::List
                        || words.has("left|right|top|left-hand|right-hand|side|same|top-right|top-left|upper|upper-right|corner")) =>
            {
                Scope::Within(kind)
            }
            _ if described && words.has("confirmation|dashboard|home|index|admin") => {
                Scope::Within(Kind::Page)
            }
            _ if tail[0].is("of") && label.names().next().is_some() => Scope::Row(self.row_values(words)?),
            _ if tail[0].is("of") => return None,
            // "In the tree", "in the side pane".
            _ if described && self.is_in_app && words[0].is("the") => Scope::Within(Kind::Page),
            _ => Scope::Under(label),
        }])
    }

    /// The values that pick out a row: "{name} and {date}", "invoice INV-10", "Status is Open".
    pub fn row_values(&self, tokens: &[Token]) -> Option<Vec<Template>> {
        let solid: Vec<&Token> = tokens.iter().filter(|token| token.is_solid()).collect();
        let is_joined = tokens.windows(2).any(|pair| pair[0].has_hole() && pair[1].has_hole());
        if !solid.is_empty() {
            let ends_solid =
                tokens.without_tail("in it|in the list|in the table").last().is_some_and(Token::is_solid);
            let values = solid.iter().map(|token| self.template(&token.text));
            return (ends_solid || is_joined).then(|| values.collect());
        }
        if let Some(name) = self.value_called(tokens).filter(|_| !tokens[0].is_capital()) {
            return Some(vec![Template::name(name)]);
        }
        let value = tokens.splits("is|=|equals|of").pop().map_or(tokens, |(_, value)| value);
        let start = value.iter().position(|word| {
            word.is_capital() || word.text.contains(|c: char| c.is_ascii_digit() || c == '@')
        })?;
        Some(vec![Template::text(value[start..].text())])
    }
}

/// The words before a closing bracket's pair, and those inside it.
pub(super) fn bracketed(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let inner = tokens.before(")")?;
    let open = inner.iter().rposition(|token| token.key == "(")?;
    (open > 0 && open + 1 < inner.len()).then(|| (&inner[..open], &inner[open + 1..]))
}

pub(super) fn kind_at_end(tokens: &[Token]) -> Option<(Kind, &[Token])> {
    let found = KINDS.iter().filter_map(|(kind, list)| Some((*kind, tokens.before(list)?)));
    found.min_by_key(|(_, rest)| rest.len())
}

/// As in `button "Save"`.
fn kind_at_start(tokens: &[Token]) -> Option<(Kind, &[Token])> {
    let found = KINDS.iter().filter_map(|(kind, list)| Some((*kind, tokens.after(list)?)));
    found.min_by_key(|(_, rest)| rest.len()).filter(|(_, rest)| {
        !tokens[0].is_capital() && rest.first().is_some_and(|word| word.is_solid() || word.is_capital())
    })
}

fn ordinal(tokens: &[Token]) -> Option<(i32, &[Token])> {
    if let Some(rest) = tokens.after("second to last|second last|second-to-last|next to last|penultimate") {
        return Some((-2, rest));
    }
    if let Some(rest) = tokens.after("last|final|bottom|very last|bottommost|rightmost|right-most") {
        return Some((-1, rest));
    }
    (1..).zip(ORDINALS).find_map(|(nth, list)| Some((nth, tokens.without_lead("very").after(list)?)))
}

fn place(words: &[Token]) -> Option<Scope> {
    if !words.iter().all(|word| word.is(PLACE_WORDS)) {
        return None;
    }
    let says =
        |parts: &[&str]| words.iter().any(|word| word.key.split('-').any(|part| parts.contains(&part)));
    let x = i8::from(says(&["right"])) - i8::from(says(&["left"]));
    let y = i8::from(says(&["bottom", "lower", "foot", "end"])) - i8::from(says(&["top", "upper"]));
    (x != 0 || y != 0).then_some(Scope::Place { x, y })
}
