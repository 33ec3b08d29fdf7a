"""From the cases' influences to a variance, and to what clusters do to it.

Intervals are made as for independent cases, and then widened by a design effect. So every method allows for IDs in
the same way, and one repeated ID changes little and narrows nothing.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeGuard

import numpy as np

from cutline.inference.merging import Merged, merged_rows
from cutline.progress import Progress
from cutline.statistics.estimators import UNSEEN_CASES, Influence, summed
from cutline.statistics.intervals import critical_t, critical_z
from cutline.statistics.sample import BinarySample, Sample
from cutline.statistics.significance import normal_p, student_p
from cutline.statistics.tally import Array, chunks, ratio

# These were set by tests/benchmarks/simulation.py.
CAUTION = 2.0  # how many informative IDs the worst case counts for
UNSEEN_SKEW = 1.5  # a sample's skewness falls short of its population's, and is multiplied by this


class Spread(NamedTuple):
    """Of one estimate, or of a second less the first."""

    total: float  # the sum of the influences
    variance: float  # were the cases independent
    skewness: float  # of the estimate, not of one case
    informative: float  # about how many units the variance rests on
    degrees: float  # Satterthwaite's degrees of freedom
    design_effect: float  # 1 or more
    first_variance: float  # of the first estimate,
    covariance: float  # and its covariance with the difference


class _Sums(NamedTuple):
    """Over the cases, of the influences on the estimate or the difference."""

    total: float
    squares: float
    cubes: float
    fourths: float
    as_copies: float  # what `squares` would be by cluster, were the cases that could be copies just that
    first_squares: float  # of those on the first estimate
    cross: float  # of the products of the two


def spread_of(progress: Progress, sample: Sample, influences: Sequence[Influence], slopes: Sequence[float]) -> Spread:
    """Of one or two influences, each multiplied by its slope."""
    merged = merged_rows(sample, [influence.cells for influence in influences])
    sums, size = np.zeros(len(_Sums._fields)), 0.0
    by_cluster = np.zeros(0 if merged.cluster is None else int(merged.cluster.max()) + 1)
    with np.errstate(all="ignore"):
        for rows, first, change in _by_chunk(progress, sample, merged, influences, slopes):
            size = size or _size_of(change)
            if size not in (0, 1):
                first, change = first / size, change / size
            if merged.cluster is not None:
                of_rows = change if merged.frequency is None else change * merged.frequency[rows]
                np.add.at(by_cluster, merged.cluster[rows], of_rows)
            counts = _counts(merged, rows)
            counted, squared = change if counts is None else change * counts, change * change
            squares = squared if counts is None else counted * change
            as_copies = 0 if merged.alike is None else squares @ merged.alike[rows]
            sums[0] += summed(counted, rows, None)
            sums[1:5] += np.array([counted @ change, squares @ change, squares @ squared, as_copies])
            if len(influences) > 1:
                sums[5:] += (first if counts is None else first * counts) @ first, counted @ first
        if len(influences) == 1:
            sums[5:] = sums[1]
        return _spread(sample, _Sums(*sums), np.float64(size or 1), by_cluster, merged.copies)


def of_each_row(sample: Sample, influence: Influence) -> Array:
    """Shape (rows,): how much a case of each moves the estimate."""
    merged = Merged(None, sample.frequency, sample.weight, adjustment=sample.adjustment)
    with np.errstate(all="ignore"):
        of = _weighted(influence, None if influence.cells is None else influence.cells.of_rows(), merged, sample.rows)
        return np.concatenate([of(rows) for rows in chunks(sample.rows)])


def may_lack_heavy_cases(sample: Sample) -> TypeGuard[BinarySample]:
    return isinstance(sample, BinarySample) and any(sample.lacking_weights)


def lacking_errors(sample: Sample, influence: Influence) -> Array:
    """The standard errors, downwards and upwards, from heavy cases that a class may have and the sample lack.

    For each unit of their excess weight, they move the estimate as far as the furthest case of their class does.
    """
    squares = np.zeros(2)
    if may_lack_heavy_cases(sample):
        with np.errstate(all="ignore"):
            rows = slice(0, sample.rows)
            values = influence.of(rows if influence.cells is None else influence.cells.of_rows())
            if influence.unadjusted and sample.adjustment:
                values = values + influence.unadjusted(rows) * ratio(sample.adjustment.given, sample.weight)
            for is_positive, weight in zip((True, False), sample.lacking_weights, strict=True):
                own = values.compress(sample.is_of(is_positive))
                squares += (weight * np.array([own.min(initial=0), own.max(initial=0)])) ** 2
    return np.sqrt(UNSEEN_CASES * squares)


def _size_of(influences: Array) -> float:
    """What to divide them by, so that their fourth powers stay within floats; 0 where they do not tell."""
    largest = float(np.abs(influences).max())
    return 1.0 if 1e-40 < largest < 1e40 else largest


def _spread(sample: Sample, sums: _Sums, size: float, by_cluster: Array, copies: Array | None) -> Spread:
    total, squares, cubes, fourths, as_copies, first_squares, cross = sums
    if not squares > 1e-16 * first_squares:  # what is left of a difference is only rounding
        design_effect = 1.0 if sample.cluster is None else _mean_alike(sample)
        return Spread(0, float(squares), 0, 0, math.inf, design_effect, first_squares * size**2, 0)
    informative, skewness, design_effect = squares**2 / fourths, cubes / squares**1.5, 1.0
    degrees = _satterthwaite(informative, sample.n)
    if sample.cluster is not None:
        between = by_cluster**2 if copies is None else by_cluster**2 * copies
        ids = np.nan_to_num(between.sum() ** 2 / (between @ by_cluster**2))  # the informative ones
        # The design effect that the sample shows.
        seen = between.sum() / squares * (1 - 1 / sample.n) / (1 - 1 / max(sample.clusters, 2))
        seen += max(seen - 1, 0) / max(ids, 1)  # it is itself uncertain, as Student's t would allow for
        # A few IDs cannot show how alike their cases are, and so are partly taken to hold copies.
        worst = max(as_copies / squares, seen)
        design_effect = max((ids * seen + CAUTION * worst) / (ids + CAUTION), 1)
        of_ids = np.nan_to_num(between @ by_cluster / between.sum() ** 1.5)
        if of_ids * skewness > skewness * skewness:  # by ID it is skewed the same way, and more
            skewness = of_ids
        informative = min(informative, ids)
        degrees = min(degrees, _satterthwaite(ids, sample.clusters))
    scaled = total * size, squares * size**2, skewness, informative, degrees, design_effect
    return Spread(*map(float, (*scaled, first_squares * size**2, cross * size**2)))


def reaches(confidence: float, degrees: float, skewness: float) -> tuple[float, float]:
    """How many standard errors an interval extends below and above its estimate.

    A sample that lacks its share of a long tail also has too small a variance, so the interval reaches further that
    way, by Cornish and Fisher's correction.
    """
    z, t = critical_z(confidence), critical_t(confidence, degrees)
    lean = UNSEEN_SKEW * skewness * (2 * z * z + 1) / 6
    return max(t, z - lean), max(t, z + lean)


def p_within_reach(errors: float, degrees: float, skewness: float) -> float:
    """The p of an estimate so many standard errors from zero: the level at which `reaches` just gets there."""
    lean = UNSEEN_SKEW * max(-skewness if errors > 0 else skewness, 0) / 6
    left = max(abs(errors) - lean, 0)
    z = 2 * left / (1 + math.sqrt(1 + 8 * lean * left))  # solves z + lean * (2z² + 1) = |errors|
    return max(student_p(errors, 1, degrees), normal_p(z, 1))


def _satterthwaite(informative: float, units: int) -> float:
    return max(min(2 / max(1 / max(informative, 1) - 1 / units, 1e-300), units - 1), 1)


def _mean_alike(sample: Sample) -> float:
    return float(np.average(sample.alike, weights=sample.frequency))


def _counts(merged: Merged, rows: slice) -> Array | None:
    """The cases that each of these rows stands for."""
    if merged.frequency is None:
        return None
    if merged.copies is None or merged.cluster is None:
        return merged.frequency[rows]
    return np.asarray(merged.frequency[rows] * merged.copies[merged.cluster[rows]])


def _by_chunk(
    progress: Progress, sample: Sample, merged: Merged, influences: Sequence[Influence], slopes: Sequence[float]
) -> Iterator[tuple[slice, Array, Array]]:
    """Some rows, the first influence on them, and the influence on the estimate or the difference."""
    cells: Sequence[Array | None]
    cells = merged.cells or [None if own.cells is None else own.cells.of_rows() for own in influences]
    size = sample.rows if merged.frequency is None else len(merged.frequency)
    each = [_weighted(influence, own, merged, size) for influence, own in zip(influences, cells, strict=True)]
    for rows in chunks(size):
        progress(rows.start / size)
        first, *second = (of(rows) if slope == 1 else of(rows) * slope for of, slope in zip(each, slopes, strict=True))
        change = second[0] - first if second else first
        yield rows, first, change


def _weighted(influence: Influence, cells: Array | None, merged: Merged, size: int) -> Callable[[slice], Array]:
    """For some rows, how much a case of each moves the estimate: by its weight, and through the others' weights."""

    def by_weight(rows: slice) -> Array:
        values = influence.of(rows if cells is None else cells[rows])
        return values if merged.weight is None else values * merged.weight[rows]

    if merged.adjustment is None or influence.is_adjusted:
        return by_weight
    given, stage, stages, correction = merged.adjustment
    direct, sums = np.empty(size), np.zeros(stages)
    for rows in chunks(size):
        direct[rows] = own = by_weight(rows)
        sums += np.bincount(stage[rows], own if merged.frequency is None else own * merged.frequency[rows], stages)
    by_stage = correction(sums)

    def in_all(rows: slice) -> Array:
        further = by_stage.take(stage[rows])
        if influence.unadjusted:
            further += influence.unadjusted(rows)
        return np.asarray(direct[rows] + (further if given is None else further * given[rows]))

    return in_all


def unseen_variances(influences: Sequence[Influence], slopes: Sequence[float]) -> Array:
    """What coarseness, or the unseen cases of tables, add to `variance`, `first_variance` and `covariance`."""
    tables = [slope * own.table for own, slope in zip(influences, slopes, strict=True) if own.table is not None]
    if not tables:
        squares = [(slope * own.coarseness) ** 2 for own, slope in zip(influences, slopes, strict=True)]
        return np.array([sum(squares), squares[0], -squares[0]])
    squares = [(table**2).mean() for table in tables]
    if len(tables) == 1:
        return np.full(3, UNSEEN_CASES * squares[0])
    # An unseen case gets each pair of answers with the same chance.
    product = (tables[0].mean(axis=1) * tables[1].mean(axis=1)).mean()
    return np.asarray(2 * UNSEEN_CASES * np.array([sum(squares) - 2 * product, squares[0], product - squares[0]]))
