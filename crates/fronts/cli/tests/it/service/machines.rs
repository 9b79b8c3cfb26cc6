//! Registered machines: tokens, the two switches, the queue, and connections.

use super::client::{Server, claim_tool, eventually, text};
use super::workers::{Registered, Worker};
use crate::claims_site::{Claims, filed};
use crate::harness::Desk;
use serde_json::json;

#[test]
fn a_machine_takes_its_queue_in_order_once_it_is_registered_and_enabled() {
    let (claims, there) = (Claims::plain(), Desk::new());
    let server = Server::start(&claims.desk);
    let (admin, to_server) = (&server.admin, ["--server", &server.url]);
    let machine = Registered::new(admin, "machines", "Back office");
    let tool = admin.make(claim_tool(&claims, json!({"machine": "back office"})));
    let runs = [1, 2, 3].map(|row| admin.start(&tool, row));
    let standing = |run: &str| admin.get(run).data()["queue"].take();
    assert_eq!(runs.each_ref().map(|run| standing(run)["state"].take()), ["next_to_run", "queued", "queued"]);
    assert!(text(&standing(&runs[0])["why"]).contains("No worker has registered"));

    let worker = Worker::start(&there, &machine.token, &to_server);
    let account = machine.has_workers(admin, 1)["workers"][0]["account"].take();
    assert!(text(&standing(&runs[0])["why"]).contains("not enabled"));
    let (code, said) = Worker::start(&Desk::new(), &machine.token, &to_server).ending();
    assert!(code == Some(2) && said.contains("used"), "{said}");
    assert_eq!(admin.post(&format!("{}/cancel", runs[1]), json!({})).data()["status"], "cancelled");
    assert!(claims.site.requests().is_empty());

    admin.send("PATCH", &machine.path, json!({"enabled": true})).data();
    let [first, last] = [&runs[0], &runs[2]].map(|run| admin.reaches(run, "completed"));
    assert_eq!((claims.book.sorted(), &first["outputs"]["claim_number"]), (filed([1, 3]), &json!("WC-1001")));
    let time = |time: &serde_json::Value| text(time).parse::<jiff::Timestamp>().unwrap();
    assert!(
        time(&first["steps"].as_array().unwrap().last().unwrap()["started_at"]) < time(&last["started_at"])
    );
    assert_eq!(first["ran_on"], json!({"machine": "Back office", "account": account}));
    assert_eq!(first["steps"][0]["result"], format!("runs as the account {}", text(&account)));
    let events = admin.get(&format!("{}/events", machine.path)).items();
    let count = |what: &str| events.iter().filter(|event| event["what"] == what).count();
    assert_eq!(["connected", "queued", "started", "ended"].map(count), [1, 3, 2, 3]);
    let ended =
        events.iter().filter(|event| event["what"] == "ended" && event["agent_id"] == first["agent_id"]);
    assert_eq!(
        Vec::from_iter(ended.map(|event| text(&event["outcome"]))),
        ["completed", "completed", "cancelled"]
    );
    assert_eq!(first["steps"][0]["reason"], format!("Runs on Back office as {}.", text(&account)));
    there.steadyhand(&["worker", "--server", &server.url]).refused("already running from this home");
    there
        .steadyhand(&["worker", "--server", &server.url.replace("127.0.0.1", "localhost")])
        .refused("another address");

    drop(worker);
    machine.comes_to(admin, |now| now["state"] == "offline");
    let mut kept: Vec<_> = there.home().read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    kept.retain(|file| file.metadata().unwrap().len() > 0);
    assert!(kept.len() == 1 && kept[0].extension().unwrap() == "key", "{kept:?}");
    let worker = Worker::start(&there, "", &to_server);
    machine.comes_to(admin, |now| now["state"] == "ready");
    admin.post(&format!("{}/token", machine.path), json!({})).data();
    let (code, said) = worker.ending();
    assert!(code == Some(2) && said.contains("revoked"), "{said}");
    assert_eq!(machine.has_workers(admin, 0)["state"], "revoked");
    let events = admin.get(&format!("{}/events", machine.path)).items();
    let left = events.iter().filter(|event| event["what"] == "disconnected");
    assert_eq!(Vec::from_iter(left.map(|event| text(&event["outcome"]))), ["revoked", "lost"]);
}

#[test]
fn a_run_on_a_machine_can_be_watched_answered_and_stopped() {
    let (claims, there) = (Claims::plain(), Desk::new());
    let server = Server::start(&claims.desk);
    let (admin, machine) = (&server.admin, Registered::enabled(&server.admin, "machines", "Desk"));
    let _worker = Worker::start(&there, &machine.token, &["--server", &server.url]);
    watch_answer_and_stop(&claims, admin, admin, "Desk");
}

/// `other` may be another replica than the one that has the run.
pub fn watch_answer_and_stop(
    claims: &Claims,
    starter: &super::client::Client,
    other: &super::client::Client,
    machine: &str,
) {
    let confirming = json!({"machine": machine, "guardrails": {"require_confirmation": ["submit"]}});
    let tool = starter.make(claim_tool(claims, confirming));
    let run = starter.start(&tool, 901);
    other.reaches(&run, "needs_input");
    assert!(other.get(&format!("{run}/screen")).bytes.starts_with(&[0xff, 0xd8]));
    other.post(&format!("{run}/screen"), json!({"kind": "key", "keys": "Tab"})).refused(409, "CONFLICT");
    other.post(&format!("{run}/confirm"), json!({"confirmed": true})).data();
    other.reaches(&run, "completed");
    let stopped = starter.start(&tool, 902);
    other.reaches(&stopped, "needs_input");
    other.post(&format!("{stopped}/cancel"), json!({})).data();
    assert!(text(&other.reaches(&stopped, "cancelled CANCELLED")["error"]["message"]).contains("by admin"));
    assert_eq!(claims.book.sorted(), filed([901]));

    let steps = format!("Open {}.\nWait for \"Handed over\".", claims.site.url("/new"));
    let waiting = json!({"name": "Wait", "description": "Waits.", "instructions": steps, "machine": machine});
    let (tool, opened) = (starter.make(waiting), claims.site.requests_to("/new").len());
    let run = starter.post(&tool.runs, json!({"tool_id": tool.id})).path_in(&tool.runs);
    eventually(|| (claims.site.requests_to("/new").len() > opened).then_some(()).ok_or_else(String::new));
    for gesture in
        [json!({"kind": "take_over"}), json!({"kind": "key", "keys": "Tab"}), json!({"kind": "hand_back"})]
    {
        other.post(&format!("{run}/screen"), gesture).data();
    }
    other.post(&format!("{run}/cancel"), json!({})).data();
    assert!(other.reaches(&run, "cancelled CANCELLED")["steps"].to_string().contains("handed back after 1"));
}

#[test]
fn a_run_needs_its_own_connection_and_waits_only_so_long() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let (maker, user) = (server.person("mia", "maker"), server.person("uma", "user"));
    let machine = Registered::enabled(&maker, "machines", "Desk");
    let clash = maker.post("/pools", json!({"name": "desk"})).refused(409, "CONFLICT");
    assert!(text(&clash["message"]).contains("The machine Desk has that name"));
    let tool = maker.make(claim_tool(&claims, json!({"machine": "Desk", "run_as": "user"})));
    maker.send("PUT", &format!("{}/sharing", tool.path), json!({"people": ["uma@example.com"]})).data();
    let connection = format!("{}/connection", machine.path);
    user.post(&connection, json!({})).refused(404, "NOT_FOUND");
    let refusal = user.try_to_start(&tool, 1, json!({})).refused(403, "FORBIDDEN");
    assert!(text(&refusal["message"]).contains("Ask its owner, mia@example.com"));
    maker
        .send("PATCH", &machine.path, json!({"shared_with": ["Uma@example.com"], "queue_seconds": 1}))
        .data();
    let refusal = user.try_to_start(&tool, 1, json!({})).refused(403, "FORBIDDEN");
    assert!(text(&refusal["message"]).contains("no connection to it. To connect"));

    user.post(&connection, json!({})).data();
    let run = user.reaches(&user.start(&tool, 1), "failed NO_MACHINE");
    assert!(text(&run["error"]["message"]).contains("No worker has registered"), "{run:#}");
    maker.send("PATCH", &machine.path, json!({"queue_seconds": 600})).data();
    let waiting = user.start(&tool, 1);
    maker.send("DELETE", &machine.path, json!({})).data();
    user.reaches(&waiting, "failed NO_MACHINE");
    user.try_to_start(&tool, 1, json!({})).refused(422, "NO_MACHINE");
    assert!(claims.site.requests().is_empty());
}

#[test]
fn a_worker_is_refused_without_tls_a_token_or_a_recent_version() {
    let desk = Desk::new().with_env("STEADYHAND_WORKER_TOKEN", "shp_unused");
    desk.steadyhand(&["worker", "--server", "http://steadyhand.invalid"]).refused("https://");
    let server = Server::start(&desk);
    Desk::new().steadyhand(&["worker", "--server", &server.url]).refused("STEADYHAND_WORKER_TOKEN");

    desk.steadyhand(&["worker", "--server", "127.0.0.1:8730"]).refused("write it as https://127.0.0.1:8730");
    desk.steadyhand(&["worker", "--server", &server.url.replace("http:", "https:")]).refused("use http://");

    let pool = Registered::new(&server.admin, "pools", "Pool");
    let worker = Worker::start(&desk, &pool.token, &["--server", &server.url]);
    pool.has_workers(&server.admin, 1);
    server.set(json!({"oldest_worker": "0.10.0"}));
    let (code, said) = worker.ending();
    assert!(code == Some(2) && said.contains("0.10.0 or later"), "{said}");
    let hello = "/worker?version=0.9.9&host=a&account=b&platform=c";
    let refusal = server.stranger().bearing(&pool.token).get(hello).refused(403, "FORBIDDEN");
    assert!(text(&refusal["message"]).contains("0.10.0 or later"));
    server.stranger().bearing("shp_wrong").get(hello).refused(401, "UNAUTHENTICATED");
    server.stranger().bearing(&pool.token).get("/machines").refused(401, "UNAUTHENTICATED");
    server.stranger().raw("POST", "/replica?pass=guess", Vec::new()).refused(401, "UNAUTHENTICATED");
}

#[cfg(target_os = "linux")]
#[test]
fn starting_at_sign_in_is_arranged_and_undone() {
    let mut desk = Desk::new().with_env("STEADYHAND_WORKER_TOKEN", "shp_unknown");
    desk.set_env("XDG_CONFIG_HOME", &desk.path("config").display().to_string());
    let server = Server::start(&desk);
    let entry = desk.path("config/autostart/steadyhand-worker.desktop");
    let flags = ["worker", "--server", &server.url, "--most", "2", "--least", "0", "--autostart"];
    desk.steadyhand(&[&flags[..], &["sign-in"]].concat()).refused("does not know this worker");
    let written = std::fs::read_to_string(&entry).unwrap();
    assert!(
        written.contains(&format!("\"--server={}/\" \"--most=2\"", server.url)) && !written.contains("shp_")
    );
    desk.steadyhand(&["worker", "--autostart", "sign-in"]).refused("--server");
    assert_eq!(
        Desk::new()
            .with_env("XDG_CONFIG_HOME", &desk.path("config").display().to_string())
            .steadyhand(&["worker", "--autostart", "off"])
            .code,
        Some(0)
    );
    assert!(!entry.exists());
}
