//! Cuts a recording into passes through the job, and judges what the site made of each.

use std::sync::Arc;
use steadyhand_browser::Recorded;
use steadyhand_core::action::{Action, Aim, Source};
use steadyhand_core::page::{Node, Observation, Role};
use steadyhand_core::signs::{self, Form};
use steadyhand_core::tool::plain_name;
use steadyhand_core::value::Value;

const SIGN_OUT: [&str; 4] = ["signout", "logout", "logoff", "signoff"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    NothingSent,
    /// In the site's words.
    Rejected(String),
    /// It was sent, and the site did not show that it took it.
    Doubtful,
    Filed,
}

/// One row's worth of work.
#[derive(Default)]
pub struct Round {
    pub moves: Vec<Recorded>,
    /// The form before the site first rejected it. The same complaint twice is still news against this.
    before_rejection: Option<Arc<Observation>>,
}

/// What she put in a field, unless it was part of a sign-in.
pub fn typed(recorded: &Recorded) -> Option<&Value> {
    match recorded.made.action.value()? {
        Source::Literal(value) => Some(value),
        _ => None,
    }
}

/// The same field, even on a page that was loaded again. A group of radio buttons is one field.
pub fn is_same_field(one: &Node, other: &Node) -> bool {
    let is_group = one.role == Role::Radio && !one.field.is_empty();
    (one.role, &one.field) == (other.role, &other.field) && (is_group || one.label() == other.label())
}

pub fn is_mark(recorded: &Recorded) -> bool {
    matches!(recorded.made.action, Action::Extract { .. })
}

/// There is always one round. A form that was rejected and corrected counts as filled in once.
pub fn rounds(moves: Vec<Recorded>) -> Vec<Round> {
    let (mut done, mut round) = (Vec::new(), Round::default());
    let signs_out = |recorded: &Recorded| {
        recorded.node().is_some_and(|node| SIGN_OUT.contains(&plain_name(node.label()).as_str()))
    };
    for mut next in moves.into_iter().filter(|recorded| !signs_out(recorded)) {
        let answers = next.made.page.prompt.is_some();
        if !answers && (typed(&next).is_some() || next.made.purpose.submits()) {
            round.forget_rejected_press();
        }
        round.move_to_first_form(&mut next);
        match round.earlier_entry(&next) {
            Some(at) if round.submits().all(|press| press < at) && round.before_rejection.is_some() => {
                let earlier = &mut round.moves[at];
                match (&mut earlier.made.action, next.made.action.value(), next.node()) {
                    (Action::Set { value, .. }, Some(new), Some(node)) if node.role != Role::Radio => {
                        *value = new.clone();
                    }
                    _ => *earlier = next,
                }
            }
            Some(at) if round.submits().any(|press| press > at && round.is_confirmed(press)) => {
                done.push(std::mem::take(&mut round));
                round.moves.push(next);
            }
            _ => round.moves.push(next),
        }
    }
    done.push(round);
    done.iter_mut().for_each(Round::trim);
    done
}

impl Round {
    /// The presses that may have filed something.
    pub fn submits(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.moves.len()).filter(|&at| self.moves[at].made.purpose.submits())
    }

    /// The last of them that the site heard of, if there is any such.
    fn filing(&self) -> Option<usize> {
        self.submits().rfind(|&at| self.moves[at].wrote).or_else(|| self.submits().next_back())
    }

    fn earlier_entry(&self, entry: &Recorded) -> Option<usize> {
        let field = typed(entry).and(entry.node())?;
        let is_same = |other: &Node| is_same_field(field, other) && field.posts_to == other.posts_to;
        self.moves.iter().rposition(|earlier| typed(earlier).and(earlier.node()).is_some_and(is_same))
    }

    fn forget_rejected_press(&mut self) {
        let Some(last) = self.submits().next_back() else { return };
        if self.moves[last + 1..].iter().all(is_mark) && matches!(self.fate_of(last), Fate::Rejected(_)) {
            let press = self.press_behind(last);
            self.before_rejection.get_or_insert(self.moves[press].made.page.clone());
            self.moves.truncate(press);
        }
    }

    /// A rejected form comes back as a new document, which no run will see.
    fn move_to_first_form(&self, next: &mut Recorded) {
        let Some(form) =
            self.before_rejection.as_ref().filter(|form| form.document != next.made.page.document)
        else {
            return;
        };
        let is_still_there = self.moves.last().is_none_or(|last| last.made.action.value().is_some());
        let Some(own) = next.node().filter(|_| is_still_there) else { return };
        let is_twin = |node: &&Node| is_same_field(own, node) && own.label() == node.label();
        let Some(twin) = form.nodes.iter().find(is_twin).map(|twin| twin.target) else { return };
        match &mut next.made.action {
            Action::Set { target, .. }
            | Action::Key { target: Some(target), .. }
            | Action::Click { aim: Aim::Element(target), .. } => *target = twin,
            _ => return,
        }
        next.made.page = form.clone();
    }

    /// The answer to "Are you sure?" belongs to the press that raised the question.
    fn press_behind(&self, at: usize) -> usize {
        self.moves[..=at].iter().rposition(|recorded| recorded.made.page.prompt.is_none()).unwrap_or(at)
    }

    /// Drops her looking about once the job was done, and text that she selected only to copy it.
    fn trim(&mut self) {
        let last_entry = self.moves.iter().rposition(|recorded| typed(recorded).is_some());
        let done = self.submits().find(|&at| self.moves[at].wrote).or(self.filing()).or(last_entry);
        let mut places = 0..;
        self.moves.retain(|recorded| places.next() > done || !is_mark(recorded));
        if let Some(last) = self.filing().max(self.moves.iter().rposition(is_mark)) {
            self.moves.truncate(last + 1);
        }
    }

    pub fn last_page(&self) -> Arc<Observation> {
        let last = self.moves.last().map(|last| last.after.last().unwrap_or(&last.made.page));
        last.cloned().unwrap_or_default()
    }

    /// The pages that followed a press, with what is new in them marked.
    pub fn replies(&self, press: usize) -> Vec<Observation> {
        let before =
            self.before_rejection.as_ref().unwrap_or(&self.moves[self.press_behind(press)].made.page);
        let marks = self.moves[press + 1..].iter().take_while(|recorded| is_mark(recorded));
        let pages = std::iter::once(&self.moves[press]).chain(marks).flat_map(|recorded| &recorded.after);
        let marked = |page: &Arc<Observation>| {
            let mut page = Observation::clone(page);
            for node in &mut page.nodes {
                node.fresh = !before.nodes.iter().any(|old| (old.role, &old.name) == (node.role, &node.name));
            }
            page
        };
        pages.map(marked).collect()
    }

    pub fn entered(&self) -> Vec<String> {
        self.moves.iter().filter_map(typed).map(Value::to_string).collect()
    }

    pub fn fate(&self) -> Fate {
        let Some(filing) = self.filing() else { return Fate::NothingSent };
        match self.fate_of(filing) {
            Fate::Rejected(_) if self.submits().any(|at| at < filing && self.moves[at].wrote) => {
                Fate::Doubtful
            }
            fate => fate,
        }
    }

    /// As against "Add line", after which the same fields are filled again for the same row.
    fn is_confirmed(&self, press: usize) -> bool {
        self.readings(press).iter().any(|(form, signs)| signs.success.is_some() || *form == Form::Gone)
    }

    fn fate_of(&self, press: usize) -> Fate {
        let readings = self.readings(press);
        let broke =
            self.moves[press].after.iter().any(|page| page.status.is_some_and(|status| status >= 500));
        let refusal = readings.iter().find_map(|(_, signs)| signs.refusal.clone());
        match (refusal, readings.last()) {
            _ if broke => Fate::Doubtful,
            _ if readings.iter().any(|(_, signs)| signs.success.is_some()) => Fate::Filed,
            (Some(words), _) => Fate::Rejected(words),
            (None, Some((Form::Gone | Form::Blank, signs))) if signs.trouble.is_none() => Fate::Filed,
            _ => Fate::Doubtful,
        }
    }

    fn readings(&self, press: usize) -> Vec<(Form, signs::Signs)> {
        let sent = &self.moves[self.press_behind(press)].made.page;
        let entries = self.moves[..press].iter().filter(|recorded| typed(recorded).is_some());
        let is_on =
            |page: &Observation, field: &Node| page.nodes.iter().any(|node| is_same_field(field, node));
        let fields: Vec<&Node> =
            entries.filter_map(Recorded::node).filter(|field| is_on(sent, field)).collect();
        let entered = self.entered();
        let echoes: Vec<&str> = entered.iter().map(String::as_str).collect();
        let read = |page: Observation| {
            let is_filled = |node: &Node| {
                node.role == Role::Textbox
                    && !node.value.is_empty()
                    && fields.iter().any(|field| is_same_field(field, node))
            };
            let form = match fields.iter().filter(|field| is_on(&page, field)).count() * 2 > fields.len() {
                false => Form::Gone,
                true if page.nodes.iter().any(is_filled) => Form::StillFilled,
                true => Form::Blank,
            };
            (form, signs::read(&page, form, &echoes))
        };
        self.replies(press).into_iter().map(read).collect()
    }
}
