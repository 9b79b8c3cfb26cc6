//! Enables the MCP tools that an agent file lists. One that has changed since needs a yes at the terminal.

use super::telling::lines;
use crate::output::plain;
use crate::terminal::{confirm, tell};
use serde_json::json;
use steadyhand_core::mcp::Access;
use steadyhand_core::tool::nearest;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::agent::ServerEntry;
use steadyhand_runtime::service::{Caller, McpServer, PinChange, Service};

pub async fn enable(service: &Service, me: &Caller, server: &McpServer, entry: &ServerEntry) -> Result<()> {
    let pin = async |name: &str, access, digest| {
        service
            .pin_mcp_tool(
                me,
                &server.agent_id,
                &server.id,
                PinChange { name: name.to_owned(), access, digest },
            )
            .await
    };
    for unlisted in server.pins.iter().filter(|own| !entry.tools.contains_key(&own.definition.name)) {
        pin(&unlisted.definition.name, None, None).await?;
    }
    let served = service.mcp_tools(me, &server.agent_id, &server.id).await?.items;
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
        let (full_name, now) = (plain(&server.prefixed(name)), lines(&format!("{:#}", json!(tool.served))));
        match &tool.pin {
            _ if tool.served.is_none() => continue,
            Some(old) if Some(&old.digest) == tool.digest.as_ref() && old.access == access => continue,
            Some(old) if Some(&old.digest) != tool.digest.as_ref() => {
                let was = lines(&format!("{:#}", json!(old.definition)));
                if !confirm(&format!(
                    "{full_name} has changed.\nIt was: {was}\nIt is now: {now}\nEnable it as it is now?"
                ))
                .await
                {
                    tell(&format!(
                        "warning: {full_name} has changed, and is withheld until you review it at a terminal."
                    ));
                    continue;
                }
            }
            _ => {}
        }
        pin(name, Some(access), tool.digest.clone()).await?;
        let description = tool.served.as_ref().and_then(|own| own.description.as_deref()).unwrap_or_default();
        tell(&format!(
            "Enabled {full_name}, which {}: {}",
            if *writes { "writes" } else { "reads" },
            plain(description)
        ));
    }
    Ok(())
}
