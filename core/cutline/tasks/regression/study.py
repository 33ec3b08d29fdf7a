"""The study of a measured value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.data.cohort import Model
from cutline.metrics.definition import Metric
from cutline.metrics.regression import MEAN_OUTCOME, REGRESSION_METRICS
from cutline.notes import Note, warnings_first
from cutline.progress import Progress
from cutline.study.study import Study
from cutline.study.wording import with_interval
from cutline.tasks.regression.cases import ErrorCases
from cutline.tasks.regression.cohort import RegressionCohort
from cutline.text import counted
from cutline.work import Work

FAR_ABOVE = 1.6  # RMSE over MAE: 1.25 for normal errors, 1.41 for Laplace's


@dataclass(frozen=True, eq=False)
class RegressionStudy(Study):
    cohort: RegressionCohort

    @property
    def baseline(self) -> Model:
        return self.cohort.baseline

    @property
    def main_metrics(self) -> list[Metric]:
        return [REGRESSION_METRICS[key] for key in ("rmse", "mae", "r2", "bias")]

    @property
    def outcome_measure(self) -> tuple[Model, Metric]:
        return self.active, MEAN_OUTCOME

    def values(self, model: Model, work: Work, *keys: str) -> list[float | None]:
        return [self.estimate(model, REGRESSION_METRICS[key], work).value for key in keys]

    def notes(self, subjects: Sequence[Model], work: Work) -> list[Note]:
        notes = []
        for model in subjects:
            rmse, mae, r2 = self.values(model, work, "rmse", "mae", "r2")
            if r2 is not None and r2 < 0:
                text = f"R² is negative: {model.name} does worse than always predicting the mean."
                notes.append(Note(f"{text} Check that it uses the outcome's unit and scale.", warns=True))
            if rmse and mae and rmse > FAR_ABOVE * mae and (few := work.get_for(model.sample.rows, _outliers, model)):
                text = f"The RMSE of {model.name} is {rmse / mae:.1f} times its MAE, because of outliers"
                whom = f"{counted(few, self.words('case'))} of {model.sample.n:,} {'makes' if few == 1 else 'make'}"
                error = "squared error" if model.sample.weight is None else "weighted squared error"
                notes.append(Note(f"{text}: {whom} up half of the {error}. MAE is the steadier guide."))
        return warnings_first([*notes, *self.cohort.notes()])

    def sentence(self, subject: Model, work: Work, interval: str = "plausibly") -> str:
        metric, n = REGRESSION_METRICS["mae"], subject.sample.n
        own, (plain,) = self.result(subject, metric, work), self.values(self.baseline, work, "mae")
        if own.value is None or plain is None:
            return ""
        text = f"On average, {subject.name} is off by {with_interval(metric, own, n, interval)}."
        return f"{text} Always predicting the mean would be off by {metric.show(plain, n)}."

    @property
    def all_cases(self) -> ErrorCases:
        return ErrorCases()

    def work_ahead(self, progress: Progress) -> None:
        _ = self.baseline


def _outliers(progress: Progress, model: Model) -> int:
    """How many of the worst cases hold half of the squared error."""
    squares, counts = (model.predictions - model.sample.truth) ** 2, model.sample.frequency
    if model.sample.weight is not None:
        squares *= model.sample.weight
    if counts is None:
        totals = np.sort(squares)[::-1].cumsum()
        return int(totals.searchsorted(totals[-1] / 2)) + 1
    order = (-squares).argsort()
    totals = (squares * counts)[order].cumsum()
    last = int(totals.searchsorted(totals[-1] / 2))
    return int(counts[order[: last + 1]].sum() - (totals[last] - totals[-1] / 2) // squares[order[last]])
