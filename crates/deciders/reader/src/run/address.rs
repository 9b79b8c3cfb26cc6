//! Compares the address that a step asked for with the one that the site gave.

use crate::ground::entrance::SIGN_IN;
use crate::words::{listed, mentions, plain};
use url::Url;

/// Words of an address that point at no page in particular.
const FRONT_DOOR: &str = "index|default|home|htm|html|php|asp|aspx|jsp";

/// The path, and the route that a single-page app keeps after `#`.
fn route(url: &Url) -> String {
    format!("{} {}", url.path(), url.fragment().filter(|own| own.contains('/')).unwrap_or_default())
}

fn page_words(address: &str) -> Vec<String> {
    let Ok(url) = Url::parse(address) else { return Vec::new() };
    let mut words = plain(&format!("{} {}", route(&url), url.query().unwrap_or_default()));
    words.retain(|word| !listed(FRONT_DOOR, word));
    words
}

pub(super) fn is_for_signing_in(address: &str) -> bool {
    let route = Url::parse(address).map(|url| route(&url)).unwrap_or_default();
    mentions(&route, SIGN_IN) || mentions(&route, "session new|sessions new") || plain(&route) == ["auth"]
}

/// It is neither a site's front door nor its sign-in page.
pub(super) fn names_a_page(address: &str) -> bool {
    !page_words(address).is_empty() && !is_for_signing_in(address)
}

pub(super) fn is_same(asked: &str, here: &str) -> bool {
    let host = |address| Url::parse(address).ok().map(|url| url.origin());
    host(asked) == host(here) && page_words(asked) == page_words(here)
}

/// A site may add to an address that it honours: a language in front, or a first page behind.
pub(super) fn shows(asked: &str, here: &str) -> bool {
    let words = |address| Url::parse(address).map(|url| plain(&route(&url))).unwrap_or_default();
    let (mut wanted, mut given) = (words(asked), words(here));
    wanted.retain(|word| !listed(FRONT_DOOR, word));
    if wanted.is_empty() {
        (wanted, given) = (page_words(asked), page_words(here));
    }
    wanted.iter().all(|word| given.contains(word))
}
