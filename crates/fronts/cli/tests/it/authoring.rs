//! `new` and `check`, through the binary.

use crate::harness::Desk;
use serde_json::{Value, json};

const TOOL: &str = "\
name: File claim
description: Files a warranty claim in the partner portal.
instructions: |
  Open https://portal.test and sign in.
  Enter {serial} in Serial number.
  Select Submit.
inputs:
  serial: text
key: [serial]
";

/// The exit code, and all that was printed.
fn steadyhand(desk: &Desk, arguments: &[&str]) -> (i32, String) {
    let ran = desk.steadyhand(arguments);
    (ran.code.unwrap(), ran.stdout + &ran.stderr)
}

fn check(file: impl AsRef<[u8]>, flags: &[&str]) -> (i32, String) {
    let desk = Desk::new();
    desk.write("claim.yaml", file);
    steadyhand(&desk, &[&["check", "claim.yaml"], flags].concat())
}

fn check_as_json(file: impl AsRef<[u8]>) -> (i32, Value) {
    let (code, printed) = check(file, &["--json"]);
    (code, serde_json::from_str(&printed).unwrap())
}

#[test]
fn every_template_passes_the_check() {
    let desk = Desk::new();
    for template in ["data-entry", "invoice-processing", "data-extraction"] {
        assert_eq!(steadyhand(&desk, &["new", template]).0, 0);
        let (code, report) = check_as_json(desk.read(&format!("{template}.yaml")));
        assert_eq!((code, &report["findings"]), (0, &json!([])), "{template}");
    }
}

#[test]
fn new_never_overwrites() {
    let desk = Desk::new();
    desk.write("mine.yaml", "mine");
    for arguments in [&["new", "mine.yaml"][..], &["new", "data-entry", "mine.yaml"]] {
        let (code, printed) = steadyhand(&desk, arguments);
        assert!(code == 2 && printed.contains("there already"), "{printed}");
    }
    assert_eq!(desk.read("mine.yaml"), "mine");
    let (code, printed) = steadyhand(&desk, &["new", "invoices"]);
    assert!(code == 2 && printed.contains("invoice-processing"), "{printed}");
}

#[test]
fn the_published_schema_is_current() {
    let (_, printed) = steadyhand(&Desk::new(), &["new", "--schema"]);
    let published = include_str!("../../../../../docs/tool.schema.json");
    assert!(published.lines().eq(printed.lines()), "run `steadyhand new --schema > docs/tool.schema.json`");
}

#[test]
fn the_manual_s_example_is_clean() {
    let manual = include_str!("../../../../../docs/tool-file.md");
    let example = manual.split_once("```yaml").unwrap().1.split_once("```").unwrap().0;
    assert_eq!(check_as_json(example).1["findings"], json!([]));
}

#[test]
fn check_shows_the_steps_and_the_hosts() {
    let (code, report) = check_as_json(TOOL);
    assert_eq!((code, &report["ok"], &report["websites"]), (0, &json!(true), &json!(["portal.test"])));
    let lines: Vec<_> = report["steps"].as_array().unwrap().iter().map(|step| &step["line"]).collect();
    assert_eq!(lines, [4, 4, 5, 6]);
    let (_, printed) = check(TOOL, &[]);
    assert!(printed.contains(report["steps"][2]["read_as"].as_str().unwrap()), "{printed}");
    assert!(printed.contains("Websites allowed: portal.test"), "{printed}");
}

#[test]
fn only_an_error_fails_the_check() {
    for (old, new, code, shown) in [
        ("key: [serial]\n", "", 0, "warning: "),
        ("{serial}", "{serail}", 2, "5 |   Enter {serail} in Serial number.\n  hint: Did you mean {serial}?"),
        ("key:", "keys:", 2, "9 | keys: [serial]\n  hint: Did you mean `key`?"),
    ] {
        let (exit, printed) = check(TOOL.replace(old, new), &[]);
        assert!(exit == code && printed.contains(shown), "{printed}");
        let (exit, report) = check_as_json(TOOL.replace(old, new));
        assert_eq!((exit, report["findings"].as_array().unwrap().len()), (code, 1));
    }
    assert_eq!(steadyhand(&Desk::new(), &["check", "absent.yaml"]).0, 2);
}

#[test]
fn check_never_prints_a_password() {
    for file in [
        TOOL.replace("sign in", "sign in as sam with password tulip-77"),
        format!("{TOOL}password: tulip-77"),
    ] {
        for flags in [&[][..], &["--json"]] {
            let (code, printed) = check(&file, flags);
            assert!(
                code == 2 && printed.contains("credentials add") && !printed.contains("tulip"),
                "{printed}"
            );
        }
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let tool = TOOL.replace("Serial number", "Numéro de série");
    let saved = format!("\u{feff}{}", tool.replace('\n', "\r\n"));
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ansi: Vec<u8> = tool.chars().map(|letter| letter as u8).collect();
    for file in [saved.into_bytes(), utf16, ansi] {
        assert_eq!(check_as_json(file), check_as_json(&tool));
    }
}
