"""What to expect of a threshold that a rule chose: its out-of-bag results, and the range of its choices."""

from typing import NamedTuple

import numpy as np

from cutline.analysis import choosing, resampling
from cutline.analysis.cuts import Cut
from cutline.analysis.work import Work
from cutline.metrics.definition import Method
from cutline.progress import Progress
from cutline.statistics import out_of_bag
from cutline.statistics.intervals import Interval
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array


class Expectation(NamedTuple):
    threshold: Interval
    metrics: dict[str, tuple[float | None, Interval]]


def expectation(cut: Cut, method: Method, work: Work) -> Expectation | None:
    """None while it is being worked out. The cut must have a rule."""
    return work.get(_expect, cut, method.without_threshold)


def plausible_range(cut: Cut, method: Method, work: Work) -> tuple[float, float] | None:
    found = expectation(cut, method, work) if cut.threshold.rule and method.resamples else None
    low, high = (found.threshold.low, found.threshold.high) if found else (None, None)
    return None if low is None or high is None else (low, high)


def _expect(progress: Progress, cut: Cut, method: Method) -> Expectation:
    model, rule, cases = cut.model, cut.threshold.rule, cut.model.cases
    assert rule is not None
    sweep, offered = model.sweep, choosing.candidates(model, rule)
    if cases.ids is not None:
        slots = out_of_bag.whole_ids(
            sweep.tally, sweep.cell_of_each(cases.truth, model.scores), cases.counts, cases.ids
        )
    elif cases.n > resampling.LARGE_SAMPLE:
        (sweep,) = resampling.near_the_estimates([cut], [sweep], method) if sweep.tally.last > 1000 else (sweep,)
        slots, offered = out_of_bag.whole_cells(sweep.tally), sweep
    else:
        slots = out_of_bag.single_cases(sweep.tally)
    indices = np.concatenate([[0], sweep.index_of_key(offered.keys)])
    draws = out_of_bag.out_of_bag(
        progress, slots, indices, lambda tally: choosing.pick(model, rule, tally), method.resamples, method.seed
    )
    metrics = {}
    for key, column in (("sensitivity_out_of_bag", draws[:, 1]), ("specificity_out_of_bag", draws[:, 2])):
        defined = column[np.isfinite(column)]
        interval = resampling.interval_from(column, cases, method, ", out of bag")
        metrics[key] = (float(defined.mean()) if len(defined) else None), interval
    return Expectation(_range_of_choices(draws[:, 0], sweep, cut, method), metrics)


def _range_of_choices(indices: Array, sweep: Sweep, cut: Cut, method: Method) -> Interval:
    interval = resampling.interval_from(indices, cut.model.cases, method)
    if interval.low is None or interval.high is None:
        return interval
    full = cut.model.sweep
    ends = (int(np.floor(interval.low)), int(np.ceil(interval.high)))
    low, high = sorted(full.threshold(full.index_from(sweep, end)) for end in ends)
    return (
        Interval(low, high, interval.method) if np.isfinite([low, high]).all() else Interval(reason="it is unbounded")
    )
