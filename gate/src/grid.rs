//! Counts the slots of a table, which are its columns times its rows. A browser may keep a record for
//! each, whether or not a cell is in it.

use crate::Rejection::Limit;
use crate::limits::{SLOTS_PER_CELL, SPANNED_COLUMNS_MAX};
use crate::rejection::{Check, require, spend};

/// One open table. Each method takes the slots that it adds from `spare`.
#[derive(Default)]
pub(crate) struct Grid {
    columns: usize,
    rows: usize,
    /// The columns that `col` and `colgroup` have named.
    declared: usize,
    /// The columns of this row so far, with those that cells from above fill.
    filled: usize,
    cell: Cell,
    /// The cells that reach into later rows.
    tall_cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    columns: usize,
    last_row: usize,
    /// The later rows that it names by number. A browser may make their slots at once.
    more_rows: usize,
}

impl Grid {
    pub(crate) fn add_row(&mut self, spare: &mut usize) -> Check {
        spend(spare, self.columns)?;
        self.end_cell();
        self.rows += 1;
        self.tall_cells.retain(|cell| cell.last_row >= self.rows);
        self.filled = self.tall_cells.iter().map(|cell| cell.columns).sum();
        Ok(())
    }

    pub(crate) fn add_cell(&mut self, spare: &mut usize) -> Check {
        let mut with_its_share = *spare + SLOTS_PER_CELL;
        self.reach(self.filled + 1, &mut with_its_share)?;
        *spare = with_its_share;
        self.end_cell();
        self.filled += 1;
        self.cell.columns = 1;
        Ok(())
    }

    /// Gives the last cell `more` columns.
    pub(crate) fn span_columns(&mut self, more: usize, spare: &mut usize) -> Check {
        let is_near = self.filled + more <= SPANNED_COLUMNS_MAX;
        require(is_near || more == 0, Limit)?;
        spend(spare, more * self.cell.more_rows)?;
        self.reach(self.filled + more, spare)?;
        self.filled += more;
        self.cell.columns += more;
        Ok(())
    }

    /// Gives the last cell so many `rows`. Zero means all that follow.
    pub(crate) fn span_rows(&mut self, rows: usize, spare: &mut usize) -> Check {
        let more = rows.clamp(1, 65_534) - 1;
        spend(spare, more * self.cell.columns)?;
        let last_row = self.rows.saturating_add(rows.wrapping_sub(1));
        self.cell.last_row = self.cell.last_row.max(last_row);
        self.cell.more_rows += more;
        Ok(())
    }

    pub(crate) fn declare_columns(&mut self, more: usize, spare: &mut usize) -> Check {
        require(self.declared + more <= SPANNED_COLUMNS_MAX, Limit)?;
        self.reach(self.declared + more, spare)?;
        self.declared += more;
        Ok(())
    }

    fn end_cell(&mut self) {
        let cell = std::mem::take(&mut self.cell);
        if cell.last_row > self.rows {
            self.tall_cells.push(cell);
        }
    }

    /// Makes the table at least `columns` wide. Columns cost as much as a row even before there is one.
    fn reach(&mut self, columns: usize, spare: &mut usize) -> Check {
        let more = columns.saturating_sub(self.columns);
        spend(spare, more.saturating_mul(self.rows.max(1)))?;
        self.columns += more;
        Ok(())
    }
}
