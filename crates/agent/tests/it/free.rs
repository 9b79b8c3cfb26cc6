//! Planning with a scripted model.

use crate::desk::Desk;
use async_trait::async_trait;
use serde_json::{Value, json};
use std::sync::Mutex;
use steadyhand_agent::{Act, Thinker};
use steadyhand_core::model::{Prompt, Said};
use steadyhand_core::{Code, Problem, Result};

/// It gives its last answer for ever.
struct Script(Mutex<Vec<Value>>);

#[async_trait]
impl Thinker for Script {
    async fn think(&self, _: &Prompt) -> Result<Said> {
        let mut answers = self.0.lock().unwrap();
        Ok(Said::Form(if answers.len() > 1 { answers.remove(0) } else { answers[0].clone() }))
    }
}

fn scripted(answers: &[Value]) -> Desk {
    Desk { model: Some(Box::new(Script(Mutex::new(answers.to_vec())))), ..Desk::warranty() }
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({"action": "call", "tool": tool, "arguments": arguments.to_string()})
}

fn claim(amount: f64) -> Value {
    let inputs = json!({"serial_number": "SN-7", "purchase_date": "2026-03-04", "amount": amount, "customer_name": "Ada Byron"});
    call("File warranty claim", inputs)
}

fn look_up() -> Value {
    call("shop_get_order", json!({"order_id": "A-1"}))
}

#[tokio::test]
async fn values_from_a_result_are_passed_on_and_made_up_ones_confirmed() {
    let done = json!({"action": "reply", "message": "Done."});
    let mut desk = scripted(&[look_up(), claim(129.5), done.clone()]);
    assert_eq!(desk.say("Sort out order A-1").await.act, Act::Reply("Done.".into()));
    assert_eq!(desk.calls()[1].fed_by, [1]);

    let mut desk = scripted(&[look_up(), claim(999.0), done]);
    assert!(
        matches!(desk.say("Sort out order A-1").await.act, Act::Confirm(text) if text.contains("I guessed: amount"))
    );
    assert_eq!(desk.calls().len(), 1);
    desk.say("yes").await;
    assert_eq!(desk.inputs(1)["amount"], "999.0");
}

#[tokio::test]
async fn a_question_or_a_negation_starts_no_write_unasked() {
    for request in ["Don't file a claim for order A-1", "How do I file a claim for order A-1?"] {
        let mut desk = scripted(&[look_up(), claim(129.5)]);
        assert!(matches!(desk.say(request).await.act, Act::Confirm(_)), "{request}");
        assert_eq!(desk.called(), ["shop_get_order"]);
    }
}

#[tokio::test]
async fn a_write_is_not_repeated_and_an_unknown_tool_not_called() {
    for (answers, calls) in
        [(vec![look_up(), claim(129.5)], 2), (vec![call("shop_delete_all", json!({}))], 0)]
    {
        let mut desk = scripted(&answers);
        let step = desk.say("Sort out order A-1").await;
        assert!(matches!(step.act, Act::Stop(Problem { code: Code::ModelAnswerUnusable, .. })), "{step:?}");
        assert_eq!(desk.calls().len(), calls);
    }
}
