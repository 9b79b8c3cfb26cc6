//! Holds what was read to the declared types, and to what the pages showed.

use super::{Provenance, THIS_RUN, unusable};
use crate::Result;
use crate::action::{Action, Proposal};
use crate::order::{Order, content};
use crate::outline::Outline;
use crate::page::{Node, Observation};
use crate::tool::{Output, OutputType, Tool};
use crate::value::{Notation, holds, read_as};
use serde_json::Value as Json;
use std::collections::HashSet;

pub(super) fn extract(
    order: &Order,
    tool: &Tool,
    provenance: &Provenance,
    outline: &Outline,
    page: &Observation,
) -> Result<Proposal> {
    let declared = order.output.as_deref().and_then(|name| tool.outputs.get_key_value(name));
    let (name, output) = declared.ok_or_else(|| {
        let names: Vec<&str> = tool.outputs.keys().map(String::as_str).collect();
        unusable(format!("`output` must be one of the job's outputs: [{}].", names.join(", ")))
    })?;
    let node = order.node(outline, page)?;
    let notation = Notation::of_language(&page.language);
    let whole = node.map(|node| content(node, page)).and_then(|whole| whole.as_str().map(str::to_owned));
    let text = order.text().ok().or(whole).ok_or_else(|| unusable("`extract` needs a value.".into()))?;
    let mut depends_on = Vec::new();
    let value = match output.kind {
        kind if let Some(text) = worked_out(&text, kind, provenance, &mut depends_on, outline, page)? => {
            depends_on.push(THIS_RUN.to_owned());
            read_as(&text, kind, &Notation::default()).map_err(|why| unusable(format!("{name}: {why}")))?.1
        }
        OutputType::File => return Err(unusable(format!("{name} is a file. Use `download`."))),
        OutputType::List | OutputType::Table => records(&text, output, provenance, &notation)?,
        _ if !shows(node, page, &text) => {
            return Err(unusable(format!(
                "The target does not show \"{text}\". Copy a whole word or figure in the page's own characters, and give the number of the line that has them."
            )));
        }
        kind => read_as(&text, kind, &notation).map_err(|why| unusable(format!("{name}: {why}")))?.1,
    };
    let from = node.iter().map(|node| node.target).collect();
    let reason = order.reason();
    Ok(Proposal {
        depends_on,
        ..Proposal::new(Action::Extract { output: name.clone(), value, from }, reason)
    })
}

/// An output that no page shows as such: a sum, a count of lines, an input, or a yes or no.
fn worked_out(
    text: &str,
    kind: OutputType,
    provenance: &Provenance,
    depends_on: &mut Vec<String>,
    outline: &Outline,
    page: &Observation,
) -> Result<Option<String>> {
    let sum = text.strip_prefix("= ");
    if let Some(lines) = sum.unwrap_or(text).strip_prefix("count(").and_then(|rest| rest.strip_suffix(')')) {
        let line =
            |number: &str| outline.find(number.trim().parse().ok()?, page).ok().map(|node| node.target);
        let lines: Option<HashSet<_>> =
            lines.split(',').filter(|own| !own.trim().is_empty()).map(line).collect();
        return Ok(Some(
            lines
                .ok_or_else(|| unusable("count takes the numbers of lines on this page.".into()))?
                .len()
                .to_string(),
        ));
    }
    let input = text.strip_prefix('{').and_then(|rest| provenance.inputs.get(rest.strip_suffix('}')?));
    Ok(match (sum, input) {
        (Some(sum), _) => Some(provenance.sum(sum, depends_on)?.digits),
        (_, Some(value)) => Some(value.to_string()),
        _ => (kind == OutputType::Boolean && ["yes", "no", "true", "false"].contains(&text))
            .then(|| text.to_owned()),
    })
}

fn shows(node: Option<&Node>, page: &Observation, text: &str) -> bool {
    let Some(node) = node else { return [&page.url, &page.title].iter().any(|own| own.contains(text)) };
    let is_within = |inner: &&Node| {
        inner.target == node.target || page.ancestors(inner).any(|above| above.target == node.target)
    };
    let mut texts =
        page.nodes.iter().filter(is_within).flat_map(|inner| [&inner.name, &inner.value, &inner.url]);
    texts.any(|own| own.contains(text) && (holds(own, text) || has_figures(own, text)))
}

/// "Issue42" has 42, and neither 4 nor 2.
fn has_figures(text: &str, figures: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii_digit() && !".,-".contains(letter)).any(|own| own == figures)
}

/// A list or table, which may have been gathered over several pages.
fn records(text: &str, output: &Output, provenance: &Provenance, notation: &Notation) -> Result<Json> {
    let cell = |cell: &Json, kind| {
        let text = match cell {
            Json::Null => return Ok(Json::Null),
            Json::String(text) if text.is_empty() => return Ok(Json::Null),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        if !provenance.was_shown(&text) {
            return Err(unusable(format!("No page showed \"{text}\". Copy the page's own characters.")));
        }
        Ok(read_as(&text, kind, notation).map_err(unusable)?.1)
    };
    let row = |row: &Json| {
        let members =
            row.as_object().ok_or_else(|| unusable("Each row of a table is a JSON object.".into()))?;
        if output.columns.is_empty() {
            return members
                .iter()
                .map(|(name, own)| Ok((name.clone(), cell(own, OutputType::Text)?)))
                .collect();
        }
        let column = |(name, kind): (&String, &OutputType)| {
            let own = members.get(name).ok_or_else(|| unusable(format!("A row lacks the column {name}.")))?;
            Ok((name.clone(), cell(own, *kind)?))
        };
        output.columns.iter().map(column).collect()
    };
    let items: Vec<Json> = serde_json::from_str(text)
        .map_err(|error| unusable(format!("A list or table is a JSON array: {error}.")))?;
    items
        .iter()
        .map(|item| if output.kind == OutputType::List { cell(item, OutputType::Text) } else { row(item) })
        .collect()
}
