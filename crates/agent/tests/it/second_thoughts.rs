//! Corrections, values that go unused, and everyday answers, with no model.

use crate::desk::{Desk, tool};
use crate::plain::{ALL, STEPS, question};
use serde_json::json;
use steadyhand_agent::{Act, Entry, Withheld};
use steadyhand_core::{Code, Problem};

/// Its look-up gives no customer, so the agent has to ask for one.
fn asking_desk() -> Desk {
    let order = json!({"serial_number": "SN-7", "purchase_date": "2026-03-04", "amount": 129.5});
    Desk { instructions: STEPS, order, ..Desk::warranty() }
}

#[tokio::test]
async fn a_corrected_code_is_looked_up_again_before_anything_is_filed() {
    for correction in
        ["order number: A-1043", "no wait, I meant order A-1043", "sorry, wrong order, it's A-1043"]
    {
        let mut desk = asking_desk();
        question(desk.say("File a warranty claim for order A-1042").await.act);
        desk.order = json!({"serial_number": "SN-8", "purchase_date": "2026-05-06"});
        let asked = question(desk.say(correction).await.act);
        assert!(asked.contains("amount"), "the first order's amount was kept: {correction}: {asked}");
        assert_eq!(desk.inputs(1), json!({"order_id": "A-1043"}), "{correction}");
        assert!(question(desk.say("amount: 5, customer name: Bo Li").await.act).contains("A-1043"));
        desk.say("yes").await;
        let claim = json!({"serial_number": "SN-8", "purchase_date": "2026-05-06", "amount": "5", "customer_name": "Bo Li"});
        assert_eq!(desk.inputs(2), claim, "{correction}");
    }
}

#[tokio::test]
async fn a_code_of_the_same_kind_is_an_answer_unless_it_is_called_a_correction() {
    let transfer =
        tool("Transfer stock", "Moves stock.", json!({"source_code": "text", "target_code": "text"}));
    let mut desk = Desk { tools: vec![transfer], ..Desk::default() };
    question(desk.say("Transfer stock, source code: B-11").await.act);
    question(desk.say("sorry, I meant B-12").await.act);
    question(desk.say("B-13").await.act);
    desk.say("yes").await;
    assert_eq!(desk.inputs(0), json!({"source_code": "B-12", "target_code": "B-13"}));
}

#[tokio::test]
async fn a_write_waits_if_part_of_the_request_would_be_lost() {
    for (request, doubt) in [
        ("File a warranty claim for orders A-1042 and A-1043", "no use of A-1043"),
        ("File a warranty claim for order A-1042, no sorry A-1043", "no use of A-1043"),
        ("File a warranty claim for order A-1042. She only paid 30", "no use of 30"),
        ("File a warranty claim for order A-1042. She only paid 104", "no use of 104"),
        ("File a warranty claim for order A-1042 tomorrow", "no use of 2026-06-16"),
        ("File a warranty claim for order A-1042 once Bob has approved it", "condition"),
    ] {
        let mut desk = Desk { instructions: STEPS, ..Desk::warranty() };
        let asked = question(desk.say(request).await.act);
        assert!(asked.contains(doubt) && desk.called() == ALL[..1], "{request}: {asked}");
        desk.say("yes").await;
        assert_eq!(desk.called(), ALL, "{request}");
    }
    let step = Desk::warranty().say("Look up orders A-1042 and A-1043").await;
    assert!(matches!(&step.act, Act::Reply(text) if text.contains("no use of A-1043")), "{step:?}");
}

#[tokio::test]
async fn data_that_was_sent_wins_over_what_is_looked_up() {
    let mut desk = Desk { instructions: STEPS, ..Desk::warranty() };
    desk.say_with("File a warranty claim", Some(json!({"order_id": "A-1042", "amount": 1}))).await;
    assert_eq!(desk.inputs(1)["amount"], "1");
}

#[tokio::test]
async fn another_orders_values_are_never_offered() {
    let mut desk = Desk { instructions: STEPS, ..Desk::warranty() };
    desk.say("File a warranty claim for order A-1042").await;
    let tool = desk.tools.remove(0).name;
    desk.withheld.push(Withheld { tool, why: Problem::new(Code::ToolChanged, "It has changed.") });
    let asked = question(desk.say("File a warranty claim for order A-1043").await.act);
    assert!(asked.contains("I need") && !asked.contains("Ada Byron"), "{asked}");
    desk.say("no").await;
    let step = desk.say("Look up order A-1043").await;
    assert!(matches!(&step.act, Act::Stop(why) if why.message.contains("It has changed.")), "{step:?}");
}

#[tokio::test]
async fn a_look_up_does_not_start_a_list_whose_main_tool_is_missing() {
    let mut desk = Desk { instructions: STEPS, ..Desk::warranty() };
    desk.tools.remove(1);
    assert!(matches!(desk.say("Look up order A-1042").await.act, Act::Reply(_)));
    desk.say("and A-1043?").await;
    assert_eq!((desk.called(), desk.inputs(1)), (vec![ALL[0]; 2], json!({"order_id": "A-1043"})));
}

#[tokio::test]
async fn everyday_answers_change_the_call_in_hand() {
    let mut desk = asking_desk();
    desk.tools.push(tool(
        "Refund order",
        "Refunds an amount.",
        json!({"order_id": "text", "amount": "number"}),
    ));
    question(desk.say("File a warranty claim for A-1042").await.act);
    assert!(question(desk.say("what are the options?").await.act).starts_with("I found no answer"));
    question(desk.say("Bo Li, please").await.act);
    assert!(question(desk.say("actually make it Al Ng").await.act).contains("customer name: Al Ng"));
    assert!(question(desk.say("yes but make the amount 20").await.act).contains("amount: 20"));
    assert!(question(desk.say("ok but don't mail the manager").await.act).contains("leave out Send mail"));
    desk.say("yes").await;
    assert_eq!(desk.called(), ALL[..2]);
    assert_eq!(
        (&desk.inputs(1)["amount"], &desk.inputs(1)["customer_name"]),
        (&json!("20"), &json!("Al Ng"))
    );
}

#[tokio::test]
async fn small_talk_is_answered_and_is_no_failure() {
    let mut desk = Desk::warranty();
    for (text, answer) in [("thanks!", "welcome"), ("Hello", ALL[1]), ("what can you do?", ALL[1])] {
        assert!(matches!(desk.say(text).await.act, Act::Reply(reply) if reply.contains(answer)), "{text}");
    }
    assert!(desk.entries.iter().all(|entry| matches!(entry, Entry::User { .. })));
}
