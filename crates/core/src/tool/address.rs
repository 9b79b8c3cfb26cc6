//! Finds web addresses in prose.

use super::Tool;
use crate::host::{HostPattern, is_loopback};
use std::net::Ipv4Addr;
use std::ops::Range;
use url::Url;

/// Schemes with no `//`. They are reported as written, so that the gate refuses them.
const OPAQUE_SCHEMES: [&str; 7] = ["file", "data", "javascript", "about", "blob", "chrome", "view-source"];
/// Endings that make a host even with no port or path. Country codes are told by their length.
const HOST_ENDINGS: &str = "com org net edu gov mil int info biz app dev cloud online site shop store tech \
    xyz health bank group global services systems digital test example invalid local localhost internal \
    intranet corp lan";
const FILE_ENDINGS: &str = "pdf csv tsv txt xls xlsx xlsm ods doc docx odt rtf ppt pptx png jpg jpeg gif tif \
    tiff svg zip gz md py js ts db rb cs xml json yaml yml htm html php asp aspx jsp exe msg eml log";
const OPENING_VERBS: [&str; 11] =
    ["open", "go", "goto", "navigate", "visit", "browse", "load", "start", "sign", "log", "login"];

/// Each address with its place in `text`. Placeholders are kept, and a bare host gains a scheme.
pub fn find_addresses(text: &str) -> Vec<(Range<usize>, String)> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        if !first.is_alphanumeric() && first != '{' && !text[at..].starts_with("[::") {
            at += first.len_utf8();
            continue;
        }
        let rest = &text[at..];
        let head = &rest[..run(rest, |c| c.is_alphanumeric() || "-._@+\\".contains(c))];
        let address = if has_scheme(head, &rest[head.len()..]) {
            let written = extent(rest);
            (written.len() > head.len() + 1).then(|| (written.len(), written.to_owned()))
        } else {
            bare_address(&text[..at], rest, head)
        };
        match address {
            Some((length, address)) => {
                found.push((at..at + length, address));
                at += length;
            }
            None => at += head.len().max(first.len_utf8()),
        }
    }
    found
}

/// The address as a URL, unless an input decides where it leads.
pub fn fixed_url(address: &str) -> Option<Url> {
    let (_, rest) = address.split_once("://")?;
    let authority = rest.split(['/', '?', '#']).next()?;
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    (!authority.contains('{')).then_some(url)
}

impl Tool {
    /// The first address that the instructions open, with its placeholders.
    pub fn opened_address(&self) -> Option<String> {
        let found = find_addresses(&self.instructions);
        let opened = found.iter().find(|(place, _)| is_opened(&self.instructions[..place.start]));
        Some(opened.or(found.first())?.1.clone())
    }

    pub fn start_address(&self) -> Option<Url> {
        fixed_url(&self.opened_address()?)
    }

    /// `access.websites`, or else the hosts that the instructions and `verify` name.
    pub fn websites(&self) -> Vec<HostPattern> {
        self.access.websites.clone().unwrap_or_else(|| {
            let texts = [self.instructions.as_str(), self.verify.as_deref().unwrap_or_default()];
            let urls =
                texts.into_iter().flat_map(find_addresses).filter_map(|(_, address)| fixed_url(&address));
            let hosts: indexmap::IndexSet<_> = urls.filter_map(|url| HostPattern::of(&url)).collect();
            hosts.into_iter().collect()
        })
    }
}

/// Whether the last few words of the sentence so far ask for something to be opened.
fn is_opened(before: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(100))..];
    let words = near.rsplit([' ', '\t']).take(8).take_while(|word| !word.ends_with(['.', '\n']));
    words
        .filter_map(|word| word.rsplit('\n').next())
        .any(|word| OPENING_VERBS.iter().any(|verb| word.trim_end_matches(':').eq_ignore_ascii_case(verb)))
}

fn has_scheme(head: &str, after: &str) -> bool {
    after.starts_with("://") && head.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
        || after.starts_with(':') && OPAQUE_SCHEMES.contains(&head.to_ascii_lowercase().as_str())
}

fn bare_address(before: &str, rest: &str, head: &str) -> Option<(usize, String)> {
    let host = if rest.starts_with("[::1]") { "[::1]" } else { head.trim_end_matches('.') };
    if host.contains(['@', '+', '\\']) || before.ends_with(['/', '\\', '@']) {
        return None;
    }
    let after = &rest[host.len()..];
    let has_port = after
        .strip_prefix(':')
        .is_some_and(|port| port.starts_with(|c: char| c.is_ascii_digit() || c == '{'));
    let continues = has_port || after.starts_with('/');
    let is_host = match host.parse::<Ipv4Addr>() {
        // With nothing else to go by, four numbers are a value to type.
        Ok(address) => continues || address.is_loopback() || is_opened(before),
        Err(_) if host == "[::1]" => true,
        Err(_) if host.eq_ignore_ascii_case("localhost") => continues || is_opened(before),
        Err(_) => is_domain(host, continues || is_opened(before)),
    };
    if !is_host {
        return None;
    }
    let written = if continues || after.starts_with('?') { extent(rest) } else { host };
    let local = Url::parse(&format!("http://{host}")).is_ok_and(|url| is_loopback(&url));
    Some((written.len(), format!("{}://{written}", if local { "http" } else { "https" })))
}

fn is_domain(host: &str, used_as_address: bool) -> bool {
    let labels: Vec<&str> = host.split('.').collect();
    let [front @ .., ending] = labels.as_slice() else { return false };
    let is_among = |list: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(ending));
    let is_abbreviation = front.iter().all(|label| label.len() < 2) && !is_among(HOST_ENDINGS);
    if front.is_empty() || front.contains(&"") || is_abbreviation || is_among(FILE_ENDINGS) {
        return false;
    }
    // A capital after the dot is a missing space, as in "Save.It closes".
    let is_lower = ending.len() >= 2 && ending.chars().all(|c| c.is_ascii_lowercase());
    let is_likely = used_as_address || front.len() > 1;
    if is_among(HOST_ENDINGS) {
        is_lower || is_likely
    } else {
        is_lower
            && (is_likely && ending.len() == 2 || used_as_address && front.len() > 1 || front[0] == "www")
    }
}

/// The length of the leading characters that `belongs` accepts. A placeholder counts as one of them.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        at += match placeholder_length(&text[at..]) {
            Some(length) => length,
            None if belongs(c) => c.len_utf8(),
            None => break,
        };
    }
    at
}

fn placeholder_length(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('{')?;
    let end = inner.find(['{', '}', '\n'])?;
    inner[end..].starts_with('}').then_some(end + 2)
}

/// The address that starts `text`, without the punctuation of the sentence around it.
fn extent(text: &str) -> &str {
    let word = &text[..run(text, |c| !c.is_whitespace() && !"\"<>`“”‘’«»，。".contains(c))];
    let mut depth = 0_usize;
    let unopened = word.find(|c| {
        let closes_nothing = matches!(c, ')' | ']') && depth == 0;
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        closes_nothing
    });
    word[..unopened.unwrap_or(word.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '*', '…'])
}
