"""Cumulative incidence on each side of a threshold, from a table that serves every threshold and horizon."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.remembering import remembered
from cutline.statistics.decimals import highest_score_within
from cutline.statistics.follow_up import FollowUp, cumulative_incidence
from cutline.statistics.sweep import SortedScores
from cutline.statistics.tally import Array
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.follow_up.times import ticks_of

MOST_TIMES = 1000  # more different times than these are grouped for the curves, though not for the numbers at risk
BLOCKS, ENDINGS = 128, 3


@dataclass(frozen=True, eq=False)
class SplitSums:
    """Sums by cell, on each side of any row. Blocks of rows are summed beforehand, which leaves one to go through."""

    cell: Array  # for each row
    amount: Array | None  # for each row; None for 1
    block: int  # its number of rows
    sums: Array  # shape (blocks, cells)

    @classmethod
    def of(cls, order: Array, cell: Array, amount: Array | None, cells: int) -> "SplitSums":
        """With the rows put in this order."""
        cell, amount = cell.astype(np.int16).take(order), None if amount is None else amount.take(order)
        block = math.ceil(len(cell) / BLOCKS)
        blocks = (slice(start, start + block) for start in range(0, len(cell), block))
        return cls(cell, amount, block, np.array([_summed(cell, amount, rows, cells) for rows in blocks]))

    def around(self, row: int) -> tuple[Array, Array]:
        """Of the rows before it, and of the rest. Neither is a difference, so a cell without rows is exactly 0."""
        at, cells = row // self.block, self.sums.shape[1]
        before = _summed(self.cell, self.amount, slice(at * self.block, row), cells)
        rest = _summed(self.cell, self.amount, slice(row, (at + 1) * self.block), cells)
        return self.sums[:at].sum(axis=0) + before, self.sums[at + 1 :].sum(axis=0) + rest


def _summed(cell: Array, amount: Array | None, rows: slice, cells: int) -> Array:
    return np.bincount(cell[rows], None if amount is None else amount[rows], cells)


class EndingTable(NamedTuple):
    times: Array  # a follow-up counts as ending at the first of these that is not before its end
    endings: SplitSums  # weighted, by ending and time
    last_ticks: SplitSums  # cases, by the last tick of the time axis at which they are at risk


@remembered
def ending_table(ordered: SortedScores, follow_up: FollowUp) -> EndingTable:
    distinct, ticks = follow_up.times, np.array(ticks_of(follow_up))
    times = distinct
    if len(distinct) > MOST_TIMES:  # half go where the cases are, and half keep a thin tail in its shape
        by_rank = np.linspace(0, len(distinct) - 1, MOST_TIMES // 2).round().astype(int)
        by_time = distinct.searchsorted(np.linspace(distinct[0], distinct[-1], MOST_TIMES // 2))
        times = distinct[np.union1d(by_rank, by_time)]
    cell = follow_up.truth.astype(np.int32) * len(times) + times.searchsorted(distinct).take(follow_up.steps)
    last_tick = (ticks.searchsorted(distinct, "right") - 1).take(follow_up.steps)
    return EndingTable(
        times,
        SplitSums.of(ordered.order, cell, follow_up.mass, ENDINGS * len(times)),
        SplitSums.of(ordered.order, last_tick, follow_up.frequency, len(ticks)),
    )


class Incidence(NamedTuple):
    """Of one side. The curve steps to each of `risks` at its time, and ends with the longest follow-up on that side."""

    times: Array
    risks: Array
    at_risk: list[int]  # cases, at each tick of the time axis


def incidences(cut: Cut, follow_up: FollowUp) -> list[Incidence]:
    """Of the flagged cases, and of the others."""
    ordered = cut.model.ordered
    table = ending_table(ordered, follow_up)
    # Censored cases make no step in the cut's own sweep, so its index does not tell their side.
    flagged = int(
        ordered.keys.searchsorted(highest_score_within(ordered.sign * cut.value, ordered.keys.dtype), "right")
    )
    sides = []
    for sums, cases in zip(table.endings.around(flagged), table.last_ticks.around(flagged), strict=True):
        endings = sums.reshape(ENDINGS, -1)
        occurs = endings.any(axis=0)
        risks = cumulative_incidence(endings[:, occurs]) if occurs.any() else np.empty(0)
        sides.append(Incidence(table.times[occurs], risks, cases[::-1].cumsum()[::-1].astype(int).tolist()))
    return sides
