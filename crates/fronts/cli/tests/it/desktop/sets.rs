//! Everyday jobs in nine real apps, written without sight of the reader.

#[test]
fn both_sets_of_jobs_pass() {
    for set in ["set-1", "set-2"] {
        let mut runner = std::process::Command::new(format!("{}/run.py", super::FOLDER));
        let output = runner.args([env!("CARGO_BIN_EXE_steadyhand"), set]).output().unwrap();
        assert!(
            output.status.success(),
            "{}{}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
