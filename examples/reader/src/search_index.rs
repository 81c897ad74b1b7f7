//! Keeps the `search` table up with the entries.

use anyhow::Result;
use fumehood_runtime::{Policy, Sanitizer};
use rusqlite::{Connection, TransactionBehavior};
use url::Url;

use crate::words::words;

/// Indexes the entries that are not indexed yet, whichever version of the reader stored them.
///
/// It is the text of the cleaned body that is indexed, so markup, scripts and hidden text are not found.
/// An entry whose body is refused is found by its title and site.
pub(crate) fn catch_up(connection: &mut Connection) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let sql = "SELECT id FROM entries WHERE id NOT IN (SELECT rowid FROM search)";
    let ids: Vec<i64> = (transaction.prepare(sql)?)
        .query_map([], |row| row.get(0))?
        .collect::<rusqlite::Result<_>>()?;
    if !ids.is_empty() {
        tracing::info!(entries = ids.len(), "indexing for search");
    }
    let sanitizer = Sanitizer::new().with_policy(Policy::article());
    for id in ids {
        let sql = "SELECT title, base, html FROM entries WHERE id = ?";
        // One row that is not UTF-8 must not keep the whole file from opening.
        let [title, base, html] = transaction.query_row(sql, [id], |row| {
            Ok([0, 1, 2].map(|column| {
                let bytes = row.get_ref_unwrap(column).as_bytes().unwrap_or_default();
                String::from_utf8_lossy(bytes).into_owned()
            }))
        })?;
        let url = Url::parse(&base).ok();
        let site = url.as_ref().and_then(Url::host_str).unwrap_or_default();
        let text = sanitizer.clean(&html).map(|html| html.to_text());
        transaction.execute(
            "INSERT INTO search (rowid, title, site, body) VALUES (?, ?, ?, ?)",
            (
                id,
                words(&title),
                words(site),
                words(&text.unwrap_or_default()),
            ),
        )?;
    }
    Ok(transaction.commit()?)
}
