//! Rules C1 to C9, on a computer-use tool.

use crate::Severity::{self, Error, Info, Warning};
use crate::inputs::ComputerUse;
use crate::{Design, Platform, Review};

const MODELS: [&str; 3] = ["Computer-Using Agent (CUA)", "GPT-6 Sol", "Claude Sonnet 4.5"];
const CREDITS_FOR_A_STEP: [f64; 2] = [5.0, 15.0];
const UNFIT_USES: [&str; 4] =
    ["financial-transaction", "hiring-scoring", "healthcare-scoring", "external-data-sharing"];

pub(crate) fn check(review: &mut Review, design: &Design, entry: &ComputerUse, platform: Platform) {
    let mut note = |severity, rule, message: &str| review.note(severity, rule, entry.name.text(), message);
    // Its hosted browser, its models, its credits and its logs.
    let has_limits = platform == Platform::CopilotStudio;

    let is_hosted = entry.machine.kind.is("hostedBrowser");
    if has_limits && is_hosted && design.is_production() {
        note(Error, "C1", "The hosted browser is not for production. Use a pool, or a machine of your own.");
    } else if has_limits && !is_hosted && !entry.machine.dedicated.is_true() {
        note(Warning, "C1", "Its machine is not dedicated, so runs can reach other work. Give it its own.");
    }

    let websites = entry.access_control.websites.all();
    if !entry.access_control.enabled.is_true()
        || websites.is_empty() && entry.access_control.apps.all().is_empty()
    {
        note(Error, "C2", "It has no allow list in force. List the websites and apps that it needs.");
    }
    if websites.contains(&"*") {
        note(Error, "C2", "`*` allows every website. List those that it needs.");
    }
    if !entry.enforce_https.is_true() {
        note(Error, "C3", "It does not enforce HTTPS. Turn that on.");
    }
    if entry.credentials.is("maker") && entry.agent_shared.is_true() {
        note(
            Error,
            "C4",
            "It is shared and runs as its maker, so every user gets her access. Run it as the user.",
        );
    }

    for credential in entry.stored_credentials.iter().flatten() {
        let is_for_a_site = credential.kind.is("Website");
        let place = if is_for_a_site { &credential.login_domain } else { &credential.app_name }.text();
        if is_for_a_site && !credential.login_domain.is_among(&websites) {
            note(
                Error,
                "C5",
                &format!("It has a credential for `{place}`, which is not among its websites. Remove it."),
            );
        }
        if design.is_production() && !credential.store.is("keyVault") {
            note(
                Warning,
                "C5",
                &format!("The credential for `{place}` is not in a key vault. Move it to one."),
            );
        }
    }

    let reviewers = entry.human_supervision.reviewers.all();
    if reviewers.is_empty() {
        note(Error, "C6", "It has no reviewers, so its questions go to nobody. Name one.");
    } else if !entry.human_supervision.connection_owner.is_among(&reviewers) {
        note(Warning, "C6", "The owner of its connection is not among its reviewers. Add her.");
    }
    if has_limits && !entry.model.name.is_among(&MODELS) {
        note(Error, "C6", &format!("Its model is not an approved one. Choose from: {}.", MODELS.join(", ")));
    }
    if has_limits {
        let (severity, message) = cost(design, entry);
        note(severity, "C7", &message);
    }

    if entry.use_case.is_among(&UNFIT_USES) {
        note(
            Error,
            "C8",
            &format!("Computer use is not fit for {}. Leave that to a person.", entry.use_case.text()),
        );
    }
    if has_limits && !(entry.logging.store_in_dataverse.is_true() && entry.logging.purview_audit.is_true()) {
        note(Warning, "C9", "Its runs are not logged to both Dataverse and Purview. Turn both on.");
    }
}

fn cost(design: &Design, entry: &ComputerUse) -> (Severity, String) {
    let for_a_step =
        entry.model.credits_per_step.number().filter(|credits| CREDITS_FOR_A_STEP.contains(credits));
    let steps = entry.max_steps_per_run.number().filter(|steps| *steps >= 0.0);
    match (for_a_step, steps, design.policy.max_credits_per_run.number()) {
        (None, ..) => (Error, "`creditsPerStep` is neither 5 nor 15. Give its model's price.".to_owned()),
        (_, None, _) => {
            (Error, "Its steps have no limit, so neither has its cost. Set `maxStepsPerRun`.".to_owned())
        }
        (.., None) => (Error, "The policy has no limit on cost. Set `maxCreditsPerRun`.".to_owned()),
        (Some(each), Some(steps), Some(most)) => match each * steps {
            cost if cost > most => {
                (Error, format!("A run can cost {cost} credits, and {most} are allowed. Allow fewer steps."))
            }
            cost => (Info, format!("A run costs {cost} credits at most, of the {most} allowed.")),
        },
    }
}
