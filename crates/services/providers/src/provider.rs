//! The providers, and the variables that each one reads.

use crate::Environment;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provider {
    Anthropic,
    OpenAi,
    Azure,
    Gemini,
    Ollama,
    LlamaCpp,
    Vllm,
    Compatible,
}

use Provider::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "state", content = "variable", rename_all = "snake_case")]
pub enum Key {
    /// In this variable.
    Set(&'static str),
    /// This variable must be set.
    Missing(&'static str),
    NotNeeded,
}

impl Provider {
    pub const ALL: [Self; 8] = [Anthropic, OpenAi, Azure, Gemini, Ollama, LlamaCpp, Vllm, Compatible];

    pub fn name(self) -> &'static str {
        match self {
            Anthropic => "anthropic",
            OpenAi => "openai",
            Azure => "azure",
            Gemini => "gemini",
            Ollama => "ollama",
            LlamaCpp => "llamacpp",
            Vllm => "vllm",
            Compatible => "compatible",
        }
    }

    /// Takes `PROVIDER/MODEL` apart.
    pub fn split(name: &str) -> Option<(Self, &str)> {
        let (provider, id) = name.split_once('/').filter(|(_, id)| !id.trim().is_empty())?;
        let provider = Self::ALL.into_iter().find(|known| known.name() == provider)?;
        Some((provider, if provider == Gemini { id.strip_prefix("models/").unwrap_or(id) } else { id }))
    }

    pub fn is_cloud(self) -> bool {
        matches!(self, Anthropic | OpenAi | Azure | Gemini)
    }

    /// The first that is set wins. No two providers share one.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Anthropic => &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
            OpenAi => &["OPENAI_API_KEY"],
            Azure => &["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"],
            Gemini => &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
            Ollama => &["OLLAMA_API_KEY"],
            LlamaCpp => &["LLAMA_API_KEY"],
            Vllm => &["VLLM_API_KEY"],
            Compatible => &["OPENAI_COMPATIBLE_API_KEY"],
        }
    }

    pub fn key(self, environment: &Environment) -> Key {
        match environment.first(self.key_variables()) {
            Some((variable, _)) => Key::Set(variable),
            None if self.is_cloud() => Key::Missing(self.key_variables()[0]),
            None => Key::NotNeeded,
        }
    }

    pub fn address_variable(self) -> &'static str {
        match self {
            Anthropic => "ANTHROPIC_BASE_URL",
            OpenAi | Compatible => "OPENAI_BASE_URL",
            Azure => "AZURE_OPENAI_ENDPOINT",
            Gemini => "GOOGLE_GEMINI_BASE_URL",
            Ollama => "OLLAMA_HOST",
            LlamaCpp => "LLAMACPP_BASE_URL",
            Vllm => "VLLM_BASE_URL",
        }
    }

    pub fn usual_address(self) -> Option<&'static str> {
        match self {
            Anthropic => Some("https://api.anthropic.com"),
            OpenAi => Some("https://api.openai.com/v1"),
            Gemini => Some("https://generativelanguage.googleapis.com"),
            Ollama => Some("http://localhost:11434"),
            LlamaCpp => Some("http://localhost:9931/v1"),
            Vllm => Some("http://localhost:8000/v1"),
            Azure | Compatible => None,
        }
    }
}
