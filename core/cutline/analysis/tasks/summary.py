"""All results and notes of a multiclass or regression task."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.analysis import subgroups
from cutline.analysis.results import Result
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.notes import task_notes, task_sentence
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.tasks.results import catalogue_for, class_metrics
from cutline.analysis.work import Work
from cutline.metrics.catalogue import COUNTS
from cutline.metrics.definition import Metric
from cutline.metrics.multiclass import CLASS_METRICS
from cutline.progress import Progress

CLASS_COUNTS = {"n": COUNTS["n"], "n_predicted": "Predicted"}


def task_keys(analysis: TaskAnalysis) -> list[str]:
    """All the results that can be asked for."""
    by_class = [*CLASS_COUNTS, *CLASS_METRICS] if analysis.cohort.classes else []
    return list(dict.fromkeys(["n", "n_excluded", *catalogue_for(analysis.active), *by_class]))


def task_summary(progress: Progress, analysis: TaskAnalysis, keys: Sequence[str]) -> tuple[list[Result], list[str]]:
    models, work = list(analysis.subjects.values()), Work(progress)
    offered = (*analysis.metrics(models), *class_metrics(models))
    explained = [] if keys else models
    keys = keys or ["n", "n_excluded", "n_predicted", *(metric.key for metric in offered)]
    analysis.prepare(work, _metrics(analysis.active, keys), _metrics(analysis.active, keys))
    results = _results(analysis, analysis.compared, analysis.reference, keys, work)
    sentences = [task_sentence(analysis.cohort, model, analysis.setup.method, work) for model in explained]
    notes = [*(note.text for note in task_notes(analysis.cohort, models, work)), *filter(None, sentences)]
    if analysis.setup.grouping:
        split = subgroups.split(progress, analysis.cohort, analysis.setup.grouping)
        for group in split.groups:
            own = analysis.within(group.models)
            found = _results(analysis, list(own.values()), own[analysis.reference.name], keys, Work(progress))
            results += [replace(result, group=group.name) for result in found if result.metric != "n_excluded"]
        notes += split.notes
    return results, notes


def _metrics(model: Predictions, keys: Sequence[str]) -> list[Metric]:
    catalogues = [catalogue_for(model), *([CLASS_METRICS] if model.classes else [])]
    return [catalogue[key] for catalogue in catalogues for key in keys if key in catalogue]


def _results(
    analysis: TaskAnalysis, models: list[Predictions], reference: Predictions, keys: Sequence[str], work: Work
) -> list[Result]:
    metrics, results = _metrics(reference, keys), []
    for model in models:
        results += [result for result in _counts(model, analysis.cohort.excluded) if result.metric in keys]
        results += analysis.results(model, metrics, work)
    return results + analysis.differences(reference, models[: len(analysis.subjects)], metrics, work)


def _counts(model: Predictions, excluded: int) -> list[Result]:
    results = [Result(model.name, "n", model.cases.n), Result(model.name, "n_excluded", excluded)]
    if model.classes:
        totals = np.stack([model.confusion.true, model.confusion.predicted], axis=1)
        for name, own in zip(model.classes, totals, strict=True):
            results += [
                Result(model.name, key, int(n), of_class=name) for key, n in zip(CLASS_COUNTS, own, strict=True)
            ]
    return results
