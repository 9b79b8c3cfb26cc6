//! Enabling a tool, which pins its definition, and showing what has changed since.

use super::Gate;
use super::servers::McpServer;
use crate::service::reply::{Outcome, Page, Time, refuse};
use crate::service::{Caller, Service, off_the_loop};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use steadyhand_core::gate::Effect;
use steadyhand_core::mcp::{Access, McpUse};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_exposure::fingerprint;
use steadyhand_mcp_client::Definition;

const MOST_PINS: usize = 500;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Pin {
    pub definition: Definition,
    /// The SHA-256 of its name, description and input schema, as the exposure review takes it.
    pub fingerprint: String,
    /// The SHA-256 of the whole definition.
    pub digest: String,
    pub access: Access,
    /// `None` if `allow_all` pinned it.
    pub reviewed_by: Option<String>,
    pub reviewed_at: Time,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Standing {
    Off,
    On,
    /// Withheld until it is enabled again.
    Changed,
    /// Enabled, and no longer served.
    Missing,
    /// By an administrator.
    Blocked,
    Unusable,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownMcpTool {
    pub name: String,
    prefixed_name: String,
    status: Standing,
    /// Why it is not offered, unless it is just off.
    why: Option<String>,
    /// What the server gives now.
    pub served: Option<Definition>,
    /// Of `served`. Send it back to enable just what you read.
    pub digest: Option<String>,
    pub pin: Option<Pin>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PinChange {
    /// As the server names it.
    pub name: String,
    /// `null` turns it off.
    pub access: Option<Access>,
    /// From the list of tools. Enabling needs it.
    pub digest: Option<String>,
    /// An agent file no longer lists it, which is nobody's decision to keep it off.
    #[serde(skip)]
    pub is_unlisted: bool,
}

fn digest_of(tool: &Definition) -> String {
    let rest = json!([tool.input_schema, tool.title, tool.output_schema, tool.annotations]);
    fingerprint(&tool.name, tool.description.as_deref(), &rest)
}

/// With two of one name, nobody can tell which a call would reach.
pub(super) fn only<'a>(served: &'a [Definition], name: &str) -> Result<&'a Definition> {
    let mut namesakes = served.iter().filter(|tool| tool.name == name);
    let (code, what) = match (namesakes.next(), namesakes.next()) {
        (Some(tool), None) => return Ok(tool),
        (None, _) => (Code::NotFound, "no tool"),
        _ => (Code::ToolChanged, "more than one tool"),
    };
    Err(Problem::new(code, format!("The MCP server now has {what} named {name}. Ask its owner.")))
}

impl Pin {
    fn new(definition: Definition, access: Access, reviewed_by: Option<String>) -> Self {
        let Definition { name, description, input_schema, .. } = &definition;
        Self {
            fingerprint: fingerprint(name, description.as_deref(), input_schema),
            digest: digest_of(&definition),
            definition,
            access,
            reviewed_by,
            reviewed_at: Time::now(),
        }
    }
}

impl McpServer {
    pub fn pin(&self, tool: &str) -> Option<&Pin> {
        self.pins.iter().find(|pin| pin.definition.name == tool)
    }

    /// Whether a person must say yes to each call.
    pub(super) fn pass(&self, gate: &Gate, served: &Definition) -> Result<bool> {
        let pinned = self.pin(&served.name).map(|pin| (pin.digest.as_str(), pin.access));
        let call = McpUse { server: &self.url, tool: &served.name, pinned, served: &digest_of(served) };
        gate.pass(&Effect::McpCall(call))
    }

    /// Whether the gate would refuse it even if it were enabled.
    fn block_on(&self, gate: &Gate, tool: &str) -> Option<Problem> {
        let call = McpUse { server: &self.url, tool, pinned: Some(("", Access::Read)), served: "" };
        gate.pass(&Effect::McpCall(call)).err()
    }

    fn is_undecided(&self, tool: &Definition) -> bool {
        self.allow_all && self.pin(&tool.name).is_none() && !self.turned_off.contains(&tool.name)
    }

    fn shown_tool(&self, gate: &Gate, served: &[Definition], name: &str) -> ShownMcpTool {
        let (tool, pin) = (only(served, name), self.pin(name));
        let (status, why) = match (&tool, self.block_on(gate, name)) {
            (_, Some(block)) => (Standing::Blocked, Some(block.message)),
            (Err(problem), _) if problem.code == Code::NotFound => {
                (Standing::Missing, Some(problem.message.clone()))
            }
            (Err(problem), _) => (Standing::Unusable, Some(problem.message.clone())),
            (Ok(tool), _) => match (tool.flaw(), self.pass(gate, tool)) {
                (Some(flaw), _) => (Standing::Unusable, Some(flaw)),
                (_, Ok(_)) => (Standing::On, None),
                _ if pin.is_none() => (Standing::Off, None),
                (_, Err(problem)) if problem.code == Code::ToolChanged => {
                    (Standing::Changed, Some(problem.message))
                }
                (_, Err(problem)) => (Standing::Blocked, Some(problem.message)),
            },
        };
        ShownMcpTool {
            name: name.to_owned(),
            prefixed_name: self.prefixed(name),
            status,
            why,
            digest: tool.as_ref().ok().map(|tool| digest_of(tool)),
            served: tool.ok().cloned(),
            pin: pin.cloned(),
        }
    }
}

impl Service {
    /// Under `allow_all`, pins what is served for the first time. Nobody has marked it, so it is a write.
    pub(super) async fn pin_newcomers(&self, server: McpServer, served: &[Definition]) -> Result<McpServer> {
        let is_new = |tool: &&Definition| server.is_undecided(tool) && only(served, &tool.name).is_ok();
        let mut new: Vec<Definition> = served.iter().filter(is_new).cloned().collect();
        if new.is_empty() {
            return Ok(server);
        }
        new =
            off_the_loop(move || Ok(new.into_iter().filter(|tool| tool.flaw().is_none()).collect())).await?;
        let _changing = self.changing().await?;
        let mut now = self.found(&server.id, |now: &McpServer| now.url == server.url).await?;
        new.retain(|tool| now.is_undecided(tool));
        new.truncate(MOST_PINS.saturating_sub(now.pins.len()));
        if !new.is_empty() {
            let pins = new.into_iter().map(|tool| Pin::new(tool, Access::Write, None));
            let mut deed = self.deed();
            for pin in pins {
                deed = deed.audit("", "mcp.tool_enabled", &now.id, enabling(&pin));
                now.pins.push(pin);
            }
            deed.put(&now).commit().await?;
        }
        Ok(now)
    }

    /// Those that it serves her now, and those that are enabled.
    pub async fn mcp_tools(&self, caller: &Caller, agent: &str, id: &str) -> Outcome<Page<ShownMcpTool>> {
        let server = self.own_mcp_server(caller, agent, id).await?;
        let served = self.served_mcp_tools(caller, &server).await?;
        let server = self.pin_newcomers(server, &served).await?;
        let gate = self.mcp_gate(&self.settings().await?);
        let shown = off_the_loop(move || {
            let tools = served.iter().chain(server.pins.iter().map(|pin| &pin.definition));
            let names: indexmap::IndexSet<&String> = tools.map(|tool| &tool.name).collect();
            Ok(names.into_iter().map(|name| server.shown_tool(&gate, &served, name)).collect())
        });
        Ok(Page::whole(shown.await?))
    }

    pub async fn pin_mcp_tool(
        &self,
        caller: &Caller,
        agent: &str,
        id: &str,
        change: PinChange,
    ) -> Outcome<McpServer> {
        let listed = self.own_mcp_server(caller, agent, id).await?;
        let pin = match change.access {
            Some(access) => Some(self.reviewed_pin(caller, &listed, &change, access).await?),
            None => None,
        };
        let _changing = self.changing().await?;
        let mut server = self.found(id, |now: &McpServer| now.url == listed.url).await?;
        server.pins.retain(|pin| pin.definition.name != change.name);
        server.turned_off.retain(|name| *name != change.name);
        let (action, details) = match &pin {
            Some(pin) => ("mcp.tool_enabled", enabling(pin)),
            None => ("mcp.tool_disabled", json!({"tool": change.name})),
        };
        server.turned_off.extend((pin.is_none() && !change.is_unlisted).then_some(change.name));
        server.pins.extend(pin);
        if server.pins.len().max(server.turned_off.len()) > MOST_PINS {
            return refuse(
                Code::Conflict,
                format!("A server has at most {MOST_PINS} tools on, and as many off."),
            );
        }
        self.deed().put(&server).audit(caller.email(), action, id, details).commit().await?;
        Ok(server)
    }

    async fn reviewed_pin(
        &self,
        caller: &Caller,
        server: &McpServer,
        change: &PinChange,
        access: Access,
    ) -> Outcome<Pin> {
        let Some(digest) = &change.digest else {
            return refuse(
                Code::InvalidInput,
                "`digest` is missing. Read the tool in the server's list of tools, and send its digest.",
            );
        };
        if let Some(block) = server.block_on(&self.mcp_gate(&self.settings().await?), &change.name) {
            return Err(block.into());
        }
        let tool = only(&self.served_mcp_tools(caller, server).await?, &change.name)?.clone();
        let pin = Pin::new(tool, access, Some(caller.email().to_owned()));
        let (flaw, pin) = off_the_loop(move || Ok((pin.definition.flaw(), pin))).await?;
        match flaw {
            Some(flaw) => refuse(
                Code::InvalidInput,
                format!("This tool cannot be enabled. {flaw} Ask the server's owner."),
            ),
            None if pin.digest != *digest => refuse(
                Code::ToolChanged,
                "The tool has changed since you read it. List the tools, and read it again.",
            ),
            None => Ok(pin),
        }
    }
}

fn enabling(pin: &Pin) -> serde_json::Value {
    json!({"tool": pin.definition.name, "access": pin.access, "fingerprint": pin.fingerprint, "digest": pin.digest})
}
