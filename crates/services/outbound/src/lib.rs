//! What a server sends out: mail, chat messages, webhooks and traces.
