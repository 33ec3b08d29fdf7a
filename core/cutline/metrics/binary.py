"""The binary metrics, in the order in which they are shown."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cutline.metrics.amounts import FOUND, FOUND_SHARE, PROFIT
from cutline.metrics.definition import MatrixMetric, Metric, ModelMetric, Need, Parameters, Unit
from cutline.statistics import ranking
from cutline.statistics.calibration import Recalibration, ScaledBrier
from cutline.statistics.estimators import Estimator, ObservedOverExpected, RatioOfSums
from cutline.statistics.forms import LikelihoodRatio, OddsRatio, PredictiveValue, Share, SumOfShares
from cutline.statistics.intervals import CORRELATIONS, POSITIVE_NUMBERS, Scale
from cutline.statistics.separation import WidestGap, gini
from cutline.statistics.smooth_curve import FEWEST_RISKS, CalibrationError
from cutline.statistics.tally import Array, Matrix, Values, ratio
from cutline.vocabulary import either, phrase

POSITIVES = Need(lambda m: m.positives, phrase("there are no positive cases"))
NEGATIVES = Need(lambda m: m.negatives, phrase("there are no negative cases"))
FLAGGED = Need(lambda m: m.flagged, phrase("no case is flagged"))
CLEARED = Need(lambda m: m.cleared, phrase("every case is flagged"))
FALSE_ALARMS = Need(lambda m: m.fp, "there are no false alarms, so it would be infinite", or_infinite=True)
MISSES = Need(lambda m: m.fn, "no positive is missed, so it would be infinite", or_infinite=True)
TRUE_NEGATIVES = Need(lambda m: m.tn, phrase("every negative is flagged, so it would be infinite"), or_infinite=True)
ANY_POSITIVE_OR_FLAG = Need(lambda m: m.tp + m.fp + m.fn, phrase("there are no positive cases and no case is flagged"))
ANY_NEGATIVE_OR_MISS = Need(
    lambda m: m.tn + m.fp + m.fn, phrase("there are no negative cases and every case is flagged")
)

CHANGES_WITH_PREVALENCE = "It changes with prevalence, so it holds only where positives are as common as in these data."
SHARE, UNIT_RANGE, CORRELATION = "0 to 100%", "0 to 1; higher is better", "−1 to 1; 0 for guessing, 1 for no mistakes"
SAME_ELSEWHERE = "It assumes the same sensitivity and specificity, which fails if the cases there are of another kind."


def share_metric(parts: Callable[[Matrix], tuple[Values, Values]], **description: Any) -> MatrixMetric:
    description.setdefault("form", lambda m, _: Share(*parts(m)))
    return MatrixMetric(of=lambda m, _: ratio(*parts(m)), share=parts, unit=Unit.PERCENT, span=SHARE, **description)


def _f_score(m: Matrix, beta: float) -> Values:
    return ratio((1 + beta**2) * m.tp, (1 + beta**2) * m.tp + beta**2 * m.fn + m.fp)


def _youden(m: Matrix) -> Values:
    return ratio(m.tp * m.tn - m.fp * m.fn, m.positives * m.negatives)


def cost(m: Matrix, cost_ratio: float) -> Values:
    return cost_ratio * m.fn + m.fp


def net_benefit(m: Matrix, threshold: Values) -> Values:
    odds = np.where((threshold >= 0) & (threshold < 1), ratio(threshold, 1 - threshold), np.nan)
    return (m.tp - m.fp * odds) / m.n


def _effective(m: Matrix, given: Parameters) -> Matrix:
    """In cases of equal weight, for what does not depend on the sizes of the classes."""
    positive, negative = given.units
    return Matrix(m.tp / positive, m.fp / negative, m.fn / positive, m.tn / negative)


def _lr_positive(m: Matrix, given: Parameters) -> LikelihoodRatio:
    m = _effective(m, given)
    return LikelihoodRatio(Share(m.tp, m.positives), Share(m.fp, m.negatives))


def _lr_negative(m: Matrix, given: Parameters) -> LikelihoodRatio:
    m = _effective(m, given)
    return LikelihoodRatio(Share(m.fn, m.positives), Share(m.tn, m.negatives))


def _rates(m: Matrix, given: Parameters) -> tuple[Share, Share]:
    m = _effective(m, given)
    return Share(m.tp, m.positives), Share(m.tn, m.negatives)


def _ppv_there(m: Matrix, given: Parameters) -> PredictiveValue:
    return PredictiveValue(_lr_positive(m, given), given.prevalence, is_negative=False)


def _npv_there(m: Matrix, given: Parameters) -> PredictiveValue:
    return PredictiveValue(_lr_negative(m, given), given.prevalence, is_negative=True)


def _mean_of(terms: Callable[[Array, Array], tuple[Values, Values]], **description: Any) -> ModelMetric:
    """`terms` are each case's numerator and denominator, from its outcome and its risk."""

    def estimator(model: Any) -> Estimator:
        truth, risks = model.sample.truth, model.predictions
        return RatioOfSums(model.sample, lambda rows: terms(truth[rows], risks[rows].astype(float)), POSITIVE_NUMBERS)

    return ModelMetric(of=estimator, requires="risks", **description)


def _observed_over_expected(model: Any) -> Estimator:
    sample, risks = model.sample, model.predictions
    if sample.censored:
        return ObservedOverExpected(sample, risks)
    return RatioOfSums(sample, lambda rows: (sample.truth[rows], risks[rows].astype(float)), POSITIVE_NUMBERS)


def _recalibration(free_slope: bool, **description: Any) -> ModelMetric:
    return ModelMetric(
        of=lambda model: Recalibration(model.sample, model.predictions, model.sweep, free_slope),
        requires="risks",
        better=0,
        **description,
    )


def _calibration_error(share: float | None, **description: Any) -> ModelMetric:
    return ModelMetric(
        of=lambda model: CalibrationError(model.sample, model.predictions, lambda: model.smooth_curve, share),
        requires="risks",
        needs=(POSITIVES, NEGATIVES),
        span="0 to 1; 0 is ideal",
        limits="Noise alone raises it, more so with few cases. Right risks give an interval that starts at 0.",
        if_not_finite=f"the risks take too few values for a smooth curve, which needs {FEWEST_RISKS}",
        why_no_test="noise raises each estimate by an unknown amount, so no interval or p-value would be valid",
        better=0,  # for that same reason, the lowest need not be the best
        **description,
    )


def _out_of_bag(key: str, of: str) -> Metric:
    return Metric(
        key=f"{key}_out_of_bag",
        short=f"{key.capitalize()}, new cases",
        meaning=f"The {key} to expect on new cases, when the threshold is chosen by this rule on data of this size.",
        formula=f"choose again on each resample; the mean share of the {of} left out that it gets right",
        span=SHARE,
        use="Whenever a rule chose the threshold: the figure on the data that it was chosen on is too good.",
        limits="New cases from another setting can differ more. The range is wide, as few cases are left out.",
        unit=Unit.PERCENT,
        better=0,
        leads=True,
        requires="rule",
    )


_ALL: tuple[Metric, ...] = (
    share_metric(
        lambda m: (m.tp, m.positives),
        key="sensitivity",
        short="Sensitivity",
        alias="recall",
        meaning="The share of positive cases that are flagged.",
        formula="TP / (TP + FN)",
        use=either(
            test="Where a miss is costly, as in screening or ruling a disease out.",
            model="Where a miss is costly, as in screening.",
        ),
        limits="Flagging everyone makes it 100%, so read it with specificity.",
        needs=(POSITIVES,),
        leads=True,
        fixed_total=True,
    ),
    share_metric(
        lambda m: (m.tn, m.negatives),
        key="specificity",
        short="Specificity",
        meaning="The share of negative cases that are not flagged.",
        formula="TN / (TN + FP)",
        use=either(
            test="Where a false alarm is costly, as before a harmful treatment or when ruling a disease in.",
            model="Where a false alarm is costly, as before an action that is hard to undo.",
        ),
        limits="Where positives are rare, a high specificity can still mean that most alarms are false.",
        needs=(NEGATIVES,),
        leads=True,
        fixed_total=True,
    ),
    share_metric(
        lambda m: (m.tp, m.flagged),
        key="ppv",
        short="PPV",
        alias="precision",
        meaning="Positive predictive value: the share of flagged cases that are positive.",
        formula="TP / (TP + FP)",
        use="Where each alarm costs work or harm, and to say what a flag means.",
        limits=CHANGES_WITH_PREVALENCE,
        form=lambda m, given: _ppv_there(m, given) if given.is_reweighed else Share(m.tp, m.flagged),
        needs=(FLAGGED,),
        leads=True,
    ),
    share_metric(
        lambda m: (m.tn, m.cleared),
        key="npv",
        short="NPV",
        meaning="Negative predictive value: the share of cases not flagged that are negative.",
        formula="TN / (TN + FN)",
        use="To tell someone who was not flagged how far they can rely on that.",
        limits=CHANGES_WITH_PREVALENCE,
        form=lambda m, given: _npv_there(m, given) if given.is_reweighed else Share(m.tn, m.cleared),
        needs=(CLEARED,),
        leads=True,
    ),
    share_metric(
        lambda m: (m.tp + m.tn, m.n),
        key="accuracy",
        short="Accuracy",
        meaning="The share of all cases that get the right answer.",
        formula="(TP + TN) / n",
        use="Only where the classes are about equally common and both mistakes cost the same.",
        limits="Where one class is rare, always answering the other is highly accurate and useless.",
        leads=True,
        fixed_total=True,
    ),
    FOUND,
    FOUND_SHARE,
    PROFIT,
    ModelMetric(
        key="roc_auc",
        short="ROC AUC",
        meaning="The chance that a positive case gets a more suspicious score than a negative one. Guessing gives 0.5.",
        formula="area under the ROC curve; a tie counts half",
        span="0 to 1; 0.5 for guessing",
        use="To judge how well scores rank the cases, before any threshold is set.",
        limits="It averages over all thresholds, also those that nobody would use, and ignores prevalence.",
        of=lambda model: model.roc_area,
        requires="scores",
        needs=(POSITIVES, NEGATIVES),
        leads=True,
    ),
    ModelMetric(
        key="average_precision",
        short="Average precision",
        meaning="The mean precision at the thresholds that find each positive. Guessing gives the prevalence.",
        formula="area under the precision–recall curve, drawn as steps",
        span="0 to 1; the prevalence for guessing",
        use="To judge a ranking where positives are rare.",
        limits=CHANGES_WITH_PREVALENCE,
        of=lambda model: ranking.precision_recall_area(model.ranking),
        requires="scores",
        needs=(POSITIVES, NEGATIVES),
        leads=True,
    ),
    ModelMetric(
        key="partial_auc",
        short="Partial AUC",
        meaning="The area of the ROC curve within the chosen range of sensitivity or specificity.",
        formula="the shaded area on the ROC plot",
        span="0 to the width of the range",
        use="Where only high sensitivity, or only high specificity, is of any use.",
        limits="At best it equals the width of the range. Choose the range before looking at the curves.",
        of=lambda model, span: ranking.partial_area(model.ranking, span, standardised=False),
        takes_range=True,
        requires="scores",
        needs=(POSITIVES, NEGATIVES),
        applies=lambda method: method.partial is not None,
        needs_option="--partial",
        leads=True,
    ),
    ModelMetric(
        key="partial_auc_standardised",
        short="Standardised pAUC",
        meaning="The partial AUC on the AUC's own scale (McClish): guessing gives 0.5, a perfect model 1.",
        formula="(1 + (area − area by chance) / (greatest area − area by chance)) / 2",
        span="up to 1; 0.5 for guessing",
        use="To read a partial AUC on a familiar scale.",
        limits="Where the curve runs below the diagonal it falls under 0.5, and can be negative.",
        of=lambda model, span: ranking.partial_area(model.ranking, span, standardised=True),
        takes_range=True,
        requires="scores",
        needs=(POSITIVES, NEGATIVES),
        applies=lambda method: method.partial is not None,
        needs_option="--partial",
    ),
    share_metric(
        lambda m: (m.fp, m.negatives),
        key="fpr",
        short="False-positive rate",
        meaning="The share of negative cases that are flagged: 1 − specificity.",
        formula="FP / (FP + TN)",
        use="To say how often the healthy are troubled. It is the horizontal axis of the ROC plot.",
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
        span="0 to infinity; 1 tells nothing, above 10 is strong",
        use="To say what a flag means for a case with another prior risk.",
        limits="It is unsteady when there are few false alarms.",
        unit=Unit.RATIO,
        of=lambda m, _: ratio(m.tp * m.negatives, m.fp * m.positives),
        scale=POSITIVE_NUMBERS,
        form=_lr_positive,
        needs=(POSITIVES, NEGATIVES, FLAGGED, FALSE_ALARMS),
    ),
    MatrixMetric(
        key="lr_negative",
        short="LR−",
        alias="likelihood ratio",
        meaning="The factor by which the absence of a flag multiplies the odds of being positive.",
        formula="(FN / (TP + FN)) / (TN / (FP + TN))",
        span="0 to infinity; 1 tells nothing, below 0.1 is strong",
        use="To judge whether a model can rule a positive outcome out.",
        limits="It is unsteady when there are few misses. Zero does not mean that none will be missed.",
        unit=Unit.RATIO,
        better=-1,
        of=lambda m, _: ratio(m.fn * m.negatives, m.tn * m.positives),
        scale=POSITIVE_NUMBERS,
        form=_lr_negative,
        needs=(POSITIVES, NEGATIVES, CLEARED, TRUE_NEGATIVES),
    ),
    MatrixMetric(
        key="odds_ratio",
        short="Odds ratio",
        meaning="The odds of a flag among positives, divided by those among negatives.",
        formula="(TP × TN) / (FP × FN)",
        span="0 to infinity; 1 for guessing",
        use="To pool models across studies in one figure.",
        limits="Very different pairs of sensitivity and specificity give the same ratio.",
        unit=Unit.RATIO,
        of=lambda m, _: ratio(m.tp * m.tn, m.fp * m.fn),
        scale=POSITIVE_NUMBERS,
        form=lambda m, given: OddsRatio(_effective(m, given)),
        needs=(POSITIVES, NEGATIVES, FLAGGED, CLEARED, FALSE_ALARMS, MISSES),
    ),
    MatrixMetric(
        key="f1",
        short="F1",
        meaning="The harmonic mean of precision and recall.",
        formula="2 × TP / (2 × TP + FP + FN)",
        span=UNIT_RANGE,
        use="Where true negatives are countless and of no interest, as in a search, and both mistakes matter alike.",
        limits="It ignores true negatives, and weighs a miss and a false alarm alike.",
        of=lambda m, _: _f_score(m, 1),
        needs=(ANY_POSITIVE_OR_FLAG,),
    ),
    MatrixMetric(
        key="f_beta",
        short="F-beta",
        meaning="Like F1, with recall counting β times as much as precision.",
        formula="(1 + β²) × TP / ((1 + β²) × TP + β² × FN + FP)",
        span=UNIT_RANGE,
        use="For a weighted balance: β = 2 favours recall, β = 0.5 precision.",
        limits="It ignores true negatives, and β is not a ratio of costs.",
        of=lambda m, given: _f_score(m, given.beta),
        needs=(ANY_POSITIVE_OR_FLAG,),
    ),
    MatrixMetric(
        key="mcc",
        short="MCC",
        alias="Matthews",
        meaning="The correlation between answer and outcome: 0 for guessing, 1 for no mistakes.",
        formula="(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
        span=CORRELATION,
        use="For one figure that is high only when all four cells of the matrix are good.",
        limits=CHANGES_WITH_PREVALENCE,
        of=lambda m, _: ratio(m.tp * m.tn - m.fp * m.fn, (m.flagged * m.positives * m.negatives * m.cleared) ** 0.5),
        scale=CORRELATIONS,
        needs=(POSITIVES, NEGATIVES, FLAGGED, CLEARED),
    ),
    MatrixMetric(
        key="kappa",
        short="Cohen's kappa",
        meaning="Agreement between answer and outcome beyond what chance gives: 0 for guessing, 1 for no mistakes.",
        formula="2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))",
        span=CORRELATION,
        use="To judge agreement with a reference, or between two raters.",
        limits=CHANGES_WITH_PREVALENCE,
        of=lambda m, _: ratio(2 * (m.tp * m.tn - m.fp * m.fn), m.flagged * m.negatives + m.positives * m.cleared),
        scale=CORRELATIONS,
        needs=(ANY_POSITIVE_OR_FLAG, ANY_NEGATIVE_OR_MISS),
    ),
    MatrixMetric(
        key="balanced_accuracy",
        short="Balanced accuracy",
        meaning="The mean of sensitivity and specificity. Guessing gives 50%.",
        formula="(TP / (TP + FN) + TN / (TN + FP)) / 2",
        span="0 to 100%; 50% for guessing",
        use="In place of accuracy where one class is much rarer.",
        limits="It counts both classes as equally important, however rare one is.",
        unit=Unit.PERCENT,
        of=lambda m, _: (_youden(m) + 1) / 2,
        form=lambda m, given: SumOfShares(_rates(m, given), factor=0.5),
        needs=(POSITIVES, NEGATIVES),
    ),
    MatrixMetric(
        key="youden",
        short="Youden's index",
        meaning="Sensitivity plus specificity minus 1: the point's height above the ROC plot's diagonal.",
        formula="TP / (TP + FN) + TN / (TN + FP) − 1",
        span=CORRELATION,
        use="To weigh sensitivity and specificity alike when nothing is known of the costs.",
        limits="At a threshold chosen to maximise it, it is higher than it will be on new cases.",
        of=lambda m, _: _youden(m),
        scale=CORRELATIONS,
        form=lambda m, given: SumOfShares(_rates(m, given), factor=1, shift=-1),
        needs=(POSITIVES, NEGATIVES),
    ),
    share_metric(
        lambda m: (m.flagged, m.n),
        key="flagged_share",
        short="Share flagged",
        meaning="The share of all cases that are flagged.",
        formula="(TP + FP) / n",
        use="To plan the work that the flags cause, or to compare how often groups are flagged.",
        limits=CHANGES_WITH_PREVALENCE,
        better=0,
        fixed_total=True,
    ),
    MatrixMetric(
        key="lift",
        short="Lift",
        meaning="How many times as common positives are among the flagged cases as among all: PPV over prevalence.",
        formula="(TP / (TP + FP)) / ((TP + FN) / n)",
        span="0 to 1 / prevalence; 1 for guessing",
        use="To say how much better a review of the flagged cases does than one of cases picked at random.",
        limits="It grows as fewer cases are flagged, so compare it only at the same share flagged.",
        unit=Unit.RATIO,
        of=lambda m, _: ratio(m.tp * m.n, m.flagged * m.positives),
        scale=POSITIVE_NUMBERS,
        needs=(POSITIVES, FLAGGED),
    ),
    ModelMetric(
        key="ks",
        short="KS",
        alias="Kolmogorov–Smirnov",
        meaning="The largest gap, at any threshold, between the shares of positives and of negatives that are flagged.",
        formula="the largest sensitivity − false-positive rate",
        span="0 to 1; 0 for guessing",
        use="To judge how well a scorecard separates the classes, as is usual in credit.",
        limits="It is a maximum, so on few cases it is too high. It looks at one threshold, which you may never use.",
        of=lambda model: WidestGap(model.ranking),
        requires="scores",
        needs=(POSITIVES, NEGATIVES),
    ),
    ModelMetric(
        key="gini",
        short="Gini",
        alias="accuracy ratio",
        meaning="The ROC AUC on a scale where guessing gives 0 and a perfect ranking 1.",
        formula="2 × ROC AUC − 1",
        span="−1 to 1; 0 for guessing",
        use="In place of the ROC AUC, as is usual in credit and insurance.",
        limits="It says nothing that the ROC AUC does not.",
        of=lambda model: gini(model.roc_area),
        requires="scores",
        needs=(POSITIVES, NEGATIVES),
    ),
    share_metric(
        lambda m: (m.positives, m.n),
        key="prevalence",
        short="Prevalence",
        meaning="The share of all cases that are positive.",
        formula="(TP + FN) / n",
        use="To judge whether predictive values carry over to another population.",
        limits="In a case-control study it is set by the design, and says nothing of the population.",
        better=0,
    ),
    MatrixMetric(
        key="ppv_at_prevalence",
        short="PPV in my population",
        meaning="The share of flagged cases that are positive, where positives have the prevalence that you gave.",
        formula="sensitivity × prevalence / (sensitivity × prevalence + (1 − specificity) × (1 − prevalence))",
        span=SHARE,
        use="Where the study had more or fewer positives than your own practice.",
        limits=SAME_ELSEWHERE,
        unit=Unit.PERCENT,
        near_the_ends=True,
        of=lambda m, given: ratio((there := m.at_prevalence(given.prevalence)).tp, there.flagged),
        form=_ppv_there,
        needs=(POSITIVES, NEGATIVES, FLAGGED),
        applies=lambda method: method.prevalence is not None and not method.reweigh,
        needs_option="--prevalence, without --reweigh",
        leads=True,
    ),
    MatrixMetric(
        key="npv_at_prevalence",
        short="NPV in my population",
        meaning="The share of cases not flagged that are negative, where positives have the prevalence that you gave.",
        formula="specificity × (1 − prevalence) / (specificity × (1 − prevalence) + (1 − sensitivity) × prevalence)",
        span=SHARE,
        use="Where the study had more or fewer positives than your own practice.",
        limits=SAME_ELSEWHERE,
        unit=Unit.PERCENT,
        near_the_ends=True,
        of=lambda m, given: ratio((there := m.at_prevalence(given.prevalence)).tn, there.cleared),
        form=_npv_there,
        needs=(POSITIVES, NEGATIVES, CLEARED),
        applies=lambda method: method.prevalence is not None and not method.reweigh,
        needs_option="--prevalence, without --reweigh",
        leads=True,
    ),
    _out_of_bag("sensitivity", "positives"),
    _out_of_bag("specificity", "negatives"),
    _recalibration(
        False,
        key="calibration_intercept",
        short="Calibration intercept",
        meaning="Whether risks are right on average. 0 is ideal; above 0 they are too low, below 0 too high.",
        formula="the intercept of a logistic regression on logit(risk), with the slope held at 1",
        span="any number; 0 is ideal",
        use="Before risks are quoted to anyone, and in every new population.",
        limits="Risks that are too high in one range and too low in another can still give 0.",
        if_not_finite="it needs both classes among the risks strictly between 0 and 1",
    ),
    _recalibration(
        True,
        key="calibration_slope",
        short="Calibration slope",
        meaning="Whether risks are spread rightly. 1 is ideal; below 1 they are too extreme, above 1 too moderate.",
        formula="the slope of a logistic regression on logit(risk)",
        span="any number; 1 is ideal",
        use="To find overfitting, which makes risks too extreme.",
        limits="A slope of 1 does not mean that the risks are right on average.",
        if_not_finite="it needs risks strictly between 0 and 1 that vary, and on which the two classes overlap",
    ),
    ModelMetric(
        of=_observed_over_expected,
        requires="risks",
        key="observed_expected",
        short="Observed / expected",
        meaning="The positives that occurred, divided by those that the risks predict. 1 is ideal.",
        formula="positives / sum of the risks",
        span="0 to infinity; 1 is ideal",
        use="For a plain check of the average risk.",
        limits="It judges the average risk only.",
        if_not_finite="every risk is 0",
        unit=Unit.RATIO,
        better=0,
    ),
    _calibration_error(
        None,
        key="ici",
        short="ICI",
        meaning="Integrated calibration index: how far a risk lies from the smooth calibration curve, on average.",
        formula="mean over the cases of |smooth curve − risk|",
        use="To say in one figure how far off the risks are: 0.02 is two percentage points.",
    ),
    _calibration_error(
        0.9,
        key="e90",
        short="E90",
        meaning="Nine in ten risks lie within this distance of the smooth calibration curve.",
        formula="90th percentile over the cases of |smooth curve − risk|",
        use="Beside the ICI, to see whether some risks are much further off than the rest.",
    ),
    _mean_of(
        lambda y, risk: ((y - risk) ** 2, 1),
        key="brier",
        short="Brier score",
        meaning="The mean squared distance between risk and outcome. 0 is perfect.",
        formula="mean of (outcome − risk)²",
        span="0 to 1; lower is better",
        use="For one figure that rewards both ranking and calibration.",
        limits="It is small wherever positives are rare, so compare it only within one data set.",
        ceiling=1.0,
        better=-1,
    ),
    ModelMetric(
        of=lambda model: ScaledBrier(model.sample, model.predictions),
        requires="risks",
        key="scaled_brier",
        short="Scaled Brier",
        meaning="The share of the Brier score that the model removes, against giving every case the prevalence.",
        formula="1 − Brier score / (prevalence × (1 − prevalence))",
        span="up to 1; 0 for always giving the prevalence, and below 0 for worse",
        use="To read a Brier score against a model that knows nothing.",
        limits="It still depends on the prevalence, and on how varied the cases are.",
        needs=(POSITIVES, NEGATIVES),
    ),
    _mean_of(
        lambda y, risk: (0.0 - np.where(y, np.log(risk), np.log1p(-risk)), 1),
        key="log_loss",
        short="Log loss",
        meaning="The mean surprise at each outcome. 0 is perfect; confident mistakes cost most.",
        formula="mean of −ln(the risk given to what happened)",
        span="0 to infinity; lower is better",
        use="To compare risks where confident mistakes matter most.",
        limits="One confident mistake can outweigh many good predictions.",
        if_not_finite="an outcome was given a chance of exactly 0, so it would be infinite",
        better=-1,
    ),
    MatrixMetric(
        key="net_benefit",
        priced_by_threshold=True,
        short="Net benefit",
        meaning="Positives found per case, less false alarms weighted by the odds of the threshold t.",
        formula="TP / n − FP / n × t / (1 − t)",
        span="up to the prevalence; 0 for flagging none",
        use="For a decision: does acting on the model beat flagging all or none?",
        limits="The threshold must be the risk at which acting is worthwhile, not one tuned to these data.",
        if_not_finite=phrase("it needs a threshold from 0 to below 1"),
        of=lambda m, given: net_benefit(m, given.threshold),
        scale=Scale(),
        ceiling=1.0,
        requires="risks",
    ),
)

METRICS: dict[str, Metric] = {metric.key: metric for metric in _ALL}

# Results that are facts about the analysis and have no interval.
COUNTS = {
    "n": "Cases",
    "n_effective": "Effective sample size",
    "positives": "Positives",
    "n_excluded": "Left out",
    "threshold": "Threshold",
    "tp": "Found (TP)",
    "fp": "False alarms (FP)",
    "fn": "Missed (FN)",
    "tn": "Cleared (TN)",
}
