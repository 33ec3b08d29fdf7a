"""Small logistic models by maximum likelihood, which fail with a cause and never with a huge coefficient."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from cutline.statistics.tally import Array

MOST_STEPS = 30  # under separation each step adds about 1 to the logits, and never gets smaller
LEAST_SPREAD = 5e-4  # the least eigenvalue of the correlations: for two terms, a correlation of 0.9995
LEAST_OVERLAP = 0.5  # the sum of p(1 - p): that of two cases with a risk of one half


class Fault(Enum):
    CONSTANT = auto()
    COLLINEAR = auto()
    SEPARATED = auto()


class Unfit(Exception):
    def __init__(self, fault: Fault, terms: tuple[int, ...] = ()) -> None:
        self.fault, self.terms = fault, terms


class Fit(NamedTuple):
    coefficients: Array  # the intercept first
    information: Array


def risk_of(logits: Array) -> Array:
    """Never exactly 0 or 1."""
    return np.asarray(1 / (1 + np.exp(-logits.clip(-700, 36))))


def logits_of(coefficients: Array, terms: Array) -> Array:
    """`terms` has shape (terms, rows), and `coefficients` one more entry. Equal rows get exactly equal logits."""
    logits = np.full(terms.shape[1], coefficients[0], dtype=float)
    for coefficient, term in zip(coefficients[1:], terms, strict=True):
        logits += coefficient * term
    return logits


class Problem:
    """Outcomes and terms, which are standardised once for fits with different weights.

    Products over the rows use `dot`: where the result is small, `@` keeps the interpreter's lock and stalls the window.
    """

    def __init__(self, terms: Array, truth: Array, offset: Array | None = None) -> None:
        sizes = np.abs(terms).max(axis=1, initial=1e-300)
        scaled = terms / sizes[:, None]
        centres, spreads = scaled.mean(axis=1), scaled.std(axis=1)
        spreads[spreads < 1e-13] = 1
        self.design = np.vstack([np.ones(len(truth)), (scaled - centres[:, None]) / spreads[:, None]])
        self._centres, self._spreads = centres * sizes, spreads * sizes
        self._sign, self._offset = np.where(truth, 1.0, -1.0), offset

    def as_given(self, fit: Fit) -> Array:
        """The coefficients of the terms in their own units."""
        slopes = fit.coefficients[1:] / self._spreads
        return np.asarray(np.r_[fit.coefficients[0] - slopes @ self._centres, slopes])

    def _margins(self, coefficients: Array) -> Array:
        logits = coefficients.dot(self.design)
        return np.asarray(self._sign * (logits if self._offset is None else logits + self._offset))

    def residuals(self, coefficients: Array) -> Array:
        """The outcome less the risk, without the rounding that would hide a separation."""
        return np.asarray(self._sign / (1 + np.exp(self._margins(coefficients).clip(max=700))))

    def deviance(self, coefficients: Array, mass: Array) -> float:
        return float(2 * mass @ np.logaddexp(0, -self._margins(coefficients)))

    def fit(self, mass: Array, start: Fit | None = None) -> Fit:
        """`mass` is in cases. Raises `Unfit`."""
        coefficients = np.zeros(len(self.design)) if start is None else start.coefficients
        if start is None:
            self._refuse_dependent(mass)
        for _ in range(MOST_STEPS):
            residuals = self.residuals(coefficients)
            sizes = np.abs(residuals)
            information = (self.design * (mass * sizes * (1 - sizes))).dot(self.design.T)
            if not np.linalg.cond(information) < 1e13:
                break
            step = np.linalg.solve(information, self.design.dot(mass * residuals))
            if (longest := np.abs(step).max()) > 0.5:
                step = self._shortened(step, coefficients, mass)
            coefficients = coefficients + step
            if longest < (1e-7 if start is None else 1e-3):  # what is left is about its square
                if information[0, 0] < LEAST_OVERLAP:
                    break
                return Fit(coefficients, information)
        self._refuse_dependent(mass)
        raise Unfit(Fault.SEPARATED)

    def _shortened(self, step: Array, coefficients: Array, mass: Array) -> Array:
        before = self.deviance(coefficients, mass)
        for _ in range(60):
            if self.deviance(coefficients + step, mass) <= before * (1 + 1e-12):
                break
            step = step / 2
        return step

    def _refuse_dependent(self, mass: Array) -> None:
        if len(self.design) == 1:
            return
        moments = (self.design * (mass / mass.sum())).dot(self.design.T)
        covariances = moments[1:, 1:] - np.outer(moments[0, 1:], moments[0, 1:])
        variances = covariances.diagonal()
        if len(constant := np.flatnonzero(variances < 1e-13)):
            raise Unfit(Fault.CONSTANT, (int(constant[0]),))
        values, vectors = np.linalg.eigh(covariances / np.sqrt(np.outer(variances, variances)))
        if values[0] < LEAST_SPREAD:
            raise Unfit(Fault.COLLINEAR, tuple(np.flatnonzero(np.abs(vectors[:, 0]) > 0.05).tolist()))
