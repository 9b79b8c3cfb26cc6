//! Conversations with agents.

use crate::{Api, Call, Nothing, Route};
use steadyhand_runtime::service::NewMessage;
use steadyhand_runtime::service::Role::User;
use steadyhand_runtime::service::Scope::{Read, Run};

const CONVERSATIONS: &str = "/agents/{agentId}/conversations";
const CONVERSATION: &str = "/agents/{agentId}/conversations/{id}";

pub fn add(api: &mut Api) {
    for path in [CONVERSATIONS, "/conversations"] {
        let route = Route::new(&format!("GET {path}"), User, Read, "Lists conversations, newest first");
        api.list(route, async |call: Call, filter, paging| {
            call.service.conversations(&call.caller, call.any_agent(), filter, &paging).await
        });
    }
    let about = "Sends a message, in a new conversation or an old one. Honours Idempotency-Key";
    let route = Route::new(&format!("POST {CONVERSATIONS}"), User, Run, about);
    api.one(route.creates(), async |call: Call, new: NewMessage| {
        let key = call.header("idempotency-key").map(str::to_owned);
        call.service.say(&call.caller, call.agent(), NewMessage { key, ..new }).await
    });
    let route =
        Route::new(&format!("GET {CONVERSATION}"), User, Read, "Shows a transcript and its activity map");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.conversation(&call.caller, call.agent(), call.at("id")).await
    });
    let route = Route::new(&format!("POST {CONVERSATION}/cancel"), User, Run, "Stops the agent's turn");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.cancel_conversation(&call.caller, call.agent(), call.at("id")).await
    });
}
