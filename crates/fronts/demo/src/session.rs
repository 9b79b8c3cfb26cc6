//! Who is signed in.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::{header, request::Parts};
use axum::response::Redirect;
use parking_lot::Mutex;

use crate::portal::Records;

pub const USERNAME: &str = "dana.whitlock";
pub const PASSWORD: &str = "copper-kettle-71";

const COOKIE: &str = "partner_session";

/// A signed-in visitor. As an extractor, it sends anyone else to the sign-in page.
pub(crate) struct Session {
    id: String,
    pub(crate) csrf: String,
}

/// Each session's CSRF token, by its id.
#[derive(Default)]
pub(crate) struct Sessions(Mutex<HashMap<String, String>>);

impl Sessions {
    /// Returns the `Set-Cookie` value.
    pub(crate) fn open(&self) -> String {
        let id = token();
        self.0.lock().insert(id.clone(), token());
        format!("{COOKIE}={id}; Path=/; HttpOnly; SameSite=Lax")
    }

    pub(crate) fn close(&self, session: &Session) {
        self.0.lock().remove(&session.id);
    }

    fn find(&self, request: &Parts) -> Option<Session> {
        let mut cookies = request.headers.get(header::COOKIE)?.to_str().ok()?.split(';');
        let id = cookies.find_map(|pair| pair.trim().strip_prefix(COOKIE)?.strip_prefix('='))?;
        Some(Session { id: id.to_owned(), csrf: self.0.lock().get(id)?.clone() })
    }
}

impl FromRequestParts<Arc<Records>> for Session {
    type Rejection = Redirect;

    async fn from_request_parts(request: &mut Parts, records: &Arc<Records>) -> Result<Self, Redirect> {
        records.sessions.find(request).ok_or_else(|| {
            let wanted = if request.method.is_safe() { request.uri.path() } else { "/" };
            Redirect::to(&if wanted == "/" { "/sign-in".into() } else { format!("/sign-in?next={wanted}") })
        })
    }
}

fn token() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system's random numbers");
    hex::encode(bytes)
}
