//! Readers of the kinds of value that several commands' flags take.

use serde::de::DeserializeOwned;

pub fn name_and_value(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// One of an enum's names, in any letter case.
pub fn word<T: DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(text.to_lowercase().into())
}
