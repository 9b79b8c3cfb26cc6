use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use steadyhand_core::Code;
use steadyhand_core::action::ActionKind;
use steadyhand_core::gate::{Effect, Policy, Verdict};
use steadyhand_core::mcp::{Access, McpUse, UrlPattern};
use steadyhand_core::tool::Tool;
use url::Url;

fn policy(rules: Value) -> Policy {
    let mut policy = Policy::of(&Tool::default());
    policy.bounds.rules.mcp = serde_json::from_value(rules).unwrap();
    policy
}

fn allows(policy: &Policy, url: &str) -> bool {
    policy.decide(&Effect::McpServer(&url.parse().unwrap())) == Verdict::Allow
}

#[test]
fn a_pattern_is_matched_part_by_part() {
    for (pattern, url, expected) in [
        ("https://*.corp.test/*", "https://a.corp.test/mcp", true),
        ("https://*.corp.test/*", "https://a.corp.test", true),
        ("https://*.corp.test/*", "https://other.test/a.corp.test/mcp", false),
        ("https://*.corp.test/*", "https://a.corp.test.other.test/mcp", false),
        ("https://*.corp.test/*", "https://a.corp.test@other.test/mcp", false),
        ("https://*.corp.test/*", "http://a.corp.test/mcp", false),
        ("https://corp.test", "https://CORP.test.:8443/any?x=1", true),
        ("https://corp.test:443", "https://corp.test/mcp", true),
        ("https://corp.test:443", "https://corp.test:8443/mcp", false),
        ("https://corp.test/mcp", "https://corp.test//%4Dcp/", true),
        ("https://corp.test/mcp", "https://corp.test/mcp2", false),
        ("https://corp.test/team/*", "https://corp.test/team/../admin", false),
        ("https://corp.test/*/mcp", "https://corp.test/a/b/mcp", true),
        ("https://*/v*/x*/mcp", "https://corp.test/v1/y/mcp", false),
        ("http://[::1]:*", "http://[::1]:3001/mcp", true),
        ("*", "https://corp.test/mcp", true),
    ] {
        let covers = pattern.parse::<UrlPattern>().unwrap().covers(&url.parse().unwrap());
        assert_eq!(covers, expected, "{pattern} {url}");
    }
    for wrong in
        ["", "corp.test", "ftp://corp.test", "https://a*.test", "https://a.test/?x", "https://u@a.test"]
    {
        assert!(wrong.parse::<UrlPattern>().is_err(), "{wrong}");
    }
}

#[test]
fn the_first_pattern_that_matches_decides_and_a_block_beats_it() {
    assert!(allows(&policy(json!({})), "https://other.test/mcp"));
    let policy = policy(json!({
        "patterns": [
            {"pattern": "https://lab.corp.test", "allow": false},
            {"pattern": "https://*.corp.test/team/*", "allow": true},
        ],
        "blocks": [{"server": "https://old.corp.test"}],
    }));
    assert!(allows(&policy, "https://orders.corp.test/team/mcp"));
    for url in [
        "https://lab.corp.test/team/mcp",
        "https://old.corp.test/team/mcp",
        "https://other.test/team/mcp",
        "https://orders.corp.test/team/..%2Fadmin",
    ] {
        assert!(!allows(&policy, url), "{url}");
    }
}

fn address() -> impl Strategy<Value = String> {
    let pieces =
        ["corp.test", "other.test", "a.", ".", "@", ":", "/", "\\", "#", "?", "%2e", "443", "*", "é"];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 1..7)
        .prop_map(|pieces| format!("https://{}", pieces.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_pattern_lets_no_other_host_in(address in address()) {
        let policy = policy(json!({"patterns": [{"pattern": "https://*.corp.test/*", "allow": true}]}));
        if let Ok(url) = Url::parse(&address) && allows(&policy, &address) {
            prop_assert!(url.host_str().unwrap().trim_end_matches('.').ends_with(".corp.test"));
        }
    }

    #[test]
    fn a_pattern_reads_back_as_itself(text in address()) {
        if let Ok(pattern) = text.parse::<UrlPattern>() {
            prop_assert_eq!(String::from(pattern.clone()).parse(), Ok(pattern));
        }
    }

    #[test]
    fn only_an_unchanged_unblocked_read_goes_unasked(
        [is_on, is_write, is_changed, is_blocked, bans_writes] in any::<[bool; 5]>(),
    ) {
        let blocked = if is_blocked { "refund" } else { "other" };
        let mut policy = policy(json!({"blocks": [{"server": "https://corp.test", "tool": blocked}]}));
        policy.bounds.rules.blocked_actions.extend(bans_writes.then_some(ActionKind::Submit));
        let access = if is_write { Access::Write } else { Access::Read };
        let verdict = policy.decide(&Effect::McpCall(McpUse {
            server: &"https://corp.test/mcp".parse().unwrap(),
            tool: "refund",
            pinned: is_on.then_some(("one", access)),
            served: if is_changed { "two" } else { "one" },
        }));
        let is_sound = is_on && !is_changed && !is_blocked;
        prop_assert_eq!(verdict == Verdict::Allow, is_sound && !is_write);
        prop_assert_eq!(verdict == Verdict::RequireConfirmation, is_sound && is_write && !bans_writes);
        let says_changed = matches!(verdict, Verdict::Deny(problem) if problem.code == Code::ToolChanged);
        prop_assert_eq!(says_changed, is_on && is_changed && !is_blocked);
    }
}
