//! The real binary and a real browser, judged by what each site recorded.
#![allow(clippy::unwrap_used)]

#[cfg(feature = "full")]
mod apps;
#[cfg(feature = "full")]
mod apps_site;
mod authoring;
mod credentials;
mod evidence;
mod harness;
mod layout;
mod access;
mod batches;
mod claims_site;
mod django;
mod django_site;
mod never_twice;
mod reading;
mod reading_django;
mod reading_portal;
mod sign_in;
mod writes;
#[cfg(unix)]
mod crashes;
#[cfg(unix)]
mod prompts;
mod mcp;
mod mcp_client;
mod planted;
mod wordings;
mod widgets;
mod awkward_pages;
