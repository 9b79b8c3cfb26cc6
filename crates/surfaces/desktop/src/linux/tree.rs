//! Reads a window's accessible objects as elements. All of a level's calls are under way at once.

use super::bus::{ACCESSIBLE, Bus, Object, States, TABLE};
use crate::desk::{Element, FILE_PICKER, Kind, Window, WindowKind};
use crate::geometry::{bottom, overlap, right};
use atspi::{Role, State};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use steadyhand_core::page::Rect;
use tokio::join;

const MOST_OBJECTS: usize = 8000;
const MOST_CHILDREN: i32 = 400;
const MOST_KNOWN: usize = 200_000;
const DEEPEST: u8 = 60;
const MOST_CHOICES_AT_A_GLANCE: usize = 40;
const LONGEST_TEXT: i32 = 200_000;
const LABELLED_BY: u32 = 2;

/// What never changes about an object, and where it was last seen.
#[derive(Clone)]
struct Facts {
    object: Object,
    role: Role,
    help: String,
    label: Option<Object>,
    toggles: bool,
    setting: Setting,
}

#[derive(Default)]
pub struct Known {
    ids: HashMap<Object, u64>,
    facts: HashMap<u64, Facts>,
    /// For an item that several menus share: the menu that showed it last, and where.
    shared: HashMap<Object, (Object, Rect)>,
    issued: u64,
}

impl Known {
    fn id(&mut self, object: &Object) -> u64 {
        let Self { ids, issued, .. } = self;
        *ids.entry(object.clone()).or_insert_with(|| {
            *issued += 1;
            *issued
        })
    }

    pub fn object(&self, id: u64) -> Option<(Object, Role)> {
        self.facts.get(&id).map(|facts| (facts.object.clone(), facts.role))
    }
}

/// What an object inherits from those around it.
#[derive(Clone, Copy)]
pub struct Setting {
    /// From the app's pixels to the screen's.
    pub scale: f64,
    pub offset: (i32, i32),
    /// GTK 4 calls nothing showing.
    pub is_mute: bool,
    pub clip: Option<Rect>,
    pub is_hidden: bool,
    /// It is a grid's cell or a list's item, which is there even when it is out of sight.
    pub is_record: bool,
    pub in_viewport: bool,
    pub parent: Role,
    pub depth: u8,
}

impl Setting {
    fn on_screen(&self, rect: Rect) -> Rect {
        let scaled = |number: i32| (f64::from(number) * self.scale).round() as i32;
        let (x, y) = (scaled(rect.x) + self.offset.0, scaled(rect.y) + self.offset.1);
        Rect { x, y, width: scaled(rect.width), height: scaled(rect.height) }
    }

    pub fn shows(&self, states: States) -> bool {
        states.has(State::Showing) || self.is_mute && states.has(State::Visible)
    }
}

pub struct Branch {
    pub element: Element,
    pub children: Vec<Branch>,
}

impl Branch {
    fn is_blank(&self) -> bool {
        self.element.kind == Kind::Pane && self.children.iter().all(Self::is_blank)
    }

    fn flatten(self, parent: Option<usize>, elements: &mut Vec<Element>) {
        let own = Some(elements.len());
        elements.push(Element { parent, ..self.element });
        self.children.into_iter().for_each(|child| child.flatten(own, elements));
    }
}

/// One reading of one window.
pub struct Walk<'a> {
    pub bus: &'a Bus,
    pub wants_hidden: bool,
    visited: AtomicUsize,
}

fn kind_of(role: Role, parent: Role) -> Option<Kind> {
    use Role::*;
    Some(match role {
        ScrollBar | Separator | ToolTip | TearoffMenuItem | RedundantObject | Ruler => return None,
        Label | Static | Caption | Paragraph | AcceleratorLabel | Terminal => Kind::Label,
        Heading => Kind::Heading,
        StatusBar | InfoBar | Notification => Kind::Notice,
        Icon | Canvas if parent == LayeredPane => Kind::ListItem,
        Icon | Image | Animation => Kind::Image,
        Canvas | DrawingArea | Calendar => Kind::Canvas,
        Button | PushButtonMenu => Kind::Button,
        Link => Kind::Link,
        CheckBox | ToggleButton => Kind::Checkbox,
        RadioButton => Kind::Radio,
        Text | Entry | PasswordText | Editbar | DocumentText => Kind::Edit,
        SpinButton | DateEditor => Kind::Spinner,
        Slider | Dial => Kind::Slider,
        ComboBox => Kind::Combo,
        MenuBar => Kind::MenuBar,
        // In GTK, one object is both an item and the menu that it opens.
        Menu if matches!(parent, Menu | MenuBar) => Kind::MenuItem,
        Menu | PopupMenu => Kind::Menu,
        MenuItem | CheckMenuItem | RadioMenuItem => Kind::MenuItem,
        ToolBar => Kind::Toolbar,
        PageTabList => Kind::TabList,
        PageTab => Kind::Tab,
        List | ListBox => Kind::List,
        ListItem => Kind::ListItem,
        Table | TreeTable | Tree => Kind::Table,
        TableRow => Kind::Row,
        ColumnHeader | TableColumnHeader => Kind::Header,
        TableCell | TreeItem => Kind::Cell,
        _ => Kind::Pane,
    })
}

fn is_field(kind: Kind) -> bool {
    matches!(kind, Kind::Edit | Kind::Spinner | Kind::Slider | Kind::Combo | Kind::Checkbox)
}

impl Bus {
    async fn facts(&self, object: &Object, setting: Setting) -> Option<(u64, Facts)> {
        let id = self.known.lock().id(object);
        if let Some(facts) = self.known.lock().facts.get_mut(&id) {
            facts.setting = setting;
            return Some((id, facts.clone()));
        }
        let role = self.role(object).await?;
        let toggles = role == Role::TableCell && self.toggles(object).await;
        let mut facts =
            Facts { object: object.clone(), role, help: String::new(), label: None, toggles, setting };
        let kind = kind_of(role, setting.parent).unwrap_or_default();
        if is_field(kind) || matches!(kind, Kind::Button | Kind::Radio | Kind::Tab) {
            let relations = self.call::<Vec<(u32, Vec<Object>)>>(object, ACCESSIBLE, "GetRelationSet", &());
            let (help, relations) = join!(self.get(object, ACCESSIBLE, "Description"), relations);
            let labels = relations.into_iter().flatten().filter(|(kind, _)| *kind == LABELLED_BY);
            (facts.help, facts.label) =
                (help.unwrap_or_default(), labels.flat_map(|(_, labels)| labels).next());
        }
        if kind == Kind::Edit && facts.help.is_empty() {
            facts.help = self.placeholder(object).await.unwrap_or_default();
        }
        self.known.lock().facts.insert(id, facts.clone());
        Some((id, facts))
    }

    async fn text(&self, object: &Object) -> Option<String> {
        const TEXT: &str = "org.a11y.atspi.Text";
        let length = self.get::<i32>(object, TEXT, "CharacterCount").await?;
        let range = ((length - LONGEST_TEXT).max(0), length);
        Some(self.call(object, TEXT, "GetText", &range).await.unwrap_or_default())
    }

    async fn value(&self, object: &Object, kind: Kind) -> String {
        if matches!(kind, Kind::Edit | Kind::Spinner)
            && let Some(text) = self.text(object).await
        {
            return text;
        }
        if !matches!(kind, Kind::Spinner | Kind::Slider) {
            return String::new();
        }
        let number = self.get::<f64>(object, "org.a11y.atspi.Value", "CurrentValue").await;
        number.map(|number| number.to_string()).unwrap_or_default()
    }

    /// A drop-down's choices. None if there are more than `most`.
    pub async fn choices(&self, combo: &Object, most: usize) -> Vec<String> {
        let Some(list) = self.child(combo, 0).await else { return Vec::new() };
        let count = self.get::<i32>(&list, ACCESSIBLE, "ChildCount").await.unwrap_or_default();
        // A tree's cells are not its choices.
        let is_flat = matches!(self.role(&list).await, Some(Role::Menu | Role::List))
            && self.get::<i32>(&list, TABLE, "NColumns").await.is_none_or(|columns| columns <= 1);
        if !is_flat || count.unsigned_abs() as usize > most.min(MOST_OBJECTS) {
            return Vec::new();
        }
        join_all(self.children(&list).await.iter().map(|item| self.name(item))).await
    }

    async fn describe(&self, id: u64, facts: &Facts, states: States, most_choices: usize) -> Option<Element> {
        let Facts { object, role, setting, .. } = facts;
        let kind = kind_of(*role, setting.parent)?;
        let is_nameless = matches!(role, Role::Viewport | Role::SplitPane | Role::ScrollPane);
        let name = async { if is_nameless { String::new() } else { self.name(object).await } };
        let place = async { if setting.is_hidden { None } else { self.extents(object).await } };
        let options =
            async { if kind == Kind::Combo { self.choices(object, most_choices).await } else { Vec::new() } };
        let (mut name, place, mut value, options) = join!(name, place, self.value(object, kind), options);
        // GTK gives an icon's caption as its text.
        if *role == Role::Icon && kind == Kind::ListItem && name.is_empty() {
            name = self.text(object).await.unwrap_or_default();
        }
        let shared = self.shared_place(object, *setting).await;
        // GTK gives all switches one name and one description.
        let is_switch = *role == Role::ToggleButton && name == "Switch";
        let help = if is_switch && facts.help.starts_with("Switches") { "" } else { &facts.help };
        if is_switch {
            name.clear();
        }
        let stays_down = kind == Kind::Checkbox
            && !is_switch
            && (*role == Role::ToggleButton || setting.parent == Role::ToolBar)
            && !(name.is_empty() && help.is_empty());
        let place = shared.or(place).map(|rect| setting.on_screen(rect));
        // Qt parks the panels that are behind others off the screen.
        let is_parked =
            setting.parent == Role::Frame && place.is_some_and(|rect| right(rect) <= 0 && bottom(rect) <= 0);
        if is_parked {
            return None;
        }
        let is_shown = setting.shows(states) || shared.is_some();
        // GTK calls a viewport itself off the screen, once it is scrolled far enough.
        let is_scrolled_away = setting.is_record
            || *role == Role::Viewport
            || states.has(State::Visible) && (place.is_some() || setting.in_viewport) && kind != Kind::Menu;
        let is_password = *role == Role::PasswordText;
        match kind {
            // GTK may call it by the name of its choice's icon.
            Kind::Combo if !options.is_empty() && !options.contains(&name) => {
                value = self.chosen(object).await.unwrap_or_else(|| name.clone())
            }
            Kind::Combo => value.clone_from(&name),
            _ if is_password => value = "•".repeat(value.chars().count()),
            _ => {}
        }
        let can_be_ticked = matches!(kind, Kind::Checkbox | Kind::Radio)
            || matches!(role, Role::CheckMenuItem | Role::RadioMenuItem)
            || facts.toggles
            || states.has(State::Checkable)
            || states.has(State::Checked);
        let is_in_popup = matches!(setting.parent, Role::Menu | Role::PopupMenu);
        Some(Element {
            id,
            kind: if stays_down { Kind::Button } else { kind },
            name: if kind == Kind::Combo { String::new() } else { name },
            labelled_by: facts.label.as_ref().map(|label| self.known.lock().id(label)),
            help: help.to_owned(),
            automation_id: if *role == Role::FileChooser { FILE_PICKER.to_owned() } else { String::new() },
            rect: place
                .filter(|_| is_shown)
                .and_then(|rect| setting.clip.map_or(Some(rect), |clip| overlap(rect, clip))),
            checked: can_be_ticked.then(|| states.has(State::Checked) || states.has(State::Pressed)),
            expanded: states.has(State::Expandable).then(|| states.has(State::Expanded)),
            selected: states.has(State::Selected) || kind == Kind::Tab && states.has(State::Focused),
            disabled: !states.has(State::Enabled) && !states.has(State::Sensitive) && kind != Kind::ListItem,
            editable: states.has(State::Editable) && !states.has(State::ReadOnly),
            multiline: states.has(State::MultiLine) && setting.parent != Role::TableCell,
            unsaved: false,
            password: is_password,
            focused: states.has(State::Focused),
            modal: states.has(State::Modal),
            is_default: states.has(State::IsDefault),
            hidden: setting.is_hidden || !is_shown && (!is_scrolled_away || is_in_popup),
            parent: None,
            value,
            options,
        })
    }

    async fn shared_place(&self, item: &Object, setting: Setting) -> Option<Rect> {
        let known = self.known.lock().shared.get(item).cloned();
        let (menu, place) = known.filter(|_| !setting.is_hidden)?;
        self.states(&menu).await?.has(State::Showing).then_some(place)
    }

    /// Notes where an open menu shows the items that do not know it.
    async fn place_shared_items(&self, menu: &Object) {
        let items = self.children(menu).await;
        let states = join_all(items.iter().map(|item| self.states(item))).await;
        let is_unseen = |states: &Option<States>| states.is_some_and(|own| !own.has(State::Showing));
        let unseen: Vec<&Object> =
            items.iter().zip(&states).filter(|(_, states)| is_unseen(states)).map(|(item, _)| item).collect();
        if !unseen.is_empty() {
            let places = self.shared_items(menu).await.into_iter().filter(|(item, _)| unseen.contains(&item));
            self.known.lock().shared.extend(places.map(|(item, place)| (item, (menu.clone(), place))));
        }
    }

    pub async fn element(&self, id: u64) -> Option<Element> {
        let mut facts = self.known.lock().facts.get(&id)?.clone();
        facts.setting.is_hidden = false;
        self.describe(id, &facts, self.states(&facts.object).await?, usize::MAX).await
    }

    /// The app's object for a window, which has its title or its shape.
    async fn top_of(&self, app: &Object, window: &Window, content: Rect) -> Option<(Object, Rect)> {
        let mut tops = self.children(app).await;
        if window.kind == WindowKind::Popup {
            tops.extend(self.loose_menus(app).await);
        }
        let looks =
            tops.iter().map(|top| async move { join!(self.states(top), self.name(top), self.extents(top)) });
        let fits = tops.iter().zip(join_all(looks).await).filter_map(|(top, (states, name, rect))| {
            let rect = rect
                .filter(|_| states.is_some_and(|own| own.has(State::Showing) || own.has(State::Visible)))?;
            let scale = scale_of(rect, content);
            let misfit = [window.rect, content].map(|real| {
                let pairs = [
                    (rect.x, real.x),
                    (rect.y, real.y),
                    (rect.width, real.width),
                    (rect.height, real.height),
                ];
                pairs
                    .iter()
                    .map(|(own, real)| (f64::from(*own) * scale - f64::from(*real)).abs() as u32)
                    .sum::<u32>()
            });
            let misfit = misfit[0].min(misfit[1]);
            let is_named = !name.is_empty() && window.title.starts_with(name.trim_end_matches("[*]"));
            (misfit < 40 || window.kind != WindowKind::Popup).then_some((
                (misfit > 8, !is_named, misfit),
                top,
                rect,
            ))
        });
        fits.min_by_key(|(rank, ..)| *rank).map(|(_, top, rect)| (top.clone(), rect))
    }

    pub async fn tree(&self, window: &Window, content: Rect, wants_hidden: bool) -> Vec<Element> {
        let mut elements = Vec::new();
        let Some(app) = self.app_of(window.process).await else { return elements };
        let about = |name| self.get::<String>(&app, "org.a11y.atspi.Application", name);
        let (top, toolkit, version) =
            join!(self.top_of(&app, window, content), about("ToolkitName"), about("Version"));
        let Some((top, rect)) = top else { return elements };
        {
            let mut known = self.known.lock();
            if known.ids.len() > MOST_KNOWN {
                *known = Known { issued: known.issued, ..Known::default() };
            }
        }
        let is_mute = toolkit.is_some_and(|name| name.eq_ignore_ascii_case("gtk"))
            && version.is_some_and(|version| version.starts_with('4'));
        let scale = scale_of(rect, content);
        // GTK 4 measures from the window's corner, inside its shadow.
        let margin = |real: i32, own: i32| (real - (f64::from(own) * scale) as i32) / 2;
        let corner =
            (content.x + margin(content.width, rect.width), content.y + margin(content.height, rect.height));
        let setting = Setting {
            scale,
            offset: if is_mute { corner } else { (0, 0) },
            is_mute,
            clip: None,
            is_hidden: false,
            is_record: false,
            in_viewport: false,
            parent: Role::Application,
            depth: 0,
        };
        let walk = Walk { bus: self, wants_hidden, visited: AtomicUsize::new(0) };
        walk.read(&top, setting).await.into_iter().for_each(|top| top.flatten(None, &mut elements));
        if window.kind != WindowKind::Popup && !elements.iter().any(|own| own.focused && is_field(own.kind)) {
            let editor = walk.loose_editor(&top, setting).await;
            editor.into_iter().for_each(|editor| editor.flatten(None, &mut elements));
        }
        elements
    }
}

/// An app on a scaled screen gives its places in its own larger pixels.
fn scale_of(own: Rect, real: Rect) -> f64 {
    let ratio = |real: i32, own: i32| f64::from(real) / f64::from(own);
    let (across, down) = (ratio(real.width, own.width), ratio(real.height, own.height));
    if across.min(down) < 1.15 { 1.0 } else { (across * 4.0).round() / 4.0 }
}

impl Walk<'_> {
    pub fn read<'a>(&'a self, object: &'a Object, setting: Setting) -> BoxFuture<'a, Option<Branch>> {
        async move { self.read_in(object, self.bus.states(object).await?, setting).await }.boxed()
    }

    pub async fn read_in(&self, object: &Object, states: States, setting: Setting) -> Option<Branch> {
        use Role::*;
        let bus = self.bus;
        let is_shown = setting.shows(states) && !setting.is_hidden;
        let may_open = setting.is_hidden
            || matches!(setting.parent, Menu | PopupMenu | MenuItem | PageTab | LayeredPane);
        let is_wanted = is_shown
            || setting.is_record
            || setting.parent == PopupMenu && bus.shared_place(object, setting).await.is_some()
            || if may_open { self.wants_hidden } else { states.has(State::Visible) };
        if !is_wanted
            || setting.depth > DEEPEST
            || self.visited.fetch_add(1, Ordering::Relaxed) > MOST_OBJECTS
        {
            return None;
        }
        let (id, facts) = bus.facts(object, setting).await?;
        let mut element = bus.describe(id, &facts, states, MOST_CHOICES_AT_A_GLANCE).await?;
        if element.hidden && !may_open {
            return None;
        }
        if facts.role == PopupMenu && !element.hidden {
            bus.place_shared_items(object).await;
        }
        let frames = !matches!(element.kind, Kind::Tab | Kind::TabList | Kind::MenuBar | Kind::Cell);
        let inner = Setting {
            clip: match element.kind {
                Kind::Menu | Kind::MenuItem | Kind::Combo => None,
                _ => element.rect.filter(|_| frames && setting.depth > 0).or(setting.clip),
            },
            is_hidden: element.hidden,
            is_record: matches!(element.kind, Kind::List | Kind::Cell),
            in_viewport: facts.role == Viewport || setting.in_viewport && element.kind == Kind::Pane,
            parent: facts.role,
            depth: setting.depth + 1,
            ..setting
        };
        let is_closed_list =
            setting.parent == ComboBox && element.kind == Kind::List && element.rect.is_none();
        let children = match element.kind {
            _ if is_closed_list => return None,
            Kind::Label | Kind::Image | Kind::Spinner | Kind::Slider | Kind::Header => Vec::new(),
            Kind::Edit if !element.multiline => Vec::new(),
            // Only a button with no words of its own is known by its picture.
            Kind::Button if !matches!(element.name.trim(), "" | "Menu") && element.expanded.is_none() => {
                Vec::new()
            }
            Kind::Table | Kind::List if element.hidden => Vec::new(),
            Kind::Table if let Some(rows) = self.table(object, inner).await => rows,
            _ => self.children(object, states.has(State::ManagesDescendants) || inner.is_record, inner).await,
        };
        let is_drawn = setting.parent == DirectoryPane && children.is_empty()
            || element.focused
                && element.name.is_empty()
                && setting.depth > 0
                && children.iter().all(Branch::is_blank);
        if element.kind == Kind::Pane && is_drawn {
            element.kind = Kind::Canvas;
        }
        let has_menu = element.kind == Kind::MenuItem
            && (facts.role == Menu
                || !children.is_empty()
                || !self.wants_hidden && bus.has_children(object).await);
        if has_menu {
            element.expanded = Some(children.iter().any(|child| !child.element.hidden));
        }
        Some(Branch { element, children })
    }

    /// A list may have millions of items, which must not all be asked for.
    async fn children(&self, object: &Object, may_be_many: bool, setting: Setting) -> Vec<Branch> {
        let bus = self.bus;
        let count =
            if may_be_many { bus.get(object, ACCESSIBLE, "ChildCount").await.unwrap_or(0) } else { 1 };
        let children = match count {
            ..=0 => Vec::new(),
            1..=MOST_CHILDREN => bus.children(object).await,
            _ => join_all((0..MOST_CHILDREN).map(|at| bus.child(object, at)))
                .await
                .into_iter()
                .flatten()
                .collect(),
        };
        join_all(children.iter().map(|child| self.read(child, setting))).await.into_iter().flatten().collect()
    }
}

impl Bus {
    async fn has_children(&self, object: &Object) -> bool {
        self.get::<i32>(object, ACCESSIBLE, "ChildCount").await > Some(0)
    }
}
