//! Which calls and answers are believed.

use crate::fakes::Fakes;
use crate::rig::{Rig, SECRET};
use serde_json::json;
use steadyhand_core::courier::{Courier, Parcel};
use steadyhand_core::gate::Policy;
use steadyhand_core::{Code, tool};
use steadyhand_remote::{LARGEST_BODY, Limits};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

const OPEN: &str = r#"{"call":"open","protocol":1}"#;

fn policy(more: &str) -> Policy {
    let head = "name: Claim\ndescription: Files a claim.\ninstructions: Open https://portal.example.com.";
    Policy::of(&tool::parse(&format!("{head}\n{more}")).unwrap())
}

#[tokio::test]
async fn a_wrong_secret_is_an_executor_failure_that_shows_neither_secret_nor_path() {
    let rig = Rig::start().await;
    assert_eq!(rig.remote(SECRET).ensure_enforceable(&policy("")).await, Ok(()));
    let problem = rig.remote("another long secret").ensure_enforceable(&policy("")).await.unwrap_err();
    assert_eq!(problem.code, Code::ExecutorFailed);
    assert!(problem.message.contains("sandbox_secret"), "{problem}");
    assert!(!problem.message.contains("another") && !problem.message.contains("hidden"), "{problem}");
}

#[tokio::test]
async fn an_unsigned_changed_old_or_repeated_call_does_nothing() {
    let rig = Rig::start().await;
    let status = async |parcel| rig.wire.post(parcel).await.unwrap().status;
    assert_eq!(status(Parcel { headers: Vec::new(), ..rig.parcel(OPEN, 0) }).await, 401);
    assert_eq!(status(Parcel { body: OPEN.into(), ..rig.parcel(r#"{"call":"hello"}"#, 0) }).await, 401);
    assert_eq!(status(rig.parcel(OPEN, 3600)).await, 401);
    let parcel = rig.parcel(OPEN, 0);
    assert_eq!([status(parcel.clone()).await, status(parcel).await], [200, 409]);
    assert_eq!(rig.fakes.log.lines(), ["opened"]);
}

#[tokio::test]
async fn the_answer_to_another_call_is_not_believed() {
    let rig = Rig::start().await;
    rig.remote(SECRET).ensure_enforceable(&policy("")).await.unwrap();
    *rig.wire.stand_in.lock() = Some(rig.wire.carried.lock()[0].1.clone());
    let problem = rig.remote(SECRET).ensure_enforceable(&policy("")).await.unwrap_err();
    assert!(problem.code == Code::ExecutorFailed && problem.message.contains("not signed"), "{problem}");
}

#[tokio::test]
async fn a_call_that_is_too_large_is_refused_unread() {
    let rig = Rig::start().await;
    let signed: String =
        rig.parcel("", 0).headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("POST / HTTP/1.1\r\nhost: a\r\n{signed}content-length: {}\r\n\r\n", LARGEST_BODY + 1);
    let mut socket = tokio::net::TcpStream::connect(rig.url.authority()).await.unwrap();
    socket.write_all(head.as_bytes()).await.unwrap();
    let mut answer = [0; 12];
    socket.read_exact(&mut answer).await.unwrap();
    assert_eq!(&answer, b"HTTP/1.1 413");
}

#[tokio::test]
async fn a_damaged_call_gets_an_error_that_quotes_nothing() {
    let rig = Rig::start().await;
    let call = r#"{"call":"send","surface":"s","messages":[{"type":"ask","id":1,"ask":{"do":"conceal","texts":["hunter2"]}}]}"#;
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..100 {
        let (mut damaged, at) = (call.to_owned(), random.usize(..call.len()));
        damaged.replace_range(
            at..call.len().min(at + random.usize(..12)),
            ["", "\"", "[", "-1"][random.usize(..4)],
        );
        let answer = rig.call(&damaged).await;
        assert_eq!(answer["error"]["code"], "EXECUTOR_FAILED", "{damaged}");
        assert!(!answer.to_string().contains("hunter2"), "{answer}");
    }
    assert!(rig.call(json!({"call": "open", "protocol": 2})).await["error"].is_object());
    assert!(rig.fakes.log.lines().is_empty());
}

#[tokio::test]
async fn an_executor_that_cannot_hold_requests_is_refused_with_the_guardrails_named() {
    let rig = Rig::with(Fakes::new(false), Limits::default()).await;
    for (more, named) in [
        ("", "access.websites and filing no row twice"),
        ("access: {strict: true}", "access.strict"),
        ("guardrails: {blocked_actions: [submit]}", "guardrails.blocked_actions"),
        ("guardrails: {require_confirmation: [submit]}", "guardrails.require_confirmation"),
    ] {
        let problem = rig.remote(SECRET).ensure_enforceable(&policy(more)).await.unwrap_err();
        assert!(
            problem.code == Code::GuardrailNotEnforceable && problem.message.contains(named),
            "{problem}"
        );
    }
    assert_eq!(rig.open().await.err().unwrap().code, Code::GuardrailNotEnforceable);
    assert_eq!(rig.fakes.log.lines(), ["opened", "closed"]);
}

#[tokio::test]
async fn only_so_many_surfaces_are_open_and_a_stop_closes_them() {
    let rig = Rig::with(Fakes::new(true), Limits { surfaces: 1, ..Limits::default() }).await;
    let first = rig.open().await.unwrap();
    let problem = rig.open().await.err().unwrap();
    assert!(problem.code == Code::ExecutorFailed && problem.message.contains("in use"), "{problem}");
    first.close().await;
    let second = rig.open().await.unwrap();
    rig.executor.stop().await;
    assert_eq!(rig.fakes.log.lines(), ["opened", "closed", "opened", "closed"]);
    assert_eq!(second.has_changed().await.unwrap_err().code, Code::ExecutorFailed);
}
