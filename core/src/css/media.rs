//! Makes the media queries of a mail ask about its box, which is a container and is light, where they
//! asked about the reader's window.

/// What a list of queries becomes. A rule applies if both conditions hold.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Conditions {
    /// For `@media`, unless it is empty.
    pub(super) media: String,
    /// For `@container`, unless it is empty.
    pub(super) container: String,
}

pub(super) const COLOR_SCHEME: &str = "prefers-color-scheme";

/// One query, as the terms that `and` joins.
struct Query<'q> {
    terms: Vec<&'q str>,
    /// Those of them that ask for a width, and the others that say anything.
    widths: Vec<&'q str>,
    others: Vec<&'q str>,
}

/// `queries` are as [`condition`](super::condition) writes them, in lower case. `None` if they cannot hold.
pub(super) fn conditions(queries: &[String], may_be_dark: bool) -> Option<Conditions> {
    let queries = queries
        .iter()
        .filter_map(|own| Query::new(own, may_be_dark));
    let queries: Vec<_> = queries.collect();
    let on_screen: Vec<_> = queries.iter().filter(|own| own.is_for_screen()).collect();
    // `@container` knows only sizes, so the two kinds of term have to come apart.
    if let Some(Query { others, .. }) = on_screen.first()
        && (on_screen.iter()).all(|own| !own.widths.is_empty() && own.others == *others)
    {
        let widths = on_screen.iter().map(|own| match &own.widths[..] {
            several @ [_, _, ..] if on_screen.len() > 1 => format!("({})", several.join(" and ")),
            terms => terms.join(" and "),
        });
        let container = widths.collect::<Vec<_>>().join(" or ");
        return Some(Conditions {
            media: others.join(" and "),
            container: container.replace("device-width", "width"),
        });
    }
    let written = queries.iter().map(|own| match own.terms[..] {
        [] => "all".to_owned(),
        _ => own.terms.join(" and "),
    });
    let media = written.collect::<Vec<_>>().join(", ");
    (!queries.is_empty()).then(|| Conditions {
        media,
        container: String::new(),
    })
}

impl<'q> Query<'q> {
    /// `None` if it asks for a dark scheme that the box does not have.
    fn new(text: &'q str, may_be_dark: bool) -> Option<Self> {
        let is_plain = !["not ", " or ", "(("]
            .iter()
            .any(|sign| text.contains(sign));
        let mut terms = if is_plain {
            text.split(" and ").collect()
        } else {
            vec![text]
        };
        if !may_be_dark {
            terms.retain(|term| *term != "(prefers-color-scheme: light)");
        }
        let needs_scheme = !may_be_dark && terms.iter().any(|term| term.contains(COLOR_SCHEME));
        let (widths, mut others): (_, Vec<_>) = terms.iter().partition(|term| is_width(term));
        others.retain(|term: &&str| !matches!(term.trim_start_matches("only "), "all" | "screen"));
        (!needs_scheme).then_some(Self {
            terms,
            widths,
            others,
        })
    }

    fn is_for_screen(&self) -> bool {
        let is_other =
            |term: &&str| matches!(term.trim_start_matches("only "), "print" | "handheld");
        !self.terms.iter().any(is_other)
    }
}

fn is_width(term: &str) -> bool {
    let mut features = term.split('(').skip(1).peekable();
    features.peek().is_some()
        && !term.starts_with(char::is_alphabetic)
        && features.all(|feature| feature.is_empty() || feature.contains("width"))
}
