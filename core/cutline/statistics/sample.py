"""The cases that all models are judged on."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from cutline.remembering import lazy, remembered
from cutline.statistics.tally import Array, chunks, ratio

Pair = tuple[float, float]  # of the positives, and of the negatives
NEGLIGIBLE = 1e-4  # of a class's total: one more case of this weight is not worth a pass over the rows


class Adjustment(NamedTuple):
    """Of weights that were themselves estimated from the sample, so that a case also moves an estimate through them."""

    given: Array | None  # for each row, its weight before that
    stage: Array  # for each row, a number from 0. The rows of one stage have the same part in estimating the weights
    stages: int
    # From the weighted influences summed by stage, what one unit of given weight adds in each. Both of shape (stages,).
    correction: Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Sample:
    """Each array has one entry for each row.

    A frequency is so many independent cases, and adds to what is known. A weight only says how much a case counts in
    an estimate. Cases in one cluster, which users know as an ID, are not independent.
    """

    truth: Array  # values, or the number of each row's class
    frequency: Array | None = None  # whole numbers above 0
    weight: Array | None = None  # above 0, but for a case whose outcome is unknown
    cluster: Array | None = None  # numbered from 0 without gaps; None unless one holds several cases
    adjustment: Adjustment | None = None
    amount: Array | None = field(default=None, kw_only=True)  # what finding a case is worth, if it is positive

    @property
    def rows(self) -> int:
        return len(self.truth)

    @lazy
    def n(self) -> int:
        """The number of cases."""
        return self.rows if self.frequency is None else int(self.frequency.sum())

    @lazy
    def mass(self) -> Array | None:
        """How much each row counts in an estimate; None where all count once."""
        if self.weight is None or self.frequency is None:
            return self.frequency if self.weight is None else self.weight
        return np.asarray(self.frequency * self.weight)

    @lazy
    def total(self) -> float:
        """The sum of `mass`."""
        return self.n if self.weight is None or self.mass is None else float(self.mass.sum())

    @lazy
    def unit(self) -> float:
        """The weight of a typical case, Σw² / Σw: cases that all had it would know as much as these do."""
        return 1 if self.weight is None else float(self.weight @ self.mass) / (self.total or 1)

    @property
    def effective_n(self) -> float:
        """Kish's effective sample size."""
        return self.total / (self.unit or 1)

    @remembered
    def _powers_by_class(self, classes: int) -> tuple[float, Array]:
        """A unit, and in it the sums of each class's weights to the power of -1, 0, 1, 2 and 3: shape (5, classes)."""
        assert self.weight is not None
        unit, sums = 2.0 ** math.frexp(self.unit)[1], np.zeros((5, classes))  # dividing by it rounds nothing
        for rows in chunks(self.rows, 2**13):
            weight, kinds = self.weight[rows] / unit, self.truth[rows]
            powers = np.empty((5, len(weight)))
            powers[1] = weight > 0 if self.frequency is None else (weight > 0) * self.frequency[rows]
            np.divide(powers[1], np.maximum(weight, 1e-100), out=powers[0])
            for at in (2, 3, 4):
                np.multiply(powers[at - 1], weight, out=powers[at])
            if kinds.dtype == bool:  # several times faster, for each frame of a horizon's drag
                sums += powers @ np.array([~kinds, kinds], dtype=float).T
            else:
                sums += [np.bincount(kinds, own, classes) for own in powers]
        return unit, sums

    def by_class(self, classes: int) -> tuple[Array, Array]:
        """`total` and `unit` for each class, of shape (classes,)."""
        if self.weight is None:
            return np.bincount(self.truth, self.frequency, classes), np.ones(classes)
        unit, (_, _, totals, squares, _) = self._powers_by_class(classes)
        return unit * totals, np.where(totals > 0, unit * ratio(squares, totals), self.unit or 1)

    def _weights_by_class(self, classes: int) -> Array:
        """Shape (3, classes): for each, a light weight (the harmonic mean), the mean, and a heavy one (Σw³ / Σw²)."""
        unit, sums = self._powers_by_class(classes)
        return np.where(sums[3] > 0, unit * ratio(sums[[1, 2, 4]], sums[[0, 1, 3]]), self.unit or 1)

    def unseen_by_class(self, classes: int) -> Array:
        """Shape (classes,): what a case of each may weigh, that the sample happens to lack.

        The heavy cases are those that were seldom sampled, so a class may show none of its own. Each is taken to have
        weights as uneven as any has. With sampling weights it may show only its light cases, so its heavy ones
        outweigh those as far as any class's do, up to the heavy weight of the heaviest class.
        """
        if self.weight is None:
            return np.ones(classes)
        light, mean, heavy = self._weights_by_class(classes)
        unseen = mean * (heavy / mean).max()
        if self.has_sampling_weights:
            unseen = np.maximum(unseen, np.minimum(light * (heavy / light).max(), heavy.max()))
        return np.asarray(unseen)

    @property
    def sampling_weight(self) -> Array | None:
        """Each row's weight as it was given, before any allowance for censoring or a prevalence."""
        return self.adjustment.given if self.adjustment else self.weight

    @property
    def sampling_mass(self) -> Array | None:
        """Like `mass`, with those weights."""
        return Sample(self.truth, self.frequency, self.sampling_weight).mass

    @property
    def has_sampling_weights(self) -> bool:
        return self.sampling_weight is not None

    @property
    def why_unknown(self) -> str:
        """Empty unless nothing can be estimated from it."""
        return ""

    @property
    def is_plain(self) -> bool:
        """Whether its cases are independent, and count the same."""
        return self.cluster is None and self.weight is None

    @lazy
    def clusters(self) -> int:
        """The number of independent units."""
        return self.n if self.cluster is None else int(self.cluster.max()) + 1

    @lazy
    def alike(self) -> Array:
        """For each row, the cases in its cluster that could be its copies: those of its class or, for values, all."""
        assert self.cluster is not None
        kinds = self.cluster
        if self.truth.dtype.kind != "f":
            kinds = self.cluster * (int(self.truth.max()) + 1) + self.truth
        return np.bincount(kinds, self.frequency).astype(np.float32).take(kinds)

    def take(self, rows: Array | slice) -> Self:
        """The weights stay as they are."""

        def of(column: Array | None) -> Array | None:
            return None if column is None else column[rows]

        taken = replace(
            self,
            truth=self.truth[rows],
            frequency=of(self.frequency),
            weight=of(self.weight),
            amount=of(self.amount),
            cluster=None,
            adjustment=None,
        )
        if self.cluster is None:
            return taken
        cluster = self.cluster[rows]
        numbers = np.bincount(cluster).astype(bool).cumsum()
        return replace(taken, cluster=numbers.take(cluster) - 1) if numbers[-1] < taken.n else taken

    def with_outcome(self, positive: Array) -> "BinarySample":
        """The same cases with a yes-or-no outcome."""
        return BinarySample(positive, self.frequency, self.weight, self.cluster, amount=self.amount)

    @remembered
    def of_class(self, number: int) -> "BinarySample":
        return self.with_outcome(self.truth == number)


@dataclass(frozen=True, eq=False)
class BinarySample(Sample):
    """Its truth is True for a positive case. A censored case is neither positive nor negative, and has no weight."""

    is_censored: Array | None = None
    is_reweighed: bool = False  # so its prevalence is given, and no estimate

    def cases_in(self, rows: Array) -> int:
        return int(np.count_nonzero(rows) if self.frequency is None else self.frequency.compress(rows).sum())

    def is_of(self, positive: bool) -> Array:
        """For each row, whether it is known to be of this class."""
        if positive:
            return self.truth
        return ~self.truth if self.is_censored is None else ~(self.truth | self.is_censored)

    @lazy
    def positives(self) -> int:
        """The number of cases, whatever their weights."""
        return self.cases_in(self.truth)

    @lazy
    def censored(self) -> int:
        return 0 if self.is_censored is None else self.cases_in(self.is_censored)

    @property
    def negatives(self) -> int:
        return self.n - self.positives - self.censored

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @lazy
    def _by_class(self) -> tuple[Pair, Pair]:
        if self.weight is None:
            return (self.positives, self.negatives), (1, 1)
        totals, units = (own[::-1].tolist() for own in self.by_class(2))
        return tuple(totals), tuple(units)

    @property
    def totals(self) -> Pair:
        """What the positives and the negatives count for in an estimate."""
        return self._by_class[0]

    @property
    def units(self) -> Pair:
        """The weight of a typical positive, and of a typical negative."""
        return self._by_class[1]

    @lazy
    def unseen_weights(self) -> Pair:
        """`unseen_by_class`, for a positive and for a negative."""
        negative, positive = self.unseen_by_class(2).tolist()
        return positive, negative

    @lazy
    def lacking_weights(self) -> Pair:
        """By how much an unseen positive, and an unseen negative, may outweigh the heavy ones that were sampled."""
        if not (self.has_sampling_weights and self.has_both_classes):
            return 0, 0
        heavy = self._weights_by_class(2)[-1]
        excess = np.minimum(self.unseen_by_class(2), heavy.max()) - heavy
        negative, positive = np.where(excess > NEGLIGIBLE * np.array(self.totals[::-1]), excess, 0).tolist()
        return positive, negative

    @property
    def effective_by_class(self) -> Pair:
        return self.totals[0] / self.units[0], self.totals[1] / self.units[1]

    @property
    def prevalence(self) -> float:
        return self.totals[0] / (sum(self.totals) or 1)

    @lazy
    def clusters_by_class(self) -> tuple[int, int]:
        """How many independent units have a positive case, and how many a negative one."""
        if self.cluster is None:
            return self.positives, self.negatives
        positive, negative = (np.bincount(self.cluster.compress(self.is_of(own))) for own in (True, False))
        return int(np.count_nonzero(positive)), int(np.count_nonzero(negative))

    @property
    def independent_by_class(self) -> Pair:
        """The fewest independent cases that each class is worth, given its IDs and weights."""
        each = zip(self.effective_by_class, self.clusters_by_class, (self.positives, self.negatives), strict=True)
        positives, negatives = (effective * ids / max(cases, 1) for effective, ids, cases in each)
        return positives, negatives

    @lazy
    def at_stake(self) -> Array:
        """For each row, the amount of one of its cases if that is positive, and else 0."""
        assert self.amount is not None
        return np.where(self.truth, self.amount, 0.0)

    @lazy
    def heaviest_positive(self) -> float:
        """What one independent positive may count for: the greatest weight, times the positives of an ID."""
        if not self.positives:
            return 1
        weight = 1 if self.weight is None else float(self.weight.compress(self.truth).max())
        weight = max(weight, self.unseen_weights[0])
        return weight * self.positives / self.clusters_by_class[0]

    def take(self, rows: Array | slice) -> Self:
        return replace(super().take(rows), is_reweighed=False)

    def reweighed(self, prevalence: float, others: Pair = (0, 0)) -> "BinarySample":
        """With each class weighted to its share of a population. Needs cases of both, here or among the others.

        The class that is over-represented keeps its weights, so the totals are the population's if all of it was kept.
        `others` are the totals of further rows of the same sample. It is then all rows together that reach the
        prevalence, and these keep their weights as a subgroup does.
        """
        totals = np.add(self.totals, others, dtype=float)[::-1]
        factors = np.array([1 - prevalence, prevalence]) / totals
        stage = self.truth.view(np.uint8)
        weight = (factors / factors.min()).take(stage) * (1 if self.weight is None else self.weight)
        if any(others):
            return replace(self, weight=weight)
        adjustment = Adjustment(self.weight, stage, 2, lambda sums: -sums / totals)
        return replace(self, weight=weight, adjustment=adjustment, is_reweighed=True)
