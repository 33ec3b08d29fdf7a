"""One model's metrics with their intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis import resampling
from cutline.analysis.cuts import Cut
from cutline.analysis.model import Model
from cutline.analysis.work import Work
from cutline.metrics.catalogue import METRICS, applicable
from cutline.metrics.definition import MatrixMetric, Method, Metric, RankingMetric
from cutline.progress import Progress
from cutline.statistics import intervals
from cutline.statistics.intervals import Interval
from cutline.statistics.tally import Matrix

MATRIX_METRICS = [metric for metric in METRICS.values() if isinstance(metric, MatrixMetric)]
NO_SCORES = "predicted labels do not rank the cases; this needs scores"


@dataclass(frozen=True)
class Result:
    """`reason` says why the value, the interval or the test is None."""

    model: str
    metric: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    p: float | None = None
    p_adjusted: float | None = None
    versus: str | None = None
    group: str | None = None
    reason: str | None = None
    pending: bool = False  # the interval is still being computed

    def with_interval(self, interval: Interval | None) -> "Result":
        if interval is None:
            return replace(self, pending=True)
        return replace(
            self, low=interval.low, high=interval.high, method=interval.method, reason=self.reason or interval.reason
        )


def model_results(cut: Cut, metrics: Sequence[Metric], method: Method, work: Work) -> list[Result]:
    return [estimate(cut, metric, method).with_interval(_interval(cut, metric, method, work)) for metric in metrics]


def estimate(cut: Cut, metric: Metric, method: Method) -> Result:
    """A metric's value alone."""
    if reason := _why_undefined(cut, metric):
        return Result(cut.model.name, metric.key, reason=reason)
    if isinstance(metric, RankingMetric):
        return Result(cut.model.name, metric.key, ranking_value(cut.model, metric, method))
    assert isinstance(metric, MatrixMetric)
    return Result(cut.model.name, metric.key, float(metric.of(Matrix(*map(float, cut.matrix)), method)))


def ranking_value(model: Model, metric: RankingMetric, method: Method) -> float:
    key = metric, method.partial
    if key not in model.remembered:
        model.remembered[key] = float(metric.of(metric.points(model.sweep).tally, method))
    return float(model.remembered[key])


def _why_undefined(cut: Cut, metric: Metric) -> str | None:
    if isinstance(metric, RankingMetric) and not cut.model.has_scores:
        return NO_SCORES
    return metric.why_undefined(cut.matrix)


def _interval(cut: Cut, metric: Metric, method: Method, work: Work) -> Interval | None:
    model, independent = cut.model, cut.model.cases.ids is None
    if isinstance(metric, MatrixMetric) and metric.interval and independent:
        return metric.interval(cut.matrix, method)
    if _why_undefined(cut, metric):
        return Interval()
    if isinstance(metric, RankingMetric) and metric.interval and independent:
        return _closed_form(model, metric, method)
    if not method.resamples:
        return Interval(reason=resampling.NO_RESAMPLES)
    if isinstance(metric, RankingMetric):
        return work.get(_resampled_ranking, model, metric, method)
    resampled = work.get(_resampled_matrix, model, cut.index, method)
    return None if resampled is None else resampled[metric.key]


def _closed_form(model: Model, metric: RankingMetric, method: Method) -> Interval:
    assert metric.interval is not None
    if (metric, method) not in model.remembered:
        model.remembered[metric, method] = metric.interval(metric.points(model.sweep).tally, method)
    interval: Interval = model.remembered[metric, method]
    return interval


def rank_ahead(model: Model, method: Method) -> None:
    """Make every pass over the model's sweep now, so that asking for its results later takes no time."""
    _ = model.sweep
    if model.has_scores and model.cases.positives and model.cases.negatives:
        for metric in applicable(method):
            if isinstance(metric, RankingMetric):
                ranking_value(model, metric, method)
                if metric.interval:
                    _closed_form(model, metric, method)


def _resampled_ranking(progress: Progress, model: Model, metric: RankingMetric, method: Method) -> Interval:
    if resampling.is_large(model.cases):
        value, error = ranking_value(model, metric, method), resampling.large_sample_error(metric, method, model)
        interval = large_sample_interval(value, error, model, method)
        return interval._replace(high=interval.high and min(interval.high, 1.0))
    views = [(model, metric.points(model.sweep))]
    draws = resampling.draw(progress, views, lambda tallies: metric.of(tallies[0], method), method)
    return resampling.interval_from(draws, model.cases, method)


def large_sample_interval(value: float, error: float, model: Model, method: Method) -> Interval:
    name = resampling.large_sample_name(model.cases)
    if error < 1e-14:
        return Interval(method=name, reason="its variance is zero here, which does not make the estimate certain")
    return Interval(*intervals.symmetric(value, error, method.confidence), name)


def _resampled_matrix(progress: Progress, model: Model, index: int, method: Method) -> dict[str, Interval]:
    """All threshold metrics share one set of resamples."""
    cases, split = model.cases, model.sweep.split_at(index)
    metrics = [metric for metric in MATRIX_METRICS if metric.interval is None or cases.ids is not None]
    draws = resampling.draw(
        progress,
        [(model, split)],
        lambda tallies: resampling.matrix_values(metrics, tallies[0].matrix(1), method),
        method,
    )
    found = {m.key: resampling.interval_from(column, cases, method) for m, column in zip(metrics, draws.T, strict=True)}
    if cases.ids is not None:
        # Resampling cannot move a share of 0 or 1, so each ID counts as one case.
        by_id = np.zeros((4, cases.id_count))
        by_id[split.cell_of_each(cases.truth, model.scores), cases.ids] = 1
        tp, fn, fp, tn = by_id
        for metric in metrics:
            hits, total = metric.share(split.tally.matrix(1)) if metric.share else (math.nan, 0)
            if metric.share and total and hits in (0, total):
                ids = int(np.count_nonzero(metric.share(Matrix(tp, fp, fn, tn))[1]))
                ends = intervals.wilson(ids if hits else 0, ids, method.confidence)
                found[metric.key] = Interval(*ends, f"Wilson, on the number of IDs ({ids:,})")
    return found
