//! Observes and operates Chromium over the DevTools pipe.
