//! Clears secrets out of text.
