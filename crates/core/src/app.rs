//! Desktop apps by name. An app's address is `app:` and its name, and going there starts it or switches to it.

use crate::tool::plain_name;

const SCHEME: &str = "app:";

pub fn address(name: &str) -> String {
    format!("{SCHEME}{name}")
}

pub fn name_in(address: &str) -> Option<&str> {
    address.strip_prefix(SCHEME).map(str::trim)
}

/// What two spellings of one name share.
pub fn key(name: &str) -> String {
    let name = name.trim().to_lowercase();
    plain_name(name.strip_suffix(".exe").unwrap_or(&name))
}

/// Whether `name` is one of an app's product and process names.
pub fn is_called(names: &[String], name: &str) -> bool {
    let wanted = key(name);
    !wanted.is_empty() && names.iter().any(|own| key(own) == wanted)
}
