mod edits;
mod files;
mod prose;

use super::*;
use proptest::test_runner::{Config, RngSeed};

const EXAMPLE: &str = include_str!("example.yaml");
/// The three lines that every tool has.
const HEAD: &str = "name: Claim\ndescription: Files a claim.\ninstructions: Open https://portal.test\n";

fn tool(rest: &str) -> Tool {
    parse(&format!("{HEAD}{rest}")).unwrap()
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
