//! The files that people write.

#[allow(dead_code)]
#[path = "../../crates/exposure/tests/it/sample.rs"]
mod sample;

use crate::Parser::Text;
use crate::{Target, found, given, parts};
use std::sync::LazyLock;
use steadyhand_core::tool::{self, Tool, edit};
use steadyhand_core::value::DateOrder;
use steadyhand_exposure::{Input, Platform};

pub const TARGETS: &[Target] = &[
    Target { name: "tool-file", seeds: tool_files, try_on: Text(tool_file) },
    Target { name: "tool-editor", seeds: edits, try_on: Text(tool_editor) },
    Target { name: "instructions", seeds: wordings, try_on: Text(instructions) },
    Target { name: "exposure", seeds: designs, try_on: Text(exposure) },
    Target { name: "agent-file", seeds: || given(&[AGENT]), try_on: Text(agent_file) },
];

const AGENT: &str = "name: Desk\ninstructions: [Look it up., File it.]\ntools: [claim.yaml]
mcp_servers:
  - {name: shop, description: Orders., url: 'https://example.com/mcp', api_key: {env: KEY, header: X-Key}, tools: {get: read}}
mail: {recipients: [ines@example.com, '@example.com']}";

pub static TOOL: LazyLock<Tool> = LazyLock::new(|| {
    let file = "name: File\ndescription: Files.\ninstructions: Open https://portal.example.com\n\
                inputs: {serial_number: text, amount: number, purchase_date: date, urgent: boolean}\n\
                outputs: {claim_number: text}";
    tool::parse(file).expect("a good tool")
});

fn tool_files() -> Vec<Vec<u8>> {
    let json = serde_json::to_vec(&*TOOL).expect("a tool as JSON");
    [found("crates/core/src/tool/tests", ".yaml"), found("crates/runtime/templates", ".yaml"), vec![json]]
        .concat()
}

fn tool_file(text: &str) {
    let findings =
        tool::parse(text).map_or_else(|faults| faults, |tool| steadyhand_reader::check(&tool, text));
    tool::render(&findings, "tool.yaml", text);
    if let Ok(json) = serde_json::from_str(text) {
        let _ = tool::from_json(&json);
    }
}

fn agent_file(text: &str) {
    tool::render(&steadyhand_agent::AgentFile::parse(text).err().unwrap_or_default(), "agent.yaml", text);
}

fn edits() -> Vec<Vec<u8>> {
    tool_files().iter().map(|file| [b"sso.example.com\n".as_slice(), file].concat()).collect()
}

/// An edit is refused, or leaves a good file.
fn tool_editor(text: &str) {
    let [word, file] = parts(text);
    let Ok(tool) = tool::parse(file) else { return };
    let input = tool.inputs.keys().nth(word.len() % tool.inputs.len().max(1)).map_or(word, String::as_str);
    let edited = match text.len() % 6 {
        0 => edit::set_key(file, &[input.to_owned()]).ok(),
        1 => word.parse().ok().and_then(|host| edit::add_website(file, &host).ok()),
        2 => format!("POST /{word}").parse().ok().and_then(|shape| edit::add_read(file, &shape).ok()),
        3 => edit::set_column(file, input, word).ok(),
        4 => edit::add_value(file, input, word, word).ok(),
        _ => edit::set_date_order(file, input, DateOrder::Dmy).ok(),
    };
    assert!(edited.is_none_or(|file| tool::parse(&file).is_ok()), "an edit broke the file");
}

/// Line by line, since short inputs are tried many times faster.
fn wordings() -> Vec<Vec<u8>> {
    let files = found("tests/wordings/set-7", ".txt");
    files.iter().flat_map(|file| file.split(|byte| *byte == b'\n')).map(Vec::from).collect()
}

fn instructions(text: &str) {
    let tool = Tool { instructions: text.to_owned(), ..TOOL.clone() };
    steadyhand_reader::check(&tool, "");
    steadyhand_reader::explain(&tool, "");
    tool.websites();
}

fn designs() -> Vec<Vec<u8>> {
    let both = sample::sample();
    vec![format!("{}\n{}", both["design"], both["snapshot"]).into()]
}

fn exposure(text: &str) {
    let [design, snapshot] =
        parts(text).map(|part| Input { name: "input.json".to_owned(), bytes: part.into() });
    let (Ok(design), Ok(snapshot)) = (design.design(), snapshot.snapshot()) else { return };
    for platform in [Platform::CopilotStudio, Platform::Steadyhand] {
        steadyhand_exposure::review(&design, &snapshot, platform).sorted();
    }
}
