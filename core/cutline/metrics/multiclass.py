"""The metrics for several classes: over all classes, and for each class against the rest."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cutline.metrics.binary import (
    ANY_POSITIVE_OR_FLAG,
    CORRELATION,
    FLAGGED,
    METRICS,
    NEGATIVES,
    POSITIVES,
    SHARE,
    UNIT_RANGE,
)
from cutline.metrics.definition import Metric, ModelMetric, Unit
from cutline.statistics import confusion
from cutline.statistics.class_scores import MeanArea, PairwiseArea, log_loss
from cutline.statistics.confusion import ONE_CLASS, ConfusionEstimator, Margins, mean_of_defined
from cutline.statistics.estimators import Estimator
from cutline.statistics.forms import Form, Share, SumOfShares
from cutline.statistics.intervals import CORRELATIONS, FRACTIONS, Scale
from cutline.statistics.tally import Values, ratio
from cutline.vocabulary import phrase

ONE_CLASS_THROUGHOUT = phrase("all cases and all predictions are of one class")


def _of_matrix(
    formula_of: Callable[[Margins], Values],
    scale: Scale = FRACTIONS,
    form: Callable[[Margins], Form | None] = lambda margins: None,
    **description: Any,
) -> ModelMetric:
    def estimator(model: Any) -> Estimator:
        own = form(model.confusion.margins)
        suits_the_weights = model.sample.weight is None or isinstance(own, Share)
        return ConfusionEstimator(model.confusion, formula_of, scale, own if suits_the_weights else None)

    return ModelMetric(of=estimator, **description)


def _sensitivities(margins: Margins) -> SumOfShares | None:
    """Over more than two classes, square-and-add covers too seldom."""
    shares = tuple(Share(hits, total) for hits, total in zip(margins.hits, margins.true, strict=True) if total)
    return SumOfShares(shares, factor=1 / len(shares)) if len(shares) <= 2 else None


def _area(kind: type[MeanArea], **description: Any) -> ModelMetric:
    return ModelMetric(
        of=lambda model: kind(model.sample, model.class_areas),
        span="0 to 1; 0.5 for guessing",
        requires="scores",
        if_not_finite=ONE_CLASS,
        **description,
    )


_OVERALL: tuple[Metric, ...] = (
    _of_matrix(
        key="accuracy",
        short="Accuracy",
        meaning="The share of all cases that get their true class.",
        formula="cases on the diagonal / all cases",
        span=SHARE,
        use="Only where the classes are about equally common and all mistakes cost the same.",
        limits="The commonest class dominates it: a model can miss every rare class and still look good.",
        unit=Unit.PERCENT,
        formula_of=lambda m: ratio(m.right, m.n),
        form=lambda m: Share(m.right, m.n),
        leads=True,
    ),
    _of_matrix(
        key="balanced_accuracy",
        short="Balanced accuracy",
        meaning="The mean of the classes' sensitivities, so that each class counts the same.",
        formula="mean, over the classes that occur, of cases found / cases of the class",
        span="0 to 100%; 1 / classes for guessing",
        use="Where rare classes matter as much as common ones.",
        limits="A class with few cases moves it as much as one with thousands.",
        unit=Unit.PERCENT,
        formula_of=lambda m: mean_of_defined(ratio(m.hits, m.true)),
        form=_sensitivities,
        leads=True,
    ),
    _of_matrix(
        key="f1_macro",
        short="Macro F1",
        meaning="The mean of the classes' F1 scores, so that each class counts the same.",
        formula="mean of F1 over the classes that occur or are predicted",
        span=UNIT_RANGE,
        use="Where both misses and false alarms matter for every class, however rare.",
        limits="A class that is predicted just once, and never true, adds a zero to the mean.",
        formula_of=lambda m: mean_of_defined(m.f1),
        leads=True,
    ),
    _of_matrix(
        key="f1_weighted",
        short="Weighted F1",
        meaning="The mean of the classes' F1 scores, each weighted by its number of cases.",
        formula="sum of F1 × cases of the class / all cases",
        span=UNIT_RANGE,
        use="Where every case matters the same, whatever its class.",
        limits="Like accuracy, it hides failure on rare classes.",
        formula_of=lambda m: mean_of_defined(m.f1, m.true),
    ),
    _of_matrix(
        key="kappa",
        short="Cohen's kappa",
        meaning="Agreement between predicted and true class beyond what chance gives.",
        formula="(accuracy − accuracy by chance) / (1 − accuracy by chance)",
        span=CORRELATION,
        use="To judge agreement with a reference where the classes have no order.",
        limits="It changes with how common the classes are, and a near miss counts as much as a far one.",
        scale=CORRELATIONS,
        formula_of=confusion.kappa,
        if_not_finite=ONE_CLASS_THROUGHOUT,
        leads=True,
    ),
    _of_matrix(
        key="kappa_quadratic",
        short="Weighted kappa",
        alias="quadratic",
        meaning="Agreement beyond chance, where a mistake costs the square of the number of classes that it is off by.",
        formula="1 − mean squared distance between the classes / the same by chance",
        span=CORRELATION,
        use="For ordered classes, such as grades or stages.",
        limits="It takes the steps between classes as equal, and rises with their number.",
        formula_of=lambda m: confusion.kappa(m, quadratic=True),
        scale=CORRELATIONS,
        if_not_finite=ONE_CLASS_THROUGHOUT,
        requires="order",
        leads=True,
    ),
    _of_matrix(
        key="mcc",
        short="MCC",
        alias="Matthews",
        meaning="The correlation between predicted and true class.",
        formula="covariance of predicted and true class / the product of their standard deviations",
        span=CORRELATION,
        use="For one figure that takes every cell of the matrix into account.",
        limits="It changes with how common the classes are, and does not say which class fails.",
        scale=CORRELATIONS,
        formula_of=confusion.mcc,
        if_not_finite=phrase("all cases, or all predictions, are of one class"),
        leads=True,
    ),
    _area(
        key="roc_auc_macro",
        short="Macro ROC AUC",
        meaning="How well each class's probability sets it apart from all the others, averaged over the classes.",
        formula="mean, over the classes that occur, of the ROC AUC against the rest",
        use="To judge the probabilities as rankings, whichever class has the highest.",
        limits="The rest is mostly the common classes, so two rare classes can be confused unnoticed.",
        kind=MeanArea,
        leads=True,
    ),
    _area(
        key="roc_auc_hand_till",
        short="Pairwise ROC AUC",
        alias="Hand–Till",
        meaning="How well the probabilities set each class apart from each other class, averaged over the pairs.",
        formula="mean, over pairs of classes and both of their columns, of the ROC AUC on the cases of that pair",
        use="To compare data sets in which the classes are not equally common.",
        limits="Pairs that are easy to tell apart lift it, even if nobody would confuse them.",
        kind=PairwiseArea,
    ),
    ModelMetric(
        key="log_loss",
        short="Log loss",
        meaning="The mean surprise at each true class. 0 is perfect; confident mistakes cost most.",
        formula="mean of −ln(the probability given to the true class)",
        span="0 to infinity; lower is better",
        use="Where the probabilities themselves will be used.",
        limits="One confident mistake can outweigh many good predictions.",
        of=lambda model: log_loss(model.sample, model.class_scores),
        if_not_finite="a true class was given a probability of exactly 0, so it would be infinite",
        requires="risks",
        better=-1,
    ),
)
MULTICLASS_METRICS = {metric.key: metric for metric in _OVERALL}

_REASONS = {
    POSITIVES: phrase("no case is of this class"),
    NEGATIVES: phrase("every case is of this class"),
    FLAGGED: "this class is never predicted",
    ANY_POSITIVE_OR_FLAG: "this class never occurs and is never predicted",
}
_MEANINGS = {
    "sensitivity": "The share of this class's cases that are predicted as such.",
    "specificity": "The share of the other classes' cases that are not predicted as this class.",
    "ppv": "The share of the cases predicted as this class that truly are.",
    "f1": "The harmonic mean of this class's precision and recall.",
    "roc_auc": "The chance that a case of this class gets a higher probability for it than a case of another class.",
}
# Each is the binary metric of its key, with one class as the positive one.
CLASS_METRICS = {
    key: replace(
        METRICS[key], meaning=meaning, needs=tuple(need._replace(reason=_REASONS[need]) for need in METRICS[key].needs)
    )
    for key, meaning in _MEANINGS.items()
}
