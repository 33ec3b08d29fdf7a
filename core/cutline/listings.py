"""What the command line can print in place of results: the cases in a cell, or the ROC curves with their bands."""

import csv
import io

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.curves import roc_band
from cutline.analysis.listing import Selection, list_cases
from cutline.analysis.work import Work
from cutline.errors import CutlineError
from cutline.progress import unwatched
from cutline.statistics.ranking import sensitivity_at
from cutline.text import as_spreadsheet_text, listed

_CELLS = {"tp": (True, True), "fn": (True, False), "fp": (False, True), "tn": (False, False)}


def cases_as_csv(analysis: Analysis, cells: list[str]) -> str:
    """The rows that lie in all of `cells`: each is `all`, a cell of the reference's matrix, or MODEL=CELL."""
    classes, flags = set(), []
    for given in (cell for cell in cells if cell != "all"):
        name, _, cell = given.rpartition("=")
        name = name or analysis.reference.model.name
        if name not in analysis.models or cell.lower() not in _CELLS:
            models = listed(analysis.models, last="or")
            raise CutlineError(f'--cases takes all, tp, fn, fp or tn, or MODEL=CELL for {models}; not "{given}".')
        positive, flagged = _CELLS[cell.lower()]
        classes.add(positive)
        flags.append((name, flagged))
    if len(classes) > 1:
        raise CutlineError("No case lies in a cell of the positives (tp, fn) and one of the negatives (fp, tn).")
    judged = analysis.changed(active=analysis.reference.model.name)
    listing = list_cases(judged, Selection(next(iter(classes), None), tuple(flags)), None, "", Work())
    assert listing is not None
    return listing.as_text(unwatched, np.arange(len(listing.rows)), delimiter=",")


def roc_bands_as_csv(analysis: Analysis) -> str:
    cases, method = analysis.cohort.cases, analysis.setup.method
    models = [model for model in analysis.models.values() if model.has_scores]
    if not (models and cases.has_both_classes and method.resamples):
        raise CutlineError("--roc-band needs scores, cases of both classes, and resamples.")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["model", "fpr", "sensitivity", "low", "high"])
    for model in models:
        fpr, low, high = roc_band(unwatched, model, method)
        points = np.stack([fpr, sensitivity_at(model.sweep.tally, fpr), low, high], axis=1).round(12)
        writer.writerows([as_spreadsheet_text(model.name), *point] for point in points.tolist())
    return text.getvalue()
