//! The seam for posting to an address that a user chose: an executor or a webhook.

use async_trait::async_trait;
use std::time::Duration;
use url::Url;

/// Always JSON.
#[derive(Debug, Clone)]
pub struct Parcel {
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    pub timeout: Duration,
    /// A longer answer is an error.
    pub longest_answer: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt {
    pub status: u16,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// Errors are in words, and never hold an address's path or query, which may be a secret.
#[async_trait]
pub trait Courier: Send + Sync {
    /// Whether the address may be posted to: it is secure, has no sign-in in it, and leads only where
    /// the [`crate::reach::Reach`] allows. It connects to nothing.
    async fn vet(&self, url: &Url) -> Result<(), String>;

    /// Vets the address again, and connects to just what was vetted. It sends once, and follows no redirect.
    async fn post(&self, parcel: Parcel) -> Result<Receipt, String>;
}
