"""What a kind of outcome must say of itself. All else is done once, for every task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from cutline.data.cohort import Cohort
from cutline.data.rows import RowFilter
from cutline.errors import CutlineError
from cutline.exhibits.catalogue import Plot
from cutline.exhibits.chapter import Chapter
from cutline.exhibits.new_data import BothSets
from cutline.exhibits.sheet import Sheet
from cutline.metrics.definition import Metric
from cutline.progress import Progress
from cutline.questions import Question
from cutline.reading.dataset import Dataset
from cutline.reading.proposals import Profile, Profiles
from cutline.setup.columns import Columns, ModelColumn, Role
from cutline.setup.setup import Setup
from cutline.study.advice import Advice, Concern, advise
from cutline.study.study import Study
from cutline.study.tabulation import Tabulation
from cutline.work import Work

NEEDS_A_QUESTION = "needs a yes-or-no question: give --limit, or a class with --positive."


class Task(ABC):
    key: str  # for --task, and in a project
    title: str
    roles: frozenset[Role]
    predictions: str  # what a model's column holds, in words
    metrics: Mapping[str, Metric]
    concerns: Sequence[Concern] = ()  # for the guide
    plots: Mapping[str, Plot] = MappingProxyType({})  # its own figures, by their short names
    on_new_data = ""  # ends the sentence that names the validation set

    # These serve any task. One with more to show names its own subclasses.
    study_type: type[Study] = Study
    tabulation_type: type[Tabulation] = Tabulation
    chapter_type: type[Chapter] = Chapter

    @abstractmethod
    def cohort(
        self, progress: Progress, rows: RowFilter, columns: Columns, shown: list[ModelColumn], previous: Cohort | None
    ) -> Cohort:
        """Take out the rows that cannot be used, and make the sample and the shown models of the rest."""

    def study(self, progress: Progress, cohort: Cohort, setup: Setup) -> Study:
        """Where the setup asks a yes-or-no question of this task, the study of that."""
        return self.study_type(self, cohort, setup)

    def questions(self, dataset: Dataset, columns: Columns) -> Iterable[Question | None]:
        """Those that the outcome and the models raise together."""
        return ()

    def advice(self, concern: Concern, study: Study | None) -> Advice:
        """`study` poses this task. Without one, the advice is general."""
        return advise(self, concern, study)

    def plots_of_both_sets(self, study: Any, new: Any) -> dict[str, BothSets]:
        """By title, those that the active model allows. `new` is the study of the new data."""
        return {}

    def tables_of_new_data(self, new: Any) -> dict[str, Callable[[Any, Work], Sheet]]:
        """By title, those of the active model besides its metrics."""
        return {}

    def rules(self, study: Any, kind: str) -> str:
        """Each model's rule as text, json or sql."""
        raise CutlineError(f"--rule {NEEDS_A_QUESTION}")

    def roc_bands(self, study: Any) -> str:
        """As CSV."""
        raise CutlineError(f"--roc-band {NEEDS_A_QUESTION}")

    def about_the_data(self, study: Study, work: Work) -> str:
        """What bears on the choice of a metric."""
        return ""

    # What the columns dialog proposes, from the first rows

    def merits_as_outcome(self, profiles: Profiles, is_chosen: bool) -> dict[str, float]:
        """For each column that could be its outcome. `is_chosen`: the user has asked for this task."""
        return {}

    def fit(self, profiles: Profiles, truth: str, labels: Collection[str]) -> float:
        """The task that fits an outcome best is proposed. `labels` are the outcome's, as far as they are known."""
        return 0

    def proposed_models(self, profiles: Profiles, columns: Columns, labels: Collection[str]) -> Sequence[ModelColumn]:
        """Among `profiles`, which hold the outcome and the columns that have no other role."""
        return ()

    def models_of_several_columns(self, profiles: Profiles, truth: str, labels: Collection[str]) -> list[ModelColumn]:
        return []

    def model_for(self, column: Profile, truth: Profile) -> ModelColumn:
        """What a column that has just been ticked probably holds."""
        return ModelColumn(column.name, predicts_labels=Role.LABELS in self.roles)
