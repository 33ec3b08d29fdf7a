"""The axis of a forest plot."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from cutline.inference.result import Result
from cutline.statistics.decimals import round_step
from cutline.text import fixed


class ForestAxis(NamedTuple):
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    reference: float | None  # no difference, or the value for all rows

    def fraction(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


def forest_axis(results: Iterable[Result], reference: float | None, as_percent: bool = False) -> ForestAxis:
    """Round ends that take in every estimate and interval, and the reference line."""
    results = list(results)
    ends = [end for result in results for end in (result.value, result.low, result.high)]
    values = [value for value in (*ends, reference) if value is not None] or [0.0, 1.0]
    low, high = min(values), max(values)
    width = max(high - low, 1e-3 * min(max(abs(low), abs(high)) or 1, 1), 1e-3 * abs(high), 1e-100)
    step = round_step(width, 4)
    last = math.ceil(high / step - 1e-9)
    first = min(math.floor(low / step + 1e-9), last - 1)
    scale, signed = 100 if as_percent else 1, any(result.versus for result in results)
    places = max(0, -math.floor(math.log10(step * scale) + 1e-9))
    unit = "%" if as_percent else ""
    ticks = tuple((at * step, fixed(at * step * scale, places, signed=signed) + unit) for at in range(first, last + 1))
    return ForestAxis(first * step, last * step, ticks, reference)


def centred_axis(differences: Iterable[Result]) -> ForestAxis:
    """With round ends, without ticks, and with no difference in the middle."""
    ends = (abs(end or 0) for result in differences for end in (result.value, result.low, result.high))
    reach = max(max(ends, default=0) or 1, 1e-100)
    step = 10.0 ** math.floor(math.log10(reach))
    reach = math.ceil(reach / step - 1e-9) * step
    return ForestAxis(-reach, reach, (), 0.0)
