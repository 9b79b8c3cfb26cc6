//! Records moves on staged pages, as a model or a person would have made them.

use crate::stage::{self, SITE, Stage};
use std::sync::Arc;
use steadyhand_core::action::{Action, Purpose, Source};
use steadyhand_core::moves::Move;
use steadyhand_core::page::{Node, Observation, Role, Target};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{Notation, Value, parse_value};
use steadyhand_reader::{retraces, write_steps};

pub struct Take {
    pub stage: Stage,
    pub moves: Vec<Move>,
    pub page: Arc<Observation>,
}

pub fn text(text: &str) -> Source {
    Source::Literal(Value::Text(text.into()))
}

impl Take {
    pub fn new(inputs: &[&str]) -> Self {
        Self { stage: Stage::new("", inputs), moves: Vec::new(), page: Arc::default() }
    }

    pub fn typed(mut self, name: &str, kind: InputType) -> Self {
        let value = &mut self.stage.inputs[name];
        *value = parse_value(&value.to_string(), kind, &Notation::default()).unwrap();
        self.stage.tool.inputs[name].kind = kind;
        self
    }

    pub fn keyed(mut self, key: &[&str]) -> Self {
        self.stage = self.stage.keyed(key);
        self
    }

    /// Another document.
    pub fn on(mut self, notation: &str) -> Self {
        self.page = Arc::new(Observation { document: self.page.document + 1, ..stage::page(notation) });
        self
    }

    /// The same document, changed.
    pub fn now(mut self, notation: &str) -> Self {
        self.page = Arc::new(Observation { document: self.page.document, ..stage::page(notation) });
        self
    }

    pub fn with(mut self, label: &str, change: impl FnOnce(&mut Node)) -> Self {
        let at = self.page.position(self.target(label)).unwrap();
        change(&mut Arc::make_mut(&mut self.page).nodes[at]);
        self
    }

    /// By its name, controls first. `Edit#2` is the second of that name.
    pub fn target(&self, label: &str) -> Target {
        let (name, nth) =
            label.rsplit_once('#').map_or((label, 1), |(name, nth)| (name, nth.parse().unwrap()));
        let mut named: Vec<&Node> = self.page.nodes.iter().filter(|node| node.name == name).collect();
        named.sort_by_key(|node| node.role.is_text() || node.role == Role::Group);
        named[nth - 1].target
    }

    pub fn act(mut self, action: Action<Source>) -> Self {
        let (page, purpose) = (self.page.clone(), Purpose::Browse);
        self.moves.push(Move { page, action, purpose, reason: String::new(), depends_on: Vec::new() });
        self
    }

    pub fn at(self, label: &str, action: impl FnOnce(Target) -> Action<Source>) -> Self {
        let action = action(self.target(label));
        self.act(action)
    }

    pub fn last(mut self, change: impl FnOnce(&mut Move)) -> Self {
        change(self.moves.last_mut().unwrap());
        self
    }

    pub fn because(self, inputs: &[&str]) -> Self {
        self.last(|done| done.depends_on = inputs.iter().map(|name| (*name).into()).collect())
    }

    pub fn open(self, path: &str) -> Self {
        self.act(Action::Navigate { url: format!("{SITE}{path}") })
    }

    pub fn click(self, label: &str) -> Self {
        self.at(label, Action::click)
    }

    pub fn submit(self, label: &str) -> Self {
        self.click(label).last(|done| done.purpose = Purpose::Submit)
    }

    pub fn key(self, keys: &str) -> Self {
        self.act(Action::Key { target: None, keys: keys.into() })
    }

    pub fn set(self, label: &str, value: Source) -> Self {
        self.at(label, |target| Action::Set { target, value })
    }

    pub fn put(self, label: &str, input: &str) -> Self {
        self.set(label, Source::Input(input.into()))
    }

    pub fn derive(self, label: &str, input: &str, value: Value) -> Self {
        self.set(label, Source::Derived { input: input.into(), value })
    }

    pub fn read(mut self, output: &str, value: impl Into<serde_json::Value>) -> Self {
        if !self.stage.tool.outputs.contains_key(output) {
            self.stage = self.stage.reading(output);
        }
        self.act(Action::Extract { output: output.into(), value: value.into(), from: Vec::new() })
    }

    pub fn written(&self) -> Result<Vec<String>, String> {
        write_steps(&self.stage.tool, &self.stage.inputs, &self.moves, &self.page)
    }

    pub fn retraces(&self, steps: &[impl ToString]) -> Result<(), String> {
        let steps: Vec<String> = steps.iter().map(ToString::to_string).collect();
        retraces(&self.stage.tool, &self.stage.inputs, &steps, &self.moves, &self.page)
    }

    #[track_caller]
    pub fn writes(self, expected: &[&str]) -> Self {
        assert_eq!(self.written().unwrap(), expected);
        assert_eq!(self.retraces(expected), Ok(()));
        self
    }

    /// What the reader does with the written steps, for another row on other pages.
    pub fn replay(&self, row: &[&str], pages: &[&str]) -> String {
        let mut other = Stage::new("", row);
        other.tool = self.stage.tool.clone();
        other.tool.instructions = self.written().unwrap().join("\n");
        for (name, value) in &mut other.inputs {
            if !matches!(other.tool.inputs[name].kind, InputType::Text | InputType::File) {
                *value = parse_value(&value.to_string(), other.tool.inputs[name].kind, &Notation::default())
                    .unwrap();
            }
        }
        other.play(pages)
    }
}
