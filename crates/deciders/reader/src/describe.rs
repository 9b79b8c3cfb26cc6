//! Says in one plain line how each step was read.

use crate::plan::{
    Caret, Command, Condition, Kind, Manner, Phrase, Scope, Step, Subject, Tab, Template, Test, Way,
};
use std::fmt::{self, Display, Formatter};

impl Display for Template {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.fill(|name| format!("{{{name}}}")))
    }
}

fn quoted(text: &Template) -> String {
    if text.sole_name().is_some() { text.to_string() } else { format!("\"{text}\"") }
}

fn lower(name: impl fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

fn joined<T: ToString>(parts: impl IntoIterator<Item = T>, between: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(between)
}

fn nth(ordinal: i32) -> String {
    match ordinal {
        1 => "first".into(),
        2 => "second".into(),
        3 => "third".into(),
        -1 => "last".into(),
        ..=0 => format!("{} from last", nth(-ordinal)),
        _ => format!("no. {ordinal}"),
    }
}

impl Display for Phrase {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Some(reading) = self.plainest() else { return out.write_str(&self.written) };
        let mut parts = Vec::new();
        if reading.kind.is_some() || reading.ordinal.is_some() {
            parts.push("the".to_owned());
        }
        parts.extend(reading.ordinal.map(nth));
        parts.extend((!reading.label.is_empty()).then(|| quoted(&reading.label)));
        let is_said_below = reading.kind == Some(Kind::Row) && matches!(reading.scopes[..], [Scope::Row(_)]);
        if is_said_below && reading.label.is_empty() {
            return out.write_str(reading.scopes[0].to_string().trim_start_matches("in "));
        }
        parts.extend(reading.kind.map(lower));
        parts.extend(reading.scopes.iter().map(Scope::to_string));
        out.write_str(&parts.join(" "))
    }
}

impl Display for Scope {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place { x, y } => {
                let edges = [(*y < 0, "top"), (*y > 0, "bottom"), (*x < 0, "left"), (*x > 0, "right")];
                write!(out, "at the {}", joined(edges.iter().filter(|edge| edge.0).map(|edge| edge.1), " "))
            }
            Self::Within(kind) => write!(out, "in the {}", lower(kind)),
            Self::Under(name) => write!(out, "under {}", quoted(name)),
            Self::Beside(name) => write!(out, "next to {}", quoted(name)),
            Self::Row(values) if values.is_empty() => out.write_str("in that row"),
            Self::Row(values) => write!(out, "in the row for {}", joined(values.iter().map(quoted), " and ")),
            Self::NthRow(ordinal) => write!(out, "in the {} row", nth(*ordinal)),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Settled => out.write_str("the page has loaded"),
            Self::Success => out.write_str("the page confirms"),
            Self::Failure => out.write_str("the page shows an error"),
            Self::Shows(phrase) => write!(out, "the page shows {phrase}"),
            Self::Enabled(phrase) => write!(out, "{phrase} is enabled"),
            Self::Ticked(phrase) => write!(out, "{phrase} is ticked"),
            Self::Compare { subject, test, value } => {
                match subject {
                    Subject::Name(name) => write!(out, "{{{name}}}")?,
                    Subject::Shown(phrase) => write!(out, "{phrase} on the page")?,
                }
                let verb = match test {
                    Test::Given => return out.write_str(" is set"),
                    Test::Equals => "is",
                    Test::Contains => "contains",
                    Test::Above => "is above",
                    Test::Below => "is below",
                };
                write!(out, " {verb} {}", quoted(value))
            }
            Self::Not(inner) => write!(out, "not ({inner})"),
            Self::All(parts) => out.write_str(&joined(parts, " and ")),
            Self::Any(parts) => out.write_str(&joined(parts, " or ")),
        }
    }
}

impl Display for Step {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.command.fmt(out)?;
        self.held_key().map_or(Ok(()), |key| write!(out, " with {key} held"))
    }
}

impl Display for Command {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let within =
            |field: &Option<Phrase>| field.as_ref().map(|field| format!(" in {field}")).unwrap_or_default();
        match self {
            Self::Open(address) => match steadyhand_core::app::name_in(&address.to_string()) {
                Some(name) => write!(out, "open the app {name}"),
                None => write!(out, "open {address}"),
            },
            Self::File { path, saves } => {
                write!(out, "{} {}", if *saves { "save as" } else { "open" }, quoted(path))
            }
            Self::Write { value, caret, new_line } => {
                let line = if *new_line { " on a new line" } else { "" };
                let place =
                    if *caret == Caret::Here { String::new() } else { format!(" at the {}", lower(caret)) };
                write!(out, "type {}{line}{place}", quoted(value))
            }
            Self::SignIn(account) => match &account.name {
                Some(name) => write!(out, "sign in as \"{name}\""),
                None => out.write_str("sign in"),
            },
            Self::Press { target, manner, longer } => {
                let verb = match manner {
                    Manner::Click => "click",
                    Manner::Visit => "go to",
                    Manner::Double => "double-click",
                    Manner::Right => "right-click",
                    Manner::Hover => "hover over",
                };
                write!(out, "{verb} {target}")?;
                longer
                    .first()
                    .map_or(Ok(()), |longer| write!(out, " (or {}, if the page has it)", longer.target))
            }
            Self::Submit(_) => out.write_str("submit the form"),
            Self::Set { value, field, way } => {
                let verb = match way {
                    Way::Type => "enter",
                    Way::Choose => "choose",
                    Way::Attach => "attach",
                };
                write!(out, "{verb} {}{}", quoted(value), within(field))
            }
            Self::Tick { target, on } => write!(out, "{} {target}", if *on { "tick" } else { "untick" }),
            Self::FillForm => out.write_str("fill in the form"),
            Self::Search { value, field } => write!(out, "search for {}{}", quoted(value), within(field)),
            Self::Key(keys) => write!(out, "press the {keys} key"),
            Self::Download { target, output: Some(output) } => write!(out, "download {target} as {output}"),
            Self::Download { target, output: None } => write!(out, "download {target}"),
            Self::Drag { from, to } => write!(out, "drag {from} to {to}"),
            Self::Scroll { way, pane } => write!(out, "scroll {}{}", lower(way), within(pane)),
            Self::Back => out.write_str("go back"),
            Self::SwitchTab(Tab::Titled(title)) => write!(out, "switch to the tab {}", quoted(title)),
            Self::SwitchTab(tab) => write!(out, "switch to the {} tab", lower(tab)),
            Self::CloseTab => out.write_str("close the tab"),
            Self::Screenshot => out.write_str("take a screenshot"),
            Self::Pause { milliseconds } => write!(out, "wait {} s", *milliseconds as f64 / 1000.0),
            Self::WaitUntil(condition) => write!(out, "wait until {condition}"),
            Self::Check(condition) => write!(out, "check that {condition}"),
            Self::Answer { accept } => {
                write!(out, "{} the dialog", if *accept { "accept" } else { "dismiss" })
            }
            Self::Read { what, name } => write!(out, "read {what} as {name}"),
            Self::If { condition, then, otherwise } => {
                write!(out, "if {condition}: {}", joined(then, ", "))?;
                if otherwise.is_empty() {
                    Ok(())
                } else {
                    write!(out, "; otherwise: {}", joined(otherwise, ", "))
                }
            }
            Self::ForEach { items, all_pages, body } => {
                let pages = if *all_pages { " on every page" } else { "" };
                let items = items.to_string().trim_start_matches("the ").replace("in the row for", "with");
                write!(out, "for each {items}{pages}: {}", joined(body, ", "))
            }
            Self::Repeat { times, body } => write!(out, "{times} times: {}", joined(body, ", ")),
            Self::Stop => out.write_str("stop"),
            Self::Avoid(words) => write!(out, "leave \"{words}\" alone"),
            Self::Remark => out.write_str("ignored, as it asks for nothing"),
            Self::Ask { task, .. } => write!(out, "ask the model to {task}"),
            Self::Unparsed { left_over } => write!(out, "not understood: \"{left_over}\""),
        }
    }
}
