//! Makes any widget hold a value, and reads it back.

use crate::desk::{Ask, Element, Key, Kind, UNCOUNTED, WindowKind};
use crate::hands::{PATIENCE, not_ready, stale};
use crate::page::{Place, tidy};
use crate::scene::front;
use crate::surface::Desktop;
use std::path::Path;
use std::time::Duration;
use steadyhand_core::action::{Entry, Press};
use steadyhand_core::page::{Node, PATH, Role};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{
    DateOrder, FieldHints, Notation, Value, parse_value, pick_option, quoted, shows, spell,
};
use steadyhand_core::{Code, Problem, Result};

const SELECT_ALL: [Key; 2] = [Key::Control, Key::Character('a')];
const TYPING_PAUSE: Duration = Duration::from_millis(600);
const MOST_CHOICES: usize = 1000;

pub struct Widget<'a> {
    pub desktop: &'a Desktop,
    pub node: &'a Node,
    pub place: &'a Place,
    pub entry: &'a Entry,
}

/// The ways to put text in a box, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// The last character is a real key, for apps that listen only to those.
    AllButLast,
    Whole,
    Keys,
    SlowKeys,
}

/// With `~` spelled out, and from our own folder if it names a folder that is there.
fn full_path(written: &str) -> String {
    let at_home = written.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let folder = Path::new(written).parent().filter(|folder| folder.is_dir());
    let is_here = folder.is_some_and(|folder| folder != Path::new(".") || Path::new(written).exists());
    let here = || std::path::absolute(written).ok().filter(|_| is_here);
    at_home
        .or_else(here)
        .map_or_else(|| written.trim_start_matches("./").to_owned(), |path| path.display().to_string())
}

fn squeezed(text: &str) -> String {
    text.replace(char::is_whitespace, "")
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// A box with arrows puts its unit before or after the number: "7 characters", "€120.50".
fn without_unit(shown: &str) -> &str {
    let is_unit = |letter: char| !letter.is_ascii_digit();
    shown.trim_start_matches(|letter| is_unit(letter) && !"-−.".contains(letter)).trim_end_matches(is_unit)
}

impl Widget<'_> {
    fn hints(&self) -> FieldHints {
        let Node { kind, help, value, .. } = self.node.clone();
        FieldHints {
            kind,
            label: self.node.label().to_owned(),
            help,
            current: value,
            language: crate::language(),
        }
    }

    /// A box for a date takes `2026-04-03` as one, to be written in its own way.
    fn value(&self) -> Value {
        let is_for_dates = || {
            let reads_in = |order| {
                let notation = Notation { date_order: Some(order), ..Notation::default() };
                parse_value(&self.node.value, InputType::Date, &notation).is_ok_and(|own| own != Value::Empty)
            };
            let has_arrows = self.place.element.as_ref().is_some_and(|element| element.kind == Kind::Spinner);
            (has_arrows || self.node.label().to_lowercase().contains("date"))
                && [DateOrder::Dmy, DateOrder::Mdy].into_iter().any(reads_in)
        };
        match &self.entry.value {
            Value::Text(text) if text.len() == 10 && is_for_dates() => {
                text.parse().map_or_else(|_| self.entry.value.clone(), Value::Date)
            }
            value => value.clone(),
        }
    }

    fn text(&self) -> Result<String> {
        let text = spell(&self.value(), &self.hints())?;
        Ok(match self.node.kind.as_str() {
            PATH => full_path(&text),
            "multiline" => text.replace("\r\n", "\n"),
            _ => text.replace("\r\n", " ").replace(char::is_control, " "),
        })
    }

    pub fn shown(&self, element: &Element) -> String {
        let as_a_cell = || element.expanded.or(Some(element.checked == Some(true)));
        let state = if self.node.role.is_text() { as_a_cell() } else { element.checked };
        match (state, &self.entry.value) {
            (Some(on), Value::Boolean(_)) => if on { "yes" } else { "no" }.to_owned(),
            _ if self.node.role.is_text() && !element.name.is_empty() => tidy(&element.name),
            _ => element.value.clone(),
        }
    }

    pub fn holds(&self, shown: &str) -> bool {
        let text = self.text().unwrap_or_default();
        match (self.node.role, self.node.kind.as_str()) {
            // Qt does not even tell its length.
            (_, "password") => {
                shown.is_empty() || shown == UNCOUNTED || shown.chars().count() == text.chars().count()
            }
            (_, PATH) => shown == text,
            (Role::Select, _) if self.other_folder().is_some() => {
                Path::new(&text).file_name().is_some_and(|name| name == shown)
            }
            (Role::Select, _) => {
                let chosen = pick_option(&self.entry.value, &self.node.options).ok();
                chosen.map_or_else(
                    || pick_option(&self.entry.value, &[tidy(shown)]).is_ok(),
                    |at| self.node.options[at] == tidy(shown),
                )
            }
            _ => {
                // An app for accounts puts in the minus of an expense by itself.
                let is_figure =
                    self.place.element.as_ref().is_some_and(|element| element.kind == Kind::Spinner);
                let figures = [shown, shown.strip_prefix('-').unwrap_or(shown)].map(without_unit);
                let is_same = |figure: &str| {
                    shows(&self.entry.value, figure, &self.hints())
                        || text.parse::<f64>().is_ok_and(|own| figure.replace(',', "").parse() == Ok(own))
                };
                shows(&self.value(), shown, &self.hints()) || is_figure && figures.into_iter().any(is_same)
            }
        }
    }

    fn refusal(&self, why: &str) -> Problem {
        let message = format!(
            "{} {why}. Check that the row's value is one that the field takes.",
            self.node.describe()
        );
        Problem::new(Code::ValueNotAccepted, message)
    }

    fn confirm(&self, shown: String) -> Result<String> {
        match self.holds(&shown) {
            true => Ok(shown),
            false if self.entry.concealed || self.node.is_password() => {
                Err(self.refusal("did not take the value"))
            }
            false => {
                let entered = quoted(&self.entry.value.to_string());
                Err(self.refusal(&format!("shows {} after {entered} was entered", quoted(&shown))))
            }
        }
    }

    async fn read(&self, id: u64) -> Result<String> {
        Ok(self.shown(&self.desktop.current(id).await?))
    }

    async fn press(&self, keys: &[Key]) -> Result<()> {
        self.desktop.press(self.place.window, keys).await
    }

    async fn click(&self) -> Result<()> {
        let point = self.desktop.reach(self.place, None).await?;
        self.desktop.push(self.place, point).await?;
        self.desktop.settle().await
    }

    /// Returns what it then shows.
    pub async fn set(&self) -> Result<String> {
        let desktop = self.desktop;
        let Some(seen) = &self.place.element else { return self.set_location().await };
        desktop.bring_forward(&desktop.window(self.place.window).await?).await?;
        let element = desktop.ready(seen).await?;
        match (self.node.role, &self.entry.value) {
            (Role::Cell | Role::ListItem, Value::Boolean(open)) if element.expanded.is_some() => {
                self.unfold(&element, *open).await
            }
            (Role::Cell | Role::ListItem, Value::Boolean(_)) if !self.spells_an_answer() => {
                self.tick(&element).await
            }
            (Role::Cell | Role::ListItem, _) => self.edit_cell(&element).await,
            (_, Value::Boolean(_)) if element.checked.is_some() => self.tick(&element).await,
            (Role::Select, _) if let Some(other) = self.other_folder() => {
                desktop.ask(element.id, Ask::SetText(other.clone())).await?;
                self.answer_picker().await?;
                desktop.settle_for(TYPING_PAUSE / 2).await?;
                self.confirm(self.read(element.id).await?)
            }
            (Role::Select, _) => self.choose(&element).await,
            (Role::Slider, _) => self.slide(&element).await,
            (Role::Textbox | Role::Combobox, _) if self.node.read_only => Err(self.refusal("is read-only")),
            (Role::Textbox | Role::Combobox, _) => self.write(&element).await,
            (role, Value::File(_)) if role.is_pressable() => self.attach().await,
            _ => Err(self.refusal("takes no such value")),
        }
    }

    /// The cell says yes or no in words.
    fn spells_an_answer(&self) -> bool {
        [true, false].into_iter().any(|on| shows(&Value::Boolean(on), &self.node.name, &self.hints()))
    }

    async fn tick(&self, element: &Element) -> Result<String> {
        if !self.holds(&self.shown(element)) {
            self.click().await?;
            // A click on a row's words may only select it.
            let is_row = matches!(element.kind, Kind::Cell | Kind::ListItem | Kind::TreeItem);
            if is_row && self.read(element.id).await.is_ok_and(|shown| !self.holds(&shown)) {
                self.press(&[Key::Character(' ')]).await?;
                self.desktop.settle().await?;
            }
        }
        if element.kind == Kind::MenuItem {
            self.desktop.close_popups(self.place.window).await.or_else(unless_stale)?;
        }
        // A menu may be thrown away as it closes, and a row may leave its list.
        match self.read(element.id).await {
            Err(problem) if problem.code == Code::TargetStale => Ok(self.entry.value.to_string()),
            shown => self.confirm(shown?),
        }
    }

    async fn unfold(&self, element: &Element, open: bool) -> Result<String> {
        let keys = if open { [Key::Right, Key::Character('+')] } else { [Key::Left, Key::Character('-')] };
        for key in keys {
            if !self.holds(&self.read(element.id).await?) {
                self.click().await?;
                self.press(&[key]).await?;
                self.desktop.settle().await?;
            }
        }
        self.read(element.id)
            .await
            .or_else(|problem| unless_stale(problem).map(|()| self.entry.value.to_string()))
    }

    async fn slide(&self, element: &Element) -> Result<String> {
        let number = self.entry.value.to_string().parse().map_err(|_| self.refusal("takes a number"))?;
        self.desktop.ask(element.id, Ask::SetNumber(number)).await?;
        self.confirm(self.read(element.id).await?)
    }

    /// Asks the list to choose. If it will not, its choices are gone through with the arrow keys.
    async fn choose(&self, element: &Element) -> Result<String> {
        let desktop = self.desktop;
        let options: Vec<String> = element.options.iter().map(|option| tidy(option)).collect();
        let known = if options.is_empty() { None } else { Some(pick_option(&self.entry.value, &options)?) };
        let is_chosen =
            |shown: &String| known.map_or_else(|| self.holds(shown), |at| options[at] == tidy(shown));
        desktop.close_popups(self.place.window).await?;
        if let Some(at) = known.filter(|_| !is_chosen(&element.value)) {
            desktop.ask(element.id, Ask::SetText(element.options[at].clone())).await?;
        }
        let mut passed = vec![self.read(element.id).await?];
        if !is_chosen(&passed[0]) {
            desktop.ask(element.id, Ask::Focus).await?;
            if !desktop.current(element.id).await?.focused {
                self.click().await?;
                desktop.close_popups(self.place.window).await?;
            }
            passed.clear();
        }
        // Each choice that is passed takes effect, and the first may be "New…", so the shortest way is taken.
        let (first, onward) = match known.zip(options.iter().position(|own| *own == tidy(&element.value))) {
            Some((to, from)) if to < from => (Key::Up, Key::Up),
            Some(_) => (Key::Down, Key::Down),
            None if options.first().is_some_and(|own| own.ends_with(['…', '.'])) => (Key::End, Key::Up),
            None => (Key::Home, Key::Down),
        };
        while !passed.last().is_some_and(is_chosen) {
            self.press(&[if passed.is_empty() { first } else { onward }]).await?;
            desktop.catch_up().await?;
            passed.push(self.read(element.id).await?);
            if passed.len() > MOST_CHOICES
                || matches!(&passed[..], [.., one, two, three] if one == two && two == three)
            {
                passed.dedup();
                return Err(pick_option(&self.entry.value, &passed)
                    .err()
                    .unwrap_or_else(|| self.refusal("did not take the choice")));
            }
        }
        desktop.settle().await?;
        self.read(element.id).await
    }

    async fn write(&self, element: &Element) -> Result<String> {
        let desktop = self.desktop;
        let text = self.text()?;
        if element.value == text && !element.password {
            return Ok(text);
        }
        if desktop.window(self.place.window).await?.kind == WindowKind::Popup {
            self.write_by(Way::Whole, element, &text).await?;
            desktop.settle().await?;
            return self.confirm(self.read(element.id).await?);
        }
        let ways: &[Way] = match element.kind {
            _ if self.node.kind == PATH => &[Way::Whole, Way::Keys],
            _ if element.password => &[Way::Keys, Way::SlowKeys],
            Kind::Spinner => &[Way::Keys, Way::AllButLast, Way::Whole],
            _ => &[Way::AllButLast, Way::Whole, Way::Keys, Way::SlowKeys],
        };
        let mut shown = element.value.clone();
        for &way in ways {
            desktop.focus_on(self.place, element).await?;
            if !self.write_by(way, element, &text).await? {
                continue;
            }
            // It takes its text in only when it is left.
            if element.kind == Kind::Spinner {
                self.press(&[Key::Tab]).await?;
            }
            desktop.settle().await?;
            shown = self.read(element.id).await?;
            if self.holds(&shown) {
                if matches!(way, Way::AllButLast | Way::Whole) && !element.multiline {
                    let place = Place { element: Some(element.clone()), ..self.place.clone() };
                    desktop.state.lock().untyped.push(place);
                }
                break;
            }
        }
        // A list is narrowed only once the typing has paused.
        let label = self.node.label().to_lowercase();
        if ["search", "filter"].iter().any(|word| label.contains(word)) && !label.ends_with(" for") {
            desktop.settle_for(TYPING_PAUSE).await?;
        }
        if self.node.kind != PATH {
            desktop.close_popups(self.place.window).await?;
        }
        self.confirm(shown)
    }

    /// Says whether the box can be written in that way.
    async fn write_by(&self, way: Way, element: &Element, text: &str) -> Result<bool> {
        let (desktop, window) = (self.desktop, self.place.window);
        let last = text.trim_end().char_indices().last().map_or(0, |(at, _)| at);
        let (given, typed) = match way {
            Way::AllButLast if !text.is_empty() => text.split_at(last),
            Way::Whole => (text, ""),
            _ => ("", text),
        };
        if way == Way::Whole || !given.is_empty() {
            if !desktop.ask(element.id, Ask::SetText(given.to_owned())).await? {
                return Ok(false);
            }
            if !typed.is_empty() {
                self.press(if element.multiline { &[Key::Control, Key::End] } else { &[Key::End] }).await?;
            }
        } else if element.password || !desktop.current(element.id).await?.value.is_empty() {
            self.press(&SELECT_ALL).await?;
            if typed.is_empty() {
                self.press(&[Key::Backspace]).await?;
            }
        }
        desktop.type_text(window, Some(element.id), typed, way == Way::SlowKeys).await?;
        Ok(true)
    }

    /// The text box that has the focus in this window, once there is one.
    async fn editor(&self, is_it: impl Fn(&Element) -> bool) -> Result<Option<Element>> {
        let desktop = self.desktop;
        desktop.settle().await?;
        let window = desktop.window(self.place.window).await?;
        let elements = desktop.timed(desktop.desk.tree(&window, false)).await?;
        let takes_text =
            |element: &Element| matches!(element.kind, Kind::Edit | Kind::Spinner) && element.focused;
        Ok(elements.into_iter().find(|element| takes_text(element) && is_it(element)))
    }

    /// GTK's picker shows a box for the file only when asked.
    async fn set_location(&self) -> Result<String> {
        if self.node.kind != PATH {
            return Err(self.refusal("takes no value"));
        }
        let desktop = self.desktop;
        // While it shows the recent files, it accepts no typed folder.
        if Path::new(&self.text()?).is_dir() {
            self.press(&[Key::Alt, Key::Home]).await?;
        }
        for attempt in 0..4 {
            if let Some(editor) = self.editor(|_| true).await? {
                return self.write(&editor).await;
            }
            // Where the picker is only a part of the dialog, it hears the keys only if it has the focus.
            if attempt == 1 {
                let window = desktop.window(self.place.window).await?;
                let elements = desktop.timed(desktop.desk.tree(&window, false)).await?;
                if let Some(files) = elements.iter().rfind(|element| element.kind == Kind::Table) {
                    desktop.ask(files.id, Ask::Focus).await?;
                }
            }
            self.press(&[Key::Control, Key::Character('l')]).await?;
        }
        Err(not_ready("The file picker shows no box for the file's name"))
    }

    async fn edit_cell(&self, cell: &Element) -> Result<String> {
        let desktop = self.desktop;
        let is_over_it = |editor: &Element| {
            let now = cell.rect.zip(editor.rect);
            now.is_none_or(|(cell, editor)| crate::geometry::overlap(cell, editor).is_some())
        };
        self.click().await?;
        let mut editor = self.editor(is_over_it).await?;
        if editor.is_none() {
            self.press(&[Key::Function(2)]).await?;
            editor = self.editor(is_over_it).await?;
        }
        // GTK edits at a second click.
        if editor.is_none() && cell.editable && !cell.selected {
            self.click().await?;
        }
        // A box that is not listed starts with its text selected, and in the grid these keys would empty every cell.
        if let Some(editor) = &editor
            && !desktop.ask(editor.id, Ask::SetText(String::new())).await?
        {
            self.press(&SELECT_ALL).await?;
            self.press(&[Key::Backspace]).await?;
        }
        desktop.type_text(self.place.window, editor.map(|editor| editor.id), &self.text()?, false).await?;
        desktop.close_popups(self.place.window).await?;
        self.press(&[Key::Enter]).await?;
        desktop.settle().await?;
        match self.read(cell.id).await {
            Ok(shown) => self.confirm(shown),
            // The grid was drawn anew.
            Err(_) => {
                let scene = desktop.read(&desktop.app()?, false).await?;
                let is_it = |node: &&Node| {
                    node.role == self.node.role && node.column == self.node.column && self.holds(&node.name)
                };
                self.confirm(
                    scene.page.nodes.iter().find(is_it).map(|node| node.name.clone()).unwrap_or_default(),
                )
            }
        }
    }

    /// Presses a button that asks for a file, and gives the picker that file.
    async fn attach(&self) -> Result<String> {
        self.click().await?;
        self.answer_picker().await
    }

    /// A drop-down of folders has a choice that asks for any other, which a whole path needs.
    fn other_folder(&self) -> Option<&String> {
        let other = self.node.options.iter().find(|option| option.trim_end_matches(['.', '…']) == "Other");
        other.filter(|_| self.entry.value.to_string().starts_with(['/', '~']))
    }

    async fn answer_picker(&self) -> Result<String> {
        let desktop = self.desktop;
        let has_picker = |windows: &[crate::desk::Window]| {
            front(windows)
                .is_some_and(|front| front.kind == WindowKind::Dialog && front.id != self.place.window)
        };
        desktop.await_windows(PATIENCE, has_picker).await?;
        let scene = desktop.read(&desktop.app()?, false).await?;
        let node = scene
            .page
            .nodes
            .iter()
            .rfind(|node| node.kind == PATH)
            .ok_or_else(|| self.refusal("asked for no file"))?;
        let picker = Widget { node, place: scene.places.get(&node.target).ok_or_else(stale)?, ..*self };
        let shown = Box::pin(picker.set()).await?;
        picker.press(&[Key::Enter]).await?;
        let has_closed = desktop.await_windows(PATIENCE, |windows| !has_picker(windows)).await?;
        if has_closed { Ok(shown) } else { Err(self.refusal("did not take the file")) }
    }

    /// What is typed into a drawn cell shows in another box.
    pub async fn confirm_echo(&self, echo: &Element) -> Result<()> {
        let has_it = squeezed(&self.desktop.current(echo.id).await?.value).contains(&squeezed(&self.text()?));
        if has_it { Ok(()) } else { Err(self.refusal("did not take all that was typed")) }
    }

    /// Types at the caret, and sees that all of it arrived.
    pub async fn insert(&self) -> Result<()> {
        let (desktop, window) = (self.desktop, self.place.window);
        let text = spell(&self.entry.value, &self.hints())?.replace("\r\n", "\n");
        let Some(seen) = self.place.element.as_ref().filter(|_| self.node.role.is_field()) else {
            if text.contains(char::is_control) {
                return Err(self.refusal("would take a line break or a tab for a command"));
            }
            // A calculator's key stays down for a moment, and misses a second press in that time.
            let mut run = String::new();
            for letter in text.chars() {
                if !letter.is_alphabetic() && letter != ' ' && run.contains(letter) {
                    desktop.type_text(window, None, &std::mem::take(&mut run), false).await?;
                    desktop.settle_for(TYPING_PAUSE / 3).await?;
                }
                run.push(letter);
            }
            return desktop.type_text(window, None, &run, false).await;
        };
        let text = if seen.multiline { text } else { text.replace(char::is_control, " ") };
        desktop.focus_on(self.place, seen).await?;
        let before = desktop.current(seen.id).await?.value;
        let count = |all: &str| squeezed(all).matches(&squeezed(&text)).count();
        for slowly in [false, true] {
            desktop.type_text(window, Some(seen.id), &text, slowly).await?;
            desktop.settle().await?;
            // The last character of a code may send it.
            let Some(after) = desktop.timed(desktop.desk.element(seen.id)).await? else { return Ok(()) };
            let added = after.value.chars().count().saturating_sub(before.chars().count());
            let has_replaced =
                added < text.chars().count() && after.value.contains(&text) && !after.value.contains(&before);
            // An app may put in its own quotes, capitals or signs.
            let tally = |all: &str| letters(all).matches(&letters(&text)).count();
            let is_restyled = added >= text.chars().count() && tally(&after.value) > tally(&before);
            if seen.multiline {
                desktop.close_popups(window).await?;
            }
            if seen.password
                || is_restyled
                || text.trim().is_empty()
                || count(&after.value) > count(&before)
                || has_replaced
                || squeezed(&after.value) == squeezed(&text)
            {
                return Ok(());
            }
            // A Backspace may be dropped too, and what stays would be kept by whoever types next.
            for _ in 0..2 * added {
                desktop.settle_for(PATIENCE / 50).await?;
                if desktop.current(seen.id).await?.value.chars().count() <= before.chars().count() {
                    break;
                }
                self.press(&[Key::Backspace]).await?;
            }
            desktop.settle_for(PATIENCE / 50).await?;
            if desktop.current(seen.id).await?.value != before {
                break;
            }
        }
        Err(self.refusal("did not take all that was typed"))
    }
}

fn unless_stale(problem: Problem) -> Result<()> {
    if problem.code == Code::TargetStale { Ok(()) } else { Err(problem) }
}

impl Desktop {
    /// A control that has the focus keeps its caret and selection.
    pub async fn focus_on(&self, place: &Place, element: &Element) -> Result<()> {
        let window = self.window(place.window).await?;
        self.bring_forward(&window).await?;
        // A popup takes all keys, and its box does not say so.
        if window.kind == WindowKind::Popup {
            return Ok(());
        }
        let has_focus = self.ready(element).await?.focused;
        if !has_focus || element.multiline {
            self.close_popups(place.window).await?;
        }
        if has_focus {
            return Ok(());
        }
        if self.ask(element.id, Ask::Focus).await? {
            self.catch_up().await?;
        }
        if !self.current(element.id).await?.focused {
            let point = self.reach(&Place { element: Some(element.clone()), ..place.clone() }, None).await?;
            self.click(place.window, point, Press::Single, &[]).await?;
            self.settle().await?;
        }
        if self.current(element.id).await?.focused {
            Ok(())
        } else {
            Err(not_ready("The control does not take the focus"))
        }
    }
}
