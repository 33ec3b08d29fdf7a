"""Agreement in words: what the limits mean, and where they mislead."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.data.cohort import Model
from cutline.inference.single import why_too_few_ids
from cutline.inference.spread import spread_of
from cutline.metrics.definition import Metric
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.notes import Note
from cutline.progress import Progress
from cutline.statistics.agreement import AgreementLimit, differences
from cutline.statistics.estimators import Estimator
from cutline.statistics.residuals import mean_of
from cutline.tasks.regression.study import RegressionStudy
from cutline.text import counted
from cutline.work import Work

OF_DIFFERENCES = ("bias", "limit_of_agreement_low", "limit_of_agreement_high")
OF_RATIOS = ("mean_ratio", "ratio_limit_low", "ratio_limit_high")
FEWEST_IN_A_THIRD, CLEAR = 10, 3  # cases; standard errors
WIDER, SHIFTED = 1.5, 0.75  # what matters: a ratio of spreads, and a shift in standard deviations
SKEWED, HEAVY_TAILED = 1.5, 7  # skewness and kurtosis, which are 0 and 3 for normal differences


def agreement_metrics(as_ratios: bool) -> list[Metric]:
    """The centre, and the two limits."""
    return [REGRESSION_METRICS[key] for key in (OF_RATIOS if as_ratios else OF_DIFFERENCES)]


def _not_above_zero(progress: Progress, model: Model) -> int:
    return int(np.count_nonzero((model.sample.truth <= 0) | (model.predictions <= 0)))


def why_no_ratios(model: Model, work: Work) -> str:
    """Empty where they can be taken."""
    if not (rows := work.now(_not_above_zero, model)):
        return ""
    return f"Ratios need values above 0, and {model.name} or the outcome is 0 or less in {counted(rows, 'row')}."


def agreement_sentence(study: RegressionStudy, work: Work) -> str:
    """Of the active model. Empty until it is ready."""
    model, as_ratios = study.active, study.setup.method.agreement_ratios
    if as_ratios and (cause := why_no_ratios(model, work)):
        return cause
    metric = agreement_metrics(as_ratios)[1]
    low, high = study.values(model, work, *(OF_RATIOS if as_ratios else OF_DIFFERENCES)[1:])
    if low is None or high is None or low == high:
        return ""
    if as_ratios:
        span = f"{metric.show(low, model.sample.n)} to {metric.show(high, model.sample.n)} times"
    else:
        unit = f" {study.unit}" if study.unit else ""
        span = "from " + " to ".join(
            f"{metric.show(abs(end), model.sample.n)}{unit} {'below' if end < 0 else 'above'}" for end in (low, high)
        )
    return (
        f"For about 95% of {study.words('cases')}, expect {model.name} to be {span} the observed value. "
        "The two agree well enough only if errors that large would not matter."
    )


class Pattern(NamedTuple):
    """The highest third of the cases against the lowest, by the mean of their two values."""

    widening: float = 1  # the ratio of their spreads, where that is clear and matters
    shift: float = 0  # the change in the mean difference, likewise
    is_far_from_normal: bool = False


def _variance(progress: Progress, estimator: Estimator) -> float:
    spread = spread_of(progress, estimator.sample, [estimator.influence()], [1])
    return spread.variance * spread.design_effect


def pattern(progress: Progress, model: Model, as_ratios: bool) -> Pattern:
    sample = model.sample
    gaps = differences(sample.truth, model.predictions, as_ratios)
    mean, variance = AgreementLimit(sample, model.predictions, 0, as_ratios).moments
    if not 1e-24 * (1 if as_ratios else np.abs(sample.truth).max()) ** 2 < variance < 1e150:
        return Pattern()
    scaled = (gaps - mean) / math.sqrt(variance)
    squares = scaled * scaled
    skewness, kurtosis = (np.average(squares * own, weights=sample.mass) for own in (scaled, squares))
    found = Pattern(is_far_from_normal=bool(abs(skewness) > SKEWED or kurtosis > HEAVY_TAILED))
    sizes = sample.truth / 2 + model.predictions / 2
    low, high = np.quantile(sizes, [1 / 3, 2 / 3], method="inverted_cdf", weights=sample.mass)
    centres, spreads = [], []
    for rows in (np.flatnonzero(sizes <= low), np.flatnonzero(sizes > high)):
        if not len(rows) or (third := sample.take(rows)).n < FEWEST_IN_A_THIRD or why_too_few_ids(third):
            return found
        third = replace(third, truth=np.zeros(len(rows)))
        centres.append(AgreementLimit(third, scaled[rows], 0))
        spreads.append(mean_of(third, scaled[rows] - centres[-1].value, lambda error, _: np.abs(error)))
    shift, error = centres[1].value - centres[0].value, math.sqrt(sum(_variance(progress, own) for own in centres))
    if abs(shift) > max(SHIFTED, CLEAR * error):
        found = found._replace(shift=shift)
    if min(own.value for own in spreads) > 1e-9:
        widening = spreads[1].value / spreads[0].value
        error = math.sqrt(sum(_variance(progress, own) / own.value**2 for own in spreads))
        if abs(math.log(widening)) > max(math.log(WIDER), CLEAR * error):
            found = found._replace(widening=widening)
    return found


def agreement_notes(study: RegressionStudy, work: Work) -> list[Note]:
    model, as_ratios = study.active, study.setup.method.agreement_ratios
    if (found := work.get_for(model.sample.rows, pattern, model, as_ratios)) is None:
        return []
    what, texts = f"The {'ratios' if as_ratios else 'differences'} of {model.name}", []
    if found.widening > 1:
        advice = "" if as_ratios or why_no_ratios(model, work) else " Ratios may suit them better."
        texts.append(
            f"{what} grow with the value: they spread {found.widening:.1f} times as widely in the highest third as in "
            f"the lowest. So the limits are too wide for low values and too narrow for high ones.{advice}"
        )
    elif found.widening < 1:
        texts.append(
            f"{what} spread {1 / found.widening:.1f} times as widely in the lowest third of the values as in the "
            "highest. So the limits are too narrow for low values and too wide for high ones."
        )
    if found.shift:
        way = "rise" if found.shift > 0 else "fall"
        texts.append(f"{what} {way} on average from low to high values, so one bias does not describe them all.")
    if found.is_far_from_normal:
        texts.append(f"{what} are skewed or have outliers, so the limits and their intervals are only a rough guide.")
    return [Note(text, warns=True) for text in texts]
