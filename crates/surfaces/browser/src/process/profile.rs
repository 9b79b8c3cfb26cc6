//! A browser's throwaway folder. Its lock is held for as long as its run lives.

use super::platform;
use serde_json::json;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

const PREFIX: &str = "steadyhand-browser-";
const LOCK: &str = "run.lock";
const NEW_LOCK: &str = "new.lock";

pub struct Profile {
    folder: PathBuf,
    lock: Option<File>,
}

impl Profile {
    /// `authorities` are certificates in base64.
    pub fn create(authorities: &[String]) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        platform::keep_private(builder.prefix(PREFIX));
        let folder = builder.tempdir()?.keep();
        let mut profile = Self { folder, lock: None };

        // It gets its name only once locked, so that no sweep takes it for a dead run's.
        let unnamed = profile.folder.join(NEW_LOCK);
        profile.lock.insert(File::create(&unnamed)?).lock()?;
        fs::rename(unnamed, profile.folder.join(LOCK))?;

        let preferences = json!({
            // No preloading or preconnecting: the gate would not see them.
            "net": { "network_prediction_options": 2 },
            "credentials_enable_service": false,
            "autofill": { "profile_enabled": false, "credit_card_enabled": false },
            "profile": { "password_manager_leak_detection": false },
            "translate": { "enabled": false },
            "safebrowsing": { "enabled": false },
            "search": { "suggest_enabled": false },
            "alternate_error_pages": { "enabled": false },
            "browser": { "enable_spellchecking": false },
            "plugins": { "always_open_pdf_externally": true },
            "webrtc": { "ip_handling_policy": "disable_non_proxied_udp" },
            "certificates": { "ca_certificates": authorities },
        });
        fs::create_dir(profile.folder.join("Default"))?;
        fs::write(profile.folder.join("Default/Preferences"), preferences.to_string())?;
        Ok(profile)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        self.lock.take();
        // The browser's helpers hold and write files for a moment after it has gone.
        for _ in 0..100 {
            if fs::remove_dir_all(&self.folder).is_ok() || !self.folder.exists() {
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// Removes the profiles of runs that were killed.
pub fn sweep() {
    let entries = fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        if is_abandoned(&entry.path()) {
            // Whatever resists is met again at the next start.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// A browser that is still ending may write its folder anew after a sweep, with no lock in it.
fn is_abandoned(folder: &Path) -> bool {
    let past_creation =
        fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| entry.file_name() != NEW_LOCK);
    match File::open(folder.join(LOCK)) {
        Ok(lock) => lock.try_lock().is_ok(),
        Err(error) => past_creation && error.kind() == io::ErrorKind::NotFound,
    }
}
