use fumehood_fixtures::proptest_config;
use proptest::prelude::*;

use super::{
    frame::{Header, Tag},
    reply::Ending,
    *,
};
use crate::{Batch, Confinement, ErrorKind, Job, Mail, Rendered, Template, limits::MAX_WARNINGS};

fn reply(outputs: &[&[u8]], ending: &Ending) -> Vec<u8> {
    let mut bytes = Header::encode(Tag::Loaded, 0).to_vec();
    for output in outputs {
        frame::write(&mut bytes, Tag::Output, output).unwrap();
    }
    frame::write_json(&mut bytes, Tag::End, ending).unwrap();
    bytes
}

fn success(outputs: &[&[u8]], warnings: Vec<(usize, MissingValue)>) -> Vec<u8> {
    reply(
        outputs,
        &Ok(Summary {
            warnings,
            ..Summary::default()
        }),
    )
}

fn plan(job: &impl Job) -> crate::jobs::Plan<'_> {
    job.plan().unwrap()
}

fn decode(job: &impl Job, bytes: &[u8]) -> Result<Rendered<Vec<String>>, Broken> {
    Transcript::decode_bytes(bytes, &plan(job).expected)
}

/// Two entries of 4 bytes each, and 6 together.
fn pair() -> Batch<'static> {
    Batch::new(vec![Template::new("").max_output_bytes(4); 2]).max_output_bytes(6)
}

#[track_caller]
fn assert_refused(job: &impl Job, bytes: &[u8], kind: ErrorKind) {
    match decode(job, bytes) {
        Err(Broken::Failed(error)) => assert_eq!(error.kind(), kind),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_reply_at_its_limits_is_accepted() {
    let rendered = decode(&pair(), &success(&[b"abcd", b"ef"], vec![])).unwrap();
    assert_eq!(rendered.output, ["abcd", "ef"]);
}

#[test]
fn a_lying_child_is_not_believed() {
    let warnings = |index, count| {
        (0..count)
            .map(|_| (index, MissingValue::default()))
            .collect()
    };
    let lies = [
        success(&[b"abcde", b""], vec![]),
        success(&[b"abcd", b"efg"], vec![]),
        success(&[b"a"], vec![]),
        success(&[b"a", b"b", b""], vec![]),
        success(&[b"a", b"\xff"], vec![]),
        success(&[b"a", b"b"], warnings(2, 1)),
        success(&[b"a", b"b"], warnings(0, MAX_WARNINGS + 1)),
        success(&[b"a", b"b"], vec![])[Header::BYTES..].to_vec(),
        reply(&[b"a", b"b"], &Err(Fault::Fuel.into())),
        Header::encode(Tag::Loaded, 0).repeat(2),
        Header::encode(Tag::End, u32::MAX as usize).to_vec(),
    ];
    for lie in lies {
        assert_refused(&pair(), &lie, ErrorKind::Protocol);
    }
}

#[test]
fn each_context_has_the_jobs_limits_to_itself() {
    let batch = pair();
    let expected = plan(&batch).repeat(2).unwrap().expected;
    let decode = |outputs| Transcript::decode_bytes(&success(outputs, vec![]), &expected);
    decode(&[b"abcd", b"ef", b"gh", b"ijkl"]).unwrap();
    decode(&[b"", b"", b"abcd", b"efg"]).unwrap_err();
    decode(&[b"", b""]).unwrap_err();
    decode(&[b"".as_slice(); 5]).unwrap_err();
}

#[test]
fn a_child_cannot_slip_a_line_break_into_a_subject() {
    let mail = Mail::new(
        Template::new("a"),
        Template::new("b").escape(crate::Escape::None),
    );
    assert_refused(
        &mail,
        &success(&[b"a\r\nBcc: x", b"b"], vec![]),
        ErrorKind::UnsafeOutput,
    );
}

#[test]
fn every_prefix_of_a_reply_is_cut_short() {
    let bytes = success(&[b"ab", b"cd"], vec![]);
    for len in 0..bytes.len() {
        assert!(
            matches!(decode(&pair(), &bytes[..len]), Err(Broken::Eof)),
            "{len} bytes"
        );
    }
}

#[test]
fn the_longest_honest_ending_fits_its_frame() {
    let quote = || Some(clip(&"\u{1}".repeat(10_000)));
    let warning = |_| {
        let place = Place {
            include: quote(),
            line: Some(u32::MAX),
        };
        (
            1,
            MissingValue {
                place,
                expression: quote(),
            },
        )
    };
    let bytes = success(&[b"", b""], (0..MAX_WARNINGS).map(warning).collect());
    assert_eq!(
        decode(&pair(), &bytes).unwrap().warnings.len(),
        MAX_WARNINGS
    );
}

#[test]
fn a_child_that_is_not_safe_to_use_is_refused() {
    use crate::confinement::{Step, Unconfined};
    use greeting::Readiness;

    let unconfined = Readiness::Unconfined(Unconfined {
        step: Step::Seccomp,
        errno: 1,
    });
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    for (readiness, kind) in [
        (unconfined, ErrorKind::Confinement),
        (
            Readiness::Confined(Confinement::Process),
            ErrorKind::Executable,
        ),
        (Readiness::HeapUncounted, ErrorKind::Executable),
    ] {
        let mut bytes = greeting::BANNER.as_bytes().to_vec();
        frame::write_json(&mut bytes, Tag::Ready, &readiness).unwrap();
        let read = runtime.block_on(greeting::read(
            &mut &bytes[..],
            "worker".as_ref(),
            Confinement::Seccomp,
        ));
        assert!(matches!(read, Err(Broken::Failed(error)) if error.kind() == kind));
    }
}

proptest! {
    #![proptest_config(proptest_config(2000))]

    #[test]
    fn a_damaged_reply_is_refused_or_within_limits(
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut bytes = success(&[b"abcd", b"ef"], vec![(1, MissingValue::default())]);
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(Rendered { output, .. }) = decode(&pair(), &bytes) {
            prop_assert_eq!(output.len(), 2);
            prop_assert!(output.iter().all(|text| text.len() <= 4));
            prop_assert!(output.concat().len() <= 6);
        }
    }
}
