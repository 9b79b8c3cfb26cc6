use steadyhand_core::Code;
use steadyhand_identity::{hash_password, password_matches};

#[test]
fn only_the_password_matches_its_salted_hash() {
    let password = "a long walk home".into();
    let hash = hash_password(&password).unwrap();
    assert!(hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{hash}");
    assert_ne!(hash, hash_password(&password).unwrap());
    assert!(password_matches(Some(&hash), &password));
    assert!(!password_matches(Some(&hash), &"a long walk home ".into()));
    for missing in [None, Some(""), Some("a long walk home"), Some("$argon2id$v=19$m=19456,t=2,p=1")] {
        assert!(!password_matches(missing, &password), "{missing:?}");
    }
}

#[test]
fn length_is_counted_in_characters() {
    let refusal = |length| hash_password(&"é".repeat(length).into()).err().map(|problem| problem.code);
    assert_eq!(
        [11, 12, 1024, 1025].map(refusal),
        [Some(Code::InvalidInput), None, None, Some(Code::InvalidInput)]
    );
}
