//! Everyday jobs in nine real apps, written without sight of the reader.

/// These may stop with an error. No job may complete against its judge.
///
/// Qt gives no place for an item that a context menu shares with the menu bar.
const KNOWN_TO_STOP: [&str; 1] = ["drop-old-table"];

#[test]
fn both_sets_of_jobs_pass() {
    for set in ["set-1", "set-2"] {
        let mut runner = std::process::Command::new(format!("{}/run.py", super::FOLDER));
        let output = runner.args([env!("CARGO_BIN_EXE_steadyhand"), set]).output().unwrap();
        let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let is_as_expected = |line: &&str| {
            let (job, verdict) = line.split_once(" s  ").unwrap_or_default();
            let may_stop = job.split(' ').next().is_some_and(|name| KNOWN_TO_STOP.contains(&name));
            verdict == "pass" || may_stop
        };
        assert!(
            report.lines().filter(is_as_expected).count() == 20 && !report.contains("WRONG"),
            "{report}{errors}"
        );
    }
}
