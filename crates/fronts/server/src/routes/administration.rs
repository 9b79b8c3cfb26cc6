//! People, settings, the audit log and metrics.

use crate::{Api, Call, Nothing, Route};
use schemars::JsonSchema;
use serde::Deserialize;
use steadyhand_runtime::service::Download;
use steadyhand_runtime::service::Role::Administrator;
use steadyhand_runtime::service::Scope::{Admin, Read};

#[derive(Deserialize, JsonSchema)]
struct Order {
    /// By default the oldest comes first, so that a SIEM can go on from the last position that it saw.
    #[serde(default)]
    newest_first: bool,
}

pub fn add(api: &mut Api) {
    let route = Route::new("GET /people", Administrator, Admin, "Lists people");
    api.list(route, async |call: Call, _: Nothing, paging| call.service.people(&paging).await);
    let route = Route::new("POST /people", Administrator, Admin, "Adds a person");
    api.one(route.creates(), async |call: Call, new| call.service.add_person(&call.caller, new).await);
    let route = Route::new("PATCH /people/{id}", Administrator, Admin, "Changes or disables a person");
    api.one(route, async |call: Call, change| {
        call.service.change_person(&call.caller, call.at("id"), change).await
    });
    let route = Route::new(
        "POST /people/{id}/sign-in-link",
        Administrator,
        Admin,
        "Makes a link that signs her in once",
    );
    api.one(route.creates(), async |call: Call, _: Nothing| {
        call.service.sign_in_link(&call.caller, call.at("id")).await
    });

    let route = Route::new("GET /settings", Administrator, Admin, "Shows the settings and the policy");
    api.one(route, async |call: Call, _: Nothing| call.service.shown_settings().await);
    let route = Route::new("PATCH /settings", Administrator, Admin, "Changes them");
    api.one(route, async |call: Call, change| call.service.change_settings(&call.caller, change).await);

    let route = Route::new("GET /audit", Administrator, Admin, "Lists the audit log");
    api.list(route, async |call: Call, order: Order, paging| {
        call.service.audit_log(order.newest_first, &paging).await
    });
    let route =
        Route::new("POST /audit/verify", Administrator, Admin, "Checks the signed evidence for tampering");
    api.one(route, async |call: Call, _: Nothing| call.service.audit_evidence().await);
    let route = Route::new("GET /metrics", Administrator, Read, "Gives metrics for Prometheus").at_the_root();
    api.file(route, async |call: Call, _: Nothing| {
        let bytes = call.service.metrics().await?.into_bytes();
        Ok(Download { name: None, media_type: "text/plain; version=0.0.4", bytes })
    });
}
