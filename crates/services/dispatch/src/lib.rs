//! Hands queued work to whoever is free.
