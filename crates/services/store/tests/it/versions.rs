//! A home whose tables are not those of this build.

use steadyhand_core::Code;
use steadyhand_store::Store;

use crate::support::{Home, SEED};

#[tokio::test]
async fn tables_of_another_version_are_not_blamed_on_the_disk() {
    for (change, advice) in
        [("version = 99", "Install the newer version"), ("checksum = X'00'", "Use the build that made it")]
    {
        let home = Home::new();
        drop(home.open().await);
        home.sql("journal.db", &format!("UPDATE _sqlx_migrations SET {change} WHERE version = 1")).await;

        let problem = Store::open(&home.path(), SEED).await.map(drop).unwrap_err();
        assert_eq!(problem.code, Code::StoreFailed);
        assert!(problem.message.contains("journal.db") && problem.message.contains(advice), "{problem}");
        assert!(!problem.message.contains("has room"), "{problem}");
    }
}
