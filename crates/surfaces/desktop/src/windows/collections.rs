//! The items of classic lists, grids, trees, tabs and status bars.

use super::controls::{Class, caption};
use super::sys::process::Page;
use super::sys::window::Hwnd;
use super::tree::{Branch, DEEPEST, MOST_ITEMS, Source};
use crate::desk::{Element, Kind};
use std::ops::Range;
use steadyhand_core::Result;
use steadyhand_core::page::Rect;
use windows::Win32::Foundation::RECT;
use windows::Win32::UI::Controls::*;
use windows::Win32::UI::WindowsAndMessaging::*;

const MOST_COLUMNS: isize = 64;

/// `None` if it must be read some other way.
pub fn read(control: Hwnd, class: Class) -> Result<Option<Branch>> {
    let found = if class == Class::ListBox {
        list_box(control)?
    } else {
        let Some(page) = Page::new(control.process()) else { return Ok(None) };
        let items = Items { control, page };
        let found = match class {
            Class::ListView => items.list_view()?,
            Class::TreeView => (Kind::Tree, items.tree_level(TVGN_ROOT, 0, 0, &mut { MOST_ITEMS })?),
            Class::Tabs => (Kind::TabList, items.tabs()?),
            _ => (Kind::Notice, items.status()?),
        };
        items.page.free();
        Some(found)
    };
    Ok(found.map(|(kind, children)| Branch {
        element: Element { kind, ..Element::default() },
        source: Source::Control(control),
        children,
    }))
}

pub fn scroll_to(control: Hwnd, item: isize) -> Result<bool> {
    match Class::of(control) {
        Class::ListBox => control.send(LB_SETTOPINDEX, item as usize, 0),
        Class::ListView => control.send(LVM_ENSUREVISIBLE, item as usize, 0),
        Class::TreeView => control.send(TVM_ENSUREVISIBLE, 0, item),
        _ => return Ok(false),
    }
    .map(|_| true)
}

/// As many as are read, with the first one in sight among them.
fn around(top: isize, count: isize) -> Range<usize> {
    let count = count.max(0) as usize;
    let start = (top.max(0) as usize).saturating_sub(MOST_ITEMS / 2).min(count.saturating_sub(MOST_ITEMS));
    start..count.min(start + MOST_ITEMS)
}

fn list_box(control: Hwnd) -> Result<Option<(Kind, Vec<Branch>)>> {
    let style = control.style();
    if style & (LBS_OWNERDRAWFIXED | LBS_OWNERDRAWVARIABLE) != 0 && style & LBS_HASSTRINGS == 0 {
        return Ok(None);
    }
    let item = |index| {
        let element = Element {
            kind: Kind::ListItem,
            name: control.list_item(index)?,
            rect: control.list_item_rect(index)?,
            selected: control.send(LB_GETSEL, index, 0)? > 0,
            ..Element::default()
        };
        Ok(Branch::leaf(element, Source::Item(control, index as isize)))
    };
    let indexes = around(control.send(LB_GETTOPINDEX, 0, 0)?, control.send(LB_GETCOUNT, 0, 0)?);
    Ok(Some((Kind::List, indexes.map(item).collect::<Result<_>>()?)))
}

/// A state image of 1 is an empty box, and of 2 a ticked one.
fn ticked(state: isize, has_boxes: bool) -> Option<bool> {
    has_boxes.then_some(state >> 12 & 0xf == 2)
}

struct Items {
    control: Hwnd,
    page: Page,
}

impl Items {
    fn put<T: Copy>(&self, control: Hwnd, message: u32, index: usize, question: &T) -> Result<bool> {
        self.page.put(question).map_or(Ok(false), |address| Ok(control.send(message, index, address)? != 0))
    }

    fn text<T: Copy>(&self, control: Hwnd, message: u32, index: usize, question: &T) -> Result<String> {
        Ok(if self.put(control, message, index, question)? { self.page.text() } else { String::new() })
    }

    fn rect<T: Copy>(&self, control: Hwnd, message: u32, index: usize, question: &T) -> Result<Option<Rect>> {
        let answered = self.put(control, message, index, question)?;
        let [left, top, right, bottom] = self.page.numbers();
        Ok(control.on_screen(RECT { left, top, right, bottom }).filter(|_| answered))
    }

    fn leaf(&self, item: isize, element: Element) -> Branch {
        Branch::leaf(element, Source::Item(self.control, item))
    }

    fn list_view(&self) -> Result<(Kind, Vec<Branch>)> {
        let list = self.control;
        let has_columns = list.style() as u32 & LVS_TYPEMASK == LVS_REPORT;
        let mut branches = if has_columns { self.headers()? } else { Vec::new() };
        let columns = branches.len();
        let has_boxes = list.send(LVM_GETEXTENDEDLISTVIEWSTYLE, 0, 0)? as u32 & LVS_EX_CHECKBOXES != 0;
        for row in around(list.send(LVM_GETTOPINDEX, 0, 0)?, list.send(LVM_GETITEMCOUNT, 0, 0)?) {
            let state = list.send(LVM_GETITEMSTATE, row, -1)?;
            let selected = state as u32 & LVIS_SELECTED.0 != 0;
            let part = |element| self.leaf(row as isize, Element { selected, ..element });
            let rect = self.rect(list, LVM_GETITEMRECT, row, &LVIR_BOUNDS)?;
            let mut first = part(self.cell(row, 0, if has_columns { Kind::Cell } else { Kind::ListItem })?);
            first.children.extend(ticked(state, has_boxes).map(|checked| {
                let (name, rect) =
                    (first.element.name.clone(), rect.map(|rect| Rect { width: rect.height, ..rect }));
                part(Element {
                    kind: Kind::Checkbox,
                    name,
                    rect,
                    checked: Some(checked),
                    ..Element::default()
                })
            }));
            branches.push(if has_columns {
                let others = (1..columns).map(|column| self.cell(row, column as i32, Kind::Cell).map(part));
                let children = [Ok(first)].into_iter().chain(others).collect::<Result<_>>()?;
                Branch { children, ..part(Element { kind: Kind::Row, rect, ..Element::default() }) }
            } else {
                first
            });
        }
        Ok((if has_columns { Kind::Table } else { Kind::List }, branches))
    }

    fn headers(&self) -> Result<Vec<Branch>> {
        let header = Hwnd(self.control.send(LVM_GETHEADER, 0, 0)? as u32);
        let question = HDITEMW {
            mask: HDI_TEXT,
            pszText: self.page.text_address(),
            cchTextMax: Page::TEXT_ROOM,
            ..Default::default()
        };
        let column = |index: isize| {
            let name = self.text(header, HDM_GETITEMW, index as usize, &question)?;
            let rect = self.rect(header, HDM_GETITEMRECT, index as usize, &0)?;
            Ok(self.leaf(-1 - index, Element { kind: Kind::Header, name, rect, ..Element::default() }))
        };
        (0..header.send(HDM_GETITEMCOUNT, 0, 0)?.min(MOST_COLUMNS)).map(column).collect()
    }

    fn cell(&self, row: usize, column: i32, kind: Kind) -> Result<Element> {
        let question = LVITEMW {
            iSubItem: column,
            pszText: self.page.text_address(),
            cchTextMax: Page::TEXT_ROOM,
            ..Default::default()
        };
        let name = self.text(self.control, LVM_GETITEMTEXTW, row, &question)?;
        let message = if column == 0 { LVM_GETITEMRECT } else { LVM_GETSUBITEMRECT };
        let rect = self.rect(self.control, message, row, &[LVIR_LABEL as i32, column])?;
        Ok(Element { kind, name, rect, ..Element::default() })
    }

    fn tree_level(&self, first: u32, parent: isize, depth: usize, room: &mut usize) -> Result<Vec<Branch>> {
        let tree = self.control;
        let mut branches = Vec::new();
        let mut item = tree.send(TVM_GETNEXTITEM, first as usize, parent)?;
        while item != 0 && *room > 0 && depth < DEEPEST {
            *room -= 1;
            let question = TVITEMW {
                mask: TVIF_TEXT | TVIF_CHILDREN,
                hItem: HTREEITEM(item),
                pszText: self.page.text_address(),
                cchTextMax: Page::TEXT_ROOM,
                ..Default::default()
            };
            let name = self.text(tree, TVM_GETITEMW, 0, &question)?;
            let [.., opens] = self.page.numbers::<{ std::mem::offset_of!(TVITEMW, cChildren) / 4 + 1 }>();
            let state = tree.send(TVM_GETITEMSTATE, item as usize, -1)?;
            let open = state as u32 & TVIS_EXPANDED.0 != 0;
            let element = Element {
                kind: Kind::TreeItem,
                name,
                rect: self.rect(tree, TVM_GETITEMRECT, 1, &item)?,
                expanded: (opens != 0).then_some(open),
                selected: state as u32 & TVIS_SELECTED.0 != 0,
                checked: ticked(state, tree.style() as u32 & TVS_CHECKBOXES != 0),
                ..Element::default()
            };
            let children =
                if open { self.tree_level(TVGN_CHILD, item, depth + 1, room)? } else { Vec::new() };
            branches.push(Branch { children, ..self.leaf(item, element) });
            item = tree.send(TVM_GETNEXTITEM, TVGN_NEXT as usize, item)?;
        }
        Ok(branches)
    }

    fn tabs(&self) -> Result<Vec<Branch>> {
        let (tabs, chosen) = (self.control, self.control.send(TCM_GETCURSEL, 0, 0)?);
        let question = TCITEMW {
            mask: TCIF_TEXT,
            pszText: self.page.text_address(),
            cchTextMax: Page::TEXT_ROOM,
            ..Default::default()
        };
        let tab = |index: usize| {
            let name = caption(&self.text(tabs, TCM_GETITEMW, index, &question)?);
            let (rect, selected) = (self.rect(tabs, TCM_GETITEMRECT, index, &0)?, index as isize == chosen);
            Ok(self.leaf(
                index as isize,
                Element { kind: Kind::Tab, name, rect, selected, ..Element::default() },
            ))
        };
        around(0, tabs.send(TCM_GETITEMCOUNT, 0, 0)?).map(tab).collect()
    }

    fn status(&self) -> Result<Vec<Branch>> {
        let bar = self.control;
        let mut parts = Vec::new();
        for index in around(0, bar.send(SB_GETPARTS, 0, 0)?) {
            // The message takes no size. The high word marks a part that the app draws.
            let length = bar.send(SB_GETTEXTLENGTHW, index, 0)?;
            if (1..Page::TEXT_ROOM as isize).contains(&(length & 0xffff))
                && length >> 16 & SBT_OWNERDRAW as isize == 0
            {
                bar.send(SB_GETTEXTW, index, self.page.text_address().0 as isize)?;
                let name = self.page.text().trim().to_owned();
                let rect = self.rect(bar, SB_GETRECT, index, &0)?;
                parts.push(
                    self.leaf(
                        index as isize,
                        Element { kind: Kind::Label, name, rect, ..Element::default() },
                    ),
                );
            }
        }
        Ok(parts)
    }
}
