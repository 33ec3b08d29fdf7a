"""What can be measured of predictions whose outcome is not known yet."""

from dataclasses import replace

from cutline.metrics.binary import METRICS
from cutline.metrics.definition import Metric, Unit
from cutline.metrics.regression import REGRESSION_METRICS

PREDICTED_SHARE = replace(
    METRICS["flagged_share"],
    key="predicted_share",
    short="Share predicted",
    meaning="The share of all cases that are given this class.",
    formula="cases given this class / all cases",
)
# The mean error, where every true value is 0.
MEAN_PREDICTION = replace(
    REGRESSION_METRICS["bias"],
    key="mean_prediction",
    short="Mean prediction",
    alias="",
    meaning="The average of the predicted values.",
    formula="mean of predicted",
    limits="It shows whether the predictions have moved, and not whether they are right.",
)
SHIFT = Metric(
    key="psi",
    short="Shift",
    alias="PSI",
    meaning="How far the predictions have moved from those of the first set: the population stability index.",
    formula="sum of (new share − first share) × ln(new share / first share), over the first set's tenths or classes",
    span="0 or more; by convention, above 0.1 is moderate and above 0.25 large",
    use="To watch a model in use, before its outcomes are known.",
    limits="A shift need not make a model worse, and a model can get worse without one.",
    unit=Unit.RATIO,
    better=0,
)

WITHOUT_OUTCOME = {metric.key: metric for metric in (PREDICTED_SHARE, MEAN_PREDICTION, SHIFT)}
