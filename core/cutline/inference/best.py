"""Which of several models could be the best: Hsu's comparisons with the best.

A model is ruled out where another leads it by more standard errors than the luckiest of all its rivals would, were
they all as good as it is. That can happen to the truly best model only so often, however many the rivals are.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from cutline.inference.paired import scale_for
from cutline.inference.spread import Spread, of_each_row, spread_of
from cutline.progress import Progress
from cutline.statistics.estimators import UNSEEN_CASES, Estimator, Influence
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array

DRAWS = 4000  # for a critical value: its level is then off by about 0.3 points
CELLS_KEPT = 2**24  # of all models' influences together


class Contest(NamedTuple):
    """Estimates on a scale on which they are about normal."""

    centres: Array  # shape (models,)
    covariance: Array  # shape (models, models)
    variances: Array  # of each difference; at least what the covariance implies
    degrees: Array  # of freedom, for each difference


def _of_differences(covariance: Array) -> Array:
    own = covariance.diagonal()
    both = own[:, None] + own
    variances = both - 2 * covariance
    return np.where(variances > 1e-12 * both, variances, 0)  # less is rounding


def contest_of_folds(values: Array, inflation: float) -> Contest:
    """`values` has shape (models, folds), and `inflation` takes their variance to that of their mean."""
    covariance = np.atleast_2d(np.cov(values)) * inflation
    degrees = np.full(covariance.shape, values.shape[1] - 1.0)
    return Contest(values.mean(axis=1), covariance, _of_differences(covariance), degrees)


class Influences:
    """Takes the models one at a time, and keeps only what their covariance needs.

    Where all influences would take too much memory, the rows are added up in a fixed number of bins, each with a
    random sign. With 500 models that changes the standard error of any difference by about 0.4%.
    """

    def __init__(self, sample: Sample, models: int) -> None:
        self._sample, most = sample, max(CELLS_KEPT // models, 1)
        self._by_row = np.zeros((models, min(sample.rows, most)))
        self._by_id = np.zeros((models, 0 if sample.cluster is None else min(sample.clusters, most)))
        self._signs = np.random.default_rng(0).choice([-1.0, 1.0], sample.rows if sample.rows > most else 0)
        self._centres, self._degrees, self._coarseness = np.zeros((3, models))
        self._tables: dict[int, tuple[float, Array]] = {}
        self._example: Estimator | None = None

    def add(self, progress: Progress, at: int, estimator: Estimator) -> None:
        """Several threads may do this at once."""
        sample, influence = self._sample, estimator.influence()
        values = of_each_row(sample, influence)
        counts = sample.frequency
        self._keep(self._by_row[at], values if counts is None else values * np.sqrt(counts))
        if sample.cluster is not None:
            self._keep(self._by_id[at], np.bincount(sample.cluster, values if counts is None else values * counts))
        self._example = self._example or estimator
        self._centres[at] = estimator.centre
        self._degrees[at] = _degrees(estimator, spread_of(progress, sample, [influence], [1]))
        self._note_unseen(at, influence)

    def _note_unseen(self, at: int, influence: Influence) -> None:
        if influence.table is None:
            self._coarseness[at] = influence.coarseness
        else:
            self._tables[at] = float((influence.table**2).mean()), influence.table.mean(axis=1)

    def _keep(self, bins: Array, values: Array) -> None:
        if len(values) <= len(bins):
            bins[: len(values)] = values
            return
        for start in range(0, len(values), len(bins)):
            own = values[start : start + len(bins)]
            bins[: len(own)] += own * self._signs[start : start + len(own)]

    def contest(self, places: Sequence[int]) -> Contest:
        """Among some of those that were added."""
        assert self._example is not None
        among, centres = np.ix_(places, places), self._centres[places]
        scale = scale_for(self._example, centres.tolist())
        slopes = np.array([scale.slope(centre) for centre in centres])
        stretch, unseen = np.outer(slopes, slopes), self._unseen(places)
        covariance = (self._by_row.dot(self._by_row.T)[among] + unseen) * stretch
        variances = _of_differences(covariance)
        if self._sample.cluster is not None:  # IDs never make a difference surer than independent cases would
            ids = self._sample.clusters
            by_id = self._by_id.dot(self._by_id.T)[among] * ids / max(ids - 1, 1)
            covariance = (by_id + unseen * self._sample.n / ids) * stretch
            variances = np.maximum(variances, _of_differences(covariance))
        degrees = np.minimum.outer(self._degrees[places], self._degrees[places])
        return Contest(np.array([scale.stretched(centre) for centre in centres]), covariance, variances, degrees)

    def _unseen(self, places: Sequence[int]) -> Array:
        """The covariance that gives each pair what `unseen_variances` does."""
        if not all(at in self._tables for at in places):
            return np.diag(self._coarseness[places] ** 2)
        squares, means = (np.array(own) for own in zip(*(self._tables[at] for at in places), strict=True))
        products = means @ means.T / means.shape[1]
        np.fill_diagonal(products, squares)
        return np.asarray(2 * UNSEEN_CASES * products)


def _degrees(estimator: Estimator, spread: Spread) -> float:
    sample = estimator.sample
    if estimator.is_counted and sample.weight is None:  # the unseen cases already allow for small counts
        return math.inf if sample.cluster is None else max(sample.clusters - 1, 1)
    return spread.degrees


def could_be_best(progress: Progress, contest: Contest, better: int, confidence: float, seed: int) -> Array:
    """Shape (models,). A difference without a variance rules nobody out."""
    centres, covariance, variances, degrees = contest
    with np.errstate(all="ignore"):
        leads = better * (centres - centres[:, None]) / np.sqrt(variances)  # of the column's model over the row's
    leads[~((variances > 0) & np.isfinite(leads))] = -np.inf
    alone, tails = special.ndtri(confidence), np.ones(leads.shape)
    ahead = leads > min(alone, 0)
    tails[ahead] = special.stdtr(np.minimum(degrees[ahead], 1e9), -leads[ahead])
    worst = -special.ndtri(tails.min(axis=1))  # each model's largest deficit, as a normal deviate
    # The critical value lies between that for one rival and Bonferroni's, so only some models need it.
    kept = worst <= alone
    in_doubt = np.flatnonzero(~kept & (worst <= -special.ndtri((1 - confidence) / max(len(centres) - 1, 1))))
    if len(in_doubt):
        draws, implied = _draws(covariance, seed), _of_differences(covariance)
        for done, at in enumerate(in_doubt):
            progress(done / len(in_doubt))
            rivals = np.flatnonzero(implied[at] > 0)
            luckiest = ((draws[rivals] - draws[at]) / np.sqrt(implied[at, rivals])[:, None]).max(axis=0, initial=0)
            kept[at] = worst[at] <= np.quantile(luckiest, confidence)
    return np.asarray(kept)


def _draws(covariance: Array, seed: int) -> Array:
    """Shape (models, DRAWS), normal with this covariance, which may be singular."""
    sizes, axes = np.linalg.eigh(np.nan_to_num(covariance, posinf=0, neginf=0))
    root = (axes * np.sqrt(sizes.clip(0))) @ axes.T  # unlike the axes themselves, this is unique
    return np.asarray(root @ np.random.default_rng(seed).standard_normal((len(sizes), DRAWS)))
