//! Everyday jobs in real apps. Each set was written without sight of the reader.

fn report(jobs: &[&str]) -> String {
    let mut runner = std::process::Command::new(format!("{}/run.py", super::FOLDER));
    let output = runner.arg(env!("CARGO_BIN_EXE_steadyhand")).args(jobs).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat()
}

#[test]
fn every_set_that_was_tuned_on_passes() {
    for set in ["set-1", "set-2", "set-3"] {
        let report = report(&[set]);
        assert!(report.contains("20 of 20 passed"), "{report}");
    }
}

#[test]
fn an_answer_to_a_prompt_that_cannot_be_seen_never_goes_into_the_document() {
    let report = report(&["set-4", "agenda-item"]);
    assert!(report.contains("of 1 passed, 0 wrong"), "{report}");
}
