//! Slack and Teams cannot run here, so these hold the bodies to their published formats and limits.

use serde_json::{Value, json};
use steadyhand_outbound::Notice;

use crate::support::*;

#[test]
fn slack_gets_plain_text_and_one_link() {
    let message = Notice { title: "<!here> & all".into(), ..notice() }.slack();
    assert_eq!((&message["text"], &message["mrkdwn"]), (&json!("&lt;!here&gt; &amp; all"), &json!(false)));
    let (link, words) = message["blocks"].as_array().unwrap().split_last().unwrap();
    assert!(words.iter().all(|block| block["text"]["type"] == "plain_text"));
    assert_eq!(words[1]["text"]["text"], "Amount: 12.50");
    assert!(words[2]["text"]["text"].as_str().unwrap().starts_with("Note: &lt;!channel&gt;"));
    assert_eq!(
        link["text"]["text"],
        "<https://steadyhand.example.com/reviews/1?a=1&amp;b=2|Open in Steadyhand>"
    );
}

#[test]
fn teams_gets_a_card_with_no_markdown() {
    let message = notice().teams();
    assert_eq!(message["attachments"][0]["contentType"], "application/vnd.microsoft.card.adaptive");
    let card = &message["attachments"][0]["content"];
    let runs: Vec<&Value> = card["body"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|block| block["inlines"].as_array().unwrap())
        .collect();
    assert!(runs.iter().all(|run| run["type"] == "TextRun"));
    let shown: Vec<String> =
        runs.iter().map(|run| run["text"].as_str().unwrap().replace('\u{200b}', "")).collect();
    assert_eq!(shown, [&notice().title, "Amount: ", "12.50", "Note: ", MARKED_UP]);
    assert!(!card.to_string().contains("{{DATE"));
    assert_eq!(card["actions"][0]["url"], notice().link.as_str());
}

#[test]
fn what_is_left_out_is_marked() {
    let message = Notice { lines: vec![("Note".into(), "long ".repeat(100)); 23], ..notice() }.slack();
    assert!(message["blocks"][1]["text"]["text"].as_str().unwrap().ends_with('…'));
    assert_eq!(message["blocks"][21]["text"]["text"], "Lines not shown: 3");
}

#[test]
fn any_notice_is_within_the_limits() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = ["a", "&", "<@U1>", "\"", "\\", "\n", "\u{1}", "\u{202e}", "é", "😀", "{{DATE(", "{", "|"];
    for _ in 0..60 {
        let lines = random.usize(..60);
        let mut text = |most| random.choice(pieces).unwrap().repeat(random.usize(..most));
        let mut notice = Notice {
            title: text(400),
            lines: (0..lines).map(|_| (text(200), text(900))).collect(),
            ..notice()
        };
        notice.link.set_query(Some(&text(1000)));

        let (slack, teams) = (notice.slack(), notice.teams());
        assert!(teams.to_string().encode_utf16().count() * 2 <= 28_000);
        assert!(!teams["attachments"][0]["content"]["body"].to_string().contains("{{DATE"));
        let blocks = slack["blocks"].as_array().unwrap();
        assert!(blocks.len() <= 50);
        for block in blocks {
            let most = if block["type"] == "header" { 150 } else { 3000 };
            assert!((1..=most).contains(&block["text"]["text"].as_str().unwrap().len()), "{block}");
        }
        for mark in ['<', '>'] {
            assert_eq!(slack.to_string().matches(mark).count(), 1);
        }
    }
}
