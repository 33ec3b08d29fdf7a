"""How a chosen threshold does on cases that had no part in choosing it.

Each resample chooses again, and is judged on the cases that it left out. The cases stay in the order of the sweep.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.progress import Progress
from cutline.statistics.bootstrap import CELLS_PER_BATCH
from cutline.statistics.multinomial import Multinomial
from cutline.statistics.rules import UNMET
from cutline.statistics.tally import Array, Tally, Values, ratio

Draw = Callable[[np.random.Generator, int], tuple[Array, Array]]


class Slots(NamedTuple):
    """What is drawn: first the positives' slots, then the negatives', each in the order of the sweep."""

    flagged: Tally  # how many slots of each class every index of the sweep flags
    draw: Draw  # for each resample and slot, the cases drawn and the cases left out


def single_cases(tally: Tally) -> Slots:
    multinomial = Multinomial(np.ones(int(tally.flagged[-1]), dtype=np.int64))

    def draw(random: np.random.Generator, resamples: int) -> tuple[Array, Array]:
        drawn = multinomial.draw(random, resamples)
        return drawn, drawn == 0

    return Slots(tally, draw)


def whole_cells(tally: Tally) -> Slots:
    """For large samples: how many of a cell's cases the draws miss is close to normal."""
    sizes, multinomial = tally.cells(), Multinomial(tally.cells())

    def draw(random: np.random.Generator, resamples: int) -> tuple[Array, Array]:
        drawn = multinomial.draw(random, resamples)
        chance = 1 / np.maximum(sizes, 1)
        missed = (1 - chance) ** drawn
        spread = np.sqrt(np.maximum(sizes * (1 - chance) * missed * (1 - (1 + drawn * chance) * missed), 0))
        return drawn, np.clip(random.normal(sizes * missed, spread), 0, sizes)

    steps = np.arange(tally.last + 1)
    return Slots(Tally(steps, steps), draw)


def whole_ids(tally: Tally, cells: Array, counts: Array | None, ids: Array) -> Slots:
    order = np.lexsort((ids, cells))
    ids, weights = ids[order], 1 if counts is None else counts[order]
    multinomial = Multinomial(np.ones(int(ids.max()) + 1, dtype=np.int64))

    def draw(random: np.random.Generator, resamples: int) -> tuple[Array, Array]:
        drawn = multinomial.draw(random, resamples).take(ids, axis=1)
        return drawn * weights, (drawn == 0) * weights

    return Slots(Tally.of_cells(np.bincount(cells, minlength=2 * tally.last)), draw)


def out_of_bag(
    progress: Progress, slots: Slots, candidates: Array, pick: Callable[[Tally], Values], resamples: int, seed: int
) -> Array:
    """For each resample: the index chosen, and the sensitivity and specificity there on the cases left out.

    `pick` sees the tally at the `candidates` alone, which are indices that run from the first to the last.
    """
    random, flagged = np.random.default_rng(seed), slots.flagged
    positives, width = int(flagged.positives), int(flagged.flagged[-1])
    batch, found = max(1, 2 * CELLS_PER_BATCH // width), []
    ends = np.stack([flagged.tp[candidates], positives + flagged.fp[candidates]])
    for done in range(0, resamples, batch):
        progress(done / resamples)
        drawn, left = slots.draw(random, size := min(batch, resamples - done))
        # One running total over the whole batch lets one search serve all its resamples.
        running = np.zeros(size * width + 1, dtype=drawn.dtype if drawn[0].sum() * size < 2**31 else np.int64)
        np.cumsum(drawn.ravel(), dtype=running.dtype, out=running[1:])
        starts: Array = (np.arange(size) * width)[:, None] + [0, positives]
        totals = running.take(starts[:, :1, None] + ends) - running[starts][..., None]
        tally = Tally(totals[:, 0], totals[:, 1])
        picked = pick(tally)
        # The threshold is the score of the last case drawn, not of a case left out that lies just beyond it.
        reached = running[starts] + np.stack(tally.matrix(picked)[:2], axis=1)
        last = np.maximum(running.searchsorted(reached) - starts, 0)
        index = np.maximum(flagged.tp.searchsorted(last[:, 0]), flagged.fp.searchsorted(last[:, 1]))
        cuts = starts + np.stack([flagged.tp[index], flagged.fp[index]], axis=1)
        tp, fn, fp, tn = _sums_between(left.ravel(), np.stack([starts, cuts], axis=2).ravel()).reshape(size, 4).T
        results = np.stack([index, ratio(tp, tp + fn), ratio(tn, fp + tn)], axis=1)
        found.append(np.where((picked == UNMET)[:, None], np.nan, results))
    return np.concatenate(found)


def _sums_between(values: Array, starts: Array) -> Array:
    stops = [*starts[1:].tolist(), len(values)]
    total = np.count_nonzero if values.dtype == bool else np.sum
    return np.array(
        [total(values[start:stop]) for start, stop in zip(starts.tolist(), stops, strict=True)], dtype=float
    )
