//! The real binary and a real browser, judged by what each site recorded.
#![allow(clippy::unwrap_used)]

mod access;
#[cfg(feature = "full")]
mod apps;
#[cfg(feature = "full")]
mod apps_site;
mod authoring;
mod awkward_pages;
mod batches;
mod chat;
mod claims_site;
mod console;
#[cfg(unix)]
mod crashes;
mod credentials;
#[cfg(target_os = "linux")]
mod desktop;
mod django;
mod django_site;
mod evidence;
#[cfg(all(target_os = "linux", feature = "full"))]
mod full_disk;
mod harness;
mod homes;
mod installed;
mod layout;
#[cfg(all(target_os = "linux", feature = "full"))]
mod limits;
mod manual;
mod mcp;
mod mcp_client;
mod models;
mod never_twice;
mod planted;
#[cfg(unix)]
mod prompts;
mod reading;
mod reading_django;
mod reading_portal;
mod recipes;
mod review;
mod sandbox;
mod scripted_model;
mod service;
mod sign_in;
#[cfg(feature = "full")]
mod story;
#[cfg(target_os = "linux")]
mod teach;
#[cfg(all(target_os = "linux", feature = "full"))]
mod teach_more;
#[cfg(target_os = "linux")]
mod teach_screen;
mod widgets;
#[cfg(feature = "full")]
mod wordings;
mod writes;
