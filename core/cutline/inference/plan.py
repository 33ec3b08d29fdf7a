"""The bootstrap, for what has no influences: thresholds that a rule chooses, and the band of a smooth curve.

The cases, or whole IDs, are dealt at random into at most `GROUPS` groups, and it is the groups that are drawn. They
are as independent as the cases were, so the cost of a resample does not grow with the data. The seed alone fixes how
often each group is drawn, so all models, metrics and subgroups share one plan.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cutline.inference.merging import totals_by_code
from cutline.inference.result import Interval, Procedure, Reason, Technique
from cutline.inference.single import why_too_few_ids
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics.sample import BinarySample, Sample
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Tally

GROUPS, BATCH = 500, 250


class Plan(NamedTuple):
    by_group: list[Tally]  # for each model, of shape (groups, thresholds)
    method: Method

    @classmethod
    def of(cls, sample: Sample, models: Sequence[tuple[Array, Sweep]], method: Method) -> "Plan":
        """Each model comes as its scores, and a thinning of its sweep to some hundreds of steps."""
        groups = min(sample.clusters, GROUPS)
        sizes = [2 * sweep.tally.last for _, sweep in models]
        lots = _lots(sample, models, sizes, groups, np.random.default_rng([method.seed, 0]))
        exact = np.float32 if sample.n < 2**22 and sample.weight is None else np.float64
        tallies = []
        for cells, size in zip(lots.cells, sizes, strict=True):
            places = lots.group * size + cells
            table: Array = np.bincount(places, lots.mass, groups * size).reshape(groups, size)
            if sample.weight is not None:  # multiples of one power of two add up exactly, in any order
                step = 2.0 ** (math.frexp(sample.total)[1] - 44)
                table = np.ceil(table / step) * step
            tally = Tally.of_cells(table.astype(exact))
            if lots.amount is not None:
                amounts = lots.amount if lots.mass is None else lots.amount * lots.mass
                found = Tally.of_cells(np.bincount(places, amounts, groups * size).reshape(groups, size))
                tally = Tally(tally.tp, tally.fp, found.tp)
            tallies.append(tally)
        return cls(tallies, method)

    @property
    def groups(self) -> int:
        return len(self.by_group[0].tp)

    def resamples(self, progress: Progress) -> Iterator[tuple[Array, list[Tally]]]:
        """In batches: how often each group was drawn, of shape (resamples, groups), and each model's tallies."""
        random, groups = np.random.default_rng([self.method.seed, 1]), self.groups
        for done in range(0, self.method.resamples, BATCH):
            progress(done / self.method.resamples)
            size = min(BATCH, self.method.resamples - done)
            picks = random.integers(groups, size=(size, groups)) + groups * np.arange(size)[:, None]
            drawn = np.bincount(picks.ravel(), minlength=size * groups).reshape(size, groups)
            drawn = drawn.astype(self.by_group[0].tp.dtype)
            tallies = [
                Tally(drawn @ own.tp, drawn @ own.fp, None if own.amount is None else drawn @ own.amount)
                for own in self.by_group
            ]
            yield drawn, tallies


class _Lots(NamedTuple):
    """A lot is some cases that are alike, and in one group. Each array has shape (lots,)."""

    group: Array
    cells: list[Array]  # for each model, the place in `Tally.cells`
    mass: Array | None
    amount: Array | None  # of one of its cases


def _lots(
    sample: Sample, models: Sequence[tuple[Array, Sweep]], shape: list[int], groups: int, random: np.random.Generator
) -> _Lots:
    """`shape` has each model's number of cells. Dealing in the order of the cells makes that of the rows irrelevant."""
    amounts = sample.at_stake if isinstance(sample, BinarySample) and sample.amount is not None else None
    are_alike_in_a_cell = sample.is_plain and amounts is None
    mass: Array | None
    if are_alike_in_a_cell and len(models) == 1:  # its tally has the cases in each cell already
        cells, mass = [np.arange(shape[0])], models[0][1].tally.cells()
    else:
        cells, mass = [sweep.cell_of_each(sample.truth, scores) for scores, sweep in models], sample.mass
    if sample.cluster is not None:
        return _Lots((random.permutation(sample.clusters) % groups).take(sample.cluster), cells, mass, amounts)
    if are_alike_in_a_cell:
        kinds, sizes = totals_by_code(np.ravel_multi_index(cells, shape), mass, math.prod(shape))
        kind, group, cases = _dealt(sizes, groups, random)
        return _Lots(group, [own.take(kind) for own in np.unravel_index(kinds, shape)], cases, None)
    weight = np.ones(sample.rows) if sample.weight is None else sample.weight
    place = np.ravel_multi_index(cells, shape) + weight / (2 * weight.max())  # by cell, and within that by weight
    order = place.argsort() if amounts is None else np.lexsort([amounts, place])
    sizes = np.ones(sample.rows, dtype=int) if sample.frequency is None else sample.frequency.take(order)
    kind, group, cases = _dealt(sizes, groups, random)
    rows = order.take(kind)
    amounts = None if amounts is None else amounts.take(rows)
    return _Lots(group, [own.take(rows) for own in cells], cases * weight.take(rows), amounts)


def _dealt(sizes: Array, groups: int, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """So many cases of each kind, dealt into groups: a kind, a group and a number of cases for each lot."""
    large = np.flatnonzero(sizes > groups)
    single = np.repeat(np.arange(len(sizes)), np.where(sizes > groups, 0, sizes))
    shared_out = random.multinomial(sizes[large], np.full(groups, 1 / groups))
    return (
        np.r_[single, large.repeat(groups)],
        np.r_[random.permutation(len(single)) % groups, np.tile(np.arange(groups), len(large))],
        np.r_[np.ones(len(single)), shared_out.ravel()],
    )


def range_of(draws: Array, sample: Sample, method: Method, technique: Technique) -> Interval:
    """The middle of the resamples. Those that are NaN are skipped, and counted."""
    if lack := why_too_few_ids(sample):
        return Interval(reason=lack)
    defined = draws[~np.isnan(draws)]
    procedure = Procedure(technique, len(draws), len(draws) - len(defined)).on(sample)
    if not len(defined):
        return Interval(method=procedure, reason=Reason("it is undefined in every resample"))
    low, high = map(float, np.quantile(defined, [(1 - method.confidence) / 2, (1 + method.confidence) / 2]))
    if low == high:
        return Interval(method=procedure, reason=Reason("the resamples do not vary, which does not make it certain"))
    return Interval(low, high, procedure)
