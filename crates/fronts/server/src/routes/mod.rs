//! Every route for those who are signed in, with the least role and the scope that it needs.

mod account;
mod administration;
mod conversations;
mod machines;
mod mcp_servers;
mod publishing;
mod runs;
mod tools;

pub fn add(api: &mut crate::Api) {
    tools::add(api);
    mcp_servers::add(api);
    runs::add(api);
    conversations::add(api);
    machines::add(api);
    publishing::add(api);
    account::add(api);
    administration::add(api);
}
