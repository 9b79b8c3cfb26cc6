//! An organisation's policies that keep a browser from being driven.

use serde_json::Value;
use std::path::Path;
use steadyhand_core::{Code, Problem, Result};

/// Each policy, the value that is in the way, and what it then forbids.
const IN_THE_WAY: [(&str, u64, &str); 2] =
    [("RemoteDebuggingAllowed", 0, "remote debugging"), ("DeveloperToolsAvailability", 2, "developer tools")];

/// Where one maker's browser takes its policies from.
struct Maker {
    /// Under `Software\Policies` on Windows, and under `/etc` elsewhere.
    place: &'static str,
    name: &'static str,
}

fn maker_of(program: &Path) -> Maker {
    let path = program.to_string_lossy().to_lowercase();
    let (name, registry, folder) = if path.contains("msedge") || path.contains("microsoft-edge") {
        ("Edge", r"Microsoft\Edge", "opt/edge")
    } else if path.contains("google") {
        ("Chrome", r"Google\Chrome", "opt/chrome")
    } else {
        ("Chromium", "Chromium", "chromium")
    };
    Maker { name, place: if cfg!(windows) { registry } else { folder } }
}

pub fn check(program: &Path) -> Result<()> {
    check_under(Path::new("/etc"), program)
}

fn check_under(settings: &Path, program: &Path) -> Result<()> {
    let Maker { name, place } = maker_of(program);
    for (policy, refusal, forbidden) in IN_THE_WAY {
        let set = in_registry(place, policy).or_else(|| in_files(&settings.join(place), policy));
        if let Some((_, source)) = set.filter(|(value, _)| *value == refusal) {
            let message = format!(
                "A policy forbids {forbidden} in {name}, so it cannot be driven: {policy}, in {source}. Ask \
                 your administrator to allow it, or set STEADYHAND_BROWSER to another browser."
            );
            return Err(Problem::new(Code::BrowserFailed, message));
        }
    }
    Ok(())
}

/// The computer's policy comes before the user's.
#[cfg(windows)]
fn in_registry(place: &str, policy: &str) -> Option<(u64, String)> {
    use windows_registry::{CURRENT_USER, LOCAL_MACHINE};
    let key = format!(r"Software\Policies\{place}");
    [(LOCAL_MACHINE, "HKLM"), (CURRENT_USER, "HKCU")].into_iter().find_map(|(root, name)| {
        Some((root.open(&key).ok()?.get_u64(policy).ok()?, format!(r"{name}\{key}")))
    })
}

#[cfg(not(windows))]
fn in_registry(_place: &str, _policy: &str) -> Option<(u64, String)> {
    None
}

/// Of several files, the last by name wins.
fn in_files(folder: &Path, policy: &str) -> Option<(u64, String)> {
    let entries = folder.join("policies/managed").read_dir().ok()?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    files.iter().rev().find_map(|file| {
        let policies: Value = serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
        let value = policies.get(policy)?;
        Some((value.as_bool().map(u64::from).or(value.as_u64())?, file.display().to_string()))
    })
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn check_with(files: &[(&str, &str)], program: &str) -> Result<()> {
        let settings = tempfile::tempdir().unwrap();
        let folder = settings.path().join("opt/edge/policies/managed");
        std::fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
        check_under(settings.path(), Path::new(program))
    }

    const EDGE: &str = "/usr/bin/microsoft-edge-stable";
    const FORBIDDING: (&str, &str) = ("office.json", r#"{"RemoteDebuggingAllowed": false}"#);

    #[test]
    fn a_policy_in_the_way_is_named_with_its_file() {
        let message = check_with(&[FORBIDDING, ("unreadable.json", "{")], EDGE).unwrap_err().message;
        assert!(message.contains("remote debugging in Edge") && message.contains("office.json"), "{message}");
        assert!(check_with(&[("a.json", r#"{"DeveloperToolsAvailability": 2}"#)], EDGE).is_err());
    }

    #[test]
    fn a_policy_that_is_overruled_or_for_another_browser_is_no_fault() {
        assert_eq!(
            check_with(&[FORBIDDING, ("team.json", r#"{"RemoteDebuggingAllowed": true}"#)], EDGE),
            Ok(())
        );
        assert_eq!(check_with(&[FORBIDDING], "/usr/bin/google-chrome"), Ok(()));
    }
}
