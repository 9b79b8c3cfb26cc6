//! Proves that a job's first clicks only lead to one address, so that later rows can open it at once.

use steadyhand_core::action::{Action, Proposal, Purpose};
use steadyhand_core::page::{Observation, Role};

/// Completed rows that must have gone the same way.
const PROOFS: u32 = 2;

/// The opening clicks of one run.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Way {
    pub address: String,
    /// The spots that were clicked.
    pub passed: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Walk {
    way: Way,
    /// Menus opened since the last link.
    menus: Vec<String>,
    /// Where the last link said that it led.
    promised: Option<String>,
    is_over: bool,
}

impl Walk {
    /// Takes the first of each turn's proposals. The walk ends at any that does more than follow a fixed link or open a menu.
    pub fn follow(&mut self, proposal: &Proposal, page: &Observation) {
        if self.is_over {
            return;
        }
        if let Some(promised) = self.promised.take() {
            if promised != page.url || page.status != Some(200) {
                self.is_over = true;
                return;
            }
            self.way.address = promised;
            self.way.passed.append(&mut self.menus);
        }
        let is_opening =
            matches!(proposal.action, Action::Navigate { .. }) || proposal.purpose == Purpose::SignIn;
        if is_opening && self.way.passed.is_empty() && self.menus.is_empty() {
            return;
        }
        let is_click = matches!(proposal.action, Action::Click { .. }) && proposal.purpose == Purpose::Browse;
        let grounding = proposal.grounding.as_ref().filter(|grounding| is_click && !grounding.per_row);
        match grounding.and_then(|grounding| Some((grounding, page.node(grounding.place.target)?))) {
            Some((grounding, node)) if node.expanded.is_some() => self.menus.push(grounding.spot.clone()),
            Some((grounding, node)) if node.role == Role::Link && page.frame_url(node) == page.url => {
                self.menus.push(grounding.spot.clone());
                self.promised = Some(node.url.clone());
            }
            _ => self.is_over = true,
        }
    }
}

/// What the batch's rows have shown so far.
#[derive(Default)]
pub(crate) struct Shortcut {
    way: Way,
    proofs: u32,
    /// Two rows went different ways, or a row that took it missed a step.
    is_refuted: bool,
}

impl Shortcut {
    pub fn add(&mut self, walk: Walk) {
        self.is_refuted |= walk.way.passed.is_empty() || self.proofs > 0 && self.way != walk.way;
        (self.way, self.proofs) = (walk.way, self.proofs + 1);
    }

    pub fn refute(&mut self) {
        self.is_refuted = true;
    }

    pub fn proven(&self) -> Option<Way> {
        (self.proofs >= PROOFS && !self.is_refuted).then(|| self.way.clone())
    }
}
