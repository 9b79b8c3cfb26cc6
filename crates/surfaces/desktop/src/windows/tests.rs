//! The desk on real programs. `tests/windows/run` gives it a desktop with Stock Book, one test at a time.
#![allow(clippy::unwrap_used)]

use super::*;
use crate::desk::{Button, Key, Kind, WindowKind};
use crate::geometry::middle;
use std::fs;
use tokio::time::sleep;

const RECORDS: &str = r"C:\stock\records.txt";

struct App {
    desk: WindowsDesk,
    process: u32,
}

impl Drop for App {
    fn drop(&mut self) {
        self.desk.programs.end(self.process);
    }
}

async fn eventually<T>(what: &str, look: impl AsyncFn() -> Option<T>) -> T {
    for _ in 0..600 {
        if let Some(found) = look().await {
            return found;
        }
        sleep(Duration::from_millis(50)).await;
    }
    panic!("never saw {what}");
}

impl App {
    async fn start(program: impl Fn(&[Program]) -> Program) -> Self {
        let desk = WindowsDesk::open(Duration::from_secs(4)).unwrap();
        let process = desk.launch(&program(&desk.programs().await)).await.unwrap();
        let app = Self { desk, process };
        let window = app.window(WindowKind::Main).await;
        app.desk.activate(&window).await.unwrap();
        eventually("the focus", async || app.desk.focus().await.unwrap().filter(|id| *id == window.id)).await;
        app.desk.catch_up(&window).await.unwrap();
        app
    }

    async fn stock_book() -> Self {
        fs::write(RECORDS, "").unwrap();
        Self::start(|all| all.iter().find(|it| it.names.contains(&"Stock Book".into())).unwrap().clone())
            .await
    }

    async fn windows(&self) -> Vec<Window> {
        self.desk
            .windows()
            .await
            .unwrap()
            .into_iter()
            .filter(|window| window.process == self.process)
            .collect()
    }

    async fn window(&self, kind: WindowKind) -> Window {
        eventually("a window", async || self.windows().await.into_iter().find(|window| window.kind == kind))
            .await
    }

    async fn elements(&self) -> Vec<Element> {
        let mut elements = Vec::new();
        for window in self.windows().await {
            elements.extend(self.desk.tree(&window, false).await.unwrap());
        }
        elements
    }

    async fn named(&self, name: &str) -> Element {
        eventually(name, async || self.elements().await.into_iter().find(|element| element.name == name))
            .await
    }

    async fn all(&self, kind: Kind) -> Vec<Element> {
        self.elements().await.into_iter().filter(|element| element.kind == kind).collect()
    }

    async fn send(&self, inputs: &[Input]) {
        self.desk.send(inputs).await.unwrap();
        self.desk.catch_up(&self.window(WindowKind::Main).await).await.unwrap();
    }

    async fn click(&self, element: &Element) {
        self.send(&click_on(element)).await;
    }

    async fn records(&self) -> String {
        eventually("a record", async || fs::read_to_string(RECORDS).ok().filter(|text| !text.is_empty()))
            .await
    }
}

fn click_on(element: &Element) -> [Input; 3] {
    [Input::Move(middle(element.rect.unwrap())), Input::Press(Button::Left), Input::Release(Button::Left)]
}

#[tokio::test]
async fn a_program_is_known_by_its_file_shortcut_and_product_and_not_its_title() {
    let app = App::stock_book().await;
    assert_eq!(app.desk.names_of(app.process).await, ["stkbk32", "Goods Inward", "Stock Book"]);
    assert_eq!(app.desk.check_input(Some(&app.window(WindowKind::Main).await)).await, Ok(()));
    let script = Program { names: vec!["job".into()], command: vec![r"C:\stock\job.bat".into()] };
    assert!(app.desk.launch(&script).await.unwrap_err().message.contains("not an .exe"));
}

#[tokio::test]
async fn a_form_takes_any_text_and_keeps_its_password_to_itself() {
    let app = App::stock_book().await;
    let [item, quantity, password, notes] = &app.all(Kind::Edit).await[..] else { panic!("not four boxes") };
    for (field, text) in [(item, "30% (net) + {A} ^~ @#ü 日本 🙂"), (quantity, "12"), (password, "s3cret")]
    {
        app.click(field).await;
        app.send(&[Input::Text(text.into())]).await;
    }
    assert!(app.desk.ask(notes.id, &Ask::SetText("one\ntwo".into())).await.unwrap());
    assert!(app.desk.ask(app.all(Kind::Combo).await[0].id, &Ask::SetText("Köln".into())).await.unwrap());
    app.click(&app.named("Fragile & heavy").await).await;
    app.click(&app.named("Express").await).await;
    assert_eq!(app.desk.element(password.id).await.unwrap().unwrap().value, "••••••");
    assert_eq!(app.named("Express").await.checked, Some(true));

    app.click(&app.named("Save").await).await;

    assert_eq!(app.records().await, "30% (net) + {A} ^~ @#ü 日本 🙂|12|Köln|s3cret|1|1|one\r\ntwo;\n");
    assert_eq!(app.named("12").await.kind, Kind::Cell);
    assert_eq!(app.named("Units").await.kind, Kind::Header);
    assert_eq!(app.named("Saved. Receipt number GR-1001").await.kind, Kind::Label);
}

#[tokio::test]
async fn lists_tabs_trees_and_menus_are_worked_by_clicks() {
    let app = App::stock_book().await;
    let bin = app.named("Bin 55").await;
    assert_eq!(bin.rect, None);
    assert!(app.desk.ask(bin.id, &Ask::ScrollIntoView).await.unwrap());
    for name in ["Bin 55", "Earlier", "North"] {
        app.click(&app.named(name).await).await;
    }
    app.send(&[Input::Down(Key::Right), Input::Up(Key::Right)]).await;
    assert_eq!(app.named("Aisle 7").await.kind, Kind::TreeItem);
    for name in ["File", "Export", "Count"] {
        app.click(&app.named(name).await).await;
    }
    assert_eq!(app.records().await, "count 0, bin 55, tab 2;\n");
}

#[tokio::test]
async fn a_menu_that_the_app_has_changed_is_never_read_as_it_was() {
    let app = App::stock_book().await;
    app.click(&app.named("Recent").await).await;
    let items = app.desk.tree(&app.window(WindowKind::Popup).await, false).await.unwrap();
    assert!(items.is_empty() || items.iter().any(|item| item.name == "Yesterday"), "{items:?}");
}

#[tokio::test]
async fn a_control_of_no_known_class_is_read_through_msaa() {
    let app = App::stock_book().await;
    let stamp = app.named("Stamp").await;
    assert_eq!(stamp.kind, Kind::Button);
    app.click(&stamp).await;
    assert_eq!(app.records().await, "stamped;\n");
}

#[tokio::test]
async fn a_message_box_is_a_modal_dialog() {
    let app = App::stock_book().await;
    let seen = app.desk.changes();
    app.click(&app.named("Save").await).await;
    assert!(app.window(WindowKind::Dialog).await.modal);
    assert_eq!(app.named("The quantity must be at least 1.").await.kind, Kind::Label);
    assert_ne!(app.desk.changes(), seen);
}

#[tokio::test]
async fn a_hung_app_is_reported_and_holds_up_no_other() {
    let notepad = App::start(|_| Program { names: Vec::new(), command: vec!["notepad.exe".into()] }).await;
    let app = App::stock_book().await;
    let (window, other) = (app.window(WindowKind::Main).await, notepad.window(WindowKind::Main).await);
    app.desk.send(&click_on(&app.named("Freeze").await)).await.unwrap();
    let problem = eventually("a hang", async || app.desk.tree(&window, false).await.err()).await;
    assert_eq!(problem.code, Code::AppFailed);

    tokio::select! {
        biased;
        _ = app.desk.tree(&window, false) => panic!("the other app had to wait"),
        tree = app.desk.tree(&other, false) => assert!(tree.unwrap().iter().any(|element| element.multiline)),
    }
}

#[tokio::test]
async fn a_picture_shows_a_control_where_the_tree_says_it_is() {
    let app = App::stock_book().await;
    let stamp = app.named("Stamp").await.rect.unwrap();
    let is_drawn = async || {
        let Picture { rect, pixels } = app.desk.picture().await.unwrap();
        let is_blue = |x: i32| {
            let at = ((stamp.y - rect.y) * rect.width + x - rect.x) as usize * 4;
            pixels[at] > pixels[at + 2].saturating_add(50)
        };
        (is_blue(stamp.x) && !is_blue(stamp.x - 1)).then_some(())
    };
    eventually("the stamp's edge", is_drawn).await;
}

#[tokio::test]
async fn the_self_test_types_in_notepad() {
    let desktops = crate::Desktops { display: None, timeout: Duration::from_secs(30) };
    let finding = desktops.self_test(Some("Notepad")).await.unwrap();
    assert!(finding.ends_with("took a click and Unicode text"), "{finding}");
}
