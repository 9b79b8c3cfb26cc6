//! The shapes of replies.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{AppendHeaders, IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use steadyhand_core::{Code, Problem};
use steadyhand_runtime::service::{Download, Failure, Page};

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Data<T> {
    data: T,
    meta: Meta,
}

#[derive(Default, Serialize, JsonSchema)]
struct Meta {
    /// Only for a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pagination: Option<Pagination>,
}

#[derive(Serialize, JsonSchema)]
struct Pagination {
    cursor: Option<String>,
    has_more: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ErrorReply {
    error: ApiError,
}

#[derive(Serialize, JsonSchema)]
struct ApiError {
    code: Code,
    message: String,
    status: u16,
    details: Value,
}

pub fn one(data: impl Serialize) -> Response {
    Json(Data { data, meta: Meta::default() }).into_response()
}

pub fn list(Page { items, cursor }: Page<impl Serialize>) -> Response {
    let pagination = Some(Pagination { has_more: cursor.is_some(), cursor });
    Json(Data { data: items, meta: Meta { pagination } }).into_response()
}

pub fn download(Download { name, media_type, bytes }: Download) -> Response {
    let disposition = name
        .map(|name| format!("attachment; filename*=UTF-8''{}", utf8_percent_encode(&name, NON_ALPHANUMERIC)));
    (
        [(CONTENT_TYPE, media_type)],
        AppendHeaders(disposition.map(|value| (CONTENT_DISPOSITION, value))),
        bytes,
    )
        .into_response()
}

pub fn failure(failure: Failure) -> Response {
    use Code::*;
    let status = match failure.problem.code {
        Unauthenticated => StatusCode::UNAUTHORIZED,
        Forbidden | FeatureDisabled => StatusCode::FORBIDDEN,
        NotFound => StatusCode::NOT_FOUND,
        Conflict | HistoryChanged => StatusCode::CONFLICT,
        TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        TooManyRequests => StatusCode::TOO_MANY_REQUESTS,
        StoreFailed => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    };
    failure_with(status, failure)
}

fn failure_with(
    status: StatusCode,
    Failure { problem: Problem { code, message }, details }: Failure,
) -> Response {
    let challenge = details["challenge"].as_str();
    let hint = match code {
        Code::Unauthenticated => Some((WWW_AUTHENTICATE, challenge.unwrap_or("Bearer").to_owned())),
        Code::TooManyRequests => {
            Some((RETRY_AFTER, details["retry_after"].as_u64().unwrap_or(900).to_string()))
        }
        _ => challenge.map(|challenge| (WWW_AUTHENTICATE, challenge.to_owned())),
    };
    if status.is_server_error() {
        tracing::error!(%code, message);
    }
    let details = if details.is_null() { json!({}) } else { details };
    let error = ApiError { code, message, status: status.as_u16(), details };
    (status, AppendHeaders(hint), Json(ErrorReply { error })).into_response()
}

pub async fn no_such_route() -> Response {
    failure(Failure::new(Code::NotFound, "There is no such route. /api/v1/openapi.json lists them."))
}

pub async fn no_such_method() -> Response {
    let message = "This route does not take that method. /api/v1/openapi.json lists those that it does.";
    failure_with(StatusCode::METHOD_NOT_ALLOWED, Failure::new(Code::InvalidInput, message))
}
