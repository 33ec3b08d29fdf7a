"""The groups of the grouping in view, tested against each other."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cutline.data.groups import NO_VALUE, Group, Groups
from cutline.inference.between import Overall, Side, against, overall
from cutline.inference.result import Result
from cutline.inference.subjects import with_holm
from cutline.metrics.definition import Metric
from cutline.notes import Note
from cutline.study.study import Study
from cutline.study.wording import p_phrase, with_interval
from cutline.text import counted, level
from cutline.work import Work

MOST_NAMED = 2  # in a verdict


class Compared(NamedTuple):
    """Groups, each with its study."""

    study: Study
    groups: Sequence[Group]
    studies: Sequence[Study]
    reference: Group

    @classmethod
    def of(cls, study: Study, found: Groups | None, withheld: Collection[str] = ()) -> "Compared | None":
        """None without two groups. Those that are withheld take no part, so that no test tells of them."""
        groups = [group for group in (found.groups if found else ()) if group.name not in withheld]
        if len(groups) < 2:
            return None
        return cls(study, groups, [study.within(group.cohort) for group in groups], reference_group(study, groups))

    def sides(self, model: str) -> list[Side]:
        pairs = zip(self.groups, self.studies, strict=True)
        return [Side(group.name, own.subjects[model], group.who) for group, own in pairs]

    @property
    def versus(self) -> str:
        """The reference group, as results name it."""
        grouping = self.study.grouping
        assert grouping is not None
        return self.reference.name if grouping.conditions else f"{grouping.text} = {self.reference.name}"

    @property
    def notes(self) -> list[Note]:
        wanted = self.study.grouping and self.study.grouping.reference
        text = f'There is no group "{wanted}", so the reference is "{self.reference.name}".'
        return [] if wanted in (None, self.reference.name) else [Note(text, warns=True, is_private=True)]

    def differences(self, model: str, metric: Metric, work: Work) -> list[Result]:
        """One for each group but the reference, with Holm's adjustment across them."""
        sides = self.sides(model)
        reference = sides.pop(self.groups.index(self.reference))
        found = with_holm(against(reference, sides, metric, self.study.setup.method, work))
        return [own._replace(versus=self.versus) for own in found]

    def overall(self, model: str, metric: Metric, work: Work) -> Overall:
        return overall(self.sides(model), metric, self.study.setup.method, work)

    def results(self, metrics: Sequence[Metric], work: Work) -> list[Result]:
        return [
            own for name in self.study.subjects for metric in metrics for own in self.differences(name, metric, work)
        ]

    def verdict(self, model: str, metric: Metric, work: Work, interval: str = "") -> str:
        """Empty until it is known. A group is named only where the test of all groups finds a difference."""
        test, confidence = self.overall(model, metric, work), self.study.setup.method.confidence
        if test.pending:
            return ""
        what, n = f"{self.study.words(metric.in_sentence)} of {model}", self.study.cohort.sample.n
        if test.p is None:
            return f"The groups cannot be tested on the {what}, because {self.study.words.of(test.reason)}."
        p = p_phrase(test.p)
        which = "the groups" if test.sides == len(self.groups) else f"the {test.sides} groups that can be tested"
        differs, interval = test.p < 1 - confidence, interval or f"{level(confidence)} interval"
        if differs:
            lead = f"The {what} differs between {which} ({p})."
        else:
            lead = f"These data do not show that the {what} differs between {which} ({p}), nor that it is the same."
            if test.sides > 2:
                return lead
        family = self.differences(model, metric, work)
        if any(own.pending for own in family):
            return ""
        tested = sorted((own for own in family if own.p is not None), key=lambda own: own.p or 0)
        named = tested if test.sides == 2 else [own for own in tested if own.is_significant(confidence)]
        if not named:
            return f"{lead} No one group differs clearly from {self.reference.name}." if tested else lead
        each = [f"{own.group}, {with_interval(metric, own, n, interval)}" for own in named[:MOST_NAMED]]
        if len(named) > MOST_NAMED:
            each.append(f"and {counted(len(named) - MOST_NAMED, 'more group')}")
        return f"{lead} Against {self.reference.name}: {'; '.join(each)}."


def reference_group(study: Study, groups: Sequence[Group]) -> Group:
    """The one that the user chose, or else the first period or the largest group with a value. Never a weak spot."""
    grouping = study.grouping
    assert grouping is not None
    if chosen := next((group for group in groups if group.name == grouping.reference), None):
        return chosen
    if grouping.period and not grouping.crossed:
        return groups[0]
    return max(groups, key=lambda own: (own.name != NO_VALUE, own.name != grouping.text, own.cohort.sample.n))


def verdict_metric(study: Study) -> Metric:
    """One is named beforehand, since among many some would differ by chance."""
    return study.ranking_metric if study.ranking_metric in study.group_metrics else study.group_metrics[0]


def grouping_named(study: Study) -> str | None:
    """For `Result.grouping`."""
    return study.grouping.text if study.grouping and len(study.setup.groupings) > 1 else None
