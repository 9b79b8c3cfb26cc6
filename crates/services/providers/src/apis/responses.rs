//! The Responses API of OpenAI and Azure.

use super::*;
use serde_json::json;
use sha2::{Digest, Sha256};

pub(super) struct Responses;

impl Api for Responses {
    fn request(&self, ask: &Ask) -> Value {
        let Prompt { form, schema, picture, .. } = ask.prompt;
        let mut content = vec![json!({ "type": "input_text", "text": ask.prompt.text })];
        let detail = if ask.computer().is_some() { "original" } else { "high" };
        let image =
            |picture| json!({ "type": "input_image", "image_url": data_url(picture), "detail": detail });
        content.extend(picture.as_ref().map(image));
        let system = ask.system();
        let mut body = json!({
            "model": ask.model,
            "store": false,
            "instructions": system,
            "prompt_cache_key": hex::encode(&Sha256::digest(&system)[..16]),
            "input": [{ "role": "user", "content": content }],
            "max_output_tokens": ask.most_tokens(),
        });
        if ask.computer().is_some() {
            let form = json!({
                "type": "function", "name": form, "description": FORM_DESCRIPTION, "parameters": schema, "strict": true,
            });
            body["tools"] = json!([form, { "type": "computer" }]);
            body["tool_choice"] = "required".into();
            body["parallel_tool_calls"] = false.into();
            // Nothing is stored, so a follow-up must bring the reasoning back.
            body["include"] = json!(["reasoning.encrypted_content"]);
        } else {
            body["text"]["format"] =
                json!({ "type": "json_schema", "name": form, "schema": schema, "strict": true });
        }
        if ask.options.low_effort {
            body["reasoning"]["effort"] = "low".into();
        }
        body
    }

    fn usage(&self, reply: &Value) -> Usage {
        let usage = &reply["usage"];
        tokens(
            &[&usage["input_tokens"]],
            &usage["input_tokens_details"]["cached_tokens"],
            &[&usage["output_tokens"]],
        )
    }

    fn hear(&self, ask: &Ask, reply: &Value) -> Result<Heard, Fault> {
        match (text(&reply["status"]), text(&reply["incomplete_details"]["reason"])) {
            ("completed", _) => {}
            ("failed", _) => return Err(failed(&reply["error"])),
            (_, "max_output_tokens") => return Err(Fault::cut_short()),
            (_, reason @ "content_filter") => return Err(Fault::refused(reason)),
            (reason, "") | (_, reason) => return Err(stopped(reason)),
        }
        let output = list(&reply["output"]);
        let (mut parts, mut calls) = (Parts::default(), Vec::new());
        for item in output {
            match (text(&item["type"]), ask.computer()) {
                ("message", _) => {
                    let content = list(&item["content"]);
                    if let Some(refusal) = content.iter().find(|part| part["type"] == "refusal") {
                        return Err(Fault::refused(text(&refusal["refusal"])));
                    }
                    // Earlier messages are commentary.
                    parts.text = content.iter().map(|part| text(&part["text"])).collect();
                }
                ("function_call", _) if item["name"] == ask.prompt.form => {
                    parts.form.get_or_insert(item["arguments"].clone());
                }
                ("function_call", _) => return Err(unknown_tool(text(&item["name"]))),
                ("computer_call", Some((_, picture))) => {
                    parts.gestures.openai(item, picture)?;
                    calls.push((item, picture));
                }
                ("computer_call", None) => return Err(unknown_tool("computer")),
                _ => {}
            }
        }
        parts.heard(|| {
            let results = calls.into_iter().map(|(call, picture)| {
                let screenshot = json!({ "type": "computer_screenshot", "image_url": data_url(picture) });
                json!({ "type": "computer_call_output", "call_id": call["call_id"], "output": screenshot })
            });
            Heard::Look { history: "input", turns: output.iter().cloned().chain(results).collect() }
        })
    }
}

fn failed(error: &Value) -> Fault {
    let code = text(&error["code"]);
    let said = format!("{code}: \"{}\"", text(&error["message"]));
    match code {
        "server_error" | "rate_limit_exceeded" => {
            Fault::passing(format!("failed with {said}. Try again later."))
        }
        _ if code.contains("policy") || code == "invalid_prompt" => Fault::refused(&said),
        _ => Fault::lasting(format!("failed with {said}. Check the account, or choose another model.")),
    }
}
