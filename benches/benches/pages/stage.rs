//! Cleans a body, shows it in each browser, and judges what that cost.

use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{fmt, fs, thread};

use fumehood_core::{Policy, Refusal, Sanitizer};
use fumehood_fixtures::browser::{Brand, Browser, Showing};

pub(crate) const PRESETS: [&str; 3] = ["default", "article", "mail"];

const MIB_MAX: u64 = 2048;
/// The footer is out of reach below this, unless the body is long enough to have that many lines.
const HEIGHT_MAX_PIXELS: u64 = 1_000_000;
const LINE_PIXELS: u64 = 20;
/// Past its allowance a page runs this much longer, which is more than an empty page takes.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) fn sanitizer(preset: &str) -> Sanitizer {
    Sanitizer::new().with_policy(match preset {
        "default" => Policy::default(),
        "article" => Policy::article(),
        "mail" => Policy::mail(),
        _ => panic!("there is no preset {preset}"),
    })
}

fn install_katex_sheet() -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../integration-tests/katex");
    let status = Command::new("npm")
        .args(["ci", "--silent"])
        .current_dir(folder)
        .status();
    assert!(
        status.is_ok_and(|own| own.success()),
        "npm has to install KaTeX"
    );
    fs::read_to_string(format!("{folder}/node_modules/katex/dist/katex.css")).unwrap()
}

pub(crate) struct Stage {
    /// Each with the CPU time of its empty page.
    pub(crate) browsers: Vec<(Browser, Duration)>,
    allowance: Duration,
}

impl Stage {
    pub(crate) fn new(brands: &[Brand], allowance: Duration) -> Self {
        let browser = |&brand| (Browser::new(brand, allowance + GRACE), Duration::ZERO);
        let mut stage = Self {
            browsers: brands.iter().map(browser).collect(),
            allowance,
        };
        // The first page of a browser costs more than the others.
        stage.show("");
        let empty = stage.show("");
        for ((_, cpu), (brand, showing)) in stage.browsers.iter_mut().zip(empty) {
            let is_in_reach = showing.report.is_ok_and(|page| page.is_footer_in_reach);
            assert!(is_in_reach, "{brand:?} cannot show an empty page");
            *cpu = showing.cpu;
        }
        stage
    }

    pub(crate) fn try_body(&mut self, preset: &str, body: &str) -> Trial {
        let cleaned = sanitizer(preset).clean(body);
        Trial {
            preset: preset.to_owned(),
            body_bytes: body.len(),
            allowance: self.allowance,
            shown: cleaned.map(|html| (html.as_str().len(), self.show_with_sheet(html.as_str()))),
        }
    }

    fn show_with_sheet(&mut self, markup: &str) -> Vec<(Brand, Showing)> {
        static KATEX_SHEET: LazyLock<String> = LazyLock::new(install_katex_sheet);
        if markup.contains("class=\"katex") {
            self.show(&format!("<style>{}</style>{markup}", *KATEX_SHEET))
        } else {
            self.show(markup)
        }
    }

    /// The times are those beyond an empty page's.
    fn show(&mut self, markup: &str) -> Vec<(Brand, Showing)> {
        thread::scope(|scope| {
            let threads = self.browsers.iter_mut().map(|(browser, empty)| {
                scope.spawn(|| {
                    let mut showing = browser.show(markup);
                    showing.cpu = showing.cpu.saturating_sub(*empty);
                    (browser.brand(), showing)
                })
            });
            let threads: Vec<_> = threads.collect();
            threads.into_iter().map(|one| one.join().unwrap()).collect()
        })
    }
}

/// What became of one body.
pub(crate) struct Trial {
    preset: String,
    body_bytes: usize,
    allowance: Duration,
    /// The length of the output, and its cost.
    shown: Result<(usize, Vec<(Brand, Showing)>), Refusal>,
}

impl Trial {
    /// The first browser for which the body is too costly.
    pub(crate) fn costly_in(&self) -> Option<Brand> {
        let (_, showings) = self.shown.as_ref().ok()?;
        let costly = showings.iter().find(|(_, one)| self.fault(one).is_some());
        costly.map(|&(brand, _)| brand)
    }

    fn fault(&self, showing: &Showing) -> Option<String> {
        let height_max = HEIGHT_MAX_PIXELS.max(self.body_bytes as u64 * LINE_PIXELS);
        match &showing.report {
            Err(failure) => Some(format!("{failure:?}")),
            Ok(_) if showing.cpu > self.allowance => Some("Slow".into()),
            Ok(_) if showing.peak_mib > MIB_MAX => Some("Large".into()),
            Ok(page) => (!page.is_footer_in_reach || page.footer_top_pixels > height_max)
                .then(|| format!("Footer at {:.0e}", page.footer_top_pixels)),
        }
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:8}{:7} B -> ", self.preset, self.body_bytes)?;
        let (output_bytes, showings) = match &self.shown {
            Ok(shown) => shown,
            Err(refusal) => return write!(out, "refused: {refusal}"),
        };
        write!(out, "{output_bytes:8} B")?;
        showings.iter().try_for_each(|(brand, showing)| {
            let (seconds, mib) = (showing.cpu.as_secs_f64(), showing.peak_mib);
            let fault = self.fault(showing).unwrap_or_default();
            write!(out, " | {brand:?} {seconds:4.1} s {mib:4} MiB {fault:13}")
        })
    }
}
