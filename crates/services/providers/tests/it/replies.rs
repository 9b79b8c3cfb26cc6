//! Replies in the shapes that the vendors document. Each counts 100 tokens in, 60 of them cached, and 20 out.

use crate::mock::provider;
use serde_json::{Value, json};

pub const ANSWER: &str = r#"{"target":2}"#;

pub fn anthropic(stop_reason: &str, content: Value) -> Value {
    json!({
        "id": "msg_1", "type": "message", "role": "assistant", "content": content, "stop_reason": stop_reason,
        "usage": {
            "input_tokens": 10, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30, "output_tokens": 20,
        },
    })
}

pub fn responses(output: Value) -> Value {
    json!({
        "id": "resp_1", "object": "response", "status": "completed", "error": null, "incomplete_details": null,
        "output": output,
        "usage": { "input_tokens": 100, "input_tokens_details": { "cached_tokens": 60 }, "output_tokens": 20 },
    })
}

pub fn gemini(finish_reason: &str, parts: Value) -> Value {
    json!({
        "candidates": [{ "content": { "role": "model", "parts": parts }, "finishReason": finish_reason }],
        "usageMetadata": {
            "promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 15, "thoughtsTokenCount": 5,
        },
    })
}

pub fn chat(finish_reason: &str, message: Value) -> Value {
    json!({
        "object": "chat.completion", "choices": [{ "index": 0, "message": message, "finish_reason": finish_reason }],
        "usage": { "prompt_tokens": 100, "prompt_tokens_details": { "cached_tokens": 60 }, "completion_tokens": 20 },
    })
}

pub fn changed(mut reply: Value, changes: Value) -> Value {
    reply.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    reply
}

/// Among thoughts, and parts and fields that nobody has heard of.
pub fn saying(name: &str, text: &str) -> Value {
    let novel = json!({ "type": "novelty" });
    let reply = match provider(name) {
        "anthropic" => anthropic("end_turn", json!([thinking(), novel, { "type": "text", "text": text }])),
        "openai" | "azure" => responses(json!([
            reasoning(), novel, { "type": "message", "content": [{ "type": "output_text", "text": text }] },
        ])),
        "gemini" => {
            gemini("STOP", json!([{ "text": "{\"target\":1}?", "thought": true }, novel, { "text": text }]))
        }
        "ollama" => json!({
            "message": { "role": "assistant", "content": text }, "done": true, "done_reason": "stop",
            "prompt_eval_count": 100, "eval_count": 20,
        }),
        _ => chat(
            "stop",
            json!({ "role": "assistant", "content": text, "reasoning_content": "Hm.", "refusal": null }),
        ),
    };
    changed(reply, json!({ "novelty": { "of": [1] } }))
}

/// What it holds is sound, so that only the reason shows the cut.
pub fn truncated(name: &str) -> Value {
    match provider(name) {
        "anthropic" => changed(saying(name, ANSWER), json!({ "stop_reason": "max_tokens" })),
        "openai" | "azure" => changed(
            saying(name, ANSWER),
            json!({ "status": "incomplete", "incomplete_details": { "reason": "max_output_tokens" } }),
        ),
        "gemini" => gemini("MAX_TOKENS", json!([{ "text": ANSWER }])),
        "ollama" => changed(saying(name, ANSWER), json!({ "done_reason": "length" })),
        _ => chat("length", json!({ "content": ANSWER })),
    }
}

fn thinking() -> Value {
    json!({ "type": "thinking", "thinking": "", "signature": "c2ln" })
}

fn reasoning() -> Value {
    json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2ln" })
}

pub fn toolset_call(action: &str, input: Value) -> Value {
    json!({ "type": "tool_use", "id": "toolu_1", "toolset_name": "computer", "name": action, "input": input })
}

pub fn computer_call(actions: Value) -> Value {
    json!({
        "type": "computer_call", "id": "cu_1", "call_id": "call_1", "status": "completed", "actions": actions,
        "pending_safety_checks": [],
    })
}

pub fn function_call(name: &str, arguments: Value) -> Value {
    json!({ "functionCall": { "id": "call_1", "name": name, "args": arguments }, "thoughtSignature": "c2ln" })
}

pub fn asking_to_look(name: &str) -> Value {
    match provider(name) {
        "anthropic" if name.contains("-4-") => {
            let call = json!({
                "type": "tool_use", "id": "toolu_1", "name": "computer", "input": { "action": "screenshot" },
            });
            anthropic("tool_use", json!([thinking(), call]))
        }
        "anthropic" => anthropic("tool_use", json!([thinking(), toolset_call("screenshot", json!({}))])),
        "gemini" => gemini("STOP", json!([function_call("take_screenshot", json!({}))])),
        _ => responses(json!([reasoning(), computer_call(json!([{ "type": "screenshot" }]))])),
    }
}

pub fn calling_the_form(name: &str) -> Value {
    let answer = json!({ "target": 2 });
    match provider(name) {
        "anthropic" => anthropic(
            "tool_use",
            json!([{ "type": "tool_use", "id": "toolu_2", "name": "act", "input": answer }]),
        ),
        "openai" | "azure" => responses(
            json!([{ "type": "function_call", "call_id": "call_2", "name": "act", "arguments": ANSWER }]),
        ),
        "gemini" => gemini("STOP", json!([function_call("act", answer)])),
        _ => {
            let call = json!({ "type": "function", "function": { "name": "act", "arguments": ANSWER } });
            chat("tool_calls", json!({ "content": null, "tool_calls": [call] }))
        }
    }
}
