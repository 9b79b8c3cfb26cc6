//! Against a site that answers as HashiCorp Vault does, under a private certificate authority.

use std::fs;

use steadyhand_testkit::Site;
use tempfile::tempdir;

use crate::support::*;

#[tokio::test]
async fn a_vault_is_trusted_through_a_private_authority() {
    let secret = r#"{"data": {"data": {"password": "from the vault"}}}"#;
    let site = Site::builder().https().page("/v1/kv/data/portal", secret).start();
    let (home, token) = (tempdir().unwrap(), ("VAULT_TOKEN", "granted"));
    let credential = || portal(vault(&format!("{}#password", site.url("/v1/kv/data/portal"))));
    let untrusted = open(home.path(), &[token]).add(credential()).await.err().unwrap();
    assert!(untrusted.message.contains("STEADYHAND_CA_FILE"), "{untrusted}");

    let file = home.path().join("ca.pem");
    fs::write(&file, site.ca_pem()).unwrap();
    let credentials = open(home.path(), &[token, ("STEADYHAND_CA_FILE", file.to_str().unwrap())]);
    credentials.add(credential()).await.unwrap();
    assert_eq!(password(&credentials, "portal.test").await.unwrap(), "from the vault");
}
