//! What passes between an engine and a surface on an executor.

use crate::fakes::{Fakes, JPEG};
use crate::rig::{Rig, SECRET, visit};
use secrecy::ExposeSecret;
use serde_json::json;
use std::path::Path;
use std::time::Duration;
use steadyhand_core::action::{Action, Entry};
use steadyhand_core::page::{Look, Node, Observation, Target};
use steadyhand_core::surface::ReadBack;
use steadyhand_core::value::Value;
use steadyhand_core::{Code, Problem};
use steadyhand_remote::{LARGEST_FILE, Limits};

fn file(path: &Path) -> Entry {
    Entry { value: Value::File(path.into()), concealed: false }
}

#[tokio::test]
async fn commands_arrive_in_order_and_a_dropped_one_is_withdrawn() {
    let rig = Rig::start().await;
    let surface = rig.open().await.unwrap();
    surface.conceal(&["hunter2".into()]).await.unwrap();
    let picture = surface.screenshot();
    assert!(surface.act(&[Action::Back]).await[0].is_ok());
    assert_eq!(picture.await.as_deref(), Some(JPEG));
    tokio::select! {
        _ = surface.wait_for_change(Duration::MAX) => unreachable!(),
        () = rig.fakes.log.until("waiting") => {}
    }
    rig.fakes.log.until("withdrawn").await;
    assert_eq!(surface.export_session().await.unwrap().expose_secret(), "cookies");
    drop(surface);
    rig.fakes.log.until("closed").await;
    let expected = ["opened", "concealed hunter2", "pictured", "Back", "waiting", "withdrawn", "closed"];
    assert_eq!(rig.fakes.log.lines(), expected);
}

#[tokio::test]
async fn the_server_decides_and_hears_a_reply_once_before_its_redirect() {
    let rig = Rig::start().await;
    let surface = rig.open().await.unwrap();
    for path in ["/refuse", "/commit", "/private"] {
        assert!(surface.act(&visit(path)).await[0].is_ok());
    }
    surface.close().await;
    let heard = ["asked /refuse", "asked /commit", "replied 303", "asked /thanks", "asked /private"];
    assert_eq!(rig.heard.lines(), heard);
    let done = [
        "Refuse /refuse, connects: false",
        "Commit /commit, connects: true",
        "Send /private, connects: true",
        "ann:open sesame",
    ];
    assert_eq!(rig.fakes.log.lines()[1..5], done);
}

#[tokio::test]
async fn when_the_server_goes_silent_what_is_held_is_refused_and_the_surface_closed() {
    let rig =
        Rig::with(Fakes::new(true), Limits { silence: Duration::from_secs(3), ..Limits::default() }).await;
    let surface = rig.open().await.unwrap();
    let actions = visit("/hold");
    let (results, ()) = tokio::join!(surface.act(&actions), async {
        rig.heard.until("asked /hold").await;
        // Polls alone keep it open for longer than the silence, as while a person is asked.
        while rig.wire.carried.lock().len() < 12 {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        assert_eq!(rig.fakes.log.lines(), ["opened"]);
        rig.wire.cut.cancel();
    });
    assert_eq!(results[0].as_ref().unwrap_err().code, Code::ExecutorFailed);
    rig.fakes.log.until("Refuse /hold, connects: false").await;
    rig.fakes.log.until("closed").await;
}

#[tokio::test]
async fn a_commit_whose_executor_is_lost_is_told_as_lost() {
    let rig = Rig::start().await;
    let surface = rig.open().await.unwrap();
    let actions = visit("/commit-slowly");
    let (results, ()) = tokio::join!(surface.act(&actions), async {
        rig.fakes.log.until("Commit /commit-slowly, connects: true").await;
        rig.wire.cut.cancel();
    });
    assert_eq!(results[0].as_ref().unwrap_err().code, Code::ExecutorFailed);
    assert_eq!(rig.heard.lines(), ["asked /commit-slowly", "lost"]);
}

#[tokio::test]
async fn an_executor_cannot_pose_as_the_gate_show_the_secret_or_send_a_loop() {
    let rig = Rig::start().await;
    let failure = async |page| {
        *rig.fakes.page.lock() = page;
        rig.open().await.unwrap().observe(&Look::default()).await.unwrap_err()
    };
    let stale = Problem::new(Code::TargetStale, "It went away.");
    assert_eq!(failure(Err(stale.clone())).await, stale);
    for code in [Code::DomainNotAllowed, Code::ReviewDeclined, Code::BrowserFailed] {
        let problem = failure(Err(Problem::new(code, format!("No: {SECRET}")))).await;
        assert!(problem.code == Code::ExecutorFailed && !problem.message.contains(SECRET), "{problem}");
    }
    let nodes = vec![Node { parent: Some(0), ..Node::default() }];
    assert_eq!(failure(Ok(Observation { nodes, ..Observation::default() })).await.code, Code::ExecutorFailed);
}

#[tokio::test]
async fn files_travel_as_bytes_up_to_the_limit() {
    let (rig, folder) = (Rig::start().await, tempfile::tempdir().unwrap());
    let (scan, downloads) = (folder.path().join("scan.pdf"), folder.path().join("downloads"));
    let surface = rig.open().await.unwrap();
    surface.prepare(&downloads).await.unwrap();
    let act = async |action| surface.act(&[action]).await.remove(0);
    let upload = || Action::Set { target: Target(1), value: file(&scan) };
    let download = |size: usize| Action::Download { target: Target(size as u64), output: None };

    std::fs::write(&scan, "a scan").unwrap();
    assert_eq!(act(upload()).await.unwrap().shown.as_deref(), Some("a scan"));
    let there = rig.fakes.log.lines().remove(1);
    assert!(there.ends_with("scan.pdf") && !Path::new(&there).starts_with(folder.path()), "{there}");
    let read = surface.read_back(&[(Target(1), file(&scan))]).await.unwrap();
    assert!(matches!(&read[0], ReadBack::Differs(path) if !Path::new(path).starts_with(folder.path())));
    for name in ["receipt.pdf", "2-receipt.pdf"] {
        assert_eq!(act(download(3)).await.unwrap().download, Some(downloads.join(name)));
        assert_eq!(std::fs::read(downloads.join(name)).unwrap(), [7; 3]);
    }

    std::fs::File::create(&scan).unwrap().set_len(LARGEST_FILE as u64 + 1).unwrap();
    for (action, code) in
        [(upload(), Code::ValueNotAccepted), (download(LARGEST_FILE + 1), Code::DownloadFailed)]
    {
        let problem = act(action).await.unwrap_err();
        assert!(problem.code == code && problem.message.contains("20 MiB"), "{problem}");
    }
    surface.close().await;
    assert!(!Path::new(&there).exists());
}

#[tokio::test]
async fn the_executor_reads_no_path_that_a_call_names() {
    let (rig, own) = (Rig::start().await, tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&own, "the executor's own").unwrap();
    let surface = rig.call(json!({"call": "open", "protocol": 1})).await["ok"]["surface"].clone();
    let set = async |base64: Option<&str>| {
        let value = json!({"value": {"file": own.path()}, "concealed": false, "base64": base64});
        let ask = json!({"do": "act", "actions": [{"kind": "set", "target": 1, "value": value}]});
        let messages = json!([{"type": "ask", "id": 1, "ask": ask}]);
        rig.call(json!({"call": "send", "surface": surface, "messages": messages})).await;
        rig.call(json!({"call": "poll", "surface": surface})).await["ok"][0]["answer"].clone()
    };
    assert_eq!(set(None).await["error"]["code"], "EXECUTOR_FAILED");
    assert_eq!(set(Some("c2VudA==")).await["ok"][0]["ok"]["shown"], "sent");
    assert_eq!(std::fs::read_to_string(&own).unwrap(), "the executor's own");
}
