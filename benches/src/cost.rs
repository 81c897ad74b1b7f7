//! What one clean costs, measured in a process of its own so that its peak memory can be read. Linux only.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, hint, thread};

use cpu_time::{ProcessTime, ThreadTime};
use fumehood_core::PolicyOption::{
    EscapeTags, InlineSvg, LinkBareDomains, LinkBareUrls, LinkMailAddresses,
};
use fumehood_core::{Context, Engine, Policy, Sanitizer};
use fumehood_mail::{Attachment, MessageContext};
use serde::{Deserialize, Serialize};

/// A clean that passes either of these is cut off, since plain ammonia would not stop by itself.
const CUT_OFF_TIME: Duration = Duration::from_secs(4);
const CUT_OFF_MIB: usize = 1024;
const STACK_BYTES: usize = 2 << 20;
/// The address of every body.
pub const BASE: &str = "https://example.org/blog/post/";

/// What does the cleaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// `ammonia::clean`
    Ammonia,
    /// [`ammonia_with_base`]
    AmmoniaWithBase,
    /// The default policy and engine.
    Auto,
    /// The default policy with `Engine::Reference`.
    Reference,
    /// The article policy, with a base URL.
    Article,
    /// The same with `Engine::Reference`.
    ArticleReference,
    /// The default policy with escaped tags, links from every kind of address, figures and any frame.
    Forum,
    /// The mail policy, with a base URL and remote content.
    Mail,
    /// `fumehood_mail::clean`, for a body that is a whole message.
    Message,
}

/// How a clean ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    /// With output that has this hash.
    Html(u64),
    /// With this refusal.
    Refused(String),
    /// It had not, after 4 s or 1 GiB.
    CutOff,
}

/// The cost of one clean.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cost {
    /// How it ended.
    pub end: End,
    /// The CPU time of the cleaning thread, which includes dropping the tree.
    pub time: Duration,
    /// The peak resident memory of the whole process.
    pub peak_mib: usize,
}

/// Has `executable` clean `body` on a 2 MiB stack, beside `busy_threads` that only spin.
///
/// # Panics
///
/// If the child crashes.
#[must_use]
pub fn measure(executable: &str, subject: Subject, body: &str, busy_threads: u32) -> Cost {
    let mut child = Command::new(executable)
        .arg(serde_json::to_string(&(subject, busy_threads)).unwrap())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(body.as_bytes()).unwrap();
    drop(stdin);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{subject:?}: {}", output.status);
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The other end of [`measure`].
///
/// # Panics
///
/// If anything else started the process.
pub fn child() {
    let order = env::args().nth(1).expect("only a benchmark starts this");
    let (subject, busy_threads): (Subject, u32) = serde_json::from_str(&order).unwrap();
    let body = io::read_to_string(io::stdin()).unwrap();
    for _ in 0..busy_threads {
        thread::spawn(|| {
            loop {
                hint::spin_loop();
            }
        });
    }
    let started = ProcessTime::now();
    let cleaning = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || match subject {
            Subject::Message => timed_message(body),
            _ => timed(subject, &body),
        })
        .unwrap();
    let is_within_bounds =
        || started.elapsed() / (busy_threads + 1) < CUT_OFF_TIME && peak_mib() < CUT_OFF_MIB;
    while !cleaning.is_finished() && is_within_bounds() {
        thread::sleep(Duration::from_millis(5));
    }
    let (end, time) = if cleaning.is_finished() {
        cleaning.join().unwrap()
    } else {
        (End::CutOff, started.elapsed())
    };
    let peak_mib = peak_mib();
    let cost = Cost {
        end,
        time,
        peak_mib,
    };
    println!("{}", serde_json::to_string(&cost).unwrap());
}

/// What the default policy gives with the base [`BASE`], but for mends.
#[must_use]
#[expect(clippy::missing_panics_doc, reason = "the base is a URL")]
pub fn ammonia_with_base(body: &str) -> String {
    let base = ammonia::UrlRelative::RewriteWithBase(BASE.parse().unwrap());
    (ammonia::Builder::new().url_relative(base).clean(body)).to_string()
}

fn timed(subject: Subject, body: &str) -> (End, Duration) {
    let (policy, engine) = match subject {
        Subject::Ammonia | Subject::AmmoniaWithBase | Subject::Auto => {
            (Policy::default(), Engine::Auto)
        }
        Subject::Reference => (Policy::default(), Engine::Reference),
        Subject::Article => (Policy::article(), Engine::Auto),
        Subject::ArticleReference => (Policy::article(), Engine::Reference),
        Subject::Forum => {
            let options = [
                EscapeTags,
                InlineSvg,
                LinkBareDomains,
                LinkBareUrls,
                LinkMailAddresses,
            ];
            let forum = Policy::default()
                .into_builder()
                .enable(options)
                .allow_any_frame(true);
            (forum.build().expect("the options are safe"), Engine::Auto)
        }
        Subject::Mail | Subject::Message => (Policy::mail(), Engine::Auto),
    };
    let sanitizer = Sanitizer::new().with_policy(policy).with_engine(engine);
    let context = Context::new().with_base(BASE);
    let context = context.unwrap().with_remote_content(true);
    let started = ThreadTime::now();
    let ended = |html: &str| {
        let (time, mut hasher) = (started.elapsed(), DefaultHasher::new());
        html.hash(&mut hasher);
        (End::Html(hasher.finish()), time)
    };
    if subject == Subject::Ammonia {
        return ended(&ammonia::clean(body));
    } else if subject == Subject::AmmoniaWithBase {
        return ended(&ammonia_with_base(body));
    }
    match sanitizer.clean_with(body, &context) {
        Ok(html) => ended(html.as_str()),
        Err(refusal) => (End::Refused(refusal.to_string()), started.elapsed()),
    }
}

/// A message counts as refused if any part of it is.
fn timed_message(bytes: String) -> (End, Duration) {
    let started = ThreadTime::now();
    let message = fumehood_mail::clean(bytes, &MessageContext::new());
    let time = started.elapsed();
    let end = match message {
        Ok(message) => {
            let mut hasher = DefaultHasher::new();
            message.parts().hash(&mut hasher);
            let refusal = message.attachments().iter().find_map(Attachment::refusal);
            refusal.map_or(End::Html(hasher.finish()), |it| {
                End::Refused(it.to_string())
            })
        }
        Err(error) => End::Refused(error.to_string()),
    };
    (end, time)
}

fn peak_mib() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kib = line.and_then(|line| line.split_whitespace().next());
    kib.unwrap().parse::<usize>().unwrap() / 1024
}
