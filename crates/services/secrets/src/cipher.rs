//! Encryption at rest, under one key.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use secrecy::{ExposeSecret, SecretBox, SecretString};
use sha2::{Digest, Sha512_256};
use steadyhand_core::{Code, Problem, Result};

pub struct Cipher(SecretBox<[u8; 32]>);

impl Clone for Cipher {
    fn clone(&self) -> Self {
        Self::new(*self.0.expose_secret())
    }
}

impl Cipher {
    pub fn new(key: [u8; 32]) -> Self {
        Self(SecretBox::new(Box::new(key)))
    }

    pub fn fresh() -> Result<Self> {
        random().map(Self::new)
    }

    pub fn from_hex(text: &str) -> Option<Self> {
        let mut key = Box::new([0; 32]);
        hex::decode_to_slice(text, &mut *key).ok().map(|()| Self(SecretBox::new(key)))
    }

    pub fn to_hex(&self) -> SecretString {
        hex::encode(self.0.expose_secret()).into()
    }

    /// A key for one purpose, which tells nothing of this key or of any other.
    pub fn derive(&self, purpose: &[u8]) -> [u8; 32] {
        // A truncated SHA-512 cannot be extended, so it is safe with the key as a prefix.
        Sha512_256::new().chain_update(self.0.expose_secret()).chain_update(purpose).finalize().into()
    }

    /// The result opens only with the same `context`, so it cannot be moved to another site.
    pub fn seal(&self, context: &str, secret: &str) -> Result<String> {
        let nonce: [u8; 24] = random()?;
        let sealed = (self.aead())
            .encrypt(&nonce.into(), Payload { msg: secret.as_bytes(), aad: context.as_bytes() })
            .map_err(|_| Problem::new(Code::InvalidInput, "The secret is too long to store"))?;
        Ok(STANDARD.encode([&nonce[..], &sealed].concat()))
    }

    /// `None` if it was changed, or sealed with another key or context.
    pub fn open(&self, context: &str, sealed: &[u8]) -> Option<SecretString> {
        let bytes = STANDARD.decode(sealed).ok()?;
        let (nonce, msg) = bytes.split_first_chunk::<24>()?;
        let secret = self.aead().decrypt(nonce.into(), Payload { msg, aad: context.as_bytes() }).ok()?;
        String::from_utf8(secret).ok().map(Into::into)
    }

    fn aead(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.derive(b"encryption").into())
    }
}

/// From the system, and fit for keys and tokens.
pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| {
        Problem::new(Code::StoreFailed, format!("The system gave no random numbers: {error}. Try again"))
    })?;
    Ok(bytes)
}

/// 256 bits, in hex.
pub fn random_text() -> Result<String> {
    Ok(hex::encode(random::<32>()?))
}
