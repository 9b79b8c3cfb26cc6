//! Large files, in S3, under the paths that they would have in a home's folder.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::AmazonS3Builder;
use object_store::path::Path as Key;
use object_store::prefix::PrefixStore;
use object_store::{Certificate, ClientOptions, Error, ObjectStore, ObjectStoreExt, PutMode, RetryConfig};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_https as https;
use url::{Host, Url};

use super::{S3_URL, Settings};
use crate::{Fallible, files};

/// Requests in flight together.
pub const AT_ONCE: usize = 8;
/// Each set names a source of keys. With none, the library would ask the machine's metadata address.
const SOURCES_OF_KEYS: [&[&str]; 5] = [
    &["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"],
    &["AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN"],
    &["AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"],
    &["AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"],
    &["AWS_METADATA_ENDPOINT"],
];
const OTHER_SETTINGS: [&str; 7] = [
    "AWS_SESSION_TOKEN",
    "AWS_ROLE_SESSION_NAME",
    "AWS_DEFAULT_REGION",
    "AWS_REGION",
    "AWS_VIRTUAL_HOSTED_STYLE_REQUEST",
    "AWS_SERVER_SIDE_ENCRYPTION",
    "AWS_SSE_KMS_KEY_ID",
];

#[derive(Clone)]
pub struct Bucket {
    objects: Arc<dyn ObjectStore>,
    address: Arc<str>,
}

impl Bucket {
    pub(super) fn new(address: &str, settings: Settings) -> Result<Self> {
        let wrong = |message: String| Problem::new(Code::InvalidInput, message);
        let setting = |name: &str| settings(name).filter(|value| !value.is_empty());
        let url = Url::parse(address).ok().filter(|url| url.scheme() == "s3" && url.username().is_empty());
        let place =
            url.and_then(|url| Some((url.host_str()?.to_owned(), Key::from_url_path(url.path()).ok()?)));
        let (name, prefix) = place.ok_or_else(|| {
            wrong(format!("{S3_URL} does not name a bucket. Write it as s3://BUCKET or s3://BUCKET/FOLDER"))
        })?;
        let keys = SOURCES_OF_KEYS.into_iter().find(|names| names.iter().all(|name| setting(name).is_some()));
        let keys = keys.ok_or_else(|| {
            wrong(format!(
                "There are no keys for the bucket {name}. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or \
                 set AWS_METADATA_ENDPOINT to use this machine's role"
            ))
        })?;
        let mut builder = AmazonS3Builder::new().with_bucket_name(&name);
        for name in keys.iter().chain(&OTHER_SETTINGS) {
            if let (Ok(key), Some(value)) = (name.to_lowercase().parse(), setting(name)) {
                builder = builder.with_config(key, value);
            }
        }
        let mut client = https::authorities(setting(https::CA_FILE), Certificate::from_pem_bundle)
            .map_err(|why| wrong(why.trim_end_matches('.').into()))?
            .into_iter()
            .fold(ClientOptions::new(), ClientOptions::with_root_certificate)
            .with_timeout(Duration::from_secs(60));
        if let Some(endpoint) =
            ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"].into_iter().find_map(setting)
        {
            let may_be_plain = setting("AWS_ALLOW_HTTP").is_some_and(|value| value == "true");
            let url = Url::parse(&endpoint).ok();
            let local_host = url.as_ref().filter(|url| is_loopback(url)).and_then(Url::host_str);
            let scheme = url.as_ref().map(Url::scheme);
            let is_safe =
                scheme == Some("https") || scheme == Some("http") && (may_be_plain || local_host.is_some());
            if !is_safe {
                return Err(wrong(
                    "The S3 endpoint must be an https address. For plain http on a network that you trust, set \
                     AWS_ALLOW_HTTP=true"
                        .into(),
                ));
            }
            if let Some(host) = local_host {
                // Naming a proxy, and sparing the host from it, is how the environment's proxy is turned off.
                client = client.with_proxy_url(&endpoint).with_proxy_excludes(host.trim_matches(['[', ']']));
            }
            (builder, client) = (builder.with_endpoint(endpoint), client.with_allow_http(true));
        }
        let retry =
            RetryConfig { max_retries: 4, retry_timeout: Duration::from_secs(10), ..Default::default() };
        let s3 = builder.with_client_options(client).with_retry(retry).build();
        let s3 =
            s3.map_err(|error| wrong(format!("The AWS_* variables cannot be used: {error}. Correct them")))?;
        let address = format!("s3://{name}/{prefix}").trim_end_matches('/').into();
        Ok(Self { objects: Arc::new(PrefixStore::new(s3, prefix)), address })
    }

    /// For people to read.
    pub fn address(&self, name: &str) -> String {
        format!("{}/{name}", self.address)
    }

    pub(super) async fn check(&self) -> Fallible<()> {
        let Err(error) = self.objects.list_with_delimiter(None).await else { return Ok(()) };
        // The library's words have the whole of S3's XML in them.
        let said = error.to_string();
        let code =
            said.split_once("<Code>").and_then(|(_, rest)| rest.split_once("</Code>")).map(|parts| parts.0);
        if code == Some("NoSuchBucket") || matches!(error, Error::NotFound { .. }) {
            let message =
                format!("The bucket of {} does not exist. Make it first, or correct {S3_URL}", self.address);
            return Err(Problem::new(Code::StoreFailed, message).into());
        }
        Err(code.map_or_else(|| said.clone(), |code| format!("S3 answered {code}")).into())
    }

    pub async fn get(&self, name: &str) -> Fallible<Option<Vec<u8>>> {
        match self.objects.get(&Key::parse(name)?).await {
            Err(Error::NotFound { .. }) => Ok(None),
            found => Ok(Some(found?.bytes().await?.into())),
        }
    }

    pub async fn put(&self, name: &str, bytes: Vec<u8>) -> Fallible<()> {
        Ok(self.objects.put(&Key::parse(name)?, bytes.into()).await.map(drop)?)
    }

    /// `false` if there is such a file already.
    pub async fn create(&self, name: &str, bytes: Vec<u8>) -> Fallible<bool> {
        match self.objects.put_opts(&Key::parse(name)?, bytes.into(), PutMode::Create.into()).await {
            Err(Error::AlreadyExists { .. }) => Ok(false),
            done => Ok(done.map(|_| true)?),
        }
    }

    /// The whole names of all that is in a folder, at any depth.
    pub async fn names(&self, folder: &str) -> Fallible<Vec<String>> {
        let listed = self.objects.list(Some(&Key::parse(folder)?));
        Ok(listed.map_ok(|object| object.location.to_string()).try_collect().await?)
    }

    pub async fn remove_folder(&self, folder: &str) -> Fallible<()> {
        for name in self.names(folder).await? {
            match self.objects.delete(&Key::parse(name)?).await {
                Ok(()) | Err(Error::NotFound { .. }) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// Each name with the file to send under it. A file that is not there is passed over.
    pub async fn send(&self, files: Vec<(String, std::path::PathBuf)>) -> Fallible<()> {
        let send = |(name, path): (String, std::path::PathBuf)| async move {
            match files::if_there(tokio::fs::read(path).await)? {
                Some(bytes) => self.put(&name, bytes).await,
                None => Ok(()),
            }
        };
        stream::iter(files).map(send).buffer_unordered(AT_ONCE).try_collect().await
    }

    /// Each name with its path below `home`. A file that is there already is left as it is.
    pub async fn fetch(&self, files: Vec<(String, String)>, home: &Path) -> Fallible<()> {
        let fetch = |(name, path): (String, String)| async move {
            if !files::stays_inside(&path) {
                return Fallible::Err(format!("{} cannot be a file here", self.address(&name)).into());
            }
            let path = home.join(path);
            if !path.exists()
                && let Some(bytes) = self.get(&name).await?
            {
                tokio::task::spawn_blocking(move || files::write_whole(&path, &bytes)).await??;
            }
            Ok(())
        };
        stream::iter(files).map(fetch).buffer_unordered(AT_ONCE).try_collect().await
    }
}

/// Stricter than `core`'s: this client leaves `*.localhost` to a name server, which could lead it away.
fn is_loopback(endpoint: &Url) -> bool {
    endpoint.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}
