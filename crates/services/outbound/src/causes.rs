//! Why a connection failed, and what to do about it.

/// How TLS words an answer in plain text, and how HTTP words one in TLS.
const PLAIN_ANSWER: &str = "InvalidContentType";
const TLS_ANSWER: &str = "invalid HTTP version";

pub(crate) fn is_wrong_scheme(cause: &str) -> bool {
    cause.contains(PLAIN_ANSWER) || cause.contains(TLS_ANSWER)
}

/// What to do about a connection that failed for this cause.
pub(crate) fn advice(cause: &str) -> &'static str {
    let known = [
        (
            "CaUsedAsEndEntity",
            "Its certificate is marked as an authority's, as `openssl req -x509` does by default. Make it again with \
             `-addext basicConstraints=critical,CA:FALSE`, and give that one to the server and in STEADYHAND_CA_FILE.",
        ),
        ("not valid for name", "Use a name that its certificate has, or add this one to its subjectAltName."),
        ("certificate expired", "Renew its certificate, or check this computer's clock."),
        ("certificate", "If a private authority signed its certificate, set STEADYHAND_CA_FILE."),
        (PLAIN_ANSWER, "It does not speak TLS on that port. Turn TLS on there, or on loopback use http://."),
        (TLS_ANSWER, "It seems to speak TLS on that port. Use https://."),
    ];
    known
        .into_iter()
        .find(|(sign, _)| cause.contains(sign))
        .map_or("Check its address and the network.", |own| own.1)
}
