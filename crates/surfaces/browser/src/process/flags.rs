//! The browser's command line.

use crate::net::Ports;
use crate::{Options, Sandbox};

pub const VIEWPORT: (u32, u32) = (1280, 800);

/// Nothing leaves but through the relay, and sites stay apart.
const CONTAINED: &[&str] = &[
    "--remote-debugging-pipe",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-blink-features=WebSocketStream",
    "--site-per-process",
    "--disable-auto-reload",
    "--disable-back-forward-cache",
];

const QUIET: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--no-service-autorun",
    "--deny-permission-prompts",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--disable-sync",
    "--edge-skip-compat-layer-relaunch",
    "--metrics-recording-only",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
];

const PROMPT: &[&str] = &[
    "--allow-pre-commit-input",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    // A picture is copied from the next frame, and not from the one after that.
    "--enable-features=CDPScreenshotNewSurface",
];

const DISABLED_FEATURES: &[&str] = &[
    // They call the vendor, or change a request after the gate has seen it.
    "AutofillServerCommunication",
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Prerender2",
    "Translate",
    // It holds a page's tasks back until the next frame, after every key and click.
    "DeferRendererTasksAfterInput",
    // They cost time on every page.
    "PaintHolding",
    "RenderDocument",
    "ProactivelySwapBrowsingInstance",
    // Each keeps a process of its own running.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
];

pub fn flags(options: &Options, ports: Ports) -> Vec<String> {
    let mut flags: Vec<String> = [CONTAINED, QUIET, PROMPT].concat().into_iter().map(String::from).collect();
    // WebSockets prefer the `socks` rule, which gives them a port of their own.
    let [web, sockets] = [ports.web, ports.sockets].map(|port| format!("socks5://127.0.0.1:{port}"));
    flags.push(format!("--proxy-server=http={web};https={web};socks={sockets}"));
    flags.push(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
    flags.push(format!("--window-size={},{}", VIEWPORT.0, VIEWPORT.1));
    if options.headed {
        // Without it, a bar above every page warns her of the flags that contain the browser.
        flags.push("--test-type".into());
    } else {
        // Even unseen, a toolbar is drawn again for every page. A kiosk has none.
        flags.extend(["--headless", "--kiosk", "--disable-gpu", "--hide-scrollbars"].map(String::from));
        flags.push(format!("--screen-info={{{}x{}}}", VIEWPORT.0, VIEWPORT.1));
    }
    if let Some(language) = &options.language {
        flags.extend([format!("--lang={language}"), format!("--accept-lang={language}")]);
    }
    if options.sandbox == Sandbox::Off {
        flags.push("--no-sandbox".into());
    }
    flags.push("about:blank".into());
    flags
}
