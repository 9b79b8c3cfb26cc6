//! A tool as the planner sees it, whatever its kind.

use crate::english::{Job, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use steadyhand_core::Problem;
use steadyhand_core::tool::{InputType, Tool};
use steadyhand_core::value::{DecimalMark, Notation};

const MOST_REFERENCES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ToolKind")]
pub enum Kind {
    ComputerUse,
    Mcp,
    Mail,
}

#[derive(Debug, Clone)]
pub struct Ability {
    /// A computer-use tool's id, or an MCP tool's prefixed name.
    pub id: String,
    /// What routing and a model go by.
    pub name: String,
    /// What people are told.
    pub title: String,
    pub kind: Kind,
    pub description: String,
    /// Its server's description.
    pub context: String,
    /// It may change something.
    pub writes: bool,
    /// Of its inputs.
    pub schema: Value,
    pub(crate) slots: Vec<Slot>,
    pub(crate) outputs: Vec<String>,
}

/// A tool that cannot be used now.
#[derive(Debug, Clone)]
pub struct Withheld {
    /// Its title.
    pub tool: String,
    pub why: Problem,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Text,
    Number,
    Date,
    Boolean,
    List,
    Object,
}

/// One input.
#[derive(Debug, Clone, Default)]
pub(crate) struct Slot {
    pub name: String,
    pub shape: Shape,
    pub required: bool,
    pub sensitive: bool,
    pub description: String,
    /// If there are any, it is one of these.
    pub choices: Vec<String>,
    pub notation: Notation,
}

impl Slot {
    pub fn label(&self) -> String {
        words(&self.name).join(" ")
    }
}

impl Ability {
    /// `submits` says that its steps certainly file something. One that does not say that it reads may too.
    pub fn of_tool(id: String, tool: &Tool, submits: bool) -> Self {
        let mut properties = Map::new();
        let mut slots = Vec::new();
        for (name, input) in &tool.inputs {
            let (shape, mut schema) = match input.kind {
                InputType::Text | InputType::File => (Shape::Text, json!({"type": "string"})),
                InputType::Number => (Shape::Number, json!({"type": "number"})),
                InputType::Date => (Shape::Date, json!({"type": "string", "format": "date"})),
                InputType::Boolean => (Shape::Boolean, json!({"type": "boolean"})),
            };
            let upload = (input.kind == InputType::File).then(|| "The id of an upload.".to_owned());
            let description = upload.or(input.description.clone());
            description.iter().for_each(|text| schema["description"] = json!(text));
            properties.insert(name.clone(), schema);
            let decimal_comma = input.decimal_mark.map(|mark| mark == DecimalMark::Comma);
            slots.push(Slot {
                name: name.clone(),
                shape,
                required: input.required,
                sensitive: input.sensitive,
                description: description.unwrap_or_default(),
                choices: Vec::new(),
                notation: Notation { date_order: input.date_order, decimal_comma },
            });
        }
        let required: Vec<&String> =
            slots.iter().filter(|slot| slot.required).map(|slot| &slot.name).collect();
        Self {
            id,
            name: tool.name.clone(),
            title: tool.name.clone(),
            kind: Kind::ComputerUse,
            description: tool.description.clone(),
            context: String::new(),
            writes: submits || !tool.key.is_empty() || !Job::of(&tool.name, &tool.description).only_reads(),
            schema: json!({"type": "object", "properties": properties, "required": required}),
            slots,
            outputs: tool.outputs.keys().cloned().collect(),
        }
    }

    /// `writes` is its reviewer's mark.
    pub fn of_server(
        name: String,
        description: String,
        context: String,
        schema: Value,
        writes: bool,
    ) -> Self {
        let root = resolved(&schema, &schema);
        let is_required =
            |name: &str| root["required"].as_array().is_some_and(|all| all.contains(&name.into()));
        let slot = |(name, property): (&String, &Value)| {
            let own = resolved(property, &schema);
            let mut types = own["type"].as_array().into_iter().flatten().chain([&own["type"]]);
            let shape = match types.find_map(|kind| kind.as_str().filter(|kind| *kind != "null")) {
                Some("number" | "integer") => Shape::Number,
                Some("boolean") => Shape::Boolean,
                Some("array") => Shape::List,
                Some("object") => Shape::Object,
                _ if own["format"] == "date" => Shape::Date,
                _ => Shape::Text,
            };
            let choices = own["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            Slot {
                name: name.clone(),
                shape,
                required: is_required(name),
                sensitive: own["format"] == "password",
                description: property["description"].as_str().unwrap_or_default().to_owned(),
                choices: choices.map(str::to_owned).collect(),
                ..Slot::default()
            }
        };
        let slots = root["properties"].as_object().into_iter().flatten().map(slot).collect();
        Self {
            id: name.clone(),
            title: title_of(&name),
            name,
            kind: Kind::Mcp,
            description,
            context,
            writes,
            schema,
            slots,
            outputs: Vec::new(),
        }
    }

    pub fn mail() -> Self {
        let text = |description| json!({"type": "string", "description": description});
        let schema = json!({
            "type": "object",
            "properties": {"to": text("A mail address, or several with commas."), "subject": text("One line."), "body": text("Plain text.")},
            "required": ["to", "subject", "body"],
        });
        let description = "Sends a mail to recipients who are on the agent's list.".to_owned();
        let tool = Self::of_server("mail".to_owned(), description, String::new(), schema, true);
        Self { name: "Send mail".to_owned(), title: "Send mail".to_owned(), kind: Kind::Mail, ..tool }
    }
}

/// "Look up order (shop)" for `shop__look_up_order`. Two servers may have tools of one name.
pub fn title_of(prefixed: &str) -> String {
    let Some((server, own)) = prefixed.split_once("__") else { return prefixed.to_owned() };
    let (server, own) = (server.replace('_', " "), words(own).join(" "));
    let mut letters = own.chars();
    match letters.next() {
        Some(first) => format!("{}{} ({server})", first.to_uppercase(), letters.as_str()),
        None => format!("The server {server}"),
    }
}

/// Follows references within the schema, and takes the first of several alternatives that is not null.
fn resolved<'a>(mut part: &'a Value, root: &'a Value) -> &'a Value {
    for _ in 0..MOST_REFERENCES {
        let referred = part["$ref"].as_str().and_then(|to| root.pointer(to.strip_prefix('#')?));
        let mut alternatives =
            ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| part[key].as_array()).flatten();
        let alternative = alternatives.find(|one| one["type"] != "null" && part["type"].is_null());
        match referred.or(alternative) {
            Some(next) => part = next,
            None => break,
        }
    }
    part
}
