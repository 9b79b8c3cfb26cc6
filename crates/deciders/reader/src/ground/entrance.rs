//! Tells which stage of a sign-in a page is, if any.

use super::view::View;
use crate::intent::{self, Intent};
use crate::plan::Command;
use crate::words::{listed, mentions, plain};
use steadyhand_core::page::{Node, Role};

pub(crate) const SIGN_IN: &str =
    "sign in|log in|login|signin|log on|logon|sign on|sso|authenticate|anmelden|connexion";
const SIGN_OUT: &str = "sign out|log out|logout|signout|log off|sign off";
const IDENTITY: &str = "username|user name|user|userid|email|e mail|login|account|id|benutzername";
const CODE: &str = "one time|otp|totp|2fa|mfa|two factor|two step|authenticator|verification code|authentication code|\
    security code|digit code|passcode";
const PUZZLE: &str =
    "captcha|recaptcha|hcaptcha|not a robot|you are human|characters in the image|characters you see";
const BY_HAND: &str = "approve the sign in|approve sign in|approve the request|push notification|check your phone|\
    text message|sms|texted|sent a code|sent you a code|code we sent|sent to your|use your passkey|\
    insert your security key|touch your security key|check your email|open your authenticator app and approve";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Form {
    pub username: Option<usize>,
    pub password: Option<usize>,
    pub button: Option<usize>,
    /// The page has no other form, so nothing can be done but to sign in.
    pub is_all: bool,
}

fn says(node: &Node, phrases: &str) -> bool {
    [&node.name, &node.field, &node.autocomplete]
        .into_iter()
        .chain(&node.aliases)
        .any(|text| mentions(text, phrases))
}

/// The form that asks for a username, a password or both.
pub(crate) fn form(view: &View) -> Option<Form> {
    let boxes: Vec<usize> = view
        .shown()
        .filter(|&at| matches!(view[at].role, Role::Textbox | Role::Combobox) && view[at].kind != "search")
        .collect();
    let passwords = boxes.iter().copied().filter(|&at| view[at].is_password() && !says(&view[at], CODE));
    let identities =
        boxes.iter().copied().filter(|&at| says(&view[at], IDENTITY) || view[at].kind == "email");
    let is_about_it = || {
        mentions(&view.topic(), SIGN_IN)
            || mentions(view.page.url.split('?').next().unwrap_or_default(), SIGN_IN)
    };
    passwords.chain(identities).find_map(|at| {
        let around = view.form_around(at);
        let own: Vec<usize> = boxes.iter().copied().filter(|other| around.contains(other)).collect();
        let (secret, open): (Vec<usize>, Vec<usize>) = own.iter().partition(|&&at| view[at].is_password());
        let button = button(view, own.last().copied()?);
        let button_says = button.is_some_and(|button| mentions(view[button].label(), SIGN_IN));
        let makes_something = button.is_some_and(|button| {
            matches!(intent::of(view[button].label()), Intent::Decide | Intent::File)
                && !listed("submit|send|confirm", &plain(view[button].label()).join(" "))
                || mentions(view[button].label(), "change|reset|set")
        });
        let is_sign_in = match secret[..] {
            [password] => {
                let is_plain = view[password].autocomplete == "current-password"
                    || is_about_it()
                    || view.page.is_app() && open.len() <= 1
                    || open.len() == 1
                        && !is_signed_in(view)
                        && !mentions(&view.topic(), "new|create|add|register|sign up");
                button_says && open.len() <= 3
                    || is_plain
                        && !makes_something
                        && open.len() <= 2
                        && view[password].autocomplete != "new-password"
            }
            [] => {
                open.len() == 1 && !makes_something && (button_says || is_about_it() && !is_signed_in(view))
            }
            _ => false,
        };
        let typed = || {
            open.iter().copied().filter(|&at| {
                !view[at].read_only
                    && !view[at].disabled
                    && !says(&view[at], PUZZLE)
                    && !says(&view[at], CODE)
            })
        };
        let username = typed()
            .find(|&at| says(&view[at], "username|user name|user|email|login"))
            .or_else(|| typed().rfind(|&at| secret.first().is_none_or(|&password| at < password)));
        let is_all = boxes.iter().all(|other| {
            around.contains(other)
                || view[*other].covered
                || view.in_navigation(*other)
                || view.form_around(*other).any(|inner| view[inner].is_password())
        });
        (is_sign_in && username.or(secret.first().copied()).is_some()).then(|| Form {
            username,
            password: secret.first().copied(),
            button,
            is_all,
        })
    })
}

/// What sends the form that a field is in.
pub(crate) fn button(view: &View, field: usize) -> Option<usize> {
    const GOES_ON: &str = "next|continue|submit|verify|go|ok|enter|confirm|unlock";
    let is_other_way = |at: usize| {
        mentions(view[at].label(), "with|forgot|forgotten|sso|passkey|show|cancel|back|resend|trouble")
    };
    let buttons = || {
        view.form_around(field).filter(|&at| {
            at > field && view[at].role.is_pressable() && !view[at].concealed && !is_other_way(at)
        })
    };
    let real = || buttons().filter(|&at| view[at].role != Role::Link);
    real()
        .find(|&at| mentions(view[at].label(), SIGN_IN))
        .or_else(|| real().find(|&at| view[at].kind == "submit" || mentions(view[at].label(), GOES_ON)))
        .or_else(|| buttons().find(|&at| mentions(view[at].label(), SIGN_IN)))
        .or_else(|| real().find(|&at| intent::of(view[at].label()) != Intent::Look))
}

pub(crate) fn is_signed_in(view: &View) -> bool {
    view.all().any(|at| view[at].role.is_pressable() && mentions(view[at].label(), SIGN_OUT))
}

/// A link or button that leads to the sign-in form.
pub(crate) fn door(view: &View) -> Option<usize> {
    let leads_there = |&at: &usize| {
        let words = plain(view[at].label());
        view[at].role.is_pressable()
            && words.len() <= 6
            && mentions(view[at].label(), SIGN_IN)
            && !mentions(view[at].label(), "history|settings|activity|attempts|help|log out")
    };
    view.shown().filter(leads_there).min_by_key(|&at| view[at].label().len()).filter(|_| !is_signed_in(view))
}

/// The command is "click Login", and the page has no such thing since an earlier row has signed in.
pub(crate) fn has_gone_through(view: &View, command: &Command) -> bool {
    let Command::Press { target, .. } = command else { return false };
    let mut label = plain(&target.written);
    label.retain(|word| !["the", "link", "button"].contains(&word.as_str()));
    let is_offered = |at: usize| view[at].role.is_pressable() && mentions(view[at].label(), SIGN_IN);
    SIGN_IN.split('|').any(|door| plain(door) == label) && is_signed_in(view) && !view.all().any(is_offered)
}

/// The box for a one-time code, or the first of several.
pub(crate) fn code_box(view: &View) -> Option<usize> {
    let boxes: Vec<usize> = view.with_role(Role::Textbox).filter(|&at| view[at].kind != "search").collect();
    let is_split = (4..=8).contains(&boxes.len()) && boxes.iter().all(|&at| view[at].max_length == Some(1));
    let page_says = || view.shown().any(|at| view[at].role.is_text() && mentions(&view[at].name, CODE));
    let named = boxes.iter().copied().find(|&at| says(&view[at], CODE) && boxes.len() <= 3);
    named.or_else(|| {
        boxes
            .first()
            .copied()
            .filter(|&first| is_split || boxes.len() == 1 && says(&view[first], "code|token") && page_says())
    })
}

/// The page's words for a check that only a person can pass.
pub(crate) fn challenge<'a>(view: &'a View) -> Option<&'a str> {
    let is_puzzle = |node: &Node| {
        (node.role.is_field() || matches!(node.role, Role::Frame | Role::Image | Role::Heading))
            && says(node, PUZZLE)
            && !node.url.contains("invisible")
    };
    let is_bare = form(view).is_none() && !is_signed_in(view) && view.all().len() < 40;
    let is_by_hand = |node: &Node| is_bare && node.role.is_text() && mentions(&node.name, BY_HAND);
    let offers_app = code_box(view).is_some()
        && view.shown().any(|at| view[at].role.is_text() && mentions(&view[at].name, "authenticator"));
    view.shown()
        .map(|at| &view[at])
        .find(|node| is_puzzle(node) || is_by_hand(node) && !offers_app)
        .map(Node::label)
}

/// The button that gets past "Stay signed in?" and its like.
pub(crate) fn interlude(view: &View) -> Option<usize> {
    const ASKS: &str = "stay signed in|stay logged in|keep you signed in|keep me signed in|remember this device|\
        trust this browser|trust this device|remember this browser|create a passkey|set up a passkey";
    view.shown().find(|&at| view[at].role.is_text() && mentions(&view[at].name, ASKS))?;
    let button = |words: &str| {
        view.shown().find(|&at| {
            view[at].role.is_pressable()
                && plain(view[at].label()).len() <= 4
                && mentions(view[at].label(), words)
        })
    };
    button("no|not now|skip|don t|later")
        .or_else(|| button("yes|continue"))
        .filter(|_| view.with_role(Role::Textbox).next().is_none())
}
