//! Classic menus: a window's bar, and each menu that has dropped down, which is a window of its own.

use super::controls::{caption, hide};
use super::menu_file::MenuFile;
use super::sys::menu::Menu;
use super::sys::window::Hwnd;
use super::tree::{Branch, MOST_ITEMS, Source};
use crate::desk::{Element, Kind};
use steadyhand_core::Result;
use steadyhand_core::page::Rect;
use windows::Win32::UI::WindowsAndMessaging::{MFS_CHECKED, MFS_DISABLED, MFS_HILITE};

pub const POPUP_CLASS: &str = "#32768";
const DEEPEST: usize = 8;

/// A menu that is on the screen.
#[derive(Clone)]
pub struct Shown {
    pub menu: Menu,
    /// One for each item.
    pub rects: Vec<Option<Rect>>,
    /// The item whose own menu has dropped down.
    pub open: Option<usize>,
}

/// The window's bar or, if the window is a menu, that. Closed menus come only with `hidden`.
pub fn of(window: Hwnd, hidden: bool) -> Result<Option<Branch>> {
    let dropped = window.class() == POPUP_CLASS;
    let Some(menu) = (if dropped { Menu::shown_in(window)? } else { Menu::bar(window) }) else {
        return Ok(None);
    };
    let items = menu.items();
    let file = items.is_empty().then(|| MenuFile::of(window.process())).flatten();
    let shown = match &file {
        Some(file) if dropped => file.popup(window),
        Some(file) => file.bar(window),
        None if items.is_empty() => None,
        None => {
            let rects = (0..items.len()).map(|index| menu.item_rect((!dropped).then_some(window), index));
            let open = items.iter().position(|item| item.state.contains(MFS_HILITE));
            let open = open.filter(|_| !popups_of(window.process()).iter().all(|popup| *popup == window));
            Some(Shown { menu, rects: rects.collect(), open })
        }
    };
    Ok(shown.map(|shown| {
        let element = Element {
            kind: if dropped { Kind::Menu } else { Kind::MenuBar },
            rect: window.rect().filter(|_| dropped),
            ..Element::default()
        };
        let children = branches(&shown, window, if hidden { DEEPEST } else { 0 });
        Branch { element, source: Source::Menu(window, -1), children }
    }))
}

/// The menus that have dropped down, the first to open first.
pub fn popups_of(process: u32) -> Vec<Hwnd> {
    let is_menu =
        |window: &Hwnd| window.is_visible() && window.process() == process && window.class() == POPUP_CLASS;
    Hwnd::top_level().into_iter().rev().filter(is_menu).collect()
}

fn branches(shown: &Shown, window: Hwnd, levels: usize) -> Vec<Branch> {
    let items =
        shown.menu.items().into_iter().take(MOST_ITEMS).enumerate().filter(|(_, item)| !item.separator);
    let branches = items.map(|(index, item)| {
        let element = Element {
            kind: Kind::MenuItem,
            name: caption(item.text.split('\t').next().unwrap_or_default()),
            rect: shown.rects.get(index).copied().flatten(),
            checked: item.state.contains(MFS_CHECKED).then_some(true),
            expanded: item.submenu.map(|_| shown.open == Some(index)),
            disabled: item.state.0 & MFS_DISABLED.0 != 0,
            ..Element::default()
        };
        let closed = item.submenu.filter(|_| levels > 0 && shown.open != Some(index)).map(|menu| Shown {
            menu,
            rects: Vec::new(),
            open: None,
        });
        let mut children = closed.map(|closed| branches(&closed, window, levels - 1)).unwrap_or_default();
        hide(&mut children);
        Branch { element, source: Source::Menu(window, index as isize), children }
    });
    branches.collect()
}

/// UI Automation shows nothing of a classic menu until it opens.
pub fn graft_closed(bar: Branch, automated: &mut [Branch]) {
    let Some(theirs) = automated.iter_mut().find(|branch| branch.element.kind == bar.element.kind) else {
        return;
    };
    for item in bar.children {
        let is_same =
            |other: &&mut Branch| other.element.name == item.element.name && other.children.is_empty();
        if let Some(same) = theirs.children.iter_mut().find(is_same) {
            same.children = item.children;
        }
    }
}
