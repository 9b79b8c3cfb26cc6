//! Makes and finds a home's master key. The file `master.key` holds the key itself, or else the
//! name under which the system's key store has it.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use secrecy::{ExposeSecret, SecretBox};
use steadyhand_core::{Code, Problem, Result};

use crate::cipher::random;
use crate::folder::Folder;

pub type MasterKey = SecretBox<[u8; 32]>;

const FILE: &str = "master.key";
const IN_SYSTEM: &str = "system ";
const SERVICE: &str = "steadyhand";

pub fn load_or_create(folder: &Folder) -> Result<MasterKey> {
    let stored = match folder.read(FILE)? {
        Some(stored) => stored,
        None => folder.alone(|| folder.read(FILE)?.map_or_else(|| create(folder), Ok))?,
    };
    let mut text = String::from_utf8_lossy(&stored).trim().to_owned();
    if let Some(name) = text.strip_prefix(IN_SYSTEM) {
        text = ask_system(name, |entry| entry.get_password()).map_err(|why| {
            let message = format!(
                "The key to {} is in the system's key store, which did not give it: {why}. Sign in to this \
                 computer's desktop and unlock the key store, or set STEADYHAND_HOME to another folder",
                folder.path("").display()
            );
            Problem::new(Code::StoreFailed, message)
        })?;
    }
    let mut key = Box::new([0; 32]);
    hex::decode_to_slice(text, &mut *key).map_err(|_| folder.damaged(FILE, "Restore it from a backup"))?;
    Ok(SecretBox::new(key))
}

fn create(folder: &Folder) -> Result<Vec<u8>> {
    let key = MasterKey::new(Box::new(random()?));
    let mut stored = hex::encode(key.expose_secret());
    if prefers_system(&folder.path(""))? {
        let (name, key) = (hex::encode(random::<8>()?), stored.clone());
        if ask_system(&name, move |entry| entry.set_password(&key)).is_ok() {
            stored = format!("{IN_SYSTEM}{name}");
        }
    }
    folder.write(FILE, stored.as_bytes())?;
    Ok(stored.into_bytes())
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
