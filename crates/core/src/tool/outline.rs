//! Finds the line of a tool file that a key or a step stands on.

use super::fields::Declaration;
use super::read::{bullet, step_text};
use super::yaml::{self, Node};

/// Gives no lines if the source is not a tool file, as for a tool that came over the API.
pub struct Outline<'a> {
    source: &'a str,
    root: Option<Node>,
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str) -> Self {
        Self { source, root: yaml::load(source).ok() }
    }

    /// The line of a key, such as `["access", "websites"]` or `["inputs", "amount"]`.
    pub fn line(&self, path: &[&str]) -> Option<usize> {
        let (last, parents) = path.split_last()?;
        let parent = parents.iter().try_fold(self.root.as_ref()?, |node, key| node.get(key))?;
        let listed =
            || Declaration::all(parent).iter().map(Declaration::name).find(|name| name.text() == Some(last));
        parent.entry(last).map(|(key, _)| key).or_else(listed)?.line
    }

    /// Where the text of `instructions` or `verify` stands, however it was quoted, folded or listed.
    pub fn text_lines(&self, key: &str) -> TextLines {
        let mut starts = Vec::new();
        let mut offset = 0;
        for step in self.steps(key) {
            let Some(text) = step_text(step, self.source).filter(|text| !text.is_empty()) else { continue };
            let mut written = self.source.get(step.span.clone()).unwrap_or_default();
            let mut line = step.line.unwrap_or_default();
            starts.push((offset, line));
            offset += bullet(self.steps(key)).len();
            for (at, letter) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
                let Some((passed, rest)) = written.split_once(letter) else { break };
                let breaks = passed.matches('\n').count().max(passed.matches('\r').count());
                if breaks > 0 {
                    line += breaks;
                    starts.push((offset + at, line));
                }
                written = rest;
            }
            offset += text.len() + 1;
        }
        TextLines(starts)
    }

    /// The lines on which a `#` ends an unquoted step, so that the rest is a comment.
    pub fn steps_cut_by_comments(&self, key: &str) -> Vec<usize> {
        let is_cut = |step: &&Node| {
            let rest = self.source.get(step.span.end..).unwrap_or_default();
            let is_whole = self.source.get(step.span.clone()).is_some_and(|text| text.ends_with('.'));
            step.bare && !is_whole && rest.trim_start_matches([' ', '\t']).starts_with('#')
        };
        self.steps(key).iter().filter(is_cut).filter_map(|step| step.line).collect()
    }

    fn steps(&self, key: &str) -> &[Node] {
        self.root.as_ref().and_then(|root| root.get(key)).map(Node::items).unwrap_or_default()
    }
}

/// Each offset in a text at which a new line of the file begins, with that line.
pub struct TextLines(Vec<(usize, usize)>);

impl TextLines {
    /// The file's line for a byte offset in the text.
    pub fn line_at(&self, offset: usize) -> Option<usize> {
        let after = self.0.partition_point(|(start, _)| *start <= offset);
        Some(self.0.get(after.checked_sub(1)?)?.1)
    }
}
