//! A home that a released version wrote, as `tests/homes/README.md` describes it.

use crate::harness::{Desk, Ran};
use crate::service::client::{Server, text};
use serde_json::json;
use std::path::Path;

const PASSPHRASE: &str = "a long passphrase";

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { std::fs::copy(from, to).map(drop).unwrap() }
    }
}

fn released() -> Desk {
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/homes/0.1"), &desk.path(""));
    desk
}

#[track_caller]
fn output(ran: Ran) -> String {
    assert_eq!(ran.code, Some(0), "{ran:#?}");
    ran.stdout
}

/// `desk` gets a backup of the home of `from`, and the tool file and sheet of `first`.
fn restore(desk: &Desk, from: &Desk, first: &Desk) -> Ran {
    desk.write("tool.yaml", first.read("tool.yaml")).write("rows.csv", first.read("rows.csv"));
    output(from.steadyhand_with_input(&["admin", "backup", "backup.zip"], PASSPHRASE));
    desk.steadyhand_with_input(&["admin", "restore", from.path("backup.zip").to_str().unwrap()], PASSPHRASE)
}

fn assert_whole(desk: &Desk) {
    let say = |arguments: &[&str]| output(desk.steadyhand(arguments));
    let audit =
        say(&["runs", "audit", "--head", "4834edb20005f2a122c573d4a8c5b5267dc8663fcb129902fd6a4a4d004885ac"]);
    assert!(audit.contains("runs: 3,") && audit.contains("screenshots: 6"), "{audit}");
    let filed = desk.run_rows(&[]).ended(&["skipped", "unknown OUTCOME_UNKNOWN"]).lines().remove(0);
    assert_eq!(filed["outputs"], json!({"claim_number": "WC-1001"}));
    say(&["runs", "export", text(&filed["run"]), "--out", "run.html"]);
    assert!(desk.read("run.html").contains("data:image/jpeg"));
    assert!(say(&["recipes", "show", "tool.yaml"]).contains("Submit"));
    assert!(desk.steadyhand(&["doctor"]).stdout.contains("can be read"));
    assert!(say(&["admin", "people"]).contains("rex@example.com"));

    let server = Server::start(desk);
    let mia = server.signed_in(json!({"email": "mia@example.com", "password": "made-up-password-of-mia"}));
    assert_eq!(mia.get("/credentials").items()[0]["username"], "mia");
    let agent = format!("/agents/{}", text(&mia.get("/agents").items()[0]["id"]));
    assert_eq!(mia.get(&format!("{agent}/computer-use-tools")).items()[0]["name"], "File repair");
    let batch = format!("{agent}/computer-use/batches/01a2d5ed-9bf6-74b9-bd82-a874523e3569");
    let results = mia.get(&format!("{batch}/results")).text();
    assert!(results.contains("SN-002,102,WC-1002,completed"), "{results}");
}

#[test]
fn a_released_home_opens_whole_and_survives_a_backup() {
    let (desk, restored) = (released(), Desk::new());
    assert_whole(&desk);
    output(restore(&restored, &desk, &desk));
    assert_whole(&restored);
}

#[cfg(feature = "full")]
#[test]
fn a_released_home_moves_into_postgres_and_s3_and_out_again() {
    use steadyhand_testkit::{MASTER_KEY, Postgres, Seaweed, shared_home};
    let (postgres, seaweed) = (Postgres::start(), Seaweed::start());
    let host = |key: &str| {
        let variables = shared_home(&postgres, &seaweed).into_iter();
        let desk = variables.fold(Desk::new(), |desk, (name, value)| desk.with_env(name, &value));
        desk.with_env("STEADYHAND_MASTER_KEY", key)
    };
    let (first, restorer) = (released(), host(MASTER_KEY));
    first.write("home/models.yaml", "# Ours\n{}\n");
    host("").steadyhand(&["runs", "list"]).refused("needs a master key");
    // A look at the empty home does not stand in the way.
    output(restorer.steadyhand(&["runs", "list"]));
    output(restore(&restorer, &first, &first));
    restore(&host(MASTER_KEY), &first, &first).refused("is not empty");

    let new_key = "ab".repeat(32);
    host(&new_key).steadyhand(&["runs", "list"]).refused("not that of the shared home");
    output(host(&format!("{new_key},{MASTER_KEY}")).steadyhand(&["admin", "rotate-key"]));
    restorer.steadyhand(&["runs", "list"]).refused("not that of the shared home");

    let (replica, folder) = (host(&new_key), Desk::new());
    output(restore(&folder, &replica, &first));
    replica.write("tool.yaml", first.read("tool.yaml")).write("rows.csv", first.read("rows.csv"));
    for desk in [&replica, &folder] {
        assert_whole(desk);
        assert_eq!(desk.read("home/models.yaml"), first.read("home/models.yaml"));
    }
    host(&new_key).store_credential("other.test", "bob", "made-up");
    assert!(output(replica.steadyhand(&["credentials", "remove", "other.test"])).contains("bob"));
    assert!(!replica.home().join("evidence.db").exists() && !replica.home().join("secrets").exists());
}
