//! Makes one token of an app's name, a path through its menus, a shortcut and a formula.

use super::super::layout::is_wrapped;
use super::super::lexicon::{self, DETERMINERS, LEAD_FILLER, Verb};
use super::super::motion::chord;
use super::super::sentence::FRONTS;
use super::super::smoothing::mark;
use super::super::tokens::{Class, Token, Tokens};
use super::dictation::dictated;
use super::order::OPERATING;
use crate::words::listed;
use steadyhand_core::app;
use steadyhand_core::tool::{Tool, find_apps};

pub(super) const ARROW: &str = " > ";
/// What menu bars have, whatever the app.
pub(super) const MENUS: &str = "File|Edit|View|Search|Insert|Format|Tools|Options|Settings|Document|Data|Go|\
    Window|Help|Manage|Action|Actions";
/// They end a menu item's name, unless a capital follows: "Find and Replace".
const JOINING: &str = "and|then|to|so|from|in|on|if|when|with|again|menu|once|for|option|command|item|under|\
    at|of|by|first|or|using|via|after|before|is|opens|will|followed|twice|it|until|but|because|which|that|\
    does|brings|rather|instead|not";
/// In tokens.
const LONGEST_PATH: usize = 40;
const MODIFIERS: &str = "ctrl|control|ctl|alt|shift";

pub(super) fn merged(tokens: &[Token], class: Class, text: String) -> Token {
    let span = tokens[0].span.start..tokens[tokens.len() - 1].span.end;
    let key = if class == Class::Word { text.to_lowercase() } else { String::new() };
    Token { class, text, key, span, ..tokens[0].clone() }
}

pub fn marked(tokens: Vec<Token>, source: &str, tool: &Tool) -> Vec<Token> {
    let mut is_in_app = tool.start_app().is_some();
    let mut joined = Vec::new();
    for part in with_apps(tokens, source, tool).chunk_by(|_, next| next.class != Class::Address) {
        is_in_app = if part[0].class == Class::Address { is_app(&part[0]) } else { is_in_app };
        joined.extend(if is_in_app { with_marks(part, source, tool) } else { part.to_vec() });
    }
    joined
}

/// An app becomes an address, so that all that may be said of opening a site may be said of it.
fn with_apps(mut tokens: Vec<Token>, source: &str, tool: &Tool) -> Vec<Token> {
    let sure = tool.named_apps().into_iter().filter(|named| named.is_sure).map(|named| named.name);
    let known: Vec<String> = tool.access.apps.iter().cloned().chain(sure).collect();
    for named in find_apps(source, &known).into_iter().rev() {
        let start = tokens.partition_point(|token| token.span.start < named.place.start);
        let end = tokens.partition_point(|token| token.span.start < named.place.end);
        let is_the_tools = app::is_called(&known, &named.name) || source[named.place].contains("desktop");
        if named.is_sure && is_the_tools && start < end {
            let address = merged(&tokens[start..end], Class::Address, app::address(&named.name));
            tokens.splice(start..end, [address]);
        }
    }
    tokens
}

fn with_marks(tokens: &[Token], source: &str, tool: &Tool) -> Vec<Token> {
    let tokens: Vec<Token> = tokens.iter().flat_map(unslashed).map(with_file_quoted).collect();
    let (mut joined, mut rest) = (Vec::<Token>::new(), &tokens[..]);
    while let Some(first) = rest.first() {
        let whole = dictated(rest, &mut joined, source, tool)
            .or_else(|| shortcut(rest))
            .or_else(|| formula(rest, source))
            .or_else(|| path(on_one_line(rest, source), joined.last()))
            .or_else(|| paired_label(rest))
            .or_else(|| function(rest))
            .or_else(|| bracketed_label(rest, joined.last()))
            .or_else(|| placeholder(first, joined.last(), source));
        let (token, length) = whole.unwrap_or_else(|| (first.clone(), 1));
        let (last, next) = (&rest[length - 1], rest.get(length));
        // The dots of "Save As..." may also end the sentence.
        let is_dots = first.glued && first.text.starts_with("..") && first.text.chars().all(|dot| dot == '.');
        let has_dots = is_dots || last.class == Class::Word && last.text.ends_with('…');
        joined.extend((!is_dots).then_some(token));
        if has_dots && next.is_none_or(|next| next.is_capital() || next.line > last.line) {
            joined.push(mark(".", last));
        }
        rest = &rest[length..];
    }
    joined
}

/// The tokens up to the end of their line, unless it only wraps. No path is longer.
pub(super) fn on_one_line<'t>(tokens: &'t [Token], source: &str) -> &'t [Token] {
    let goes_on = |pair: &&[Token]| {
        pair[0].line == pair[1].line || pair[0].is(">") || is_wrapped(source, pair[0].span.end)
    };
    &tokens[..1 + tokens.windows(2).take(LONGEST_PATH).take_while(goes_on).count()]
}

/// "notes.txt" is as surely a value as if it were in quotes.
fn with_file_quoted(token: Token) -> Token {
    let is_file = token.text.rsplit_once('.').is_some_and(|(name, ending)| {
        name.len() > 1
            && (2..=4).contains(&ending.len())
            && ending.chars().all(|letter| letter.is_ascii_lowercase())
    });
    if is_file && token.class == Class::Word {
        Token { class: Class::Quoted, key: String::new(), ..token }
    } else {
        token
    }
}

/// "File/Open" as three tokens.
fn unslashed(token: &Token) -> Vec<Token> {
    let parts: Vec<&str> = token.text.split(['/', '|']).collect();
    let is_path = token.class == Class::Word
        && listed(MENUS, parts[0])
        && parts.iter().all(|part| part.starts_with(char::is_uppercase));
    if !is_path || parts.len() == 1 {
        return vec![token.clone()];
    }
    let word = |part: &&str| merged(std::slice::from_ref(token), Class::Word, (*part).to_owned());
    parts.iter().flat_map(|part| [mark("/", token), Token { glued: false, ..word(part) }]).skip(1).collect()
}

pub(super) fn is_app(token: &Token) -> bool {
    token.class == Class::Address && app::name_in(&token.text).is_some()
}

pub(super) fn is_path(token: &Token) -> bool {
    token.class == Class::Quoted && token.text.contains(ARROW)
}

pub(super) fn is_chord(token: &Token) -> bool {
    token.key.split_once('+').is_some_and(|(first, _)| listed(MODIFIERS, first))
}

/// A spreadsheet's "B2", or "A1:C10".
pub(super) fn is_cell(token: &Token) -> bool {
    token.text.split(':').all(|cell| {
        let row = cell.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
        (1..=2).contains(&(cell.len() - row.len())) && row.parse::<u32>().is_ok()
    })
}

/// "CTRL + S", "Ctrl-S", "Control S", "hold down Ctrl and press S".
fn shortcut(tokens: &[Token]) -> Option<(Token, usize)> {
    const BETWEEN: &str = "key|keys|down|and|while|then|press|pressing|hit|tap|the|letter|,";
    let mut rest = tokens.after("hold|hold down|press and hold|holding|while holding").unwrap_or(tokens);
    rest = if rest.len() < tokens.len() { rest.without_lead("down|the") } else { rest };
    let ends_held = |text: &str| text.rsplit(['+', '-']).next().is_some_and(|last| listed(MODIFIERS, last));
    let mut text = rest.first()?.text.to_lowercase();
    text.split(['+', '-']).next().filter(|first| listed(MODIFIERS, first))?;
    rest = &rest[1..];
    loop {
        let is_joined = text.strip_suffix(['+', '-']).is_some_and(ends_held);
        if !is_joined && !ends_held(&text) {
            break;
        }
        if !is_joined && !rest.first()?.text.starts_with(['+', '-']) {
            rest = rest.without_lead(BETWEEN);
            rest.first().filter(|next| next.class != Class::Mark)?;
            text.push('+');
        }
        text.push_str(&rest.first()?.text.to_lowercase());
        rest = &rest[1..];
    }
    // "Ctrl+Page Down".
    if let Some(longer) =
        rest.first().map(|next| format!("{text} {}", next.key)).filter(|own| chord(own, true).is_some())
    {
        (text, rest) = (longer, &rest[1..]);
    }
    let keys = chord(&text, true)?;
    let length = tokens.len() - rest.without_lead("key|keys|together|at the same time|simultaneously").len();
    Some((merged(&tokens[..length], Class::Word, keys), length))
}

/// "=SUM(B2:B9)".
fn formula(tokens: &[Token], source: &str) -> Option<(Token, usize)> {
    tokens.first().filter(|first| first.is("=") && !first.glued)?;
    let length = 1 + tokens[1..].iter().take_while(|next| next.glued).count();
    let mut own = tokens[..length].without_tail(".|,|;");
    if own.splits(")").len() > own.iter().filter(|word| word.is("(")).count() {
        own = own.before(")").unwrap_or(own);
    }
    let text = source[own.first()?.span.start..own.last()?.span.end].to_owned();
    (own.len() > 1).then(|| (merged(own, Class::Quoted, text), own.len()))
}

/// "count(*)", which heads a column of results.
fn function(tokens: &[Token]) -> Option<(Token, usize)> {
    let [name, open, inner, close] = tokens.get(..4)? else { return None };
    let is_call = open.is("(") && close.is(")") && [open, inner, close].iter().all(|part| part.glued);
    (is_call && name.is("count|sum|avg|min|max|total"))
        .then(|| (merged(&tokens[..4], Class::Quoted, tokens[..4].text()), 4))
}

/// "The (None) button" has its brackets on it.
fn bracketed_label(tokens: &[Token], before: Option<&Token>) -> Option<(Token, usize)> {
    let [open, label, close, _noun] = tokens.get(..4)? else { return None };
    let is_label =
        open.is("(") && label.is_capital() && close.is(")") && before?.is("the|first|second|third|last");
    is_label.then(|| (merged(&tokens[..3], Class::Quoted, tokens[..3].text()), 3))
}

/// A template's "[NAME]" is typed with its brackets, though a button's "[Save]" is not pressed by them.
fn placeholder(token: &Token, before: Option<&Token>, source: &str) -> Option<(Token, usize)> {
    let written = &source[token.span.clone()];
    let is_value = before?.is("type|enter|put|for|find|replace|change|every|text|word|placeholder|:");
    (token.class == Class::Quoted && written.starts_with(['[', '<']) && is_value)
        .then(|| (Token { text: written.to_owned(), ..token.clone() }, 1))
}

/// "Find and Replace" and "Read only" are one thing each.
fn paired_label(tokens: &[Token]) -> Option<(Token, usize)> {
    if let [name, only, rest @ ..] = tokens
        && name.is_capital()
        && only.is("only")
        && rest
            .first()
            .is_none_or(|next| next.class == Class::Mark || next.is("and|in|from") || next.line > only.line)
        && name.is("read|write|text|icons|values|name")
    {
        return Some((merged(&tokens[..2], Class::Quoted, tokens[..2].text()), 2));
    }
    let rest = tokens.after("find and replace|find & replace|search and replace|search & replace")?;
    let is_name =
        tokens[0].is_capital() && rest.first().is_none_or(|next| !next.is_solid() && !next.is("all|every"));
    is_name
        .then(|| (Token { key: String::new(), ..merged(&tokens[..3], Class::Word, tokens[..3].text()) }, 3))
}

fn is_label(token: &Token) -> bool {
    matches!(token.class, Class::Word | Class::Quoted) && token.text.starts_with(char::is_alphanumeric)
}

/// How many tokens make a menu item's name.
fn label_length(tokens: &[Token], arrow: &str) -> usize {
    let goes_on = |at: usize| {
        let (word, rest) = (&tokens[at], &tokens[at + 1..]);
        let is_order =
            matches!(lexicon::verb(rest), Some((Verb::Click | Verb::Choose | Verb::Type, [_, ..])));
        let joins = rest.first().is_some_and(|next| next.class == Class::Word && next.is_capital())
            && !is_order
            && !rest.get(1).is_some_and(|next| next.is(">") && word.is("and|or"))
            && !rest[0].text.contains('+');
        // "Go to line", "Sort by".
        let is_particle = word.is("to|by|with|from")
            && tokens[at - 1].is("go|jump|move|send|convert|export|import|sort|arrange|open|copy|add")
            && at == 1
            && lexicon::verb(rest).is_none()
            && rest.after(DETERMINERS).is_none();
        // "Edit > New readies the form".
        let is_effect = !word.is_capital()
            && word.key.ends_with('s')
            && !word.is("as")
            && rest.after("the|a|an|several|you").is_some();
        // "Table(s)", "DOS / Windows (CR LF)".
        let is_code = |code: &Token| code.text.chars().all(|letter| letter.is_ascii_uppercase());
        word.is("(")
            && (word.glued || rest.splits(")").first().is_some_and(|(inner, _)| inner.iter().all(is_code)))
            || word.is(")") && tokens[..at].has("(") && !tokens[..at].has(")")
            || word.is("/|&") && word.key != arrow && joins
            || word.class == Class::Word
                && is_label(word)
                && !tokens[at - 1].text.ends_with('…')
                && !is_effect
                && (!word.is_lower(JOINING) || is_particle || joins && !word.is("then|under|or|using|via"))
    };
    match tokens.first() {
        Some(first) if first.class == Class::Quoted || first.has_hole() => 1,
        Some(first) if is_label(first) => (1..tokens.len()).take_while(|&at| goes_on(at)).count() + 1,
        _ => 0,
    }
}

/// How many tokens name the first menu: "File", "Create New".
fn first_length(tokens: &[Token], before: Option<&Token>) -> usize {
    let is_own = before.is_some_and(|word| word.class == Class::Word && !word.is_capital());
    let leads_in = tokens.after(LEAD_FILLER).or(tokens.after(FRONTS)).is_some()
        || lexicon::verb(tokens).is_some_and(|(verb, _)| !matches!(verb, Verb::Named | Verb::Submit));
    let is_name = |word: &&Token| word.class == Class::Word && word.is_capital();
    let length = tokens.iter().take(3).take_while(is_name).count();
    let is_several = length > 1 && (is_own || !leads_in) && !listed(MENUS, &tokens[length - 1].text);
    if is_several { length } else { 1 }
}

/// "File > Save As", and how many tokens that takes.
fn path(tokens: &[Token], before: Option<&Token>) -> Option<(Token, usize)> {
    let first = tokens.first().filter(|first| is_label(first) && !first.text.contains('_'))?;
    let mut at = first_length(tokens, before);
    let mut labels = vec![tokens[..at].text()];
    at += usize::from(tokens[at..].after("menu").is_some());
    let arrow = tokens.get(at).filter(|arrow| arrow.class == Class::Mark)?.key.as_str();
    let is_dash = listed("-|–|—", arrow)
        && listed(MENUS, &first.text)
        && tokens.get(at + 1).is_some_and(Token::is_capital);
    if !listed(">|/", arrow) && arrow != "|" && !is_dash {
        return None;
    }
    // In "right-click the folder > Rename", the arrow only says "then".
    let is_menu = MENUS.split('|').any(|menu| first.is(&menu.to_lowercase()))
        && !before.is_some_and(|word| word.is("the") || word.has_hole());
    if first.class == Class::Word
        && !first.is_capital()
        && !is_menu
        && tokens.get(at + 1).is_some_and(Token::is_capital)
    {
        return None;
    }
    // In "type {x} in Notes > Close > click OK", the arrows only say "then".
    let is_order = |rest: &[Token]| {
        rest.after(OPERATING).is_some_and(|object| {
            object.first().is_some_and(|own| own.is_solid() || !rest[0].is_capital() && !own.is("all|to"))
        })
    };
    if before.is_some_and(|word| word.is_lower("in|into|>")) && !listed(MENUS, &first.text) {
        return None;
    }
    while tokens.get(at).is_some_and(|mark| mark.key == arrow)
        && tokens.get(at + 1).is_some_and(|next| !next.is(MODIFIERS) && !is_chord(next))
        && tokens.get(at + 1).is_some_and(|next| labels.len() > 1 || next.text.parse::<f64>().is_err())
        && !is_order(&tokens[at + 1..])
    {
        let length = label_length(&tokens[at + 1..], arrow);
        if length == 0 || labels.len() == 1 && tokens[at + 1].has_hole() {
            break;
        }
        labels.push(tokens[at + 1..][..length].text());
        at += 1 + length;
    }
    (labels.len() > 1).then(|| (merged(&tokens[..at], Class::Quoted, labels.join(ARROW)), at))
}
