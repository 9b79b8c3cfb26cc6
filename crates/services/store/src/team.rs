//! A server's records: people, tools, the queue and the rest, each kept as JSON and found by its tags.
//!
//! Invariant: a set of changes is on disk whole, or not at all.
//! Invariant: sets of changes are written one after another, on either database.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, Executor};
use steadyhand_core::{Code, Problem, Result};

use crate::database::{self, Schema, Survives};
use crate::locks::Guard;
use crate::place::{FOR_NUL, Place, STORE_LOCK};
use crate::{Fallible, Store};

/// Tags with more records than this are all as common as each other.
const COMMON: i64 = 3000;

pub trait Kept: Serialize + DeserializeOwned {
    const KIND: &'static str;

    /// Lists are in the order of these.
    fn id(&self) -> &str;

    /// A second name, which no other record of its kind may have.
    fn alias(&self) -> Option<String> {
        None
    }

    fn tags(&self) -> Vec<String> {
        Vec::new()
    }

    /// What a search looks through.
    fn words(&self) -> Option<String> {
        None
    }
}

#[derive(Debug, Clone, Default)]
pub struct Query {
    /// Records have all of these.
    pub tags: Vec<String>,
    /// Their words hold this, in any letter case.
    pub search: Option<String>,
    /// The id after which the list goes on.
    pub after: Option<String>,
    pub newest_first: bool,
    pub limit: Option<usize>,
}

impl Query {
    pub fn tagged(tag: impl Into<String>) -> Self {
        Self { tags: vec![tag.into()], ..Self::default() }
    }
}

#[derive(Default)]
pub struct Changes(Vec<Change>);

struct Change {
    kind: &'static str,
    id: String,
    /// `None` removes it.
    row: Option<Row>,
}

struct Row {
    alias: Option<String>,
    tags: Vec<String>,
    words: Option<String>,
    body: serde_json::Result<String>,
}

impl Changes {
    pub fn put<T: Kept>(mut self, record: &T) -> Self {
        let (alias, tags, words) = (record.alias(), record.tags(), record.words());
        let row = Row { alias, tags, words, body: serde_json::to_string(record) };
        self.0.push(Change { kind: T::KIND, id: record.id().to_owned(), row: Some(row) });
        self
    }

    pub fn remove<T: Kept>(mut self, id: &str) -> Self {
        self.0.push(Change { kind: T::KIND, id: id.to_owned(), row: None });
        self
    }

    pub fn remove_all<T: Kept>(self, records: &[T]) -> Self {
        records.iter().fold(self, |changes, record| changes.remove::<T>(record.id()))
    }
}

#[derive(Clone)]
pub struct Team {
    place: Place,
    readers: AnyPool,
    writer: AnyPool,
}

impl Store {
    /// Its database is made on first use.
    pub async fn team(&self) -> Result<Team> {
        self.report(Team::open(self.0.place.clone()).await)
    }
}

impl Team {
    async fn open(place: Place) -> Fallible<Self> {
        if let Some(shared) = &place.shared {
            return Ok(Self { readers: shared.pool.clone(), writer: shared.writer.clone(), place });
        }
        let _alone = place.alone(STORE_LOCK).await?;
        let readers = Schema::TEAM.open(&place, 3).await?;
        Ok(Self {
            writer: database::pool(&Schema::TEAM.file(&place.home), Survives::PowerCut, 1)?,
            readers,
            place,
        })
    }

    /// Holds off every other task and replica that asks for `name`. Asking twice waits for ever.
    pub async fn lock(&self, name: &str) -> Result<Guard> {
        self.place.report(self.place.lock(name).await)
    }

    pub async fn get<T: Kept>(&self, id: &str) -> Result<Option<T>> {
        self.one("SELECT body FROM records WHERE kind = $1 AND id = $2", id).await
    }

    pub async fn by_alias<T: Kept>(&self, alias: &str) -> Result<Option<T>> {
        self.one("SELECT body FROM records WHERE kind = $1 AND alias = $2", alias).await
    }

    pub async fn list<T: Kept>(&self, query: Query) -> Result<Vec<T>> {
        let bodies = self.place.attempt(self.bodies(T::KIND, query)).await?;
        bodies.iter().map(|body| self.read(body)).collect()
    }

    /// How many records have each tag that starts so, by the rest of the tag.
    pub async fn count<T: Kept>(&self, start: &str) -> Result<Vec<(String, u64)>> {
        let start = self.place.text(start);
        let query = sqlx::query_as(
            "SELECT tag, COUNT(*) FROM tags WHERE kind = $1 AND tag >= $2 AND tag < $3 GROUP BY tag ORDER BY tag",
        );
        let query = query.bind(T::KIND).bind(&start).bind(format!("{start}{}", char::MAX));
        let counted: Vec<(String, i64)> =
            self.place.attempt(async { Ok(query.fetch_all(&self.readers).await?) }).await?;
        let rest = |tag: String| tag[start.len()..].replace(FOR_NUL, "\0");
        Ok(counted.into_iter().map(|(tag, count)| (rest(tag), count.unsigned_abs())).collect())
    }

    /// An alias that is taken gives `Code::Conflict`.
    pub async fn write(&self, Changes(changes): Changes) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let place = &self.place;
        let beginning = async {
            let mut transaction = self.writer.begin().await?;
            if place.shared.is_some() {
                transaction.execute("SELECT 1 FROM pg_advisory_xact_lock(1)").await?;
            }
            Ok(transaction)
        };
        let mut transaction = place.attempt(beginning).await?;
        for change in changes {
            place.attempt(change.apply(place, &mut transaction)).await?;
        }
        place.attempt(async { Ok(transaction.commit().await?) }).await
    }

    async fn one<T: Kept>(&self, sql: &'static str, name: &str) -> Result<Option<T>> {
        let query = sqlx::query_scalar(sql).bind(T::KIND).bind(self.place.text(name));
        let body: Option<String> =
            self.place.attempt(async { Ok(query.fetch_optional(&self.readers).await?) }).await?;
        body.map(|body| self.read(&body)).transpose()
    }

    fn read<T: Kept>(&self, body: &str) -> Result<T> {
        self.place.report(serde_json::from_str(body).map_err(Into::into))
    }

    /// Walks the rarest tag in order, and checks the rest for each record on it.
    async fn bodies(&self, kind: &str, query: Query) -> Fallible<Vec<String>> {
        let mut values = vec![kind.to_owned()];
        let mut bound = |value: String| {
            values.push(self.place.text(&value));
            format!("${}", values.len())
        };
        let is_search = query.search.is_some();
        let mut tags = self.rarest_first(kind, query.tags, is_search).await?.into_iter().peekable();
        // Reading all the words in order is quicker than looking many of them up.
        let rarest = tags.next_if(|(count, _)| !is_search || *count < COMMON);
        let (table, mut conditions) = match (rarest, &query.search) {
            (Some((_, tag)), _) => ("tags", format!(" AND own.tag = {}", bound(tag))),
            (None, Some(_)) => ("words", String::new()),
            (None, None) => ("records", String::new()),
        };
        for (_, tag) in tags {
            conditions += &format!(
                " AND EXISTS (SELECT 1 FROM tags WHERE kind = $1 AND tag = {} AND id = own.id)",
                bound(tag)
            );
        }
        if let Some(search) = query.search {
            let literal = search.to_lowercase().replace('!', "!!").replace('%', "!%").replace('_', "!_");
            let holds = format!("words LIKE {} ESCAPE '!'", bound(format!("%{literal}%")));
            conditions += &match table {
                "words" => format!(" AND {holds}"),
                _ => format!(" AND EXISTS (SELECT 1 FROM words WHERE kind = $1 AND id = own.id AND {holds})"),
            };
        }
        let (beyond, order) = if query.newest_first { ("<", "DESC") } else { (">", "ASC") };
        if let Some(after) = query.after {
            conditions += &format!(" AND own.id {beyond} {}", bound(after));
        }
        let limit = query.limit.map(|limit| format!(" LIMIT {limit}")).unwrap_or_default();
        let select = sqlx::query_scalar(AssertSqlSafe(format!(
            "SELECT (SELECT body FROM records WHERE kind = $1 AND id = own.id) FROM {table} own
             WHERE own.kind = $1{conditions} ORDER BY own.id {order}{limit}"
        )));
        Ok(values
            .into_iter()
            .fold(select, |select, value| select.bind(value))
            .fetch_all(&self.readers)
            .await?)
    }

    async fn rarest_first(
        &self,
        kind: &str,
        tags: Vec<String>,
        is_search: bool,
    ) -> Fallible<Vec<(i64, String)>> {
        if tags.len() < 2 && !is_search {
            return Ok(tags.into_iter().map(|tag| (0, tag)).collect());
        }
        let mut counted: Vec<(i64, String)> = Vec::new();
        for tag in tags {
            let count = sqlx::query_scalar(
                "SELECT COUNT(*) FROM (SELECT 1 FROM tags WHERE kind = $1 AND tag = $2 LIMIT $3) few",
            );
            counted.push((
                count.bind(kind).bind(self.place.text(&tag)).bind(COMMON).fetch_one(&self.readers).await?,
                tag,
            ));
        }
        counted.sort_by_key(|(count, _)| *count);
        Ok(counted)
    }
}

impl Change {
    async fn apply(self, place: &Place, db: &mut AnyConnection) -> Fallible<()> {
        let Self { kind, id, row } = self;
        let id = place.text(&id);
        let own = |sql: &'static str| sqlx::query(sql).bind(kind).bind(id.clone());
        let old: Option<String> =
            sqlx::query_scalar("DELETE FROM records WHERE kind = $1 AND id = $2 RETURNING tags")
                .bind(kind)
                .bind(&id)
                .fetch_optional(&mut *db)
                .await?;
        let old: Vec<String> = old.map_or(Ok(Vec::new()), |tags| serde_json::from_str(&tags))?;
        let new = row.as_ref().map_or(&[][..], |row| &row.tags);
        for tag in old.iter().filter(|tag| !new.contains(tag)) {
            own("DELETE FROM tags WHERE kind = $1 AND id = $2 AND tag = $3")
                .bind(place.text(tag))
                .execute(&mut *db)
                .await?;
        }
        for tag in new.iter().filter(|tag| !old.contains(tag)) {
            let insert = own("INSERT INTO tags (kind, id, tag) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
            insert.bind(place.text(tag)).execute(&mut *db).await?;
        }
        let Some(Row { alias, tags, words, body }) = row else {
            return Ok(own("DELETE FROM words WHERE kind = $1 AND id = $2").execute(db).await.map(drop)?);
        };
        if let Some(words) = words {
            own("INSERT INTO words (kind, id, words) VALUES ($1, $2, $3) ON CONFLICT (kind, id) DO UPDATE SET words = $3")
                .bind(place.text(&words.to_lowercase()))
                .execute(&mut *db)
                .await?;
        }
        let insert = own("INSERT INTO records (kind, id, alias, tags, body) VALUES ($1, $2, $3, $4, $5)");
        match insert
            .bind(alias.map(|alias| place.text(&alias)))
            .bind(serde_json::to_string(&tags)?)
            .bind(body?)
            .execute(db)
            .await
        {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => {
                Err(Problem::new(Code::Conflict, format!("There is such a {kind} already.")).into())
            }
            inserted => Ok(inserted.map(drop)?),
        }
    }
}
