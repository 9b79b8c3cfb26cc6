//! What a server sends out: mail, chat messages, webhooks and traces.

mod causes;
mod chat;
mod http;
mod letter;
mod mail;
mod notice;
mod otlp;
mod own;

pub use http::Http;
pub use mail::{MailServer, Security, Undelivered, is_mail_address};
pub use notice::Notice;
pub use otlp::otlp_trace;
pub use own::{OwnServer, Replicas};
