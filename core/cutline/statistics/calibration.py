"""Whether risks are right: observed against expected positives, logistic recalibration, and a smooth curve."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from cutline.remembering import lazy
from cutline.statistics.estimators import Estimator, Influence, RatioOfSums, Rows
from cutline.statistics.forms import Coefficient
from cutline.statistics.intervals import Scale
from cutline.statistics.sample import BinarySample, Sample
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import CHUNK, Array, Tally, chunks, first_reaching, last_within, ratio


class RiskSums(NamedTuple):
    """Over some cases: what is needed to ask whether as many were positive as their risks foretold."""

    n: float
    observed: float
    expected: float
    expected_squares: float  # of (outcome - risk), were the risks right
    squares: float  # of (outcome - risk)

    def p(self, alike: float = 1) -> float:
        """A binomial likelihood-ratio test, scaled to these cases' variance. `alike` cases count as one."""
        gap = self.observed - self.expected
        if not 0 < self.expected < self.n:
            return float(not gap)
        variance = alike * max(self.expected_squares, self.squares - gap**2 / self.n)
        if abs(gap) <= alike / 2 or variance <= 0:
            return 1.0
        hits = self.observed - math.copysign(alike / 2, gap)  # the correction for continuity
        both = (hits, self.expected), (self.n - hits, self.n - self.expected)
        deviance = 2 * sum(found * (math.log(found) - math.log(foretold)) for found, foretold in both)
        scale = self.expected * (1 - self.expected / self.n) / variance
        return math.erfc(math.sqrt(max(deviance * scale, 0) / 2))


def risk_sums(sweep: Sweep, start: int, stop: int) -> Array:
    """The fields of `RiskSums`, for the cases between two indices."""
    sums = np.zeros(len(RiskSums._fields))
    for at in chunks(stop - start):
        steps = slice(start + at.start, start + at.stop)
        risks, (hits, others) = sweep.scores_at(steps), sweep.tally.added(steps)
        cases, squares = hits + others, hits @ (1 - risks) ** 2 + others @ risks**2
        sums += cases.sum(), hits.sum(), cases @ risks, cases @ (risks * (1 - risks)), squares
    return sums


class _Fit(NamedTuple):
    coefficients: Array
    covariance: Array


class Recalibration(Estimator):
    """Logistic regression of the outcome on logit(risk), for risks strictly between 0 and 1.

    With `free_slope` it gives the slope; otherwise the intercept, with the slope held at 1.
    """

    def __init__(self, sample: Sample, risks: Array, sweep: Sweep, free_slope: bool) -> None:
        self._sample, self._risks, self._sweep, self._free_slope = sample, risks, sweep, free_slope
        # The steps of the sweep, without those for risks of exactly 1 and 0.
        self._first, self._stop = int(sweep.score(1) >= 1), len(sweep.keys) - int(sweep.score(len(sweep.keys)) <= 0)

    @property
    def sample(self) -> Sample:
        return self._sample

    @lazy
    def value(self) -> float:
        return np.nan if self._fit is None else float(self._fit.coefficients[-1])

    @lazy
    def form(self) -> Coefficient | None:  # type: ignore[override]
        if self._fit is None or self.sample.weight is not None:  # Wald would take weights for so many cases
            return None
        return Coefficient(math.sqrt(self._fit.covariance[-1, -1]))

    def influence(self) -> Influence:
        fit = self._fit
        assert fit is not None

        def of(rows: Rows) -> Array:
            risks = self._risks[rows].astype(float)
            inside = (risks > 0) & (risks < 1)
            risks[~inside] = 0.5
            design, linear = self._linear(fit.coefficients, _logits(risks))
            residuals = self.sample.truth[rows] - 0.5 - np.tanh(linear / 2) / 2
            return np.asarray(inside * (fit.covariance[-1] @ design) * residuals)

        return Influence(of)

    def _linear(self, coefficients: Array, logits: Array) -> tuple[Array, Array]:
        """The design matrix, of shape (coefficients, risks), and the linear predictor."""
        if self._free_slope:
            return np.stack([np.ones_like(logits), logits]), coefficients[0] + coefficients[1] * logits
        return np.ones((1, len(logits))), coefficients[0] + logits

    def _pieces(self) -> Iterator[tuple[Array, Array, Array]]:
        """For some of the different risks at a time: their logits, and the positives and the cases with each."""
        for at in chunks(self._stop - self._first):
            steps = slice(self._first + at.start, self._first + at.stop)
            hits, others = self._sweep.tally.added(steps)
            yield _logits(self._sweep.scores_at(steps)), hits, hits + others

    def _has_maximum(self) -> bool:
        tally, spans = self._sweep.tally, []  # for each class, the indices of its first and its last case
        for totals in (tally.tp, tally.fp):
            if totals[self._first] == totals[max(self._stop, self._first)]:
                return False
            spans.append((last_within(totals, totals[self._first]) + 1, first_reaching(totals, totals[self._stop])))
        (first_hit, last_hit), (first_other, last_other) = spans
        return not (self._free_slope and (last_hit <= first_other or last_other <= first_hit))  # separated classes

    @lazy
    def _fit(self) -> _Fit | None:
        if not self._has_maximum():
            return None
        start = np.zeros(2 if self._free_slope else 1)
        if self._stop - self._first <= CHUNK:
            pieces = list(self._pieces())
            return self._newton(lambda: pieces, start, 1e-9)
        # Runs of neighbouring risks give so close a start that a step or two over all of them finishes the fit.
        runs = [_in_runs(*piece) for piece in self._pieces()]
        rough = self._newton(lambda: [tuple(map(np.concatenate, zip(*runs, strict=True)))], start, 1e-9)
        return self._newton(self._pieces, rough.coefficients if rough else start, 1e-7)

    def _newton(self, pieces: Callable[[], Iterable[tuple[Array, ...]]], start: Array, tolerance: float) -> _Fit | None:
        coefficients, step, previous = start.copy(), np.zeros(len(start)), -np.inf
        for _ in range(200):
            likelihood, gradient, information = 0.0, np.zeros(len(start)), np.zeros((len(start), len(start)))
            for logits, hits, cases in pieces():
                design, linear = self._linear(coefficients, logits)
                small = np.exp(-np.abs(linear))
                likelihood += hits @ linear - cases @ (np.maximum(linear, 0) + np.log1p(small))
                gradient += design @ (hits - cases * np.where(linear > 0, 1, small) / (1 + small))
                information += (design * (cases * small / (1 + small) ** 2)) @ design.T
            if likelihood < previous - 1e-12 * abs(previous):  # Newton's step overshot
                step /= 2
                coefficients -= step
                continue
            covariance = np.linalg.pinv(information, hermitian=True)
            step, previous = np.clip(covariance @ gradient, -20, 20), likelihood
            coefficients += step
            if np.abs(step).max() < tolerance * max(1, np.abs(coefficients).max()):
                return _Fit(coefficients, covariance)
        return None


def _logits(risks: Array) -> Array:
    return np.asarray(np.log(risks / (1 - risks)))


def _in_runs(logits: Array, hits: Array, cases: Array) -> tuple[Array, Array, Array]:
    starts = np.arange(0, len(logits), 64)
    weighted, hits, cases = (np.add.reduceat(values, starts) for values in (logits * cases, hits, cases))
    return weighted / cases.clip(1e-300), hits, cases


class Loess:
    """Local quadratic regression with tricube weights, as R's loess. A local average would be far off at the edges."""

    def __init__(self, risks: Array, cases: Array, at: Array, rarer_class: int) -> None:
        distances = np.abs(risks - at[:, None])
        order = distances.argsort(axis=1, kind="stable")  # each row is two runs, which this merges
        distances, within = np.take_along_axis(distances, order, 1), cases[order].cumsum(axis=1)

        def reach_for(count: float) -> Array:
            # Heavy ties must not leave a window with too few different risks for a parabola.
            return np.take_along_axis(distances, np.maximum((within < np.floor(count)).sum(axis=1), 6)[:, None], 1)

        # R's window, three quarters of the cases, suits hundreds of them. With many more it would hide faults behind
        # a narrow band and bend the curve where risks are sparse, so it narrows both in cases and in risk.
        narrowing = min(1, (500 / max(rarer_class, 1)) ** 0.2)
        reach = reach_for(0.75 * narrowing * cases.sum())
        if narrowing < 1:
            reach = np.minimum(reach, np.maximum(narrowing**2 * np.ptp(risks), reach_for(300)))
        offsets = (risks - at[:, None]) / reach
        near = np.clip(1 - np.abs(offsets) * offsets * offsets, 0, None)
        self._kernels = np.empty((5, *offsets.shape))  # the weights, times each power of the offsets
        self._kernels[0] = near * near * near
        for power in range(1, 5):
            np.multiply(self._kernels[power - 1], offsets, out=self._kernels[power])

    def _first_row(self, cases: Array) -> tuple[Array, Array, Array, Array]:
        """Of the inverse of the 3 x 3 moment matrix: three cofactors, and the determinant."""
        m0, m1, m2, m3, m4 = np.moveaxis(np.tensordot(cases, self._kernels, (-1, -1)), -2, 0)
        a, b, c = m2 * m4 - m3 * m3, m2 * m3 - m1 * m4, m1 * m3 - m2 * m2
        return a, b, c, a * m0 + b * m1 + c * m2

    def shares(self, cases: Array) -> Array:
        """Shape (places, risks): what one more positive at each risk adds to the fit."""
        *cofactors, determinant = self._first_row(cases)
        shares = np.einsum("kp,kpr->pr", ratio(np.array(cofactors), determinant), self._kernels[:3])
        return np.asarray(shares, dtype=np.float32)

    def __call__(self, tally: Tally) -> Array:
        """The fitted share of positives, of shape (..., places)."""
        hits, cases = np.diff(tally.tp).astype(float), np.diff(tally.flagged).astype(float)
        a, b, c, determinant = self._first_row(cases)
        y0, y1, y2 = np.moveaxis(np.tensordot(hits, self._kernels[:3], (-1, -1)), -2, 0)
        fitted: Array = np.clip(ratio(a * y0 + b * y1 + c * y2, determinant), 0, 1)
        return fitted


class ScaledBrier(RatioOfSums):
    """One minus the Brier score over that of always giving the prevalence."""

    def __init__(self, sample: BinarySample, risks: Array) -> None:
        def terms(rows: Rows) -> tuple[Array, Array]:
            return (sample.truth[rows] - risks[rows].astype(float)) ** 2, (sample.truth[rows] - sample.prevalence) ** 2

        super().__init__(sample, terms, Scale(high=1), lambda share: 1 - share)
