//! A picture hides a secret if it is the same whatever the secret is.

use crate::rig::{Rig, options, text};
use steadyhand_core::action::Entry;
use steadyhand_core::surface::Surface;
use steadyhand_testkit::{Response, Site};

const PAGE: &str = "<style>* { font-family: monospace; caret-color: transparent }</style>
    <form action=/echo><label>Password <input id=p name=p type=password></label><button>Send</button></form>
    <button onclick=\"p.type = 'text'; out.innerHTML = `Was <b>${p.value.slice(0, 3)}</b>${p.value.slice(3)}`;
      root.innerHTML = p.value; copy.append(Object.assign(document.createElement('textarea'), {value: p.value}))\">Show</button>
    <p id=out></p><p id=host></p><p id=copy></p><script>const root = host.attachShadow({mode: 'closed'})</script>";

#[tokio::test]
async fn a_revealed_or_echoed_secret_is_never_drawn() {
    let site = Site::builder()
        .page("/", PAGE)
        .route("/echo", |request| {
            let (secret, host) = (request.query("p").unwrap(), request.header("host").unwrap());
            let frame = if request.host == "portal.localhost" {
                format!("<iframe src='//partner.{}/echo?p={secret}'></iframe>", &host[7..])
            } else {
                String::new()
            };
            Response::html(format!("<pre>Wrong: {secret}</pre><input value='{secret}'>{frame}"))
        })
        .start();
    let rig = Rig::with(options()).await;
    let pictures = async |secret: &str, concealed: bool| {
        rig.conceal(&Vec::from_iter(concealed.then(|| secret.into()))).await.unwrap();
        rig.go(site.url_on("portal.localhost", "/")).await.unwrap();
        rig.set("Password", Entry { concealed, ..text(secret) }).await.unwrap();
        let mut pictures = Vec::new();
        for button in ["Show", "Send"] {
            rig.click(button).await.unwrap();
            pictures.push(rig.screenshot().await.unwrap());
        }
        pictures
    };
    let (one, other) = (pictures("abc.(def", true).await, pictures("uvw-)xyz", true).await);
    assert!(one[0] == other[0], "revealed");
    assert!(one[1] == other[1], "echoed");
    let (one, other) = (pictures("abc.(def", false).await, pictures("uvw-)xyz", false).await);
    assert!(one[0] != other[0] && one[1] != other[1]);
    assert!(one[0].starts_with(&[0xff, 0xd8]));
}
