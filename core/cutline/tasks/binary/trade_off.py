"""Metrics and cost at every threshold, for a plot and for a table."""

import math

import numpy as np

from cutline.metrics.binary import METRICS, cost
from cutline.metrics.definition import MatrixMetric, Parameters
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics.tally import Array
from cutline.tasks.binary.curves import Line
from cutline.tasks.binary.distribution import ScoreAxis
from cutline.tasks.binary.model import BinaryModel
from cutline.text import exact

PLOTTED = ("sensitivity", "specificity", "ppv")
LISTED = ("threshold", "sensitivity", "specificity", "ppv", "npv", "tp", "fn", "fp", "tn", "cost")
HEADINGS = ("Threshold", "Sensitivity", "Specificity", "PPV", "NPV", "TP", "FN", "FP", "TN", "Cost")


def _values(model: BinaryModel, key: str, indices: Array) -> Array:
    metric = METRICS[key]
    assert isinstance(metric, MatrixMetric)
    return np.asarray(metric.of(model.sweep.tally.matrix(indices).as_floats(), Parameters()))


def trade_off_lines(progress: Progress, model: BinaryModel, axis: ScoreAxis, method: Method) -> list[Line]:
    """The `PLOTTED` metrics, then the cost as a share of the worse of flagging everyone and flagging no one."""
    sweep, places = model.sweep, np.linspace(axis.low, axis.high, 600)
    indices = sweep.index_of_key((sweep.sign * axis.score(places)).astype(sweep.keys.dtype))
    worst = max(method.cost_ratio * model.sample.positives, model.sample.negatives)
    costs = cost(sweep.tally.matrix(indices), method.cost_ratio) / worst
    return [Line(places, values) for values in (*(_values(model, key, indices) for key in PLOTTED), costs)]


def trade_off_values(model: BinaryModel, key: str, indices: Array, method: Method) -> list[float]:
    if key == "threshold":
        return [model.sweep.threshold(index) for index in indices.tolist()]
    matrix = model.sweep.tally.matrix(indices)
    counted = cost(matrix, method.cost_ratio).round(2) if key == "cost" else getattr(matrix, key, None)
    values = list((_values(model, key, indices) if counted is None else counted).tolist())
    if model.ranges:
        for at, threshold in enumerate(trade_off_values(model, "threshold", indices, method)):
            if any(one.holds(threshold) for one in model.ranges):
                values[at] = math.nan
    return values


def trade_off_texts(model: BinaryModel, key: str, indices: Array, method: Method) -> list[str]:
    values = trade_off_values(model, key, indices, method)

    def text(value: float) -> str:
        if math.isnan(value):
            return "undefined"
        return METRICS[key].show(value, model.sample.n) if key in METRICS else f"{value:,.15g}"

    return list(map(exact if key == "threshold" else text, values))
