//! What is installed, from desktop entries, and what a process is called, from /proc.

use crate::desk::Program;
use std::path::{Path, PathBuf};
use std::{env, fs};

const SHELLS: [&str; 3] = ["sh", "bash", "dash"];
const INTERPRETERS: [&str; 9] = ["python", "perl", "ruby", "wish", "tclsh", "gjs", "node", "java", "mono"];

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The program that a command runs, or the script if that is an interpreter.
fn effective_name(command: &[String]) -> Option<String> {
    let mut words = command.iter().filter(|word| file_name(word) != "env" && !word.contains('='));
    let program = file_name(words.next()?);
    let bare = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if !SHELLS.contains(&bare) && !INTERPRETERS.contains(&bare) && bare != "flatpak" {
        return Some(program.to_owned());
    }
    let script =
        words.take_while(|word| *word != "-c").find(|word| !word.starts_with('-') && *word != "run")?;
    let name = file_name(script);
    let ending =
        [".py", ".pl", ".rb", ".tcl", ".js", ".jar", ".sh"].iter().find_map(|end| name.strip_suffix(end));
    Some(ending.unwrap_or(name).to_owned())
}

/// The words of an `Exec` line, without its places for files.
fn split_command(line: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => is_quoted = !is_quoted,
            '\\' => word.extend(letters.next()),
            '%' => word.extend(letters.next().filter(|code| *code == '%')),
            ' ' if !is_quoted => words.push(std::mem::take(&mut word)),
            _ => word.push(letter),
        }
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}

fn read_entry(text: &str) -> Option<Program> {
    let group = text.lines().skip_while(|line| line.trim() != "[Desktop Entry]").skip(1);
    let pairs = group.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    let value = |key| pairs.clone().find(|(own, _)| own.trim() == key).map(|(_, value)| value.trim());
    if ["NoDisplay", "Hidden", "Terminal"].into_iter().any(|key| value(key) == Some("true")) {
        return None;
    }
    let command = split_command(value("Exec")?);
    Some(Program {
        names: effective_name(&command).into_iter().chain([value("Name")?.to_owned()]).collect(),
        command,
    })
}

/// Those with the fewest arguments first: the others open some side window of the same program.
pub fn installed() -> Vec<Program> {
    let set = |variable| env::var_os(variable).filter(|value| !value.is_empty());
    let own = set("XDG_DATA_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".local/share")));
    let shared = set("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    let folders = own.into_iter().chain(env::split_paths(&shared));
    let files =
        folders.filter_map(|folder| fs::read_dir(folder.join("applications")).ok()).flatten().flatten();
    let entries =
        files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == "desktop"));
    let mut programs: Vec<Program> =
        entries.filter_map(|path| read_entry(&fs::read_to_string(path).ok()?)).collect();
    programs.sort_by_key(|program| program.command.len());
    programs
}

fn command_of(process: u32) -> Vec<String> {
    let line = fs::read(format!("/proc/{process}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect()
}

/// The script that started it and does nothing else, as many apps' starters do.
fn starter_of(process: u32) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let parent: u32 = status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()?;
    let command = command_of(parent);
    effective_name(&command)
        .filter(|_| command.first().is_some_and(|shell| SHELLS.contains(&file_name(shell))))
}

pub fn names_of(process: u32, installed: &[Program]) -> Vec<String> {
    let Ok(file) = fs::read_link(format!("/proc/{process}/exe")) else { return Vec::new() };
    let mut command = command_of(process);
    // A process may call itself anything, so its first word counts only if that leads to its file.
    let is_true = |word: &String| {
        which::which(word).ok().and_then(|path| path.canonicalize().ok()) == Some(file.clone())
    };
    let called = command.first().filter(|word| is_true(word)).map(|word| file_name(word).to_owned());
    let real = Path::to_string_lossy(&file).trim_end_matches(" (deleted)").to_owned();
    command.splice(..command.len().min(1), [real.clone()]);
    let own = [effective_name(&command), Some(file_name(&real).to_owned()), called, starter_of(process)];
    let mut names: Vec<String> = own.into_iter().flatten().collect();
    let entry =
        installed.iter().find(|program| program.names.first().is_some_and(|name| names.contains(name)));
    names.extend(entry.into_iter().flat_map(|program| program.names.iter().skip(1).cloned()));
    names.dedup();
    names
}

pub fn is_working(process: u32) -> bool {
    let mut threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    threads.any(|thread| {
        let status = fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
        status.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']))
    })
}

pub fn bytes_written(process: u32) -> Option<u64> {
    let counts = fs::read_to_string(format!("/proc/{process}/io")).ok()?;
    counts.lines().find_map(|line| line.strip_prefix("write_bytes:"))?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn an_entry_gives_its_names_and_a_command_without_files() {
        let text = "[Desktop Entry]\nName[de]=Kasse\nName=Till Roll\nExec=env A=1 python3 \"/opt/my till/till.py\" %U\n\
                    [Desktop Action new]\nName=New";
        let program = read_entry(text).unwrap();
        assert_eq!(program.names, ["till", "Till Roll"]);
        assert_eq!(program.command, ["env", "A=1", "python3", "/opt/my till/till.py"]);
        assert_eq!(read_entry("[Desktop Entry]\nName=Top\nExec=top\nTerminal=true"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn quoted_words_come_back_whole(words in prop::collection::vec("[a-zé $;&|]{1,8}", 0..5)) {
            let quoted: Vec<String> = words.iter().map(|word| format!("\"{word}\"")).collect();
            prop_assert_eq!(split_command(&quoted.join(" ")), words);
        }
    }
}
