//! Tables, trees and lists.

use super::tree::{Tree, takes_a_value};
use super::{Builder, Origin, Setting};
use crate::desk::Kind;
use crate::geometry::{bottom, middle, right};
use steadyhand_core::page::{Node, Role};

/// A last row that ends this near the pane's edge may have more below it.
const NEAR_THE_EDGE: i32 = 24;

/// Each row's cells. Bare cells are in one row for as long as they are level.
fn rows_of(tree: &Tree, table: usize) -> Vec<Vec<usize>> {
    let mut rows: Vec<Vec<usize>> = Vec::new();
    let top = |cell: usize| tree.elements[cell].rect.map(|rect| rect.y);
    for &child in &tree.children[table] {
        match (tree.elements[child].kind, rows.last_mut()) {
            (Kind::Cell, Some(row)) if top(child).is_some() && top(row[0]) == top(child) => row.push(child),
            (Kind::Cell, _) => rows.push(vec![child]),
            (Kind::Row | Kind::ListItem | Kind::TreeItem, _) => {
                let cells = &tree.children[child];
                rows.push(if cells.is_empty() { vec![child] } else { cells.clone() });
            }
            _ => {}
        }
    }
    rows
}

impl Builder<'_> {
    pub(super) fn add_grid(&mut self, at: usize, setting: Setting) {
        let tree = setting.tree;
        let rect_of = |at: usize| tree.elements[at].rect;
        let is_header =
            |inner: &usize| tree.elements[*inner].kind == Kind::Header && tree.children[*inner].is_empty();
        let headers: Vec<usize> = tree.subtree(at).into_iter().filter(is_header).collect();
        let rows = rows_of(tree, at);
        let grid = self.push_around(at, Role::Table, super::tidy(&tree.elements[at].name), setting);
        let end = rows.last().and_then(|row| row.iter().find_map(|&cell| rect_of(cell)));
        self.nodes[grid].scrolls =
            end.zip(rect_of(at)).is_some_and(|(end, all)| bottom(all) - bottom(end) < NEAR_THE_EDGE);
        let named: Vec<usize> =
            headers.iter().copied().filter(|&header| !tree.text(header).is_empty()).collect();
        if let Some(&first) = named.first() {
            let row = self.push_around(first, Role::Row, String::new(), setting.under(grid));
            for header in named {
                self.push_element(header, Role::HeaderCell, tree.text(header), setting.under(row));
            }
        }
        for cells in rows.into_iter().filter(|cells| !headers.contains(&cells[0])) {
            let shown = cells.iter().copied().find(|&cell| rect_of(cell).is_some()).unwrap_or(cells[0]);
            let row = self.push_around(shown, Role::Row, String::new(), setting.under(grid));
            let title =
                cells.iter().map(|&cell| tree.text(cell)).find(|text| !text.is_empty()).unwrap_or_default();
            for (place, &cell) in cells.iter().enumerate() {
                let is_above = |header: &&usize| {
                    rect_of(**header)
                        .zip(rect_of(cell))
                        .is_some_and(|(top, own)| (top.x..right(top)).contains(&middle(own).x))
                };
                let in_its_place = || headers.get(place).filter(|_| headers.len() == cells.len());
                let column =
                    headers.iter().find(is_above).or_else(in_its_place).map(|&header| tree.text(header));
                let own = self.push_element(cell, Role::Cell, tree.text(cell), setting.under(row));
                self.nodes[own].column = column.unwrap_or_default();
                self.add_tick(cell, &title, setting.under(own));
            }
        }
        let is_loose = |child: &&usize| takes_a_value(&tree.elements[**child]);
        tree.children[at].iter().filter(is_loose).for_each(|&editor| self.add(editor, setting));
    }

    fn add_tick(&mut self, holder: usize, name: &str, setting: Setting) {
        let elements = setting.tree.elements;
        if let Some(at) =
            setting.tree.subtree(holder).into_iter().find(|&inner| elements[inner].checked.is_some())
        {
            let tick = Node {
                role: Role::Checkbox,
                name: name.to_owned(),
                checked: elements[at].checked,
                ..Node::default()
            };
            self.push(Origin::Tick(elements[at].id), Some(at), tick, setting);
        }
    }

    pub(super) fn add_item(&mut self, at: usize, setting: Setting) {
        let tree = setting.tree;
        let text = tree.text(at);
        let item = self.push_element(at, Role::ListItem, text.clone(), setting);
        if tree.elements[at].checked.is_some() {
            self.add_tick(at, &text, setting.under(item));
        }
        let is_own = |inner: &usize| {
            let kind = tree.elements[*inner].kind;
            takes_a_value(&tree.elements[*inner])
                || matches!(kind, Kind::Button | Kind::Checkbox | Kind::Radio | Kind::TreeItem)
        };
        tree.subtree(at)
            .into_iter()
            .skip(1)
            .filter(is_own)
            .for_each(|inner| self.add(inner, setting.under(item)));
    }
}
