"""The study of follow-up: that of a yes-or-no question, whose horizon can move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cutline.inference.result import Reason, Result
from cutline.inference.subjects import Subject
from cutline.metrics.definition import Metric
from cutline.metrics.follow_up import CONCORDANCES
from cutline.notes import Note
from cutline.progress import Progress, unwatched
from cutline.setup.setup import Setup
from cutline.statistics.follow_up import FollowUp
from cutline.tasks.binary.adding import with_added
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.follow_up.cohort import FollowUpCohort
from cutline.tasks.follow_up.incidence import ending_table
from cutline.tasks.follow_up.notes import censoring_notes, workload_notes
from cutline.vocabulary import phrase
from cutline.work import Work, side_by_side

COMPETING_EVENTS = Reason(phrase("with competing events, the order of two cases' events is not defined"))


@dataclass(frozen=True, eq=False)
class FollowUpStudy(BinaryStudy):
    cohort: FollowUpCohort

    @property
    def follow_up(self) -> FollowUp:
        return self.cohort.sample.follow_up

    @property
    def horizon(self) -> float:
        """The one asked for. While its line is dragged over very many rows, the cohort has yet to follow."""
        return self.setup.horizon or self.cohort.timing.horizon or self.cohort.horizon

    @property
    def event(self) -> str:
        return replace(self.cohort.classes, by_when="").definition

    def time_label(self, noun: str) -> str:
        return f"{noun} ({self.cohort.timing.unit_name or self.cohort.timing.time})"

    def setup_at(self, horizon: float) -> Setup:
        return replace(self.setup, horizon=None if horizon == self.cohort.timing.horizon else horizon)

    def setup_with_risks_for_horizon(self) -> Setup:
        """The models are now said to predict for the horizon in view."""
        timing = replace(self.cohort.timing, horizon=self.horizon)
        return self.setup_with(replace(self.setup.columns, timing=timing))

    def at_horizon(self, horizon: float) -> "FollowUpStudy":
        """It takes a pass over the rows. Refuses a horizon past all follow-up, or one at which a rule cannot be met."""
        cohort = with_added(unwatched, self.cohort.as_read.at(horizon), self.setup)
        moved = replace(self, setup=self.setup_at(horizon), cohort=cohort)
        models = list(cohort.single_models.values())
        side_by_side(lambda model: model.sweep, models, cohort.sample.rows)
        _ = moved.cuts
        return moved

    def notes(self, subjects: Sequence[Cut], work: Work) -> list[Note]:
        on_censoring = censoring_notes(self.cohort, (cut.model for cut in subjects), work)
        workload = [note.in_words(self.words) for note in workload_notes(subjects)]
        return [*on_censoring, *super().notes(subjects, work), *workload]

    def work_ahead(self, progress: Progress) -> None:
        super().work_ahead(progress)
        for model in self.models.values():
            ending_table(model.ordered, self.follow_up)

    def metrics(self, subjects: Iterable[Cut]) -> list[Metric]:
        has_competing = self.cohort.as_read.sample.follow_up.has_competing_events
        return [*super().metrics(subjects), *(() if has_competing else CONCORDANCES.values())]

    def result(self, subject: Any, metric: Metric, work: Work) -> Result:
        if metric.key in CONCORDANCES and self.cohort.sample.follow_up.has_competing_events:
            return Result(subject.name, metric.key, reason=COMPETING_EVENTS)
        return super().result(subject, metric, work)

    def differences(self, metrics: Iterable[Metric], work: Work, subjects: Sequence[Subject] = ()) -> list[Result]:
        lacking = CONCORDANCES if self.cohort.sample.follow_up.has_competing_events else {}
        return super().differences([metric for metric in metrics if metric.key not in lacking], work, subjects)
