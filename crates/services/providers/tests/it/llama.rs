//! The real `llama-server`, with a very small model.

use crate::mock::*;
use serde_json::json;
use steadyhand_core::Code;
use steadyhand_core::model::{Prompt, Said};
use steadyhand_testkit::Llama;

#[tokio::test]
async fn a_real_server_answers_a_form_and_its_errors_are_understood() {
    let server = Llama::start();
    let address = server.address.clone();
    let question = Prompt {
        system: "You answer questions on geography.".into(),
        text: "What is the capital of France?".into(),
        picture: None,
        form: "capital",
        schema: json!({
            "type": "object",
            "properties": { "city": { "type": "string", "enum": ["Berlin", "Paris", "Rome"] } },
            "required": ["city"],
            "additionalProperties": false,
        }),
        most_tokens: 50,
    };
    let answer = Ok(Said::Form(json!({ "city": "Paris" })));
    let model = open(LLAMACPP, &address, &[]).unwrap();
    let first = model.answer(&question, 1).await;
    assert_eq!(first.said, answer);
    assert!(first.usage.input_tokens > 20 && first.usage.output_tokens > 3, "{first:?}");

    let compatible = open(COMPATIBLE, &address, &[("OPENAI_COMPATIBLE_API_KEY", "secret-of-llamacpp")]);
    let second = compatible.unwrap().answer(&question, 1).await;
    assert_eq!(second.said, answer);
    assert!(second.usage.cached_tokens > 20, "{second:?}");

    let short = Prompt { most_tokens: 2, ..question.clone() };
    assert_fails(model.answer(&short, 1).await.said, Code::ModelAnswerUnusable, &["ran out of tokens"]);
    let long = Prompt { text: "Paris or Rome? ".repeat(1000), ..question.clone() };
    assert_fails(model.answer(&long, 1).await.said, Code::ModelFailed, &["--ctx-size"]);
    let stranger = open(LLAMACPP, &address, &[("LLAMA_API_KEY", "wrong")]).unwrap();
    assert_fails(stranger.answer(&question, 1).await.said, Code::ModelFailed, &["LLAMA_API_KEY"]);
}
