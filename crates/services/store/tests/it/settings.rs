use steadyhand_core::Code;
use steadyhand_store::Shared;

#[tokio::test]
async fn half_a_setting_is_refused_before_anything_is_asked() {
    let database = ("STEADYHAND_DATABASE_URL", "postgres://ann:hush@127.0.0.1:1/claims");
    let (s3, endpoint) = (("STEADYHAND_S3_URL", "s3://claims"), ("AWS_ENDPOINT_URL", "ftp://127.0.0.1:1"));
    let keys = [("AWS_ACCESS_KEY_ID", "ann"), ("AWS_SECRET_ACCESS_KEY", "hush")];
    for (settings, why) in [
        (vec![database], "STEADYHAND_S3_URL is not set"),
        (vec![s3], "STEADYHAND_DATABASE_URL is not set"),
        (vec![(database.0, "mysql://ann:hush@127.0.0.1:1/claims"), s3], "not an address of PostgreSQL"),
        (vec![database, (s3.0, "claims")], "does not name a bucket"),
        // Half a pair of keys, which the library would refuse too.
        (vec![database, s3, endpoint, keys[0]], "no keys for the bucket"),
        (vec![database, s3, endpoint, keys[0], keys[1]], "must be an https address"),
        (vec![database, s3, endpoint, keys[0], keys[1], ("STEADYHAND_CA_FILE", "absent.pem")], "absent.pem"),
    ] {
        let setting = |name: &str| settings.iter().find(|own| own.0 == name).map(|own| own.1.to_owned());
        let refusal = Shared::connect(&setting).await.err().unwrap();
        assert!(refusal.code == Code::InvalidInput && refusal.message.contains(why), "{refusal}");
        assert!(!refusal.message.contains("hush"));
    }
}
