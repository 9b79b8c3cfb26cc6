//! Agents and their tools.

use crate::{Api, Call, Nothing, Route};
use steadyhand_runtime::service::Page;
use steadyhand_runtime::service::Role::{Maker, User};
use steadyhand_runtime::service::Scope::{Author, Read, Run};

const TOOLS: &str = "/agents/{agentId}/computer-use-tools";
const TOOL: &str = "/agents/{agentId}/computer-use-tools/{toolId}";

pub fn add(api: &mut Api) {
    let route = Route::new("GET /agents", User, Read, "Lists agents");
    api.list(route, async |call: Call, _: Nothing, paging| call.service.agents(&call.caller, &paging).await);
    let route = Route::new("POST /agents", Maker, Author, "Makes an agent");
    api.one(route.creates(), async |call: Call, new| call.service.add_agent(&call.caller, new).await);
    let route = Route::new("GET /agents/{agentId}", User, Read, "Shows an agent");
    api.one(route, async |call: Call, _: Nothing| call.service.agent(&call.caller, call.agent()).await);
    let route = Route::new("PATCH /agents/{agentId}", Maker, Author, "Changes an agent");
    api.one(route, async |call: Call, change| {
        call.service.change_agent(&call.caller, call.agent(), change).await
    });
    let route = Route::new("DELETE /agents/{agentId}", Maker, Author, "Deletes an agent that has no tools");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.remove_agent(&call.caller, call.agent()).await
    });

    for path in [TOOLS, "/computer-use-tools"] {
        let route = Route::new(&format!("GET {path}"), User, Read, "Lists tools");
        api.list(route, async |call: Call, _: Nothing, paging| {
            call.service.tools(&call.caller, call.any_agent(), &paging).await
        });
    }
    let route = Route::new(&format!("POST {TOOLS}"), Maker, Author, "Makes a tool");
    api.one(route.creates(), async |call: Call, body| {
        call.service.add_tool(&call.caller, call.agent(), body).await
    });
    let route = Route::new(&format!("GET {TOOL}"), User, Read, "Shows a tool");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.tool(&call.caller, call.agent(), call.at("toolId")).await
    });
    let route = Route::new(&format!("PUT {TOOL}"), Maker, Author, "Saves a new version, given whole");
    api.one(route, async |call: Call, body| {
        call.service.change_tool(&call.caller, (call.agent(), call.at("toolId")), body, false).await
    });
    let route =
        Route::new(&format!("PATCH {TOOL}"), Maker, Author, "Saves a new version, given as a merge patch");
    api.one(route, async |call: Call, body| {
        call.service.change_tool(&call.caller, (call.agent(), call.at("toolId")), body, true).await
    });
    let route = Route::new(
        &format!("DELETE {TOOL}"),
        Maker,
        Author,
        "Deletes a tool, and keeps its runs and journal",
    );
    api.one(route, async |call: Call, _: Nothing| {
        call.service.remove_tool(&call.caller, call.agent(), call.at("toolId")).await
    });
    let route = Route::new(&format!("GET {TOOL}/versions"), Maker, Read, "Lists versions, newest first");
    api.list(route, async |call: Call, _: Nothing, paging| {
        call.service.versions(&call.caller, call.agent(), call.at("toolId"), &paging).await
    });
    let route = Route::new(
        &format!("POST {TOOL}/publish"),
        Maker,
        Author,
        "Publishes a version, or rolls back to one",
    );
    api.one(route, async |call: Call, choice| {
        call.service.publish(&call.caller, call.agent(), call.at("toolId"), choice).await
    });
    let route = Route::new(&format!("GET {TOOL}/yaml"), Maker, Read, "Gives a version as a tool file");
    api.file(route, async |call: Call, choice| {
        call.service.tool_file(&call.caller, call.agent(), call.at("toolId"), choice).await
    });
    let route = Route::new(&format!("PUT {TOOL}/sharing"), Maker, Author, "Says who may run it");
    api.one(route, async |call: Call, sharing| {
        call.service.share_tool(&call.caller, call.agent(), call.at("toolId"), sharing).await
    });
    let route = Route::new(&format!("POST {TOOL}/dry-run"), Maker, Author, "Asks the gate about one action");
    api.one(route, async |call: Call, request| {
        call.service.dry_run(&call.caller, call.agent(), call.at("toolId"), request).await
    });
    let route = Route::new(&format!("POST {TOOL}/check-sheet"), User, Run, "Shows how a sheet would be read");
    api.one(route, async |call: Call, choice| {
        call.service.check_sheet(&call.caller, call.agent(), call.at("toolId"), choice).await
    });

    let route = Route::new("POST /check", Maker, Author, "Shows how steps are read, and saves nothing");
    api.one(route, async |call: Call, body| call.service.check_tool(body).await);
    let route = Route::new("GET /models", Maker, Read, "Lists the known models");
    api.list(route, async |call: Call, _: Nothing, _| call.service.models().await.map(Page::whole));
}
