//! Which row is the header, and which of its columns feeds each input.

use crate::grid::Line;
use steadyhand_core::tool::Tool;
use steadyhand_core::value::fold;

/// The header is among this many filled rows from the top.
pub const HEADER_WITHIN: usize = 100;

/// The same for "Serial Number", "serial_number" and "SerialNumber". "Tax %" is not "Tax".
pub fn key(name: &str) -> String {
    fold(name).chars().filter(|c| c.is_alphanumeric() || "#%".contains(*c)).collect()
}

/// The words of a name, whether spaces, punctuation or capitals part them.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let plain = fold(&spaced).replace('#', " number ");
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| in_full(word).to_owned()).collect()
}

/// Only short forms with one meaning.
fn in_full(word: &str) -> &str {
    match word {
        "no" | "nr" | "num" | "nbr" => "number",
        "qty" => "quantity",
        "amt" => "amount",
        "desc" | "descr" => "description",
        "ref" => "reference",
        "addr" => "address",
        "acct" => "account",
        "dept" => "department",
        "cust" => "customer",
        "tel" | "telephone" => "phone",
        word => word,
    }
}

/// "Serial No." is serial_number, and "Amount (EUR)" is amount.
fn loose_keys(header: &str) -> [String; 2] {
    let without_remark = header.split(['(', '[']).next().unwrap_or_default();
    [words(header).concat(), words(without_remark).concat()]
}

struct Name {
    key: String,
    /// A header that the tool states is never matched loosely.
    loose_key: Option<String>,
    required: bool,
}

/// What a tool's inputs are called in a sheet, in the tool's order.
pub struct Names(Vec<Name>);

/// The columns that bear one input's name. More than one is a fault.
#[derive(Debug, Default)]
pub struct Found {
    pub columns: Vec<usize>,
    pub loosely: bool,
}

/// How many inputs a header names.
#[derive(Debug, Clone, Copy)]
pub struct Fit {
    pub required: usize,
    pub all: usize,
}

impl Names {
    pub fn of(tool: &Tool) -> Self {
        let names = tool.inputs.iter().map(|(name, input)| Name {
            key: key(input.column.as_ref().unwrap_or(name)),
            loose_key: input.column.is_none().then(|| words(name).concat()),
            required: input.required,
        });
        Self(names.collect())
    }

    pub fn includes(&self, header: &str) -> bool {
        let header = key(header);
        self.0.iter().any(|name| name.key == header)
    }

    pub fn locate(&self, header: &Line) -> Vec<Found> {
        let keys: Vec<(usize, String)> =
            header.filled().map(|(column, cell)| (column, key(cell.text()))).collect();
        let spare: Vec<(usize, [String; 2])> = (keys.iter())
            .filter(|(_, key)| self.0.iter().all(|name| name.key != *key))
            .map(|(column, _)| (*column, loose_keys(header.cell(*column).text())))
            .collect();
        let claims = |keys: &[String; 2]| {
            self.0.iter().filter(|name| name.loose_key.as_ref().is_some_and(|key| keys.contains(key))).count()
        };
        let locate = |name: &Name| {
            let columns: Vec<usize> =
                keys.iter().filter(|(_, key)| *key == name.key).map(|(column, _)| *column).collect();
            let mut near = spare
                .iter()
                .filter(|(_, keys)| name.loose_key.as_ref().is_some_and(|key| keys.contains(key)));
            match (near.next(), near.next()) {
                (Some((column, keys)), None) if columns.is_empty() && claims(keys) == 1 => {
                    Found { columns: vec![*column], loosely: true }
                }
                _ => Found { columns, loosely: false },
            }
        };
        self.0.iter().map(locate).collect()
    }

    /// The first line that names most inputs or, where none names any, the first that is nearly the fullest.
    pub fn find_header(&self, lines: &[Line]) -> Option<(usize, Fit)> {
        let lines = &lines[..lines.len().min(HEADER_WITHIN)];
        let fullest = lines.iter().map(|line| line.filled().count()).max()?;
        let fits = lines.iter().map(|line| {
            let found = self.locate(line);
            let named = || self.0.iter().zip(&found).filter(|(_, found)| !found.columns.is_empty());
            Fit { required: named().filter(|(name, _)| name.required).count(), all: named().count() }
        });
        fits.enumerate().rev().max_by_key(|(at, fit)| (fit.all, 2 * lines[*at].filled().count() > fullest))
    }
}

/// From 0 to 1. "S/N" is like serial_number, and so is "Serial".
pub fn likeness(input: &str, header: &str) -> f64 {
    let (wanted, offered) = (words(input), words(header));
    let initials = |words: &[String]| words.iter().filter_map(|word| word.chars().next()).collect::<String>();
    if (wanted.len() > 1 && initials(&wanted) == key(header))
        || (offered.len() > 1 && initials(&offered) == key(input))
    {
        return 0.9;
    }
    let shortens = |short: &str, long: &str| {
        let mut letters = long.chars();
        short.len() >= 3
            && short.chars().next() == long.chars().next()
            && short.chars().all(|c| letters.any(|l| l == c))
    };
    let alike = |a: &String, b: &String| a == b || shortens(a, b) || shortens(b, a);
    let shared = wanted.iter().filter(|word| offered.iter().any(|other| alike(word, other))).count();
    let by_words = 2.0 * shared as f64 / (wanted.len() + offered.len()).max(1) as f64;
    let by_letters = strsim::normalized_damerau_levenshtein(&key(input), &key(header));
    by_words.max(if by_letters >= 0.7 { by_letters } else { 0.0 })
}
