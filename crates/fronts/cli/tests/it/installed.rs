//! What an installed program offers. `tests/packaging/install` tries the packages themselves.

use crate::harness::Desk;

#[test]
fn each_shell_gets_completions_and_each_command_a_manual_page() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let ran = desk.steadyhand(&["completions", shell]);
        assert!(ran.code == Some(0) && ran.stdout.contains("rehearse"), "{ran:#?}");
    }
    desk.steadyhand(&["completions", "csh"]).refused("possible values");

    assert_eq!(desk.steadyhand(&["man", "man/man1"]).code, Some(0));
    assert!(desk.read("man/man1/steadyhand.1").contains(r"steadyhand\-run(1)"));
    assert!(desk.read("man/man1/steadyhand-credentials-add.1").contains(r"\-\-username"));
    desk.write("file", "").steadyhand(&["man", "file"]).refused("Choose another folder");
    assert!(!desk.home().exists());
}

#[cfg(target_os = "linux")]
#[test]
fn opening_the_console_signs_her_in_whether_or_not_the_server_runs() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    let mut desk = Desk::new();
    desk.write("xdg-open", "#!/bin/sh\necho \"opened $1\" >&2\n");
    std::fs::set_permissions(desk.path("xdg-open"), PermissionsExt::from_mode(0o700)).unwrap();
    desk.set_env("PATH", &desk.path("").display().to_string());
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let open = ["serve", "--open", "--listen", &taken.local_addr().unwrap().to_string()];
    let opened = |line: &str| line.strip_prefix("opened ").map(str::to_owned);

    let mut server = desk.spawn(&open);
    let first =
        BufReader::new(server.stderr.as_mut().unwrap()).lines().find_map(|line| opened(&line.unwrap()));
    let again = desk.steadyhand(&open);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/console/opened.mjs");
    let visited =
        Command::new("node").arg(script).args(again.stderr.lines().find_map(opened)).args(first).output();
    server.kill().and_then(|()| server.wait()).unwrap();

    assert_eq!(again.code, Some(0), "{again:#?}");
    let visited = visited.unwrap();
    assert!(visited.status.success(), "{}", String::from_utf8_lossy(&visited.stderr));
}

#[cfg(unix)]
#[test]
fn a_browser_that_does_not_start_is_quoted_and_was_given_no_secret() {
    use std::os::unix::fs::PermissionsExt;

    let mut desk = Desk::new().with_env("TZ", "Europe/Oslo");
    for name in ["STEADYHAND_ADMIN_TOKEN", "AWS_ACCESS_KEY_ID", "OPENAI_API_KEY", "PGPASSWORD"] {
        desk.set_env(name, "hunter2");
    }
    let noise = "echo '[1:ERROR:dbus/bus.cc] No bus' >&2\n".repeat(3);
    desk.write("browser", format!("#!/bin/sh\nenv > given\necho 'Policy forbids it.' >&2\n{noise}"));
    std::fs::set_permissions(desk.path("browser"), PermissionsExt::from_mode(0o700)).unwrap();
    desk.set_env("STEADYHAND_BROWSER", &desk.path("browser").display().to_string());

    let ran = desk.steadyhand(&["doctor"]);
    assert!(ran.stdout.contains("It said: Policy forbids it.\n"), "{ran:#?}");
    let given = desk.read("given");
    assert!(given.contains("TZ=Europe/Oslo") && !given.contains("hunter2"));
}
