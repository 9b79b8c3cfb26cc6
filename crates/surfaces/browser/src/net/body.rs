//! A request's body as named fields.

use base64::prelude::*;
use futures_util::FutureExt;
use serde_json::Value;
use serde_json::value::RawValue;
use std::convert::Infallible;
use steadyhand_core::request::Field;

/// JSON nested deeper than this is one field.
const DEEPEST: usize = 32;

#[derive(Default)]
pub struct Body {
    pub text: String,
    pub fields: Vec<Field>,
    pub unreadable: bool,
}

impl Body {
    /// From the protocol's description of a request, where a part kept on disk has no bytes.
    pub fn of(request: &Value, content_type: &str) -> Self {
        let entries = request["postDataEntries"].as_array().map_or(&[][..], Vec::as_slice);
        let parts: Vec<Option<Vec<u8>>> =
            entries.iter().map(|entry| BASE64_STANDARD.decode(entry["bytes"].as_str()?).ok()).collect();
        let gaps = parts.iter().filter(|part| part.is_none()).count();
        let bytes: Vec<u8> = parts.into_iter().flatten().flatten().collect();
        let (mut body, empty_files) = Self::parse(&bytes, content_type);
        body.unreadable = gaps > empty_files || request["hasPostData"] == true && entries.is_empty();
        body
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::parse(bytes, "").0
    }

    /// Also counts the named files that came with no content.
    fn parse(bytes: &[u8], content_type: &str) -> (Self, usize) {
        let text = String::from_utf8_lossy(bytes).into_owned();
        let (fields, empty_files) = if bytes.is_empty() {
            Default::default()
        } else if let Some(form) = multipart(bytes, content_type) {
            form
        } else if let Some(fields) = json(&text) {
            (fields, 0)
        } else if content_type.to_lowercase().starts_with("application/x-www-form-urlencoded") {
            (url::form_urlencoded::parse(bytes).map(|(name, value)| field(&name, value)).collect(), 0)
        } else {
            (vec![field("body", &text)], 0)
        };
        (Self { text, fields, unreadable: false }, empty_files)
    }
}

fn field(name: &str, value: impl Into<String>) -> Field {
    Field { name: name.into(), value: value.into() }
}

fn multipart(bytes: &[u8], content_type: &str) -> Option<(Vec<Field>, usize)> {
    let boundary = multer::parse_boundary(content_type).ok()?;
    let whole = futures_util::stream::iter([Ok::<_, Infallible>(bytes.to_vec())]);
    let mut form = multer::Multipart::new(whole, boundary);
    let (mut fields, mut empty_files) = (Vec::new(), 0);
    // All of it is in memory, so nothing here waits.
    while let Some(part) = form.next_field().now_or_never()?.ok()? {
        let name = part.name().unwrap_or_default().to_owned();
        let file = part.file_name().map(String::from);
        let content = part.bytes().now_or_never()?.ok()?;
        empty_files += usize::from(content.is_empty() && file.is_some());
        fields.push(field(&name, file.unwrap_or_else(|| String::from_utf8_lossy(&content).into())));
    }
    Some((fields, empty_files))
}

/// Pages send JSON under any content type, so the text decides.
fn json(text: &str) -> Option<Vec<Field>> {
    let whole: &RawValue = serde_json::from_str(text).ok()?;
    let mut fields = Vec::new();
    whole.get().starts_with(['{', '[']).then(|| flatten("", whole, 0, &mut fields))??;
    Some(fields)
}

/// Works on raw text, so that a number keeps every digit as it was sent.
fn flatten(path: &str, value: &RawValue, depth: usize, fields: &mut Vec<Field>) -> Option<()> {
    let text = value.get();
    let children: Vec<(String, &RawValue)> = match text.as_bytes().first()? {
        b'{' if depth < DEEPEST => {
            serde_json::from_str::<indexmap::IndexMap<_, _>>(text).ok()?.into_iter().collect()
        }
        b'[' if depth < DEEPEST => (0..)
            .map(|index: usize| index.to_string())
            .zip(serde_json::from_str::<Vec<_>>(text).ok()?)
            .collect(),
        first => {
            let shown = match first {
                b'"' => serde_json::from_str(text).ok()?,
                b'n' => String::new(),
                _ => text.into(),
            };
            fields.push(field(path, shown));
            return Some(());
        }
    };
    children.into_iter().try_for_each(|(name, child)| {
        let path = if depth == 0 { name } else { format!("{path}.{name}") };
        flatten(&path, child, depth + 1, fields)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn json_is_named_by_path_and_keeps_its_digits() {
        let body = Body::from_bytes(
            br#"{"claim":{"amount":12.50,"lines":[{"id":12345678901234567890123}]},"a":null}"#,
        );
        let expected = [
            field("claim.amount", "12.50"),
            field("claim.lines.0.id", "12345678901234567890123"),
            field("a", ""),
        ];
        assert_eq!(body.fields, expected);
    }

    #[test]
    fn a_body_of_no_known_form_is_one_field() {
        assert_eq!(Body::from_bytes(b"<claim/>").fields, [field("body", "<claim/>")]);
        assert_eq!(Body::from_bytes(b"42").fields, [field("body", "42")]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_encoding_gives_back_the_value(name in "[a-z]{1,8}", value in any::<String>()) {
            let form = url::form_urlencoded::Serializer::new(String::new()).append_pair(&name, &value).finish();
            let parts = format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n--edge--\r\n");
            for (body, content_type) in [
                (form, "application/x-www-form-urlencoded; charset=UTF-8"),
                (parts, "multipart/form-data; boundary=edge"),
                (serde_json::json!({ &name: &value }).to_string(), "text/plain"),
            ] {
                prop_assert_eq!(Body::parse(body.as_bytes(), content_type).0.fields, [field(&name, &value)]);
            }
        }

        #[test]
        fn a_broken_form_is_still_shown(bytes in prop::collection::vec(any::<u8>(), 3..200)) {
            prop_assert!(!Body::parse(&bytes, "multipart/form-data; boundary=edge").0.fields.is_empty());
        }
    }
}
