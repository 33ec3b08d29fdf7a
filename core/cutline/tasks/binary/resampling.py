"""Thresholds that a rule or a link set, set again in each resample: what to expect of them, and their matrices."""

import math
from typing import NamedTuple

import numpy as np

from cutline.exhibits.figure import Span
from cutline.inference.paired import Matrices
from cutline.inference.plan import Plan, range_of
from cutline.inference.result import Interval, Reason, Technique
from cutline.metrics.aims import aim_of
from cutline.metrics.definition import AmountMetric, MatrixMetric, Parameters
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.setup.thresholds import Link
from cutline.statistics.amounts import Takings
from cutline.statistics.rules import UNMET, at_observed_score
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Matrix, Tally, first_reaching, ratio
from cutline.tasks.binary import choosing
from cutline.tasks.binary.cuts import MATCHING, Cut
from cutline.work import Work

STEPS_EACH_WAY = 200


def _candidates(cut: Cut) -> Sweep:
    """Every step near the threshold, and ever fewer further off, where a resample's pick need be known less exactly."""
    sweep, last = cut.model.sweep, cut.model.sweep.tally.last
    if cut.stays:
        indices = np.array([cut.index])
    elif last <= 2 * STEPS_EACH_WAY:
        return sweep
    else:
        distances = np.geomspace(1, last, STEPS_EACH_WAY).astype(int)
        indices = np.r_[1, cut.index - distances, cut.index, cut.index + distances]
        if cut.sample.positives <= STEPS_EACH_WAY:
            indices = np.r_[indices, first_reaching(sweep.tally.tp, np.arange(cut.sample.positives) + 1)]
    return sweep.thinned(np.union1d(indices.clip(0, last), [0, last]))


def _chosen(cut: Cut, tally: Tally) -> Array:
    """For each resample, the index of the last case that the rule flags."""
    assert cut.threshold.rule is not None
    picked = choosing.pick(cut.model, cut.threshold.rule, tally)
    return np.where(picked == UNMET, UNMET, at_observed_score(tally, picked))


def matrices_set_again(progress: Progress, reference: Cut, cut: Cut, method: Method) -> Matrices:
    involved = list(dict.fromkeys([*filter(None, (reference.leader, cut.leader)), reference, cut]))  # the leader first
    sweeps = [_candidates(one) for one in involved]
    models = [(one.model.predictions, sweep) for one, sweep in zip(involved, sweeps, strict=True)]
    plan, batches = Plan.of(cut.sample, models, method), []
    for drawn, tallies in plan.resamples(progress):
        picks: list[Array] = []
        for one, sweep, tally in zip(involved, sweeps, tallies, strict=True):
            if one.stays:
                picks.append(np.full(len(drawn), sweep.index(one.value)))
            elif one.threshold.rule:
                picks.append(_chosen(one, tally))
            elif one.link is Link.VALUE:
                value = sweeps[0].sign * sweeps[0].keys[np.maximum(picks[0], 1) - 1]
                picks.append(sweep.index_of_key((sweep.sign * value).astype(sweep.keys.dtype)))
            else:
                picks.append(MATCHING[one.link](tally, tallies[0].matrix(picks[0])))
        both = [tallies[at].sums(picks[at]) for at in map(involved.index, (reference, cut))]
        batches.append(np.where((np.array(picks) == UNMET).any(axis=0)[:, None, None], np.nan, np.stack(both, axis=1)))
    units, is_matched = min(plan.groups, *cut.sample.clusters_by_class), any(one.link in MATCHING for one in involved)
    return Matrices(np.concatenate(batches).astype(float), units, is_matched)


class Expectation(NamedTuple):
    threshold: Interval  # the range of the rule's choices
    metrics: dict[str, tuple[float | None, Interval]]


def expectation(cut: Cut, method: Method, work: Work) -> Expectation | None:
    """None while it is being worked out, and where no rule chose the threshold or nothing is resampled."""
    return work.get(_expect, cut, method.for_intervals) if cut.threshold.rule and method.resamples else None


def plausible_range(cut: Cut, method: Method, work: Work) -> Span | None:
    if (found := expectation(cut, method, work)) is None:
        return None
    low, high = found.threshold.low, found.threshold.high
    return None if low is None or high is None else (low, high)


def _expect(progress: Progress, cut: Cut, method: Method) -> Expectation:
    """Each resample chooses again, and is judged on the cases that it left out."""
    sweep, batches = _candidates(cut), []
    plan = Plan.of(cut.sample, [(cut.model.predictions, sweep)], method)
    (by_group,) = plan.by_group
    flagged = [np.ascontiguousarray(own.T) for own in (by_group.tp, by_group.fp, by_group.amount) if own is not None]
    aim, given = aim_of(cut.threshold.rule), Parameters(total=cut.sample.total)
    keys = ["sensitivity_out_of_bag", "specificity_out_of_bag", *([aim.out_of_bag.key] if aim else [])]
    for drawn, (tally,) in plan.resamples(progress):
        picked, left_out = _chosen(cut, tally), (drawn == 0).astype(drawn.dtype)
        tp, fp, *found = ((left_out * own[picked]).sum(axis=1, dtype=float) for own in flagged)
        positives, negatives, *amount = ((left_out @ own[-1]).astype(float) for own in flagged)
        matrix = Matrix(tp, fp, positives - tp, negatives - fp)
        figures = [ratio(tp, positives), 1 - ratio(fp, negatives)]
        if aim and isinstance(aim.here, AmountMetric):
            figures.append(aim.here.of(Takings(matrix, found[0], amount[0] - found[0]), given))
        elif aim and isinstance(aim.here, MatrixMetric):
            figures.append(aim.here.of(matrix, given))
        batches.append(np.where((picked == UNMET) | ~np.isfinite([picked, *figures]), np.nan, [picked, *figures]))
    indices, *rates = np.hstack(batches)
    metrics = {}
    for key, draws in zip(keys, rates, strict=True):
        defined = draws[~np.isnan(draws)]
        interval = range_of(draws, cut.sample, method, Technique.OUT_OF_BAG)
        metrics[key] = (float(defined.mean()) if len(defined) else None), interval
    return Expectation(_as_thresholds(range_of(indices, cut.sample, method, Technique.CHOICES), sweep, cut), metrics)


def _as_thresholds(indices: Interval, sweep: Sweep, cut: Cut) -> Interval:
    if indices.low is None or indices.high is None:
        return indices
    full, ends = cut.model.sweep, (math.floor(indices.low), math.ceil(indices.high))
    low, high = sorted(full.threshold(full.index_from(sweep, end)) for end in ends)
    return (
        indices._replace(low=low, high=high)
        if math.isfinite(high - low)
        else Interval(reason=Reason("it is unbounded"))
    )
