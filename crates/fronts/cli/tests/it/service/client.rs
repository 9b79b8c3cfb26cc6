//! A running server, and a client for it.

use crate::claims_site::Claims;
use crate::harness::Desk;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub const ADMIN: &str = "token-of-the-administrator";

static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());

pub struct Server {
    pub process: Child,
    pub url: String,
    pub link: String,
    pub admin: Client,
}

#[derive(Clone)]
pub struct Client {
    url: String,
    http: reqwest::Client,
    headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: reqwest::header::HeaderMap,
    pub bytes: Vec<u8>,
}

/// A tool on the server.
pub struct Made {
    pub id: String,
    pub path: String,
    pub runs: String,
    pub batches: String,
}

impl Made {
    pub fn agent(&self) -> &str {
        self.runs.trim_end_matches("/computer-use/sessions")
    }
}

impl Server {
    pub fn start(desk: &Desk) -> Self {
        Self::with(desk, &[], reqwest::Client::builder())
    }

    pub fn with(desk: &Desk, flags: &[&str], http: reqwest::ClientBuilder) -> Self {
        let mut command = desk.command(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat());
        let mut process =
            command.env("STEADYHAND_ADMIN_TOKEN", ADMIN).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut last_word = || lines.next().unwrap().unwrap().rsplit(' ').next().unwrap().to_owned();
        let (url, link) = (last_word().trim_end_matches('/').to_owned(), last_word());
        let http = http.no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
        Self {
            admin: Client { url: url.clone(), http, headers: Vec::new() }.bearing(ADMIN),
            process,
            url,
            link,
        }
    }

    pub fn stranger(&self) -> Client {
        Client { headers: Vec::new(), ..self.admin.clone() }
    }

    /// NAME@example.com, signed in by a link.
    pub fn person(&self, name: &str, role: &str) -> Client {
        let person =
            self.admin.post("/people", json!({"email": format!("{name}@example.com"), "role": role})).data();
        let link =
            self.admin.post(&format!("/people/{}/sign-in-link", text(&person["id"])), json!({})).data();
        self.signed_in(json!({"link": text(&link).split_once('#').unwrap().1}))
    }

    pub fn signed_in(&self, with: Value) -> Client {
        self.stranger().with("cookie", &self.stranger().post("/sign-in", with).cookie("steadyhand"))
    }

    pub fn set(&self, settings: Value) {
        self.admin.send("PATCH", "/settings", settings).data();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

/// Polls until it gives something.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Result<T, String>) -> T {
    let began = Instant::now();
    loop {
        match look() {
            Ok(found) => return found,
            Err(last) => assert!(began.elapsed() < Duration::from_secs(90), "it stayed at {last}"),
        }
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// The claims job, with more keys.
pub fn claim_tool(claims: &Claims, more: Value) -> Value {
    let mut tool = json!({
        "name": "File claim",
        "description": "Files a warranty claim in the portal and returns its number.",
        "instructions": claims.steps(),
        "inputs": {"serial_number": "text", "amount": "number"},
        "outputs": {"claim_number": "text"},
        "key": ["serial_number"],
    });
    tool.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    tool
}

impl Client {
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.headers.retain(|(own, _)| own != name);
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// For another server on loopback.
    pub fn at(url: &str) -> Self {
        let http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        Self { url: url.to_owned(), http: http.build().unwrap(), headers: Vec::new() }
    }

    pub fn bearing(self, token: &str) -> Self {
        self.with("authorization", &format!("Bearer {token}"))
    }

    fn request(&self, method: &str, path: &str) -> reqwest::RequestBuilder {
        let request = self.http.request(method.parse().unwrap(), format!("{}{path}", self.url));
        self.headers.iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    /// `path` is whole.
    pub fn raw(&self, method: &str, path: &str, body: Vec<u8>) -> Reply {
        RUNTIME.block_on(async {
            let response = self.request(method, path).body(body).send().await.unwrap();
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            let is_endless = headers.get("content-type").is_some_and(|kind| kind == "text/event-stream");
            Reply {
                status,
                headers,
                bytes: if is_endless { Vec::new() } else { response.bytes().await.unwrap().into() },
            }
        })
    }

    /// Opens the live stream. The closure reads it until it has shown these words or has ended.
    pub fn listen(&self) -> impl FnMut(&str) -> String + use<> {
        let mut response =
            RUNTIME.block_on(async { self.request("GET", "/api/v1/events").send().await }).unwrap();
        let mut heard = String::new();
        move |words| {
            while !heard.contains(words) {
                let chunk = RUNTIME.block_on(async {
                    tokio::time::timeout(Duration::from_secs(90), response.chunk()).await
                });
                let Some(chunk) = chunk.unwrap().unwrap() else { break };
                heard += &String::from_utf8_lossy(&chunk);
            }
            heard.clone()
        }
    }

    pub fn send(&self, method: &str, path: &str, body: Value) -> Reply {
        self.raw(method, &format!("/api/v1{path}"), body.to_string().into_bytes())
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body)
    }

    pub fn get(&self, path: &str) -> Reply {
        self.raw("GET", &format!("/api/v1{path}"), Vec::new())
    }

    pub fn upload(&self, query: &str, content: &str) -> Value {
        self.raw("POST", &format!("/api/v1/uploads?name={query}"), content.into()).data()["id"].clone()
    }

    /// In an agent of its own.
    #[track_caller]
    pub fn make(&self, tool: Value) -> Made {
        let agent =
            format!("/agents/{}", text(&self.post("/agents", json!({"name": "Claims desk"})).data()["id"]));
        let id = text(&self.post(&format!("{agent}/computer-use-tools"), tool).data()["id"]).to_owned();
        let [runs, batches] = ["sessions", "batches"].map(|kind| format!("{agent}/computer-use/{kind}"));
        Made { path: format!("{agent}/computer-use-tools/{id}"), id, runs, batches }
    }

    pub fn try_to_start(&self, tool: &Made, row: usize, more: Value) -> Reply {
        let mut body = json!({"tool_id": tool.id, "inputs": {"serial_number": format!("SN-{row:03}"), "amount": 100 + row}});
        body.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.post(&tool.runs, body)
    }

    /// Queues a row of the claims sheet, and gives the run's path.
    #[track_caller]
    pub fn start(&self, tool: &Made, row: usize) -> String {
        self.try_to_start(tool, row, json!({})).path_in(&tool.runs)
    }

    #[track_caller]
    pub fn start_batch(&self, tool: &Made, sheet: &str, more: Value) -> String {
        let mut body = json!({"tool_id": tool.id, "sheet": {"upload_id": self.upload("rows.csv", sheet)}});
        body.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.post(&tool.batches, body).path_in(&tool.batches)
    }

    /// The run or batch, once it is neither queued nor running. It must then be as `expected`: a status, and any code.
    #[track_caller]
    pub fn reaches(&self, path: &str, expected: &str) -> Value {
        let settled = eventually(|| {
            let now = self.get(path).data();
            let is_going = ["queued", "running"].contains(&text(&now["status"]))
                || now["status"] == "needs_input" && expected != "needs_input";
            if is_going { Err(now.to_string()) } else { Ok(now) }
        });
        let ending =
            format!("{} {}", text(&settled["status"]), settled["error"]["code"].as_str().unwrap_or_default());
        assert_eq!(ending.trim(), expected, "{settled:#}");
        settled
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap_or_else(|_| panic!("{} {}", self.status, self.text()))
    }

    #[track_caller]
    pub fn data(&self) -> Value {
        assert!(self.status < 300, "{} {}", self.status, self.text());
        self.json()["data"].take()
    }

    #[track_caller]
    pub fn items(&self) -> Vec<Value> {
        self.data().as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn path_in(&self, list: &str) -> String {
        format!("{list}/{}", text(&self.data()["id"]))
    }

    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> Value {
        let error = self.json()["error"].take();
        assert_eq!(
            (self.status, &error["status"], &error["code"]),
            (status, &json!(status), &json!(code)),
            "{}",
            self.text()
        );
        error
    }

    #[track_caller]
    pub fn cookie(&self, name: &str) -> String {
        let mut cookies = self.headers.get_all("set-cookie").iter().map(|value| value.to_str().unwrap());
        let cookie = cookies
            .find(|cookie| cookie.starts_with(&format!("{name}=")))
            .unwrap_or_else(|| panic!("{}", self.text()));
        assert!(cookie.contains("HttpOnly"));
        cookie.split(';').next().unwrap().to_owned()
    }
}
