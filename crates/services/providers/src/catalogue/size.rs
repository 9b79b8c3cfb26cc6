//! The size that a model's name shows.

/// In billions of parameters. Of several, as in `30B-A3B`, the largest.
pub(super) fn billions(name: &str) -> Option<f64> {
    let name = name.to_lowercase();
    let words =
        name.trim_end_matches(".gguf").split(|letter: char| !letter.is_alphanumeric() && letter != '.');
    words.filter_map(size_of).reduce(f64::max)
}

fn size_of(word: &str) -> Option<f64> {
    let word = word.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    [('m', 0.001), ('b', 1.0), ('t', 1000.0)].into_iter().find_map(|(unit, scale)| {
        let (count, _) =
            word.split_once(unit).filter(|(_, rest)| rest.is_empty() || rest.starts_with('.'))?;
        // `8x7b` is eight experts. The check keeps out what else would parse, such as `1e9`.
        let factor = |text: &str| text.parse::<f64>().ok().filter(|_| !text.contains(char::is_alphabetic));
        Some(count.split('x').map(factor).product::<Option<f64>>()? * scale)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn versions_and_quantisations_are_no_sizes() {
        for (name, size) in [
            ("llama3.1:8b", Some(8.0)),
            ("Qwen/Qwen3-30B-A3B-Instruct-2507", Some(30.0)),
            ("mixtral:8x7b", Some(56.0)),
            ("gemma3n:e4b", Some(4.0)),
            ("SmolLM2-500M-Instruct.gguf", Some(0.5)),
            ("llama-2-13b.Q4_K_M.gguf", Some(13.0)),
            ("phi-4-4bit-bf16", None),
            ("llama3.2:latest", None),
        ] {
            assert_eq!(billions(name), size, "{name}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_size_is_found_among_any_words(before in r"[a-zé]{1,6}[0-9]?", after in "[a-z_]{0,8}", tenths in 1u32..9999) {
            let size = f64::from(tenths) / 10.0;
            prop_assert_eq!(billions(&format!("{before}:{size}B-{after}")), Some(size));
            prop_assert_eq!(billions(&format!("{before}-{after}")), None);
        }
    }
}
