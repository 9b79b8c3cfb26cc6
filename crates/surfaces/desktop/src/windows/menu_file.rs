//! Menus as the program's file defines them, for Wine, which lets no process read another's.
//!
//! An app may change its menus as it runs. So one that drops down is believed only if it is where,
//! and as tall as, the file says.

use super::menus::{Shown, popups_of};
use super::sys::menu::{Menu, Resource, text_height};
use super::sys::window::Hwnd;
use super::sys::{process, screen};
use crate::geometry::bottom;
use steadyhand_core::page::Rect;
use windows::Win32::UI::WindowsAndMessaging::SM_CYMENUSIZE;

/// Between a menu's edge and its items.
const MARGIN: i32 = 3;
/// An item is this much taller than its text.
const PADDING: i32 = 4;

pub struct MenuFile(Resource);

impl MenuFile {
    /// `None` unless just one of the file's menus looks like a bar.
    pub fn of(process: u32) -> Option<Self> {
        let mut bars = Resource::all_in(&process::file_of(process)?);
        bars.retain(|bar| {
            let items = bar.menu().items();
            items.len() > 1 && items.iter().all(|item| item.submenu.is_some())
        });
        <[Resource; 1]>::try_from(bars).ok().map(|[bar]| Self(bar))
    }

    pub fn bar(&self, window: Hwnd) -> Option<Shown> {
        self.chain(window).into_iter().next().map(|(_, shown)| shown)
    }

    pub fn popup(&self, popup: Hwnd) -> Option<Shown> {
        let chain = self.chain(popup.keyboard().menu_owner.or_else(Hwnd::foreground)?);
        chain.into_iter().find(|(window, _)| *window == popup).map(|(_, shown)| shown)
    }

    /// The bar, then each menu that has dropped down from the one before.
    fn chain(&self, window: Hwnd) -> Vec<(Hwnd, Shown)> {
        let bar =
            self.0.bar_rects(window).map(|rects| (window, Shown { menu: self.0.menu(), rects, open: None }));
        let mut chain = Vec::from_iter(bar);
        for popup in popups_of(window.process()) {
            let (Some((opener, before)), Some(place)) = (chain.last_mut(), popup.rect()) else { break };
            let hangs_from = |item: Rect| match *opener == window {
                true => (item.x - place.x).abs() <= MARGIN && (bottom(item) - place.y).abs() <= MARGIN,
                false => (item.y - place.y).abs() <= MARGIN,
            };
            before.open = before.rects.iter().position(|item| item.is_some_and(hangs_from));
            let menu = before.open.and_then(|index| before.menu.items().get(index)?.submenu);
            let Some(shown) = menu.and_then(|menu| laid_out(menu, place)) else { break };
            chain.push((popup, shown));
        }
        chain
    }
}

/// `None` if the items do not fill that place exactly.
fn laid_out(menu: Menu, place: Rect) -> Option<Shown> {
    let (line, gap) = (text_height() + PADDING, screen::metric(SM_CYMENUSIZE) / 2);
    let mut y = place.y + MARGIN;
    let mut rects = Vec::new();
    for item in menu.items() {
        let height = if item.separator { gap } else { line };
        rects.push(Some(Rect { x: place.x + MARGIN, y, width: place.width - 2 * MARGIN, height }));
        y += height;
    }
    (y + MARGIN == bottom(place)).then_some(Shown { menu, rects, open: None })
}
