//! Frames, popups, dialogs and downloads.

use crate::rig::{Rig, text};
use steadyhand_core::Code;
use steadyhand_core::action::Action;
use steadyhand_core::page::Role;
use steadyhand_core::request::Resource;
use steadyhand_core::surface::{Event, Surface};
use steadyhand_testkit::{Response, Site};

const FORM: &str = "<form method=post action=/save><label>Serial <input name=serial></label>
    <div style='height: 500px'></div><button>Save</button></form>";

#[tokio::test]
async fn a_form_in_a_late_nested_frame_of_another_site_is_filled() {
    let middle = "<div style='height: 900px'></div><script>setTimeout(() => document.body.insertAdjacentHTML('beforeend',
        `<iframe style='margin-left: 300px; border: 9px solid' src=//partner.localhost:${location.port}/hop></iframe>`), 1000)</script>";
    let site = Site::builder()
        .page("/", "<div style='height: 1200px'></div><iframe width=800 height=400 src=/middle></iframe>")
        .page("/middle", middle)
        .route("/hop", |request| {
            Response::redirect(format!("//forms.{}/form", request.header("host").unwrap()))
        })
        .page("/form", FORM)
        .page("/save", "Saved")
        .start();
    let rig = Rig::at(site.url("/")).await;
    rig.wait_for("Serial").await;
    let (seen, field) = (rig.look().await, rig.node("Serial").await);
    assert_eq!(seen.frame_url(&field), site.url_on("forms.partner.localhost", "/form"));
    assert!(field.rect.x > 300 && field.rect.y > 2100, "{:?}", field.rect);
    rig.set("Serial", text("007")).await.unwrap();
    rig.click("Save").await.unwrap();
    assert!(rig.shows("Saved").await);
    assert_eq!(Vec::from_iter(site.posts("/save").iter().map(|post| post.text())), ["serial=007"]);
}

#[tokio::test]
async fn a_link_in_one_frame_of_a_frameset_loads_another() {
    let site = Site::builder()
        .page("/", "<frameset cols='200,*'><frame src=/menu><frame name=main></frameset>")
        .page("/menu", "<a href=/form target=main>New</a>")
        .route("/form", |_| Response::html(FORM).after(std::time::Duration::from_millis(200)))
        .page("/save", "Saved")
        .start();
    let rig = Rig::at(site.url("/")).await;
    rig.click("New").await.unwrap();
    rig.set("Serial", text("7")).await.unwrap();
    rig.click("Save").await.unwrap();
    assert!(rig.shows("Saved").await && site.posts("/save")[0].text() == "serial=7");
}

#[tokio::test]
async fn a_popup_is_followed_and_left_and_an_unrelated_tab_is_ignored() {
    let page = "<label>Customer <input id=customer></label><button onclick=\"window.open('/pick', '', 'width=400,height=300')\">Look up</button>
        <button onclick=\"window.open().document.write('<button onclick=window.close()>Written</button>')\">Write</button>
        <a href=/help target=_blank>Help</a><script>setTimeout(() => { open('/advert'); document.body.append('Advertised') }, 1200)</script>";
    let site = Site::builder()
        .page("/", page)
        .page("/pick", "<button onclick=\"opener.customer.value = 'Acme'; window.close()\">Acme</button>")
        .page("/*", "Elsewhere")
        .start();
    let rig = Rig::at(site.url("/")).await;
    rig.wait_for("Advertised").await;
    site.arrival("/advert").await;
    assert_eq!(rig.overseer.asked("/advert")[0].resource, Resource::Frame);
    for (opener, closer) in [("Look up", "Acme"), ("Write", "Written")] {
        rig.click(opener).await.unwrap();
        assert!(rig.screenshot().await.is_some());
        rig.click(closer).await.unwrap();
        assert_eq!(rig.node("Customer").await.value, "Acme");
    }
    rig.click("Help").await.unwrap();
    let seen = rig.look().await;
    assert_eq!(
        (seen.url, Vec::from_iter(seen.tabs.iter().map(|tab| tab.active))),
        (site.url("/help"), vec![false, false, true])
    );
    rig.one(Action::CloseTab).await.unwrap();
    assert_eq!(rig.look().await.url, site.url("/"));
    rig.one(Action::SwitchTab { index: 1 }).await.unwrap();
    assert!(rig.shows("Elsewhere").await);
    rig.prepare(rig.folder.path()).await.unwrap();
    assert_eq!((rig.look().await.tabs.len(), site.requests_to("/pick").len()), (1, 1));
}

#[tokio::test]
async fn native_dialogs_never_hang_and_a_question_waits_for_its_answer() {
    let page = "<button onclick=\"alert('Date is invalid')\">Save</button>
        <button onclick=\"confirm('Really?') && fetch('/delete', {method: 'POST'})\">Delete</button>
        <button onclick=\"fetch('/rename', {method: 'POST', body: prompt('New name', 'old')})\">Rename</button>
        <a href=/away>Leave</a><script>onbeforeunload = (e) => e.preventDefault()</script>";
    let site = Site::builder().page("/", page).page("/*", "Away").start();
    let rig = Rig::at(site.url("/")).await;
    rig.click("Save").await.unwrap();
    assert_eq!(rig.node("Date is invalid").await.role, Role::Message);

    let save = rig.target("Save").await;
    for (answer, deleted) in [("Cancel", 0), ("OK", 1)] {
        rig.click("Delete").await.unwrap();
        assert_eq!(rig.look().await.prompt.as_deref(), Some("Really?"));
        assert_eq!(rig.one(Action::click(save)).await.unwrap_err().code, Code::UnexpectedDialog);
        rig.click(answer).await.unwrap();
        assert_eq!(site.posts("/delete").len(), deleted);
    }
    assert!(!rig.shows("Date is invalid").await);
    rig.click("Rename").await.unwrap();
    rig.set("New name", text("new")).await.unwrap();
    rig.click("OK").await.unwrap();
    assert_eq!(site.posts("/rename")[0].text(), "new");

    rig.click("Delete").await.unwrap();
    rig.prepare(rig.folder.path()).await.unwrap();
    rig.click("Leave").await.unwrap();
    assert!(rig.shows("Away").await && site.posts("/delete").len() == 1);
    let events = rig.overseer.events.lock();
    assert!(events.iter().any(|event| matches!(event, Event::Dialog { kind, .. } if kind == "beforeunload")));
}

#[tokio::test]
async fn permissions_are_refused_and_printing_does_not_block() {
    let page = "<button onclick=\"print(); Notification.requestPermission().then(answer =>
        navigator.geolocation.getCurrentPosition(() => {}, (error) => document.body.append(`Granted ${answer == 'granted'} ${error.code}`)))\">Ask</button>";
    let site = Site::builder().page("/", page).start();
    let rig = Rig::at(site.url("/")).await;
    rig.click("Ask").await.unwrap();
    rig.wait_for("Granted false 1").await;
}

#[tokio::test]
async fn downloads_land_in_the_runs_folder_whole_and_overwrite_nothing() {
    let pdf = |name: &str| Response::bytes("application/pdf", "%PDF").header("content-disposition", name);
    let page = "<a href=/trick>Trick</a> <a href=/receipt>Receipt</a> <a href=/broken>Broken</a> <a href=/inline.pdf target=_blank>Inline</a>
        <a href=/note.txt>Note</a> <a href=/note.txt download=saved.txt>Saved</a> <button>Nothing</button>
        <button onclick=\"window.open(window.URL.createObjectURL(new Blob(['%PDF'], {type: 'application/pdf'})))\">Made</button>
        <button onclick=\"window.open(window.URL.createObjectURL(new Blob(['%PDF'], {type: 'text/plain'})))\">Shown</button>";
    let site = Site::builder()
        .page("/", page)
        .route("/trick", move |_| pdf("attachment; filename=\"../../x.pdf\""))
        .route("/receipt", move |_| pdf("attachment; filename=receipt.pdf"))
        .route("/broken", move |_| pdf("attachment; filename=broken.pdf").cut_off())
        .route("/inline.pdf", move |_| pdf("inline"))
        .route("/note.txt", |_| Response::text("%PDF"))
        .start();
    let rig = Rig::at(site.url("/")).await;
    let download =
        async |name| rig.one(Action::Download { target: rig.target(name).await, output: None }).await;
    let (folder, mut names) = (rig.folder.path().join("downloads"), Vec::new());
    for link in ["Receipt", "Receipt", "Inline", "Note", "Saved", "Trick", "Made", "Shown"] {
        let path =
            download(link).await.unwrap_or_else(|problem| panic!("{link}: {problem}")).download.unwrap();
        assert_eq!(
            (path.parent(), std::fs::read_to_string(&path).unwrap().as_str()),
            (Some(&*folder), "%PDF")
        );
        names.push(path.file_name().unwrap().to_string_lossy().into_owned());
    }
    assert_eq!(names[..5], ["receipt.pdf", "receipt (2).pdf", "inline.pdf", "note.txt", "saved.txt"]);
    assert_eq!(download("Broken").await.unwrap_err().code, Code::DownloadFailed);
    assert_eq!(download("Nothing").await.unwrap_err().code, Code::DownloadFailed);
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), names.len());
}
