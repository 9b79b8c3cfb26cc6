//! The agent file.

use steadyhand_agent::AgentFile;

const FILE: &str = "name: Warranty desk
instructions:
  - Look up the order.
  - File the claim.
tools: [claim.yaml]
mcp_servers:
  - name: shop
    description: The shop's orders.
    url: https://shop.example.com/mcp
    api_key: { env: SHOP_KEY, header: X-Api-Key }
    tools: { get_order: read, refund: write }
mail:
  recipients: [Manager@example.com, '@audit.example']
";

#[test]
fn a_file_is_read_whole() {
    let file = AgentFile::parse(FILE).unwrap();
    assert_eq!(file.instructions, "1. Look up the order.\n2. File the claim.");
    assert_eq!(file.recipients, ["manager@example.com", "*@audit.example"]);
    assert_eq!((file.tools, file.mcp_servers[0].tools["refund"]), (vec!["claim.yaml".to_owned()], true));
}

#[test]
fn each_fault_has_its_line_and_a_hint() {
    for (old, new, line, hint) in [
        ("mcp_servers:", "mcp_server:", Some(6), "Did you mean `mcp_servers`?"),
        ("name: Warranty desk", "title: Warranty desk", Some(1), "Did you mean `name`?"),
        ("refund: write", "refund: wirte", Some(11), "Did you mean `write`?"),
        ("{ get_order: read, refund: write }", "[get_order]", Some(11), "`get_order: read`"),
        ("Manager@example.com", "manager", Some(13), "Write an address"),
        ("{ env: SHOP_KEY, header: X-Api-Key }", "sk-123", None, "Name the variable"),
        ("    url: https://shop.example.com/mcp\n", "", Some(7), "url: https://"),
    ] {
        let findings = AgentFile::parse(&FILE.replace(old, new)).unwrap_err();
        assert!(
            matches!(&findings[..], [only] if only.line == line && only.hint.contains(hint)),
            "{new}: {findings:?}"
        );
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_with_a_reason() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..300 {
        let (start, mut text) = (random.usize(..FILE.len()), FILE.to_owned());
        text.replace_range(
            start..FILE.len().min(start + random.usize(..30)),
            ["", ":", "\n", "[", "- ", "é"][random.usize(..6)],
        );
        assert!(AgentFile::parse(&text).err().is_none_or(|findings| !findings.is_empty()));
    }
}
