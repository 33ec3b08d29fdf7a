"""The population stability index (PSI): how far a model's predictions have moved between two sets of rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.statistics.sample import Sample
from cutline.statistics.significance import SMALLEST_P
from cutline.statistics.tally import Array

BINS = 10
MODERATE, LARGE = 0.1, 0.25  # by convention
_DRAWS = 2000


class Shift(NamedTuple):
    """Where both sets have one distribution, the index is near a gamma variable with this mean and variance."""

    value: float
    chance_mean: float
    chance_variance: float

    @property
    def _gamma(self) -> tuple[float, float]:
        """Shape and scale."""
        return self.chance_mean**2 / self.chance_variance, self.chance_variance / self.chance_mean

    @property
    def p(self) -> float:
        from scipy.special import gammaincc

        shape, scale = self._gamma
        return max(float(gammaincc(shape, self.value / scale)), SMALLEST_P)

    def by_chance(self, level: float = 0.95) -> float:
        """What chance alone stays below at these sizes, in this share of studies."""
        from scipy.special import gammaincinv

        shape, scale = self._gamma
        return float(gammaincinv(shape, level)) * scale


@dataclass(frozen=True, eq=False)
class Binned:
    """One set's predictions. Bin the first set with `of`, once, and ask it for the `shift` of any other."""

    edges: Array | None  # the highest value of each bin but the last; None for classes
    shares: Array  # shape (bins,)
    size: float  # how many independent cases of equal weight would know the shares as well

    @classmethod
    def of(cls, predictions: Array, sample: Sample | None = None, are_classes: bool = False) -> "Binned":
        """Shape (rows,), without NaN. Classes are numbered from 0. Without a sample, each row is one plain case."""
        return cls._within(None if are_classes else _tenths(predictions, _mass(sample)), predictions, sample)

    @classmethod
    def _within(cls, edges: Array | None, predictions: Array, sample: Sample | None) -> "Binned":
        bins = predictions.astype(np.intp) if edges is None else edges.searchsorted(predictions)
        totals = np.bincount(bins, _mass(sample), 0 if edges is None else len(edges) + 1)
        shares = totals / totals.sum()
        return cls(edges, shares, _size(bins, shares, sample))

    def shift(self, predictions: Array, sample: Sample | None = None) -> Shift | None:
        """None where everything falls in one bin, so that no shift could show. The sets count as independent."""
        other = self._within(self.edges, predictions, sample)
        shares = np.zeros((2, max(len(self.shares), len(other.shares))))
        shares[0, : len(self.shares)], shares[1, : len(other.shares)] = self.shares, other.shares
        shares = shares[:, shares.any(axis=0)]
        if shares.shape[1] < 2:
            return None
        sizes = max(round(self.size), 1), max(round(other.size), 1)
        drawn = _index(*self._by_chance(shares, sizes), sizes)
        if not drawn.var():
            return None
        return Shift(float(_index(shares[0], shares[1], sizes)), float(drawn.mean()), float(drawn.var()))

    def _by_chance(self, shares: Array, sizes: tuple[int, int]) -> tuple[Array, Array]:
        """Both sets' shares in seeded draws without a shift. The chi-squared limit fails for nearly empty bins."""
        random = np.random.default_rng(0)
        if self.edges is None:
            pooled = np.average(shares, axis=0, weights=sizes)
            first, second = (random.multinomial(size, pooled / pooled.sum(), _DRAWS) / size for size in sizes)
            return first, second
        # The cuts are order statistics of the first set, so the true shares between them are Dirichlet.
        counts = shares[0] * sizes[0]
        counts[-1] += 1
        return shares[0], random.multinomial(sizes[1], random.dirichlet(counts, _DRAWS)) / sizes[1]


def _index(first: Array, second: Array, sizes: tuple[int, int]) -> Array:
    """Shares of shape (..., bins). An empty bin gets half a case, but never more than the other set's share."""
    first, second = (
        np.where(own > 0, own, np.minimum(0.5 / size, other))
        for own, other, size in ((first, second, sizes[0]), (second, first, sizes[1]))
    )
    ratios = np.divide(second, first, out=np.ones_like(first), where=first > 0)
    return np.asarray(((second - first) * np.log(ratios)).sum(axis=-1))


def _mass(sample: Sample | None) -> Array | None:
    """Predictions are known whatever the outcome, so censoring plays no part."""
    return None if sample is None else sample.sampling_mass


def _tenths(values: Array, mass: Array | None) -> Array:
    """Cuts between distinct values, each as near to a tenth of the cases as ties allow."""
    if mass is None:
        distinct, totals = np.unique(values, return_counts=True)
    else:
        distinct, codes = np.unique(values, return_inverse=True)
        totals = np.bincount(codes, mass)
    if len(distinct) <= BINS:
        return np.asarray(distinct[:-1])
    below = totals.cumsum()[:-1] / totals.sum()
    # The nudge settles an exact draw between two cuts the same way, whatever the weights' scale.
    nearest = ((below[:-1] + below[1:]) / 2).searchsorted(np.arange(1, BINS) / BINS - 1e-12)
    return np.asarray(distinct[np.unique(nearest)])


def _size(bins: Array, shares: Array, sample: Sample | None) -> float:
    """Kish's size, or less where the shares' variance by ID or weight says so (Rao and Scott's mean design effect)."""
    if sample is None:
        return len(bins)
    weight, mass = sample.sampling_weight, sample.sampling_mass
    if mass is None:
        mass = np.ones(len(bins))
    total = float(mass.sum())
    kish = sample.n if weight is None else total**2 / float(weight @ mass)
    occurs = shares > 0
    if sample.cluster is None or occurs.sum() < 2:
        return kish * sample.clusters / sample.n
    if sample.clusters < 2:
        return 1
    whole = np.bincount(sample.cluster, mass)
    spread = sum(
        float(np.square(np.bincount(sample.cluster, mass * (bins == at)) - shares[at] * whole).sum() / shares[at])
        for at in np.flatnonzero(occurs)
    )
    spread *= sample.clusters / (sample.clusters - 1)
    return min(kish, int(occurs.sum() - 1) * total**2 / spread) if spread else kish
