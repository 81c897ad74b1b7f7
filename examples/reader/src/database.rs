//! One SQLite connection that every request shares.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use rusqlite::{Connection, params_from_iter};

/// How many rows an import added, and how many were there already.
#[derive(Debug, Default)]
pub(crate) struct Added {
    pub(crate) new: usize,
    pub(crate) duplicates: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Database(Arc<Mutex<Connection>>);

impl Database {
    pub(crate) fn new(connection: Connection) -> Self {
        Self(Arc::new(Mutex::new(connection)))
    }

    /// SQLite blocks, so it runs on the blocking pool.
    pub(crate) async fn run<T: Send + 'static, E: Into<anyhow::Error> + Send + 'static>(
        &self,
        query: impl FnOnce(&mut Connection) -> Result<T, E> + Send + 'static,
    ) -> Result<T> {
        let connection = Arc::clone(&self.0);
        let result = tokio::task::spawn_blocking(move || query(&mut connection.lock())).await?;
        result.map_err(Into::into)
    }

    /// The first column of each row that `sql` selects.
    pub(crate) async fn ids(&self, sql: String, parameter: Option<String>) -> Result<Vec<i64>> {
        self.run(move |connection| {
            let mut statement = connection.prepare(&sql)?;
            let ids = statement.query_map(params_from_iter(parameter), |row| row.get(0))?;
            ids.collect::<rusqlite::Result<_>>()
        })
        .await
    }
}
