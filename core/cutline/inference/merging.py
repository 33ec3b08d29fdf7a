"""Rows that have the same influence are merged, so that a variance takes one pass over a few kinds of row."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutline.remembering import remembered
from cutline.statistics.estimators import Partition
from cutline.statistics.sample import Adjustment, Sample
from cutline.statistics.tally import Array


class Merged(NamedTuple):
    """A sample with its rows merged where they are alike."""

    cells: Sequence[Array | None] | None  # for each estimate, the cell of each row, or None where they are its cells
    frequency: Array | None
    weight: Array | None = None
    cluster: Array | None = None
    alike: Array | None = None  # as `Sample.alike`
    copies: Array | None = None  # for each cluster, how many it stands for
    adjustment: Adjustment | None = None


def merged_rows(sample: Sample, cells: Sequence[Partition | None]) -> Merged:
    """`cells` has each estimate's `Influence.cells`. Where those allow no merging, the rows stay as they are."""
    known = [own for own in cells if own is not None]
    if len(known) == len(cells):
        if len(known) == 1 and sample.is_plain:
            return Merged([None], known[0].totals)
        if all(own.is_table for own in known) and sample.weight is None:
            return _merged_without_weights(known[-1], *known[:-1])
        if all(own.is_table for own in known) and sample.cluster is None:
            return _merged_with_weights(known[-1], *known[:-1])
    alike = None if sample.cluster is None else sample.alike
    return Merged(None, sample.frequency, sample.weight, sample.cluster, alike, adjustment=sample.adjustment)


@remembered
def _merged_with_weights(last: Partition, *others: Partition) -> Merged:
    """The rows of a cell become so many cases of one weight, with the same sum of weights and of their squares."""
    sample, tables = last.sample, (*others, last)
    adjustment, shape, cells = sample.adjustment, [len(own.totals) for own in tables], [own.of_rows() for own in tables]
    if adjustment:
        shape, cells = [*shape, adjustment.stages], [*cells, adjustment.stage]
    given, mass = sample.sampling_weight, sample.sampling_mass
    codes, kinds = np.ravel_multi_index(cells, shape), None
    if math.prod(shape) > 4 * len(codes):
        kinds, codes = np.unique(codes, return_inverse=True)
    totals = np.bincount(codes, mass)
    occurring = np.flatnonzero(totals)
    totals = totals[occurring]
    unit = np.ones(len(totals)) if given is None else np.bincount(codes, given * mass)[occurring] / totals
    places = np.unravel_index(occurring if kinds is None else kinds, shape)
    if adjustment is None:
        return Merged(places, totals / unit, unit)
    weight = unit * np.bincount(codes, sample.mass)[occurring] / totals
    return Merged(places[:-1], totals / unit, weight, adjustment=adjustment._replace(given=unit, stage=places[-1]))


@remembered
def _merged_without_weights(last: Partition, *others: Partition) -> Merged:
    """All metrics of the same tables share this one pass over the rows."""
    sample, tables = last.sample, (*others, last)
    shape = [len(table.totals) for table in tables]
    cells = [table.of_rows() for table in tables]
    if sample.cluster is None:
        kinds, frequency = totals_by_code(np.ravel_multi_index(cells, shape), sample.frequency, math.prod(shape))
        return Merged(np.unravel_index(kinds, shape), frequency)
    # Most clusters fill the cells as some other does. Sums of random marks find those, and one stands for all.
    random = np.random.default_rng(0)
    marks = math.prod(
        (2 * random.integers(2**62, size=size) + 1).take(own) for own, size in zip(cells, shape, strict=True)
    )
    frequency = np.ones(sample.rows, dtype=np.int64) if sample.frequency is None else sample.frequency
    patterns = np.zeros(sample.clusters, dtype=np.int64)
    np.add.at(patterns, sample.cluster, marks * frequency)
    _, examples, copies = np.unique(patterns, return_index=True, return_counts=True)
    numbers = np.full(sample.clusters, -1)
    numbers[examples] = np.arange(len(examples))
    rows = np.flatnonzero((cluster := numbers.take(sample.cluster)) >= 0)
    return Merged([own[rows] for own in cells], frequency[rows], None, cluster[rows], sample.alike[rows], copies)


def totals_by_code(codes: Array, frequency: Array | None, possible: int) -> tuple[Array, Array]:
    """The codes that occur, in order, and the number of cases with each."""
    if possible <= 4 * len(codes):
        totals = np.bincount(codes, frequency).astype(np.int64)
        return np.flatnonzero(totals), totals[totals > 0]
    kinds, kind_of_row = np.unique(codes, return_inverse=True)
    return kinds, np.bincount(kind_of_row, frequency).astype(np.int64)
