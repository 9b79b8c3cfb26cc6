//! Holds the manual to the product: its tool files pass `check`, its commands and flags exist, and its links lead somewhere.

use crate::harness::Desk;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "ARCHITECTURE.md", "deploy/README.md"].map(|name| root().join(name));
    let paths = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain(others);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Prose and fenced blocks alternate. A block starts with its language.
fn blocks(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").skip(1).step_by(2)
}

#[test]
fn every_whole_tool_file_passes_check() {
    let (desk, mut checked) = (Desk::new(), 0);
    for (path, page) in pages() {
        let files = blocks(&page).filter_map(|block| block.strip_prefix("yaml"));
        for tool in files.filter(|file| {
            file.contains("\nname:") && file.contains("\ninstructions:") && !file.contains("\ntools:")
        }) {
            let ran = desk.write("tool.yaml", tool).steadyhand(&["check", "tool.yaml"]);
            assert_eq!(ran.code, Some(0), "{}: {ran:#?}", path.display());
            checked += 1;
        }
    }
    assert!(checked >= 3, "{checked}");
}

#[test]
fn every_command_and_flag_exists() {
    let (desk, mut helps, mut faults) = (Desk::new(), HashMap::new(), Vec::new());
    let mut help = |words: &[&str]| -> String {
        let asked = || desk.steadyhand(&[words, &["--help"]].concat()).stdout;
        helps.entry(words.join(" ")).or_insert_with(asked).clone()
    };
    for (path, page) in pages() {
        let code =
            page.split('`').skip(1).step_by(2).chain(page.lines().filter(|line| line.starts_with("    ")));
        for line in code.flat_map(str::lines).filter(|line| !line.starts_with("kubectl")) {
            let words = line.split_whitespace().skip_while(|word| *word != "steadyhand").skip(1);
            let words: Vec<&str> =
                words.take_while(|word| !["#", "|", ">", "steadyhand"].contains(word)).collect();
            let is_name = |word: &&&str| {
                word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-')
                    && !word.starts_with('-')
            };
            let mut depth = 0;
            while words.get(depth).filter(is_name).is_some() && help(&words[..depth]).contains("Commands:") {
                depth += 1;
            }
            let help = help(&words[..depth]);
            let mut flags =
                words.iter().filter(|word| word.starts_with("--")).filter_map(|word| word.split('=').next());
            if help.is_empty() || flags.any(|flag| !help.contains(flag)) {
                faults.push(format!("{}: {line}", path.display()));
            }
        }
    }
    assert!(helps.len() > 20 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchors = |page: &str| -> BTreeSet<String> {
        let headings = page
            .lines()
            .filter_map(|line| line.strip_prefix('#'))
            .map(|line| line.trim_start_matches('#').trim());
        let kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
        headings
            .map(|heading| heading.to_lowercase().chars().filter(kept).collect::<String>().replace(' ', "-"))
            .collect()
    };
    let (mut followed, mut broken) = (0, Vec::new());
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || anchors(&std::fs::read_to_string(&target).unwrap()).contains(anchor);
            if !target.exists() || !anchor.is_empty() && !has_heading() {
                broken.push(format!("{}: {link}", path.display()));
            }
            followed += 1;
        }
    }
    assert!(followed > 100 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_error_code_is_explained() {
    let desk = Desk::new();
    let document = crate::service::client::Server::start(&desk).admin.get("/openapi.json").json();
    let schema = document["components"]["schemas"]["Code"].to_string();
    let is_code = |word: &&str| {
        word.len() > 3 && word.chars().all(|letter| letter.is_ascii_uppercase() || letter == '_')
    };
    let manual = std::fs::read_to_string(root().join("docs/errors.md")).unwrap();
    let (explained, missing): (Vec<_>, Vec<_>) =
        schema.split('"').filter(is_code).partition(|code| manual.contains(&format!("`{code}`")));
    assert!(explained.len() > 50 && missing.is_empty(), "{missing:?}");
}
