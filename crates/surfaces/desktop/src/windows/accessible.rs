//! Controls of no known class, as they describe themselves through MSAA.

use super::controls::plain_lines;
use super::sys::com::Accessible;
use super::sys::window::Hwnd;
use super::tree::{Branch, DEEPEST, MOST_ITEMS, Source};
use crate::desk::{Element, Kind};
use steadyhand_core::Result;
use windows::Win32::UI::Accessibility::*;
use windows::Win32::UI::Controls::{
    STATE_SYSTEM_INVISIBLE, STATE_SYSTEM_OFFSCREEN, STATE_SYSTEM_UNAVAILABLE,
};
use windows::Win32::UI::WindowsAndMessaging::*;

/// `None` if it says nothing.
pub fn read(control: Hwnd) -> Result<Option<Branch>> {
    // This has a timeout, and MSAA has none.
    control.send(WM_NULL, 0, 0)?;
    let mut room = MOST_ITEMS;
    let branch = Accessible::of(control)
        .and_then(|object| branch(&object, Source::Control(control), control, 0, &mut room));
    Ok(branch.filter(|branch| branch.element.kind != Kind::Pane || !branch.children.is_empty()))
}

fn branch(
    object: &Accessible,
    source: Source,
    control: Hwnd,
    depth: usize,
    room: &mut usize,
) -> Option<Branch> {
    *room = room.checked_sub(1).filter(|_| depth < DEEPEST)?;
    let (kind, state) = (kind_of(object.role())?, object.state());
    let has = |flags: u32| state & flags != 0;
    if has(STATE_SYSTEM_INVISIBLE.0) && !has(STATE_SYSTEM_OFFSCREEN.0) {
        return None;
    }
    let password = has(STATE_SYSTEM_PROTECTED);
    let has_value = matches!(kind, Kind::Edit | Kind::Spinner | Kind::Slider | Kind::Combo | Kind::Cell);
    let element = Element {
        kind,
        name: object.name(),
        value: if has_value && !password { plain_lines(&object.value()) } else { String::new() },
        rect: object.rect().filter(|_| !has(STATE_SYSTEM_OFFSCREEN.0)),
        checked: (matches!(kind, Kind::Checkbox | Kind::Radio) || has(STATE_SYSTEM_CHECKED))
            .then_some(has(STATE_SYSTEM_CHECKED)),
        expanded: has(STATE_SYSTEM_EXPANDED | STATE_SYSTEM_COLLAPSED | STATE_SYSTEM_HASPOPUP)
            .then_some(has(STATE_SYSTEM_EXPANDED)),
        selected: has(STATE_SYSTEM_SELECTED),
        disabled: has(STATE_SYSTEM_UNAVAILABLE.0),
        editable: matches!(kind, Kind::Edit | Kind::Spinner) && !has(STATE_SYSTEM_READONLY),
        password,
        focused: has(STATE_SYSTEM_FOCUSED),
        is_default: has(STATE_SYSTEM_DEFAULT),
        ..Element::default()
    };
    let children = (object.children(*room).iter().zip(0..))
        .filter_map(|(child, index)| branch(child, Source::Item(control, index), control, depth + 1, room))
        .collect();
    Some(Branch { element, source, children })
}

/// `None` for furniture, and for a window, which is read in its own right.
fn kind_of(role: u32) -> Option<Kind> {
    Some(match role {
        ROLE_SYSTEM_WINDOW
        | ROLE_SYSTEM_TITLEBAR
        | ROLE_SYSTEM_SCROLLBAR
        | ROLE_SYSTEM_GRIP
        | ROLE_SYSTEM_SEPARATOR => return None,
        ROLE_SYSTEM_PUSHBUTTON
        | ROLE_SYSTEM_SPLITBUTTON
        | ROLE_SYSTEM_BUTTONMENU
        | ROLE_SYSTEM_BUTTONDROPDOWN => Kind::Button,
        ROLE_SYSTEM_CHECKBUTTON => Kind::Checkbox,
        ROLE_SYSTEM_RADIOBUTTON => Kind::Radio,
        ROLE_SYSTEM_LINK => Kind::Link,
        ROLE_SYSTEM_STATICTEXT => Kind::Label,
        ROLE_SYSTEM_TEXT => Kind::Edit,
        ROLE_SYSTEM_SPINBUTTON => Kind::Spinner,
        ROLE_SYSTEM_SLIDER => Kind::Slider,
        ROLE_SYSTEM_COMBOBOX | ROLE_SYSTEM_DROPLIST => Kind::Combo,
        ROLE_SYSTEM_MENUBAR => Kind::MenuBar,
        ROLE_SYSTEM_MENUPOPUP => Kind::Menu,
        ROLE_SYSTEM_MENUITEM => Kind::MenuItem,
        ROLE_SYSTEM_TOOLBAR => Kind::Toolbar,
        ROLE_SYSTEM_PAGETABLIST => Kind::TabList,
        ROLE_SYSTEM_PAGETAB => Kind::Tab,
        ROLE_SYSTEM_LIST => Kind::List,
        ROLE_SYSTEM_LISTITEM => Kind::ListItem,
        ROLE_SYSTEM_OUTLINE => Kind::Tree,
        ROLE_SYSTEM_OUTLINEITEM => Kind::TreeItem,
        ROLE_SYSTEM_TABLE => Kind::Table,
        ROLE_SYSTEM_ROW => Kind::Row,
        ROLE_SYSTEM_COLUMNHEADER => Kind::Header,
        ROLE_SYSTEM_CELL | ROLE_SYSTEM_ROWHEADER => Kind::Cell,
        ROLE_SYSTEM_GRAPHIC => Kind::Image,
        ROLE_SYSTEM_ALERT | ROLE_SYSTEM_STATUSBAR => Kind::Notice,
        _ => Kind::Pane,
    })
}
