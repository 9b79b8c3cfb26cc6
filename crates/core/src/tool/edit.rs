//! Saves a person's answers into her tool file, keeping its comments, order and line endings.
//!
//! Invariant: a new text is returned only if it reads as the old tool with exactly that change.

mod splice;

use super::fields::Declaration;
use super::yaml::{self, Node};
use super::{Input, Tool, parse};
use crate::host::HostPattern;
use crate::shape::Shape;
use crate::value::DateOrder;
use crate::{Code, Problem, Result};
use serde_json::{Value, json};
use splice::{Change, File};

pub fn set_key(text: &str, key: &[String]) -> Result<String> {
    edit(text, &format!("key: {}", json!(key)), |tool, file, root| {
        tool.key = key.to_vec();
        file.change(root, &["key"], &Change::Set(json!(key)))
    })
}

/// With no list in the file, the hosts that were implied are written too, so that they stay allowed.
pub fn add_website(text: &str, host: &HostPattern) -> Result<String> {
    edit(text, &format!("{} to `websites` under `access`", json!(host)), |tool, file, root| {
        let mut websites = tool.websites();
        if websites.contains(host) {
            return Some(text.to_owned());
        }
        websites.push(host.clone());
        let change = Change::Append { item: json!(host), whole: json!(websites) };
        tool.access.websites = Some(websites);
        file.change(root, &["access", "websites"], &change)
    })
}

pub fn add_read(text: &str, shape: &Shape) -> Result<String> {
    edit(text, &format!("{} to `reads` under `guardrails`", json!(shape)), |tool, file, root| {
        let reads = &mut tool.guardrails.reads;
        if reads.contains(shape) {
            return Some(text.to_owned());
        }
        reads.push(shape.clone());
        file.change(
            root,
            &["guardrails", "reads"],
            &Change::Append { item: json!(shape), whole: json!(reads) },
        )
    })
}

/// Saves the sheet's header for an input.
pub fn set_column(text: &str, input: &str, column: &str) -> Result<String> {
    let column = column.trim();
    edit_input(text, input, &["column"], json!(column), |input| input.column = Some(column.to_owned()))
}

/// Saves that where the sheet says `from`, the site says `to`.
pub fn add_value(text: &str, input: &str, from: &str, to: &str) -> Result<String> {
    let (from, to) = (from.trim(), to.trim());
    edit_input(text, input, &["values", from], json!(to), |input| {
        input.values.insert(from.to_owned(), to.to_owned());
    })
}

pub fn set_date_order(text: &str, input: &str, order: DateOrder) -> Result<String> {
    edit_input(text, input, &["date_order"], json!(order), |input| input.date_order = Some(order))
}

fn edit_input(
    text: &str,
    name: &str,
    path: &[&str],
    value: Value,
    expect: impl FnOnce(&mut Input),
) -> Result<String> {
    let addition = splice::nested(path, value.clone());
    edit(text, &format!("{addition} to the input `{name}`"), |tool, file, root| {
        let input = tool.inputs.get_mut(name)?;
        expect(input);
        let is_it = |declared: &Declaration<'_>| declared.name().text().map(str::trim) == Some(name);
        let mut long_form = json!({ "type": input.kind });
        long_form.as_object_mut()?.extend(addition.as_object()?.clone());
        match Declaration::all(root.get("inputs")?).into_iter().find(is_it)? {
            Declaration::Name(node) => Some(file.replace(node, &json!({ name: long_form }))),
            Declaration::Entry(key, short) if short.text().is_some() => {
                file.replace_value(key, short, &long_form)
            }
            Declaration::Entry(_, details) | Declaration::Item(_, details) => {
                file.change(details, path, &Change::Set(value))
            }
        }
    })
}

/// `change` makes the same change to the tool and to its text. `addition` is what to add by hand instead.
fn edit(
    text: &str,
    addition: &str,
    change: impl FnOnce(&mut Tool, &File<'_>, &Node) -> Option<String>,
) -> Result<String> {
    let attempt = || {
        let (mut expected, root) = (parse(text).ok()?, yaml::load(text).ok()?);
        let edited = change(&mut expected, &File::new(text, &root), &root)?;
        (parse(&edited).ok()? == expected).then_some(edited)
    };
    attempt().ok_or_else(|| {
        let message = format!("The answer could not be saved in the tool file. Add {addition} by hand.");
        Problem::new(Code::InvalidTool, message)
    })
}
