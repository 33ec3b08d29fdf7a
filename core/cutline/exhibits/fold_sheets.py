"""The mean and spread over the folds of a cross-validation, as a table and in a report's words."""

from collections.abc import Sequence

from cutline.data.folds import Folds
from cutline.exhibits.best import with_best_marked
from cutline.exhibits.references import cite
from cutline.exhibits.sheet import Entry, Sheet
from cutline.exhibits.sheets import estimate_of, metric_item, model_item, sheet, value_item
from cutline.metrics.definition import Metric
from cutline.study.folds import folds_of
from cutline.study.study import Study
from cutline.work import Work


def folds_sheet(study: Study, work: Work, metrics: Sequence[Metric]) -> Sheet:
    rows, folds = list[list[Entry]](), folds_of(study, work)
    for metric in (metric for metric in metrics if metric.requires != "rule"):
        estimates = [estimate_of(study.averaged, subject, metric, work) for subject in study.subjects.values()]
        for one in with_best_marked(estimates):
            spread: list[Entry] = [value_item(study, metric, value, one.n) for value in one.result.spread or ()]
            rows.append([metric_item(study, metric), model_item(study, one.subject.name), one, *(spread or [""] * 3)])
    caption = f"Mean and spread over {folds.design if folds else 'the folds'}. SD is the standard deviation."
    return sheet(study, "Folds", caption, ["Metric", study.words("Model"), "Mean", "SD", "Lowest", "Highest"], rows)


def folds_method(folds: Folds) -> str:
    return (
        f"The predictions came from cross-validation with {folds.design}. Each metric was also computed in every fold, "
        "at any threshold that was set for all rows, and averaged. Intervals and tests of those means used the "
        f"corrected resampled t method of Nadeau and Bengio{cite('nadeau')}, with the variance over folds "
        f"multiplied by 1/{len(folds)} + 1/{folds.k - 1} and {len(folds) - 1} degrees of freedom. "
        "Verdicts followed that test. "
        "The other results pooled all rows, and took the fitted models as given."
    )
