//! Times a typical row at the surface: 3 page loads, 3 menu clicks, 8 fields and a commit, with a
//! screenshot and an observation at every step.

use async_trait::async_trait;
use std::sync::Arc;
use std::time::Instant;
use steadyhand_browser::{Browsers, Options};
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Observation, Target};
use steadyhand_core::request::Request;
use steadyhand_core::secrets::SignIn;
use steadyhand_core::surface::{Event, Overseer, Release, Surfaces};
use steadyhand_core::value::Value;
use steadyhand_testkit::{Response, Site};

const ROWS: usize = 30;
const FIELDS: [&str; 8] = ["Serial", "Model", "Customer", "Email", "Amount", "Notes", "Bought", "Kind"];
const VALUES: [&str; 8] =
    ["SN-1042", "X200", "Ada Lovelace", "ada@example.com", "12.50", "It rattles", "2026-04-03", "Exchange"];

struct CommitWrites;

#[async_trait]
impl Overseer for CommitWrites {
    async fn request(&self, request: Request) -> Release {
        if request.has_write_method() { Release::Commit } else { Release::Send }
    }

    fn connection(&self, host: &str, _: u16) -> bool {
        host == "127.0.0.1"
    }

    async fn challenge(&self, _: &url::Url, _: bool) -> Option<SignIn> {
        None
    }

    fn event(&self, _: Event) {}
}

fn portal() -> Site {
    let page = |body: &str| {
        format!(
            "<!doctype html><title>Portal</title><body style='font-family: sans-serif'><h1>Partner portal</h1>
             <button onclick='a.hidden = false'>More</button><div id=a hidden><button onclick='b.hidden = false'>Warranty</button>
             <div id=b hidden><a href=/new>New claim</a></div></div>{body}"
        )
    };
    let boxes: String =
        FIELDS[..6].iter().map(|name| format!("<p><label>{name} <input name={name}></label>")).collect();
    let form = format!(
        "<form method=post action=/save>{boxes}<p><label>Bought <input type=date name=Bought></label>
         <p><label>Kind <select name=Kind><option>Repair<option>Exchange</select></label><p><button>Submit</button></form>"
    );
    Site::builder()
        .page("/", page("Welcome"))
        .page("/new", page(&form))
        .route("/save", |_| Response::redirect("/done"))
        .page("/done", page("Claim WC-1042 was filed"))
        .start()
}

fn target(page: &Observation, name: &str) -> Target {
    page.nodes.iter().rfind(|node| node.name == name).expect("the page has it").target
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    tracing_subscriber::fmt::init();
    let (site, folder, start) = (portal(), tempfile::tempdir()?, Instant::now());
    let options =
        Options { executable: std::env::var_os("STEADYHAND_BROWSER").map(Into::into), ..Options::default() };
    let surface = Browsers::new(options).open(Arc::new(CommitWrites), None).await?;
    let started = start.elapsed();
    let (mut times, mut pictures) = (Vec::new(), Vec::new());
    let shots = std::env::var_os("NO_SCREENSHOTS").is_none();
    for _ in 0..ROWS {
        let start = Instant::now();
        surface.prepare(folder.path()).await?;
        let mut page = Observation::default();
        for step in ["open", "More", "Warranty", "New claim", "fill", "Submit"] {
            let set = |(name, value): (&str, &str)| Action::Set {
                target: target(&page, name),
                value: Entry { value: Value::Text(value.into()), concealed: false },
            };
            let actions = match step {
                "open" => vec![Action::Navigate { url: site.url("/") }],
                "fill" => FIELDS.into_iter().zip(VALUES).map(set).collect(),
                name => vec![Action::click(target(&page, name))],
            };
            pictures.extend(shots.then(|| tokio::spawn(surface.screenshot())));
            surface.act(&actions).await.into_iter().try_for_each(|result| result.map(drop))?;
            page = surface.observe(&Look::default()).await?;
        }
        pictures.extend(shots.then(|| tokio::spawn(surface.screenshot())));
        times.push(start.elapsed());
    }
    let mut pictures: Vec<_> =
        futures_util::future::try_join_all(pictures).await?.into_iter().flatten().collect();
    let taken = pictures.len();
    pictures.dedup();
    surface.close().await;
    assert_eq!(
        site.posts("/save").iter().filter(|post| post.field("Kind") == Some("Exchange")).count(),
        ROWS
    );
    times.sort();
    println!(
        "start {started:.0?}, median row {:.0?}, best {:.0?}, {taken} screenshots, {} unlike the one before",
        times[ROWS / 2],
        times[0],
        pictures.len()
    );
    Ok(())
}
