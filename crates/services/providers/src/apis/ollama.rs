//! Ollama's own chat API. Its Chat Completions can neither size the context nor forbid dropping it.

use super::*;
use crate::fault::more_context;
use serde_json::json;

const USUAL_CONTEXT: u32 = 16_384;
const PICTURE_TOKENS: usize = 4096;
/// Few, since outlines are full of numbers and marks.
const BYTES_IN_A_TOKEN: usize = 2;

pub(super) struct Ollama;

impl Api for Ollama {
    fn request(&self, ask: &Ask) -> Value {
        let mut user = json!({ "role": "user", "content": ask.prompt.text });
        if let Some(picture) = &ask.prompt.picture {
            user["images"] = json!([base64(picture)]);
        }
        json!({
            "model": ask.model,
            "messages": [{ "role": "system", "content": ask.system_with_schema() }, user],
            "format": ask.prompt.schema,
            "options": { "temperature": 0, "num_ctx": context(ask), "num_predict": ask.most_tokens() },
            "stream": false,
            "think": false,
            "truncate": false,
            "shift": false,
        })
    }

    fn usage(&self, reply: &Value) -> Usage {
        tokens(&[&reply["prompt_eval_count"]], &Value::Null, &[&reply["eval_count"]])
    }

    fn hear(&self, ask: &Ask, reply: &Value) -> Result<Heard, Fault> {
        // Versions before 0.12.6 ignore `truncate`, and a full context is then the only sign.
        if self.usage(reply).tokens() >= context(ask) as u64 {
            let advice = more_context(Provider::Ollama);
            return Err(Fault::lasting(format!(
                "filled its context, and may have dropped a part. {advice}."
            )));
        }
        if reply["done_reason"] == "length" {
            return Err(Fault::cut_short());
        }
        filled(&reply["message"]["content"])
    }
}

/// It grows by doubling, since Ollama loads the model again whenever it changes.
fn context(ask: &Ask) -> usize {
    let text = (ask.system_with_schema().len() + ask.prompt.text.len()) / BYTES_IN_A_TOKEN;
    let picture = if ask.prompt.picture.is_some() { PICTURE_TOKENS } else { 0 };
    let needed = text + picture + ask.most_tokens() as usize;
    let least = ask.options.least_context.unwrap_or(USUAL_CONTEXT) as usize;
    if needed <= least { least } else { needed.next_power_of_two() }
}
