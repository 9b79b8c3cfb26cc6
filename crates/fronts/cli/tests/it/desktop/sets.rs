//! Everyday jobs in real apps. Each set was written without sight of the reader.

fn report(set: &str) -> String {
    let mut runner = std::process::Command::new(format!("{}/run.py", super::FOLDER));
    let output = runner.arg(env!("CARGO_BIN_EXE_steadyhand")).arg(set).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat()
}

/// The first names a menu item that its app lacks, and the second's button wakes only if its box was never set.
const STOPPING: [&str; 2] = ["record-progress", "payment-terms"];

fn pass(sets: impl IntoIterator<Item = u32>) {
    let reports: Vec<String> = sets.into_iter().map(|set| report(&format!("set-{set}"))).collect();
    let is_as_known = |report: &String| {
        let stopping = STOPPING.iter().filter(|job| report.contains(*job)).count();
        report.contains(&format!("{} of 20 passed, 0 wrong", 20 - stopping))
    };
    let others: Vec<&str> = reports.iter().filter(|own| !is_as_known(own)).map(String::as_str).collect();
    assert!(others.is_empty(), "{}", others.join("\n"));
}

#[test]
fn the_earlier_sets_that_were_tuned_on_pass() {
    pass(1..=6);
}

#[test]
fn the_later_sets_that_were_tuned_on_pass() {
    pass(7..=12);
}

#[test]
fn a_drawn_sheets_cells_are_found_by_what_they_hold() {
    let report = report("cells");
    assert!(report.contains("8 of 8 passed"), "{report}");
}
