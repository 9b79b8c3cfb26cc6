//! Schedules, webhooks and watched folders.

use super::client::{Client, Made, Reply, Server, claim_tool, eventually, text};
use crate::claims_site::{Claims, filed, sheet};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use std::fs;
use steadyhand_core::signature;

fn add(maker: &Client, tool: &Made, on: Value, more: Value) -> Reply {
    let mut trigger = json!({"name": "Claims", "on": on, "tool_id": tool.id});
    trigger.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    maker.post(&format!("{}/triggers", tool.agent()), trigger)
}

fn path_of(trigger: &Value) -> String {
    format!("/agents/{}/triggers/{}", text(&trigger["agent_id"]), text(&trigger["id"]))
}

fn deliver(server: &Server, trigger: &Value, id: &str, body: Value) -> Reply {
    let headers = signature::sign(
        &[text(&trigger["secret"]).into()],
        id,
        Timestamp::now(),
        body.to_string().as_bytes(),
    );
    let sender = headers.iter().fold(server.stranger(), |sender, (name, value)| sender.with(name, value));
    sender.post(&format!("/hooks/{}", text(&trigger["id"])), body)
}

/// Oldest first, once there are at least `count` and each has started something or failed.
fn firings(server: &Server, trigger: &Value, count: usize) -> Vec<Value> {
    eventually(|| {
        let all = server.admin.get(&format!("{}/firings", path_of(trigger))).items();
        let is_finished = |own: &Value| !own["started"].is_null() || !own["error"].is_null();
        if all.len() >= count && all.iter().all(is_finished) {
            Ok(all.into_iter().rev().collect())
        } else {
            Err(json!(all).to_string())
        }
    })
}

#[test]
fn each_kind_fires_once_across_kills() {
    let claims = Claims::plain();
    let (server, inbox) = (Server::start(&claims.desk), claims.desk.path("inbox"));
    fs::create_dir(&inbox).unwrap();
    // The gate stops its runs. It has no part in how many there are.
    let tool = server.admin.make(claim_tool(&claims, json!({"access": {"websites": ["nowhere.localhost"]}})));
    server.set(json!({"watched_folders": [inbox]}));
    let folder =
        add(&server.admin, &tool, json!({"kind": "folder", "path": inbox, "quiet_seconds": 1}), json!({}))
            .data();
    let hook = add(&server.admin, &tool, json!({"kind": "webhook"}), json!({})).data();
    let due = (Timestamp::now() + SignedDuration::from_secs(4)).in_tz("Asia/Kathmandu").unwrap();
    let daily = json!({"kind": "schedule", "cron": due.strftime("%-S %-M %-H * * *").to_string(), "time_zone": "Asia/Kathmandu"});
    let schedule =
        add(&server.admin, &tool, daily, json!({"inputs": {"serial_number": "SN-001", "amount": 101}}))
            .data();
    let event = json!({"serial_number": "SN-002", "amount": 102});
    let first = deliver(&server, &hook, "event-1", event.clone()).data();
    drop(server);

    fs::write(inbox.join("monday.csv"), sheet([3])).unwrap();
    eventually(|| (Timestamp::now() > due.timestamp()).then_some(()).ok_or_else(String::new));
    let server = Server::start(&claims.desk);
    assert_eq!(firings(&server, &schedule, 1)[0]["occasion"], schedule["next_at"]);
    firings(&server, &folder, 1);
    drop(server);

    let server = Server::start(&claims.desk);
    assert_eq!(deliver(&server, &hook, "event-1", event).data(), first);
    // By the time that this is taken, the old sheet and the schedule have been looked at again.
    fs::write(inbox.join("tuesday.csv"), sheet([4])).unwrap();
    let occasions: Vec<Value> =
        firings(&server, &folder, 2).iter().map(|own| own["occasion"].clone()).collect();
    assert_eq!(occasions, ["monday.csv", "tuesday.csv"]);
    assert_eq!([&schedule, &hook].map(|own| firings(&server, own, 1).len()), [1, 1]);
    let mut runs = server.admin.get(&tool.runs).items();
    runs.retain(|run| run["batch_id"].is_null());
    assert_eq!((runs.len(), server.admin.get(&tool.batches).items().len()), (2, 2));
    assert!(runs.iter().all(|run| run["unattended"] == true));
}

#[test]
fn a_webhook_takes_only_what_is_signed_and_acts_as_its_maker() {
    let claims = Claims::plain();
    let server = Server::start(&claims.desk);
    let maker = server.person("mia", "maker");
    let tool = maker.make(claim_tool(&claims, json!({})));
    let hook = add(&maker, &tool, json!({"kind": "webhook"}), json!({"inputs": {"amount": 101}})).data();
    let (path, event) = (
        path_of(&hook),
        json!({"type": "claim", "data": {"Serial number": "SN-001", "Amount": 9, "shop": 4}}),
    );
    assert!(!maker.get(&path).text().contains("whsec_"));
    server
        .stranger()
        .post(&format!("/hooks/{}", text(&hook["id"])), event.clone())
        .refused(401, "UNAUTHENTICATED");
    deliver(&server, &hook, "a", json!([])).refused(422, "INVALID_INPUT");
    deliver(&server, &hook, "b", json!({})).refused(422, "INVALID_INPUT");
    let run = deliver(&server, &hook, "c", event.clone()).data()["started"]["id"].clone();
    assert_eq!(
        maker.reaches(&format!("{}/{}", tool.runs, text(&run)), "completed")["requester"],
        "mia@example.com"
    );

    let renewed = maker.post(&format!("{path}/secret"), json!({})).data();
    deliver(&server, &hook, "d", event.clone()).refused(401, "UNAUTHENTICATED");
    maker.send("PATCH", &path, json!({"enabled": false})).data();
    deliver(&server, &renewed, "d", event.clone()).refused(403, "FEATURE_DISABLED");

    let asking = json!({"tool_id": null, "request": "File a warranty claim."});
    let asking = add(&maker, &tool, json!({"kind": "webhook"}), asking).data();
    let started = deliver(&server, &asking, "a", json!({"serial_number": "SN-002", "amount": 102})).data();
    maker
        .reaches(&format!("{}/conversations/{}", tool.agent(), text(&started["started"]["id"])), "completed");
    assert_eq!(claims.book.sorted(), filed(1..=2));
    assert_eq!(maker.get(&path_of(&asking)).data()["is_failing"], false);
    deliver(&server, &asking, "lacking", json!({})).data();
    let failing = eventually(|| {
        let now = maker.get(&path_of(&asking)).data();
        if now["is_failing"] == true { Ok(now) } else { Err(now.to_string()) }
    });
    assert!(text(&failing["last_firing"]["why"]["message"]).contains("Nobody is there"), "{failing:#}");

    let theirs = add(&server.admin, &tool, json!({"kind": "webhook"}), json!({})).data();
    maker.post(&format!("{}/secret", path_of(&theirs)), json!({})).refused(403, "FORBIDDEN");
    assert_eq!(
        claims.desk.steadyhand(&["admin", "change", "mia@example.com", "--role", "user"]).code,
        Some(0)
    );
    deliver(&server, &asking, "b", event).refused(403, "FORBIDDEN");
}

#[test]
fn a_folder_must_be_allowed_and_gives_up_only_whole_sheets() {
    let claims = Claims::plain();
    let (server, inbox) = (Server::start(&claims.desk), claims.desk.path("inbox"));
    fs::create_dir(&inbox).unwrap();
    let tool = server.admin.make(claim_tool(&claims, json!({})));
    let watch = |path| {
        add(&server.admin, &tool, json!({"kind": "folder", "path": path, "quiet_seconds": 1}), json!({}))
    };
    watch(inbox.clone()).refused(422, "FILE_NOT_ALLOWED");
    server.set(json!({"watched_folders": [inbox]}));
    watch(inbox.join("..")).refused(422, "FILE_NOT_ALLOWED");

    for (name, content) in
        [("open.csv", sheet([7])), ("~$open.csv", sheet([8])), ("next.csv.part", sheet([9]))]
    {
        fs::write(inbox.join(name), content).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        claims.desk.write("other.csv", sheet([6])).path("other.csv"),
        inbox.join("link.csv"),
    )
    .unwrap();
    let whole = sheet(1..=2);
    fs::write(inbox.join("claims.csv"), &whole[..whole.len() - 2]).unwrap();
    fs::write(inbox.join("wrong.csv"), "Serial number,Amount\nSN-005,lots\n").unwrap();
    let trigger = watch(inbox.clone()).data();
    let wrong = firings(&server, &trigger, 1);
    fs::write(inbox.join("claims.csv"), whole).unwrap();
    assert_eq!([&wrong[0]["occasion"], &wrong[0]["error"]["code"]], ["wrong.csv", "INVALID_SHEET"]);
    let batch = firings(&server, &trigger, 2)[1]["started"]["id"].clone();
    server.admin.reaches(&format!("{}/{}", tool.batches, text(&batch)), "completed");
    assert_eq!((claims.book.sorted(), firings(&server, &trigger, 2).len()), (filed(1..=2), 2));

    server.set(json!({"watched_folders": []}));
    assert!(text(&server.admin.get(&path_of(&trigger)).data()["trouble"]).contains("watched_folders"));
}

#[cfg(feature = "full")]
#[test]
fn two_replicas_fire_once_though_one_is_killed() {
    use steadyhand_testkit::{Postgres, Seaweed, shared_home};
    let (postgres, seaweed, claims) = (Postgres::start(), Seaweed::start(), Claims::plain());
    let desks = [(); 2].map(|()| {
        let variables = shared_home(&postgres, &seaweed).into_iter();
        variables.fold(crate::harness::Desk::new(), |desk, (name, value)| desk.with_env(name, &value))
    });
    let ([one, other], inbox) = (desks.each_ref().map(Server::start), claims.desk.path("inbox"));
    fs::create_dir(&inbox).unwrap();
    one.set(json!({"watched_folders": [inbox]}));
    let tool = one.admin.make(claim_tool(&claims, json!({"access": {"websites": ["nowhere.localhost"]}})));
    let event = json!({"serial_number": "SN-001", "amount": 101});
    let due = (Timestamp::now() + SignedDuration::from_secs(15)).strftime("%-S %-M %-H * * *").to_string();
    let [schedule, folder, hook] = [
        json!({"kind": "schedule", "cron": due, "time_zone": "UTC"}),
        json!({"kind": "folder", "path": inbox, "quiet_seconds": 1}),
        json!({"kind": "webhook"}),
    ]
    .map(|on| {
        let more = if on["kind"] == "schedule" { json!({"inputs": event}) } else { json!({}) };
        add(&one.admin, &tool, on, more).data()
    });
    for row in 1..=5 {
        fs::write(inbox.join(format!("{row}.csv")), sheet([row])).unwrap();
        std::thread::scope(|scope| {
            for replica in [&one, &other] {
                let (hook, event) = (&hook, event.clone());
                scope.spawn(move || deliver(replica, hook, &row.to_string(), event).data());
            }
        });
    }
    firings(&other, &schedule, 1);
    drop(one);

    fs::write(inbox.join("6.csv"), sheet([6])).unwrap();
    let fired =
        [(&folder, 6), (&hook, 5), (&schedule, 1)].map(|(own, least)| firings(&other, own, least).len());
    let mut runs = other.admin.get(&tool.runs).items();
    runs.retain(|run| run["batch_id"].is_null());
    assert_eq!((fired, runs.len(), other.admin.get(&tool.batches).items().len()), ([6, 5, 1], 6, 6));
}

#[cfg(feature = "full")]
#[test]
fn the_owner_of_a_failing_trigger_gets_a_mail() {
    let (claims, mailpit) = (Claims::plain(), steadyhand_testkit::Mailpit::start());
    let server = Server::start(&claims.desk);
    server.set(json!({"mail": {"host": "127.0.0.1", "port": mailpit.smtp_port(), "security": "none", "from": "steadyhand@example.com"}}));
    let maker = server.person("mia", "maker");
    let tool = maker.make(claim_tool(&claims, json!({})));
    let asking = json!({"tool_id": null, "request": "File a warranty claim for serial number SN-001."});
    deliver(&server, &add(&maker, &tool, json!({"kind": "webhook"}), asking).data(), "a", json!({})).data();
    let mail = mailpit.wait_for(1).remove(0);
    assert_eq!(
        (mail.to.as_str(), mail.subject.as_str()),
        ("mia@example.com", "The trigger Claims has failed")
    );
    assert!(mail.text.contains("INVALID_INPUT") && !mail.text.contains("SN-001"), "{}", mail.text);
}
