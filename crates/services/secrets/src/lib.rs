//! Credentials, encrypted at rest or held in a vault.
