//! Loopback sites that record what they receive, so that a test believes the site and not the run.
//!
//! ```
//! let site = Site::builder()
//!     .page("/form", r#"<form method="post" action="/save"><input name="serial"></form>"#)
//!     .route("/save", |request| match request.field("serial") {
//!         Some("") | None => Response::html("Serial is required").status(422),
//!         Some(serial) => Response::redirect(format!("/done?serial={serial}")),
//!     })
//!     .route("/lost", |_| Response::hang_up())
//!     .websocket("/live", |frame| vec![format!("saved {frame}")])
//!     .folder("/assets", "tests/sites/assets")
//!     .start();
//!
//! drive(site.url("/form"));
//! assert_eq!(site.posts("/save")[0].field("serial"), Some("007"));
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Match a path | `"/save"` exactly, or `"/claims/*"` by prefix. Any method and host; the first match wins; otherwise 404. |
//! | Be another host | [`Site::url_on`] with any `*.localhost` name, and [`Request::host`] in the handler |
//! | Misbehave | [`Response::after`], [`Response::never`], [`Response::hang_up`], [`Response::cut_off`] |
//! | Serve HTTPS | [`Builder::https`] (HTTP/1.1) or [`Builder::http2`], trusted through [`Site::ca_pem`] |
//! | Judge | [`Site::requests`], [`Site::requests_to`], [`Site::posts`], [`Site::frames`], [`Site::connections`] |
//! | Wait | [`Site::wait_for`] (blocking), [`Site::arrival`] (async), [`Site::frame_arrival`] (async) |
//!
//! A site runs on threads of its own, so sync and async tests use it alike, and it stops on drop.
//! A request is recorded before its handler runs. Handlers may block. Connections are kept alive.

mod builder;
mod fetch;
mod mailpit;
mod mcp;
mod openid;
mod programs;
mod record;
mod request;
mod response;
mod server;
mod site;
mod stores;
mod temporal;
mod tls;

pub use builder::Builder;
pub use mailpit::{Mail, Mailpit};
pub use mcp::OrderDesk;
pub use openid::OpenIdProvider;
pub use programs::{Llama, python_with, soon};
pub use request::{Request, Upload};
pub use response::Response;
pub use site::Site;
pub use stores::{MASTER_KEY, Postgres, Seaweed, shared_home};
pub use temporal::Temporal;
