"""What the analyses of all tasks offer, so that comparing, subgroups and reports are written once."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from cutline.analysis.cohort import Cohort
from cutline.analysis.cuts import Cut
from cutline.analysis.results import Result
from cutline.analysis.tasks.cohort import TaskCohort
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.work import Work
from cutline.metrics.definition import Metric
from cutline.reading.files import Files
from cutline.reading.table import Table
from cutline.setup import Columns, Setup, Task

Subject = Cut | Predictions  # what is judged: a model at its threshold, or its predicted classes or values
S = TypeVar("S", bound=Subject)


@dataclass(frozen=True, eq=False)
class StudyOf(ABC, Generic[S]):
    cohort: Cohort | TaskCohort
    setup: Setup
    new_files: Files | None = None  # to check the thresholds of a binary task on

    @property
    @abstractmethod
    def subjects(self) -> dict[str, S]:
        """One for each model that is shown."""

    @property
    @abstractmethod
    def baseline(self) -> S: ...

    @abstractmethod
    def metrics(self, subjects: Iterable[S]) -> list[Metric]:
        """All that are worth listing for these."""

    @abstractmethod
    def results(self, subject: S, metrics: Sequence[Metric], work: Work) -> list[Result]: ...

    @abstractmethod
    def differences(self, reference: S, subjects: Sequence[S], metrics: Sequence[Metric], work: Work) -> list[Result]:
        """For each metric, one result for each subject but the reference."""

    @abstractmethod
    def within(self, models: Mapping[str, Any]) -> dict[str, S]:
        """The subjects on a subgroup's models."""

    @property
    @abstractmethod
    def usual_deciding_key(self) -> str: ...

    @property
    @abstractmethod
    def subgroup_metrics(self) -> list[Metric]:
        """The few that each group is judged by."""

    @property
    def source(self) -> Cohort | TaskCohort:
        """The cohort that was built from the columns."""
        return self.cohort

    @property
    def tables(self) -> tuple[Table, ...]:
        """All that it reads from."""
        return *self.cohort.dataset.files.tables, *(self.new_files.tables if self.new_files else ())

    @property
    def source_paths(self) -> list[Path]:
        return [table.source.path for table in self.tables if table.source.path]

    @property
    def size(self) -> int:
        """The number of predictions."""
        return len(self.cohort.cases.truth) * sum(len(model.columns) for model in self.setup.columns.models)

    def prepare(self, work: Work, own: Sequence[Metric], compared: Sequence[Metric]) -> None:
        """Work out these results and differences on several cores, so that asking for them takes no time."""

        def ask(noting: Work) -> None:
            for subject in self.compared:
                self.results(subject, own, noting)
            self.differences(self.reference, list(self.subjects.values()), compared, noting)

        work.prepare(len(self.cohort.cases.truth), self.size, ask)

    def _shown_or_first(self, name: str | None) -> str:
        return name if name is not None and name in self.cohort.models else next(iter(self.cohort.models))

    @property
    def active(self) -> S:
        return self.subjects[self._shown_or_first(self.setup.active)]

    @property
    def reference(self) -> S:
        return self.subjects[self._shown_or_first(self.setup.reference)]

    @property
    def compared(self) -> list[S]:
        """The models, and the baseline where it is shown."""
        return [*self.subjects.values(), *([self.baseline] if self.setup.baseline else [])]

    def listed_metrics(self, subjects: Iterable[S], leading_only: bool) -> list[Metric]:
        """Those that the user chose to lead come first."""
        offered = {metric.key: metric for metric in self.metrics(subjects)}
        chosen = [offered.pop(key) for key in self.setup.leading if key in offered]
        return [*chosen, *(metric for metric in offered.values() if metric.leads or not leading_only)]

    @property
    def deciding_metric(self) -> Metric:
        """What the verdict is about."""
        offered = {metric.key: metric for metric in self.metrics(self.subjects.values()) if metric.better}
        return next(offered[key] for key in (*self.setup.leading, self.usual_deciding_key) if key in offered)

    def changed(self, **changes: Any) -> Self:
        """For changes that leave the rows and the models as they are."""
        return replace(self, setup=replace(self.setup, **changes))

    def keeping(self, new_files: Files | None) -> Self:
        """The new data of an earlier study, where the task has a use for them."""
        return replace(self, new_files=new_files) if self.setup.columns.task is Task.BINARY else self

    def setup_showing(self, hidden: frozenset[str]) -> Setup:
        return replace(self.setup, hidden=hidden)

    def setup_with(self, columns: Columns) -> Setup:
        """Other columns, keeping what still means what it meant."""
        names = {model.name for model in columns.models}
        hidden = self.setup.hidden & names if names - self.setup.hidden else frozenset()
        return replace(self.setup, hidden=hidden).with_columns(columns)


Study = StudyOf[Any]
