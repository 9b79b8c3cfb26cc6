//! Where text goes in a desktop app: the document, the caret, or a box that has just come up.

use super::pass::{Flow, Pass};
use super::progress::Pressed;
use crate::ground::bind;
use crate::ground::find::confine;
use crate::ground::slots::{self, Shape, Slot};
use crate::ground::wanted::Area;
use crate::plan::{Caret, Command, Phrase, Step, Template};
use crate::words::{listed, mentions, plain};
use steadyhand_core::action::{Action, Proposal, Source};
use steadyhand_core::page::{DOCUMENT, Role};
use steadyhand_core::value::Value;
use steadyhand_core::{Code, app};

/// Words for the main text area.
pub(super) const DOCUMENT_WORDS: &str = "the|a|of|in|its|main|new|empty|blank|big|large|whole|entire|open|all|document|editor|editing|text|area|\
    pane|page|window|tab|file|note|node|body|box|content|contents|s";
const WHEREABOUTS: &str = "on|at|right|hand|side|middle|white|writing|typing|space|below";

impl Pass<'_> {
    pub fn document(&self) -> Option<usize> {
        let view = self.view;
        let areas = view.shown().filter(|&at| view[at].field == DOCUMENT && !view[at].covered);
        areas.max_by_key(|&at| view[at].rect.width * view[at].rect.height)
    }

    pub fn means_document(&self, words: &str) -> bool {
        let is_own = |word: &String| {
            listed(DOCUMENT_WORDS, word)
                || listed(WHEREABOUTS, word)
                || app::is_called(&self.view.page.app, word)
        };
        let is_label = |at: usize| {
            self.view[at].field != DOCUMENT
                && crate::words::same_text(&self.view[at].name, words.trim_start_matches("the "))
        };
        // `{page}` is a row's value, whatever the input is called.
        !words.contains('{')
            && words.contains(char::is_alphabetic)
            && (plain(words).iter().all(is_own) || words.ends_with(" editor"))
            && !self.view.shown().any(|at| self.view[at].role.is_field() && is_label(at))
    }

    pub fn lone_slot(&self, at: usize) -> Slot {
        Slot {
            shape: Shape::Single,
            nodes: vec![at],
            label: self.view[at].label().to_owned(),
            names: Vec::new(),
        }
    }

    /// "The whole name" or "the number" is in the one box that the dialog or the named part has.
    fn only_box(&self, field: &Phrase, template: &Template) -> Option<usize> {
        let (view, readings) = (self.view, self.wanted(field));
        let wanted = readings
            .last()
            .filter(|wanted| !wanted.label.contains(char::is_uppercase) && !wanted.seeks_record())?;
        if self.is_outdated
            || view.page.busy
            || self.slots_named(&slots::all(view), &readings, template).1 >= bind::SURE
        {
            return None;
        }
        let is_free = |&at: &usize| {
            matches!(view[at].role, Role::Textbox | Role::Combobox)
                && !(view[at].covered || view[at].read_only || view[at].disabled)
                && !self.progress.filled.contains(&view[at].target)
        };
        let mut boxes: Vec<usize> = view.shown().filter(is_free).collect();
        let is_placed = wanted.areas.iter().any(|area| matches!(area, Area::Under(_)));
        match view.dialog() {
            Some(dialog) => boxes.retain(|at| view.subtree(dialog).contains(at)),
            None if is_placed => confine(view, &mut boxes, wanted, &self.context()),
            None => boxes.retain(|&at| view[at].focused && view[at].fresh),
        }
        boxes.pop().filter(|_| boxes.is_empty())
    }

    /// Boxes laid out as a table: "the Width in the New row".
    fn box_in_grid(&self, field: &Phrase) -> Option<usize> {
        let (view, wanted) = (self.view, self.wanted(field).pop().filter(|_| !self.is_outdated)?);
        let row = wanted.areas.iter().find_map(|area| match area {
            Area::Row(values) if values.len() == 1 => Some(values[0].to_string()),
            _ => None,
        })?;
        let named = |name: &str, is_field: bool| {
            let is_it = |&at: &usize| {
                view[at].role.is_field() == is_field
                    && !view[at].covered
                    && plain(&view[at].name) == plain(name)
            };
            let mut found = view.shown().filter(is_it);
            found.next().filter(|_| found.next().is_none() && !name.is_empty()).map(|at| view[at].rect)
        };
        let (first, heading) = (named(&row, true)?, named(&wanted.label, false)?);
        view.with_role(Role::Textbox).find(|&at| {
            let own = view[at].rect;
            !view[at].covered
                && own.y == first.y
                && own.y > heading.y
                && (own.x..own.x + own.width).contains(&(heading.x + heading.width / 2))
        })
    }

    /// With no field named, text goes where the caret is.
    pub fn type_in_app(&mut self, step: &Step, template: &Template, field: Option<&Phrase>) -> Option<Flow> {
        let view = self.view;
        if let Some(field) =
            field.filter(|field| !self.means_document(&field.written) && !field.label().is_empty())
        {
            return self
                .box_in_grid(field)
                .or_else(|| self.only_box(field, template))
                .map(|at| self.set_slot(step, &self.lone_slot(at), template));
        }
        if let Some(flow) = self.is_outdated.then_some(Flow::Observe).or_else(|| self.wait_if_busy()) {
            return Some(flow);
        }
        if field.is_none() && self.keypad().is_some() {
            return Some(self.type_at_caret(step, None, template, ("", "")));
        }
        let slots = slots::all(view);
        let own =
            template.sole_name().and_then(|name| self.binding_of(name, &slots)).filter(|_| field.is_none());
        let is_bound =
            own.is_some_and(|own| own.score >= bind::SURE && view[slots[own.slot].first()].field != DOCUMENT);
        let takes_keys = |&at: &usize| {
            matches!(view[at].role, Role::Textbox | Role::Combobox) && !view[at].read_only
                || view[at].role == Role::Cell
        };
        let focused = view.shown().filter(takes_keys).rfind(|&at| view[at].focused && !view[at].covered);
        let has_caret = |&at: &usize| view[at].focused && !view[at].covered;
        let drawn = view.with_role(Role::Canvas).find(has_caret).filter(|_| focused.is_none());
        let focused = focused.filter(|&at| {
            let is_only_place = !self.progress.has_acted && self.document().is_none();
            view[at].kind == "multiline"
                || (self.pressed_here().is_some() || is_only_place) && self.progress.entries.is_empty()
        });
        // The last step has brought up a box in which to edit a cell or a name.
        let is_editing = focused.is_some_and(|at| {
            view[at].name.is_empty()
                && view[at].kind.is_empty()
                && view.dialog().is_none_or(|dialog| {
                    view.subtree(dialog).filter(|&own| view[own].role == Role::Textbox).count() <= 1
                })
                && self.pressed_here().is_some_and(|press| !press.seen.contains(&view[at].target))
        });
        // A box that the last step has just brought up.
        let is_prompt = |at: usize| {
            self.pressed_here().is_some_and(|press| press.prompts && !press.seen.contains(&view[at].target))
        };
        let is_new = |&at: &usize| {
            (view[at].fresh && view[at].value.is_empty() || is_prompt(at))
                && view[at].role == Role::Textbox
                && !view[at].covered
                && !self.lone_slot(at).is_search(view)
        };
        let revealed = || match view
            .shown()
            .filter(takes_keys)
            .filter(is_new)
            .filter(|at| !self.progress.filled.contains(&view[*at].target))
            .collect::<Vec<_>>()[..]
        {
            [only] if self.pressed_here().is_some() => Some(only),
            _ => None,
        };
        let at = match field {
            Some(field) if self.means_document(&field.written) => self.document().filter(|_| drawn.is_none()),
            Some(_) => return None,
            None if is_bound && !is_editing && !mentions(&step.text, "rename") => return None,
            None if drawn.is_some() => None,
            None => focused.or_else(revealed).or_else(|| self.document()),
        };
        let Some(at) = at else {
            view.with_role(Role::Canvas)
                .rfind(|&at| {
                    !view[at].covered && view.dialog().is_none_or(|own| view.subtree(own).contains(&at))
                })
                .filter(|_| field.is_none() || drawn.is_some())?;
            if mentions(&step.text, "replace|overwrite")
                && let Some(flow) = self.key_aside(step, drawn, "Control+a")
            {
                return Some(flow);
            }
            return Some(self.type_at_caret(step, None, template, ("", "")));
        };
        // The box in which a cell is being edited may not be listed.
        if view[at].role == Role::Cell {
            return Some(self.type_at_caret(step, None, template, ("", "")));
        }
        let is_behind_a_prompt = |press: &Pressed| press.prompts && press.seen.contains(&view[at].target);
        if field.is_none()
            && view[at].field == DOCUMENT
            && self.pressed_here().is_some_and(is_behind_a_prompt)
        {
            let what = format!(
                "{} shows no box for what the last step asks, and the text would go into the document. Do it with keys, or say \"in the document\".",
                view.whereabouts()
            );
            return self.wait().or_else(|| Some(self.fail(step, Code::TargetNotFound, what)));
        }
        let replaces = mentions(&step.text, "replace|overwrite|set|change|clear|fill|erase|empty the");
        if view[at].field == DOCUMENT && !view[at].value.is_empty() && !replaces && !self.progress.has_acted {
            let what = format!(
                "{} already holds text. First open a file or choose File > New, or say \"at the end\".",
                view.whereabouts()
            );
            return Some(self.fail(step, Code::ValueNotAccepted, what));
        }
        let is_filled_whole = view[at].value.is_empty()
            && (!mentions(&step.text, "type|write") || self.value(template).to_string().contains('\n'));
        // A file manager selects a name without its ending, for the new one to be typed over it.
        let has_ending = |name: &str| {
            name.rsplit_once('.').is_some_and(|(stem, end)| {
                !stem.is_empty()
                    && (2..=4).contains(&end.len())
                    && end.chars().all(|letter| letter.is_ascii_lowercase())
            })
        };
        let keeps_ending = is_editing
            && has_ending(&view[at].value)
            && self.is_listed(&Value::Text(view[at].value.clone()))
            && !self.value(template).to_string().contains('.');
        let adds = keeps_ending || self.pressed_here().is_some_and(|press| press.moves_caret);
        Some(match view[at].kind != "multiline" && !adds || replaces || is_filled_whole {
            true => self.set_slot(step, &self.lone_slot(at), template),
            false => self.type_at_caret(step, Some(at), template, ("", "")),
        })
    }

    /// A key that the step in hand needs first, once. `None` if it has been pressed.
    fn key_aside(&mut self, step: &Step, at: Option<usize>, keys: &str) -> Option<Flow> {
        let node = &self.view[at?];
        if self.progress.attempt.opened.iter().any(|own| own == keys) {
            return None;
        }
        self.progress.attempt.opened.push(keys.to_owned());
        let target = Some(node.target).filter(|_| node.role.is_field());
        self.propose(Proposal::new(Action::Key { target, keys: keys.to_owned() }, &step.text));
        Some(Flow::Observe)
    }

    /// `breaks` come before and after the value.
    pub fn type_at_caret(
        &mut self,
        step: &Step,
        at: Option<usize>,
        template: &Template,
        breaks: (&str, &str),
    ) -> Flow {
        let whole = template.sole_name().filter(|name| self.inputs.contains_key(*name) && breaks == ("", ""));
        let value = Value::Text(format!("{}{}{}", breaks.0, self.value(template), breaks.1));
        let value = match (whole, template.names().find(|name| self.inputs.contains_key(*name))) {
            (Some(input), _) => Source::Input(input.to_owned()),
            (None, Some(input)) => Source::Derived { input: input.to_owned(), value },
            (None, None) => Source::Literal(value),
        };
        self.progress.placed.extend(template.names().map(str::to_owned));
        (self.progress.has_entries, self.progress.has_acted) = (true, true);
        self.progress.unseen = at.is_none().then(|| self.echo_of(template)).flatten();
        self.simply(step, Action::Type { target: at.map(|at| self.view[at].target), value })
    }

    pub fn write(&mut self, step: &Step, template: &Template, caret: Caret, new_line: bool) -> Flow {
        let view = self.view;
        let focused =
            view.shown().rfind(|&at| view[at].focused && view[at].kind == "multiline" && !view[at].covered);
        let drawn = view.with_role(Role::Canvas).find(|&at| view[at].focused && !view[at].covered);
        let Some(at) = focused.or(drawn).or_else(|| self.document()) else {
            let what = format!("{} has no text area to write in. Name the field.", view.whereabouts());
            return self.wait().unwrap_or_else(|| self.fail(step, Code::TargetNotFound, what));
        };
        let keys = if caret == Caret::End { "Control+End" } else { "Control+Home" };
        if let Some(flow) = self.key_aside(step, Some(at).filter(|_| caret != Caret::Here), keys) {
            return flow;
        }
        if view[at].role == Role::Canvas {
            if new_line && caret == Caret::Start {
                self.progress
                    .queue
                    .insert(1, Step { command: Command::Key("Enter".into()), ..step.clone() }.into());
            } else if let Some(flow) = self.key_aside(step, Some(at).filter(|_| new_line), "Enter") {
                return flow;
            }
            return self.type_at_caret(step, None, template, ("", ""));
        }
        let text = &view[at].value;
        let breaks = match caret {
            _ if !new_line || text.is_empty() => ("", ""),
            Caret::End | Caret::Here if text.ends_with('\n') => ("", ""),
            Caret::Start => ("", "\n"),
            _ => ("\n", ""),
        };
        self.type_at_caret(step, Some(at), template, breaks)
    }
}
