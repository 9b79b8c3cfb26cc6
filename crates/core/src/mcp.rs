//! Which MCP servers and tools an organisation allows.
//!
//! Invariant: patterns are matched on the parsed address, part by part, and never on its text.

use crate::host::HostPattern;
use crate::{Code, Problem, Result};
use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use url::Url;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct McpRules {
    /// The first that matches a server decides. Once there is one, a server that matches none is refused.
    pub patterns: Vec<UrlRule>,
    /// These hold whatever the patterns say.
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UrlRule {
    pub pattern: UrlPattern,
    pub allow: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Block {
    pub server: UrlPattern,
    /// As the server names it. With none, the whole server is blocked.
    pub tool: Option<String>,
}

/// What a reviewer says that a tool does. The server's own hints never decide it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Read,
    Write,
}

/// A tool about to be offered or called.
#[derive(Debug, Clone, Copy)]
pub struct McpUse<'a> {
    pub server: &'a Url,
    pub tool: &'a str,
    /// The digest of the definition that was enabled, and its mark. `None` while the tool is off.
    pub pinned: Option<(&'a str, Access)>,
    /// The digest of the definition that the server gives now.
    pub served: &'a str,
}

fn not_allowed<T>(message: String) -> Result<T> {
    Err(Problem::new(Code::McpNotAllowed, message))
}

impl McpRules {
    pub(crate) fn check_server(&self, url: &Url) -> Result<()> {
        let site = url.origin().ascii_serialization();
        let first = self.patterns.iter().find(|rule| rule.pattern.covers(url));
        // A server might read an escaped `..` as a way out of the path that was matched.
        if plain_path(url.path()).split(['/', ';']).any(|part| part == ".." || part == ".") {
            not_allowed(format!(
                "The path of this MCP server at {site} hides a dot segment. Write it plainly."
            ))
        } else if self.blocks.iter().any(|block| block.tool.is_none() && block.server.covers(url)) {
            not_allowed(format!(
                "Your organisation has blocked this MCP server at {site}. Ask an administrator."
            ))
        } else if first.map_or(self.patterns.is_empty(), |rule| rule.allow) {
            Ok(())
        } else {
            not_allowed(format!(
                "This MCP server at {site} is not among those that your organisation allows. Ask an administrator."
            ))
        }
    }

    pub(crate) fn check_use(&self, McpUse { server, tool, pinned, served }: McpUse) -> Result<Access> {
        self.check_server(server)?;
        let names_it =
            |block: &Block| block.tool.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(tool));
        match pinned {
            _ if self.blocks.iter().any(|block| names_it(block) && block.server.covers(server)) => {
                not_allowed(format!(
                    "Your organisation has blocked the MCP tool {tool}. Ask an administrator."
                ))
            }
            None => not_allowed(format!("The MCP tool {tool} is off. The agent's owner can enable it.")),
            Some((digest, access)) if digest == served => Ok(access),
            Some(_) => Err(Problem::new(
                Code::ToolChanged,
                format!(
                    "The MCP tool {tool} has changed since it was enabled, so it is withheld. \
                     The agent's owner can review the change under MCP servers."
                ),
            )),
        }
    }
}

/// `*`, or an address whose host may be `*` or start with `*.`, and in whose path `*` is any run of characters.
/// A port or path that is left out matches any.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct UrlPattern {
    written: String,
    scheme: Option<String>,
    host: Option<HostPattern>,
    port: Option<u16>,
    path: Option<String>,
}

/// One spelling for all that servers commonly take for the same path.
fn plain_path(path: &str) -> String {
    let path = percent_decode_str(path).decode_utf8_lossy().to_lowercase();
    path.split(['/', '\\']).filter(|part| !part.is_empty()).map(|part| format!("/{part}")).collect()
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    between.is_some_and(|text| {
        middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1)).is_some()
    })
}

impl UrlPattern {
    pub fn covers(&self, url: &Url) -> bool {
        let path = plain_path(url.path());
        self.scheme.as_ref().is_none_or(|scheme| scheme == url.scheme())
            && self.host.as_ref().is_none_or(|host| host.covers(url))
            && self.port.is_none_or(|port| Some(port) == url.port_or_known_default())
            && self.path.as_ref().is_none_or(|own| fits(own, &path) || fits(own, &format!("{path}/")))
    }
}

impl FromStr for UrlPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let written = text.trim().to_owned();
        let wrong = || {
            format!(
                "\"{text}\" is not a pattern. Write *, or an address with no query, such as https://*.example.com/mcp/*"
            )
        };
        if written == "*" {
            return Ok(Self { written, scheme: None, host: None, port: None, path: None });
        }
        let (scheme, rest) = written.split_once("://").ok_or_else(wrong)?;
        let (scheme, (place, path)) = (scheme.to_lowercase(), rest.split_once('/').unwrap_or((rest, "")));
        if !matches!(scheme.as_str(), "http" | "https")
            || rest.contains(['?', '#', '\\'])
            || place.contains('@')
        {
            return Err(wrong());
        }
        let (host, port) = match place.rsplit_once(':').filter(|_| !place.ends_with(']')) {
            Some((host, "*")) => (host, None),
            Some((host, port)) => (host, Some(port.parse().map_err(|_| wrong())?)),
            None => (place, None),
        };
        let host = (host != "*").then(|| host.parse()).transpose().map_err(|_| wrong())?;
        let path = Some(plain_path(path)).filter(|path| !path.is_empty());
        Ok(Self { written, scheme: Some(scheme), host, port, path })
    }
}

impl TryFrom<String> for UrlPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<UrlPattern> for String {
    fn from(pattern: UrlPattern) -> Self {
        pattern.written
    }
}
