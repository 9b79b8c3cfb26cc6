//! The routes that need no sign-in: getting one, and health.

use crate::call::{Call, SIGN_IN_COOKIE};
use crate::replies::{self, Data};
use crate::table::{Api, Nothing, Route};
use axum::http::header::SET_COOKIE;
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use steadyhand_runtime::service::{Caller, Issued, Outcome, Role, Scope, SignInOptions, SignInRequest, Time};

const PENDING_COOKIE: &str = "steadyhand-pending";
const PENDING_SECONDS: i64 = 600;

#[derive(Deserialize, JsonSchema)]
struct Departure {
    /// The path to come back to.
    next: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Return {
    state: String,
    code: String,
}

async fn with_cookie<Who>(
    call: &Call<Who>,
    (name, value): (&str, &str),
    seconds: i64,
    reply: impl IntoResponse,
) -> Outcome<Response> {
    let secure = if call.service.link("/").await?.scheme() == "https" { "; Secure" } else { "" };
    let cookie = format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
    Ok((AppendHeaders([(SET_COOKIE, cookie)]), reply).into_response())
}

async fn admitted(call: &Call<()>, issued: &Issued, reply: impl IntoResponse) -> Outcome<Response> {
    let seconds = issued.pass.expires_at.0.duration_since(Time::now().0).as_secs();
    with_cookie(call, (SIGN_IN_COOKIE, &issued.token), seconds, reply).await
}

pub fn add(api: &mut Api) {
    let route = Route::open("GET /sign-in", "Says how people can sign in");
    let about = api.describe::<Nothing>(&route, Api::json::<Data<SignInOptions>>);
    api.open(route, about, async |call: Call<()>, _| call.service.sign_in_options().await.map(replies::one));

    let route = Route::open("POST /sign-in", "Signs in, and sets a cookie");
    let about = api.describe::<SignInRequest>(&route, Api::json::<Data<Caller>>);
    api.open(route, about, async |call: Call<()>, body| {
        let issued = call.service.sign_in(&call.source(), call.input(body).await?).await?;
        admitted(&call, &issued, replies::one(call.service.authenticate(&issued.token).await?)).await
    });

    let route = Route::new("POST /sign-out", Role::User, Scope::Read, "Ends this sign-in");
    let about = api.describe::<Nothing>(&route, Api::json::<Data<steadyhand_runtime::service::Person>>);
    api.signed_in(route, about, async |call: Call, _| {
        with_cookie(&call, (SIGN_IN_COOKIE, ""), 0, replies::one(call.service.sign_out(&call.caller).await?))
            .await
    });

    let route = Route::open("GET /sign-in/openid", "Sends a browser to the OpenID provider");
    let about = api.describe::<Departure>(&route, |_| json!({}));
    api.open(route, about, async |call: Call<()>, _| {
        let next = call.query::<Departure>()?.next.filter(|next| next.len() < 500).unwrap_or_default();
        let (url, pending) = call.service.begin_single_sign_on(&call.source(), &next).await?;
        with_cookie(&call, (PENDING_COOKIE, &pending), PENDING_SECONDS, Redirect::to(url.as_str())).await
    });

    let route = Route::open("GET /sign-in/openid/callback", "Takes a browser back from the OpenID provider");
    let about = api.describe::<Return>(&route, |_| json!({}));
    api.open(route, about, async |call: Call<()>, _| {
        let (Return { state, code }, pending) =
            (call.query()?, call.cookie(PENDING_COOKIE).unwrap_or_default());
        let (issued, next) =
            call.service.finish_single_sign_on(&call.source(), pending, &state, &code).await?;
        with_cookie(
            &call,
            (PENDING_COOKIE, ""),
            0,
            admitted(&call, &issued, Redirect::to(next.as_str())).await?,
        )
        .await
    });

    let route = Route::open("GET /healthz", "Answers while the process is up").at_the_root();
    let about = api.describe::<Nothing>(&route, Api::json::<Data<String>>);
    api.open(route, about, async |_, _| Ok(replies::one("up")));

    let route =
        Route::open("GET /readyz", "Answers 503 while records cannot be read or written").at_the_root();
    let about = api.describe::<Nothing>(&route, Api::json::<Data<String>>);
    api.open(route, about, async |call: Call<()>, _| {
        let unready = |problem: steadyhand_core::Problem| {
            tracing::error!(%problem);
            steadyhand_runtime::service::Failure::new(
                problem.code,
                "The records cannot be read or written. See the server's log.",
            )
        };
        call.service.readiness().await.map(|()| replies::one("ready")).map_err(unready)
    });
}
