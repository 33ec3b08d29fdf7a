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
    is_unknown = model.is_unknown_at(axis.score(places))
    return [Line(places, np.where(is_unknown, np.nan, line)) for line in lines]


def _column(model: BinaryModel, key: str, indices: Array, method: Method) -> Array:
    if key in METRICS:
        return _values(model, key, indices)
    if key == "cost":
        costs = _costs(model, indices, method)
        return costs.round(2) if model.sample.weight is None else costs
    return np.asarray(getattr(model.sweep.tally.matrix(indices), key))


def trade_off_values(model: BinaryModel, key: str, indices: Array, method: Method) -> list[float]:
    """One of `LISTED`, at these indices of the sweep. NaN where it is undefined."""
    if key == "threshold":
        return [model.sweep.threshold(index) for index in indices.tolist()]
    values = list(_column(model, key, indices, method).tolist())
    if model.ranges:
        thresholds = np.array(trade_off_values(model, "threshold", indices, method))
        for at in np.flatnonzero(model.is_unknown_at(thresholds)):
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
