//! The rules in a figure's `style` elements, as drawing programs write them: tags, classes and ids, each inside
//! the one before. Any other selector matches nothing, and at-rules are passed over.

use super::document::Node;
use crate::budget::{Meter, Stop};

const SELECTORS_MAX: usize = 512;
const SELECTOR_BYTES_MAX: usize = 256;
const WORK_PER_BYTE: usize = 16;
const WORK_PER_TEST: usize = 24;

#[derive(Default)]
pub(super) struct Sheet {
    /// Each with its specificity and the place of its declarations, from the weakest to the strongest.
    selectors: Vec<(usize, String, usize)>,
    declarations: Vec<String>,
}

impl Sheet {
    pub(super) fn add(&mut self, text: &str, meter: &Meter<'_>) -> Result<(), Stop> {
        meter.work_per_byte(WORK_PER_BYTE, text.len() + self.selectors.len())?;
        let text = text.replace("<![CDATA[", "").replace("]]>", "");
        let mut pieces = text.split("/*");
        let first = pieces.next().unwrap_or_default();
        let others = pieces.filter_map(|piece| Some(piece.split_once("*/")?.1));
        let (text, mut depth) = (
            [first].into_iter().chain(others).collect::<String>(),
            0_usize,
        );
        for piece in text.split('}') {
            if let (0, Some((selectors, declarations))) = (depth, piece.split_once('{'))
                && !declarations.contains('{')
            {
                let selectors = selectors.rsplit(';').take(1).flat_map(|own| own.split(','));
                let selectors = selectors.filter(|own| own.len() <= SELECTOR_BYTES_MAX);
                for selector in selectors.take(SELECTORS_MAX - self.selectors.len()) {
                    let names = selector
                        .split_ascii_whitespace()
                        .filter(|own| own.starts_with(char::is_alphabetic));
                    let specificity = 10_000 * selector.matches('#').count()
                        + 100 * selector.matches('.').count()
                        + names.count();
                    self.selectors.push((
                        specificity,
                        selector.replace('>', " "),
                        self.declarations.len(),
                    ));
                }
                if self
                    .selectors
                    .last()
                    .is_some_and(|last| last.2 == self.declarations.len())
                {
                    self.declarations.push(declarations.to_owned());
                }
            }
            depth = (depth + piece.matches('{').count()).saturating_sub(1);
        }
        self.selectors.sort_by_key(|(specificity, ..)| *specificity);
        Ok(())
    }

    /// The declarations for the node at `index`, from the weakest to the strongest.
    pub(super) fn rules_for(
        &self,
        index: usize,
        nodes: &[Node<'_>],
        meter: &Meter<'_>,
    ) -> Result<Vec<&str>, Stop> {
        let mut rules = Vec::new();
        for (_, selector, declarations) in self
            .selectors
            .iter()
            .filter(|_| !nodes[index].name.is_empty())
        {
            let mut ancestors =
                std::iter::successors(nodes[index].parent, |&node| nodes[node].parent);
            let mut work = selector.len();
            let mut fits = |compound, node: usize| matches(compound, &nodes[node], &mut work);
            let mut compounds = selector.split_ascii_whitespace().rev();
            if compounds.next().is_some_and(|last| fits(last, index))
                && compounds.all(|compound| ancestors.any(|node| fits(compound, node)))
            {
                rules.push(&*self.declarations[*declarations]);
            }
            meter.work(work)?;
        }
        Ok(rules)
    }
}

fn matches(compound: &str, node: &Node<'_>, work: &mut usize) -> bool {
    let classes = node.get("class").unwrap_or_default();
    let signs = [""].into_iter().chain(compound.matches(['.', '#']));
    signs.zip(compound.split(['.', '#'])).all(|(sign, name)| {
        *work += WORK_PER_TEST + name.len() + classes.len();
        match sign {
            "." => classes.split_ascii_whitespace().any(|class| class == name),
            "#" => node.get("id") == Some(name),
            _ => matches!(name, "" | "*") || name == node.name,
        }
    })
}
