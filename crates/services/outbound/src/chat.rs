//! A notice as the body of a Slack or Teams webhook.
//!
//! Invariant: a notice's words go only into elements that are not read as Markdown.

use serde_json::{Value, json};

use crate::notice::{LINK_TEXT, Notice, clipped};

// Slack takes 50 blocks of 3,000 characters and a header of 150; Teams takes 28 KB in all.
const TITLE_BYTES: usize = 150;
const LABEL_BYTES: usize = 60;
const VALUE_BYTES: usize = 300;
const LINK_BYTES: usize = 2000;
const MOST_LINES: usize = 20;

impl Notice {
    /// For an incoming webhook.
    pub fn slack(&self) -> Value {
        let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let block = |kind: &str, text: &str| {
            let text = json!({ "type": "plain_text", "text": escaped(text), "emoji": false });
            json!({ "type": kind, "text": text })
        };
        let title = self.chat_title();
        let mut blocks = vec![block("header", &title)];
        blocks.extend(self.chat_lines().map(|(label, value)| block("section", &format!("{label}{value}"))));
        let link = format!("<{}|{LINK_TEXT}>", escaped(&self.chat_link()));
        blocks
            .push(json!({ "type": "section", "text": { "type": "mrkdwn", "text": link, "verbatim": true } }));
        json!({ "text": escaped(&title), "mrkdwn": false, "unfurl_links": false, "blocks": blocks })
    }

    /// For a Workflows webhook.
    pub fn teams(&self) -> Value {
        // A `TextRun` has no Markdown, but it does expand `{{DATE(…)}}`.
        let run = |text: &str, weight: &str| {
            let text = text.replace("{{", "{{\u{200b}");
            json!({ "type": "TextRun", "text": text, "weight": weight })
        };
        let block = |runs: &[Value]| json!({ "type": "RichTextBlock", "inlines": runs });
        let mut body = vec![block(&[run(&self.chat_title(), "bolder")])];
        body.extend(
            self.chat_lines().map(|(label, value)| block(&[run(&label, "bolder"), run(&value, "default")])),
        );
        json!({
            "type": "message",
            "attachments": [{
                "contentType": "application/vnd.microsoft.card.adaptive",
                "contentUrl": null,
                "content": {
                    "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
                    "type": "AdaptiveCard",
                    "version": "1.2",
                    "body": body,
                    "actions": [{ "type": "Action.OpenUrl", "title": LINK_TEXT, "url": self.chat_link() }],
                },
            }],
        })
    }

    fn chat_title(&self) -> String {
        filled(&self.title, TITLE_BYTES)
    }

    fn chat_lines(&self) -> impl Iterator<Item = (String, String)> {
        let left_out = self.lines.len().saturating_sub(MOST_LINES);
        let shown = self.lines.iter().take(MOST_LINES);
        shown
            .map(|(label, value)| (format!("{}: ", clipped(label, LABEL_BYTES)), filled(value, VALUE_BYTES)))
            .chain((left_out > 0).then(|| ("Lines not shown: ".into(), left_out.to_string())))
    }

    /// Half an address leads nowhere, so one that is too long gives way to its site.
    fn chat_link(&self) -> String {
        // A bar would end the address in Slack.
        let link = self.link.as_str().replace('|', "%7C");
        if clipped(&link, LINK_BYTES) == link { link } else { self.link.origin().ascii_serialization() }
    }
}

/// Both services refuse an empty text.
fn filled(text: &str, bytes: usize) -> String {
    Some(clipped(text, bytes)).filter(|text| !text.is_empty()).unwrap_or_else(|| "(empty)".into())
}
