"""The interval of one estimate."""

import math

import numpy as np

from cutline.inference.result import FEW_DECIDE, NO_VARIANCE, Interval, Procedure, Reason, Technique
from cutline.inference.special import inverted, normal_reaches
from cutline.inference.spread import Spread, lacking_errors, may_lack_heavy_cases, reaches, spread_of, unseen_variances
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics import intervals
from cutline.statistics.estimators import Estimator, Influence
from cutline.statistics.forms import (
    Coefficient,
    Deviations,
    Distance,
    Form,
    LikelihoodRatio,
    Maximum,
    Mean,
    Median,
    OddsRatio,
    OtherArea,
    PredictiveValue,
    RocArea,
    Share,
    SumOfShares,
)
from cutline.statistics.intervals import POSITIVE_NUMBERS, Ends, critical_t, critical_z
from cutline.statistics.sample import BinarySample, Sample
from cutline.statistics.tally import Values
from cutline.text import counted
from cutline.vocabulary import phrase

# These were set by tests/benchmarks/simulation.py.
FEWEST_IDS = 5
FULLY_GUARDED = 8  # with at most so many informative cases, an area's interval takes in the score interval
FEW_DECIDING = 3.5
WELL_INFORMED = 100  # with so many, unseen cases change too little to be worth a pass over the curve

# These were set by tests/benchmarks/simulation_distances.py.
FEWEST_FOR_A_CURVE = 10  # in each class
CASES_FOR_A_DEGREE = 5  # of freedom: the noise at one place of a curve is judged from only the cases near it

# Where a model knows nothing, Smirnov's one-sided bound lies about this much further out than one threshold's.
BELOW_A_MAXIMUM = 1.3

FEW_ROWS = 3000  # a pass over these fits into a frame of a drag

OF_COUNTS = Share, LikelihoodRatio, PredictiveValue, OddsRatio, SumOfShares
GIVEN = Reason(phrase("it was given, and the cases were weighted to it"))
TOO_FEW_FOR_DELONG = Reason(phrase("DeLong's method needs two cases of each class"))
TOO_FEW_FOR_A_MEDIAN = Reason(phrase("there are too few cases to bound a median"))
TOO_FEW_TO_BOUND = Reason(phrase("too few cases decide it for an interval to bound it"))
TOO_FEW_DIFFER = Reason(phrase("too few cases differ to give it a variance"))


def why_too_few_ids(sample: Sample, behind: float | None = None) -> Reason | None:
    """Where IDs hold several cases of a class, a handful of IDs cannot show how much they differ.

    `behind` is the number of cases of a figure that is a share of all cases, or of one class.
    """
    if sample.cluster is None:
        return None
    sizes = [(sample.clusters, sample.n)]
    if isinstance(sample, BinarySample):
        sizes += zip(sample.clusters_by_class, (sample.positives, sample.negatives), strict=True)
    sizes = [(ids, cases) for ids, cases in sizes if cases == behind] or sizes
    fewest = min((ids for ids, cases in sizes if cases >= 2 * ids > 0), default=FEWEST_IDS)
    if fewest >= FEWEST_IDS:
        return None
    which = " in the smaller class" if fewest < sample.clusters else ""
    return Reason(
        phrase(f"it rests on only {counted(fewest, 'ID')}{which}, and an interval or test takes {FEWEST_IDS}")
    )


def takes_no_time(estimator: Estimator) -> bool:
    sample = estimator.sample
    return estimator.is_counted and (sample.is_plain or (sample.cluster is None and sample.rows <= FEW_ROWS))


def interval_of(progress: Progress, estimator: Estimator, method: Method) -> Interval:
    sample, form = estimator.sample, estimator.form
    if estimator.why_no_interval:
        return Interval(reason=Reason(estimator.why_no_interval))
    if not isinstance(form, OF_COUNTS) and (lack := why_too_few_ids(sample)):
        return Interval(reason=lack)
    if isinstance(form, Distance):
        found = _of_distance(progress, estimator, form, method)
    elif isinstance(form, (*OF_COUNTS, Maximum, Coefficient, Median)):
        is_weighted = estimator.is_counted and sample.weight is not None
        effect = _weighted_effect(progress, estimator) if is_weighted else design_effect(progress, estimator)
        found = _in_closed_form(form, estimator.value, effect, method) if effect else Interval(reason=GIVEN)
    else:
        found = _from_influences(progress, estimator, method)
    return found._replace(method=found.method and found.method.on(sample))


def design_effect_of_ids(progress: Progress, estimator: Estimator) -> float:
    """How many of the cases that share IDs tell as much about this estimate as one independent case would."""
    if estimator.sample.cluster is None:
        return 1.0
    return spread_of(progress, estimator.sample, [estimator.influence()], [1]).design_effect


def design_effect(progress: Progress, estimator: Estimator) -> float:
    """What IDs, and heavy cases that the sample may lack, multiply this estimate's variance by."""
    if not may_lack_heavy_cases(sample := estimator.sample):
        return design_effect_of_ids(progress, estimator)
    spread = spread_of(progress, sample, [influence := estimator.influence()], [1])
    lacking = float(lacking_errors(sample, influence).max()) ** 2 / spread.variance if spread.variance > 0 else 0
    return spread.design_effect + lacking


def _weighted_effect(progress: Progress, estimator: Estimator) -> float:
    """What to divide a form's counts by, so that they have the estimate's variance. 0 where it has none."""
    influence = estimator.influence()
    if not influence.textbook_variance > 0:
        return estimator.sample.unit
    spread = spread_of(progress, estimator.sample, [influence], [1])
    effect = (spread.variance + unseen_variances([influence], [1])[0]) / influence.textbook_variance
    return effect * spread.design_effect if effect > 1e-12 * min(estimator.sample.unit, 1) else 0.0


def _by(technique: Technique, ends: Ends) -> Interval:
    return Interval(ends[0], ends[1] if math.isfinite(ends[1]) else None, Procedure(technique))


def _in_closed_form(form: Form, value: float, effect: float, method: Method) -> Interval:
    """The usual interval, on counts that are divided by the design effect."""
    confidence = method.confidence
    match form:
        case Share(_, total) if total and method.proportion_interval == "exact":
            return _by(Technique.CLOPPER_PEARSON, intervals.clopper_pearson(*form.shrunk(effect), confidence))
        case Share(_, total) if total:
            return _by(Technique.WILSON, intervals.wilson(*form.shrunk(effect), confidence))
        case LikelihoodRatio(top, bottom) if top.total and bottom.total and top.hits + bottom.hits:
            return _of_likelihood_ratio(top.shrunk(effect), bottom.shrunk(effect), confidence)
        case PredictiveValue(likelihood_ratio, prevalence, is_negative):
            return _through_bayes(_in_closed_form(likelihood_ratio, value, effect, method), prevalence, is_negative)
        case OddsRatio(matrix) if all(matrix):
            margin = critical_z(confidence) * math.sqrt(effect * sum(1 / cell for cell in matrix))
            return _by(Technique.LOG, POSITIVE_NUMBERS.around(value, value * margin))
        case OddsRatio():
            return Interval(reason=Reason(phrase("the log method needs a case in every cell of the matrix")))
        case SumOfShares(shares, factor, shift) if all(share.total for share in shares):
            low, high = intervals.newcombe_sum([share.shrunk(effect) for share in shares], confidence)
            return _by(Technique.SQUARE_AND_ADD, (factor * low + shift, factor * high + shift))
        case Maximum(shares, rivals):
            each = [[share.shrunk(effect) for share in both] for both in (shares, *rivals)]
            wider = min(math.erf(BELOW_A_MAXIMUM * critical_z(confidence) / math.sqrt(2)), 1 - 1e-15)
            low = intervals.newcombe_sum(each[0], wider)[0]
            high = max(intervals.newcombe_sum(both, confidence)[1] for both in each)
            return _by(Technique.MAXIMUM, (max(low - 1, 0.0), high - 1))
        case Coefficient(error) if error:
            margin = critical_z(confidence) * error * math.sqrt(effect)
            return _by(Technique.WALD, (value - margin, value + margin))
        case Median(quantile, cases):
            reach = critical_z(confidence) / 2 * math.sqrt(effect / cases) + 0.25 / cases
            if reach >= 0.5:
                return Interval(reason=TOO_FEW_FOR_A_MEDIAN)
            low, high = quantile(0.5 - reach), quantile(0.5 + reach)
            is_tied = high - low <= 1e-12 * high
            return Interval(reason=NO_VARIANCE) if is_tied else _by(Technique.ORDER_STATISTICS, (low, high))
    return Interval()


def _of_likelihood_ratio(top: Share, bottom: Share, confidence: float) -> Interval:
    if not all(0 < hits < total for hits, total in (top, bottom)):
        return _by(Technique.KOOPMAN, intervals.koopman(top, bottom, confidence))
    value = top.hits * bottom.total / (bottom.hits * top.total)
    error = math.sqrt(sum(1 / hits - 1 / total for hits, total in (top, bottom)))
    return _by(Technique.LOG, POSITIVE_NUMBERS.around(value, value * critical_z(confidence) * error))


def _through_bayes(likelihood_ratio: Interval, prevalence: float, is_negative: bool) -> Interval:
    if likelihood_ratio.low is None:
        return Interval()
    odds = prevalence / (1 - prevalence)
    low, high = (1.0 if end is None else end * odds / (1 + end * odds) for end in likelihood_ratio[:2])
    return _by(Technique.BAYES, (1 - high, 1 - low) if is_negative else (low, high))


def _of_distance(progress: Progress, estimator: Estimator, form: Distance, method: Method) -> Interval:
    sample = estimator.sample
    assert isinstance(sample, BinarySample)
    if min(sample.positives, sample.negatives) < FEWEST_FOR_A_CURVE:
        return Interval(
            reason=Reason(phrase(f"the curve's noise takes {FEWEST_FOR_A_CURVE} cases of each class to judge"))
        )
    truths, replicas = form.replicas(method.seed, design_effect(progress, estimator))
    degrees = min(sample.positives, sample.negatives) / CASES_FOR_A_DEGREE
    low, high = inverted(estimator.value, truths, replicas, degrees, method.confidence)
    return _by(Technique.INVERSION, (low, high)) if high - low > 1e-12 else Interval(reason=NO_VARIANCE)


def _from_influences(progress: Progress, estimator: Estimator, method: Method) -> Interval:
    form, value, scale = estimator.form, estimator.value, estimator.scale
    if isinstance(form, RocArea) and min(form) < 2:
        return Interval(reason=TOO_FEW_FOR_DELONG)
    influence = estimator.influence()
    spread = spread_of(progress, estimator.sample, [influence], [1])
    error = math.sqrt((spread.variance + unseen_variances([influence], [1])[0]) * spread.design_effect)
    if isinstance(form, RocArea | OtherArea):
        return _of_area(estimator, influence, spread, error, method)
    if not math.isfinite(error):
        return Interval(reason=TOO_FEW_DIFFER)
    if error <= 1e-12 * abs(value):
        return Interval(reason=NO_VARIANCE)
    if estimator.is_counted:
        centre, errors = estimator.centre, np.hypot(error, lacking_errors(estimator.sample, influence))
        below, above = (critical_z(method.confidence) * errors).tolist()
        low, high = scale.around(centre, below)[0], scale.around(centre, above)[1]
        # The unseen cases and the scale both pull towards the middle, and together they pull too far.
        plain_low, plain_high = max(centre - below, scale.low), min(centre + above, scale.high)
        return _by(Technique.DELTA, (min(low, plain_low, value), max(high, plain_high, value)))
    skewness = spread.skewness if isinstance(form, Mean | Deviations) else 0
    margins, technique = error * np.array(reaches(method.confidence, spread.degrees, skewness)), Technique.JACKKNIFE
    if isinstance(form, Deviations):  # a small sample seldom shows the tails that the jackknife needs
        normal = normal_reaches(form.times, estimator.sample.effective_n / spread.design_effect, method.confidence)
        margins = np.maximum(margins, np.array(normal) * form.deviation() / scale.slope(value))
        technique = Technique.MOVER_GUARDED
    ends = _reaching(estimator, influence, margins, method.confidence)
    if scale.runs_away(value, ends):
        return Interval(reason=TOO_FEW_TO_BOUND)
    found = _by(technique, ends)
    return found._replace(reason=FEW_DECIDE) if spread.informative < FEW_DECIDING else found


def _reaching(estimator: Estimator, influence: Influence, margins: Values, confidence: float) -> Ends:
    """By one margin, or one to each side, and further for the heavy cases that the sample may lack."""
    below, above = np.hypot(margins, critical_z(confidence) * lacking_errors(estimator.sample, influence)).tolist()
    return estimator.scale.around(estimator.value, below)[0], estimator.scale.around(estimator.value, above)[1]


def _of_area(estimator: Estimator, influence: Influence, spread: Spread, error: float, method: Method) -> Interval:
    """Near its limit, the few cases that are ranked wrongly give an area too small a variance, or none."""
    form, value, scale, confidence = estimator.form, estimator.value, estimator.scale, method.confidence
    margin = critical_z(confidence) * error
    if isinstance(form, RocArea) and method.auc_interval != "guarded":
        if error < 1e-14 or not scale.holds(value):
            return Interval(reason=NO_VARIANCE)
        if method.auc_interval == "logit":
            return _by(Technique.DELONG_LOGIT, scale.around(value, margin))
        return _by(Technique.DELONG, (max(value - margin, scale.low), min(value + margin, scale.high)))
    width, effect = scale.high - scale.low, spread.design_effect
    share = min(max((value - scale.low) / width, 0), 1)
    has_variance = error > 1e-14 and 1e-14 < share < 1 - 1e-14
    guard = FULLY_GUARDED / max(spread.informative, FULLY_GUARDED) if has_variance else 1
    lowest = value
    if isinstance(form, RocArea):
        technique, sample = Technique.DELONG_GUARDED, estimator.sample
        assert isinstance(sample, BinarySample)
        sizes = np.array([sample.positives, sample.negatives], dtype=float)
        if min(np.divide(form, sizes)) < 1 - 1e-9:  # the weights vary within a class
            # Enough wrongly ranked cases show what the weights do to the variance, and t allows for how few they are.
            margin = critical_t(confidence, spread.degrees) * error
            sizes = sizes if guard < 1 else np.divide(sample.totals, sample.unseen_weights)
        score = intervals.newcombe_auc(share, float(sizes[0] / effect), float(sizes[1] / effect), confidence)
    else:
        assert isinstance(form, OtherArea)
        technique = Technique.AREA_GUARDED
        if form.with_unseen and spread.informative < WELL_INFORMED:
            # The rule of three: at 95%, a sample can lack a kind of case of which it should hold three.
            lowest = form.with_unseen(-math.log1p(-confidence) * effect)
        effect *= 1 + share * max(form.heavier - 1, 0)  # a share near 1 is as uncertain as its few misses
        score = intervals.wilson(share * form.cases / effect, form.cases / effect, confidence)
    low, high = _reaching(estimator, influence, margin, confidence) if has_variance else (value, value)
    low -= guard * max(low - min(scale.low + width * score[0], lowest), 0)
    high += guard * max(scale.low + width * score[1] - high, 0)
    return _by(technique, (low, high))
