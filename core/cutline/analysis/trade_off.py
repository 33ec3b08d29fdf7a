"""Metrics and cost at every threshold, for a plot and for a table."""

import math

import numpy as np

from cutline.analysis.curves import Line
from cutline.analysis.distribution import ScoreAxis
from cutline.analysis.model import Model
from cutline.metrics.catalogue import COUNTS, METRICS, cost
from cutline.metrics.definition import MatrixMetric, Method
from cutline.statistics.tally import Array
from cutline.text import exact

PLOTTED = ("sensitivity", "specificity", "ppv")
LISTED = ("threshold", "sensitivity", "specificity", "ppv", "npv", "tp", "fn", "fp", "tn", "cost")
HEADINGS = [
    METRICS[key].short if key in METRICS else key.upper() if len(key) == 2 else COUNTS.get(key, "Cost")
    for key in LISTED
]


def _values(model: Model, key: str, indices: Array, method: Method) -> Array:
    metric = METRICS[key]
    assert isinstance(metric, MatrixMetric)
    return np.asarray(metric.of(model.sweep.tally.matrix(indices).as_floats(), method))


def trade_off_lines(model: Model, axis: ScoreAxis, method: Method) -> list[Line]:
    """The `PLOTTED` metrics, then the cost as a share of the worse of flagging everyone and flagging no one."""
    sweep, places = model.sweep, np.linspace(axis.low, axis.high, 600)
    indices = sweep.index_of_key((sweep.sign * axis.score(places)).astype(sweep.keys.dtype))
    worst = max(method.cost_ratio * model.cases.positives, model.cases.negatives)
    costs = cost(sweep.tally.matrix(indices), method.cost_ratio) / worst
    return [Line(places, values) for values in (*(_values(model, key, indices, method) for key in PLOTTED), costs)]


def trade_off_values(model: Model, key: str, indices: Array, method: Method) -> list[float]:
    if key == "threshold":
        return [model.sweep.threshold(index) for index in indices.tolist()]
    matrix = model.sweep.tally.matrix(indices)
    counted = cost(matrix, method.cost_ratio).round(2) if key == "cost" else getattr(matrix, key, None)
    values = list((_values(model, key, indices, method) if counted is None else counted).tolist())
    if model.ranges:
        for at, threshold in enumerate(trade_off_values(model, "threshold", indices, method)):
            if any(one.holds(threshold) for one in model.ranges):
                values[at] = math.nan
    return values


def trade_off_texts(model: Model, key: str, indices: Array, method: Method) -> list[str]:
    values = trade_off_values(model, key, indices, method)

    def text(value: float) -> str:
        if math.isnan(value):
            return "undefined"
        return METRICS[key].show(value, model.cases.n) if key in METRICS else f"{value:,.15g}"

    return list(map(exact if key == "threshold" else text, values))
