//! What is a person's own: her password, tokens, credentials and webhooks.

use crate::{Api, Call, Nothing, Route};
use steadyhand_runtime::service::Page;
use steadyhand_runtime::service::Role::{Reviewer, User};
use steadyhand_runtime::service::Scope::{Account, Read};

pub fn add(api: &mut Api) {
    let route = Route::new("GET /me", User, Read, "Shows the caller");
    api.one(route, async |call: Call, _: Nothing| Ok(call.caller));
    let route = Route::new("PUT /me/password", User, Account, "Sets the caller's password");
    api.one(route, async |call: Call, new| call.service.set_own_password(&call.caller, new).await);

    let route = Route::new("GET /tokens", User, Account, "Lists tokens");
    api.list(route, async |call: Call, _: Nothing, paging| call.service.tokens(&call.caller, &paging).await);
    let route = Route::new("POST /tokens", User, Account, "Makes a token");
    api.one(route.creates(), async |call: Call, new| call.service.make_token(&call.caller, new).await);
    let route = Route::new("DELETE /tokens/{id}", User, Account, "Revokes a token");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.revoke_token(&call.caller, call.at("id")).await
    });

    let route = Route::new("GET /credentials", User, Read, "Lists the caller's credentials");
    api.list(route, async |call: Call, _: Nothing, _| {
        call.service.credentials(&call.caller).await.map(Page::whole)
    });
    let route = Route::new("POST /credentials", User, Account, "Stores a credential");
    api.one(route.creates(), async |call: Call, new| call.service.add_credential(&call.caller, new).await);
    let route = Route::new("DELETE /credentials/{name}", User, Account, "Removes a credential");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.remove_credential(&call.caller, call.at("name")).await
    });
    let route = Route::new("DELETE /saved-sign-ins/{site}", User, Account, "Forgets a sign-in by hand");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.forget_sign_in(&call.caller, call.at("site")).await
    });

    let route = Route::new("GET /webhooks", Reviewer, Account, "Lists webhooks");
    api.list(route, async |call: Call, _: Nothing, paging| {
        call.service.webhooks(&call.caller, &paging).await
    });
    let route = Route::new("POST /webhooks", Reviewer, Account, "Adds a webhook");
    api.one(route.creates(), async |call: Call, new| call.service.add_webhook(&call.caller, new).await);
    let route = Route::new("DELETE /webhooks/{id}", Reviewer, Account, "Removes a webhook");
    api.one(route, async |call: Call, _: Nothing| {
        call.service.remove_webhook(&call.caller, call.at("id")).await
    });
}
