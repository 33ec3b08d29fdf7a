"""A study in each fold of a cross-validation."""

from typing import Any, NamedTuple

import numpy as np

from cutline.data.cohort import Model
from cutline.data.folds import NO_FOLDS, Folds, folded
from cutline.inference.result import Reason
from cutline.inference.subjects import estimate
from cutline.metrics.definition import Metric
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics.tally import Array
from cutline.study.study import Study
from cutline.work import Work, remembered


class FoldValues(NamedTuple):
    values: Array  # shape (folds,); NaN where the metric is undefined
    reason: Reason | None = None  # why some are; there is then no mean


def folds_of(study: Study, work: Work) -> Folds | None:
    """None until they are ready. They are false where the study has none."""
    columns, cohort = study.setup.columns, study.cohort
    return work.get_for(cohort.sample.rows, folded, cohort, columns.fold, columns.repeat) if columns.fold else NO_FOLDS


@remembered
def in_each_fold(model: Model, folds: Folds) -> list[Any]:
    return [model.take(fold.sample, fold.rows) for fold in folds.each]


def fold_values(study: Study, subject: Any, metric: Metric, work: Work) -> FoldValues | None:
    """The metric in each fold, at the whole study's threshold. None until they are ready."""
    if (folds := folds_of(study, work)) is None:
        return None
    return work.get(values_in_folds, folds, subject.as_judged_by(metric), metric, study.setup.method)


def values_in_folds(progress: Progress, folds: Folds, subject: Any, metric: Metric, method: Method) -> FoldValues:
    results, work = [], Work()
    for model in in_each_fold(subject.model, folds):
        progress(len(results) / len(folds))
        results.append(estimate(subject.kept_for(model), metric, method, work))
    values = np.array([np.nan if own.value is None else own.value for own in results])
    if not len(undefined := np.flatnonzero(np.isnan(values))):
        return FoldValues(values)
    where = f"{len(undefined)} of the {len(folds)} folds"
    return FoldValues(values, Reason(f"in {where}, {results[undefined[0]].reason}"))
