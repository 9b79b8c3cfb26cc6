//! `steadyhand review` on files. The rules themselves are tested in their own crate.

use crate::harness::Desk;
use serde_json::{Value, json};

const OUT: &str = "exposure-review-output";

#[test]
fn the_exit_code_and_the_files_follow_the_findings() {
    let desk = Desk::new();
    desk.steadyhand(&["review"]).refused("--agent");
    let design = |auth: &str| {
        let server = json!({
            "name": "depot", "url": "https://depot.test/mcp", "transport": "streamable", "auth": {"type": auth},
            "allowAll": false, "enabledTools": [],
        });
        let policy = json!({"allowedServerUrlPatterns": ["https://depot.test/*"]});
        desk.write(
            "design.json",
            json!({"schemaVersion": 1, "policy": policy, "mcpServers": [server], "computerUse": []})
                .to_string(),
        );
    };
    let review = |more: &[&str]| {
        desk.steadyhand(
            &[&["review", "--design", "design.json", "--snapshot", "./tools.json"], more].concat(),
        )
    };
    design("apiKey");
    desk.write("tools.json", "{");
    assert_eq!(review(&[]).code, Some(1));
    desk.write(
        "tools.json",
        "\u{feff}".to_owned() + r#"{"schemaVersion": 1, "servers": {"depot": [{"name": "a\u001b[2J"}]}}"#,
    );
    let announced = review(&["--what-if"]);
    assert!(announced.code == Some(0) && announced.stdout.contains("with 3 findings"), "{announced:#?}");
    assert!(!announced.stdout.contains('\u{1b}') && !desk.path(OUT).exists() && !desk.home().exists());

    assert_eq!(review(&[]).code, Some(0));
    assert!(review(&[]).stdout.contains("No change"));
    design("none");
    let conflict = review(&[]);
    assert!(
        conflict.code == Some(1) && conflict.stdout.is_empty() && conflict.stderr.contains("--force"),
        "{conflict:#?}"
    );
    let forced = review(&["--force"]);
    let severities: Vec<&str> =
        forced.stdout.lines().skip(1).take(3).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!((forced.code, severities), (Some(1), vec!["Error", "Info", "Warning"]));
    let report: Value = serde_json::from_str(&desk.read(&format!("{OUT}/exposure-report.json"))).unwrap();
    let keys: Vec<&String> = report.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["design", "snapshot", "errors", "warnings", "findings", "toolFingerprints"]);
    assert_eq!((&report["snapshot"], &report["errors"]), (&json!("tools.json"), &json!(1)));

    assert_eq!(desk.steadyhand(&["review", "--rollback"]).code, Some(0));
    assert_eq!(
        (desk.path(OUT).read_dir().unwrap().count(), desk.read(&format!("{OUT}/audit.log")).lines().count()),
        (1, 4)
    );
}

#[test]
fn an_agent_file_is_reviewed_as_it_stands() {
    let desk = Desk::new();
    desk.write("agent.yaml", "name: Desk\ndescription: Looks at pages.\ntools: [tool.yaml]\n");
    let review = |rest| {
        desk.tool("Open https://depot.test/.", rest).steadyhand(&[
            "review",
            "--agent",
            "agent.yaml",
            "--force",
        ])
    };
    let faulty = review("use_case: hiring-scoring");
    assert!(
        faulty.code == Some(1) && faulty.stdout.contains("Errors: 2. Warnings: 0. Infos: 0."),
        "{faulty:#?}"
    );
    assert_eq!(review("supervision: {reviewers: [rae@example.com]}").code, Some(0));
}
