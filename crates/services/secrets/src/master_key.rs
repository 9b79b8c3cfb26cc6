//! Makes and finds a home's master key. The file `master.key` holds the key itself, or else the
//! name under which the system's key store has it.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use secrecy::ExposeSecret;
use steadyhand_core::{Code, Problem, Result};

use crate::cipher::{Cipher, random};
use crate::folder::Folder;

pub const FILE: &str = "master.key";
const IN_SYSTEM: &str = "system ";
const SERVICE: &str = "steadyhand";

/// The key that `stored`, the contents of the file, stands for.
pub fn load(folder: &Folder, stored: &[u8]) -> Result<Cipher> {
    let text = match name_in_system(stored) {
        None => String::from_utf8_lossy(stored).trim().to_owned(),
        Some(name) => ask_system(&name, |entry| entry.get_password()).map_err(|why| refused(folder, &why))?,
    };
    Cipher::from_hex(&text).ok_or_else(|| folder.damaged(FILE, "Restore it from a backup"))
}

/// Gives a home its first key, in the best place that this computer has.
pub fn install(folder: &Folder, key: &Cipher) -> Result<()> {
    let in_system = if prefers_system(&folder.path(""))? { put_in_system(folder, key).ok() } else { None };
    folder.write(FILE, in_system.as_deref().unwrap_or(key.to_hex().expose_secret()).as_bytes())
}

/// Puts `key` in the same kind of place as the one that `stored` stands for.
pub fn replace(folder: &Folder, stored: &[u8], key: &Cipher) -> Result<()> {
    let Some(old) = name_in_system(stored) else {
        return folder.write(FILE, key.to_hex().expose_secret().as_bytes());
    };
    folder.write(FILE, put_in_system(folder, key)?.as_bytes())?;
    // Left behind, it would soon open nothing.
    let _ = ask_system(&old, |entry| entry.delete_credential());
    Ok(())
}

fn name_in_system(stored: &[u8]) -> Option<String> {
    String::from_utf8_lossy(stored).trim().strip_prefix(IN_SYSTEM).map(str::to_owned)
}

/// Gives what the file should then hold.
fn put_in_system(folder: &Folder, key: &Cipher) -> Result<String> {
    let (name, key) = (hex::encode(random::<8>()?), key.to_hex());
    ask_system(&name, move |entry| entry.set_password(key.expose_secret()))
        .map_err(|why| refused(folder, &why))?;
    Ok(format!("{IN_SYSTEM}{name}"))
}

fn refused(folder: &Folder, why: &str) -> Problem {
    let message = format!(
        "The key to {} is in the system's key store, which could not be used: {why}. Sign in to this \
         computer's desktop and unlock the key store, or set STEADYHAND_HOME to another folder",
        folder.path("").display()
    );
    Problem::new(Code::StoreFailed, message)
}

fn prefers_system(folder: &Path) -> Result<bool> {
    match env::var("STEADYHAND_KEY_STORE").unwrap_or_default().as_str() {
        "file" => Ok(false),
        "system" => Ok(true),
        // A throwaway home would leave its key in the key store for ever.
        "" => Ok(has_desktop() && !folder.starts_with(env::temp_dir())),
        other => {
            let message =
                format!("STEADYHAND_KEY_STORE is \"{other}\". Set it to file or system, or unset it");
            Err(Problem::new(Code::InvalidInput, message))
        }
    }
}

/// Whether someone could answer if the key store asks to be unlocked. On Windows it never asks.
fn has_desktop() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_screen = cfg!(target_os = "macos")
        || is_set("DBUS_SESSION_BUS_ADDRESS") && (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"));
    cfg!(windows) || has_screen && !is_set("SSH_CONNECTION")
}

/// Key stores have no deadline of their own, so the call gets a thread that can be left behind.
fn ask_system<T: Send + 'static>(
    name: &str,
    call: impl FnOnce(keyring::Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<T, String> {
    let (sender, answer) = mpsc::channel();
    let name = name.to_owned();
    thread::spawn(move || sender.send(keyring::Entry::new(SERVICE, &name).and_then(call)));
    let patience = Duration::from_secs(if has_desktop() { 60 } else { 3 });
    answer.recv_timeout(patience).map_err(|_| "it did not answer")?.map_err(|error| error.to_string())
}
