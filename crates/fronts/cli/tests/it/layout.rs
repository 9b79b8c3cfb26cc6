//! Holds the crates to the layout in ARCHITECTURE.md.

use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

fn cargo(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO")).args(arguments).arg("--offline").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Layers are the folders under `crates`.
fn may_import(from: &str, to: &str) -> bool {
    match (from, to) {
        (_, "testkit") | ("core", _) => false,
        ("testkit", _) | (_, "core") | ("services", "https") => true,
        ("fronts", _) => matches!(to, "runtime" | "fronts"),
        ("runtime", _) => to != "fronts",
        _ => false,
    }
}

#[test]
fn imports_point_down_the_layout() {
    let metadata: Value =
        serde_json::from_str(&cargo(&["metadata", "--no-deps", "--format-version=1"])).unwrap();
    let crates = Path::new(metadata["workspace_root"].as_str().unwrap()).join("crates");
    let packages = metadata["packages"].as_array().unwrap();
    let layer = |package: &Value| {
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        manifest.strip_prefix(&crates).unwrap().iter().next().unwrap().to_str().unwrap().to_owned()
    };
    let layers: HashMap<_, _> = packages.iter().map(|package| (&package["name"], layer(package))).collect();
    let mut imports = Vec::new();
    for package in packages {
        for dependency in package["dependencies"].as_array().unwrap() {
            // Tests may put real parts together, and are the only users of the test kit.
            if let Some(to) = layers.get(&dependency["name"]).filter(|_| dependency["kind"] != "dev") {
                imports.push((
                    &package["name"],
                    &dependency["name"],
                    may_import(&layers[&package["name"]], to),
                ));
            }
        }
    }
    assert!(imports.len() >= 10, "too few imports were seen: {imports:?}");
    imports.retain(|(_, _, allowed)| !allowed);
    assert!(imports.is_empty(), "these imports point up or sideways: {imports:?}");
}

/// With a second provider, rustls cannot choose one and fails at the first connection.
#[test]
fn only_one_tls_provider_is_built() {
    // Only what this build uses has been downloaded.
    let features = if cfg!(feature = "temporal") { "--features=temporal" } else { "--no-default-features" };
    let tree = cargo(&["tree", "--workspace", "--prefix=none", "--edges=normal,build,dev", features]);
    let built: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(built.contains(&"steadyhand-core"));
    for name in ["ring", "openssl", "openssl-sys", "native-tls"] {
        assert!(!built.contains(&name), "{name} is built; see `cargo tree -i {name}`");
    }
}
