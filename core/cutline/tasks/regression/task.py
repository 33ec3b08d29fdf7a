"""The task of a measured value."""

from collections.abc import Collection, Sequence

from cutline.data.cohort import Cohort
from cutline.data.rows import RowFilter
from cutline.exhibits.new_data import BothSets
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.progress import Progress
from cutline.reading.proposals import MEASURED, MODELLED, Profiles, possible_outcomes
from cutline.setup.columns import Columns, ModelColumn, Role
from cutline.setup.setup import Setup
from cutline.study.advice import Concern
from cutline.study.study import Study
from cutline.tasks.binary.task import BINARY
from cutline.tasks.regression.both_sets import errors_of_both
from cutline.tasks.regression.chapter import RegressionChapter
from cutline.tasks.regression.cohort import RegressionCohort, regression_cohort
from cutline.tasks.regression.plots import PLOTS
from cutline.tasks.regression.proposals import is_measurement, value_models
from cutline.tasks.regression.study import FAR_ABOVE, RegressionStudy
from cutline.tasks.task import Task
from cutline.work import Work

CONCERNS = (
    Concern(
        "A large error is much worse than a small one",
        ("rmse",),
        "RMSE is the usual choice: it is in the outcome's own unit, and squares each error before averaging.",
    ),
    Concern(
        "There are outliers, which should not decide",
        ("mae", "median_absolute_error"),
        "MAE counts an error in proportion to its size.",
    ),
    Concern(
        "It matters whether a limit is passed",
        ("bias", "rmse"),
        "A bias shifts cases across the limit. Set the limit on the left, and read sensitivity and PPV for it.",
    ),
    Concern(
        "I compare outcomes on different scales",
        ("r2",),
        "R² has no unit: it compares the errors with those of always predicting the mean.",
    ),
    Concern("An error matters relative to the true value", ("mape",), "MAPE is the error as a percentage."),
)


class Regression(Task):
    key, title, predictions = "regression", "A measured value (regression)", "predicted values"
    roles = frozenset({Role.MEASURED_OUTCOME, Role.VALUES, Role.LIMIT})
    metrics, concerns = REGRESSION_METRICS, CONCERNS
    plots = PLOTS
    study_type, chapter_type = RegressionStudy, RegressionChapter

    def cohort(
        self, progress: Progress, rows: RowFilter, columns: Columns, shown: list[ModelColumn], previous: Cohort | None
    ) -> Cohort:
        return regression_cohort(rows, columns.truth, shown)

    def study(self, progress: Progress, cohort: Cohort, setup: Setup) -> Study:
        assert isinstance(cohort, RegressionCohort)
        if setup.limit is None:
            return super().study(progress, cohort, setup)
        return BINARY.asked_of(progress, cohort, cohort.asked(setup.limit), setup)

    def plots_of_both_sets(self, study: RegressionStudy, new: RegressionStudy) -> dict[str, BothSets]:
        return {"Errors": errors_of_both}

    def about_the_data(self, study: Study, work: Work) -> str:
        """Empty until the estimates are in."""
        assert isinstance(study, RegressionStudy)
        (rmse, mae), name = study.values(study.active, work, "rmse", "mae"), study.active.name
        if rmse is None or mae is None:
            return ""
        if rmse > FAR_ABOVE * mae:
            return f"In these data, outliers drive the RMSE of {name}: it is over {FAR_ABOVE} times the MAE."
        return f"In these data, the RMSE of {name} is at most {FAR_ABOVE} times its MAE: no sign of outliers."

    def merits_as_outcome(self, profiles: Profiles, is_chosen: bool) -> dict[str, float]:
        merits = {}
        for column, named in possible_outcomes(profiles).items():
            if is_measurement(column, few_will_do=is_chosen):
                followers = value_models(profiles, column)
                is_predicted = any(column.words & MEASURED or one.words & (MODELLED - {"model"}) for one in followers)
                # A column of two labels is the likelier outcome, unless the names say otherwise.
                otherwise = named / 2 + (1.5 if followers else -5)
                merits[column.name] = named + 4.6 if is_predicted and not column.is_fraction else otherwise
        return merits

    def fit(self, profiles: Profiles, truth: str, labels: Collection[str]) -> float:
        return 3 if is_measurement(profiles[truth]) else 0

    def proposed_models(self, profiles: Profiles, columns: Columns, labels: Collection[str]) -> Sequence[ModelColumn]:
        return [ModelColumn(column.name) for column in value_models(profiles, profiles[columns.truth])]


REGRESSION = Regression()
