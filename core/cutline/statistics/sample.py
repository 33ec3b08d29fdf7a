"""The cases that all models are judged on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline.statistics.tally import Array
from cutline.work import lazy, remembered


@dataclass(frozen=True, eq=False)
class Sample:
    """Each array has one entry for each row.

    A frequency is so many independent cases, and adds to what is known. A weight only says how much a case counts in
    an estimate. Cases in one cluster, which users know as an ID, are not independent.
    """

    truth: Array  # values, or the number of each row's class
    frequency: Array | None = None  # whole numbers above 0
    weight: Array | None = None
    cluster: Array | None = None  # numbered from 0 without gaps; None unless one holds several cases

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
        def of(column: Array | None) -> Array | None:
            return None if column is None else column[rows]

        taken = type(self)(self.truth[rows], of(self.frequency), of(self.weight))
        if self.cluster is None:
            return taken
        cluster = self.cluster[rows]
        numbers = np.bincount(cluster).astype(bool).cumsum()
        return replace(taken, cluster=numbers.take(cluster) - 1) if numbers[-1] < taken.n else taken

    def asking(self, positive: Array) -> "BinarySample":
        """The same cases with a yes-or-no outcome."""
        return BinarySample(positive, self.frequency, self.weight, self.cluster)

    @remembered
    def of_class(self, number: int) -> "BinarySample":
        return self.asking(self.truth == number)


class BinarySample(Sample):
    """Its truth is True for a positive case."""

    @lazy
    def positives(self) -> int:
        if self.frequency is None:
            return int(np.count_nonzero(self.truth))
        return int(self.frequency.compress(self.truth).sum())

    @property
    def negatives(self) -> int:
        return self.n - self.positives

    @property
    def has_both_classes(self) -> bool:
        return 0 < self.positives < self.n

    @lazy
    def clusters_by_class(self) -> tuple[int, int]:
        """How many independent units have a positive case, and how many a negative one."""
        if self.cluster is None:
            return self.positives, self.negatives
        positive, negative = (np.bincount(self.cluster.compress(rows)) for rows in (self.truth, ~self.truth))
        return int(np.count_nonzero(positive)), int(np.count_nonzero(negative))

    @property
    def positives_per_id(self) -> float:
        return self.positives / self.clusters_by_class[0] if self.positives else 1
