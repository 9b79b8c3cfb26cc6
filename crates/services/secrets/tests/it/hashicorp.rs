//! Against a real Vault in development mode. `VAULT_BIN` names the program, unless it is on the path.

use std::env;
use std::net::TcpListener;
use std::process::Stdio;

use reqwest::{Client, Method};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use steadyhand_core::secrets::Secrets;
use steadyhand_secrets::NewCredential;
use tempfile::tempdir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use crate::support::*;

#[tokio::test]
async fn a_password_and_a_code_come_from_a_real_vault() {
    let home = tempdir().unwrap();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = Command::new(env::var_os("VAULT_BIN").unwrap_or("vault".into()))
        .args(["server", "-dev", "-dev-root-token-id=root", "-dev-no-store-token", "-log-level=error"])
        .arg(format!("-dev-listen-address={address}"))
        .env("HOME", home.path())
        // Its libraries would otherwise look for the desktop's bus, or start one.
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .expect("this test needs Vault: put it on the path, or name it in VAULT_BIN");
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    while !lines.next_line().await.unwrap().expect("Vault stopped").contains("Root Token") {}

    let client = Client::builder().no_proxy().build().unwrap();
    let call = async |method: Method, path: &str, body: Value| {
        let request = client.request(method, format!("http://{address}/v1/{path}"));
        request.header("X-Vault-Token", "root").json(&body).send().await.unwrap().error_for_status().unwrap();
    };
    let put = async |password: &str| {
        call(
            Method::POST,
            "secret/data/team/portal",
            json!({ "data": { "pass word": password, "otp": TOTP } }),
        )
        .await;
    };
    let field = |name: &str| vault(&format!("http://{address}/v1/secret/data/team/portal#{name}"));
    let with_token = |token| open(home.path(), &[("VAULT_TOKEN", token)]);
    let refusal = async |token| password(&with_token(token), "portal.test").await.unwrap_err().message;

    put("first & \"best\"").await;
    let credentials = with_token("root");
    assert!(credentials.add(portal(field("typo"))).await.unwrap_err().message.contains("\"typo\""));
    credentials.add(NewCredential { totp: Some(field("otp")), ..portal(field("pass word")) }).await.unwrap();
    assert_eq!(password(&credentials, "portal.test").await.unwrap(), "first & \"best\"");
    assert_eq!(credentials.code("portal.test").await.unwrap().expose_secret().len(), 6);

    put("second").await;
    assert_eq!(password(&with_token("root"), "portal.test").await.unwrap(), "second");
    assert!(refusal("wrong").await.contains("refused VAULT_TOKEN"));
    assert!(refusal("").await.contains("VAULT_TOKEN is not set"));
    call(Method::DELETE, "secret/data/team/portal", json!({})).await;
    assert!(refusal("root").await.contains("deleted"));
    call(Method::POST, "sys/seal", json!({})).await;
    assert!(refusal("root").await.contains("sealed"));
}
