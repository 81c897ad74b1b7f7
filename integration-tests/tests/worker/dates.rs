//! Dates and times, which a confined child formats with no zone file.

use std::time::{SystemTime, UNIX_EPOCH};

use fumehood_worker::{ErrorKind, Missing, Template};
use serde_json::json;

use crate::support::{assert_fails, worker};

#[tokio::test]
async fn a_date_is_formatted_in_the_zone_that_is_asked_for() {
    let worker = worker();
    let context = json!({ "at": "2025-03-30T01:30:05.25+00:00", "day": "2025-03-01", "no": null });
    for (expression, expected) in [
        ("at|datetimeformat", "Mar 30 2025 01:30"),
        ("at|dateformat('full')", "Sunday, March 30 2025"),
        ("at|timeformat(format='long')", "01:30:05"),
        (
            "at|datetimeformat('iso', tz='Europe/Berlin')",
            "2025-03-30T03:30:05+02:00",
        ),
        (
            "at|datetimeformat('%d %H:%M %Z', 'America/New_York')",
            "29 21:30 EDT",
        ),
        (
            "at.strftime('%S.%f %%f %x %-I%p')",
            "05.250000 %f 03/30/25 1AM",
        ),
        (
            "day|dateformat('short', tz='Pacific/Honolulu')",
            "2025-03-01",
        ),
        (
            "'2025-01-02 03:04:05-08:00'|timeformat('%R %z')",
            "03:04 -0800",
        ),
        ("86400|datetimeformat('short')", "1970-01-02 00:00"),
        ("1.5|timeformat('full')", "00:00:01.500000"),
        ("at|datetimeformat('unix')", "1743298205"),
        ("no|dateformat", "-"),
    ] {
        let template = Template::new(format!("{{{{ {expression} }}}}")).null_as("-");
        let rendered = worker.render(&template, &context).await;
        assert_eq!(rendered.expect(expression).output, expected);
    }

    let context = json!({ "TIMEZONE": "Asia/Tokyo", "TIME_FORMAT": "%Hh" });
    let template = Template::new("{{ 0|timeformat }}{{ x|dateformat }}").missing(Missing::Empty);
    let rendered = worker.render(&template, &context).await.unwrap();
    assert_eq!((&*rendered.output, rendered.warnings.len()), ("09h", 1));
}

#[tokio::test]
async fn a_bad_date_zone_or_format_is_named() {
    let worker = worker();
    for (expression, detail) in [
        ("'2025-02-30'|dateformat", "'2025-02-30' is not a date"),
        ("1e300|dateformat", "is not a date"),
        ("[]|dateformat", "is not a date"),
        ("0|dateformat(tz='../localtime')", "is not a time zone"),
        ("0|dateformat('%')", "format is wrong"),
    ] {
        let template = Template::new(format!("{{{{ {expression} }}}}"));
        let error = assert_fails(worker.render(&template, &()).await, ErrorKind::Evaluation);
        assert!(error.detail().unwrap().contains(detail), "{expression}");
    }
}

#[tokio::test]
async fn now_is_the_time_of_the_render_in_the_zone_that_is_asked_for() {
    let seconds = || {
        SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap()
            .as_secs()
    };
    let source = "{{ now().timestamp()|int }} {{ now('Asia/Tokyo').strftime('%z') }} {{ now()|timeformat('%Z') }} \
        {{ now(tz='Asia/Tokyo') == now() }} {{ (now('Asia/Tokyo').hour - now().hour) % 24 }} {{ (now()|string)[-6:] }} \
        {{ now().astimezone('Asia/Kolkata').isoformat()[-6:] }} {{ now(utc=true, fmt='%Y') == '{:%Y}'.format(now()) }} \
        {% set TIMEZONE = 'Asia/Dubai' %}{{ now().strftime('%z') }}";
    let before = seconds();
    let rendered = worker().render(&Template::new(source), &()).await.unwrap();
    let (time, rest) = rendered.output.split_once(' ').unwrap();
    assert!((before..=seconds()).contains(&time.parse().unwrap()));
    assert_eq!(rest, "+0900 UTC True 9 +00:00 +05:30 True +0400");
}
