//! The nodes that hold a value.

use super::tree::tidy;
use super::{Builder, Origin, Setting, says};
use crate::desk::Kind;
use steadyhand_core::page::{DOCUMENT, Node, PATH, Role};

const DOCUMENT_NAMES: [&str; 5] = ["Document", "Text", "Editor", "Text area", "Body"];
const PATH_NAMES: [&str; 5] = ["Name", "File", "Location", "Path", "Folder"];

impl Builder<'_> {
    pub(super) fn add_field(&mut self, at: usize, setting: Setting) {
        let tree = setting.tree;
        let outer = &tree.elements[at];
        let inner =
            tree.find_inside(at, Kind::Edit).filter(|_| matches!(outer.kind, Kind::Combo | Kind::Spinner));
        let element = &tree.elements[inner.unwrap_or(at)];
        let role = match outer.kind {
            Kind::Checkbox => Role::Checkbox,
            Kind::Radio => Role::Radio,
            Kind::Slider => Role::Slider,
            Kind::Combo if inner.is_some() || outer.editable => Role::Combobox,
            Kind::Combo => Role::Select,
            _ => Role::Textbox,
        };
        let is_ticked = matches!(role, Role::Checkbox | Role::Radio);
        let own = if is_ticked { tree.text(at) } else { tidy(&outer.name) };
        let own = Some(own).filter(|own| !own.is_empty() && (is_ticked || *own != tidy(&element.value)));
        let label = tree.labels.get(&at).map(|&label| tidy(&tree.elements[label].name));
        let label = match label {
            Some(label) => Some(self.targets.labels.entry(outer.id).insert_entry(label).get().clone()),
            None => {
                self.targets.labels.get(&outer.id).filter(|_| outer.rect.is_none() && !outer.hidden).cloned()
            }
        };
        let is_document = element.multiline && element.editable && label.is_none();
        let is_display = outer.kind == Kind::Edit && !element.editable && label.is_none();
        let mut names = label.into_iter().chain(own).map(|name| name.trim_end_matches([':', ' ']).to_owned());
        let index = self.push_element(inner.unwrap_or(at), role, names.next().unwrap_or_default(), setting);
        let node = &mut self.nodes[index];
        let others = names.chain([tidy(&outer.help)]).chain(std::mem::take(&mut node.aliases));
        let generic = DOCUMENT_NAMES.into_iter().filter(|_| is_document);
        let generic =
            generic.chain(["Result", "Display"].into_iter().filter(|_| is_display)).map(str::to_owned);
        node.aliases =
            generic.chain(others).filter(|other| !other.is_empty() && *other != node.name).collect();
        node.aliases.dedup();
        node.help = tidy(&element.help);
        node.expanded = None;
        if is_ticked {
            node.checked = Some(element.checked == Some(true));
            return;
        }
        node.value.clone_from(&element.value);
        node.options = outer.options.iter().map(|option| tidy(option)).collect();
        node.read_only = outer.kind == Kind::Edit && !element.editable;
        node.field = if is_document { DOCUMENT.into() } else { String::new() };
        node.kind = match () {
            () if element.password => "password".into(),
            () if element.multiline => "multiline".into(),
            () => String::new(),
        };
        if outer.kind == Kind::Combo && !setting.is_picker {
            let is_list = |inner: &usize| matches!(tree.elements[*inner].kind, Kind::Menu | Kind::List);
            let open =
                tree.children[at].iter().copied().filter(is_list).find(|&list| !tree.elements[list].hidden);
            open.into_iter()
                .for_each(|list| self.add(list, Setting { covered: false, ..setting.under(index) }));
        }
    }

    /// Gives a file picker one box for the file, whether or not it shows one. `first` is its first node.
    pub(super) fn finish_picker(&mut self, first: usize, setting: Setting) {
        let is_it = |node: &Node| {
            matches!(node.role, Role::Textbox | Role::Combobox)
                && !node.concealed
                && says(&node.name, &["name", "directory"])
                && !says(&node.name, &["folder"])
        };
        let at = (first..self.nodes.len()).find(|&at| is_it(&self.nodes[at]));
        let at = at.unwrap_or_else(|| {
            self.push(Origin::Location(setting.window.id), None, Node::default(), setting)
        });
        let node = &mut self.nodes[at];
        (node.role, node.kind, node.name) = (Role::Textbox, PATH.into(), "File name".into());
        node.aliases = PATH_NAMES.map(str::to_owned).into();
    }
}
