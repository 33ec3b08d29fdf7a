"""What a reader should know about predicted classes or values, and what they mean in a sentence."""

from typing import NamedTuple

import numpy as np

from cutline.analysis.notes import FEW_CASES, Note, row_notes
from cutline.analysis.tasks.cohort import TaskCohort
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.tasks.results import task_results
from cutline.analysis.wording import with_interval
from cutline.analysis.work import Work
from cutline.metrics.definition import Method, Metric
from cutline.metrics.multiclass import MULTICLASS_METRICS
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.progress import Progress
from cutline.text import counted, listed, percent

FEW_IN_A_CLASS = 10
FAR_ABOVE = 1.6  # RMSE over MAE: 1.25 for normal errors, 1.41 for Laplace's


class Mistake(NamedTuple):
    true: int
    predicted: int
    cases: int
    share: float  # of the true class


def commonest_confusions(model: Predictions, most: int) -> list[Mistake]:
    matrix = model.confusion
    wrong = matrix.counts * (1 - np.eye(len(model.classes)))
    places = np.unravel_index((-wrong).argsort(axis=None, kind="stable")[:most], wrong.shape)
    return [
        Mistake(true, predicted, int(wrong[true, predicted]), wrong[true, predicted] / matrix.true[true])
        for true, predicted in zip(*(axis.tolist() for axis in places), strict=True)
        if wrong[true, predicted]
    ]


def task_notes(cohort: TaskCohort, models: list[Predictions], work: Work) -> list[Note]:
    """Warnings first."""
    notes = _class_notes(models) if cohort.classes else _error_notes(models, work)
    if cohort.cases.n < FEW_CASES:
        notes.append(Note(f"With only {counted(cohort.cases.n, 'case')}, no answer is firm: read the intervals.", True))
    return sorted([*notes, *row_notes(cohort, cohort.cases)], key=lambda note: not note.warns)


def _class_notes(models: list[Predictions]) -> list[Note]:
    classes, true, notes = np.array(models[0].classes), models[0].confusion.true, []
    for model in models:
        predicted = model.confusion.predicted
        if len(never := classes[(predicted == 0) & (true > 0)]):
            notes.append(Note(f"{model.name} never predicts {listed(never, last='or')}.", True))
        if len(untrue := classes[(predicted > 0) & (true == 0)]):
            text = f"{model.name} predicts {listed(untrue)}, which no case truly is. Check the spelling and coding."
            notes.append(Note(text, True))
    if len(absent := classes[true == 0]):
        notes.append(
            Note(
                f"No case is {listed(absent, last='or')}. Balanced accuracy and the AUCs leave that out; macro F1 "
                "counts it as 0 if it is ever predicted."
            )
        )
    if len(few := classes[(true > 0) & (true < FEW_IN_A_CLASS)]):
        notes.append(Note(f"Classes with fewer than {FEW_IN_A_CLASS} cases say little: {listed(few)}."))
    if no_better := [model.name for model in models if model.confusion.right <= true.max()]:
        text = f"The accuracy of {listed(no_better, quote=False)} is no better than always answering"
        notes.append(Note(f'{text} "{classes[true.argmax()]}" ({percent(true.max() / true.sum())}).'))
    return notes


def estimates(model: Predictions, metrics: list[Metric], work: Work) -> list[float | None]:
    return [result.value for result in task_results(model, metrics, Method(resamples=0), work)]


def has_outliers(model: Predictions, work: Work) -> bool:
    rmse, mae = estimates(model, [REGRESSION_METRICS["rmse"], REGRESSION_METRICS["mae"]], work)
    return bool(rmse and mae and rmse > FAR_ABOVE * mae)


def _error_notes(models: list[Predictions], work: Work) -> list[Note]:
    notes = []
    for model in models:
        rmse, mae, r2 = estimates(model, [REGRESSION_METRICS[key] for key in ("rmse", "mae", "r2")], work)
        if r2 is not None and r2 < 0:
            text = f"R² is negative: {model.name} does worse than always predicting the mean."
            notes.append(Note(f"{text} Check that it uses the outcome's unit and scale.", True))
        if rmse and mae and has_outliers(model, work) and (few := work.get_for(len(model.values), _outliers, model)):
            text = f"The RMSE of {model.name} is {rmse / mae:.1f} times its MAE, because of outliers"
            whom = f"{counted(few, 'case')} of {model.cases.n:,} {'makes' if few == 1 else 'make'}"
            notes.append(Note(f"{text}: {whom} up half of the squared error. MAE is the steadier guide."))
    return notes


def _outliers(progress: Progress, model: Predictions) -> int:
    """How many of the worst cases hold half of the squared error."""
    squares, counts = (model.values - model.cases.truth) ** 2, model.cases.counts
    if counts is None:
        totals = np.sort(squares)[::-1].cumsum()
        return int(totals.searchsorted(totals[-1] / 2)) + 1
    order = (-squares).argsort()
    totals = (squares * counts)[order].cumsum()
    last = int(totals.searchsorted(totals[-1] / 2))
    return int(counts[order[: last + 1]].sum() - (totals[last] - totals[-1] / 2) // squares[order[last]])


def task_sentence(
    cohort: TaskCohort, model: Predictions, method: Method, work: Work, interval: str = "plausibly"
) -> str:
    """Empty until the estimates are in."""
    n = model.cases.n

    metric = MULTICLASS_METRICS["accuracy"] if model.classes else REGRESSION_METRICS["mae"]
    (own,), (plain,) = task_results(model, [metric], method, work), estimates(cohort.baseline, [metric], work)
    if own.value is None or plain is None:
        return ""
    if not model.classes:
        text = f"On average, {model.name} is off by {with_interval(metric, own, n, interval)}."
        return f"{text} Always predicting the mean would be off by {metric.show(plain, n)}."
    text = f"{model.name} gives {with_interval(metric, own, n, interval)} of the cases their true class."
    text += f" Always answering {model.classes[model.confusion.true.argmax()]} would get {metric.show(plain, n)} right."
    for true, predicted, cases, share in commonest_confusions(model, 1):
        text += f" Its commonest mistake is to take {model.classes[true]} for {model.classes[predicted]}"
        text += f" ({counted(cases, 'case')}, {percent(share)} of that class)."
    return text
