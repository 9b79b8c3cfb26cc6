//! The loop and batches.
