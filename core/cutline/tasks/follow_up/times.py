"""Round times within follow-up: for an axis, for the keyboard, and for the AUC over time."""

import math

import numpy as np

from cutline.remembering import remembered
from cutline.statistics.follow_up import EVENT, FollowUp

FEWEST_CASES, LEAST_UNCENSORED = 15, 0.1  # for an AUC that says something
MOST_HORIZONS, KEY_STEPS = 25, 100


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power >= least * (1 - 1e-9))


def round_times(first: float, last: float, steps: int) -> list[float]:
    """Evenly spaced, from `first` to `last` in at most so many steps."""
    if first >= last:
        return [first] if first == last else []
    step = _round_step((last - first) / steps)
    times = (float(f"{at * step:.12g}") for at in range(math.floor(first / step), math.ceil(last / step) + 1))
    return [time for time in times if first <= time <= last]


def ticks_of(follow_up: FollowUp) -> list[float]:
    """From 0. There are fewer where the numbers at risk are long."""
    steps = next(steps for steps, cases in ((8, 1000), (5, 100_000), (4, math.inf)) if follow_up.n < cases)
    return round_times(0, float(follow_up.times[-1]), steps)


def horizon_beside(follow_up: FollowUp, horizon: float, steps: int) -> float:
    """So many round times later, or earlier, as far as follow-up goes."""
    times = round_times(0, float(follow_up.times[-1]), KEY_STEPS)[1:]
    later, earlier = [time for time in times if time > horizon], [time for time in reversed(times) if time < horizon]
    beyond = later if steps > 0 else earlier
    return beyond[: abs(steps)][-1] if beyond else horizon


@remembered
def firm_horizons(follow_up: FollowUp) -> list[float]:
    """Those by which enough cases have had the event, and enough are still followed."""
    times, cases = follow_up.times, 1 if follow_up.frequency is None else follow_up.frequency
    events = np.bincount(follow_up.steps, (follow_up.truth == EVENT) * cases).cumsum()
    later = follow_up.n - np.bincount(follow_up.steps, follow_up.frequency).cumsum()
    firm = times[(events >= FEWEST_CASES) & (later >= FEWEST_CASES) & (follow_up.uncensored[1:] >= LEAST_UNCENSORED)]
    if not len(firm):
        return []
    return [time for time in round_times(float(firm[0]), float(firm[-1]), MOST_HORIZONS) if time > 0]
