"""Whether risks are right: averages of per-case terms, logistic recalibration, and a smooth curve.

`risks` has one value for each step of a tally.
"""

from collections.abc import Callable

import numpy as np

from cutline.statistics.tally import Array, Tally, Values, ratio

Terms = Callable[
    [Array, Array], tuple[Values, Values]
]  # from outcomes and risks, each case's numerator and denominator


class RatioOfSums:
    def __init__(self, terms: Terms, risks: Array) -> None:
        with np.errstate(divide="ignore"):
            top, bottom = (
                np.broadcast_to(part, (2, len(risks))).ravel() for part in terms(np.array([[1.0], [0.0]]), risks)
            )
        infinite = np.isinf(top)
        self.terms = np.stack([np.where(infinite, 0, top), bottom, infinite])  # what a case in each cell adds

    @staticmethod
    def of_sums(sums: Array) -> Values:
        top, bottom, infinite = sums.T
        return np.where(infinite > 0, np.nan, ratio(top, bottom))

    def __call__(self, tally: Tally) -> Values:
        return self.of_sums(tally.cells().astype(float) @ self.terms.T)

    def influence(self, tally: Tally) -> Array:
        top, bottom, _ = self.terms
        influence: Array = (top - self(tally) * bottom) / (tally.cells() @ bottom)
        return influence


class Recalibration:
    """Logistic regression of the outcome on logit(risk), for risks strictly between 0 and 1.

    With `free_slope` it gives the slope; otherwise the intercept, with the slope held at 1.
    """

    def __init__(self, risks: Array, free_slope: bool) -> None:
        self._inside = slice(int(risks[0] >= 1), len(risks) - int(risks[-1] <= 0))
        self._logits = np.log(risks[self._inside]) - np.log1p(-risks[self._inside])
        self._free_slope = free_slope

    def __call__(self, tally: Tally) -> Values:
        if tally.tp.ndim > 1:
            return np.array([self(Tally(tp, fp)) for tp, fp in zip(tally.tp, tally.fp, strict=True)])
        return self.fit(tally)[0]

    def fit(self, tally: Tally) -> tuple[float, float]:
        """The coefficient and its Wald standard error; NaN where the likelihood has no maximum."""
        solved = self._solve(tally)
        return (np.nan, np.nan) if solved is None else (float(solved[0][-1]), float(np.sqrt(solved[1][-1, -1])))

    def influence(self, tally: Tally) -> Array:
        solved, influence = self._solve(tally), np.zeros((2, tally.last))
        assert solved is not None
        _, covariance, fitted = solved
        influence[:, self._inside] = (covariance[-1] @ self._design()) * np.stack([1 - fitted, -fitted])
        return influence.ravel()

    def _design(self) -> Array:
        return np.stack([np.ones_like(self._logits), self._logits][: 1 + self._free_slope])

    def _solve(self, tally: Tally) -> tuple[Array, Array, Array] | None:
        hits, others = (np.diff(totals)[self._inside].astype(float) for totals in (tally.tp, tally.fp))
        with_hits, with_others = np.flatnonzero(hits), np.flatnonzero(others)
        if not (len(with_hits) and len(with_others)):
            return None
        if self._free_slope and (with_hits[-1] <= with_others[0] or with_others[-1] <= with_hits[0]):
            return None  # the classes are separated
        design, cases = self._design(), hits + others
        offset = 0.0 if self._free_slope else self._logits
        coefficients, observed = np.zeros(len(design)), design @ hits
        step, previous = np.zeros(len(design)), -np.inf
        for _ in range(200):
            linear = coefficients @ design + offset
            small = np.exp(-np.abs(linear))
            likelihood = hits @ linear - cases @ (np.maximum(linear, 0) + np.log1p(small))
            if likelihood < previous - 1e-12 * abs(previous):  # Newton's step overshot
                step /= 2
                coefficients -= step
                continue
            fitted = np.where(linear > 0, 1, small) / (1 + small)
            information = (design * (cases * small / (1 + small) ** 2)) @ design.T
            covariance = np.linalg.pinv(information, hermitian=True)
            step, previous = np.clip(covariance @ (observed - design @ (cases * fitted)), -20, 20), likelihood
            coefficients += step
            if np.abs(step).max() < 1e-9 * max(1, np.abs(coefficients).max()):
                return coefficients, covariance, fitted
        return None


class Loess:
    """Local quadratic regression with tricube weights, as R's loess. A local average would be far off at the edges."""

    def __init__(self, risks: Array, cases: Array, at: Array, rarer_class: int) -> None:
        distances = np.abs(risks - at[:, None])
        order = distances.argsort(axis=1)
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
        weights = np.clip(1 - np.abs(offsets) ** 3, 0, None) ** 3
        self._kernels = np.stack([weights * offsets**power for power in range(5)])

    def __call__(self, tally: Tally) -> Array:
        hits, cases = np.diff(tally.tp).astype(float), np.diff(tally.flagged).astype(float)
        m0, m1, m2, m3, m4 = np.moveaxis(np.tensordot(cases, self._kernels, (-1, -1)), -2, 0)
        y0, y1, y2 = np.moveaxis(np.tensordot(hits, self._kernels[:3], (-1, -1)), -2, 0)
        # The first row of the inverse of the 3 x 3 moment matrix, by cofactors.
        a, b, c = m2 * m4 - m3 * m3, m2 * m3 - m1 * m4, m1 * m3 - m2 * m2
        fitted: Array = np.clip(ratio(a * y0 + b * y1 + c * y2, a * m0 + b * m1 + c * m2), 0, 1)
        return fitted
