//! Moving a home into real PostgreSQL and SeaweedFS.

use super::client::{Server, claim_tool};
use super::workers::Registered;
use crate::claims_site::Claims;
use crate::harness::Desk;
use serde_json::json;
use steadyhand_testkit::{Postgres, Seaweed, shared_home};

const PASSPHRASE: &str = "a long enough passphrase\n";

#[test]
fn a_folder_that_has_moved_does_not_open_its_old_records() {
    let (claims, postgres, seaweed) = (Claims::plain(), Postgres::start(), Seaweed::start());
    let (old, server) = (&claims.desk, Server::start(&claims.desk));
    Registered::enabled(&server.admin, "machines", "Desk");
    server.admin.start(&server.admin.make(claim_tool(&claims, json!({"machine": "Desk"}))), 1);
    drop(server);
    let backup = old.path("home.zip").display().to_string();
    assert_eq!(old.steadyhand_with_input(&["admin", "backup", &backup], PASSPHRASE).code, Some(0));

    let mut moved = Desk::new().with_env("STEADYHAND_HOME", &old.home().display().to_string());
    shared_home(&postgres, &seaweed).iter().for_each(|(name, value)| moved.set_env(name, value));
    let restored = moved.steadyhand_with_input(&["admin", "restore", &backup, "--keep-queue"], PASSPHRASE);
    assert!(restored.stdout.contains("1 queued run or batch kept"), "{restored:#?}");
    old.steadyhand(&["serve", "--listen", "127.0.0.1:0"]).refused("have moved to a shared home");
    old.run(crate::claims_site::ONE_ROW).refused("moved.txt");
    assert!(claims.site.requests().is_empty());

    std::fs::remove_file(old.home().join("moved.txt")).unwrap();
    moved
        .with_env("STEADYHAND_S3_URL", "s3://absent")
        .steadyhand(&["runs", "list"])
        .refused("does not exist. Make it first");
    assert_eq!(old.steadyhand(&["runs", "list"]).code, Some(0));
}
