//! Compares labels by meaning, with a small embedding model.
//!
//! The tokeniser and the forward pass are written here, over `ndarray`: a tensor framework and a
//! general tokeniser would add minutes to every cold build, for one small and fixed model.

mod bert;
mod download;
mod embeddings;
mod encoder;
mod files;
mod settings;
mod tokens;
mod weights;

pub use download::download;
pub use embeddings::{Consent, Embeddings, MOST_LABELS, Offer};
pub use files::{Presence, presence};
pub use settings::{Pinned, Settings};

/// The model's name on Hugging Face.
pub const NAME: &str = "sentence-transformers/all-MiniLM-L6-v2";
