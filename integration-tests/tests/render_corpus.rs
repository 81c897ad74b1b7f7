//! Real articles through the whole path: hashing, cache, permits and both engines.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use fumehood_fixtures::{corpus, page};
use fumehood_runtime::{BodyRender, BodyRenderer};
use tokio::task::JoinSet;

const TASKS: usize = 32;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs FUMEHOOD_CORPUS"]
async fn corpus_rendered_from_many_tasks_has_ammonias_bytes() {
    let articles: Arc<[(String, String)]> = corpus::feeds()
        .into_iter()
        .map(|article| (ammonia::clean(&article.html), article.html))
        .collect();
    // A busy host must not fail the test, and nothing is evicted so that cleans can be counted.
    let renderer = BodyRenderer::builder()
        .wait(Duration::MAX)
        .cache_entries(usize::MAX)
        .cache_bytes(usize::MAX)
        .build();

    let mut tasks = JoinSet::new();
    for task in 0..TASKS {
        let (renderer, articles) = (renderer.clone(), Arc::clone(&articles));
        // Tasks set off in fours from eight places, so there are shared flights, queues and hits.
        let start = task / 4 * 4 * articles.len() / TASKS;
        tasks.spawn(async move {
            for index in (start..articles.len())
                .chain(0..start)
                .take(articles.len().div_ceil(4))
            {
                let (expected, raw) = &articles[index];
                match renderer.render(raw.clone()).await {
                    Ok(BodyRender::Html(html)) => {
                        page::assert_equal_or_mended(html.as_str(), expected, false, raw);
                    }
                    other => panic!("article {index}: {other:?}"),
                }
            }
        });
    }
    tasks.join_all().await;

    let distinct: HashSet<_> = articles.iter().map(|(_, raw)| raw).collect();
    assert_eq!(renderer.cleans(), distinct.len());
    assert_eq!(renderer.in_flight(), 0);
}
