//! A small feed reader, to show fumehood in a real service. `docs/reader.md` walks through it.
//!
//! | Module | Job |
//! |---|---|
//! | `pages` | The routes; all the rendering is here |
//! | `titles` | Excerpts, for entries with no title |
//! | `paging` | One page of a long list |
//! | `store`, `mailbox`, `database` | The SQLite files of the articles and of the mail |
//! | `schema` | The tables of the articles' file, and its migration |
//! | `search_index`, `words` | Full-text search |
//! | `import` | Reading JSONL, `.eml` and mbox files |
//! | `samples` | What a new database starts with |

#![forbid(unsafe_code)]

mod database;
mod import;
mod mailbox;
mod pages;
mod paging;
mod samples;
mod schema;
mod search_index;
mod store;
mod titles;
mod words;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io, iter};

use anyhow::{Context, Result};
use clap::Parser;
use fumehood_runtime::{BodyRenderer, Policy, RENDER_PERMITS, RelativeUrls, Sanitizer};
use fumehood_worker::{CountingAllocator, Worker};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::import::Format;
use crate::mailbox::Mailbox;
use crate::store::Store;
use crate::titles::Titles;

// `cargo run` builds only the binary that it runs, so this one is its own template worker. The
// allocator counts nothing outside the worker.
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator::new();
const WORKER_ARG: &str = "--template-worker";

/// How long requests may take to finish after a signal. It is longer than a template's deadline.
const GRACE: Duration = Duration::from_secs(10);

/// A small feed reader on loopback.
#[derive(Debug, Parser)]
struct Args {
    /// The SQLite file; a new one starts with a few samples
    #[arg(long, value_name = "FILE", default_value = "reader.sqlite")]
    database: PathBuf,

    /// Add what is new in these files: a mail in FILE.eml, mails in an mbox file, or else articles as one
    /// JSON object a line, with "html", "base" and "title"
    #[arg(long, value_name = "FILE", num_args = 1..)]
    import: Vec<PathBuf>,

    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 8080)]
    port: u16,

    /// What is kept of each body
    #[arg(long, default_value = "article", value_parser = ["article", "default"])]
    policy: String,

    /// How many bodies are cleaned at once; 0 shows what a busy reader looks like
    #[arg(long, value_name = "N", default_value_t = RENDER_PERMITS)]
    permits: usize,
}

fn main() -> Result<()> {
    if env::args_os().nth(1).is_some_and(|arg| arg == WORKER_ARG) {
        fumehood_worker::serve();
    }
    run(&Args::parse())
}

#[tokio::main]
async fn run(args: &Args) -> Result<()> {
    tracing_subscriber::fmt().with_writer(io::stderr).init();
    let metrics = record_metrics()?;

    let policy = match args.policy.as_str() {
        "article" => Policy::article(),
        _ => Policy::default(),
    };
    // A digest is written on this site, so its relative links are meant to lead here.
    let digest_policy = (policy.clone().into_builder()).relative_urls(RelativeUrls::Keep);
    let digest_sanitizer = Sanitizer::new().with_policy(digest_policy.build()?);
    let renderer = BodyRenderer::builder()
        .sanitizer(Sanitizer::new().with_policy(policy))
        .permits(args.permits)
        .build();

    let worker = Worker::builder()
        .executable(env::current_exe()?)
        .arg(WORKER_ARG)
        .build()?;
    worker.check().await?;

    // Before the import, which can take long.
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .await
        .with_context(|| format!("cannot listen on port {}; try --port", args.port))?;
    let (store, mailbox) = open_and_import(args).await?;
    let routes = pages::routes(pages::App {
        mail_renderer: renderer.with_sanitizer(Sanitizer::new().with_policy(Policy::mail())),
        digest_renderer: renderer.with_sanitizer(digest_sanitizer),
        titles: Titles::new(store.clone(), renderer.clone()),
        store,
        mailbox,
        renderer,
        worker: worker.clone(),
        metrics,
    });

    let signal = stop_signal()?;
    println!("Listening on http://{}", listener.local_addr()?);
    let (stop, stopped) = oneshot::channel();
    let server = axum::serve(listener, routes).with_graceful_shutdown(async { _ = stopped.await });
    let server = tokio::spawn(server.into_future());

    // Requests in progress finish first, since `shutdown` cancels whatever is left.
    signal.await;
    _ = stop.send(());
    if tokio::time::timeout(GRACE, server).await.is_err() {
        tracing::warn!("some requests did not finish in time");
    }
    worker.shutdown().await;
    tracing::info!("the template worker is drained");
    Ok(())
}

async fn open_and_import(args: &Args) -> Result<(Store, Mailbox)> {
    let store = Store::open(&args.database)
        .with_context(|| format!("cannot open {}", args.database.display()))?;
    if store.ids().await?.is_empty() {
        store.add(samples::entries().into_iter().map(Ok)).await?;
    }
    let path = args.database.with_extension("mail.sqlite");
    let has_mail = (args.import.iter()).any(|file| Format::of(file) != Format::Jsonl);
    let mailbox = Mailbox::open((has_mail || path.exists()).then_some(&path))
        .with_context(|| format!("cannot open {}", path.display()))?;
    if mailbox.is_empty().await? {
        let mails = samples::MAILS.into_iter().map(|mail| Ok(mail.to_vec()));
        mailbox.add(mails).await?;
    }
    for path in &args.import {
        let added = async {
            match Format::of(path) {
                Format::Jsonl => store.add(import::read_jsonl(path)?).await,
                Format::Eml => mailbox.add(iter::once(import::read_eml(path))).await,
                Format::Mbox => mailbox.add(import::read_mbox(path)?).await,
            }
        };
        let added = (added.await).with_context(|| format!("cannot import {}", path.display()))?;
        tracing::info!(added.new, added.duplicates, "imported");
    }
    store.index.start();
    mailbox.index.start();
    Ok((store, mailbox))
}

fn record_metrics() -> Result<PrometheusHandle> {
    let metrics = PrometheusBuilder::new().install_recorder()?;
    let upkept = metrics.clone();
    // Without upkeep, histograms grow for as long as nobody reads them.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            upkept.run_upkeep();
        }
    });
    Ok(metrics)
}

/// Starts listening for SIGTERM at once, and resolves on that or on Ctrl-C.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = ctrl_c.recv().await })
}
