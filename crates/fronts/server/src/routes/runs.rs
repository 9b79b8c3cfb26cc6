//! Runs, batches, reviews and the live stream.

use crate::call::read;
use crate::replies::{self, Data};
use crate::{Api, Call, Nothing, Route};
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use futures_util::StreamExt;
use serde_json::json;
use steadyhand_runtime::service::Role::User;
use steadyhand_runtime::service::Scope::{Read, Review, Run};
use steadyhand_runtime::service::{Event, MOST_UPLOAD_BYTES, NewUpload, Page, Upload};

const RUNS: &str = "/agents/{agentId}/computer-use/sessions";
const RUN: &str = "/agents/{agentId}/computer-use/sessions/{id}";
const BATCHES: &str = "/agents/{agentId}/computer-use/batches";
const BATCH: &str = "/agents/{agentId}/computer-use/batches/{id}";
const ONCE: &str = "idempotency-key";

pub fn add(api: &mut Api) {
    add_runs(api);
    add_batches(api);
    add_reviews(api);
    add_streams(api);
}

fn add_runs(api: &mut Api) {
    for path in [RUNS, "/sessions"] {
        let route = Route::new(&format!("GET {path}"), User, Read, "Lists runs, newest first");
        api.list(route, async |call: Call, filter, paging| {
            call.service.sessions(&call.caller, call.any_agent(), filter, &paging).await
        });
    }
    let route = Route::new(&format!("POST {RUNS}"), User, Run, "Queues a run. Honours Idempotency-Key");
    api.one(route.creates(), async |call: Call, new| {
        call.service.start_session(&call.caller, call.agent(), new, call.header(ONCE)).await
    });
    let route = Route::new(&format!("GET {RUN}"), User, Read, "Shows a run with its steps");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.session(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("POST {RUN}/cancel"), User, Run, "Stops a run at once");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.cancel_session(&call.caller, call.agent(), call.at("id")).await
    });
    let route =
        Route::new(&format!("POST {RUN}/resolve"), User, Run, "Says whether an unknown run was filed");
    api.one(route, async |call: Call, answer| {
        call.service.resolve_session(&call.caller, call.agent(), call.at("id"), answer).await
    });
    let route =
        Route::new(&format!("GET {RUN}/steps/{{step}}/screenshot"), User, Read, "Gives a step's picture");
    api.file(route, async |call: Call, _: Nothing| {
        call.service.screenshot(&call.caller, call.agent(), call.at("id"), call.at("step")).await
    });
    let route = Route::new(&format!("GET {RUN}/outputs/{{name}}"), User, Read, "Gives a downloaded file");
    api.file(route, async |call: Call, _: Nothing| {
        call.service.download(&call.caller, call.agent(), call.at("id"), call.at("name")).await
    });
    let route = Route::new(&format!("GET {RUN}/replay"), User, Read, "Exports a run as one HTML file");
    api.file(route, async |call: Call, _: Nothing| {
        call.service.replay(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("GET {RUN}/screen"), User, Read, "Gives the screen as it is now");
    api.file(route, async |call: Call, _: Nothing| {
        call.service.screen(&call.caller, call.agent(), call.at("id")).await
    });
    let route =
        Route::new(&format!("POST {RUN}/screen"), User, Run, "Takes over, clicks, types or hands back");
    api.one(route, async |call: Call, gesture| {
        call.service.operate(&call.caller, call.agent(), call.at("id"), gesture).await
    });
    let route = Route::new("GET /tallies", User, Read, "Gives totals of runs by the hour");
    api.list(route, async |call: Call, filter, _| {
        call.service.tallies(&call.caller, filter).await.map(Page::whole)
    });
}

fn add_batches(api: &mut Api) {
    for path in [BATCHES, "/batches"] {
        let route = Route::new(&format!("GET {path}"), User, Read, "Lists batches, newest first");
        api.list(route, async |call: Call, filter, paging| {
            call.service.batches(&call.caller, call.any_agent(), filter, &paging).await
        });
    }
    let route = Route::new(&format!("POST {BATCHES}"), User, Run, "Queues a batch. Honours Idempotency-Key");
    api.one(route.creates(), async |call: Call, new| {
        call.service.start_batch(&call.caller, call.agent(), new, call.header(ONCE)).await
    });
    let route = Route::new(&format!("GET {BATCH}"), User, Read, "Shows a batch");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.batch(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("GET {BATCH}/rows"), User, Read, "Lists the rows that have ended");
    api.list(route, async |call: Call, filter, paging| {
        call.service.batch_rows(&call.caller, call.agent(), call.at("id"), filter, &paging).await
    });
    let route = Route::new(
        &format!("POST {BATCH}/rows/{{row}}/resolve"),
        User,
        Run,
        "Says whether an unknown row was filed",
    );
    api.one(route, async |call: Call, answer| {
        call.service.resolve_row(&call.caller, (call.agent(), call.at("id"), call.at("row")), answer).await
    });
    let route = Route::new(&format!("POST {BATCH}/cancel"), User, Run, "Stops a batch at once");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.cancel_batch(&call.caller, call.agent(), call.at("id")).await
    });
    let route =
        Route::new(&format!("POST {BATCH}/resume"), User, Run, "Tries again the rows that did not go well");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.resume_batch(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("POST {BATCH}/approve"), User, Run, "Sends a rehearsal's rows for real");
    api.one(route.creates(), async |call: Call, _: Nothing| {
        call.service.approve_batch(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("GET {BATCH}/results"), User, Read, "Gives the sheet with its results");
    api.file(route, async |call: Call, _: Nothing| {
        call.service.batch_results(&call.caller, call.agent(), call.at("id")).await
    });
}

fn add_reviews(api: &mut Api) {
    let route =
        Route::new(&format!("POST {RUN}/confirm"), User, Review, "Answers the run's pending question");
    api.one(route, async |call: Call, reply| {
        call.service.confirm_session(&call.caller, call.agent(), call.at("id"), reply).await
    });
    let route = Route::new("GET /reviews", User, Read, "Lists the questions put to the caller");
    api.list(route, async |call: Call, filter, paging| {
        call.service.reviews(&call.caller, filter, &paging).await
    });
    let route = Route::new("GET /reviews/{id}", User, Read, "Shows a question");
    api.one(route, async |call: Call, _: Nothing| call.service.review(&call.caller, call.at("id")).await);
    let route = Route::new("POST /reviews/{id}/answer", User, Review, "Answers a question");
    api.one(route, async |call: Call, reply| call.service.answer(&call.caller, call.at("id"), reply).await);
}

fn add_streams(api: &mut Api) {
    let route =
        Route::new("POST /uploads", User, Run, "Takes a sheet or an attachment as the body").creates();
    let mut about = api.describe::<Nothing>(&route, Api::json::<Data<Upload>>);
    about["requestBody"] =
        json!({"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}});
    about["parameters"] = api.query::<NewUpload>().into();
    api.signed_in(route, about, async |call: Call, body| {
        call.service
            .upload(&call.caller, call.query()?, &read(body, MOST_UPLOAD_BYTES).await?)
            .await
            .map(replies::one)
    });

    let route = Route::new("GET /events", User, Read, "Streams what happens, as server-sent events");
    let about = api.describe::<Nothing>(
        &route,
        |api| json!({"text/event-stream": api.json::<Event>()["application/json"]}),
    );
    api.signed_in(route, about, async |call: Call, _| {
        let events = call.service.events(call.caller).map(|event| sse::Event::default().json_data(&*event));
        let opening = futures_util::stream::iter([Ok(sse::Event::default().comment("listening"))]);
        Ok(Sse::new(opening.chain(events)).keep_alive(KeepAlive::default()).into_response())
    });
}
