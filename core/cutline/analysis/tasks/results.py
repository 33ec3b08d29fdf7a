"""Metrics, intervals and paired differences for predicted classes and values.

Metrics that share their resamples form a family, which is worked out in one piece: first without resampling, so that
the estimates appear at once, and then with it.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.analysis import resampling
from cutline.analysis.differences import Test, resampled_test, with_holm, with_mcnemar
from cutline.analysis.results import LACKING, Result
from cutline.analysis.tasks import each_class
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.work import Work
from cutline.metrics.definition import ConfusionMetric, Method, Metric, RowMetric, SweepMetric, Unit
from cutline.metrics.multiclass import CLASS_METRICS, MULTICLASS_METRICS
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.progress import Progress, unwatched
from cutline.statistics import bootstrap
from cutline.statistics.confusion import Confusion
from cutline.statistics.intervals import Interval
from cutline.statistics.row_sums import RowStatistic, resample_in_the_limit, resample_rows
from cutline.statistics.tally import Array

NEEDS = {
    "scores": LACKING["scores"],
    "risks": "this needs a probability for each class",
    "order": "this needs the classes to be put in order",
}
IN_THE_LIMIT = ", in its large-sample form"
WEIGH_CLASSES_EQUALLY = ("balanced_accuracy", "f1_macro", "roc_auc_macro", "roc_auc_hand_till")

Family = tuple[Metric, ...]
Judged = tuple[Predictions, ...]  # one model, or the reference and a model


def catalogue_for(model: Predictions) -> dict[str, Metric]:
    return MULTICLASS_METRICS if model.classes else REGRESSION_METRICS


def task_metrics(models: Iterable[Predictions]) -> list[Metric]:
    """The metrics over all cases that some of these models allow."""
    models = list(models)
    return [metric for metric in catalogue_for(models[0]).values() if not all(_lacks(one, metric) for one in models)]


def class_metrics(models: Iterable[Predictions]) -> list[Metric]:
    models = list(models)
    return [metric for metric in CLASS_METRICS.values() if any(m.classes and not _lacks(m, metric) for m in models)]


def task_results(model: Predictions, metrics: Sequence[Metric], method: Method, work: Work) -> list[Result]:
    """One result for each metric; for a metric of each class, one for each class."""
    return [result for metric in metrics for result in _results((model,), metric, method, work)]


def task_differences(
    reference: Predictions, models: Sequence[Predictions], metrics: Sequence[Metric], method: Method, work: Work
) -> list[Result]:
    by_metric = (
        [_results((reference, model), metric, method, work) for model in models if model is not reference]
        for metric in metrics
    )
    return [r for by_model in by_metric for family in zip(*by_model, strict=True) for r in with_holm(list(family))]


def _lacks(model: Predictions, metric: Metric) -> bool:
    has = {"scores": model.has_scores, "risks": model.gives_risks, "order": model.is_ordered}
    return metric.requires is not None and not has[metric.requires]


def _results(judged: Judged, metric: Metric, method: Method, work: Work) -> list[Result]:
    model, is_by_class = judged[-1], metric in CLASS_METRICS.values()
    blank = Result(model.name, metric.key, versus=judged[0].name if len(judged) > 1 else None)
    blanks = [replace(blank, of_class=name) for name in model.classes] if is_by_class else [blank]
    if lacking := next((one for one in judged if _lacks(one, metric)), None):
        reason = f"for {lacking.name}, " * (len(judged) > 1) + NEEDS[metric.requires or ""]
        return [replace(result, reason=reason) for result in blanks]
    family, method = _family(model, metric), _what_matters(method)

    def fetch(method: Method, get: Callable[..., Any]) -> list[Result] | None:
        found = model.remembered.get((judged[:-1], family, method)) or get(_work_out, judged, family, method)
        return found and [result for result in found if result.metric == metric.key]

    size = len(model.values) * (len(model.classes) if metric.requires or model.cases.ids is not None else 1)
    size = (size or len(model.values)) + 2_000 * len(model.classes) * is_by_class
    estimates = fetch(replace(method, resamples=0), lambda *request: work.get_for(size, *request))
    if estimates is None:
        return [replace(result, pending=True) for result in blanks]
    if not method.resamples or all(result.reason != resampling.NO_RESAMPLES for result in estimates):
        return estimates
    return fetch(method, work.get) or [
        replace(result, reason=None, pending=True) if result.reason == resampling.NO_RESAMPLES else result
        for result in estimates
    ]


def _what_matters(method: Method) -> Method:
    return Method(method.confidence, method.resamples, method.seed, method.auc_interval, method.proportion_interval)


def _family(model: Predictions, metric: Metric) -> Family:
    def kind(one: Metric) -> type:
        return one.statistic if isinstance(one, RowMetric) else type(one)

    catalogue = CLASS_METRICS if metric in CLASS_METRICS.values() else catalogue_for(model)
    return tuple(other for other in catalogue.values() if kind(other) == kind(metric))


def _work_out(progress: Progress, judged: Judged, family: Family, method: Method) -> list[Result]:
    if family[0] in CLASS_METRICS.values():
        results = each_class.results(progress, judged, family, isinstance(family[0], SweepMetric), method)
    else:
        estimates = [_estimates(progress, model, family) for model in judged]
        is_any_defined = np.isfinite(estimates).all(axis=0).any()
        draws = _draws(progress, judged, family, method) if method.resamples and is_any_defined else None
        results = [
            _result(judged, metric, [own[at] for own in estimates], draws and [own[:, at] for own in draws], method)
            for at, metric in enumerate(family)
        ]
    judged[-1].remembered[judged[:-1], family, method] = results
    return results


def _statistic_of(family: Family) -> type[RowStatistic] | None:
    return family[0].statistic if isinstance(family[0], RowMetric) else None


def _values(family: Family, source: Any) -> Array:
    """One column for each metric; NaN where it is undefined."""
    with np.errstate(all="ignore"):
        values = np.stack([m.of(source) for m in family if isinstance(m, RowMetric | ConfusionMetric)], axis=-1)
    return np.where(np.isfinite(values), values, np.nan)


def _estimates(progress: Progress, model: Predictions, family: Family) -> Array:
    if family not in model.remembered:
        kind = _statistic_of(family)
        source = kind.named(kind(progress, model.observed).estimate()) if kind else model.confusion
        model.remembered[family] = _values(family, source).ravel()
    return np.asarray(model.remembered[family])


def _is_in_the_limit(model: Predictions, metric: Metric) -> bool:
    return isinstance(metric, RowMetric) and len(model.values) > resampling.LARGE_SAMPLE


def _draws(progress: Progress, judged: Judged, family: Family, method: Method) -> list[Array]:
    """For each model, by resample and metric. The models get the same resamples."""
    cases, size, kind = judged[0].cases, len(judged[0].classes), _statistic_of(family)
    if kind is None:
        design = resampling.design_of(cases, [size**2] * len(judged), [model.cells() for model in judged])

        def of_cells(cells: list[Array]) -> Array:
            return np.stack([_values(family, Confusion(own.reshape(-1, size, size) * 1.0)) for own in cells], axis=1)

        return list(bootstrap.resample(progress, design, of_cells, method.resamples, method.seed).swapaxes(0, 1))
    if _is_in_the_limit(judged[0], family[0]):
        statistics = [kind(progress, model.observed) for model in judged]
        sums = resample_in_the_limit(progress, statistics, cases.ids, method.resamples, method.seed)
        return [_values(family, kind.named(own)) for own in sums]
    key = family, method.resamples, method.seed
    for model in (model for model in judged if key not in model.remembered):
        values = resample_rows(progress, kind(progress, model.observed), cases.ids, method.resamples, method.seed)
        model.remembered[key] = _values(family, kind.named(values))
    return [model.remembered[key] for model in judged]


def _result(judged: Judged, metric: Metric, values: list[float], draws: list[Array] | None, method: Method) -> Result:
    model, cases, is_paired = judged[-1], judged[-1].cases, len(judged) > 1
    result = Result(model.name, metric.key, versus=judged[0].name if is_paired else None)
    if lacking := next((one for one, value in zip(judged, values, strict=True) if math.isnan(value)), None):
        return replace(result, reason=f"for {lacking.name}, " * is_paired + metric.if_not_finite)
    result = replace(result, value=float(values[1] - values[0] if is_paired else values[0]))
    unit = 100 * max(map(abs, values)) if metric.unit is Unit.QUANTITY else 1  # a quantity may be on any scale
    detail = ", paired" * is_paired + IN_THE_LIMIT * _is_in_the_limit(model, metric)
    test = Test(Interval(reason=resampling.NO_RESAMPLES))
    basis = resampling.rarest_class(cases) if metric.key in WEIGH_CLASSES_EQUALLY else None
    if draws and is_paired:
        test = resampled_test(draws[1] - draws[0], cases, method, detail, unit, basis)
    elif draws:
        test = Test(resampling.interval_from(draws[0], cases, method, detail, unit, basis))
    if isinstance(metric, ConfusionMetric):
        test = _in_closed_form(judged, metric, test, method)
    return replace(result.with_interval(test.interval), p=test.p)


def _in_closed_form(judged: Judged, metric: ConfusionMetric, resampled: Test, method: Method) -> Test:
    cases, matrix = judged[0].cases, judged[0].confusion
    if len(judged) == 1 and cases.ids is None and metric.interval:
        return Test(metric.interval(matrix, method))
    if len(judged) == 1 and metric.is_share_right and matrix.right in (0, matrix.n):
        return Test(resampling.share_by_ids(bool(matrix.right), cases.id_count, method))
    if len(judged) == 2 and metric.is_share_right and cases.ids is None:
        _, only_first, only_second, _ = right_or_wrong(unwatched, *judged)
        return with_mcnemar(resampled, only_first, only_second)
    return resampled


def right_or_wrong(progress: Progress, first: Predictions, second: Predictions) -> tuple[int, ...]:
    """The cases that both get right, only the first, only the second, and neither."""
    truth = first.cases.truth
    cells = (first.values != truth).view(np.uint8) * 2 + (second.values != truth).view(np.uint8)
    return tuple(int(count) for count in np.bincount(cells, first.cases.counts, minlength=4))
