//! Everyday jobs in nine real apps, written without sight of the reader.

/// These may stop with an error. No job may complete against its judge.
const KNOWN_TO_STOP: &str = include_str!("../../../../../../tests/desktop/known-to-stop.txt");

#[test]
fn both_sets_of_jobs_pass() {
    for set in ["set-1", "set-2"] {
        let mut runner = std::process::Command::new(format!("{}/run.py", super::FOLDER));
        let output = runner.args([env!("CARGO_BIN_EXE_steadyhand"), set]).output().unwrap();
        let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let is_as_expected = |line: &&str| {
            let (job, verdict) = line.split_once(" s  ").unwrap_or_default();
            let may_stop = KNOWN_TO_STOP.lines().any(|known| job.split(' ').next() == Some(known));
            verdict == "pass" || may_stop && !verdict.starts_with("WRONG")
        };
        assert!(
            report.lines().filter(is_as_expected).count() == 20 && !report.contains("WRONG"),
            "{report}{errors}"
        );
    }
}
