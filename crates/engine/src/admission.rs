//! Puts one proposal to the gate, and gives it its value.

use crate::attempt::Attempt;
use crate::report::NotOffered;
use crate::trace::{denied, step};
use secrecy::ExposeSecret;
use steadyhand_core::action::{Action, ActionKind, Aim, Entry, Proposal, Purpose, SecretPart, Source};
use steadyhand_core::evidence::{Ruling, Step};
use steadyhand_core::gate::{Effect, SecretUse, Verdict};
use steadyhand_core::page::{Node, Observation, PATH, Role};
use steadyhand_core::press::{could_move_a_password, presumed_purpose, purpose_in_app};
use steadyhand_core::redact::Redactor;
use steadyhand_core::review::Question;
use steadyhand_core::secrets::CredentialInfo;
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem, Result, app};
use url::Url;

/// A proposal that the gate has let through.
pub(crate) struct Ready<'a> {
    /// Its place among the proposals.
    pub index: usize,
    pub source: Option<&'a Source>,
    pub node: Option<&'a Node>,
    pub action: Action<Entry>,
    pub step: Step,
    /// Its decider worked it out, so as an output it proves nothing.
    pub is_worked_out: bool,
}

impl Ready<'_> {
    pub fn not_offered(&self, problem: &Problem) -> Option<NotOffered> {
        let choices = &self
            .node
            .filter(|node| problem.code == Code::ValueNotAccepted && !node.options.is_empty())?
            .options;
        match (self.source?, self.action.value()?) {
            (Source::Input(input), Entry { value: Value::Text(value), concealed: false }) => {
                Some(NotOffered { input: input.clone(), value: value.clone(), choices: choices.clone() })
            }
            _ => None,
        }
    }
}

impl Attempt<'_> {
    /// A decider outside this process is not taken at its word about what a press is for.
    pub fn purpose_of(&self, proposal: &Proposal, page: &Observation) -> Purpose {
        let has_typed_credential = || !self.run.ledger.lock().credential_parts.is_empty();
        let purpose = if self.external {
            presumed_purpose(proposal, page, has_typed_credential())
        } else {
            proposal.purpose
        };
        if page.is_app() { purpose_in_app(purpose, &proposal.action, page) } else { purpose }
    }

    /// Passes the gate and resolves the value. `None` is a blank input that needs no action.
    pub async fn admit<'a>(
        &mut self,
        index: usize,
        proposal: &'a Proposal,
        purpose: Purpose,
        page: &'a Observation,
    ) -> Result<Option<Ready<'a>>> {
        let node = proposal.action.target().and_then(|target| page.node(target));
        let source = proposal.action.value();
        let mut entry = match source {
            Some(Source::Secret { .. }) | None => None,
            Some(source) => match self.entry_for(source, node, page)? {
                None => return Ok(None),
                entry => entry,
            },
        };
        let mut step =
            step(proposal.action.kind(node), describe(&proposal.action, node), &proposal.reason, &page.url);
        if matches!(entry, Some(Entry { value: Value::File(_), .. })) {
            step.kind = ActionKind::Upload;
        }
        step.value = entry.as_ref().map(|entry| entry.value.to_string());
        let secret = match self.pass_gate(proposal, purpose, node, page, &mut step).await {
            Ok(secret) => secret,
            Err(problem) => {
                self.run.trace.note(denied(step, &problem));
                return Err(problem);
            }
        };
        if let Some((credential, part)) = secret {
            let text = self.run.job.keyring.reveal(&credential, part).await?;
            self.run.ledger.lock().credential_parts.push(Redactor::new([text.expose_secret()]));
            if part == SecretPart::Code {
                self.run.trace.hide(text.expose_secret());
            }
            step.value = Some(format!("{}\"{}\"", stand_in_for(part), credential.name));
            entry = Some(Entry {
                value: Value::Text(text.expose_secret().to_owned()),
                concealed: part != SecretPart::Username,
            });
        }
        self.taken += 1;
        let action = proposal.action.with_value(|_| entry.ok_or_else(|| no_value("the step")))?;
        Ok(Some(Ready { index, source, node, action, step, is_worked_out: !proposal.depends_on.is_empty() }))
    }

    fn entry_for(&self, source: &Source, node: Option<&Node>, page: &Observation) -> Result<Option<Entry>> {
        let (input, value) = match source {
            Source::Input(name) => (Some(name), self.run.inputs.get(name).ok_or_else(|| no_value(name))?),
            Source::Derived { input, value } => (Some(input), value),
            Source::Literal(value) => (None, value),
            Source::Secret { .. } => return Ok(None),
        };
        let is_blank_input = input.is_some() && *value == Value::Empty;
        let is_picker = page.is_app() && node.is_some_and(|node| node.kind == PATH);
        let is_misplaced = match (value, node.map(|node| node.role)) {
            // A button may ask for the file when it is pressed.
            (Value::File(_), role) => {
                !matches!(source, Source::Input(_))
                    || !role.is_some_and(|role| role == Role::File || role.is_pressable()) && !is_picker
            }
            (_, role) => role == Some(Role::File) && !is_blank_input,
        };
        if is_misplaced {
            let message = "A file is uploaded only from an input of type `file`, and only into a file field.";
            return Err(Problem::new(Code::FileNotAllowed, message));
        }
        let value = if is_blank_input {
            node.and_then(|node| self.leftovers.undo(page, node))
        } else {
            Some(value.clone())
        };
        let concealed =
            input.and_then(|name| self.run.job.tool.inputs.get(name)).is_some_and(|input| input.sensitive);
        Ok(value.map(|value| Entry { value, concealed }))
    }

    /// Gives the credential that may be typed, if the proposal asks for one.
    async fn pass_gate(
        &mut self,
        proposal: &Proposal,
        purpose: Purpose,
        node: Option<&Node>,
        page: &Observation,
        step: &mut Step,
    ) -> Result<Option<(CredentialInfo, SecretPart)>> {
        let job = &self.run.job;
        let frame = node.map_or(page.url.as_str(), |node| page.frame_url(node));
        let secret = match (proposal.action.value(), Url::parse(frame)) {
            (Some(Source::Secret { part, credential }), _) if page.is_app() => {
                Some((job.keyring.find_for_app(&page.app, credential.as_deref())?, *part))
            }
            (Some(Source::Secret { part, credential }), Ok(url)) => {
                Some((job.keyring.find(&url, credential.as_deref())?, *part))
            }
            (Some(Source::Secret { part, .. }), Err(_)) => Some((None, *part)),
            _ => None,
        };
        let address = if let Action::Navigate { url } = &proposal.action { Some(url.as_str()) } else { None };
        let launched = address.and_then(app::name_in);
        if let Some(name) = launched {
            self.has_launched = true;
            self.obey(&Effect::InApp(&self.names_of_app(name).await?), step).await?;
        } else if page.is_app() && address.is_none() {
            self.obey(&Effect::InApp(&page.app), step).await?;
        }
        if let Some((credential, part)) = secret.filter(|_| page.is_app()) {
            let owner = credential.and_then(|credential| credential.app.as_deref());
            self.obey(&Effect::AppSecret { part, owner, app: &page.app, field: node }, step).await?;
        }
        let effect = Effect::Action {
            kind: step.kind,
            taken: self.taken,
            address: address.filter(|_| launched.is_none()),
            secret: secret.filter(|_| !page.is_app()).map(|(credential, part)| SecretUse {
                part,
                site: credential.and_then(|credential| credential.site.as_ref()),
                field: node,
                frame,
            }),
        };
        if let Some(url) = address.and_then(|address| Url::parse(address).ok()).filter(|_| !self.external) {
            self.run.offer_host(&url).await;
        }
        if could_move_a_password(&proposal.action, page) && !job.keyring.passwords().is_empty() {
            self.obey(&Effect::PasswordHandling, step).await?;
        }
        self.obey(&effect, step).await?;
        if purpose == Purpose::Submit {
            // A job that may not read its outputs or finish is stopped before it files, not after.
            let needed = [ActionKind::Finish]
                .into_iter()
                .chain((!job.tool.outputs.is_empty()).then_some(ActionKind::Extract));
            for kind in needed {
                if let Verdict::Deny(problem) = job.decide(&plain_action(kind, self.taken + 1)) {
                    return Err(problem);
                }
            }
        }
        let is_aimed =
            matches!(proposal.action, Action::Click { aim: Aim::Element(_), .. } | Action::Navigate { .. });
        if is_aimed
            && self
                .sight
                .is_going_in_circles(page, &format!("{} {:?}", step.target, node.map(|node| node.rect)))
        {
            let message = format!(
                "{} has been tried several times on this same page, and nothing came of it.",
                step.target
            );
            return Err(Problem::new(Code::NoProgress, message));
        }
        Ok(secret.and_then(|(credential, part)| Some((credential?.clone(), part))))
    }

    /// A list may call an app by another name than the step does.
    async fn names_of_app(&self, name: &str) -> Result<Vec<String>> {
        let mut names = vec![name.to_owned()];
        if self.run.job.decide(&Effect::InApp(&names)) != Verdict::Allow {
            names.extend(self.surface.names_of_app(name).await?);
        }
        Ok(names)
    }

    pub async fn obey(&self, effect: &Effect<'_>, step: &mut Step) -> Result<()> {
        match self.run.job.decide(effect) {
            Verdict::Allow => Ok(()),
            Verdict::Deny(problem) => Err(problem),
            Verdict::RequireConfirmation => {
                let value = step.value.as_ref().map(|value| format!(": {value}")).unwrap_or_default();
                let description = self.run.trace.clean(&format!("{} {}{value}", step.kind, step.target));
                self.run
                    .confirm(&Question::Action { description: description.clone() }, &description)
                    .await?;
                step.verdict = Ruling::Confirmed;
                Ok(())
            }
        }
    }
}

/// How a step's value starts when it is this part of a credential, whose name follows in quotes.
fn stand_in_for(part: SecretPart) -> &'static str {
    match part {
        SecretPart::Username => "the username of ",
        SecretPart::Password => "the password of ",
        SecretPart::Code => "the code of ",
    }
}

fn credential_in(step: &Step, part: SecretPart) -> Option<&str> {
    step.value.as_deref()?.strip_prefix(stand_in_for(part))?.strip_prefix('"')?.strip_suffix('"')
}

/// The name of the credential whose password a step typed.
pub fn credential_typed_in(step: &Step) -> Option<&str> {
    credential_in(step, SecretPart::Password)
}

pub(crate) const SIGN_IN_PROMPT: &str = "the browser's sign-in prompt";

pub fn types_part_of_a_credential(step: &Step) -> bool {
    let parts = [SecretPart::Username, SecretPart::Password, SecretPart::Code];
    step.target == SIGN_IN_PROMPT || parts.into_iter().any(|part| credential_in(step, part).is_some())
}

pub(crate) fn plain_action(kind: ActionKind, taken: u32) -> Effect<'static> {
    Effect::Action { kind, taken, address: None, secret: None }
}

fn no_value(name: &str) -> Problem {
    Problem::new(Code::InvalidInput, format!("There is no input called {name}. Declare it under `inputs`."))
}

pub(crate) fn describe<V>(action: &Action<V>, node: Option<&Node>) -> String {
    let element = node.map(Node::describe);
    match action {
        Action::Navigate { url } => app::name_in(url).unwrap_or(url).to_owned(),
        Action::Back => "the page before".to_owned(),
        Action::SwitchTab { index } => format!("tab {}", index + 1),
        Action::CloseTab => "the tab beneath".to_owned(),
        Action::Wait { milliseconds } => format!("{milliseconds} ms"),
        Action::Key { keys, .. } => {
            element.map_or_else(|| keys.clone(), |element| format!("{keys} in {element}"))
        }
        Action::Click { aim: Aim::At(point), .. } => format!("the point {}, {}", point.x, point.y),
        _ => element.unwrap_or_else(|| "the page".to_owned()),
    }
}
