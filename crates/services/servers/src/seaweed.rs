//! SeaweedFS, which speaks S3.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::program::{self, Interrupt, Program, free_port};

const NAME: &str = "steadyhand";

pub struct Seaweed {
    s3_port: u16,
    secret: String,
    server: Program,
    sockets: Vec<PathBuf>,
}

impl Seaweed {
    pub(crate) fn find() -> io::Result<PathBuf> {
        program::find("WEED_BIN", "weed", "seaweedfs")
    }

    /// With one bucket, in `folder`, which is new.
    pub fn start(folder: &Path, secret: &str, interrupt: Interrupt) -> io::Result<Self> {
        fs::create_dir(folder)?;
        let mut command = Command::new(Self::find()?);
        command.args(["server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]);
        command.args(["-s3", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=256", "-volume.max=64"]);
        command.arg("-volume.minFreeSpace=100MiB");
        let (mut ports, mut sockets) = ([0; 4], Vec::new());
        for (part, port) in ["master", "volume", "filer", "s3"].into_iter().zip(&mut ports) {
            let grpc = free_port()?;
            *port = free_port()?;
            command.args([format!("-{part}.port={port}"), format!("-{part}.port.grpc={grpc}")]);
            sockets.extend([format!("{part}-{port}"), format!("{part}-grpc-{grpc}")]);
        }
        command.env("AWS_ACCESS_KEY_ID", NAME).env("AWS_SECRET_ACCESS_KEY", secret).current_dir(folder);
        let [_, _, filer, s3_port] = ports;
        let sockets =
            sockets.iter().map(|name| env::temp_dir().join(format!("seaweedfs-{name}.sock"))).collect();
        let server = Program::start(&mut command, &folder.join("seaweedfs.log"), interrupt)?;
        let mut seaweed = Self { s3_port, secret: secret.to_owned(), server, sockets };
        seaweed
            .server
            .wait_until(|| ask(s3_port, "GET /status").is_ok_and(|reply| reply.starts_with("HTTP")))?;
        // A bucket is a folder to the filer, which needs no signature.
        let make_bucket = format!("POST /buckets/{NAME}/");
        seaweed.server.wait_until(|| {
            ask(filer, &make_bucket).is_ok_and(|reply| reply.contains(" 201 ") || reply.contains(" 409 "))
        })?;
        Ok(seaweed)
    }

    pub fn port(&self) -> u16 {
        self.s3_port
    }

    /// The environment in which Steadyhand uses the bucket.
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        vec![
            ("STEADYHAND_S3_URL", format!("s3://{NAME}")),
            ("AWS_ENDPOINT_URL_S3", format!("http://127.0.0.1:{}", self.s3_port)),
            ("AWS_REGION", "us-east-1".to_owned()),
            ("AWS_ACCESS_KEY_ID", NAME.to_owned()),
            ("AWS_SECRET_ACCESS_KEY", self.secret.clone()),
            ("AWS_SESSION_TOKEN", String::new()),
        ]
    }
}

impl Drop for Seaweed {
    fn drop(&mut self) {
        // Asked to stop, it would first wait for its clients to notice.
        self.server.kill();
        for socket in &self.sockets {
            let _ = fs::remove_file(socket);
        }
    }
}

fn ask(port: u16, request: &str) -> io::Result<String> {
    let (mut stream, mut reply) = (TcpStream::connect((Ipv4Addr::LOCALHOST, port))?, String::new());
    stream.set_read_timeout(Some(Duration::from_secs(5)))?;
    stream.write_all(
        format!("{request} HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Length: 0\r\n\r\n").as_bytes(),
    )?;
    stream.read_to_string(&mut reply).map(|_| reply)
}
