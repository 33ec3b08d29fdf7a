"""A study in each fold of a cross-validation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cutline.data.cohort import Model
from cutline.data.folds import NO_FOLDS, Folds, folded
from cutline.inference.corrected import fold_differences, mean_of_folds
from cutline.inference.result import EXPLORATORY, MEAN_OF_FOLDS, Interval, Reason, Result
from cutline.inference.subjects import Subject, estimate, pairing_of, with_holm
from cutline.metrics.definition import Metric
from cutline.metrics.method import Method
from cutline.notes import Note
from cutline.progress import Progress
from cutline.remembering import remembered
from cutline.statistics.intervals import Scale
from cutline.statistics.tally import Array
from cutline.vocabulary import phrase
from cutline.work import Work

if TYPE_CHECKING:
    from cutline.study.study import Study


class FoldValues(NamedTuple):
    values: Array  # shape (folds,); NaN where the metric is undefined
    reason: Reason | None = None  # why some are; there is then no mean


def folds_of(study: "Study", work: Work) -> Folds | None:
    """None until they are ready. They are false where the study has none."""
    columns, cohort = study.setup.columns, study.cohort
    is_held_out = cohort.rows.split and cohort.rows.split.held_out
    if columns.fold is None or columns.fold not in cohort.dataset.request.folding or is_held_out:  # as in new data
        return NO_FOLDS
    return work.get_for(cohort.sample.rows, folded, cohort, columns.fold, columns.repeat)


def as_judged(study: "Study", work: Work) -> "Study":
    """What verdicts follow: the study of the means of its folds, unless it has none."""
    folds = folds_of(study, work)
    return study if folds is not None and not folds else study.averaged


def fold_notes(study: "Study", work: Work) -> list[Note]:
    folds = folds_of(study, work)
    return [] if folds is None else list(folds.notes)


@remembered
def in_each_fold(model: Model, folds: Folds) -> list[Any]:
    return [model.take(fold.sample, fold.rows) for fold in folds.each]


def fold_values(study: "Study", subject: Any, metric: Metric, work: Work) -> FoldValues | None:
    """The metric in each fold, at the whole study's threshold. None until they are ready."""
    if (folds := folds_of(study, work)) is None:
        return None
    return work.get(values_in_folds, folds, subject.as_judged_by(metric), metric, study.setup.method)


def values_in_folds(progress: Progress, folds: Folds, subject: Any, metric: Metric, method: Method) -> FoldValues:
    results, work = list[Result](), Work()
    for model in in_each_fold(subject.owner, folds):
        progress(len(results) / len(folds))
        results.append(estimate(subject.kept_for(model), metric, method, work))
    values = np.array([np.nan if own.value is None else own.value for own in results])
    if not len(undefined := np.flatnonzero(np.isnan(values))):
        return FoldValues(values)
    where = f"{len(undefined)} of the {len(folds)} folds"
    return FoldValues(values, Reason(phrase("in {where}, {why}", where=where, why=results[undefined[0]].reason)))


def mean_result(study: "Study", subject: Subject, metric: Metric, work: Work) -> Result:
    blank, method = subject.blank(metric)._replace(group=MEAN_OF_FOLDS), study.setup.method
    if reason := subject.lacks(metric):
        return blank._replace(reason=reason)
    folds, found = folds_of(study, work), fold_values(study, subject, metric, work)
    if folds is None or found is None:
        return blank._replace(pending=True)
    if found.reason:
        return blank._replace(reason=found.reason)
    scale = metric.estimator(subject, method).scale
    scale = scale._replace(high=min(scale.high, metric.ceiling))
    mean = mean_of_folds(blank, found.values, folds.inflation, scale, method.confidence)
    return mean.with_interval(Interval(reason=Reason(metric.why_no_test))) if metric.why_no_test else mean


def mean_differences(
    study: "Study", reference: Subject, subjects: Sequence[Subject], metric: Metric, work: Work
) -> list[Result]:
    """One result for each subject but the reference, with Holm's adjustment across them."""
    return with_holm(
        [_difference(study, reference, own, metric, work) for own in subjects if own.name != reference.name]
    )


def _difference(study: "Study", reference: Subject, subject: Subject, metric: Metric, work: Work) -> Result:
    blank, method = subject.blank(metric)._replace(versus=reference.name, group=MEAN_OF_FOLDS), study.setup.method
    for own in (reference, subject):
        if reason := own.lacks(metric):
            return blank._replace(reason=Reason(phrase("for {name}, {why}", name=own.name, why=reason)))
    folds = folds_of(study, work)
    first, second = fold_values(study, reference, metric, work), fold_values(study, subject, metric, work)
    if folds is None or first is None or second is None:
        return blank._replace(pending=True)
    for own, values in ((reference, first), (subject, second)):
        if values.reason:
            return blank._replace(reason=Reason(phrase("for {name}, {why}", name=own.name, why=values.reason)))
    pairing = pairing_of(reference, subject, metric)
    if pairing.no_difference:
        return blank._replace(reason=pairing.no_difference)
    scale = metric.estimator(subject, method).scale
    reach, differences = min(scale.high, metric.ceiling) - scale.low, fold_differences(first.values, second.values)
    found = mean_of_folds(blank, differences, folds.inflation, Scale(-reach, reach), method.confidence)
    if pairing.no_interval:
        return blank._replace(value=found.value, spread=found.spread, reason=pairing.no_interval)
    # A rule saw every fold's cases when it chose, and the variance over folds knows nothing of that.
    return found._replace(p=None, reason=EXPLORATORY) if pairing.is_exploratory or pairing.set_again else found
