//! The portal's addresses.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Form, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::claim::{Entry, Faults};
use crate::pages::{self, Page};
use crate::portal::Records;
use crate::session::Session;
use crate::{Claim, PASSWORD, SAMPLE_ROWS, USERNAME, accepted_claims, claims_csv, tool_file};

type Shared = State<Arc<Records>>;

pub(crate) fn router(records: Arc<Records>) -> Router {
    Router::new()
        .route("/", get(dashboard))
        .route("/sign-in", get(sign_in_form).post(sign_in))
        .route("/sign-out", post(sign_out))
        .route("/help", get(async |session: Session| pages::help(&session)))
        .route("/prices", get(async |session: Session| pages::prices(&session)))
        .route("/warranty", get(async |session: Session| pages::warranty(&session)))
        .route("/warranty/new", get(claim_form).post(file_claim))
        .route("/warranty/submitted/{number}", get(confirmation))
        .route("/claims", get(claims))
        .route("/claims/export", get(export))
        .route("/sample.json", get(sample))
        .route("/portal.css", asset("text/css", include_str!("pages/portal.css")))
        .route("/logo.svg", asset("image/svg+xml", include_str!("pages/logo.svg")))
        .fallback(async || not_found())
        .with_state(records)
}

fn asset(content_type: &'static str, text: &'static str) -> MethodRouter<Arc<Records>> {
    get(([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "max-age=3600")], text))
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, pages::problem("Page not found", "Check the address.")).into_response()
}

fn expired() -> Response {
    let page = pages::problem("This form has expired", "Nothing was saved. Open the form again.");
    (StatusCode::FORBIDDEN, page).into_response()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SignIn {
    username: String,
    password: String,
    next: String,
}

async fn sign_in_form(Query(form): Query<SignIn>) -> Page {
    pages::sign_in(&form.next, None)
}

async fn sign_in(State(records): Shared, Form(form): Form<SignIn>) -> Response {
    if form.username != USERNAME || form.password != PASSWORD {
        return pages::sign_in(&form.next, Some("The username or password is incorrect.")).into_response();
    }
    // Only a plain path of this portal may follow, or the page would be an open redirect.
    let is_plain = form.next.chars().all(|it| it.is_ascii_alphanumeric() || "/-".contains(it));
    let next = format!("/{}", if is_plain { form.next.trim_start_matches('/') } else { "" });
    ([(header::SET_COOKIE, records.sessions.open())], Redirect::to(&next)).into_response()
}

#[derive(Deserialize)]
struct SignOut {
    csrf: String,
}

async fn sign_out(State(records): Shared, session: Session, Form(form): Form<SignOut>) -> Response {
    if form.csrf != session.csrf {
        return expired();
    }
    records.sessions.close(&session);
    Redirect::to("/sign-in").into_response()
}

async fn dashboard(State(records): Shared, session: Session) -> Page {
    pages::dashboard(&session, &records.claims.lock())
}

async fn claim_form(session: Session) -> Page {
    pages::claim_form(&session, &Entry::default(), &Faults::default())
}

async fn file_claim(State(records): Shared, session: Session, Form(entry): Form<Entry>) -> Response {
    if entry.csrf != session.csrf {
        return expired();
    }
    match entry.validate() {
        Ok(details) => {
            Redirect::to(&format!("/warranty/submitted/{}", records.file(details))).into_response()
        }
        // Like most portals, it rejects with status 200.
        Err(faults) => pages::claim_form(&session, &entry, &faults).into_response(),
    }
}

async fn confirmation(State(records): Shared, session: Session, Path(number): Path<String>) -> Response {
    let claims = records.claims.lock();
    let claim = claims.iter().rfind(|claim| claim.number == number);
    claim.map_or_else(not_found, |claim| pages::confirmation(&session, claim).into_response())
}

#[derive(Deserialize)]
struct Search {
    #[serde(default)]
    q: String,
}

async fn claims(State(records): Shared, session: Session, Query(search): Query<Search>) -> Page {
    let wanted = search.q.trim().to_lowercase();
    let claims = records.claims.lock();
    let found = claims.iter().rev().filter(|Claim { number, details }| {
        let searched = [number, &details.serial_number, &details.customer_name];
        searched.iter().any(|text| text.to_lowercase().contains(&wanted))
    });
    pages::claims(&session, &search.q, &found.collect::<Vec<_>>())
}

async fn export(State(records): Shared, _: Session) -> Json<Vec<Claim>> {
    Json(records.claims.lock().clone())
}

async fn sample(State(records): Shared) -> Json<Value> {
    Json(json!({
        "username": USERNAME,
        "password": PASSWORD,
        "tool": tool_file(&records.url),
        "sheet": claims_csv(SAMPLE_ROWS),
        "accepted": accepted_claims(SAMPLE_ROWS),
    }))
}
