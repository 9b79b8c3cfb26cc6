//! The home is on a small disk of its own, which fills up in the middle of a batch.

use crate::claims_site::{Claims, filed, form, sheet};
use crate::service::client::{Server, claim_tool, eventually, text};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use steadyhand_testkit::{Response, Site};

const ROWS: usize = 8;
const INSIDE: &str = "TEST_HAS_ITS_OWN_MOUNTS";

/// Runs the calling test anew, in a mount namespace of its own.
fn with_own_mounts(test: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let mut again = Command::new("unshare");
    again.args(["--map-root-user", "--mount"]).arg(std::env::current_exe().unwrap());
    let output =
        again.args(["--exact", std::thread::current().name().unwrap()]).env(INSIDE, "1").output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains(" 1 passed"), "{said}");
}

#[derive(Clone, Copy, PartialEq)]
enum Moment {
    /// Before a row is claimed.
    AtTheForm,
    /// Between a row's claim and its settlement.
    AtTheSave,
}

/// A claims site whose desk has its home on a small disk.
struct Cramped {
    claims: Claims,
    ballast: PathBuf,
}

impl Cramped {
    /// The disk fills up at this moment of the third row.
    fn filling(when: Moment) -> Self {
        let plan = Arc::new(Mutex::new((0, PathBuf::new())));
        let planned = plan.clone();
        let at = move |now| {
            let (times, ballast) = &mut *planned.lock();
            *times += usize::from(now == when);
            if now == when && *times == 3 {
                let error = io::copy(&mut io::repeat(1), &mut File::create(ballast).unwrap()).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::StorageFull);
            }
        };
        let at_too = at.clone();
        let site = Site::builder().route("/new", move |_| {
            at(Moment::AtTheForm);
            Response::html(form("/save", ""))
        });
        let mut claims = Claims::on(site, move |book, request| {
            at_too(Moment::AtTheSave);
            book.save(request)
        });
        let disk = claims.desk.path("disk");
        fs::create_dir(&disk).unwrap();
        let mounted =
            Command::new("mount").args(["-t", "tmpfs", "-o", "size=32m", "tmpfs"]).arg(&disk).status();
        assert!(mounted.unwrap().success());
        claims.desk.set_env("STEADYHAND_HOME", disk.join("home").to_str().unwrap());
        plan.lock().1 = disk.join("ballast");
        Self { claims, ballast: disk.join("ballast") }
    }

    /// Work must have stopped by now.
    fn make_room(&self) -> usize {
        let sent = self.claims.book.sorted().len();
        assert!((2..=4).contains(&sent), "{sent} rows were sent");
        fs::remove_file(&self.ballast).unwrap();
        sent
    }

    fn assert_all_is_filed_once_and_recorded(&self) {
        assert_eq!(self.claims.book.sorted(), filed(1..=ROWS));
        let runs = self.claims.desk.steadyhand(&["runs", "list", "--json", "--status", "completed"]).lines();
        for number in 1001..=1000 + ROWS {
            let tells_of_it = |run: &Value| run["outputs"]["claim_number"] == format!("WC-{number}");
            assert!(runs.iter().any(tells_of_it), "no run tells of WC-{number}: {runs:#?}");
        }
        let audit = self.claims.desk.steadyhand(&["runs", "audit"]);
        assert_eq!(audit.code, Some(0), "{audit:#?}");
    }
}

impl Drop for Cramped {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(self.claims.desk.path("disk")).status();
    }
}

#[test]
fn the_command_line_stops_on_a_full_disk_and_goes_on_when_it_is_run_again() {
    with_own_mounts(|| {
        for moment in [Moment::AtTheForm, Moment::AtTheSave] {
            let cramped = Cramped::filling(moment);
            let (claims, desk) = (&cramped.claims, &cramped.claims.desk);
            let stopped = desk.write("rows.csv", sheet(1..=ROWS)).run_rows(&[]);
            assert_eq!(stopped.code, Some(1), "{stopped:#?}");
            assert!(
                stopped.stdout.contains("STORE_FAILED") && stopped.stdout.contains("disk"),
                "{stopped:#?}"
            );
            let still_full = desk.run_rows(&[]);
            assert!(still_full.code != Some(0) && !still_full.stderr.contains("panicked"), "{still_full:#?}");
            let sent = cramped.make_room();

            // With no `verify`, only the journal keeps these from being sent again.
            let endings = desk.run_rows(&[]).endings();
            let is_known = |ending: &String| ending == "skipped" || ending.starts_with("unknown");
            assert!(endings[..sent].iter().all(is_known), "{endings:?}");
            let last = claims.configure(&claims.verify()).run_rows(&[]);
            assert_eq!(last.code, Some(0), "{last:#?}");
            cramped.assert_all_is_filed_once_and_recorded();
        }
    });
}

#[test]
fn the_server_waits_on_a_full_disk_and_goes_on_once_there_is_room() {
    with_own_mounts(|| {
        for moment in [Moment::AtTheForm, Moment::AtTheSave] {
            let cramped = Cramped::filling(moment);
            let server = Server::start(&cramped.claims.desk);
            let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&cramped.claims, json!({}))));
            let batch = admin.start_batch(&tool, &sheet(1..=ROWS), json!({}));
            let readiness_becomes = |status| {
                eventually(|| match admin.raw("GET", "/readyz", Vec::new()) {
                    reply if reply.status == status => Ok(()),
                    reply => Err(reply.text()),
                })
            };
            readiness_becomes(503);
            let upload = admin.raw("POST", "/api/v1/uploads?name=more.csv", sheet([9]).into());
            assert!(!text(&upload.refused(503, "STORE_FAILED")["message"]).is_empty());
            // Long enough for rows to go out, if any were going to.
            std::thread::sleep(std::time::Duration::from_secs(5));
            cramped.make_room();

            readiness_becomes(200);
            assert_eq!(admin.reaches(&batch, "completed")["counts"], json!({"completed": ROWS}));
            let again = admin.start_batch(&tool, &sheet(1..=ROWS), json!({}));
            assert_eq!(admin.reaches(&again, "completed")["counts"], json!({"skipped": ROWS}));
            cramped.assert_all_is_filed_once_and_recorded();
        }
    });
}
