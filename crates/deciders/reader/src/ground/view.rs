//! An observation as a tree, with nodes known by their index.

use std::cell::OnceCell;
use std::ops::{Index, Range};
use steadyhand_core::page::{Node, Observation, Role};

pub(crate) struct View<'a> {
    pub page: &'a Observation,
    /// Where each node's descendants end.
    ends: Vec<usize>,
    terms: Vec<OnceCell<Vec<String>>>,
}

impl Index<usize> for View<'_> {
    type Output = Node;

    fn index(&self, at: usize) -> &Node {
        &self.page.nodes[at]
    }
}

impl<'a> View<'a> {
    pub fn new(page: &'a Observation) -> Self {
        let mut ends: Vec<usize> = (1..=page.nodes.len()).collect();
        for (at, node) in page.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent.filter(|parent| *parent < at) {
                ends[parent] = ends[parent].max(ends[at]);
            }
        }
        Self { page, ends, terms: vec![OnceCell::new(); page.nodes.len()] }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.page.nodes.len()
    }

    /// The nodes that a person could see, scrolling aside.
    pub fn shown(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.all().filter(|&at| !self[at].concealed)
    }

    pub fn with_role(&self, role: Role) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.shown().filter(move |&at| self[at].role == role)
    }

    /// The node and its descendants.
    pub fn subtree(&self, at: usize) -> Range<usize> {
        at..self.ends[at]
    }

    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        self.subtree(at).filter(move |&inner| self[inner].parent == Some(at))
    }

    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        let parent_of = |at: usize| self[at].parent.filter(|parent| *parent < at);
        std::iter::successors(parent_of(at), move |&at| parent_of(at))
    }

    /// The node itself or its nearest ancestor with one of these roles.
    pub fn enclosing(&self, at: usize, roles: &[Role]) -> Option<usize> {
        std::iter::once(at).chain(self.ancestors(at)).find(|&above| roles.contains(&self[above].role))
    }

    pub fn row_of(&self, at: usize) -> Option<usize> {
        self.enclosing(at, &[Role::Row, Role::ListItem])
    }

    pub fn in_navigation(&self, at: usize) -> bool {
        self.enclosing(at, &[Role::Navigation, Role::Menu]).is_some()
    }

    /// The form or dialog around a node, or else the whole page.
    pub fn form_around(&self, at: usize) -> Range<usize> {
        let form = self.enclosing(at, &[Role::Form, Role::Dialog, Role::Frame]);
        form.map_or(self.all(), |form| self.subtree(form))
    }

    /// The dialog on top.
    pub fn dialog(&self) -> Option<usize> {
        self.with_role(Role::Dialog).rfind(|&at| !self[at].covered)
    }

    pub fn terms(&self, at: usize) -> &[String] {
        self.terms[at].get_or_init(|| crate::words::terms(self[at].label()))
    }

    /// The words that a node shows, its descendants' too.
    pub fn text(&self, at: usize) -> String {
        let node = &self[at];
        if node.role.is_field() {
            return node.value.clone();
        }
        if !node.name.is_empty() && (node.role.is_text() || node.role.is_pressable()) {
            return node.name.clone();
        }
        let parts = self.children(at).map(|child| self.text(child)).filter(|text| !text.is_empty());
        parts.collect::<Vec<_>>().join(" ")
    }

    /// The title and headings, which say what the page is about.
    pub fn topic(&self) -> String {
        let headings = self.with_role(Role::Heading).map(|at| self[at].name.as_str());
        headings.chain([self.page.title.as_str()]).collect::<Vec<_>>().join(" | ")
    }

    /// For messages.
    pub fn whereabouts(&self) -> String {
        let address = self.page.url.split(['?', '#']).next().unwrap_or_default();
        match self.page.title.as_str() {
            title if let Some(app) = self.page.app.first() => {
                format!(
                    "the window \"{}\" of {app}",
                    self.page.front_dialog().map_or(title, |dialog| &dialog.name)
                )
            }
            "" => format!("the page at {address}"),
            title => format!("the page \"{title}\" ({address})"),
        }
    }

    /// A node, with the row or section that tells it from its twins.
    pub fn describe(&self, at: usize) -> String {
        let section = self
            .ancestors(at)
            .find(|&above| !self[above].name.is_empty() && self[above].name != self[at].name);
        let around = self.row_of(at).map(|row| self.text(row)).filter(|text| *text != self[at].name);
        match around.or_else(|| section.map(|above| self[above].name.clone())) {
            Some(around) => format!("{} in {}", self[at].describe(), steadyhand_core::value::quoted(&around)),
            None => self[at].describe(),
        }
    }

    pub fn describe_all(&self, nodes: impl IntoIterator<Item = usize>) -> String {
        nodes.into_iter().take(8).map(|at| self.describe(at)).collect::<Vec<_>>().join(", ")
    }
}
