"""Thresholds as decimal numbers: what is printed splits the rows exactly as what was computed."""

import math
from decimal import ROUND_FLOOR, Decimal
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_written(score: np.floating[Any]) -> float:
    """The decimal that a score stands for: a 32-bit 0.7 is 0.7, not 0.699999988."""
    return float(str(score))


def widened(values: NDArray[Any]) -> NDArray[Any]:
    """As 64-bit floats. A 32-bit number that stands for a decimal of up to seven digits becomes that decimal."""
    if values.dtype != np.float32:
        return values
    wide = values.astype(float)
    with np.errstate(all="ignore"):
        scale = 10 ** np.clip(6 - np.floor(np.log10(np.abs(wide))), 0, 22)
        short = np.rint(wide * scale) / scale
        return np.where(short.astype(np.float32) == values, short, wide)


def round_step(span: float, parts: int, slack: float = 1) -> float:
    """The least of 1, 2 or 5 times a power of ten that covers a span in `parts` steps, or in `slack` times as many."""
    magnitude = 10.0 ** math.floor(math.log10(span / parts))
    return next(magnitude * factor for factor in (1, 2, 5, 10) if magnitude * factor * parts * slack >= span)


def highest_score_within(limit: float, dtype: np.dtype[Any]) -> Any:
    """The highest score of this type that, as written, is at most `limit`."""
    with np.errstate(over="ignore"):
        score = dtype.type(limit)
        return score if as_written(score) <= limit else np.nextafter(score, dtype.type(-np.inf))


def simplest_between(above: float, at_most: float) -> float:
    """The number in (above, at_most] with the fewest decimal places; among those, the highest."""
    if at_most == -math.inf:
        return at_most
    if at_most == math.inf:
        return 0.0 if above == -math.inf else max(math.floor(above) + 1.0, math.nextafter(above, math.inf))
    # "<5" is kept as the float just below 5, which has many more digits than 5 has.
    if above == -math.inf and len(repr(math.nextafter(at_most, math.inf))) + 8 < len(repr(at_most)):
        return 0.0 if at_most >= 0 else -math.inf  # only 0 is sure to take such a case in
    written = Decimal(repr(at_most))
    rounded = (float(written.scaleb(places).to_integral_value(ROUND_FLOOR).scaleb(-places)) for places in count())
    return next(value for value in rounded if value > above)


def round_value_near(value: float, reach: float) -> float:
    """The roundest number within `reach`, for a limit that is dragged or proposed."""
    if not reach:
        return value
    scale = 10.0 ** max(math.ceil(math.log10(abs(value) + reach)), 0)
    roundest = simplest_between((value - reach) / scale, (value + reach) / scale) * scale
    return float(f"{roundest:.12g}")
