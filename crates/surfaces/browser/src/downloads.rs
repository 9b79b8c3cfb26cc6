//! Downloads arrive in the profile under names that the browser makes up, and are moved to the run's
//! folder only once whole.

use crate::cdp::text;
use crate::driver::Driver;
use crate::net::response_header;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};

#[derive(Default)]
pub struct Downloads {
    pub staging: PathBuf,
    pub folder: Option<PathBuf>,
    /// A `Download` action is under way, so a file is saved even if the browser could show it.
    pub wanted: bool,
    /// Those of this run, oldest first.
    pub begun: Vec<Download>,
}

pub struct Download {
    id: String,
    name: String,
    received: u64,
    ended: Option<Result<PathBuf>>,
}

impl Driver {
    pub(crate) fn on_download_begun(&self, begun: &Value) {
        let (id, name) = (text(&begun["guid"]).into(), text(&begun["suggestedFilename"]).into());
        self.update(|state| {
            state.downloads.begun.push(Download { id, name, received: 0, ended: None });
            if let Some(frame) = state.frames.get_mut(text(&begun["frameId"])) {
                frame.loading = None;
            }
            // A file that a script made passes no gate, and still leaves its popup empty.
            if let Some(tab) = state.tab_mut(text(&begun["frameId"])) {
                tab.has_asked = true;
            }
        });
    }

    pub(crate) fn on_download_progress(self: &Arc<Self>, progress: &Value) {
        let (id, stage) = (text(&progress["guid"]).to_owned(), text(&progress["state"]).to_owned());
        let found = self.update(|state| {
            let downloads = &mut state.downloads;
            let download = downloads.begun.iter_mut().find(|download| download.id == id)?;
            download.received = progress["receivedBytes"].as_f64().unwrap_or_default() as u64;
            Some((download.name.clone(), downloads.staging.join(&id), downloads.folder.clone()))
        });
        let Some((name, staged, folder)) = found.filter(|_| stage != "inProgress") else { return };
        let driver = self.clone();
        std::thread::spawn(move || {
            let kept = match folder {
                _ if stage != "completed" => Err(io::Error::other("it broke off before its end")),
                Some(folder) => keep(&staged, &folder, &name),
                None => Err(io::Error::other("no run is under way")),
            };
            let _ = fs::remove_file(staged);
            let ended =
                kept.map_err(|error| failed(&format!("\"{name}\" could not be downloaded: {error}.")));
            driver.update(|state| {
                let download = state.downloads.begun.iter_mut().find(|download| download.id == id)?;
                download.ended.get_or_insert(ended);
                Some(())
            });
        });
    }

    /// The end of the run's download with this index, if there is one. It may take any time while it moves.
    pub(crate) async fn finish_download(&self, index: usize) -> Option<Result<PathBuf>> {
        loop {
            let look = |state: &mut crate::state::State| {
                state.downloads.begun.get(index).map(|download| (download.received, download.ended.clone()))
            };
            let before = self.read(look)?;
            if let Some(ended) = before.1.clone().or(self.check().err().map(Err)) {
                return Some(ended);
            }
            let moved = self.until(|state| look(state).as_ref() != Some(&before));
            if self.clock.within(self.options.timeout, moved).await.is_none() {
                return Some(Err(failed("The download stalled.")));
            }
        }
    }

    /// The response, changed so that the browser saves it.
    pub(crate) fn as_attachment(&self, pause: &Value) -> Option<Value> {
        let content_type = response_header(pause, "content-type")?;
        let is_file = pause["resourceType"] == "Document"
            && pause["responseStatusCode"] == 200
            && !content_type.contains("html");
        if !is_file || !self.read(|state| state.downloads.wanted) {
            return None;
        }
        let old = response_header(pause, "content-disposition").unwrap_or_default();
        let disposition = format!(
            "attachment;{}",
            old.split_once(';').map_or(if old.contains('=') { old } else { "" }, |(_, rest)| rest)
        );
        let mut headers = pause["responseHeaders"].as_array()?.clone();
        headers.retain(|header| !text(&header["name"]).eq_ignore_ascii_case("content-disposition"));
        headers.push(json!({ "name": "Content-Disposition", "value": disposition }));
        Some(json!({ "requestId": pause["requestId"], "responseCode": 200, "responseHeaders": headers }))
    }
}

pub fn failed(what_happened: &str) -> Problem {
    Problem::new(Code::DownloadFailed, format!("{what_happened} Try it by hand to see what the site does."))
}

/// Never overwrites: a second `receipt.pdf` is `receipt (2).pdf`.
fn keep(staged: &Path, folder: &Path, suggested: &str) -> io::Result<PathBuf> {
    // The browser has made the name safe for this system. This holds even if it had not.
    let name = Path::new(Path::new(suggested).file_name().unwrap_or("download".as_ref()));
    fs::create_dir_all(folder)?;
    let (mut path, mut copy) = (folder.join(name), 1);
    loop {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
            file => return io::copy(&mut File::open(staged)?, &mut file?).map(|_| path),
        }
        let stem = name.file_stem().unwrap_or_default().display();
        let extension =
            name.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
        path = folder.join(format!("{stem} ({copy}){extension}"));
    }
}
