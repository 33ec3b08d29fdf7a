"""Two-sided p-values, and their adjustment for several comparisons."""

import math
import sys
from collections.abc import Sequence

from cutline.statistics.tally import Array

SMALLEST_P = sys.float_info.min  # a p-value that underflows is still not zero


def normal_p(value: float, error: float) -> float:
    return max(math.erfc(abs(value) / error / math.sqrt(2)), SMALLEST_P)


def mcnemar_p(only_first: int, only_second: int) -> float:
    """The exact test, from the two kinds of discordant case."""
    from scipy.special import betainc

    fewer, more = sorted((only_first, only_second))
    return 1.0 if fewer == more else min(1.0, max(2 * float(betainc(more, fewer + 1, 0.5)), SMALLEST_P))


def resampled_p(differences: Array) -> float:
    smaller_tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (smaller_tail + 1) / (len(differences) + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, highest = list(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[at]))
    return adjusted
