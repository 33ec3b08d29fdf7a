"""One model's metrics with their intervals."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cutline.analysis import resampling
from cutline.analysis.cuts import Cut
from cutline.analysis.expectation import expectation
from cutline.analysis.model import Model
from cutline.analysis.work import Work
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import MatrixMetric, Method, Metric, SweepMetric
from cutline.progress import Progress, unwatched
from cutline.statistics import intervals
from cutline.statistics.intervals import Interval
from cutline.statistics.tally import Matrix

MATRIX_METRICS = [metric for metric in METRICS.values() if isinstance(metric, MatrixMetric)]
LACKING = {
    "scores": "predicted labels do not rank the cases; this needs scores",
    "risks": "this needs risks: scores within 0 to 1, with higher meaning positive",
    "rule": "this needs a threshold that a rule chose",
}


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
    zone: str | None = None
    of_class: str | None = None
    reason: str | None = None
    pending: bool = False  # the interval, and perhaps the value, is still being computed

    def with_interval(self, interval: Interval | None) -> "Result":
        if interval is None:
            return replace(self, pending=True)
        return replace(
            self, low=interval.low, high=interval.high, method=interval.method, reason=self.reason or interval.reason
        )


def applicable(cuts: Iterable[Cut], method: Method) -> list[Metric]:
    """The metrics worth listing for these models. Those that need scores are listed even for labels, to say why not."""
    met = {None, "scores", *(need for cut in cuts for need in LACKING if _has(cut, need))}
    met -= set() if method.resamples else {"rule"}
    return [metric for metric in METRICS.values() if metric.applies(method) and metric.requires in met]


def _has(cut: Cut, need: str) -> bool:
    return {"scores": cut.model.has_scores, "risks": cut.model.gives_risks, "rule": bool(cut.threshold.rule)}[need]


def model_results(cut: Cut, metrics: Sequence[Metric], method: Method, work: Work) -> list[Result]:
    return [_result(cut, metric, method, work) for metric in metrics]


def _result(cut: Cut, metric: Metric, method: Method, work: Work) -> Result:
    result = estimate(cut, metric, method, work)
    if isinstance(metric, MatrixMetric) and metric.interval and cut.model.cases.ids is None:
        if result.value is None and cut.unknown:
            return result
        return result.with_interval(metric.interval(cut.matrix, method))  # an infinite ratio still has a lower end
    if result.value is None or metric.requires == "rule":
        return result
    return result.with_interval(_interval(cut, metric, method, work))


def estimate(cut: Cut, metric: Metric, method: Method, work: Work) -> Result:
    """A metric's value, with no interval that takes further work."""
    result = Result(cut.model.name, metric.key)
    if metric.requires and not _has(cut, metric.requires):
        return replace(result, reason=LACKING[metric.requires])
    if cut.unknown and not isinstance(metric, SweepMetric) and metric.key != "prevalence":
        return replace(result, reason=cut.unknown)
    if reason := metric.why_undefined(cut.matrix):
        return replace(result, reason=reason)
    if isinstance(metric, MatrixMetric):
        value = float(metric.of(Matrix(*map(float, cut.matrix)), cut.method(method) if metric.requires else method))
    elif isinstance(metric, SweepMetric):
        method = method.without_threshold
        found = cut.model.remembered.get((metric, method)) or work.get_for(
            len(cut.model.scores), measure, cut.model, metric, method
        )
        if found is None:
            return replace(result, pending=True)
        value = found[0]
    else:
        return _out_of_bag(cut, result, method, work)
    return (
        Result(cut.model.name, metric.key, value)
        if math.isfinite(value)
        else replace(result, reason=metric.if_not_finite)
    )


def _out_of_bag(cut: Cut, result: Result, method: Method, work: Work) -> Result:
    if not method.resamples:
        return replace(result, reason=resampling.NO_RESAMPLES)
    if (found := expectation(cut, method, work)) is None:
        return replace(result, pending=True)
    value, interval = found.metrics[result.metric]
    return replace(result, value=value).with_interval(interval)


def measure(progress: Progress, model: Model, metric: SweepMetric, method: Method) -> tuple[float, Interval | None]:
    """The value, and the closed-form interval where there is one."""
    method = method.without_threshold
    if (metric, method) not in model.remembered:
        sweep = metric.points(model.sweep)
        interval = metric.interval(sweep, method) if metric.interval and model.cases.ids is None else None
        model.remembered[metric, method] = float(metric.statistic(sweep, method)(sweep.tally)), interval
    found: tuple[float, Interval | None] = model.remembered[metric, method]
    return found


def rank_ahead(model: Model, method: Method) -> None:
    """Make the passes over the model's sweep that every page needs, so that asking for their results takes no time."""
    _ = model.sweep
    if model.has_scores and model.cases.has_both_classes:
        for metric in METRICS.values():
            if isinstance(metric, SweepMetric) and metric.requires == "scores" and metric.applies(method):
                measure(unwatched, model, metric, method)


def _interval(cut: Cut, metric: Metric, method: Method, work: Work) -> Interval | None:
    model, method = cut.model, method.without_threshold if isinstance(metric, SweepMetric) else method
    if isinstance(metric, SweepMetric) and (closed_form := measure(unwatched, model, metric, method)[1]):
        return closed_form
    if not method.resamples:
        return Interval(reason=resampling.NO_RESAMPLES)
    if not isinstance(metric, SweepMetric):
        resampled = work.get(_resampled_matrix, model, cut.index, cut.method(method))
    elif resampling.is_large(model.cases):
        return work.get(_large_sample, model, metric, method)
    else:
        resampled = work.get(_resampled_sweep, model, resampling.sharing_resamples(metric, method), method)
    return None if resampled is None else resampled[metric.key]


def _resampled_sweep(
    progress: Progress, model: Model, metrics: tuple[SweepMetric, ...], method: Method
) -> dict[str, Interval]:
    draws = resampling.draw_sweep_metrics(progress, [model], metrics, method)[:, 0]
    return {
        m.key: resampling.interval_from(column, model.cases, method) for m, column in zip(metrics, draws.T, strict=True)
    }


def _large_sample(progress: Progress, model: Model, metric: SweepMetric, method: Method) -> Interval:
    value, error = (
        measure(progress, model, metric, method)[0],
        resampling.large_sample_error(progress, metric, method, model),
    )
    interval = large_sample_interval(value, error, model, method)
    is_an_area = metric.requires == "scores"
    return interval._replace(high=min(interval.high, 1.0)) if is_an_area and interval.high else interval


def large_sample_interval(value: float, error: float, model: Model, method: Method) -> Interval:
    if lack := resampling.why_too_few_ids(model.cases):
        return Interval(reason=lack)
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
    found = {}
    for metric, column in zip(metrics, draws.T, strict=True):
        basis = resampling.basis_at(metric, (model, index))
        hits, total = metric.share(split.tally.matrix(1)) if metric.share else (0, 0)
        if basis and total and hits in (0, total):
            found[metric.key] = resampling.share_by_ids(bool(hits), basis.ids, method)
        else:
            found[metric.key] = resampling.interval_from(column, cases, method, basis=basis)
    return found
