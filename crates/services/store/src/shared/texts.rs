//! Small files, kept in the database under the paths that they would have in a home's folder.

use steadyhand_core::Result;

use super::{Shared, keeper};
use crate::Fallible;
use crate::locks::Guard;

const READ: &str = "SELECT body FROM files WHERE name = $1";
const WRITE: &str = "INSERT INTO files (name, body) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET body = $2 RETURNING name";
// `0` is the character after `/`.
const NAMES: &str = "SELECT name FROM files WHERE name > $1 || '/' AND name < $1 || '0' ORDER BY name";
const REMOVE: &str =
    "DELETE FROM files WHERE name = $1 OR name > $1 || '/' AND name < $1 || '0' RETURNING name";

impl Shared {
    pub fn texts(&self) -> Texts {
        Texts(self.clone())
    }

    pub(crate) async fn read_text(&self, name: &str) -> Fallible<Option<String>> {
        Ok(self.ask(READ, &[name]).await?.pop())
    }

    /// `None` removes it.
    pub(crate) async fn write_text(&self, name: &str, text: Option<&str>) -> Fallible<()> {
        match text {
            Some(text) => self.ask(WRITE, &[name, text]).await.map(drop),
            None => self.ask(REMOVE, &[name]).await.map(drop),
        }
    }

    fn ask(
        &self,
        sql: &'static str,
        values: &[&str],
    ) -> impl Future<Output = Fallible<Vec<String>>> + Send + use<> {
        let (pool, values) =
            (self.lease.pool.clone(), Vec::from_iter(values.iter().map(ToString::to_string)));
        keeper::run(async move {
            let query = values.into_iter().fold(sqlx::query_scalar(sql), |query, value| query.bind(value));
            Ok(query.fetch_all(&pool).await?)
        })
    }
}

/// The same for callers that cannot await. Each call blocks until the database has answered.
pub struct Texts(Shared);

impl Texts {
    pub fn read(&self, name: &str) -> Result<Option<String>> {
        Ok(self.ask(READ, &[name])?.pop())
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        self.ask(WRITE, &[name, text]).map(drop)
    }

    /// The whole names of all that is in a folder, at any depth.
    pub fn names(&self, folder: &str) -> Result<Vec<String>> {
        self.ask(NAMES, &[folder])
    }

    /// A file, or a folder with all that is in it.
    pub fn remove(&self, name: &str) -> Result<()> {
        self.ask(REMOVE, &[name]).map(drop)
    }

    pub fn lock(&self, name: &str) -> Result<Guard> {
        let (shared, name) = (self.0.clone(), name.to_owned());
        self.0.report(keeper::wait(async move { shared.take_lock(&name).await }))
    }

    fn ask(&self, sql: &'static str, values: &[&str]) -> Result<Vec<String>> {
        self.0.report(keeper::wait(self.0.ask(sql, values)))
    }
}
