"""Whether a column tells two sets of rows apart, as evidence for a question."""

import math
from typing import NamedTuple

import numpy as np

from cutline.statistics.ranking import roc_auc
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array

LEAST_AREA, STANDARD_ERRORS = 0.62, 3
MOST_ROWS = 20_000  # to judge it on


class Separation(NamedTuple):
    area: float  # the chance that a case of the first set has the higher value
    error: float  # of the area, if the sets do not differ

    @property
    def is_beyond_chance(self) -> bool:
        return abs(self.area - 0.5) > STANDARD_ERRORS * self.error

    @property
    def is_marked(self) -> bool:
        return self.is_beyond_chance and abs(self.area - 0.5) > LEAST_AREA - 0.5


def separation(values: Array, first: Array, second: Array, counts: Array | None) -> Separation:
    """`first` and `second` are masks. Rows without a value or a case are passed over."""
    usable = ~np.isnan(values) if counts is None else ~np.isnan(values) & (counts > 0)
    sides = [np.flatnonzero(side & usable) for side in (first, second)]
    ours, theirs = (len(side) if counts is None else int(counts[side].sum()) for side in sides)
    if not (ours and theirs):
        return Separation(0.5, math.inf)
    rows = np.concatenate([side[:: len(side) // MOST_ROWS + 1] for side in sides])
    frequency = np.ones(len(rows), dtype=np.int64) if counts is None else counts[rows]
    area = float(roc_auc(Sweep.of(first[rows], values[rows], frequency).tally))
    return Separation(area, math.sqrt((ours + theirs + 1) / (12 * ours * theirs)))  # Mann and Whitney's
