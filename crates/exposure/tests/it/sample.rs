//! A design that passes, with its snapshot.

use serde_json::{Value, json};
use steadyhand_exposure::{Input, Platform, Review, fingerprint, review};

pub fn sample() -> Value {
    let schema = json!({"type": "object", "properties": {"parcel": {"type": "string"}}});
    let approval = |name: &str, access: &str| {
        let sha256 = fingerprint(name, Some("One parcel."), &schema);
        json!({"name": name, "access": access, "approvalGate": access == "write", "approvedSha256": sha256})
    };
    let served = |name: &str| json!({"name": name, "description": "One parcel.", "inputSchema": schema});
    json!({
        "snapshot": {"schemaVersion": 1, "servers": {"depot": [served("track"), served("reroute")]}},
        "design": {
            "schemaVersion": 1,
            "environment": "production",
            "policy": {"allowedServerUrlPatterns": ["https://tools.depot.test/*"], "maxCreditsPerRun": 200},
            "mcpServers": [{
                "name": "depot",
                "url": "https://tools.depot.test/mcp",
                "transport": "streamable",
                "auth": {"type": "oauth2", "scopes": ["parcels.read"]},
                "allowAll": false,
                "enabledTools": ["track", "reroute"],
                "toolReview": [approval("track", "read"), approval("reroute", "write")],
            }],
            "computerUse": [{
                "name": "customs",
                "useCase": "data-entry",
                "machine": {"type": "pool", "dedicated": true},
                "credentials": "maker",
                "agentShared": false,
                "accessControl": {"enabled": true, "websites": ["customs.test"], "apps": []},
                "enforceHttps": true,
                "storedCredentials": [{"type": "Website", "loginDomain": "customs.test", "store": "keyVault"}],
                "humanSupervision": {"connectionOwner": "ines@depot.test", "reviewers": ["ines@depot.test"]},
                "model": {"name": "GPT-6 Sol", "creditsPerStep": 5},
                "maxStepsPerRun": 40,
                "logging": {"storeInDataverse": true, "purviewAudit": true},
            }],
        },
    })
}

pub fn inputs(both: &Value) -> (Input, Input) {
    (Input::of("design.json", &both["design"]), Input::of("snapshot.json", &both["snapshot"]))
}

pub fn reviewed(both: &Value, platform: Platform) -> Review {
    let (design, snapshot) = inputs(both);
    review(&design.design().unwrap(), &snapshot.snapshot().unwrap(), platform)
}
