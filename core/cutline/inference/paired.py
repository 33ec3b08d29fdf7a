"""The interval and the test of a difference between two models on the same cases.

Both come from one statistic, so the interval excludes zero exactly where the test rejects.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.inference.result import Interval, Procedure, Reason, Technique
from cutline.inference.single import (
    TOO_FEW_DIFFER,
    TOO_FEW_FOR_A_MEDIAN,
    TOO_FEW_FOR_DELONG,
    TOO_FEW_TO_BOUND,
    why_too_few_ids,
)
from cutline.inference.spread import p_within_reach, reaches, spread_of, unseen_variances
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics import intervals, significance
from cutline.statistics.estimators import Estimator, Influence, MatrixEstimator
from cutline.statistics.forms import Mean, Median, RocArea, Share
from cutline.statistics.intervals import ROOTS, Scale
from cutline.statistics.tally import Array
from cutline.vocabulary import phrase

NO_DIFFERENCE = Reason(phrase("the variance of the difference is zero here, so there is no interval or test"))
OFTEN_UNMET = Reason(phrase("the rule cannot be met in too many resamples, so there is no interval or test"))
OFTEN_UNDEFINED = Reason(phrase("it is undefined in too many resamples, so there is no interval or test"))
MOST_SKIPPED = 0.05  # of the resamples
FEWEST_FOR_A_MEDIAN = 5  # cases: with fewer it has no 95% interval
AROUND = np.linspace(0, 2 * np.pi, 121)


@dataclass(frozen=True, eq=False)
class Matrices:
    """Two models' matrices in each resample."""

    counts: Array  # shape (resamples, 2, 4 or 6), as `Tally.sums`; NaN where a rule could not be met
    units: int  # the independent ones in the smaller class
    is_matched: bool  # a link sets a threshold


class _Pair(NamedTuple):
    """Two estimates on a scale on which they are about normal: the first, and the second less the first."""

    scale: Scale
    first: float
    change: float
    degrees: float
    variance: float  # of the change
    first_variance: float
    covariance: float
    skewness: float = 0.0  # of the change


def why_untestable(estimator: Estimator) -> Reason | None:
    """Against any other model on the same cases."""
    form = estimator.form
    if estimator.why_no_interval:
        return Reason(estimator.why_no_interval)
    if isinstance(form, RocArea) and min(form) < 2:
        return TOO_FEW_FOR_DELONG
    return TOO_FEW_FOR_A_MEDIAN if isinstance(form, Median) and form.cases < FEWEST_FOR_A_MEDIAN else None


def difference_of(progress: Progress, first: Estimator, second: Estimator, method: Method) -> Interval:
    """For the second less the first, where the data had no part in setting a threshold."""
    sample, form, hits = first.sample, first.form, first.hits()
    behind = form.total if hits and isinstance(form, Share) else None
    if lack := why_untestable(first) or why_too_few_ids(sample, behind):
        return Interval(reason=lack)
    scale, centres = _common_scale(first, second)
    influences, slopes = [first.influence(), second.influence()], [scale.slope(centre) for centre in centres]
    spread = spread_of(progress, sample, influences, slopes)
    seen = np.array([spread.variance, spread.first_variance, spread.covariance])
    variances = (seen + unseen_variances(influences, slopes)) * spread.design_effect
    technique, degrees = Technique.PAIRED_JACKKNIFE, spread.degrees
    if first.is_counted or isinstance(form, RocArea):
        technique = Technique.PAIRED_DELTA if first.is_counted else Technique.PAIRED_DELONG
        degrees = math.inf if sample.weight is None else degrees
    start, end = map(scale.stretched, centres)
    pair = _Pair(scale, start, end - start, degrees, *variances)
    if isinstance(form, Median) and _runs_away(pair):
        return Interval(reason=TOO_FEW_TO_BOUND)
    skewness = spread.skewness if isinstance(form, Mean) else 0
    found = _tested(pair._replace(skewness=skewness), first, second, method.confidence)
    if hits and (other_hits := second.hits()):
        technique = Technique.MCNEMAR
        found = _with_mcnemar(progress, found, first, [hits, other_hits], spread.design_effect, method.confidence)
    return found._replace(method=Procedure(technique).on(sample)) if found.p else found


def resampled_difference(
    progress: Progress, first: MatrixEstimator, second: MatrixEstimator, resampled: Matrices, method: Method
) -> Interval:
    """For thresholds that were set again in each resample.

    A rule's pick jumps about, so the resamples do not centre on the estimate. Only their variance is used.
    """
    sample, counts = first.sample, resampled.counts[np.isfinite(resampled.counts).all(axis=(1, 2))]
    if why := first.why_no_interval:
        return Interval(reason=Reason(why))
    if lack := why_too_few_ids(sample):
        return Interval(reason=lack)
    if _are_too_few(len(counts), method):
        return Interval(reason=OFTEN_UNMET)
    scale, centres = _common_scale(first, second)
    firsts, seconds = scale.stretched(first.smoothed(counts[:, 0])), scale.stretched(second.smoothed(counts[:, 1]))
    is_defined = np.isfinite(firsts) & np.isfinite(seconds)
    firsts, changes = firsts[is_defined], seconds[is_defined] - firsts[is_defined]
    if _are_too_few(len(changes), method):
        return Interval(reason=OFTEN_UNDEFINED)
    (variance, covariance), (_, first_variance) = np.cov(changes, firsts)
    unseen = unseen_variances([first.influence(), second.influence()], [scale.slope(centre) for centre in centres])
    variances = np.array([variance, first_variance, covariance])
    if variance < unseen[0]:
        variances = unseen
    start, end = map(scale.stretched, centres)
    degrees = max(min(len(changes), resampled.units) - 1, 1)
    if resampled.is_matched:
        variances[0] = max(variances[0], _variance_towards_zero(changes, end - start))
        degrees = max(degrees // 2, 1)  # only the cases near the threshold inform this variance
    found = _tested(_Pair(scale, start, end - start, degrees, *variances), first, second, method.confidence)
    skipped = method.resamples - len(changes)
    procedure = Procedure(Technique.CHOOSING_AGAIN, method.resamples, skipped).on(sample)
    return found._replace(method=procedure) if found.p else found


def _are_too_few(usable: int, method: Method) -> bool:
    return method.resamples - usable > MOST_SKIPPED * method.resamples or usable < 3


def _variance_towards_zero(resampled: Array, change: float) -> float:
    """That of a normal distribution whose tail on the side of zero is as long as the resamples'.

    A matched threshold moves in whole cases or ties, and so its resamples are lopsided.
    """
    end = np.quantile(resampled, 0.025 if change > 0 else 0.975)
    return float((end - change) / intervals.critical_z(0.95)) ** 2


def scale_for(estimator: Estimator, centres: Sequence[float]) -> Scale:
    """Means are compared case by case, since by their logs two or three outliers would pass for a sure difference.

    Other figures with one limit, such as ratios, are compared by their logs. The rest stay as they are.
    """
    scale = estimator.scale
    if isinstance(estimator.form, Mean):
        return ROOTS if estimator.form.is_rooted else Scale()
    return scale if math.isinf(scale.low) != math.isinf(scale.high) and all(map(scale.holds, centres)) else Scale()


def _common_scale(first: Estimator, second: Estimator) -> tuple[Scale, tuple[float, float]]:
    centres = first.centre, second.centre
    return scale_for(first, centres), centres if first.hits() is None else (first.value, second.value)


def _runs_away(pair: _Pair) -> bool:
    """For the less certain of the two. It is judged at 95%, as a p must not depend on the confidence level."""
    variance = pair.first_variance + max(pair.variance + 2 * pair.covariance, 0)
    reach = intervals.critical_t(0.95, pair.degrees) * math.sqrt(variance)
    return pair.scale != Scale() and reach > math.log(intervals.FURTHEST)


def _tested(pair: _Pair, first: Estimator, second: Estimator, confidence: float) -> Interval:
    """The interval holds the differences within the confidence ellipse of the two estimates."""
    size = max(abs(pair.first), abs(pair.first + pair.change)) if pair.scale == Scale() or pair.scale is ROOTS else 1
    if not math.isfinite(pair.variance):
        return Interval(reason=TOO_FEW_DIFFER)
    if not 1e-13 * size < (error := math.sqrt(max(pair.variance, 0))):
        return Interval(reason=NO_DIFFERENCE)
    below, above = reaches(confidence, pair.degrees, pair.skewness)
    # The first estimate's error has a part along the change's and an independent part across it, as by Cholesky.
    reach, along = np.where(np.cos(AROUND) < 0, below, above), pair.covariance / error
    across = math.sqrt(max(pair.first_variance - along**2, 0))
    firsts = pair.first + reach * (along * np.cos(AROUND) + across * np.sin(AROUND))
    changes = pair.change + reach * error * np.cos(AROUND)
    if pair.scale != Scale():
        changes = pair.scale.restored(firsts + changes) - pair.scale.restored(firsts)
    widest, value = first.scale.high - first.scale.low, second.value - first.value
    low, high = max(min(changes.min(), value), -widest), min(max(changes.max(), value), widest)
    p = p_within_reach(pair.change / error, pair.degrees, pair.skewness)
    return Interval(float(low), float(high), p=p if pair.change * value > 0 else 1.0)


def _with_mcnemar(
    progress: Progress, found: Interval, first: Estimator, hits: list[Influence], effect: float, confidence: float
) -> Interval:
    """Where the exact test and the interval disagree, the end nearer to zero is the exact conditional one."""
    # Each case's change is -1, 0 or 1. So the squares add up to the discordant cases, and the changes to the net gain.
    counted = spread_of(progress, first.sample, hits, [1, 1])
    discordant, gained = round(counted.variance), round((counted.variance + counted.total) / 2)
    p = significance.mcnemar_p((discordant - gained) / effect, gained / effect)
    low, high = found.low, found.high
    assert isinstance(first.form, Share)
    if low is not None and high is not None and (low > 0 or high < 0) != (p < 1 - confidence):
        shares = intervals.clopper_pearson(gained / effect, discordant / effect, confidence)
        exact_low, exact_high = ((2 * share - 1) * discordant / first.form.total for share in shares)
        low, high = (exact_low, high) if 2 * gained > discordant else (low, exact_high)
    return Interval(low, high, p=p)
