//! Each limit, at its value and one past it.

use std::{cell::Cell, collections::BTreeMap, time::Duration};

use fumehood_worker::{
    Batch, Entry, ErrorKind, Export, Mail, Missing, RemoteCall, Template, Worker,
};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::support::{FILLS_HEAP, assert_fails, builder, call_to_a_fixed_url, plain, worker};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

fn writes(bytes: usize) -> Template<'static> {
    plain(format!("{{{{ 'x' * {bytes} }}}}"))
}

fn call_with_headers(headers: impl IntoIterator<Item = usize>) -> RemoteCall<'static> {
    let call = call_to_a_fixed_url().body(writes(1));
    headers
        .into_iter()
        .fold(call, |call, bytes| call.header("H", writes(bytes)))
}

#[tokio::test]
async fn heap() {
    let template = Template::new("{{ ('x' * n)|length }}");
    let context = json!({ "n": 4 * MIB });
    let peak = worker()
        .render(&template, &context)
        .await
        .unwrap()
        .peak_heap_bytes;
    assert!(peak > 4 * MIB);

    let limited = |bytes| builder().max_heap_bytes(bytes).build().unwrap();
    assert_eq!(
        limited(peak)
            .render(&template, &context)
            .await
            .unwrap()
            .peak_heap_bytes,
        peak
    );
    assert_fails(
        limited(peak - 1).render(&template, &context).await,
        ErrorKind::Heap,
    );

    let error = assert_fails(
        worker().render(&Template::new(FILLS_HEAP), &()).await,
        ErrorKind::Heap,
    );
    assert!(error.to_string().contains(&(128 * MIB).to_string()));
}

#[tokio::test]
async fn a_context_that_fills_the_heap_is_blamed() {
    let context = json!({ "rows": vec![json!({ "id": 1 }); 20_000] });
    let worker = builder().max_heap_bytes(MIB).build().unwrap();
    let error = assert_fails(worker.render(&writes(1), &context).await, ErrorKind::Heap);
    assert_eq!(error.entry(), None);
    assert!(error.to_string().contains("loading the context"));
}

/// The error above and the manual both give this ratio.
#[tokio::test]
async fn small_records_take_about_six_times_their_json() {
    let record = |id| json!({ "id": id, "name": format!("Item {id}"), "price": 2.5 });
    let context = json!({ "rows": (0..10_000).map(record).collect::<Vec<_>>() });
    let rendered = worker().render(&writes(1), &context).await.unwrap();
    let ratio = rendered.peak_heap_bytes / context.to_string().len();
    assert!((5..=7).contains(&ratio), "{ratio}");
}

#[tokio::test]
async fn input() {
    async fn send(worker: &Worker, text_bytes: usize) -> Result<String, fumehood_worker::Error> {
        let context = BTreeMap::from([("text", "x".repeat(text_bytes))]);
        Ok(worker
            .render(&Template::new("{{ text[:1] }}"), &context)
            .await?
            .output)
    }
    // All but the text, found as the least limit under which an empty one is sent.
    let (mut too_small, mut envelope) = (1, KIB);
    while envelope - too_small > 1 {
        let limit = too_small.midpoint(envelope);
        match send(&builder().max_input_bytes(limit).build().unwrap(), 0).await {
            Ok(_) => envelope = limit,
            Err(_) => too_small = limit,
        }
    }
    assert_eq!(send(&worker(), 16 * MIB - envelope).await.unwrap(), "x");
    assert_fails(
        send(&worker(), 16 * MIB - envelope + 1).await,
        ErrorKind::InputTooLarge,
    );
}

#[tokio::test]
async fn serializing_stops_at_the_input_limit() {
    struct Endless(Cell<usize>);
    impl Serialize for Endless {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map((0_usize..).map(|key| (key, self.0.set(key))))
        }
    }
    let (worker, context) = (
        builder().max_input_bytes(KIB).build().unwrap(),
        Endless(Cell::new(0)),
    );
    assert_fails(
        worker.render(&writes(1), &context).await,
        ErrorKind::InputTooLarge,
    );
    assert!(context.0.get() < KIB);
}

#[tokio::test]
async fn the_context_is_sent_once() {
    let worker = builder().max_input_bytes(200 * KIB).build().unwrap();
    let batch = Batch::new(vec![Template::new("{{ text|length }}"); 130]);
    let rendered = worker
        .render(&batch, &json!({ "text": "x".repeat(100_000) }))
        .await
        .unwrap();
    assert_eq!(rendered.output, ["100000"; 130]);
}

#[tokio::test]
async fn templates_in_a_batch() {
    let batch = |count| Batch::new((0..count).map(writes));
    let outputs = worker().render(&batch(130), &()).await.unwrap().output;
    assert!(outputs.iter().map(String::len).eq(0..130));
    assert_fails(
        worker().render(&batch(131), &()).await,
        ErrorKind::InvalidJob,
    );
}

#[tokio::test]
async fn output_of_a_template() {
    let worker = worker();
    assert_eq!(
        worker.render(&writes(MIB), &()).await.unwrap().output.len(),
        MIB
    );
    assert_fails(
        worker.render(&writes(MIB + 1), &()).await,
        ErrorKind::OutputTooLarge,
    );

    assert_eq!(
        worker
            .render(&writes(0).max_output_bytes(0), &())
            .await
            .unwrap()
            .output,
        ""
    );
    assert_fails(
        worker.render(&writes(1).max_output_bytes(0), &()).await,
        ErrorKind::OutputTooLarge,
    );
    assert_fails(
        worker
            .render(&writes(1).max_output_bytes(MIB + 1), &())
            .await,
        ErrorKind::InvalidJob,
    );
}

#[tokio::test]
async fn output_of_an_export() {
    let export = |tail: &str, limit| {
        let rows = "{% set row = 'x' * 1024 %}{% for _ in range(32768) %}{{ row }}{% endfor %}";
        Export::new(plain(format!("{rows}{tail}")), limit)
    };
    let worker = worker();
    assert_eq!(
        worker
            .render(&export("", 32 * MIB), &())
            .await
            .unwrap()
            .output
            .len(),
        32 * MIB
    );
    assert_fails(
        worker.render(&export("x", 32 * MIB), &()).await,
        ErrorKind::OutputTooLarge,
    );
    assert_fails(
        worker.render(&export("", 32 * MIB + 1), &()).await,
        ErrorKind::InvalidJob,
    );
}

#[tokio::test]
async fn output_of_a_batch() {
    let worker = worker();
    let pair = |limit| Batch::new([writes(6), writes(4)]).max_output_bytes(limit);
    worker.render(&pair(10), &()).await.unwrap();
    let error = assert_fails(
        worker.render(&pair(9), &()).await,
        ErrorKind::OutputTooLarge,
    );
    assert_eq!(
        error.to_string(),
        "the batch's output is over 9 bytes (in the template at index 1)"
    );
    assert_fails(
        worker.render(&pair(32 * MIB + 1), &()).await,
        ErrorKind::InvalidJob,
    );

    let full = |last| Batch::new([MIB; 32].into_iter().chain([last]).map(writes));
    worker.render(&full(0), &()).await.unwrap();
    let error = assert_fails(
        worker.render(&full(1), &()).await,
        ErrorKind::OutputTooLarge,
    );
    assert_eq!(error.entry(), Some(Entry::Index(32)));
}

#[tokio::test]
async fn fuel() {
    let source = "{% for a in range(525) %}{% for b in range(1000) %}{% endfor %}{% endfor %}";
    // Two for each turn, four for each loop with its `range(n)`, one for the template, and one to spare.
    let needed = 2 * (525 + 525 * 1000) + 4 * (1 + 525) + 1 + 1;

    let (worker, template) = (worker(), || Template::new(source));
    worker.render(&template().fuel(needed), &()).await.unwrap();
    assert_fails(
        worker.render(&template().fuel(needed - 1), &()).await,
        ErrorKind::Fuel,
    );

    let output_limit = 8 * usize::try_from(needed - 1_000_000).unwrap();
    worker
        .render(&template().max_output_bytes(output_limit), &())
        .await
        .unwrap();
    let result = worker
        .render(&template().max_output_bytes(output_limit - 1), &())
        .await;
    assert_fails(result, ErrorKind::Fuel);

    let each_its_own = Batch::new([template(), template()]);
    worker.render(&each_its_own, &()).await.unwrap();
}

#[tokio::test]
async fn recursion() {
    // The template's own frame counts one, and so does each level of a recursive loop.
    let nests = |depth: usize| {
        Template::new(format!(
            "{{% for n in [2] recursive %}}{{{{ loop([n + 1]) if n < {depth} }}}}{{% endfor %}}"
        ))
    };
    let worker = worker();
    for missing in [Missing::Error, Missing::Empty] {
        worker
            .render(&nests(256).missing(missing), &())
            .await
            .unwrap();
        assert_fails(
            worker.render(&nests(257).missing(missing), &()).await,
            ErrorKind::Recursion,
        );
    }
    worker
        .render(&nests(500).recursion_limit(500), &())
        .await
        .unwrap();
    assert_fails(
        worker.render(&nests(2).recursion_limit(501), &()).await,
        ErrorKind::InvalidJob,
    );
}

#[tokio::test]
async fn warnings_in_a_batch() {
    let warns = |times| Template::new("{{ x }}\n".repeat(times)).missing(Missing::Empty);
    let rendered = worker()
        .render(&Batch::new([warns(1000), warns(24)]), &())
        .await
        .unwrap();
    assert_eq!(
        (rendered.warnings.len(), rendered.omitted_warnings),
        (1024, 0)
    );

    let batch = Batch::new([warns(1000), warns(20_000), warns(3)]);
    let rendered = worker().render(&batch, &()).await.unwrap();
    assert_eq!(
        (rendered.warnings.len(), rendered.omitted_warnings),
        (1024, 19_979)
    );
    let last = &rendered.warnings[1023];
    assert_eq!((last.entry, last.line), (Entry::Index(1), Some(24)));
}

#[tokio::test]
async fn subject() {
    let mail = |bytes| Mail::new(writes(bytes), writes(1));
    assert_eq!(
        worker()
            .render(&mail(4 * KIB), &())
            .await
            .unwrap()
            .output
            .subject
            .len(),
        4 * KIB
    );
    let error = assert_fails(
        worker().render(&mail(4 * KIB + 1), &()).await,
        ErrorKind::OutputTooLarge,
    );
    assert_eq!(error.entry(), Some(Entry::Subject));
}

#[tokio::test]
async fn url() {
    let call =
        |bytes: usize| RemoteCall::new(plain(format!("{:x<bytes$}", "https://example.org/")));
    assert_eq!(
        worker()
            .render(&call(8 * KIB), &())
            .await
            .unwrap()
            .output
            .url
            .len(),
        8 * KIB
    );
    let error = assert_fails(
        worker().render(&call(8 * KIB + 1), &()).await,
        ErrorKind::OutputTooLarge,
    );
    assert_eq!(error.entry(), Some(Entry::Url));
}

#[tokio::test]
async fn one_header() {
    worker()
        .render(&call_with_headers([8 * KIB]), &())
        .await
        .unwrap();
    let result = worker()
        .render(&call_with_headers([8 * KIB + 1]), &())
        .await;
    assert_eq!(
        assert_fails(result, ErrorKind::OutputTooLarge).entry(),
        Some(Entry::Header(0))
    );
}

#[tokio::test]
async fn number_of_headers() {
    let worker = worker();
    let rendered = worker
        .render(&call_with_headers([1; 128]), &())
        .await
        .unwrap();
    assert_eq!(rendered.output.headers.len(), 128);
    worker.validate(&call_with_headers([1; 128])).await.unwrap();
    assert_fails(
        worker.render(&call_with_headers([1; 129]), &()).await,
        ErrorKind::InvalidJob,
    );
    assert_fails(
        worker.validate(&call_with_headers([1; 129])).await,
        ErrorKind::InvalidJob,
    );
}

#[tokio::test]
async fn all_headers_with_their_names() {
    let (worker, mut values) = (worker(), [8 * KIB - 1; 8]);
    worker
        .render(&call_with_headers(values), &())
        .await
        .unwrap();
    values[0] += 1;
    assert_fails(
        worker.render(&call_with_headers(values), &()).await,
        ErrorKind::OutputTooLarge,
    );

    let named = |bytes| call_to_a_fixed_url().header("H".repeat(bytes), writes(0));
    worker.render(&named(64 * KIB), &()).await.unwrap();
    assert_fails(
        worker.validate(&named(64 * KIB + 1)).await,
        ErrorKind::InvalidJob,
    );
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (settings, name) in [
        (builder().max_children(0), "max_children"),
        (builder().max_waiting(usize::MAX), "max_waiting"),
        (builder().spares(5), "spares"),
        (builder().deadline(Duration::ZERO), "deadline"),
        (builder().deadline(Duration::MAX), "deadline"),
        (builder().max_heap_bytes(0), "max_heap_bytes"),
        (builder().max_input_bytes(usize::MAX), "max_input_bytes"),
    ] {
        assert!(
            assert_fails(settings.build(), ErrorKind::InvalidSetting)
                .to_string()
                .contains(name)
        );
    }
}
