//! The scripts that run in pages, put together.

use crate::widgets::scripts as eyes;
use std::sync::LazyLock;

/// The name of the isolated world.
pub const WORLD: &str = "steadyhand";
pub const BINDING: &str = "steadyhandReport";
/// Only the isolated world has it.
pub const RECORDER_BINDING: &str = "steadyhandRecord";
/// Where the page's own world keeps what the driver may call.
pub const PAGE_CALLS: &str = "__steadyhand";

const HANDS: &str = concat!(
    include_str!("../script/hands/aim.js"),
    include_str!("../script/hands/fields.js"),
    include_str!("../script/hands/page.js"),
    include_str!("../script/hands/conceal.js"),
);
const SOCKETS: &str =
    concat!(include_str!("../script/main/channel.js"), include_str!("../script/main/sockets.js"));
const SETTLING: &str =
    concat!(include_str!("../script/main/work.js"), include_str!("../script/main/settle.js"));

pub static ISOLATED: LazyLock<String> = LazyLock::new(|| isolated(""));
pub static ISOLATED_WITH_RECORDER: LazyLock<String> = LazyLock::new(|| {
    isolated(concat!(include_str!("../script/record/secrets.js"), include_str!("../script/record/watch.js")))
});

/// Publishes every top-level function as a member of `steadyhand`. JSON text crosses the pipe much
/// faster than a tree of objects, and half of a surrogate pair would make it unreadable.
fn isolated(more: &str) -> String {
    let (seeing, handling) = (function_names(eyes::ISOLATED), function_names(HANDS));
    format!(
        r#"(() => {{ "use strict"; {eyes}
        const seeing = {{ {seeing} }};
        {{ {HANDS}
        const encode = (value) =>
          JSON.stringify(value ?? null).replace(/\\\\|\\ud[89a-f]../g, (found) => found.length > 2 ? "\ufffd" : found);
        globalThis.steadyhand = {{ ...seeing, {handling}, call(name, args) {{
          const result = this[name](...args);
          return result instanceof Promise ? result.then(encode) : encode(result);
        }} }}; {more} }} }})()"#,
        eyes = eyes::ISOLATED,
    )
}

fn function_names(source: &str) -> String {
    let declarations =
        source.lines().filter_map(|line| line.trim_start_matches("async ").strip_prefix("function "));
    declarations.filter_map(|rest| Some(rest.split_once('(')?.0)).collect::<Vec<_>>().join(", ")
}

/// The scripts for the page's own world, which hold a token that only this browser's driver knows.
pub struct Scripts {
    token: String,
    pub page: String,
    pub worker: String,
}

impl Scripts {
    pub fn new() -> Self {
        let token = uuid::Uuid::now_v7().to_string();
        let wrap = |sources: &[&str]| {
            format!(
                r#"(() => {{ "use strict"; if ("{PAGE_CALLS}" in globalThis) return;
                const DRIVER_TOKEN = "{token}"; {}
                Object.defineProperty(globalThis, "{PAGE_CALLS}", {{ value: Object.freeze(driverCalls) }}); }})();"#,
                sources.concat()
            )
        };
        let page = format!("{}(() => {{ {} \n}})();", wrap(&[SOCKETS, SETTLING]), eyes::MAIN_WORLD);
        Self { page, worker: wrap(&[SOCKETS]), token }
    }

    pub fn frame_verdict(&self, serial: u64, send: bool) -> String {
        format!(r#"{PAGE_CALLS}.decideFrame("{}", {serial}, {send})"#, self.token)
    }
}
