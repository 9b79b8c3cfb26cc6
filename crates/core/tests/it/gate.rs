use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use steadyhand_core::Code;
use steadyhand_core::action::{ActionKind, Purpose, SecretPart};
use steadyhand_core::gate::{Effect, Policy, SecretUse, Verdict};
use steadyhand_core::host::HostPattern;
use steadyhand_core::page::{Node, Role};
use steadyhand_core::request::{Field, Request, Resource};
use steadyhand_core::shape::Shape;
use steadyhand_core::tool::Tool;
use steadyhand_core::writes::{Class, Moment, classify};
use url::Url;

fn policy() -> Policy {
    Policy { websites: vec!["portal.test".parse().unwrap()], ..Policy::of(&Tool::default()) }
}

fn request(method: &str, url: &str, resource: Resource, fields: &[(&str, &str)]) -> Request {
    Request {
        id: 1,
        method: method.to_owned(),
        url: url.parse().unwrap(),
        resource,
        headers: Vec::new(),
        body: String::new(),
        fields: fields
            .iter()
            .map(|(name, value)| Field { name: name.to_string(), value: value.to_string() })
            .collect(),
        unreadable: false,
        redirected_from: None,
    }
}

fn denial(verdict: Verdict) -> Option<Code> {
    if let Verdict::Deny(problem) = verdict { Some(problem.code) } else { None }
}

fn navigation(address: &str) -> Effect<'_> {
    Effect::Action { kind: ActionKind::Navigate, taken: 0, address: Some(address), secret: None }
}

#[test]
fn a_password_goes_only_into_a_password_field_of_its_own_secure_site() {
    let site: HostPattern = "portal.test".parse().unwrap();
    for (frame, kind, posts_to, expected) in [
        ("https://portal.test:8443/", "password", "https://portal.test/in", None),
        ("https://portal.test/", "password", "javascript:void(0)", None),
        ("https://other.test/", "password", "", Some(Code::CredentialNoMatch)),
        ("about:blank", "password", "", Some(Code::CredentialNoMatch)),
        ("https://portal.test/", "password", "https://other.test/in", Some(Code::CredentialNoMatch)),
        ("https://portal.test/", "text", "", Some(Code::SecretLeakBlocked)),
        ("http://portal.test/", "password", "", Some(Code::CredentialOnInsecureWebsite)),
        (
            "https://portal.test/",
            "password",
            "http://portal.test/in",
            Some(Code::CredentialOnInsecureWebsite),
        ),
    ] {
        let field =
            Node { role: Role::Textbox, kind: kind.into(), posts_to: posts_to.into(), ..Node::default() };
        let secret = SecretUse { part: SecretPart::Password, site: Some(&site), field: Some(&field), frame };
        let effect = Effect::Action { kind: ActionKind::Type, taken: 0, address: None, secret: Some(secret) };
        assert_eq!(denial(policy().decide(&effect)), expected, "{frame} {kind} {posts_to}");
    }
}

#[test]
fn requests_are_classed_by_the_step_behind_them() {
    use {Class::*, Purpose::*, Resource::*};
    let (own, other) = ("https://portal.test/x", "https://other.test/x");
    let query: &[_] = &[("query", "query Me { me }")];
    let mutation: &[_] = &[("query", "mutation File { file }")];
    for (method, url, resource, fields, purpose, carries_row, expected) in [
        ("GET", own, Page, &[][..], Browse, true, Read),
        ("GET", own, Page, &[], MaySubmit, true, Read),
        ("GET", own, Page, &[], Submit, false, Commit),
        ("GET", own, Data, &[], Submit, false, Read),
        ("GET", own, Data, &[], Submit, true, Commit),
        ("POST", own, Page, &[], Browse, true, Write),
        ("POST", own, Page, &[], MaySubmit, false, Commit),
        ("DELETE", other, Data, &[], Submit, false, Commit),
        ("POST", own, Data, query, Submit, true, Write),
        ("POST", own, Data, mutation, Submit, false, Commit),
        ("POST", own, Beacon, &[], Browse, false, Incidental),
        ("POST", other, Beacon, &[], Submit, false, Incidental),
        ("POST", own, Beacon, &[], Submit, true, Commit),
        ("POST", own, Page, &[("SAMLResponse", "x"), ("amount", "900")], Browse, false, Write),
        ("SEND", own, SocketFrame, &[], Browse, true, Read),
        ("SEND", own, SocketFrame, &[], MaySubmit, true, Commit),
    ] {
        let moment = Moment { purpose, carries_row, has_entries: true, ..Moment::default() };
        let class = classify(&request(method, url, resource, fields), moment, &policy());
        assert_eq!(class, expected, "{method} {url} {resource:?} {fields:?} {purpose:?} {carries_row}");
    }
}

#[test]
fn a_shape_tells_a_postback_from_the_submit_at_the_same_address() {
    let post = |target| {
        request("POST", "https://portal.test/claims/1042/edit", Resource::Page, &[("__EVENTTARGET", target)])
    };
    let shape = Shape::of(&post("country"), |_| false);
    assert_eq!(shape.to_string(), "POST /claims/*/edit __EVENTTARGET=country");
    assert!(!shape.matches(&post("save")) && !shape.matches(&post("")));
}

fn address() -> impl Strategy<Value = String> {
    let pieces = [
        "https://",
        "http://",
        "file://",
        "javascript:",
        "portal.test",
        "other.test",
        "PORTAL",
        ".",
        "@",
        ":",
        "/",
        "\\",
        "#",
        "?",
        "%2e",
        "%40",
        "443",
        " ",
        "\t",
        "。",
        "my",
        "[::1]",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 1..7).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn only_the_listed_host_over_https_is_ever_opened(tail in address(), scheme in prop::bool::ANY) {
        let address = if scheme { format!("https://{tail}") } else { tail };
        let is_listed = |url: Url| url.scheme() == "https" && matches!(url.host_str(), Some("portal.test" | "portal.test."));
        prop_assert_eq!(policy().decide(&navigation(&address)) == Verdict::Allow, Url::parse(&address).is_ok_and(is_listed));
    }

    #[test]
    fn no_write_is_simply_allowed_under_a_rule_on_submit(
        method in prop::sample::select(vec!["POST", "PUT", "PATCH", "DELETE", "PURGE"]),
        resource in prop::sample::select(vec![Resource::Page, Resource::Frame, Resource::Data, Resource::Beacon, Resource::Asset]),
        purpose in prop::sample::select(vec![Purpose::Browse, Purpose::MaySubmit, Purpose::Submit]),
        [files_the_row, has_entries, committed, posted, carries_row, signs_in, routine, blocks] in any::<[bool; 8]>(),
    ) {
        let mut policy = policy();
        if blocks { &mut policy.blocked } else { &mut policy.confirmed }.push(ActionKind::Submit);
        let request = request(method, "https://portal.test/save", resource, &[("query", "{ me }")]);
        let moment = Moment { purpose, files_the_row, has_entries, committed, posted, carries_row, signs_in, routine };
        let effect = Effect::Request { request: &request, class: classify(&request, moment, &policy), secrets_of: &[] };
        prop_assert_ne!(policy.decide(&effect), Verdict::Allow);
    }

    #[test]
    fn a_host_pattern_reads_back_as_itself(text in address()) {
        if let Ok(pattern) = text.parse::<HostPattern>() {
            prop_assert_eq!(pattern.to_string().parse(), Ok(pattern));
        }
    }

    #[test]
    fn a_saved_shape_matches_the_request_that_it_came_from(
        path in "(/[a-z0-9 %*]{0,6}){1,4}",
        fields in prop::collection::btree_map("action|op|csrf|[a-z =&]{0,5}", "[a-z0-9 =\r\u{a0}]{0,5}", 0..5),
    ) {
        let fields: Vec<_> = fields.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let request = request("POST", &format!("https://portal.test{path}"), Resource::Data, &fields);
        let saved: Shape = Shape::of(&request, |_| false).to_string().parse().unwrap();
        prop_assert!(saved.matches(&request));
    }
}
