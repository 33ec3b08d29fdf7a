"""Whether a model treats groups alike: five measures of each group, against the reference group's."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

from cutline.data.groups import Group
from cutline.inference.between import against, gaps_and_ratios
from cutline.inference.result import Result
from cutline.inference.subjects import with_holm
from cutline.metrics.binary import METRICS
from cutline.metrics.definition import Metric
from cutline.metrics.fairness import FAIRNESS, RATIOS
from cutline.study.between_groups import Compared, grouping_named
from cutline.study.slices import groups_of
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import listed
from cutline.vocabulary import phrase
from cutline.work import Work

PREVALENCE = METRICS["prevalence"]
MOST_NAMED = 3
CANNOT_ALL_BE_EQUAL = phrase(
    "Where prevalence differs between groups, these measures cannot all be equal: short of a perfect model, equal "
    "sensitivity and false-positive rate force an unequal PPV. Which gap matters is a judgement about the harms."
)
HOW_TESTED = "Each interval stands alone. A gap is called clear only after Holm's adjustment over measures and groups."


class Fairness(NamedTuple):
    """Of the active model. Each list has a result for each of `others`."""

    reference: Group
    versus: str  # the same, as results name it
    others: list[Group]
    gaps: dict[Metric, list[Result]]  # the prevalence first; Holm's adjustment runs over all the rest together
    ratios: dict[Metric, list[Result]]  # under the same metrics, and with their gaps' tests

    @property
    def measures(self) -> list[Metric]:
        return [metric for metric in self.gaps if metric is not PREVALENCE]


def fairness_of(study: BinaryStudy, work: Work, withheld: Collection[str] = ()) -> Fairness | None:
    """None until the groups are ready, and where there are fewer than two."""
    if (compared := Compared.of(study, groups_of(study, work), withheld)) is None:
        return None
    reference, sides = compared.reference, compared.sides(study.active.name)
    first = sides.pop(compared.groups.index(reference))
    others = [own for own in compared.groups if own is not reference]
    measures, method = [metric for metric in FAIRNESS if not study.active.lacks(metric)], study.setup.method
    both = {metric: gaps_and_ratios(first, sides, metric, method, work) for metric in measures}
    family = iter(with_holm([gap for own, _ in both.values() for gap in own]))
    gaps = {PREVALENCE: with_holm(against(first, sides, PREVALENCE, method, work))}
    gaps |= {metric: list(islice(family, len(sides))) for metric in measures}
    ratios = {
        metric: [
            ratio._replace(metric=RATIOS[metric].key, p=gap.p, p_adjusted=gap.p_adjusted)
            for ratio, gap in zip(both[metric][1], gaps[metric], strict=True)
        ]
        for metric in measures
    }
    return Fairness(reference, compared.versus, others, gaps, ratios)


def fairness_sentence(study: BinaryStudy, found: Fairness) -> str:
    """Empty until the tests are in."""
    gaps = [gap for own in found.gaps.values() for gap in own]
    if any(gap.pending for gap in gaps):
        return ""
    confidence, reference, clauses = study.setup.method.confidence, found.reference.name, []
    if all(gap.p is None for metric in found.measures for gap in found.gaps[metric]):
        return f"No gap from {reference} can be tested, because {study.words.of(gaps[-1].reason)}."
    for at, group in enumerate(found.others):
        ways: dict[str, list[str]] = {}
        for metric in found.measures:
            if (gap := found.gaps[metric][at]).is_significant(confidence):
                ways.setdefault("higher" if (gap.value or 0) > 0 else "lower", []).append(
                    study.words(metric.in_sentence)
                )
        if ways:
            parts = (f"a {way} {listed(names, quote=False)}" for way, names in ways.items())
            clauses.append(f"{group.name} has {', and '.join(parts)}")
    if len(clauses) > MOST_NAMED:
        clauses[MOST_NAMED - 1 :] = [f"{len(clauses) - MOST_NAMED + 1} more groups differ"]
    text = f"No gap from {reference} is clear. That does not show that there is none: read the intervals."
    if clauses:
        text = f"Compared with {reference}, {'; '.join(clauses)}."
    if unequal := [str(gap.group) for gap in found.gaps[PREVALENCE] if gap.is_significant(confidence)]:
        text += f" The prevalence in {listed(unequal, MOST_NAMED, quote=False)} differs from that in {reference}."
    return text


def fairness_results(study: BinaryStudy, keys: Sequence[str], work: Work) -> tuple[list[Result], list[str]]:
    """The ratios and their sentences, for every grouping and model. No `keys` stands for all."""
    results, sentences = list[Result](), []
    for by in study.by_grouping:
        for name in study.subjects:
            if (found := fairness_of(by.viewed(active=name), work)) is None or by.grouping is None:
                continue
            about: dict[str, Any] = {"versus": found.versus, "grouping": grouping_named(by)}
            ratios = (own for group in zip(*found.ratios.values(), strict=True) for own in group)
            results += [own._replace(**about) for own in ratios if not keys or own.metric in keys]
            sentences.append(f"Fairness of {name}, by {by.grouping.text}: {fairness_sentence(by, found)}")
    if sentences:
        sentences += [CANNOT_ALL_BE_EQUAL, HOW_TESTED]
    return results, sentences
