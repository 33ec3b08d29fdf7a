"""The metrics for predicted values. An error is the predicted value minus the true one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from cutline.metrics.definition import Metric, ModelMetric, Unit
from cutline.statistics.agreement import REACH, AgreementLimit, Concordance
from cutline.statistics.estimators import Estimator, RatioOfSums
from cutline.statistics.intervals import Scale
from cutline.statistics.residuals import ExplainedShare, MeanError, MedianError, mean_of
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array
from cutline.vocabulary import phrase

IN_UNITS = "0 upwards, in the outcome's own unit; lower is better"
OF_RATIOS: dict[str, Any] = {
    "span": "above 0; 1 is ideal",
    "if_not_finite": phrase("ratios need two cases, and every value above 0"),
    "applies": lambda method: method.agreement_ratios,
    "needs_option": "--agreement-ratios",
}


def _error(of: Callable[[Sample, Array], Estimator], **description: Any) -> ModelMetric:
    usual: dict[str, Any] = {"unit": Unit.QUANTITY, "better": -1, "if_not_finite": "the errors are too large to add up"}
    return ModelMetric(of=lambda model: of(model.sample, model.predictions), **usual | description)


def _limit(times: float, as_ratios: bool) -> ModelMetric:
    end, side, sign = ("high", "Upper", "+") if times > 0 else ("low", "Lower", "−")
    differences: dict[str, Any] = {
        "key": f"limit_of_agreement_{end}",
        "short": f"{side} limit of agreement",
        "meaning": "About 95% of the errors lie between the two limits of agreement (Bland and Altman).",
        "formula": f"bias {sign} 1.96 × standard deviation of (predicted − true)",
        "span": "any number, in the outcome's own unit; nearer 0 is better",
        "if_not_finite": phrase("it needs two cases, and errors that are not too large to add up"),
    }
    ratios: dict[str, Any] = {
        "key": f"ratio_limit_{end}",
        "short": f"{side} limit of the ratio",
        "meaning": "About 95% of the ratios of predicted to true values lie between the two limits.",
        "formula": f"exp(mean {sign} 1.96 × standard deviation of ln(predicted / true))",
        **OF_RATIOS,
    }
    return _error(
        of=partial(AgreementLimit, times=times, as_ratios=as_ratios),
        use="To judge whether one way of measuring can stand in for another.",
        limits="It holds where the errors are about normal, and alike at low and high values.",
        why_no_test=phrase("limits of agreement are read against what is acceptable, and Cutline has no test for them"),
        better=0,
        **(ratios if as_ratios else differences),
    )


_ALL: tuple[Metric, ...] = (
    _error(
        key="rmse",
        short="RMSE",
        meaning="Root mean squared error: the typical size of an error, with large errors counting most.",
        formula="√(mean of (predicted − true)²)",
        span=IN_UNITS,
        use="By default, and wherever a large error is much worse than a small one.",
        limits="A few outliers can drive it, and it cannot be compared between outcomes on different scales.",
        of=partial(mean_of, term=lambda error, truth: error**2, root=True),
        leads=True,
    ),
    _error(
        key="mae",
        short="MAE",
        meaning="Mean absolute error: how far a prediction is off, on average.",
        formula="mean of |predicted − true|",
        span=IN_UNITS,
        use="Where the data have outliers, or the cost of an error is in proportion to its size.",
        limits="It does not tell many small errors from a few disastrous ones.",
        of=partial(mean_of, term=lambda error, truth: np.abs(error)),
        leads=True,
    ),
    _error(
        key="r2",
        short="R²",
        meaning="The share of the squared error that the model removes, against always predicting the mean.",
        formula="1 − sum of (predicted − true)² / sum of (mean − true)²",
        span="up to 1; 0 for always predicting the mean, and below 0 for worse",
        use="To compare across outcomes with different scales or units.",
        limits="It rises with the spread of the true values. It is not the squared correlation, which ignores bias.",
        of=ExplainedShare,
        if_not_finite="the true values do not vary",
        unit=Unit.INDEX,
        better=1,
        leads=True,
    ),
    _error(
        key="mse",
        short="MSE",
        meaning="Mean squared error: the square of the RMSE.",
        formula="mean of (predicted − true)²",
        span="0 upwards, in the outcome's unit squared; lower is better",
        use="To match the loss that most models are fitted by.",
        limits="Its squared unit is hard to read, and outliers dominate it.",
        of=partial(mean_of, term=lambda error, truth: error**2),
        leads=True,
    ),
    _error(
        key="bias",
        short="Bias",
        alias="mean error",
        meaning="Whether predictions are right on average. Above 0 they are too high, below 0 too low.",
        formula="mean of (predicted − true)",
        span="any number, in the outcome's own unit; 0 is ideal",
        use="Where predictions are added up, or compared with a limit.",
        limits="Errors in both directions cancel, so a useless model can have none.",
        of=MeanError,
        better=0,
        leads=True,
    ),
    _error(
        key="median_absolute_error",
        short="Median absolute error",
        meaning="Half of the predictions are off by less than this.",
        formula="median of |predicted − true|",
        span=IN_UNITS,
        use="For the error in an ordinary case, where some true values may be faulty.",
        limits="It ignores how bad the worse half is.",
        of=MedianError,
        leads=True,
    ),
    _error(
        key="mape",
        short="MAPE",
        meaning="Mean absolute percentage error: how far a prediction is off, relative to the true value.",
        formula="mean of |predicted − true| / |true|",
        span="0% upwards; lower is better",
        use="For amounts well above zero, where an error matters in proportion to the amount.",
        limits="True values near zero blow it up, and it favours models that predict too low.",
        of=partial(mean_of, term=lambda error, truth: np.abs(error / truth)),
        if_not_finite="a true value is 0",
        unit=Unit.PERCENT,
        leads=True,
    ),
    _limit(-REACH, as_ratios=False),
    _limit(REACH, as_ratios=False),
    _error(
        key="mean_ratio",
        short="Mean ratio",
        meaning="The typical ratio of a predicted to its true value. Above 1 predictions are too high.",
        formula="exp(mean of ln(predicted / true))",
        use="In place of the bias, where errors grow with the value.",
        limits="Errors in both directions cancel.",
        of=partial(AgreementLimit, times=0, as_ratios=True),
        better=0,
        **OF_RATIOS,
    ),
    _limit(-REACH, as_ratios=True),
    _limit(REACH, as_ratios=True),
    _error(
        key="concordance_correlation",
        short="Lin's concordance",
        meaning="How closely the points follow the line of no error. Unlike a correlation, it falls with a bias.",
        formula="2 × covariance / (both variances + bias²)",
        span="−1 to 1; 1 for no error",
        use="For one figure of agreement without a unit.",
        limits="It rises with the spread of the true values, so read the limits of agreement too.",
        of=Concordance,
        if_not_finite="the values do not vary, or are too large to add up",
        unit=Unit.INDEX,
        better=1,
    ),
)
REGRESSION_METRICS = {metric.key: metric for metric in _ALL}


MEAN_OUTCOME = _error(  # it judges no model, and so is not in the catalogue
    key="mean_outcome",
    short="Mean outcome",
    meaning="The average of the true values.",
    formula="mean of true",
    span="any number, in the outcome's own unit",
    use="To see whether the cases have changed.",
    limits="It says nothing of their spread.",
    of=lambda sample, _: RatioOfSums(sample, lambda rows: (sample.truth[rows], 1), Scale()),
    better=0,
)
