//! Everyday jobs in real apps. Each set was written without sight of the reader, and then tuned on.

fn passes(set: &str) {
    let mut runner = std::process::Command::new(format!("{}/run.py", super::FOLDER));
    let output = runner.args([env!("CARGO_BIN_EXE_steadyhand"), set]).output().unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && report.contains("20 of 20 passed"), "{report}{errors}");
}

#[test]
fn every_set_that_was_tuned_on_passes() {
    ["set-1", "set-2", "set-3"].into_iter().for_each(passes);
}
