//! The tables of the articles' file, and the step from each earlier format to the present one.
//!
//! A step only adds tables. The entries are never rewritten, so an earlier reader can still use the file.

use anyhow::{Result, ensure};
use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

/// Kept in SQLite's `user_version`, which files of version 1 leave at 0.
const VERSION: i32 = 2;

const VERSION_1: &str = "
    CREATE TABLE IF NOT EXISTS entries
    (id INTEGER PRIMARY KEY, title TEXT, base TEXT, html TEXT NOT NULL)";

/// `search` has an entry's id as its `rowid`. It keeps no text, and its input is in words already.
const VERSION_2: &str = "
    CREATE VIRTUAL TABLE {schema}.search USING fts5(title, site, body, content='', tokenize='ascii');
    CREATE TABLE {schema}.digest (id INTEGER PRIMARY KEY CHECK (id = 1), template TEXT NOT NULL);
    PRAGMA {schema}.user_version = 2";

/// Brings a new or an older file to the present format, wholly or not at all.
pub(crate) fn migrate(connection: &mut Connection) -> Result<()> {
    // A file that cannot be written, such as a backup, has its new tables for this run only.
    let is_readonly = connection.is_readonly(MAIN_DB)?;
    let schema = if is_readonly { "temp" } else { "main" };
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version: i32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(
        version <= VERSION,
        "a newer reader wrote it, in format {version}; this one reads up to format {VERSION}"
    );
    if version < 2 {
        transaction.execute_batch(VERSION_1)?;
        transaction.execute_batch(&VERSION_2.replace("{schema}", schema))?;
    }
    Ok(transaction.commit()?)
}
