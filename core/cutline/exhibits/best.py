"""Which of several models has the best value of a metric."""

import math
from collections.abc import Sequence

from cutline.exhibits.sheet import Estimate
from cutline.inference.result import HELD_EQUAL


def with_best_marked(estimates: Sequence[Estimate]) -> list[Estimate]:
    """Of one metric. Ties share the mark; none gets it where all tie, or where the values cannot be compared."""
    metric, first = estimates[0].metric, estimates[0].subject
    values = [one.result.value for one in estimates if one.result.value is not None]
    unknown = [one.result for one in estimates if one.result.value is None]
    is_undecided = any(own.pending or (own.reason and own.reason.has_lower_end) for own in unknown)
    if not (metric.better and values) or is_undecided:
        return list(estimates)
    pairings = (one.subject.paired_with(first, metric) for one in estimates[1:])
    if any(own.no_difference or own.no_interval == HELD_EQUAL for own in pairings):
        return list(estimates)
    best = max(values) if metric.better > 0 else min(values)

    def is_best(value: float | None) -> bool:
        return value is not None and math.isclose(value, best, rel_tol=1e-12)

    has_a_loser = not all(map(is_best, values))
    return [one._replace(is_best=True) if has_a_loser and is_best(one.result.value) else one for one in estimates]
