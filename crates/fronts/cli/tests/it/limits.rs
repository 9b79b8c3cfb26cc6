//! Input just past each limit that the docs state is refused in words, under a cap on memory and processor time.

use crate::claims_site::{Claims, sheet};
use crate::harness::{Desk, Ran};
use crate::service::client::{ADMIN, Reply, Server, claim_tool, text};
use crate::service::mcp_servers::Orders;
use serde_json::{Value, json};
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use steadyhand_testkit::{OrderDesk, Response, Site};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// The system ends a process that goes past either. Seconds are those of an unoptimised build.
#[derive(Clone, Copy)]
struct Cap {
    mebibytes: usize,
    seconds: usize,
}

const SMALL: Cap = Cap { mebibytes: 512, seconds: 20 };
/// For limits that are found only by reading as much as they allow.
const LARGE: Cap = Cap { mebibytes: 2048, seconds: 120 };

impl Cap {
    fn prlimit(self) -> Command {
        let mut command = Command::new("prlimit");
        command
            .args([format!("--data={}", self.mebibytes * MIB), format!("--cpu={}", self.seconds)])
            .arg("--core=0");
        command
    }

    fn put_on(self, process: &Child) {
        assert!(self.prlimit().arg(format!("--pid={}", process.id())).status().unwrap().success());
    }

    fn run(self, desk: &Desk, arguments: &[&str]) -> Ran {
        let (own, mut capped) = (desk.command(arguments), self.prlimit());
        capped.arg(own.get_program()).args(arguments).current_dir(desk.path(""));
        capped.envs(own.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Ran::of(capped.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn serve(self, desk: &Desk) -> Server {
        let server = Server::start(desk);
        self.put_on(&server.process);
        server
    }
}

#[track_caller]
fn assert_refusal(reply: Reply, status: u16, words: &str) {
    assert!(
        reply.status == status && text(&reply.json()["error"]["message"]).contains(words),
        "{}",
        reply.text()
    );
}

#[track_caller]
fn assert_sheet_refused(cap: Cap, content: impl AsRef<[u8]>, words: &str) {
    let claims = Claims::plain();
    cap.run(claims.desk.write("rows", content), &["run", "tool.yaml", "--rows", "rows"]).refused(words);
    assert!(claims.site.requests().is_empty());
}

fn zipped(parts: &[(&str, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in parts {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// One cell, repeated across and down.
fn ods(paragraph: &str, columns: usize, rows: usize) -> Vec<u8> {
    let cell = format!(r#"<table-cell number-columns-repeated="{columns}"><p>{paragraph}</p></table-cell>"#);
    let table =
        format!(r#"<table name="Rows"><table-row number-rows-repeated="{rows}">{cell}</table-row></table>"#);
    zipped(&[("content.xml", table)])
}

/// One row, whose cells all show the same shared text.
fn xlsx(shared: &str, columns: usize) -> Vec<u8> {
    let relation = |kind: &str| format!(r#"<Relationship Id="{kind}" Type="{kind}" Target="{kind}.xml"/>"#);
    zipped(&[
        ("_rels/.rels", relation("officeDocument")),
        ("_rels/officeDocument.xml.rels", relation("worksheet") + &relation("sharedStrings")),
        ("officeDocument.xml", r#"<sheet name="Rows" id="worksheet"/>"#.to_owned()),
        ("sharedStrings.xml", format!("<si><t>{shared}</t></si>")),
        ("worksheet.xml", format!("<row>{}</row>", r#"<c t="s"><v>0</v></c>"#.repeat(columns))),
    ])
}

#[test]
fn a_sheet_with_too_many_rows() {
    for (header, row) in [("Serial number,Amount\n", "a,1\n"), ("", "{\"amount\":1}\n")] {
        assert_sheet_refused(LARGE, header.to_owned() + &row.repeat(1_000_001), "1,000,000 rows");
    }
    assert_sheet_refused(SMALL, ods("a", 1, 4_000_000_000), "1,000,000 rows");
}

#[test]
fn a_sheet_with_too_many_columns() {
    let keys: Value = (0..16_385).map(|key| (key.to_string(), Value::Null)).collect();
    for content in
        ["a,".repeat(16_385).into(), keys.to_string().into(), ods("a", 16_385, 1), xlsx("a", 16_385)]
    {
        assert_sheet_refused(SMALL, content, "16,384 columns");
    }
}

#[test]
fn a_sheet_with_too_many_cells() {
    assert_sheet_refused(LARGE, ods("a", 10_000, 2001), "20,000,000 cells");
}

#[test]
fn a_small_file_that_repeats_too_much_text() {
    let (long, spaces) = ("a".repeat(1_000_000), r#"<s c="1000"/>"#.repeat(3_000_000));
    for content in [ods(&long, 1, 501), ods(&long, 16_000, 1), xlsx(&long, 16_000), ods(&spaces, 1, 1)] {
        assert_sheet_refused(LARGE, content, "500 MB of text");
    }
}

#[test]
fn a_sheet_that_is_too_large_packed_or_unpacked() {
    let claims = Claims::plain();
    File::create(claims.desk.path("rows.csv")).unwrap().set_len(200_000_001).unwrap();
    SMALL.run(&claims.desk, &["run", "tool.yaml", "--rows", "rows.csv"]).refused("200 MB");

    // The zip file's directory states each part's size, 24 bytes into its entry.
    let mut packed = ods("a", 1, 1);
    let entry = packed.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    packed[entry + 24..][..4].copy_from_slice(&1_000_000_001_u32.to_le_bytes());
    assert_sheet_refused(SMALL, packed, "1 GB when unpacked");
}

#[test]
fn a_tool_file_that_is_too_large_deep_or_repetitive() {
    let desk = Desk::new();
    let nested = |depth: usize| format!("name: {}{}", "[".repeat(depth), "]".repeat(depth));
    let doubled: String = (1..40).map(|at| format!("a{at}: &a{at} [*a{0}, *a{0}]\n", at - 1)).collect();
    for (content, words) in [
        ("#".repeat(MIB + 1), "over 1 MB"),
        (nested(17), "nested too deeply"),
        (nested(500_000), "recursion limit"),
        (format!("a0: &a0 {}\n{doubled}", "x".repeat(10_000)), "repeated too often"),
    ] {
        SMALL.run(desk.write("tool.yaml", content), &["run", "tool.yaml"]).refused(words);
    }
    File::create(desk.path("tool.yaml")).unwrap().set_len(10_000_000_000).unwrap();
    SMALL.run(&desk, &["run", "tool.yaml"]).refused("over 1 MB");
}

#[test]
fn a_design_that_is_too_large_to_review() {
    let desk = Desk::new();
    desk.write("design.json", " ".repeat(32 * MIB + 1)).write("snapshot.json", "{}");
    let ran = SMALL.run(&desk, &["review", "--design", "design.json", "--snapshot", "snapshot.json"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("over 32 MiB"), "{ran:#?}");
}

#[test]
fn too_many_browsers_and_too_short_secrets() {
    let mut claims = Claims::plain();
    claims.desk.set_env("STEADYHAND_SANDBOX_SECRET", &"s".repeat(15));
    claims.desk.write("rows.csv", sheet([1]));
    SMALL.run(&claims.desk, &["run", "tool.yaml", "--rows", "rows.csv", "--parallel", "33"]).refused("32");
    SMALL.run(&claims.desk, &["sandbox", "--listen", "127.0.0.1:0"]).refused("16");
}

/// The start of the answer to a body of this size, sent with no length stated or only stated.
fn answer_to(url: &str, path: &str, headers: &str, size: usize, is_stated: bool) -> String {
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    let mut stream = TcpStream::connect(address).unwrap();
    let body = match is_stated {
        true => format!("content-length: {size}\r\n\r\n"),
        false => format!("transfer-encoding: chunked\r\n\r\n{size:x}\r\n{}", " ".repeat(size)),
    };
    let request = format!("POST {path} HTTP/1.1\r\nhost: {address}\r\nconnection: close\r\n{headers}{body}");
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn a_body_an_upload_or_an_executors_call_that_is_too_large() {
    let desk = Desk::new().with_env("STEADYHAND_SANDBOX_SECRET", "sixteen or more characters");
    let server = SMALL.serve(&desk);
    let mut sandbox = desk.spawn(&["sandbox", "--listen", "127.0.0.1:0"]);
    SMALL.put_on(&sandbox);
    let executor = BufReader::new(sandbox.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let bearer = format!("authorization: Bearer {ADMIN}\r\n");
    let signed = "webhook-id: 1\r\nwebhook-timestamp: 1\r\nwebhook-signature: v1,AAAA\r\n";
    let cases = [
        (&server.url, "/api/v1/agents", bearer.as_str(), 1),
        (&server.url, "/api/v1/uploads?name=a.pdf", bearer.as_str(), 64),
        (&server.url, "/api/v1/hooks/any", signed, 1),
        (&executor, "/", signed, 32),
    ];
    let answers = cases.map(|(url, path, headers, most)| {
        (most, [true, false].map(|is_stated| answer_to(url, path, headers, most * MIB + 1, is_stated)))
    });
    sandbox.kill().and_then(|()| sandbox.wait()).unwrap();
    for (most, answers) in answers {
        let is_clear =
            |answer: &String| answer.starts_with("HTTP/1.1 413") && answer.contains(&format!("{most} MiB"));
        assert!(answers.iter().all(is_clear), "{answers:#?}");
    }
    assert_refusal(server.admin.raw("POST", "/api/v1/agents", "[".repeat(MIB).into()), 422, "cannot be read");
}

#[test]
fn a_sheet_past_a_limit_does_not_take_the_server_down() {
    let claims = Claims::plain();
    let server = LARGE.serve(&claims.desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({}))));
    let upload =
        admin.raw("POST", "/api/v1/uploads?name=rows.xlsx", xlsx(&"a".repeat(1_000_000), 16_000)).data();
    let batch = json!({"tool_id": tool.id, "sheet": {"upload_id": upload["id"]}});
    assert_refusal(admin.post(&tool.batches, batch), 422, "500 MB of text");
}

#[test]
fn too_many_webhooks_or_too_long_a_page() {
    let (desk, receiver) = (Desk::new(), Site::builder().start());
    let server = LARGE.serve(&desk);
    let maker = server.person("mia", "maker");
    let hook = || maker.post("/webhooks", json!({"url": receiver.url("/hook"), "format": "slack"}));
    (0..20).for_each(|_| _ = hook().data());
    assert_refusal(hook(), 409, "20 webhooks");

    (0..1001).for_each(|_| _ = server.admin.post("/agents", json!({"name": "Desk"})).data());
    let page = server.admin.get("/agents?limit=1001");
    assert_eq!((page.items().len(), &page.json()["meta"]["pagination"]["has_more"]), (1000, &json!(true)));
}

#[test]
fn too_many_triggers() {
    let claims = Claims::plain();
    let server = SMALL.serve(&claims.desk);
    let tool = server.admin.make(claim_tool(&claims, json!({})));
    let trigger = json!({"name": "Claims", "on": {"kind": "webhook"}, "tool_id": tool.id});
    let another = || server.admin.post(&format!("{}/triggers", tool.agent()), trigger.clone());
    (0..50).for_each(|_| _ = another().data());
    assert_refusal(another(), 409, "50 triggers");
}

#[test]
fn too_long_a_message_to_an_agent() {
    let desk = Desk::new();
    let server = SMALL.serve(&desk);
    let agent = server.admin.post("/agents", json!({"name": "Desk"})).path_in("/agents");
    let say = |message| server.admin.post(&format!("{agent}/conversations"), message);
    assert_refusal(say(json!({"text": "x".repeat(8001)})), 422, "8000 characters");
    assert_refusal(say(json!({"text": "Hello", "data": "x".repeat(64 * KIB)})), 413, "64 KiB");
}

#[test]
fn too_long_a_queue() {
    let claims =
        Claims::on(Site::builder().route("/new", |_| Response::never()), |book, request| book.save(request));
    let desk = Desk::new().with_env("STEADYHAND_TIMEOUT", "3600");
    let server = Server::start(&desk);
    let (admin, tool) = (&server.admin, server.admin.make(claim_tool(&claims, json!({}))));
    server.set(json!({"browsers": 1}));
    (0..10_000).for_each(|row| _ = admin.start(&tool, row));
    assert_refusal(admin.try_to_start(&tool, 10_000, json!({})), 429, "10,000 runs are queued");
}

#[test]
fn too_much_of_an_mcp_server() {
    let (desk, remote) = (Desk::new(), OrderDesk::start());
    let server = Cap { seconds: 60, ..SMALL }.serve(&desk);
    let orders = Orders::add(&server.admin, &remote.url, json!({}));
    assert_refusal(orders.change(json!({"timeout_seconds": 601})), 422, "600");
    assert_refusal(orders.change(json!({"review_minutes": 7 * 24 * 60 + 1})), 422, "10080");

    orders.enable("look_up_order", "read");
    assert_refusal(
        orders.call("look_up_order", json!({"order_number": "x".repeat(256 * KIB)})),
        422,
        "256 KiB",
    );
    assert!(remote.calls().is_empty());
    remote.ask(
        json!(["answer", "look_up_order", {"content": [{"type": "text", "text": "x".repeat(4 * MIB)}]}]),
    );
    assert_refusal(orders.look_up(), 422, "4 MiB");

    remote.change("wordy", json!({"description": "x".repeat(64 * KIB)}));
    let pin = json!({"name": "wordy", "access": "read", "digest": orders.tool("wordy")["digest"]});
    assert_refusal(orders.pin(pin), 422, "64 KiB");
    (5..=501).for_each(|number| remote.change(&format!("tool_{number}"), json!({})));
    assert_refusal(server.admin.get(&format!("{}/tools", orders.path)), 422, "500 tools");

    let another = |number: usize| {
        let new =
            json!({"name": format!("Orders {number}"), "description": "More orders.", "url": remote.url});
        server.admin.post(&format!("{}/mcp-servers", orders.agent), new)
    };
    (2..=20).for_each(|number| _ = another(number).data());
    assert_refusal(another(21), 409, "20 MCP servers");
}

#[test]
fn too_many_actions_or_points_from_an_assistant() {
    let claims = Claims::plain();
    let mut client = crate::mcp_client::Client::start(&claims.desk, &["--allow", "127.0.0.1"]);
    client.begin(&claims.site.url("/new"));
    let refusal = client.act(json!(vec![json!({"do": "click", "target": "Submit"}); 201]));
    assert!(refusal.contains("at most 200 actions"), "{refusal}");
    let refusal =
        client.act(json!([{"do": "drag", "at": [1, 1], "to_at": [9, 9], "via": vec![[5, 5]; 1001]}]));
    assert!(refusal.contains("at most 1000 points"), "{refusal}");
    assert!(claims.book.sorted().is_empty());
}
