//! The linear pass: a sink that keeps no tree, and hands each node to a visitor as it is inserted.
//!
//! What has been handed on cannot be moved, so the pass declines where the parser goes back: to put
//! something in front of a table (`<table>x`), or to take a block out of a formatting element
//! (`<b><p></b>`).

use super::sink::{Location, TreeSink};
use super::{RawText, StartTag, TextKind, Visitor, decode};
use crate::budget::Stop;

pub(super) struct LinearPass<'v, V>(pub(super) &'v mut V);

/// The two ways for the linear pass to end early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Declined,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

#[inline(always)]
fn expect_current<Node: Copy>(location: Location<Node>) -> Result<(), Halt> {
    match location {
        Location::Current(_) => Ok(()),
        Location::LastChildOf(_) | Location::Before(_) => Err(Halt::Declined),
    }
}

impl<V: Visitor> TreeSink for LinearPass<'_, V> {
    type Node = V::Open;
    type Error = Halt;

    fn root(&self) -> V::Open {
        V::Open::default()
    }

    #[inline(always)]
    fn insert_element(
        &mut self,
        location: Location<V::Open>,
        tag: &StartTag<'_>,
    ) -> Result<V::Open, Halt> {
        expect_current(location)?;
        Ok(self.0.open(tag)?)
    }

    #[inline(always)]
    fn insert_text(&mut self, location: Location<V::Open>, escaped: &str) -> Result<(), Halt> {
        expect_current(location)?;
        self.0.text(escaped);
        Ok(())
    }

    fn insert_raw_text(&mut self, _: V::Open, text: RawText<'_>) -> Result<(), Stop> {
        self.0.raw_text(text);
        Ok(())
    }

    fn insert_comment(&mut self, _: V::Open, source: &str) -> Result<(), Stop> {
        self.0.comment(&decode(source, TextKind::RawText))
    }

    fn insert_page_tag(&mut self, _: V::Open, tag: &StartTag<'_>) -> Result<(), Stop> {
        self.0.page_tag(tag);
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self, element: V::Open) {
        self.0.close(element);
    }

    fn adopt(
        &mut self,
        _: V::Open,
        _: Location<V::Open>,
        _: &StartTag<'_>,
    ) -> Result<V::Open, Halt> {
        Err(Halt::Declined)
    }
}
