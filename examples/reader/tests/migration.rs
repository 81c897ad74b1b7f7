//! The reader on files that its earlier versions wrote.

mod support;

use std::fs;
use std::path::Path;

use rusqlite::Connection;
use rusqlite::types::Value;
use serde_json::json;
use support::{Reader, assert_contains, command};
use tempfile::TempDir;

/// Every earlier version made this one table, and set no `user_version`.
const VERSION_1: &str = "
    CREATE TABLE entries (id INTEGER PRIMARY KEY, title TEXT, base TEXT, html TEXT NOT NULL);
    INSERT INTO entries VALUES (1, 'One', 'https://example.org/', '<p onclick=x()>First'),
        (2, NULL, NULL, 'Twice'), (9, NULL, NULL, 'Twice'), (10, 'Huge', NULL, hex(zeroblob(2000000)))";

fn folder_with(sql: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let connection = Connection::open(folder.path().join("reader.sqlite")).unwrap();
    connection.execute_batch(sql).unwrap();
    folder
}

fn entries(path: &Path) -> Vec<(Value, Value, Value, Value)> {
    let connection = Connection::open(path).unwrap();
    let mut statement = connection.prepare("SELECT * FROM entries").unwrap();
    let rows = statement.query_map([], |row| row.try_into()).unwrap();
    rows.map(Result::unwrap).collect()
}

#[test]
fn a_file_of_version_1_opens_whole_and_can_be_searched() {
    let folder = folder_with(VERSION_1);
    let before = entries(&folder.path().join("reader.sqlite"));
    let reader = Reader::start_in(folder, &[], [json!({"html": "Twice"})]);
    assert!(entries(&reader.database()) == before);
    assert_eq!(reader.get("/entries").listed_ids(), [1, 2, 9, 10]);
    assert_eq!(reader.entry(1).article(), Some("<p>First</p>"));
    assert_eq!(reader.search("twice"), [2, 9]);
    assert_eq!(reader.search("huge"), [10]);

    let migrated = fs::read(reader.database()).unwrap();
    let reader = reader.restart();
    assert_eq!(reader.search("first"), [1]);
    assert!(fs::read(reader.database()).unwrap() == migrated);
}

#[test]
fn what_an_earlier_version_adds_after_the_migration_is_found_too() {
    let reader = Reader::start_in(folder_with(VERSION_1), &[], []);
    let sql = "INSERT INTO entries (title, base, html) VALUES (NULL, NULL, 'Later')";
    (Connection::open(reader.database())
        .unwrap()
        .execute(sql, []))
    .unwrap();
    assert_eq!(reader.restart().search("later"), [11]);
}

#[test]
fn a_file_that_cannot_be_written_opens_too() {
    let options = ["--database", "file:reader.sqlite?mode=ro"];
    let folder = folder_with(VERSION_1);
    let before = fs::read(folder.path().join("reader.sqlite")).unwrap();
    let reader = Reader::start_in(folder, &options, []);
    assert_eq!(reader.search("twice"), [2, 9]);
    assert_eq!(reader.digest("{{ total }}").article(), Some("4"));
    assert!(fs::read(reader.database()).unwrap() == before);
}

#[test]
fn a_file_of_a_newer_version_is_refused_and_left_alone() {
    let folder = folder_with(&format!("{VERSION_1}; PRAGMA user_version = 3"));
    let path = folder.path().join("reader.sqlite");
    let before = fs::read(&path).unwrap();
    let output = command(&folder, "").output().unwrap();
    assert!(!output.status.success());
    assert_contains(&String::from_utf8_lossy(&output.stderr), "a newer reader");
    assert!(fs::read(path).unwrap() == before);
}

#[test]
fn a_mail_file_from_before_search_can_be_searched() {
    let sql = "
        CREATE TABLE mails (
            id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, thread INTEGER NOT NULL, time INTEGER,
            sender TEXT NOT NULL, subject TEXT NOT NULL, snippet TEXT NOT NULL, bytes BLOB NOT NULL);
        CREATE TABLE threads (message_id TEXT PRIMARY KEY, thread INTEGER NOT NULL);
        INSERT INTO mails VALUES
            (0, x'00', 0, 1, '', 'Keys', '', CAST('Subject: Keys\n\nUnder the mat' AS BLOB)),
            (1, x'01', 1, 2, '', '', '', x'ff')";
    let folder = TempDir::new().unwrap();
    let connection = Connection::open(folder.path().join("reader.mail.sqlite")).unwrap();
    connection.execute_batch(sql).unwrap();
    let reader = Reader::start_in(folder, &[], []);
    assert_eq!(reader.search_mail(""), [1, 0]);
    assert_eq!(reader.search_mail("keys mat"), [0]);
    assert_contains(&reader.get("/inbox/0").body, "Under the mat");
    assert_eq!(reader.restart().search_mail("mat"), [0]);
}
