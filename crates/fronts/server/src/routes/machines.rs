//! Machines and pools, and the doors for workers and for other replicas.

use crate::call::read;
use crate::replies::{self, Data};
use crate::{Api, Call, Nothing, Route};
use axum::extract::ws::{Message, WebSocketUpgrade};
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use steadyhand_runtime::remote::{LARGEST_FRAME, Wire};
use steadyhand_runtime::service::Role::{Maker, User};
use steadyhand_runtime::service::Scope::{Account, Author, Read};
use steadyhand_runtime::service::{Demand, Introduction, MachineKind};

/// A frame, as JSON text, encrypted and written out.
const LARGEST_REPLICA_REQUEST: usize = 3 * LARGEST_FRAME;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Pass {
    pass: String,
}

pub fn add(api: &mut Api) {
    for (all, kind) in [("/machines", MachineKind::Machine), ("/pools", MachineKind::Pool)] {
        add_kind(api, all, kind);
    }
    add_doors(api);
}

fn add_kind(api: &mut Api, all: &str, kind: MachineKind) {
    let route =
        Route::new(&format!("GET {all}"), User, Read, "Lists those that are hers, or shared with her");
    api.list(route, move |call: Call, _: Nothing, paging| async move {
        call.service.machines(&call.caller, kind, &paging).await
    });
    let route = Route::new(&format!("POST {all}"), Maker, Author, "Registers one, and gives its token");
    api.one(route.creates(), move |call: Call, new| async move {
        call.service.add_machine(&call.caller, kind, new).await
    });
    let route = Route::new(&format!("GET {all}/{{id}}"), User, Read, "Shows its state, workers and queue");
    api.one(route, async |call: Call, _: Nothing| call.service.machine(&call.caller, call.at("id")).await);
    let route = Route::new(&format!("PATCH {all}/{{id}}"), Maker, Author, "Enables, marks or shares it");
    api.one(route, async |call: Call, change| {
        call.service.change_machine(&call.caller, call.at("id"), change).await
    });
    let route = Route::new(&format!("DELETE {all}/{{id}}"), Maker, Author, "Revokes and removes it");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.remove_machine(&call.caller, call.at("id")).await
    });
    let route = Route::new(
        &format!("POST {all}/{{id}}/token"),
        Maker,
        Author,
        "Revokes its workers, and gives a new token",
    );
    api.one(route.creates(), async |call: Call, _: Nothing| {
        call.service.renew_machine_token(&call.caller, call.at("id")).await
    });
    let route =
        Route::new(&format!("GET {all}/{{id}}/events"), User, Read, "Lists its queue's events, newest first");
    api.list(route, async |call: Call, _: Nothing, paging| {
        call.service.queue_events(&call.caller, call.at("id"), &paging).await
    });
    for (method, is_connected, summary) in
        [("POST", true, "Lets her runs use it"), ("DELETE", false, "Ends her connection")]
    {
        let route = Route::new(&format!("{method} {all}/{{id}}/connection"), User, Account, summary);
        api.one(route, move |call: Call, _: Nothing| async move {
            call.service.connect_to_machine(&call.caller, call.at("id"), is_connected).await
        });
    }
}

fn add_doors(api: &mut Api) {
    let route = Route::open("GET /worker", "Opens a worker's WebSocket, with its own key");
    let about = api.describe::<Introduction>(&route, |_| json!({}));
    api.open(route, about, async |mut call: Call<()>, _| {
        let (key, token) = (call.bearer().unwrap_or_default(), call.header("x-worker-token"));
        let admitted = call.service.admit_worker(key, token, call.query()?).await?;
        let upgrade: WebSocketUpgrade = call.extract().await?;
        Ok(upgrade.max_frame_size(LARGEST_FRAME).max_message_size(LARGEST_FRAME).on_upgrade(move |socket| {
            let text_of = |message| {
                if let Message::Text(text) = message { Some(text.as_str().to_owned()) } else { None }
            };
            call.service.attend(admitted, Wire::of(socket, text_of))
        }))
    });
    let route = Route::open("GET /worker/demand", "Says how many workers a pool needs, given its token");
    let about = api.describe::<Nothing>(&route, Api::json::<Data<Demand>>);
    api.open(route, about, async |call: Call<()>, _| {
        call.service.demand(call.bearer().unwrap_or_default()).await.map(replies::one)
    });
    let route = Route::open("POST /replica", "Takes another replica's encrypted request").at_the_root();
    let about = api.describe::<Nothing>(&route, |_| json!({"text/plain": {}}));
    api.open(route, about, async |call: Call<()>, body| {
        let text =
            async { Ok(String::from_utf8_lossy(&read(body, LARGEST_REPLICA_REQUEST).await?).into_owned()) };
        Ok(call.service.answer_replica(&call.query::<Pass>()?.pass, text).await?.into_response())
    });
}
