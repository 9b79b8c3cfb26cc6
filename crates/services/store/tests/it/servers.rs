//! A real PostgreSQL and SeaweedFS, with a database and a folder of the bucket for each home.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use object_store::aws::{AmazonS3, AmazonS3Builder};
use parking_lot::Mutex;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use steadyhand_store::Shared;
use steadyhand_testkit::{Postgres, Seaweed};
use tokio::sync::OnceCell;

pub struct Servers {
    pub postgres: Mutex<Postgres>,
    seaweed: Seaweed,
}

pub struct Corner {
    pub servers: Arc<Servers>,
    name: String,
    made: OnceCell<u64>,
}

impl Servers {
    pub fn start() -> Arc<Self> {
        Arc::new(Self { postgres: Postgres::start().into(), seaweed: Seaweed::start() })
    }

    /// Those that another test has going, if there are any.
    pub fn common() -> Arc<Self> {
        static COMMON: Mutex<Weak<Servers>> = Mutex::new(Weak::new());
        let mut common = COMMON.lock();
        let servers = common.upgrade().unwrap_or_else(Self::start);
        *common = Arc::downgrade(&servers);
        servers
    }
}

impl Corner {
    pub fn of(servers: Arc<Servers>) -> Self {
        Self { servers, name: format!("home_{}", uuid::Uuid::now_v7().simple()), made: OnceCell::new() }
    }

    pub async fn url(&self) -> String {
        let url = self.servers.postgres.lock().url();
        // A language whose order is not that of the bytes.
        let sql =
            format!("CREATE DATABASE {} TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'", self.name);
        self.made.get_or_init(|| execute(&url, &sql)).await;
        format!("{}{}", url.trim_end_matches("postgres"), self.name)
    }

    pub async fn connect(&self, url: String) -> Shared {
        let mut settings: HashMap<_, _> = self.servers.seaweed.variables().into_iter().collect();
        settings.insert("STEADYHAND_DATABASE_URL", url);
        settings.entry("STEADYHAND_S3_URL").and_modify(|bucket| *bucket += &format!("/{}", self.name));
        Shared::connect(&|name| settings.get(name).cloned()).await.unwrap()
    }

    /// The bucket, and the name in it of what `address` stands for.
    pub fn object(&self, address: &str) -> (AmazonS3, object_store::path::Path) {
        let mut builder = AmazonS3Builder::new().with_url(address).with_allow_http(true);
        for (name, value) in
            self.servers.seaweed.variables().into_iter().filter(|(_, value)| !value.is_empty())
        {
            if let Ok(key) = name.to_lowercase().parse() {
                builder = builder.with_config(key, value);
            }
        }
        (builder.build().unwrap(), address.splitn(4, '/').last().unwrap().into())
    }
}

/// Gives the number of rows that it changed.
pub async fn execute(url: &str, sql: &str) -> u64 {
    PgConnection::connect(url).await.unwrap().execute(AssertSqlSafe(sql)).await.unwrap().rows_affected()
}
