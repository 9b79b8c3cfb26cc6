//! What a handler answers, and how it is delivered.

use std::time::Duration;

#[derive(Clone, Debug)]
#[must_use]
pub struct Response {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Vec<u8>,
    pub(crate) delay: Duration,
    pub(crate) delivery: Delivery,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Delivery {
    Whole,
    CutOff,
    HangUp,
    Never,
}

impl Response {
    /// A reply with this status and no body.
    pub fn empty(status: u16) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: Vec::new(),
            delay: Duration::ZERO,
            delivery: Delivery::Whole,
        }
    }

    pub fn bytes(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::empty(200) }.header("content-type", content_type)
    }

    pub fn html(html: impl Into<String>) -> Self {
        Self::bytes("text/html; charset=utf-8", html.into())
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::bytes("text/plain; charset=utf-8", text.into())
    }

    pub fn json(value: serde_json::Value) -> Self {
        Self::bytes("application/json", value.to_string())
    }

    /// 303 See Other. Follow with `.status(307)` to keep the method.
    pub fn redirect(location: impl Into<String>) -> Self {
        Self::empty(303).header("location", location)
    }

    /// Keeps the connection open and says nothing.
    pub fn never() -> Self {
        Self { delivery: Delivery::Never, ..Self::empty(200) }
    }

    /// Closes the connection, having read the request, without a byte of reply.
    pub fn hang_up() -> Self {
        Self { delivery: Delivery::HangUp, ..Self::empty(200) }
    }

    /// Sends the head and half of the body, then closes the connection.
    pub fn cut_off(self) -> Self {
        Self { delivery: Delivery::CutOff, ..self }
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_owned(), value.into()));
        self
    }

    /// Sets a session cookie for the whole host.
    pub fn cookie(self, name: &str, value: &str) -> Self {
        self.header("set-cookie", format!("{name}={value}; Path=/"))
    }
}
