//! Enables the MCP tools that an agent file lists. One that has changed since, or that a person has turned off, needs
//! a yes at the terminal.

use crate::output::plain;
use crate::terminal::{confirm, tell};
use serde_json::{Value, json};
use steadyhand_core::mcp::Access;
use steadyhand_core::tool::nearest;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::agent::ServerEntry;
use steadyhand_runtime::service::{Agent, Caller, McpServer, Pin, PinChange, Service};

pub async fn enable(
    service: &Service,
    me: &Caller,
    agent: &Agent,
    server: &McpServer,
    entry: &ServerEntry,
) -> Result<()> {
    let pin = async |name: &str, access: Option<Access>, digest| {
        let change = PinChange { name: name.to_owned(), access, digest, is_unlisted: access.is_none() };
        service.pin_mcp_tool(me, &agent.id, &server.id, change).await
    };
    for unlisted in server.pins.iter().filter(|own| !entry.tools.contains_key(&own.definition.name)) {
        pin(&unlisted.definition.name, None, None).await?;
    }
    let served = service.mcp_tools(me, &agent.id, &server.id).await?.items;
    let others = service.same_server_of_namesakes(agent, server).await?;
    for (name, writes) in &entry.tools {
        let access = if *writes { Access::Write } else { Access::Read };
        let Some(tool) = served.iter().find(|tool| tool.name == *name) else {
            let names = || served.iter().map(|tool| tool.name.as_str());
            let all = || format!("It has: {}.", names().collect::<Vec<_>>().join(", "));
            let hint = nearest(name, names()).map_or_else(all, |own| format!("Did you mean `{own}`?"));
            return Err(Problem::new(
                Code::InvalidTool,
                plain(&format!("{} has no tool `{name}`. {hint}", server.name)),
            ));
        };
        let Some(now) = &tool.served else { continue };
        let is_current = |pin: &&Pin| Some(&pin.digest) == tool.digest.as_ref();
        if tool.pin.as_ref().filter(is_current).is_some_and(|pin| pin.access == access) {
            continue;
        }
        let last_read =
            || others.iter().filter_map(|other| other.pin(name)).max_by_key(|pin| pin.reviewed_at);
        let is_off =
            tool.pin.is_none() && others.iter().chain([server]).any(|own| own.turned_off.contains(name));
        let changed = tool.pin.as_ref().or_else(last_read).filter(|pin| !is_current(pin));
        let full_name = plain(&server.prefixed(name));
        if is_off || changed.is_some() {
            let what = if is_off { "was turned off" } else { "has changed" };
            let changes = differences(&json!(changed.map(|old| &old.definition)), &json!(now));
            if !confirm(&format!("{full_name} {what}.\n{changes}Enable it as it is now?")).await {
                tell(&format!(
                    "warning: {full_name} {what}, and is withheld until you review it at a terminal."
                ));
                continue;
            }
        }
        pin(name, Some(access), tool.digest.clone()).await?;
        tell(&format!(
            "Enabled {full_name}, which {}: {}",
            if *writes { "writes" } else { "reads" },
            plain(now.description.as_deref().unwrap_or_default())
        ));
    }
    Ok(())
}

/// The parts that are gone, after `-`, and those that are new, after `+`.
fn differences(old: &Value, now: &Value) -> String {
    let (old, now) = (parts("", old), parts("", now));
    let gone = old.iter().filter(|part| !now.contains(part)).map(|part| format!("- {part}\n"));
    gone.chain(now.iter().filter(|part| !old.contains(part)).map(|part| format!("+ {part}\n"))).collect()
}

/// A line for each value. A model reads characters that a person cannot see, so those are spelled out.
fn parts(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Null if !path.contains('.') => Vec::new(),
        Value::Object(members) if !members.is_empty() => {
            let dot = if path.is_empty() { "" } else { "." };
            members
                .iter()
                .flat_map(|(name, own)| parts(&format!("{path}{dot}{}", name.escape_debug()), own))
                .collect()
        }
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .enumerate()
            .flat_map(|(place, own)| parts(&format!("{path}[{place}]"), own))
            .collect(),
        Value::String(text) => vec![format!("{path}: {text:?}")],
        other => vec![format!("{path}: {other}")],
    }
}
