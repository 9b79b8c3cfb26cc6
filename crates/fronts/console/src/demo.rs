//! The first visit's demo: the bundled portal, with a tool, credential and sheet made as she would make them.

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use steadyhand_core::Code;
use steadyhand_demo::{CREDENTIAL, HOST, PASSWORD, Portal, USERNAME, claims_csv};
use steadyhand_runtime::service::{Caller, Failure, Outcome, Paging, Scope, Service, ShownTool, Upload};

const AGENT: &str = "Demo";
const ROWS: usize = 12;

/// By person. Her next demo takes the place of her last.
static PORTALS: Mutex<BTreeMap<String, Portal>> = Mutex::new(BTreeMap::new());

#[derive(Serialize, JsonSchema)]
pub struct Demo {
    portal_url: String,
    tool: ShownTool,
    sheet: Upload,
}

fn request<T: DeserializeOwned>(body: Value) -> Outcome<T> {
    serde_json::from_value(body)
        .map_err(|error| Failure::new(Code::InvalidInput, format!("The demo cannot be set up: {error}.")))
}

pub async fn set_up(service: &Service, caller: &Caller) -> Outcome<Demo> {
    [Scope::Account, Scope::Run]
        .into_iter()
        .try_for_each(|scope| caller.require(caller.person.role, scope))?;
    if !service.is_on_loopback() {
        let message = "The demo's portal is on loopback, which a server for other computers may not reach. \
                       Try it on your own computer.";
        return Err(Failure::new(Code::FeatureDisabled, message));
    }
    let portal = Portal::start(0).await.map_err(|error| {
        Failure::new(Code::Conflict, format!("The demo's portal cannot start: {error}. Try again."))
    })?;
    let credential = json!({"name": CREDENTIAL, "site": HOST, "username": USERNAME, "password": PASSWORD});
    service.add_credential(caller, request(credential)?).await?;
    let tool =
        save_tool(service, caller, &format!("{}credentials: [{CREDENTIAL}]\n", portal.tool_file())).await?;
    let sheet =
        service.upload(caller, request(json!({"name": "claims.csv"}))?, claims_csv(ROWS).as_bytes()).await?;
    let portal_url = portal.named_url();
    PORTALS.lock().insert(caller.person.id.clone(), portal);
    Ok(Demo { portal_url, tool, sheet })
}

/// As a new version of her last demo's tool, if she has kept that.
async fn save_tool(service: &Service, caller: &Caller, file: &str) -> Outcome<ShownTool> {
    let (all, body) = (Paging { cursor: None, limit: Some(usize::MAX) }, request(json!({"yaml": file}))?);
    let mut agents = service.agents(caller, &all).await?.items.into_iter().map(|listed| listed.agent);
    let agent = match agents.find(|agent| agent.name == AGENT && agent.owner == caller.person.email) {
        Some(agent) => agent,
        None => {
            let new = json!({"name": AGENT, "description": "Works in a practice portal on this computer."});
            service.add_agent(caller, request(new)?).await?
        }
    };
    let tools = json!(service.tools(caller, Some(&agent.id), &all).await?.items);
    let is_demo = |tool: &&Value| {
        tool["journal_id"].as_str().is_some_and(|id| id.starts_with(steadyhand_demo::JOURNAL_PREFIX))
    };
    match tools.as_array().into_iter().flatten().find(is_demo).and_then(|tool| tool["id"].as_str()) {
        Some(id) => service.change_tool(caller, (&agent.id, id), body, false).await,
        None => service.add_tool(caller, &agent.id, body).await,
    }
}
