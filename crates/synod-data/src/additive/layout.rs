//! Where each variable's terms lie in the matrix of correlations.

use std::ops::Range;

use super::block::Block;

/// The numbers of one variable's terms. The extra ones follow the main ones.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(super) main: Range<usize>,
    pub(super) extra: Range<usize>,
}

impl Layout {
    /// Numbers the terms of `blocks` one after another.
    pub(crate) fn of_blocks(blocks: &[Block]) -> Vec<Self> {
        let mut layout = Vec::with_capacity(blocks.len());
        let mut start = 0;
        for block in blocks {
            let end = start + block.terms.len();
            let main_end = if block.has_score { end.min(start + 1) } else { end };
            layout.push(Self { main: start..main_end, extra: main_end..end });
            start = end;
        }
        layout
    }

    pub(crate) fn all(&self) -> Range<usize> {
        self.main.start..self.extra.end
    }
}
