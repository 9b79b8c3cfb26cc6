//! How a batch starts, paces itself and stops.

use crate::claims_site::{Book, Claims, ONE_ROW, filed, form, sheet};
use crate::harness::Desk;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::{Duration, Instant};
use steadyhand_testkit::{Response, Site};

#[test]
fn the_demo_files_its_sheet_and_leaves_files_to_copy() {
    let desk = Desk::new();
    let ran = desk.steadyhand(&["demo"]);
    assert_eq!(ran.code, Some(0), "{ran:#?}");
    assert_eq!(ran.stdout.matches("claim_number: WC-").count(), 38);
    assert!(
        ran.stderr.contains("38 skipped, 2 failed") && desk.path("steadyhand-demo/results.xlsx").exists()
    );
    assert_eq!(desk.steadyhand(&["check", "steadyhand-demo/claim.yaml"]).code, Some(0));
    assert_eq!(desk.steadyhand(&["runs", "audit"]).code, Some(0));
}

#[test]
fn every_step_is_recorded_with_its_place_and_picture() {
    let claims = Claims::plain();
    let line = claims.desk.run(ONE_ROW).ended(&["completed"]).only();
    let steps = claims.desk.steps_of(&line);
    let kinds: Vec<_> = steps.iter().map(|step| step["kind"].as_str().unwrap()).collect();

    assert_eq!(kinds, ["navigate", "type", "type", "click", "submit", "extract", "finish"]);
    assert_eq!((&line["steps"], &line["row"], &line["model_calls"]), (&7.into(), &1.into(), &0.into()));
    assert!(steps[3]["point"]["x"].is_number() && steps[3]["reason"].as_str().unwrap().contains("Submit"));
    for step in steps {
        assert!(
            std::fs::read(step["screenshot"].as_str().unwrap_or_else(|| panic!("{step}")))
                .unwrap()
                .starts_with(&[0xff, 0xd8]),
            "{step}"
        );
    }
}

#[test]
fn the_whole_sheet_is_checked_before_the_first_row() {
    let claims = Claims::plain();
    claims.desk.write("rows.csv", "Serial number,Amount\nSN-001,101\nSN-002,lots\n,103\n");
    claims.desk.run_rows(&[]).refused("B3").refused("A4");
    assert_eq!(claims.site.connections(), 0);

    let ran = claims.desk.run_rows(&["--skip-invalid", "--out", "out.csv"]);
    assert_eq!(ran.ended(&["completed", "failed INVALID_INPUT", "failed INVALID_INPUT"]).code, Some(1));
    claims.desk.write(
        "fixed.csv",
        claims.desk.read("out.csv").replacen("lots", "102", 1).replace("\n,103", "\nSN-003,103"),
    );
    claims.desk.run(&["--rows", "fixed.csv"]).ended(&["skipped", "completed", "completed"]);
    assert_eq!(claims.book.sorted(), filed(1..=3));
}

#[test]
fn steps_that_could_never_run_are_refused_before_the_browser_starts() {
    let claims = Claims::plain();
    for (step, words) in
        [("Enter {colour} in Colour.", "colour"), ("Double the amount.", "Double the amount")]
    {
        let steps = claims.steps().replace("Select Submit.", &format!("{step} Select Submit."));
        claims.desk.tool(&steps, crate::claims_site::DECLARATIONS).run(ONE_ROW).refused(words);
    }
    assert_eq!(claims.site.connections(), 0);
}

#[test]
fn like_failures_in_a_row_stop_the_batch() {
    let claims = Claims::answering(|_, _| Response::html("Down for maintenance").status(503));
    let ran = claims.desk.write("rows.csv", sheet(1..=30)).run_rows(&[]);
    assert_eq!(ran.endings()[4..6], ["unknown OUTCOME_UNKNOWN", "cancelled BATCH_STOPPED"]);
    assert_eq!(claims.site.posts("/save").len(), 5);
}

#[test]
fn retry_after_is_honoured_for_pages_and_commits() {
    let arrivals = Arc::new(Mutex::new(Vec::new()));
    let (at_form, at_save) = (arrivals.clone(), arrivals.clone());
    let throttle_at = |arrivals: &Mutex<Vec<Instant>>, turn: usize| {
        let mut arrivals = arrivals.lock();
        arrivals.push(Instant::now());
        (arrivals.len() == turn).then(|| Response::html("Slow down").status(429).header("retry-after", "1"))
    };
    let builder = Site::builder().route("/new", move |_| {
        throttle_at(&at_form, 1).unwrap_or_else(|| Response::html(form("/save", "")))
    });
    let claims = Claims::on(builder, move |book, request| {
        throttle_at(&at_save, 3).unwrap_or_else(|| book.save(request))
    });
    claims.desk.run(ONE_ROW).ended(&["completed"]);

    let arrivals = arrivals.lock();
    assert!([0, 2].iter().all(|&turn| arrivals[turn + 1] - arrivals[turn] >= Duration::from_secs(1)));
    assert_eq!(claims.book.sorted(), filed([1]));
}

#[test]
fn a_rate_limit_spaces_rows_across_lanes() {
    let claims = Claims::plain();
    let started = Instant::now();
    claims
        .desk
        .write("rows.csv", sheet(1..=4))
        .run_rows(&["--parallel", "2", "--rate", "60"])
        .ended(&["completed"; 4]);
    assert!(started.elapsed() >= Duration::from_secs(3));
}

#[test]
fn a_hung_tab_ends_one_run_and_not_the_batch() {
    let hang = "<script>document.forms[0].serial.oninput = (event) => { while (event.target.value == 'SN-002'); }</script>";
    let mut claims = Claims::with_page(&form("/save", hang), Book::save);
    claims.desk = claims.desk.with_env("STEADYHAND_TIMEOUT", "10");
    claims.desk.write("rows.csv", sheet(1..=3)).run_rows(&[]).ended(&[
        "completed",
        "failed BROWSER_FAILED",
        "completed",
    ]);
    assert_eq!(claims.book.sorted(), filed([1, 3]));
}

#[test]
fn no_commit_leaves_once_the_evidence_cannot_be_written() {
    let claims = Claims::plain();
    claims.desk.run(ONE_ROW).ended(&["completed"]);
    let screenshots = claims.desk.home().join("screenshots");
    std::fs::remove_dir_all(&screenshots).unwrap();
    std::fs::write(&screenshots, "in the way").unwrap();

    let ran = claims.desk.write("rows.csv", sheet(2..=20)).run_rows(&[]);
    assert!(ran.code != Some(0) && (ran.stdout + &ran.stderr).contains("STORE_FAILED"));
    assert!(claims.book.sorted().len() < 20);
}

#[cfg(feature = "full")]
#[test]
fn two_hundred_rows_of_the_demo_are_right_with_every_core_busy() {
    let done = std::sync::atomic::AtomicBool::new(false);
    let ran = std::thread::scope(|scope| {
        for _ in 0..2 * std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(std::sync::atomic::Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let ran = Desk::new().steadyhand(&["demo", "--claims", "200"]);
        done.store(true, std::sync::atomic::Ordering::Relaxed);
        ran
    });
    // The demo exits 0 only if the portal's record equals the sheet, less the two rows that it must reject.
    assert!(ran.code == Some(0) && ran.stderr.contains("198 completed, 2 failed"), "{ran:#?}");
}

#[test]
fn a_temporary_folder_with_a_long_name_serves_and_is_left_empty() {
    let mut claims = Claims::plain();
    let temporary = claims.desk.path(&"long".repeat(25));
    std::fs::create_dir(&temporary).unwrap();
    claims.desk.set_env("TMPDIR", temporary.to_str().unwrap());
    claims.desk.write("rows.csv", sheet([1])).run_rows(&[]).ended(&["completed"]);
    assert_eq!(claims.book.sorted(), filed([1]));
    assert_eq!(temporary.read_dir().unwrap().count(), 0);
}
