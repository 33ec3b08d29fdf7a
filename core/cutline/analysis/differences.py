"""Each model against the reference: differences, their intervals and their tests."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.analysis import resampling
from cutline.analysis.agreement import agreement
from cutline.analysis.cuts import Cut
from cutline.analysis.model import Model, Outcomes
from cutline.analysis.results import MATRIX_METRICS, Result, estimate, large_sample_interval, measure
from cutline.analysis.work import Work
from cutline.metrics.definition import MatrixMetric, Method, Metric, SweepMetric
from cutline.metrics.intervals import TOO_FEW_FOR_DELONG
from cutline.progress import Progress
from cutline.setup import Link
from cutline.statistics import delong, intervals, significance
from cutline.statistics.intervals import Interval
from cutline.statistics.tally import Array, Matrix

EXPLORATORY = "exploratory: a threshold was picked from these very cases, so no test is valid"
HELD_EQUAL = "the thresholds were linked to match on this, so there is nothing to test"
_HELD_BY_LINK = {Link.SENSITIVITY: ("sensitivity",), Link.SPECIFICITY: ("specificity", "fpr")}


class Test(NamedTuple):
    interval: Interval
    p: float | None = None


def differences(
    reference: Cut, cuts: Sequence[Cut], metrics: Sequence[Metric], method: Method, work: Work
) -> list[Result]:
    """For each metric, one result for each model but the reference."""
    others = [cut for cut in cuts if cut is not reference]
    return [
        result
        for metric in metrics
        if metric.better
        for result in with_holm([_difference(reference, cut, metric, method, work) for cut in others])
    ]


def with_holm(family: list[Result]) -> list[Result]:
    if any(result.pending for result in family):  # one p-value changes the adjustment of the others
        return [replace(result, p=None, pending=result.pending or result.value is not None) for result in family]
    adjusted = iter(significance.holm([result.p for result in family if result.p is not None]))
    return [result if result.p is None else replace(result, p_adjusted=next(adjusted)) for result in family]


def _difference(reference: Cut, cut: Cut, metric: Metric, method: Method, work: Work) -> Result:
    result = Result(cut.model.name, metric.key, versus=reference.model.name)
    first, second = estimate(reference, metric, method, work), estimate(cut, metric, method, work)
    if first.pending or second.pending:
        return replace(result, pending=True)
    if first.value is None or second.value is None:
        lacking = first if first.value is None else second
        return replace(result, reason=f"for {lacking.model}, {lacking.reason}")
    if isinstance(metric, MatrixMetric) and metric.priced_by_threshold and reference.value != cut.value:
        return replace(result, reason=f"a difference in {metric.in_sentence} needs one shared threshold")
    result = replace(result, value=second.value - first.value)
    if isinstance(metric, SweepMetric):
        test = _sweep_test(reference.model, cut.model, metric, method.without_threshold, work)
    else:
        assert isinstance(metric, MatrixMetric)
        test = _threshold_test(reference, cut, metric, method, work)
    return replace(result.with_interval(test and test.interval), p=test.p if test else None)


def _sweep_test(reference: Model, model: Model, metric: SweepMetric, method: Method, work: Work) -> Test | None:
    if metric.has_delong_test and model.cases.ids is None:
        return work.get(_paired_delong, reference, model, metric, method)
    if not method.resamples:
        return Test(Interval(reason=resampling.NO_RESAMPLES))
    if resampling.is_large(model.cases):
        return work.get(_large_sample, reference, model, metric, method)
    tests = work.get(_resampled_sweeps, reference, model, resampling.sharing_resamples(metric, method), method)
    return None if tests is None else tests[metric.key]


def _paired_delong(progress: Progress, reference: Model, model: Model, metric: SweepMetric, method: Method) -> Test:
    cases, sweeps = model.cases, [reference.sweep.vertices, model.sweep.vertices]
    if min(cases.positives, cases.negatives) < 2:
        return Test(Interval(reason=TOO_FEW_FOR_DELONG))
    cells = [sweep.cell_of_each(cases.truth, of.scores) for sweep, of in zip(sweeps, (reference, model), strict=True)]
    error = math.sqrt(delong.paired_variance([sweep.tally for sweep in sweeps], cells, cases.truth, cases.counts))
    if not error:
        return Test(
            Interval(reason="DeLong's variance of the difference is zero here, so there is no interval or test")
        )
    value = measure(progress, model, metric, method)[0] - measure(progress, reference, metric, method)[0]
    low, high = intervals.symmetric(value, error, method.confidence)
    return Test(Interval(max(low, -1.0), min(high, 1.0), "paired DeLong"), significance.normal_p(value, error))


def _large_sample(progress: Progress, reference: Model, model: Model, metric: SweepMetric, method: Method) -> Test:
    value = measure(progress, model, metric, method)[0] - measure(progress, reference, metric, method)[0]
    error = resampling.large_sample_error(progress, metric, method, model, reference)
    interval = large_sample_interval(value, error, model, method)
    return Test(interval, None if interval.reason else significance.normal_p(value, error))


def _resampled_sweeps(
    progress: Progress, reference: Model, model: Model, metrics: tuple[SweepMetric, ...], method: Method
) -> dict[str, Test]:
    draws = resampling.draw_sweep_metrics(progress, [reference, model], metrics, method)
    changes = (draws[:, 1] - draws[:, 0]).T
    return {
        m.key: resampled_test(change, model.cases, method, ", paired")
        for m, change in zip(metrics, changes, strict=True)
    }


def resampled_test(
    draws: Array, cases: Outcomes, method: Method, detail: str, unit: float = 1, basis: resampling.Basis | None = None
) -> Test:
    if lack := resampling.why_too_few_ids(cases, basis):
        return Test(Interval(reason=lack))
    draws = np.where(np.abs(draws) < 1e-14 * unit, 0.0, draws)  # rounding must not put a tie into one tail
    interval, defined = resampling.interval_from(draws, cases, method, detail, unit, basis), draws[np.isfinite(draws)]
    p = significance.resampled_p(defined) if len(defined) else None
    if interval.reason is None and len(defined) < len(draws) * (1 + method.confidence) / 2:
        return Test(
            interval._replace(reason="many resamples had no finite difference, so the interval is too narrow"), p
        )
    return Test(interval, p if interval.reason is None or p == 1 else None)


def _threshold_test(reference: Cut, cut: Cut, metric: MatrixMetric, method: Method, work: Work) -> Test | None:
    linked = (reference.leader or reference) == (cut.leader or cut)
    if linked and any(metric.key in _HELD_BY_LINK.get(one.link, ()) for one in (reference, cut)):
        return Test(Interval(reason=HELD_EQUAL))
    if metric.priced_by_threshold and not (resampling.stays(reference) and resampling.stays(cut)):
        return Test(Interval(reason=EXPLORATORY))
    by_hand = reference.is_by_hand or cut.is_by_hand
    test = Test(Interval(reason=resampling.NO_RESAMPLES))
    if method.resamples:
        tests = work.get(_resampled_at_thresholds, reference, cut, cut.method(method))
        if tests is None:
            return None
        test = tests[metric.key]
    if by_hand:
        return Test(test.interval._replace(reason=EXPLORATORY))
    if not (metric.fixed_total and reference.is_fixed and cut.is_fixed and cut.model.cases.ids is None):
        return test
    counts = agreement(reference, cut, work)
    if counts is None:
        return None
    assert metric.share is not None
    # The share's total says which classes' discordant cases count.
    of_positives, of_negatives = counts.positives, counts.negatives
    only_first = metric.share(Matrix(of_positives.only_first, of_negatives.only_first, 0, 0))[1]
    only_second = metric.share(Matrix(of_positives.only_second, of_negatives.only_second, 0, 0))[1]
    return with_mcnemar(test, only_first, only_second)


def with_mcnemar(test: Test, only_first: int, only_second: int) -> Test:
    name = "; ".join(filter(None, ["exact McNemar test", test.interval.method]))
    return Test(test.interval._replace(method=name), significance.mcnemar_p(only_first, only_second))


def _resampled_at_thresholds(progress: Progress, reference: Cut, cut: Cut, method: Method) -> dict[str, Test]:
    def difference(matrices: list[Matrix]) -> Array:
        first, second = (resampling.matrix_values(MATRIX_METRICS, matrix, method) for matrix in matrices)
        return np.subtract(
            second, first, out=np.full_like(first, np.nan), where=np.isfinite(first) & np.isfinite(second)
        )

    draws = resampling.draw_at_thresholds(progress, [reference, cut], difference, method)
    detail = ", paired"
    if not all(map(resampling.stays, (reference, cut))):
        detail += ", thresholds set again in each" + (
            " (among those near the chosen ones)" if resampling.is_large(cut.model.cases) else ""
        )
    splits = (reference.model, reference.index), (cut.model, cut.index)
    return {
        m.key: resampled_test(column, cut.model.cases, method, detail, basis=resampling.basis_at(m, *splits))
        for m, column in zip(MATRIX_METRICS, draws.T, strict=True)
    }
