//! Classic controls, each a window of its own, read by their class, style and messages.

use super::sys::window::Hwnd;
use super::tree::{Branch, DEEPEST, MOST_ITEMS, Source};
use super::{accessible, collections};
use crate::desk::{Ask, Element, Kind};
use crate::geometry::{contains, middle};
use std::collections::HashMap;
use steadyhand_core::Result;
use steadyhand_core::page::Rect;
use windows::Win32::UI::Controls::{
    BS_DEFCOMMANDLINK, BS_DEFSPLITBUTTON, EM_GETMODIFY, EM_GETPASSWORDCHAR, EM_SETSEL,
};
use windows::Win32::UI::WindowsAndMessaging::*;

pub const DIALOG_CLASS: &str = "#32770";
const STATIC_TYPE: i32 = 0x1f;
const STATIC_TEXT_TYPES: [i32; 6] = [0, 1, 2, 0xb, 0xc, 0xd];
const STATIC_KEEPS_AMPERSANDS: i32 = 0x80;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Button,
    Static,
    Edit,
    Combo,
    ListBox,
    ListView,
    TreeView,
    Tabs,
    StatusBar,
    /// Scroll bars, a list's header and the like.
    Furniture,
    Other,
}

impl Class {
    pub fn of(control: Hwnd) -> Self {
        let name = control.class().to_lowercase();
        let name =
            name.strip_prefix("windowsforms10.").and_then(|rest| rest.split('.').next()).unwrap_or(&name);
        // Delphi and Visual Basic put a prefix on the standard names.
        match name.strip_prefix("thunderrt6").or(name.strip_prefix('t')).unwrap_or(name) {
            "button" | "commandbutton" | "checkbox" | "radiobutton" | "optionbutton" => Self::Button,
            "static" | "statictext" => Self::Static,
            "edit" | "textbox" | "memo" => Self::Edit,
            name if name.starts_with("richedit") => Self::Edit,
            "combobox" => Self::Combo,
            "listbox" | "combolbox" => Self::ListBox,
            "syslistview32" | "listview" => Self::ListView,
            "systreeview32" | "treeview" => Self::TreeView,
            "systabcontrol32" | "pagecontrol" => Self::Tabs,
            "msctls_statusbar32" | "statusbar" => Self::StatusBar,
            "scrollbar" | "sysheader32" | "msctls_updown32" => Self::Furniture,
            _ => Self::Other,
        }
    }
}

pub fn all_in(window: Hwnd, hidden: bool) -> Result<Vec<Branch>> {
    let mut children: HashMap<Option<Hwnd>, Vec<Hwnd>> = HashMap::new();
    for control in window.descendants().into_iter().filter(|control| hidden || control.is_visible()) {
        children.entry(control.parent()).or_default().push(control);
    }
    if !children.is_empty() {
        let children = under(window, &children, false, 0)?;
        return Ok(vec![Branch { element: Element::default(), source: Source::Control(window), children }]);
    }
    // A drop-down's list is a window itself, and a windowless toolkit has all its controls in one.
    Ok(match one(window)? {
        Some(list) if list.element.kind == Kind::List => vec![list],
        frame => frame.map(|frame| frame.children).unwrap_or_default(),
    })
}

fn under(
    parent: Hwnd,
    all: &HashMap<Option<Hwnd>, Vec<Hwnd>>,
    disabled: bool,
    depth: usize,
) -> Result<Vec<Branch>> {
    let mut branches = Vec::new();
    for &control in all.get(&Some(parent)).into_iter().flatten().filter(|_| depth < DEEPEST) {
        let holds_others = all.contains_key(&Some(control));
        let Some(mut branch) = read(control, holds_others)? else { continue };
        branch.element.disabled |= disabled;
        branch.children.extend(under(control, all, branch.element.disabled, depth + 1)?);
        branches.push(branch);
    }
    Ok(grouped(branches))
}

/// A group box is only drawn around its controls, so they are put into it by where they are.
fn grouped(mut branches: Vec<Branch>) -> Vec<Branch> {
    let is_box = |branch: &Branch| branch.element.kind == Kind::Pane && branch.children.is_empty();
    let mut boxes: Vec<Rect> =
        branches.iter().filter(|it| is_box(it)).filter_map(|it| it.element.rect).collect();
    boxes.sort_by_key(|rect| i64::from(rect.width) * i64::from(rect.height));
    for outer in boxes {
        let within = |branch: &mut Branch| {
            branch
                .element
                .rect
                .is_some_and(|inner| inner.height < outer.height && contains(outer, middle(inner)))
        };
        let members: Vec<Branch> = branches.extract_if(.., within).collect();
        match branches.iter_mut().find(|branch| is_box(branch) && branch.element.rect == Some(outer)) {
            Some(group) => group.children = members,
            None => branches.extend(members),
        }
    }
    branches
}

/// With its items, but not the windows in it.
pub fn one(control: Hwnd) -> Result<Option<Branch>> {
    if control.root().is_none() {
        return Ok(None);
    }
    read(control, !control.descendants().is_empty())
}

fn read(control: Hwnd, holds_others: bool) -> Result<Option<Branch>> {
    let leaf = |element| Branch::leaf(element, Source::Control(control));
    let class = Class::of(control);
    let known = match class {
        Class::Furniture => return Ok(None),
        Class::Button => button(control)?.map(leaf),
        Class::Static => Some(leaf(label(control)?)),
        Class::Edit | Class::Combo => field(control)?.map(leaf),
        Class::Other if holds_others => Some(leaf(Element::default())),
        Class::Other => None,
        _ => collections::read(control, class)?,
    };
    let mut branch = match known {
        Some(branch) => branch,
        None => accessible::read(control)?.unwrap_or_else(|| leaf(drawn(control, class))),
    };
    let element = &mut branch.element;
    element.hidden = !control.is_visible();
    element.rect = control.rect().filter(|_| !element.hidden);
    element.disabled = control.has(WS_DISABLED);
    let focus = control.keyboard().focus;
    element.focused =
        focus == Some(control) || class == Class::Combo && focus.and_then(Hwnd::parent) == Some(control);
    if element.hidden {
        hide(&mut branch.children);
    }
    Ok(Some(branch))
}

pub fn hide(branches: &mut [Branch]) {
    for branch in branches {
        (branch.element.hidden, branch.element.rect) = (true, None);
        hide(&mut branch.children);
    }
}

/// A control that the app draws itself, and says nothing of.
fn drawn(control: Hwnd, class: Class) -> Element {
    let name = if class == Class::Button { caption(&control.title()) } else { String::new() };
    Element {
        kind: if class == Class::Button { Kind::Button } else { Kind::Canvas },
        name,
        ..Element::default()
    }
}

fn button(control: Hwnd) -> Result<Option<Element>> {
    let style = control.style() & BS_TYPEMASK;
    let kind = match style {
        BS_OWNERDRAW => return Ok(None),
        BS_GROUPBOX => Kind::Pane,
        BS_CHECKBOX | BS_AUTOCHECKBOX | BS_3STATE | BS_AUTO3STATE => Kind::Checkbox,
        BS_RADIOBUTTON | BS_AUTORADIOBUTTON => Kind::Radio,
        _ => Kind::Button,
    };
    let checks = matches!(kind, Kind::Checkbox | Kind::Radio);
    Ok(Some(Element {
        kind,
        name: caption(&control.title()),
        checked: if checks { Some(control.send(BM_GETCHECK, 0, 0)? == 1) } else { None },
        is_default: matches!(style, BS_DEFPUSHBUTTON | BS_DEFSPLITBUTTON | BS_DEFCOMMANDLINK),
        ..Element::default()
    }))
}

fn label(control: Hwnd) -> Result<Element> {
    let style = control.style();
    if !STATIC_TEXT_TYPES.contains(&(style & STATIC_TYPE)) {
        return Ok(Element { kind: Kind::Image, ..Element::default() });
    }
    let text = plain_lines(&control.text()?);
    let name = if style & STATIC_KEEPS_AMPERSANDS == 0 { caption(&text) } else { text };
    Ok(Element { kind: Kind::Label, name, ..Element::default() })
}

/// `None` unless it is a classic edit or drop-down.
pub fn field(control: Hwnd) -> Result<Option<Element>> {
    match Class::of(control) {
        Class::Edit => edit(control).map(Some),
        Class::Combo => combo(control),
        _ => Ok(None),
    }
}

fn edit(control: Hwnd) -> Result<Element> {
    let style = control.style();
    let password = style & ES_PASSWORD != 0 || control.send(EM_GETPASSWORDCHAR, 0, 0)? != 0;
    let value = match password {
        true => "•".repeat(control.send(WM_GETTEXTLENGTH, 0, 0)?.clamp(0, 1024) as usize),
        false => plain_lines(&control.text()?),
    };
    let (editable, multiline) = (style & ES_READONLY == 0, style & ES_MULTILINE != 0);
    let unsaved = multiline && control.send(EM_GETMODIFY, 0, 0)? != 0;
    Ok(Element { kind: Kind::Edit, value, password, editable, multiline, unsaved, ..Element::default() })
}

fn combo(control: Hwnd) -> Result<Option<Element>> {
    let style = control.style();
    let has_text = style & (CBS_OWNERDRAWFIXED | CBS_OWNERDRAWVARIABLE) == 0 || style & CBS_HASSTRINGS != 0;
    if !has_text {
        return Ok(None);
    }
    let count = control.send(CB_GETCOUNT, 0, 0)?.max(0) as usize;
    let options = (0..count.min(MOST_ITEMS)).map(|index| control.combo_item(index)).collect::<Result<_>>()?;
    let editable = style & CBS_DROPDOWNLIST != CBS_DROPDOWNLIST;
    let expanded = Some(control.send(CB_GETDROPPEDSTATE, 0, 0)? != 0);
    Ok(Some(Element {
        kind: Kind::Combo,
        value: control.text()?,
        options,
        editable,
        expanded,
        ..Element::default()
    }))
}

pub fn ask(control: Hwnd, ask: &Ask) -> Result<bool> {
    match ask {
        Ask::Focus => {
            let dialog = control.root().filter(|root| root.class() == DIALOG_CLASS);
            Ok(dialog.is_some_and(|dialog| dialog.post(WM_NEXTDLGCTL, control.0 as usize, 1)))
        }
        Ask::SetText(text) if Class::of(control) == Class::Combo => choose(control, text),
        // Unlike setting the text, this tells the app of the change and obeys its limit of length.
        Ask::SetText(text) if Class::of(control) == Class::Edit && control.style() & ES_READONLY == 0 => {
            control.send(EM_SETSEL, 0, -1)?;
            control.replace_selection(&plain_lines(text).replace('\n', "\r\n")).map(|()| true)
        }
        _ => Ok(false),
    }
}

/// The app hears of it as it would of a person's choice.
fn choose(control: Hwnd, text: &str) -> Result<bool> {
    let index = combo(control)?.and_then(|combo| combo.options.iter().position(|option| option == text));
    let Some((index, parent)) = index.zip(control.parent()) else { return Ok(false) };
    control.send(CB_SETCURSEL, index, 0)?;
    let tell = |notice: u32| {
        parent.post(WM_COMMAND, (notice << 16 | u32::from(control.control_id())) as usize, control.0 as isize)
    };
    Ok(tell(CBN_SELENDOK) && tell(CBN_SELCHANGE))
}

pub fn plain_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Without the `&` that marks its key.
pub fn caption(text: &str) -> String {
    text.split("&&").map(|part| part.replace('&', "")).collect::<Vec<_>>().join("&")
}
