//! Lists the files under `assets`, so that each is embedded.

use std::error::Error;
use std::path::Path;
use std::{env, fs, io};

fn list(folder: &Path, address: &str, lines: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, address) = (entry.path(), format!("{address}/{}", entry.file_name().display()));
        if path.is_dir() {
            list(&path, &address, lines)?;
        } else {
            lines.push(format!("({address:?}, include_bytes!({path:?})),"));
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=assets");
    let mut lines = Vec::new();
    list(&Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("assets"), "/assets", &mut lines)?;
    lines.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("assets.rs"), format!("&[{}]", lines.join("\n")))?)
}
