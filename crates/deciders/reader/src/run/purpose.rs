//! Says what a press is for, which decides whether what it sends is journalled.

use super::pass::Pass;
use crate::intent::{self, Intent};
use crate::plan::Command;
use steadyhand_core::action::Purpose;
use steadyhand_core::page::{Node, Role};

/// What the steps still to come will do.
struct Ahead {
    enters_data: bool,
    /// A later step files, or moves a form on.
    files: bool,
    presses: bool,
}

impl Pass<'_> {
    fn ahead(&self) -> Ahead {
        let mut ahead = Ahead { enters_data: false, files: false, presses: false };
        // A step that may never be taken cannot be counted on to come last.
        let certain = self.progress.queue.iter().skip(1).flat_map(|step| match step.command {
            Command::If { ref otherwise, .. }
                if otherwise.is_empty()
                    && !step.with_inner().iter().any(|inner| inner.command.enters_data()) =>
            {
                Vec::new()
            }
            _ => step.with_inner(),
        });
        for step in certain {
            ahead.enters_data |= step.command.enters_data();
            let Some(intent) = step.command.intent() else { continue };
            ahead.presses |= intent != Intent::Look;
            ahead.files |= match intent {
                Intent::Decide | Intent::Advance => true,
                Intent::File => ahead.enters_data || self.progress.has_entries,
                Intent::Unknown => ahead.enters_data,
                Intent::Look => false,
            };
        }
        ahead
    }

    /// The purpose of pressing a node, or a key where there is none, and whether it is the last to submit.
    /// `is_record` is for a link that bears the row's own value.
    pub fn purpose(&self, node: Option<&Node>, intent: Intent, is_record: bool) -> (Purpose, bool) {
        if self.job.verifying || self.keypad().is_some() {
            return (Purpose::Browse, false);
        }
        let ahead = self.ahead();
        let is_last = !ahead.files;
        let has_key = !self.job.tool.key.is_empty();
        let has_entries = self.progress.has_entries;
        let leads_away = node.is_some_and(|node| {
            node.role == Role::Link && node.url.starts_with("http") && !node.url.ends_with('#')
        });
        let only_shows = node.is_some_and(|node| {
            matches!(node.role, Role::Tab | Role::TreeItem | Role::Option)
                || node.expanded.is_some()
                || node.role.is_field()
        });
        let in_menu = node
            .and_then(|node| self.view.page.position(node.target))
            .is_some_and(|at| self.view.in_navigation(at));
        let purpose = match intent {
            _ if only_shows && intent != Intent::Decide || is_record => Purpose::Browse,
            Intent::Look => Purpose::Browse,
            Intent::Decide if only_shows && ahead.presses => Purpose::Browse,
            Intent::Decide => Purpose::Submit,
            Intent::File
                if !has_entries
                    && (ahead.enters_data
                        || ahead.files
                        || leads_away && (in_menu || !has_key || self.progress.has_submitted)) =>
            {
                Purpose::Browse
            }
            // "Add line" in the middle of a form.
            Intent::File
                if ahead.enters_data
                    && node.is_some_and(|node| crate::words::mentions(node.label(), "add|insert|upload")) =>
            {
                Purpose::MaySubmit
            }
            Intent::File => Purpose::Submit,
            Intent::Unknown
                if leads_away && (!has_entries || in_menu || ahead.presses || ahead.enters_data) =>
            {
                Purpose::Browse
            }
            Intent::Advance if leads_away && !has_entries => Purpose::Browse,
            _ if has_entries => Purpose::MaySubmit,
            _ if self.progress.searched.is_some() && node.is_none() => Purpose::Browse,
            Intent::Advance if self.progress.has_submitted || is_last => Purpose::MaySubmit,
            Intent::Unknown
                if is_last
                    && !ahead.presses
                    && !in_menu
                    && !self.progress.last_press.as_ref().is_some_and(|press| press.was_last_submit) =>
            {
                Purpose::MaySubmit
            }
            _ => Purpose::Browse,
        };
        match purpose {
            Purpose::MaySubmit if is_last && has_key => (Purpose::Submit, true),
            purpose => (purpose, purpose.submits() && is_last),
        }
    }

    /// What a node's own words say, or failing that the step's.
    pub fn intent_of(&self, node: &Node, command: &Command) -> Intent {
        let after_search = self.progress.searched.is_some() && !self.progress.has_entries;
        let is_beside_search = || {
            let field = self.progress.filled.last().and_then(|target| self.view.page.position(*target));
            field
                .zip(self.view.page.position(node.target))
                .is_some_and(|(field, at)| at > field && at - field <= 2)
        };
        match intent::of(node.label()) {
            _ if after_search
                && is_beside_search()
                && crate::words::plain(node.label()).len() <= 1
                && !crate::words::mentions(node.label(), "save|delete|approve|add|create") =>
            {
                Intent::Look
            }
            // "Replace" or "Overwrite", in answer to an app's question, goes on with what raised it.
            Intent::Unknown
                if self.view.page.is_app()
                    && node.role == Role::Button
                    && node.label() != "No"
                    && self.view.dialog().is_some_and(|dialog| self.asks(dialog)) =>
            {
                Intent::Advance
            }
            Intent::Unknown => command.intent().unwrap_or(Intent::Unknown),
            own => own,
        }
    }

    /// With no press to come, the last choice is what files the form.
    pub fn choice_may_submit(&self, node: &Node) -> bool {
        let is_choice = matches!(node.role, Role::Select | Role::Checkbox | Role::Radio | Role::File);
        let ahead = self.ahead();
        is_choice
            && !self.job.verifying
            && !ahead.presses
            && !ahead.enters_data
            && !self
                .later()
                .any(|step| step.command.intent().is_some() || matches!(step.command, Command::Search { .. }))
            && (!self.job.tool.key.is_empty() || self.job.tool.outputs.is_empty())
    }
}
