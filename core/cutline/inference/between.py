"""A metric's difference, or ratio, between subjects on different rows; and whether several such subjects differ at all.

The intervals and the tests all come from one statistic (see `statistics.deviates`), so an interval excludes no
difference exactly where its test rejects, and a difference and its ratio have the same p.
"""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.inference.result import Interval, Procedure, Reason, Result, Technique
from cutline.inference.single import TOO_FEW_TO_BOUND, interval_of, takes_no_time, why_too_few_ids
from cutline.inference.spread import of_each_row, unseen_variances
from cutline.inference.subjects import Subject, estimate, within_range
from cutline.metrics.definition import Metric, Unit
from cutline.metrics.method import Method
from cutline.progress import Progress, unwatched
from cutline.statistics.deviates import LEVEL, Curve, curve_through, least_distance, within_reach
from cutline.statistics.estimators import Estimator
from cutline.statistics.forms import Share
from cutline.statistics.intervals import critical_z
from cutline.statistics.sample import BinarySample
from cutline.statistics.significance import normal_p
from cutline.statistics.tally import Array
from cutline.vocabulary import phrase
from cutline.work import Work

# What the correlations between sides are multiplied by. Set by tests/benchmarks/simulation_groups.py.
MOST_CORRELATION = 0.9
OF_A_RULE = Reason(phrase("it judges the rule that chose the threshold, which was not chosen again on these rows"))


@dataclass(frozen=True, eq=False)
class People:
    """Who each row is, where an ID may have rows on several sides. Work is remembered under it, so make it once."""

    numbers: Array  # shape (rows,): from 0, and the same for one ID on all sides


class Side(NamedTuple):
    name: str  # as a reason calls it
    subject: Subject
    people: People | None = None


class Overall(NamedTuple):
    """The test that all sides have the same value."""

    p: float | None = None
    statistic: float | None = None
    sides: int = 0  # those that have a value with an interval, and so took part
    method: Procedure | None = None
    reason: Reason | None = None
    pending: bool = False


class _Measured(NamedTuple):
    side: Side
    value: float | None = None
    estimator: Estimator | None = None
    curve: Curve | None = None
    reason: Reason | None = None
    pending: bool = False


def between(first: Side, second: Side, metric: Metric, method: Method, work: Work) -> Result:
    """The second less the first. `versus` is the first's name, and `group` the second's."""
    return against(first, [second], metric, method, work)[0]


def against(reference: Side, others: Sequence[Side], metric: Metric, method: Method, work: Work) -> list[Result]:
    """`between` for each of the others. `subjects.with_holm` adjusts them."""
    first = _measured(reference, metric, method, work)
    rest = (_measured(own, metric, method, work) for own in others)
    return [_contrast(first, own, metric, method, work, as_ratio=False) for own in rest]


def gaps_and_ratios(
    reference: Side, others: Sequence[Side], metric: Metric, method: Method, work: Work
) -> tuple[list[Result], list[Result]]:
    """`against`, and the ratios, with each side measured once."""
    first, *rest = (_measured(own, metric, method, work) for own in (reference, *others))
    gaps = [_contrast(first, own, metric, method, work, as_ratio=False) for own in rest]
    ratios = [_contrast(first, own, metric, method, work, as_ratio=True) for own in rest]
    return gaps, ratios


def overall(sides: Sequence[Side], metric: Metric, method: Method, work: Work) -> Overall:
    from scipy.special import chdtrc, fdtrc

    measured = [_measured(side, metric, method, work) for side in sides]
    if any(own.pending for own in measured):
        return Overall(pending=True)
    if len(usable := [own for own in measured if own.curve]) < 2:
        return Overall(sides=len(usable), reason=Reason("fewer than two groups have it with an interval"))
    if (shared := _shared(usable, work)) is None:
        return Overall(pending=True)
    statistic = least_distance([own.curve for own in usable if own.curve], shared.correlations)
    degrees = len(usable) - 1
    if shared.correlations is None:
        p = chdtrc(degrees, statistic)
    elif (left := shared.ids - degrees) > 0:  # Hotelling's allowance for correlations that are estimated
        p = fdtrc(degrees, left, statistic / degrees * left / (shared.ids - 1))
    else:
        return Overall(sides=len(usable), reason=Reason("the IDs span the groups, and are fewer than they"))
    return Overall(float(p), statistic, len(usable), _procedure(usable))


def _measured(side: Side, metric: Metric, method: Method, work: Work) -> _Measured:
    if metric.requires == "rule":
        return _Measured(side, reason=OF_A_RULE)
    if metric.unit is Unit.AMOUNT:
        return _Measured(
            side, reason=Reason(phrase("a sum grows with the number of cases, so compare a share instead"))
        )
    found = estimate(side.subject, metric, method, work)
    if found.value is None:
        return _Measured(
            side, reason=Reason(phrase("for {name}, {why}", name=side.name, why=found.reason)), pending=found.pending
        )
    if metric.why_no_test:
        return _Measured(side, found.value, reason=Reason(metric.why_no_test))
    estimator, usual = metric.estimator(side.subject, method), _as_usual(method)
    own = (
        interval_of(unwatched, estimator, usual)
        if takes_no_time(estimator)
        else work.get(interval_of, estimator, usual)
    )
    if own is None:
        return _Measured(side, found.value, pending=True)
    lack = why_too_few_ids(estimator.sample, estimator.form.total if isinstance(estimator.form, Share) else None)
    if lack or own.low is None or own.high is None or not own.low < own.high:
        cause = lack or own.reason or "its interval has no end"
        return _Measured(side, found.value, reason=Reason(phrase("for {name}, {why}", name=side.name, why=cause)))
    ends = min(own.low, found.value), max(own.high, found.value)
    curve = curve_through(found.value, ends, estimator.scale, _degrees(estimator))
    # The curve has longer tails than the interval. Those of a formula on counts stay within reason.
    low, high = curve.value_at(critical_z(LEVEL) * np.array([-1, 1])).tolist()
    if not estimator.is_counted and estimator.scale.runs_away(found.value, (low, high)):
        reason = Reason(phrase("for {name}, {why}", name=side.name, why=TOO_FEW_TO_BOUND))
        return _Measured(side, found.value, reason=reason)
    return _Measured(side, found.value, estimator, curve)


def _as_usual(method: Method) -> Method:
    """A p depends neither on the confidence level, nor on a kind of interval that was chosen to match a paper."""
    # These intervals use no resamples. Keeping their number lets one that is shown already serve here too.
    return Method(LEVEL, method.resamples if method.confidence == LEVEL else 0, method.seed)


def _degrees(estimator: Estimator) -> float:
    sample = estimator.sample
    if estimator.is_counted and sample.is_plain:
        return math.inf
    units = min(sample.independent_by_class) if isinstance(sample, BinarySample) else sample.effective_n
    return max(min(units, sample.clusters) - 1, 4)


def _contrast(
    first: _Measured, second: _Measured, metric: Metric, method: Method, work: Work, as_ratio: bool
) -> Result:
    found = second.side.subject.blank(metric)._replace(versus=first.side.name, group=second.side.name)
    pending = first.pending or second.pending
    if first.value is None or second.value is None:
        lacking = first if first.value is None else second
        return found._replace(pending=True) if pending else found._replace(reason=lacking.reason)
    if as_ratio and not (first.value > 0 and second.value >= 0):
        lacking = second if first.value > 0 else first
        return found._replace(reason=Reason(f"for {lacking.side.name}, it is not above zero"))
    null, contrast = (1.0, operator.truediv) if as_ratio else (0.0, operator.sub)
    is_rounding = math.isclose(first.value, second.value, rel_tol=1e-13)
    value = null if is_rounding else contrast(second.value, first.value)
    found = found._replace(value=value)
    if pending:
        return found._replace(pending=True)
    if first.estimator is None or first.curve is None or second.curve is None:
        return found._replace(reason=first.reason or second.reason)
    if (shared := _shared([first, second], work)) is None:
        return found._replace(pending=True)
    correlation = 0.0 if shared.correlations is None else float(shared.correlations[0, 1])
    firsts, seconds = within_reach(first.curve, second.curve, correlation, method.confidence)
    if as_ratio and firsts.min() <= 0:
        return found._replace(reason=Reason(f"for {first.side.name}, it could be zero, so the ratio has no bounds"))
    contrasts = contrast(seconds, firsts)
    low, high = min(float(contrasts.min()), value), max(float(contrasts.max()), value)
    p = normal_p(math.sqrt(max(least_distance([first.curve, second.curve], shared.correlations), 0)), 1)
    if (low > null or high < null) != (rejects := p < 1 - method.confidence):  # both were found on a grid
        near = math.nextafter(null, value) if rejects else null
        low, high = (near, high) if value > null else (low, near)
    found = found.with_interval(Interval(low, high, _procedure([first, second]), p=p))
    return found if as_ratio else within_range(found, metric, first.estimator)


def _procedure(measured: Sequence[_Measured]) -> Procedure:
    plain = Procedure(Technique.BETWEEN)
    features = {name for own in measured for name in plain.on(own.side.subject.sample).allows_for}
    features |= {"IDs"} if all(own.side.people for own in measured) else set()
    return plain._replace(allows_for=tuple(name for name in ("IDs", "weights", "censoring") if name in features))


class _Shared(NamedTuple):
    correlations: Array | None = None  # shape (sides, sides); None where no ID is on two of them
    ids: int = 0


def _shared(measured: Sequence[_Measured], work: Work) -> _Shared | None:
    if not all(own.side.people for own in measured):
        return _Shared()
    size = sum(own.side.subject.sample.rows for own in measured)
    estimators = tuple(own.estimator for own in measured if own.estimator)
    people = tuple(own.side.people for own in measured if own.side.people)
    return work.get_for(size, _through_ids, estimators, people)


def _through_ids(progress: Progress, estimators: Sequence[Estimator], people: Sequence[People]) -> _Shared:
    """The correlations of the estimates, from their influences summed by ID."""
    from scipy.sparse import csr_array

    present = [np.unique(own.numbers) for own in people]
    sides_of_id = np.bincount(np.concatenate(present))
    if sides_of_id.max() < 2:
        return _Shared()
    parts, unseen = [], []
    for done, estimator in enumerate(estimators):
        progress(done / len(estimators))
        sample, influence = estimator.sample, estimator.influence()
        own = of_each_row(sample, influence) * (1 if sample.frequency is None else sample.frequency)
        own = np.nan_to_num(own, posinf=0, neginf=0)
        size = float(np.abs(own).max()) or 1.0  # so that the squares stay within floats
        parts.append(own / size)
        unseen.append(unseen_variances([influence], [1 / size])[0])
    sides = np.repeat(np.arange(len(people)), [len(own.numbers) for own in people])
    by_id = csr_array((np.concatenate(parts), (sides, np.concatenate([own.numbers for own in people]))))
    products = (by_id @ by_id.T).toarray()
    sizes = np.sqrt(np.maximum(products.diagonal() + unseen, 1e-100))
    correlations = MOST_CORRELATION * products / np.outer(sizes, sizes)
    np.fill_diagonal(correlations, 1)
    return _Shared(correlations, int(np.count_nonzero(sides_of_id)))
