"""Results in words: an interval as text, a metric explained, and the plain sentence."""

import re

from cutline.analysis.classes import Classes
from cutline.analysis.cuts import Cut
from cutline.analysis.differences import EXPLORATORY, HELD_EQUAL
from cutline.analysis.population import among
from cutline.analysis.results import Result
from cutline.analysis.study import Subject
from cutline.analysis.tasks.predictions import Predictions
from cutline.metrics.definition import ConfusionMetric, MatrixMetric, Method, Metric
from cutline.statistics.intervals import Interval
from cutline.statistics.tally import Matrix
from cutline.text import exact, level, p_value

UNDEFINED, PENDING = "undefined", "…"


def value_text(metric: Metric, result: Result, n: int) -> str:
    return (
        (PENDING if result.pending else UNDEFINED)
        if result.value is None
        else metric.show(result.value, n, result.versus is not None)
    )


def interval_text(metric: Metric, result: Result, n: int) -> str:
    if result.pending:
        return PENDING
    if result.low is None:
        return "" if result.value is None else "no interval"
    is_difference = result.versus is not None
    low = metric.digits(result.low, n, is_difference)
    if result.high is None:
        return f"above {low}"
    return f"{low}{' to ' if is_difference or result.low < 0 else '–'}{metric.digits(result.high, n, is_difference)}"


def with_interval(metric: Metric, result: Result, n: int, name: str = "") -> str:
    """As in "0.95 (95% CI 0.93–0.97)"."""
    interval = f" ({name}{' ' * bool(name)}{interval_text(metric, result, n)})" if result.low is not None else ""
    return value_text(metric, result, n) + interval


def p_text(result: Result) -> str:
    if result.p_adjusted is not None:
        return p_value(result.p_adjusted)
    words = {EXPLORATORY: "exploratory", HELD_EQUAL: "linked"}
    return PENDING if result.pending else words.get(result.reason or "", "no test")


def range_text(low: float | None, high: float | None) -> str:
    """For thresholds, which are never rounded."""
    return "" if low is None or high is None else f"{exact(low)} to {exact(high)}"


def range_sentence(interval: Interval, method: Method) -> str:
    if interval.low is None:
        return f"The threshold has no plausible range, because {interval.reason}."
    return (
        f"Other samples like this one would give other thresholds: {level(method.confidence)} of resamples chose one "
        f"from {range_text(interval.low, interval.high)}. The plots hatch that range, or thicken the curve."
    )


def _matrix_behind(result: Result, subject: Subject) -> Matrix | None:
    if isinstance(subject, Cut):
        return None if subject.unknown else subject.matrix
    return None if result.of_class is None else subject.confusion.of_class(subject.classes.index(result.of_class))


def counts_text(metric: Metric, result: Result, subject: Subject) -> str:
    """For a share, "414 of 434"."""
    if isinstance(metric, ConfusionMetric) and metric.is_share_right and isinstance(subject, Predictions):
        return f"{int(subject.confusion.right):,} of {subject.cases.n:,}"
    if isinstance(metric, MatrixMetric) and metric.share and (matrix := _matrix_behind(result, subject)):
        return "{:,} of {:,}".format(*metric.share(matrix))
    return "estimated" * (metric.requires == "rule")


def explanation(metric: Metric, result: Result, subject: Subject, method: Method) -> list[str]:
    """Paragraphs on what a metric means, how this value came about, and what it cannot tell."""
    steps, n = [metric.formula], subject.cases.n
    if "TP" in metric.formula and (matrix := _matrix_behind(result, subject)):
        counts = {name.upper(): f"{count:,}" for name, count in matrix._asdict().items()}
        counts |= {"n": f"{n:,}", "β": exact(method.beta), "t": subject.text if isinstance(subject, Cut) else "t"}
        steps.append(re.sub(r"\b(TP|FP|FN|TN|n|t)\b|β", lambda token: counts[token[0]], metric.formula))
    paragraphs = [metric.meaning, " = ".join([*steps, value_text(metric, result, n)])]
    return [*paragraphs, *filter(None, [uncertainty(metric, result, n, method)]), metric.limits]


def uncertainty(metric: Metric, result: Result, n: int, method: Method) -> str:
    parts = []
    if result.low is not None:
        parts.append(f"{level(method.confidence)} interval: {interval_text(metric, result, n)} ({result.method}).")
    if result.reason:
        lead = (
            "Undefined, because" if result.value is None else "No interval, because" if result.low is None else "Note:"
        )
        parts.append(f"{lead} {result.reason}.")
    return " ".join(parts)


def plain_sentence(
    cut: Cut, classes: Classes, sensitivity: Result, specificity: Result, prevalence: float | None = None
) -> str:
    """What the matrix means for a round number of cases, with the range that the intervals allow."""
    if cut.unknown:
        return f"The results at this threshold are undefined, because {cut.unknown}. Move it out of that range."
    share, base = prevalence or cut.matrix.positives / cut.matrix.n, 1000
    while 0 < min(share, 1 - share) * base < 9.999:
        base *= 10
    cells = () if sensitivity.value is None else (sensitivity.value * share, (1 - sensitivity.value) * share)
    while any(0 < cell * base < 1 for cell in cells) and base < 100_000:
        base *= 10  # so that rounding hides neither the found nor the missed
    positives = among(share, base)

    def about(share: float, ends: tuple[float | None, float | None], of: int) -> tuple[str, str]:
        low, high = ends
        has_range = low is not None and high is not None and among(high, of)
        plausible = f" (plausibly {among(low or 0, of):,} to {among(high or 0, of):,})" if has_range else ""
        return f"about {among(share, of):,}" if among(share, of) else "hardly any" if share else "none", plausible

    whom = "people in your population" if prevalence else "cases like these"
    parts = [f"Of {base:,} {whom}, {positives:,} are {classes.positive_name}"]
    if sensitivity.value is not None:
        found, plausible = about(sensitivity.value, (sensitivity.low, sensitivity.high), positives)
        missed = positives - among(sensitivity.value, positives)
        rest = f"{missed:,}" if missed or sensitivity.value == 1 else "hardly any"
        parts[0] += f": {found} are found{plausible} and {rest} missed"
    if specificity.value is not None:
        ends = [None if end is None else 1 - end for end in (specificity.high, specificity.low)]
        alarms, plausible = about(1 - specificity.value, (ends[0], ends[1]), base - positives)
        parts.append(f"Of the others, {alarms}{plausible} are flagged in error")
    return ". ".join(parts) + "."
