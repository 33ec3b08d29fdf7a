"""Two-sided p-values, and their adjustment for several comparisons."""

import math
import sys
from collections.abc import Sequence

SMALLEST_P = sys.float_info.min  # a p-value that underflows is still not zero


def normal_p(value: float, error: float) -> float:
    return max(math.erfc(abs(value) / error / math.sqrt(2)), SMALLEST_P)


def student_p(value: float, error: float, degrees: float) -> float:
    if degrees > 1e7:
        return normal_p(value, error)
    from scipy.special import stdtr

    return max(2 * float(stdtr(degrees, -abs(value) / error)), SMALLEST_P)


def mcnemar_p(only_first: float, only_second: float) -> float:
    """The exact test, from the two kinds of discordant case."""
    from scipy.special import betainc

    fewer, more = sorted((only_first, only_second))
    return 1.0 if fewer == more else min(1.0, max(2 * float(betainc(more, fewer + 1, 0.5)), SMALLEST_P))


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, highest = list(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[at]))
    return adjusted
