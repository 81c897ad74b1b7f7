//! The structure of a body so far: what is open, and what it costs a browser.

use crate::Rejection::Limit;
use crate::css::pixels;
use crate::grid::Grid;
use crate::limits::{self, LENGTH_MAX, SPACING_MAX};
use crate::nesting::{BARS_TEXT, Role};
use crate::rejection::{Check, require, spend};
use crate::values::Kind;
use crate::{Nesting, Rejection, Shape};

/// Admits each element that fits where it stands and keeps the page within its limits. What it turns
/// down leaves it as it was.
pub struct Outline {
    nesting: Nesting,
    /// Of the open tables, outermost first. Closed ones may follow.
    grids: Vec<Grid>,
    spare_slots: usize,
    spare_formatting: usize,
    spare_players: usize,
    spare_numbered: usize,
    spare_height: usize,
    pub(crate) spare_shapes: usize,
}

impl Outline {
    /// For a body that stands at `root`, and is made from `input_bytes` of a stranger's markup.
    pub fn new(root: Nesting, input_bytes: usize) -> Self {
        Self {
            nesting: root,
            grids: Vec::new(),
            spare_slots: limits::SLOTS_MAX,
            spare_formatting: limits::COPIES_MAX + input_bytes / "<b>".len(),
            spare_players: limits::PLAYERS_MAX,
            spare_numbered: limits::NUMBERED_MAX,
            spare_height: limits::HEIGHTS_MAX,
            spare_shapes: limits::SHAPES_MAX,
        }
    }

    /// What the open elements mean for the next one.
    pub fn nesting(&self) -> Nesting {
        self.nesting
    }

    /// Opens an element, and returns the nesting outside it, for [`close`](Self::close).
    ///
    /// # Errors
    ///
    /// [`Rejection::Nesting`] or [`Rejection::Limit`].
    #[inline(always)]
    pub fn open(&mut self, shape: &Shape) -> Result<Nesting, Rejection> {
        if let Some(misfit) = self.nesting.misfit(shape) {
            return Err(Rejection::Nesting(misfit));
        }
        let inside = self.nesting.inside(shape);
        require(!inside.is_too_deep(), Limit)?;
        spend(&mut self.spare_formatting, shape.is_formatting.into())?;
        if self.nesting.counts(shape) {
            self.count(shape.role)?;
        }
        Ok(std::mem::replace(&mut self.nesting, inside))
    }

    /// Closes the innermost element.
    pub fn close(&mut self, outside: Nesting) {
        self.nesting = outside;
    }

    /// Checks that `text` can stand here.
    ///
    /// # Errors
    ///
    /// [`Rejection::Nesting`], if it is more than white space and a browser would move it.
    #[inline(always)]
    pub fn check_text(&self, text: &[u8]) -> Check {
        if self.nesting.takes_text() || text.trim_ascii_start().is_empty() {
            return Ok(());
        }
        let misfit = self.nesting.explain(BARS_TEXT, 0);
        misfit.map_or(Ok(()), |misfit| Err(Rejection::Nesting(misfit)))
    }

    #[inline(never)]
    fn count(&mut self, role: Role) -> Check {
        match role {
            Role::Table => {
                self.grids.truncate(self.nesting.tables());
                self.grids.push(Grid::default());
                Ok(())
            }
            Role::Column => self.in_grid(Grid::declare_columns, 1),
            Role::Row => self.in_grid(|grid, _, spare| grid.add_row(spare), 1),
            Role::Cell => self.in_grid(|grid, _, spare| grid.add_cell(spare), 1),
            Role::Player | Role::Frame | Role::OpaqueFrame => spend(&mut self.spare_players, 1),
            _ => spend(&mut self.spare_numbered, 1),
        }
    }

    fn in_grid(&mut self, add: fn(&mut Grid, usize, &mut usize) -> Check, more: usize) -> Check {
        let innermost = self.grids.get_mut(self.nesting.tables().wrapping_sub(1));
        add(innermost.ok_or(Limit)?, more, &mut self.spare_slots)
    }

    /// Counts the attribute `name` of the element that has just opened with this `shape`.
    ///
    /// # Errors
    ///
    /// [`Rejection::Limit`], if it is a span or a length that is too large.
    pub fn measure(&mut self, shape: &Shape, name: &str, value: &str) -> Check {
        self.measure_kind(shape.role, Kind::of(name), value)
    }

    /// Counts the innermost element as one that is laid out twice.
    pub(crate) fn add_relayout(&mut self) -> Check {
        let inside = self.nesting.with_relayout();
        require(!inside.is_too_deep(), Limit).map(|()| self.nesting = inside)
    }

    pub(crate) fn measure_kind(&mut self, role: Role, kind: Kind, value: &str) -> Check {
        let more_columns = || integer(value).unwrap_or(1).clamp(1, 1000) - 1;
        match (kind, role) {
            (Kind::Columns, Role::Cell) => self.in_grid(Grid::span_columns, more_columns()),
            (Kind::Columns, Role::Column) => self.in_grid(Grid::declare_columns, more_columns()),
            (Kind::Rows, Role::Cell) => self.in_grid(Grid::span_rows, integer(value).unwrap_or(1)),
            (Kind::Reversed, _) => {
                self.nesting = self.nesting.reversed();
                Ok(())
            }
            // Each level below zero enlarges the text.
            (Kind::ScriptLevel, _) => require(!value.contains('-'), Limit),
            (Kind::Height, _) if value.contains('%') => self.add_relayout(),
            (Kind::Width | Kind::Height | Kind::Spacing, _) => {
                let length = pixels(value);
                let is_gap = kind == Kind::Spacing || self.nesting.is_in_formula();
                let length_max = if is_gap { SPACING_MAX } else { LENGTH_MAX };
                require(length <= length_max, Limit)?;
                // The height of an image or a player may follow its width.
                let is_height = kind != Kind::Width || matches!(role, Role::Image | Role::Player);
                let height = if is_height { length as usize } else { 0 };
                spend(&mut self.spare_height, height)
            }
            _ => Ok(()),
        }
    }
}

/// The number that a browser reads from the start of `value`, or a larger one.
pub(crate) fn integer(value: &str) -> Option<usize> {
    let digits = value.bytes().skip_while(|byte| !byte.is_ascii_digit());
    (digits.take_while(u8::is_ascii_digit))
        .map(|digit| usize::from(digit - b'0'))
        .reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
}
