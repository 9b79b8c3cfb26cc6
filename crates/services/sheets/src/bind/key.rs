//! Proposes the inputs that tell a sheet's rows apart.

use super::Row;
use crate::columns::words;
use std::collections::HashSet;
use steadyhand_core::tool::{InputType, Tool};

const ID_WORDS: &[&str] = &[
    "id",
    "number",
    "nummer",
    "ref",
    "reference",
    "serial",
    "sku",
    "code",
    "key",
    "email",
    "invoice",
    "order",
    "vin",
    "iban",
];
/// Words that make a number or code something that many rows share.
const SHARED_WORDS: &[&str] =
    &["of", "phone", "postal", "post", "zip", "country", "currency", "house", "total", "amount", "quantity"];
const MOST_CONSIDERED: usize = 8;
const LARGEST_SET: u32 = 3;

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Identifier,
    Name,
    Day,
    Detail,
}

pub(super) fn identity(row: &Row, names: &[&String]) -> String {
    let values = names.iter().filter_map(|name| row.inputs.get(*name));
    values.map(|value| value.canonical() + "\0").collect()
}

fn worth(name: &str, kind: InputType) -> Worth {
    let words = words(name);
    let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    match kind {
        InputType::Text | InputType::Number if has(ID_WORDS) && !has(SHARED_WORDS) => Worth::Identifier,
        InputType::Text if !has(&["note", "notes", "comment", "comments", "description", "message"]) => {
            Worth::Name
        }
        InputType::Date => Worth::Day,
        _ => Worth::Detail,
    }
}

/// The smallest set of required inputs that is unique in these rows, or else all of them.
///
/// It always has an input of the best kind that the tool offers: amounts that happen to differ identify nothing.
pub fn propose_key(tool: &Tool, rows: &[Row]) -> Vec<String> {
    let required: Vec<&String> =
        tool.inputs.iter().filter(|(_, input)| input.required).map(|(name, _)| name).collect();
    let distinct = |names: &[&String]| {
        let sound = rows.iter().filter(|row| row.faults.is_empty());
        sound.map(|row| identity(row, names)).collect::<HashSet<_>>().len()
    };
    let mut ranked: Vec<(Worth, &String)> =
        required.iter().map(|name| (worth(name, tool.inputs[*name].kind), *name)).collect();
    ranked.sort_by_key(|(worth, _)| *worth);
    ranked.truncate(MOST_CONSIDERED);
    let mut sets: Vec<u32> =
        (1..1 << ranked.len()).filter(|set: &u32| set.count_ones() <= LARGEST_SET).collect();
    sets.retain(|set| ranked[set.trailing_zeros() as usize].0 == ranked[0].0);
    sets.sort_by_key(|set| set.count_ones());
    let members = |set: u32| -> Vec<&String> {
        let chosen =
            |name: &&String| (0..).zip(&ranked).any(|(bit, (_, other))| set >> bit & 1 == 1 && other == name);
        required.iter().copied().filter(chosen).collect()
    };
    let wanted = distinct(&required);
    let found = sets.into_iter().map(members).find(|names| distinct(names) == wanted);
    found.unwrap_or_else(|| required.clone()).into_iter().cloned().collect()
}
