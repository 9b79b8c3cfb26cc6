//! A browser that hangs or dies ends its surface, and a run that dies leaves no browser behind.

use crate::rig::{Rig, eventually, options};
use futures_util::FutureExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use steadyhand_browser::{Browsers, Options};
use steadyhand_core::Code;
use steadyhand_core::page::Look;
use steadyhand_core::surface::{Release, Surface};
use steadyhand_testkit::Site;

/// The living processes of a process group, each with its command line.
fn members(group: u32) -> Vec<(String, String)> {
    let listing = Command::new("ps").args(["-Awwo", "pgid=,stat=,pid=,args="]).output().unwrap().stdout;
    let member = |line: &str| {
        let mut words = line.split_whitespace();
        let living = words.next()? == group.to_string() && !words.next()?.starts_with('Z');
        Some((words.next()?.to_owned(), line.to_owned())).filter(|_| living)
    };
    String::from_utf8_lossy(&listing).lines().filter_map(member).collect()
}

fn profile(group: u32) -> PathBuf {
    let folder =
        |(_, line): (_, String)| Some(line.split("--user-data-dir=").nth(1)?.split(' ').next()?.into());
    members(group).into_iter().find_map(folder).unwrap()
}

fn signal(name: &str, process: &str) {
    Command::new("sh").args(["-c", "kill -s $0 $1", name, process]).status().unwrap();
}

#[tokio::test]
async fn closing_or_dropping_leaves_no_process_and_no_profile() {
    for closes in [true, false] {
        let rig = Rig::with(options()).await;
        let group = rig.process_id().unwrap();
        let profile = profile(group);
        if closes {
            rig.close().await;
        } else {
            drop(rig);
        }
        eventually("every process ended", || members(group).is_empty()).await;
        assert!(!profile.exists());
    }
}

/// Also plays the run that is killed, when started again with `DOOMED_RUN` set.
#[tokio::test]
async fn a_killed_run_sends_nothing_and_leaves_nothing() {
    if let Ok(url) = std::env::var("DOOMED_RUN") {
        let rig = Rig::at(url).await;
        let group = rig.process_id().unwrap();
        rig.overseer.decide_later(move |request| {
            if !request.has_write_method() {
                return async { Release::Send }.boxed();
            }
            std::fs::write(std::env::var("DOOMED_NOTE").unwrap(), group.to_string()).unwrap();
            std::future::pending().boxed()
        });
        let _ = tokio::time::timeout(Site::PATIENCE, rig.click("Save")).await;
        return;
    }
    let site = Site::builder()
        .page("/", "<button onclick=\"fetch('/save', {method: 'POST', keepalive: true})\">Save</button>")
        .start();
    let bystander = Rig::at(site.url("/")).await;
    let note = bystander.folder.path().join("browser");
    let mut run = Command::new(std::env::current_exe().unwrap())
        .arg("a_killed_run_sends_nothing_and_leaves_nothing")
        .env("DOOMED_RUN", site.url("/"))
        .env("DOOMED_NOTE", &note)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let noted = || std::fs::read_to_string(&note).ok()?.parse::<u32>().ok();
    eventually("the write is held", || noted().is_some()).await;
    let group = noted().unwrap();
    let profile = profile(group);
    run.kill().unwrap();
    run.wait().unwrap();

    eventually("its browser ended", || members(group).is_empty()).await;
    let _next_start = Rig::with(options()).await;
    eventually("its profile is swept", || !profile.exists()).await;
    assert!(site.posts("/save").is_empty());
    assert!(bystander.shows("Save").await && self::profile(bystander.process_id().unwrap()).exists());
}

#[tokio::test]
async fn an_endless_script_a_dead_renderer_and_a_stopped_browser_all_end_the_call() {
    let site = Site::builder().page("/", "<button onclick='for (;;);'>Spin</button>").start();
    for fault in ["script", "renderer", "browser"] {
        let rig = Rig::with(Options { timeout: Duration::from_secs(8), ..options() }).await;
        rig.go(site.url("/")).await.unwrap();
        let group = rig.process_id().unwrap();
        match fault {
            "script" => assert_eq!(rig.click("Spin").await.unwrap_err().code, Code::BrowserFailed),
            "browser" => signal("STOP", &group.to_string()),
            _ => members(group)
                .iter()
                .filter(|(_, line)| line.contains("--type=renderer"))
                .for_each(|(id, _)| signal("KILL", id)),
        }
        assert_eq!(rig.observe(&Look::default()).await.unwrap_err().code, Code::BrowserFailed, "{fault}");
        rig.close().await;
        eventually("every process ended", || members(group).is_empty()).await;
    }
}

#[tokio::test]
async fn a_page_that_has_hoarded_memory_is_left_between_runs() {
    let site = Site::builder()
        .page("/", "<button onclick='window.kept = new ArrayBuffer(3e8)'>Keep</button>")
        .start();
    let rig = Rig::at(site.url("/")).await;
    rig.prepare(rig.folder.path()).await.unwrap();
    rig.click("Keep").await.unwrap();
    rig.prepare(rig.folder.path()).await.unwrap();
    assert_eq!(rig.look().await.url, "about:blank");
}

#[tokio::test]
async fn a_version_is_given_only_by_a_browser_that_starts() {
    assert!(Browsers::new(options()).version().await.unwrap().contains('/'));
    let with = |program: &str| Browsers::new(Options { executable: Some(program.into()), ..options() });
    assert_eq!(with("/no/such/browser").version().await.unwrap_err().code, Code::BrowserNotFound);
    assert_eq!(with("false").version().await.unwrap_err().code, Code::BrowserFailed);
}
