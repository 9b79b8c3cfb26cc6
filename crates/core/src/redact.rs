//! Finds secrets in text, however a page has escaped them, and clears them out.
//!
//! The text is searched as it stands, and again with each kind of escape undone, so it does not
//! matter which characters an escaper chose. Base64 is searched for in its encoded form.

use std::{borrow::Cow, fmt, ops::Range, sync::Arc};

use aho_corasick::AhoCorasick;
use base64::{Engine, engine::general_purpose as b64};

/// What stands in for a secret.
pub const HIDDEN: &str = "[hidden]";
/// A secret with fewer characters may be part of an ordinary word, so it must stand alone.
const SHORT: usize = 8;
/// Fewer base64 characters than this turn up by chance.
const SHORTEST_BASE64: usize = 5;
/// How many escapers may have been applied in turn, as for JSON in a URL in a page.
const LAYERS: usize = 3;

/// Knows some secrets, and hides them in any text.
#[derive(Clone, Default)]
pub struct Redactor(Option<Arc<Patterns>>);

impl Redactor {
    /// Empty texts are ignored.
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut forms: Vec<_> = texts.into_iter().flat_map(forms_of).collect();
        forms.retain(|(form, _)| !form.is_empty());
        forms.sort();
        forms.dedup();
        Self((!forms.is_empty()).then(|| {
            let (forms, must_stand_alone): (Vec<_>, _) = forms.into_iter().unzip();
            let searcher = AhoCorasick::new(forms).expect("secrets are far below 2 GB");
            Arc::new(Patterns { searcher, must_stand_alone })
        }))
    }

    /// The text with [`HIDDEN`] in place of each secret.
    pub fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut found = self.find(text);
        if found.is_empty() {
            return Cow::Borrowed(text);
        }
        found.sort_by_key(|range| range.start);
        let mut clean = String::with_capacity(text.len());
        let mut done = 0;
        for range in found {
            let start = text.floor_char_boundary(range.start);
            if start >= done {
                clean.push_str(&text[done..start]);
                clean.push_str(HIDDEN);
            }
            done = done.max(text.ceil_char_boundary(range.end));
        }
        clean.push_str(&text[done..]);
        Cow::Owned(clean)
    }

    /// Whether [`Self::redact`] would hide anything.
    pub fn appears_in(&self, text: &str) -> bool {
        !self.find(text).is_empty()
    }

    fn find(&self, text: &str) -> Vec<Range<usize>> {
        self.0.as_ref().map_or_else(Vec::new, |patterns| patterns.find(text.as_bytes(), LAYERS))
    }
}

impl fmt::Debug for Redactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Redactor").finish_non_exhaustive()
    }
}

struct Patterns {
    searcher: AhoCorasick,
    must_stand_alone: Vec<bool>,
}

impl Patterns {
    fn find(&self, text: &[u8], layers: usize) -> Vec<Range<usize>> {
        let mut found: Vec<_> = (self.searcher.find_overlapping_iter(text))
            .filter(|hit| !self.must_stand_alone[hit.pattern().as_usize()] || stands_alone(text, hit.range()))
            .map(|hit| hit.range())
            .collect();
        if layers > 0 {
            for view in ESCAPES.iter().filter_map(|escape| Unescaped::new(text, *escape)) {
                let inner = self.find(&view.text, layers - 1);
                found.extend(inner.into_iter().map(|range| view.source(range.start)..view.source(range.end)));
            }
        }
        found
    }
}

/// Each spelling to search for, and whether it must stand alone.
fn forms_of(secret: &str) -> Vec<(Vec<u8>, bool)> {
    let short = secret.chars().count() < SHORT;
    let mut plain = vec![secret.as_bytes().to_vec()];
    // A page in a Western legacy encoding sends one byte for each character.
    plain.extend(secret.chars().map(|c| u8::try_from(c).ok()).collect::<Option<Vec<u8>>>());
    let encoded = base64_forms(secret.as_bytes()).into_iter().map(|form| (form, false));

    let mut forms = Vec::new();
    for (form, alone) in plain.into_iter().map(|form| (form, short)).chain(encoded) {
        // What only looks like an escape may have been left as it was, and is undone with the rest.
        let views = ESCAPES.iter().filter_map(|escape| Unescaped::new(&form, *escape));
        forms.extend(views.map(|view| (view.text, alone)));
        forms.push((form.iter().copied().map(plus_as_space).collect(), alone));
        forms.push((form, alone));
    }
    forms
}

/// The base64 characters that the secret alone decides, at each place in a group of three bytes.
fn base64_forms(secret: &[u8]) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for engine in [b64::STANDARD, b64::URL_SAFE] {
        for lead in 0..3 {
            let encoded = engine.encode([&[0; 2][..lead], secret].concat());
            let first = (lead * 8).div_ceil(6);
            let ends = [(lead + secret.len()) * 8 / 6, encoded.trim_end_matches('=').len(), encoded.len()];
            forms.extend(ends.iter().filter_map(|end| encoded.as_bytes().get(first..*end)).map(Vec::from));
        }
    }
    forms.retain(|form| form.iter().filter(|byte| **byte != b'=').count() >= SHORTEST_BASE64);
    forms
}

/// Whether neither end of the range falls inside a word.
fn stands_alone(text: &[u8], range: Range<usize>) -> bool {
    let inside_word = |at: usize| {
        let before = String::from_utf8_lossy(&text[at.saturating_sub(4)..at]);
        let after = String::from_utf8_lossy(&text[at..text.len().min(at + 4)]);
        before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
    };
    !inside_word(range.start) && !inside_word(range.end)
}

/// Reads one escape from the start of the text: adds its meaning to the buffer and gives its length.
type ReadEscape = fn(&[u8], &mut Vec<u8>) -> Option<usize>;

#[derive(Clone, Copy)]
struct Escape {
    openers: [u8; 2],
    read: ReadEscape,
}

const ESCAPES: [Escape; 3] = [
    Escape { openers: *b"%+", read: read_url },
    Escape { openers: *b"&&", read: read_html },
    Escape { openers: *b"\\\\", read: read_json },
];

/// A text with one kind of escape undone.
struct Unescaped {
    text: Vec<u8>,
    /// Where each escape ends, here and in the source.
    ends: Vec<(usize, usize)>,
}

impl Unescaped {
    /// `None` if the source holds no such escape.
    fn new(source: &[u8], escape: Escape) -> Option<Self> {
        let (mut text, mut ends, mut done) = (Vec::new(), Vec::new(), 0);
        let [one, other] = escape.openers;
        for at in memchr::memchr2_iter(one, other, source) {
            if at >= done {
                text.extend_from_slice(&source[done..at]);
                done = at;
                if let Some(length) = (escape.read)(&source[at..], &mut text) {
                    done += length;
                    ends.push((text.len(), done));
                }
            }
        }
        (!ends.is_empty()).then(|| {
            text.extend_from_slice(&source[done..]);
            Self { text, ends }
        })
    }

    fn source(&self, at: usize) -> usize {
        let passed = &self.ends[..self.ends.partition_point(|(end, _)| *end <= at)];
        let (here, there) = passed.last().copied().unwrap_or_default();
        let latest = self.ends.get(passed.len()).map_or(usize::MAX, |(_, next)| *next);
        latest.min(there + at - here)
    }
}

/// Escapers disagree on what a plus means, so the two count as one.
fn plus_as_space(byte: u8) -> u8 {
    if byte == b'+' { b' ' } else { byte }
}

fn read_url(text: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    let (byte, length) = match text {
        [b'+', ..] => (b'+', 1),
        _ => (u8::try_from(number(text.get(1..3)?, 16)?).ok()?, 3),
    };
    out.push(plus_as_space(byte));
    Some(length)
}

fn read_html(text: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    const LONGEST_REFERENCE: usize = 34;
    let end = text.iter().take(LONGEST_REFERENCE).position(|byte| *byte == b';')?;
    match &text[1..end] {
        [b'#', b'x' | b'X', digits @ ..] => push(number(digits, 16)?, out)?,
        [b'#', digits @ ..] => push(number(digits, 10)?, out)?,
        name => {
            let names = &html_escape::NAMED_ENTITIES;
            let index = names.binary_search_by_key(&name, |(name, _)| name).ok()?;
            out.extend_from_slice(names[index].1.as_bytes());
        }
    }
    Some(end + 1)
}

/// Also takes the few escapes that only a script's strings have.
fn read_json(text: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    let unit = |at: usize| number(text.get(at..at + 6)?.strip_prefix(b"\\u")?, 16);
    let (code, length) = match *text.get(1)? {
        b'u' => match (unit(0)?, unit(6)) {
            (high @ 0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) => {
                (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 12)
            }
            (code, _) => (code, 6),
        },
        b'x' => (number(text.get(2..4)?, 16)?, 4),
        b'b' => (8, 2),
        b't' => (9, 2),
        b'n' => (10, 2),
        b'f' => (12, 2),
        b'r' => (13, 2),
        byte @ (b'"' | b'\'' | b'\\' | b'/') => (byte.into(), 2),
        _ => return None,
    };
    push(code, out).map(|()| length)
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.first().filter(|digit| digit.is_ascii_hexdigit())?;
    u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

fn push(code: u32, out: &mut Vec<u8>) -> Option<()> {
    out.extend_from_slice(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes());
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn url(c: char, style: u8) -> String {
        let bytes = c.to_string().into_bytes();
        match (c, style % 3) {
            (' ', 0) => "+".into(),
            (_, 0) if c != '%' => c.into(),
            (_, 1) => bytes.iter().map(|byte| format!("%{byte:02x}")).collect(),
            _ => bytes.iter().map(|byte| format!("%{byte:02X}")).collect(),
        }
    }

    fn html(c: char, style: u8) -> String {
        match (c, style % 3) {
            ('&', 0) => "&amp;".into(),
            ('"', 0) => "&quot;".into(),
            ('é', 0) => "&eacute;".into(),
            (_, 0) => c.into(),
            (_, 1) => format!("&#{:03};", u32::from(c)),
            _ => format!("&#x{:X};", u32::from(c)),
        }
    }

    fn json(c: char, style: u8) -> String {
        match (c, style % 2) {
            ('"' | '\\' | '/', 0) => format!("\\{c}"),
            (_, 0) => c.into(),
            _ => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        }
    }

    const ESCAPERS: [fn(char, u8) -> String; 3] = [url, html, json];

    fn escape(text: &str, escaper: usize, styles: &[u8]) -> String {
        text.chars().zip(styles.iter().cycle()).map(|(c, style)| ESCAPERS[escaper](c, *style)).collect()
    }

    fn secrets() -> impl Strategy<Value = String> {
        "[a-fuxA-F0-9 %+&#;\"'\\\\/<>é€😀]{8,24}"
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_mix_of_escapes_is_hidden(secret in secrets(), escaper in 0..3usize, styles: [u8; 9]) {
            let text = format!("([{}])", escape(&secret, escaper, &styles));
            prop_assert_eq!(Redactor::new([&*secret]).redact(&text), "([[hidden]])");
        }

        #[test]
        fn escapes_within_escapes_are_found(secret in secrets(), inner in 0..3usize, outer in 0..3usize, styles: [u8; 9]) {
            let text = escape(&escape(&secret, inner, &styles), outer, &styles);
            prop_assert!(Redactor::new([&*secret]).appears_in(&text));
        }

        #[test]
        fn base64_is_found_at_any_alignment(secret in secrets(), user in "[a-z]{0,5}", rest in "[a-z]{0,3}", styles: [u8; 9]) {
            let redactor = Redactor::new([&*secret]);
            for engine in [b64::STANDARD, b64::URL_SAFE_NO_PAD] {
                let text = engine.encode(format!("{user}:{secret}{rest}"));
                prop_assert!(redactor.appears_in(&text));
                prop_assert!(redactor.appears_in(&escape(&text, 0, &styles)));
            }
        }

        #[test]
        fn any_text_can_be_redacted(secret in "[a%+&é€8]{1,3}", text in "([a%+&#;\\\\é€8x ]|%C3|%A9|%80|&euro;|\\\\ud83d){0,30}") {
            let redactor = Redactor::new([&*secret]);
            prop_assert_eq!(redactor.appears_in(&text), redactor.redact(&text) != text);
        }
    }

    #[test]
    fn a_short_secret_is_hidden_only_where_it_stands_alone() {
        let redactor = Redactor::new(["admin"]);
        assert_eq!(redactor.redact("administrator, badminton, éadmin"), "administrator, badminton, éadmin");
        assert_eq!(redactor.redact("p=admin&q=a%20admin"), "p=[hidden]&q=a%20[hidden]");
        assert!(redactor.appears_in(&b64::STANDARD.encode("me:admin")));
    }

    #[test]
    fn overlapping_secrets_leave_nothing_behind() {
        assert_eq!(Redactor::new(["abcdefgh", "efghijkl"]).redact("xabcdefghijklx"), "x[hidden]x");
    }

    #[test]
    fn lax_and_legacy_addresses_are_covered() {
        assert_eq!(Redactor::new(["50%25 off café"]).redact("/50%25%20off%20caf%C3%A9"), "/[hidden]");
        assert_eq!(Redactor::new(["café noir"]).redact("?p=caf%E9+noir"), "?p=[hidden]");
    }

    #[test]
    fn no_secret_changes_nothing_and_debug_shows_none() {
        assert!(matches!(Redactor::new([""]).redact("text"), Cow::Borrowed("text")));
        assert_eq!(format!("{:?}", Redactor::new(["hunter22"])), "Redactor { .. }");
    }
}
