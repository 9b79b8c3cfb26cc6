//! An agent's publication, keys and triggers.

use crate::call::read;
use crate::replies::{self, Data};
use crate::{Api, Call, Nothing, Route};
use serde_json::{Map, Value};
use steadyhand_core::signature;
use steadyhand_runtime::service::Role::{Maker, User};
use steadyhand_runtime::service::Scope::{Account, Author, Read};
use steadyhand_runtime::service::{Firing, MOST_HOOK_BYTES};

const TRIGGER: &str = "/agents/{agentId}/triggers/{id}";

pub fn add(api: &mut Api) {
    let route =
        Route::new("GET /agents/{agentId}/publication", Maker, Read, "Shows how an agent is published");
    api.one(route, async |call: Call, _: Nothing| call.service.publication(&call.caller, call.agent()).await);
    let route =
        Route::new("PUT /agents/{agentId}/publication", Maker, Author, "Reviews an agent, and publishes it");
    api.one(route, async |call: Call, settings| {
        call.service.publish_agent(&call.caller, call.agent(), settings).await
    });
    let route = Route::new("DELETE /agents/{agentId}/publication", Maker, Author, "Withdraws an agent");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.withdraw_agent(&call.caller, call.agent()).await
    });
    let route = Route::new("GET /agents/{agentId}/exposure", Maker, Read, "Runs the exposure review");
    api.one(route, async |call: Call, _: Nothing| call.service.exposure(&call.caller, call.agent()).await);

    let route =
        Route::new("GET /agents/{agentId}/keys", User, Account, "Lists keys to an agent's MCP server");
    api.list(route, async |call: Call, _: Nothing, paging| {
        call.service.keys(&call.caller, call.agent(), &paging).await
    });
    let route =
        Route::new("POST /agents/{agentId}/keys", User, Account, "Makes a key that acts as the caller");
    api.one(route.creates(), async |call: Call, new| {
        call.service.make_key(&call.caller, call.agent(), new).await
    });
    let route = Route::new("DELETE /agents/{agentId}/keys/{id}", User, Account, "Revokes a key");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.revoke_key(&call.caller, call.agent(), call.at("id")).await
    });

    add_triggers(api);
}

fn add_triggers(api: &mut Api) {
    let route = Route::new("GET /agents/{agentId}/triggers", Maker, Read, "Lists triggers");
    api.list(route, async |call: Call, _: Nothing, paging| {
        call.service.triggers(&call.caller, call.agent(), &paging).await
    });
    let route = Route::new(
        "POST /agents/{agentId}/triggers",
        Maker,
        Author,
        "Adds a trigger that acts as the caller",
    );
    api.one(route.creates(), async |call: Call, new| {
        call.service.add_trigger(&call.caller, call.agent(), new).await
    });
    let route = Route::new(&format!("GET {TRIGGER}"), Maker, Read, "Shows a trigger");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.trigger(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("PATCH {TRIGGER}"), Maker, Author, "Changes a trigger, or turns it off");
    api.one(route, async |call: Call, change| {
        call.service.change_trigger(&call.caller, (call.agent(), call.at("id")), change).await
    });
    let route = Route::new(&format!("DELETE {TRIGGER}"), Maker, Author, "Deletes a trigger");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.remove_trigger(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("POST {TRIGGER}/secret"), Maker, Author, "Replaces a webhook's secret");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.replace_trigger_secret(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("GET {TRIGGER}/firings"), Maker, Read, "Lists firings, newest first");
    api.list(route, async |call: Call, _: Nothing, paging| {
        call.service.firings(&call.caller, (call.agent(), call.at("id")), &paging).await
    });

    let route = Route::open("POST /hooks/{id}", "Fires a trigger, if it is signed as Standard Webhooks says");
    let about = api.describe::<Map<String, Value>>(&route, Api::json::<Data<Firing>>);
    api.open(route, about, async |call: Call<()>, body| {
        let body = read(body, MOST_HOOK_BYTES).await?;
        let headers = signature::HEADERS.map(|name| call.header(name).unwrap_or_default());
        call.service.receive_hook(call.at("id"), headers, &body).await.map(replies::one)
    });
}
