use std::path::Path;
use std::process::Command;
use std::{env, thread};

use steadyhand_outbound::Notice;

pub const MARKED_UP: &str =
    "<!channel> <at>Ana</at> *a* [b](https://b.example) & {{DATE(2027-01-01T00:00:00Z)}}";

pub fn notice() -> Notice {
    Notice {
        id: "review-1".into(),
        title: "Approve Zoë's claim?".into(),
        lines: vec![("Amount".into(), "12.50".into()), ("Note".into(), MARKED_UP.into())],
        link: "https://steadyhand.example.com/reviews/1?a=1&b=2".parse().unwrap(),
    }
}

/// Runs the calling test in a process of its own, where STEADYHAND_CA_FILE names a file that it is to write.
pub async fn with_ca_file(test: impl AsyncFnOnce(&Path)) {
    if env::var_os("IN_OWN_PROCESS").is_some() {
        return test(env::var_os("STEADYHAND_CA_FILE").unwrap().as_ref()).await;
    }
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env("IN_OWN_PROCESS", "yes")
        .env("STEADYHAND_CA_FILE", folder.path().join("ca.pem"))
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("ok. 1 passed"), "{printed}");
}
