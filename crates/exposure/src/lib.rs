//! The review of what an agent exposes.
