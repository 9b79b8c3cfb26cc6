//! Finds the desktop apps that prose names.
//!
//! "Open Claims" may as well be a link, so a name counts only where no website is in front.

use super::{Tool, find_addresses};
use crate::app::{is_called, key};
use std::ops::Range;

/// Longest first.
const OPENING: &str = "switch back to|switch over to|go back to|sign in to|log in to|switch to|return to|attach to|\
    head over to|sign into|log into|start up|fire up|bring up|open up|pop open|pull up|call up|boot up|go into|head to|\
    go to|launching|starting|opening|launch|reopen|start|open|load|run|use";
/// They lead to a page or a menu as often as to an app.
const GOING: &str = "go to|go into|head to|head over to|use";
const STARTING: &str = "launch|start up|fire up|attach to";
const WITHIN: &str = "back in|in|with|using";
const LEADS: &str = "and|then|now|first|next|please|finally|to|you|just|by";
/// What people call an app beside its name: "the Acme file manager".
const SORTS: &str = "app|application|program|programme|software|editor|manager|organiser|organizer|calculator|\
    client|viewer|archiver|notepad|tool|browser|book|processor";
/// What may follow an app's name in its clause.
const AFTER_NAME: &str = "and|then|again|if|to|with|first|now|from|on|at|by|so|using|for|as|up|-|–|—|&|>|->|→|open|go|click|\
    choose|select|press|type|enter";
const NO_APPS: &str = "portal|site|website|page|browser|chrome|edge|firefox|sheet|spreadsheet|link|address|url|it|\
    this|that|by|at|a|an|new|your|my|each|every|with|from|up|form|tab";
const PLACES: &str =
    "file|edit|view|go|tools|help|preferences|settings|options|properties|home|documents|desktop|downloads";
const NO_LONE_APPS: &str = "turn|full|there|here|place|order|them|both|all|one|again|over|typing|editing|afresh|fresh|\
    read-only|search|find|replace|menu|folder|account|database|archive|entry|history|trash";
const NO_TITLES: &str = "first|then|next|start|steps|step|note|task|job|setup|preparation|file";
/// The opening words of a job end at the first of these.
const DEEDS: &str =
    "click|press|select|choose|pick|enter|type|tick|fill|sign|log|submit|search|put|copy|read|set";
const NO_NAMES: &str = "i|there|here|what|hi|hello|save|instructions|in|on|for|using|everything|we|our|if|when|\
    ok|okay|right|so|well|hey|morning|thanks|kindly|dear|important|easy|sorry|team|folks|basically|usually|today";
const ARROWS: &str = ">|->|→";
const MOST_WORDS: usize = 6;
const MOST_OPENING_WORDS: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AppMention {
    /// With the words that say what sort of app it is.
    pub place: Range<usize>,
    pub name: String,
    /// Otherwise the words may also name something in the app that is open, which comes first.
    pub is_sure: bool,
}

struct Word<'a> {
    place: Range<usize>,
    text: &'a str,
    /// Punctuation or the end of a line follows it.
    ends: bool,
    is_quoted: bool,
    /// A bracket opens before it.
    is_aside: bool,
}

impl Word<'_> {
    fn is(&self, list: &str) -> bool {
        list.split('|').any(|entry| entry.eq_ignore_ascii_case(self.text))
    }

    fn is_name(&self) -> bool {
        (self.text.contains(char::is_uppercase) || self.text.ends_with(".exe"))
            && !self.text.contains(['{', '/', '\\'])
            && !self.is("i|i'll|i'd")
            && !self.text.to_lowercase().starts_with("ctrl")
    }

    fn is_plain(&self) -> bool {
        !self.text.is_empty()
            && self.text.chars().all(|c| c.is_lowercase() || c.is_numeric() || "-_".contains(c))
    }
}

fn words(text: &str) -> Vec<Word<'_>> {
    const QUOTES: [char; 8] = ['"', '“', '”', '\'', '‘', '’', '*', '`'];
    let word = |raw: &'_ str| {
        let start = raw.as_ptr() as usize - text.as_ptr() as usize;
        let own = raw.trim_end_matches(['.', ',', ';', ':', '!', '?']);
        let owner = own
            .strip_suffix("'s")
            .or(own.strip_suffix("’s"))
            .filter(|name| name.contains(char::is_uppercase));
        let place = start..start + owner.unwrap_or(own).len();
        let rest = text[place.end..].trim_start_matches([' ', '\t', '\r']);
        let inner = text[place.clone()].trim_matches(['(', ')']);
        let ends = rest.is_empty()
            || rest.starts_with(['.', ',', ';', ':', '!', '?', '\n'])
            || raw.ends_with(')')
            || owner.is_some();
        Word {
            text: inner.trim_matches(QUOTES),
            is_quoted: inner.ends_with(QUOTES),
            is_aside: raw.starts_with('('),
            place,
            ends,
        }
    };
    text.split_whitespace().map(word).collect()
}

/// The first phrase of the list that the words start with, and what follows it.
fn after<'a, 'w>(words: &'w [Word<'a>], list: &'static str) -> Option<(&'static str, &'w [Word<'a>])> {
    list.split('|').find_map(|phrase| {
        let (own, rest) = words.split_at_checked(phrase.split(' ').count())?;
        own.iter()
            .zip(phrase.split(' '))
            .all(|(word, part)| word.is(part) && !word.ends)
            .then_some((phrase, rest))
    })
}

fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
}

fn clause_length(words: &[Word]) -> usize {
    words.iter().position(|word| word.ends).map_or(words.len(), |last| last + 1)
}

/// How many words make the name that a clause starts with.
fn capitals(clause: &[Word]) -> usize {
    let goes_on = |at: usize| {
        clause[at].is_name() && (at == 0 || !clause[at].is_aside)
            || at > 0 && clause[at].is("for|of") && clause.get(at + 1).is_some_and(Word::is_name)
    };
    (0..clause.len()).take_while(|&at| goes_on(at)).count()
}

/// The name that a job's opening words give, with no verb to open it: "Ledger", "our list is in Ledger".
fn introduced(text: &str) -> Option<AppMention> {
    let words = words(text);
    let start = words.iter().take_while(|word| !word.text.contains(char::is_alphabetic)).count();
    let is_opened = words.windows(2).any(|pair| pair[0].is("open|start|launch|in") && pair[1].is("it|that"));
    let is_opening = |&at: &usize| !words[at].is(DEEDS) && !words[at].is(ARROWS);
    (start..words.len()).take(MOST_OPENING_WORDS).take_while(is_opening).find_map(|at| {
        let (before, rest) = (&words[start..at], &words[at..]);
        let clause = &rest[..clause_length(rest).min(MOST_WORDS)];
        let lead = before.last().filter(|lead| !lead.ends);
        let is_led = lead.is_some_and(|lead| lead.is("in|into|with|using|on|use|want|need|get"));
        let follows_file = is_led && before.iter().nth_back(1).is_some_and(|file| file.text.contains('{'));
        let is_plain = clause[0].is_plain()
            && (clause.len() == 1 || follows_file && clause[1].is("and|then"))
            && (follows_file
                || before.is_empty()
                || matches!(before, [only] if only.is("use|in|with|using")));
        let name = clause.get(..capitals(clause).max(usize::from(is_plain))).filter(|own| !own.is_empty())?;
        let (last, next) = (&name[name.len() - 1], clause.get(name.len()));
        // "Amount: {amount}" is a field, and "Ledger: File > New" is an app.
        let is_label = text[last.place.end..].starts_with(':')
            && !rest.get(name.len()).is_some_and(|verb| verb.is("open|load|browse|go|click|type|press"))
            && !rest.iter().skip(name.len()).take(3).any(|word| word.is(ARROWS));
        let is_alone =
            before.is_empty() && !is_label && next.is_none_or(|next| next.is(ARROWS) || next.is("-|–|—"));
        let is_subject = is_opened && next.is_some_and(|verb| verb.is("is|can|does|has|will"));
        let is_brand = name[0]
            .text
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let is_common =
            [NO_APPS, NO_TITLES, PLACES, OPENING, LEADS, NO_NAMES].iter().any(|list| name[0].is(list));
        let is_it =
            (is_led || is_alone || is_subject || is_brand) && !is_common && !key(&joined(name)).is_empty();
        is_it.then(|| AppMention {
            place: name[0].place.start..last.place.end,
            name: joined(name),
            is_sure: true,
        })
    })
}

/// How many words say what sort of app it is.
fn sort_length(words: &[Word]) -> usize {
    let plain = words.iter().take(3).take_while(|word| word.is_plain() && !word.is("and|then|to|in|the"));
    plain
        .take(clause_length(words))
        .enumerate()
        .filter(|(_, word)| word.is(SORTS))
        .last()
        .map_or(0, |(at, _)| at + 1)
}

struct Named {
    name: String,
    place: Range<usize>,
    is_known: bool,
    says_desktop: bool,
    is_capital: bool,
}

/// The name that the words start with, if its clause ends after it.
fn named(all: &[Word], known: &[String]) -> Option<Named> {
    let article = usize::from(all.first()?.is("the"));
    let sort = sort_length(&all[article..]);
    let is_named_after = sort > 0 && {
        let (last, next) = (&all[article + sort - 1], all.get(article + sort));
        next.is_some_and(|next| is_called(known, next.text) || next.is_name() && !last.ends)
    };
    let start = article + if is_named_after { sort } else { 0 };
    let words = &all[start..];
    let clause = clause_length(words).min(MOST_WORDS);
    let listed = (1..=clause).rev().find(|&length| {
        !key(words[length - 1].text).is_empty() && is_called(known, &joined(&words[..length]))
    });
    let capitals = capitals(&words[..clause]);
    let first = words.first()?;
    let length = match listed {
        Some(length) if length >= capitals => length,
        _ if capitals > 0 => capitals,
        _ if first.is_plain() && (article == 0 || sort > 0) => 1,
        _ => return None,
    };
    let sort = if words[length - 1].ends { 0 } else { sort_length(&words[length..]) };
    let is_window = listed.is_some()
        && !words[length - 1].ends
        && words.get(length).is_some_and(|next| next.is("window"));
    let end = length + sort.max(usize::from(is_window));
    let last = &words[end - 1];
    let is_over = last.ends
        || listed == Some(length) && !words.get(end).is_some_and(|next| next.is("menu|tab|folder|dialog|>"))
        || words.get(end).is_some_and(|next| next.is(AFTER_NAME) || next.is_aside);
    let name = joined(&words[..length]);
    let is_file = name.contains('.') && !name.to_lowercase().ends_with(".exe") && listed.is_none();
    let is_other = listed.is_none()
        && (first.is(NO_APPS) || words[length - 1].is(NO_APPS) && length < 3 && capitals < 2);
    (is_over && !is_file && !is_other && !key(&name).is_empty()).then(|| Named {
        place: all[0].place.start..last.place.end,
        is_known: listed == Some(length),
        says_desktop: all[..start + end].iter().any(|word| word.text == "desktop"),
        is_capital: capitals > 0 && !words[length - 1].is("portal|site|website|page|chrome|edge|firefox")
            || first.is_quoted,
        name,
    })
}

/// `listed` are names that are certainly apps.
pub fn find_apps(text: &str, listed: &[String]) -> Vec<AppMention> {
    let (words, addresses) = (words(text), find_addresses(text));
    let (mut known, mut found) = (listed.to_vec(), Vec::<AppMention>::new());
    let mut openings = 0;
    let mut is_opening_clause = false;
    let mut introduction =
        addresses.is_empty().then(|| introduced(text)).flatten().filter(|own| is_called(listed, &own.name));
    for at in 0..words.len() {
        found.extend(introduction.take_if(|own| found.is_empty() && own.place.end <= words[at].place.start));
        let before = at.checked_sub(1).map(|before| &words[before]);
        let starts = before.is_none_or(|word| word.ends || word.is(LEADS) || word.is("-|•|"));
        let verb = after(&words[at..], OPENING)
            .filter(|(_, rest)| starts && !rest.first().is_some_and(|next| next.is("by")));
        is_opening_clause = verb.is_some() || is_opening_clause && !starts;
        openings += usize::from(verb.is_some());
        let within = || after(&words[at..], WITHIN).filter(|_| starts || is_opening_clause);
        // "Quill: open {file}".
        let heads_line = text[words[at].place.end..].starts_with(':')
            && !words[at].is(NO_TITLES)
            && words[at].is_name()
            && addresses.is_empty()
            && after(&words[at + 1..], "open|load")
                .is_some_and(|(_, file)| file.first().is_some_and(|file| file.text.contains(['{', '.'])));
        let titled = || (starts && heads_line).then(|| ("in", &words[at..]));
        let Some((lead, rest)) = verb.or_else(within).or_else(titled) else { continue };
        let Some(named) = named(rest, &known) else { continue };
        let here = named.place.start;
        let last_site =
            addresses.iter().map(|(place, _)| place.start).rfind(|start| *start < named.place.end);
        let in_app = found.last().is_some_and(|last| last_site < Some(last.place.start));
        // Ahead of a website, an app is there to be read from. Otherwise the words only introduce the site.
        let has_own_steps = addresses.first().is_none_or(|(site, _)| {
            let mut between = words[at..].iter().take_while(|word| word.place.start < site.start);
            named.is_capital && between.any(|word| word.is("read|copy|note|save"))
        });
        let is_going = GOING.split('|').any(|verb| verb == lead);
        let is_first = found.is_empty()
            && last_site.is_none()
            && openings == usize::from(is_opening_clause)
            && has_own_steps
            && (!rest[0].is(PLACES) || named.name.contains(' '))
            && (!is_going || listed.is_empty() || named.name.contains(' '))
            && (named.is_capital || verb.is_some() && !is_going);
        let has_inner_capital =
            !named.name.contains(' ') && named.name.chars().skip(1).any(char::is_uppercase);
        let is_switch = lead.starts_with("switch");
        // Many apps spell their names with no capital.
        let is_lone_word =
            in_app && rest[0].is_plain() && rest[0].text == named.name && !rest[0].is(NO_LONE_APPS);
        let is_next = !found.is_empty()
            && (named.is_capital || is_lone_word && !is_going)
            && verb.is_some()
            && !rest[0].is(PLACES);
        // "Open {file} in Quill".
        let opens_a_file = in_app
            && lead == "in"
            && is_opening_clause
            && (named.is_capital || is_lone_word)
            && !rest[0].is(PLACES)
            && !rest[0].is("the")
            && before.is_some_and(|file| file.text.contains(['{', '.']));
        let is_sure = named.is_known
            || in_app && heads_line && starts && !rest[0].is(PLACES)
            || opens_a_file
            || named.says_desktop
            || is_first
            || is_next && (STARTING.split('|').any(|verb| verb == lead) || is_switch && has_inner_capital);
        let may_be = is_next && (is_switch || in_app && matches!(lead, "open" | "open up" | "start"));
        if (is_sure || may_be) && found.last().is_none_or(|last| last.place.end <= here) {
            known.extend(is_sure.then(|| named.name.clone()));
            found.push(AppMention { place: named.place, name: named.name, is_sure });
        }
    }
    found.extend(introduction.filter(|_| found.is_empty()));
    found
}

impl Tool {
    /// `access.apps`, or else the app that a job with no website introduces before it opens any.
    fn certain_apps(&self) -> Vec<String> {
        let text = &self.instructions;
        // A row may give the address.
        let is_address = |word: &Word| {
            word.text.starts_with('{')
                && ["url", "link", "website"].iter().any(|part| word.text.contains(part))
        };
        let is_first = |own: &AppMention| {
            find_apps(text, &[]).first().is_none_or(|found| {
                let lead = text[..found.place.start].split_whitespace().next_back().unwrap_or_default();
                own.place.end <= found.place.start && ["to", "use", "in"].contains(&&*lead.to_lowercase())
            })
        };
        let may_be = self.access.apps.is_empty() && self.has_no_site() && !words(text).iter().any(is_address);
        let own = may_be.then(|| introduced(text)).flatten().filter(is_first);
        own.map_or_else(|| self.access.apps.clone(), |own| vec![own.name])
    }

    fn has_no_site(&self) -> bool {
        find_addresses(&self.instructions).is_empty()
            && self.access.websites.as_ref().is_none_or(Vec::is_empty)
    }

    /// The apps that the instructions and `verify` name.
    pub fn named_apps(&self) -> Vec<AppMention> {
        let texts = [self.instructions.as_str(), self.verify.as_deref().unwrap_or_default()];
        let certain = self.certain_apps();
        texts.into_iter().flat_map(|text| find_apps(text, &certain)).collect()
    }

    /// `access.apps`, or else the apps that are named.
    pub fn apps(&self) -> Vec<String> {
        let mut apps = self.access.apps.clone();
        for named in self.named_apps().into_iter().filter(|_| self.access.apps.is_empty()) {
            if !is_called(&apps, &named.name) {
                apps.push(named.name);
            }
        }
        apps
    }

    /// The app that the job begins in, if it begins in one.
    pub fn start_app(&self) -> Option<String> {
        let site = find_addresses(&self.instructions).first().map(|(place, _)| place.start);
        let named = find_apps(&self.instructions, &self.certain_apps()).into_iter().next();
        match named {
            Some(named) => site.is_none_or(|site| named.place.start < site).then_some(named.name),
            None => self.access.apps.first().filter(|_| self.has_no_site()).cloned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn names(text: &str) -> String {
        let named = |app: AppMention| app.name + if app.is_sure { "" } else { "?" };
        find_apps(text, &["till".to_owned()]).into_iter().map(named).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn an_app_is_found_however_it_is_introduced() {
        for (text, expected) in [
            ("1. Open Ledger.\n2. Click Open Account.", "Ledger"),
            ("Start the Ledger app and choose File > Open Recent.", "Ledger"),
            ("Start ledger.exe and press Ctrl+O.", "ledger.exe"),
            ("open ledger, then type {a}", "ledger"),
            ("Launch the text editor Quill. Switch to Till.", "Quill, Till"),
            ("Open the file manager (Drawer) and open Invoices.", "Drawer, Invoices?"),
            ("In Stock Book for Shops, open {file}.", "Stock Book for Shops"),
            ("Open {file} in Quill.\nGo back to Quill", "Quill, Quill"),
            ("Start by launching Quill (it is under Office).", "Quill"),
            ("Open Quill's preferences.", "Quill"),
            ("In Quill open {file}.", "Quill"),
            ("- Quill: open {file}", "Quill"),
            ("Go to Payees. Open Preferences.", ""),
            ("Open Ledger. Read the total. Open https://a.test. Open Claims.", "Ledger"),
            ("Open https://a.test. Open the Ledger desktop app.", "Ledger"),
            ("Open Ledger. Open {file} in Quill, and {file} in Documents.", "Ledger, Quill"),
            (
                "Open Ledger. Open quill and type {a}. Open {file} in drawer. Open both.",
                "Ledger, quill?, drawer",
            ),
            ("Open Ledger. Do not open Mail. Open the File menu.", "Ledger"),
        ] {
            assert_eq!(names(text), expected, "{text}");
        }
    }

    #[test]
    fn a_job_that_opens_nothing_is_in_the_app_that_it_introduces() {
        for (instructions, expected) in [
            ("Ledger\nClick Add.", Some("Ledger")),
            ("- Stock Book for Shops, with {file} open. Click Add.", Some("Stock Book for Shops")),
            ("We are short of space, so load {file} in quill.", Some("quill")),
            ("Our list is in Ledger. Open it.", Some("Ledger")),
            ("Ledger can count for us. Open {file} in it.", Some("Ledger")),
            ("Suppliers are kept in Ledger. Go to Manage, then Payees.", Some("Ledger")),
            ("Ledger: File > New. In Notes type {a}.", Some("Ledger")),
            ("Could you see to this? Start Ledger.", Some("Ledger")),
            ("Click Claims. Enter {amount} in Total.", None),
            ("Okay, this is quick. Open {file} in quill and save.", Some("quill")),
            ("I do both at once, so in QuickSum I type {a}.", Some("QuickSum")),
            ("Start a new doc with Ctrl+N.", None),
            ("Steps:\nSign in with Google.", None),
            ("Claims\nOpen {url}.", None),
        ] {
            let tool = Tool { instructions: instructions.into(), ..Tool::default() };
            assert_eq!(tool.start_app().as_deref(), expected, "{instructions}");
            assert_eq!(tool.apps(), Vec::from_iter(expected), "{instructions}");
        }
    }

    #[test]
    fn a_websites_steps_name_no_app() {
        for text in [
            "Open https://a.test. Open Claims. Switch to Billing. Launch Campaign.",
            "Open Chrome. Go to https://a.test and read the total.",
            "Open Partner Hub. It is at https://a.test.",
            "Open {url}. Open Claims.",
            "Open the portal and sign in.",
            "Open {program}.",
        ] {
            assert_eq!(names(text), "", "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_name_is_from_the_text_and_never_an_input(text in "((Open|in|the|app|till|Zoë|\\{A\\}|for|\\.|“|\\(|\\))[ \n]?){0,12}") {
            for app in find_apps(&text, &["till".to_owned()]) {
                let is_input = app.name.contains('{');
                prop_assert!(!is_input && text.get(app.place).is_some());
            }
        }
    }
}
