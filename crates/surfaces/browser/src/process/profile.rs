//! A browser's profile, new for each start.

use super::Throwaway;
use serde_json::json;
use std::{fs, io};

/// `authorities` are certificates in base64.
pub fn create(authorities: &[String]) -> io::Result<Throwaway> {
    let profile = Throwaway::create()?;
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
    fs::create_dir(profile.path().join("Default"))?;
    fs::write(profile.path().join("Default/Preferences"), preferences.to_string())?;
    Ok(profile)
}
