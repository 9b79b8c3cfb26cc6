//! Signs in: once for a batch, one attempt, and never with a row's data.

use super::address;
use super::pass::{Flow, Pass};
use crate::ground::entrance::{self, Form, SIGN_IN};
use crate::plan::{Account, Command, Plan, Step};
use crate::words::{coverage, mentions, same_text, terms};
use steadyhand_core::action::{Action, Proposal, Purpose, SecretPart, Source};
use steadyhand_core::decider::Decision;
use steadyhand_core::page::Role;
use steadyhand_core::secrets::CredentialInfo;
use steadyhand_core::{Code, signs};
use url::Url;

/// What is remembered from row to row.
#[derive(Default)]
pub(super) struct Session {
    /// The opening address, and where signing in from it led.
    landing: Option<(String, String)>,
    /// The opening address shows the form even to those who are signed in.
    skips_opening: bool,
    has_signed_in: bool,
    /// The run is starting again because the sign-in lapsed.
    has_lapsed: bool,
    /// Steps that were done on the sign-in page, which those who are signed in do not see.
    preparations: Vec<Step>,
}

/// How far this run's sign-in has come.
#[derive(Clone, Default)]
pub(super) struct Entrance {
    /// The address last opened, and whether it is the same for every row.
    opened: Option<(String, bool)>,
    sent: Vec<SecretPart>,
    pressed: Vec<String>,
    has_tried_landing: bool,
    has_sent_code: bool,
    is_under_way: bool,
    account: Account,
    /// Where the sign-in ended, until it is seen what the reopened address shows.
    returned_from: Option<String>,
    /// The address last opened names a page, and that page has not shown.
    pub is_astray: bool,
    /// A step has signed out.
    pub has_left: bool,
}

/// The steps type a password of their own and then press a sign-in button.
pub(super) fn is_spelled_with_values(plan: &Plan) -> bool {
    let steps = plan.all_steps();
    let types_password =
        |step: &&Step| matches!(step.command, Command::Set { .. }) && mentions(&step.text, "password");
    !steps.iter().any(|step| matches!(step.command, Command::SignIn(_)))
        && steps.iter().position(types_password).is_some_and(|at| {
            steps[at..]
                .iter()
                .find(|step| step.command.intent().is_some())
                .is_some_and(|press| mentions(&press.text, SIGN_IN))
        })
}

impl Pass<'_> {
    /// Notes an address that a step opens, and gives the one to go to.
    pub fn opening(&mut self, url: String, is_fixed: bool) -> String {
        self.progress.entrance.opened = Some((url.clone(), is_fixed));
        self.progress.entrance.returned_from = None;
        match &self.session.landing {
            Some((opening, landing))
                if self.session.skips_opening && *opening == url && !self.session.has_lapsed =>
            {
                self.progress.entrance.has_tried_landing = true;
                self.progress.entrance.is_astray = false;
                landing.clone()
            }
            _ => {
                self.progress.entrance.is_astray = address::names_a_page(&url);
                url
            }
        }
    }

    /// Before each turn: notes whether the opened address has shown its page, or is itself a sign-in page.
    pub fn take_bearings(&mut self) -> Option<Flow> {
        let entrance = &self.progress.entrance;
        let (opened, _) =
            entrance.opened.clone().filter(|_| entrance.is_astray || entrance.returned_from.is_some())?;
        if !entrance::form(self.view).is_some_and(|form| form.is_all) {
            let (entrance, page) = (&mut self.progress.entrance, self.view.page);
            entrance.is_astray &= entrance.is_under_way || !address::shows(&opened, &page.url);
            entrance.returned_from.take_if(|_| !page.busy);
            return None;
        }
        let entrance = &mut self.progress.entrance;
        let landing = entrance.returned_from.take()?;
        (entrance.is_astray, entrance.has_tried_landing) = (false, true);
        (self.session.landing, self.session.skips_opening) = (Some((opened, landing.clone())), true);
        self.propose(Proposal::new(Action::Navigate { url: landing }, "Go to where the sign-in led"));
        Some(Flow::Observe)
    }

    pub fn sign_in_step(&mut self, step: &Step, account: &Account) -> Flow {
        self.progress.entrance.account = account.clone();
        // What was entered on the sign-in page goes with the sign-in, and not with the next press.
        self.progress.has_entries &= !entrance::form(self.view).is_some_and(|form| form.is_all);
        if let Some(flow) = self.sign_in(step) {
            return flow;
        }
        let view = self.view;
        let is_untried = |at: &usize| !self.progress.entrance.pressed.contains(&view[*at].name);
        if let Some(door) = self
            .other_door()
            .or_else(|| entrance::door(view))
            .filter(is_untried)
            .filter(|_| self.progress.entrance.sent.is_empty())
        {
            return self.reach(step, door).unwrap_or_else(|| self.press_to_sign_in(step, door));
        }
        let is_blank = view.shown().all(|at| !view[at].role.is_pressable());
        let is_expected =
            !self.session.has_signed_in && !entrance::is_signed_in(view) && (is_blank || view.page.busy);
        if is_expected { self.wait() } else { None }
            .or_else(|| self.refuse_other_form(step))
            .unwrap_or_else(|| self.done())
    }

    /// "Enter the password in Password", on a form that is no sign-in, would leave that field empty.
    fn refuse_other_form(&self, step: &Step) -> Option<Flow> {
        let view = self.view;
        let is_named = |at: usize| {
            view[at].is_password() && mentions(&step.text, "password")
                || mentions(view[at].label(), "password|username|user name")
                    && mentions(&step.text, &crate::words::plain(view[at].label()).join(" "))
        };
        let is_spelled = mentions(&step.text, "enter|type|fill|put|key|input|provide")
            && self.progress.entrance.sent.is_empty();
        let at = view.shown().find(|&at| {
            is_spelled
                && view[at].role == Role::Textbox
                && view[at].value.is_empty()
                && !view[at].covered
                && is_named(at)
        })?;
        let what = format!(
            "\"{}\" is not on a sign-in form, and a stored credential goes nowhere else. Declare a `sensitive` input, and write its {{name}} in this step.",
            view[at].label()
        );
        Some(self.fail(step, Code::StepNotUnderstood, what))
    }

    /// The "Sign in with…" button that the step names.
    fn other_door(&self) -> Option<usize> {
        let account = &self.progress.entrance.account;
        let hint = terms(account.hint.as_ref().or(account.name.as_ref())?);
        let view = self.view;
        view.shown()
            .find(|&at| {
                view[at].role.is_pressable()
                    && mentions(view[at].label(), "with|via|using|sso|single sign on")
                    && coverage(&hint, view.terms(at)) > 0.9
            })
            .filter(|_| !entrance::is_signed_in(view))
    }

    /// Before any step: finishes a sign-in under way, and keeps row data out of a sign-in page.
    pub fn sign_in_if_in_the_way(&mut self, step: &Step) -> Option<Flow> {
        if matches!(step.command, Command::SignIn(_)) {
            return None;
        }
        if !self.progress.entrance.is_under_way && self.leads_up_to_sign_in() {
            return self.prepare_sign_in(step);
        }
        if self.is_outdated {
            return None;
        }
        if self.progress.entrance.is_under_way {
            return self.sign_in(step);
        }
        if self.progress.filled.is_empty() && entrance::has_gone_through(self.view, &step.command) {
            return Some(self.done());
        }
        let is_at_risk = match step.command {
            Command::Set { .. }
            | Command::FillForm
            | Command::Search { .. }
            | Command::Submit(_)
            | Command::Tick { .. }
            | Command::Key(_)
            | Command::If { .. }
            | Command::WaitUntil(_)
            | Command::Check(_) => true,
            Command::Press { .. } => step.command.intent() != Some(crate::intent::Intent::Unknown),
            Command::Stop => self.progress.has_submitted || self.job.verifying,
            _ => false,
        };
        entrance::form(self.view).filter(|form| is_at_risk && form.is_all)?;
        self.sign_in_if_shown(step)
    }

    /// Notes an entry on the sign-in page, or skips it once that page no longer shows.
    fn prepare_sign_in(&mut self, step: &Step) -> Option<Flow> {
        let is_known = self.session.preparations.contains(step);
        // A link on that page may be needed by those who are signed in too.
        let is_entry = matches!(step.command, Command::Set { .. } | Command::Tick { .. })
            || mentions(&step.text, "choose|pick");
        match entrance::form(self.view) {
            Some(form) if form.is_all && is_entry && !is_known => {
                self.session.preparations.push(step.clone())
            }
            None if is_known && entrance::is_signed_in(self.view) => return Some(self.done()),
            _ => {}
        }
        None
    }

    /// From the step in hand to a "sign in", the steps are the same for every row: "Choose Staff in Realm".
    fn leads_up_to_sign_in(&self) -> bool {
        let prepares = |step: &Step| {
            let is_light = matches!(
                step.command,
                Command::If { .. }
                    | Command::WaitUntil(_)
                    | Command::Check(_)
                    | Command::Tick { .. }
                    | Command::Press { .. }
                    | Command::Set { .. }
                    | Command::Remark
            );
            is_light && step.command.names().is_empty()
        };
        let next = self.progress.queue.iter().find(|step| !prepares(step));
        !self.progress.has_submitted && next.is_some_and(|next| matches!(next.command, Command::SignIn(_)))
    }

    /// Signs in unasked, where the page has a form for it.
    pub fn sign_in_if_shown(&mut self, step: &Step) -> Option<Flow> {
        if self.job.spells_own_sign_in || self.progress.entrance.has_left {
            return None;
        }
        entrance::form(self.view)?;
        // An app has password fields for other ends, so it is signed in to unasked only if it has a credential.
        let page = self.view.page;
        let types_own = self
            .progress
            .queue
            .iter()
            .any(|own| own.command.enters_data() && mentions(&own.text, "password"));
        if page.is_app()
            && (types_own
                || self.progress.has_entries
                || !self.turn.credentials.iter().any(|own| own.is_for_app(&page.app)))
        {
            return None;
        }
        // What this step needs is behind the sign-in, and not on its page.
        self.session.preparations.retain(|other| other != step);
        let was_signed_in = self.session.has_signed_in && !self.session.has_lapsed;
        if self.progress.has_acted
            && !page.is_app()
            && (was_signed_in || !self.progress.filled.is_empty() || self.progress.has_submitted)
        {
            self.session.has_lapsed = true;
            return Some(Flow::Decide(Decision::Restart));
        }
        self.sign_in(step)
    }

    /// Does the stage that the page is at. `None` when it is at none.
    fn sign_in(&mut self, step: &Step) -> Option<Flow> {
        let view = self.view;
        let is_under_way = self.progress.entrance.is_under_way;
        let form = entrance::form(view);
        if let Some(words) = entrance::challenge(view).filter(|_| form.is_some() || is_under_way) {
            return Some(self.needs_a_person(step, &format!("shows \"{words}\"")));
        }
        let code = entrance::code_box(view)
            .filter(|_| is_under_way && (!entrance::is_signed_in(view) || view.all().len() < 25));
        if let Some(form) = form.filter(|form| form.password.is_some() || code.is_none()) {
            let door =
                self.other_door().filter(|door| !self.progress.entrance.pressed.contains(&view[*door].name));
            return Some(match door {
                Some(door) => self.press_to_sign_in(step, door),
                None => self.try_landing().unwrap_or_else(|| self.fill_sign_in(step, &form)),
            });
        }
        if !is_under_way {
            self.session.skips_opening |= self.progress.entrance.has_tried_landing;
            return None;
        }
        if let Some(field) = code {
            return Some(self.enter_code(step, field));
        }
        if let Some(button) = entrance::interlude(view)
            .filter(|button| !self.progress.entrance.pressed.contains(&view[*button].name))
        {
            return Some(self.press_to_sign_in(step, button));
        }
        let is_blank = view.shown().all(|at| !view[at].role.is_pressable() && !view[at].role.is_field());
        if let Some(flow) = if is_blank && view.all().len() < 3 { self.wait() } else { self.wait_if_busy() } {
            return Some(flow);
        }
        let is_refusal = |words: &String| {
            matches!(view.page.status, Some(401 | 403))
                || mentions(words, "password|credentials|username|locked|sign in|login|log in")
        };
        if let Some(words) = signs::failure_message(view.page).filter(is_refusal).filter(|_| {
            !self.progress.entrance.sent.is_empty() && !entrance::is_signed_in(view) && view.all().len() < 15
        }) {
            return Some(self.rejected(step, Some(words)));
        }
        self.arrive()
    }

    /// The sign-in is over. Goes back to the address that it interrupted, if it ended elsewhere.
    fn arrive(&mut self) -> Option<Flow> {
        let entrance = &mut self.progress.entrance;
        entrance.is_under_way = false;
        if !entrance.sent.is_empty() {
            (self.session.has_signed_in, self.session.has_lapsed) = (true, false);
        }
        let here = &self.view.page.url;
        let (opened, is_fixed) = entrance.opened.clone()?;
        let is_sign_in_page = address::is_for_signing_in(&opened)
            || self.session.skips_opening
                && self.session.landing.as_ref().is_some_and(|(own, _)| *own == opened);
        // A site's front door leads wherever a sign-in does, but a look-up cannot afford to assume so.
        let is_front_door = !address::names_a_page(&opened) && !self.job.verifying;
        let only_prepared = entrance.is_astray && !self.session.preparations.is_empty();
        let has_moved_on = self.progress.has_acted && !only_prepared;
        let is_there = address::is_same(&opened, here);
        entrance.is_astray &= !is_there && !is_sign_in_page;
        if is_there || is_sign_in_page || is_front_door || has_moved_on {
            if is_fixed && !entrance.sent.is_empty() {
                self.session.landing = Some((opened, here.clone()));
            }
            return None;
        }
        self.session.landing = None;
        entrance.has_tried_landing = false;
        entrance.is_astray = address::names_a_page(&opened);
        entrance.returned_from = Some(here.clone());
        self.propose(Proposal::new(
            Action::Navigate { url: opened },
            "Go back to the address that asked for the sign-in",
        ));
        Some(Flow::Observe)
    }

    /// Some sign-in pages show their form to everyone, so an earlier row's sign-in may still hold.
    fn try_landing(&mut self) -> Option<Flow> {
        let entrance = &mut self.progress.entrance;
        let (opening, landing) = self.session.landing.as_ref().filter(|_| !self.session.has_lapsed)?;
        let is_opening = entrance.opened.as_ref().is_some_and(|(opened, _)| opened == opening)
            && self.view.page.url.trim_end_matches('/') == opening.trim_end_matches('/');
        if entrance.has_tried_landing
            || entrance.is_under_way
            || !is_opening
            // The last sign-in was made with another row's values.
            || !self.progress.placed.is_empty()
            || *landing == self.view.page.url
        {
            return None;
        }
        entrance.has_tried_landing = true;
        self.propose(Proposal::new(
            Action::Navigate { url: landing.clone() },
            "Go to where the last sign-in led",
        ));
        Some(Flow::Observe)
    }

    fn fill_sign_in(&mut self, step: &Step, form: &Form) -> Flow {
        let view = self.view;
        let sent = &self.progress.entrance.sent;
        let Some(field) = form.password.or(form.username) else { return Flow::Observe };
        if sent.contains(&if form.password.is_some() { SecretPart::Password } else { SecretPart::Username }) {
            let words = signs::failure_message(view.page);
            return if words.is_none() { self.wait() } else { None }
                .unwrap_or_else(|| self.rejected(step, words));
        }
        let has_username = sent.contains(&SecretPart::Username);
        let credential = match self.credential(step, field) {
            Ok(credential) => credential.name.clone(),
            Err(flow) => return flow,
        };
        if let Some(flow) = self.reach(step, field) {
            return flow;
        }
        let username = form.username.filter(|&at| !has_username || view[at].value.is_empty());
        let parts = [(username, SecretPart::Username), (form.password, SecretPart::Password)];
        for (at, part) in parts.into_iter().filter_map(|(at, part)| Some((at?, part))) {
            let value = Source::Secret { part, credential: Some(credential.clone()) };
            self.propose(signing_in(step, Action::Set { target: view[at].target, value }));
        }
        let entrance = &mut self.progress.entrance;
        entrance.sent.extend(parts.into_iter().filter_map(|(at, part)| at.and(Some(part))));
        self.send_stage(step, field, form.button)
    }

    fn send_stage(&mut self, step: &Step, field: usize, button: Option<usize>) -> Flow {
        self.progress.entrance.is_under_way = true;
        let enter = Action::Key { target: Some(self.view[field].target), keys: "Enter".into() };
        self.propose_press(signing_in(
            step,
            button.map_or(enter, |button| Action::click(self.view[button].target)),
        ))
    }

    fn enter_code(&mut self, step: &Step, field: usize) -> Flow {
        let view = self.view;
        if self.progress.entrance.sent.contains(&SecretPart::Code) {
            // Some boxes send themselves once they are full.
            let button = entrance::button(view, field)
                .filter(|_| !view[field].value.is_empty() && !self.progress.entrance.has_sent_code);
            let words = signs::failure_message(view.page);
            if words.is_none()
                && !view.page.busy
                && (button.is_some()
                    || !self.progress.entrance.has_sent_code && view[field].max_length != Some(1))
            {
                self.progress.entrance.has_sent_code = true;
                return self.send_stage(step, field, button);
            }
            return if words.is_none() { self.wait() } else { None }
                .unwrap_or_else(|| self.rejected(step, words));
        }
        let Some(credential) = self
            .credential(step, field)
            .ok()
            .filter(|credential| credential.has_code)
            .map(|credential| credential.name.clone())
        else {
            return self
                .needs_a_person(step, "asks for a one-time code, and no secret for such codes is stored");
        };
        self.progress.entrance.sent.push(SecretPart::Code);
        let value = Source::Secret { part: SecretPart::Code, credential: Some(credential) };
        self.propose_press(signing_in(step, Action::Type { target: Some(view[field].target), value }))
    }

    fn press_to_sign_in(&mut self, step: &Step, at: usize) -> Flow {
        self.progress.entrance.pressed.push(self.view[at].name.clone());
        self.send_stage(step, at, Some(at))
    }

    /// The credential for the site that holds a field.
    fn credential(&self, step: &Step, field: usize) -> Result<&CredentialInfo, Flow> {
        let url = Url::parse(self.view.page.frame_url(&self.view[field])).ok();
        let app = &self.view.page.app;
        let host = app.first().map(String::as_str).or(url.as_ref().and_then(Url::host_str)).unwrap_or("HOST");
        let is_for_site = |credential: &&CredentialInfo| {
            credential.site.as_ref().zip(url.as_ref()).is_some_and(|(site, url)| site.covers(url))
                || credential.is_for_app(app)
        };
        let mut fitting: Vec<&CredentialInfo> = self.turn.credentials.iter().filter(is_for_site).collect();
        let Account { name, hint } = &self.progress.entrance.account;
        if let Some(name) = name {
            fitting.retain(|credential| {
                same_text(&credential.name, name) || same_text(&credential.username, name)
            });
        }
        let is_hinted = |credential: &&CredentialInfo| {
            hint.as_ref().is_some_and(|hint| {
                same_text(&credential.username, hint)
                    || coverage(&terms(hint), &terms(&credential.name)) > 0.9
            })
        };
        if fitting.iter().any(is_hinted) {
            fitting.retain(is_hinted);
        }
        let is_exact = |credential: &&CredentialInfo| {
            credential.site.as_ref().is_some_and(|site| site.to_string() == host)
        };
        if fitting.iter().any(is_exact) {
            fitting.retain(is_exact);
        }
        let what = match fitting[..] {
            [only] => return Ok(only),
            [] if !app.is_empty() => steadyhand_core::gate::no_credential_for_app(app).message,
            [] => {
                let whose = name.as_ref().map(|name| format!(" as \"{name}\"")).unwrap_or_default();
                format!(
                    "{host} asks for a sign-in, and none is stored for it{whose}. Store one with: steadyhand credentials add --site {host} --username NAME"
                )
            }
            _ => {
                let names: Vec<&str> = fitting.iter().map(|credential| credential.name.as_str()).collect();
                format!(
                    "several sign-ins are stored for {host}: {}. Name one under credentials in the tool.",
                    names.join(", ")
                )
            }
        };
        Err(Flow::Decide(Decision::Fail(steadyhand_core::Problem::new(
            Code::CredentialNoMatch,
            format!("{}: {what}", self.job.line_of(step)),
        ))))
    }

    fn rejected(&self, step: &Step, words: Option<String>) -> Flow {
        let words =
            words.map_or_else(|| "It still shows its form.".to_owned(), |words| format!("It says: {words}"));
        let what = format!(
            "{} did not accept the sign-in. {words} It was tried once, so that the account is not locked. Store the right password with `steadyhand credentials add`.",
            self.view.whereabouts()
        );
        self.fail(step, Code::SignInRejected, what)
    }

    fn needs_a_person(&self, step: &Step, why: &str) -> Flow {
        let what = format!(
            "{} {why}, so a person must sign in. Run `steadyhand login TOOL`, then run this again.",
            self.view.whereabouts()
        );
        self.fail(step, Code::AuthRequired, what)
    }
}

fn signing_in(step: &Step, action: Action<Source>) -> Proposal {
    let reason =
        if matches!(step.command, Command::SignIn(_)) { &step.text } else { "Sign in, as the site asks" };
    Proposal { purpose: Purpose::SignIn, ..Proposal::new(action, reason) }
}
