//! The console: plain ES modules under `assets`, embedded in the binary, and the few routes that only it needs.
//!
//! Invariant: the pages do all their work through the API, with the rights of whoever is signed in.
//! Invariant: text becomes a text node, and never markup.

mod demo;
mod pages;

use schemars::JsonSchema;
use serde::Serialize;
use steadyhand_core::tool::{self, Tool};
use steadyhand_runtime::TEMPLATES;
use steadyhand_runtime::service::Page;
use steadyhand_runtime::service::Role::{Maker, User};
use steadyhand_runtime::service::Scope::{Author, Read};
use steadyhand_server::{Api, Call, Nothing, Route};

pub use pages::pages;

/// What works only on a server that runs on her own computer.
#[derive(Serialize, JsonSchema)]
struct Offers {
    demo: bool,
    teach: bool,
}

pub fn add_routes(api: &mut Api) {
    let route = Route::new("GET /templates", Maker, Read, "Lists tools to start from");
    api.list(route, async |_, _: Nothing, _| {
        Ok(Page::<Tool>::whole(TEMPLATES.iter().filter_map(|(_, text)| tool::parse(text).ok()).collect()))
    });
    let route = Route::new("GET /offers", Maker, Read, "Says whether the demo and teaching work here");
    api.one(route, async |call: Call, _: Nothing| {
        Ok(Offers { demo: call.service.is_on_loopback(), teach: call.service.shares_its_screen().await? })
    });
    let route =
        Route::new("GET /uploads/{id}/inputs", User, Read, "Proposes an input for each column of a sheet");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.propose_inputs(&call.caller, call.at("id")).await
    });
    let route =
        Route::new("POST /demo", Maker, Author, "Starts the demo portal, and makes its tool and sheet");
    api.one(route.creates(), async |call: Call, _: Nothing| demo::set_up(&call.service, &call.caller).await);
    let route = Route::new("POST /agents/{agentId}/teach", Maker, Author, "Makes a tool of a demonstration");
    api.one(route.creates(), async |call: Call, new| {
        call.service.teach(&call.caller, call.agent(), new).await
    });
}
