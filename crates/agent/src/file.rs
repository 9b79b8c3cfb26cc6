//! The agent file.

use crate::mail::Recipient;
use indexmap::IndexMap;
use steadyhand_core::tool::reading::{Choices, Level, Reading};
use steadyhand_core::tool::yaml::{self, Kind, Node};
use steadyhand_core::tool::{Concealer, Finding, plain_name};

const TOP: Level = Level {
    place: "at the top level, with no indent",
    keys: &["name", "description", "instructions", "model", "tools", "mcp_servers", "mail"],
};
const SERVER: Level = Level {
    place: "under one of the `mcp_servers`",
    keys: &["name", "description", "url", "api_key", "tools"],
};
const API_KEY: Level = Level { place: "under `api_key:`", keys: &["env", "header", "query"] };
const MAIL: Level = Level { place: "under `mail:`", keys: &["recipients"] };
const MARKS: &Choices<bool> = &[(false, "read reads readonly"), (true, "write writes")];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct AgentFile {
    pub name: String,
    pub description: String,
    pub instructions: String,
    pub model: Option<String>,
    /// The paths of tool files, from this file's folder.
    pub tools: Vec<String>,
    pub mcp_servers: Vec<ServerEntry>,
    pub recipients: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServerEntry {
    pub name: String,
    pub description: String,
    pub url: String,
    pub api_key: Option<ApiKey>,
    /// The only ones that are enabled, each with whether it writes.
    pub tools: IndexMap<String, bool>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ApiKey {
    /// The environment variable that holds it.
    pub env: String,
    /// One of these two is set.
    pub header: Option<String>,
    pub query: Option<String>,
}

impl AgentFile {
    /// The findings are all errors, in the file's order.
    pub fn parse(source: &str) -> Result<Self, Vec<Finding>> {
        let root = yaml::load(source).map_err(|finding| vec![finding])?;
        let mut reading = Reading { source, findings: Vec::new() };
        let file = agent(&mut reading, &root);
        let concealer = Concealer::of([source]);
        reading.findings.iter_mut().for_each(|finding| finding.conceal(&concealer));
        reading.findings.sort_by_key(|finding| finding.line.unwrap_or(usize::MAX));
        if reading.findings.is_empty() { Ok(file) } else { Err(reading.findings) }
    }
}

fn agent(reading: &mut Reading<'_>, root: &Node) -> AgentFile {
    if root.get("inputs").or(root.get("outputs")).is_some() && root.get("tools").is_none() {
        reading.fault(
            root,
            "This is a tool file.",
            "Write an agent file with a `name`, and list this one under `tools:`.",
        );
        return AgentFile::default();
    }
    reading.check_keys(root, &TOP, None);
    let mut mcp_servers: Vec<ServerEntry> = Vec::new();
    for node in root.get("mcp_servers").map(Node::items).unwrap_or_default() {
        let server = server(reading, node);
        if mcp_servers.iter().any(|other| plain_name(&other.name) == plain_name(&server.name)) {
            reading.fault(node, format!("Two servers are called `{}`.", server.name), "Rename one of them.");
        }
        mcp_servers.push(server);
    }
    let recipients = root.get("mail").map(|mail| {
        reading.check_keys(mail, &MAIL, None);
        let entries = reading.words(mail, "recipients");
        reading.parsed::<Recipient>(entries)
    });
    AgentFile {
        name: required(reading, root, "name", "name: Warranty desk"),
        description: reading.optional_text(root, "description").unwrap_or_default(),
        instructions: instructions(reading, root),
        model: reading.optional_text(root, "model").filter(|name| plain_name(name) != "builtin"),
        tools: reading.texts(root, "tools").into_iter().map(|(_, path)| path).collect(),
        mcp_servers,
        recipients: recipients.into_iter().flatten().map(String::from).collect(),
    }
}

/// The items of a list are steps, and so are numbered.
fn instructions(reading: &mut Reading<'_>, root: &Node) -> String {
    let text = reading.steps(root, "instructions").unwrap_or_default();
    if !root.get("instructions").is_some_and(|node| matches!(node.kind, Kind::List(_))) {
        return text;
    }
    let numbered = |(number, step)| format!("{number}. {step}");
    (1..).zip(text.trim_start_matches("- ").split("\n- ")).map(numbered).collect::<Vec<_>>().join("\n")
}

fn required(reading: &mut Reading<'_>, parent: &Node, key: &str, example: &str) -> String {
    let faults = reading.findings.len();
    let text = reading.optional_text(parent, key);
    let is_suggested =
        reading.findings.iter().any(|finding| finding.hint == format!("Did you mean `{key}`?"));
    if text.is_none()
        && reading.findings.len() == faults
        && !is_suggested
        && matches!(parent.kind, Kind::Map(_))
    {
        reading.fault(
            parent,
            format!("There is no `{key}` here."),
            format!("Write a line such as `{example}`"),
        );
    }
    text.unwrap_or_default()
}

fn server(reading: &mut Reading<'_>, node: &Node) -> ServerEntry {
    reading.check_keys(node, &SERVER, None);
    let mut tools = IndexMap::new();
    if let Some(listed) = node.get("tools") {
        let hint = "Say of each tool whether it reads or writes: `get_order: read`.";
        if !matches!(listed.kind, Kind::Map(_)) {
            reading.fault(listed, "These tools are not marked.", hint);
        }
        for (name, _, mark) in reading.entries(listed) {
            let writes = reading.text(mark, name).and_then(|text| reading.choice(mark, &text, name, MARKS));
            tools.extend(writes.map(|writes| (name.to_owned(), writes)));
        }
    }
    ServerEntry {
        name: required(reading, node, "name", "name: orders"),
        description: required(reading, node, "description", "description: The shop's orders and customers."),
        url: required(reading, node, "url", "url: https://orders.example.com/mcp"),
        api_key: node.get("api_key").and_then(|key| api_key(reading, key)),
        tools,
    }
}

fn api_key(reading: &mut Reading<'_>, node: &Node) -> Option<ApiKey> {
    if node.text().is_some() {
        // With no line, since a finding's line is shown.
        let hint = "Name the variable that holds it: `api_key: { env: ORDERS_KEY, header: X-Api-Key }`.";
        reading.findings.push(Finding::error(None, "An `api_key` is kept out of the file.", hint));
        return None;
    }
    reading.check_keys(node, &API_KEY, None);
    let (header, query) = (reading.optional_text(node, "header"), reading.optional_text(node, "query"));
    if header.is_some() == query.is_some() {
        reading.fault(
            node,
            "A key goes in a `header` or in the `query`.",
            "Give one of them, such as `header: X-Api-Key`.",
        );
    }
    Some(ApiKey { env: required(reading, node, "env", "env: ORDERS_KEY"), header, query })
}
