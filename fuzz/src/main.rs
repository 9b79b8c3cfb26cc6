//! One libFuzzer program for all of our parsers. `FUZZ_TARGET` picks one; without it, their names are printed.
#![no_main]

mod files;
mod sheets;
mod texts;

use std::path::Path;
use std::sync::LazyLock;

struct Target {
    name: &'static str,
    /// Good inputs to start from.
    seeds: fn() -> Vec<Vec<u8>>,
    try_on: Parser,
}

enum Parser {
    Text(fn(&str)),
    Bytes(fn(&[u8])),
}

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let mut all = [files::TARGETS, sheets::TARGETS, texts::TARGETS].into_iter().flatten();
    let Ok(name) = std::env::var("FUZZ_TARGET") else {
        all.for_each(|target| println!("{}", target.name));
        std::process::exit(0);
    };
    all.find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

fn given(seeds: &[&str]) -> Vec<Vec<u8>> {
    seeds.iter().map(|seed| seed.as_bytes().to_vec()).collect()
}

/// The files of one of the repository's folders whose names end so.
fn found(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let paths = folder.read_dir().expect("the folder of seeds").flatten().map(|entry| entry.path());
    let paths = paths.filter(|path| path.to_string_lossy().ends_with(ending));
    paths.map(|path| std::fs::read(path).expect("a seed")).collect()
}

/// The first lines of an input, each as an argument of its own, and then the rest.
fn parts<const N: usize>(text: &str) -> [&str; N] {
    let mut parts = text.splitn(N, '\n');
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

fn sow() {
    let seeds = (TARGET.seeds)();
    let Ok(corpus) = std::env::var("FUZZ_CORPUS") else { return };
    for (number, seed) in seeds.iter().enumerate() {
        std::fs::write(format!("{corpus}/seed-{number}"), seed).expect("room for the seeds");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| match TARGET.try_on {
    Parser::Text(parse) => parse(&String::from_utf8_lossy(bytes)),
    Parser::Bytes(parse) => parse(bytes),
});
