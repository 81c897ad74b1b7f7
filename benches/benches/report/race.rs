//! Times every contender on the corpus, and checks that the sanitizers did their work.

use fumehood_core::{Policy, Sanitizer};
use fumehood_fixtures::corpus::{self, Article};

use crate::contender::{Contender, InProcess, Work};
use crate::{Result, machine, peer};

/// Contenders take turns, so that a noisy spell cannot fall on one alone.
const ROUNDS: usize = 5;
/// A turn is as many passes as it takes to fill this time.
const TURN_SECONDS: f64 = 0.25;
/// A body, what every sanitizer keeps of it, and the code that none may keep.
const PROBE: [&str; 3] = [
    "<p onclick=steal()>b<script>steal()</script></p>",
    "<p>b</p>",
    "steal",
];
/// The sets of bodies, in the order of [`workloads`] and of the table's columns.
pub(crate) const WORKLOADS: [&str; 4] = ["Raw", "Stored", "Pages", "Mails"];

/// A contender's fastest pass over one set of bodies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Score {
    pub(crate) seconds: f64,
    pub(crate) ammonia_seconds: f64,
    pub(crate) input_bytes: usize,
    /// `None` for the floors, which are not sanitizers.
    pub(crate) output_bytes: Option<usize>,
}

pub(crate) struct Row {
    pub(crate) name: String,
    /// One for each of the [`WORKLOADS`].
    pub(crate) scores: Vec<Score>,
}

type Field = Vec<(String, Box<dyn Contender>)>;

/// Places in the [`field`].
const DEFAULT_POLICY: usize = 0;
const AMMONIA: usize = 3;

fn field() -> Result<Field> {
    let local = |name: &str, work| (name.to_owned(), Box::new(InProcess::new(work)) as _);
    let ours = |policy| Work::WithBase(Box::new(Sanitizer::new().with_policy(policy)));
    let ammonia = format!("ammonia {}", machine::locked_version("ammonia")?);
    let mut field: Field = vec![
        local(
            "**fumehood**, default policy",
            Work::Default(Sanitizer::new().into()),
        ),
        local("**fumehood**, article policy", ours(Policy::article())),
        local("**fumehood**, mail policy", ours(Policy::mail())),
        local(&ammonia, Work::Ammonia),
    ];
    let peers = peer::start_all()?.into_iter();
    field.extend(peers.map(|(name, peer)| (name, Box::new(peer) as _)));
    field.push(local("Floor: SHA-256", Work::Sha256));
    field.push(local("Floor: a plain copy", Work::Copy));
    Ok(field)
}

fn workloads() -> [Vec<Article>; WORKLOADS.len()] {
    let raw = corpus::half_of_feeds();
    let mut stored = raw.clone();
    for article in &mut stored {
        article.html = ammonia::clean(&article.html);
    }
    [raw, stored, corpus::pages(), corpus::mails()]
}

pub(crate) fn run() -> Result<Vec<Row>> {
    let workloads = workloads();
    let mut field = field()?;
    probe(&mut field)?;
    let columns = (workloads.iter().zip(WORKLOADS))
        .map(|(articles, label)| scores(&mut field, articles, label))
        .collect::<Result<Vec<_>>>()?;
    let row = |(place, (name, _))| Row {
        name,
        scores: (columns.iter().map(|column: &Vec<_>| column[place])).collect(),
    };
    Ok(field.into_iter().enumerate().map(row).collect())
}

/// Catches a sanitizer that is set up wrongly and passes its input through.
fn probe(field: &mut Field) -> Result<()> {
    let [body, kept, code] = PROBE;
    let articles = [Article {
        source: String::new(),
        base: None,
        html: body.to_owned(),
    }];
    for (name, contender) in field {
        if let Some(outputs) = contender.load(&articles)?
            && !matches!(&outputs[..], [html] if html.contains(kept) && !html.contains(code))
        {
            return Err(format!("{name} made {outputs:?} of {body}").into());
        }
    }
    Ok(())
}

/// Warms up, and returns how many bytes each sanitizer wrote.
fn load(field: &mut Field, articles: &[Article]) -> Result<Vec<Option<usize>>> {
    let outputs = (field.iter_mut())
        .map(|(_, contender)| contender.load(articles))
        .collect::<Result<Vec<_>>>()?;
    let [ours, theirs] = [DEFAULT_POLICY, AMMONIA].map(|place| outputs[place].iter().flatten());
    for ((ours, theirs), article) in ours.zip(theirs).zip(articles) {
        fumehood_fixtures::page::assert_equal_or_mended(ours, theirs, false, &article.source);
    }
    let bytes = |outputs: &[String]| outputs.iter().map(String::len).sum::<usize>();
    let least_bytes = outputs[AMMONIA].as_deref().map_or(0, bytes) / 2;
    for ((name, _), outputs) in field.iter().zip(&outputs) {
        if let Some(outputs) = outputs
            && (outputs.len() != articles.len() || bytes(outputs) < least_bytes)
        {
            return Err(
                format!("{name} lost bodies, or wrote under half of ammonia's bytes").into(),
            );
        }
    }
    let sizes = outputs.iter().map(|outputs| outputs.as_deref().map(bytes));
    Ok(sizes.collect())
}

fn scores(field: &mut Field, articles: &[Article], label: &str) -> Result<Vec<Score>> {
    let sizes = load(field, articles)?;
    let mut fastest = vec![f64::INFINITY; field.len()];
    for round in 1..=ROUNDS {
        eprintln!("{label}: round {round} of {ROUNDS}");
        for (place, (name, contender)) in field.iter_mut().enumerate() {
            let mut spent = 0.0;
            while spent < TURN_SECONDS {
                let pass = contender.pass()?;
                if sizes[place].is_some_and(|bytes| bytes != pass.output_bytes) {
                    return Err(format!("{name} wrote another amount when timed").into());
                }
                spent += pass.seconds;
                fastest[place] = fastest[place].min(pass.seconds);
            }
        }
    }
    let input_bytes = articles.iter().map(|article| article.html.len()).sum();
    let score = |(&seconds, output_bytes)| Score {
        seconds,
        ammonia_seconds: fastest[AMMONIA],
        input_bytes,
        output_bytes,
    };
    Ok(fastest.iter().zip(sizes).map(score).collect())
}
