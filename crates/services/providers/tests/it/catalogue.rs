//! Names, defaults and `models.yaml`.

use crate::mock::*;
use steadyhand_core::Code;
use steadyhand_core::model::{Price, Tier};
use steadyhand_providers::{Key, Status};

#[test]
fn a_name_that_cannot_be_opened_comes_with_a_hint() {
    let catalogue = catalogue("", &[("AZURE_OPENAI_API_KEY", "key"), ("VLLM_BASE_URL", "box")]).unwrap();
    for (name, hint) in [
        ("claude-sonnet-5-5", "Did you mean anthropic/claude-sonnet-5-5?"),
        ("google/gemini-3.5-flash", "Did you mean gemini/gemini-3.5-flash?"),
        ("antropic/novel", "Did you mean anthropic/novel?"),
        ("acme/novel", "one of anthropic, openai"),
        ("openai/", "PROVIDER/MODEL"),
        ("openai/gpt-5", "retired on 2026-12-11. Choose another, such as openai/"),
        ("openai/gpt-5-2025-08-07", "retired"),
        (ANTHROPIC, "ANTHROPIC_API_KEY"),
        (GEMINI, "GEMINI_API_KEY"),
        (AZURE, "AZURE_OPENAI_ENDPOINT"),
        (COMPATIBLE, "OPENAI_BASE_URL"),
        (VLLM, "VLLM_BASE_URL is not an address"),
    ] {
        assert_fails(catalogue.open(name), Code::ModelNotSupported, &[hint]);
    }
}

#[test]
fn cards_have_cautious_defaults_and_opening_sends_nothing() {
    let site = playing(Vec::new());
    for (name, credits, sees, drives, priced) in [
        (ANTHROPIC, 5, true, true, true),
        ("anthropic/claude-opus-5-5", 15, true, true, true),
        ("openai/novel", 15, true, true, false),
        (AZURE, 5, true, true, false),
        ("ollama/qwen3:14b", 5, false, false, false),
        ("ollama/gpt-oss:20b", 5, false, true, false),
        ("ollama/mistral", 5, false, false, false),
        (LLAMACPP, 5, false, false, false),
        ("vllm/served", 5, false, true, false),
        ("compatible/meta/Llama-3.1-8B", 5, false, false, false),
        (COMPATIBLE, 5, false, true, false),
    ] {
        let card = open(name, &site.url(""), &[]).unwrap().card().clone();
        assert_eq!(card.name, name);
        assert_eq!(
            (card.credits, card.sees, card.drives, card.price.is_some()),
            (credits, sees, drives, priced),
            "{name}"
        );
    }
    assert_eq!(site.connections(), 0);
}

#[test]
fn the_file_overrides_and_the_list_shows_it() {
    let settings = "
credits: { premium: 40 }
models:
  ollama/llava: { tier: premium, sees: true, drives: true, price: { input: 1, output: 2 } }
  anthropic/claude-haiku-4-5: { allowed: false }
";
    let catalogue = catalogue(settings, &[("ANTHROPIC_AUTH_TOKEN", "token")]).unwrap();
    let card = catalogue.open("ollama/llava:latest").unwrap().card().clone();
    assert_eq!((card.tier, card.credits, card.sees, card.drives), (Tier::Premium, 40, true, true));
    assert_eq!(card.price, Some(Price { input: 1.0, cached: None, output: 2.0 }));
    for name in ["anthropic/claude-haiku-4-5", "anthropic/claude-haiku-4-5-20251001"] {
        assert_fails(catalogue.open(name), Code::ModelNotSupported, &["models.yaml does not allow"]);
    }

    let list = catalogue.list();
    let listed = |name: &str| {
        let found = list.iter().find(|listing| listing.card.name == name).unwrap();
        (found.status, found.allowed, found.computer_use, found.key)
    };
    assert_eq!(listed("ollama/llava"), (Status::Unlisted, true, false, Key::NotNeeded));
    assert_eq!(
        listed("anthropic/claude-haiku-4-5"),
        (Status::Current, false, true, Key::Set("ANTHROPIC_AUTH_TOKEN"))
    );
    assert_eq!(listed(OPENAI), (Status::Current, true, true, Key::Missing("OPENAI_API_KEY")));
    assert_eq!(listed("openai/o3").0.to_string(), "retired 2026-12-11");
}

#[test]
fn a_mistake_in_the_file_is_an_error() {
    assert!(catalogue("# Nothing yet.\n", &[]).is_ok());
    for (settings, words) in [
        ("credit: {}", "credit"),
        ("credits: { gold: 1 }", "gold"),
        ("credits: { standard: -1 }", "line 1"),
        ("models: { ollama/a: { alowed: false } }", "alowed"),
        ("models: { ollama/a: { tier: gold } }", "gold"),
        ("models: { ollama/a: { price: { input: -1, output: 1 } } }", "from 0 up"),
        ("models: { gpt-5.5: { allowed: false } }", "openai/gpt-5.5"),
    ] {
        assert_fails(catalogue(settings, &[]), Code::InvalidInput, &["models.yaml", words]);
    }
}
