//! Keeps a file's `search` table up with its rows, whichever version of the reader stored them.

use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::OnceCell;

use crate::database::Database;
use crate::words::words;

/// Each transaction waits for the disk.
const ROWS_PER_TRANSACTION: usize = 64;

/// What is indexed.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) table: &'static str,
    /// The three columns of `table` that [`texts`](Self::texts) gets, as bytes, since a stranger's
    /// row need not be UTF-8.
    pub(crate) columns: &'static str,
    /// The three columns of `search` that it fills.
    pub(crate) search_columns: &'static str,
    pub(crate) texts: fn([Vec<u8>; 3]) -> [String; 3],
}

#[derive(Debug, Clone)]
pub(crate) struct SearchIndex {
    database: Database,
    source: &'static Source,
    complete: Arc<OnceCell<()>>,
}

impl SearchIndex {
    pub(crate) fn new(database: Database, source: &'static Source) -> Self {
        Self {
            database,
            source,
            complete: Arc::default(),
        }
    }

    /// Starts indexing in the background. Rows that are added later wait for the reader's next start.
    pub(crate) fn start(&self) {
        let index = self.clone();
        tokio::spawn(async move {
            if let Err(error) = index.wait().await {
                tracing::warn!(table = index.source.table, %error, "cannot index for search");
            }
        });
    }

    /// Returns once every row can be found.
    pub(crate) async fn wait(&self) -> Result<()> {
        let complete = self.complete.get_or_try_init(|| self.catch_up());
        complete.await.copied()
    }

    async fn catch_up(&self) -> Result<()> {
        let table = self.source.table;
        let sql = format!("SELECT id FROM {table} WHERE id NOT IN (SELECT rowid FROM search)");
        let ids = self.database.ids(sql, None).await?;
        if !ids.is_empty() {
            tracing::info!(table, rows = ids.len(), "indexing for search");
        }
        for ids in ids.chunks(ROWS_PER_TRANSACTION) {
            let mut rows = Vec::new();
            for &id in ids {
                rows.push((id, self.words_of(id).await?));
            }
            let source = self.source;
            (self
                .database
                .run(move |connection| insert(connection, source, rows)))
            .await?;
        }
        Ok(())
    }

    /// The connection is free while a body is cleaned, so no page waits for a costly one.
    async fn words_of(&self, id: i64) -> Result<[String; 3]> {
        let Source {
            table,
            columns,
            texts,
            ..
        } = self.source;
        let sql = format!("SELECT {columns} FROM {table} WHERE id = ?");
        let bytes = |row: &rusqlite::Row<'_>| {
            let column = |index| {
                row.get_ref_unwrap(index)
                    .as_bytes()
                    .unwrap_or_default()
                    .to_vec()
            };
            Ok([0, 1, 2].map(column))
        };
        let row = (self
            .database
            .run(move |connection| connection.query_row(&sql, [id], bytes)))
        .await?;
        Ok(tokio::task::spawn_blocking(|| texts(row).map(|text| words(&text))).await?)
    }
}

fn insert(
    connection: &mut Connection,
    source: &Source,
    rows: Vec<(i64, [String; 3])>,
) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another reader may be indexing the same file.
    let sql = format!(
        "INSERT INTO search (rowid, {}) SELECT ?1, ?2, ?3, ?4
         WHERE NOT EXISTS (SELECT 1 FROM search WHERE rowid = ?1)",
        source.search_columns
    );
    for (id, [first, second, third]) in rows {
        transaction.execute(&sql, (id, first, second, third))?;
    }
    Ok(transaction.commit()?)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::time::Duration;

    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn the_database_answers_while_a_row_is_being_indexed() {
        static MEETING: Barrier = Barrier::new(2);
        static SOURCE: Source = Source {
            table: "rows",
            columns: "id, id, id",
            search_columns: "a, b, c",
            texts: |_| {
                MEETING.wait();
                MEETING.wait();
                ["word"; 3].map(String::from)
            },
        };
        let connection = Connection::open_in_memory().unwrap();
        let sql = "CREATE TABLE rows (id); INSERT INTO rows VALUES (7);
                   CREATE VIRTUAL TABLE search USING fts5(a, b, c, content='')";
        connection.execute_batch(sql).unwrap();
        let database = Database::new(connection);
        let found = || database.ids("SELECT rowid FROM search('word')".into(), None);
        let index = SearchIndex::new(database.clone(), &SOURCE);

        index.start();
        MEETING.wait();
        let meanwhile = tokio::time::timeout(Duration::from_secs(60), found()).await;
        MEETING.wait();
        assert_eq!(meanwhile.unwrap().unwrap(), [0; 0]);
        index.wait().await.unwrap();
        assert_eq!(found().await.unwrap(), [7]);
    }
}
