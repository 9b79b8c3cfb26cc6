//! An app sends no request that could be held, so the submitting press is put to the warden in its place.

use crate::admission::describe;
use crate::attempt::Attempt;
use crate::ledger::Halt;
use steadyhand_core::action::{Action, Entry, Proposal};
use steadyhand_core::page::{Node, Observation};
use steadyhand_core::request::{Field, Reply, Request, Resource};
use steadyhand_core::review::{Answer, Question};
use steadyhand_core::surface::{Event, Outcome, Overseer, Release};
use steadyhand_core::{Code, Problem, Result, app};
use url::Url;

/// Apart from the ids of a browser's requests.
const FIRST_ID: u64 = 1 << 62;

/// It is certain that the app got no input.
pub(crate) fn was_not_sent(code: Code) -> bool {
    matches!(code, Code::TargetStale | Code::TargetNotReady | Code::DesktopUnavailable | Code::AppNotAllowed)
}

impl Attempt<'_> {
    /// Notes a value that the next submitting press in this app will file.
    pub fn note_unsent(&mut self, node: Option<&Node>, entry: &Entry) {
        let name = node.map(Node::label).filter(|label| !label.is_empty()).unwrap_or("Text");
        let value = if node.is_some_and(Node::is_password) {
            "•••".to_owned()
        } else {
            entry.value.to_string()
        };
        self.unsent.push(Field { name: name.trim_end_matches(':').to_owned(), value });
    }

    /// As `PRESS app://ledger/Save`, with what was entered as its fields.
    fn as_request(&self, proposal: &Proposal, page: &Observation) -> Result<Request> {
        let node = proposal.action.target().and_then(|target| page.node(target));
        let control = match (&proposal.action, node) {
            (Action::Key { keys, .. }, _) => keys.clone(),
            (_, Some(node)) => node.label().to_owned(),
            (action, None) => describe(action, None),
        };
        let name = app::key(app::name_in(&page.url).unwrap_or_default());
        let path = control.split([' ', '/', '?', '#']).collect::<Vec<_>>().join("-");
        let url = Url::parse(&format!("app://{name}/{path}")).map_err(|error| {
            Problem::new(
                Code::AppNotFound,
                format!("\"{name}\" is no name for an app ({error}). Use another."),
            )
        })?;
        Ok(Request {
            id: FIRST_ID + u64::from(self.taken),
            method: "PRESS".to_owned(),
            url,
            resource: Resource::Page,
            headers: Vec::new(),
            body: String::new(),
            fields: self.unsent.clone(),
            unreadable: false,
            redirected_from: None,
        })
    }

    /// Says whether the press may be made. If not, the ledger has the reason.
    pub async fn release_press(&mut self, proposal: &Proposal, page: &Observation) -> Result<bool, Halt> {
        let request = self.as_request(proposal, page)?;
        let (id, last_answer) = (request.id, *self.run.last_answer.lock());
        let release = self.warden.press(self.run, &request).await;
        self.pressing = (release == Release::Commit).then_some(id);
        if release == Release::Refuse {
            return Ok(false);
        }
        // The app was open to other hands while a person made up her mind.
        let has_waited = last_answer != *self.run.last_answer.lock();
        if has_waited && let Err(problem) = self.entries.unchanged(self.surface, page).await {
            self.note_delivery(Reply::NeverSent { reason: problem.message.clone() });
            return Err(problem.into());
        }
        self.unsent.clear();
        Ok(true)
    }

    fn note_delivery(&mut self, reply: Reply) {
        if let Some(request) = self.pressing.take() {
            self.warden.event(Event::Replied { request, reply });
        }
    }

    /// Does the actions. While the desktop is locked, the run waits for a person's word that it is back.
    pub async fn deliver(&mut self, actions: &[Action<Entry>]) -> Vec<Result<Outcome>> {
        let mut results = self.surface.act(actions).await;
        while let Some(Err(problem)) = results.last()
            && problem.code == Code::DesktopUnavailable
            && !matches!(actions[0], Action::Navigate { .. })
        {
            let description = format!("go on, once the desktop is back. {}", problem.message);
            if self.run.ask(&Question::Action { description }).await != Ok(Answer::Yes) {
                break;
            }
            results.pop();
            results.extend(self.surface.act(&actions[results.len()..]).await);
        }
        self.note_delivery(match results.last() {
            Some(Err(problem)) if was_not_sent(problem.code) => {
                Reply::NeverSent { reason: problem.message.clone() }
            }
            Some(Err(problem)) => Reply::Lost { reason: problem.message.clone() },
            _ => Reply::Sent,
        });
        results
    }
}
