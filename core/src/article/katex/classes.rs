//! The classes for which KaTeX's sheet has a rule. All others go, so a formula can ask for no style of the page's.

use crate::html::Keywords;

#[rustfmt::skip]
static KEPT: Keywords = Keywords::new(&[
    "accent-body", "accent-full", "amsrm", "angl", "anglpad", "arraycolsep", "boldsymbol", "boxpad", "brace-center",
    "brace-left", "brace-right", "cancel-lap", "cancel-pad", "cd-arrow-pad", "cd-label-left", "cd-label-right",
    "cd-vert-arrow", "clap", "col-align-c", "col-align-l", "col-align-r", "delim-size1", "delim-size4", "delimcenter",
    "delimsizing", "eqn-num", "fbox", "fcolorbox", "fontsize-ensurer", "frac-line", "halfarrow-left",
    "halfarrow-right", "hide-tail", "large-op", "llap", "mainrm",
]);
#[rustfmt::skip]
static ALSO_KEPT: Keywords = Keywords::new(&[
    "mathbb", "mathbf", "mathboldfrak", "mathboldsf", "mathcal", "mathfrak", "mathit", "mathitsf", "mathnormal",
    "mathrm", "mathscr", "mathsf", "mathsfit", "mathtt", "mfrac", "mover", "mspace", "msupsub", "mtable", "mult",
    "munder", "nulldelimiter", "op-limits", "op-symbol", "overline-line", "pstrut", "reflectbox", "rlap", "small-op",
    "sqrt", "svg-align", "textbb", "textbf", "textboldfrak", "textboldsf", "textfrak", "textit", "textitsf", "textrm",
    "textscr", "textsf", "texttt", "underline-line", "vertical-separator", "vlist", "vlist-r", "vlist-s", "vlist-t",
    "vlist-t2", "x-arrow", "x-arrow-pad",
]);
/// Versions after 0.16 have `katex-` before these. They get both names, since the page may have either sheet.
#[rustfmt::skip]
static RENAMED: Keywords = Keywords::new(&[
    "accent", "fix", "hdashline", "hline", "inner", "overline", "root", "rule", "smash", "sout", "stretchy", "strut",
    "thinbox", "underline", "vbox",
]);
/// Those of a box that a browser may lay out twice, or paints as a layer.
#[rustfmt::skip]
static COSTLY: Keywords = Keywords::new(&[
    "brace-center", "brace-left", "brace-right", "halfarrow-left", "halfarrow-right", "hide-tail", "pstrut",
    "reflectbox", "stretchy", "thinbox", "vbox",
]);
/// `size1` to `size11`, in em.
const SIZES: [f32; 11] = [0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.2, 1.44, 1.728, 2.074, 2.488];

/// What stays of a `class` attribute, and what that makes of its element.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Classes {
    pub(super) written: String,
    /// Many pages have a rule for `overlay`, so it goes. KaTeX's own only makes a block.
    pub(super) is_overlay: bool,
    /// Whether it is from an early KaTeX such as 0.6, whose offsets put things in wrong places under a later sheet.
    pub(super) is_outdated: bool,
    pub(super) is_block: bool,
    pub(super) is_costly: bool,
    pub(super) is_row_or_cell: bool,
    /// The font's size outside and inside it.
    sizes: [Option<f32>; 2],
}

impl Classes {
    pub(super) fn read(attribute: &str) -> Self {
        let mut classes = Self::default();
        for class in attribute.split_ascii_whitespace() {
            classes.read_one(class);
        }
        classes
    }

    /// How much it enlarges the font.
    pub(super) fn scale(&self) -> f32 {
        match self.sizes {
            [Some(outside), Some(inside)] if self.has("fontsize-ensurer") => inside / outside,
            _ => 1.0,
        }
    }

    fn read_one(&mut self, class: &str) {
        let bare = class.strip_prefix("katex-").unwrap_or(class);
        self.is_block |= bare == "stretchy";
        self.is_outdated |= matches!(class, "cramped" | "uncramped");
        self.is_costly |= COSTLY.contains(bare);
        self.is_row_or_cell |= matches!(class, "vlist" | "vlist-r" | "vlist-s");
        match (bare, class.split_once("size")) {
            // The sheet matches the letter case, and so must what is counted here.
            _ if class.contains(|next: char| next.is_ascii_uppercase()) => {}
            ("overlay", _) => self.is_overlay = true,
            // Every version has this other name for it.
            ("sizing", _) => self.add("fontsize-ensurer"),
            (_, Some((before @ ("" | "reset-"), number)))
                if number.starts_with(|first| matches!(first, '1'..='9')) =>
            {
                let size = number
                    .parse()
                    .ok()
                    .and_then(|own: usize| SIZES.get(own - 1));
                let own = &mut self.sizes[usize::from(before.is_empty())];
                if own.is_none() && size.is_some() {
                    *own = size.copied();
                    self.add(class);
                }
            }
            _ if RENAMED.contains(bare) => {
                self.add(&["katex-", bare].concat());
                self.add(bare);
            }
            _ if KEPT.contains(class) || ALSO_KEPT.contains(class) => self.add(class),
            _ => {}
        }
    }

    fn has(&self, class: &str) -> bool {
        self.written.split(' ').any(|own| own == class)
    }

    fn add(&mut self, class: &str) {
        // KaTeX gives a span a handful.
        if self.written.len() < 100 && !self.has(class) {
            let space = if self.written.is_empty() { "" } else { " " };
            self.written.extend([space, class]);
        }
    }
}
