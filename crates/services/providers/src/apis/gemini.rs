//! Gemini's `generateContent`.

use super::*;
use serde_json::json;

const REFUSALS: [&str; 7] =
    ["SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY", "ESCALATION"];

pub(super) struct GenerateContent;

impl Api for GenerateContent {
    fn request(&self, ask: &Ask) -> Value {
        let Prompt { form, schema, picture, .. } = ask.prompt;
        let mut parts: Vec<Value> = picture.iter().map(image).collect();
        parts.push(json!({ "text": ask.prompt.text }));
        let mut body = json!({
            "contents": [{ "role": "user", "parts": parts }],
            "generationConfig": { "maxOutputTokens": ask.most_tokens() },
        });
        let system = ask.system();
        if !system.is_empty() {
            body["systemInstruction"]["parts"] = json!([{ "text": system }]);
        }
        if let Some((computer, _)) = ask.computer() {
            // Actions that no order can express.
            let withheld: &[&str] = match computer {
                Computer::GeminiLegacy => &["go_forward", "search"],
                _ => &["go_forward", "key_down", "key_up", "middle_click", "mouse_down", "mouse_up"],
            };
            let form =
                json!({ "name": form, "description": FORM_DESCRIPTION, "parametersJsonSchema": schema });
            body["tools"] = json!([
                { "functionDeclarations": [form] },
                { "computerUse": { "environment": "ENVIRONMENT_BROWSER", "excludedPredefinedFunctions": withheld } },
            ]);
            body["toolConfig"]["functionCallingConfig"]["mode"] = "VALIDATED".into();
        } else {
            body["generationConfig"]["responseMimeType"] = "application/json".into();
            body["generationConfig"]["responseJsonSchema"] = schema.clone();
        }
        if ask.options.low_effort {
            body["generationConfig"]["thinkingConfig"]["thinkingLevel"] = "LOW".into();
        }
        body
    }

    fn usage(&self, reply: &Value) -> Usage {
        let usage = &reply["usageMetadata"];
        tokens(
            &[&usage["promptTokenCount"], &usage["toolUsePromptTokenCount"]],
            &usage["cachedContentTokenCount"],
            &[&usage["candidatesTokenCount"], &usage["thoughtsTokenCount"]],
        )
    }

    fn hear(&self, ask: &Ask, reply: &Value) -> Result<Heard, Fault> {
        if let Some(reason) = reply["promptFeedback"]["blockReason"].as_str() {
            return Err(Fault::refused(reason));
        }
        let candidate = &reply["candidates"][0];
        match text(&candidate["finishReason"]) {
            "STOP" => {}
            "MAX_TOKENS" | "CONTINUATION" => return Err(Fault::cut_short()),
            reason if REFUSALS.contains(&reason) => return Err(Fault::refused(reason)),
            other => return Err(stopped(other)),
        }
        let (mut parts, mut calls) = (Parts::default(), Vec::new());
        for part in list(&candidate["content"]["parts"]) {
            let call = &part["functionCall"];
            match (call["name"].as_str(), ask.computer()) {
                (None, _) if part["thought"] == true => {}
                (None, _) => parts.text += text(&part["text"]),
                (Some(name), _) if name == ask.prompt.form => {
                    // A form has no place for a safety check, and it must not be lost.
                    if let Some(decision) = call["args"].get("safety_decision") {
                        return Err(Fault::refused(text(&decision["explanation"])));
                    }
                    parts.form.get_or_insert(call["args"].clone());
                }
                (Some(name), Some((_, picture))) => {
                    parts.gestures.gemini(name, &call["args"], picture)?;
                    calls.push((call, picture));
                }
                (Some(name), None) => return Err(unknown_tool(name)),
            }
        }
        parts.heard(|| {
            let results: Vec<Value> =
                calls.into_iter().map(|(call, picture)| result(call, picture)).collect();
            let turns = vec![candidate["content"].clone(), json!({ "role": "user", "parts": results })];
            Heard::Look { history: "contents", turns }
        })
    }
}

fn result(call: &Value, picture: &Picture) -> Value {
    // The browser tool wants a `url` in every result, and a prompt has none apart from its text.
    let mut result =
        json!({ "name": call["name"], "response": { "url": "unchanged" }, "parts": [image(picture)] });
    if call["id"].is_string() {
        result["id"] = call["id"].clone();
    }
    json!({ "functionResponse": result })
}

fn image(picture: &Picture) -> Value {
    json!({ "inlineData": { "mimeType": "image/jpeg", "data": base64(picture) } })
}
