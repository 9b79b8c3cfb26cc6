//! Rules M1 to M10, on MCP servers and their tools.

use crate::Severity::{Error, Info, Warning};
use crate::inputs::ToolReview;
use crate::{Design, Fingerprinted, Platform, Review, ServedTool, Server, Snapshot};
use crate::{fingerprint, schema_faults, wildcards};
use std::collections::{HashMap, HashSet};
use steadyhand_core::host::is_secure;

const LONGEST_NAME: usize = 128;

pub(crate) fn check(review: &mut Review, design: &Design, snapshot: &Snapshot, platform: Platform) {
    let mut enabled_so_far = HashSet::new();
    for server in &design.mcp_servers {
        check_connection(review, design, server, platform);
        let why = server.why_unlisted.text();
        if platform == Platform::Steadyhand && !why.is_empty() {
            review.note(Error, "M7", server.name.text(), format!("Its tools could not be reviewed. {why}"));
            continue;
        }
        let served = check_offer(review, server, snapshot);
        let reviews: HashMap<&str, &ToolReview> =
            server.tool_review.iter().flatten().map(|own| (own.name.text(), own)).collect();
        for name in &server.enabled_tools {
            let target = format!("{}/{name}", server.name.text());
            // Our own agents put the server's name before each tool's, and take any schema.
            let has_limits = platform == Platform::CopilotStudio;
            if !enabled_so_far.insert(name) && has_limits {
                let message = "A tool with this name is enabled already, so the agent may call the wrong one. Turn one off.";
                review.note(Error, "M6", &target, message);
            }
            let Some(tool) = served.get(name.as_str()) else {
                review.note(
                    Warning,
                    "M7",
                    &target,
                    "It is enabled, but the server does not offer it. Check its name.",
                );
                continue;
            };
            for (severity, message) in schema_faults(&tool.input_schema).into_iter().filter(|_| has_limits) {
                review.note(severity, "M10", &target, message);
            }
            let sha256 = fingerprint(name, tool.description.as_deref(), &tool.input_schema);
            check_approval(review, &target, reviews.get(name.as_str()).copied(), &sha256, platform);
            let server = server.name.text().to_owned();
            review.tool_fingerprints.push(Fingerprinted { server, tool: name.clone(), sha256 });
        }
    }
}

fn check_connection(review: &mut Review, design: &Design, server: &Server, platform: Platform) {
    let mut note = |severity, rule, message: &str| review.note(severity, rule, server.name.text(), message);
    if !server.transport.is("streamable") {
        note(Error, "M1", "Its transport is not `streamable`. Serve it over Streamable HTTP.");
    }
    let url = server.url.text();
    let (is_encrypted, is_allowed) = match platform {
        Platform::Steadyhand => {
            (url::Url::parse(url).is_ok_and(|url| is_secure(&url)), server.url_allowed.is_true())
        }
        Platform::CopilotStudio => (
            wildcards::matches("https://*", url),
            design.policy.allowed_server_url_patterns.all().iter().any(|own| wildcards::matches(own, url)),
        ),
    };
    if !is_encrypted {
        note(Error, "M2", "Its URL does not start with https://. Serve it over HTTPS.");
    } else if !is_allowed {
        note(Error, "M2", "The policy's patterns do not allow its URL. Use a server that they allow.");
    }
    match &server.auth.kind {
        kind if kind.is("oauth2") => {}
        kind if kind.is("apiKey") => {
            note(Warning, "M3", "An API key makes all users look alike. Prefer OAuth 2.")
        }
        kind if kind.is("none") => note(Error, "M3", "It has no authentication. Use OAuth 2."),
        _ => note(Error, "M3", "`auth.type` is none of `oauth2`, `apiKey` and `none`. Say which it is."),
    }
    for scope in server.auth.scopes.all() {
        if scope.contains('*') || ["all", "full-access"].contains(&scope.to_lowercase().as_str()) {
            note(
                Error,
                "M4",
                &format!("The scope `{scope}` is too wide. Ask only for what the enabled tools need."),
            );
        }
    }
    if server.allow_all.flag() != Some(false) {
        note(
            Error,
            "M5",
            "\"Allow all\" is not off, so new tools would reach the agent unreviewed. Turn it off.",
        );
    }
}

/// Gives what it serves, by name.
fn check_offer<'a>(
    review: &mut Review,
    server: &Server,
    snapshot: &'a Snapshot,
) -> HashMap<&'a str, &'a ServedTool> {
    let name = server.name.text();
    let listed = snapshot.servers.get(name);
    if let Some(other) = snapshot.servers.keys().find(|other| listed.is_none() && server.name.is(other)) {
        let message =
            format!("The snapshot spells it `{other}`, so none of its tools was reviewed. Spell both alike.");
        review.note(Error, "M7", name, message);
    }
    let mut seen = HashSet::new();
    let mut tools: Vec<&ServedTool> =
        listed.into_iter().flatten().rev().filter(|tool| seen.insert(&tool.name)).collect();
    tools.reverse();
    for tool in tools.iter().filter(|tool| !is_plain(&tool.name)) {
        let message = "Its name is not 1 to 128 letters, digits, `_`, `.` or `-`. Have it renamed.";
        review.note(Warning, "M6", &format!("{name}/{}", tool.name), message);
    }
    tools.sort_by_cached_key(|tool| tool.name.to_lowercase());
    let enabled: HashSet<&String> = server.enabled_tools.iter().collect();
    for tool in tools.iter().filter(|tool| !enabled.contains(&tool.name)) {
        review.note(Info, "M7", &format!("{name}/{}", tool.name), "The server offers it, and it is off.");
    }
    tools.into_iter().map(|tool| (tool.name.as_str(), tool)).collect()
}

fn is_plain(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
}

fn check_approval(
    review: &mut Review,
    target: &str,
    approval: Option<&ToolReview>,
    sha256: &str,
    platform: Platform,
) {
    let mut error = |rule, message: &str| review.note(Error, rule, target, message);
    let Some(ToolReview { access, approval_gate, approved_sha256, has_changed, .. }) = approval else {
        return error("M8", &format!("Nobody has reviewed it. Read its definition, and approve {sha256}."));
    };
    let approved = approved_sha256.text();
    if approved.len() != sha256.len() || !approved.chars().all(|c| c.is_ascii_hexdigit()) {
        error(
            "M8",
            &format!("`approvedSha256` is not 64 hex digits. Read its definition, and approve {sha256}."),
        );
    } else if platform == Platform::Steadyhand && has_changed.is_true() {
        error(
            "M8",
            "It has changed since its review, and is withheld. Read the change, and enable it again.",
        );
    } else if !approved_sha256.is(sha256) {
        error("M8", &format!("It has changed since its review. Read it again, and approve {sha256}."));
    }
    if !access.is_among(&["read", "write"]) {
        error("M9", "Its review does not say whether it reads or writes. Set `access`.");
    } else if access.is("write") && !approval_gate.is_true() {
        error("M9", "It writes with nobody's approval. Put an approval gate before it.");
    }
}
