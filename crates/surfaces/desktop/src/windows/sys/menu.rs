//! Classic menus.
//!
//! Windows checks each handle that it is given, and each buffer comes with its size. That is the
//! reason for each `unsafe` here that gives no other.

use super::window::Hwnd;
use super::{area, from_wide};
use std::path::Path;
use steadyhand_core::Result;
use steadyhand_core::page::Rect;
use windows::Win32::Foundation::{HMODULE, RECT};
use windows::Win32::Graphics::Gdi::*;
use windows::Win32::System::LibraryLoader::*;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{BOOL, HSTRING, Owned, PCWSTR, PWSTR, w};

#[derive(Clone, Copy)]
pub struct Menu(HMENU);

pub struct Item {
    /// With its `&`, and its shortcut after a tab.
    pub text: String,
    pub separator: bool,
    pub state: MENU_ITEM_STATE,
    pub submenu: Option<Menu>,
}

impl Menu {
    fn new(raw: HMENU) -> Option<Self> {
        (!raw.is_invalid()).then_some(Self(raw))
    }

    pub fn bar(window: Hwnd) -> Option<Self> {
        Self::new(unsafe { GetMenu(window.raw()) })
    }

    pub fn shown_in(popup: Hwnd) -> Result<Option<Self>> {
        Ok(Self::new(HMENU(popup.send(MN_GETHMENU, 0, 0)? as _)))
    }

    /// Empty if it cannot be read.
    pub fn items(self) -> Vec<Item> {
        let item = |index: i32| {
            let mut text = [0; 512];
            let mut info = MENUITEMINFOW {
                cbSize: size_of::<MENUITEMINFOW>() as u32,
                fMask: MIIM_FTYPE | MIIM_STATE | MIIM_STRING | MIIM_SUBMENU,
                cch: text.len() as u32,
                dwTypeData: PWSTR(text.as_mut_ptr()),
                ..Default::default()
            };
            unsafe { GetMenuItemInfoW(self.0, index as u32, true, &mut info) }.ok()?;
            let separator = info.fType.contains(MFT_SEPARATOR);
            Some(Item {
                text: from_wide(&text),
                separator,
                state: info.fState,
                submenu: Self::new(info.hSubMenu),
            })
        };
        (0..unsafe { GetMenuItemCount(Some(self.0)) }).map_while(item).collect()
    }

    /// `bar_of` is `None` for a menu that has dropped down.
    pub fn item_rect(self, bar_of: Option<Hwnd>, index: usize) -> Option<Rect> {
        let mut rect = RECT::default();
        unsafe { GetMenuItemRect(bar_of.map(Hwnd::raw), self.0, index as u32, &mut rect) }
            .ok()
            .and(area(rect))
    }
}

/// Of a line of text in the menus' font.
pub fn text_height() -> i32 {
    let size = size_of::<NONCLIENTMETRICSW>() as u32;
    let (mut looks, mut text) =
        (NONCLIENTMETRICSW { cbSize: size, ..Default::default() }, TEXTMETRICW::default());
    // SAFETY: the canvas goes before the font that is in it.
    unsafe {
        _ = SystemParametersInfoW(
            SPI_GETNONCLIENTMETRICS,
            size,
            Some((&raw mut looks).cast()),
            Default::default(),
        );
        let (canvas, font) = (CreateCompatibleDC(None), Owned::new(CreateFontIndirectW(&looks.lfMenuFont)));
        SelectObject(canvas, (*font).into());
        _ = GetTextMetricsW(canvas, &mut text);
        _ = DeleteDC(canvas);
    }
    text.tmHeight
}

/// Our own copy of a menu in a program's file.
pub struct Resource(Owned<HMENU>);

impl Resource {
    pub fn all_in(file: &Path) -> Vec<Self> {
        unsafe extern "system" fn load(file: HMODULE, _: PCWSTR, name: PCWSTR, list: isize) -> BOOL {
            // SAFETY: it is the list below, which nothing else touches meanwhile, and the menu is new.
            unsafe {
                let menu = LoadMenuW(Some(file.into()), name).map(|menu| Resource(Owned::new(menu)));
                (*(list as *mut Vec<Resource>)).extend(menu);
            }
            true.into()
        }
        let mut list: Vec<Self> = Vec::new();
        // SAFETY: as a data file, none of its code runs.
        unsafe {
            if let Ok(file) = LoadLibraryExW(&HSTRING::from(file), None, LOAD_LIBRARY_AS_DATAFILE) {
                _ = EnumResourceNamesW(Some(*Owned::new(file)), RT_MENU, Some(load), &raw mut list as isize);
            }
        }
        list
    }

    pub fn menu(&self) -> Menu {
        Menu(*self.0)
    }

    /// Where its items would be as that window's bar, measured on a twin that is never shown.
    pub fn bar_rects(&self, window: Hwnd) -> Option<Vec<Option<Rect>>> {
        let Rect { x, y, width, height } = window.rect()?;
        let style = WINDOW_STYLE(window.style() as u32) & (WS_CAPTION | WS_THICKFRAME | WS_POPUP);
        let extended =
            if window.has_extended(WS_EX_DLGMODALFRAME) { WS_EX_DLGMODALFRAME } else { WS_EX_LEFT };
        // SAFETY: the twin gives the menu back before it goes, or the menu would be freed twice.
        unsafe {
            let menu = Some(*self.0);
            let twin = CreateWindowExW(
                extended,
                w!("Static"),
                None,
                style,
                x,
                y,
                width,
                height,
                None,
                menu,
                None,
                None,
            )
            .ok()?;
            let rects = (0..self.menu().items().len())
                .map(|index| self.menu().item_rect(Hwnd::new(twin), index))
                .collect();
            _ = SetMenu(twin, None);
            _ = DestroyWindow(twin);
            Some(rects)
        }
    }
}
