//! Words a step for a model, where the reader could not do what was done.

use super::beats::Beat;
use super::pointing::Pointer;
use super::quoting::{self, holes, squeeze};
use super::row::Row;
use crate::ground::slots::{self, Shape};
use crate::ground::view::View;
use steadyhand_core::action::{Action, Aim, Source};
use steadyhand_core::page::Role;

const OPENING: &str = "Ask the model to ";
/// In words.
const LONGEST_REASON: usize = 40;

pub(super) fn line(beat: &Beat, row: &Row) -> String {
    let tasks = match beat.is_one_off {
        true => [one_off(beat, row), None, None],
        false => [judgement(beat, row), constant(beat, row), from_reason(beat, row)],
    };
    let task = tasks.into_iter().flatten().find(|task| row.leak_in(task).is_none()).unwrap_or_else(|| {
        let using = if beat.depends_on.is_empty() { "the job".into() } else { holes(&beat.depends_on) };
        format!("{} as {using} requires", beat.action.kind(beat.node()))
    });
    format!("{OPENING}{task}.")
}

/// Says what is to be chosen and by which inputs, but not what this row's choice was.
fn judgement(beat: &Beat, row: &Row) -> Option<String> {
    if let Action::Extract { output, .. } = &beat.action {
        return Some(format!("read the {} as {output}", output.replace('_', " ")));
    }
    let view = View::new(&beat.page);
    let shown = beat
        .at()
        .map(|at| Pointer { view: &view, row, at, depends_on: &[] }.record_names())
        .unwrap_or_default();
    let basis = if beat.depends_on.is_empty() { &shown } else { &beat.depends_on };
    let inputs = Some(holes(basis)).filter(|inputs| !inputs.is_empty())?;
    if matches!(beat.action, Action::Navigate { .. }) {
        return Some(format!("open the page for {inputs}"));
    }
    let at = beat.at().filter(|&at| view[at].role != Role::Canvas && (beat.is_entry() || beat.is_click()))?;
    let pointer = Pointer { view: &view, row, at, depends_on: &[] };
    let slots = slots::all(&view);
    let slot = slots.iter().find(|slot| slot.nodes.contains(&at));
    let field = slot.and_then(|slot| pointer.quoted(&slot.label, true));
    let record = match &shown[..] {
        [name, ..] if basis != std::slice::from_ref(name) => {
            format!(" in the row for {}", quoting::hole(name))
        }
        _ => String::new(),
    };
    Some(match (field, view[at].role) {
        (Some(field), Role::Checkbox) if slot.is_some_and(|slot| slot.shape == Shape::Single) => {
            format!("tick or untick {field}{record} to fit {inputs}")
        }
        (Some(field), Role::Textbox | Role::Slider | Role::File) => {
            format!("fill in {field}{record} from {inputs}")
        }
        (Some(field), _) => format!("choose the {field}{record} that fits {inputs}"),
        (None, _) if beat.depends_on.is_empty() && view[at].role.is_pressable() => {
            let verb = view[at]
                .label()
                .split(' ')
                .next()
                .filter(|verb| crate::intent::of(verb) != crate::intent::Intent::Unknown);
            let control = verb
                .and_then(|verb| pointer.quoted(verb, true))
                .unwrap_or_else(|| "the right control".into());
            format!("click {control} in the record for {inputs}")
        }
        (None, _) => {
            let is_list = |&above: &usize| {
                matches!(view[above].role, Role::Group | Role::List | Role::Menu | Role::Table | Role::Dialog)
            };
            let heading = (0..at).rfind(|&before| view[before].role == Role::Heading);
            let mut names = view.ancestors(at).filter(is_list).chain(heading);
            // A card's own name is this row's choice.
            let is_own = |above: usize| {
                view[above].role == Role::Group
                    && view.children(above).filter(|&inner| view[inner].role == view[at].role).count() < 2
            };
            let list =
                names.find_map(|above| pointer.quoted(&view[above].name, true).filter(|_| !is_own(above)));
            let list =
                list.filter(|_| record.is_empty()).map(|name| format!(" under {name}")).unwrap_or_default();
            let kind = super::pointing::kind(&view[at]).unwrap_or("item");
            let verb = if beat.is_entry() { "set" } else { "click" };
            format!("{verb} the {kind}{list}{record} that fits {inputs}")
        }
    })
}

/// Its reason may quote the value, which is known to be no input and so cannot be taken out.
fn one_off(beat: &Beat, row: &Row) -> Option<String> {
    if let Action::Extract { output, .. } = &beat.action {
        return Some(format!("work out the output {output}"));
    }
    let view = View::new(&beat.page);
    let pointer = Pointer { view: &view, row, at: beat.at().filter(|_| beat.is_entry())?, depends_on: &[] };
    let slot = slots::all(&view).into_iter().find(|slot| slot.nodes.contains(&pointer.at))?;
    let basis = if beat.depends_on.is_empty() { "this row".into() } else { holes(&beat.depends_on) };
    Some(format!("find the right value for {basis} and put it in {}", pointer.quoted(&slot.label, true)?))
}

/// What is the same for every row, but cannot be put so that the reader takes it.
fn constant(beat: &Beat, row: &Row) -> Option<String> {
    let view = View::new(&beat.page);
    let label = || Pointer { view: &view, row, at: beat.at()?, depends_on: &[] }.labels().into_iter().next();
    match &beat.action {
        Action::Set { value: Source::Literal(value), .. } => {
            Some(format!("set {} to {}", label()?, quoting::label(&row.scrubbed(&value.to_string(), &[]))))
        }
        Action::Navigate { url } => {
            let mut url = url::Url::parse(url).ok()?;
            url.set_password(None).and(url.set_username("")).ok()?;
            let place = row.scrubbed(&url[url::Position::BeforePath..], &[]);
            Some(format!("open {} at {}", quoting::label(&place), url.origin().ascii_serialization()))
        }
        Action::Click { aim: Aim::Element(_), .. } if beat.reason.trim().is_empty() && beat.is_click() => {
            Some(format!("click {}", label()?))
        }
        _ => None,
    }
}

fn from_reason(beat: &Beat, row: &Row) -> Option<String> {
    let reason = row.scrubbed(&beat.reason, &beat.depends_on);
    // One sentence, whatever the reason holds.
    let words = quoting::spelled(&reason, |text| quoting::tame(text).replace(['.', ';', '!', '?'], ","));
    let words = squeeze(&words).split(' ').take(LONGEST_REASON).collect::<Vec<_>>().join(" ");
    let mut letters = words.trim_matches([',', ' ']).chars();
    let task = letters.next()?.to_lowercase().chain(letters).collect::<String>();
    let unnamed: Vec<String> =
        beat.depends_on.iter().filter(|name| !quoting::names(&task, name)).cloned().collect();
    Some(if unnamed.is_empty() { task } else { format!("{task}, going by {}", holes(&unnamed)) })
}
