"""The binary metrics, in the order in which they are shown."""

from collections.abc import Callable
from typing import Any

from cutline.metrics import intervals
from cutline.metrics.definition import MatrixMetric, Method, Metric, Need, RankingMetric, Unit
from cutline.statistics import ranking
from cutline.statistics.intervals import Interval
from cutline.statistics.ranking import PartialRange
from cutline.statistics.tally import Array, Matrix, Tally, Values, ratio

POSITIVES = Need(lambda m: m.positives, "there are no positive cases")
NEGATIVES = Need(lambda m: m.negatives, "there are no negative cases")
FLAGGED = Need(lambda m: m.flagged, "no case is flagged")
CLEARED = Need(lambda m: m.cleared, "every case is flagged")
FALSE_ALARMS = Need(lambda m: m.fp, "there are no false alarms, so it would be infinite")
MISSES = Need(lambda m: m.fn, "no positive is missed, so it would be infinite")
TRUE_NEGATIVES = Need(lambda m: m.tn, "every negative is flagged, so it would be infinite")
ANY_POSITIVE_OR_FLAG = Need(lambda m: m.tp + m.fp + m.fn, "there are no positive cases and no case is flagged")
ANY_NEGATIVE_OR_MISS = Need(lambda m: m.tn + m.fp + m.fn, "there are no negative cases and every case is flagged")

CHANGES_WITH_PREVALENCE = "It changes with prevalence, so it holds only where positives are as common as in these data."


def _share(parts: Callable[[Matrix], tuple[Values, Values]], **description: Any) -> MatrixMetric:
    def interval(matrix: Matrix, method: Method) -> Interval:
        hits, total = parts(matrix)
        return intervals.for_share(hits, total, method) if total else Interval()

    return MatrixMetric(
        of=lambda m, _: ratio(*parts(m)), interval=interval, share=parts, unit=Unit.PERCENT, **description
    )


def _f_score(m: Matrix, beta: float) -> Values:
    return ratio((1 + beta**2) * m.tp, (1 + beta**2) * m.tp + beta**2 * m.fn + m.fp)


def _youden(m: Matrix) -> Values:
    return ratio(m.tp * m.tn - m.fp * m.fn, m.positives * m.negatives)


def _span(method: Method) -> PartialRange:
    assert method.partial is not None
    return method.partial


def _standardised(tally: Tally, method: Method) -> Values:
    slope, intercept = ranking.mcclish(_span(method))
    return slope * ranking.partial_auc(tally, _span(method)) + intercept


def _partial_influence(tally: Tally, method: Method) -> Array:
    return ranking.partial_auc_influence(tally, _span(method))


_ALL: tuple[Metric, ...] = (
    _share(
        lambda m: (m.tp, m.positives),
        key="sensitivity",
        short="Sensitivity",
        alias="recall",
        meaning="The share of positive cases that are flagged.",
        formula="TP / (TP + FN)",
        limits="Flagging everyone makes it 100%, so read it with specificity.",
        needs=(POSITIVES,),
        leads=True,
        fixed_total=True,
    ),
    _share(
        lambda m: (m.tn, m.negatives),
        key="specificity",
        short="Specificity",
        meaning="The share of negative cases that are not flagged.",
        formula="TN / (TN + FP)",
        limits="Where positives are rare, a high specificity can still mean that most alarms are false.",
        needs=(NEGATIVES,),
        leads=True,
        fixed_total=True,
    ),
    _share(
        lambda m: (m.tp, m.flagged),
        key="ppv",
        short="PPV",
        alias="precision",
        meaning="Positive predictive value: the share of flagged cases that are positive.",
        formula="TP / (TP + FP)",
        limits=CHANGES_WITH_PREVALENCE,
        needs=(FLAGGED,),
        leads=True,
    ),
    _share(
        lambda m: (m.tn, m.cleared),
        key="npv",
        short="NPV",
        meaning="Negative predictive value: the share of cases not flagged that are negative.",
        formula="TN / (TN + FN)",
        limits=CHANGES_WITH_PREVALENCE,
        needs=(CLEARED,),
        leads=True,
    ),
    _share(
        lambda m: (m.tp + m.tn, m.n),
        key="accuracy",
        short="Accuracy",
        meaning="The share of all cases that get the right answer.",
        formula="(TP + TN) / n",
        limits="Where one class is rare, always answering the other is highly accurate and useless.",
        leads=True,
        fixed_total=True,
    ),
    RankingMetric(
        key="roc_auc",
        short="ROC AUC",
        meaning="The chance that a positive case gets a more suspicious score than a negative one. Guessing gives 0.5.",
        formula="area under the ROC curve; a tie counts half",
        limits="It averages over all thresholds, also those that nobody would use, and ignores prevalence.",
        of=lambda tally, _: ranking.roc_auc(tally),
        influence=lambda tally, _: ranking.roc_auc_influence(tally),
        interval=intervals.for_roc_auc,
        needs=(POSITIVES, NEGATIVES),
        leads=True,
    ),
    RankingMetric(
        key="average_precision",
        short="Average precision",
        meaning="The mean precision at the thresholds that find each positive. Guessing gives the prevalence.",
        formula="area under the precision–recall curve, drawn as steps",
        limits=CHANGES_WITH_PREVALENCE,
        of=lambda tally, _: ranking.average_precision(tally),
        influence=lambda tally, _: ranking.average_precision_influence(tally),
        points=lambda sweep: sweep.hits,
        needs=(POSITIVES, NEGATIVES),
        leads=True,
    ),
    RankingMetric(
        key="partial_auc",
        short="Partial AUC",
        meaning="The area of the ROC curve within the chosen range of sensitivity or specificity.",
        formula="the shaded area on the ROC plot",
        limits="At best it equals the width of the range. Choose the range before looking at the curves.",
        of=lambda tally, method: ranking.partial_auc(tally, _span(method)),
        influence=_partial_influence,
        needs=(POSITIVES, NEGATIVES),
        applies=lambda method: method.partial is not None,
        leads=True,
    ),
    RankingMetric(
        key="partial_auc_standardised",
        short="Standardised pAUC",
        meaning="The partial AUC on the AUC's own scale (McClish): guessing gives 0.5, a perfect model 1.",
        formula="(1 + (area − area by chance) / (greatest area − area by chance)) / 2",
        limits="Where the curve runs below the diagonal it falls under 0.5, and can be negative.",
        of=_standardised,
        influence=lambda tally, method: ranking.mcclish(_span(method))[0] * _partial_influence(tally, method),
        needs=(POSITIVES, NEGATIVES),
        applies=lambda method: method.partial is not None,
    ),
    _share(
        lambda m: (m.fp, m.negatives),
        key="fpr",
        short="False-positive rate",
        meaning="The share of negative cases that are flagged: 1 − specificity.",
        formula="FP / (FP + TN)",
        limits="It is not the share of alarms that are false, which is 1 − PPV.",
        needs=(NEGATIVES,),
        better=-1,
        fixed_total=True,
    ),
    MatrixMetric(
        key="lr_positive",
        short="LR+",
        alias="likelihood ratio",
        meaning="The factor by which a flag multiplies the odds of being positive.",
        formula="(TP / (TP + FN)) / (FP / (FP + TN))",
        limits="It is unsteady when there are few false alarms.",
        unit=Unit.RATIO,
        of=lambda m, _: ratio(m.tp * m.negatives, m.fp * m.positives),
        interval=lambda m, method: intervals.for_likelihood_ratio(m, m.tp, m.fp, method),
        needs=(POSITIVES, NEGATIVES, FLAGGED, FALSE_ALARMS),
    ),
    MatrixMetric(
        key="lr_negative",
        short="LR−",
        alias="likelihood ratio",
        meaning="The factor by which the absence of a flag multiplies the odds of being positive.",
        formula="(FN / (TP + FN)) / (TN / (FP + TN))",
        limits="It is unsteady when there are few misses. Zero does not mean that none will be missed.",
        unit=Unit.RATIO,
        better=-1,
        of=lambda m, _: ratio(m.fn * m.negatives, m.tn * m.positives),
        interval=lambda m, method: intervals.for_likelihood_ratio(m, m.fn, m.tn, method),
        needs=(POSITIVES, NEGATIVES, CLEARED, TRUE_NEGATIVES),
    ),
    MatrixMetric(
        key="odds_ratio",
        short="Odds ratio",
        meaning="The odds of a flag among positives, divided by those among negatives.",
        formula="(TP × TN) / (FP × FN)",
        limits="Very different pairs of sensitivity and specificity give the same ratio.",
        unit=Unit.RATIO,
        of=lambda m, _: ratio(m.tp * m.tn, m.fp * m.fn),
        interval=intervals.for_odds_ratio,
        needs=(POSITIVES, NEGATIVES, FLAGGED, CLEARED, FALSE_ALARMS, MISSES),
    ),
    MatrixMetric(
        key="f1",
        short="F1",
        meaning="The harmonic mean of precision and recall.",
        formula="2 × TP / (2 × TP + FP + FN)",
        limits="It ignores true negatives, and weighs a miss and a false alarm alike.",
        of=lambda m, _: _f_score(m, 1),
        needs=(ANY_POSITIVE_OR_FLAG,),
    ),
    MatrixMetric(
        key="f_beta",
        short="F-beta",
        meaning="Like F1, with recall counting β times as much as precision.",
        formula="(1 + β²) × TP / ((1 + β²) × TP + β² × FN + FP)",
        limits="It ignores true negatives, and β is not a ratio of costs.",
        of=lambda m, method: _f_score(m, method.beta),
        needs=(ANY_POSITIVE_OR_FLAG,),
    ),
    MatrixMetric(
        key="mcc",
        short="MCC",
        alias="Matthews",
        meaning="The correlation between flag and outcome: 0 for guessing, 1 for no mistakes.",
        formula="(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
        limits=CHANGES_WITH_PREVALENCE,
        of=lambda m, _: ratio(m.tp * m.tn - m.fp * m.fn, (m.flagged * m.positives * m.negatives * m.cleared) ** 0.5),
        needs=(POSITIVES, NEGATIVES, FLAGGED, CLEARED),
    ),
    MatrixMetric(
        key="kappa",
        short="Cohen's kappa",
        meaning="Agreement between flag and outcome beyond what chance gives: 0 for guessing, 1 for no mistakes.",
        formula="2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))",
        limits=CHANGES_WITH_PREVALENCE,
        of=lambda m, _: ratio(2 * (m.tp * m.tn - m.fp * m.fn), m.flagged * m.negatives + m.positives * m.cleared),
        needs=(ANY_POSITIVE_OR_FLAG, ANY_NEGATIVE_OR_MISS),
    ),
    MatrixMetric(
        key="balanced_accuracy",
        short="Balanced accuracy",
        meaning="The mean of sensitivity and specificity. Guessing gives 50%.",
        formula="(TP / (TP + FN) + TN / (TN + FP)) / 2",
        limits="It treats both classes as equally important, however rare one is.",
        unit=Unit.PERCENT,
        of=lambda m, _: (_youden(m) + 1) / 2,
        interval=lambda m, method: intervals.for_sum_of_rates(m, method, scale=0.5, shift=0),
        needs=(POSITIVES, NEGATIVES),
    ),
    MatrixMetric(
        key="youden",
        short="Youden's index",
        meaning="Sensitivity plus specificity minus 1: the point's height above the ROC plot's diagonal.",
        formula="TP / (TP + FN) + TN / (TN + FP) − 1",
        limits="At a threshold chosen to maximise it, it is higher than it will be on new cases.",
        of=lambda m, _: _youden(m),
        interval=lambda m, method: intervals.for_sum_of_rates(m, method, scale=1, shift=-1),
        needs=(POSITIVES, NEGATIVES),
    ),
    _share(
        lambda m: (m.positives, m.n),
        key="prevalence",
        short="Prevalence",
        meaning="The share of all cases that are positive.",
        formula="(TP + FN) / n",
        limits="In a case-control study it is set by the design, and says nothing of the population.",
        better=0,
    ),
)

METRICS = {metric.key: metric for metric in _ALL}

# Results that are facts about the analysis and have no interval.
COUNTS = {
    "n": "Cases",
    "positives": "Positives",
    "n_excluded": "Left out",
    "threshold": "Threshold",
    "tp": "Found (TP)",
    "fp": "False alarms (FP)",
    "fn": "Missed (FN)",
    "tn": "Cleared (TN)",
}


def applicable(method: Method, leading_only: bool = False) -> list[Metric]:
    return [metric for metric in _ALL if metric.applies(method) and (metric.leads or not leading_only)]
