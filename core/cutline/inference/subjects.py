"""Results for what is judged: a model, or a model at its threshold. The slow parts are asked of `Work`."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cutline.inference.fitting import Allowance, allowing, wider
from cutline.inference.paired import Matrices, difference_of, resampled_difference
from cutline.inference.result import EXPLORATORY, NO_RESAMPLES, Interval, Reason, Result
from cutline.inference.single import interval_of, takes_no_time
from cutline.metrics.definition import Metric
from cutline.metrics.method import Method
from cutline.progress import Progress, unwatched
from cutline.statistics.estimators import Estimator, MatrixEstimator
from cutline.statistics.sample import Sample
from cutline.statistics.significance import holm
from cutline.statistics.tally import Matrix
from cutline.vocabulary import phrase
from cutline.work import Work


class Pairing(NamedTuple):
    """What must be allowed for where two subjects are compared on a metric."""

    no_difference: Reason | None = None
    no_interval: Reason | None = None
    is_exploratory: bool = False  # it gets an interval, and no test
    set_again: Callable[[Work, Method], Matrices | None] | None = None  # for thresholds that the data chose


class Subject:
    """The metrics of its task know what more it has."""

    if TYPE_CHECKING:  # a subclass has these as fields or as properties

        @property
        def name(self) -> str: ...

        @property
        def sample(self) -> Sample: ...

    @property
    def caption(self) -> str:
        """Its name, with all that a table of its results must add."""
        return self.name

    @property
    def known_matrix(self) -> Matrix | None:
        """The counts behind its metrics, where those are two by two."""
        return None

    @property
    def allowance(self) -> Allowance:
        """For having been fitted on these cases."""
        return Allowance()

    def blank(self, metric: Metric) -> Result:
        return Result(self.name, metric.key)

    def lacks(self, metric: Metric) -> Reason | None:
        """What the metric `requires`, and this does not have."""
        return None

    def why_undefined(self, metric: Metric) -> Reason | None:
        """What can be told before working it out."""
        return self.lacks(metric) or (unmet_need(metric, self.known_matrix) if self.known_matrix else None)

    def as_judged_by(self, metric: Metric) -> "Subject":
        """Without what the metric does not depend on, so that slow work on it outlasts an edit of that."""
        return self

    def restates(self, metric: Metric) -> str:
        """The subject from which it cannot truly differ on this metric, or else its own name."""
        return self.name

    def is_twin_of(self, other: "Subject", metric: Metric) -> bool:
        return self.name != other.name and self.restates(metric) == other.restates(metric)

    def paired_with(self, reference: Any, metric: Metric) -> Pairing:
        return Pairing()


def unmet_need(metric: Metric, matrix: Matrix) -> Reason | None:
    unmet = (need for need in metric.needs if not need.amount(matrix))
    return next((Reason(need.reason, has_lower_end=need.or_infinite) for need in unmet), None)


def estimate(subject: Subject, metric: Metric, method: Method, work: Work) -> Result:
    """The value alone."""
    if subject.sample.why_unknown:
        return subject.blank(metric)._replace(reason=Reason(subject.sample.why_unknown))
    if reason := subject.why_undefined(metric):
        return subject.blank(metric)._replace(reason=reason)
    estimator = metric.estimator(subject, method)
    size = subject.sample.rows * max(len(estimator.parts), 1)
    value: float | None
    if estimator.is_ready:
        value = estimator.value
    else:
        value = work.get(_value, estimator) if estimator.is_slow else work.get_for(size, _value, estimator)
    if value is None or math.isfinite(value):
        return subject.blank(metric)._replace(value=value, pending=value is None)
    return subject.blank(metric)._replace(reason=Reason(metric.if_not_finite))


def _value(progress: Progress, estimator: Estimator) -> float:
    for done, own in enumerate(estimator.parts):
        progress(done / len(estimator.parts))
        _ = own.value
    return estimator.value


def result(subject: Subject, metric: Metric, method: Method, work: Work) -> Result:
    """The value with its interval."""
    found = estimate(subject, metric, method, work)
    if found.value is None and not (found.reason and found.reason.has_lower_end):
        return found
    estimator = metric.estimator(subject, method)
    factor = 1 if metric.key == "prevalence" else subject.allowance.alone
    method = wider(method.for_intervals, factor)
    if takes_no_time(estimator):
        interval: Interval | None = interval_of(unwatched, estimator, method)
    else:
        interval = work.get(interval_of, estimator, method)
    found = found.with_interval(allowing(interval, factor))
    return found._replace(high=metric.ceiling) if found.high and found.high > metric.ceiling else found


def differences(
    reference: Subject, subjects: Sequence[Subject], metric: Metric, method: Method, work: Work
) -> list[Result]:
    """One result for each subject but the reference, with Holm's adjustment across them."""
    return with_holm(
        [_difference(reference, own, metric, method, work) for own in subjects if own.name != reference.name]
    )


def with_holm(family: list[Result]) -> list[Result]:
    if any(own.pending for own in family):  # one p-value changes the adjustment of the others
        return [own._replace(p=None, pending=own.pending or own.value is not None) for own in family]
    adjusted = iter(holm([own.p for own in family if own.p is not None]))
    return [own if own.p is None else own._replace(p_adjusted=next(adjusted)) for own in family]


def pairing_of(reference: Subject, subject: Subject, metric: Metric) -> Pairing:
    pairing = subject.paired_with(reference, metric)
    return pairing._replace(no_interval=Reason(metric.why_no_test)) if metric.why_no_test else pairing


def _difference(reference: Subject, subject: Subject, metric: Metric, method: Method, work: Work) -> Result:
    found = subject.blank(metric)._replace(versus=reference.name)
    first, second = estimate(reference, metric, method, work), estimate(subject, metric, method, work)
    if first.pending or second.pending:
        return found._replace(pending=True)
    if first.value is None or second.value is None:
        lacking = first if first.value is None else second
        return found._replace(reason=Reason(phrase("for {name}, {why}", name=lacking.model, why=lacking.reason)))
    pairing = pairing_of(reference, subject, metric)
    if pairing.no_difference:
        return found._replace(reason=pairing.no_difference)
    estimators = metric.estimator(reference, method), metric.estimator(subject, method)
    factor = max(reference.allowance.paired, subject.allowance.paired)
    interval = allowing(_paired_interval(*estimators, pairing, wider(method.for_intervals, factor), work), factor)
    if interval and pairing.is_exploratory and not pairing.no_interval:
        interval = interval._replace(p=None, reason=EXPLORATORY)
    is_rounding = math.isclose(first.value, second.value, rel_tol=1e-13)  # as of weights added in another order
    found = found._replace(value=0.0 if is_rounding else second.value - first.value).with_interval(interval)
    return within_range(found, metric, estimators[0])


def within_range(difference: Result, metric: Metric, estimator: Estimator) -> Result:
    """Two figures differ by no more than from their lower limit to the metric's ceiling."""
    if difference.low is None or difference.high is None:
        return difference
    widest = metric.ceiling - estimator.scale.low
    return difference._replace(low=max(difference.low, -widest), high=min(difference.high, widest))


def _paired_interval(
    first: Estimator, second: Estimator, pairing: Pairing, method: Method, work: Work
) -> Interval | None:
    if pairing.no_interval:
        return Interval(reason=pairing.no_interval)
    if pairing.set_again is None:
        return work.get(difference_of, first, second, method)
    if not method.resamples:
        return Interval(reason=NO_RESAMPLES)
    assert isinstance(first, MatrixEstimator)
    assert isinstance(second, MatrixEstimator)
    resampled = pairing.set_again(work, method)
    if resampled is None:
        return None
    return work.get_for(method.resamples, resampled_difference, first, second, resampled, method)
