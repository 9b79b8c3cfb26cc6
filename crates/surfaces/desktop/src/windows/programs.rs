//! Installed programs and running processes by name, and starting them with no shell.

use super::sys::com::{Apartment, Shortcut};
use super::sys::process;
use super::unavailable;
use crate::desk::Program;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs};
use steadyhand_core::{Code, Problem, Result};
use windows::Win32::Foundation::ERROR_ELEVATION_REQUIRED;
use windows::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;
use windows_registry::{CURRENT_USER, LOCAL_MACHINE};

const APP_PATHS: &str = r"Software\Microsoft\Windows\CurrentVersion\App Paths";
const DEEPEST_FOLDER: usize = 4;

struct Installed {
    program: Program,
    /// Many older programs find their data only from the folder that their shortcut names.
    folder: Option<PathBuf>,
}

#[derive(Default)]
pub struct Programs {
    installed: OnceLock<Vec<Installed>>,
    /// While we hold one, Windows gives its id to no other.
    started: Mutex<HashMap<u32, Child>>,
}

impl Programs {
    fn all(&self) -> impl Iterator<Item = &Installed> {
        self.installed.get_or_init(|| start_menu().into_iter().chain(app_paths()).collect()).iter()
    }

    pub fn installed(&self) -> Vec<Program> {
        self.all().map(|installed| installed.program.clone()).collect()
    }

    pub fn names_of(&self, process: u32) -> Vec<String> {
        let Some(file) = process::file_of(process) else { return Vec::new() };
        // A shortcut with arguments names what a host such as Java runs, and not the host.
        let starts_it = |program: &&Program| matches!(&program.command[..], [only] if file.as_os_str().eq_ignore_ascii_case(only));
        let programs = self.all().map(|installed| &installed.program).filter(starts_it);
        names(&file, programs.flat_map(|program| program.names.clone()))
    }

    pub fn launch(&self, program: &Program) -> Result<u32> {
        let not_started = |why: String| {
            let name = program.names.first().map_or("The app", String::as_str);
            Problem::new(
                Code::AppNotFound,
                format!("{name} could not be started: {why}. Start it yourself, then run this again."),
            )
        };
        // Windows hands a batch file to its shell.
        let Some((file, arguments)) =
            program.command.split_first().filter(|(file, _)| has_extension(file, "exe"))
        else {
            return Err(not_started("it is not an .exe file".into()));
        };
        let mut command = Command::new(file);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        if let Some(folder) = self.all().find(|it| it.program == *program).and_then(|it| it.folder.as_ref()) {
            command.current_dir(folder);
        }
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("STEADYHAND_"))
        {
            command.env_remove(name);
        }
        process::keep_own_streams();
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP.0).spawn().map_err(|error| {
            if error.raw_os_error() == Some(ERROR_ELEVATION_REQUIRED.0 as i32) {
                return unavailable(format!(
                    "{file} runs only as an administrator. Start Steadyhand as one too."
                ));
            }
            not_started(error.to_string())
        })?;
        let id = child.id();
        self.started.lock().insert(id, child);
        Ok(id)
    }

    pub fn end(&self, process: u32) {
        if let Some(child) = self.started.lock().get_mut(&process) {
            // It fails only if the process has ended already.
            _ = child.kill();
        }
    }

    pub fn exit_of(&self, process: u32) -> Option<bool> {
        Some(self.started.lock().get_mut(&process)?.try_wait().ok()??.success())
    }
}

fn has_extension(file: impl AsRef<Path>, wanted: &str) -> bool {
    file.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn stem(file: impl AsRef<Path>) -> String {
    file.as_ref().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn names(file: &Path, others: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut names = vec![stem(file)];
    for name in others.into_iter().chain(process::product_names(file)) {
        let name = name.replace(['®', '™'], "").trim().to_owned();
        // Every program that comes with Windows has Windows as its product.
        if !name.is_empty() && !name.ends_with("Windows Operating System") && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

fn installed(name: String, Shortcut { file, arguments, folder }: Shortcut) -> Option<Installed> {
    let file = expanded(file.trim_matches('"'));
    // An uninstaller goes by its product's name too.
    let removes = [&name, &stem(&file)].iter().any(|name| name.to_lowercase().starts_with("unins"));
    (has_extension(&file, "exe") && !removes && Path::new(&file).is_file()).then(|| Installed {
        program: Program {
            names: names(Path::new(&file), [name]),
            command: [vec![file], arguments].concat(),
        },
        folder: Some(PathBuf::from(expanded(&folder))).filter(|folder| folder.is_dir()),
    })
}

/// With each `%NAME%` replaced by that environment variable.
fn expanded(text: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => env::var(part).unwrap_or_else(|_| format!("%{part}%")),
    };
    text.split('%').enumerate().map(part).collect()
}

fn start_menu() -> Vec<Installed> {
    let _apartment = Apartment::join();
    let roots = ["APPDATA", "ProgramData"].into_iter().filter_map(env::var_os);
    let links = roots.flat_map(|root| shortcuts(&Path::new(&root).join(r"Microsoft\Windows\Start Menu"), 0));
    let mut found: Vec<Installed> =
        links.filter_map(|link| installed(stem(&link), Shortcut::read(&link).ok()?)).collect();
    // The plain way to start a program comes before its special modes.
    found.sort_by_key(|installed| installed.program.command.len());
    found
}

fn shortcuts(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let within = |path: PathBuf| match has_extension(&path, "lnk") {
        true => vec![path],
        false if depth < DEEPEST_FOLDER => shortcuts(&path, depth + 1),
        false => Vec::new(),
    };
    paths.flat_map(within).collect()
}

fn app_paths() -> Vec<Installed> {
    let mut found = Vec::new();
    for list in [CURRENT_USER, LOCAL_MACHINE].iter().filter_map(|root| root.open(APP_PATHS).ok()) {
        for name in list.keys().into_iter().flatten() {
            if let Ok(file) = list.open(&name).and_then(|entry| entry.get_string("")) {
                found.extend(installed(
                    stem(&name),
                    Shortcut { file, arguments: Vec::new(), folder: String::new() },
                ));
            }
        }
    }
    found
}
