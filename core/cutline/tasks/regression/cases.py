"""The rows of a measured value, with their errors."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cutline.data.cohort import Model
from cutline.data.listing import CaseField, number_field
from cutline.statistics.tally import Array
from cutline.study.cases import Selection


@dataclass(frozen=True)
class ErrorCases(Selection):
    too_high: bool | None = None  # for the active model; None: either way

    def fitted_to(self, study: Any) -> "ErrorCases":
        return ErrorCases(self.too_high)

    def usual(self, study: Any) -> list["ErrorCases"]:
        return [ErrorCases(), ErrorCases(True), ErrorCases(False)]

    def describe(self, study: Any) -> str:
        return {None: super().describe(study), True: "Predicted too high", False: "Predicted too low"}[self.too_high]

    def rows(self, study: Any) -> Array:
        if self.too_high is None:
            return super().rows(study)
        predicted, truth = study.active.predictions, study.cohort.sample.truth
        return np.asarray(predicted > truth if self.too_high else predicted < truth)

    def about(self, study: Any) -> str:
        return f"Error is {study.active.name} − {study.setup.columns.outcome_name}"

    def result_field(self, subject: Model, names_it: bool) -> CaseField:
        return number_field(f"Error of {subject.name}" if names_it else "Error", partial(tidy_errors, subject))

    def usual_order(self, study: Any) -> str:
        return "Largest errors first"

    def rank(self, study: Any, rows: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(-np.abs(study.active.predictions[rows] - study.cohort.sample.truth[rows]))


def tidy_errors(model: Model, rows: Array) -> Array:
    """Without the noise that subtracting leaves in the last digits."""
    predicted, truth = model.predictions[rows], model.sample.truth[rows]
    with np.errstate(all="ignore"):
        error, largest = predicted - truth, np.fmax(np.abs(predicted), np.abs(truth))
        scale = 10 ** np.clip(12 - np.ceil(np.log10(largest)), 0, 22)
        return np.asarray(np.where(largest > 1e-8, np.rint(error * scale) / scale, error) + 0.0)
