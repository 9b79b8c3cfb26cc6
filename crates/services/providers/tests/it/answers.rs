//! How forms are asked for, and what is made of the replies.

use crate::mock::*;
use crate::replies::*;
use serde_json::json;
use steadyhand_core::Code;
use steadyhand_core::cost::Usage;
use steadyhand_core::model::{Prompt, Said};

#[tokio::test]
async fn every_provider_answers_a_form_and_counts_its_tokens() {
    for name in ALL {
        let texts = [ANSWER.to_owned(), format!("Here it is:\n```json\n{ANSWER}\n```")];
        let mock = Mock::new(name, texts.map(|text| saying(name, &text)));
        for prompt in [prompt(), seeing()] {
            let reply = mock.ask(&prompt, 3).await;
            assert_eq!(reply.said, Ok(Said::Form(json!({ "target": 2 }))), "{name}");
            let cached_tokens = if name == OLLAMA { 0 } else { 60 };
            let usage =
                Usage { calls: 1, input_tokens: 100, cached_tokens, output_tokens: 20, ..Usage::default() };
            assert_eq!(reply.usage, usage, "{name}");
            let sent = mock.site.requests().pop().unwrap().text();
            assert!(sent.contains(&prompt.system) && sent.contains("Which button saves?"), "{sent}");
            assert_eq!(sent.contains(PICTURE), prompt.picture.is_some(), "{sent}");
        }
    }
}

#[tokio::test]
async fn a_form_may_come_as_a_call() {
    for name in [ANTHROPIC, OPENAI, GEMINI, COMPATIBLE] {
        let reply = Mock::new(name, [calling_the_form(name)]).ask(&seeing(), 1).await;
        assert_eq!(reply.said, Ok(Said::Form(json!({ "target": 2 }))), "{name}");
    }
}

#[tokio::test]
async fn each_api_is_held_to_the_schema_by_its_own_means() {
    let schema = prompt().schema;
    for (name, path, expected) in [
        (ANTHROPIC, "/output_config/format/schema/properties/target/anyOf/0", json!({ "type": "integer" })),
        (ANTHROPIC, "/system/0/cache_control/type", json!("ephemeral")),
        (
            OPENAI,
            "/text/format",
            json!({ "type": "json_schema", "name": "act", "schema": schema, "strict": true }),
        ),
        (OPENAI, "/store", json!(false)),
        (OPENAI, "/max_output_tokens", json!(4096)),
        (GEMINI, "/generationConfig/responseJsonSchema", schema.clone()),
        (OLLAMA, "/format", schema.clone()),
        (OLLAMA, "/options", json!({ "temperature": 0, "num_ctx": 16384, "num_predict": 200 })),
        (OLLAMA, "/think", json!(false)),
        (LLAMACPP, "/response_format/json_schema/schema", schema.clone()),
        (LLAMACPP, "/temperature", json!(0)),
        (VLLM, "/chat_template_kwargs/enable_thinking", json!(false)),
        (VLLM, "/model", json!("Qwen/Qwen3-32B")),
    ] {
        let mock = Mock::new(name, [saying(name, ANSWER)]);
        mock.ask(&prompt(), 1).await;
        assert_eq!(mock.bodies()[0].pointer(path), Some(&expected), "{name} {path}");
    }
}

#[tokio::test]
async fn empty_broken_and_truncated_answers_are_unusable_and_still_counted() {
    for name in ALL {
        let broken = saying(name, r#"{"actions":[{"target":2}"#);
        let mock = Mock::new(name, [saying(name, " "), broken, truncated(name), json!({})]);
        for words in ["empty", "broken JSON", "ran out of tokens"] {
            let reply = mock.ask(&prompt(), 3).await;
            assert_eq!((reply.usage.calls, reply.usage.tokens()), (1, 120));
            assert_fails(reply.said, Code::ModelAnswerUnusable, &[name, words]);
        }
        assert_fails(mock.ask(&prompt(), 3).await.said, Code::ModelAnswerUnusable, &[]);
    }
}

#[tokio::test]
async fn an_unknown_reason_to_stop_runs_nothing() {
    for (name, reply) in [
        (ANTHROPIC, changed(calling_the_form(ANTHROPIC), json!({ "stop_reason": "novelty" }))),
        (OPENAI, changed(calling_the_form(OPENAI), json!({ "status": "novelty" }))),
        (GEMINI, gemini("novelty", json!([{ "text": ANSWER }]))),
    ] {
        assert_fails(
            Mock::new(name, [reply]).ask(&seeing(), 3).await.said,
            Code::ModelAnswerUnusable,
            &["novelty"],
        );
    }
}

#[tokio::test]
async fn refusals_give_the_providers_reason() {
    let filtered = json!({ "status": "incomplete", "incomplete_details": { "reason": "content_filter" } });
    let blocked =
        json!({ "status": "failed", "error": { "code": "misalignment_policy_violation", "message": "No." } });
    for (name, reply, why) in [
        (
            ANTHROPIC,
            changed(anthropic("refusal", json!([])), json!({ "stop_details": { "category": "cyber" } })),
            "cyber",
        ),
        (
            OPENAI,
            responses(
                json!([{ "type": "message", "content": [{ "type": "refusal", "refusal": "Never." }] }]),
            ),
            "Never.",
        ),
        (OPENAI, changed(responses(json!([])), blocked), "misalignment"),
        (AZURE, changed(responses(json!([])), filtered), "content_filter"),
        (GEMINI, gemini("SPII", json!([])), "SPII"),
        (GEMINI, json!({ "promptFeedback": { "blockReason": "BLOCKLIST" } }), "BLOCKLIST"),
        (VLLM, chat("content_filter", json!({ "content": null })), "content_filter"),
        (COMPATIBLE, chat("stop", json!({ "refusal": "Never." })), "Never."),
    ] {
        let reply = Mock::new(name, [reply]).ask(&prompt(), 3).await;
        assert_eq!(reply.usage.calls, 1);
        assert_fails(reply.said, Code::ModelRefused, &[why]);
    }
}

#[tokio::test]
async fn ollama_gets_room_for_the_prompt_and_may_not_drop_any() {
    let full = changed(saying(OLLAMA, ANSWER), json!({ "prompt_eval_count": 65536 }));
    let mock = Mock::new(OLLAMA, [saying(OLLAMA, ANSWER), full]);
    let long = Prompt { text: "7 button Save\n".repeat(5000), ..prompt() };
    assert!(mock.ask(&long, 1).await.said.is_ok());
    let body = &mock.bodies()[0];
    assert_eq!(
        json!([body["options"]["num_ctx"], body["truncate"], body["shift"]]),
        json!([65536, false, false])
    );
    assert_fails(mock.ask(&long, 1).await.said, Code::ModelFailed, &["OLLAMA_CONTEXT_LENGTH"]);
}
