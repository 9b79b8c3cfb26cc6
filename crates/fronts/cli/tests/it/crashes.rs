//! Kills and interruptions, at any moment.

use crate::claims_site::{Claims, filed, sheet};
use crate::harness::Ran;
use std::collections::HashSet;
use std::process::{Child, Command};
use std::time::Duration;
use steadyhand_testkit::Site;

const KILLS: usize = if cfg!(feature = "full") { 300 } else { 15 };
const BATCH: [&str; 5] = ["run", "tool.yaml", "--json", "--rows", "rows.csv"];

fn signal(name: &str, process: u32) {
    Command::new("kill").args([name, &process.to_string()]).output().unwrap();
}

/// The browsers that this run started.
fn children(parent: &Child) -> Vec<u32> {
    let listed =
        Command::new("pgrep").args(["-P", &parent.id().to_string(), "-f", "user-data-dir"]).output().unwrap();
    String::from_utf8(listed.stdout).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

fn await_post(site: &Site, serial: &str) {
    assert!(site.wait_for(Site::PATIENCE, |request| request.field("serial") == Some(serial)).is_some());
}

#[test]
fn kills_at_seeded_moments_file_no_row_twice_and_lose_none() {
    let claims = Claims::answering(|book, request| book.save(request).after(Duration::from_millis(15)));
    let mut random = fastrand::Rng::with_seed(20_270_101);
    let mut rows = 0;
    let mut unknown = HashSet::new();
    for kill in 0..KILLS {
        // Five rows are always waiting, so that each kill lands in real work.
        rows = rows.max(claims.book.sorted().len() + unknown.len() + 5);
        let mut order: Vec<usize> = (1..=rows).collect();
        random.shuffle(&mut order);
        claims.desk.write("rows.csv", sheet(order));
        let seen = claims.site.requests().len();
        let mut child = claims.desk.spawn(&BATCH);
        // Its lines are not needed, and a full pipe would hold it up.
        drop(child.stdout.take());
        // Timed from the site's own traffic, the moments cover every phase on a fast or a slow machine.
        let wanted = seen + random.usize(0..5);
        while claims.site.requests().len() < wanted && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        let scale = random.u32(10..18);
        std::thread::sleep(Duration::from_micros(random.u64(0..1 << scale)));
        let victims = if kill % 3 == 0 { children(&child) } else { vec![child.id()] };
        victims.into_iter().for_each(|victim| signal("-KILL", victim));
        Ran::of(child);

        let listed = claims.desk.steadyhand(&["runs", "list", "--json", "--status", "unknown"]);
        let now: HashSet<String> =
            listed.lines().iter().map(|run| run["run"].as_str().unwrap().to_owned()).collect();
        assert!(
            now.difference(&unknown).count() <= 1,
            "kill {kill} left more than the row in flight unknown"
        );
        unknown = now;
    }
    let before_verify = claims.desk.run_rows(&[]).endings();
    assert_eq!(before_verify.iter().filter(|ending| ending.starts_with("unknown")).count(), unknown.len());
    println!("{KILLS} kills over {rows} rows left {} unknown", unknown.len());

    let last = claims.configure(&claims.verify()).run_rows(&[]);
    assert_eq!(last.code, Some(0), "{last:#?}");
    // The site's record sorts as text, which differs from row order past 999.
    let mut expected = filed(1..=rows);
    expected.sort();
    assert_eq!(claims.book.sorted(), expected);
    assert!(claims.desk.steadyhand(&["runs", "list", "--json", "--status", "running"]).lines().is_empty());
    assert_eq!(claims.desk.steadyhand(&["runs", "audit"]).code, Some(0));
}

#[test]
fn a_kill_just_after_a_submit_leaves_that_row_unknown_wherever_it_moves() {
    let claims = Claims::answering(|book, request| {
        book.save(request).after(Duration::from_secs(if request.field("serial") == Some("SN-002") {
            600
        } else {
            0
        }))
    });
    let child = claims.desk.write("rows.csv", sheet(1..=3)).spawn(&BATCH);
    await_post(&claims.site, "SN-002");
    signal("-KILL", child.id());
    Ran::of(child);

    claims.desk.write("rows.csv", sheet([2, 3, 1])).run_rows(&[]).ended(&[
        "unknown OUTCOME_UNKNOWN",
        "completed",
        "skipped",
    ]);
    assert_eq!(claims.book.sorted(), filed(1..=3));
}

#[test]
fn a_stop_finishes_the_row_that_was_sent_writes_the_sheet_and_leaves_nothing_behind() {
    for name in ["-INT", "-TERM"] {
        let mut claims = Claims::answering(|book, request| book.save(request).after(Duration::from_secs(2)));
        let temporary = claims.desk.path("tmp");
        std::fs::create_dir(&temporary).unwrap();
        claims.desk = claims.desk.with_env("TMPDIR", temporary.to_str().unwrap());
        let child =
            claims.desk.write("rows.csv", sheet(1..=3)).spawn(&[&BATCH[..], &["--out", "out.csv"]].concat());
        await_post(&claims.site, "SN-001");
        let browsers = children(&child);
        signal(name, child.id());

        assert_eq!(
            Ran::of(child).ended(&["completed", "cancelled CANCELLED", "cancelled CANCELLED"]).code,
            Some(1)
        );
        assert!(claims.desk.read("out.csv").contains("SN-001,101,WC-1001,completed"));
        assert_eq!(std::fs::read_dir(temporary).unwrap().count(), 0);
        assert!(
            !Command::new("kill").args(["-0", &browsers[0].to_string()]).output().unwrap().status.success()
        );
    }
}
