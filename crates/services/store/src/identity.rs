//! Notices when a tool's key or id has changed with history behind it, and carries out the choice.

use std::collections::HashMap;

use sqlx::{Any, AnyConnection, Executor};
use steadyhand_core::journal::{Digests, History, Identity, Mismatch, Scope, row_key};
use steadyhand_core::{Code, Problem};

use crate::Fallible;

/// Runs inside a transaction, which the caller rolls back on a mismatch.
pub async fn register(
    db: &mut AnyConnection,
    identity: &Identity,
    choice: Option<History>,
) -> Fallible<Option<Mismatch>> {
    let scope = &identity.scope;
    let key = serde_json::to_string(&identity.key)?;
    // Writing first takes the lock, so that what is read below stays true.
    sqlx::query(
        "INSERT INTO identities (tool_id, site, key_names, path, instructions_digest, fresh)
         VALUES ($1, $2, $3, $4, $5, 0)
         ON CONFLICT (tool_id, site) DO UPDATE SET path = $4, instructions_digest = $5",
    )
    .bind(&scope.tool_id)
    .bind(&scope.site)
    .bind(&key)
    .bind(&identity.path)
    .bind(&identity.instructions_digest)
    .execute(&mut *db)
    .await?;

    let mismatch = mismatch(db, identity).await?;
    match (&mismatch, choice) {
        (None, _) => {}
        (Some(_), None) => return Ok(mismatch),
        (Some(Mismatch::Key { .. }), Some(History::Keep)) => carry_over(db, &scope.tool_id, identity).await?,
        (Some(Mismatch::Id { was, .. }), Some(History::Keep)) => carry_over(db, was, identity).await?,
        (Some(_), Some(History::Fresh)) => start_afresh(db, scope).await?,
    }
    sqlx::query("UPDATE identities SET key_names = $3 WHERE tool_id = $1 AND site = $2")
        .bind(&scope.tool_id)
        .bind(&scope.site)
        .bind(&key)
        .execute(db)
        .await?;
    Ok(None)
}

/// The registered key, as JSON.
pub async fn key_names(db: impl Executor<'_, Database = Any>, scope: &Scope) -> Fallible<Option<String>> {
    let query = sqlx::query_scalar("SELECT key_names FROM identities WHERE tool_id = $1 AND site = $2");
    Ok(query.bind(&scope.tool_id).bind(&scope.site).fetch_optional(db).await?)
}

async fn mismatch(db: &mut AnyConnection, identity: &Identity) -> Fallible<Option<Mismatch>> {
    let scope = &identity.scope;
    // This tool comes first, then its likeliest forerunner.
    let candidates: Vec<(String, String, i64, i64)> = sqlx::query_as(
        "SELECT tool_id, key_names, fresh,
             (SELECT COUNT(DISTINCT row_key) FROM claims c
              WHERE c.tool_id = i.tool_id AND c.site = i.site AND shelf = 0) AS filed
         FROM identities i
         WHERE site = $2 AND (tool_id = $1 OR (path = $3 AND path <> '') OR instructions_digest = $4)
         ORDER BY tool_id = $1 DESC, path = $3 DESC, filed DESC",
    )
    .bind(&scope.tool_id)
    .bind(&scope.site)
    .bind(&identity.path)
    .bind(&identity.instructions_digest)
    .fetch_all(db)
    .await?;
    for (tool_id, key, fresh, rows) in candidates {
        let rows = rows.unsigned_abs();
        if tool_id == scope.tool_id && (rows > 0 || fresh != 0) {
            let was: Vec<String> = serde_json::from_str(&key)?;
            return Ok((rows > 0 && was != identity.key).then_some(Mismatch::Key { was, rows }));
        } else if rows > 0 {
            return Ok(Some(Mismatch::Id { was: tool_id, rows }));
        }
    }
    Ok(None)
}

/// Moves the claims of the tool `from` to the identity's id and key. Rows that the new key cannot
/// tell apart end up on one stack, so none of them is filed again.
async fn carry_over(db: &mut AnyConnection, from: &str, identity: &Identity) -> Fallible<()> {
    let scope = &identity.scope;
    // From here on, a claim under the old id waits, and is then refused.
    let hold = sqlx::query("UPDATE identities SET fresh = fresh WHERE tool_id = $1 AND site = $2");
    hold.bind(from).bind(&scope.site).execute(&mut *db).await?;
    let claims: Vec<(String, i64, String)> = sqlx::query_as(
        "SELECT row_key, layer, digests FROM claims WHERE tool_id = $1 AND site = $2 AND shelf = 0
         ORDER BY claimed_at, layer",
    )
    .bind(from)
    .bind(&scope.site)
    .fetch_all(&mut *db)
    .await?;
    // Set aside first, so that no new key meets an old one.
    sqlx::query("UPDATE claims SET shelf = -1 WHERE tool_id = $1 AND site = $2 AND shelf = 0")
        .bind(from)
        .bind(&scope.site)
        .execute(&mut *db)
        .await?;
    let mut heights = HashMap::<String, i64>::new();
    for (old_key, old_layer, digests) in claims {
        let digests: Digests = serde_json::from_str(&digests)?;
        let key = row_key(&identity.key, &digests).ok_or_else(|| cannot_carry(identity, &digests))?;
        let layer = *heights.entry(key.clone()).and_modify(|layer| *layer += 1).or_default();
        sqlx::query(
            "UPDATE claims SET tool_id = $1, shelf = 0, row_key = $2, layer = $3
             WHERE tool_id = $4 AND site = $5 AND shelf = -1 AND row_key = $6 AND layer = $7",
        )
        .bind(&scope.tool_id)
        .bind(key)
        .bind(layer)
        .bind(from)
        .bind(&scope.site)
        .bind(old_key)
        .bind(old_layer)
        .execute(&mut *db)
        .await?;
    }
    if from != scope.tool_id {
        let forget = sqlx::query("DELETE FROM identities WHERE tool_id = $1 AND site = $2");
        forget.bind(from).bind(&scope.site).execute(db).await?;
    }
    Ok(())
}

fn cannot_carry(identity: &Identity, digests: &Digests) -> Problem {
    let missing: Vec<&str> =
        identity.key.iter().filter(|name| !digests.contains_key(*name)).map(String::as_str).collect();
    let message = format!(
        "The history of \"{}\" cannot be kept: earlier rows were filed without {}, so the new key would \
         not recognise them. Go back to the old key, or start with a fresh history",
        identity.scope.tool_id,
        missing.join(" and ")
    );
    Problem::new(Code::HistoryChanged, message)
}

async fn start_afresh(db: &mut AnyConnection, scope: &Scope) -> Fallible<()> {
    for sql in [
        "UPDATE claims SET shelf = (SELECT MAX(shelf) + 1 FROM claims WHERE tool_id = $1 AND site = $2)
         WHERE tool_id = $1 AND site = $2 AND shelf = 0",
        "UPDATE identities SET fresh = 1 WHERE tool_id = $1 AND site = $2",
    ] {
        sqlx::query(sql).bind(&scope.tool_id).bind(&scope.site).execute(&mut *db).await?;
    }
    Ok(())
}
