"""Metrics and cost at every threshold, for a plot and for a table."""

import math
from typing import Any

import numpy as np

from cutline.metrics.binary import METRICS, cost
from cutline.metrics.definition import MatrixMetric, Parameters
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics.tally import Array
from cutline.tasks.binary.curves import Line
from cutline.tasks.binary.distribution import ScoreAxis
from cutline.tasks.binary.model import BinaryModel
from cutline.text import count_text, exact

LISTED = ("threshold", "sensitivity", "specificity", "ppv", "npv", "tp", "fn", "fp", "tn", "cost")
HEADINGS = ("Threshold", "Sensitivity", "Specificity", "PPV", "NPV", "TP", "FN", "FP", "TN", "Cost")


def _values(model: BinaryModel, key: str, indices: Array) -> Array:
    metric = METRICS[key]
    assert isinstance(metric, MatrixMetric)
    return np.asarray(metric.of(model.sweep.tally.matrix(indices).as_floats(), Parameters()))


def _costs(model: BinaryModel, indices: Array, method: Method) -> Array:
    """With a typed prevalence, for as many cases of that population, as the rule of least cost has it."""
    sample, matrix = model.sample, model.sweep.tally.matrix(indices)
    ill, well = 1.0, 1.0
    if method.prevalence and sample.has_both_classes:
        ill, well = method.prevalence / sample.prevalence, (1 - method.prevalence) / (1 - sample.prevalence)
    return np.asarray(cost(matrix._replace(fn=ill * matrix.fn, fp=well * matrix.fp), method.cost_ratio))


def trade_off_lines(
    progress: Progress, model: BinaryModel, axis: ScoreAxis, method: Method, keys: tuple[str, ...]
) -> list[Line]:
    """The cost is a share of the worse of flagging everyone and flagging no one."""
    sweep, places = model.sweep, np.linspace(axis.low, axis.high, 600)
    indices = sweep.indices(axis.score(places))
    worst = _costs(model, np.array([sweep.tally.last, 0]), method).max()
    lines = [_costs(model, indices, method) / worst if key == "cost" else _values(model, key, indices) for key in keys]
    is_unknown = np.zeros(len(places), bool)
    for one in model.ranges:
        is_unknown |= one.holds(axis.score(places))
    return [Line(places, np.where(is_unknown, np.nan, line)) for line in lines]


def trade_off_values(model: BinaryModel, key: str, indices: Array, method: Method) -> list[float]:
    if key == "threshold":
        return [model.sweep.threshold(index) for index in indices.tolist()]
    matrix = model.sweep.tally.matrix(indices)
    counted: Any = _costs(model, indices, method) if key == "cost" else getattr(matrix, key, None)
    if key == "cost" and model.sample.weight is None:
        counted = np.round(counted, 2)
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
        if key in METRICS:
            return METRICS[key].show(value, model.sample.n)
        return f"{value:,.15g}" if model.sample.weight is None else count_text(value, model.sample.total)

    return list(map(exact if key == "threshold" else text, values))
