//! One blocking HTTP exchange with a program that a test started.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use url::{Position, Url};

pub(crate) struct Fetched {
    head: String,
    pub(crate) body: String,
}

impl Fetched {
    pub(crate) fn headers(&self, wanted: &str) -> impl Iterator<Item = &str> {
        let headers = self.head.lines().filter_map(|line| line.split_once(':'));
        headers.filter(move |(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    }
}

/// A POST if there is a form. HTTP/1.0 keeps the answer in one piece.
pub(crate) fn fetch(url: &Url, cookies: &str, form: Option<&str>) -> io::Result<Fetched> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, url.port().expect("a port")))?;
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    let (method, form) = form.map_or(("GET", ""), |form| ("POST", form));
    let request = format!(
        "{method} {} HTTP/1.0\r\nHost: {}\r\nCookie: {cookies}\r\n\
         Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}\r\n\r\n{form}",
        &url[Position::BeforePath..Position::AfterQuery],
        url.authority(),
        form.len(),
    );
    stream.write_all(request.as_bytes())?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    let (head, body) = answer.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok(Fetched { head: head.into(), body: body.into() })
}
