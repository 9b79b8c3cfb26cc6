//! Everyday jobs in real apps. Each set was written without sight of the reader.

fn report(set: &str) -> String {
    let mut runner = std::process::Command::new(format!("{}/run.py", super::FOLDER));
    let output = runner.arg(env!("CARGO_BIN_EXE_steadyhand")).arg(set).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat()
}

#[test]
fn every_set_that_was_tuned_on_passes() {
    for set in [1, 2, 3, 4, 5, 6, 7, 9] {
        let report = report(&format!("set-{set}"));
        assert!(report.contains("20 of 20 passed"), "{report}");
    }
}

#[test]
fn a_drawn_sheets_cells_are_found_by_what_they_hold() {
    let report = report("cells");
    assert!(report.contains("6 of 6 passed"), "{report}");
}
