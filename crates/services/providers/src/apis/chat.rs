//! Chat Completions, as llama.cpp, vLLM and many others serve it.

use super::*;
use serde_json::json;

pub(super) struct Chat {
    /// The server passes arguments to the model's chat template, which can turn thinking off.
    pub sets_template: bool,
}

impl Api for Chat {
    fn request(&self, ask: &Ask) -> Value {
        let Prompt { form, schema, text, picture, .. } = ask.prompt;
        let content = picture.as_ref().map_or(json!(text), |picture| {
            json!([
                { "type": "image_url", "image_url": { "url": data_url(picture) } },
                { "type": "text", "text": text },
            ])
        });
        let mut body = json!({
            "model": ask.model,
            "messages": [
                { "role": "system", "content": ask.system_with_schema() },
                { "role": "user", "content": content },
            ],
        });
        body[if ask.options.max_tokens { "max_tokens" } else { "max_completion_tokens" }] =
            ask.most_tokens().into();
        if ask.options.temperature {
            body["temperature"] = 0.into();
        }
        if ask.options.response_format {
            body["response_format"] = json!({ "type": "json_schema", "json_schema": { "name": form, "schema": schema, "strict": true } });
        }
        if self.sets_template {
            body["chat_template_kwargs"]["enable_thinking"] = false.into();
        }
        body
    }

    fn usage(&self, reply: &Value) -> Usage {
        let usage = &reply["usage"];
        let cached = &usage["prompt_tokens_details"]["cached_tokens"];
        tokens(&[&usage["prompt_tokens"]], cached, &[&usage["completion_tokens"]])
    }

    fn hear(&self, ask: &Ask, reply: &Value) -> Result<Heard, Fault> {
        let choice = &reply["choices"][0];
        let message = &choice["message"];
        match (text(&choice["finish_reason"]), text(&message["refusal"])) {
            ("length", _) => return Err(Fault::cut_short()),
            (reason @ "content_filter", "") => return Err(Fault::refused(reason)),
            (reason @ ("error" | "abort"), "") => return Err(stopped(reason)),
            // Servers have many words for a normal end.
            (_, "") => {}
            (_, refusal) => return Err(Fault::refused(refusal)),
        }
        let mut calls = list(&message["tool_calls"]).iter().map(|call| &call["function"]);
        match (calls.find(|call| call["name"] == ask.prompt.form), &message["content"]) {
            (Some(call), _) => filled(&call["arguments"]),
            (None, Value::Array(parts)) => {
                filled(&parts.iter().map(|part| text(&part["text"])).collect::<String>().into())
            }
            (None, content) => filled(content),
        }
    }
}
