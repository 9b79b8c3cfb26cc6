//! A spreadsheet's cells are often drawn, but its two boxes above them are not.

use super::Builder;
use steadyhand_core::page::{Node, Role};

const NAME_BOX: &str = "Name Box";
pub const FORMULA_BAR: &str = "Formula Bar";
const NAME_BOX_NAMES: [&str; 4] = ["Cell reference", "Cell address", "Cell name", "Address"];

fn is_address(text: &str) -> bool {
    text.split(':').all(|cell| {
        let row = cell.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
        (1..=3).contains(&(cell.len() - row.len())) && row.parse::<u32>().is_ok()
    })
}

impl Builder<'_> {
    /// Names the box for a cell's address, and the one beside it for what the cell holds. `first` is the window's first node.
    pub(super) fn name_sheet_boxes(&mut self, first: usize) {
        let is_box = |node: &Node| matches!(node.role, Role::Textbox | Role::Combobox) && !node.concealed;
        let boxes: Vec<usize> = (first..self.nodes.len()).filter(|&at| is_box(&self.nodes[at])).collect();
        let are_they = |pair: &&[usize]| {
            let (address, content) = (&self.nodes[pair[0]], &self.nodes[pair[1]]);
            let is_in_toolbar = address.parent.is_some_and(|bar| self.nodes[bar].role == Role::Navigation);
            address.name == NAME_BOX
                || address.name.is_empty()
                    && is_in_toolbar
                    && address.parent == content.parent
                    && is_address(&address.value)
        };
        let Some(&[address, content]) = boxes.windows(2).find(are_they) else { return };
        let address = &mut self.nodes[address];
        // It only finds a cell, and is no part of what is filed.
        (address.name, address.kind) = (NAME_BOX.into(), "search".into());
        address.aliases = NAME_BOX_NAMES.map(str::to_owned).into();
        self.nodes[content].name = FORMULA_BAR.into();
    }
}
