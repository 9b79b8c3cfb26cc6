//! Tells reads from writes, and writes from commits.

use crate::action::Purpose;
use crate::gate::Policy;
use crate::host::host_of;
use crate::request::{Field, Request, Resource};
use crate::shape::{Operation, graphql_operation, is_token};
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Read,
    /// A write that the job does not depend on, such as a beacon. If it may not go, it is only dropped.
    Incidental,
    Write,
    /// A write that a submitting step set off.
    Commit,
}

impl Class {
    pub fn is_write(self) -> bool {
        self != Self::Read
    }
}

/// What the engine knows about the moment at which a request was made.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moment {
    /// Of the last action.
    pub purpose: Purpose,
    /// That action is the one by which a tool with a key files its row.
    pub files_the_row: bool,
    /// Fields were filled before that action.
    pub has_entries: bool,
    /// That action has already sent a commit.
    pub committed: bool,
    /// One of those commits was no GET.
    pub posted: bool,
    /// The request carries one of the row's values.
    pub carries_row: bool,
    /// It carries the credential being entered, or is the first write after the sign-in was pressed.
    pub signs_in: bool,
    /// The page made the same request earlier with no submitting step behind it: a poll.
    pub routine: bool,
}

pub fn classify(request: &Request, moment: Moment, policy: &Policy) -> Class {
    let submits = moment.purpose.submits() && (moment.carries_row || !moment.routine);
    // However broadly reads are marked, the form post that files a row is never one.
    let is_the_filing = moment.files_the_row && !moment.committed && request.resource.is_document();
    if !is_the_filing && policy.reads.iter().any(|shape| shape.matches(request)) {
        return Class::Read;
    }
    if request.resource == Resource::SocketFrame {
        let is_first = !moment.committed && !is_keep_alive(&request.body);
        return if submits && (moment.carries_row || is_first) { Class::Commit } else { Class::Read };
    }
    if !request.has_write_method() {
        let commits = submits && moment.purpose == Purpose::Submit && get_commits(request, moment, policy);
        return if commits { Class::Commit } else { Class::Read };
    }
    if !moment.carries_row
        && (moment.signs_in && moment.purpose == Purpose::SignIn || is_sign_on_hop(request))
    {
        return Class::Read;
    }
    let is_elsewhere = !policy.lists(&request.url);
    let is_beacon = request.resource == Resource::Beacon;
    let is_incidental = if submits { is_beacon && is_elsewhere } else { is_beacon || is_elsewhere };
    if is_incidental && !moment.carries_row {
        Class::Incidental
    } else if submits && graphql_operation(request) != Some(Operation::Query) {
        Class::Commit
    } else {
        Class::Write
    }
}

/// Whether a GET is the submitting step's own doing, and not the page that follows it.
fn get_commits(request: &Request, moment: Moment, policy: &Policy) -> bool {
    if request.method != "GET" || request.redirected_from.is_some() || moment.posted {
        return false;
    }
    let is_listed = policy.lists(&request.url);
    match request.resource {
        Resource::Page => !moment.committed || moment.carries_row && request.url.query().is_some(),
        _ if moment.carries_row => is_listed || request.resource == Resource::Data,
        // After fields were filled, a request with none of their values is not what files them.
        Resource::Frame | Resource::Data => is_listed && !moment.committed && !moment.has_entries,
        _ => false,
    }
}

fn is_keep_alive(frame: &str) -> bool {
    let frame = frame.to_lowercase();
    frame.len() <= 2
        || frame.len() < 80 && ["ping", "pong", "heartbeat"].iter().any(|word| frame.contains(word))
}

/// A leg of SAML, WS-Federation or OAuth, which browsers repeat without any step when a sign-on is renewed.
fn is_sign_on_hop(request: &Request) -> bool {
    const PROTOCOL_FIELDS: [&str; 13] = [
        "SAMLRequest",
        "SAMLResponse",
        "RelayState",
        "wa",
        "wresult",
        "wctx",
        "id_token",
        "access_token",
        "code",
        "state",
        "session_state",
        "iss",
        "client_info",
    ];
    let origin =
        request.headers.iter().find(|(name, _)| name == "origin").and_then(|(_, url)| Url::parse(url).ok());
    let is_from_elsewhere = origin.is_some_and(|origin| host_of(&origin) != host_of(&request.url));
    let is_only_protocol = !request.fields.is_empty()
        && request.fields.iter().all(|field| PROTOCOL_FIELDS.contains(&field.name.as_str()));
    let is_token_grant = request.url.path().ends_with("/token")
        && request.fields.iter().any(|field| field.name == "grant_type");
    request.resource.is_document() && is_from_elsewhere && is_only_protocol || is_token_grant
}

/// The values of a row, as a request might carry them.
#[derive(Debug, Clone, Default)]
pub struct RowValues(Vec<String>);

impl RowValues {
    /// Shorter ones, such as a quantity, turn up in any request by chance.
    const SHORTEST: usize = 3;
    const SHORTEST_WITHIN_TEXT: usize = 5;

    pub fn add(&mut self, value: &str) {
        let value = value.trim();
        if value.len() >= Self::SHORTEST && !self.contains(value) {
            self.0.push(value.to_owned());
        }
    }

    pub fn contains(&self, text: &str) -> bool {
        self.0.iter().any(|value| value == text.trim())
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Which of them the request carries, by position.
    pub fn carried_by(&self, request: &Request) -> Vec<usize> {
        let fields = request.all_fields();
        let is_carried = |value: &str| {
            let within = |text: &str| value.len() >= Self::SHORTEST_WITHIN_TEXT && text.contains(value);
            request.url.path().split('/').any(|segment| segment == value)
                || fields.iter().any(|field| field.value.trim() == value || within(&field.value))
        };
        (0..self.0.len()).filter(|&index| is_carried(&self.0[index])).collect()
    }

    /// The fields that a reviewer is shown and that her yes binds: all but one-time tokens.
    pub fn visible_fields(&self, request: &Request) -> Vec<Field> {
        let mut fields = request.all_fields();
        fields.retain(|field| !is_token(field) || self.contains(&field.value));
        fields
    }
}
