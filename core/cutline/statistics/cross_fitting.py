"""Folds that owe nothing to the order of the rows, and the fits that leave each one out."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from cutline.statistics.logistic import Fit, Problem
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Array

FOLDS = 10


class Dealt(NamedTuple):
    fold: Array  # of each row
    order: Array  # of the rows, by their contents, so that sums round alike however the file is sorted


def _mixed(numbers: Array) -> Array:
    """SplitMix64's finaliser: 64 bits that look random."""
    bits = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(bits ^ (bits >> np.uint64(31)))


def _ranks(values: Array) -> Array:
    """Ties share one. `np.unique` would fill new memory under the interpreter's lock, and stall the window."""
    in_order = values[order := values.argsort()]
    rises = np.r_[False, in_order[1:] != in_order[:-1]].astype(np.uint64)
    ranks: Array = np.empty_like(rises)
    ranks[order] = rises.cumsum(out=rises)
    return ranks


def deal(sample: BinarySample, terms: Array, seed: int, others: Callable[[], Iterable[Array]]) -> Dealt:
    """IDs, or else rows, are shuffled by a seeded hash of their ranks, and dealt out class by class.

    Those that tie in every term and in their outcome are told apart by their weight, and then by `others`.
    """

    def by_unit(values: Array) -> Array:
        if sample.cluster is None:
            return values
        sums = np.zeros(sample.clusters, values.dtype)
        np.add.at(sums, sample.cluster, values)
        return sums

    marks = _mixed(2 * seed + sample.truth.astype(np.int64))
    for term in terms:
        marks = _mixed(marks + _ranks(term))
    has_positive, has_negative = (by_unit(sample.is_of(own).astype(np.int64)) > 0 for own in (True, False))
    stratum = (2 * has_positive + (has_positive != has_negative)).astype(np.uint64)
    keys = stratum << np.uint64(62) | _mixed(by_unit(marks)) >> np.uint64(2)
    order = keys.argsort()
    if not np.diff(keys[order]).all():
        further = np.zeros(sample.rows, np.uint64)
        for column in others():
            further = _mixed(further + np.nan_to_num(column.astype(float)).view(np.uint64))
        mass = np.ones(sample.rows) if sample.mass is None else sample.mass / sample.mass.max()
        order = np.lexsort((by_unit(further), by_unit(mass).round(9), keys))
    place = np.empty(len(order), np.int64)
    place[order] = np.arange(len(order))
    if sample.cluster is None:
        return Dealt(place % FOLDS, order)
    return Dealt(place[sample.cluster] % FOLDS, np.lexsort((marks, place[sample.cluster])))


def fit_without(problem: Problem, whole: Fit, truth: Array, mass: Array, held_out: Array) -> Fit:
    """Each class keeps its total weight.

    Otherwise a fold with more positives would get lower risks, and the pooled risks would rank the cases too badly.
    """
    kept, classes = np.where(held_out, 0, mass), truth.view(np.uint8)
    factors = np.bincount(classes, mass, 2) / np.bincount(classes, kept, 2)
    return problem.fit(kept * factors.take(classes), whole)
