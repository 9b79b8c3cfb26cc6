//! The sentences that might do a beat, best first.

use super::beats::Beat;
use super::pointing::Pointer;
use super::replay::Recording;
use super::row::{Row, Setting};
use super::{choosing, quoting, reads};
use crate::ground::slots::{self, Shape};
use crate::ground::view::View;
use crate::plan::Template;
use crate::words::{listed, plain};
use steadyhand_core::action::{Action, Aim, Press, Purpose, Source};
use steadyhand_core::page::Role;
use steadyhand_core::value::Value;

pub(super) struct Wording {
    pub line: String,
    /// How many beats after the first it must also do.
    pub further: usize,
}

fn each(phrases: impl IntoIterator<Item = String>, sentence: impl Fn(&str) -> String) -> Vec<String> {
    phrases.into_iter().map(|phrase| sentence(&phrase)).collect()
}

pub(super) fn all(recording: &Recording, next: usize, row: &Row) -> Vec<Wording> {
    let beats = &recording.beats[next..];
    let (further, joint) = joint(beats, row).unwrap_or_default();
    let joint = joint.into_iter().map(|line| Wording { line, further });
    joint.chain(single(&beats[0], row).into_iter().map(|line| Wording { line, further: 0 })).collect()
}

/// One sentence for several beats: a search, a choice from a menu, a list read across its pages.
fn joint(beats: &[Beat], row: &Row) -> Option<(usize, Vec<String>)> {
    let (first, second) = (&beats[0], beats.get(1).filter(|second| !second.signs_in)?);
    let view = View::new(&first.page);
    let pointer = Pointer { view: &view, row, at: first.at()?, depends_on: &[] };
    if choosing::is_search(first, second) {
        let fields = pointer.labels().into_iter().map(|label| format!(" in {label}"));
        let fields: Vec<String> = std::iter::once(String::new()).chain(fields).collect();
        let search = |value: &String| each(fields.clone(), |field| format!("Search for {value}{field}."));
        return Some((1, values(first, row).iter().flat_map(search).collect()));
    }
    let turns = beats.iter().take_while(|beat| beat.turns_page()).count();
    if let Some(read) =
        beats.get(turns).filter(|read| turns > 0 && matches!(read.action, Action::Extract { .. }))
    {
        return Some((turns, reads::lines(read, row)));
    }
    let option = second.at().filter(|&at| second.is_click() && second.page.nodes[at].role == Role::Option)?;
    let open = View::new(&second.page);
    let option = Pointer { view: &open, row, at: option, depends_on: &second.depends_on }
        .labels()
        .into_iter()
        .next()?;
    // A list that is named after its present choice has another name for the next row.
    let is_opener = first.is_click() && view[pointer.at].expanded == Some(false);
    is_opener.then(|| (1, each(pointer.labels(), |list| format!("Choose {option} from {list}."))))
}

fn single(beat: &Beat, row: &Row) -> Vec<String> {
    let view = View::new(&beat.page);
    let pointer = |at| Pointer { view: &view, row, at, depends_on: &beat.depends_on };
    let phrases = |aim: Aim| match aim {
        Aim::Element(target) => {
            beat.page.position(target).map(pointer).map(|own| own.phrases(&own.labels())).unwrap_or_default()
        }
        _ => Vec::new(),
    };
    let fixed = |lines: &[&str]| lines.iter().map(|line| (*line).to_owned()).collect::<Vec<_>>();
    let is_literal = matches!(beat.action.value(), Some(Source::Literal(value)) if !matches!(value, Value::Boolean(_)))
        && values(beat, row).iter().any(|value| !value.contains('{'));
    if beat.at().is_some_and(|at| pointer(at).is_judged(is_literal)) {
        return Vec::new();
    }
    match &beat.action {
        Action::Navigate { url } if let Some(app) = steadyhand_core::app::name_in(url) => {
            vec![format!("Open the {} desktop app.", quoting::tame(app))]
        }
        Action::Navigate { url } => {
            let has_password = url::Url::parse(url).is_ok_and(|url| url.password().is_some());
            let address = row.address(url, &beat.depends_on);
            let lines = [format!("Open {address}."), format!("Open {address}"), format!("Open <{address}>.")];
            if has_password { Vec::new() } else { lines.into() }
        }
        Action::Back => fixed(&["Go back."]),
        Action::CloseTab => fixed(&["Close the tab."]),
        Action::SwitchTab { index } => {
            let title = beat
                .page
                .tabs
                .get(*index)
                .map(|tab| quoting::label(&row.template(&tab.title, Setting::default())));
            let titled = each(title, |title| format!("Switch to the {title} tab."));
            [fixed(&["Switch to the first tab.", "Switch to the new tab."]), titled].concat()
        }
        Action::Click { .. } if beat.page.prompt.is_some() => {
            fixed(&["Accept the confirmation.", "Dismiss the confirmation."])
        }
        Action::Click { aim, press, modifiers } if modifiers.is_empty() => {
            let verb = match press {
                Press::Single => "Click",
                Press::Double => "Double-click",
                Press::Right => "Right-click",
            };
            let clicks = each(phrases(*aim), |target| format!("{verb} {target}."));
            [beat.at().map(|at| dismissals(beat, &pointer(at))).unwrap_or_default(), clicks].concat()
        }
        Action::Hover { aim } => {
            let aim = aim.target().map_or(*aim, Aim::Element);
            each(phrases(aim), |target| format!("Hover over {target}."))
        }
        Action::Drag { from, to, .. } => {
            let end = to.target().and_then(|target| beat.page.position(target)).map(pointer);
            let labels = end.as_ref().map(Pointer::labels).unwrap_or_default();
            let ends: Vec<String> = labels.into_iter().chain(phrases(*to).into_iter().take(4)).collect();
            let starts = beat.at().map(|at| pointer(at).labels()).unwrap_or_default();
            let starts = starts.into_iter().filter(|label| label.contains('{')).chain(phrases(*from)).take(8);
            starts.flat_map(|start| each(ends.clone(), |end| format!("Drag {start} to {end}."))).collect()
        }
        Action::Key { keys, .. } => {
            let keys = quoting::tame(keys);
            vec![format!("Press {}.", keys.replace("Control", "Ctrl")), format!("Press the {keys} key.")]
        }
        Action::Download { target, output } => {
            let name = output.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
            each(phrases(Aim::Element(*target)), |file| format!("Download {file}{name}."))
        }
        Action::Set { .. } => beat.at().map(|at| entries(beat, &pointer(at))).unwrap_or_default(),
        Action::Extract { .. } => reads::lines(beat, row),
        _ => Vec::new(),
    }
}

/// A notice may not come for the next row.
fn dismissals(beat: &Beat, pointer: &Pointer) -> Vec<String> {
    const DISMISSING: &str =
        "close|dismiss|got it|no thanks|not now|later|maybe later|remind me later|skip|skip tour|x|";
    let view = pointer.view;
    let words = plain(view[pointer.at].label()).join(" ");
    let notice = view.ancestors(pointer.at).find(|&at| matches!(view[at].role, Role::Dialog | Role::Message));
    let is_only_way_out = notice.is_some_and(|notice| {
        view.subtree(notice)
            .all(|at| at == pointer.at || !view[at].role.is_pressable() && !view[at].role.is_field())
    });
    let dismisses = crate::ground::notice::in_the_way(view)
        .is_some_and(|own| own.way_out == pointer.at && own.is_news)
        || listed(DISMISSING, &words) && notice.is_some()
        || listed("got it|dismiss|no thanks|not now", &words)
        || listed("ok|okay|continue|i understand", &words) && is_only_way_out;
    if !dismisses
        || !beat.is_click()
        || beat.purpose == Purpose::Submit
        || pointer.view.row_of(pointer.at).is_some()
    {
        return Vec::new();
    }
    let targets: Vec<String> = pointer.phrases(&pointer.labels()).into_iter().take(6).collect();
    let texts = notice
        .into_iter()
        .flat_map(|notice| view.subtree(notice))
        .filter(|&at| !view[at].role.is_pressable());
    let signs =
        texts.filter_map(|at| pointer.quoted(&view[at].name, true)).take(1).chain(["a dialog".to_owned()]);
    let by_sign =
        signs.flat_map(|sign| each(targets.clone(), |target| format!("If {sign} is shown, click {target}.")));
    each(targets.first().cloned(), |target| format!("If {target} is shown, click it."))
        .into_iter()
        .chain(by_sign)
        .collect()
}

/// Ways to give what an entry puts in its field.
pub(super) fn values(beat: &Beat, row: &Row) -> Vec<String> {
    let caption = beat.node().map_or("", |node| node.label());
    let setting = Setting { depends_on: &beat.depends_on, caption, is_fixture: false };
    let whole = |name: &String| quoting::hole(name);
    match beat.action.value() {
        Some(Source::Input(name)) => vec![whole(name)],
        Some(source @ (Source::Derived { value, .. } | Source::Literal(value))) => {
            let composed = row.composed(&value.to_string(), &beat.depends_on);
            let is_all_inputs =
                composed.names().count() > 1 && plain(&composed.fill(|_| String::new())).is_empty();
            let text = match value {
                Value::Boolean(_) => Template::default(),
                _ if is_all_inputs || matches!(source, Source::Derived { .. }) => composed,
                _ => row.template(&value.to_string(), setting),
            };
            let inputs = beat.depends_on.iter().map(whole);
            inputs.chain(if text.is_empty() { Vec::new() } else { quoting::literal(&text) }).collect()
        }
        _ => Vec::new(),
    }
}

fn entries(beat: &Beat, pointer: &Pointer) -> Vec<String> {
    let (view, row) = (pointer.view, pointer.row);
    let node = &view[pointer.at];
    let given =
        beat.action.value().map(|source| super::same::resolved(source, row.inputs)).unwrap_or_default();
    let is_tick = matches!(node.role, Role::Checkbox | Role::Radio);
    let slots = slots::all(view);
    let group = slots.iter().find(|slot| slot.shape != Shape::Single && slot.nodes.contains(&pointer.at));
    let mut values = values(beat, row);
    if is_tick && pointer.record_names().is_empty() {
        let named = pointer
            .labels()
            .into_iter()
            .take(1)
            .filter(|label| label.starts_with('{') || group.is_some() && node.role == Role::Radio);
        values.extend(named);
    }
    let mut lines = Vec::new();
    for value in &values {
        // The inputs that are not in the value chose the field.
        let others: Vec<String> =
            beat.depends_on.iter().filter(|name| !quoting::names(value, name)).cloned().collect();
        let field = Pointer { depends_on: &others, ..*pointer };
        let sentence = |field: &str, shape: Shape| match (node.role, shape) {
            (Role::File, _) => format!("Attach {value} to {field}."),
            (_, Shape::DateParts) => format!("Enter {value} in {field}."),
            (Role::Checkbox, Shape::Single) | (Role::Slider | Role::Cell, _) => {
                format!("Set {field} to {value}.")
            }
            (Role::Select | Role::Combobox | Role::Radio | Role::Checkbox, _) => {
                format!("Choose {value} in {field}.")
            }
            _ => format!("Enter {value} in {field}."),
        };
        if let Some(group) = group {
            let labels =
                [&group.label, &node.field].into_iter().filter_map(|label| field.quoted(label, true));
            let phrases = field.phrases(&labels.collect::<Vec<_>>());
            lines.extend(each(phrases.into_iter().take(12), |field| sentence(field, group.shape)));
        }
        if node.role != Role::Radio {
            let mut labels = field.labels();
            labels.retain(|label| !quoting::names(value, label.trim_matches(['{', '}'])));
            let phrases = field.phrases(&labels);
            lines.extend(each(phrases.iter().cloned(), |field| sentence(field, Shape::Single)));
            lines.extend(each(phrases.into_iter().take(1), |field| format!("Set {field} to {value}.")));
        }
        if node.label().is_empty() && others.is_empty() && pointer.record_names().is_empty() {
            lines.push(format!("{} {value}.", if node.role == Role::File { "Attach" } else { "Enter" }));
        }
    }
    let verb = match given {
        Value::Boolean(true) if node.role == Role::Radio => "Select",
        Value::Boolean(true) if is_tick => "Tick",
        Value::Boolean(false) if is_tick => "Untick",
        _ if values.is_empty() && given.to_string().is_empty() => "Clear",
        _ => return lines,
    };
    [lines, each(pointer.phrases(&pointer.labels()), |target| format!("{verb} {target}."))].concat()
}
