//! What steps mean in a desktop app, where that differs from a website.

use super::pass::{Flow, Pass};
use crate::ground::find::{EXACT, Found, Use, find};
use crate::ground::records;
use crate::ground::slots;
use crate::ground::wanted::{Area, Wanted};
use crate::plan::{Command, Manner, Phrase, Reading, Step, Tab, Template, Way};
use crate::words::{listed, mentions, plain};
use steadyhand_core::action::{Action, Proposal, Purpose, Source};
use steadyhand_core::app;
use steadyhand_core::page::{Node, Role};
use steadyhand_core::value::Value;

const WIDEST_SIDE_LIST: i32 = 340;

impl Pass<'_> {
    /// `None` leaves the step to be done as on a website.
    pub fn in_app(&mut self, step: &Step) -> Option<Flow> {
        if let Command::Press { target, manner, .. } = &step.command
            && let Some(flow) = self.switch_app(step, target, *manner)
        {
            return Some(flow);
        }
        if !self.view.page.is_app() {
            return None;
        }
        let needs_the_window = match &step.command {
            Command::Key(keys) => keys.starts_with("Control+"),
            command => matches!(command, Command::Answer { .. } | Command::Write { .. }),
        };
        if let Some(flow) = needs_the_window.then(|| self.menu_left_open(step)).flatten() {
            return Some(flow);
        }
        if let Some(flow) = self.in_picker(step).or_else(|| self.in_sheet(step)) {
            return Some(flow);
        }
        match &step.command {
            Command::Set { value, field, way: Way::Type } => self.type_in_app(step, value, field.as_ref()),
            Command::Set { value, field, way: Way::Choose }
                if field.as_ref().is_none_or(|field| !self.may_be_a_drop_down(field, value)) =>
            {
                self.select_listed(step, value)
            }
            Command::Press { target, manner, .. } => self.press_in_app(step, target, *manner),
            Command::Tick { target, on } => self.tick_cell(step, target, *on),
            Command::Search { value, field: None } if !mentions(&step.text, "search|filter") => {
                self.find_listed(value)
            }
            Command::Submit(verb) if verb == "save" => self.save(step),
            Command::Key(keys) if keys == "Control+s" => self.put_panel_away(step),
            Command::CloseTab | Command::Answer { accept: false } => self.close_in_app(step),
            Command::SwitchTab(Tab::Newest) if self.view.dialog().is_some() => Some(self.done()),
            _ => None,
        }
    }

    /// Does another command in the step's place.
    pub fn instead(&mut self, step: &Step, command: Command) -> Flow {
        self.progress.queue.pop_front();
        self.progress.attempt = Default::default();
        self.schedule(&[Step { command, ..step.clone() }]);
        Flow::Next
    }

    /// "Switch to Ledger" means the app, unless something here is called that.
    fn switch_app(&mut self, step: &Step, target: &Phrase, manner: Manner) -> Option<Flow> {
        let written = target.written.trim_start_matches("Start ").trim_start_matches("start ");
        let name = self.job.other_apps.iter().find(|name| written.contains(*name))?;
        if manner != Manner::Visit && written == target.written {
            return None;
        }
        if let Some(flow) = self
            .is_outdated
            .then_some(Flow::Observe)
            .or_else(|| self.widen())
            .or_else(|| self.show_as_list(step))
        {
            return Some(flow);
        }
        let is_here = self
            .view
            .all()
            .any(|at| crate::words::same_text(self.view[at].label().trim_end_matches(['.', '…']), name));
        (!is_here).then(|| self.instead(step, Command::Open(Template::text(app::address(name)))))
    }

    /// Icons are often drawn with nothing to read, and the same things as a list are not.
    pub fn show_as_list(&mut self, step: &Step) -> Option<Flow> {
        let view = self.view;
        let has_icons = |&at: &usize| {
            view[at].parent.is_some_and(|parent| mentions(&view[parent].name, "icon|icons|compact"))
        };
        view.with_role(Role::Canvas)
            .find(has_icons)
            .filter(|_| view.page.is_app() && view.dialog().is_none())?;
        if !matches!(
            step.command,
            Command::Press { .. }
                | Command::Read { .. }
                | Command::Drag { .. }
                | Command::Set { way: Way::Choose, .. }
        ) {
            return None;
        }
        let item = |names: &str| {
            view.all().find(|&at| {
                view[at].role == Role::MenuItem && listed(names, &plain(view[at].label()).join(" "))
            })
        };
        let is_untried = |at: &usize| !self.progress.attempt.pressed.contains(&view[*at].target);
        let list = item("list view|as list|view as list|view as detailed list|detailed list view|details");
        let at = list.filter(|&at| !view[at].concealed).or_else(|| item("view")).filter(is_untried)?;

        Some(self.press_aside(at, format!("Show the items as a list, for: {}", step.text)))
    }

    /// The row's values that could tell its record. The name of a file or a password is in no grid.
    pub fn telling_values(&self) -> Vec<Value> {
        let mut values = self.progress.own_values(self.job, self.inputs);
        let is_key =
            |value: &Value| self.job.tool.key.iter().any(|name| self.inputs.get(name) == Some(value));
        let is_shown = |value: &Value| !records::showing(self.view, std::slice::from_ref(value)).is_empty();
        values.retain(|value| {
            !self.view.page.is_app()
                || is_key(value)
                || self.progress.searched.as_ref() == Some(value)
                || is_shown(value)
        });
        values
    }

    /// "Find {name} in the list" needs no search where the list has it.
    fn find_listed(&mut self, value: &Template) -> Option<Flow> {
        if let Some(flow) = self.is_outdated.then_some(Flow::Observe).or_else(|| self.widen()) {
            return Some(flow);
        }
        let value = Some(self.value(value)).filter(|value| self.is_listed(value))?;
        self.progress.searched = Some(value);
        Some(self.done())
    }

    /// A grid's tick box may be just a cell, under the header that names it.
    fn tick_cell(&mut self, step: &Step, target: &Phrase, on: bool) -> Option<Flow> {
        let readings = self.wanted(target);
        readings.last().filter(|wanted| wanted.areas.iter().any(|area| matches!(area, Area::Row(_))))?;
        if self.is_outdated {
            return Some(Flow::Observe);
        }
        let cell = self.cell_named(&readings).filter(|&cell| self.view[cell].name.is_empty())?;
        let is_last = self.later().all(|later| later.command.intent().is_none());
        let purpose = if is_last && !self.job.verifying { Purpose::MaySubmit } else { Purpose::Browse };
        self.done();
        let action =
            Action::Set { target: self.view[cell].target, value: Source::Literal(Value::Boolean(on)) };
        self.propose(Proposal {
            purpose,
            last_submit: purpose.submits(),
            ..Proposal::new(action, &step.text)
        });
        Some(Flow::Observe)
    }

    fn may_be_a_drop_down(&self, field: &Phrase, value: &Template) -> bool {
        let slots = slots::all(self.view);
        let named = self.slots_named(&slots, &self.wanted(field), value).0;
        let is_box = |slot: &usize| self.view[slots[*slot].first()].role == Role::Textbox;
        field.written.contains(char::is_uppercase) && (named.is_empty() || !named.iter().all(is_box))
    }

    /// "Select {name}" is a click, where a list or a tree has that name.
    fn select_listed(&mut self, step: &Step, value: &Template) -> Option<Flow> {
        if let Some(flow) = self.is_outdated.then_some(Flow::Observe).or_else(|| self.show_as_list(step)) {
            return Some(flow);
        }
        let (view, slots, chosen) = (self.view, slots::all(self.view), self.value(value));
        let is_offered = slots.iter().any(|slot| !view[slot.first()].covered && slot.offers(view, &chosen));
        let has_list = || {
            let own = value.sole_name().and_then(|name| self.binding_of(name, &slots));
            own.is_some_and(|own| view[slots[own.slot].first()].role != Role::Textbox)
        };
        // What is to be selected is never typed into some box instead.
        let is_loose = matches!(step.command, Command::Set { field: None, .. })
            && matches!(chosen, Value::Text(_))
            && !has_list();
        if is_offered || !is_loose && !self.is_listed(&chosen) {
            return None;
        }
        Some(self.instead(
            step,
            Command::Press {
                target: Phrase::labelled(value.clone()),
                manner: Manner::Click,
                longer: Vec::new(),
            },
        ))
    }

    pub fn is_listed(&self, value: &Value) -> bool {
        let is_it = |node: &Node| {
            matches!(node.role, Role::Cell | Role::ListItem)
                && !node.covered
                && crate::words::same_text(&node.name, &value.to_string())
        };
        self.view.page.nodes.iter().any(is_it)
    }

    fn press_in_app(&mut self, step: &Step, target: &Phrase, manner: Manner) -> Option<Flow> {
        if self.is_outdated {
            return None;
        }
        if let Some(at) = self.spelled_out(step, target) {
            return Some(self.press_node(step, at, manner, false, 0));
        }
        if target.label().is_empty() && mentions(&target.written, "menu button|menu icon") {
            let target = Phrase::labelled(Template::text("hamburger"));
            return Some(self.instead(step, Command::Press { target, manner, longer: Vec::new() }));
        }
        let found = find(self.view, &self.wanted(target), Use::Press, &self.context());
        if let Some(flow) = self.open_menu_button(step, target, &found) {
            return Some(flow);
        }
        if found == Found::Nothing
            && let Some(target) = self.either_name(target)
        {
            return Some(self.instead(step, Command::Press { target, manner, longer: Vec::new() }));
        }
        if found == Found::Nothing
            && manner == Manner::Visit
            && let Some(path) = self.folder_above(target)
        {
            return Some(self.instead(step, Command::File { path, saves: false }));
        }
        if found == Found::Nothing
            && let Some(flow) = self.press_background(step, target, manner)
        {
            return Some(flow);
        }
        let is_described = (!target.written.contains(char::is_uppercase)
            || target.written.ends_with(" editor"))
            && self.means_document(&target.written);
        let drawn = self.view.with_role(Role::Canvas).find(|&at| self.view[at].focused);
        if let Some(at) =
            drawn.or_else(|| self.document()).filter(|_| is_described && manner == Manner::Click)
        {
            self.progress.has_acted = true;
            return Some(self.simply(step, Action::click(self.view[at].target)));
        }
        let readings = self.wanted(target);
        let is_in_row = readings.last().is_some_and(|wanted| wanted.seeks_record() && !wanted.is_value);
        let is_control = matches!(found, Found::One { at, .. } if self.view[at].role != Role::Cell);
        if let Some(cell) = self.cell_named(&readings).filter(|_| is_in_row && !is_control) {
            return Some(
                self.edit_after_click(cell).unwrap_or_else(|| self.press_node(step, cell, manner, true, 0)),
            );
        }
        // A folder is both among the places at the side and in the list.
        if let Found::Several(twins) = &found
            && let [place, listed] = twins[..]
            && (self.picker().is_some() || self.location().is_some())
            && self.view[place].name == self.view[listed].name
            && self.view[place].column.is_empty()
            && !self.view[listed].column.is_empty()
        {
            return Some(self.press_node(step, place, Manner::Click, true, 0));
        }
        let Found::One { at, .. } = found else { return None };
        let node = &self.view[at];
        // The press before has saved it all.
        let saves = mentions(node.label(), "save|write changes") && !mentions(node.label(), "as");
        if saves && node.disabled && self.turn.committed && !self.progress.has_entries {
            return Some(self.wait().unwrap_or_else(|| self.done()));
        }
        if !matches!(node.role, Role::Cell | Role::ListItem) {
            return None;
        }
        if manner == Manner::Double
            && node.role == Role::Cell
            && !node.column.is_empty()
            && mentions(&step.text, "cell|value")
            && let Some(flow) = self.edit_after_click(at)
        {
            return Some(flow);
        }
        if node.expanded.is_some() && mentions(&step.text, "expand|unfold|collapse") {
            let value = Source::Literal(Value::Boolean(!mentions(&step.text, "collapse")));
            return Some(self.simply(step, Action::Set { target: node.target, value }));
        }
        // In a list at the side, one click goes there.
        let list = self.view.enclosing(at, &[Role::Table, Role::List]);
        let is_main_list = list.is_some_and(|list| self.view[list].rect.width > WIDEST_SIDE_LIST);
        let opens = match manner {
            Manner::Visit => {
                mentions(&step.text, "open|into|folder") || is_main_list || self.picker().is_some()
            }
            Manner::Click => is_main_list && self.is_folder_on_the_way(step, &node.name),
            _ => false,
        };
        opens.then(|| {
            self.instead(
                step,
                Command::Press { target: target.clone(), manner: Manner::Double, longer: Vec::new() },
            )
        })
    }

    /// An app with no menu bar lists its commands only while its one menu button is pressed.
    fn open_menu_button(&mut self, step: &Step, target: &Phrase, found: &Found) -> Option<Flow> {
        let (view, label) = (self.view, target.label());
        let has_bar = view.with_role(Role::MenuItem).any(|at| view[at].expanded.is_some());
        if has_bar
            || view.dialog().is_some()
            || !label.starts_with(char::is_uppercase)
            || listed("Menu|Menu button", &label)
        {
            return None;
        }
        let Found::One { at, score: EXACT.. } =
            find(view, &[Wanted::labelled("Menu")], Use::Press, &self.context())
        else {
            return None;
        };
        let is_missing = matches!(found, Found::One { at: own, .. } if *own == at)
            || *found == Found::Nothing && mentions(&step.text, "menu|hamburger");
        (is_missing && !self.progress.attempt.pressed.contains(&view[at].target))
            .then(|| self.press_aside(at, format!("Open the menu, for: {}", step.text)))
    }

    /// The key that adds a row to those that are selected: "Ctrl+click {b}", or the {b} of "select {a} and {b}".
    pub fn held_for(&self, step: &Step, at: usize) -> &'static str {
        let view = self.view;
        if !view.page.is_app() {
            return "";
        }
        let goes_on = || {
            let list = view.enclosing(at, &[Role::Table, Role::List]).filter(|_| view[at].role.is_text());
            step.text.starts_with('{')
                && self.pressed_here().is_some()
                && !view[at].selected
                && list.is_some_and(|list| view.subtree(list).any(|other| view[other].selected))
        };
        step.held_key().or_else(|| goes_on().then_some("Control")).unwrap_or_default()
    }

    /// "+ (Add)" gives two names for one control. This is the phrase with the one that the window has.
    fn either_name(&self, target: &Phrase) -> Option<Phrase> {
        let (reading, label) = (target.plainest()?, target.label());
        let (outer, inner) = label.strip_suffix(')')?.split_once(" (").filter(|_| !label.contains('{'))?;
        let called = |name: &str| Phrase {
            written: name.to_owned(),
            readings: vec![Reading { label: Template::text(name), ..reading.clone() }],
        };
        let is_there = |phrase: &Phrase| {
            let found = find(self.view, &self.wanted(phrase), Use::Press, &self.context());
            matches!(found, Found::One { score: 0.85.., .. })
        };
        [outer, inner].map(called).into_iter().find(is_there)
    }

    /// "Click In Document": a label that the step has letter for letter, and of which only a part was taken for one.
    fn spelled_out(&self, step: &Step, target: &Phrase) -> Option<usize> {
        let (view, label) = (self.view, target.label());
        let words = step.text.split_once(' ')?.1.trim_start_matches("the ");
        let is_it = |&at: &usize| {
            let own = view[at].name.trim_end_matches(['.', '…']);
            view[at].role.is_pressable()
                && !view[at].covered
                && own.len() > label.len()
                && own.contains(&label)
                && words.strip_prefix(own).is_some_and(|rest| listed("|.| button", rest))
        };
        let mut found = view.shown().filter(is_it);
        found.next().filter(|_| found.next().is_none())
    }

    /// "Double-click the cell, type {x} and press Enter" is one entry.
    fn edit_after_click(&mut self, cell: usize) -> Option<Flow> {
        let next = self.progress.queue.get(1)?.clone();
        let Command::Set { value, field: None, way: Way::Type } = &next.command else { return None };
        self.done();
        if self.progress.queue.get(1).is_some_and(|last| last.command == Command::Key("Enter".into())) {
            self.progress.queue.remove(1);
        }
        Some(self.set_slot(&next, &self.lone_slot(cell), value))
    }

    /// A window with no button for it is saved by its menu or its shortcut.
    fn save(&mut self, step: &Step) -> Option<Flow> {
        if let Some(flow) = self.put_panel_away(step) {
            return Some(flow);
        }
        let view = self.view;
        let saves = |at: usize| {
            view[at].role == Role::Button
                && !view[at].covered
                && !view[at].disabled
                && !view.in_navigation(at)
                && mentions(view[at].label(), "save|ok|apply|submit|add")
        };
        let has_form =
            view.shown().any(saves) && !self.progress.filled.is_empty() && self.progress.has_entries;
        (!has_form && view.dialog().is_none()).then(|| self.instead(step, Command::Key("Control+s".into())))
    }
}
