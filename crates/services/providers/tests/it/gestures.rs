//! The providers' own computer-use tools.

use crate::mock::*;
use crate::replies::*;
use serde_json::{Value, json};
use steadyhand_core::Code;
use steadyhand_core::model::{Prompt, Said};
use steadyhand_core::order::Order;

async fn assert_orders(name: &str, reply: Value, expected: Value, checks: &[&str]) {
    let said = Mock::new(name, [reply]).ask(&seeing(), 3).await.said;
    let Ok(Said::Gestures { orders, safety_checks }) = said else { panic!("{said:?}") };
    assert_eq!(json!(orders), expected);
    assert_eq!(safety_checks, checks);
    serde_json::from_value::<Vec<Order>>(expected).unwrap();
}

#[tokio::test]
async fn the_tool_is_offered_only_to_act_on_a_picture() {
    for (name, mark) in [
        (ANTHROPIC, Some("computer_toolset_20260801")),
        ("anthropic/claude-sonnet-4-6", Some("computer_20251124")),
        ("anthropic/claude-haiku-4-5-20251001", Some("computer_20250124")),
        (OPENAI, Some(r#"{"type":"computer"}"#)),
        (AZURE, Some(r#"{"type":"computer"}"#)),
        (GEMINI, Some("computerUse")),
        ("anthropic/claude-novel", None),
        ("azure/ours", None),
        (VLLM, None),
    ] {
        let mock = Mock::new(name, [saying(name, ANSWER)]);
        for (prompt, fits) in
            [(prompt(), false), (Prompt { form: "pick", ..seeing() }, false), (seeing(), true)]
        {
            mock.ask(&prompt, 1).await;
            let request = mock.site.requests().pop().unwrap();
            match mark.filter(|_| fits) {
                Some(mark) => assert!(request.json()["tools"].to_string().contains(mark), "{name}"),
                None => assert!(!request.text().contains("computer"), "{name}"),
            }
            assert_eq!(request.header("anthropic-beta").is_some(), fits && name.contains("-4-"), "{name}");
        }
    }
}

#[tokio::test]
async fn anthropics_calls_become_orders() {
    let calls = json!([
        toolset_call("mouse_move", json!({ "coordinate": [10, 20] })),
        toolset_call("left_click", json!({ "text": "ctrl+shift" })),
        toolset_call("triple_click", json!({ "coordinate": [30, 40] })),
        toolset_call("type", json!({ "text": "007\n" })),
        toolset_call("key", json!({ "text": "Page_Down", "repeat": 2 })),
        toolset_call("left_click_drag", json!({ "start_coordinate": [1, 2], "coordinate": [3, 4] })),
        toolset_call("scroll", json!({ "scroll_direction": "up", "scroll_amount": 3 })),
        { "type": "tool_use", "id": "toolu_2", "name": "computer", "input": { "action": "wait", "duration": 1.5 } },
        toolset_call("screenshot", json!({})),
    ]);
    let orders = json!([
        { "do": "hover", "at": [10, 20] },
        { "do": "click", "at": [10, 20], "value": "Control+Shift" },
        { "do": "click", "at": [30, 40] },
        { "do": "key", "value": "Control+a" },
        { "do": "type", "value": "007" },
        { "do": "key", "value": "Enter" },
        { "do": "key", "value": "PageDown" },
        { "do": "key", "value": "PageDown" },
        { "do": "drag", "at": [1, 2], "via": [], "to_at": [3, 4] },
        { "do": "scroll", "value": "up", "at": [3, 4] },
        { "do": "wait", "value": 1500 },
    ]);
    assert_orders(ANTHROPIC, anthropic("tool_use", calls), orders, &[]).await;
}

#[tokio::test]
async fn openais_calls_become_orders() {
    let batch = computer_call(json!([
        { "type": "click", "button": "right", "x": 5, "y": 6, "keys": null },
        { "type": "keypress", "keys": ["CTRL", "A"] },
        { "type": "drag", "path": [{ "x": 1, "y": 2 }, { "x": 3, "y": 4 }, { "x": 5, "y": 6 }] },
        { "type": "scroll", "x": 7, "y": 8, "scroll_x": -300, "scroll_y": 10 },
        { "type": "click", "button": "back", "x": 0, "y": 0 },
    ]));
    let legacy = json!({
        "type": "computer_call", "call_id": "call_2", "action": { "type": "double_click", "x": 9, "y": 9 },
        "pending_safety_checks": [{ "id": "1", "code": "malicious_instructions", "message": "Check the page." }],
    });
    let orders = json!([
        { "do": "right_click", "at": [5, 6] },
        { "do": "key", "value": "Control+a" },
        { "do": "drag", "at": [1, 2], "via": [[3, 4]], "to_at": [5, 6] },
        { "do": "scroll", "value": "left", "at": [7, 8] },
        { "do": "back" },
        { "do": "double_click", "at": [9, 9] },
    ]);
    assert_orders(OPENAI, responses(json!([batch, legacy])), orders, &["Check the page."]).await;
}

#[tokio::test]
async fn geminis_calls_become_orders_in_pixels() {
    let safety = json!({ "decision": "require_confirmation", "explanation": "It pays." });
    let calls = json!([
        function_call("click", json!({ "x": 500, "y": 999, "intent": "Pay", "safety_decision": safety })),
        function_call("type", json!({ "text": "7", "press_enter": true })),
        function_call("hotkey", json!({ "keys": ["control", "c"] })),
        function_call("drag_and_drop", json!({ "start_x": 0, "start_y": 0, "end_x": 250, "end_y": 250 })),
        function_call("drag_and_drop", json!({ "x": 0, "y": 0, "destination_x": 250, "destination_y": 250 })),
        function_call(
            "type_text_at",
            json!({ "x": 100, "y": 100, "text": "8", "clear_before_typing": false })
        ),
        function_call("navigate", json!({ "url": "http://localhost/" })),
    ]);
    let orders = json!([
        { "do": "click", "at": [640, 799], "why": "Pay" },
        { "do": "type", "value": "7" },
        { "do": "key", "value": "Enter" },
        { "do": "key", "value": "Control+c" },
        { "do": "drag", "at": [0, 0], "via": [], "to_at": [320, 200] },
        { "do": "drag", "at": [0, 0], "via": [], "to_at": [320, 200] },
        { "do": "click", "at": [128, 80] },
        { "do": "type", "value": "8" },
        { "do": "navigate", "value": "http://localhost/" },
    ]);
    assert_orders(GEMINI, gemini("STOP", calls), orders, &["It pays."]).await;
}

#[tokio::test]
async fn no_safety_check_is_answered_for_the_person() {
    let checks = json!({ "pending_safety_checks": [{ "id": "1", "code": "sensitive_domain" }] });
    let look = responses(json!([changed(computer_call(json!([{ "type": "screenshot" }])), checks)]));
    assert_orders(OPENAI, look, json!([{ "do": "wait", "value": 0 }]), &["sensitive_domain"]).await;

    let blocked =
        json!({ "x": 1, "y": 1, "safety_decision": { "decision": "blocked", "explanation": "Fraud." } });
    let mock = Mock::new(GEMINI, [gemini("STOP", json!([function_call("click", blocked)]))]);
    assert_fails(mock.ask(&seeing(), 3).await.said, Code::ModelRefused, &["Fraud."]);
}

#[tokio::test]
async fn one_call_that_cannot_be_done_spoils_its_batch() {
    for (action, input, words) in [
        ("left_click", json!({ "coordinate": [1280, 5] }), "no point"),
        ("left_click", json!({}), "no point"),
        ("hold_key", json!({ "text": "a", "duration": 1 }), "hold_key"),
        ("key", json!({ "text": "Tab", "repeat": u64::MAX }), "more than 100"),
    ] {
        let calls = json!([toolset_call("type", json!({ "text": "7" })), toolset_call(action, input)]);
        let mock = Mock::new(ANTHROPIC, [anthropic("tool_use", calls)]);
        assert_fails(mock.ask(&seeing(), 3).await.said, Code::ModelAnswerUnusable, &[words]);
    }
}

#[tokio::test]
async fn a_wish_for_a_screenshot_is_met_with_the_history_unchanged() {
    for (name, history, output, result) in [
        (ANTHROPIC, "messages", "/content", r#""tool_use_id":"toolu_1""#),
        (OPENAI, "input", "/output", r#""type":"computer_call_output","call_id":"call_1""#),
        (GEMINI, "contents", "/candidates/0/content/parts", r#""id":"call_1""#),
    ] {
        let mut look = asking_to_look(name);
        look.pointer_mut(output).unwrap()[0]["novelty"] = json!({ "z": 1, "a": 2 });
        let mock = Mock::new(name, [look.clone(), calling_the_form(name)]);
        let reply = mock.ask(&seeing(), 2).await;
        assert_eq!((reply.said, reply.usage.tokens()), (Ok(Said::Form(json!({ "target": 2 }))), 240));

        let [first, mut second] = mock.bodies().try_into().unwrap();
        let mut added = second[history].as_array_mut().unwrap().split_off(1);
        assert_eq!(first.to_string(), second.to_string());
        let answer = added.pop().unwrap().to_string();
        assert!(answer.contains(PICTURE) && answer.contains(result), "{answer}");
        assert_eq!(answer.contains(r#""toolset_name":"computer""#), name == ANTHROPIC);
        assert!(json!(added).to_string().contains(&look.pointer(output).unwrap().to_string()), "{added:?}");

        for (most_calls, calls) in [(1, 1), (9, 2)] {
            let reply = Mock::new(name, [look.clone()]).ask(&seeing(), most_calls).await;
            assert_eq!(reply.usage.calls, calls);
            assert_fails(reply.said, Code::ModelAnswerUnusable, &["screenshot"]);
        }
    }
}
