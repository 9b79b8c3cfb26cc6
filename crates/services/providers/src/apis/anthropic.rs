//! Anthropic's Messages API.

use super::*;
use serde_json::{Map, json};

/// Actions that no order can express.
const WITHHELD: [&str; 6] =
    ["cursor_position", "hold_key", "left_mouse_down", "left_mouse_up", "middle_click", "zoom"];
/// Schema keywords that strict output refuses.
const BOUNDS: [&str; 9] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
];
/// Every model takes a picture of up to this many pixels a side, and as many patches.
const SAFE_SIZE: u32 = 1568;
const PATCH: u32 = 28;

pub(super) struct Messages;

impl Api for Messages {
    fn request(&self, ask: &Ask) -> Value {
        let mut content: Vec<Value> = ask.prompt.picture.iter().map(image).collect();
        content.push(json!({ "type": "text", "text": ask.prompt.text }));
        let mut body = json!({
            "model": ask.model,
            "max_tokens": ask.most_tokens(),
            "messages": [{ "role": "user", "content": content }],
        });
        let system = ask.system();
        if !system.is_empty() {
            body["system"] =
                json!([{ "type": "text", "text": system, "cache_control": { "type": "ephemeral" } }]);
        }
        let mut schema = ask.prompt.schema.clone();
        unbound(&mut schema);
        // The newest models refuse a forced tool call, so a form alone is asked for as output.
        match ask.computer() {
            Some((computer, picture)) => {
                let form = json!({
                    "name": ask.prompt.form, "description": FORM_DESCRIPTION, "input_schema": schema, "strict": true,
                });
                body["tools"] = json!([form, tool(computer, picture)]);
            }
            None => body["output_config"]["format"] = json!({ "type": "json_schema", "schema": schema }),
        }
        if ask.options.low_effort {
            body["output_config"]["effort"] = "low".into();
        }
        body
    }

    fn header(&self, ask: &Ask) -> Option<(&'static str, &'static str)> {
        dated(ask.options.computer?).map(|(_, beta)| ("anthropic-beta", beta))
    }

    fn usage(&self, reply: &Value) -> Usage {
        let usage = &reply["usage"];
        let cached = &usage["cache_read_input_tokens"];
        let input = [&usage["input_tokens"], cached, &usage["cache_creation_input_tokens"]];
        tokens(&input, cached, &[&usage["output_tokens"]])
    }

    fn hear(&self, ask: &Ask, reply: &Value) -> Result<Heard, Fault> {
        match text(&reply["stop_reason"]) {
            "end_turn" | "tool_use" | "stop_sequence" => {}
            "max_tokens" | "model_context_window_exceeded" => return Err(Fault::cut_short()),
            "refusal" => {
                let details = &reply["stop_details"];
                let why = details["explanation"].as_str().or(details["category"].as_str());
                return Err(Fault::refused(why.unwrap_or("no reason given")));
            }
            other => return Err(stopped(other)),
        }
        let (mut parts, mut results) = (Parts::default(), Vec::new());
        for block in list(&reply["content"]) {
            let (name, input) = (text(&block["name"]), &block["input"]);
            let of_toolset = block["toolset_name"] == "computer";
            match (text(&block["type"]), ask.computer()) {
                ("text", _) => parts.text += text(&block["text"]),
                ("tool_use", Some((_, picture))) if of_toolset || name == "computer" => {
                    parts.gestures.anthropic(
                        if of_toolset { name } else { text(&input["action"]) },
                        input,
                        picture,
                    )?;
                    results.push((block, picture));
                }
                ("tool_use", _) if name == ask.prompt.form => _ = parts.form.get_or_insert(input.clone()),
                ("tool_use", _) => return Err(unknown_tool(name)),
                _ => {}
            }
        }
        parts.heard(|| {
            let results: Vec<Value> =
                results.into_iter().map(|(call, picture)| result(call, picture)).collect();
            let turns = vec![
                json!({ "role": "assistant", "content": reply["content"] }),
                json!({ "role": "user", "content": results }),
            ];
            Heard::Look { history: "messages", turns }
        })
    }
}

/// The type and the beta of the tools from before the toolset.
fn dated(computer: Computer) -> Option<(&'static str, &'static str)> {
    match computer {
        Computer::November2025 => Some(("computer_20251124", "computer-use-2025-11-24")),
        Computer::January2025 => Some(("computer_20250124", "computer-use-2025-01-24")),
        _ => None,
    }
}

fn tool(computer: Computer, picture: &Picture) -> Value {
    let Some((kind, _)) = dated(computer) else {
        let configs: Map<_, _> =
            WITHHELD.iter().map(|name| (name.to_string(), json!({ "enabled": false }))).collect();
        return json!({ "type": "computer_toolset_20260801", "configs": configs });
    };
    json!({
        "type": kind, "name": "computer", "display_width_px": picture.width, "display_height_px": picture.height,
    })
}

fn result(call: &Value, picture: &Picture) -> Value {
    let mut result = json!({ "type": "tool_result", "tool_use_id": call["id"], "content": [image(picture)] });
    if call["toolset_name"].is_string() {
        result["toolset_name"] = call["toolset_name"].clone();
    }
    result
}

fn image(picture: &Picture) -> Value {
    let mut image = json!({
        "type": "image", "source": { "type": "base64", "media_type": "image/jpeg", "data": base64(picture) },
    });
    let Picture { width, height, .. } = *picture;
    if width.max(height) > SAFE_SIZE || width.div_ceil(PATCH) * height.div_ceil(PATCH) > SAFE_SIZE {
        // Shrunk in silence, it would put every click in the wrong place.
        image["transformations"] = json!({ "oversized_image": "error" });
    }
    image
}

fn unbound(schema: &mut Value) {
    match schema {
        Value::Object(keywords) => {
            // A property that happens to be called `maximum` holds an object.
            keywords.retain(|name, value| !(value.is_number() && BOUNDS.contains(&name.as_str())));
            keywords.values_mut().for_each(unbound);
        }
        Value::Array(schemas) => schemas.iter_mut().for_each(unbound),
        _ => {}
    }
}
