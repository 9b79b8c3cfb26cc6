//! Which files make the model, where they are kept, and where they come from.

use crate::NAME;
use std::env;
use std::path::{Path, PathBuf};
use steadyhand_core::{Code, Problem, Result};
use url::Url;

#[derive(Debug, Clone)]
pub struct Settings {
    /// Where the files are, or will be put. `None` if the user has no cache folder and named no other.
    pub folder: Option<PathBuf>,
    /// The address of Hugging Face, or of a mirror.
    pub endpoint: String,
    /// A PEM file of further certificate authorities.
    pub ca_file: Option<PathBuf>,
    pub vocabulary: Pinned,
    pub weights: Pinned,
}

/// A file that is used only if it has exactly this content.
#[derive(Debug, Clone)]
pub struct Pinned {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            folder: dirs::cache_dir()
                .map(|cache| cache.join("steadyhand").join("models").join("all-MiniLM-L6-v2")),
            endpoint: "https://huggingface.co".into(),
            ca_file: None,
            vocabulary: Pinned {
                name: "vocab.txt",
                bytes: 231_508,
                sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3".into(),
            },
            weights: Pinned {
                name: "model.safetensors",
                bytes: 90_868_376,
                sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db".into(),
            },
        }
    }
}

impl Settings {
    /// Reads `STEADYHAND_EMBEDDING_MODEL`, `HF_ENDPOINT` and `STEADYHAND_CA_FILE`, and touches no file.
    pub fn from_env() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let default = Self::default();
        Self {
            folder: variable("STEADYHAND_EMBEDDING_MODEL").map(PathBuf::from).or(default.folder),
            endpoint: variable("HF_ENDPOINT").map_or(default.endpoint, |url| url.to_string_lossy().into()),
            ca_file: variable("STEADYHAND_CA_FILE").map(PathBuf::from),
            ..default
        }
    }

    pub(crate) fn files(&self) -> [&Pinned; 2] {
        [&self.vocabulary, &self.weights]
    }

    pub(crate) fn missing(&self, folder: &Path) -> Vec<&Pinned> {
        self.files().into_iter().filter(|file| !folder.join(file.name).exists()).collect()
    }

    pub(crate) fn folder(&self) -> Result<&Path> {
        self.folder.as_deref().ok_or_else(|| {
            let message = "There is no cache folder to keep the embedding model in. \
                           Set STEADYHAND_EMBEDDING_MODEL to a folder.";
            Problem::new(Code::InvalidInput, message)
        })
    }

    pub(crate) fn url(&self, file: &Pinned) -> Result<Url> {
        let url = format!("{}/{NAME}/resolve/main/{}", self.endpoint.trim_end_matches('/'), file.name);
        Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "https" | "http")).ok_or_else(|| {
            let message = "HF_ENDPOINT cannot be read. Set it to an address such as https://huggingface.co.";
            Problem::new(Code::InvalidInput, message)
        })
    }
}
