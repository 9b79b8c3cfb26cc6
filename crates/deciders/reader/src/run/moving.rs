//! Addresses, tabs, scrolling, dragging and downloads.

use super::pass::{Flow, Pass};
use crate::ground::find::{Found, Use, find};
use crate::ground::wanted::Wanted;
use crate::plan::{Command, Manner, Phrase, Step, Tab, Template};
use percent_encoding::utf8_percent_encode;
use steadyhand_core::Code;
use steadyhand_core::action::{Action, Aim, Proposal, Scroll, Source};
use steadyhand_core::page::Role;
use steadyhand_core::provenance::ESCAPED;
use url::Url;

impl Pass<'_> {
    pub fn open(&mut self, step: &Step, address: &Template) -> Flow {
        let value_of = |name: &str| self.value(&Template::name(name)).to_string();
        // "." and ".." would lead somewhere else however they were escaped.
        if let Some(name) = address.names().find(|name| value_of(name).chars().all(|letter| letter == '.')) {
            return self.fail(
                step,
                Code::InvalidInput,
                format!("{{{name}}} is blank or only dots, so it cannot be part of an address."),
            );
        }
        let written = match address.sole_name() {
            Some(name) => value_of(name),
            None => address.fill(|name| utf8_percent_encode(&value_of(name), ESCAPED).to_string()),
        };
        if steadyhand_core::app::name_in(&written).is_some() {
            if address.names().next().is_some() {
                return self.fail(step, Code::AppNotAllowed, "a row's value cannot choose an app.".into());
            }
            self.progress.entrance = Default::default();
            self.progress.filled.clear();
            return self.leave(step, Action::Navigate { url: written });
        }
        let here = Url::parse(&self.view.page.url).ok().filter(|_| written.starts_with('/'));
        let url = here.and_then(|here| here.join(&written).ok()).map_or(written, String::from);
        let url = self.opening(url, address.names().next().is_none());
        self.leave(step, Action::Navigate { url })
    }

    /// An action after which another page is in front.
    pub fn leave(&mut self, step: &Step, action: Action<Source>) -> Flow {
        self.progress.last_press.take_if(|press| !press.was_last_submit);
        self.simply(step, action)
    }

    pub fn switch_tab(&mut self, step: &Step, which: &Tab) -> Flow {
        let tabs = &self.view.page.tabs;
        let index = match which {
            Tab::First => Some(0),
            Tab::Newest => (tabs.len() > 1).then(|| tabs.len() - 1),
            Tab::Titled(title) => tabs.iter().position(|tab| {
                tabs.len() > 1 && crate::words::holds(&tab.title, &self.value(title).to_string())
            }),
        };
        match (index, which) {
            (Some(index), _) if tabs.get(index).is_none_or(|tab| tab.active) => self.done(),
            (Some(index), _) => self.leave(step, Action::SwitchTab { index }),
            // A tab within the page.
            (None, Tab::Titled(title)) => {
                let reading = crate::plan::Reading {
                    label: title.clone(),
                    kind: Some(crate::plan::Kind::Tab),
                    ..Default::default()
                };
                let target = Phrase { written: title.to_string(), readings: vec![reading] };
                self.progress.queue.pop_front();
                self.schedule(&[Step {
                    command: Command::Press { target, manner: Manner::Click, longer: Vec::new() },
                    ..step.clone()
                }]);
                Flow::Next
            }
            (None, _) => self
                .wait()
                .unwrap_or_else(|| self.fail(step, Code::TargetNotFound, "no other tab is open.".into())),
        }
    }

    /// The one node that the words mean, or what to do for want of it.
    fn locate(&mut self, step: &Step, readings: &[Wanted], usage: Use) -> Result<usize, Flow> {
        match find(self.view, readings, usage, &self.context()) {
            Found::One { at, .. } => self.reach(step, at).map_or(Ok(at), Err),
            Found::Several(nodes) => Err(self.ambiguous(step, &nodes)),
            Found::Nothing => {
                Err(self.seek(step, readings, |role| role.is_pressable() || role == Role::ListItem))
            }
        }
    }

    pub fn scroll(&mut self, step: &Step, way: Scroll, pane: Option<&Phrase>) -> Flow {
        match pane.map(|pane| self.locate(step, &self.wanted(pane), Use::See)).transpose() {
            Ok(pane) => {
                self.simply(step, Action::Scroll { target: pane.map(|at| self.view[at].target), way })
            }
            Err(flow) => flow,
        }
    }

    pub fn drag(&mut self, step: &Step, from: &Phrase, to: &Phrase) -> Flow {
        let ends = self
            .locate(step, &self.wanted(from), Use::See)
            .and_then(|from| Ok((from, self.locate(step, &self.wanted(to), Use::See)?)));
        let (from, to) = match ends {
            Ok(ends) => ends,
            Err(flow) => return flow,
        };
        let (purpose, last_submit) =
            self.purpose(Some(&self.view[from]), crate::intent::Intent::Unknown, false);
        self.done();
        let aim = |at: usize| Aim::Element(self.view[at].target);
        self.send(step, Action::Drag { from: aim(from), via: Vec::new(), to: aim(to) }, purpose, last_submit)
    }

    pub fn download(&mut self, step: &Step, target: &Phrase, output: Option<&String>) -> Flow {
        let named = self.wanted(target);
        let relabelled = |wanted: &Wanted, label: String| Wanted {
            areas: wanted.areas.clone(),
            ordinal: wanted.ordinal,
            ..Wanted::labelled(&label)
        };
        let with_verb = named
            .iter()
            .filter(|wanted| !wanted.is_value)
            .map(|wanted| relabelled(wanted, format!("download {}", wanted.label)))
            .collect();
        let in_its_row = named.last().filter(|wanted| wanted.is_value).map(|wanted| Wanted {
            areas: vec![crate::ground::wanted::Area::Row(vec![steadyhand_core::value::Value::Text(
                wanted.label.clone(),
            )])],
            ..Wanted::labelled("download")
        });
        let bare = named.last().filter(|wanted| !wanted.is_value).map(|wanted| {
            ["download", "pdf", "export"].map(|label| relabelled(wanted, label.into())).to_vec()
        });
        // "Invoices" in the menu is not the invoice.
        let is_there = |readings: &Vec<Wanted>| match find(self.view, readings, Use::Press, &self.context()) {
            Found::One { at, .. } => {
                self.view[at].role.is_pressable() && self.view.enclosing(at, &[Role::Navigation]).is_none()
            }
            found => found != Found::Nothing,
        };
        let ways = [with_verb, in_its_row.into_iter().collect(), named.clone(), bare.unwrap_or_default()];
        let Some(readings) = ways.into_iter().find(is_there) else {
            return self.seek(step, &named, Role::is_pressable);
        };
        match self.locate(step, &readings, Use::Press) {
            Ok(at) => {
                self.done();
                self.propose(Proposal::new(
                    Action::Download { target: self.view[at].target, output: output.cloned() },
                    &step.text,
                ));
                Flow::Observe
            }
            Err(flow) => flow,
        }
    }
}
