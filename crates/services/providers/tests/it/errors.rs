//! What is retried, what is not, and what the user is told.

use crate::mock::*;
use crate::replies::*;
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use steadyhand_core::Code;
use steadyhand_testkit::Response;

fn error(status: u16, error: Value) -> Response {
    Response::json(json!({ "error": error })).status(status)
}

fn busy(status: u16) -> Response {
    error(status, json!({ "message": "Slow down." })).header("retry-after", "0")
}

fn good(name: &str) -> Response {
    Response::json(saying(name, ANSWER))
}

#[tokio::test]
async fn what_waiting_may_cure_is_retried_within_bounds() {
    for name in ALL {
        let reply = Mock::with(name, &[], vec![busy(429), busy(529), good(name)]).ask(&prompt(), 3).await;
        assert_eq!((reply.said.is_ok(), reply.usage.calls, reply.usage.tokens()), (true, 3, 120), "{name}");
        let mock = Mock::with(name, &[], vec![busy(503)]);
        for (most_calls, calls) in [(0, 0), (2, 2), (100, 4)] {
            let reply = mock.ask(&prompt(), most_calls).await;
            assert_eq!(reply.usage.calls, calls);
            assert_fails(
                reply.said,
                Code::ModelFailed,
                &[if calls == 0 { "no call is left" } else { "Slow down." }],
            );
        }
    }
}

#[tokio::test]
async fn a_lost_or_failed_reply_is_retried() {
    let failed = json!({ "status": "failed", "error": { "code": "server_error", "message": "Oops." } });
    let failed = Response::json(changed(responses(json!([])), failed));
    for (first, tokens) in [(Response::hang_up(), 120), (good(OPENAI).cut_off(), 120), (failed, 240)] {
        let reply = Mock::with(OPENAI, &[], vec![first, good(OPENAI)]).ask(&prompt(), 2).await;
        assert_eq!((reply.said.is_ok(), reply.usage.tokens()), (true, tokens));
    }
}

#[tokio::test]
async fn the_servers_delay_is_kept_to() {
    let plain = error(429, json!({}));
    let waits = async |busy: Response| {
        let mock = Mock::with(GEMINI, &[], vec![busy, good(GEMINI)]);
        let start = Instant::now();
        assert!(mock.ask(&prompt(), 2).await.said.is_ok());
        assert!(start.elapsed() >= Duration::from_millis(900));
    };
    tokio::join!(
        waits(plain.clone().header("retry-after", "0.9")),
        waits(plain.clone().header("retry-after-ms", "900").header("retry-after", "0")),
        waits(error(429, json!({ "code": 429, "details": [{ "retryDelay": "0.9s" }] }))),
    );
}

#[tokio::test]
async fn what_waiting_cannot_cure_is_tried_once_and_explained() {
    let spent =
        json!({ "message": "Limit hit.", "details": { "error_code": "enforced_spend_limit_reached" } });
    let daily = json!({ "message": "Quota.", "details": [{ "violations": [{ "quotaId": "RequestsPerDayPerProject" }] }] });
    let too_long = json!({ "message": "the request exceeds the available context size" });
    let far_off = error(429, json!({})).header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT");
    for (name, response, words) in [
        (ANTHROPIC, error(429, spent).header("request-id", "req_7"), &["Limit hit.", "used up", "req_7"][..]),
        (ANTHROPIC, error(402, json!({ "message": "Pay." })), &["used up"]),
        (ANTHROPIC, error(401, json!({ "message": "invalid key" })), &["invalid key", "ANTHROPIC_API_KEY"]),
        (ANTHROPIC, busy(500).header("x-should-retry", "false"), &["HTTP 500"]),
        (
            OPENAI,
            error(429, json!({ "message": "Empty.", "type": "insufficient_quota" })),
            &["Empty.", "used up"],
        ),
        (OPENAI, far_off, &["Try again in"]),
        (
            AZURE,
            error(404, json!({ "message": "No deployment." })),
            &["No deployment.", "AZURE_OPENAI_ENDPOINT"],
        ),
        (GEMINI, error(429, daily), &["used up"]),
        (GEMINI, error(400, json!({ "message": "API key not valid." })), &["GEMINI_API_KEY"]),
        (OLLAMA, error(404, json!("model 'qwen3:8b' not found")), &["not found", "ollama pull"]),
        (
            OLLAMA,
            error(400, json!("the input length exceeds the context length")),
            &["OLLAMA_CONTEXT_LENGTH"],
        ),
        (LLAMACPP, error(400, too_long), &["--ctx-size"]),
        (VLLM, Response::json(json!({ "object": "error", "message": "Bad." })).status(400), &["\"Bad.\""]),
        (COMPATIBLE, error(200, json!({ "code": 402, "message": "No credit." })), &["No credit.", "used up"]),
        (COMPATIBLE, Response::html("<h1>Sign\n\x1b in</h1>").status(407), &["<h1>Sign in</h1>"]),
        (COMPATIBLE, Response::html("<h1>Welcome</h1>"), &["other than JSON", "OPENAI_BASE_URL"]),
        (COMPATIBLE, Response::text("x".repeat(5 << 20)), &["more than 4 MB"]),
    ] {
        let reply = Mock::with(name, &[], vec![response]).ask(&prompt(), 5).await;
        assert_eq!(reply.usage.calls, 1, "{words:?}");
        assert_fails(reply.said, Code::ModelFailed, words);
    }
}

#[tokio::test]
async fn a_silent_or_absent_server_is_named() {
    let mock = Mock::with(VLLM, &[("STEADYHAND_MODEL_TIMEOUT", "1")], vec![Response::never()]);
    let reply = mock.model.answer(&prompt(), 5).await;
    assert_eq!(reply.usage.calls, 1);
    assert_fails(reply.said, Code::ModelFailed, &[&mock.site.url(""), "STEADYHAND_MODEL_TIMEOUT"]);

    // The port is held, and nothing listens on it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let model = open(OLLAMA, &socket.local_addr().unwrap().to_string(), &[]).unwrap();
    assert_fails(
        model.answer(&prompt(), 5).await.said,
        Code::ModelFailed,
        &["Start the server", "OLLAMA_HOST"],
    );
}

#[tokio::test]
async fn an_option_that_is_turned_down_is_left_out_from_then_on() {
    for (name, complaint, field) in [
        (COMPATIBLE, "This response_format type is unavailable", "response_format"),
        (COMPATIBLE, "'temperature' does not support 0", "temperature"),
        (COMPATIBLE, "Use 'max_completion_tokens' instead", "max_tokens"),
        (OPENAI, "Tool 'computer' is not supported with this model", "tools"),
        (OPENAI, "Unsupported parameter: 'reasoning.effort'", "reasoning"),
    ] {
        let refusal = error(400, json!({ "message": complaint }));
        let mock = Mock::with(name, &[], vec![refusal.clone(), good(name), good(name), refusal]);
        for _ in 0..2 {
            assert!(mock.ask(&seeing(), 5).await.said.is_ok());
        }
        assert_fails(mock.ask(&seeing(), 5).await.said, Code::ModelFailed, &[complaint]);
        let sent: Vec<bool> = mock.bodies().iter().map(|body| body.get(field).is_some()).collect();
        assert_eq!(sent, [true, false, false, false], "{field}");
    }
}
