"""Results in words: a value and its interval as text, and a metric explained."""

import math
import re
from typing import Any

from cutline.inference.result import MEAN_OF_FOLDS, Reason, Result
from cutline.inference.subjects import Subject
from cutline.metrics.definition import MatrixMetric, Metric, Unit
from cutline.metrics.method import Method
from cutline.statistics.shift import LARGE, MODERATE
from cutline.text import count_text, exact, level, p_value, places_of_digits
from cutline.vocabulary import Vocabulary

UNDEFINED, PENDING = "undefined", "…"
MOST_PLACES = 6


def places_for(metric: Metric, result: Result, n: int, decimals: int | None = None) -> int:
    """One number of places for a value and both ends of its interval. `decimals` are those wanted of a fraction."""
    if result.value is None:
        return 0
    ends = [end for end in (result.low, result.high) if end is not None and math.isfinite(end)]
    places = metric.usual_places(result.value, n)
    if metric.unit in (Unit.QUANTITY, Unit.AMOUNT):  # a value near 0 is not known to more digits than its interval
        of_the_ends = metric.usual_places(max(map(abs, ends), default=result.value), n)
        return min(places, of_the_ends + 1) if result.value else of_the_ends
    if metric.unit is Unit.INDEX and result.versus is None and 0 < (size := max(map(abs, ends), default=0)) < 0.01:
        places = max(places, min(places_of_digits(size, 2), MOST_PLACES))  # as a Brier score is, for a rare outcome
    if decimals is not None:
        places = {Unit.PERCENT: max(decimals - 2, 0), Unit.INDEX: decimals}.get(metric.unit, min(places, decimals))
    # The end of a share's interval may be rounded outwards to 0 or 100%. Any other must show its side of them.
    if result.versus is None and metric.unit is not Unit.RATIO:
        ends = [end for end in ends if (end == result.low) == (end > 0.5)]
    return max(metric.places_to_tell(value, places) for value in (result.value, *ends))


def value_text(metric: Metric, result: Result, n: int, places: int | None = None) -> str:
    if result.value is None:
        return PENDING if result.pending else UNDEFINED
    places = places_for(metric, result, n) if places is None else places
    return metric.show(result.value, n, result.versus is not None, places)


def interval_text(metric: Metric, result: Result, n: int, places: int | None = None) -> str:
    if result.pending:
        return PENDING
    if result.low is None:
        return "" if result.value is None else "no interval"
    is_difference, places = result.versus is not None, places_for(metric, result, n) if places is None else places
    low = metric.digits(result.low, n, is_difference, places)
    if result.high is None:
        return f"above {low}"
    high = metric.digits(result.high, n, is_difference, places)
    return f"{low}{' to ' if is_difference or result.low < 0 else '–'}{high}"


def with_interval(metric: Metric, result: Result, n: int, name: str = "", places: int | None = None) -> str:
    """As in "0.95 (95% CI 0.93–0.97)"."""
    value, ends = value_text(metric, result, n, places), interval_text(metric, result, n, places)
    return value if result.low is None else f"{value} ({f'{name} {ends}'.lstrip()})"


def spread_texts(metric: Metric, result: Result, n: int) -> tuple[str, str]:
    """The standard deviation and the range over folds."""
    if (spread := result.spread) is None:
        return "", ""
    ends = result._replace(low=spread.least, high=spread.most, pending=False)
    return metric.digits(spread.deviation, n), interval_text(metric, ends, n)


def p_text(result: Result) -> str:
    if result.p_adjusted is not None:
        return p_value(result.p_adjusted)
    return PENDING if result.pending else (result.reason or Reason("")).in_place_of_p


def p_phrase(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def shift_size(index: float) -> str:
    """What convention calls a population stability index."""
    if index >= LARGE:
        return "large"
    return "moderate" if index >= MODERATE else "small"


def range_text(low: float | None, high: float | None) -> str:
    """For thresholds, which are never rounded."""
    return "" if low is None or high is None else f"{exact(low)} to {exact(high)}"


def counts_text(metric: Metric, subject: Subject) -> str:
    """For a share, "414 of 434"."""
    if isinstance(metric, MatrixMetric) and metric.share and (matrix := subject.known_matrix):
        return " of ".join(count_text(count, subject.sample.total) for count in metric.share(matrix))
    return "estimated" if metric.requires == "rule" else ""


def explanation(
    metric: Metric, result: Result, subject: Any, method: Method, words: Vocabulary = Vocabulary.MODEL
) -> list[str]:
    """Paragraphs on what a metric means, how this value came about, and what it cannot tell."""
    steps, n = [words(metric.formula)], subject.sample.n
    if result.group == MEAN_OF_FOLDS:
        steps = [f"The mean over the folds of {words(metric.formula)}"]
    elif isinstance(metric, MatrixMetric) and "TP" in metric.formula and (matrix := subject.known_matrix):
        counts = {name.upper(): count_text(count, matrix.n) for name, count in matrix._asdict().items()}
        counts |= {
            "n": count_text(matrix.n, matrix.n),
            "β": exact(method.beta),
            "t": subject.text if metric.priced_by_threshold else "t",
        }
        steps.append(re.sub(r"\b(TP|FP|FN|TN|n|t)\b|β", lambda token: counts[token[0]], words(metric.formula)))
    paragraphs = [words(metric.meaning), " = ".join([*steps, value_text(metric, result, n)])]
    return [*paragraphs, *filter(None, [uncertainty(metric, result, n, method, words)]), words(metric.limits)]


def uncertainty(metric: Metric, result: Result, n: int, method: Method, words: Vocabulary = Vocabulary.MODEL) -> str:
    parts = []
    if result.low is not None:
        parts.append(
            f"{level(method.confidence)} interval: {interval_text(metric, result, n)} ({words(str(result.method))})."
        )
    reason = words.of(result.reason or "")
    if reason and result.value is None:
        parts.append(f"Undefined, because {reason}.")
    elif reason:
        parts.append(f"No interval, because {reason}." if result.low is None else f"Note: {reason}.")
    return " ".join(parts)
