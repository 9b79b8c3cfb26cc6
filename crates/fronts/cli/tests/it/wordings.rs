//! Sets of wordings of two jobs, by writers who had not seen the reader. Each must file two rows
//! rightly, or stop with nothing filed.

use crate::django::{INPUTS, part, sheet};
use crate::django_site::Django;
use crate::harness::{Desk, Ran};
use serde_json::json;
use std::path::{Path, PathBuf};
use steadyhand_demo::{PASSWORD, Portal, USERNAME, accepted_claims, claims_csv, tool_file};

#[derive(Debug, PartialEq)]
enum Verdict {
    Works,
    Stops,
    FilesWrongly,
}

fn judge(ran: &Ran, is_right: bool, is_empty: bool) -> Verdict {
    let verdict = match ran.code {
        Some(0) if is_right => return Verdict::Works,
        Some(1 | 2) if is_empty => Verdict::Stops,
        _ => Verdict::FilesWrongly,
    };
    println!("{verdict:?}: {}", ran.stdout.lines().next().unwrap_or(&ran.stderr));
    verdict
}

fn in_portal(wording: &str) -> Verdict {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let portal = runtime.block_on(Portal::start(0)).unwrap();
    let sample = tool_file(portal.url());
    let declarations = &sample[sample.find("\ninputs:").unwrap()..sample.find("\nverify:").unwrap()];
    let desk = Desk::new();
    desk.store_credential("127.0.0.1", USERNAME, PASSWORD).write("rows.csv", claims_csv(2));
    let ran = desk.tool(&wording.replace("BASE_URL", portal.url()), declarations).run_rows(&[]);

    let claims = portal.claims();
    let numbers_are_right =
        ran.lines().iter().zip(&claims).all(|(line, claim)| line["outputs"]["claim_number"] == claim.number);
    let details: Vec<_> = claims.into_iter().map(|claim| claim.details).collect();
    judge(&ran, details == accepted_claims(2) && numbers_are_right, details.is_empty())
}

fn in_django(wording: &str) -> Verdict {
    let django = Django::start();
    let parts = [part(1), part(4)];
    let base = django.url.trim_end_matches('/').trim_end_matches("/admin");
    let ran = django
        .desk
        .tool(&wording.replace("BASE_URL", base), INPUTS)
        .write("rows.csv", sheet(&parts))
        .run_rows(&[]);

    let dump = django.dump();
    judge(&ran, dump == json!({"parts": parts, "saves": 2}), dump["saves"] == 0)
}

fn score(set: &str) -> usize {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/wordings").join(set);
    let mut files: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let try_out = |file: &PathBuf| {
        let name = file.file_name().unwrap().to_str().unwrap();
        println!("{set}/{name}");
        let wording = std::fs::read_to_string(file).unwrap();
        if name.starts_with("portal") { in_portal(&wording) } else { in_django(&wording) }
    };
    let verdicts: Vec<Verdict> = files.iter().map(try_out).collect();
    let worked = verdicts.iter().filter(|verdict| **verdict == Verdict::Works).count();
    println!("{set}: {worked} of {} work", files.len());
    assert!(!verdicts.contains(&Verdict::FilesWrongly));
    worked
}

#[test]
fn set_1() {
    assert!(score("set-1") >= 27);
}

#[test]
fn set_2() {
    assert!(score("set-2") >= 27);
}

#[test]
fn set_3() {
    assert!(score("set-3") >= 27);
}

#[test]
fn set_4() {
    assert!(score("set-4") >= 27);
}

#[test]
fn set_5() {
    assert!(score("set-5") >= 27);
}

#[test]
fn set_6() {
    assert!(score("set-6") >= 27);
}

#[test]
fn set_7() {
    assert!(score("set-7") >= 27);
}
