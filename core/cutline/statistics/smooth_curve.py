"""The smooth calibration curve, and its distance from the diagonal."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.remembering import lazy, remembered
from cutline.statistics.calibration import Loess
from cutline.statistics.estimators import Estimator, Influence, Rows
from cutline.statistics.forms import Distance
from cutline.statistics.intervals import FRACTIONS
from cutline.statistics.sample import BinarySample
from cutline.statistics.sweep import SortedScores, Sweep
from cutline.statistics.tally import CHUNK, Array, chunks, ratio

FEWEST_RISKS, MOST_BINS = 10, 1500
DRAWS, TYPICAL_CASES = 400, 60  # for the curve's noise
# The true distances that are tried, as multiples of the curve's own departure from the diagonal.
STRETCHES = np.array([0, 0.15, 0.3, 0.5, 0.7, 0.85, 1, 1.2, 1.5, 2, 3, 5])


def equal_counts(sweep: Sweep, parts: int) -> Array:
    """Indices that cut the cases into nearly equal parts, keeping ties together."""
    if sweep.tally.last <= parts:
        return np.arange(sweep.tally.last + 1)
    tally = sweep.tally
    wanted = np.linspace(0, tally.positives + tally.negatives, parts + 1)[:-1]
    wanted = wanted * (1 - 1e-9) if tally.tp.dtype.kind == "f" else wanted.round()
    # One pass over few steps is quicker than a search for each.
    edges = tally.flagged.searchsorted(wanted) if tally.last < CHUNK else list(map(tally.first_flagging, wanted))
    return np.unique(np.append(edges, tally.last))


def binned(sweep: Sweep, edges: Array) -> tuple[Sweep, Array]:
    """The sweep with only these indices, and the mean risk of each of its steps."""
    bins, totals = sweep.thinned(edges), np.zeros(len(edges) - 1)
    for steps in chunks(sweep.tally.last):
        first, stop = edges.searchsorted(steps.start, "right") - 1, edges.searchsorted(steps.stop)
        risks = sweep.scores_at(steps) * np.add(*sweep.tally.added(steps))
        totals[first:stop] += np.add.reduceat(risks, (edges[first:stop] - steps.start).clip(0))
    return bins, totals / np.diff(bins.tally.flagged)


class Gaps(NamedTuple):
    """The cases' distances from the diagonal, in rising order."""

    sizes: Array
    cases: Array

    def quantile(self, share: float) -> float:
        """Linear between the cases, as R's."""
        totals = self.cases.cumsum()
        below, along = divmod(min(max(share, 0), 1) * max(totals[-1] - 1, 0), 1)
        low, high = self.sizes[totals[:-1].searchsorted(np.array([below, below + 1]) + 1e-6, "right")]
        return float(low + along * (high - low))


class SmoothCurve:
    """For at least `FEWEST_RISKS` different risks. Its `heights` are at the risks `at`, with straight lines between."""

    def __init__(self, sample: BinarySample, sweep: Sweep, risks: Array, ordered: SortedScores | None = None) -> None:
        self.sample, self._of_rows, self._ordered = sample, risks, ordered
        edges = np.arange(sweep.tally.last + 1)
        if sweep.tally.last > MOST_BINS:  # narrow both in cases and in risk, so that grouping does not show
            by_risk = sweep.index_of_key(np.linspace(sweep.keys[0], sweep.keys[-1], 300).astype(sweep.keys.dtype))
            edges = np.union1d(equal_counts(sweep, 300), by_risk)
        self.bins, self.risks = binned(sweep, edges)
        self._widths = np.abs(sweep.keys[edges[1:] - 1] - sweep.keys[edges[:-1]]).astype(float)
        self.at = np.union1d(
            np.linspace(self.risks[-1], self.risks[0], 70), np.quantile(self.risks, np.linspace(0, 1, 30))
        )
        self.cases = np.diff(self.bins.tally.flagged) / sample.unit
        loess = self.loess()  # it takes megabytes, so it is not kept
        self.heights, self._shares = loess(self.bins.tally), loess.shares(self.cases)

    def loess(self) -> Loess:
        return Loess(self.risks, self.cases, self.at, round(min(self.sample.effective_by_class)))

    def gap_at(self, risks: Array) -> Array:
        return np.asarray(np.interp(risks, self.at, self.heights - self.at))

    @lazy
    def gaps(self) -> Gaps:
        """The cases of a bin are spread evenly over its width."""
        parts = 8 if self._widths.any() else 1
        risks = self.risks[:, None] + self._widths[:, None] * ((np.arange(parts) + 0.5) / parts - 0.5)
        sizes = np.abs(self.gap_at(risks.ravel()))
        order = sizes.argsort()
        return Gaps(sizes[order], self.cases.repeat(parts)[order] / parts)

    @lazy
    def _units(self) -> Array:
        """Shape (2, bins): the weight of a typical negative and positive in each bin, over that of a typical case."""
        sample, size = self.sample, len(self.risks)
        if sample.weight is None:
            return np.ones((2, size))
        cells = self.bins.cell_of_each(sample.truth, self._of_rows, self._ordered) % size + size * sample.truth
        own = (np.bincount(cells, values, 2 * size) for values in (sample.weight * sample.mass, sample.mass))
        # A class takes the weights of its neighbours, as a bin may hold none of it.
        squares, totals = (values.reshape(2, size) @ (self._shares**2).T for values in own)
        near = np.where(totals > 0, ratio(squares, totals), np.array(sample.units[::-1])[:, None])
        return np.array([np.interp(self.risks, self.at, row / sample.unit) for row in near])

    @remembered
    def noise(self, seed: int) -> tuple[Array, Array]:
        """Some evenly ranked risks; and draws of the curve's error there, for independent cases.

        The draws have shape (2, DRAWS, TYPICAL_CASES): were the risks right, and were the curve right.
        """
        ranks = (np.arange(TYPICAL_CASES) + 0.5) / TYPICAL_CASES * self.cases.sum()
        typical = self.risks[self.cases.cumsum()[:-1].searchsorted(ranks)]
        below, along = np.divmod(np.interp(typical, self.at, np.arange(len(self.at))), 1)
        above = np.minimum(below.astype(int) + 1, len(self.at) - 1)
        shares = self._shares[below.astype(int)] * (1 - along[:, None]) + self._shares[above] * along[:, None]
        half = np.random.default_rng([seed, 2]).standard_normal((DRAWS // 2, TYPICAL_CASES))
        (negative, positive), draws = self._units, []
        # A stretch without events does not pass for one without risk.
        fitted = 0.9 * np.interp(self.risks, self.at, self.heights) + 0.1 * self.risks
        for true in (self.risks, fitted):
            variances = self.cases * true * (1 - true) * (positive * (1 - true) + negative * true)
            values, vectors = np.linalg.eigh((shares * variances.clip(0)) @ shares.T)
            own = half @ (vectors * np.sqrt(values.clip(0))) @ vectors.T
            draws.append(np.concatenate([own, -own]))
        return typical, np.array(draws)


class CalibrationError(Estimator):
    """The mean of the cases' distances between the curve and the diagonal, or with `share` that quantile of them."""

    scale, is_slow = FRACTIONS, True

    def __init__(
        self, sample: BinarySample, risks: Array, curve: Callable[[], SmoothCurve | None], share: float | None = None
    ) -> None:
        self._sample, self._risks, self._curve, self._share = sample, risks, curve, share
        self.form = Distance(self._replicas)

    @property
    def sample(self) -> BinarySample:
        return self._sample

    @lazy
    def value(self) -> float:
        if (curve := self._curve()) is None or not np.isfinite(curve.heights).all():
            return np.nan
        gaps = curve.gaps
        return gaps.quantile(self._share) if self._share else float(np.average(gaps.sizes, weights=gaps.cases))

    def influence(self) -> Influence:
        """Only a guide to how alike the cases of an ID are: near zero, a distance has no slope."""
        curve = self._curve()
        assert curve is not None

        def of(rows: Rows) -> Array:
            fitted = np.interp(self._risks[rows], curve.at, curve.heights)
            return np.asarray((self.sample.truth[rows] - fitted) / self.sample.total)

        return Influence(of)

    def _replicas(self, seed: int, effect: float) -> tuple[Array, Array]:
        """As `Distance.replicas`. The errors and curves below have shape (stretches, DRAWS or 1, TYPICAL_CASES)."""
        curve = self._curve()
        assert curve is not None
        (typical, noise), gaps = curve.noise(seed), curve.gaps
        noise, gap, stretches = noise * effect**0.5, curve.gap_at(typical), STRETCHES[:, None, None]
        # Single precision halves the time, and is far finer than the draws.
        typical, noise, gap, stretches = (own.astype(np.float32) for own in (typical, noise, gap, stretches))
        along = stretches.clip(max=1)
        errors = (1 - along) * noise[0] + along * noise[1]
        curves = (typical + stretches * gap).clip(0, 1)
        added = self._summary((curves + errors).clip(0, 1) - typical) - self._summary(curves - typical)
        # Other cases would also have had other risks.
        cases = self.sample.effective_n / effect
        if self._share is None:
            error = np.average((gaps.sizes - self.value) ** 2, weights=gaps.cases) ** 0.5 / cases**0.5
        else:
            reach = (self._share * (1 - self._share) / cases) ** 0.5
            error = (gaps.quantile(self._share + reach) - gaps.quantile(self._share - reach)) / 2
        drawn = self.value + error * np.random.default_rng([seed, 3]).standard_normal(DRAWS)
        return STRETCHES * self.value, STRETCHES[:, None] * drawn + added

    def _summary(self, gaps: Array) -> Array:
        """Over the typical cases, which are on the last axis."""
        if self._share is None:
            return np.asarray(np.abs(gaps).mean(axis=-1))
        rank = round(self._share * TYPICAL_CASES)
        return np.asarray(np.sort(np.abs(gaps))[..., rank - 1 : rank + 1].mean(axis=-1))
