"""The criteria of Riley et al. (Stat Med 2021, doi:10.1002/sim.9025) for validating risks that are well calibrated."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.planning import areas
from cutline.planning.areas import DENSITIES, DEVIATES, NORMAL
from cutline.planning.design import Design
from cutline.statistics.intervals import critical_z, newcombe_variance
from cutline.statistics.tally import Array

Width = Callable[[int], float]  # by the number of cases

# A slope that is fitted to few events is too steep, and its interval wider. Set by tests/benchmarks/planned_studies.py.
SMALL_SAMPLE = 1.0


class Criterion(NamedTuple):
    name: str
    wanted: float
    published: Width
    own: Width | None = None  # of Cutline's interval, where that can be the wider

    def width(self, n: int) -> float:
        return max(self.published(n), self.own(n) if self.own else 0)


def slope_variance(logits: Array, chances: Array) -> float:
    """For one case, from Fisher's information about the intercept and the slope."""
    information = chances / (2 + 2 * np.cosh(logits))
    centred = logits - information @ logits / information.sum()
    return float(1 / (information @ centred**2))


def criteria_of(design: Design) -> list[Criterion]:
    prevalence, area, z = design["prevalence"], design["expected"], critical_z(design.method.confidence)
    # Logits that are normal within each class are calibrated where they have these means.
    gap, odds = areas.separation(area), prevalence / (1 - prevalence)
    means = math.log(odds) + gap**2 / 2, math.log(odds) - gap**2 / 2
    logits = np.concatenate([mean + gap * DEVIATES for mean in means])
    of_slope = slope_variance(logits, np.concatenate([prevalence * DENSITIES, (1 - prevalence) * DENSITIES]))

    def normal(variance: float) -> Width:
        """From the variance for one case."""
        return lambda n: 2 * z * math.sqrt(variance / n)

    def of_ratio(n: int) -> float:
        return 2 * math.sinh(min(z / math.sqrt(odds * n), 20))

    def of_fitted_slope(n: int) -> float:
        return normal(of_slope)(n) * (1 + SMALL_SAMPLE * (1 + gap**2) / (n * prevalence * (1 - prevalence)))

    def of_area(n: int) -> float:
        return 2 * z * math.sqrt(newcombe_variance(area, n * prevalence, n * (1 - prevalence)))

    found = [
        Criterion("observed / expected", design["oe_width"], of_ratio),
        Criterion("calibration slope", design["slope_width"], normal(of_slope), of_fitted_slope),
        Criterion("AUC", design["width"], of_area, areas.mean_width(design)),
    ]
    if threshold := design.figures.get("risk_threshold"):
        harm = threshold / (1 - threshold)
        tpr, fpr = (NORMAL.cdf((mean - math.log(harm)) / gap) for mean in means)
        w, rest = harm / odds, 1 - prevalence
        published = tpr * (1 - tpr) / prevalence + w**2 * (fpr * (1 - fpr) + fpr**2 / prevalence) / rest
        # Cutline's net benefit is not divided by the prevalence, so that varies it too. Its interval adds two cases.
        tp, fp = prevalence * tpr, rest * fpr
        own, unseen = tp + harm**2 * fp - (tp - harm * fp) ** 2, (1 + harm**2) / 2
        found.append(
            Criterion(
                "net benefit / prevalence",
                design["benefit_width"],
                normal(published),
                lambda n: normal(own + unseen / n)(n) / prevalence,
            )
        )
    return found
