//! The SQLite file. It holds each body exactly as its feed served it: cleaning happens on the way
//! out, so a better sanitizer or policy applies to old rows too.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use url::Url;

// Every page shows its neighbours' titles and sites, so a huge one would cost them too.
const TITLE_MAX_CHARS: usize = 200;
const URL_MAX_BYTES: usize = 2048;

/// An article to store. Every field is a stranger's.
#[derive(Debug, Deserialize)]
pub(crate) struct NewEntry {
    pub(crate) title: Option<String>,
    /// The article's own URL.
    pub(crate) base: Option<String>,
    pub(crate) html: String,
}

/// A stored article, without its body.
#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    pub(crate) id: i64,
    pub(crate) title: String,
    /// Only ever an http or https URL. Escaping does nothing against a `javascript:` link.
    pub(crate) original: Option<String>,
    pub(crate) site: Option<String>,
}

impl Entry {
    fn from_row(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        let id = row.get("id")?;
        let title: Option<String> = row.get("title")?;
        let base: Option<String> = row.get("base")?;
        let title = title
            .filter(|title| !title.trim().is_empty())
            .map(|title| title.chars().take(TITLE_MAX_CHARS).collect());
        let original = base
            .filter(|base| base.len() <= URL_MAX_BYTES)
            .and_then(|base| Url::parse(&base).ok())
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Self {
            id,
            title: title.unwrap_or_else(|| format!("Entry {id}")),
            site: original.as_ref().and_then(Url::host_str).map(String::from),
            original: original.map(String::from),
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Store(Arc<Mutex<Connection>>);

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.execute_batch(
            "CREATE TABLE IF NOT EXISTS entries
             (id INTEGER PRIMARY KEY, title TEXT, base TEXT, html TEXT NOT NULL)",
        )?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// Adds all of `entries`, or none.
    pub(crate) async fn add(&self, entries: Vec<NewEntry>) -> Result<()> {
        self.run(|connection| {
            let transaction = connection.transaction()?;
            for NewEntry { title, base, html } in entries {
                let sql = "INSERT INTO entries (title, base, html) VALUES (?, ?, ?)";
                transaction.execute(sql, (title, base, html))?;
            }
            transaction.commit()
        })
        .await
    }

    /// An entry and its raw body.
    pub(crate) async fn get(&self, id: i64) -> Result<Option<(Entry, String)>> {
        self.run(move |connection| {
            let read = |row: &rusqlite::Row<'_>| Ok((Entry::from_row(row)?, row.get("html")?));
            connection
                .query_row("SELECT * FROM entries WHERE id = ?", [id], read)
                .optional()
        })
        .await
    }

    /// Up to 30 entries around `id`.
    pub(crate) async fn near(&self, id: i64) -> Result<Vec<Entry>> {
        self.run(move |connection| {
            let sql = "SELECT id, title, base FROM entries WHERE id > ? - 15 ORDER BY id LIMIT 30";
            let mut statement = connection.prepare(sql)?;
            statement.query_map([id], Entry::from_row)?.collect()
        })
        .await
    }

    /// SQLite blocks, so it runs on the blocking pool.
    async fn run<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let connection = Arc::clone(&self.0);
        Ok(tokio::task::spawn_blocking(move || query(&mut connection.lock())).await??)
    }
}

/// The entries of a UTF-8 file with one JSON object a line.
pub(crate) fn read_jsonl(path: &Path) -> Result<Vec<NewEntry>> {
    let text = fs::read_to_string(path)?;
    (1_usize..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, line)| serde_json::from_str(line).with_context(|| format!("line {number}")))
        .collect()
}
