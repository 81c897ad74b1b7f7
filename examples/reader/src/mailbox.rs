//! The mail, in an SQLite file of its own. It holds each message as it came, and the plain text that the
//! list needs, so that listing a thread cleans nothing.

use std::path::Path;

use anyhow::Result;
use fumehood_runtime::{Headers, MessageContext, Policy, RawMessage, Sanitizer};
use rusqlite::{Connection, MAIN_DB, OptionalExtension, params};
use sha2::{Digest, Sha256};

use crate::database::{Added, Database};
use crate::search_index::{SearchIndex, Source};
use crate::words;

/// Every page shows the list, so a huge subject would cost other threads too.
const LINE_MAX_CHARS: usize = 200;
/// Of the ids that a mail answers, the last so many are looked for.
const REFERENCES_MAX: usize = 20;

/// `thread` is the id of a mail in it. `bytes` comes last, since SQLite reads a row from its start.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS mails (
        id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, thread INTEGER NOT NULL, time INTEGER,
        sender TEXT NOT NULL, subject TEXT NOT NULL, snippet TEXT NOT NULL, bytes BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS mails_by_thread ON mails (thread, time);
    CREATE TABLE IF NOT EXISTS threads (message_id TEXT PRIMARY KEY, thread INTEGER NOT NULL);
    CREATE INDEX IF NOT EXISTS threads_by_thread ON threads (thread)";

/// Files from before mail was searched lack this table. An earlier reader ignores it.
const SEARCH_SCHEMA: &str = "
    CREATE VIRTUAL TABLE IF NOT EXISTS {schema}.search
    USING fts5(subject, people, body, content='', tokenize='ascii')";

/// A mail that cannot be read is found by what the list shows of it.
static SEARCHED: Source = Source {
    table: "mails",
    columns: "subject, sender, bytes",
    search_columns: "subject, people, body",
    texts: |[subject, sender, bytes]| {
        let Ok(raw) = RawMessage::read(bytes) else {
            return [subject, sender, Vec::new()]
                .map(|it| String::from_utf8_lossy(&it).into_owned());
        };
        let sanitizer = Sanitizer::new().with_policy(Policy::mail());
        let message = raw.clean(&sanitizer, &MessageContext::new());
        let headers = message.headers();
        let people = [headers.from(), headers.to(), headers.cc()]
            .into_iter()
            .flatten();
        let people: Vec<_> = people.map(ToString::to_string).collect();
        // The list shows the snippet, which may come from hidden text.
        let text = [message.snippet(), message.text()].join(" ");
        [headers.subject().into(), people.join(" "), text]
    },
};

/// A thread as the list shows it, by one of its mails.
#[derive(Debug)]
pub(crate) struct Summary {
    pub(crate) id: i64,
    pub(crate) mails: u32,
    pub(crate) sender: String,
    pub(crate) subject: String,
    pub(crate) snippet: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Mailbox {
    database: Database,
    pub(crate) index: SearchIndex,
}

impl Mailbox {
    /// With no `path`, it is in memory.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self> {
        let connection = path.map_or_else(Connection::open_in_memory, Connection::open)?;
        connection.execute_batch(SCHEMA)?;
        // A file that cannot be written, such as a backup, has its index for this run only.
        let schema = if connection.is_readonly(MAIN_DB)? {
            "temp"
        } else {
            "main"
        };
        connection.execute_batch(&SEARCH_SCHEMA.replace("{schema}", schema))?;
        let database = Database::new(connection);
        let index = SearchIndex::new(database.clone(), &SEARCHED);
        Ok(Self { database, index })
    }

    /// Adds those of `mails` that are not stored yet, or none if one is an error.
    pub(crate) async fn add(
        &self,
        mails: impl Iterator<Item = Result<Vec<u8>>> + Send + 'static,
    ) -> Result<Added> {
        let add_all = |connection: &mut Connection| {
            let (transaction, mut added) = (connection.transaction()?, Added::default());
            let sanitizer = Sanitizer::new().with_policy(Policy::mail());
            for bytes in mails {
                let bytes = bytes?;
                // A mail is the same with either line end.
                let mut hash = Sha256::new();
                for piece in bytes.trim_ascii().split(|byte| *byte == b'\r') {
                    hash.update(piece);
                }
                let digest = hash.finalize();
                let sql = "SELECT 1 FROM mails WHERE digest = ?";
                if transaction.prepare(sql)?.exists([&digest[..]])? {
                    added.duplicates += 1;
                } else {
                    insert(&transaction, &sanitizer, &digest, &bytes)?;
                    added.new += 1;
                }
            }
            transaction.commit()?;
            anyhow::Ok(added)
        };
        self.database.run(add_all).await
    }

    pub(crate) async fn is_empty(&self) -> Result<bool> {
        let sql = "SELECT id FROM mails LIMIT 1";
        Ok(self.database.ids(sql.into(), None).await?.is_empty())
    }

    /// For each thread, the id of its latest mail, the latest first. Unless `search` is empty, only
    /// the mails that it finds count.
    pub(crate) async fn threads(&self, search: &str) -> Result<Vec<i64>> {
        let query = match words::query(search) {
            _ if search.is_empty() => None,
            None => return Ok(Vec::new()),
            query => {
                self.index.wait().await?;
                query
            }
        };
        let found = (query.as_ref()).map_or("", |_| "WHERE id IN (SELECT rowid FROM search(?))");
        // SQLite takes the other columns from the row that has the maximum.
        let sql = format!(
            "SELECT id, max(ifnull(time, 0)) AS latest FROM mails {found}
             GROUP BY thread ORDER BY latest DESC, id DESC"
        );
        self.database.ids(sql, query).await
    }

    /// The threads of these mails, in the same order.
    pub(crate) async fn list(&self, ids: Vec<i64>) -> Result<Vec<Summary>> {
        let sql = "SELECT id, (SELECT count(*) FROM mails WHERE thread = own.thread),
                   sender, subject, snippet FROM mails AS own WHERE id = ?";
        let summary = |row: &rusqlite::Row<'_>| {
            Ok(Summary {
                id: row.get(0)?,
                mails: row.get(1)?,
                sender: row.get(2)?,
                subject: row.get(3)?,
                snippet: row.get(4)?,
            })
        };
        let list = move |connection: &mut Connection| {
            let mut statement = connection.prepare(sql)?;
            let summaries = ids.into_iter().map(|id| statement.query_row([id], summary));
            summaries.collect::<rusqlite::Result<_>>()
        };
        self.database.run(list).await
    }

    /// The ids of the mails in the thread of the mail `id`, the earliest first.
    pub(crate) async fn thread_of(&self, id: i64) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM mails WHERE thread = (SELECT thread FROM mails WHERE id = ?)
                   ORDER BY time, id";
        let thread = move |connection: &mut Connection| {
            let mut statement = connection.prepare(sql)?;
            let ids = statement.query_map([id], |row| row.get(0))?;
            ids.collect::<rusqlite::Result<_>>()
        };
        self.database.run(thread).await
    }

    pub(crate) async fn bytes(&self, id: i64) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM mails WHERE id = ?";
        let get = move |connection: &mut Connection| {
            connection.query_row(sql, [id], |row| row.get(0)).optional()
        };
        self.database.run(get).await
    }
}

/// One that cannot be read is kept all the same, and its page says why.
fn insert(
    connection: &Connection,
    sanitizer: &Sanitizer,
    digest: &[u8],
    bytes: &[u8],
) -> Result<()> {
    let sql = "SELECT ifnull(max(id) + 1, 0) FROM mails";
    let id: i64 = connection.query_row(sql, [], |row| row.get(0))?;
    let (mut thread, mut time, mut lines) = (id, None, <[String; 3]>::default());
    match RawMessage::read(bytes) {
        Ok(raw) => {
            let message = raw.clean(sanitizer, &MessageContext::new());
            let headers = message.headers();
            let sender = headers.from().first();
            let sender = sender.and_then(|own| own.name().or(own.address()));
            (thread, time) = (join_thread(connection, headers, id)?, headers.timestamp());
            lines = [
                sender.unwrap_or_default(),
                headers.subject(),
                &message.snippet(),
            ]
            .map(|line| line.chars().take(LINE_MAX_CHARS).collect());
        }
        Err(error) => {
            tracing::warn!(id, %error, "a mail cannot be shown");
            lines[2] = error.to_string();
        }
    }
    let [sender, subject, snippet] = lines;
    connection.execute(
        "INSERT INTO mails VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        params![id, digest, thread, time, sender, subject, snippet, bytes],
    )?;
    Ok(())
}

/// Mails that name the same message id are one thread, in whatever order they come.
fn join_thread(connection: &Connection, headers: &Headers, mut thread: i64) -> Result<i64> {
    let answered = headers.references().iter().rev().take(REFERENCES_MAX);
    for message_id in answered.map(String::as_str).chain(headers.message_id()) {
        let sql = "INSERT OR IGNORE INTO threads VALUES (?, ?)";
        connection.execute(sql, (message_id, thread))?;
        let sql = "SELECT thread FROM threads WHERE message_id = ?";
        let other: i64 = connection.query_row(sql, [message_id], |row| row.get(0))?;
        // The later thread joins the earlier, so that a reply does not rewrite all the mails before it.
        let later = thread.max(other);
        thread = thread.min(other);
        if later != thread {
            for table in ["mails", "threads"] {
                let sql = format!("UPDATE {table} SET thread = ? WHERE thread = ?");
                connection.execute(&sql, [thread, later])?;
            }
        }
    }
    Ok(thread)
}
