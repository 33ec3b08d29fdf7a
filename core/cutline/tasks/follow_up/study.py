"""The study of follow-up: that of a yes-or-no question, whose horizon can move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cutline.inference.result import Reason, Result
from cutline.inference.subjects import Subject
from cutline.metrics.definition import Metric
from cutline.metrics.follow_up import CONCORDANCES
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.follow_up.cohort import FollowUpCohort
from cutline.work import Work

COMPETING_EVENTS = Reason("with competing events, the order of two cases' events is not defined")


@dataclass(frozen=True, eq=False)
class FollowUpStudy(BinaryStudy):
    cohort: FollowUpCohort

    def at_horizon(self, horizon: float) -> "FollowUpStudy":
        """It takes a pass over the rows. Refuses a horizon past all follow-up, or one at which a rule cannot be met."""
        read = self.cohort.as_read
        setup = replace(self.setup, horizon=None if horizon == read.horizon else horizon)
        moved = replace(self, cohort=read.at(horizon), setup=setup)
        _ = moved.cuts
        return moved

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
