//! Passwords of local accounts, hashed with Argon2id. Both functions block for tens of milliseconds.

use std::hint::black_box;
use std::ops::RangeInclusive;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use secrecy::{ExposeSecret, SecretString};
use steadyhand_core::{Code, Problem, Result};

const CHARACTERS: RangeInclusive<usize> = 12..=1024;

/// A PHC string, which carries its own salt and costs.
pub fn hash_password(password: &SecretString) -> Result<String> {
    let password = password.expose_secret();
    if !CHARACTERS.contains(&password.chars().count()) {
        let (least, most) = CHARACTERS.into_inner();
        let message = format!("A password must have from {least} to {most} characters. Choose another.");
        return Err(Problem::new(Code::InvalidInput, message));
    }
    let hash = Argon2::default().hash_password(password.as_bytes()).map_err(|error| {
        Problem::new(Code::StoreFailed, format!("The password could not be hashed ({error}). Try again."))
    })?;
    Ok(hash.to_string())
}

/// It takes as long with no hash, so that the time does not tell which accounts exist.
pub fn password_matches(hash: Option<&str>, password: &SecretString) -> bool {
    let password = password.expose_secret().as_bytes();
    let Some(hash) = hash.and_then(|hash| PasswordHash::new(hash).ok()) else {
        let _ = black_box(Argon2::default().hash_password(password));
        return false;
    };
    Argon2::default().verify_password(password, &hash).is_ok()
}
