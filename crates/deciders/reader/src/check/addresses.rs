//! Whether the steps say where to go, and whether a run may go there.

use super::{Subject, is_unparsed};
use crate::plan::{Command, Step};
use crate::words::mentions;
use steadyhand_core::app;
use steadyhand_core::host::{HostPattern, host_of, is_secure};
use steadyhand_core::tool::{Finding, find_addresses, fixed_url};

pub(super) fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let allowed = subject.tool.websites();
    let mut findings = Vec::from_iter(no_address(subject).or_else(|| doubtful_app(subject)));
    for script in subject.scripts() {
        for step in script.plan.all_steps() {
            for address in opened_by(step) {
                let Some((message, hint)) = fault(subject, &allowed, &address) else { continue };
                // A step that was not understood may only mention the address, and an app has several names.
                let finding = if is_unparsed(step) || app::name_in(&address).is_some() {
                    Finding::warning
                } else {
                    Finding::error
                };
                findings.push(finding(script.line(step), message, hint));
            }
        }
    }
    findings
}

fn opened_by(step: &Step) -> Vec<String> {
    match &step.command {
        // A path stays on the site that is open.
        Command::Open(address) => Vec::from_iter(Some(address.to_string()).filter(|it| !it.starts_with('/'))),
        Command::Unparsed { .. } => {
            find_addresses(&step.text).into_iter().map(|(_, address)| address).collect()
        }
        _ => Vec::new(),
    }
}

fn no_address(subject: &Subject<'_>) -> Option<Finding> {
    let (tool, script) = (subject.tool, &subject.instructions);
    let steps = script.plan.all_steps();
    let has_start = !tool.access.apps.is_empty()
        || tool.start_address().is_some()
        || tool.access.websites.is_some()
            && steps.first().is_some_and(|step| !step.command.names().is_empty())
        || steps.iter().any(|step| !opened_by(step).is_empty());
    (!has_start).then(|| {
        Finding::error(
            steps.first().and_then(|step| script.line(step)),
            "The steps give no full address to start from.",
            "Begin with a step such as \"Open https://portal.example.com\", copying the address from your \
             browser. For a desktop app, begin with \"Open\" and its name.",
        )
    })
}

/// "Go to Claims" is as likely a page of a site whose address was left out.
fn doubtful_app(subject: &Subject<'_>) -> Option<Finding> {
    let (tool, script) = (subject.tool, &subject.instructions);
    let name = tool.start_app().filter(|_| tool.access.apps.is_empty())?;
    let step = script.plan.steps.iter().find(|step| matches!(step.command, Command::Open(_)))?;
    let is_going = mentions(&step.text, "go to|go into|head to|head over to")
        && !mentions(&step.text, "app|application|program");
    is_going.then(|| {
        Finding::warning(
            script.line(step),
            format!("{name} is read as a desktop app, since no address comes before it."),
            format!("If it is a page, begin with a step such as \"Open https://portal.example.com\". If it is an app, write \"Open {name}\"."),
        )
    })
}
fn fault(subject: &Subject<'_>, allowed: &[HostPattern], address: &str) -> Option<(String, String)> {
    if let Some(name) = app::name_in(address) {
        let hint = format!("Add {name} to `apps` under `access`, unless the list has it by another name.");
        let message = format!("{name} is not among the apps that this tool may use.");
        return (!app::is_called(&subject.tool.apps(), name)).then_some((message, hint));
    }
    let Some(url) = fixed_url(address) else { return unfixed_fault(allowed, address) };
    let host = host_of(&url)?;
    if !allowed.iter().any(|pattern| pattern.covers(&url)) {
        let hint = format!("Add {host} to `websites` under `access`, or correct the address.");
        return Some((format!("{host} is not among the websites that this tool may open."), hint));
    }
    (subject.tool.access.enforce_https && !is_secure(&url)).then(|| {
        let hint = "Write https:// in place of http://. If the site has no HTTPS, set `enforce_https: false` \
                    under `access`.";
        (format!("{host} is opened over plain HTTP, which others on the network can read."), hint.to_owned())
    })
}

fn unfixed_fault(allowed: &[HostPattern], address: &str) -> Option<(String, String)> {
    let is_web = ["http://", "https://", "{"].iter().any(|start| address.to_lowercase().starts_with(start));
    if is_web && address.contains('{') {
        let hint = "List the hosts that it may lead to: `websites: [\"*.example.com\"]` under `access`.";
        let message = format!("An input decides which site {address} is, and no website is allowed.");
        return allowed.is_empty().then(|| (message, hint.to_owned()));
    }
    let hint = "Copy the address from your browser. It starts with https://.";
    Some((format!("{address} is not the address of a website."), hint.to_owned()))
}
