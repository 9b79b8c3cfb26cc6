//! Opens and saves files in an app, through its file picker.

use super::pass::{Flow, Pass};
use crate::intent::Intent;
use crate::plan::{Command, Kind, Manner, Phrase, Piece, Step, Template, Way};
use crate::words::{listed, mentions, plain, same_text};
use std::path::Path;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Proposal, Purpose};
use steadyhand_core::page::{OPENING, PATH, Role, SAVING};
use steadyhand_core::value::Value;

const ACCEPTING: &str = "ok|open|save|select|choose";

/// It has a folder or an ending.
fn looks_like_a_file(value: &Value) -> bool {
    let text = value.to_string();
    let has_ending = text
        .rsplit_once('.')
        .is_some_and(|(_, end)| (1..=7).contains(&end.len()) && end.contains(char::is_alphabetic));
    matches!(value, Value::File(_)) || text.contains(['/', '\\']) || has_ending
}

impl Pass<'_> {
    /// The picker in front, and its box for the file.
    pub fn picker(&self) -> Option<(usize, usize)> {
        let dialog =
            self.view.dialog().filter(|&at| [OPENING, SAVING].contains(&self.view[at].kind.as_str()))?;
        Some((dialog, self.view.subtree(dialog).find(|&at| self.view[at].kind == PATH)?))
    }

    /// A file manager's box for the folder that it shows.
    pub fn location(&self) -> Option<usize> {
        let view = self.view;
        view.with_role(Role::Textbox).find(|&at| view[at].value.starts_with('/') && view.in_navigation(at))
    }

    /// "Go back up to Documents", from a folder inside it.
    pub fn folder_above(&self, target: &Phrase) -> Option<Template> {
        let (here, name) = (Path::new(&self.view[self.location()?].value), self.wanted(target).pop()?.label);
        let folder =
            here.ancestors().skip(1).find(|folder| folder.file_name().is_some_and(|own| *own == *name))?;
        Some(Template::text(folder.to_str()?))
    }

    pub fn in_picker(&mut self, step: &Step) -> Option<Flow> {
        let (dialog, _) = self.picker()?;
        let saves = self.view[dialog].kind == SAVING;
        let view = self.view;
        // An app may add fields of its own, such as a drop-down called Location.
        let is_another = |field: &Phrase| {
            view.subtree(dialog).any(|at| {
                view[at].role.is_field() && view[at].kind != PATH && same_text(&view[at].name, &field.label())
            }) && !field.label().is_empty()
        };
        match &step.command {
            Command::Set { field: Some(field), .. } if is_another(field) => None,
            Command::File { path, saves: false } if saves => Some(self.go_to_folder(step, path)),
            Command::Set { value, field: Some(field), .. }
                if saves
                    && mentions(&field.written, "folder|directory")
                    && !mentions(&field.written, "name") =>
            {
                Some(self.go_to_folder(step, value))
            }
            Command::Set { value, field, .. } => {
                let words = field.as_ref().map_or("name", |field| &field.written);
                let is_the_file = mentions(
                    words,
                    "name|filename|location|path|picker|chooser|dialog|file|folder|window|list",
                ) && !mentions(words, "type|types|format|filter");
                let is_the_file = is_the_file || matches!(self.value(value), Value::File(_));
                let is_chosen = matches!(step.command, Command::Set { way: Way::Choose, .. })
                    && self.is_listed(&self.value(value));
                (is_the_file && !(is_chosen && self.is_accepted_later(step, dialog)))
                    .then(|| self.name_file(step, value))
            }
            Command::Press { target, .. } if listed(ACCEPTING, &target.label().to_lowercase()) => {
                Some(self.accept(step, dialog))
            }
            Command::Press {
                target,
                manner: manner @ (Manner::Click | Manner::Visit | Manner::Double),
                ..
            } => {
                let mut labels = target.readings.iter().rev().map(|reading| &reading.label);
                let file = labels.find(|label| {
                    !self.value(label).to_string().starts_with("file ")
                        && looks_like_a_file(&self.value(label))
                })?;
                let is_clicked = self.is_listed(&self.value(file))
                    && (*manner != Manner::Click || self.is_accepted_later(step, dialog));
                (!is_clicked).then(|| self.name_file(step, file))
            }
            Command::Answer { accept: true } | Command::Submit(_) => Some(self.accept(step, dialog)),
            _ => None,
        }
    }

    /// A folder that is only selected in a picker is not the one that the file goes in or comes from.
    pub fn is_folder_on_the_way(&self, step: &Step, name: &str) -> bool {
        self.picker().is_some_and(|(dialog, _)| {
            !looks_like_a_file(&Value::Text(name.to_owned()))
                && (self.view[dialog].kind == SAVING || !self.is_accepted_later(step, dialog))
        })
    }

    fn is_accepted_later(&self, step: &Step, dialog: usize) -> bool {
        let saves = self.view[dialog].kind == SAVING;
        let accepts = |later: &&Step| match &later.command {
            Command::Press { target, .. } => {
                let is_its_button = |at: usize| {
                    self.view[at].role == Role::Button
                        && plain(self.view[at].label()) == plain(&target.label())
                };
                target.label().eq_ignore_ascii_case("ok") || self.view.subtree(dialog).any(is_its_button)
            }
            Command::Key(keys) => keys == "Enter",
            Command::Submit(_) => saves,
            Command::Answer { .. } => !matches!(step.command, Command::File { .. }),
            _ => false,
        };
        let stays = |later: &&Step| match &later.command {
            Command::Press { target, .. } => target.plainest().is_none_or(|own| own.kind != Some(Kind::Menu)),
            command => !matches!(command, Command::Open(_) | Command::File { .. }),
        };
        let ahead = if saves && !matches!(step.command, Command::File { .. }) { 3 } else { 1 };
        let deeds = self.later().filter(|later| later.command != Command::Remark);
        deeds.take(ahead).take_while(stays).any(|later| accepts(&later))
    }

    /// In a picker that saves, a folder that is not listed goes in front of the file's name.
    fn go_to_folder(&mut self, step: &Step, folder: &Template) -> Flow {
        let Some((_, name)) = self.picker().filter(|_| !self.is_outdated) else { return Flow::Observe };
        let value = self.value(folder);
        if !value.to_string().contains(['/', '\\']) {
            let target = Phrase::labelled(folder.clone());
            return self.instead(step, Command::Press { target, manner: Manner::Visit, longer: Vec::new() });
        }
        let file = self.view[name].value.rsplit(['/', '\\']).next().unwrap_or_default();
        let path = Template([folder.0.clone(), vec![Piece::Text(format!("/{file}"))]].concat());
        self.progress.entries.clear();
        let flow = self.put(step, &self.lone_slot(name), &path, Some(false));
        flow.unwrap_or(Flow::Observe)
    }

    /// Puts the file in the picker's box, and accepts it unless a later step does.
    fn name_file(&mut self, step: &Step, path: &Template) -> Flow {
        let Some((dialog, name)) = self.picker().filter(|_| !self.is_outdated) else { return Flow::Observe };
        let saves = self.view[dialog].kind == SAVING;
        if !self.is_accepted_later(step, dialog) {
            let accepting = Step { command: Command::Answer { accept: true }, ..step.clone() };
            self.progress.queue.insert(1, accepting.into());
        }
        let had_entries = self.progress.has_entries;
        let node = &self.view[name];
        let is_bare = !self.value(path).to_string().contains(['/', '\\']);
        let folder = node.value.rfind(['/', '\\']).map(|end| Piece::Text(node.value[..=end].to_owned()));
        let folder = folder.filter(|_| saves && is_bare && self.progress.filled.contains(&node.target));
        let path = &Template(folder.into_iter().chain(path.0.clone()).collect());
        let flow = self.put(step, &self.lone_slot(name), path, Some(false));
        // To name a file that is opened is to look for it.
        self.progress.has_entries = had_entries || saves;
        if let Some(last) = self.checkpoints.last_mut() {
            last.has_entries = had_entries || saves;
        }
        flow.unwrap_or(Flow::Observe)
    }

    fn accept(&mut self, step: &Step, dialog: usize) -> Flow {
        let view = self.view;
        let buttons =
            || view.subtree(dialog).filter(|&at| view[at].role == Role::Button && !view[at].concealed);
        let button = buttons().find(|&at| listed(ACCEPTING, &view[at].label().to_lowercase()));
        let button = button.or_else(|| buttons().find(|&at| view[at].kind == "submit"));
        let (purpose, last_submit) = match view[dialog].kind == SAVING {
            true => self.purpose(None, Intent::Decide, false),
            false => (Purpose::Browse, false),
        };
        if let Some(flow) = self.before_press(step, button, purpose, last_submit) {
            return flow;
        }
        self.done();
        let enter = Action::Key { target: None, keys: "Enter".into() };
        self.send(step, button.map_or(enter, |at| Action::click(view[at].target)), purpose, last_submit)
    }

    pub fn file(&mut self, step: &Step, path: &Template, saves: bool) -> Flow {
        let value = self.value(path);
        if self.picker().is_some() {
            // Earlier steps brought the picker up, and it lists the file.
            if !saves
                && !self.progress.attempt.has_waited
                && self.is_listed(&value)
                && self.picker().is_some_and(|(dialog, _)| !self.is_accepted_later(step, dialog))
            {
                let target = Phrase::labelled(path.clone());
                return self
                    .instead(step, Command::Press { target, manner: Manner::Double, longer: Vec::new() });
            }
            // No step has chosen a folder, so a bare name is first looked for in our own.
            let is_bare = !saves && matches!(&value, Value::Text(text) if !text.contains(['/', '\\']));
            let here = is_bare.then(|| Piece::Text("./".into()));
            return self.name_file(step, &Template(here.into_iter().chain(path.0.clone()).collect()));
        }
        if self.progress.attempt.has_waited {
            let what =
                format!("{} showed no file picker. Add the steps that open it.", self.view.whereabouts());
            return self.wait().unwrap_or_else(|| self.fail(step, Code::TargetNotFound, what));
        }
        if !saves && let Some(flow) = self.open_without_picker(step, path, &value) {
            return flow;
        }
        self.progress.attempt.sees_everything = true;
        if let Some(flow) = self.widen() {
            return flow;
        }
        let view = self.view;
        let asks_for_it = |&at: &usize| {
            let words = plain(view[at].label());
            let is_called = match (saves, words.first().map(String::as_str)) {
                (true, Some("save")) => words.last().is_some_and(|last| last == "as"),
                (false, Some("open")) => {
                    !mentions(view[at].label(), "recent|with|in|url|location|menu|terminal|settings")
                }
                _ => false,
            };
            let shows_a_list = view[at].expanded.is_some() || view[at].checked.is_some();
            is_called && view[at].role.is_pressable() && !shows_a_list && !view[at].covered
        };
        let control = view
            .all()
            .filter(asks_for_it)
            .min_by_key(|&at| (view[at].disabled, plain(view[at].label()).len(), view[at].concealed));
        if let Some(flow) = control.and_then(|at| self.reach(step, at)) {
            return flow;
        }
        (self.progress.attempt.has_waited, self.progress.attempt.sees_everything) = (true, false);
        let shortcut =
            Action::Key { target: None, keys: if saves { "Control+Shift+s" } else { "Control+o" }.into() };
        self.propose_press(Proposal::new(
            control.map_or(shortcut, |at| Action::click(view[at].target)),
            &step.text,
        ))
    }

    /// What is listed is opened by a double click, and a file manager has a box for where it is.
    fn open_without_picker(&mut self, step: &Step, path: &Template, value: &Value) -> Option<Flow> {
        let is_listed = self.is_listed(value);
        let location = self.location();
        if is_listed || !looks_like_a_file(value) || location.is_some() && !value.to_string().contains('/') {
            let target = Phrase::labelled(path.clone());
            return Some(
                self.instead(step, Command::Press { target, manner: Manner::Visit, longer: Vec::new() }),
            );
        }
        let location = location?;
        self.progress.queue.insert(1, Step { command: Command::Key("Enter".into()), ..step.clone() }.into());
        let flow = self.put(step, &self.lone_slot(location), path, Some(false));
        self.progress.has_entries = false;
        self.progress.searched = Some(value.clone());
        self.checkpoints.last_mut().into_iter().for_each(|last| last.clone_from(self.progress));
        Some(flow.unwrap_or(Flow::Next))
    }
}
