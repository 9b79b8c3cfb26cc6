//! Everyday jobs in real apps. Each set was written without sight of the reader.

fn report(set: &str) -> String {
    let mut runner = std::process::Command::new(format!("{}/run.py", super::FOLDER));
    let output = runner.arg(env!("CARGO_BIN_EXE_steadyhand")).arg(set).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat()
}

#[test]
fn every_set_that_was_tuned_on_passes() {
    for set in 1..=7 {
        let report = report(&format!("set-{set}"));
        assert!(report.contains("20 of 20 passed"), "{report}");
    }
}
