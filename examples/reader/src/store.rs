//! The SQLite file. It holds each body exactly as its feed served it: cleaning happens on the way
//! out, so a better sanitizer or policy applies to old rows too.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use fumehood_runtime::{Context, Policy, Sanitizer};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;

use crate::database::{Added, Database};
use crate::search_index::{SearchIndex, Source};
use crate::{schema, words};

// Every page shows its neighbours' titles and sites, so a huge one would cost them too.
const TITLE_MAX_CHARS: usize = 200;
const URL_MAX_BYTES: usize = 2048;

/// It is the text of the cleaned body that is indexed, so markup, scripts and hidden text are not found.
/// An entry whose body is refused is found by its title and site.
static SEARCHED: Source = Source {
    table: "entries",
    columns: "title, base, html",
    search_columns: "title, site, body",
    texts: |row| {
        let [title, base, html] = row.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let url = Url::parse(&base).ok();
        let site = url.as_ref().and_then(Url::host_str).unwrap_or_default();
        let html = Sanitizer::new().with_policy(Policy::article()).clean(&html);
        let text = html.map(|html| html.to_text()).unwrap_or_default();
        [title, site.into(), text]
    },
};

/// An article to store. Every field is a stranger's.
#[derive(Debug, Deserialize)]
pub(crate) struct NewEntry {
    pub(crate) title: Option<String>,
    /// The article's own URL.
    pub(crate) base: Option<String>,
    pub(crate) html: String,
}

impl NewEntry {
    /// Equal for rows with the same title, URL and body. The URL alone would not do: many feeds give
    /// every entry the same one, or none.
    fn fingerprint(&self) -> [u8; 32] {
        let mut hash = Sha256::new();
        for field in [self.title.as_ref(), self.base.as_ref(), Some(&self.html)] {
            let field = field.map_or("", String::as_str);
            hash.update(field.len().to_le_bytes());
            hash.update(field);
        }
        hash.finalize().into()
    }
}

/// A stored article, without its body.
#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    pub(crate) id: i64,
    /// Its own title if `is_titled`, and otherwise a stand-in.
    pub(crate) title: String,
    #[serde(skip)]
    pub(crate) is_titled: bool,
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
            is_titled: title.is_some(),
            title: title.unwrap_or_else(|| format!("Entry {id}")),
            site: original.as_ref().and_then(Url::host_str).map(String::from),
            original: original.map(String::from),
        })
    }

    /// What its relative URLs are resolved against.
    pub(crate) fn context(&self) -> Context {
        match &self.original {
            Some(url) => Context::new().with_base(url).unwrap_or_default(),
            None => Context::new(),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Store {
    database: Database,
    pub(crate) index: SearchIndex,
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut connection = Connection::open(path)?;
        schema::migrate(&mut connection)?;
        let database = Database::new(connection);
        let index = SearchIndex::new(database.clone(), &SEARCHED);
        Ok(Self { database, index })
    }

    /// Adds those of `entries` that are not stored yet, or none if one is an error.
    pub(crate) async fn add(
        &self,
        entries: impl Iterator<Item = Result<NewEntry>> + Send + 'static,
    ) -> Result<Added> {
        self.database
            .run(|connection| {
                let transaction =
                    connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
                let mut stored = fingerprints(&transaction)?;
                let mut added = Added::default();
                for entry in entries {
                    let entry = entry?;
                    if stored.insert(entry.fingerprint()) {
                        let sql = "INSERT INTO entries (title, base, html) VALUES (?, ?, ?)";
                        transaction.execute(sql, (entry.title, entry.base, entry.html))?;
                        added.new += 1;
                    } else {
                        added.duplicates += 1;
                    }
                }
                transaction.commit()?;
                anyhow::Ok(added)
            })
            .await
    }

    /// An entry and its raw body.
    pub(crate) async fn get(&self, id: i64) -> Result<Option<(Entry, String)>> {
        self.database
            .run(move |connection| {
                let read = |row: &rusqlite::Row<'_>| Ok((Entry::from_row(row)?, row.get("html")?));
                connection
                    .query_row("SELECT * FROM entries WHERE id = ?", [id], read)
                    .optional()
            })
            .await
    }

    /// The first `max_bytes` of an entry's raw body.
    pub(crate) async fn opening(&self, id: i64, max_bytes: u32) -> Result<String> {
        self.database
            .run(move |connection| {
                let sql = "SELECT substr(CAST(html AS BLOB), 1, ?) FROM entries WHERE id = ?";
                let bytes: Option<Vec<u8>> =
                    connection.query_row(sql, (max_bytes, id), |row| row.get(0))?;
                anyhow::Ok(String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned())
            })
            .await
    }

    /// The ids of all entries, in the order in which they were added.
    pub(crate) async fn ids(&self) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM entries ORDER BY id";
        self.database.ids(sql.into(), None).await
    }

    /// The ids of the entries that `search` finds, the best first. A word in a title counts most.
    pub(crate) async fn search(&self, search: &str) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM search JOIN entries ON id = search.rowid
                   WHERE search MATCH ? ORDER BY bm25(search, 10, 3, 1), id";
        self.index.wait().await?;
        match words::query(search) {
            Some(query) => self.database.ids(sql.into(), Some(query)).await,
            None => Ok(Vec::new()),
        }
    }

    /// The entries with these ids, in the same order.
    pub(crate) async fn list(&self, ids: Vec<i64>) -> Result<Vec<Entry>> {
        self.database
            .run(move |connection| {
                let sql = "SELECT id, title, base FROM entries WHERE id = ?";
                let mut statement = connection.prepare(sql)?;
                let entry = |id| statement.query_row([id], Entry::from_row);
                ids.into_iter().map(entry).collect::<rusqlite::Result<_>>()
            })
            .await
    }

    /// The user's template for the digest, if one was saved.
    pub(crate) async fn digest_template(&self) -> Result<Option<String>> {
        let sql = "SELECT template FROM digest";
        self.database
            .run(|connection| connection.query_row(sql, [], |row| row.get(0)).optional())
            .await
    }

    pub(crate) async fn save_digest_template(&self, template: String) -> Result<()> {
        let sql = "REPLACE INTO digest VALUES (1, ?)";
        self.database
            .run(|connection| connection.execute(sql, [template]).map(drop))
            .await
    }
}

fn fingerprints(connection: &Connection) -> rusqlite::Result<HashSet<[u8; 32]>> {
    let mut statement = connection.prepare("SELECT title, base, html FROM entries")?;
    let fingerprints = statement.query_map([], |row| {
        let (title, base, html) = row.try_into()?;
        Ok(NewEntry { title, base, html }.fingerprint())
    })?;
    fingerprints.collect()
}
