use crate::sample::{inputs, reviewed, sample};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::fs;
use steadyhand_core::Code;
use steadyhand_exposure::{Folder, Manner, Platform, Removal, Saved};

const USUAL: Manner = Manner { what_if: false, force: false };
const FORCE: Manner = Manner { force: true, ..USUAL };
const WHAT_IF: Manner = Manner { what_if: true, ..USUAL };

fn folder() -> (tempfile::TempDir, Folder) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = Folder { path: scratch.path().join("out"), user: "ines".to_owned() };
    (scratch, folder)
}

fn save(folder: &Folder, both: &Value, manner: Manner) -> Result<Saved, Code> {
    let (design, snapshot) = inputs(both);
    folder
        .save(&design, &snapshot, &reviewed(both, Platform::CopilotStudio), manner)
        .map_err(|problem| problem.code)
}

fn log(folder: &Folder) -> Vec<String> {
    let text = fs::read_to_string(folder.path.join("audit.log")).unwrap();
    let entries = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    entries.map(|own| ["user", "action", "detail"].map(|key| own[key].as_str().unwrap()).join(" ")).collect()
}

#[test]
fn a_review_is_written_once_and_replaced_only_by_force() {
    let ((_scratch, folder), mut other) = (folder(), sample());
    other["design"]["environment"] = "test".into();
    assert_eq!(save(&folder, &sample(), WHAT_IF), Ok(Saved::Written));
    assert!(!folder.path.exists());
    assert_eq!(save(&folder, &sample(), USUAL), Ok(Saved::Written));
    assert_eq!(save(&folder, &sample(), FORCE), Ok(Saved::Unchanged));
    assert_eq!(log(&folder), ["ines write findings=1 errors=0 tools=2"]);

    assert_eq!(save(&folder, &other, WHAT_IF), Err(Code::Conflict));
    assert_eq!(save(&folder, &other, FORCE), Ok(Saved::Written));
    fs::write(folder.report(), "mine").unwrap();
    assert_eq!(save(&folder, &other, USUAL), Err(Code::Conflict));
    fs::remove_file(folder.path.join("manifest.json")).unwrap();
    assert_eq!(save(&folder, &other, USUAL), Err(Code::Conflict));
    assert_eq!(fs::read_to_string(folder.report()).unwrap(), "mine");
}

#[test]
fn a_rollback_removes_only_what_the_review_wrote() {
    let (scratch, folder) = folder();
    assert_eq!(folder.roll_back(USUAL), Ok(None));
    save(&folder, &sample(), USUAL).unwrap();
    let both = || {
        Ok(Some(["exposure-report.json", "manifest.json"].map(|name| Removal::Removed(name.into())).into()))
    };
    assert_eq!(folder.roll_back(WHAT_IF), both());
    assert_eq!(folder.roll_back(USUAL), both());
    assert_eq!(log(&folder)[1..], ["ines remove exposure-report.json", "ines remove manifest.json"]);
    assert_eq!(fs::read_dir(&folder.path).unwrap().count(), 1);

    save(&folder, &sample(), USUAL).unwrap();
    fs::write(folder.report(), "mine").unwrap();
    assert_eq!(folder.roll_back(FORCE), Ok(Some(vec![Removal::Kept("exposure-report.json".into())])));

    fs::write(scratch.path().join("notes"), "mine").unwrap();
    let files = [json!({"name": "../notes", "sha256": hex::encode(Sha256::digest("mine"))})];
    fs::write(folder.path.join("manifest.json"), json!({"inputSha256": "", "files": files}).to_string())
        .unwrap();
    assert_eq!(folder.roll_back(USUAL), Ok(Some(vec![Removal::Kept("../notes".into())])));
    assert!(scratch.path().join("notes").exists());
}
