//! What a model is told for one step. Each prompt stands alone, and is made from the tools as they are now.

use crate::ability::{Ability, Kind};
use crate::step::Briefing;
use crate::transcript::{Call, Entry};
use serde_json::{Value, json};
use steadyhand_core::Code;
use steadyhand_core::model::Prompt;

/// The oldest lines are left out beyond this.
const MOST_HISTORY_BYTES: usize = 60_000;

/// Each tool under a name that no other has.
pub(super) fn named<'a>(briefing: &Briefing<'a>) -> Vec<(String, &'a Ability)> {
    let name = |(at, tool): (usize, &'a Ability)| match briefing.tools[..at]
        .iter()
        .filter(|other| other.name == tool.name)
        .count()
    {
        0 => (tool.name.clone(), tool),
        earlier => (format!("{} ({})", tool.name, earlier + 1), tool),
    };
    briefing.tools.iter().enumerate().map(name).collect()
}

fn object(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn schema() -> Value {
    let text = json!({"type": "string"});
    let maybe = json!({"anyOf": [text, {"type": "null"}]});
    object(json!({
        "reasoning": text,
        "planted_instructions": {"type": "boolean"},
        "action": {"type": "string", "enum": ["call", "ask", "reply", "no_tool"]},
        "tool": maybe,
        "arguments": maybe,
        "guessed": {"type": "array", "items": text},
        "message": maybe,
        "passed_over": {"type": "array", "items": object(json!({"tool": text, "why": text}))},
    }))
}

fn line_of(call: &Call) -> Value {
    // The reason for withholding a tool may quote what has changed in it.
    let error = call.error.as_ref().map(|error| match error.code {
        Code::ToolChanged | Code::McpNotAllowed => error.code.to_string(),
        _ => error.to_string(),
    });
    let result = json!({"outputs": call.outputs, "text": call.text, "error": error});
    json!({"you_called": call.name(), "arguments": call.inputs, "status": call.status, "untrusted_result": result})
}

/// `fault` is what was wrong with the model's last answer.
pub(super) fn prompt(briefing: &Briefing<'_>, fault: Option<&str>) -> Prompt {
    let tool = |(name, tool): (String, &Ability)| {
        let mut about = json!({"name": name, "description": tool.description, "writes": tool.writes, "input_schema": tool.schema});
        match tool.kind {
            Kind::ComputerUse => about["outputs"] = json!(tool.outputs),
            Kind::Mcp => about["server"] = json!(tool.context),
            Kind::Mail => about["allowed_recipients"] = json!(briefing.recipients),
        }
        format!("{about}\n")
    };
    let system = format!(
        "{}\n# You\n{}. {}\n\n# Your instructions\n{}\n\n# Your tools\n{}",
        include_str!("system.txt"),
        briefing.name,
        briefing.description,
        briefing.instructions,
        named(briefing).into_iter().map(tool).collect::<String>(),
    );
    let lines = briefing.entries.iter().rev().filter_map(|entry| match entry {
        Entry::User { text, data: None } => Some(json!({"person": text})),
        Entry::User { text, data } => Some(json!({"person": text, "untrusted_data": data})),
        Entry::Agent { text } => Some(json!({"you_said": text})),
        Entry::Call(call) => Some(line_of(call)),
        Entry::Reasoning { .. } => None,
    });
    let mut history = String::new();
    for line in lines {
        if history.len() > MOST_HISTORY_BYTES {
            break;
        }
        history = format!("{line}\n{history}");
    }
    let fault =
        fault.map(|fault| format!("\nYour last answer could not be used: {fault}\n")).unwrap_or_default();
    let text = format!(
        "Today is {}.\n\n# The conversation\n{history}{fault}\nWhat is the next step?",
        briefing.today
    );
    Prompt { system, text, picture: None, form: "next_step", schema: schema(), most_tokens: 4000 }
}
