//! The real engine in this process, working through `steadyhand sandbox` in another.

use crate::claims_site::{Claims, DECLARATIONS, FIELDS, filed};
use crate::harness::Desk;
use async_trait::async_trait;
use parking_lot::Mutex;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::Arc;
use steadyhand_core::evidence::{Evidence, Ruling, Step};
use steadyhand_core::gate::Policy;
use steadyhand_core::journal::Journal;
use steadyhand_core::reach::Reach;
use steadyhand_core::review::{Answer, Question, Reviews, Subject};
use steadyhand_core::value::Value;
use steadyhand_outbound::Http;
use steadyhand_runtime::ToolFile;
use steadyhand_runtime::engine::{Deciders, Job, Parts, Report, Row, Settings, run_batch};
use steadyhand_runtime::reader::Reader;
use steadyhand_runtime::remote::Remote;
use steadyhand_runtime::secrets::Credentials;
use steadyhand_runtime::store::Store;
use steadyhand_testkit::{Response, Site};

const SECRET: &str = "sixteen or more characters";

struct Sandbox {
    process: Child,
    remote: Remote,
}

impl Sandbox {
    fn start(desk: &Desk) -> Self {
        std::fs::create_dir_all(desk.path("tmp")).unwrap();
        let mut command = desk.command(&["sandbox", "--listen", "127.0.0.1:0"]);
        command.env("STEADYHAND_SANDBOX_SECRET", SECRET).env("TMPDIR", desk.path("tmp"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let courier = Http::new(Reach { loopback: true, ..Reach::default() }).unwrap();
        Self { process, remote: Remote::new(Arc::new(courier), url.parse().unwrap(), SECRET.into()) }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

struct Nobody;

#[async_trait]
impl Reviews for Nobody {
    async fn ask(&self, _: &Subject, _: &Question) -> Answer {
        Answer::Nobody
    }
}

struct Server {
    store: Store,
    credentials: Credentials,
    file: ToolFile,
}

impl Server {
    async fn on(desk: &Desk) -> Self {
        // The command makes the home, with its key in a file.
        desk.steadyhand(&["credentials", "list"]);
        let credentials = Credentials::open(&desk.home()).unwrap();
        let store = Store::open(&desk.home(), credentials.signing_seed()).await.unwrap();
        let file = ToolFile::load(desk.path("tool.yaml")).unwrap();
        store.register(&file.identity(), None).await.unwrap();
        Self { store, credentials, file }
    }

    async fn run(&self, remote: &Remote, rows: Vec<Row>) -> Vec<Report> {
        let (tool, store) = (Arc::new(self.file.tool.clone()), Arc::new(self.store.clone()));
        let parts = Parts {
            surfaces: Arc::new(remote.clone()),
            journal: store.clone(),
            evidence: store,
            secrets: Arc::new(self.credentials.clone()),
            reviews: Arc::new(Nobody),
        };
        let settings = Settings { batch: Some("batch".into()), ..Settings::default() };
        let job = Job::new(tool.clone(), parts, settings).await.unwrap();
        let deciders = || Deciders { job: Box::new(Reader::new(tool.clone())), verify: None };
        let reports = Mutex::new(Vec::new());
        run_batch(&job, rows, 1, &deciders, &|report| reports.lock().push(report)).await;
        self.store.flush().await.unwrap();
        reports.into_inner()
    }

    async fn denied(&self, report: &Report) -> Vec<Step> {
        let run = self.store.get(report.run.as_ref().unwrap()).await.unwrap();
        run.steps
            .into_iter()
            .map(|recorded| recorded.step)
            .filter(|step| step.verdict == Ruling::Deny)
            .collect()
    }
}

fn rows(last: usize) -> Vec<Row> {
    let row = |number: usize| {
        let values = [("serial_number", format!("SN-{number:03}")), ("amount", (100 + number).to_string())];
        let inputs = values.map(|(name, value)| (name.to_owned(), Value::Text(value))).into();
        Row { number: Some(number), inputs, ..Row::default() }
    };
    (1..=last).map(row).collect()
}

#[track_caller]
fn assert_ended(reports: &[Report], expected: &[&str]) {
    let ending = |report: &Report| match &report.error {
        Some(problem) => format!("{} {}", report.status, problem.code),
        None => report.status.to_string(),
    };
    assert_eq!(reports.iter().map(ending).collect::<Vec<_>>(), expected, "{reports:#?}");
}

#[test]
fn it_does_not_start_without_a_long_secret() {
    let desk = Desk::new().with_env("STEADYHAND_SANDBOX_SECRET", "fifteen letters");
    let ran = desk.steadyhand(&["sandbox"]);
    assert!(!ran.refused("16 characters or more").stderr.contains("fifteen"));
}

#[tokio::test]
async fn rows_are_filed_with_their_files_and_a_stray_navigation_is_a_deny() {
    let page = format!(
        r#"<h1>New claim</h1><form method="post" action="/save" enctype="multipart/form-data">{FIELDS}
        <label>Scan <input type="file" name="scan"></label><button>Submit</button></form>"#
    );
    let away = Site::builder().start();
    let (elsewhere, visits) = (away.url_on("other.localhost", "/"), Mutex::new(0));
    let builder = Site::builder()
        .route("/new", move |_| {
            *visits.lock() += 1;
            if *visits.lock() < 3 { Response::html(&page) } else { Response::redirect(&elsewhere) }
        })
        .route("/receipt", |_| Response::bytes("application/pdf", "%PDF receipt"));
    let claims = Claims::on(builder, |book, request| {
        Response::html(format!(r#"<p>Claim number: {}</p><a href="/receipt">Receipt</a>"#, book.add(request)))
    });
    let declarations = DECLARATIONS.replace("outputs:\n", "  scan: file\noutputs:\n  receipt: file\n");
    let desk =
        claims.desk.tool(&format!("{}\nDownload the Receipt as receipt.", claims.steps()), &declarations);
    desk.write("scan.pdf", "%PDF scan");
    let mut rows = rows(3);
    rows.iter_mut().for_each(|row| row.inputs.extend([("scan".into(), Value::File(desk.path("scan.pdf")))]));
    let (server, sandbox) = (Server::on(desk).await, Sandbox::start(desk));
    assert_eq!(sandbox.remote.ensure_enforceable(&Policy::of(&server.file.tool)).await, Ok(()));

    let reports = server.run(&sandbox.remote, rows).await;
    assert_ended(&reports, &["completed", "completed", "blocked DOMAIN_NOT_ALLOWED"]);
    assert_eq!(claims.book.sorted(), filed(1..=2));
    assert_eq!(reports[1].outputs["claim_number"], "WC-1002");
    let scan = &claims.site.posts("/save")[1].uploads[0];
    assert_eq!((scan.file_name.as_str(), &scan.bytes[..]), ("scan.pdf", &b"%PDF scan"[..]));
    let receipt = std::path::Path::new(reports[1].outputs["receipt"].as_str().unwrap());
    assert!(receipt.starts_with(desk.home()) && std::fs::read(receipt).unwrap() == b"%PDF receipt");
    let run = server.store.get(reports[0].run.as_ref().unwrap()).await.unwrap();
    assert!(run.steps.iter().any(|step| step.screenshot.is_some()));
    assert!(server.denied(&reports[2]).await[0].target.contains("other.localhost"));
    assert_eq!(away.connections(), 0);
}

#[tokio::test]
async fn a_killed_executor_is_a_failure_or_unknown_and_no_row_is_filed_twice() {
    let claims = Claims::answering(|book, request| match book.save(request) {
        _ if request.field("serial") == Some("SN-001") => Response::never(),
        saved => saved,
    });
    let (server, sandbox) = (Server::on(&claims.desk).await, Sandbox::start(&claims.desk));
    let remote = sandbox.remote.clone();
    let (reports, ()) = tokio::join!(server.run(&remote, rows(2)), async {
        claims.site.arrival("/save").await;
        drop(sandbox);
    });
    assert_ended(&reports, &["unknown OUTCOME_UNKNOWN", "failed EXECUTOR_FAILED"]);
    assert!(server.denied(&reports[0]).await.is_empty() && server.denied(&reports[1]).await.is_empty());

    let sandbox = Sandbox::start(&claims.desk);
    assert_ended(&server.run(&sandbox.remote, rows(2)).await, &["unknown OUTCOME_UNKNOWN", "completed"]);
    assert_eq!(claims.book.sorted(), filed(1..=2));
}

#[cfg(unix)]
#[tokio::test]
async fn a_stop_in_the_middle_of_a_row_leaves_no_browser_or_file_behind() {
    let run = |program: &str, arguments: [&str; 2]| {
        std::process::Command::new(program).args(arguments).output().unwrap()
    };
    let claims =
        Claims::on(Site::builder().route("/new", |_| Response::never()), crate::claims_site::Book::save);
    let (server, mut sandbox) = (Server::on(&claims.desk).await, Sandbox::start(&claims.desk));
    let id = sandbox.process.id().to_string();
    let (reports, browser) = tokio::join!(server.run(&sandbox.remote, rows(1)), async {
        claims.site.arrival("/new").await;
        let browser = String::from_utf8(run("pgrep", ["-nP", &id]).stdout).unwrap();
        run("kill", ["-TERM", &id]);
        browser.trim().parse::<u32>().unwrap()
    });
    assert_ended(&reports, &["failed EXECUTOR_FAILED"]);
    assert!(sandbox.process.wait().unwrap().success());
    assert!(!run("kill", ["-0", &browser.to_string()]).status.success());
    assert_eq!(std::fs::read_dir(claims.desk.path("tmp")).unwrap().count(), 0);
}
