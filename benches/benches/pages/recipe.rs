//! A generated body, as runs of repeated pieces: short to read, and easy to shrink.

use std::fmt;

use fastrand::Rng;
use fumehood_fixtures::costly_pages::numbered;
use serde::{Deserialize, Serialize};

use crate::stage::sanitizer;
use crate::vocabulary::{Vocabulary, parents};

const BODY_BYTES: [usize; 6] = [4 << 10, 16 << 10, 16 << 10, 16 << 10, 64 << 10, 256 << 10];
const DEPTHS: [usize; 8] = [1, 3, 8, 14, 22, 40, 100, 400];

// Costs come from combinations, so half of all choices are among the names that combine the most.
const BUSY_TAGS: &str = "div div div span td td p b li img rt mrow mo";
const BUSY_PROPERTIES: &str = "display display display height height width float position overflow \
    margin margin-bottom padding border border-radius background font-size line-height max-height";

const ATTRIBUTE_VALUES: &str = "0 1 2 7 64 999 1000 9999 65534 99999999 -9 +9 {n} 1% 50% 100% 100% \
    200% 99em left right center all rtl auto true block i";
const SELECTORS: &str = "*|*|div|div|.a|.a|.b|.b|.c|.c|td|body|.a>*|.b *|*+*|*~*|:nth-child(2n)|\
    :nth-last-of-type({n}n)|:not(.a) :is(.b,.c)|[lang]|*::before|.c::after|*::first-line|\
    *::first-letter|*::marker";
const TEXTS: &str = "||a|a|a |aaaaa bbbbb cccccc ddddd |W@|<br>|a<br>|\n|a\n|\t|aא|ب|中|ก|😀|\u{301}|\
    a\u{ad}|\u{2067}(|(|→|&#x4{n};|a<wbr>";

const FIGURE_STARTS: &str = "<svg width=1200 height=800>|<svg width=300 height=200 viewBox='0 0 9 9'>|\
    <svg width=9999 height=9999 viewBox='0 0 1200 800'>";
const FIGURE_TARGETS: &str = "<defs><radialGradient id=g spreadMethod=reflect r=.01><stop stop-opacity=.5 />\
    <stop offset=1 stop-color=red /></radialGradient><clipPath id=c><circle r=900 /><path d='M0 0L9 800 900 9'/></clipPath>\
    <clipPath id=r><rect width=999 height=999 transform=rotate(3) /></clipPath><path id=p d='M0 0C900 0 0 900 900 700'/></defs>";
const SHAPES: &str = "rect width=1200 height=800|rect width=1 height=1|circle r=9{n}|line x2=1200 y2=8{n}|use href=#p|\
    path d='M0 0L1200 800 0 790 1200 9{n}'|path d='m9 9a9 900 9 1 1 9 9t9 9 9 9'|text y=500 font-size=9{n}|text y=9|svg|g";
const SHAPE_ATTRIBUTES: &str = "fill=url(#g)|stroke=url(#g)|stroke=red|stroke=red|stroke-width=900|stroke-width=9|opacity=.9|\
    fill-opacity=.1|clip-path=url(#c)|clip-path=url(#r)|stroke-dasharray=.1|stroke-dasharray=9|stroke-linecap=round|\
    stroke-linejoin=round|stroke-miterlimit=999|transform=scale(1.1)|transform=scale(.01)|transform=rotate({n})|\
    transform=skewX(89)|font-family=a{n}|overflow=visible|viewBox='0 0 1 1'";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub(crate) preset: String,
    runs: Vec<Run>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Run {
    /// Each with whether the run makes sense without it. `{n}` is the number of the repetition.
    pieces: Vec<(String, bool)>,
    times: usize,
}

impl Recipe {
    /// Some rules, then elements that nest, then elements and text side by side in the innermost.
    pub(crate) fn generate(seed: u64, bytes_max: usize, vocabularies: &[Vocabulary; 3]) -> Self {
        let mut rng = Rng::with_seed(seed);
        // The last, for mail, is by far the largest.
        let vocabulary = &vocabularies[rng.usize(..6).min(2)];
        let mut writer = RunWriter {
            rng,
            vocabulary,
            run: Run::default(),
        };
        let bytes = writer.pick(&BODY_BYTES).min(bytes_max);
        let mut runs = Vec::new();
        if vocabulary.preset == "article" && writer.rng.bool() {
            return writer.figure();
        }
        if vocabulary.preset == "mail" {
            for _ in 0..writer.rng.usize(..5) {
                writer.rule();
                let times = writer.pick(&[1, 1, 1, 1, 1, 1, 1, 200]);
                runs.push(writer.finish(times, bytes / 4));
            }
        }
        for _ in 0..writer.rng.usize(1..3) {
            for _ in 0..writer.rng.usize(1..3) {
                if writer.rng.u8(..4) == 0 {
                    writer.leaf(true);
                }
                writer.start_tag(true, "ab");
                writer.text();
            }
            let depth = writer.pick(&DEPTHS);
            runs.push(writer.finish(depth, bytes / 3));
        }
        for _ in 0..writer.rng.usize(1..3) {
            if writer.rng.u8(..4) > 0 {
                writer.leaf(false);
            }
            writer.text();
            runs.push(writer.finish(usize::MAX, bytes / 3));
        }
        Self {
            preset: vocabulary.preset.to_owned(),
            runs,
        }
    }

    pub(crate) fn body(&self) -> String {
        let runs = self.runs.iter();
        runs.map(|run| numbered(&run.unit(), run.times)).collect()
    }

    /// Drops the pieces and the runs that the body `is_costly` without. A costly try takes far longer
    /// than a cheap one, so many pieces go at once.
    pub(crate) fn shrink(&mut self, mut is_costly: impl FnMut(&Self) -> bool) {
        let mut attempt = |recipe: &mut Self, change: &dyn Fn(&mut Self)| {
            let mut smaller = recipe.clone();
            change(&mut smaller);
            if smaller.body() != recipe.body() && is_costly(&smaller) {
                *recipe = smaller;
            }
        };
        for run in (0..self.runs.len()).rev() {
            attempt(self, &|recipe| drop(recipe.runs.remove(run)));
        }
        for batch in [16, 4, 1] {
            for start in (0..self.optional_pieces().count()).step_by(batch) {
                attempt(self, &|recipe| {
                    let pieces = recipe.optional_pieces().skip(start);
                    pieces.take(batch).for_each(String::clear);
                });
            }
        }
    }

    fn optional_pieces(&mut self) -> impl Iterator<Item = &mut String> {
        let pieces = self.runs.iter_mut().flat_map(|run| &mut run.pieces);
        pieces.filter_map(|(text, is_optional)| is_optional.then_some(text))
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.runs.iter()).try_for_each(|run| writeln!(out, "{:7} x {:?}", run.times, run.unit()))
    }
}

impl Run {
    fn unit(&self) -> String {
        self.pieces.iter().map(|(text, _)| text.as_str()).collect()
    }
}

struct RunWriter<'v> {
    rng: Rng,
    vocabulary: &'v Vocabulary,
    run: Run,
}

impl<'v> RunWriter<'v> {
    fn finish(&mut self, times_max: usize, bytes_max: usize) -> Run {
        let fitting = bytes_max / self.run.unit().len().max(1);
        self.run.times = fitting.clamp(1, times_max);
        std::mem::take(&mut self.run)
    }

    /// Groups that nest, and in them as many shapes as a figure keeps.
    fn figure(&mut self) -> Recipe {
        let start = self.word(FIGURE_STARTS, '|');
        self.push([start, FIGURE_TARGETS].concat(), false);
        let mut runs = vec![self.finish(1, usize::MAX)];
        for is_group in [true, false] {
            let shape = if is_group {
                "g"
            } else {
                self.word(SHAPES, '|')
            };
            self.push(format!("<{shape}"), false);
            for _ in 0..self.rng.usize(..6) {
                let attribute = self.word(SHAPE_ATTRIBUTES, '|');
                self.push(format!(" {attribute}"), true);
            }
            let name = shape.split(' ').next().unwrap();
            self.push(
                if is_group {
                    " >".into()
                } else {
                    format!(" >@<path/></{name}>")
                },
                false,
            );
            let times = if is_group {
                self.pick(&[1, 1, 8, 90])
            } else {
                16_000
            };
            runs.push(self.finish(times, 1 << 20));
        }
        self.push("</svg>", false);
        runs.push(self.finish(1, usize::MAX));
        let mut recipe = Recipe {
            preset: "article".into(),
            runs,
        };
        let stays = |recipe: &Recipe| {
            sanitizer("article")
                .clean(&recipe.body())
                .is_ok_and(|html| html.as_str().contains("<svg"))
        };
        while recipe.runs[2].times > 1 && !stays(&recipe) {
            recipe.runs[2].times = recipe.runs[2].times * 3 / 4;
        }
        recipe
    }

    fn rule(&mut self) {
        let selector = self.word(SELECTORS, '|');
        let group = self.pick(&["@media all", "@supports (top:0)"]);
        self.push(format!("<style>{group}{{{selector}{{"), false);
        if selector.ends_with("before") || selector.ends_with("after") {
            self.push("content:'a';", true);
        }
        self.declarations(9);
        self.push("}}</style>", false);
    }

    fn declarations(&mut self, max: usize) {
        let all = &self.vocabulary.declarations;
        for _ in 0..self.rng.usize(1..=max) {
            let busy = all.get_key_value(self.word(BUSY_PROPERTIES, ' '));
            let chosen = busy.filter(|_| self.rng.bool());
            if let Some((property, values)) = chosen.or_else(|| self.rng.choice(all)) {
                let value = &values[self.rng.usize(..values.len())];
                self.push(format!("{property}:{value};"), true);
            }
        }
    }

    /// `classes` has one in each letter.
    fn start_tag(&mut self, has_parents: bool, classes: &str) -> &'v str {
        let all = &self.vocabulary.tags;
        let busy = all.get_key_value(self.word(BUSY_TAGS, ' '));
        let chosen = busy.filter(|_| self.rng.bool());
        let (&tag, attributes) = chosen.or_else(|| self.rng.choice(all)).unwrap();
        if has_parents {
            for parent in parents(tag).split_terminator('>') {
                self.push(parent, false);
                self.attributes(all.get(&parent[1..]).map_or(&[], Vec::as_slice));
                self.push(">", false);
            }
        }
        self.push(format!("<{tag}"), false);
        self.attributes(attributes);
        match tag {
            "img" | "audio" | "video" => self.push(" src=//a.example/{n} alt=a", true),
            "input" => self.push(" type=checkbox", false),
            _ => {}
        }
        if self.vocabulary.preset == "mail" {
            let class = self.rng.choice(classes.as_bytes()).unwrap();
            self.push(format!(" class={}", char::from(*class)), true);
            if self.rng.u8(..3) == 0 {
                self.push(" style=\"", false);
                self.declarations(4);
                self.push("\"", false);
            }
        }
        self.push(">", false);
        tag
    }

    fn attributes(&mut self, names: &[&str]) {
        for name in names {
            if self.rng.usize(..names.len() + 4) < 2 && *name != "hidden" {
                let value = self.word(ATTRIBUTE_VALUES, ' ');
                self.push(format!(" {name}={value}"), true);
            }
        }
    }

    fn leaf(&mut self, has_parents: bool) {
        let tag = self.start_tag(has_parents, "c");
        self.text();
        self.push(format!("</{tag}>"), false);
    }

    fn text(&mut self) {
        let text = self.word(TEXTS, '|');
        self.push(text, !text.is_empty());
    }

    fn push(&mut self, text: impl Into<String>, is_optional: bool) {
        self.run.pieces.push((text.into(), is_optional));
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn word(&mut self, list: &'static str, separator: char) -> &'static str {
        self.pick(&list.split(separator).collect::<Vec<_>>())
    }
}
