//! An agent's MCP servers: their settings, each person's sign-in, their tools, and trial calls.

use crate::{Api, Call, Nothing, Route};
use axum::response::{IntoResponse, Redirect};
use serde_json::json;
use steadyhand_runtime::service::McpReturn;
use steadyhand_runtime::service::Role::{Maker, User};
use steadyhand_runtime::service::Scope::{Account, Author, Read, Run};

pub fn add(api: &mut Api) {
    let at = |method: &str, rest: &str| format!("{method} /agents/{{agentId}}/mcp-servers{rest}");

    let route = Route::new(&at("GET", ""), User, Read, "Lists an agent's MCP servers");
    api.list(route, async |call: Call, _: Nothing, _| {
        call.service.mcp_servers(&call.caller, call.agent()).await
    });
    let route = Route::new(&at("POST", ""), Maker, Author, "Adds an MCP server, with every tool off");
    api.one(route.creates(), async |call: Call, new| {
        call.service.add_mcp_server(&call.caller, call.agent(), new).await
    });
    let route = Route::new(&at("PATCH", "/{id}"), Maker, Author, "Changes an MCP server");
    api.one(route, async |call: Call, change| {
        call.service.change_mcp_server(&call.caller, call.agent(), call.at("id"), change).await
    });
    let route =
        Route::new(&at("DELETE", "/{id}"), Maker, Author, "Removes an MCP server, with its key and tokens");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.remove_mcp_server(&call.caller, call.agent(), call.at("id")).await
    });

    let route = Route::new(
        &at("POST", "/{id}/connection"),
        User,
        Account,
        "Begins your own sign-in to an MCP server",
    );
    api.one(route, async |call: Call, _: Nothing| {
        call.service.connect_mcp_server(&call.caller, call.agent(), call.at("id")).await
    });
    let route =
        Route::new(&at("DELETE", "/{id}/connection"), User, Account, "Forgets your tokens for an MCP server");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.disconnect_mcp_server(&call.caller, call.agent(), call.at("id")).await
    });
    let route =
        Route::new("GET /mcp/callback", User, Account, "Takes a browser back from an MCP server's sign-in");
    let about = api.describe::<McpReturn>(&route, |_| json!({}));
    api.signed_in(route, about, async |call: Call, _| {
        let back = call.query()?;
        let next = call.service.finish_mcp_connection(&call.caller, back).await?;
        Ok(Redirect::to(next.as_str()).into_response())
    });

    let route =
        Route::new(&at("GET", "/{id}/tools"), Maker, Read, "Lists an MCP server's tools beside their pins");
    api.list(route, async |call: Call, _: Nothing, _| {
        call.service.mcp_tools(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(
        &at("POST", "/{id}/tools"),
        Maker,
        Author,
        "Enables and pins an MCP tool, or turns it off",
    );
    api.one(route, async |call: Call, change| {
        call.service.pin_mcp_tool(&call.caller, call.agent(), call.at("id"), change).await
    });

    let route = Route::new(
        "GET /agents/{agentId}/mcp-tools",
        User,
        Read,
        "Shows which MCP tools the planner is offered for you",
    );
    api.one(route, async |call: Call, _: Nothing| {
        Ok(call.service.mcp_offers(&call.caller, call.agent()).await?)
    });
    let route = Route::new(
        "POST /agents/{agentId}/mcp-calls",
        Maker,
        Run,
        "Calls an MCP tool. A write waits for its review",
    );
    api.one(route, async |call: Call, trial| {
        call.service.try_mcp_tool(&call.caller, call.agent(), trial).await
    });
}
