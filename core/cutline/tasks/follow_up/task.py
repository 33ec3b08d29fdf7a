"""The task of an event in follow-up."""

from collections.abc import Collection, Iterable, Sequence

from cutline.data.cohort import Cohort
from cutline.data.rows import RowFilter
from cutline.inference.result import Result
from cutline.metrics.binary import METRICS
from cutline.metrics.follow_up import CONCORDANCES
from cutline.progress import Progress
from cutline.questions import Question
from cutline.reading.dataset import Dataset
from cutline.reading.proposals import Profiles
from cutline.setup.columns import Columns, ModelColumn, Role
from cutline.setup.setup import Setup
from cutline.study.study import Study
from cutline.tasks.binary.adding import with_added
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.tabulation import BinaryTabulation
from cutline.tasks.binary.task import Binary
from cutline.tasks.follow_up.chapter import FollowUpChapter
from cutline.tasks.follow_up.cohort import FollowUpCohort, follow_up_cohort
from cutline.tasks.follow_up.plots import PLOTS
from cutline.tasks.follow_up.questions import survival_questions
from cutline.tasks.follow_up.study import FollowUpStudy
from cutline.work import Work


class FollowUpTabulation(BinaryTabulation):
    COUNTS = BinaryTabulation.COUNTS | {"n_censored": "Censored before the horizon"}
    OTHER_LABELS = "Follow-up that ended without an event"

    @property
    def keys(self) -> list[str]:
        return [*super().keys, "n_censored"]

    def counts(self, subject: Cut, keys: Sequence[str], work: Work) -> list[Result]:
        first, *others = super().counts(subject, keys, work)
        return [first, Result(subject.name, "n_censored", subject.sample.censored), *others]


class EventInFollowUp(Binary):
    key, title = "follow-up", "An event in follow-up (time to event)"
    roles = frozenset({Role.POSITIVE_CLASS, Role.SCORES, Role.LABELS, Role.FOLLOW_UP})
    metrics = METRICS | CONCORDANCES
    plots = PLOTS
    study_type, tabulation_type, chapter_type = FollowUpStudy, FollowUpTabulation, FollowUpChapter

    def cohort(
        self, progress: Progress, rows: RowFilter, columns: Columns, shown: list[ModelColumn], previous: Cohort | None
    ) -> Cohort:
        return follow_up_cohort(rows, columns, shown)

    def study(self, progress: Progress, cohort: Cohort, setup: Setup) -> Study:
        assert isinstance(cohort, FollowUpCohort)
        return FollowUpStudy(self, with_added(progress, cohort.at(setup.horizon or cohort.horizon), setup), setup)

    def questions(self, dataset: Dataset, columns: Columns) -> Iterable[Question | None]:
        yield from super().questions(dataset, columns)
        yield from survival_questions(dataset, columns)

    def fit(self, profiles: Profiles, truth: str, labels: Collection[str]) -> float:
        return -1  # only the question about a time leads to it


FOLLOW_UP = EventInFollowUp()
