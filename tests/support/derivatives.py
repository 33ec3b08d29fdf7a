"""Variances from numerical derivatives, to hold the influences against."""

import numpy as np

from cutline.inference.spread import spread_of
from cutline.progress import unwatched


def variance_by_derivatives(statistic, weight, frequency=None):
    """The sum of the squared effects of each case. `statistic` takes what each row counts for."""
    frequency = np.ones(len(weight)) if frequency is None else frequency
    mass, moves = weight * frequency, 1e-5 * np.diag(weight)
    return float(
        frequency @ np.array([(statistic(mass + move) - statistic(mass - move)) / 2e-5 for move in moves]) ** 2
    )


def variance_by_influences(estimator):
    return spread_of(unwatched, estimator.sample, [estimator.influence()], [1]).variance
