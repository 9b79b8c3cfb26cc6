//! A notice as a mail message.

use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Mailbox, MessageBuilder, MultiPart};
use lettre::{Address, Message};
use maud::{DOCTYPE, html};
use sha2::{Digest, Sha256};

use crate::notice::{LINK_TEXT, Notice, clipped, one_line};

const SUBJECT_BYTES: usize = 250;

pub(crate) fn letter(from: Mailbox, to: Address, notice: &Notice) -> Result<Message, lettre::error::Error> {
    heading(from, &format!("{to}\n{}", notice.id), &notice.title)
        .to(to.into())
        .multipart(MultiPart::alternative_plain_html(text(notice), page(notice)))
}

pub(crate) fn heading(from: Mailbox, id: &str, subject: &str) -> MessageBuilder {
    // A retry may deliver twice, and mail programs show one message for each id.
    let digest = Sha256::digest(id);
    let id = format!("<{}@{}>", hex::encode(&digest[..16]), from.email.domain());
    let automatic =
        HeaderValue::new(HeaderName::new_from_ascii_str("Auto-Submitted"), "auto-generated".into());
    Message::builder()
        .message_id(Some(id))
        .from(from)
        .subject(clipped(subject, SUBJECT_BYTES))
        .raw_header(automatic)
}

fn text(notice: &Notice) -> String {
    let line = |(label, value): &(String, String)| format!("{}: {}\n", one_line(label), one_line(value));
    let lines: String = notice.lines.iter().map(line).collect();
    format!("{}\n\n{lines}\n{LINK_TEXT}:\n{}\n", one_line(&notice.title), notice.link)
}

fn page(notice: &Notice) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            body style="font-family: sans-serif" {
                h2 { (one_line(&notice.title)) }
                table cellpadding="4" {
                    @for (label, value) in &notice.lines {
                        tr valign="top" {
                            th scope="row" align="left" { (one_line(label)) }
                            td { (one_line(value)) }
                        }
                    }
                }
                p { a href=(notice.link.as_str()) { (LINK_TEXT) } }
            }
        }
    };
    page.into_string()
}
